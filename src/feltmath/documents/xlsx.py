"""Workbooks in XLSX."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from feltmath.documents.cells import PICTURE, Cell, Contents, Unusable
from feltmath.documents.workbooks import (
    NO_RESULT,
    Merge,
    Rows,
    Worksheet,
    cell_of,
    check_the_number_of_sheets,
    check_unpacked,
    contents_of_a_workbook,
    opened,
    parsed,
)

_A_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is><(?:\w+:)?t[^>/]*)>[^<]")
_MERGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z0-9:]+)"')
_MARGIN = re.compile(rb"<(?:\w+:)?headerFooter\b.*</(?:\w+:)?headerFooter>", re.DOTALL)
_TEXT_BOXES_AND_COMMENTS = re.compile(r"xl/(drawings/|comments/?|threadedComments/)[^/]*\.xml")
_PICTURES = re.compile(r"xl/(media/|charts/chart|embeddings/).+")


def read_xlsx(data: bytes) -> Contents:
    with opened("XLSX workbook"):
        check_unpacked(BytesIO(data))
        results = load_workbook(BytesIO(data), read_only=True, data_only=True)
        formulas = load_workbook(BytesIO(data), read_only=True, data_only=False)
        check_the_number_of_sheets(len(results.worksheets))
        pairs = list(zip(results.worksheets, formulas.worksheets, strict=True))
        is_calculated = _is_calculated(pairs)
        shown: list[Worksheet] = []
        margins: list[Cell] = []
        for own, written in pairs:
            if own.sheet_state != "visible":
                continue
            # openpyxl gives merged cells and page headers only for a sheet that it holds whole.
            with own._get_source() as file:  # type: ignore[attr-defined]
                source = file.read()
            values = len(_A_VALUE.findall(source))
            shown.append(Worksheet(own.title, _rows(own, written, is_calculated), list(_merges(source)), values))
            margins += _headers_and_footers(source)
        hidden = [own.title for own, _ in pairs if own.sheet_state != "visible"]
        outside = [*margins, *_text_boxes_and_pictures(ZipFile(BytesIO(data)))]
        return contents_of_a_workbook("xlsx", shown, hidden, outside, results.properties.description or "")


def _cells_of(results: Any, formulas: Any) -> Iterator[tuple[int, list[tuple[Any, Any]]]]:
    """Yields each row's number, and its cells in pairs: as the stored result, and as it was written."""
    for each in (results, formulas):
        each.reset_dimensions()  # the size that a file claims can be wrong
    for number, (own, written) in enumerate(zip(results.iter_rows(), formulas.iter_rows(), strict=True), 1):
        if own:
            yield number, list(zip(own, written, strict=True))


def _is_calculated(sheets: list[tuple[Any, Any]]) -> bool:
    """Says whether any formula has a result. A program that cannot work formulas out stores 0 for every one."""
    rows = (row for pair in sheets for _, row in _cells_of(*pair))
    return any(result.value for row in rows for result, written in row if written.data_type == "f")


def _rows(results: Any, formulas: Any, is_calculated: bool) -> Rows:
    def cell(result: Any, written: Any) -> Cell:
        formula = str(getattr(written.value, "text", written.value)) if written.data_type == "f" else ""
        is_empty_text = result.value is None and result.data_type == "str"
        if formula and not is_empty_text and (result.value is None or not is_calculated):
            return Unusable(formula, NO_RESULT)
        if result.value == "":  # a cell of empty text is in the file, and is counted
            return " "
        return cell_of(result.value, result.number_format or "", formula)

    return ((number, [cell(*pair) for pair in row]) for number, row in _cells_of(results, formulas))


def _merges(source: bytes) -> Iterator[Merge]:
    for cells in _MERGE.findall(source):
        column, first, _, last = range_boundaries(cells.decode())
        yield Merge(range(first or 1, (last or 0) + 1), (column or 1) - 1)


def _headers_and_footers(source: bytes) -> Iterator[str]:
    for margins in _MARGIN.findall(source):
        for element in parsed(re.sub(rb"(</?)\w+:", rb"\1", margins)):
            without_codes = re.sub(r'&("[^"]*"|K[0-9A-F]{6}|\d+ ?|[A-Z])', " ", element.text or "")
            yield from without_codes.splitlines()


def _text_boxes_and_pictures(book: ZipFile) -> Iterator[Cell]:
    for name in filter(_TEXT_BOXES_AND_COMMENTS.fullmatch, book.namelist()):
        for paragraph in parsed(book.read(name)).iter("{*}p", "{*}text"):
            yield from "".join(paragraph.itertext()).splitlines()
    yield from (PICTURE for _ in filter(_PICTURES.fullmatch, book.namelist()))
