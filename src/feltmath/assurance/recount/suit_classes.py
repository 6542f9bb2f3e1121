"""Suit symmetry. Sets of cards that differ only by a renaming of suits form a class.

A class is led by its one member whose holdings do not fall from clubs to spades.
"""

from itertools import permutations
from math import comb

import numpy as np
from numpy.typing import NDArray

from feltmath.assurance.recount.deck import DECK, HOLDINGS, RANKS, SUITS, Batch, Hands, batches
from feltmath.workers import Workers

SHIFTS = [np.uint64(len(RANKS) * suit) for suit in range(len(SUITS))]
RENAMINGS = list(permutations(range(len(SUITS))))


def leaders_among(hands: Hands) -> Hands:
    clubs, diamonds, hearts, spades = _holdings(hands)
    leaders: Hands = hands[(clubs <= diamonds) & (diamonds <= hearts) & (hearts <= spades)]
    return leaders


def class_sizes(hands: Hands) -> NDArray[np.uint8]:
    """The 24 renamings of suits, divided by the number that leave the hand as it is."""
    holdings = _holdings(hands)
    unchanged = np.zeros(len(hands), np.uint8)
    for renaming in RENAMINGS:
        unchanged += (holdings[list(renaming)] == holdings).all(axis=0)
    return np.uint8(len(RENAMINGS)) // unchanged


def own_slots(cards: int) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """The slot of each set of fewer than `cards` cards, and the members of each slot, with no symmetry."""
    sets = sum(comb(DECK, size) for size in range(cards))
    return np.arange(sets, dtype=np.int32), np.ones(sets, np.uint8)


def shared_slots(cards: int, workers: Workers) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """The same, with one slot to a class."""
    sets = [batch for size in range(cards) for batch in batches(size)]
    found = workers.map(lambda batch: leaders_among(batch.hands()), sets, "Finding suit classes")
    leaders = np.sort(np.concatenate(list(found)))

    def slots(batch: Batch) -> NDArray[np.int32]:
        leader = np.zeros(batch.size, np.uint64)
        for holding, shift in zip(np.sort(_holdings(batch.hands()), axis=0), SHIFTS, strict=True):
            leader |= holding.astype(np.uint64) << shift
        return np.searchsorted(leaders, leader).astype(np.int32)

    return np.concatenate(list(workers.map(slots, sets, "Filing subsets"))), class_sizes(leaders)


def _holdings(hands: Hands) -> NDArray[np.uint16]:
    """The ranks held, by [suit, hand]."""
    return np.stack([(hands >> shift).astype(np.uint16) & np.uint16(HOLDINGS - 1) for shift in SHIFTS])
