"""Seeded rounds from a shuffled deck."""

from collections.abc import Sequence

import numpy as np

from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.recount import _hands
from feltmath.recount.deck import BITS_BY_NUMBER, Hands, hands_of
from feltmath.recount.refusal import CannotRecount

SPARE_DRAWS = 256  # under one draw in 500,000 is made again, even from the largest shoe


def deal(seed: int, batch: int, rounds: int, piles: Sequence[int], deck: Deck = STANDARD_DECK) -> list[Hands]:
    """Deals piles of these sizes, and gives what each pile holds in each round.

    Each batch has its own random stream, so the rounds do not depend on which thread deals them.
    """
    if sum(piles) > deck.size or any(cards < 0 for cards in piles):
        raise CannotRecount(f"one deck cannot be dealt into piles of {tuple(piles)} cards")
    source = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(batch,)))
    draws = rounds * sum(piles) + SPARE_DRAWS  # of 32 bits, so two to a word
    words = source.random_raw(draws // 2).astype("<u8", copy=False)
    random = words.view("<u4").astype(np.uint32, copy=False)  # the low half of each word first
    new_deck = np.array(deck.cards, np.uint64)  # it runs 2c 2d 2h 2s 3c and so on. Seeded deals depend on that order.
    if not deck.is_a_shoe:
        dealt = np.empty((len(piles), rounds), np.uint64)
        _hands.fill_shuffled(random, BITS_BY_NUMBER[new_deck], np.array(piles, np.int32), dealt)
        return list(dealt)
    one_by_one = np.empty((sum(piles), rounds), np.uint64)
    _hands.fill_shuffled(random, new_deck, np.ones(sum(piles), np.int32), one_by_one)
    return [hands_of(cards.T, deck) for cards in np.split(one_by_one, np.cumsum(piles)[:-1])]
