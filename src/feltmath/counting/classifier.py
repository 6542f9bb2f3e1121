"""Sorts hands into the classes that a wager's schedules treat alike.

Under a built-in ranking, a hand is its best suit and its ranks (ext/ranking.pxd). Each of those gets a small code,
which says all that the schedules can tell about it: the range that it ranks in, and any lower range that it also makes.
A grid then gives the class for each pair of codes, and the rules are asked only once for each square of the grid.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _hands
from feltmath.counting.arrays import Column, Counts, Hands, Strengths, Tables, alike_in, cards_of
from feltmath.counting.evaluator import StrengthTables, rule_evaluator, table_evaluator
from feltmath.model.cards import SUITS
from feltmath.model.deal import View
from feltmath.model.decks import Deck
from feltmath.model.phrases import HandRange
from feltmath.model.rankings import Ranking
from feltmath.model.schedules import HandClass, Rows, class_of, ranges_of

RowsByRole = tuple[tuple[str, Rows], ...]


class Classified(NamedTuple):
    classes: Sequence[HandClass]  # weakest first; some may hold no hand
    indexes: NDArray[np.integer]  # of each hand's class


class Classifier(ABC):
    named_suits: frozenset[str]

    @abstractmethod
    def classes_of(self, hands: Hands) -> Classified: ...

    @abstractmethod
    def codes(self, hands: Hands) -> list[Column]:
        """Hands that agree in these columns have the same class, unless a row names their suit."""

    def with_a_last_card(self, hands: Hands, cards_out: Hands, deck: Deck) -> tuple[Sequence[HandClass], Counts]:
        """Counts, by [hand, class], the cards that can complete each hand. `cards_out` has its own cards too."""
        rows, cards = np.nonzero((cards_out[:, np.newaxis] & cards_of(deck)) == 0)
        classes, indexes = self.classes_of(hands[rows] | cards_of(deck)[cards])
        counts = np.bincount(rows * len(classes) + indexes, minlength=len(hands) * len(classes))
        return classes, counts.reshape(len(hands), len(classes))


@dataclass(frozen=True, eq=False)
class TableClassifier(Classifier):
    cards: int
    classes: tuple[HandClass, ...]  # weakest first; some may hold no hand
    tables: Tables
    grid: NDArray[np.int32]  # by [suit code, rank code, suit]; with one suit only, unless a row names a suit
    named_suits: frozenset[str]
    suit_codes: Strengths  # of each holding

    def classify(self, hands: Hands) -> NDArray[np.int32]:
        """Gives the index of each hand's class."""
        classes = np.empty(len(hands), np.int32)
        _hands.classify_hands(self.tables, self.grid, hands, classes)
        return classes

    def classes_of(self, hands: Hands) -> Classified:
        return Classified(self.classes, self.classify(hands))

    def with_a_last_card(self, hands: Hands, cards_out: Hands, deck: Deck) -> tuple[Sequence[HandClass], Counts]:
        counts = np.zeros((len(hands), len(self.classes)), np.int32)
        _hands.count_last_card(self.tables, self.grid, hands, cards_out, counts)
        return self.classes, counts.astype(np.int64)

    def codes(self, hands: Hands) -> list[Column]:
        """Gives the number of each hand's square of the grid, whichever its suit."""
        squares = np.arange(self.grid[:, :, 0].size, dtype=np.int32).reshape(*self.grid.shape[:2], 1)
        return [replace(self, grid=squares).classify(hands)]


class RuleClassifier(Classifier):
    """Serves any deck and ranking. It finds the ranges that each hand makes, and asks the rules once for each set."""

    def __init__(self, view: View, by_role: RowsByRole) -> None:
        self._ranking, self._tables = view.ranking, dict(by_role)
        self._evaluator = rule_evaluator(view.ranking, view.cards, view.ace_low)
        self._ranges = ranges_of(view.ranking, view.cards, self._tables.values())
        self._starts = np.array([hands.weakest for hands in self._ranges], np.uint32)
        self._fallbacks = _fallbacks(self._tables, self._ranges)
        self.named_suits = _named_suits(self._tables)

    def codes(self, hands: Hands) -> list[Column]:
        return self._made(hands)[0]

    def classes_of(self, hands: Hands) -> Classified:
        numbers, suits = self._made(hands)
        examples, kinds = alike_in([*numbers, suits] if self.named_suits else numbers)
        classes = []
        for example in examples.tolist():
            made = frozenset(self._ranges[column[example] - 1] for column in numbers if column[example])
            suit = SUITS[suits[example]] if self.named_suits else None
            classes.append(_class_for(self._ranking, self._tables, made, suit))
        return weakest_first(classes, kinds)

    def _made(self, hands: Hands) -> tuple[list[Column], Column]:
        """Gives the numbers, from 1, of each hand's own range and of those that it may fall back on; and its suit."""
        strengths, suits = self._evaluator.made(hands, self._fallbacks)
        return [np.searchsorted(self._starts, row, side="right") for row in strengths], suits


def weakest_first(class_of_each_kind: Sequence[HandClass], kinds: NDArray[np.integer]) -> Classified:
    classes = sorted(dict.fromkeys(class_of_each_kind), key=lambda each: each.hands.weakest)
    index_of = {each: index for index, each in enumerate(classes)}
    return Classified(classes, np.array([index_of[each] for each in class_of_each_kind], np.int32)[kinds])


def ranked_classifier(view: View, tables: RowsByRole) -> Classifier:
    """Gives a classifier for tables whose rows are all phrases."""
    return table_classifier(view, tables) if view.ranking.is_built_in else _rule_classifier(view, tables)


@lru_cache(maxsize=32)
def _rule_classifier(view: View, tables: RowsByRole) -> RuleClassifier:
    return RuleClassifier(view, tables)


def table_classifier(view: View, tables: RowsByRole) -> TableClassifier:
    return _classifier(view.ranking, view.cards, view.ace_low, tables)


@lru_cache(maxsize=32)
def _classifier(ranking: Ranking, cards: int, ace_low: bool, by_role: RowsByRole) -> TableClassifier:
    tables = dict(by_role)
    ranges = ranges_of(ranking, cards, tables.values())
    evaluator = table_evaluator(ranking, cards, ace_low)
    fallbacks = _fallbacks(tables, ranges)
    entries = [evaluator.entries, *(table_evaluator(ranking, cards, ace_low, only).entries for only in fallbacks)]
    # The best suit is the one with the greatest code, so suit codes must rise with strength.
    suit_codes, by_suit = _codes([each.by_suit for each in entries], ranges, rising=True)
    rank_codes, by_ranks = _codes([each.by_ranks for each in entries], ranges, rising=False)
    named_suits = _named_suits(tables)
    suits = SUITS if named_suits else (None,)

    @cache
    def class_for(made: frozenset[HandRange], suit: str | None) -> HandClass:
        return _class_for(ranking, tables, made or frozenset(ranges[:1]), suit)  # no real hand makes nothing

    squares = [class_for(one | other, suit) for one, other, suit in product(by_suit, by_ranks, suits)]
    classes, indexes = weakest_first(squares, np.arange(len(squares)))
    grid = indexes.astype(np.int32).reshape(len(by_suit), len(by_ranks), len(suits))
    coded = evaluator.recoded(StrengthTables(suit_codes, rank_codes))
    return TableClassifier(cards, tuple(classes), coded, grid, named_suits, suit_codes)


def _class_for(ranking: Ranking, tables: Mapping[str, Rows], made: frozenset[HandRange], suit: str | None) -> HandClass:
    best, *also = sorted(made, key=lambda hands: -hands.weakest)
    return class_of(tables, best, also, suit if ranking.category(best.category).suited else None)


def _named_suits(tables: Mapping[str, Rows]) -> frozenset[str]:
    return frozenset(phrase.suit for rows in tables.values() for phrase in rows.phrases if phrase.suit)


def _fallbacks(tables: Mapping[str, Rows], ranges: list[HandRange]) -> list[str]:
    """Finds the categories whose rows a stronger hand may fall back on, because it has no row of its own."""
    found = set()
    for rows in tables.values():
        strongest = max((hands.weakest for hands in ranges if rows.own_row(hands) is None), default=0)
        found |= {row.hands.category for row in rows.phrases if not row.or_better and row.hands.beyond <= strongest}
    return sorted(found)


def _codes(
    columns: list[Strengths], ranges: list[HandRange], rising: bool
) -> tuple[Strengths, list[frozenset[HandRange]]]:
    """Gives a code for each entry of a table, and the ranges that each code makes. Code 0 makes none.

    The first column has each entry's best strength, and the others its best in each category to fall back on.
    """
    used = np.flatnonzero(columns[0])
    starts = np.array([hands.weakest for hands in ranges], np.uint32)
    # By [column, entry]: the number of the range that it is in, counted from 1, or 0 for none.
    made = np.stack([np.searchsorted(starts, column[used], side="right") for column in columns]).astype(np.uint16)
    order = np.lexsort([*made, columns[0][used]] if rising else made)
    made = made[:, order]
    is_new = np.ones(len(used), bool)
    is_new[1:] = (made[:, 1:] != made[:, :-1]).any(axis=0)
    codes = np.zeros(len(columns[0]), np.uint32)
    codes[used[order]] = is_new.cumsum()
    meanings: list[frozenset[HandRange]] = [frozenset()]
    for numbers in made[:, is_new].T.tolist():
        meanings.append(frozenset(ranges[number - 1] for number in numbers if number))
    return codes, meanings
