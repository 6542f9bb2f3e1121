"""Cards as bits, and the combinations of the deck cut into batches.

A hand from several packs can hold a card twice. It is a list instead: the model's number of each card, plus 1, in a
byte of its own, rising from the lowest byte.
"""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model.cards import JOKER, MAX_JOKERS, card_name
from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.recount import _hands, _ranking

DECK = 52
RANKS = "23456789TJQKA"
SUITS = ("clubs", "diamonds", "hearts", "spades")
HOLDINGS = 1 << len(RANKS)  # a holding is the ranks that a hand has in one suit, a bit for each
BATCH = 1 << 18
CARD_BITS = {
    rank + suit[0]: 1 << (len(RANKS) * suit_number + rank_number)
    for suit_number, suit in enumerate(SUITS)
    for rank_number, rank in enumerate(RANKS)
}
SUIT_SHIFTS = [np.uint64(len(RANKS) * suit) for suit in range(len(SUITS))]
WHOLE_DECK = (1 << DECK) - 1
CARDS_OF_SUIT = tuple((HOLDINGS - 1) << int(shift) for shift in SUIT_SHIFTS)
CLUBS, DIAMONDS, HEARTS, SPADES = CARDS_OF_SUIT
CARDS_OF_COLOUR = (CLUBS | SPADES, DIAMONDS | HEARTS)
DEUCES = CARD_BITS["2c"] | CARD_BITS["2d"] | CARD_BITS["2h"] | CARD_BITS["2s"]

JOKERS = ((1 << MAX_JOKERS) - 1) << DECK
BITS_BY_NUMBER = np.array(
    [CARD_BITS[card_name(card)] if card < JOKER else 1 << card for card in range(DECK + MAX_JOKERS)], np.uint64
)

Hands = NDArray[np.uint64]


class HandBatch(NamedTuple):
    """Combinations that follow one another in the order of their bits."""

    first: int
    size: int
    deck: Deck

    def places(self) -> Hands:
        """Gives each combination with a bit for each card's place among the deck's cards."""
        hands = np.empty(self.size, np.uint64)
        _hands.fill_hands(self.first, hands)
        return hands

    def hands(self) -> Hands:
        places = self.places()
        if len(self.deck.faces) == len(RANKS):  # no card is missing, so each card's bit is its place
            return places
        hands = np.zeros_like(places)
        for place, card in enumerate(cards_of(self.deck)):
            hands |= (places >> np.uint64(place) & np.uint64(1)) * card
        return hands


@cache
def cards_of(deck: Deck) -> Hands:
    """Gives the bit of each card of one pack, rising."""
    return np.sort(BITS_BY_NUMBER[list(deck.cards)])


def places_of(hands: Hands, deck: Deck) -> Hands:
    """Gives each hand with a bit for each card's place among the deck's cards."""
    if len(deck.faces) == len(RANKS):
        return hands
    places = np.zeros_like(hands)
    for place, card in enumerate(cards_of(deck)):
        places |= (hands & card != 0) * np.uint64(1 << place)
    return places


def hands_of(cards: NDArray[np.integer], deck: Deck) -> Hands:
    """Turns the model's card numbers, by [hand, card], into hands."""
    if not deck.is_a_shoe:
        return np.asarray(np.bitwise_or.reduce(BITS_BY_NUMBER[cards.T]))
    hands = np.zeros(len(cards), np.uint64)
    for place, card in enumerate(np.sort(cards, axis=1).T):
        hands |= (card.astype(np.uint64) + np.uint64(1)) << np.uint64(8 * place)
    return hands


def listed_cards(hands: Hands, cards: int) -> NDArray[np.intp]:
    """Gives the numbers of the cards in hands from several packs, by [..., card]."""
    shifts = np.arange(0, 8 * cards, 8, dtype=np.uint64)
    return (hands[..., np.newaxis] >> shifts & np.uint64(0xFF)).astype(np.intp) - 1


def count_among(hands: Hands, among: int, cards: int, deck: Deck) -> NDArray[np.uint8]:
    """Counts how many of each hand's cards are among those whose bits are given."""
    if not deck.is_a_shoe:
        return sizes_of(hands & np.uint64(among))
    is_among = BITS_BY_NUMBER & np.uint64(among) != 0
    return np.asarray(is_among[listed_cards(hands, cards)].sum(axis=-1, dtype=np.uint8))


@cache
def bits_of(cards: frozenset[int]) -> int:
    """Gives the bits of some cards that are known by the model's numbers."""
    return int(BITS_BY_NUMBER[list(cards)].sum())


def holdings_of(hands: Hands) -> NDArray[np.uint16]:
    """Gives the ranks held, by [suit, hand]."""
    return np.stack([(hands >> shift).astype(np.uint16) & np.uint16(HOLDINGS - 1) for shift in SUIT_SHIFTS])


def sizes_of(hands: Hands) -> NDArray[np.uint8]:
    """Counts the cards in each hand, in an array of the same shape."""
    sizes = np.empty(hands.size, np.uint8)
    _ranking.fill_sizes(hands.ravel(), sizes)
    return sizes.reshape(hands.shape)


def single_cards(hands: Hands, cards: int) -> list[Hands]:
    """Takes hands of so many cards apart, from the lowest bit up."""
    singles = []
    for _ in range(cards):
        without_the_lowest = hands & (hands - np.uint64(1))
        singles.append(hands ^ without_the_lowest)
        hands = without_the_lowest
    return singles


@cache
def holding_lengths() -> NDArray[np.uint8]:
    return np.array([holding.bit_count() for holding in range(HOLDINGS)], np.uint8)


def batches(cards: int, size: int = BATCH, deck: Deck = STANDARD_DECK) -> list[HandBatch]:
    """Cuts the combinations of so many cards into batches, which hold each of them once."""
    total = comb(deck.size, cards)
    return [HandBatch(_hand_after(start, cards), min(size, total - start), deck) for start in range(0, total, size)]


def every_hand(cards: int, deck: Deck = STANDARD_DECK) -> Hands:
    """Gives every combination of so many cards, in the order of their bits."""
    return np.concatenate([batch.hands() for batch in batches(cards, deck=deck)])


def _hand_after(earlier: int, cards: int) -> int:
    """Finds the combination that has `earlier` others before it."""
    hand = 0
    for card in reversed(range(DECK + MAX_JOKERS)):
        # comb(card, cards) combinations lie wholly below this card, and they come first.
        if cards and comb(card, cards) <= earlier:
            hand |= 1 << card
            earlier -= comb(card, cards)
            cards -= 1
    return hand
