"""Sorts hands into a few rows, by limits on small whole numbers, so that one play for each row loses little.

This only proposes a chart, so it may use floating point. What the chart costs is then counted exactly.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts
from feltmath.solve.decisions import Choices
from feltmath.tools.charts.charts import Span, narrowed

MAX_LIMITS = 12  # on one row

Regrets = NDArray[np.float64]  # by [hand, column, action]: how much less than the best action it is worth


class SortedRow(NamedTuple):
    spans: dict[int, Span]  # by feature
    choices: tuple[int, ...]  # for each column
    loss: float


def rows_for(values: Counts, regrets: Regrets, price_of_a_row: float) -> list[SortedRow]:
    """Sorts hands into rows, higher values first. A row is split only where that saves the price of a row.

    `values` is by [feature, hand].
    """
    rows = _split(values, regrets, price_of_a_row, MAX_LIMITS)
    while True:
        for one, other in combinations(rows, 2):
            if both := _joined(one, other):
                rows = [both if row is one else row for row in rows if row is not other]
                break
        else:
            return rows


def _joined(one: SortedRow, other: SortedRow) -> SortedRow | None:
    """Joins two rows if they are played alike, and differ only in one feature, whose spans meet."""
    differ = [feature for feature in one.spans | other.spans if one.spans.get(feature) != other.spans.get(feature)]
    if one.choices != other.choices or len(differ) != 1:
        return None
    (feature,) = differ
    lower, higher = sorted((one.spans[feature], other.spans[feature]), key=lambda span: span[0] or 0)
    if lower[1] is None or lower[1] + 1 != higher[0]:
        return None
    spans = one.spans | {feature: (lower[0], higher[1])}
    limited = {each: span for each, span in spans.items() if span != (None, None)}
    return SortedRow(limited, one.choices, one.loss + other.loss)


def _split(values: Counts, regrets: Regrets, price_of_a_row: float, limits_left: int) -> list[SortedRow]:
    totals = regrets.sum(axis=0)
    whole = SortedRow({}, tuple(totals.argmin(axis=1).tolist()), float(totals.min(axis=1).sum()))
    if whole.loss <= price_of_a_row or not limits_left:
        return [whole]
    split = _best_split(values, regrets)
    if split is None:
        return [whole]
    feature, threshold = split
    is_above = values[feature] > threshold
    rows = []
    for is_in, span in ((is_above, (threshold + 1, None)), (~is_above, (None, threshold))):
        for row in _split(values[:, is_in], regrets[is_in], price_of_a_row, limits_left - 1):
            rows.append(row._replace(spans=row.spans | {feature: narrowed(row.spans.get(feature), span)}))
    is_worth_it = sum(row.loss for row in rows) + price_of_a_row * (len(rows) - 1) < whole.loss
    return rows if is_worth_it else [whole]


def _best_split(values: Counts, regrets: Regrets) -> tuple[int, int] | None:
    """Gives the best feature to split on and the highest value on the lower side, or None if no feature varies."""
    splits = []
    for feature, own in enumerate(values):
        present = np.flatnonzero(np.bincount(own))
        if len(present) > 1:
            by_value = np.stack([np.bincount(own, each)[present] for each in regrets.reshape(len(own), -1).T], axis=1)
            by_value = by_value.reshape(-1, *regrets.shape[1:])
            # The regrets on each side of each gap between two values.
            lower = by_value.cumsum(axis=0)[:-1]
            higher = by_value[::-1].cumsum(axis=0)[::-1][1:]
            impurities = (_impurity(lower) + _impurity(higher)).round(6)  # so that a tie goes to the earlier feature
            splits.append((float(impurities.min()), feature, int(present[impurities.argmin()])))
    if not splits:
        return None
    _, feature, threshold = min(splits)
    return feature, threshold


def _impurity(totals: Regrets) -> NDArray[np.float64]:
    """Gives a smooth stand-in for the least regret: the reciprocal of the sum of the actions' reciprocal regrets.

    It is 0 when the least regret is. Unlike that, it falls with any split that sorts the hands even a little.
    """
    with np.errstate(divide="ignore"):
        return np.asarray((1 / (1 / totals).sum(axis=2)).sum(axis=1))


def choices_by(
    rows: Sequence[SortedRow], column: int, values: Mapping[int, NDArray[np.integer]], hands: int
) -> Choices:
    """Plays so many hands from one column of the rows. `values` has each feature that the rows use."""
    # No two rows overlap, so each can add its choice where it fits, and a choice of 0 needs no work.
    choices = np.zeros(hands, np.int16)
    for row in rows:
        if choice := row.choices[column]:
            fits = np.ones(hands, bool)
            for index, (least, most) in row.spans.items():
                if least is not None:
                    fits &= values[index] >= least
                if most is not None:
                    fits &= values[index] <= most
            choices += fits * np.int16(choice)
    return choices
