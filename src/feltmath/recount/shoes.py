"""Every hand from several packs, dealt one card after another."""

from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model.decks import Deck
from feltmath.recount.deck import BITS_BY_NUMBER, RANKS, SUITS, Hands, hands_of, listed_cards
from feltmath.recount.lookup import Made, made_by, set_aside, strongest
from feltmath.recount.rankings import PlainRanking
from feltmath.recount.refusal import CannotRecount

MAX_HANDS = 5_000_000


class ShoeHands(NamedTuple):
    hands: Hands  # rising
    ordered_deals: NDArray[np.int64]  # the sequences of cards that give each

    def indexes_of(self, hands: Hands) -> NDArray[np.intp]:
        indexes = np.searchsorted(self.hands, hands).clip(max=len(self.hands) - 1)
        if not np.array_equal(self.hands[indexes], hands):
            raise CannotRecount("a hand cannot be dealt from these packs")
        return indexes


@lru_cache(maxsize=8)
def shoe_hands(deck: Deck, cards: int) -> ShoeHands:
    if comb(len(deck.copies) + cards - 1, cards) > MAX_HANDS:
        raise CannotRecount(f"there are too many different hands of {cards} cards from several packs")
    if not cards:
        return ShoeHands(np.zeros(1, np.uint64), np.ones(1, np.int64))
    fewer, ways = shoe_hands(deck, cards - 1)
    held = listed_cards(fewer, cards - 1)
    larger, larger_ways = [], []
    for card, copies in deck.copies.items():
        left = copies - (held == card).sum(axis=1)
        larger.append(hands_of(np.column_stack([held, np.full(len(held), card)])[left > 0], deck))
        larger_ways.append((ways * left)[left > 0])
    hands, indexes = np.unique(np.concatenate(larger), return_inverse=True)
    ordered_deals = np.zeros(len(hands), np.int64)
    np.add.at(ordered_deals, indexes, np.concatenate(larger_ways))
    return ShoeHands(hands, ordered_deals)


@lru_cache(maxsize=2)
def made_by_shoe_hands(ranking: PlainRanking, cards: int, ace_low: bool) -> tuple[Made, NDArray[np.intp]]:
    """Gives what each hand makes with its ranks or with its best suit, and which suit that is."""
    held = listed_cards(shoe_hands(ranking.deck, cards).hands, cards)
    is_aside = BITS_BY_NUMBER[held] & np.uint64(set_aside(ranking)) != 0
    wilds = is_aside.sum(axis=1) * (not ranking.deck.is_natural)
    ranks, suits = np.divmod(held, len(SUITS))

    def made_with(counted: NDArray[np.bool_], suited: bool) -> Made:
        copies = np.stack([(counted & (ranks == rank)).sum(axis=1, dtype=np.uint8) for rank in range(len(RANKS))], 1)
        made = np.empty((len(ranking.categories), len(held)), np.uint32)
        for count in np.unique(wilds).tolist():
            made[:, wilds == count] = made_by(ranking, copies[wilds == count], count, suited, ace_low)
        return made

    best, best_suits = made_with(np.zeros_like(is_aside), suited=True), np.zeros(len(held), np.intp)
    for suit in range(len(SUITS)):
        made = made_with(~is_aside & (suits == suit), suited=True)
        is_better = strongest(made) > strongest(best)
        best[:, is_better], best_suits[is_better] = made[:, is_better], suit
    return np.maximum(best, made_with(~is_aside, suited=False)), best_suits
