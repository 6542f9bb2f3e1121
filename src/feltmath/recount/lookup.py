"""What the kernels' lookup tables are filled from.

A hand makes a suited category with the holding of one suit, and any other with its pattern of ranks. There are few
enough holdings and patterns to rank each of them by the rules, so ranking a hand is looking up its four holdings and
its one pattern. Wild cards are set aside first, and there are tables for each number of them.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.recount import _ranking
from feltmath.recount.deck import HOLDINGS, JOKERS, RANKS, Hands, bits_of, holding_lengths, holdings_of, sizes_of
from feltmath.recount.patterns import Patterns, patterns_of
from feltmath.recount.rankings import (
    ACE,
    FACE_BITS,
    KING,
    LOW_ACE,
    TOP_ACE,
    CardPattern,
    PlainCategory,
    PlainRanking,
    written,
)
from feltmath.recount.refusal import CannotRecount

# The written faces of the best hand of each category, by [category, holding or pattern].
Made = NDArray[np.uint32]
NOT_MADE = 0
RUNS = (CardPattern.STRAIGHT, CardPattern.STRAIGHT_FLUSH, CardPattern.ROYAL_FLUSH)


class Lookup(NamedTuple):
    """An entry for each holding, and for each pattern unless only suits count."""

    by_holding: NDArray[np.uint32]
    by_pattern: NDArray[np.uint32] | None = None
    patterns: Patterns | None = None


class Makeup(NamedTuple):
    """What a hand is made of. A joker that is not wild is neither."""

    ordinary: int
    wilds: int


def set_aside(ranking: PlainRanking) -> int:
    """Gives the bits of the cards that have no rank and suit of their own."""
    return bits_of(ranking.deck.wild_cards) | JOKERS


def makeups(ranking: PlainRanking, cards: int) -> list[Makeup]:
    """Lists the makeup of a hand that has no card set aside, then one, and so on."""
    deck = ranking.deck
    most = min(cards, deck.jokers * deck.packs if deck.is_natural else deck.wilds)
    return [Makeup(cards - aside, 0 if deck.is_natural else aside) for aside in range(most + 1)]


def by_makeup(
    ranking: PlainRanking, cards: int, hands: Hands
) -> Iterator[tuple[Makeup, NDArray[np.intp] | slice, Hands]]:
    """Gives each makeup, with the indexes of the hands that have it and their ordinary cards."""
    every_makeup = makeups(ranking, cards)
    if len(every_makeup) == 1:
        yield every_makeup[0], slice(None), _checked(hands, cards)
        return
    aside = np.uint64(set_aside(ranking))
    counts = sizes_of(hands & aside)
    if counts.max(initial=0) >= len(every_makeup):
        raise CannotRecount("a hand has more wild cards than the deck")
    for count, makeup in enumerate(every_makeup):
        indexes = np.flatnonzero(counts == count)
        yield makeup, indexes, _checked(hands[indexes] & ~aside, makeup.ordinary)


def _checked(hands: Hands, cards: int) -> Hands:
    """Gives the hands as the kernels take them. A kernel must never meet a hand that its tables do not list."""
    hands = np.ascontiguousarray(hands)
    if not _ranking.all_hold(hands, cards, cards):
        raise CannotRecount(f"every hand must have {cards} cards")
    return hands


@lru_cache(maxsize=64)
def made_by_holdings(ranking: PlainRanking, ace_low: bool, makeup: Makeup) -> Made:
    holdings = np.flatnonzero(holding_lengths() <= makeup.ordinary)
    made = np.full((len(ranking.categories), HOLDINGS), NOT_MADE, np.uint32)
    made[:, holdings] = made_by(ranking, _copies_in(holdings.astype(np.uint64)), makeup.wilds, True, ace_low)
    return made


@lru_cache(maxsize=64)
def made_by_patterns(ranking: PlainRanking, makeup: Makeup) -> Made:
    return made_by(ranking, _copies_in(patterns_of(makeup.ordinary).examples), makeup.wilds, False, ace_low=True)


def _copies_in(hands: Hands) -> NDArray[np.uint8]:
    """Counts the cards by [hand, rank]."""
    ranks = np.arange(len(RANKS), dtype=np.uint16)
    return np.asarray((holdings_of(hands)[:, :, np.newaxis] >> ranks & 1).sum(axis=0, dtype=np.uint8))


def made_by(ranking: PlainRanking, copies: NDArray[np.uint8], wilds: int, suited: bool, ace_low: bool) -> Made:
    """Finds the best hand of each suited category, or of each other one, from the copies of each rank."""
    made = np.full((len(ranking.categories), len(copies)), NOT_MADE, np.uint32)
    for category, faces in zip(ranking.categories, made, strict=True):
        if category.suited != suited:
            continue
        if category.shape == CardPattern.FIVE_WILDS:
            faces[:] = written([ACE]) if wilds >= category.length else NOT_MADE
            continue
        is_only_an_ace = ranking.deck.joker_is_a_bug and not category.suited and category.shape not in RUNS
        substitutes = sum(1 << face for face in ([ACE] if is_only_an_ace else ranking.deck.faces))
        runs = _runs(ranking, category, ace_low)
        _ranking.fill_best_of_shape(copies, wilds, substitutes, category.shape, category.length, runs, faces)
    return made


def _runs(ranking: PlainRanking, category: PlainCategory, ace_low: bool) -> NDArray[np.uint32]:
    runs = ranking.runs(category.length, ace_low) if category.shape in RUNS else []
    if category.shape == CardPattern.ROYAL_FLUSH:
        runs = [run for run in runs if run[:2] == (ACE, KING)]
    needed = [sum(1 << (ACE if face in (LOW_ACE, TOP_ACE) else face) for face in run) for run in runs]
    return np.array([needed, list(map(written, runs))], np.uint32)


def strongest(made: Made) -> NDArray[np.uint32]:
    """Gives the strength of the best category that each makes."""
    strengths = np.zeros(made.shape[1], np.uint32)
    for number, faces in enumerate(made):
        strengths = np.where(faces == NOT_MADE, strengths, np.uint32(number << FACE_BITS) | faces)
    return strengths
