"""Counts how Pai Gow hands fare against every dealer hand. ext/_splits.pyx says how.

A corner is a back and a front. The dealer's hands below it both ways are its wins, and those at or above it both ways
are its losses. A dealer's hand that returns the bet is neither.
"""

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

    def line(self, players_fronts: Counts) -> tuple[Hands, Strengths, NDArray[np.int8]]:
        """Lists, by rising back, each type that the sweep passes and what that adds to each lane.

        Every hand starts as a loss for the fronts that do not beat it. When it is passed it stops being one, and
        becomes a win for the other fronts. A flush also takes back what its ranks alone have added.
        """
        is_beaten = np.arange(len(FRONTS_RISING))[:, np.newaxis] < players_fronts  # by [dealer's front, lane]
        at_the_start = np.hstack([np.zeros_like(is_beaten), ~is_beaten]).astype(np.int8)
        when_passed = np.hstack([is_beaten, np.zeros_like(is_beaten)]).astype(np.int8) - at_the_start
        counts = ~self._pushes[:, np.newaxis]
        starts, passes = (by_front[self._fronts] * counts for by_front in (at_the_start, when_passed))
        flushes = np.flatnonzero(self._is_a_flush)
        unsuited = self._unsuited[flushes]
        starts[flushes] -= starts[unsuited]
        types = np.concatenate([self._types, self._types, self._types[flushes]])
        backs = np.concatenate([np.full_like(self._backs, BEFORE_ANY_BACK), self._backs, self._backs[unsuited]])
        changes = np.concatenate([starts, passes, -passes[unsuited]])
        needed = np.flatnonzero(np.bitwise_or.reduce(changes.view(np.uint64), axis=1))
        rising = needed[np.argsort(backs[needed], kind="stable")]
        return types[rising], backs[rising], changes[rising]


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
        self._counts = np.zeros((entries.sum(), 2), np.int32)
        blocks = np.unique(corners.fronts // vectors.splits.FRONTS_IN_A_SWEEP).tolist()
        for _ in workers.map(lambda block: self._sweep(dealer, block), blocks[::-1], "counting settings"):
            pass

    def _sweep(self, dealer: Dealer, block: int) -> None:
        width = vectors.splits.FRONTS_IN_A_SWEEP
        types, backs, fronts = self.corners
        own = np.flatnonzero(fronts // width == block)
        own = own[np.argsort(backs[own], kind="stable")]
        starts = self._starts[types[own]] + own - self.first_corners[types[own]]
        vectors.splits.sweep(
            *dealer.line(block * width + np.arange(width)),
            self.types[types[own]],
            backs[own],
            (fronts[own] % width).astype(np.uint8),
            starts,
            self._widths[types[own]],
            self._counts.view(np.uint32),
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
        counts = self._counts[shared].astype(np.int64)
        for holdings, is_short in zip(typed.places().T, typed.is_short.T, strict=True):
            counts[is_short] += self._counts[(shared + (1 + holdings[:, np.newaxis]) * widths)[is_short]]
        return self.first_corners[types][:, np.newaxis] + places, counts
