"""A Word file to edit and sign. Its look is all in named styles, which word_styles.xml defines."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from io import BytesIO
from itertools import pairwise
from math import sqrt
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from feltmath.reports.document import Block, Bullets, Chart, Document, Formula, Heading, Table, Text
from feltmath.reports.writers.png import pictures

PAPERS = {"a4": (Mm(210), Mm(297)), "letter": (Mm(215.9), Mm(279.4))}
MARGIN, LOGO_WIDTH, ROOM_TO_SIGN = Mm(20), Mm(48), Mm(13)
TEXT_STYLES = {"plain": "Normal", "note": "Note", "warning": "Warning", "code": "Code"}
NO_DATE = datetime(2000, 1, 1)  # so that the same sheet is the same bytes
MAX_UNWRAPPED = 34  # characters of text in a column
CHARACTER, SMALL_CHARACTER, CELL_PADDING = Pt(4.7), Pt(3.9), Pt(8)  # the width of a digit, and beside a cell's text
SLACK = 1.25  # for a machine that lacks the font, and puts a wider one in its place
MAX_ROWS_KEPT_TOGETHER = 24
FIRST_ROW, LAST_ROW = 0x20, 0x40  # the bits by which a table asks for its style's header and total


def write(document: Document) -> bytes:
    word = docx.Document()
    _set_the_styles(word)
    page = word.sections[0]
    page.page_width, page.page_height = PAPERS[document.paper]
    page.left_margin = page.right_margin = MARGIN
    page.header.paragraphs[0].text = f"{document.title}: {document.subtitle}"
    page.footer.paragraphs[0].text = f"{document.footer}. Page "
    page.footer.paragraphs[0]._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))

    writer = _BlockWriter(word, PAPERS[document.paper][0] - 2 * MARGIN, pictures(document.blocks))
    if document.logo:
        writer.paragraph("", "Logo").add_run().add_picture(BytesIO(document.logo), width=LOGO_WIDTH)
    writer.paragraph(document.subtitle, "Subtitle")
    writer.paragraph(document.title, "Title")
    for previous, block in pairwise([*document.blocks[:1], *document.blocks]):
        writer.add(block, follows_a_heading=isinstance(previous, Heading))
    _set_the_properties(word, document)
    saved = BytesIO()
    word.save(saved)
    return _without_dates(saved)


def _set_the_styles(word: Any) -> None:
    styles, numbering = parse_xml(Path(__file__).with_name("word_styles.xml").read_bytes())
    word.styles.element[:] = list(styles)
    word.part.numbering_part.element[:] = list(numbering)


def _set_the_properties(word: Any, document: Document) -> None:
    properties = word.core_properties
    properties.title, properties.author = document.title, ""
    properties.created = properties.modified = NO_DATE
    # A stamp can be longer than the 255 characters that python-docx lets through.
    stored = word.part.package.part_related_by(RELATIONSHIP_TYPE.CORE_PROPERTIES).element
    stored.find(qn("dc:description")).text = document.stamp


def _without_dates(saved: BytesIO) -> bytes:
    packed = BytesIO()
    with ZipFile(saved) as dated, ZipFile(packed, "w") as undated:
        for name in dated.namelist():
            undated.writestr(ZipInfo(name), dated.read(name), ZIP_DEFLATED)
    return packed.getvalue()


class _BlockWriter:
    def __init__(self, word: Any, width: int, drawn: Mapping[Chart, bytes]) -> None:
        self.word, self.width, self.drawn = word, width, drawn

    def paragraph(self, text: str, style: str) -> Any:
        paragraph = self.word.add_paragraph(text)
        paragraph._p.style = style  # by its id, since a search by name is slow
        return paragraph

    def add(self, block: Block, follows_a_heading: bool) -> None:
        match block:
            case Heading(text, level):
                style_id = f"Heading{level}" if block.is_numbered else "UnnumberedHeading"
                self.paragraph(text, style_id).paragraph_format.page_break_before = block.new_page or None
            case Text(text, style):
                leads_in = follows_a_heading or text.endswith(":")
                self.paragraph(text, TEXT_STYLES[style]).paragraph_format.keep_with_next = leads_in or None
            case Bullets(items):
                for item in items:
                    self.paragraph(item, "ListBullet")
            case Formula():
                self.paragraph(block.text, "Formula")
            case Chart(title):
                self.paragraph("", "Figure").add_run().add_picture(BytesIO(self.drawn[block]), width=self.width)
                self.paragraph(title, "Caption")
            case Table():
                self._table(block)
                self.paragraph("", "AfterTable")  # or Word would join it to a table that follows

    def _table(self, block: Table) -> None:
        rows = [list(block.columns), *block.texts] if block.columns else block.texts
        numeric = block.numeric or [False] * len(block.columns)
        lengths = [1] * len(block.columns) if block.to_sign else _lengths(block)
        is_wide = sum(_needs(lengths, CHARACTER)) > self.width
        widths = _widths(lengths, SMALL_CHARACTER if is_wide else CHARACTER, self.width)
        table = self.word.add_table(0, len(widths), "Sheet Table")
        table.autofit = False
        for column, width in zip(table.columns, widths, strict=True):
            column.width = width
        look = table._tbl.tblPr.find(qn("w:tblLook"))
        look.attrib.clear()
        look.set(qn("w:val"), f"{FIRST_ROW * bool(block.columns) | LAST_ROW * block.has_total:04X}")
        styles = [("Small" if is_wide else "Table") + ("Figure" if each else "Text") for each in numeric]
        for number, texts in enumerate(rows):
            row = table.add_row()
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
            if block.columns and number == 0:
                row._tr.trPr.append(OxmlElement("w:tblHeader"))
            elif block.to_sign:
                row.height = ROOM_TO_SIGN
            for cell, text, style in zip(row.cells, texts, styles, strict=True):
                (paragraph,) = cell.paragraphs
                paragraph.add_run(text)
                paragraph._p.style = style
            if number == 0 or number + 1 < len(rows) <= MAX_ROWS_KEPT_TOGETHER:
                row.cells[0].paragraphs[0].paragraph_format.keep_with_next = True


def _lengths(table: Table) -> list[int]:
    """Gives the characters that each column needs. A title may wrap between its words."""
    titles = [[max(title.split(), key=len, default="") + " " for title in table.columns]] if table.columns else []
    return [max(map(len, column)) for column in zip(*titles, *table.texts, strict=True)]


def _needs(lengths: list[int], character: int) -> list[int]:
    return [(each if each <= MAX_UNWRAPPED else MAX_UNWRAPPED // 2) * character + CELL_PADDING for each in lengths]


def _widths(lengths: list[int], character: int, page: int) -> list[int]:
    """Figures and short texts get the room that they need. Long texts share what is left, and wrap."""
    needs, wraps = _needs(lengths, character), [sqrt(each) * (each > MAX_UNWRAPPED) for each in lengths]
    with_slack = [need if wrap else int(need * SLACK) for need, wrap in zip(needs, wraps, strict=True)]
    needs = with_slack if sum(with_slack) <= page else needs
    spare = page - sum(needs)
    shares: Sequence[float] = wraps if any(wraps) and spare > 0 else needs
    return [int(need + spare * share / sum(shares)) for need, share in zip(needs, shares, strict=True)]
