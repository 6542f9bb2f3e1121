"""What the commands print with, and the exit statuses of a comparison."""

import sys
from argparse import Namespace
from collections.abc import Callable, Mapping

from feltmath.files import as_json
from feltmath.reports.document import Document
from feltmath.reports.report import Report
from feltmath.reports.writers import render

HOLDS, DIFFERS = 0, 1


def emit(data: bytes) -> None:
    """Writes bytes to stdout untranslated, so that they are the same on every machine."""
    sys.stdout.flush()
    unwritten = memoryview(data)
    while unwritten:  # an unbuffered stream may take only a part, and says why when it is given the rest
        written = sys.stdout.buffer.write(unwritten) or 0
        unwritten = unwritten[written:]


def show(options: Namespace, document: Callable[[], Document], record: Callable[[], Mapping[str, object]]) -> None:
    """Prints the record as JSON, or the document in any other format. Only the one that is printed is built."""
    if options.format == "json":
        emit(as_json(record()).encode())
    else:
        emit(render(document(), options.format))


def show_report(options: Namespace, report: Report) -> None:
    show(options, report.document, report.record)
