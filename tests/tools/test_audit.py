"""Most of these break one answer of the engine's, and the audit must notice."""

import tomllib
from dataclasses import replace
from fractions import Fraction

import pytest
from plain import FIXTURES, WITH_A_JACKPOT, showdown_of, variant

import feltmath
from feltmath.counting import showdown
from feltmath.counting.counters import one_hand, showdowns
from feltmath.counting.trees import Step
from feltmath.model.bets import LOSES, ByHand, Settlement
from feltmath.model.game import Wager
from feltmath.model.layouts import ByPaytable
from feltmath.progressives import long_run
from feltmath.returns.tables import ReturnTable
from feltmath.rulefile.built_in import built_in_games
from feltmath.solve import paying, payoffs

NO_QUALIFY, WIN, TIE = range(showdown.TOTAL.start, showdown.TOTAL.stop)


@pytest.fixture
def spoil(own_counts, monkeypatch):
    """Changes a showdown's cells before anything reads them."""

    def change(*moves):
        class Spoiled(showdown.PatternShowdown):
            def __init__(self, *arguments):
                super().__init__(*arguments)
                for result, cell, deals in moves:
                    self.cells[result, cell] += deals

        monkeypatch.setattr(showdowns.PatternShowdownCounter, "kernel", Spoiled)

    return change


@pytest.mark.slow
@pytest.mark.parametrize("game", built_in_games())
def test_every_built_in_game_agrees_in_full(game):
    """The wagers that a variant leaves alone are recounted with its base."""
    wagers = feltmath.load_game(game).rules["wagers"]
    extended = tomllib.loads(built_in_games()[game].read_text("utf-8")).get("extends")
    bases = [feltmath.load_game(extended).rules["wagers"]] if extended else []
    own = [name for name in wagers if all(base.get(name) != wagers[name] for base in bases)]
    verdict = feltmath.audit(game, full=True, wager=own).as_dict()
    recounted = {(each["wager"], each["paytable"]) for each in verdict["checks"] if "every row" in each["covers"]}
    assert verdict["differences"] == []
    assert recounted == {(result.wager, result.paytable) for result in feltmath.analyze(game, wager=own).results}


@pytest.mark.slow
def test_a_stored_variant_agrees_in_full():
    assert feltmath.audit(FIXTURES / "format-1" / "rules.toml", full=True, stake=1000).differences == []


@pytest.mark.parametrize("game", ["top-flush", "caribbean-stud-5-plus-1"])
def test_the_quick_audit_agrees_and_says_what_it_left_out(cli, game):
    run = cli("audit", game, "--format", "json")
    assert (run.status, run.json["differences"]) == (0, [])
    assert {check["wager"] for check in run.json["checks"]} == set(feltmath.load_game(game).wagers)
    assert "the long-run return" in [check["covers"] for check in run.json["checks"]]
    assert any(text.startswith("main: its rows and its strategy") for text in run.json["not_covered"])
    assert any(text.startswith("progressive: the meters' cycles") for text in run.json["not_covered"])


@pytest.mark.slow
def test_a_five_card_variant_agrees_in_full():
    game = variant("caribbean-stud", main__dealer_qualifies="pair of 4s", main__dealer_shows=0, main__min_play=1)
    assert feltmath.audit(game, wager="main", paytable=4, full=True).differences == []


def test_forfeits_are_recounted_with_the_main_wager():
    assert feltmath.analyze(WITH_A_JACKPOT, "jackpot").results[0].rows[-2].outcome == "forfeit by folding"
    assert feltmath.audit(WITH_A_JACKPOT, wager="jackpot").differences == []
    high_cards = {"fold_forfeits": True, "paytables": {"1": {"J-high or better": 1}}}
    game = variant("three-card-poker", main__dealer_shows=1, **{"pair-plus": high_cards})
    quick, full = (feltmath.audit(game, wager="pair-plus", full=full).as_dict() for full in (False, True))
    assert (quick["holds"], full["holds"], full["not_covered"]) == (True, True, [])
    assert "which winners a fold forfeits" in quick["not_covered"][0]


@pytest.mark.parametrize("result", [NO_QUALIFY, WIN, TIE])
def test_one_deal_moved_in_the_main_game_fails_even_the_quick_audit(cli, spoil, result):
    spoil((result, 400, 1))
    assert cli("audit", "three-card-poker").status == 1


def test_a_fault_that_balances_fails_the_full_audit(spoil):
    spoil((WIN, 300, 1), (WIN, 500, -1))
    differences = feltmath.audit("three-card-poker", full=True).differences
    assert any("win, at net 2: the engine has 36168625, the recount 36168624" in text for text in differences)


def test_a_wrong_count_for_single_hands_is_found(own_counts, monkeypatch):
    counts = showdown_of("three-card-poker")
    right = counts.outcomes
    monkeypatch.setattr(counts, "outcomes", lambda hands, upcards: right(hands, upcards) + 1)
    assert "dealing out gives" in feltmath.audit("three-card-poker").differences[0]


@pytest.mark.parametrize("game", ["three-card-poker", "let-it-ride"])
def test_a_wrong_pay_in_the_engine_fails_even_the_quick_audit(monkeypatch, game):
    right, wrong = paying.Payer.payoff, paying.Payoff(Fraction(6))
    monkeypatch.setattr(paying.Payer, "payoff", lambda *given: wrong if right(*given).odds == 5 else right(*given))
    assert not feltmath.audit(game, wager="main")


def test_one_hand_moved_in_a_side_bet_is_found(own_counts, monkeypatch):
    monkeypatch.setattr(one_hand, "count_classes", lambda *given: [16440, 3744, 1097, 719, 52, 48])
    differences = feltmath.audit("three-card-poker", wager="pair-plus").differences
    assert "flush, at net 4: the engine has 1097, the recount 1096" in str(differences)


def test_a_poor_decision_on_an_early_street_is_found(own_counts, monkeypatch):
    right = Step.back
    monkeypatch.setattr(Step, "back", lambda self, values: right(self, values) - (10**4 if values.ndim == 1 else 0))
    assert not feltmath.audit("mississippi-stud", wager="main")


def test_an_engine_that_misses_flushes_is_found(engine_misses_flushes):
    assert not feltmath.audit("let-it-ride", wager="main")


def test_a_wrong_long_run_is_found(monkeypatch):
    right = long_run.solve
    monkeypatch.setattr(long_run, "solve", lambda setup: replace(right(setup), resets=right(setup).resets * 1.0001))
    monkeypatch.setattr("feltmath.returns.tables.nearest", float)
    assert "long-run return" in str(feltmath.audit("caribbean-stud", wager="progressive").differences)


@pytest.mark.parametrize("checker", [feltmath.audit, feltmath.simulate])
def test_a_pay_that_the_checkers_do_not_know_is_named_and_never_passed(monkeypatch, checker):
    game, right = feltmath.load_game("three-card-poker"), paying.awards_for
    pair_plus = game.wagers["pair-plus"]
    (bet,) = pair_plus.bets
    novel = replace(pair_plus, bets=(replace(bet, settlement=Settlement(win=ByHand(otherwise="a new pay"))),))
    monkeypatch.setattr(payoffs, "awards_for", lambda _, ending: right(pair_plus, ending))
    monkeypatch.setattr(paying, "awards_for", lambda _, ending: right(pair_plus, ending))
    monkeypatch.setattr(Wager, "without_a_row", lambda *_: LOSES)
    with pytest.raises(feltmath.FeltmathError, match=r"wagers\.pair-plus: cannot be checked"):
        checker(replace(game, wagers={"pair-plus": novel}))


def test_two_labels_swapped_are_found(monkeypatch):
    right, swapped = ByPaytable.place, {"flush": "straight", "straight": "flush"}

    def place(*given):
        return right(*given)._replace(label=swapped.get(right(*given).label, right(*given).label))

    monkeypatch.setattr(ByPaytable, "place", place)
    assert "the rows for flush" in str(feltmath.audit("three-card-poker", wager="pair-plus").differences)


def test_a_wrong_average_wager_is_found(monkeypatch):
    monkeypatch.setattr(ReturnTable, "average_wager", 7)
    assert "average wager" in str(feltmath.audit("let-it-ride", wager="main").differences)
