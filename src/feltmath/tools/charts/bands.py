"""One decision on a whole hand: the runs of hands that are played alike, and a chart for those that depend."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from math import lcm
from typing import NamedTuple

import numpy as np

from feltmath.counting.arrays import Counts, Hands, Strengths, faces_of
from feltmath.counting.upcards import Upcards, first_of_each_sort
from feltmath.model.bets import Action
from feltmath.model.cards import ACE, RANK_NAMES, RANKS, face_name
from feltmath.model.deal import View
from feltmath.model.game import Wager
from feltmath.model.rankings import faces_in
from feltmath.model.thresholds import hand_name
from feltmath.solve.decisions import DEPENDS, Choices, actions_in
from feltmath.solve.features import cards_among, suits_held, wild_cards_in
from feltmath.solve.solution import Solution

DEPENDS_NAME = "depends"

Shares = dict[Action, Fraction]  # of the hands, by the action that they take


@dataclass(frozen=True)
class HandBand:
    """A run of hands that are all played alike, or that all depend on something more."""

    weakest: str
    strongest: str
    action: str
    share: Fraction


@dataclass(frozen=True)
class DependsChart:
    """A chart of the hands whose best action depends on more than their strength."""

    decided_by: str
    then_by: str  # what decides within a square
    columns: list[str]
    rows: list[tuple[str, list[Shares]]]  # strongest hand first; no shares where nothing can occur
    runs: list[int]  # the same number for rows whose hands follow one another with no hand between

    @property
    def counted(self) -> str | None:
        """Says what the columns' numbers count, unless they are ranks."""
        if not self.decided_by.startswith("how many"):
            return None
        return "suit" if "suits" in self.decided_by else "card"


@dataclass(frozen=True)
class ByStrength:
    """The optimal strategy for one decision on a whole hand."""

    bands: list[HandBand]
    chart: DependsChart | None


class _Squares(NamedTuple):
    """The counts behind a DependsChart."""

    decided_by: str
    columns: list[str]
    counts: Counts  # by [row, column, action]


class _SuitClasses(NamedTuple):
    """Parallel arrays, with an entry for each suit class."""

    strengths: Strengths
    hands: Hands
    weights: Counts
    choices: Choices


def by_strength(solution: Solution) -> ByStrength:
    wager, groups = solution.wager, solution.hand_groups()
    ranking = wager.hand.ranking
    actions = actions_in([each.decision for each in groups])
    choices = np.concatenate([each.decision.among(actions) for each in groups])
    deals = np.concatenate([each.counts.sum(axis=0) for each in groups])
    strengths, strength_index = np.unique(np.concatenate([each.seen.strengths for each in groups]), return_inverse=True)

    # A row is one strength. Against several upcards nearly every strength depends, so there a row is a sort of hands.
    is_by_sorts = wager.upcards > 1
    if is_by_sorts:
        firsts = first_of_each_sort(ranking, strengths, _qualifier_strength(wager))
    else:
        firsts = np.arange(len(strengths))
    lasts = np.append(firsts[1:], len(strengths)) - 1
    row_of_group = np.searchsorted(firsts, strength_index, side="right") - 1
    totals = np.zeros(len(firsts), np.int64)
    np.add.at(totals, row_of_group, deals)

    # A row takes an action only if every group in it that can be dealt takes that action.
    occurs = deals > 0
    lowest, highest = np.full(len(firsts), len(actions)), np.full(len(firsts), DEPENDS)
    np.minimum.at(lowest, row_of_group[occurs], choices[occurs].astype(lowest.dtype))
    np.maximum.at(highest, row_of_group[occurs], choices[occurs].astype(highest.dtype))
    taken = np.where(lowest == highest, lowest, DEPENDS)

    def full_name(index: int) -> str:
        name = hand_name(ranking, int(strengths[index]))
        return f"{name.count('-') + 1}-card {name}" if ranking.by_length and "card" not in name else name

    bands = []
    for choice, run in groupby(reversed(range(len(firsts))), key=taken.tolist().__getitem__):
        rows = list(run)  # strongest first
        action = DEPENDS_NAME if choice == DEPENDS else actions[choice].name
        share = Fraction(int(totals[rows].sum()), int(totals.sum()))
        bands.append(HandBand(full_name(firsts[rows[-1]]), full_name(lasts[rows[0]]), action, share))
    depends = np.flatnonzero(taken == DEPENDS)
    if not len(depends):
        return ByStrength(bands, None)
    return ByStrength(bands, _depends_chart(solution, actions, strengths[firsts], depends, is_by_sorts))


def _depends_chart(
    solution: Solution, actions: tuple[Action, ...], weakest: Strengths, depends: Counts, is_by_sorts: bool
) -> DependsChart:
    """Charts the rows whose indexes are in `depends`. `weakest` has the strength at which every row starts."""
    wager, ranking = solution.wager, solution.wager.hand.ranking
    if wager.upcards:
        decided_by, columns, counts = _by_upcards(solution, actions, weakest, depends)
    else:
        decided_by, columns, counts = _by_the_other_cards(solution, actions, weakest[depends])
    names = [_sort_name(wager, each) if is_by_sorts else hand_name(ranking, each) for each in weakest[depends].tolist()]
    then_by = (
        "their exact ranks and suits" if is_by_sorts or not ranking.plays_every_card(wager.hand.cards) else "the suits"
    )
    used = np.flatnonzero(counts.sum(axis=(0, 2)))
    rows = [(name, _shares(actions, squares)) for name, squares in zip(names, counts[:, used].tolist(), strict=True)]
    runs = (depends - np.arange(len(depends))).tolist()  # constant along consecutive indexes
    return DependsChart(decided_by, then_by, [columns[index] for index in used], rows[::-1], runs[::-1])


def _shares(actions: tuple[Action, ...], squares: list[list[int]]) -> list[Shares]:
    return [
        {action: Fraction(count, sum(square)) for action, count in zip(actions, square, strict=True) if count}
        for square in squares
    ]


def _qualifier_strength(wager: Wager) -> int:
    return wager.qualifier.strength if wager.qualifier else 0


def _sort_name(wager: Wager, weakest: int) -> str:
    """Names the sort of hands, or of upcards, that starts at this strength."""
    ranking, qualifier = wager.hand.ranking, wager.qualifier
    category, top = ranking.category_of(weakest), "".join(map(face_name, faces_in(weakest)[:1]))
    if qualifier and qualifier.category == category and weakest >= qualifier.strength:
        is_within_its_top_rank = len(set(qualifier.faces)) > 1 and face_name(qualifier.faces[0]) == top
        if is_within_its_top_rank:
            return f"{qualifier}+"
    if ranking.by_length:
        return f"{category.removesuffix(' flush')} {top}"
    return {"high card": f"{top}-high", "pair": top + top}.get(category, category)


def best_threshold(solution: Solution) -> str | None:
    """Tries every hand as the weakest to play, at the largest size, and keeps the best."""
    hand_groups = solution.hand_groups()
    scale = lcm(*(groups.values.scale for groups in hand_groups))
    gains: dict[int, int] = {}  # of playing over declining, by strength
    for groups in hand_groups:
        declining, *_, playing = groups.values.totals.values()
        strengths, starts = np.unique(groups.seen.strengths, return_index=True)
        summed = np.add.reduceat((playing - declining).astype(object), starts) * (scale // groups.values.scale)
        for strength, gain in zip(strengths.tolist(), summed, strict=True):
            gains[strength] = gains.get(strength, 0) + gain
    best = None
    best_gain = total_gain = 0
    for strength in sorted(gains, reverse=True):
        total_gain += gains[strength]
        if total_gain > best_gain:
            best, best_gain = strength, total_gain
    return None if best is None else hand_name(solution.wager.hand.ranking, best)


def _suit_classes(solution: Solution, actions: tuple[Action, ...], strengths: Strengths) -> _SuitClasses:
    """Lists the suit classes of the hands that have these strengths."""
    parts = []
    for groups in solution.hand_groups():
        wanted = np.flatnonzero(np.isin(groups.seen.strengths, strengths))
        if len(wanted):
            opened, _ = groups.by_cards(wanted)
            parts.append((opened.seen.strengths, opened.seen.hands, opened.weights, opened.decision.among(actions)))
    return _SuitClasses(*map(np.concatenate, zip(*parts, strict=True)))


def _by_upcards(solution: Solution, actions: tuple[Action, ...], weakest: Strengths, wanted: Counts) -> _Squares:
    """Counts the wanted rows' deals by the sort of upcards. A group is one strength against one such sort."""
    wager = solution.wager
    upcards = Upcards.of(wager.hand.ranking, wager.upcards, _qualifier_strength(wager))
    deals = np.zeros((len(weakest), upcards.sorts, len(actions)), np.int64)
    for groups in solution.hand_groups():
        choices = groups.decision.among(actions)
        rows = np.searchsorted(weakest, groups.seen.strengths, side="right") - 1
        sorts = np.arange(len(choices)) % upcards.sorts
        whole = choices != DEPENDS
        np.add.at(deals, (rows[whole], sorts[whole], choices[whole]), groups.counts[:, whole].sum(axis=0))
        if not whole.all():
            opened, owners = groups.by_counts(np.flatnonzero(~whole))
            squares = rows[owners], sorts[owners], opened.decision.among(actions)
            np.add.at(deals, squares, opened.weights * wager.dealer_hands)
    decided_by = "the upcard" if wager.upcards == 1 else "what the upcards make"
    return _Squares(decided_by, upcard_names(wager), deals[wanted])


def upcard_names(wager: Wager) -> list[str]:
    """Names each sort of upcards."""
    if wager.upcards == 1:
        return list(RANK_NAMES if wager.deck.jokers else RANKS)
    upcards = Upcards.of(wager.hand.ranking, wager.upcards, _qualifier_strength(wager))
    return [_sort_name(wager, each) for each in upcards.strengths[upcards.first_of_sort[:-1]].tolist()]


def _by_the_other_cards(solution: Solution, actions: tuple[Action, ...], strengths: Strengths) -> _Squares:
    """Counts the hands of these strengths by whichever other feature of the cards gives the clearest chart."""
    seen = _suit_classes(solution, actions, strengths)
    rows = np.searchsorted(strengths, seen.strengths)
    charts = []
    for decided_by, columns, column_of_hand in _features(solution.wager.hand, seen):
        counts = np.zeros((len(strengths), len(columns), len(actions)), np.int64)
        np.add.at(counts, (rows, column_of_hand, seen.choices), seen.weights)
        charts.append(_Squares(decided_by, columns, counts))
    # The clearest chart is the one in which most hands take their square's commonest action.
    return max(charts, key=lambda chart: int(chart.counts.max(axis=2).sum()))


def _features(view: View, seen: _SuitClasses) -> Iterator[tuple[str, list[str], Counts]]:
    """Yields what else the player can see: its description, its columns' titles, and each hand's column."""
    numbers = [str(count) for count in range(view.cards + 1)]
    if view.deck.wilds:
        yield "how many wild cards the hand holds", numbers, wild_cards_in(seen.hands, view.deck)
    if not view.ranking.by_length:
        yield "how many suits the hand holds", numbers, suits_held(seen.hands)
    if not view.ranking.plays_every_card(view.cards) and not view.deck.wilds:
        playing = faces_of(seen.strengths)
        for face in range(ACE, 2, -1):
            others = cards_among(seen.hands, range(face, ACE + 1)) - (playing >= face).sum(axis=1)
            yield f"how many of the other cards are {face_name(face)} or higher", numbers, others
