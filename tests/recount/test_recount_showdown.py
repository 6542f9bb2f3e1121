"""Showdowns against the rules written out plainly, on cases small enough to deal in Python."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain import DECK
from recount_parts import classifier_of, dealt_out, hand_bits
from side_bet_parts import result_of

from feltmath.model import rankings
from feltmath.model.conditions import LOSE, NO_QUALIFY, TIE, WIN
from feltmath.recount import main_game
from feltmath.recount.deck import batches
from feltmath.recount.main_game import best_play
from feltmath.recount.rankings import RANKINGS, qualifying_strength
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import PlainRow
from feltmath.recount.showdown import best_strengths
from feltmath.workers import Workers

FOLD = (Fraction(-1),) * 4
PLAY = tuple(map(Fraction, (1, 2, 0, -2)))
SIZES = {"poker": [5, 6], "four-card": [4, 5, 6], "three-card": [3], "flush": [3, 5, 7]}
QUEEN_HIGH = ("high card", (12,))


@cache
def value(ranking, hand):
    return plain.VALUE[ranking](hand)


def as_qualifier(ranking, number, faces):
    return RANKINGS[ranking].categories[number - 1].name, faces


def bits(hands):
    return np.array([hand_bits(hand) for hand in hands], np.uint64)


@settings(max_examples=400, deadline=None, derandomize=True)
@given(
    st.sampled_from([(ranking, cards) for ranking, sizes in SIZES.items() for cards in sizes]),
    st.sampled_from([DECK, DECK[:12], DECK[::4], DECK[:16] + DECK[-4:], DECK[-20::2]]).flatmap(st.permutations),
)
def test_a_strength_is_the_category_and_then_the_faces(game, deck):
    ranking, cards = game
    hand = tuple(deck[:cards])
    assert best_strengths(rankings.RANKINGS[ranking], cards, bits([hand])) == qualifying_strength(
        rankings.RANKINGS[ranking], as_qualifier(ranking, *value(ranking, hand))
    )


def test_five_cards_have_the_published_number_of_strengths():
    assert (
        len(
            np.unique(
                np.concatenate([best_strengths(rankings.RANKINGS["poker"], 5, batch.hands()) for batch in batches(5)])
            )
        )
        == 7462
    )


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.sampled_from(["three-card", "flush"]), st.permutations(DECK), st.booleans(), st.integers(0, 3))
def test_dealing_out_three_cards(ranking, deck, shown, leading):
    hand = tuple(deck[:3])
    upcard = deck[3] if shown else None
    number, faces = value(ranking, tuple(deck[4:7]))
    needed = number, faces[:leading]
    player = value(ranking, hand)
    counts = Counter()
    for dealer in combinations([card for card in DECK if card not in hand], 3):
        if upcard is None or upcard in dealer:
            held = value(ranking, dealer)
            counts[NO_QUALIFY if held < needed else result_of(player, held)] += 1
    expected = tuple(counts[ending] for ending in (NO_QUALIFY, WIN, TIE, LOSE))
    assert dealt_out(ranking, hand, [upcard] if upcard else [], as_qualifier(ranking, *needed)) == expected


def test_the_wheel_is_the_lowest_straight():
    _, win, tie, _ = dealt_out("poker", ["As", "2d", "3h", "4c", "5s"], [], ("straight", ()))
    assert (win, tie) == (0, 3**5)  # every suit has lost a card of the wheel, so none of these is a flush


@pytest.mark.parametrize(
    ("ranking", "upcard", "qualifier", "rows"),
    [
        ("three-card", True, ("pair", (4, 4)), [PlainRow("pair", (9, 9)), PlainRow("flush", (12,), suit="spades")]),
        (
            "flush",
            False,
            ("2-card flush", (9,)),
            [PlainRow("3-card flush"), PlainRow("2-card flush", (8,), suit="hearts")],
        ),
    ],
)
def test_the_sweep_agrees_with_dealing_out_every_hand(ranking, upcard, qualifier, rows):
    tiny = Fraction(10**28 - 11, 10**29 + 51)

    def nets(classification):
        if classification.rows == (1,):
            return [FOLD, tuple(map(Fraction, (-3, 9, 0, -1)))]
        return [FOLD, (tiny, 2 + tiny, Fraction(1, 7), Fraction(-2)), (tiny, Fraction(4), -tiny, -4 - tiny / 3)]

    classifier = classifier_of(ranking, 3, True, [rows])
    # The weakest category is left out for speed: it holds most of the hands.
    hands = [hand for hand in combinations(DECK, 3) if value(ranking, hand)[0] > 1]
    # A suit permutation changes no showdown, so one hand of each pattern is dealt out for them all.
    dealt, states = {}, Counter()
    for hand, number in zip(hands, classifier.classify(bits(hands)), strict=True):
        pattern = tuple(sorted("".join(rank for rank, held in hand if held == suit) for suit in "cdhs"))
        if pattern not in dealt:
            upcards = [card for card in DECK if card not in hand] if upcard else [None]
            dealt[pattern] = [dealt_out(ranking, hand, [shown] if shown else [], qualifier) for shown in upcards]
        states.update((classifier.classifications[number], results) for results in dealt[pattern])
    expected = {classification: [[0, 0, 0, 0] for _ in nets(classification)] for classification, _ in states}
    for (classification, results), count in states.items():
        values = [
            sum(net * deals for net, deals in zip(action, results, strict=True)) for action in nets(classification)
        ]
        for result, deals in enumerate(results):
            expected[classification][values.index(max(values))][result] += count * deals
    counts = best_play(classifier, upcard, qualifier, nets, Workers())
    weakest = RANKINGS[ranking].categories[0].name
    assert {
        classification: list(map(list, by_action))
        for classification, by_action in counts.items()
        if classification.category != weakest
    } == expected


@pytest.mark.parametrize(("nudge", "chosen"), [(0, 0), (Fraction(1, 10**60), 1), (Fraction(-1, 10**60), 0)])
def test_the_least_difference_decides_and_equals_go_to_the_earliest(nudge, chosen):
    actions = [PLAY, tuple(net + nudge for net in PLAY)]
    counts = best_play(classifier_of("three-card", 3, True, []), False, QUEEN_HIGH, lambda _: actions, Workers())
    assert sum(sum(by_action[chosen]) for by_action in counts.values()) == comb(52, 3) * comb(49, 3)


@pytest.mark.parametrize("cards", [3, 4])
@pytest.mark.parametrize("suits", [(None, None), ("clubs", "hearts")])
def test_neither_suit_symmetry_nor_threads_change_a_count(cards, suits, monkeypatch):
    rows = [PlainRow("3-card flush", (9,), suit=suits[0]), PlainRow("3-card flush", highest=(12,), suit=suits[1])]
    classifier = classifier_of("flush", cards, True, [rows])
    asked = []

    def nets(classification):
        asked.append(classification)
        return [FOLD, PLAY] if classification.rows != (0,) else [FOLD, PLAY, tuple(3 * net - 4 for net in PLAY)]

    raw = best_play(classifier, False, ("2-card flush", (9,)), nets, Workers(threads=1))
    assert Counter(asked) == Counter(list(classifier.count(Workers())))
    monkeypatch.setattr(main_game, "SYMMETRY_FROM_CARDS", cards)
    assert best_play(classifier, False, ("2-card flush", (9,)), nets, Workers(threads=3)) == raw


@pytest.mark.parametrize(
    ("ranking", "cards", "upcard", "actions", "reason"),
    [
        ("straight-flush", 3, False, [PLAY], "cannot compare"),
        ("flush", 7, True, [PLAY], "too much memory"),
        ("three-card", 3, False, [], "needs an action"),
    ],
)
def test_a_game_that_cannot_be_swept_is_refused(ranking, cards, upcard, actions, reason):
    with pytest.raises(CannotRecount, match=reason):
        best_play(classifier_of(ranking, cards, True, []), upcard, QUEEN_HIGH, lambda _: actions, Workers())


@pytest.mark.parametrize(
    ("hand", "upcard", "reason"),
    [
        ("2c 3d 4h 5s", None, "cannot compare"),
        ("2c 4c 3d", "4c", "upcard"),
    ],
)
def test_a_hand_that_cannot_be_dealt_is_refused(hand, upcard, reason):
    with pytest.raises(CannotRecount, match=reason):
        dealt_out("three-card", hand.split(), [upcard] if upcard else [], QUEEN_HIGH)
