"""The arrays that the kernels take. ext/cards.pxd draws their bit layouts."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache, reduce
from itertools import permutations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _hands
from feltmath.model.cards import ACE, DECK, JOKER, LOW_ACE, MAX_JOKERS, RANKS, SUITS, TOP_ACE
from feltmath.model.deal import Pile
from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.model.rankings import CATEGORY_SHIFT

Hands = NDArray[np.uint64]
Strengths = NDArray[np.uint32]
Counts = NDArray[np.int64]
Values = NDArray[Any]  # whole numbers: of 64 bits where those are enough, and Python's where they are not
Truths = NDArray[np.bool_]
Column = NDArray[np.integer] | Truths
Tables = bytearray
Dealt = Mapping[Pile, Hands]  # each pile's cards in some rounds, which come in the same order for every pile

SUIT_BITS = 16  # from one holding of a hand to the next
WHOLE_SUIT = (1 << len(RANKS)) - 1  # the holding that has every rank
FACE_BITS = 4  # for each face value in a strength
BYTES_IN_A_HAND = 8
MAX_KEYS = 1 << 20  # in alike_in

SUIT_PERMUTATIONS = [list(order) for order in permutations(range(len(SUITS)))]
# By a card's number, jokers included.
BITS_BY_CARD = np.array(
    [1 << (SUIT_BITS * (card % len(SUITS)) + card // len(SUITS)) for card in range(DECK + MAX_JOKERS)], np.uint64
)
CARD_BITS = BITS_BY_CARD[:DECK]
JOKER_BITS = BITS_BY_CARD[DECK:].sum()
# The number of cards in each holding.
HOLDING_SIZES = (
    np.unpackbits(np.arange(WHOLE_SUIT + 1, dtype=np.uint16).view(np.uint8))
    .reshape(-1, SUIT_BITS)
    .sum(axis=1, dtype=np.int64)
)


def hand_of(cards: Iterable[int], deck: Deck = STANDARD_DECK) -> Hands:
    """Gives an array that holds just this hand."""
    return hands_of(np.array([list(cards)], np.intp), deck)


def hands_of(cards: NDArray[np.integer], deck: Deck) -> Hands:
    """Turns card numbers, by [hand, card], into hands."""
    if not deck.is_a_shoe:
        return np.asarray(np.bitwise_or.reduce(BITS_BY_CARD[cards.T]))
    listed = np.zeros((len(cards), BYTES_IN_A_HAND), np.uint8)
    listed[:, : cards.shape[1]] = np.sort(cards, axis=1) + 1
    return listed.view("<u8").astype(np.uint64).ravel()


def card_rows(hands: Hands, cards: int, deck: Deck) -> NDArray[np.intp]:
    """Turns hands of so many cards into card numbers, by [hand, card]."""
    if deck.is_a_shoe:
        return hands.astype("<u8")[:, np.newaxis].view(np.uint8)[:, :cards].astype(np.intp) - 1
    return np.nonzero(hands[:, np.newaxis] & BITS_BY_CARD)[1].reshape(len(hands), cards)


def lowest_card(hands: Hands) -> Hands:
    """Keeps only the lowest bit of each hand."""
    return np.asarray(hands & (~hands + np.uint64(1)))


@cache
def cards_of(deck: Deck) -> Hands:
    """Gives each card of one pack as a hand."""
    return np.asarray(BITS_BY_CARD[list(deck.cards)])


def every_set(rising_cards: Hands, size: int) -> Hands:
    """Lists every set of so many of these cards, in rising order of their bits."""
    sets = np.empty(comb(len(rising_cards), size), np.uint64)
    if len(sets):
        _hands.fill_every_set(rising_cards, size, sets)
    return sets


@lru_cache(maxsize=16)
def every_hand(cards: int, deck: Deck = STANDARD_DECK) -> Hands:
    return every_set(np.sort(cards_of(deck)), cards)


def from_packed(packed: NDArray[np.uint64], deck: Deck) -> Hands:
    """Converts the recount's hands, whose four holdings lie 13 bits apart, clubs lowest, with the jokers above."""
    if deck.is_a_shoe:
        return packed
    hands = np.zeros_like(packed)
    for suit in range(len(SUITS)):
        holding = packed & np.uint64(WHOLE_SUIT << (len(RANKS) * suit))
        hands |= holding << np.uint64((SUIT_BITS - len(RANKS)) * suit)
    for joker in range(JOKER, JOKER + deck.jokers):
        hands |= (packed >> np.uint64(joker) & np.uint64(1)) * BITS_BY_CARD[joker]
    return hands


def cards_in(hand: int, deck: Deck = STANDARD_DECK) -> tuple[int, ...]:
    """Gives the numbers of a hand's cards, highest first."""
    if deck.is_a_shoe:
        return tuple(byte - 1 for byte in hand.to_bytes(BYTES_IN_A_HAND, "big") if byte)
    cards = []
    while hand:
        bit = hand.bit_length() - 1
        suit, rank = divmod(bit, SUIT_BITS)
        cards.append(4 * rank + suit)
        hand ^= 1 << bit
    return tuple(sorted(cards, reverse=True))


def count_among(hands: Hands, cards: Collection[int], deck: Deck) -> NDArray[np.uint8]:
    """Counts how many of each hand's cards are among these."""
    if deck.is_a_shoe:
        is_among = np.isin(np.arange(-1, len(BITS_BY_CARD)), list(cards))
        return np.asarray(is_among[hands[:, np.newaxis].view(np.uint8)].sum(axis=1, dtype=np.uint8))
    counts = np.empty(len(hands), np.uint8)
    _hands.count_among(hands, int(BITS_BY_CARD[list(cards)].sum()), counts)
    return counts


def upcard_ranks(upcards: Hands) -> Counts:
    """Gives each upcard's rank, which is 0 for a deuce and 13 for a joker. An upcard is a hand of one card."""
    _, bit_lengths = np.frexp(upcards.astype(np.float64))
    return (bit_lengths.astype(np.int64) - 1) % SUIT_BITS


def rounds_in(dealt: Dealt) -> int:
    return len(next(iter(dealt.values())))


def together(dealt: Dealt, piles: Iterable[Pile]) -> Hands:
    """Joins the cards of some piles, round by round. With no piles, every hand is empty."""
    cards = [dealt[pile] for pile in piles]
    return reduce(np.bitwise_or, cards) if cards else np.zeros(rounds_in(dealt), np.uint64)


def upcards_in(dealt: Dealt) -> Hands | None:
    return next((cards for pile, cards in dealt.items() if pile.is_an_upcard), None)


def holdings_of(hands: Hands) -> NDArray[np.uint16]:
    """Gives the ranks held, by [hand, suit]."""
    if np.bitwise_or.reduce(hands, axis=None) & JOKER_BITS:
        hands = hands & ~JOKER_BITS
    return np.ascontiguousarray(hands).view(np.uint16).reshape(-1, len(SUITS))


def faces_of(strengths: Strengths) -> NDArray[np.uint8]:
    """Gives the face values by [hand, place], the weightiest first. An ace is always 14, and an unused place is 0."""
    shifts = np.arange(CATEGORY_SHIFT - FACE_BITS, -1, -FACE_BITS, dtype=np.uint32)
    faces = (strengths >> shifts[:, None]).astype(np.uint8) & np.uint8((1 << FACE_BITS) - 1)
    faces[(faces == LOW_ACE) | (faces == TOP_ACE)] = ACE
    return faces.T


def with_suits_permuted(hands: Hands, suits: list[int]) -> Hands:
    """Gives the same hands with their four suits put in another order. A joker stays as it is."""
    permuted = np.ascontiguousarray(holdings_of(hands)[:, suits]).view(np.uint64).ravel()
    return np.asarray(permuted | (hands & JOKER_BITS))


def indexes_in_runs(starts: Counts, lengths: Counts) -> Counts:
    """Lists the indexes of each run in turn. Runs of 2 from 5 and of 3 from 0 give 5, 6, 0, 1, 2."""
    before_each_run = lengths.cumsum() - lengths
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - before_each_run, lengths))


def with_suit_turned(hands: Hands, own_suits: Counts, suit: int) -> Hands:
    """Turns the suits of each hand round, so that its own suit becomes this one."""
    turned = hands.copy()
    for own in range(len(SUITS)):
        permutation = [(each + own - suit) % len(SUITS) for each in range(len(SUITS))]
        turned[own_suits == own] = with_suits_permuted(hands[own_suits == own], permutation)
    return turned


def alike_in(columns: list[Column]) -> tuple[Counts, Counts]:
    """Sorts rows into kinds that agree in every column. Gives one row of each kind, and each row's kind."""
    keys = np.zeros(len(columns[0]), np.int64)  # each column that varies adds a digit
    kinds = 1  # that the keys could tell apart so far
    for column in columns:
        least, most = int(column.min()), int(column.max())
        if least < most:
            if kinds * (most + 1) > MAX_KEYS:  # make room by numbering only the keys that occur
                distinct, keys = np.unique(keys, return_inverse=True)
                kinds = len(distinct)
            keys *= most + 1
            keys += column
            kinds *= most + 1
    example_of = np.full(kinds, -1, np.int32)
    example_of[keys] = np.arange(len(keys), dtype=np.int32)
    occurring = np.flatnonzero(example_of >= 0)
    kind_of = np.empty(kinds, np.int64)
    kind_of[occurring] = np.arange(len(occurring))
    return example_of[occurring].astype(np.int64), kind_of[keys]


def subsets_of(hands: Hands, cards: int) -> Hands:
    """Lists each hand's subsets, by [hand, subset]. A subset's index has a bit for each card, from the lowest up."""
    subsets, rest = np.zeros((len(hands), 1), np.uint64), hands
    for _ in range(cards):
        card = lowest_card(rest)
        subsets, rest = np.hstack([subsets, subsets | card[:, np.newaxis]]), rest ^ card
    return subsets


def to_packed(hands: Hands, deck: Deck) -> NDArray[np.uint64]:
    """Converts hands of one pack to the recount's layout."""
    packed = np.zeros_like(hands)
    for suit in range(len(SUITS)):
        holding = hands & np.uint64(WHOLE_SUIT << (SUIT_BITS * suit))
        packed |= holding >> np.uint64((SUIT_BITS - len(RANKS)) * suit)
    for joker in range(JOKER, JOKER + deck.jokers):
        packed |= (hands & BITS_BY_CARD[joker] != 0) * np.uint64(1 << joker)
    return packed
