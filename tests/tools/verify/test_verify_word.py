"""What a Word file can hold besides its paragraphs and tables. No figure in any of it may pass unseen."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from plain import verify_status
from plain_documents import saved_bytes, word_file

import feltmath

GAME = "three-card-poker"
HANDS = {"Straight flush": 48, "Three of a kind": 52, "Straight": 720, "Flush": 1096, "Pair": 3744, "High card": 16440}
PAYS = ["40 to 1", "30 to 1", "6 to 1", "4 to 1", "1 to 1", "-1"]
TABLE = [["Hand", "Pays", "Combinations"], *([hand, pay, HANDS[hand]] for hand, pay in zip(HANDS, PAYS, strict=True))]
WRONG = "<w:r><w:t>The house edge is 9.99%.</w:t></w:r>"
RIGHT = WRONG.replace("9.99", "2.32")
TEXT_BOX = f"<v:textbox><w:txbxContent><w:p>{WRONG}</w:p></w:txbxContent></v:textbox>"
VML = 'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def with_a_paragraph(xml, place=lambda document: document):
    document = word_file(["Pair Plus", TABLE])
    place(document).add_paragraph()._p.extend(parse_xml(f"<w:p {nsdecls('w', 'm')} {VML}>{xml}</w:p>"))
    return saved_bytes(document)


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


@pytest.mark.parametrize(
    ("xml", "status"),
    [
        (RIGHT, 0),
        (WRONG, 1),
        ("<w:r><w:t>The house edge is 2.</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>32%.</w:t></w:r>", 0),
        (f"<w:sdt><w:sdtContent>{WRONG}</w:sdtContent></w:sdt>", 1),
        (f"<w:r><w:pict><v:shape>{TEXT_BOX}</v:shape></w:pict></w:r>", 1),
        ("<m:oMath><m:r><m:t>The house edge is 9.99%</m:t></m:r></m:oMath>", 1),
        ("<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num></m:f></m:oMath>", 2),
        (f'<w:fldSimple w:instr="DOCPROPERTY edge">{WRONG}</w:fldSimple>', 1),
        (f"<w:r><mc:AlternateContent><mc:Choice>{TEXT_BOX}</mc:Choice></mc:AlternateContent></w:r>", 2),
        ('<w:r><w:pict><v:shape><v:textpath string="House edge: 9.99%"/></v:shape></w:pict></w:r>', 2),
        (RIGHT.replace("<w:t>", "<w:rPr><w:dstrike/></w:rPr><w:t>"), 2),
        (RIGHT.replace("<w:t>", "<w:rPr><w:vanish/></w:rPr><w:t>"), 2),
        (f'<w:ins w:id="1" w:author="A">{RIGHT}</w:ins>', 2),
    ],
    ids=lambda value: str(value)[:30],
)
def test_each_part_of_the_body_is_read_or_named(saved, xml, status):
    assert verify_status(GAME, saved(with_a_paragraph(xml), "report.docx")) == status


def test_a_minus_sign_in_a_header_is_read(saved):
    xml = "<w:r><w:t>Expected value: </w:t><w:noBreakHyphen/><w:t>2.32%</w:t></w:r>"
    data = with_a_paragraph(xml, lambda document: document.sections[0].header)
    assert verify_status(GAME, saved(data, "report.docx")) == 0


def test_an_automatic_number_that_names_a_paytable_is_a_query(saved):
    document = word_file(["Pair Plus", TABLE])
    next(document.part.numbering_part.element.iter(qn("w:lvlText"))).set(qn("w:val"), "Paytable %1")
    assert verify_status(GAME, saved(saved_bytes(document), "report.docx")) == 2


def test_a_footer_is_read_but_for_its_page_number(saved):
    page = f"{field('begin')}<w:r><w:instrText> PAGE </w:instrText></w:r>{field('separate')}<w:r><w:t>17</w:t></w:r>"
    statuses = [
        verify_status(GAME, saved(with_a_paragraph(xml, lambda document: document.sections[0].footer), "report.docx"))
        for xml in (page + field("end"), page + field("end") + WRONG)
    ]
    assert statuses == [0, 1]


@pytest.mark.parametrize(
    ("data", "name", "words"),
    [
        (with_a_paragraph(RIGHT)[:3000], "cut.docx", "not a readable Word file"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old.doc", "save it as .docx"),
    ],
    ids=["cut", "old"],
)
def test_a_file_that_cannot_be_read_is_refused(saved, data, name, words):
    with pytest.raises(feltmath.FeltmathError, match=words):
        feltmath.verify(GAME, saved(data, name))


def test_our_own_word_file_has_real_styles_and_an_edit_to_it_is_found(tmp_path):
    *_, path = feltmath.sheet(GAME, tmp_path, wager="pair-plus", paytable=1, client="A & <B>")
    document = docx.Document(path)
    assert {"Title", "Heading 1", "Heading 2", "List Bullet"} <= {each.style.name for each in document.paragraphs}
    assert {table.style.name for table in document.tables} == {"Sheet Table"}
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    assert "A & <B>" in [cell.text for cell in cells]
    next(cell for cell in cells if cell.text == "1,096").text = "1,097"
    document.save(path)
    assert any("1,097 should be 1,096" in each for each in feltmath.verify(GAME, path).differences)
