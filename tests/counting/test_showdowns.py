from itertools import combinations

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from recount_parts import dealt_out

from feltmath.counting.arrays import hand_of
from feltmath.counting.showdown import LEAST, MOST, STATES, TOTAL, WEIGHT
from feltmath.workers import Workers

QUALIFIERS = {
    "flush": ["any", "2-card K-high", "3-card 9-high", "T86"],
    "poker": ["any", "A-K", "Q-high", "pair of 4s", "straight 9-high", "flush K-high"],
    "three-card": ["any", "Q-high", "pair of 4s", "flush J-high", "straight"],
}


def engine_counts(game, hand, upcard):
    showdown = plain.showdown_of(game)
    held, shown = (hand_of(map(plain.DECK.index, cards)) for cards in (hand, upcard))
    counts = showdown.outcomes(held, shown)[:, 0].tolist()
    assert counts in showdown.states(showdown.cells_of(held, shown))[1:].T.tolist()
    return (*counts, showdown.dealer_hands - sum(counts))


def plain_qualifier(game):
    """Gives the qualifier in the form of `plain.VALUE`."""
    qualifier = game.main.qualifier
    return game.main.hand.ranking.number(qualifier.category), list(qualifier.faces)


def plain_counts(player, dealers, qualifier):
    """Counts the dealer's values that do not qualify, and those that the player beats, ties and loses to."""
    compared = [dealer for dealer in dealers if dealer >= qualifier]
    return [
        len(dealers) - len(compared),
        sum(player > dealer for dealer in compared),
        sum(player == dealer for dealer in compared),
        sum(player < dealer for dealer in compared),
    ]


@st.composite
def situations(draw, ranking, cards, upcard):
    deck = draw(st.sampled_from([plain.DECK, plain.DECK[::4] + plain.DECK[1::8], plain.DECK[-20:]]))
    seen = draw(st.permutations(deck))[: cards + upcard]
    game = plain.main_game(ranking, cards, draw(st.sampled_from(QUALIFIERS[ranking])), dealer_shows=upcard)
    return game, seen[:cards], seen[cards:]


@pytest.mark.parametrize(
    ("ranking", "cards", "upcard"),
    [*(("flush", 3, upcard) for upcard in range(3)), *(("three-card", 3, upcard) for upcard in range(4))],
)
@settings(max_examples=12)
@given(data=st.data())
def test_against_dealing_out_in_plain_python(ranking, cards, upcard, data):
    game, hand, shown = data.draw(situations(ranking, cards, upcard))
    value = plain.VALUE[ranking]
    rest = [card for card in plain.DECK if card not in hand + shown]
    dealers = [value([*hidden, *shown]) for hidden in combinations(rest, cards - upcard)]
    assert list(engine_counts(game, hand, shown)) == plain_counts(value(hand), dealers, plain_qualifier(game))


@pytest.mark.parametrize(
    ("ranking", "cards", "upcard", "examples"),
    [
        ("flush", 4, 0, 30),
        ("flush", 5, 0, 30),
        ("flush", 6, 0, 15),
        ("flush", 7, 0, 10),
        ("poker", 5, 0, 15),
        ("poker", 5, 1, 60),
        ("flush", 4, 1, 30),
        pytest.param("poker", 5, 2, 12, marks=pytest.mark.slow),
        pytest.param("poker", 5, 3, 4, marks=pytest.mark.slow),
    ],
)
def test_against_dealing_out_every_dealer_hand(ranking, cards, upcard, examples):
    @settings(max_examples=examples)
    @given(situations(ranking, cards, upcard))
    def compare(situation):
        game, hand, shown = situation
        qualifier = game.main.qualifier.category, game.main.qualifier.faces
        assert engine_counts(game, hand, shown) == dealt_out(ranking, hand, shown, qualifier)

    compare()


@pytest.mark.parametrize(
    ("ranking", "cards", "seats", "upcards"),
    [("poker", 5, 7, 1), ("poker", 5, 8, 2), ("three-card", 3, 7, 0), ("flush", 7, 5, 3), ("flush", 7, 6, 0)],
)
@settings(max_examples=10)
@given(deck=st.permutations(plain.DECK), qualifier=st.integers(0, 3))
def test_a_table_of_hands_against_dealing_out_in_plain_python(ranking, cards, seats, upcards, deck, qualifier):
    game = plain.main_game(ranking, cards, QUALIFIERS[ranking][qualifier])
    value = plain.VALUE[ranking]
    hands = [deck[seat * cards : (seat + 1) * cards] for seat in range(seats)]
    rest = deck[seats * cards :]
    shown = rest[:upcards]
    dealers = [value([*shown, *hidden]) for hidden in combinations(rest[upcards:], cards - upcards)]
    *held, seen = (hand_of(map(plain.DECK.index, each)) for each in [*hands, shown])
    counts = plain.showdown_of(game).counts_at_a_table(np.stack(held, axis=1), seen)
    assert counts.T.tolist() == [plain_counts(value(hand), dealers, plain_qualifier(game)) for hand in hands]


@pytest.mark.parametrize(
    ("ranking", "cards", "upcard", "qualifier", "every"),
    [
        ("flush", 4, 0, "2-card 9-high", 1),
        ("flush", 7, 0, "4-card J-high", 23),
        ("poker", 5, 1, "A-Q", 29),
        ("three-card", 3, 1, "pair", 1),
        ("three-card", 3, 2, "Q-high", 1),
        ("flush", 5, 1, "3-card 9-high", 7),
        ("poker", 5, 2, "A-K", 2003),
    ],
)
def test_cells_sum_up_their_hands_one_by_one(ranking, cards, upcard, qualifier, every):
    showdown = plain.showdown_of(plain.main_game(ranking, cards, qualifier, dealer_shows=upcard))
    cells = np.flatnonzero(showdown.cells[STATES])[::every]
    seen = showdown.situations(cells)
    outcomes = showdown.outcomes(seen.hands, seen.upcards)
    starts = np.searchsorted(seen.cells, cells)
    assert (np.add.reduceat(seen.weights, starts) == showdown.cells[WEIGHT, cells]).all()
    assert (np.add.reduceat(outcomes * seen.weights, starts, axis=1) == showdown.cells[TOTAL, cells]).all()
    assert (np.minimum.reduceat(outcomes, starts, axis=1) == showdown.cells[LEAST, cells]).all()
    assert (np.maximum.reduceat(outcomes, starts, axis=1) == showdown.cells[MOST, cells]).all()


@pytest.mark.parametrize(("ranking", "cards", "upcard"), [("flush", 7, 0), ("poker", 5, 1)])
def test_the_number_of_threads_changes_nothing(ranking, cards, upcard):
    counted = plain.showdown_of(plain.main_game(ranking, cards, QUALIFIERS[ranking][2], dealer_shows=upcard))
    rules = counted.evaluator, cards, counted.shown, counted.qualifier
    one, five = (type(counted)(*rules, Workers(threads)) for threads in (1, 5))
    assert (one.cells == five.cells).all()
