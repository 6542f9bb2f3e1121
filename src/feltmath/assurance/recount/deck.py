"""Cards as bits, and the combinations of the deck cut into batches."""

from collections.abc import Iterable
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.assurance.recount import _hands

DECK = 52
RANKS = "23456789TJQKA"
SUITS = ("clubs", "diamonds", "hearts", "spades")
HOLDINGS = 1 << len(RANKS)
BATCH = 1 << 18

Hands = NDArray[np.uint64]


class Batch(NamedTuple):
    """Combinations that follow one another in the order of their bits."""

    first: int
    size: int

    def hands(self) -> Hands:
        hands = np.empty(self.size, np.uint64)
        _hands.fill_hands(self.first, hands)
        return hands


def hand_bits(cards: Iterable[str]) -> int:
    return sum(1 << (len(RANKS) * "cdhs".index(suit) + RANKS.index(rank)) for rank, suit in map(tuple, cards))


def batches(cards: int) -> list[Batch]:
    """Every combination of so many cards, once."""
    total = comb(DECK, cards)
    return [Batch(_hand_after(start, cards), min(BATCH, total - start)) for start in range(0, total, BATCH)]


def _hand_after(earlier: int, cards: int) -> int:
    """The combination that has `earlier` others before it."""
    hand = 0
    for card in reversed(range(DECK)):
        # comb(card, cards) combinations lie wholly below this card, and they come first.
        if cards and comb(card, cards) <= earlier:
            hand |= 1 << card
            earlier -= comb(card, cards)
            cards -= 1
    return hand
