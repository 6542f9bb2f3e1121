"""Sorts seven-card hands into types. ext/_splits.pyx says what a type is."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import (
    BITS_BY_CARD,
    HOLDING_SIZES,
    JOKER_BITS,
    SUIT_BITS,
    WHOLE_SUIT,
    Counts,
    Hands,
    holdings_of,
)
from feltmath.model.cards import DEUCE, JOKER, RANKS, SUITS
from feltmath.model.decks import Deck
from feltmath.model.moves import BACK, FRONT

CARDS = FRONT + BACK
_RANK_BITS = np.arange(WHOLE_SUIT + 1)[:, np.newaxis] >> np.arange(len(RANKS)) & 1  # by [holding, rank]
_AS_A_PATTERN = _RANK_BITS @ (len(SUITS) + 1) ** np.arange(len(RANKS))  # a digit for the copies of each rank


class Typed(NamedTuple):
    """What is known of each of some hands from its type, and what is not."""

    patterns: Counts  # a number for its ranks and its joker
    flushes: Counts  # its holding in a long suit, or 0
    is_short: NDArray[np.bool_]  # by [hand, suit]
    holdings: NDArray[np.uint16]  # by [hand, suit]

    @classmethod
    def of(cls, hands: Hands) -> "Typed":
        holdings, jokers = holdings_of(hands), (hands & JOKER_BITS != 0).astype(np.int64)
        is_short = HOLDING_SIZES[holdings] + jokers[:, np.newaxis] < BACK
        patterns = 2 * _AS_A_PATTERN[holdings].sum(axis=1) + jokers
        return cls(patterns, np.where(is_short, 0, holdings).sum(axis=1, dtype=np.int64), is_short, holdings)

    @property
    def keys(self) -> Counts:
        """Gives a number for each hand's type. A pattern's type with no long suit has the lowest of its numbers."""
        return np.asarray(self.patterns * (WHOLE_SUIT + 1) + self.flushes)

    @property
    def short_ranks(self) -> Counts:
        """Gives the ranks that are held outside any long suit."""
        return np.asarray(np.bitwise_or.reduce(np.where(self.is_short, self.holdings, 0), axis=1), np.int64)

    def places(self) -> Counts:
        """Writes each suit's holding again, with a bit for each of `short_ranks` in turn. It is by [hand, suit]."""
        ranks = self.short_ranks[:, np.newaxis]
        places = np.zeros(self.holdings.shape, np.int64)
        for rank in range(len(RANKS)):
            places |= (self.holdings >> rank & 1).astype(np.int64) << HOLDING_SIZES[ranks & (1 << rank) - 1]
        return places


@lru_cache(maxsize=2)
def every_type(deck: Deck) -> Hands:
    """Gives one hand of each type, in the order of their keys. Any long suit is clubs."""
    ranks = [face - DEUCE for face in deck.faces]
    parts = []
    for jokers in range(deck.jokers + 1):
        joker = BITS_BY_CARD[JOKER] * np.uint64(jokers)
        parts.append(_spread(ranks, CARDS - jokers, first_suit=0) | joker)
        for length in range(BACK - jokers, CARDS - jokers + 1):
            flushes = np.array([sum(1 << rank for rank in own) for own in combinations(ranks, length)], np.uint64)
            parts.append(
                (flushes[:, np.newaxis] | _spread(ranks, CARDS - jokers - length, first_suit=1)).ravel() | joker
            )
    hands = np.concatenate(parts)
    return np.asarray(hands[np.argsort(Typed.of(hands).keys)])


def _spread(ranks: list[int], cards: int, first_suit: int) -> Hands:
    """Gives a hand for each pattern of ranks. Its cards take the suits in turn, so that none is long."""
    suits = range(first_suit, len(SUITS))
    by_size = [np.zeros(1, np.uint64), *(np.zeros(0, np.uint64) for _ in range(cards))]
    for rank in ranks:
        for size in reversed(range(cards)):
            added = 0
            for place in range(size, min(cards, size + len(suits))):
                added |= 1 << (SUIT_BITS * suits[place % len(suits)] + rank)
                by_size[place + 1] = np.concatenate([by_size[place + 1], by_size[size] | np.uint64(added)])
    return by_size[cards]
