"""One table, in each kind of file that a regulator is sent."""

import io
import json
import socket
import zipfile

import matplotlib.figure
import openpyxl
import pytest
import typst
import xlwt
from odf import opendocument, style, table, text
from plain_documents import word_file

import feltmath

ROWS = [
    ["Hand", "Pays", "Combinations", "Probability"],
    ["Straight flush", "40 to 1", 48, 0.002172],
    ["Three of a kind (any rank, in any three suits at all)", "30 to 1", 52, 0.002353],
    ["Straight", "6 to 1", 720, 0.032579],
    ["Flush", "4 to 1", 1096, 0.049593],
    ["Pair", "1 to 1", 3744, 0.169412],
    ["High card", "", 16440, 0.743891],
    ["Total", "", 22100, 1],
]
NOTE = "The house edge is 2.32%."


def as_html(rows, note):
    body = "".join(f"<tr>{''.join(f'<td><b>{cell}</b>' for cell in row)}" for row in rows)
    return f"<html><script>var edge = '9%'</script><h1>Pair Plus</h1><table>{body}</table><p>{note}".encode()


def as_markdown(rows, note):
    lines = [f"| {' | '.join(map(str, row))} |" for row in [rows[0], ["---"] * 4, *rows[1:]]]
    return "\n".join(["# Pair Plus", "", *lines, "", f"*{note}*"]).encode()


def as_pdf(rows, note, align="top", height="20cm", inset="5pt"):
    source = f"""#let given = json(bytes(sys.inputs.given))
    #set page(height: {height}, margin: (y: 11%), numbering: "1", header: [Example report #h(1fr) Confidential])
    #set heading(numbering: "1.1")
    = Pair Plus
    #table(columns: (4.5cm, auto, auto, auto), align: (x, y) => {align} + if x > 0 {{ right }} else {{ left }},
      inset: (x: 8pt, y: {inset}), table.header(..given.rows.at(0)), ..given.rows.slice(1).flatten())
    #given.note"""
    given = {"rows": [list(map(str, row)) for row in rows], "note": note}
    return typst.compile(source.encode(), sys_inputs={"given": json.dumps(given)})


def saved_bytes(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_xlsx(rows, note):
    book = openpyxl.Workbook()
    book.active.title = "Pair Plus"
    for row, cells in enumerate([*rows, [], [note]], 4):
        for column, cell in enumerate(cells, 3):
            book.active.cell(row, column, cell)
    book.create_sheet("Draft").append(["House edge", "9%"])
    book["Draft"].sheet_state = "hidden"
    return saved_bytes(book)


def as_xls(rows, note):
    book = xlwt.Workbook()
    sheet, draft = book.add_sheet("Pair Plus"), book.add_sheet("Draft")
    for row, cells in enumerate([*rows, [], [note]]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    draft.write(0, 0, "House edge: 9%")
    draft.visibility = 1
    return saved_bytes(book)


def as_ods(rows, note):
    book, hidden = opendocument.OpenDocumentSpreadsheet(), style.Style(name="hidden", family="table")
    hidden.addElement(style.TableProperties(display="false"))
    book.automaticstyles.addElement(hidden)
    sheets = [table.Table(name="Pair Plus"), table.Table(name="Draft", stylename=hidden)]
    for sheet, lines in zip(sheets, ([*rows, [], [note]], [["House edge: 9%"]]), strict=True):
        for cells in lines:
            sheet.addElement(row := table.TableRow())
            for cell in cells:
                row.addElement(
                    own := table.TableCell(**{} if isinstance(cell, str) else {"valuetype": "float", "value": cell})
                )
                own.addElement(text.P(text=str(cell)))
            row.addElement(table.TableCell(numbercolumnsrepeated=16_000))
        sheet.addElement(table.TableRow(numberrowsrepeated=1_000_000))
        book.spreadsheet.addElement(sheet)
    return saved_bytes(book)


FORMATS = {
    "page.html": (as_html, "table 1, row 5"),
    "page.xls": (as_html, "table 1, row 5"),
    "notes.md": (as_markdown, "row 8"),
    "report.pdf": (as_pdf, "page 1, line 7"),
    "centred.pdf": (lambda *given: as_pdf(*given, align="horizon"), "page 1, line 7"),
    "tight.pdf": (lambda *given: as_pdf(*given, inset="3pt"), "page 1, line 7"),
    "two-pages.pdf": (lambda *given: as_pdf(*given, height="5cm"), "page 2"),
    "report.docx": (lambda rows, note: saved_bytes(word_file(["Pair Plus", rows, note])), "table 1, row 5"),
    "book.xlsx": (as_xlsx, "sheet 'Pair Plus', row 8"),
    "book.xls": (as_xls, "sheet 'Pair Plus', row 5"),
    "book.ods": (as_ods, "sheet 'Pair Plus', row 5"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_agrees_and_a_difference_names_its_place(saved, name):
    write, place = FORMATS[name]
    verdict = feltmath.verify("three-card-poker", saved(write(ROWS, NOTE), name))
    assert verdict.differences == []
    assert verdict.as_dict()["not_checked"] == (["sheet 'Draft', which is hidden"] if "book" in name else [])
    wrong = [[1097 if cell == 1096 else cell for cell in row] for row in ROWS]
    (difference,) = feltmath.verify("three-card-poker", saved(write(wrong, NOTE), name)).differences
    assert difference.startswith(place)
    assert not feltmath.verify("three-card-poker", saved(write(ROWS, NOTE.replace("32", "23")), name))


def test_rows_that_share_a_cell_share_its_count(saved):
    page = """<table><tr><th>Hand<th>Ways<tr><td>Straight flush<td rowspan=2>{}<tr><td>Trips<tr><td>Straight<td>720
    <tr><td>Flush<td>1096<sup>1</sup><tr><td>Pair<td>3744<tr><td>Nothing<td>16440</table>"""
    assert [bool(feltmath.verify("three-card-poker", saved(page.format(n), "t.html"))) for n in (100, 48)] == [
        True,
        False,
    ]


def a_scan():
    figure = matplotlib.figure.Figure()
    figure.figimage([[0, 1], [1, 0]])
    figure.savefig(file := io.BytesIO(), format="pdf")
    return file.getvalue()


def with_a_formula(formula):
    return as_xlsx([[formula if cell == 720 else cell for cell in row] for row in ROWS], NOTE)


@pytest.mark.parametrize(
    ("make", "name", "words"),
    [
        (a_scan, "scan.pdf", "is a scan"),
        (lambda: b"%PDF-1.7 and no more", "broken.pdf", "not a readable PDF"),
        (lambda: typst.compile(b"#for n in range(301) [a #pagebreak()]"), "long.pdf", "limit of 300 pages"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "broken.xls", "not a readable XLS"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "table.png", "a picture of a table cannot be read"),
        (lambda: b"<div>" * 300 + b"a", "deep.html", "deeper than the limit"),
        (
            lambda: as_markdown(ROWS, NOTE).replace(b"0.049593 |", b"0.049593 | 7 |"),
            "t.md",
            "more cells than the header",
        ),
        (lambda: with_a_formula("=6*120"), "book.xlsx", "never calculated"),
        (lambda: with_a_formula("#REF!"), "book.xlsx", "is a formula's error"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_by_name(cli, saved, make, name, words):
    run = cli("verify", "three-card-poker", saved(make(), name))
    assert (run.status, words in run.err) == (2, True)


def test_a_document_reaches_neither_the_network_nor_another_file(cli, saved, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    other = saved("House edge: 9%", "other.txt").as_uri()
    doctype = f'<!DOCTYPE x [<!ENTITY other SYSTEM "{other}">]>'
    page = doctype.encode() + as_html(ROWS, f'&other; <iframe src="{other}"></iframe><img src="{other}">')
    run = cli("verify", "three-card-poker", saved(page, "page.html"), "--tables-only")
    assert (run.status, "9%" in run.out + run.err) == (0, False)
    with zipfile.ZipFile(io.BytesIO(as_xlsx(ROWS, "HERE"))) as book, zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for part in book.namelist():
            content = book.read(part)
            copy.writestr(
                part, doctype.encode() + content.replace(b"HERE", b"&other;") if b"HERE" in content else content
            )
    run = cli("verify", "three-card-poker", saved(file.getvalue(), "book.xlsx"))
    assert (run.status != 1, "9%" in run.out + run.err) == (True, False)
