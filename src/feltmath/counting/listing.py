"""Lists the hands of any deck, with one hand standing for all that no rule can tell from it."""

from functools import lru_cache
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np

from feltmath.counting import _flushes, vectors
from feltmath.counting.arrays import JOKER_BITS, Counts, Hands, cards_of, every_set, hands_of
from feltmath.model.decks import STANDARD_DECK, Deck

ANY_STRENGTH = 2**32 - 1
HANDS_IN_A_CLASS = 20  # on average, about
Shape = tuple[int, int, int, int]  # the sizes of a hand's four suits


class ListedHands(NamedTuple):
    hands: Hands
    weights: Counts  # how many hands each stands for


def shapes(cards: int) -> list[Shape]:
    return [(a, b, c, cards - a - b - c) for a, b, c in product(range(cards + 1), repeat=3) if a + b + c <= cards]


def sorted_shapes(cards: int) -> list[Shape]:
    """Lists the shapes whose sizes rise. Every other shape is a suit permutation of one of them."""
    return [shape for shape in shapes(cards) if list(shape) == sorted(shape)]


def classes_between(tables: bytearray, shape: Shape, weakest: int, strongest: int) -> ListedHands:
    """Lists one hand of each suit class of a sorted shape, in a range of strengths under a ranking's tables."""
    bounds = tables, shape, weakest, strongest
    found = vectors.census.list_classes(*bounds, np.empty(0, np.uint64), np.empty(0, np.uint8))  # it only counts
    hands, weights = np.empty(found, np.uint64), np.empty(found, np.uint8)
    vectors.census.list_classes(*bounds, hands, weights)
    return ListedHands(hands, weights.astype(np.int64))


def classes_of_shape(shape: Shape) -> ListedHands:
    return classes_between(_tables_that_rank_nothing(), shape, 0, ANY_STRENGTH)


@lru_cache(maxsize=1)
def _tables_that_rank_nothing() -> bytearray:
    return _flushes.flush_tables(0, True, 0)


def joined(parts: list[ListedHands]) -> ListedHands:
    return ListedHands(*map(np.concatenate, zip(*parts, strict=True)))


def hands_listed(deck: Deck, cards: int, by_suit_class: bool = True) -> int:
    """Estimates the length of `listed_hands`."""
    if deck.is_a_shoe:
        return comb(len(deck.copies) + cards - 1, cards)
    return comb(deck.size, cards) // (HANDS_IN_A_CLASS if by_suit_class and deck.treats_suits_alike else 1)


def listed_hands(deck: Deck, cards: int, by_suit_class: bool = True) -> ListedHands:
    """Gives one hand of each suit class, if that is asked for and the deck allows it. Otherwise it gives every hand."""
    return _listed(deck, cards, by_suit_class and deck.treats_suits_alike)


@lru_cache(maxsize=3)
def _listed(deck: Deck, cards: int, by_suit_class: bool) -> ListedHands:
    if deck.is_a_shoe:
        return _hands_from_a_shoe(deck, cards)
    in_the_deck = np.sort(cards_of(deck))
    if not by_suit_class:
        hands = every_set(in_the_deck, cards)
        return ListedHands(hands, np.ones(len(hands), np.int64))
    parts = []
    for jokers in range(min(deck.jokers, cards) + 1):
        hands, weights = joined(list(map(classes_of_shape, sorted_shapes(cards - jokers))))
        if deck.faces != STANDARD_DECK.faces:
            can_be_dealt = (hands & ~in_the_deck.sum()) == 0
            hands, weights = hands[can_be_dealt], weights[can_be_dealt]
        sets = every_set(in_the_deck[(in_the_deck & JOKER_BITS) != 0], jokers) if jokers else [np.uint64(0)]
        parts += [ListedHands(hands | each, weights) for each in sets]
    return joined(parts)


def _hands_from_a_shoe(deck: Deck, cards: int) -> ListedHands:
    """Takes each different card in turn. Holding k of its n copies multiplies a hand's weight by C(n, k)."""
    unfinished = {0: (np.zeros((1, 0), np.uint8), np.ones(1, np.int64))}  # by their number of cards
    for card, copies in deck.copies.items():
        for size in sorted(unfinished, reverse=True):
            held, weights = unfinished[size]
            for taken in range(1, min(copies, cards - size) + 1):
                more = np.hstack([held, np.full((len(held), taken), card, np.uint8)]), weights * comb(copies, taken)
                earlier = unfinished.get(size + taken, (more[0][:0], more[1][:0]))
                unfinished[size + taken] = np.concatenate([earlier[0], more[0]]), np.concatenate([earlier[1], more[1]])
    held, weights = unfinished[cards]
    return ListedHands(hands_of(held, deck), weights)
