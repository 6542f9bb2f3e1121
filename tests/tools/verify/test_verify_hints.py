"""What a reviewer says of a file settles only what it is about, and stays on the record."""

import openpyxl
import pytest
from plain import verify_status
from plain_documents import PAIR_PLUS

import feltmath

WITHOUT_A_TOTAL = PAIR_PLUS.partition("Total")[0]


def rows_under(cli, game, strategy):
    lines = cli("analyze", game, "--wager", "main", "--strategy", strategy, "--format", "csv").out.splitlines()
    first, last = (next(n for n, line in enumerate(lines) if line.startswith(word)) for word in ("Outcome", "Total"))
    return "\n".join(lines[first : last + 1])


@pytest.mark.parametrize(("paytable", "status"), [(1, 0), (2, 1)])
def test_a_title_that_is_passed_over_for_a_number_still_names_its_table(saved, paytable, status):
    path = saved(f"Pair Plus paytable {paytable} (filing 4471)\n\n{WITHOUT_A_TOTAL}", "submitted.csv")
    assert verify_status("three-card-poker", path, ignore=["A1"]) == status


def test_a_line_that_is_passed_over_for_a_number_still_gives_the_strategy(saved, cli):
    path = saved(
        f"Filing 4471. Strategy: always-play\n\n{rows_under(cli, 'three-card-poker', 'optimal')}", "submitted.csv"
    )
    assert verify_status("three-card-poker", path, ignore=["A1"]) != 0


@pytest.mark.slow
def test_a_hints_file_can_give_the_strategy_and_a_flag_outweighs_it(saved, cli):
    path = saved(rows_under(cli, "caribbean-stud", "three-rules"), "submitted.csv")
    hints = saved('strategy = "three-rules"', "hints.toml")
    statuses = [
        cli("verify", "caribbean-stud", path, *flags).status
        for flags in ([], ["--hints", hints], ["--hints", hints, "--strategy", "optimal"])
    ]
    assert statuses == [1, 0, 1]


def test_the_working_paper_lists_the_hints_and_what_was_not_checked(saved, tmp_path):
    path = saved("Hand,Pays\nStraight flush,40\nThree of a kind,30\nStraight,6\nFlush,4\nTwo alike,1", "submitted.csv")
    verdict = feltmath.verify("three-card-poker", path, labels={"Two alike": "pair"}, marked=tmp_path / "paper.html")
    paper = (tmp_path / "paper.html").read_text("utf-8")
    assert verdict.as_dict()["hints"] == ['"Two alike" is pair']
    assert "is pair</li>" in paper
    assert "the table gives the pays alone</li>" in paper


def test_a_cut_from_our_own_report_is_named_when_it_is_passed_over(saved, cli):
    lines = cli("analyze", "three-card-poker", "--wager", "pair-plus").out.splitlines(keepends=True)
    cut = next(n for n, line in enumerate(lines) if line.lstrip().startswith("flush"))
    path = saved("".join(lines[:cut] + lines[cut + 1 :]), "own.txt")
    verdict = feltmath.verify("three-card-poker", path, ignore=[f"A{cut + 1}"])
    assert any("lines are missing, from 'flush" in text for text in verdict.as_dict()["not_checked"])


def test_a_sheet_whose_name_starts_with_a_space_can_be_passed_over(tmp_path):
    book = openpyxl.Workbook()
    for line in WITHOUT_A_TOTAL.splitlines():
        book.active.append(line.split(","))
    book.create_sheet(" Notes").append(["We tested 17 tables here."])
    book.save(tmp_path / "book.xlsx")
    assert verify_status("three-card-poker", tmp_path / "book.xlsx", ignore=[" Notes!A1"]) == 0


def test_a_return_that_alone_includes_the_stake_is_not_put_down_to_rounding(saved):
    assert (
        verify_status("three-card-poker", saved(WITHOUT_A_TOTAL.replace("12,0.169412", "12,0.338824"), "submitted.csv"))
        == 1
    )
