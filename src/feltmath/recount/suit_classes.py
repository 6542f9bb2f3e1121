"""Suit symmetry. Sets of cards that differ only by a suit permutation form a class.

A class's canonical hand is its one member whose holdings, read as numbers, do not fall from clubs to spades.
"""

from itertools import permutations
from math import comb

import numpy as np
from numpy.typing import NDArray

from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.recount.deck import (
    DECK,
    HOLDINGS,
    JOKERS,
    RANKS,
    SUIT_SHIFTS,
    SUITS,
    WHOLE_DECK,
    HandBatch,
    Hands,
    batches,
    holdings_of,
)
from feltmath.workers import Workers

SuitPermutation = tuple[int, ...]
SUIT_PERMUTATIONS = list(permutations(range(len(SUITS))))


def canonical_hands_among(hands: Hands) -> Hands:
    clubs, diamonds, hearts, spades = holdings_of(hands)
    canonical_hands: Hands = hands[(clubs <= diamonds) & (diamonds <= hearts) & (hearts <= spades)]
    return canonical_hands


def every_canonical_hand(cards: int, workers: Workers, deck: Deck = STANDARD_DECK) -> Hands:
    """Gives the canonical hand of each class of so many cards, in the order of their bits."""
    found = workers.map(
        lambda batch: canonical_hands_among(batch.hands()), batches(cards, deck=deck), "Finding suit classes"
    )
    return np.concatenate(list(found))


def to_canonical(hands: Hands) -> tuple[Hands, NDArray[np.uint8]]:
    """Gives each hand's canonical hand, and the index of a suit permutation that turns the hand into it."""
    canonical_hands = hands.copy()
    indexes = np.zeros(len(hands), np.uint8)
    holdings = holdings_of(hands)
    for index, permutation in enumerate(SUIT_PERMUTATIONS):
        clubs, diamonds, hearts, spades = (holdings[permutation.index(suit)] for suit in range(len(SUITS)))
        made_canonical = np.flatnonzero((clubs <= diamonds) & (diamonds <= hearts) & (hearts <= spades))
        canonical_hands[made_canonical] = with_suits_permuted(hands[made_canonical], permutation)
        indexes[made_canonical] = index
    return canonical_hands, indexes


def class_sizes(hands: Hands) -> NDArray[np.uint8]:
    """Gives the size of each hand's class: the 24 suit permutations, over the number that leave the hand as it is."""
    holdings = holdings_of(hands)
    unchanged = np.zeros(len(hands), np.uint8)
    for permutation in SUIT_PERMUTATIONS:
        unchanged += (holdings[list(permutation)] == holdings).all(axis=0)
    return np.uint8(len(SUIT_PERMUTATIONS)) // unchanged


def rotations(hands: Hands) -> list[Hands]:
    """Gives the hands four times: as they are, and with every card moved on by one suit, by two and by three."""
    whole_deck = np.uint64(WHOLE_DECK)
    moves = range(0, DECK, len(RANKS))
    return [(hands << np.uint64(move) | hands >> np.uint64(DECK - move)) & whole_deck for move in moves]


def with_suits_permuted(hands: Hands, permutation: SuitPermutation) -> Hands:
    """Moves the cards of each suit to the suit permutation[suit]."""
    moved = hands & np.uint64(JOKERS)
    for suit, new_suit in enumerate(permutation):
        moved |= ((hands >> SUIT_SHIFTS[suit]) & np.uint64(HOLDINGS - 1)) << SUIT_SHIFTS[new_suit]
    return moved


def own_slots(cards: int) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Gives the slot of each set of fewer than `cards` cards, and the size of each slot, with no slot shared."""
    sets = sum(comb(DECK, size) for size in range(cards))
    return np.arange(sets, dtype=np.int32), np.ones(sets, np.uint8)


def shared_slots(
    cards: int, workers: Workers, deck: Deck = STANDARD_DECK
) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Gives the slot of each set of fewer than `cards` cards, and the size of each slot, with one slot to a class."""
    sets = [batch for size in range(cards) for batch in batches(size, deck=deck)]
    found = workers.map(lambda batch: canonical_hands_among(batch.hands()), sets, "Finding suit classes")
    canonical_hands = np.sort(np.concatenate(list(found)))

    def slots(batch: HandBatch) -> NDArray[np.int32]:
        made_canonical = batch.hands() & np.uint64(JOKERS)
        for holding, shift in zip(np.sort(holdings_of(batch.hands()), axis=0), SUIT_SHIFTS, strict=True):
            made_canonical |= holding.astype(np.uint64) << shift
        return np.searchsorted(canonical_hands, made_canonical).astype(np.int32)

    return np.concatenate(list(workers.map(slots, sets, "Filing subsets"))), class_sizes(canonical_hands)
