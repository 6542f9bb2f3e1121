"""Workbooks in the older XLS."""

import re
import struct
from collections import Counter
from datetime import timedelta
from io import StringIO
from typing import Any

import xlrd

from feltmath.documents.cells import PICTURE, Cell, Contents, Unusable
from feltmath.documents.workbooks import (
    NO_RESULT,
    Merge,
    Worksheet,
    cell_of,
    check_the_number_of_sheets,
    contents_of_a_workbook,
    opened,
)

# The kinds of record in the file, as Microsoft's [MS-XLS] numbers them.
FORMULA = 0x06
END_OF_SHEET = 0x0A
HEADER = 0x14
FOOTER = 0x15
OBJECT = 0x5D
NUMBER = 0x203
SHORT_NUMBER = 0x27E

_RECORD_START = struct.Struct("<HH")  # its kind, and the length of its body


def read_xls(data: bytes) -> Contents:
    with opened("XLS workbook"):
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=StringIO()
        )
        check_the_number_of_sheets(book.nsheets)
        shown: list[Worksheet] = []
        outside: list[Cell] = []
        hidden: list[str] = []
        for sheet in book.sheets():
            if sheet.visibility:  # 0 is visible
                hidden.append(sheet.name)
                continue
            records = _records(book.mem, book._sh_abs_posn[sheet.number])
            kinds = Counter(kind for kind, _ in records)
            rows = [(row + 1, [_cell(each, book) for each in sheet.row(row)]) for row in range(sheet.nrows)]
            merges = [Merge(range(top + 1, bottom + 1), left) for top, bottom, left, _ in sheet.merged_cells]
            shown.append(Worksheet(sheet.name, rows, merges, kinds[FORMULA] + kinds[NUMBER] + kinds[SHORT_NUMBER]))
            outside += [_margin(body) for kind, body in records if kind in (HEADER, FOOTER)]
            outside += [note.text for note in sheet.cell_note_map.values()]
            outside += [PICTURE] * (kinds[OBJECT] - len(sheet.cell_note_map))  # a picture, a chart or a text box
        return contents_of_a_workbook("xls", shown, hidden, outside)


def _records(stream: bytes, offset: int) -> list[tuple[int, bytes]]:
    """Lists the kind and body of each record of a sheet. xlrd passes over those that it has no use for."""
    records: list[tuple[int, bytes]] = []
    kind = None
    while kind != END_OF_SHEET:
        kind, length = _RECORD_START.unpack_from(stream, offset)
        offset += _RECORD_START.size
        records.append((kind, stream[offset : offset + length]))
        offset += length
    return records


def _margin(record: bytes) -> str:
    """Gives the text of a header or a footer, without its formatting codes."""
    is_wide = record[2:3] == b"\1"  # the first two bytes are its length
    text = record[3:].decode("utf-16-le" if is_wide else "latin-1")
    return re.sub(r'&("[^"]*"|\d+ ?|[A-Z])', " ", text)


def _cell(cell: Any, book: Any) -> Cell:
    pattern = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
    if cell.ctype == xlrd.XL_CELL_TEXT and not cell.value:  # this is how a formula with no result is stored
        return Unusable("[formula]", NO_RESULT)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return cell_of(xlrd.error_text_from_code[cell.value], pattern)
    if cell.ctype == xlrd.XL_CELL_DATE:
        is_a_time = not re.search("[dy]", pattern, re.IGNORECASE)
        return cell_of(timedelta(cell.value) if is_a_time else xlrd.xldate_as_datetime(cell.value, book.datemode), "")
    return cell_of(cell.value, pattern)
