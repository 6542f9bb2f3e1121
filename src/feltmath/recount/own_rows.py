"""Classifies a main wager's hands where its tables have rows that are not phrases."""

from collections.abc import Sequence
from itertools import product
from math import prod

import numpy as np
from numpy.typing import NDArray

from feltmath.model.deal import View
from feltmath.model.rankings import DEFAULT
from feltmath.model.schedules import Rows
from feltmath.recount.classifier import MAX_CLASSIFICATIONS, PlainClassifier
from feltmath.recount.deck import Hands
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import Classification
from feltmath.recount.side_bets.bet import SideBet
from feltmath.recount.side_bets.evaluator import ClauseEvaluator
from feltmath.recount.side_bets.every_deal import harmless_permutations
from feltmath.recount.suit_classes import SUIT_PERMUTATIONS


def row_names(rows: Rows) -> list[str]:
    """Lists a table's rows as a classification numbers them."""
    return [*rows.by_name, DEFAULT, *(name for name, _ in rows.named)]


class NamedRowsClassifier(PlainClassifier):
    """In each table a hand takes the best paid of its phrase and the named hands that it fits."""

    def __init__(self, view: View, by_phrase: PlainClassifier, tables: Sequence[Rows]) -> None:
        self.ranking, self.cards, self.suits_named = by_phrase.ranking, by_phrase.cards, by_phrase.suits_named
        self._by_phrase, self._tables = by_phrase, tables
        bet = SideBet(view.piles, [clause for rows in tables for _, clause in rows.named], None, view.deck)
        self._evaluator = ClauseEvaluator(bet)
        self._asks_about_suits = len(harmless_permutations(bet)) < len(SUIT_PERMUTATIONS)
        # For each table: None to keep the phrase's row, or else the number of a named hand.
        choices = [[None, *range(len(rows.by_name) + 1, len(row_names(rows)))] for rows in tables]
        if len(by_phrase.classifications) * prod(map(len, choices)) > MAX_CLASSIFICATIONS:
            raise CannotRecount("the paytables tell too many kinds of hand apart")
        every_way = [
            Classification(category, tuple(row if own is None else own for row, own in zip(rows, named, strict=True)))
            for (category, rows), *named in product(by_phrase.classifications, *choices)
        ]
        indexes = {classification: index for index, classification in enumerate(dict.fromkeys(every_way))}
        self.classifications = tuple(indexes)
        self._indexes = np.array([indexes[classification] for classification in every_way], np.uint16)

    @property
    def names_suits(self) -> bool:
        return self._asks_about_suits or super().names_suits

    def classify(self, hands: Hands) -> NDArray[np.uint16]:
        by_phrase = self._by_phrase.classify(hands)
        # Every clause takes the piles together, so all the cards may lie in the first.
        answers = iter(
            self._evaluator.answers([hands, *[np.zeros(1, np.uint64)] * (len(self._evaluator.bet.piles) - 1)])
        )
        ways = by_phrase.astype(np.int64)
        for table, rows in enumerate(self._tables):
            if not rows.named:
                continue
            names, paid_first = row_names(rows), [*rows.by_pay, DEFAULT, None]
            taken = (each.rows[table] for each in self._by_phrase.classifications)
            places = np.array([paid_first.index(None if row is None else names[row]) for row in taken])[by_phrase]
            choices = np.zeros(len(hands), np.int64)
            for choice, (name, _) in enumerate(rows.named, 1):
                is_better = next(answers) & (paid_first.index(name) < places)
                places[is_better], choices[is_better] = paid_first.index(name), choice
            ways = ways * (len(rows.named) + 1) + choices
        return np.asarray(self._indexes[ways])
