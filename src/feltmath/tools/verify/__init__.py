"""Other people's return tables, checked as an auditor would: every number gets a tick, a cross or a query.

The files are read in feltmath.documents. Then:

1. `grids` gathers the rows that stand together, and `tables` parts them into a table for each wager and paytable.
2. `identify` tries each table against the game's. A `comparison` matches its `rows` to our deals, and judges each
   column under the `interpretations` that it could have. The one that the numbers fit is the column's.
3. The `headings` above it and the numbers in its `wording` must then agree with that.
4. `statements` are the few measures that are taken from outside the tables. No other prose is read.
5. `no_claims` passes the dates, page numbers and the like. Any number that still has none of the `marks` is a query.

`records` and `reprints` are for feltmath's own reports, which can be made again and compared whole.
"""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Context, localcontext
from pathlib import Path
from typing import Any

from feltmath.documents import MAX_BYTES, contents_of, read_document
from feltmath.documents.cells import Contents, Entry, tidy
from feltmath.errors import FeltmathError, FileError, OptionError, unknown
from feltmath.files import write_files
from feltmath.fingerprint import source_sha256
from feltmath.model.rankings import squashed
from feltmath.reports.analysis import stamped_analysis
from feltmath.reports.stamps import Stamp, read_stamp
from feltmath.reports.writers import render
from feltmath.returns.options import Amount, read_options
from feltmath.returns.pricer import Pricer, pricer_for
from feltmath.rulefile.folders import folder_of
from feltmath.rulefile.load import GameSource, load_game
from feltmath.solve.functions import StrategyFunction
from feltmath.tools.check.baseline import read_baseline
from feltmath.tools.verify.authors_text import with_other_digits
from feltmath.tools.verify.hints import Hints, boxes_ignored, read_hints
from feltmath.tools.verify.identify import STATED_OPTIONS, as_stated
from feltmath.tools.verify.marks import CHECKED, WORDS, Box, boxes_of, query
from feltmath.tools.verify.records import RecordReview
from feltmath.tools.verify.reprints import Number, compare_whole, numbers_that_moved
from feltmath.tools.verify.review import Review
from feltmath.tools.verify.verification import NotSettled, Verification
from feltmath.version import VERSION

WRITERS = {"ods": "xlsx"}  # a spreadsheet program can save our workbook as this
SHEET_FORMATS = ("pdf", "docx", "xlsx", "html")
ANALYSIS_FORMATS = ("text", "markdown", "csv")
SHA256_DIGITS = 64


def verify(
    game: GameSource,
    file: str | os.PathLike[str],
    *,
    wager: str | None = None,
    paytable: str | int | None = None,
    strategy: str | StrategyFunction | None = None,
    stake: Amount | None = None,
    meters: Mapping[Any, Amount] | Amount | None = None,
    sheet: str | None = None,
    labels: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    ignore: Sequence[str] = (),
    decimal: str | None = None,
    hints: str | os.PathLike[str] | None = None,
    tables_only: bool = False,
    marked: str | os.PathLike[str] | None = None,
    files: Mapping[str, bytes] | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Verification:
    """Gives every number in a file a tick, a cross or a query. `marked` is a web page to write them to.

    Where nothing differs but a query is open, it raises an error that lists the queries and holds the `verdict`.
    With `files`, the submission, the hints and any rule file are taken from among those, and never from the disk.
    """
    with localcontext(Context()):  # the caller's precision must not move a figure
        path, folder = Path(file), folder_of(files)
        told = read_hints(labels, columns, ignore, decimal, Path(hints) if hints else None, folder)
        given = {"wager": wager, "paytable": paytable, "strategy": strategy, "stake": stake}
        chosen: dict[str, Any] = {**told.options, **{name: each for name, each in given.items() if each is not None}}
        rules = load_game(game, files=files)
        pricer = pricer_for(rules, threads, progress, **chosen, meters=meters)
        if marked is not None and os.path.exists(marked) and path.exists() and path.samefile(marked):
            raise OptionError("marked: that is the submission itself; name another file")
        data = folder.read(path, MAX_BYTES)
        if path.suffix.lower() == ".json":
            review: Review | RecordReview = RecordReview(pricer, read_baseline(path, folder))
        else:
            review = _review(pricer, path, data, told, sheet)
    marks = review.marks.in_the_order_of(review.contents.entries)
    digest = hashlib.sha256(data).hexdigest()
    verdict = Verification(
        pricer.game.name,
        pricer.game.sha256,
        path.name,
        digest,
        review.contents,
        marks,
        review.findings,
        review.skipped,
        tables_only,
        list(told.in_words),
    )
    if not _has_something_to_report(verdict, review.summarised):
        raise FileError(f"{path}: no return table found" + (" for that wager and paytable" if review.skipped else ""))
    if marked is not None:
        from feltmath.tools.verify.working_paper import marked_page

        write_files({Path(marked): marked_page(verdict).encode()})
    if not (verdict.holds or verdict.differences):
        raise NotSettled(str(path), verdict)
    return verdict


def _has_something_to_report(verdict: Verification, summarised: set[Box]) -> bool:
    """A file with no table, no fault and nothing that was checked must not be said to agree."""
    ticked = {each.box for each in verdict.marks if each.mark.state == CHECKED}
    has_a_table = verdict.findings or ticked & summarised
    is_settled_text = ticked and not verdict.queries_about_the_text
    return bool(has_a_table or is_settled_text or verdict.differences or verdict.queries_about_tables)


def _review(pricer: Pricer, path: Path, data: bytes, hints: Hints, sheet: str | None) -> Review:
    contents = read_document(path, data, pricer.workers)
    stamp = _stamp_of(contents)
    if sheet is not None:
        contents = _only(sheet, contents, path)
    for label in hints.labels_given:
        if not any(squashed(label) in squashed(entry.text) for entry in contents.entries):
            raise OptionError(f"map: {unknown('label', label, (tidy(entry.filled[0]) for entry in contents.entries))}")
    ignored = boxes_ignored(contents, hints.ignore)
    fresh, failure = None, None
    authors: set[Number] = set()
    if stamp:
        stated = {name: stamp.options[name] for name in STATED_OPTIONS if name in stamp.options}
        try:
            pricer = as_stated(pricer, stated)
            if stamp.version == VERSION:
                ours = _written_afresh(pricer, stamp, contents, data)
                if stamp.command == "sheet" and (other := with_other_digits(pricer.game)):
                    authors = numbers_that_moved(ours, _written_afresh(pricer.under(other), stamp, contents, data))
                fresh = ours
        except FeltmathError as error:
            failure = error
    try:
        review = Review(pricer, contents, hints, ignored, explains=fresh is None)
    except FileError as error:
        raise FileError(f"{path}: {error}") from None
    if fresh is not None:
        ours = [entry for entry in fresh if sheet is None or entry.part.name == sheet]
        review.cuts_passed_over = compare_whole(list(contents.entries), ours, authors, ignored, review.marks)
    first_line = next(contents.entries, None)
    if failure and first_line and (boxes := boxes_of(first_line)):
        note = f"opens a report that cannot be written again for this game ({failure})"
        review.marks.put(boxes[0], query(boxes[0], note), WORDS)
    return review


def _stamp_of(contents: Contents) -> Stamp | None:
    """Finds the stamp of a report that feltmath wrote: in the file's properties, or in a last line."""
    last_lines = [flow[-1].text for flow in contents.flows if flow]
    for text in [contents.description, *last_lines]:
        if stamp := read_stamp(text):
            return stamp
    return None


def _written_afresh(pricer: Pricer, stamp: Stamp, contents: Contents, data: bytes) -> list[Entry]:
    """Writes the report that the stamp describes, and reads it back."""
    from feltmath.reports.writers.logo import blank
    from feltmath.tools.sheet import DETAILS, Extras, sheet_document

    given = stamp.options
    chosen = read_options(pricer.game, given.get("wager"), given.get("paytable"))
    pricer = pricer.with_options(wager=chosen.wager, paytable=chosen.paytable)
    writer = WRITERS.get(contents.format, contents.format)
    if stamp.command == "sheet":
        extras = Extras(given.get("paper", "a4"), given.get("audit"), bool(given.get("protection")))
        if (logo := pricer.game.sheet.logo) and logo.picture is None:  # a reviewer need not have been sent it
            settings = replace(pricer.game.sheet, logo=replace(logo, picture=blank()))
            pricer = pricer.under(replace(pricer.game, sheet=settings))
        # Which build made it is no claim about the odds.
        source = str(given.get("source", source_sha256()))[:SHA256_DIGITS]
        document = sheet_document(pricer, {name: given.get(name) for name in DETAILS}, extras, source).document
    else:
        document = stamped_analysis(pricer.price(), writer)
    if writer not in (SHEET_FORMATS if stamp.command == "sheet" else ANALYSIS_FORMATS):
        raise OptionError(f"{stamp.command} writes no {contents.format}")
    written = render(document, writer)
    if written == data:
        return list(contents.entries)
    suffix = {"html": ".html", "markdown": ".md"}.get(writer, "")
    return list(contents_of(written, suffix, pricer.workers).entries)


def _only(sheet: str, contents: Contents, path: Path) -> Contents:
    if not contents.is_a_workbook:
        raise OptionError(f"sheet: {path} is not a workbook")
    if sheet in (part.name for part in contents.hidden):
        raise OptionError(f"sheet: {sheet!r} is hidden; show it, and save the workbook")
    flows = {flow[0].part.name: flow for flow in contents.flows if flow}
    if sheet not in flows:
        raise OptionError(unknown("sheet", sheet, flows))
    return replace(contents, flows=[flows[sheet]], hidden=[])
