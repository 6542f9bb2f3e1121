"""The arrays that the kernels take. ext/cards.pxd draws their bit layouts."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from feltmath.rules.cards import DECK

Hands = NDArray[np.uint64]
Strengths = NDArray[np.uint32]
Counts = NDArray[np.int64]
Tables = bytearray

CARD_BITS = np.array([1 << 16 * (card % 4) + card // 4 for card in range(DECK)], np.uint64)


def hand_of(cards: Iterable[int]) -> Hands:
    """An array of one hand."""
    return np.array([sum(int(CARD_BITS[card]) for card in cards)], np.uint64)


def cards_in(hand: int) -> tuple[int, ...]:
    """Highest first."""
    cards = []
    while hand:
        suit, rank = divmod(hand.bit_length() - 1, 16)
        cards.append(4 * rank + suit)
        hand ^= 1 << 16 * suit + rank
    return tuple(sorted(cards, reverse=True))


def upcard_ranks(upcards: Hands) -> Counts:
    """0 for a deuce. An upcard is a hand of one card."""
    return (np.frexp(upcards.astype(np.float64))[1].astype(np.int64) - 1) % 16


def relabelled(hands: Hands, suits: list[int]) -> Hands:
    """The same hands with their four suits put in another order."""
    return np.ascontiguousarray(hands.view(np.uint16).reshape(-1, 4)[:, suits]).view(np.uint64).ravel()
