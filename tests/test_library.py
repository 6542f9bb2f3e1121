"""The calls that a notebook makes, beside the commands that they follow."""

import copy
import sys

import pytest

import feltmath
from feltmath.cli.parser import GROUPS, build_parser


@pytest.mark.parametrize("name", list(feltmath.games()))
def test_a_games_rules_load_as_the_same_game(name):
    game = feltmath.load_game(name)
    rules = copy.deepcopy(game.rules)
    assert feltmath.load_game(rules).sha256 == game.sha256
    assert rules == game.rules


def test_rules_in_a_dict_can_extend_a_game():
    rules = {"extends": "caribbean-stud", "wagers": {"main": {"paytables": {1: {"Flush": 6}}}}}
    by_key = feltmath.load_game("caribbean-stud", overrides={"wagers.main.paytables.1.flush": 6})
    game = feltmath.load_game(rules)
    assert (game.name, game.rules["wagers"]) == ("Caribbean Stud (variant)", by_key.rules["wagers"])
    assert "extends" in rules


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({}, "the rules given: cards: is missing"),
        ({"extends": "top-flush", "card": 7}, "did you mean 'cards'"),
        ({"extends": "top-flush", "format": 2}, "is newer than"),
        ({"extends": 7}, "expected a game's name"),
    ],
)
def test_a_mistake_in_a_dict_of_rules_is_named(rules, words):
    with pytest.raises(feltmath.FeltmathError, match=words):
        feltmath.load_game(rules)


def test_an_analysis_is_indexed_by_place_or_by_name():
    analysis = feltmath.analyze("caribbean-stud")
    assert list(analysis) == list(analysis.results)
    assert analysis["main", 2] is analysis["main", "2"] is analysis[1]
    assert [key in analysis for key in ("main", ("main", 4), ("main", 5), "trips")] == [True, True, False, False]
    assert analysis["progressive"] is analysis[len(analysis) - 1]
    for key, words in [
        ("main", "say which"),
        ("mian", "did you mean 'main'"),
        (("main", 9), "unknown paytable"),
        (9, "a place"),
    ]:
        with pytest.raises(feltmath.FeltmathError, match=words):
            analysis[key]


def test_frames_hold_the_results_own_figures():
    analysis = feltmath.analyze("caribbean-stud")
    frame = analysis.to_frame()
    for name in frame.columns[3:-2]:
        assert frame[name].tolist() == [float(getattr(result, name)) for result in analysis]
    assert frame.long_run_return.iloc[-1] == float(analysis["progressive"].long_run_return)
    outcomes = analysis[0].to_frame()
    assert outcomes["count"].sum() == analysis[0].total
    assert outcomes.contribution.sum() == pytest.approx(analysis[0].expected_value)


def test_a_frame_without_pandas_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(feltmath.FeltmathError, match="pip install pandas"):
        feltmath.analyze("three-card-poker", "pair-plus").to_frame()


@pytest.mark.parametrize(
    ("command", "arguments"),
    [("games", []), ("hand", ["three-card-poker", "Qs 6h 4d"]), ("strategy", ["three-card-poker"])],
)
def test_a_call_gives_what_its_command_prints(cli, command, arguments):
    report = getattr(feltmath, command)(*arguments)
    assert str(report) == cli(command, *arguments).out
    assert report.as_dict().items() <= cli(command, *arguments, "--format", "json").json.items()
    assert "<table" in report._repr_html_()


def test_a_hand_of_draw_poker_has_every_hold():
    played = feltmath.hand("jacks-or-better", ["Ah", "Kh", "Qh", "Jh", "Jc"], paytable=1)
    assert len(played.actions) == 32
    assert played.actions[played.best] == played.value == max(played.actions.values())


def test_analyze_ends_with_the_summary(cli):
    _, _, summary = cli("analyze", "caribbean-stud", "--summary").out.split("\n", 2)
    assert "Outcome" not in summary
    assert cli("analyze", "caribbean-stud").out.rpartition("\nWritten by")[0].endswith(summary)


def test_a_summary_cannot_pass_for_a_baseline(cli, tmp_path):
    path = tmp_path / "summary.json"
    path.write_text(cli("analyze", "three-card-poker", "--summary", "--format", "json").out)
    assert [cli(command, "three-card-poker", path).status for command in ("check", "verify")] == [2, 2]


def test_bare_feltmath_lists_every_command_once(cli):
    commands = build_parser()._subparsers._group_actions[0].choices
    assert sorted(name for names in GROUPS.values() for name in names) == sorted(commands)
    run = cli()
    assert run.status == 0
    assert all(f"\n  {name} " in run.out for name in commands)
