"""What the readers of XLSX, XLS and ODS share. A formula is read by its stored result, and never calculated."""

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import time, timedelta
from typing import IO, Any, NamedTuple

from feltmath.documents.cells import (
    MAX_COLUMNS,
    MAX_ROWS,
    Cell,
    Contents,
    DocumentPart,
    Entry,
    ReadError,
    Stored,
    Unusable,
    entries_of,
    worksheet,
)
from feltmath.documents.guard import as_a_flow, cells_missed
from feltmath.documents.spacing import with_loose_tables
from feltmath.files import MEGABYTE

MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_SHEETS = 250
NO_RESULT = "is a formula that was never calculated; open the workbook, recalculate it and save it"

_UNIT = r"(to|for|:) ?1\b|\b1 in"

MARGINS = DocumentPart("margins", "the headers, text boxes and comments", "line")

Rows = Iterable[tuple[int, list[Cell]]]


class Merge(NamedTuple):
    """Cells that are merged into one."""

    rows: range
    column: int  # its first, from 0


class Worksheet(NamedTuple):
    name: str
    rows: Rows
    merges: Iterable[Merge]
    cells_in_the_file: int  # that hold anything, by a second count


@contextmanager
def opened(what: str) -> Iterator[None]:
    """Silences a library's warnings, and turns its failures into a ReadError. `what` names the format."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            yield
        except ReadError:
            raise
        except Exception as error:  # a damaged workbook can fail in any of a dozen ways
            raise ReadError(f"not a readable {what}; it may be damaged or locked ({error!s:.80})") from None


def check_unpacked(file: IO[bytes], max_bytes: int = MAX_UNPACKED_BYTES) -> None:
    if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > max_bytes:
        raise ReadError(f"unpacks to more than the limit of {max_bytes // MEGABYTE} MB")


def check_the_number_of_sheets(sheets: int) -> None:
    if sheets > MAX_SHEETS:
        raise ReadError(f"has more than the limit of {MAX_SHEETS} sheets")


def contents_of_a_workbook(
    kind: str,
    shown: Iterable[Worksheet],
    hidden: Iterable[str],
    outside_the_cells: Iterable[Cell],
    description: str = "",
) -> Contents:
    flows = [entries_of(enumerate(([cell] for cell in outside_the_cells), 1), MARGINS)]
    missed: list[Unusable] = []
    for sheet in shown:
        filled: list[int] = []
        entries = entries_of(_counted(sheet.rows, filled), worksheet(sheet.name))
        flows.append(with_loose_tables(_with_merges(entries, sheet.merges)))
        missed += cells_missed(sheet.cells_in_the_file, sum(filled))
    return Contents(kind, [*flows, as_a_flow(missed)], list(map(worksheet, hidden)), description)


def _counted(rows: Rows, filled: list[int]) -> Rows:
    """Passes the rows on, and adds to `filled` how many cells of each hold anything."""
    for number, cells in rows:
        filled.append(sum(cell != "" for cell in cells))
        yield number, cells


def parsed(xml: bytes) -> Any:
    """Parses strictly, so that a damaged file is refused and not read in part. No entity is expanded or fetched."""
    from lxml import etree

    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
    if root.getroottree().docinfo.doctype:
        raise ReadError("it declares entities of its own, which no office program writes")
    return root


def _with_merges(entries: list[Entry], merges: Iterable[Merge]) -> list[Entry]:
    """A cell that is merged downwards stands in each of its rows."""
    by_number = {entry.number: entry for entry in entries}
    for rows, column in merges:
        if rows.start not in by_number or column >= MAX_COLUMNS:
            continue
        for number in range(rows.start + 1, min(rows.stop, MAX_ROWS + 1)):
            if entry := by_number.get(number):
                cells = [entry.cell(each) for each in range(max(column + 1, len(entry.cells)))]
                cells[column] = by_number[rows.start].cell(column)
                by_number[number] = replace(entry, cells=cells, merged_upwards=entry.merged_upwards | {column})
    return list(by_number.values())


def _shows_another_number(value: float, pattern: str) -> bool:
    """A format can add digits of its own, put a minus before a gain, or leave it off a loss."""
    pattern = re.sub(r"\[[^\]]*\]|[_*].", "", pattern)  # colours, locales and padding
    literal = "".join(re.findall(r'"([^"]*)"', pattern) + re.findall(r"\\(.)", pattern))
    bare = re.sub(r'"[^"]*"|\\.|\?/\d+', "", pattern)
    if re.search(r"\d", re.sub(_UNIT, "", literal)) or re.search(r"[1-9]", re.sub(_UNIT, "", bare)):
        return True
    for_a_gain, *others = pattern.split(";")
    if value < 0 and others:
        for_a_loss = others[0]
        return not re.search(r"[-(\u2212\u2013]", for_a_loss) and "0" in for_a_loss
    return value > 0 and bool(re.match(r'["\\]?-', for_a_gain))


def cell_of(value: object, pattern: str, formula: str = "") -> Cell:
    """Makes a cell of a stored value, whose number format is `pattern`."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        if _shows_another_number(value, pattern):
            return Unusable(f"{value} shown as {pattern}", "has a number format that changes its digits or its sign")
        return Stored(value, pattern, formula)
    if isinstance(value, time):
        value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    if isinstance(value, timedelta):  # a spreadsheet takes a pay of 40:1 for forty hours and a minute
        hours, seconds_over = divmod(round(value.total_seconds()), 3600)
        minutes, seconds = divmod(seconds_over, 60)
        return f"{hours}:{minutes}" if seconds == 0 else Unusable(str(value), "is stored as a time")
    if isinstance(value, str) and re.fullmatch(r"#[A-Z/0]+[!?]|#N/A|Err:\d+", value):
        return Unusable(value, "is a formula's error")
    return "" if value is None else str(value)
