"""Counts how Pai Gow hands fare against every dealer hand. ext/_splits.pyx says how.

A corner is a back and a front. The dealer's hands below it both ways are its wins, and those at or above it both ways
are its losses. A dealer's hand that returns the bet is neither.
"""

from functools import cached_property, partial
from itertools import pairwise
from math import comb, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import vectors
from feltmath.counting.arrays import HOLDING_SIZES, WHOLE_SUIT, Counts, Hands, Strengths, Truths
from feltmath.counting.splits.settings import FRONTS_RISING, Fronts
from feltmath.counting.splits.types import Typed
from feltmath.model.cards import RANKS, SUITS
from feltmath.workers import Workers

TYPES_PER_TASK = 10_000
BEFORE_ANY_BACK = 0
A_WIN, A_LOSS = 1, 1 << 32  # as the kernel counts them, both in one number
AT_THE_START, WHEN_PASSED = 0, 1
NOT_COUNTED = len(FRONTS_RISING)  # in place of a front
SORTS = 2, NOT_COUNTED + 1, NOT_COUNTED + 1  # of change: by its stage, the front added, and the front taken back


Line = tuple[Hands, Strengths, NDArray[np.int32]]


class Corners(NamedTuple):
    """Some corners for each of some types."""

    types: Counts  # the index of each corner's type; they never fall, and no type is left out
    backs: Strengths
    fronts: Fronts


class Dealer:
    """Every type of hand, as the dealer sets it."""

    def __init__(self, types: Hands, backs: Strengths, fronts: Fronts, pushes: Truths) -> None:
        typed = Typed.of(types)
        self._types, self._backs, self._fronts, self._pushes = types, backs, fronts, pushes
        self._typed, self._is_a_flush = typed, typed.flushes != 0
        self._unsuited = np.searchsorted(typed.keys, typed.patterns * (WHOLE_SUIT + 1))  # the same ranks, with no flush

    def hands_that_push(self) -> int:
        is_moved = self._is_a_flush & (self._pushes != self._pushes[self._unsuited])
        total = 0
        for index in np.flatnonzero(is_moved | (self._pushes & ~self._is_a_flush)).tolist():
            short = self._typed.holdings[index][self._typed.is_short[index]].tolist()
            ways = prod(comb(len(short), sum(held >> rank & 1 for held in short)) for rank in range(len(RANKS)))
            if self._is_a_flush[index]:
                ways *= len(SUITS) if self._pushes[index] else -len(SUITS)
            total += ways
        return total

    @cached_property
    def line(self) -> Line:
        """Lists, by rising back, each type that the sweep passes and the sort of change that it makes.

        Every hand starts as a loss for the fronts that do not beat it. When it is passed it stops being one, and
        becomes a win for the other fronts. A flush also takes back what its ranks alone have added.
        """
        fronts = np.where(self._pushes, NOT_COUNTED, self._fronts).astype(np.int32)
        flushes = np.flatnonzero(self._is_a_flush)
        unsuited = self._unsuited[flushes]
        taken_back = np.where(self._is_a_flush, fronts[self._unsuited], NOT_COUNTED)
        types = np.concatenate([self._types, self._types, self._types[flushes]])
        backs = np.concatenate([np.full_like(self._backs, BEFORE_ANY_BACK), self._backs, self._backs[unsuited]])
        sort_of = np.arange(prod(SORTS), dtype=np.int32).reshape(SORTS)
        sorts = np.concatenate(
            [
                sort_of[AT_THE_START, fronts, taken_back],
                sort_of[WHEN_PASSED, fronts, NOT_COUNTED],
                sort_of[WHEN_PASSED, NOT_COUNTED, fronts[unsuited]],
            ]
        )
        rising = np.argsort(backs, kind="stable")
        return types[rising], backs[rising], sorts[rising]


def _changes(players_fronts: Counts) -> NDArray[np.uint64]:
    """Gives what each sort of change adds to each lane."""
    is_beaten = np.arange(NOT_COUNTED)[:, np.newaxis] < players_fronts  # by [dealer's front, lane]
    by_stage = np.zeros((*SORTS[:2], len(players_fronts)), np.int64)
    by_stage[AT_THE_START, :NOT_COUNTED] = np.where(is_beaten, 0, A_LOSS)
    by_stage[WHEN_PASSED, :NOT_COUNTED] = np.where(is_beaten, A_WIN, -A_LOSS)
    changes = by_stage[:, :, np.newaxis] - by_stage[:, np.newaxis]
    return changes.reshape(-1, len(players_fronts)).view(np.uint64)


class Tally(NamedTuple):
    """Totals over all the hands of each corner's type. Those of two columns have the wins, and then the losses."""

    taken_by: Counts  # the hands for which the corner is the best
    if_taken: Counts
    if_last_instead: Counts  # for the same hands, at their type's last corner
    always: Counts  # for every hand of the type


class Counted:
    """The wins and losses of every hand of some types, at each corner of its type."""

    def __init__(self, dealer: Dealer, types: Hands, corners: Corners, workers: Workers) -> None:
        """The types come in the order of their keys."""
        self.types, self.corners, self._workers = types, corners, workers
        typed = Typed.of(types)
        self._keys = typed.keys
        self.first_corners = np.searchsorted(corners.types, np.arange(len(types) + 1)).astype(np.int64)
        self._widths = np.diff(self.first_corners)
        entries = self._widths * (1 + (1 << HOLDING_SIZES[typed.short_ranks]))
        self._starts = entries.cumsum() - entries
        self._counts = np.zeros(entries.sum(), np.uint64)
        blocks = np.unique(corners.fronts // vectors.splits.FRONTS_IN_A_SWEEP).tolist()
        for _ in workers.map(partial(self._sweep, dealer.line), blocks[::-1], "counting settings"):
            pass

    def _sweep(self, line: Line, block: int) -> None:
        width = vectors.splits.FRONTS_IN_A_SWEEP
        types, backs, fronts = self.corners
        own = np.flatnonzero(fronts // width == block)
        own = own[np.argsort(backs[own], kind="stable")]
        starts = self._starts[types[own]] + own - self.first_corners[types[own]]
        vectors.splits.sweep(
            *line,
            _changes(block * width + np.arange(width)),
            self.types[types[own]],
            backs[own],
            (fronts[own] % width).astype(np.uint8),
            starts,
            self._widths[types[own]],
            self._counts,
        )

    def tally(self, win: int, loss: int) -> Tally:
        """Finds each hand's best corner, where a win and a loss net so much."""
        columns = np.zeros((len(self.corners.types), 7), np.int64)

        def add(span: tuple[int, int]) -> None:
            start, end = span
            own = self.types[start:end], self.first_corners[start : end + 1], self._starts[start:end]
            vectors.splits.Tally(win, loss).add(*own, self._counts, columns)

        ends = [*range(0, len(self.types), TYPES_PER_TASK), len(self.types)]
        for _ in self._workers.map(add, list(pairwise(ends)), "choosing settings"):
            pass
        return Tally(columns[:, 0], *np.split(columns[:, 1:], 3, axis=1))

    def of(self, hands: Hands) -> tuple[Counts, Counts]:
        """Gives each hand's corners by [hand, place], and their wins and losses. A short list repeats its last."""
        typed = Typed.of(hands)
        types = np.searchsorted(self._keys, typed.keys)
        widths = self._widths[types][:, np.newaxis]
        places = np.minimum(np.arange(widths.max()), widths - 1)
        shared = self._starts[types][:, np.newaxis] + places
        counts = self._counts[shared]
        for holdings, is_short in zip(typed.places().T, typed.is_short.T, strict=True):
            counts[is_short] += self._counts[(shared + (1 + holdings[:, np.newaxis]) * widths)[is_short]]
        return self.first_corners[types][:, np.newaxis] + places, np.dstack(
            np.divmod(counts.view(np.int64), A_LOSS)[::-1]
        )
