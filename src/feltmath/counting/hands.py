"""Evaluates hands: one at a time as people type them, or an array in one call."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import total_ordering
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from feltmath.counting import _hands
from feltmath.counting.arrays import Strengths, hand_of
from feltmath.counting.evaluator import evaluator_for, table_evaluator
from feltmath.errors import CardError, OptionError
from feltmath.model.cards import DECK, SUITS, Cards, card_name, face_name
from feltmath.model.decks import read_cards
from feltmath.model.rankings import CATEGORY_SHIFT, Ranking, check_size, faces_in, ranking_named
from feltmath.workers import Workers

ROWS_PER_TASK = 1 << 18


@total_ordering
@dataclass(frozen=True)
class Hand:
    """An evaluated hand. The better hand is the greater; hands that tie are equal."""

    ranking: str
    strength: int = field(repr=False)
    category: str
    ranks: str  # of the cards that play, the weightiest first
    suit: str | None = field(compare=False)  # of a flush of any kind

    def __lt__(self, other: "Hand") -> bool:
        if not isinstance(other, Hand) or other.ranking != self.ranking:
            return NotImplemented
        return self.strength < other.strength

    def __str__(self) -> str:
        suit = f" of {self.suit}" if self.suit else ""
        return f"{self.category} ({'-'.join(self.ranks)}{suit})" if self.ranks else self.category


def evaluate(cards: Cards, ranking: str = "poker", *, ace_low: bool = True) -> Hand:
    """Finds the best hand that some cards make under a ranking.

    >>> str(evaluate("9h Ks 10s Jd Qc 6d 5c"))
    'straight (K-Q-J-T-9)'
    """
    chosen = ranking_named(ranking, ace_low)
    held = read_cards(cards)
    _check_hand_size(chosen, len(held))
    return evaluate_cards(held, chosen, ace_low)


def evaluate_cards(held: Sequence[int], chosen: Ranking, ace_low: bool) -> Hand:
    """Evaluates cards without checking how many there are, so they may be only the first few of a hand."""
    evaluator, hand = evaluator_for(chosen, len(held), ace_low), hand_of(held, chosen.deck)
    strength = int(evaluator.strengths(hand)[0])
    category = chosen.category_of(strength)
    ranks = "".join(map(face_name, faces_in(strength)))
    suit = None
    if chosen.category(category).suited:
        suit = SUITS[evaluator.best_suits(hand)[0]]
    return Hand(chosen.name, strength, category, ranks, suit)


def evaluate_many(
    hands: ArrayLike, ranking: str = "poker", *, ace_low: bool = True, threads: int | None = None
) -> Strengths:
    """Gives the strength of each row of an integer array, where a card is 4 * rank + suit (2c is 0, As is 51).

    >>> categories_of(evaluate_many([[0, 1, 2, 3, 51], [0, 4, 8, 12, 20]])).tolist()
    ['four of a kind', 'flush']
    """
    chosen = ranking_named(ranking, ace_low)
    given = _integer_rows(hands)
    _check_hand_size(chosen, given.shape[1])
    tables = table_evaluator(chosen, given.shape[1], ace_low).tables
    strengths = np.empty(len(given), np.uint32)

    def rank_from(start: int) -> None:
        rows = given[start : start + ROWS_PER_TASK]
        width = 4 if rows.itemsize == 2 else rows.itemsize  # the kernel takes cards of 1, 4 or 8 bytes
        # Read as unsigned, a negative number is out of range like any other.
        cards = np.ascontiguousarray(rows, f"={rows.dtype.kind}{width}").view(f"u{width}")
        if (bad := _hands.rank_cards(tables, cards, strengths[start:])) >= 0:
            raise CardError(_fault_in(rows[bad].tolist(), start + bad))

    list(Workers(threads).map(rank_from, range(0, len(given), ROWS_PER_TASK), "evaluating"))
    return strengths


def categories_of(strengths: ArrayLike, ranking: str = "poker") -> NDArray[np.str_]:
    """Gives the category name of each strength from `evaluate_many`."""
    names = [category.name for category in ranking_named(ranking).categories]
    given = np.asarray(strengths)
    if given.dtype.kind not in "iu":
        raise OptionError("these are not strengths from evaluate_many")
    indexes = (given >> CATEGORY_SHIFT).astype(int) - 1  # categories count from 1
    if (indexes < 0).any():
        raise OptionError("these are not strengths from evaluate_many")
    if (indexes >= len(names)).any():
        raise OptionError(f"these are not strengths under the {ranking} ranking")
    return np.asarray(np.array(names)[indexes])


def _check_hand_size(ranking: Ranking, cards: int) -> None:
    try:
        check_size(ranking, cards)
    except OptionError as error:
        raise CardError(str(error)) from None


def _integer_rows(hands: ArrayLike) -> NDArray[Any]:
    try:
        given = np.asarray(hands)
    except ValueError:
        raise CardError("every hand in an array must have the same number of cards") from None
    if given.ndim != 2 or given.dtype.kind not in "iu":
        raise CardError(f"expected a 2-D integer array, one hand a row, not {given.dtype} of shape {given.shape}")
    return given


def _fault_in(cards: list[int], row: int) -> str:
    for column, card in enumerate(cards):
        if not 0 <= card < DECK:
            return f"row {row}, column {column}: {card} is not a card number from 0 to 51"
    twice = next(card for card in cards if cards.count(card) > 1)
    return f"row {row}: {card_name(twice)} (card {twice}) appears twice"
