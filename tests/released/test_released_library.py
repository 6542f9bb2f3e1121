"""Every call, argument and attribute in docs/library.md, with the values that release 0.1.0 gave."""

import hashlib
import json
import pickle
from fractions import Fraction

import numpy as np
import openpyxl
import pytest
import sympy
from plain import FIXTURES

import feltmath
from feltmath.testing import Deal, assert_odds_unchanged, assert_settlement_matches

GAME = "three-card-poker"
BASELINE = FIXTURES / "format-1" / "tables" / f"{GAME}.json"
COUNTING = {"threads": 1, "progress": True}
PAIR_PLUS = {"straight flush": 40, "three of a kind": 30, "straight": 6, "flush": 4, "pair": 1}
# Pair Plus, with a label, a column title and a decimal mark that each need a hint.
SUBMITTED = "Hand;Zed\nstraight flush;48\nthree of a kind;52\nstraight;720\nflush;1.096\nTwins;3.744\nlose;16.440\n"
HINTS = {"labels": {"Twins": "pair"}, "columns": {"Zed": "count"}, "decimal": ","}


def capped():
    return feltmath.load_game(GAME, overrides={"wagers.pair-plus.max_payout": 1000})


def first(*arguments, **keywords):
    return feltmath.analyze(*arguments, **keywords).results[0]


def table_of(result):
    return "outcome,count\n" + "".join(f"{row.outcome},{row.count}\n" for row in result.rows)


def test_the_public_names():
    classes = {"Analysis", "FeltmathError", "Game", "Hand", "ProgressiveResult", "Result", "Situation"}
    calls = {"analyze", "categories_of", "count", "design", "evaluate", "evaluate_many", "load_game", "sheet"}
    assert classes | calls | {"audit", "check", "monitor", "simulate", "verify"} <= set(feltmath.__all__)
    assert {"Deal", "assert_odds_unchanged", "assert_settlement_matches"} <= set(feltmath.testing.__all__)


@pytest.mark.parametrize(
    "call",
    [
        lambda: feltmath.load_game("no-such-game"),
        lambda: feltmath.load_game(GAME, overrides={"no_such_key": 1}),
        lambda: feltmath.analyze(GAME, "no-such-wager"),
        lambda: feltmath.analyze(GAME, threads=0),
        lambda: feltmath.evaluate("As As Kd Qd Jd"),
        lambda: feltmath.count(8),
        lambda: feltmath.design(GAME, target=(96, 95)),
        lambda: feltmath.check(GAME, FIXTURES / "missing.json"),
    ],
)
def test_bad_input_raises_a_feltmath_error(call):
    with pytest.raises(feltmath.FeltmathError):
        call()


# Games and results


def test_a_game():
    game = feltmath.load_game(game=GAME, overrides=None)
    assert isinstance(game, feltmath.Game)
    assert (game.name, game.cards) == ("Three Card Poker", 3)
    assert game.rules == json.loads(BASELINE.read_bytes())["rules"]
    assert game.sha256 == "4a22b7314d0e3cb417486b3bc87b7139d51a9e6669cd1e57d10cc67940184c05"


def test_a_game_is_a_name_a_path_or_a_loaded_game(saved):
    path = saved(f'extends = "{GAME}"')
    for game in (GAME, path, str(path), feltmath.load_game(GAME)):
        assert first(game).expected_value == Fraction(-686689, 20358520)
    assert feltmath.load_game(path).name == "Three Card Poker (variant)"


def test_overrides():
    game = feltmath.load_game(GAME, overrides={"wagers.pair-plus.paytables.1.flush": 3, "wagers.main": "drop"})
    assert first(game).rows == first(GAME, "pair-plus", 2).rows


def test_analyze_by_position_and_by_name():
    analysis = feltmath.analyze(GAME, "pair-plus", 2)
    named = feltmath.analyze(
        game=GAME, wager="pair-plus", paytable="2", strategy="optimal", stake=None, meters=None, **COUNTING
    )
    assert isinstance(analysis, feltmath.Analysis)
    assert analysis.game.name == "Three Card Poker"
    for (result,) in (analysis.results, named.results):
        assert (result.wager, result.paytable, result.strategy, result.cap) == ("pair-plus", "2", None, None)
        assert result.expected_value == Fraction(-402, 5525)


def test_a_result():
    result = first(GAME, "main")
    assert isinstance(result, feltmath.Result)
    assert (result.wager, result.paytable, result.strategy) == ("main", "1", "optimal")
    assert (type(result.total), result.total) == (int, 407_170_400)
    assert (type(result.standard_deviation), result.standard_deviation) == (float, pytest.approx(1.63925275414103))
    assert result.actions == {"fold": Fraction(72, 221), "play 1x": Fraction(149, 221)}


@pytest.mark.parametrize(
    ("measure", "released"),
    [
        ("expected_value", Fraction(-686689, 20358520)),
        ("house_edge", Fraction(686689, 20358520)),
        ("element_of_risk", Fraction(686689, 34084400)),
        ("return_to_player", Fraction(19671831, 20358520)),
        ("average_wager", Fraction(370, 221)),
        ("variance", Fraction(1113741108698391, 414469336590400)),
        ("hit_rate", Fraction(22858881, 50896300)),
        ("push_rate", Fraction(7788, 12724075)),
        ("fold_rate", Fraction(72, 221)),
        ("top_award", 7),
        ("top_award_odds", Fraction(101792600, 154261)),
    ],
)
def test_a_measure_is_an_exact_fraction(measure, released):
    value = getattr(first(GAME, "main"), measure)
    assert isinstance(value, Fraction)
    assert value == released


def test_a_row():
    row = first(GAME, "pair-plus").rows[0]
    assert (row.outcome, row.net, row.count) == ("straight flush", 40, 48)
    assert (type(row.net), type(row.count)) == (Fraction, int)
    assert (row.probability, row.contribution) == (Fraction(48, 22100), Fraction(40 * 48, 22100))


@pytest.mark.parametrize("stake", [50, 50.0, "50", Fraction(50)])
def test_a_cap_at_a_stake_of_any_type(stake):
    result = first(capped(), "pair-plus", stake=stake)
    assert (result.cap.max_payout, result.cap.stake, result.cap.bites_above) == (1000, 50, 25)
    assert result.cap.expected_values[25] == Fraction(-128, 5525)
    assert result.cap.expected_values[50] == result.expected_value == Fraction(-498, 5525)


def test_a_progressive():
    result = first("caribbean-stud", "progressive")
    assert isinstance(result, feltmath.ProgressiveResult)
    assert result.meters == {"1": 10_000}
    assert result.return_at_seed == result.return_to_player == Fraction(3635, 9282)
    assert result.break_even == {"1": Fraction(4142900, 19)}
    assert result.formula == 19 * sympy.Symbol("meter_1") / 6497400 + sympy.Rational(1385, 3822)
    assert (type(result.long_run_return), result.long_run_return) == (Fraction, Fraction(232409, 324870))


@pytest.mark.parametrize("meters", [200_000, "200,000", {1: 200_000}, {"1": Fraction(200_000)}])
def test_a_progressive_at_given_levels(meters):
    result = first("caribbean-stud", "progressive", meters=meters)
    assert (result.meters, result.rows[0].net) == ({"1": 200_000}, 199_999)
    assert (result.expected_value, result.return_at_seed) == (Fraction(-1143, 21658), Fraction(3635, 9282))


def test_a_closed_form():
    form = first("top-flush", "progressive").long_run_return
    low, high = form.bounds
    assert Fraction("0.83879802759176658904328356162") < low < high < Fraction("0.83879802759176658904328356163")
    assert float(form) == pytest.approx(0.8387980275917666, abs=1e-15)
    values = {}
    for name, expression in form.definitions:
        values[name] = sympy.sympify(expression, locals=dict(values)).doit().evalf(30)
    assert list(values)[-1] == "value"
    assert float(values["value"]) == pytest.approx(float(form), abs=1e-15)


def test_an_analysis_and_a_result_show_as_tables_in_a_notebook():
    analysis = feltmath.analyze(GAME, "pair-plus", 1)
    for shown in (analysis, analysis.results[0]):
        html = shown._repr_html_()  # the name that notebooks call
        assert all(part in html for part in ("<table", "straight flush", "3,744"))


def test_a_game_survives_pickling():
    game = pickle.loads(pickle.dumps(feltmath.load_game(GAME)))
    assert game.sha256 == feltmath.load_game(GAME).sha256
    assert first(game).expected_value == Fraction(-686689, 20358520)


@pytest.mark.parametrize(("game", "wager"), [(GAME, "main"), (GAME, "pair-plus"), ("caribbean-stud", "progressive")])
def test_a_result_survives_pickling(game, wager):
    result = first(game, wager)
    copy = pickle.loads(pickle.dumps(result))
    assert (type(copy), copy.rows, copy.actions) == (type(result), result.rows, result.actions)
    assert (copy.expected_value, copy.top_award_odds) == (result.expected_value, result.top_award_odds)


# Strategies


@pytest.mark.parametrize(
    ("strategy", "released"),
    [
        ("always-play", Fraction(-1947749, 25448150)),
        ("K-high", Fraction(-634363, 12724075)),
        (lambda seen: True, Fraction(-1947749, 25448150)),
        (lambda seen: 1, Fraction(-1947749, 25448150)),
        (lambda seen: False, -1),
        (lambda seen: 0, -1),
    ],
)
def test_a_strategy(strategy, released):
    assert first(GAME, "main", strategy=strategy).expected_value == released


def test_a_situation_without_an_upcard():
    asked = {}

    def largest(seen):
        asked[seen.category, seen.ranks] = seen
        return True

    result = first(feltmath.load_game(GAME, overrides={"wagers.main.max_play": 3}), "main", strategy=largest)
    seen = asked["pair", "44K"]
    assert isinstance(seen, feltmath.Situation)
    assert (seen.upcard_rank, seen.min_play, seen.max_play) == (None, 1, 3)
    assert result.average_wager == 4


def test_a_situation_with_an_upcard_and_the_very_cards():
    asked = []

    def folds_when_the_upcard_shares_the_kings_suit(seen):
        if (seen.ranks, seen.upcard_rank) != ("44K", "Q"):
            return True
        asked.append((seen.cards, seen.upcard))
        return "K" + seen.upcard[1] not in seen.cards

    game = feltmath.load_game(GAME, overrides={"wagers.main.dealer_shows": 1})
    result = first(game, "main", strategy=folds_when_the_upcard_shares_the_kings_suit)
    assert result.fold_rate == Fraction(24, 22100 * 49)
    for cards, upcard in asked:
        assert isinstance(cards, tuple)
        assert sorted(card[0] for card in cards) == ["4", "4", "K"]
        assert upcard in {"Qc", "Qd", "Qh", "Qs"}


# Hands


def test_evaluate():
    hand = feltmath.evaluate("9h Ks 10s Jd Qc 6d 5c")
    assert isinstance(hand, feltmath.Hand)
    assert (hand.category, hand.ranks, hand.suit, hand.ranking) == ("straight", "KQJT9", None, "poker")
    assert hand.strength == 1573628160
    assert feltmath.evaluate("As 2d 3h 4c 5s") < hand < feltmath.evaluate("2s 3s 4s 5s 7s")


def test_evaluate_under_another_ranking():
    low = feltmath.evaluate("As 2s 3s Kd 9d 7c 7h", "straight-flush")
    high = feltmath.evaluate(cards="As 2s 3s Kd 9d 7c 7h", ranking="straight-flush", ace_low=False)
    assert (low.category, low.suit, high.category) == ("3-card straight flush", "spades", "2-card straight flush")


def test_count():
    assert feltmath.count()["royal flush"] == 4
    assert feltmath.count(3, "three-card") == {
        "straight flush": 48,
        "three of a kind": 52,
        "straight": 720,
        "flush": 1096,
        "pair": 3744,
        "high card": 16440,
    }
    assert feltmath.count(cards=3, ranking="straight-flush", ace_low=False, **COUNTING)["3-card straight flush"] == 44


def test_evaluate_many_and_categories_of():
    strengths = feltmath.evaluate_many(np.array([[51, 47, 43, 39, 35], [0, 1, 4, 5, 51]]))
    assert strengths.tolist() == [feltmath.evaluate(cards).strength for cards in ("AsKsQsJsTs", "2c2d3c3dAs")]
    assert feltmath.categories_of(strengths).tolist() == ["royal flush", "two pair"]


def test_evaluate_many_under_another_ranking():
    hands, ranking = np.array([[51, 3, 7]]), "straight-flush"
    low = feltmath.evaluate_many(hands, ranking)
    high = feltmath.evaluate_many(hands=hands, ranking=ranking, ace_low=False, threads=1)
    assert feltmath.categories_of(low, ranking).tolist() == ["3-card straight flush"]
    assert feltmath.categories_of(strengths=high, ranking=ranking).tolist() == ["2-card straight flush"]


# sheet and design


def test_sheet(tmp_path):
    details = {"author": "Ann", "client": "Casino", "revision": "B", "date": "2025-01-02"}
    table = {"wager": "pair-plus", "paytable": 1, "strategy": "optimal", "stake": 50, "meters": None}
    paths = feltmath.sheet(capped(), tmp_path, **details, **table, paper="letter", audit="quick", **COUNTING)
    assert paths[:4] == [tmp_path / f"{GAME}.{kind}" for kind in ("pdf", "xlsx", "html", "json")]
    assert paths[0].read_bytes().startswith(b"%PDF")
    record = json.loads(paths[3].read_bytes())
    assert details.items() <= record["identity"].items()
    assert (record["audit"]["holds"], record["results"][0]["expected_value"]) == (True, "-498/5525")


def test_sheet_by_name_refuses_bad_input(tmp_path):
    with pytest.raises(feltmath.FeltmathError):
        feltmath.sheet(game=GAME, out=tmp_path, wager="no-such-wager")


def test_design(tmp_path):
    found = feltmath.design(GAME, "pair-plus", 1, target=(95, 96), fix={"pair": 1}, bounds={"flush": (3, 4)})
    best = found.paytables[0]
    assert best.pays == PAIR_PLUS | {"straight flush": 30}
    assert best.result.expected_value == first(best.game, "pair-plus").expected_value == Fraction(-248, 5525)
    assert (len(found.paytables), len(found.nearest)) == (10, 0)
    assert found.sensitivity["flush"] == Fraction(274, 5525)
    assert found.as_dict()["paytables"][0]["expected_value"] == "-248/5525"
    found.write(tmp_path / "1.toml")
    found.write(tmp_path / "2.toml", 2)
    found.write(path=tmp_path / "3.toml", pick=2)
    written = [first(tmp_path / f"{number}.toml", "pair-plus").expected_value for number in (1, 2, 3)]
    assert written == [Fraction(-248, 5525), Fraction(-253, 5525), Fraction(-253, 5525)]


def test_design_by_name():
    held = {row: pay for row, pay in PAIR_PLUS.items() if row != "straight flush"}
    table = {"game": GAME, "wager": "pair-plus", "paytable": 1, "strategy": "optimal", "stake": None}
    search = {"fix": held, "bounds": {"straight flush": "14..42"}, "step": 7, "any_order": True, "limit": 5}
    found = feltmath.design(**table, target="90..99", **search, max_deviation=2.6, **COUNTING)
    assert [each.pays["straight flush"] for each in found.paytables] == [28, 21, 14]


def test_design_with_nothing_in_range_gives_the_nearest():
    held = {row: pay for row, pay in PAIR_PLUS.items() if row != "flush"}
    found = feltmath.design(GAME, "pair-plus", target=(95, 96), fix=held, bounds={"flush": (3, 4)}, step=1)
    assert not found.paytables
    assert sorted(each.pays["flush"] for each in found.nearest) == [3, 4]


def test_design_of_a_progressive():
    found = feltmath.design("caribbean-stud", "progressive", target=(75, 80), vary="1.increment", limit=1)
    assert [each.pays for each in found.paytables] == [{"meters.1.increment": Fraction("0.735")}]


# Assurance


def assert_verdict(verdict, holds):
    assert (verdict.holds, bool(verdict), verdict.as_dict()["holds"]) == (holds, holds, holds)
    assert isinstance(verdict.differences, list)
    assert bool(verdict.differences) is not holds
    assert all(isinstance(sentence, str) for sentence in verdict.differences)


@pytest.mark.parametrize("call", [feltmath.verify, feltmath.monitor])
def test_verify_and_monitor_take_hints(call, saved):
    path = saved(SUBMITTED, "table.csv")
    assert_verdict(call(game=GAME, file=path, wager="pair-plus", paytable=1, **HINTS, **COUNTING), True)
    path = saved(SUBMITTED.replace("720", "1.720"), "table.csv")
    assert_verdict(call(GAME, path, wager="pair-plus", paytable=1, **HINTS), False)


@pytest.mark.parametrize("call", [feltmath.verify, feltmath.monitor])
def test_verify_and_monitor_take_a_strategy_a_stake_and_meters(call, saved):
    path = saved(table_of(first(GAME, "main", strategy="K-high")), "table.csv")
    assert_verdict(call(GAME, path, wager="main", strategy="K-high"), True)
    assert_verdict(call(GAME, path, wager="main"), False)
    path = saved(table_of(first(GAME, "pair-plus")), "table.csv")
    assert_verdict(call(capped(), path, wager="pair-plus", paytable=1, stake=50), True)
    path = saved(table_of(first("caribbean-stud", "progressive")), "table.csv")
    assert_verdict(call("caribbean-stud", path, wager="progressive", meters={1: 200_000}), True)


def test_verify_one_worksheet(tmp_path):
    book = openpyxl.Workbook()
    for title, extra in (("Right", 0), ("Wrong", 1)):
        worksheet = book.create_sheet(title)
        worksheet.append(["outcome", "count"])
        for row in first(GAME, "pair-plus").rows:
            worksheet.append([row.outcome, row.count + extra])
    book.save(tmp_path / "book.xlsx")
    for title, holds in (("Right", True), ("Wrong", False)):
        assert_verdict(feltmath.verify(GAME, tmp_path / "book.xlsx", sheet=title, wager="pair-plus"), holds)


def test_monitor_at_a_confidence(saved):
    verdict = feltmath.monitor(GAME, saved(SUBMITTED, "play.csv"), wager="pair-plus", confidence=95, **HINTS)
    assert (verdict.as_dict()["confidence"], verdict.as_dict()["rounds"]) == (0.95, "22100")


@pytest.mark.parametrize(
    ("limit", "holds"),
    [
        ({}, True),
        ({"min_return": 50}, True),
        ({"min_return": 95}, False),
        ({"min_return": {"main": 95}}, True),
        ({"max_return": 99}, True),
        ({"max_return": {"main": 0.95}}, False),
        ({"max_top_odds": 1000}, False),
        ({"max_top_odds": {"pair-plus": 1000}}, True),
    ],
)
def test_check_and_its_assertion(limit, holds):
    assert_verdict(feltmath.check(GAME, BASELINE, **limit), holds)
    if holds:
        assert_odds_unchanged(game=GAME, baseline=BASELINE, **limit)
    else:
        with pytest.raises(AssertionError):
            assert_odds_unchanged(GAME, BASELINE, **limit)


def test_check_updates_a_baseline(tmp_path):
    path = tmp_path / "odds.json"
    feltmath.check(game=GAME, baseline=path, wager="pair-plus", paytable=2, update=True, **COUNTING)
    assert [(each["wager"], each["paytable"]) for each in json.loads(path.read_bytes())["results"]] == [
        ("pair-plus", "2")
    ]
    assert_verdict(feltmath.check(GAME, path), True)


def test_audit():
    full = feltmath.audit(GAME, wager="main", full=True)
    quick = feltmath.audit(game=capped(), wager="pair-plus", paytable=1, stake=50, seed=2, **COUNTING)
    assert_verdict(full, True)
    assert_verdict(quick, True)
    assert (full.as_dict()["full"], quick.as_dict()["full"]) == (True, False)


def test_simulate():
    table = {"wager": "pair-plus", "paytable": 1, "strategy": "optimal", "stake": 50}
    verdict = feltmath.simulate(game=capped(), rounds=1000, seed=3, confidence=99, **table, **COUNTING)
    assert_verdict(verdict, True)
    record = verdict.as_dict()
    assert (record["rounds"], record["seed"], record["confidence"]) == ("1000", 3, 0.99)
    assert record["results"][0]["exact_return"] == pytest.approx(1 - 498 / 5525)


def test_simulate_by_default():
    record = feltmath.simulate(GAME, wager="pair-plus", paytable=1).as_dict()
    assert (record["rounds"], record["seed"], record["confidence"]) == ("1000000", 1, 0.999)
    assert record["results"][0]["observed_return"] == pytest.approx(0.978416, rel=1e-9)


@pytest.mark.parametrize(
    ("game", "released"),
    [
        (
            "top-flush",
            pytest.approx(
                {
                    "main 1": 0.9758,
                    "top-flush-bonus 1": 0.9092,
                    "top-flush-bonus 2": 0.9335,
                    "top-flush-bonus 3": 0.9292,
                    "top-flush-bonus 4": 0.94815,
                    "top-flush-bonus 5": 0.93205,
                    "straight-flush-jackpot 1": 0.93995,
                    "straight-flush-jackpot 2": 0.99995,
                    "progressive 1": 0.94208,
                },
                rel=1e-9,
            ),
        ),
        (
            "caribbean-stud-5-plus-1",
            pytest.approx(
                {
                    "main 1": 0.9719,
                    "main 2": 0.9902,
                    "main 3": 0.9755,
                    "main 4": 0.9934,
                    "progressive 1": 0.4415205,
                    "five-plus-one 1": 0.90795,
                },
                rel=1e-9,
            ),
        ),
        (
            "three-card-poker",
            pytest.approx(
                {"main 1": 0.95365, "pair-plus 1": 0.9954, "pair-plus 2": 0.94535, "six-card-bonus 1": 0.932}, rel=1e-9
            ),
        ),
    ],
)
def test_a_seed_gives_the_same_rounds(game, released):
    for threads in (1, 2):
        results = feltmath.simulate(game, 20_000, seed=7, threads=threads).as_dict()["results"]
        assert {f"{each['wager']} {each['paytable']}": each["observed_return"] for each in results} == released


# assert_settlement_matches


def settle_main(deal):
    mine, theirs = (feltmath.evaluate(cards, "three-card") for cards in (deal.player, deal.dealer))
    if not deal.play:
        return -1
    bonus = {"straight flush": 5, "three of a kind": 4, "straight": 1}.get(mine.category, 0)
    if theirs < feltmath.evaluate("Qs 3d 2c", "three-card"):
        return bonus + 1
    return bonus + (1 + deal.play) * ((mine > theirs) - (mine < theirs))


def settle_six_cards(cards):
    pays = {"royal flush": 1000, "straight flush": 200, "four of a kind": 100, "full house": 20, "flush": 15}
    return (pays | {"straight": 10, "three of a kind": 7}).get(feltmath.evaluate(cards).category, -1)


@pytest.mark.parametrize(
    ("game", "wager", "settle", "released"),
    [
        (GAME, "main", settle_main, (1062, "132237b838df4ece4af999004b9a762882d25a30f86d9c199b3e74198c3e8d6e")),
        (
            GAME,
            "six-card-bonus",
            lambda deal: settle_six_cards(deal.player + deal.dealer),
            (996, "b20e35914579711f7c66e0dbc027843f1b2a8c0cbc90edd5e4449097ea08ae20"),
        ),
        (
            "caribbean-stud-5-plus-1",
            "five-plus-one",
            lambda deal: settle_six_cards([*deal.player, deal.upcard]),
            (996, "ee4fb6acd3eb8531415ab02ffb34b94fec148b622337645e4541f0ed53cf0c00"),
        ),
    ],
    ids=["main", "both hands", "hand and upcard"],
)
@pytest.mark.slow
def test_a_seed_gives_the_same_deals(game, wager, settle, released):
    lines = []

    def record(deal):
        lines.append(f"{' '.join(deal.player)}|{' '.join(deal.dealer)}|{deal.upcard}|{deal.play}\n")
        return settle(deal)

    assert_settlement_matches(game, record, wager=wager, deals=50, seed=7)
    count, digest = released  # later releases add deals after these
    assert hashlib.sha256("".join(lines[:count]).encode()).hexdigest() == digest


def test_a_deal_and_a_wrong_settlement():
    deals = []

    def pays_too_much(deal):
        deals.append(deal)
        return 12345

    with pytest.raises(AssertionError):
        assert_settlement_matches("caribbean-stud", pays_too_much)
    (deal,) = deals
    assert isinstance(deal, Deal)
    assert (deal.player, deal.dealer, deal.upcard, deal.play) == (
        ("5h", "3h", "7h", "2d", "4c"),
        ("2s", "4s", "7c", "5s", "3d"),
        "2s",
        2,
    )


def test_settlement_in_floats_under_a_cap():
    def settle(deal):
        pay = (PAIR_PLUS | {"flush": 3}).get(feltmath.evaluate(deal.player, "three-card").category, -1)
        return min(pay, 20) * (1 + 1e-13)

    assert_settlement_matches(game=capped(), settle=settle, wager="pair-plus", paytable=2, stake=50, deals=0)


def test_settlement_at_a_meter_level():
    prizes = {"royal flush": 200_000, "straight flush": 20_000, "four of a kind": 500, "full house": 100, "flush": 50}

    def settle(deal):
        return prizes.get(feltmath.evaluate(deal.player).category, 0) - 1 if deal.play else -1

    assert_settlement_matches("caribbean-stud", settle, wager="progressive", meters={1: 200_000}, deals=0)
