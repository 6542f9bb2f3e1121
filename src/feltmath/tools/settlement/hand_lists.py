"""Lists of hands that leave no shape of hand out. They rest only on the sizes of the hand and of a flush."""

from collections.abc import Iterator
from itertools import accumulate, combinations, combinations_with_replacement
from math import ceil, comb
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from feltmath.counting.arrays import alike_in, card_rows, count_among
from feltmath.counting.listing import hands_listed, listed_hands
from feltmath.model.cards import DECK, JOKER, RANKS, SUITS
from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.model.game import Game
from feltmath.recount.deck import hands_of
from feltmath.recount.row_finders import Cards

CardRows = NDArray[np.intp]  # card numbers, by [hand, card]

CARDS_IN_A_FLUSH = 5
FLUSH_SIZES = {2: "two", 3: "three", 4: "four", 5: "five"}
MAX_CARDS_FOR_PATTERNS = 7
MAX_HANDS_SORTED = 20_000_000


class HandList(NamedTuple):
    hands: CardRows
    words: str


def bits_by_pile(deals: CardRows, game: Game) -> Cards:
    """Turns deals that have the game's piles one after another into the hands that a row finder takes."""
    ends = accumulate(pile.cards for pile in game.piles)
    piles = zip(game.piles, ends, strict=True)
    return {pile: hands_of(deals[:, end - pile.cards : end], game.deck) for pile, end in piles}


def hands_to_try(
    cards: int, max_hands: int, random: Generator, flush: int = CARDS_IN_A_FLUSH, deck: Deck = STANDARD_DECK
) -> HandList:
    """Gives the finest list of up to `max_hands` hands, or else the coarsest. Each hand's cards are shuffled.

    `flush` is how many cards of a suit make one.
    """
    if deck == STANDARD_DECK:
        hands, words = _finest(cards, max_hands, random, flush)
    else:
        hands, words = _from_another_deck(cards, max_hands, random, deck)
    return HandList(random.permuted(hands, axis=1), words)


def _from_another_deck(cards: int, max_hands: int, random: Generator, deck: Deck) -> HandList:
    if hands_listed(deck, cards, by_suit_class=False) <= max_hands:
        return HandList(card_rows(listed_hands(deck, cards, by_suit_class=False).hands, cards, deck), "every hand")
    if cards > MAX_CARDS_FOR_PATTERNS or hands_listed(deck, cards) > MAX_HANDS_SORTED:
        places = random.random((max_hands, deck.size), np.float32).argsort(axis=1)[:, :cards]
        return HandList(np.array(deck.cards)[places], "shuffled hands, since there are too many patterns of ranks")
    hands = random.permutation(listed_hands(deck, cards).hands)
    ordinary = [card for card in deck.copies if card not in deck.wild_cards]
    by_rank = [[card for card in ordinary if card // len(SUITS) == rank] for rank in range(len(RANKS))]
    by_suit = [[card for card in ordinary if card % len(SUITS) == suit] for suit in range(len(SUITS))]
    longest = np.max([count_among(hands, suit, deck) for suit in by_suit], axis=0)
    examples, _ = alike_in([longest, *(count_among(hands, among, deck) for among in (deck.wild, *by_rank))])
    words = "every pattern of ranks with its longest suit at each length"
    return HandList(in_other_suits(card_rows(hands[examples], cards, deck), random, deck), words)


def _finest(cards: int, max_hands: int, random: Generator, flush: int) -> HandList:
    if comb(DECK, cards) <= max_hands:
        return HandList(np.array(list(combinations(range(DECK), cards))), "every hand")
    shortest = ceil(cards / len(SUITS))  # the fewest cards that the longest suit can have
    lengths = range(shortest, min(cards, len(RANKS)) + 1)
    holdings = np.concatenate([hands for length in lengths for hands in _holdings(cards, length, random)])
    holding_words = f"every holding of {shortest} or more cards in each suit"
    if cards > MAX_CARDS_FOR_PATTERNS:
        return HandList(holdings, f"{holding_words}, but not every pattern of ranks: there are too many")
    patterns = _patterns(cards)
    most_suited = _is_first_of_its_rank(patterns).sum(axis=1)  # one card of each different rank
    suited = [_suited(patterns[most_suited >= length], length, random) for length in lengths]
    suitings = "with its longest suit at each length"
    if len(holdings) + sum(map(len, suited)) > max_hands:
        can_flush = most_suited >= flush
        short = random.integers(shortest, np.minimum(most_suited, flush - 1), endpoint=True)
        long = random.integers(flush, most_suited[can_flush], endpoint=True)
        suited = [_suited(patterns, short, random), _suited(patterns[can_flush], long, random)]
        suitings = f"with and without {FLUSH_SIZES[flush]} of a suit"
    return HandList(np.concatenate([*suited, holdings]), f"every pattern of ranks {suitings}, and {holding_words}")


def in_other_suits(hands: CardRows, random: Generator, deck: Deck = STANDARD_DECK) -> CardRows:
    """Applies a random suit permutation to each hand."""
    ranks, suits = np.divmod(hands, len(SUITS))
    chosen = random.integers(len(deck.suit_permutations), size=(len(hands), 1))
    return np.where(hands >= JOKER, hands, ranks * len(SUITS) + np.array(deck.suit_permutations)[chosen, suits])


def _patterns(cards: int) -> CardRows:
    """Lists every pattern of ranks that so many cards can have, each with its ranks rising."""
    ranks = np.array(list(combinations_with_replacement(range(len(RANKS)), cards)))
    five_of_a_kind = (ranks[:, len(SUITS) :] == ranks[:, : -len(SUITS)]).any(axis=1)
    return np.asarray(ranks[~five_of_a_kind])


def _is_first_of_its_rank(patterns: CardRows) -> NDArray[np.bool_]:
    return np.asarray(np.diff(patterns, axis=1, prepend=-1) != 0)


def _suited(patterns: CardRows, longest: int | NDArray[np.int64], random: Generator) -> CardRows:
    """Gives suits to patterns of ranks, so that `longest` of the cards, chosen at random, share a suit.

    The other cards take the other suits in turn, so no card comes twice.
    """
    sort_keys = random.random(patterns.shape)  # the cards with the lowest keys take the longest suit
    starts_four_of_a_kind = patterns[:, :-3] == patterns[:, 3:]
    sort_keys[:, :-3][starts_four_of_a_kind] = -1  # four of a kind cannot do without that suit
    sort_keys[~_is_first_of_its_rank(patterns)] = np.inf
    in_longest = sort_keys.argsort(axis=1).argsort(axis=1) < np.reshape(longest, (-1, 1))
    suits = np.where(in_longest, 0, 1 + np.cumsum(~in_longest, axis=1) % (len(SUITS) - 1))
    return in_other_suits(patterns * len(SUITS) + suits, random)


def _holdings(cards: int, length: int, random: Generator) -> Iterator[CardRows]:
    """Yields, for each suit, hands with every choice of `length` ranks. The rest are spread over the other suits."""
    holdings = np.array(list(combinations(range(len(RANKS)), length)))
    turns, other_suits = np.divmod(np.arange(cards - length), len(SUITS) - 1)
    for suit in range(len(SUITS)):
        shuffled = random.random((len(holdings), len(SUITS) - 1, len(RANKS))).argsort(axis=2)
        others = shuffled[:, other_suits, turns] * len(SUITS) + (suit + 1 + other_suits) % len(SUITS)
        yield np.hstack([holdings * len(SUITS) + suit, others])
