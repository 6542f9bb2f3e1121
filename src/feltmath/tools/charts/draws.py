"""A chart for each street of a hand that is still being dealt, in the terms that players use.

Hands are sorted by what they have made, then by their suits, and then by as few splits on the other features as it
takes for all the hands in a row to be played alike. No two rows overlap, so their order does not matter.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, cards_in
from feltmath.model.bets import Action, staked_in
from feltmath.model.cards import RANK_NAMES, SUITS
from feltmath.solve.solution import Solution, SolvedSituations
from feltmath.tools.charts.charts import ChartRow, StreetChart, column_titles, narrowed
from feltmath.tools.charts.draw_features import draw_features, range_name, ranges_so_far

MAX_RANKS_NAMED = 12  # sets of ranks that one row may name as its exceptions
MAX_SITUATIONS_SEARCHED = 100 * MAX_RANKS_NAMED  # for such exceptions


def street_charts(optimal: Solution, staying_in: Solution) -> list[StreetChart]:
    """Charts each street. The weights are those of a player who stays in, and so meets every hand dealt."""
    weights = {len(each.history): each.weights for each in staying_in.situations()}
    by_street = groupby(optimal.situations(), key=lambda each: len(each.history))
    return [_ChartBuilder(optimal, list(points), weights[street]).chart() for street, points in by_street]


class _ChartBuilder:
    """Builds one street's chart from its decision points, each of which has all of that street's situations."""

    def __init__(self, optimal: Solution, points: list[SolvedSituations], weights: Counts) -> None:
        self.wager, self.weights = optimal.wager, weights
        self.street = len(points[0].history)
        self.situations, self.actions = points[0].seen, points[0].decision.actions
        assert self.situations.hands is not None
        self.hands: Hands = self.situations.hands
        alike: dict[bytes, list[SolvedSituations]] = {}
        for point in sorted(points, key=lambda each: staked_in(each.history)):
            alike.setdefault(point.decision.choices.tobytes(), []).append(point)
        self.columns = [[point.history for point in column] for column in alike.values()]
        # A play is what is done in every column.
        choices = np.stack([column[0].decision.choices for column in alike.values()], axis=1)
        self.plays, self.play_of = np.unique(choices, axis=0, return_inverse=True)
        self.play_of = self.play_of.ravel()
        self.pay_rows = optimal.payer.paytable.rows
        self.ranges = ranges_so_far(self.wager.hand, self.pay_rows)
        self.features = list(draw_features(self.wager.hand, self.street, self.hands, self.pay_rows))

    def chart(self) -> StreetChart:
        made = np.searchsorted([hands.weakest for hands in self.ranges], self.situations.strengths, side="right") - 1
        rows: list[ChartRow] = []
        for index in np.unique(made).tolist():
            own = [replace(row, hands=(range_name(self.ranges[index]),)) for row in self._rows(made == index)]
            if rows and len(own) == 1 and _can_merge(rows[-1], own[0]):
                rows[-1] = replace(rows[-1], hands=rows[-1].hands + own[0].hands)
            else:
                rows += own
        features = [feature for feature in self.features if any(feature.title in row.spans for row in rows)]
        columns = list(zip(column_titles(self.columns), self.columns, strict=True))
        name, cards = self.wager.streets[self.street].name, self.wager.hand.cards_seen(self.street)
        return StreetChart(name, cards, features, columns, rows[::-1])

    def _rows(self, is_in: NDArray[np.bool_]) -> list[ChartRow]:
        """Finds the fewest rows for the hands of one range. Hands are of one kind if no feature tells them apart."""
        situations = np.flatnonzero(is_in)
        feature_values = np.stack([feature.values[situations] for feature in self.features], axis=1)
        kinds, kind_of = np.unique(feature_values, axis=0, return_inverse=True)
        leaves = [self._leaf(situations[kind_of.ravel() == kind]) for kind in range(len(kinds))]
        values: list[list[int]] = kinds.tolist()

        @cache
        def fewest(members: tuple[int, ...]) -> list[ChartRow]:
            first = leaves[members[0]]
            if len(members) == 1:
                return first
            if len(first) == 1 and _is_plain(first[0]) and all(leaves[each] == first for each in members):
                return first
            return min(splits(members), key=_clutter)

        def splits(members: tuple[int, ...]) -> Iterator[list[ChartRow]]:
            for column, feature in enumerate(self.features):
                present = sorted({values[each][column] for each in members})
                for low, high in pairwise(present):
                    under = fewest(tuple(each for each in members if values[each][column] <= low))
                    over = fewest(tuple(each for each in members if values[each][column] >= high))
                    yield [*_within(under, feature.title, None, low), *_within(over, feature.title, high, None)]

        return fewest(tuple(range(len(kinds))))

    def _leaf(self, situations: Counts) -> list[ChartRow]:
        """Gives the rows for hands that no feature tells apart. A few exceptions are named by their ranks."""
        weights = np.zeros(len(self.plays), np.int64)
        np.add.at(weights, self.play_of[situations], self.weights[situations])
        usual = int(weights.argmax())
        row = ChartRow((), {}, self._actions_of(usual))
        if np.count_nonzero(weights) == 1:
            return [row]
        plays_by_ranks: dict[str, set[int]] = {}
        if len(situations) <= MAX_SITUATIONS_SEARCHED:
            for hand, play in zip(self.hands[situations].tolist(), self.play_of[situations].tolist(), strict=True):
                ranks = "-".join(RANK_NAMES[card // len(SUITS)] for card in cards_in(hand))
                plays_by_ranks.setdefault(ranks, set()).add(play)
        unusual = {ranks: plays for ranks, plays in plays_by_ranks.items() if plays != {usual}}
        if not 0 < len(unusual) <= MAX_RANKS_NAMED or any(len(plays) > 1 for plays in unusual.values()):
            return [replace(row, share=Fraction(int(weights[usual]), int(weights.sum())))]
        named = sorted((min(plays), ranks) for ranks, plays in unusual.items())
        exceptions = [
            ChartRow((), {}, self._actions_of(play), only=tuple(ranks for _, ranks in alike))
            for play, alike in groupby(named, key=lambda pair: pair[0])
        ]
        return [replace(row, but=tuple(ranks for _, ranks in named)), *exceptions]

    def _actions_of(self, play: int) -> tuple[Action, ...]:
        return tuple(self.actions[choice] for choice in self.plays[play])


def _can_merge(one: ChartRow, other: ChartRow) -> bool:
    return _is_plain(one) and _is_plain(other) and one.actions == other.actions


def _is_plain(row: ChartRow) -> bool:
    """Says whether a row has no conditions and no exceptions."""
    return not (row.spans or row.only or row.but) and row.share == 1


def _clutter(rows: list[ChartRow]) -> tuple[int, int]:
    """Ranks a set of rows by their number, and then by the number of their conditions."""
    return len(rows), sum(len(row.spans) for row in rows)


def _within(rows: Sequence[ChartRow], title: str, least: int | None, most: int | None) -> Iterator[ChartRow]:
    """Limits each row to a span of one feature."""
    for row in rows:
        span = narrowed(row.spans.get(title), (least, most))
        yield ChartRow(row.hands, row.spans | {title: span}, row.actions, row.only, row.but, row.share)
