"""Counts the dealer's hands under any threshold, for any deck and any sizes of hand. ext/_subset_sweep.pyx says how."""

from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _hands, _subset_sweep
from feltmath.counting.arrays import Counts, Hands, Strengths, cards_of, every_set
from feltmath.counting.listing import ANY_STRENGTH, hands_listed, listed_hands
from feltmath.model.cards import SUITS
from feltmath.model.decks import Deck

NEVER_PASSED = ANY_STRENGTH  # the strength of a dealer's hand that is not to be counted
MAX_SETS = 40_000_000
# Rough costs on one core.
SECONDS_A_SET, SECONDS_A_HAND, SECONDS_A_SUBSET = 8e-8, 3e-7, 5e-9


class Slots(NamedTuple):
    numbering: _subset_sweep.SetNumbers
    slot_of: NDArray[np.int32]  # by a set's number
    members: Counts  # how many sets share each slot


@lru_cache(maxsize=1)
def slots_of_sets(deck: Deck, largest: int, by_suit_class: bool = True) -> Slots:
    cards = np.sort(cards_of(deck))
    numbering = _subset_sweep.SetNumbers(cards.tolist(), largest)
    sets = np.concatenate([every_set(cards, size) for size in range(largest + 1)])  # in the order of their numbers
    if by_suit_class and deck.treats_suits_alike:
        _hands.fill_canonical_hands(sets, range(len(SUITS)), sets)
    canonical_numbers = np.empty(len(sets), np.int32)
    numbering.fill_numbers(sets, canonical_numbers)
    is_canonical = canonical_numbers == np.arange(len(sets), dtype=np.int32)
    slot_of = (is_canonical.cumsum(dtype=np.int32) - 1)[canonical_numbers]
    return Slots(numbering, slot_of, np.bincount(slot_of))


class Sizes(NamedTuple):
    player: int
    dealer: int
    shown: int = 0

    @property
    def are_alike(self) -> bool:
        """Says whether the only dealer hand to hold all of the player's is that very hand, which then needs no slot."""
        return self.player == self.dealer and not self.shown

    @property
    def largest_set(self) -> int:
        return self.dealer - 1 if self.are_alike else min(self.player + self.shown, self.dealer)

    def seconds(self, deck: Deck, situations: int, thresholds: int) -> float:
        """Estimates the time. It grows fast once the sets are too many to hold."""
        sets = sum(comb(deck.size, size) for size in range(self.largest_set + 1))
        dealers = hands_listed(deck, self.dealer)
        subsets = thresholds * (dealers * 2**self.dealer + situations * 2**self.player)
        seconds: float = SECONDS_A_SET * sets + SECONDS_A_HAND * (dealers + situations) + SECONDS_A_SUBSET * subsets
        return seconds * max(1.0, sets / MAX_SETS) ** 2


class DealerHands:
    """Every hand that the dealer can have, lined up by strength."""

    def __init__(self, deck: Deck, sizes: Sizes, strengths: Strengths) -> None:
        """`strengths` are those of the deck's listed hands."""
        self._sizes = sizes
        self._slots = slots_of_sets(deck, sizes.largest_set)
        hands, weights = listed_hands(deck, sizes.dealer)
        rising = np.argsort(strengths, kind="stable")
        self._line = hands[rising], weights[rising].astype(np.uint8), strengths[rising]

    def under(self, thresholds: Strengths, players: Hands, as_dealers: Strengths, upcards: Hands) -> NDArray[np.int32]:
        """Counts by [hand, upcards] the dealer hands under the hand's threshold that can be dealt with those cards.

        `as_dealers` has the strength that each hand would have as the dealer's, where the two are of one size.
        `upcards` has a row for each hand, or one row for all. The count is 0 where they share a card with the hand.
        """
        under = np.zeros((len(players), upcards.shape[1]), np.int32)
        if not len(players) or thresholds.max() <= self._line[-1][0]:
            return under
        rising = np.argsort(thresholds, kind="stable")
        shown = upcards[rising] if len(upcards) > 1 else np.broadcast_to(upcards, under.shape)
        numbering, slot_of, members = self._slots
        sweep = _subset_sweep.SubsetSweep(numbering, self._sizes.largest_set, slot_of, members, *self._line)
        sweep.count_under(thresholds[rising], players[rising], shown, self._sizes.shown, under)
        under[rising] = under.copy()
        if self._sizes.are_alike:
            under[:, 0] += (as_dealers < thresholds) * np.int32((-1) ** self._sizes.player)
        return under
