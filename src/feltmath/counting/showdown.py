"""Counts, for everything that a player can see, the dealer hands that do not qualify, lose, tie and win.

ext/ledger.pxd explains situations, states and cells.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import ceil, comb

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _dead_cards, _flush_showdown, _pattern_showdown
from feltmath.counting.arrays import (
    CARD_BITS,
    SUIT_PERMUTATIONS,
    Counts,
    Hands,
    Strengths,
    every_hand,
    faces_of,
    indexes_in_runs,
)
from feltmath.counting.census import suit_classes
from feltmath.counting.evaluator import TableEvaluator, table_evaluator
from feltmath.counting.upcards import Upcards
from feltmath.model.cards import DECK, SUITS
from feltmath.model.rankings import CATEGORY_SHIFT, Ranking
from feltmath.workers import Workers

# The rows of `ShowdownCounts.cells`. The last three are each no qualify, win, tie.
STATES, WEIGHT = 0, 1
TOTAL, LEAST, MOST = slice(2, 5), slice(5, 8), slice(8, 11)
LEDGER_ROWS = MOST.stop
RESULT_COLUMNS = 3  # no qualify, win and tie. The player loses to all the other dealer hands.
STATE_COLUMNS = 1 + RESULT_COLUMNS  # a listed state is its weight and its outcomes
NOT_LISTED = -1
MAX_STATES_FOR_A_PATTERN = 34  # unsuited; for each set of five ranks in the upcards' suit; and one to spare

# By [suit, face value]; no card where a strength has an unused place.
_CARDS_BY_FACE = np.pad(CARD_BITS.reshape(-1, len(SUITS)).T, ((0, 0), (2, 0)))

Rows = NDArray[np.int32]


@dataclass(frozen=True)
class ShowdownSituations:
    """One hand of each suit class, with every set of upcards, in the order of their cells."""

    hands: Hands
    upcards: Hands  # all 0 when the dealer shows no card
    weights: Counts
    cells: Counts


def examples_of(ranking: Ranking, strengths: Strengths, suit: int) -> Hands:
    """Gives the cards that play in a hand of each strength. A suited hand is in the given suit."""
    by_category = np.array([False, *(category.suited for category in ranking.categories)])  # they count from 1
    is_suited = by_category[strengths >> CATEGORY_SHIFT]
    hands = np.zeros(len(strengths), np.uint64)
    for place, faces in enumerate(faces_of(strengths).T):
        # Dealing the suits in turn gives equal ranks different suits, and makes no flush.
        hands |= np.where(is_suited, _CARDS_BY_FACE[suit][faces], _CARDS_BY_FACE[place % len(SUITS)][faces])
    return hands


class ShowdownCounts(ABC):
    """The ledger of one showdown: a cell for each strength of the player's hand and each sort of upcards."""

    tasks = 32

    def __init__(
        self, evaluator: TableEvaluator, dealer_cards: int, shown: int, qualifier: int, workers: Workers
    ) -> None:
        self.evaluator = evaluator
        self.shown = shown
        self.upcards = Upcards.of(evaluator.ranking, shown, qualifier)
        self.strengths = evaluator.every_strength
        dealers = table_evaluator(evaluator.ranking, dealer_cards).every_strength
        self.qualifier = int(dealers[np.searchsorted(dealers, qualifier)])  # the weakest real hand that qualifies
        self.width = self.upcards.sorts  # cells for each strength
        self.dealer_hands = comb(DECK - evaluator.cards - shown, dealer_cards - shown)
        self.cells = np.zeros((LEDGER_ROWS, len(self.strengths) * self.width), np.int64)
        self._rows = np.empty((0, STATE_COLUMNS), np.int32)  # the states that have been listed so far
        self._first_rows = np.full(self.cells.shape[1], NOT_LISTED)  # where each cell's states start among those
        step = self.width * ceil(len(self.strengths) / self.tasks)

        def fill_from(start: int) -> Rows:
            ledger = self.cells[:, start : start + step]
            return self._fill(start + np.arange(ledger.shape[1]), ledger, room=0)

        listed = list(workers.map(fill_from, range(0, self.cells.shape[1], step), "showdowns"))
        if any(len(states) for states in listed):
            self._keep(np.arange(self.cells.shape[1]), listed)

    @abstractmethod
    def _fill(self, cells: Counts, ledger: Counts, room: int) -> Rows:
        """Writes these cells in a ledger, and gives their states.

        `room` is how many states they have. Where it is 0, a subclass gives either all the states or none.
        """

    @abstractmethod
    def _fill_outcomes(self, strengths: Strengths, hands: Hands, upcards: Hands, outcomes: Rows) -> None:
        """Writes a row of outcomes for each hand. The hands come in rising order of strength."""

    def _fill_at_a_table(self, strengths: Strengths, dead: Hands, upcards: Hands, outcomes: Rows) -> None:
        """Writes the outcomes with the `dead` cards out of the deck. They and the strengths are by [deal, seat]."""
        raise NotImplementedError("this kernel cannot take cards out of the deck")

    def examples(self, suit: int) -> Hands:
        """Gives enough cards to classify a hand of each strength. A suited hand is in the given suit."""
        return examples_of(self.evaluator.ranking, self.strengths, suit)

    def counts_at_a_table(self, hands: Hands, upcards: Hands) -> Counts:
        """Counts the dealer's hands with every seat's cards out of the deck.

        `hands` is by [deal, seat], and so are the columns. The rows are no qualify, win, tie and lose.
        """
        cards = self.evaluator.cards
        seats = hands.shape[1]
        shown = int(upcards[0]).bit_count()
        outcomes = np.empty((*hands.shape, RESULT_COLUMNS), np.int32)
        strengths = self.evaluator.strengths(hands.ravel()).reshape(hands.shape)
        self._fill_at_a_table(strengths, hands.sum(axis=1), upcards, outcomes)
        counts = np.empty((RESULT_COLUMNS + 1, hands.size), np.int64)
        counts[:RESULT_COLUMNS] = outcomes.reshape(-1, RESULT_COLUMNS).T
        counts[RESULT_COLUMNS] = comb(DECK - seats * cards - shown, cards - shown) - counts[:RESULT_COLUMNS].sum(axis=0)
        return counts

    def cells_of(self, hands: Hands, upcards: Hands) -> Counts:
        return self.evaluator.strength_indexes(hands) * self.width + self.upcards.sorts_of(upcards)

    def states(self, cells: Counts) -> Counts:
        """Gives four rows (weight, no qualify, win, tie), with a column for each state of these rising cells."""
        new = cells[self._first_rows[cells] == NOT_LISTED]
        if len(new):
            ledger = np.zeros((LEDGER_ROWS, len(new)), np.int64)
            self._keep(new, [self._fill(new, ledger, room=int(self.cells[STATES, new].sum()))])
        rows = indexes_in_runs(self._first_rows[cells], self.cells[STATES, cells])
        return np.asarray(self._rows[rows].T.astype(np.int64, order="C"))

    def _keep(self, cells: Counts, states: list[Rows]) -> None:
        counts = self.cells[STATES, cells]
        self._first_rows[cells] = len(self._rows) + counts.cumsum() - counts
        self._rows = np.concatenate([self._rows, *states])

    def outcomes(self, hands: Hands, upcards: Hands) -> Counts:
        """Gives three rows (no qualify, win, tie), with a column for each hand. The other dealer hands win."""
        strengths = self.evaluator.strengths(hands)
        order = np.argsort(strengths)
        rows = np.empty((len(hands), RESULT_COLUMNS), np.int32)
        self._fill_outcomes(strengths[order], hands[order], upcards[order], rows)
        outcomes = np.empty((RESULT_COLUMNS, len(hands)), np.int64)
        outcomes[:, order] = rows.T
        return outcomes

    def situations_listed_for(self, cells: Counts) -> int:
        """Estimates how many situations `situations` would have to look through."""
        by_strength = self.cells[WEIGHT].reshape(-1, self.width)
        return int(by_strength[np.unique(cells // self.width)].sum()) // len(SUIT_PERMUTATIONS)

    def situations(self, cells: Counts) -> ShowdownSituations:
        """Lists everything that a player can see in the given cells, of which there must be some."""
        strengths = self.strengths[cells // self.width]
        is_wanted = np.zeros(self.cells.shape[1], bool)
        is_wanted[cells] = True
        hands, weights = suit_classes(self.evaluator, int(strengths.min()), int(strengths.max()))
        wanted = is_wanted.reshape(-1, self.width)[self.evaluator.strength_indexes(hands)].any(axis=1)
        hands, weights = hands[wanted], weights[wanted]
        upcards = np.zeros_like(hands)
        if self.shown:
            every_upcard = CARD_BITS if self.shown == 1 else every_hand(self.shown)
            rows, cards = np.nonzero((hands[:, None] & every_upcard) == 0)
            hands, weights, upcards = hands[rows], weights[rows], every_upcard[cards]
        owners = self.cells_of(hands, upcards)
        kept = np.flatnonzero(is_wanted[owners])
        kept = kept[np.argsort(owners[kept], kind="stable")]
        return ShowdownSituations(hands[kept], upcards[kept], weights[kept], owners[kept])

    def _fill_one_by_one(self, cells: Counts, ledger: Counts) -> Rows:
        """Makes each suit class a state of its own, which is possible only where they are few."""
        seen = self.situations(cells)
        outcomes = self.outcomes(seen.hands, seen.upcards)
        columns, starts, counts = np.unique(np.searchsorted(cells, seen.cells), return_index=True, return_counts=True)
        ledger[STATES, columns] = counts
        ledger[WEIGHT, columns] = np.add.reduceat(seen.weights, starts)
        ledger[TOTAL, columns] = np.add.reduceat(outcomes * seen.weights, starts, axis=1)
        ledger[LEAST, columns] = np.minimum.reduceat(outcomes, starts, axis=1)
        ledger[MOST, columns] = np.maximum.reduceat(outcomes, starts, axis=1)
        return np.vstack([seen.weights, outcomes]).T.astype(np.int32)


class FlushShowdown(ShowdownCounts):
    """A showdown under the flush ranking, which ext/_flush_showdown.pyx counts."""

    def _fill(self, cells: Counts, ledger: Counts, room: int) -> Rows:
        if self.shown > 1:
            return self._fill_one_by_one(cells, ledger)
        indexes, ranks = np.divmod(cells, self.width)
        upcards = (1 << ranks if self.shown else np.zeros_like(ranks)).astype(np.uint32)  # each as a set of ranks
        states = np.empty((room, STATE_COLUMNS), np.int32)
        _flush_showdown.fill_cells(
            self.evaluator.cards, self.qualifier, self.strengths[indexes], upcards, ledger, states
        )
        return states

    def _fill_outcomes(self, strengths: Strengths, hands: Hands, upcards: Hands, outcomes: Rows) -> None:
        _flush_showdown.fill_outcomes(self.evaluator.cards, self.qualifier, strengths, hands, upcards, outcomes)

    def _fill_at_a_table(self, strengths: Strengths, dead: Hands, upcards: Hands, outcomes: Rows) -> None:
        seats = strengths.shape[1]
        self._fill_outcomes(
            strengths.ravel(), dead.repeat(seats), upcards.repeat(seats), outcomes.reshape(-1, RESULT_COLUMNS)
        )


class PatternShowdown(ShowdownCounts):
    """A showdown in which every card plays, which ext/_pattern_showdown.pyx counts."""

    def __init__(
        self, evaluator: TableEvaluator, dealer_cards: int, shown: int, qualifier: int, workers: Workers
    ) -> None:
        if shown <= 1:
            self.tasks = 2  # each one sweeps from the bottom, which is then much of the work
        super().__init__(evaluator, dealer_cards, shown, qualifier, workers)

    def _sweep(self) -> _pattern_showdown.PatternSweep:
        evaluator = self.evaluator
        return _pattern_showdown.PatternSweep(
            evaluator.tables, evaluator.cards, self.shown, self.strengths, self.qualifier
        )

    def _fill(self, cells: Counts, ledger: Counts, room: int) -> Rows:
        if not self.shown:
            return self._fill_one_by_one(cells, ledger)
        indexes, sorts = np.divmod(cells, self.width)
        upcards = self.upcards
        if self.shown > 1:  # counting takes too long to be done again, so every state is listed at once
            room = int(np.diff(upcards.first_of_sort)[sorts].sum()) * MAX_STATES_FOR_A_PATTERN
        states = np.empty((room, STATE_COLUMNS), np.int32)
        self._sweep().fill_cells(
            self.strengths[indexes], sorts, upcards.strengths, upcards.first_of_sort, ledger, states
        )
        return states[: ledger[STATES].sum()].copy()

    def _fill_outcomes(self, strengths: Strengths, hands: Hands, upcards: Hands, outcomes: Rows) -> None:
        self._sweep().fill_outcomes(strengths, hands, upcards, outcomes)

    def _fill_at_a_table(self, strengths: Strengths, dead: Hands, upcards: Hands, outcomes: Rows) -> None:
        evaluator = self.evaluator
        _dead_cards.fill_outcomes(evaluator.tables, evaluator.cards, self.qualifier, strengths, dead, upcards, outcomes)
