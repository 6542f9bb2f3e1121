"""What a reviewer says of a file settles only what it is about, and stays on the record."""

import openpyxl
import pytest
from plain import verify_status

import feltmath

PAIR_PLUS = """Hand,Pays,Combinations,Probability,Return
Straight flush,40,48,0.002172,0.086878
Three of a kind,30,52,0.002353,0.070588
Straight,6,720,0.032579,0.195475
Flush,4,1096,0.049593,0.198371
Pair,1,3744,0.169412,0.169412
Nothing,-1,16440,0.743891,-0.743891
"""


@pytest.fixture
def written(tmp_path):
    def write(text, name="submitted.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def rows_under(cli, game, strategy):
    lines = cli("analyze", game, "--wager", "main", "--strategy", strategy, "--format", "csv").out.splitlines()
    first, last = (next(n for n, line in enumerate(lines) if line.startswith(word)) for word in ("Outcome", "Total"))
    return "\n".join(lines[first : last + 1])


@pytest.mark.parametrize(("paytable", "status"), [(1, 0), (2, 1)])
def test_a_title_that_is_passed_over_for_a_number_still_names_its_table(written, paytable, status):
    path = written(f"Pair Plus paytable {paytable} (filing 4471)\n\n{PAIR_PLUS}")
    assert verify_status("three-card-poker", path, ignore=["A1"]) == status


def test_a_line_that_is_passed_over_for_a_number_still_gives_the_strategy(written, cli):
    path = written(f"Filing 4471. Strategy: always-play\n\n{rows_under(cli, 'three-card-poker', 'optimal')}")
    assert verify_status("three-card-poker", path, ignore=["A1"]) != 0


@pytest.mark.slow
def test_a_hints_file_can_give_the_strategy_and_a_flag_outweighs_it(written, cli):
    path = written(rows_under(cli, "caribbean-stud", "three-rules"))
    hints = written('strategy = "three-rules"', "hints.toml")
    statuses = [
        cli("verify", "caribbean-stud", path, *flags).status
        for flags in ([], ["--hints", hints], ["--hints", hints, "--strategy", "optimal"])
    ]
    assert statuses == [1, 0, 1]


def test_the_working_paper_lists_the_hints_and_what_was_not_checked(written, tmp_path):
    path = written("Hand,Pays\nStraight flush,40\nThree of a kind,30\nStraight,6\nFlush,4\nTwo alike,1")
    verdict = feltmath.verify("three-card-poker", path, labels={"Two alike": "pair"}, marked=tmp_path / "paper.html")
    paper = (tmp_path / "paper.html").read_text("utf-8")
    assert verdict.as_dict()["hints"] == ['"Two alike" is pair']
    assert "is pair</li>" in paper
    assert "the table gives the pays alone</li>" in paper


def test_a_cut_from_our_own_report_is_named_when_it_is_passed_over(written, cli):
    lines = cli("analyze", "three-card-poker", "--wager", "pair-plus").out.splitlines(keepends=True)
    cut = next(n for n, line in enumerate(lines) if line.lstrip().startswith("flush"))
    path = written("".join(lines[:cut] + lines[cut + 1 :]), "own.txt")
    verdict = feltmath.verify("three-card-poker", path, ignore=[f"A{cut + 1}"])
    assert any("lines are missing, from 'flush" in text for text in verdict.as_dict()["not_checked"])


def test_a_sheet_whose_name_starts_with_a_space_can_be_passed_over(tmp_path):
    book = openpyxl.Workbook()
    for line in PAIR_PLUS.splitlines():
        book.active.append(line.split(","))
    book.create_sheet(" Notes").append(["We tested 17 tables here."])
    book.save(tmp_path / "book.xlsx")
    assert verify_status("three-card-poker", tmp_path / "book.xlsx", ignore=[" Notes!A1"]) == 0


def test_a_return_that_alone_includes_the_stake_is_not_put_down_to_rounding(written):
    assert verify_status("three-card-poker", written(PAIR_PLUS.replace("12,0.169412", "12,0.338824"))) == 1
