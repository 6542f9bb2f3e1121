"""Finds the rows of a wager's tables that each deal takes, with the recount's evaluator."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model.deal import Pile, View
from feltmath.model.game import Wager
from feltmath.model.rankings import DEFAULT, Ranking
from feltmath.model.schedules import PAYTABLE, UNRANKED, Rows, piles_read
from feltmath.recount.classifier import PhraseClassifier, PlainClassifier
from feltmath.recount.deck import Hands
from feltmath.recount.own_rows import NamedRowsClassifier, row_names
from feltmath.recount.rankings import Qualifier
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import Classification, PlainRow
from feltmath.recount.side_bets.bet import RankedHand, SideBet
from feltmath.recount.side_bets.count import count_side_bet
from feltmath.recount.side_bets.evaluator import ClauseEvaluator
from feltmath.workers import Workers

Cards = Mapping[Pile, Hands]  # the same rounds in each


@contextmanager
def checking(wager: Wager) -> Iterator[None]:
    """Reports what the recount cannot cover as bad input, and names the wager. It is never passed over."""
    try:
        yield
    except CannotRecount as reason:
        raise wager.error(f"cannot be checked: {reason}") from None


def hands_in(cards: Cards, view: View) -> Hands:
    return reduce(np.bitwise_or, (cards[pile] for pile in view.piles))


def rounds_in(cards: Cards) -> int:
    any_pile = next(iter(cards.values()))
    return len(any_pile)


class HandRows(NamedTuple):
    category: str
    rows: Mapping[str, str | None]  # the row taken in each schedule, by its role
    lines: tuple[Mapping[str, str | None], ...] = ()  # where the player has several hands: the rows of each


class RowFinder(ABC):
    """Says which rows a deal takes, with the recount's evaluator."""

    possible_rows: Sequence[HandRows]
    method: str  # of `chances`, in words

    @abstractmethod
    def indexes(self, cards: Cards) -> NDArray[np.uint16]:
        """Gives each round's index in `possible_rows`."""

    @abstractmethod
    def chances(self, workers: Workers) -> list[tuple[HandRows, Fraction]]: ...


class RankedRowFinder(RowFinder):
    """The row finder of a wager on one hand: a main wager, or a side bet whose rows are all phrases."""

    method = "every hand visited, without symmetry"

    def __init__(self, view: View, tables: Mapping[str, Rows]) -> None:
        self.view = view
        self.classifier = _classifier(
            view.ranking, view.cards, view.ace_low, tuple(rows.ranked for rows in tables.values())
        )
        if any(rows.named for rows in tables.values()):
            self.classifier = NamedRowsClassifier(view, self.classifier, list(tables.values()))
        self._names = {role: row_names(rows) for role, rows in tables.items()}
        self.possible_rows = [
            HandRows(classification.category, self.rows(classification))
            for classification in self.classifier.classifications
        ]

    def rows(self, classification: Classification) -> dict[str, str | None]:
        taken = zip(self._names.items(), classification.rows, strict=True)
        return {role: None if row is None else names[row] for (role, names), row in taken}

    def indexes(self, cards: Cards) -> NDArray[np.uint16]:
        return self.classifier.classify(hands_in(cards, self.view))

    def chances(self, workers: Workers) -> list[tuple[HandRows, Fraction]]:
        counted = self.classifier.count(workers)
        total = sum(counted.values())
        return [(HandRows(each.category, self.rows(each)), Fraction(hands, total)) for each, hands in counted.items()]


class LinesRowFinder(RowFinder):
    """The row finder of a player who has several hands."""

    method = "every board dealt to each hole"

    def __init__(self, views: Sequence[View], tables: Mapping[str, Rows]) -> None:
        self.by_line = [RankedRowFinder(view, tables) for view in views]
        if len(self.by_line[0].possible_rows) ** len(views) > 2**16:
            raise CannotRecount("its hands can end in too many ways")
        self.possible_rows = [
            HandRows(" and ".join(each.category for each in hands), hands[0].rows, tuple(each.rows for each in hands))
            for hands in product(*(finder.possible_rows for finder in self.by_line))
        ]

    def indexes(self, cards: Cards) -> NDArray[np.uint16]:
        indexes = np.zeros(rounds_in(cards), np.uint16)
        for finder in self.by_line:
            indexes = indexes * np.uint16(len(finder.possible_rows)) + finder.indexes(cards)
        return indexes

    def chances(self, workers: Workers) -> list[tuple[HandRows, Fraction]]:
        raise CannotRecount("several hands are counted only together with their decisions")


class NamedRowFinder(RowFinder):
    """The row finder of a wager that names hands of its own, or that is on the losing hand."""

    method = "its conditions counted again, by other means"

    def __init__(self, view: View, rows: Rows) -> None:
        self.piles = sorted(piles_read(view, rows), key=lambda pile: pile.name)
        self._paid_first = [*rows.names, None]  # a deal takes the earliest of these rows that it fits
        self._named = [name for name, _ in rows.named]
        self._by_classification = [HandRows(UNRANKED.category, {PAYTABLE: None})]  # the last is for no hand at all
        ranked = None
        if rows.phrases:
            by_phrase = RankedRowFinder(view, {PAYTABLE: Rows(rows.ranking, rows.phrases)})
            ranked = RankedHand(view, by_phrase.classifier)
            self._by_classification = [*by_phrase.possible_rows, *self._by_classification]
        self._evaluator = ClauseEvaluator(SideBet(self.piles, [clause for _, clause in rows.named], ranked, view.deck))
        self._categories = list(dict.fromkeys(each.category for each in self._by_classification))
        self.possible_rows = [
            HandRows(category, {PAYTABLE: row}) for category in self._categories for row in self._paid_first
        ]

    def indexes(self, cards: Cards) -> NDArray[np.uint16]:
        classifications, bits = self._evaluator.evaluate([cards[pile] for pile in self.piles])
        return self._indexes(classifications, bits)

    def chances(self, workers: Workers) -> list[tuple[HandRows, Fraction]]:
        counted = sorted(count_side_bet(self._evaluator, workers).items())
        total = sum(deals for _, deals in counted)
        classifications = np.array([classification for (classification, _), _ in counted], np.uint16)
        bits = np.array([bits for (_, bits), _ in counted], np.uint64)
        possible_rows = [self.possible_rows[index] for index in self._indexes(classifications, bits)]
        return [
            (hand_rows, Fraction(deals, total)) for hand_rows, (_, deals) in zip(possible_rows, counted, strict=True)
        ]

    def _indexes(self, classifications: NDArray[np.uint16], bits: NDArray[np.uint64]) -> NDArray[np.uint16]:
        """Turns what the evaluator found in each deal into an index in `possible_rows`."""
        row_of = np.array([self._paid_first.index(each.rows[PAYTABLE]) for each in self._by_classification])
        category_of = np.array([self._categories.index(each.category) for each in self._by_classification])
        rows = row_of[classifications]
        for bit, name in enumerate(self._named):
            fits = bits & np.uint64(1 << bit) != 0
            rows[fits] = np.minimum(rows[fits], self._paid_first.index(name))
        return np.asarray(category_of[classifications] * len(self._paid_first) + rows, np.uint16)


def row_finder_for(wager: Wager, paytable: str) -> RowFinder:
    """Gives a paytable's row finder. Paytables that name the same hands share one."""
    return _row_finder(wager.hands, tuple(wager.tables(wager.paytables[paytable]).items()), bool(wager.streets))


@lru_cache(maxsize=16)
def _row_finder(views: tuple[View, ...], by_role: tuple[tuple[str, Rows], ...], is_main: bool) -> RowFinder:
    tables = dict(by_role)
    if len(views) > 1:
        return LinesRowFinder(views, tables)
    (view,) = views
    if view.contest or (tables[PAYTABLE].named and not is_main):
        return NamedRowFinder(view, tables[PAYTABLE])
    return RankedRowFinder(view, tables)


@lru_cache(maxsize=16)
def _classifier(ranking: Ranking, cards: int, ace_low: bool, tables: tuple[Rows, ...]) -> PlainClassifier:
    def plain(rows: Rows) -> list[PlainRow]:
        named = list(map(PlainRow.of, rows.phrases))
        return [*named, PlainRow(DEFAULT)] if rows.has_default else named

    return PhraseClassifier(ranking, cards, ace_low, [plain(rows) for rows in tables])


def qualifier_of(wager: Wager) -> Qualifier:
    if wager.qualifier is None:
        raise CannotRecount("its showdown has no qualifier")
    return wager.qualifier.category, wager.qualifier.faces
