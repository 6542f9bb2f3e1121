"""The recount against the rules written out plainly, on cases small enough to deal in Python."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from feltmath.assurance.recount import best_play, deal_out, main_game, paid_rows
from feltmath.assurance.recount.rankings import CATEGORIES
from feltmath.workers import Workers

RANKS = dict(zip("23456789TJQKA", range(2, 15), strict=True))
SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
DECK = [rank + suit for suit in SUITS for rank in RANKS]
FOLD = (Fraction(-1),) * 4
PLAY = tuple(map(Fraction, (1, 2, 0, -2)))
QUEEN_HIGH = ("high card", (12,))


@cache
def value(ranking, hand):
    """(category order, ranks) of three cards."""
    if ranking == "flush":
        suits = [sorted((RANKS[rank] for rank, held in hand if held == suit), reverse=True) for suit in SUITS]
        return max((len(ranks) - 1, tuple(ranks)) for ranks in suits)
    held = [RANKS[rank] for rank, _ in hand]
    ranks = tuple(sorted(held, key=lambda rank: (held.count(rank), rank), reverse=True))
    ranks = (3, 2, 1) if ranks == (14, 3, 2) else ranks
    return max(CATEGORIES[ranking].index(category) for category in satisfied(ranking, hand, True)), ranks


def satisfied(ranking, hand, ace_low):
    """Each category that some of three cards make, with the suit of those cards if they are most of the hand."""
    categories = CATEGORIES[ranking]
    made = {categories[0]: None}
    for cards in (*combinations(hand, 2), hand):
        ranks = sorted(RANKS[rank] for rank, _ in cards)
        suit = SUITS[cards[0][1]] if len({suit for _, suit in cards}) == 1 else None
        run = ranks == list(range(ranks[0], ranks[0] + len(cards))) or (ace_low and ranks in ([2, 14], [2, 3, 14]))
        if ranking != "three-card":
            if suit and (run or ranking == "flush"):
                made[categories[len(cards) - 1]] = suit
        elif ranks[0] == ranks[-1]:
            made["pair" if len(cards) == 2 else "three of a kind"] = None
        elif len(cards) == 3:
            made |= {"straight": None} if run else {}
            made |= {"flush": suit} if suit else {}
            made |= {"straight flush": suit} if run and suit else {}
    return made


@pytest.mark.parametrize(
    ("ranking", "ace_low", "rows"),
    [
        ("three-card", True, ["pair", "flush", "straight"]),
        ("three-card", True, ["high card", "flush"]),
        ("flush", True, ["2-card flush"]),
        ("straight-flush", True, ["2-card straight flush", "3-card straight flush"]),
        ("straight-flush", False, ["no straight flush", "2-card straight flush"]),
    ],
)
def test_three_cards_fall_to_the_highest_row_they_satisfy(ranking, ace_low, rows):
    expected = Counter()
    for hand in combinations(DECK, 3):
        made = satisfied(ranking, hand, ace_low)
        row = max((row for row in rows if row in made), key=CATEGORIES[ranking].index, default=None)
        expected[row, made.get(row)] += 1
    assert paid_rows(ranking, 3, ace_low, rows, Workers()) == expected


@pytest.mark.parametrize(
    ("cards", "row", "hands"),
    [
        (5, "two pair", 123552 + 3744),  # full houses, but not four of a kind
        (5, "three of a kind", 54912 + 3744 + 624),
        (5, "pair", comb(52, 5) - comb(13, 5) * 4**5),
        (5, "straight", 10 * 4**5),
        (5, "flush", 4 * comb(13, 5)),
        (5, "straight flush", 40),
        (6, "full house", 165984 + 13 * 12 * 6),  # four of a kind with a pair
    ],
)
def test_a_lone_poker_row_takes_every_hand_that_satisfies_it(cards, row, hands):
    assert paid_rows("poker", cards, False, [row], Workers())[None, None] == comb(52, cards) - hands


@settings(max_examples=10, deadline=None)
@given(st.sampled_from(["three-card", "flush"]), st.permutations(DECK), st.booleans(), st.integers(0, 3))
def test_dealing_out_three_cards(ranking, deck, shown, leading):
    hand, upcard = tuple(deck[:3]), deck[3] if shown and ranking != "flush" else None
    order, ranks = value(ranking, tuple(deck[4:7]))
    player, expected = value(ranking, hand), [0, 0, 0, 0]
    for dealer in combinations([card for card in DECK if card not in hand], 3):
        if upcard is None or upcard in dealer:
            held = value(ranking, dealer)
            expected[0 if held < (order, ranks[:leading]) else 1 if held < player else 2 if held == player else 3] += 1
    assert deal_out(ranking, hand, upcard, (CATEGORIES[ranking][order], ranks[:leading])) == tuple(expected)


def test_the_wheel_is_the_lowest_straight():
    _, win, tie, _ = deal_out("poker", ["As", "2d", "3h", "4c", "5s"], None, ("straight", ()))
    assert (win, tie) == (0, 3**5)  # every suit has lost a card of the wheel, so none of these is a flush


@pytest.mark.parametrize(
    ("ranking", "upcard", "qualifier"),
    [("three-card", True, ("pair", (4, 4))), ("flush", False, ("2-card flush", (9,)))],
)
def test_the_sweep_agrees_with_dealing_out_every_hand(ranking, upcard, qualifier):
    tiny = Fraction(10**18 - 11, 10**19 + 51)
    actions = [FOLD, (tiny, 2 + tiny, Fraction(1, 7), Fraction(-2)), (tiny, Fraction(4), -tiny, -4 - tiny / 3)]
    # The weakest category is left out for speed: it holds most of the hands.
    expected = {category: [[0, 0, 0, 0] for _ in actions] for category in CATEGORIES[ranking][1:]}
    states = Counter()
    # Renaming suits changes nothing, so one hand of each pattern is dealt out for them all.
    patterns = {}
    for hand in combinations(DECK, 3):
        pattern = sorted("".join(rank for rank, held in hand if held == suit) for suit in SUITS)
        if value(ranking, hand)[0]:
            patterns.setdefault(tuple(pattern), []).append(hand)
    for hand, *others in patterns.values():
        for shown in [card for card in DECK if card not in hand] if upcard else [None]:
            states[value(ranking, hand)[0], deal_out(ranking, hand, shown, qualifier)] += 1 + len(others)
    for (order, results), hands in states.items():
        values = [sum(net * deals for net, deals in zip(action, results, strict=True)) for action in actions]
        for result, deals in enumerate(results):
            expected[CATEGORIES[ranking][order]][values.index(max(values))][result] += hands * deals
    counts = best_play(ranking, 3, upcard, qualifier, dict.fromkeys(CATEGORIES[ranking], actions), Workers())
    del counts[CATEGORIES[ranking][0]]
    assert counts == {category: list(map(tuple, tally)) for category, tally in expected.items()}


@pytest.mark.parametrize(("nudge", "chosen"), [(0, 0), (Fraction(1, 10**60), 1), (Fraction(-1, 10**60), 0)])
def test_the_least_difference_decides_and_equals_go_to_the_earliest(nudge, chosen):
    nets = {category: [PLAY, tuple(net + nudge for net in PLAY)] for category in CATEGORIES["three-card"]}
    counts = best_play("three-card", 3, False, QUEEN_HIGH, nets, Workers())
    assert sum(sum(actions[chosen]) for actions in counts.values()) == comb(52, 3) * comb(49, 3)


@pytest.mark.parametrize("cards", [3, 4])
def test_neither_suit_symmetry_nor_threads_change_a_count(cards, monkeypatch):
    game = ("flush", cards, False, ("2-card flush", (9,)), dict.fromkeys(CATEGORIES["flush"], (FOLD, PLAY)))
    raw = best_play(*game, Workers(threads=1))
    monkeypatch.setattr(main_game, "SYMMETRY_FROM_CARDS", cards)
    assert best_play(*game, Workers(threads=3)) == raw
