import csv
import json
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import combinations, combinations_with_replacement
from math import ceil, comb
from types import SimpleNamespace

import numpy as np
import plain
import plain_games as games
import pytest
from hypothesis import given
from hypothesis import strategies as st

import feltmath
from feltmath.testing import assert_settlement_matches
from feltmath.tools.settlement.hand_lists import hands_to_try

slow = pytest.mark.slow
ULTIMATE = "ultimate-texas-holdem"
FIVE_CARD_FAULTS = ["4-5-6-7-9", "no wheel", "round the corner"]
SEVEN_CARD_FAULTS = ["two trips", "third pair", "six of a suit", "straight and flush", "4-5-6-7-9", "round the corner"]
FLUSH_FAULTS = ["first of two suits", "9-7-5-3 of spades"]
THREE_CARD_FAULTS = ["suited K-Q-J", "one hand", "no wheel"]
SETTLEMENTS = [
    ("three-card-poker", "pair-plus", games.pair_plus, THREE_CARD_FAULTS, ()),
    ("three-card-poker", "main", games.three_card_poker, THREE_CARD_FAULTS, ()),
    ("three-card-poker", "six-card-bonus", games.six_card_bonus, ["two trips", "4-5-6-7-9"], ()),
    ("let-it-ride", "main", games.let_it_ride, FIVE_CARD_FAULTS, ()),
    ("mississippi-stud", "main", games.mississippi_stud, FIVE_CARD_FAULTS, slow),
    ("caribbean-stud", "main", games.caribbean_stud, FIVE_CARD_FAULTS, slow),
    ("criss-cross", "main", games.criss_cross, ["no wheel", "lines swapped"], slow),
    ("dj-wild", "main", games.dj_wild, ["no wheel", "tame deuces"], slow),
    ("21-plus-3", "main", games.twenty_one_plus_three, ["no wheel", "no suited pairs"], ()),
    ("crazy-4-poker", "main", games.crazy_4_poker, ["no wheel"], slow),
    ("four-card-poker", "main", games.four_card_poker, ["no wheel"], slow),
    ("top-flush", "main", games.top_flush, FLUSH_FAULTS, slow),
    ("high-card-flush", "main", games.top_flush, FLUSH_FAULTS[1:], slow),
    ("chase-the-flush", "main", games.chase_the_flush, FLUSH_FAULTS, slow),
    ("heads-up-holdem", "main", games.heads_up_holdem, ["two trips"], slow),
    ("casino-holdem", "main", games.casino_holdem, ["two trips", "third pair"], slow),
    ("texas-holdem-bonus", "main", games.texas_holdem_bonus, ["straight and flush", "4-5-6-7-9"], slow),
    (ULTIMATE, "main", games.ultimate_texas_holdem, SEVEN_CARD_FAULTS, slow),
    (ULTIMATE, "trips", games.trips, ["two trips", "4-5-6-7-9"], slow),
    (ULTIMATE, "bad-beat", games.bad_beat, ["two trips"], slow),
]


def recording(settle, seen):
    """Gives the same settlement, which also adds each deal to `seen`."""

    def settle_and_record(deal):
        seen.append(deal)
        return settle(deal)

    return settle_and_record


@pytest.mark.parametrize(
    ("game", "wager", "settle", "faults"),
    [pytest.param(*case, marks=marks, id=f"{case[0]}-{case[1]}") for *case, marks in SETTLEMENTS],
)
def test_a_right_settlement_passes_and_each_wrong_line_is_caught(game, wager, settle, faults):
    assert_settlement_matches(game, settle, wager=wager)
    for fault in faults:
        with pytest.raises(AssertionError, match="the rules pay"):
            assert_settlement_matches(game, partial(settle, fault=fault), wager=wager)


@pytest.mark.slow
@pytest.mark.parametrize("side", ["player", "dealer"])
def test_a_fault_on_one_side_only_is_caught(side):
    def settle(deal):
        hands = {"player": deal.player, "dealer": deal.dealer}
        if {card[0] for card in hands[side]} == set("45679") and games.poker(hands[side])[0] == games.HIGH:
            hands[side] = tuple(card.replace("9", "8") for card in hands[side])
        return games.caribbean_stud(SimpleNamespace(**vars(deal) | hands))

    with pytest.raises(AssertionError, match="9-7-6-5-4"):
        assert_settlement_matches("caribbean-stud", settle)


@pytest.mark.slow
def test_the_coverage_is_what_was_tried():
    seen = []
    coverage = assert_settlement_matches("three-card-poker", recording(games.three_card_poker, seen))
    assert coverage.deals == len(seen)
    assert "the dealer's 3 cards: every hand" in str(coverage)
    assert all(len({*deal.player, *deal.dealer}) == 6 for deal in seen)
    for side in ("player", "dealer"):
        assert len({frozenset(getattr(deal, side)) for deal in seen if not deal.folded}) == comb(52, 3)
    shorter = assert_settlement_matches("three-card-poker", games.three_card_poker, sweep=False)
    assert list(shorter.parts.values()) == list(coverage.parts.values())[:1]


@pytest.mark.slow
@pytest.mark.parametrize(("cards", "max_hands"), [(4, 100_000), (5, 100_000), (6, 100_000), (7, 100_000)])
def test_the_lists_hold_what_they_say(cards, max_hands):
    hands, words = hands_to_try(cards, max_hands, np.random.default_rng(cards))
    assert (np.diff(np.sort(hands), axis=1) > 0).all()
    tried, holdings = set(), set()
    for hand in np.sort(hands).tolist():
        suits = [tuple(card // 4 for card in hand if card % 4 == suit) for suit in range(4)]
        longest = max(map(len, suits))
        tried.add((tuple(card // 4 for card in hand), longest))
        holdings.update((suit, ranks) for suit, ranks in enumerate(suits) if len(ranks) == longest)
    shortest = ceil(cards / 4)
    patterns = [ranks for ranks in combinations_with_replacement(range(13), cards) if max(Counter(ranks).values()) < 5]
    wanted = {(ranks, longest) for ranks in patterns for longest in range(shortest, len(set(ranks)) + 1)}
    if "with and without" in words:
        tried, wanted = ({(ranks, longest >= 5) for ranks, longest in each} for each in (tried, wanted))
    assert tried == wanted
    lengths = range(shortest, cards + 1)
    assert holdings == {(suit, ranks) for suit in range(4) for n in lengths for ranks in combinations(range(13), n)}


def test_a_hand_too_long_for_every_pattern_says_so():
    hands, words = hands_to_try(10, 100_000, np.random.default_rng(1))
    assert "not every pattern" in words
    assert (np.diff(np.sort(hands), axis=1) > 0).all()


@given(st.lists(st.sampled_from(plain.DECK), min_size=9, max_size=9, unique=True))
def test_the_plain_games_rank_as_the_brute_force_does(cards):
    one, other = cards[:7], cards[2:]
    assert games.sign(games.poker(one), games.poker(other)) == games.sign(plain.poker(one), plain.poker(other))


def test_the_json_lines_are_the_deals_of_the_test(cli, tmp_path):
    out = tmp_path / "deals.jsonl"
    run = cli("deals", "let-it-ride", "--out", out, "--deals", 7, "--format", "json")
    seen = []
    assert_settlement_matches("let-it-ride", recording(games.let_it_ride, seen), deals=7)
    lines = list(map(json.loads, out.read_text().splitlines()))
    assert (run.status, run.json["deals"]) == (0, str(len(seen)))
    for line, deal in zip(lines, seen, strict=True):
        net = games.let_it_ride(deal)
        assert (line["player"], line["board"], line["bets"]) == (list(deal.player), list(deal.board), list(deal.bets))
        assert (line["net"], line["exact_net"]) == (net, str(net))


def test_the_csv_is_a_log_that_replays_without_a_wrong_pay(tmp_path):
    out = tmp_path / "deals.csv"
    feltmath.write_deals(ULTIMATE, out, stake=5, deals=0, sweep=False)
    for row in csv.DictReader(out.read_text().splitlines()):
        hands = (tuple(row[title].split()) for title in ("player cards", "dealer cards", "board"))
        deal = SimpleNamespace(**dict(zip(["player", "dealer", "board"], hands, strict=True)), play=int(row["play"]))
        deal.folded = not deal.play
        assert Fraction(row["net"]) == 5 * games.ultimate_texas_holdem(deal)
    replayed = feltmath.monitor(ULTIMATE, out).as_dict()
    assert (replayed["mispaid_rounds"], replayed["impossible_rounds"]) == ("0", "0")


def test_a_hands_own_name_stays_text_in_the_csv(tmp_path):
    game = plain.variant(
        "three-card-poker", x={"kind": "side", "hands": {"=a": {"same": "colour"}}, "paytables": {"1": {"=a": 2}}}
    )
    out = tmp_path / "deals.csv"
    feltmath.write_deals(game, out, wager="x", sweep=False)
    assert {row["why"] for row in csv.DictReader(out.read_text().splitlines())} == {"'=a", "no row fits"}


@pytest.mark.parametrize(
    ("flags", "words"), [(["--out", "x.txt"], ".jsonl or .csv"), (["--deals", "-1", "--out", "x.csv"], "whole number")]
)
def test_bad_flags_write_nothing(cli, tmp_path, monkeypatch, flags, words):
    monkeypatch.chdir(tmp_path)
    run = cli("deals", "top-flush", *flags)
    assert (run.status, list(tmp_path.iterdir())) == (2, [])
    assert words in run.err


def test_each_pattern_of_six_cards_is_swept_with_no_four_card_flush():
    hands, words = hands_to_try(6, 50_000, np.random.default_rng(1), flush=4)
    longest = np.stack([(hands % 4 == suit).sum(axis=1) for suit in range(4)]).max(axis=0)
    assert "with and without four of a suit" in words
    assert len(np.unique(np.sort(hands[longest < 4] // 4), axis=0)) == 18_395
