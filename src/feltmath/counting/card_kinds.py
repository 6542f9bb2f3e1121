"""Deals by kind of card, in place of card by card. Cards are of one kind if no hand can tell them apart.

With the hole cards known, a suit in which no flush can come makes no difference. So the cards of one rank in all such
suits are one kind, and a deal of kinds stands for all the deals of cards that have those kinds.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import BITS_BY_CARD, Counts, Hands
from feltmath.model.cards import JOKER, SUITS
from feltmath.model.decks import Deck

Kinds = NDArray[np.uint8]  # by [deal, card], in the order of dealing
NO_KIND = 255


class CardKinds(NamedTuple):
    """The cards that are left after one hole, sorted into kinds."""

    of_card: NDArray[np.uint8]  # by a card's number
    sizes: NDArray[np.int8]  # by kind
    members: Hands  # by [kind, place]; 0 past the kind's last card

    @classmethod
    def after(cls, hole: Sequence[int], live_suits: Sequence[int], deck: Deck, most_dealt: int) -> "CardKinds":
        by_kind: dict[tuple[int, int], list[int]] = {}
        for card in deck.cards:
            rank, suit = divmod(card, len(SUITS))
            members = by_kind.setdefault((rank, suit if suit in live_suits and card < JOKER else -1), [])
            if card not in hole:
                members.append(card)
        of_card = np.full(len(BITS_BY_CARD), NO_KIND, np.uint8)
        bits = np.zeros((len(by_kind), max(len(SUITS), most_dealt)), np.uint64)
        for kind, members in enumerate(by_kind.values()):
            of_card[members] = kind
            bits[kind, : len(members)] = BITS_BY_CARD[members]
        return cls(of_card, np.count_nonzero(bits, axis=1).astype(np.int8), bits)


class Listing(NamedTuple):
    """Every way to deal some piles by kind, as if there were no end of each kind."""

    kinds: Kinds
    earlier_alike: Kinds  # how many of the deal's earlier cards have the same kind
    orders: NDArray[np.int32]  # by deal: those that its cards can be put in, within their piles, and keep their kinds

    def ways(self, left: NDArray[np.int8]) -> NDArray[np.int32]:
        """Counts the deals of real cards for each of these deals, given how many are `left` by [..., kind]."""
        ordered = np.ones((*left.shape[:-1], len(self.kinds)), np.int32)
        for kinds, earlier in zip(self.kinds.T, self.earlier_alike.T, strict=True):
            ordered *= np.maximum(left[..., kinds] - earlier.astype(np.int8), 0)
        return ordered // self.orders

    def cards(self, kinds: CardKinds) -> Hands:
        """Gives a real deal for each, by [deal, card]. A card is 0 where its kind has run out."""
        return np.asarray(kinds.members[self.kinds, self.earlier_alike])


@lru_cache(maxsize=256)
def listing_of(kinds: int, piles: tuple[int, ...]) -> Listing:
    """Lists the deals of piles of these sizes. The last pile changes fastest, and a pile's kinds rise."""
    sets = [list(combinations_with_replacement(range(kinds), cards)) for cards in piles]
    indexes = np.indices([len(each) for each in sets]).reshape(len(sets), prod(map(len, sets)))
    parts = [np.array(each, np.uint8)[own] for each, own in zip(sets, indexes, strict=True)]
    dealt = np.hstack(parts) if piles else np.zeros((1, 0), np.uint8)
    orders = np.ones(len(dealt), np.int32)
    for part in parts:
        orders *= (1 + earlier_alike(part)).prod(axis=1, dtype=np.int32)
    return Listing(dealt, earlier_alike(dealt), orders)


def earlier_alike(dealt: Kinds) -> Kinds:
    earlier = np.zeros_like(dealt)
    for first, second in product(range(dealt.shape[1]), repeat=2):
        if first < second:
            earlier[:, second] += dealt[:, first] == dealt[:, second]
    return earlier


def places_in(kinds: int, pile: Kinds) -> Counts:
    """Gives the place of each deal of one pile in that pile's listing."""
    digits = kinds ** np.arange(pile.shape[1])[::-1]
    return np.searchsorted(listing_of(kinds, (pile.shape[1],)).kinds @ digits, np.sort(pile, axis=1) @ digits)
