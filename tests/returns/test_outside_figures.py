"""Figures published by Wizard of Odds, or (where marked) computed by programs apart from this project."""

import csv
from collections import Counter
from fractions import Fraction

import pytest
from plain import FIXTURES, only, table_of, variant

import feltmath
from feltmath.counting import census
from feltmath.model.amounts import rounded
from feltmath.workers import Workers


def percent(value, places):
    return rounded(100 * Fraction(float(value)), places)


def by_net(result):
    counts = Counter()
    for row in result.rows:
        counts[row.net] += row.count
    return counts


def test_caribbean_stud_table():
    *rows, total = csv.DictReader((FIXTURES / "submissions" / "caribbean-stud.csv").read_text().splitlines())
    result = only("caribbean-stud")
    assert by_net(result) == {int(row["Pays"]): int(row["Combinations"]) for row in rows}
    assert result.total == int(total["Combinations"])
    assert (percent(result.house_edge, 3), percent(result.element_of_risk, 3)) == ("5.224", "2.555")
    assert round(result.standard_deviation, 2) == 2.24
    assert percent(only("caribbean-stud", paytable=2).return_to_player, 2) == "96.30"


def test_how_often_the_caribbean_stud_dealer_qualifies():
    rows = {row.outcome: row for row in only("caribbean-stud", strategy="always-play").rows}
    assert 1 - rows["dealer does not qualify"].probability == Fraction(1_463_700, 2_598_960)


@pytest.mark.parametrize(
    ("strategy", "loss"),
    [
        ("optimal", 1_041_372_912_372),
        ("three-rules", 1_041_417_758_724),
        ("AKJ83", 1_059_715_400_580),
        ("any-ace-king", 1_132_600_203_540),
        ("any-pair", 1_090_272_101_460),
        ("always-play", 3_310_360_338_060),
    ],
)
def test_caribbean_stud_strategies_to_the_last_ante(strategy, loss):
    assert only("caribbean-stud", strategy=strategy).house_edge * 19_933_230_517_200 == loss


def test_computed_high_card_flush_edges():
    assert only("high-card-flush").house_edge == Fraction(1348050875653, 50592437455560)
    assert percent(only("high-card-flush", strategy="T86").house_edge, 4) == "2.7114"
    assert percent(only("high-card-flush", "straight-flush-jackpot").house_edge, 4) == "13.0864"


def test_high_card_flush_bands(cli):
    study = cli("strategy", "high-card-flush", "--format", "json").json
    bands = [(band["from"], band["to"], band["action"]) for band in study["bands"]]
    assert bands[2:] == [
        ("3-card J-3-2", "4-card A-K-Q-J", "play 1x"),
        ("3-card T-3-2", "3-card T-9-8", "depends"),
        ("2-card 3-2", "3-card 9-8-7", "fold"),
    ]
    assert study["best_threshold"] == "T-8-6"


def test_computed_high_card_flush_hands(cli):
    first = cli("hand", "high-card-flush", "Th 8h 6h Js Ad Qd Jc", "--format", "json").json
    second = cli("hand", "high-card-flush", "Th 8h 6h 7d 4d 2d 9c", "--format", "json").json
    assert first["dealer"] == {"no_qualify": "12108955", "win": "4350740", "tie": "101581", "lose": "28818344"}
    values = [(rounded(Fraction(hand["actions"]["play 1x"]), 6), hand["best"]) for hand in (first, second)]
    assert values == [("-0.811515", "play 1x"), ("-1.069976", "fold")]


def test_computed_top_flush_side_bets():
    returns = [percent(result.return_to_player, 3) for result in feltmath.analyze("top-flush").results[1:8]]
    assert returns == ["92.193", "94.788", "93.219", "95.509", "94.809", "86.914", "89.829"]
    ace_high = variant("top-flush", **{"straight-flush-jackpot__ace_low": False})
    assert percent(only(ace_high, "straight-flush-jackpot").return_to_player, 2) == "79.49"


def test_computed_top_flush_progressive():
    result = only("top-flush", "progressive")
    meters = table_of("top-flush", "progressive").progressive
    assert (percent(result.return_at_seed, 2), percent(meters.plain_return, 2)) == ("60.92", "83.92")
    assert 0 < float(meters.dollar["rounding"]) < 0.001
    assert -0.001 < float(meters.replacement_adds) < 0
    to_one = only(variant("top-flush", progressive__pays="to 1"), "progressive")
    assert percent(to_one.long_run_return - result.long_run_return, 2) == "7.00"


def test_computed_caribbean_stud_jackpot():
    result, empty = only("caribbean-stud", "progressive"), only("caribbean-stud", "progressive", meters=0)
    assert percent(empty.return_to_player, 3) == "36.238"
    assert percent(result.return_at_seed - empty.return_to_player, 3) == "2.924"
    assert rounded(result.break_even["1"], 2) == "218047.37"
    assert percent(result.long_run_return, 2) == "71.54"
    by_the_house = only(variant("caribbean-stud", progressive__fixed_prizes_from="house"), "progressive")
    assert percent(by_the_house.long_run_return, 2) == "107.78"


def test_three_card_poker_to_the_last_deal(cli):
    deals = [617_044, 931_972, 289_104, 8_976_452, 91_100_696, 80_955_780, 249_216, 132_923_304, 91_126_832]
    main, *sides = feltmath.analyze("three-card-poker").results
    assert by_net(main) == dict(zip([7, 6, 5, 3, 2, 1, 0, -1, -2], deals, strict=True))
    assert (main.total, percent(main.house_edge, 4)) == (407_170_400, "3.3730")
    assert [percent(side.house_edge, n) for side, n in zip(sides, (2, 2, 4), strict=True)] == ["2.32", "7.28", "8.5614"]
    assert cli("strategy", "three-card-poker", "--format", "json").json["bands"][0]["from"] == "Q-6-4"


def test_the_five_plus_one_bet():
    assert percent(only("caribbean-stud-5-plus-1", "five-plus-one").house_edge, 4) == "8.5614"
    assert list(feltmath.load_game("caribbean-stud").wagers) == ["main", "progressive"]


def test_the_mini_royal():
    edges = [only("three-card-poker-prime", "pair-plus", paytable).house_edge for paytable in (3, 4, 5)]
    assert (edges[0], percent(edges[1], 4)) == (Fraction(472, 22_100), "7.0950")
    assert edges[2] == Fraction(1188, 22_100)  # computed


def test_prime():
    result = only("three-card-poker-prime", "prime")
    assert (by_net(result)[3], by_net(result)[4], result.total) == (86_595_600, 9_209_200, 407_170_400)
    assert percent(result.house_edge, 4) == "3.6206"


def test_pennsylvanias_five_card_progressive():
    assert percent(only("caribbean-stud-envy", "progressive").long_run_return, 4) == "74.5960"  # computed


def test_dj_wild():
    main = feltmath.analyze("dj-wild", wager="main").results[0]
    assert main.expected_value == Fraction(-170_378_972_520, 4_913_773_104_240)
    hands = census.count_categories(feltmath.load_game("dj-wild").main.hand, Workers())
    best_first = [1, 1_004, 1_400, 3_648, 51_688, 15_048, 18_956, 84_000, 458_040, 95_040, 1_341_180, 799_680]
    assert list(hands.values()) == best_first


@pytest.mark.parametrize(("packs", "edge"), [(1, "13.30"), (2, "7.26"), (4, "4.24"), (6, "3.24"), (8, "2.74")])
def test_twenty_one_plus_three_by_the_number_of_packs(packs, edge):
    game = feltmath.load_game("21-plus-3", overrides={"deck.packs": packs})
    assert round(100 * feltmath.analyze(game, paytable=1).results[0].house_edge, 2) == Fraction(edge)


def test_twenty_one_plus_three_with_five_pays():
    (result,) = feltmath.analyze("21-plus-3", paytable=2).results
    assert [row.count for row in result.rows] == [1_040, 10_368, 25_272, 155_520, 292_896, 4_528_224]
