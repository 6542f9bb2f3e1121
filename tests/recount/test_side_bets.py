"""Every checker on wagers that name their own hands, and on the losing hand. Each must also be able to fail."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import plain
import pytest
from plain import as_toml, only, variant

import feltmath
from feltmath.counting import clauses
from feltmath.counting.counters import two_hands
from feltmath.testing import assert_settlement_matches

PRIME = "three-card-poker-prime"
BEATS = {"straight flush": 1000, "three of a kind": 500, "straight": 100, "flush": 50, "pair": 10}
BAD_BEAT = variant("three-card-poker", beat={"kind": "side", "uses": "losing hand", "paytables": {"1": BEATS}})


def prime(deal, six=4):
    colours = [card[1] in "dh" for card in (*deal.player, *deal.dealer)]
    if len(set(colours)) == 1:
        return six
    return 3 if len(set(colours[:3])) == 1 else -1


def bad_beat(deal, ties_lose=True):
    player, dealer = plain.three_cards(deal.player), plain.three_cards(deal.dealer)
    if ties_lose and player == dealer:
        return -1
    losing_category, _ = min(player, dealer)
    return {1: -1, 2: 10, 3: 50, 4: 100, 5: 500, 6: 1000}[losing_category]


@pytest.fixture
def engine_confuses_colours(own_counts, monkeypatch):
    clubs, diamonds, hearts, spades = clauses.CARDS_BY_SUIT
    monkeypatch.setitem(clauses.KINDS, "colour", [clubs, diamonds | hearts | spades])


@pytest.mark.slow
def test_the_audit_agrees_on_a_bad_beat():
    assert feltmath.audit(BAD_BEAT, wager="beat").differences == []


@pytest.mark.slow
def test_the_audit_finds_a_bad_beat_that_pays_on_ties(own_counts, monkeypatch):
    right = two_hands.TwoHandsCounter._stand_ins

    def ties_as_wins(*given):
        stand_ins = right(*given)
        return stand_ins._replace(results=stand_ins.results + (stand_ins.results == 1))

    monkeypatch.setattr(two_hands.TwoHandsCounter, "_stand_ins", ties_as_wins)
    assert not feltmath.audit(BAD_BEAT, wager="beat")


@pytest.mark.parametrize("checker", [feltmath.audit, feltmath.simulate])
def test_a_wrong_reading_of_a_condition_is_found(checker, request):
    game = variant(PRIME, prime__paytables={"1": {"six of a colour": "drop"}})
    assert checker(game, wager="prime")
    request.getfixturevalue("engine_confuses_colours")
    assert not checker(game, wager="prime")


@pytest.mark.parametrize("game", [PRIME, "caribbean-stud-envy", "top-flush-bad-beat"])
def test_the_variants_play_as_counted(game):
    assert feltmath.simulate(game, 200_000).differences == []


def test_the_settlement_test_on_colours():
    assert_settlement_matches(PRIME, prime, wager="prime", deals=100, sweep=False)
    with pytest.raises(AssertionError, match="six of a colour"):
        assert_settlement_matches(PRIME, lambda deal: prime(deal, six=3), wager="prime", deals=0)


def test_the_settlement_test_on_a_bad_beat():
    assert_settlement_matches(BAD_BEAT, bad_beat, wager="beat", deals=100, sweep=False)
    with pytest.raises(AssertionError, match="the rules pay -1"):
        assert_settlement_matches(BAD_BEAT, lambda deal: bad_beat(deal, ties_lose=False), wager="beat", deals=0)


@pytest.mark.parametrize(("six", "holds"), [("9,209,200", True), ("9,209,201", False)])
def test_verify_knows_a_wagers_own_hands(saved, six, holds):
    rows = (
        f"Hand\tPays\tCombinations\nSix of a Colour\t4\t{six}\nThree of a colour\t3\t86,595,600\nLoser\t-1\t311,365,600"
    )
    assert feltmath.verify(PRIME, saved(rows, "prime.tsv")).holds == holds


@pytest.mark.parametrize("game", [PRIME, "caribbean-stud-envy"])
def test_verify_reads_our_own_report(cli, saved, game):
    assert feltmath.verify(game, saved(cli("analyze", game, "--format", "csv").out, "ours.csv")).differences == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("$300 (300 for 1)", "$301 (300 for 1)"), ("(300 for 1)", "(300 to 1)"), ("10% of meter 1", "15% of meter 1")],
)
def test_verify_finds_a_prize_that_is_misstated(cli, saved, right, wrong):
    report = cli("analyze", "caribbean-stud-envy", "--wager", "progressive", "--format", "csv").out
    report = report.replace(right, wrong, 1).partition("Written by")[0]  # so that it is read as anyone's table
    (difference,) = feltmath.verify("caribbean-stud-envy", saved(report, "ours.csv")).differences
    assert "does not describe the prize" in difference


def test_hand_settles_a_bet_on_both_hands(cli, saved):
    game = saved(as_toml(BAD_BEAT))
    sides = cli("hand", game, "9h 9c 2d", "--dealer", "4s 5h 6d", "--format", "json").json["side_bets"]
    assert [(side["outcome"], side["net"]) for side in sides if side["wager"] == "beat"] == [("pair", "10")]


def test_a_bad_beat_is_twice_the_players_own_losses():
    losing_flush = {"kind": "side", "hands": {"beaten": {"is": "5-card flush", "result": "lose"}}}
    game = variant("top-flush-bad-beat", mine=losing_flush | {"paytables": {"1": {"beaten": 1}}})
    five_or_more = sum(row.count for row in only(game, "bad-beat").rows[:3])
    assert (2 * only(game, "mine").rows[0].count, only(game, "mine").total) == (five_or_more, 6_071_092_494_667_200)


def test_reports_put_each_condition_in_words(cli, tmp_path):
    page = next(path for path in feltmath.sheet(PRIME, tmp_path, wager="prime") if path.suffix == ".html")
    for report in (page.read_text("utf-8"), cli("analyze", PRIME, "--format", "markdown").out):
        assert report.count("are all of one colour.") == 2


def test_a_wager_that_would_take_minutes_is_refused_with_the_reason():
    hands = {"red winner": {"same": "colour", "result": "win"}}
    game = variant("top-flush", slow={"kind": "side", "hands": hands, "paytables": {"1": {"red winner": 50}}})
    with pytest.raises(feltmath.FeltmathError, match=r"wagers\.slow: would take about .* tie too many cards together"):
        only(game, "slow")


TWO_METERS = variant(
    "let-it-ride",
    jackpot={
        "kind": "progressive",
        "stake": 5,
        "meters": {"main": {"seed": 10_000, "increment": "$0.50"}, "minor": {"seed": 250, "increment": "5%"}},
        "envy": {"Royal Flush": 1000},
        "paytables": {"1": {"Royal Flush": "100% of meter main", "Quads": "100% of meter minor", "Flush": "40 for 1"}},
    },
)


def test_verify_takes_our_own_report_at_its_levels_and_minds_which_meter_pays(cli, saved):
    game = saved(as_toml(TWO_METERS))
    report = cli("analyze", game, "--meter", "minor=900", "--format", "csv").out
    assert feltmath.verify(game, saved(report, "ours.csv")).differences == []
    swapped = report.replace("royal flush,meter main", "royal flush,meter minor")
    assert not feltmath.verify(game, saved(swapped, "ours.csv"))


def test_a_progressive_as_people_type_it():
    assert TWO_METERS.rules["wagers"]["jackpot"]["meters"]["main"]["increment"] == "10%"
    assert only(TWO_METERS, "jackpot").envy_per_player == Fraction(200, 649_740)
    (found,) = feltmath.design(TWO_METERS, "jackpot", target=(30, 35), vary="prizes", limit=1).paytables
    assert list(found.pays) == ["flush"]


def test_a_side_bets_pay_in_money_needs_its_stake(saved):
    pays = {"Mini Royal (Spades)": "$1,000", "pair or better": "2-1"}
    game = variant("three-card-poker", bet={"kind": "side", "paytables": {"1": pays}})
    with pytest.raises(feltmath.FeltmathError, match="give --stake"):
        only(game, "bet")
    game = variant(game, bet__stake=5)
    assert [row.net for row in only(game, "bet").rows] == [200, 2, -1]
    assert only(saved(as_toml(game)), "bet").rows == only(game, "bet").rows


def test_warnings_allow_for_named_hands():
    hands = {"one colour run": {"is": "straight", "same": "colour"}, "spare": {"only": "A"}}
    pays = {"three of a kind": 30, "one colour run": 40, "straight": 2}
    game = variant("three-card-poker", bet={"kind": "side", "hands": hands, "paytables": {"1": pays}})
    assert plain.table_of(game, "bet").warnings == ["No paytable has a row for the hand 'spare'."]


@pytest.mark.slow
def test_results_under_two_rankings_are_told_apart():
    hands = {"split": {"all": [{"result": "win"}, {"result": "lose", "ranking": "flush"}]}}
    bet = {"kind": "side", "ranking": "three-card", "hands": hands, "paytables": {"1": {"split": 4}}}
    game = feltmath.load_game("three-card-poker", overrides={"wagers": "drop", "wagers.bet": bet})
    assert only(game, "bet").rows[0].count == 73_928_548


@pytest.mark.parametrize("cards", [",", "red A black K", "AKQ"])
def test_cards_that_are_unclear_are_refused(cards):
    with pytest.raises(feltmath.FeltmathError, match=r"hands\.mine\.only"):
        variant(PRIME, prime__hands__mine={"only": cards})


@pytest.mark.parametrize("ace_low", [True, False])
def test_hands_are_compared_with_the_wagers_own_ace(ace_low):
    hands = list(combinations(plain.DECK, 3))
    ranked = [feltmath.evaluate(hand, "straight-flush", ace_low=ace_low) for hand in hands]
    strengths = np.array([hand.strength for hand in ranked])
    cards = np.array([sum(1 << plain.DECK.index(card) for card in hand) for hand in hands])
    has_a_run = np.array([hand.category != "no straight flush" for hand in ranked])
    wins = sum(
        int(np.count_nonzero((cards & own == 0) & (strengths < strength)))
        for own, strength in zip(cards[has_a_run], strengths[has_a_run], strict=True)
    )
    bet = {"kind": "side", "ranking": "straight-flush", "ace_low": ace_low, "paytables": {"1": {"won": 1}}}
    bet["hands"] = {"won": {"result": "win", "is": "2-card straight flush or better"}}
    game = feltmath.load_game("three-card-poker", overrides={"wagers": "drop", "wagers.bet": bet})
    assert only(game, wager="bet").hit_rate == Fraction(wins, 22_100 * 18_424)
