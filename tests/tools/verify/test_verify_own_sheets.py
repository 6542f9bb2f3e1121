"""A sheet of this version is compared whole. One of an earlier release is a document like any other."""

import re
import shutil
import subprocess
import zipfile

import openpyxl
import pytest
from plain import FIXTURES, variant, verify_status

import feltmath

GAME = "three-card-poker"


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    files = feltmath.sheet(GAME, tmp_path_factory.mktemp("sheets"), strategy="always-play", author="A. Lab")
    return {path.suffix: path for path in files}


@pytest.fixture
def edited(sheets, saved):
    def edit(old, new):
        page = sheets[".html"].read_text("utf-8")
        assert re.search(old, page)
        return saved(re.sub(old, new, page, count=1), "sheet.html")

    return edit


@pytest.mark.parametrize("suffix", [".pdf", ".xlsx", ".html", ".json", ".docx"])
def test_it_agrees_whole_without_being_told_its_options(sheets, suffix):
    assert feltmath.verify(GAME, sheets[suffix]).as_dict()["queries"] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("qualifies with Q-high", "qualifies with K-high"),
        ("the player folds", "the dealer folds"),
        (r"<li>[^<]*qualifies with[^<]*</li>", ""),
    ],
)
def test_words_that_were_changed_or_cut_never_agree(edited, old, new):
    assert verify_status(GAME, edited(old, new), tables_only=True) == 2


def test_an_added_line_is_a_query_and_the_rest_is_still_compared(edited, saved):
    path = edited("</main>", "<p>Approved by the board.</p></main>")
    assert [verify_status(GAME, path, tables_only=each) for each in (False, True)] == [2, 0]
    with_another_deck = path.read_text("utf-8").replace("52 cards", "53 cards").replace("52-card", "53-card")
    assert verify_status(GAME, saved(with_another_deck, "other.html"), tables_only=True) == 1


def test_a_formula_that_was_changed_differs_though_its_stored_result_is_right(sheets, saved):
    with zipfile.ZipFile(sheets[".xlsx"]) as book, zipfile.ZipFile(path := saved(b"", "sheet.xlsx"), "w") as copy:
        for part in book.namelist():
            copy.writestr(part, book.read(part).replace(b"<f>SUM(", b"<f>MAX(", 1))
    differences = feltmath.verify(GAME, path).differences
    assert differences
    assert all("where feltmath writes =SUM(" in each for each in differences)


def test_a_workbook_whose_results_were_lost_does_not_agree(sheets, tmp_path):
    openpyxl.load_workbook(sheets[".xlsx"]).save(tmp_path / "sheet.xlsx")
    assert verify_status(GAME, tmp_path / "sheet.xlsx", tables_only=True) == 2


def test_a_sheet_for_other_rules_differs(sheets):
    assert verify_status(variant(GAME, main__dealer_qualifies="K-high"), sheets[".html"]) == 1


@pytest.mark.parametrize("name", ["3644410.xlsx", "3644410.pdf", "75677b7.xlsx", "75677b7.html"])
@pytest.mark.slow
def test_an_earlier_releases_sheet_agrees_in_its_tables(name):
    path = FIXTURES / "format-1" / "sheets" / name
    assert len(feltmath.verify(GAME, path, tables_only=True).as_dict()["tables"]) >= 8
    assert verify_status(variant(GAME, main__dealer_qualifies="K-high"), path, tables_only=True) != 0


@pytest.mark.parametrize("order", [(0, 2, 3), (0, 2, 1, 3)], ids=["cut", "swapped"])
def test_a_report_whose_sections_were_cut_or_swapped_gets_no_cross(cli, saved, order):
    report = cli("analyze", GAME, "--wager", "pair-plus").out
    sections = re.split(r"(?m)^(?=Pair Plus, paytable [12]\n|.*\n\Z)", report)
    assert verify_status(GAME, saved("".join(sections[index] for index in order), "report.txt")) == 2


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("form", ["xlsx", "ods"])
def test_a_workbook_that_libreoffice_saved_again_agrees(sheets, tmp_path, form):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", tmp_path, sheets[".xlsx"]]
    subprocess.run(command, check=True, capture_output=True)
    assert feltmath.verify(GAME, tmp_path / f"{sheets['.xlsx'].stem}.{form}").differences == []
