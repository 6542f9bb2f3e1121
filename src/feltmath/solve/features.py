"""What a person can tell at a glance about the cards seen so far. Strategies and their charts speak in these."""

from collections.abc import Iterable

import numpy as np

from feltmath.counting.arrays import HOLDING_SIZES, Counts, Hands, count_among, hand_of, holdings_of
from feltmath.model.cards import DEUCE
from feltmath.model.deal import View
from feltmath.model.decks import Deck
from feltmath.model.rankings import printed_face


def _mask(faces: Iterable[int]) -> int:
    """Gives these faces as the bits of one suit's holding."""
    return sum(1 << (printed_face(face) - DEUCE) for face in faces)


def cards_among(hands: Hands, faces: Iterable[int]) -> Counts:
    """Counts the cards in each hand that have one of these ranks."""
    return np.asarray(HOLDING_SIZES[holdings_of(hands) & _mask(faces)].sum(axis=1))


def suit_lengths(hands: Hands) -> Counts:
    """Counts the cards by [hand, suit]."""
    return np.asarray(HOLDING_SIZES[holdings_of(hands)])


def suits_held(hands: Hands) -> Counts:
    return np.asarray(np.count_nonzero(holdings_of(hands), axis=1))


def straights_open(hands: Hands, view: View, to_come: int) -> Counts:
    """Counts the different straights that the cards to come can make: two for 5-6-7-8, and one for 5-6-7-9."""
    deck, length = view.deck, view.ranking.cards[0]
    ranks = np.bitwise_or.reduce(holdings_of(without_wild_cards(hands, deck)), axis=1)
    can_be_filled = to_come + wild_cards_in(hands, deck)
    straights = map(_mask, view.ranking.runs(length))
    can_be_made = (length - HOLDING_SIZES[ranks & straight] <= can_be_filled for straight in straights)
    return sum(can_be_made, np.zeros(len(hands), np.int64))


def wild_cards_in(hands: Hands, deck: Deck) -> Counts:
    return count_among(hands, deck.wild_cards, deck).astype(np.int64)


def without_wild_cards(hands: Hands, deck: Deck) -> Hands:
    return hands & ~hand_of(deck.wild_cards)[0] if deck.wilds else hands
