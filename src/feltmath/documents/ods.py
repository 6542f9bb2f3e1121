"""Workbooks in OpenDocument's ODS."""

import re
from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from feltmath.documents.cells import MAX_COLUMNS, MAX_ROWS, PICTURE, Cell, Contents, Stored, Unusable
from feltmath.documents.workbooks import (
    NO_RESULT,
    Merge,
    Worksheet,
    cell_of,
    check_the_number_of_sheets,
    check_unpacked,
    contents_of_a_workbook,
    opened,
    parsed,
)
from feltmath.files import MEGABYTE

MAX_BYTES = 30 * MEGABYTE  # unpacked; all of it is held in memory


def read_ods(data: bytes) -> Contents:
    with opened("ODS workbook"):
        check_unpacked(BytesIO(data), MAX_BYTES)
        book = ZipFile(BytesIO(data))
        parts = {name: parsed(book.read(name)) for name in ("styles.xml", "meta.xml") if name in book.namelist()}
        content = parsed(book.read("content.xml"))
        tables = content.findall(".//{*}spreadsheet/{*}table")
        check_the_number_of_sheets(len(tables))
        not_displayed = (each for each in content.iter("{*}table-properties") if _attribute(each, "display") == "false")
        hidden_styles = {_attribute(each.getparent(), "name") for each in not_displayed}
        hidden = [table for table in tables if _attribute(table, "style-name") in hidden_styles]
        shown = [table for table in tables if table not in hidden]
        outside = [cell for table in shown for cell in _notes_and_pictures(table)]
        if "styles.xml" in parts:
            outside += _headers_and_footers(parts["styles.xml"])
        description = parts["meta.xml"].findtext(".//{*}description", "") if "meta.xml" in parts else ""
        hidden_names = [_attribute(table, "name") for table in hidden]
        return contents_of_a_workbook("ods", map(_sheet, shown), hidden_names, outside, description)


def _attribute(element: Any, attribute: str) -> str:
    """Gives an attribute's value, in whatever namespace, or "" if there is none."""
    return next((str(value) for name, value in element.items() if name.endswith("}" + attribute)), "")


def _text_of(paragraph: Any) -> str:
    for space in paragraph.iter("{*}s", "{*}tab", "{*}line-break"):
        space.text = " "
    return "".join(paragraph.itertext())


def _notes_and_pictures(table: Any) -> Iterator[Cell]:
    yield from (_text_of(each) for each in table.iter("{*}p") if not each.getparent().tag.endswith("table-cell"))
    yield from (PICTURE for _ in table.iter("{*}image", "{*}object"))


def _headers_and_footers(styles: Any) -> Iterator[Cell]:
    for page in styles.iter("{*}master-page"):
        for filled_in_when_printed in page.iter("{*}page-number", "{*}page-count", "{*}date", "{*}time"):
            filled_in_when_printed.text = ""
        yield from (_text_of(each) for each in page.iter("{*}p") if re.search(r"\d", _text_of(each)))


def _sheet(table: Any) -> Worksheet:
    """Writes out repeated cells and rows, but only to just past the limits: a file may repeat one a million times."""
    rows: list[tuple[int, list[Cell]]] = []
    merges: list[Merge] = []
    number = 1
    for row in table.iter("{*}table-row"):
        cells: list[Cell] = []
        for each in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
            if spanned := _attribute(each, "number-rows-spanned"):
                merges.append(Merge(range(number, number + int(spanned)), len(cells)))
            times = int(_attribute(each, "number-columns-repeated") or 1)
            cell = _cell(each) if each.tag.endswith("}table-cell") else ""
            room = max(1, MAX_COLUMNS + 1 - len(cells))
            cells += [cell] * min(times, room)
        times = int(_attribute(row, "number-rows-repeated") or 1)
        if any(cells):
            room = max(1, MAX_ROWS + 1 - len(rows))
            rows += [(number + repeat, cells) for repeat in range(min(times, room))]
        number += times
    texts = (_attribute(cell, "value") + cell.findtext("{*}p", "") for cell in table.iter("{*}table-cell"))
    return Worksheet(_attribute(table, "name"), rows, merges, cells_in_the_file=sum(map(bool, texts)))


def _cell(cell: Any) -> Cell:
    shown = " ".join(map(_text_of, cell.iterchildren("{*}p")))
    formula = _attribute(cell, "formula")
    if value := _attribute(cell, "value"):
        return Stored(float(value), _number_format(shown, float(value), _attribute(cell, "value-type")), formula)
    if duration := re.fullmatch(r"PT(\d+)H(\d+)M([\d.]+)S", _attribute(cell, "time-value")):
        return cell_of(timedelta(hours=int(duration[1]), minutes=int(duration[2]), seconds=float(duration[3])), "")
    has_no_result = formula and not (_attribute(cell, "value-type") or len(cell))
    return Unusable(formula, NO_RESULT) if has_no_result else cell_of(shown, "")


def _number_format(shown: str, value: float, kind: str) -> str:
    """Makes a number format from the text that is shown, whose last mark is decimal unless it only groups digits."""
    digits = re.search(r"\d[\d.,' \u00a0\u202f]*(?<=\d)", shown.removeprefix("1 in "))
    if not digits:
        return ""
    size = abs(value) * (100 if kind == "percentage" else 1)
    whole_digits = len(str(int(round(size, 9))))  # rounded, so that 9.999999999999998 has two
    places = len(re.sub(r"\D", "", digits[0])) - whole_digits
    has_decimals = re.search(r"[.,]\d+$", digits[0]) and places > 0 and "E" not in shown
    pattern = shown.replace(digits[0], "0." + "0" * places if has_decimals else "0", 1)
    return pattern if kind == "percentage" else pattern.replace("%", '"%"')
