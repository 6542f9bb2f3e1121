"""Writes lines of text and rows of cells in each kind of file that a regulator is sent.

A document is a list of blocks: a string is a paragraph, and a list of rows is a table.
"""

import csv
import html
import io
import json
import re

import docx
import openpyxl
import typst
import xlwt
from odf import opendocument, table, text

PAIR_PLUS = """Hand,Pays,Combinations,Probability,Return
Straight flush,40,48,0.002172,0.086878
Three of a kind,30,52,0.002353,0.070588
Straight,6,720,0.032579,0.195475
Flush,4,1096,0.049593,0.198371
Pair,1,3744,0.169412,0.169412
Nothing,-1,16440,0.743891,-0.743891
Total,,22100,1.000000,-0.023167
"""


def rows_of(blocks):
    for block in blocks:
        yield from [[block]] if isinstance(block, str) else block
        yield []


def as_delimited(blocks, mark=","):
    csv.writer(out := io.StringIO(), delimiter=mark).writerows(rows_of(blocks))
    return out.getvalue().encode()


def as_aligned_text(blocks):
    def aligned(rows):
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            "   ".join(
                cell.rjust(width) if n else cell.ljust(width)
                for n, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            for row in rows
        )

    return "\n\n".join(block if isinstance(block, str) else aligned(block) for block in blocks).encode()


def as_markdown(blocks):
    def piped(rows):
        return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])

    return "\n\n".join(block if isinstance(block, str) else piped(block) for block in blocks).encode()


def as_html(blocks):
    def tagged(rows):
        return (
            "<table>"
            + "".join("<tr>" + "".join(f"<td>{html.escape(cell)}" for cell in row) for row in rows)
            + "</table>"
        )

    return "".join(f"<p>{html.escape(each)}</p>" if isinstance(each, str) else tagged(each) for each in blocks).encode()


def as_pdf(blocks, turned=False):
    source = f"""#set page(flipped: {"false" if turned else "true"}, numbering: "1")
    #set text(8pt)
    #for block in json(bytes(sys.inputs.blocks)) {{
      if type(block) == str {{ par(block) }} else {{
        rotate({-90 if turned else 0}deg, reflow: true, table(columns: block.at(0).len(), inset: (x: 8pt, y: 3pt),
          align: (x, y) => if x > 0 {{ right }} else {{ left }}, ..block.flatten()))
      }}
    }}"""
    return typst.compile(source.encode(), sys_inputs={"blocks": json.dumps(blocks)})


def typed(cell):
    """Gives what a spreadsheet stores for a cell that is typed: a value, and a number format."""
    if not (found := re.fullmatch(r"(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+))(?:\.(\d+))?(%?)", cell)) or len(cell) > 15:
        return cell, "General"
    whole, decimals, percent = found.groups("")
    value = float(f"{whole.replace(',', '')}.{decimals}0{'e-2' if percent else ''}")
    return value, f"0{'.' if decimals else ''}{'0' * len(decimals)}{percent}"


def saved_bytes(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_xlsx(blocks):
    book = openpyxl.Workbook()
    for row, cells in enumerate(rows_of(blocks), 1):
        for column, (value, pattern) in enumerate(map(typed, cells), 1):
            book.active.cell(row, column, value if value != "" else None).number_format = pattern
    return saved_bytes(book)


def as_xls(blocks):
    book = xlwt.Workbook(style_compression=2)
    sheet = book.add_sheet("Sheet")
    for row, cells in enumerate(rows_of(blocks)):
        for column, (value, pattern) in enumerate(map(typed, cells)):
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=pattern))
    return saved_bytes(book)


def as_ods(blocks):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet")
    for cells in rows_of(blocks):
        sheet.addElement(row := table.TableRow())
        for cell in cells:
            value, pattern = typed(cell)
            stored = {} if value is cell else {"valuetype": "percentage" if "%" in pattern else "float", "value": value}
            row.addElement(own := table.TableCell(**stored))
            own.addElement(text.P(text=cell))
    book.spreadsheet.addElement(sheet)
    return saved_bytes(book)


def word_file(blocks):
    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
            continue
        grid = document.add_table(len(block), max(map(len, block)))
        for row, cells in zip(grid.rows, block, strict=True):
            for place, cell in zip(row.cells, cells, strict=False):
                place.text = str(cell)
    return document


WRITERS = {
    "docx": lambda blocks: saved_bytes(word_file(blocks)),
    "csv": as_delimited,
    "tsv": lambda blocks: as_delimited(blocks, "\t"),
    "txt": as_aligned_text,
    "md": as_markdown,
    "html": as_html,
    "pdf": as_pdf,
    "xlsx": as_xlsx,
    "xls": as_xls,
    "ods": as_ods,
}
