"""Sorts the hands of a main wager into classes, where its tables may have rows that are not phrases."""

from functools import lru_cache

import numpy as np

from feltmath.counting.arrays import Column, Hands, alike_in
from feltmath.counting.classifier import Classified, Classifier, RowsByRole, ranked_classifier, weakest_first
from feltmath.counting.clauses import Deals, RowReader, treats_suits_alike
from feltmath.model.clauses import atoms_in
from feltmath.model.deal import View
from feltmath.model.schedules import HandClass


class OwnRowsClassifier(Classifier):
    """Of the rows that a hand fits in a table, it takes the best paid."""

    def __init__(self, view: View, tables: RowsByRole) -> None:
        self._view, self._tables = view, dict(tables)
        self._ranked = ranked_classifier(view, tuple((role, rows.ranked) for role, rows in tables))
        self._readers = {role: RowReader(view, rows) for role, rows in tables if rows.named}
        self.named_suits = self._ranked.named_suits

    def codes(self, hands: Hands) -> list[Column]:
        return [*self._ranked.codes(hands), *self._fits(hands).values()]

    def classes_of(self, hands: Hands) -> Classified:
        ranked, indexes = self._ranked.classes_of(hands)
        fits = self._fits(hands)
        examples, kinds = alike_in([indexes, *fits.values()])
        classes = [
            self._class_of(ranked[indexes[example]], {row for row, holds in fits.items() if holds[example]})
            for example in examples.tolist()
        ]
        return weakest_first(classes, kinds)

    def _fits(self, hands: Hands) -> dict[tuple[str, str], Column]:
        """Says which hands fit each row that is not a phrase, by its table's role and its name."""
        first, *others = self._view.piles
        deals = Deals({first: hands} | dict.fromkeys(others, np.zeros_like(hands)))
        readers = self._readers.items()
        return {(role, name): each.holds(clause, deals) for role, each in readers for name, clause in each.rows.named}

    def _class_of(self, ranked: HandClass, fits: set[tuple[str, str]]) -> HandClass:
        rows = dict(ranked.rows)
        for role in self._readers:
            in_order = self._tables[role].by_pay
            rows[role] = next((row for row in in_order if (role, row) in fits or row == rows[role]), rows[role])
        name = ranked.name
        for row in dict.fromkeys(str(row) for role, row in rows.items() if row != ranked.row(role)):
            name = row if name == ranked.hands.name and row.endswith(f" {name}") else f"{name} as {row}"
        return ranked._replace(rows=tuple(rows.items()), name=name)


@lru_cache(maxsize=32)
def classifier_for(view: View, tables: RowsByRole) -> Classifier:
    return OwnRowsClassifier(view, tables) if has_own_rows(tables) else ranked_classifier(view, tables)


def has_own_rows(tables: RowsByRole) -> bool:
    return any(rows.named for _, rows in tables)


def own_rows_treat_suits_alike(view: View, tables: RowsByRole) -> bool:
    """Says whether the deck, and every row that is not a phrase, take no notice of which suit is which."""
    atoms = (atom for _, rows in tables for _, clause in rows.named for atom in atoms_in(clause))
    return view.deck.treats_suits_alike and all(map(treats_suits_alike, atoms))


def suits_are_alike(view: View, tables: RowsByRole) -> bool:
    names_a_suit = any(phrase.suit for _, rows in tables for phrase in rows.phrases)
    return own_rows_treat_suits_alike(view, tables) and not names_a_suit
