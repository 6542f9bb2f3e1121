"""Each test breaks one kernel's answer, and the audit must notice."""

import pytest
from plain import variant

import feltmath
from feltmath.counting import showdown
from feltmath.wagers import actions, side
from feltmath.workers import Workers

NO_QUALIFY, WIN, TIE = range(showdown.TOTAL.start, showdown.TOTAL.stop)


@pytest.fixture
def counts(monkeypatch):
    """Three Card Poker's, in a store that no other test sees."""
    monkeypatch.setattr(showdown, "_counted", {})
    return showdown.showdown_for(feltmath.load_game("three-card-poker").main, Workers())


@pytest.mark.parametrize("game", ["top-flush", "caribbean-stud-5-plus-1"])
def test_the_quick_audit_agrees(cli, game):
    run = cli("audit", game, "--format", "json")
    assert (run.status, run.json["differences"]) == (0, [])
    assert {check["wager"] for check in run.json["checks"]} == set(feltmath.load_game(game).wagers)


def test_a_five_card_variant_agrees_in_full():
    game = variant("caribbean-stud", main__dealer_qualifies="pair of 4s", main__dealer_shows=0, main__min_play=1)
    assert feltmath.audit(game, wager="main", paytable=4, full=True).differences == []


@pytest.mark.parametrize("result", [NO_QUALIFY, WIN, TIE])
def test_one_deal_moved_in_the_main_game_fails_even_the_quick_audit(cli, counts, result):
    counts.cells[result, 400] += 1
    assert cli("audit", "three-card-poker").status == 1


def test_a_fault_that_balances_fails_the_full_audit(counts):
    counts.cells[WIN, 300] += 1
    counts.cells[WIN, 500] -= 1
    differences = feltmath.audit("three-card-poker", full=True).differences
    assert any("win with pair: the engine has 36168625, the recount 36168624" in text for text in differences)


def test_a_wrong_count_for_single_hands_is_found(counts, monkeypatch):
    right = counts.outcomes
    monkeypatch.setattr(counts, "outcomes", lambda hands, upcards: right(hands, upcards) + 1)
    assert "dealing out gives" in feltmath.audit("three-card-poker").differences[0]


def test_a_wrong_pay_in_the_engine_is_found(counts, monkeypatch):
    monkeypatch.setattr(actions, "capped", lambda win, cap: win + (win == 5))
    monkeypatch.setattr("feltmath.wagers.optimal.candidate_actions", actions.candidate_actions.__wrapped__)
    assert not feltmath.audit("three-card-poker", full=True)


def test_one_hand_moved_in_a_side_bet_is_found(monkeypatch):
    right = side.count_by_symmetry
    monkeypatch.setattr(side, "count_by_symmetry", lambda *given: right(*given) | {"flush": 1097, "straight": 719})
    assert "flush: the engine has 1097, the recount 1096" in str(
        feltmath.audit("three-card-poker", wager="pair-plus").differences
    )
