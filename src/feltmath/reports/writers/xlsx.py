"""A workbook whose figures are live formulas, with their results stored. Text is always written as text."""

import io
import re
from collections.abc import Sequence
from datetime import datetime
from math import ceil
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_rowcol_to_cell

from feltmath.reports.document import (
    Block,
    Bullets,
    Cell,
    Chart,
    Contents,
    Document,
    Figure,
    Formula,
    Heading,
    Table,
    Text,
    text_of,
)

FELT = "#17603F"
FIRST_WIDTH, WIDTH, GRID_WIDTH = 48, 23, 7  # of columns, in characters
COLUMNS = 8
LINE_HEIGHT, ROW_PADDING = 14, 3  # in points
MAX_TAB_NAME = 31  # Excel's limit
PAPER_A4, PAPER_LETTER = 9, 1  # Excel's codes
TEXT_COLUMNS = 5  # a paragraph is merged across this many
HEADER: dict[str, Any] = {"bold": True, "bg_color": "#E9F0EB", "top": 1, "bottom": 1, "border_color": FELT}
TOTAL: dict[str, Any] = {"bold": True, "top": 1}
STYLES: dict[str, dict[str, Any]] = {
    "note": {"font_color": "#555555"},
    "warning": {"bold": True, "font_color": "#A8402F"},
    "code": {"font_name": "Courier New", "font_size": 9},
}


def write(document: Document) -> bytes:
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as workbook:
        # A fixed date keeps the bytes the same from run to run.
        workbook.set_properties({"title": document.title, "comments": document.stamp, "created": datetime(2000, 1, 1)})
        writer = _WorkbookWriter(workbook, document.paper)
        writer.add(Heading(f"{document.title}: {document.subtitle}", tab="Summary"))
        for block, following in zip(document.blocks, [*document.blocks[1:], None], strict=True):
            # Such a heading would be stranded at the foot of the tab before its own.
            is_stranded = isinstance(block, Heading) and isinstance(following, Heading) and following.tab
            if not is_stranded:
                writer.add(block)
        writer.write_formulas()
    return output.getvalue()


class _WorkbookWriter:
    def __init__(self, workbook: Any, paper: str) -> None:
        self.workbook, self.paper = workbook, paper
        self.sheet: Any = None
        self.row = 0
        self.addresses: dict[str, tuple[Any, str]] = {}  # each named figure's sheet and cell
        self.formulas: list[tuple[Any, int, int, Figure, Any]] = []  # each with its sheet, row, column and format
        self.formats: dict[str, Any] = {}

    def format(self, **style: Any) -> Any:
        if str(style) not in self.formats:
            self.formats[str(style)] = self.workbook.add_format({"valign": "top", **style})
        return self.formats[str(style)]

    def add(self, block: Block) -> None:
        match block:
            case Heading(text, level, tab):
                if tab:
                    self._start_tab(tab)
                style = self.format(bold=True, font_color=FELT, font_size=15 if tab else 14 - level)
                self.sheet.write_string(self.row, 0, text, style)
                self.row += 1
            case Text(text, name):
                for line in text.replace("\n+", " +").splitlines():
                    self._paragraph(line, STYLES.get(name, {}))
            case Bullets(items):
                for item in items:
                    self._paragraph(item, {})
            case Formula():
                self._paragraph(block.text, {})
            case Table():
                self._table(block)
            case Contents():
                return  # the tabs are the contents
            case Chart():
                return  # the PDF and the page have the charts; here they would go stale as pays are changed
        self.row += 1

    def _start_tab(self, wanted: str) -> None:
        name = re.sub(r"[^\w -]", "_", wanted)[:MAX_TAB_NAME]
        taken = ["history", *(sheet.name.casefold() for sheet in self.workbook.worksheets())]  # Excel keeps History
        if name.casefold() in taken:
            name = f"{name[:25]} ({len(self.workbook.worksheets())})"
        self.sheet = self.workbook.add_worksheet(name)
        self.row = 0
        self.sheet.set_column(0, 0, FIRST_WIDTH)
        self.sheet.set_column(1, COLUMNS, WIDTH)
        self.sheet.hide_gridlines(2)
        self.sheet.set_landscape()
        self.sheet.set_paper(PAPER_A4 if self.paper == "a4" else PAPER_LETTER)
        self.sheet.fit_to_pages(1, 0)
        self.sheet.ignore_errors({"number_stored_as_text": "A1:Z9999"})

    def _paragraph(self, text: str, style: dict[str, Any]) -> None:
        wrapped = self.format(text_wrap=True, **style)
        self.sheet.merge_range(self.row, 0, self.row, TEXT_COLUMNS - 1, "", wrapped)
        self.sheet.write_string(self.row, 0, text, wrapped)
        self._fit_row([text], [FIRST_WIDTH + WIDTH * (TEXT_COLUMNS - 1)])
        self.row += 1

    def _fit_row(self, texts: list[str], widths: list[int]) -> None:
        """Spreadsheets do not grow a row for wrapped text in merged cells."""
        lines = max(ceil(len(text) / width) for text, width in zip(texts, widths, strict=True))
        self.sheet.set_row(self.row, ROW_PADDING + LINE_HEIGHT * max(1, lines))

    def _table(self, table: Table) -> None:
        columns, numeric = list(table.columns), table.numeric
        rows = [list(row) for row in table.rows]
        if (index := table.counts_column) is not None:
            columns.insert(index + 1, "Exact combinations")
            numeric.insert(index + 1, True)
            for row, texts in zip(rows, table.texts, strict=True):
                row.insert(index + 1, texts[index].replace(",", ""))
        if table.grid:
            self.sheet.set_column(COLUMNS // 2, max(COLUMNS, len(columns)), GRID_WIDTH)
        lines: list[Sequence[Cell]] = [columns, *rows] if columns else [*rows]
        ends_in_sentences = (
            len(numeric) in (2, 3) and not any(numeric) and max(len(row[-1]) for row in table.texts) > WIDTH
        )
        for line in lines:
            if line is columns:
                style = HEADER
            elif table.has_total and line is rows[-1]:
                style = TOTAL
            else:
                style = {}
            widths = [FIRST_WIDTH, *[WIDTH] * (len(line) - 1)]
            if ends_in_sentences:
                last = len(line) - 1
                self.sheet.merge_range(self.row, last, self.row, TEXT_COLUMNS - 1, "", self.format(**style))
                widths[last] *= TEXT_COLUMNS - last
            self._fit_row([text_of(cell) for cell in line], widths)
            for column, cell in enumerate(line):
                self._cell(column, cell, style | {"align": "right" if numeric[column] else "left"})
            self.row += 1

    def _cell(self, column: int, cell: Cell, style: dict[str, Any]) -> None:
        if isinstance(cell, str):
            writer = self.sheet.write_string if cell else self.sheet.write_blank
            writer(self.row, column, cell, self.format(text_wrap=True, **style))
            return
        if cell.name:
            self.addresses[cell.name] = self.sheet, xl_rowcol_to_cell(self.row, column)
        shown = self.format(num_format=cell.pattern, **style)
        if cell.formula:
            self.formulas.append((self.sheet, self.row, column, cell, shown))
        else:
            self.sheet.write_number(self.row, column, float(cell.value), shown)

    def write_formulas(self) -> None:
        """Writes the formulas. It is called last, when every figure that they name has its address."""
        for sheet, row, column, figure, shown in self.formulas:
            parts = re.split(r"\{(.+?)\}", figure.formula or "")
            for n in range(1, len(parts), 2):  # the names in braces
                home, address = self.addresses[parts[n]]
                parts[n] = address if home is sheet else f"{quote_sheetname(home.name)}!{address}"
            sheet.write_formula(row, column, "=" + "".join(parts), shown, float(figure.value))
