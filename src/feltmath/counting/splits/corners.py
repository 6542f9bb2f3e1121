"""Counts how Pai Gow hands fare against every dealer hand. ext/_splits.pyx says how.

A corner is a back and a front. The dealer's hands below it both ways are its wins, and those at or above it both ways
are its losses. A dealer's hand that returns the bet is neither.
"""

from functools import cached_property, partial
from itertools import pairwise, product
from math import comb, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import vectors
from feltmath.counting.arrays import HOLDING_SIZES, WHOLE_SUIT, Counts, Hands, Strengths, Truths
from feltmath.counting.splits.settings import Fronts
from feltmath.counting.splits.types import Typed
from feltmath.model.cards import RANKS, SUITS
from feltmath.workers import Workers

TYPES_PER_TASK = 10_000
WINS, LOSSES = RESULTS = range(2)


class Line(NamedTuple):
    """The dealer's types that a sweep passes, by rising back."""

    types: Hands
    backs: Strengths
    fronts: Fronts
    signs: NDArray[np.int8]  # 1 where the type's hands are added, and -1 where they are taken back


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
        """Lists every type as it is set. A flush also takes back what its ranks alone have added."""
        own, unsuited = np.arange(len(self._types)), self._unsuited
        is_moved = np.any([each != each[unsuited] for each in (self._backs, self._fronts, self._pushes)], axis=0)
        added = own[(is_moved | ~self._is_a_flush) & ~self._pushes]
        taken_back = own[is_moved & ~self._pushes[unsuited]]
        set_like = np.concatenate([added, unsuited[taken_back]])
        signs = np.repeat(np.array([1, -1], np.int8), [len(added), len(taken_back)])
        rising = np.argsort(self._backs[set_like], kind="stable")
        types, set_like = np.concatenate([added, taken_back])[rising], set_like[rising]
        return Line(self._types[types], self._backs[set_like], self._fronts[set_like], signs[rising])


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
        self._counts = np.zeros((entries.sum(), len(RESULTS)), np.uint32)
        blocks = np.unique(corners.fronts // vectors.splits.FRONTS_IN_A_SWEEP).tolist()
        for _ in workers.map(partial(self._sweep, dealer.line), list(product(blocks, RESULTS)), "counting settings"):
            pass

    def _sweep(self, line: Line, task: tuple[int, int]) -> None:
        """Counts the wins, or the losses, at the corners whose fronts are in one block."""
        block, result = task
        width = vectors.splits.FRONTS_IN_A_SWEEP
        types, backs, fronts = self.corners
        own = np.flatnonzero(fronts // width == block)
        is_beaten = line.fronts[:, np.newaxis] < block * width + np.arange(width)  # by [dealer's type, lane]
        changes = line.signs[:, np.newaxis] * (is_beaten if result == WINS else ~is_beaten)
        passed = np.flatnonzero(changes.any(axis=1))
        to_pass = np.searchsorted(line.backs[passed], backs[own]).astype(np.int64)
        if result == LOSSES:
            passed, to_pass = passed[::-1], len(passed) - to_pass
        in_turn = np.argsort(to_pass, kind="stable")
        own = own[in_turn]
        vectors.splits.sweep(
            line.types[passed],
            changes[passed],
            self.types[types[own]],
            to_pass[in_turn],
            (fronts[own] % width).astype(np.uint8),
            self._starts[types[own]] + own - self.first_corners[types[own]],
            self._widths[types[own]],
            self._counts,
            result,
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
        return self.first_corners[types][:, np.newaxis] + places, counts.astype(np.int64)
