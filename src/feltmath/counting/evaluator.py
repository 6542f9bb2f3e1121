"""Evaluates hands: by lookup tables under a built-in ranking, and straight from the rules under any other."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _any_ranking, _flushes, _hands, _poker
from feltmath.counting.arrays import Counts, Hands, Strengths, Tables, holdings_of
from feltmath.counting.listing import listed_hands
from feltmath.model.cards import SUITS
from feltmath.model.rankings import Ranking, strength_from


class StrengthTables(NamedTuple):
    """A hand is worth the greatest of its four suits' entries and its ranks' entry. ext/ranking.pxd says why."""

    by_suit: Strengths
    by_ranks: Strengths


@dataclass(frozen=True, eq=False)
class Evaluator(ABC):
    ranking: Ranking
    cards: int

    @abstractmethod
    def strengths(self, hands: Hands) -> Strengths: ...

    @abstractmethod
    def best_suits(self, hands: Hands) -> Counts:
        """Of two suits that are as good, it gives the later."""

    @property
    @abstractmethod
    def every_strength(self) -> Strengths:
        """Lists the strengths in rising order. For the hands that a showdown can have, none is missing or extra."""


@dataclass(frozen=True, eq=False)
class RuleEvaluator(Evaluator):
    """Serves any deck and any ranking. ext/_any_ranking.pyx does the work."""

    kernel: _any_ranking.AnyRanking

    def made(self, hands: Hands, categories: Sequence[str] = ()) -> tuple[Strengths, NDArray[np.uint8]]:
        """Gives a row of strengths, then a row of the best hands in each of these categories; and the best suits."""
        strengths, suits = np.empty((1 + len(categories), len(hands)), np.uint32), np.empty(len(hands), np.uint8)
        self.kernel.evaluate(np.ascontiguousarray(hands), list(map(self.ranking.number, categories)), strengths, suits)
        return strengths, suits

    def strengths(self, hands: Hands) -> Strengths:
        (strengths,), _ = self.made(hands)
        return np.asarray(strengths)

    def best_suits(self, hands: Hands) -> Counts:
        _, suits = self.made(hands)
        return suits.astype(np.int64)

    @cached_property
    def every_strength(self) -> Strengths:
        return np.unique(self.strengths(listed_hands(self.ranking.deck, self.cards).hands))


@dataclass(frozen=True, eq=False)
class TableEvaluator(Evaluator):
    """Serves a built-in ranking. Its tables are built on first use."""

    tables: Tables

    def strengths(self, hands: Hands) -> Strengths:
        strengths = np.empty(len(hands), np.uint32)
        _hands.rank_hands(self.tables, hands, strengths)
        return strengths

    def best_suits(self, hands: Hands) -> Counts:
        spades_first = self.entries.by_suit[holdings_of(hands)[:, ::-1]]
        return np.asarray(len(SUITS) - 1 - spades_first.argmax(axis=1))

    def strength_indexes(self, hands: Hands) -> Counts:
        """Gives the index of each hand's strength in `every_strength`."""
        return self.renumbered.strengths(hands).astype(np.int64)

    @cached_property
    def entries(self) -> StrengthTables:
        return StrengthTables(*(np.frombuffer(column, np.uint32) for column in _hands.entries_of(self.tables)))

    def recoded(self, entries: StrengthTables) -> Tables:
        """Copies the tables, with these entries instead of their own."""
        return _hands.recoded(self.tables, *entries)

    @cached_property
    def renumbered(self) -> "TableEvaluator":
        """Gives an evaluator whose answers are indexes in `every_strength`."""
        indexes = (np.searchsorted(self.every_strength, column).astype(np.uint32) for column in self.entries)
        return TableEvaluator(self.ranking, self.cards, self.recoded(StrengthTables(*indexes)))

    @cached_property
    def every_strength(self) -> Strengths:
        listed = np.concatenate(self.entries)
        weakest = strength_from(self.ranking.number(self.ranking.possible(self.cards)[-1]), ())
        rising = np.sort(listed[listed >= weakest])
        is_new = np.append(True, rising[1:] != rising[:-1])
        return np.asarray(rising[is_new])


def evaluator_for(ranking: Ranking, cards: int, ace_low: bool = True) -> Evaluator:
    return table_evaluator(ranking, cards, ace_low) if ranking.is_built_in else rule_evaluator(ranking, cards, ace_low)


@lru_cache(maxsize=32)
def rule_evaluator(ranking: Ranking, cards: int, ace_low: bool = True) -> RuleEvaluator:
    return RuleEvaluator(ranking, cards, _any_ranking.AnyRanking(ranking, ace_low))


def table_evaluator(ranking: Ranking, cards: int, ace_low: bool = True, only: str | None = None) -> TableEvaluator:
    """With `only`, a hand has the best strength that its cards make in that one category, or 0."""
    allowed = [only] if only else [category.name for category in ranking.categories]
    return _evaluator(ranking, cards, ace_low, sum(1 << ranking.number(category) for category in allowed))


@lru_cache(maxsize=32)
def _evaluator(ranking: Ranking, cards: int, ace_low: bool, allowed: int) -> TableEvaluator:
    assert ranking.is_built_in
    if not ranking.by_length:
        tables = _poker.poker_tables(ranking.categories, cards, allowed)
    elif ranking.categories[0].run:
        tables = _flushes.straight_flush_tables(cards, ace_low, allowed)
    else:
        tables = _flushes.flush_tables(cards, ace_low, allowed)
    return TableEvaluator(ranking, cards, tables)
