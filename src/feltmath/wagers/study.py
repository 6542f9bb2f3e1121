"""The optimal strategy in a form that a person can use, and what simpler strategies cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

import numpy as np

from feltmath.counting.arrays import CARD_BITS, Counts
from feltmath.counting.showdown import STATES, TOTAL, WEIGHT, Situations
from feltmath.errors import OptionError
from feltmath.rules.cards import ACE, RANKS, SUITS
from feltmath.rules.model import AntePlay
from feltmath.rules.rankings import CATEGORY_SHIFT
from feltmath.rules.strategies import ALWAYS_PLAY, OPTIMAL
from feltmath.rules.thresholds import hand_name
from feltmath.wagers.actions import whole_nets
from feltmath.wagers.analysis import Pricer
from feltmath.wagers.decisions import DEPENDS
from feltmath.wagers.plan import Plan
from feltmath.wagers.strategies import usable_strategies

DEPENDS_NAME = "depends"

Shares = dict[str, Fraction]  # of the hands, by the name of the action that they take


@dataclass(frozen=True)
class Band:
    """A run of hands that are all played alike, or that all depend on something more."""

    weakest: str
    strongest: str
    action: str
    share: Fraction


@dataclass(frozen=True)
class DependsChart:
    decided_by: str
    columns: list[str]
    rows: list[tuple[str, list[Shares]]]  # strongest hand first; no shares where nothing can occur
    runs: list[int]  # the same number for rows whose hands follow one another with no hand between


@dataclass(frozen=True)
class Study:
    pricer: Pricer
    paytable: str
    plan: Plan
    bands: list[Band]
    chart: DependsChart | None
    best_threshold: str | None  # None where folding every hand beats every threshold
    expected_values: dict[str, Fraction]  # by strategy, best first


def main_table(pricer: Pricer) -> tuple[AntePlay, str]:
    for wager, paytable in pricer.tables():
        if isinstance(wager, AntePlay):
            return wager, paytable
    raise OptionError("only an ante-play wager has a strategy, and none is among the wagers and paytables chosen")


def study_strategy(pricer: Pricer) -> Study:
    wager, paytable = main_table(pricer)
    plan = pricer.with_options(strategy=OPTIMAL).plan(paytable)
    actions = _actions_by_strength(plan)
    threshold = best_threshold(plan)
    named = [OPTIMAL, *usable_strategies(wager), *[threshold] * bool(threshold), ALWAYS_PLAY]
    strategies = {str(name): name for name in named} | {pricer.options.strategy_name: pricer.options.strategy}
    values = {
        name: pricer.with_options(strategy=each).plan(paytable).expected_value for name, each in strategies.items()
    }
    depends = np.flatnonzero(np.array(actions) == DEPENDS_NAME)
    chart = _chart(plan, depends) if len(depends) else None
    ranked = dict(sorted(values.items(), key=lambda item: -item[1]))
    return Study(pricer, paytable, plan, list(_bands(plan, actions)), chart, threshold, ranked)


def name_at(plan: Plan, place: int) -> str:
    return hand_name(plan.wager.ranking, int(plan.showdown.strengths[place]))


def _action_names(plan: Plan, place: int) -> list[str]:
    category = plan.wager.ranking.category_of(int(plan.showdown.strengths[place]))
    return [action.name for action in plan.decisions[category].actions]


def _actions_by_strength(plan: Plan) -> list[str]:
    width = plan.showdown.width
    occurs, choices = plan.showdown.cells[STATES].reshape(-1, width) > 0, plan.cell_choices.reshape(-1, width)
    lowest = np.where(occurs, choices, choices.max()).min(axis=1).tolist()
    highest = np.where(occurs, choices, DEPENDS).max(axis=1).tolist()
    names = {category: [action.name for action in each.actions] for category, each in plan.decisions.items()}
    categories = map(plan.wager.ranking.category_of, plan.showdown.strengths.tolist())
    return [
        names[category][low] if low == high != DEPENDS else DEPENDS_NAME
        for category, low, high in zip(categories, lowest, highest, strict=True)
    ]


def _bands(plan: Plan, actions: list[str]) -> Iterator[Band]:
    def full_name(place: int) -> str:
        name = name_at(plan, place)
        return f"{name.count('-') + 1}-card {name}" if plan.wager.ranking.by_length and "card" not in name else name

    weights = plan.showdown.cells[WEIGHT].reshape(len(actions), -1).sum(axis=1)
    for action, run in groupby(reversed(range(len(actions))), key=actions.__getitem__):
        places = list(run)
        share = Fraction(int(weights[places].sum()), int(weights.sum()))
        yield Band(full_name(places[-1]), full_name(places[0]), action, share)


def best_threshold(plan: Plan) -> str | None:
    """Tries every hand as the weakest to play, at the largest size, and keeps the best."""
    showdown = plan.showdown
    totals = showdown.cells[WEIGHT : TOTAL.stop].reshape(4, -1, showdown.width).sum(axis=2).T.tolist()
    scale, scaled = whole_nets([each.actions[-1] for each in plan.decisions.values()])
    gains = {name: [net + scale for net in nets] for name, nets in zip(plan.decisions, scaled, strict=True)}
    best, best_gain, gain = None, 0, 0
    for place in reversed(range(len(totals))):
        situations, *outcomes = totals[place]
        deals = [*outcomes, situations * showdown.dealer_hands - sum(outcomes)]
        over_folding = gains[plan.wager.ranking.category_of(int(showdown.strengths[place]))]
        gain += sum(net * count for net, count in zip(over_folding, deals, strict=True))
        if gain > best_gain:
            best, best_gain = place, gain
    return None if best is None else name_at(plan, best)


def _chart(plan: Plan, places: Counts) -> DependsChart:
    width = plan.showdown.width
    seen = plan.showdown.situations((places[:, None] * width + np.arange(width)).ravel())
    rows, choices = np.searchsorted(places, seen.cells // width), plan.choices(seen.hands, seen.upcards)

    def tally(columns: Counts, count: int) -> Counts:
        hands = np.zeros((len(places), count, int(choices.max()) + 1), np.int64)
        np.add.at(hands, (rows, columns, choices), seen.weights)
        return hands

    # The clearest chart is the one in which most hands take their square's commonest action.
    decided_by, labels, hands = max(
        ((title, labels, tally(columns, len(labels))) for title, labels, columns in _features(plan, seen)),
        key=lambda chart: int(chart[2].max(axis=2).sum()),
    )
    used = np.flatnonzero(hands.sum(axis=(0, 2)))
    lines = []
    for place, squares in zip(places.tolist(), hands[:, used].tolist(), strict=True):
        names = _action_names(plan, place)
        shares = [
            {names[n]: Fraction(count, sum(square)) for n, count in enumerate(square) if count} for square in squares
        ]
        lines.append((name_at(plan, place), shares))
    return DependsChart(
        decided_by, [labels[column] for column in used], lines[::-1], (places - np.arange(len(places))).tolist()[::-1]
    )


def _features(plan: Plan, seen: Situations) -> Iterator[tuple[str, list[str], Counts]]:
    """What else the player can see, as candidates for a chart's columns."""
    if plan.showdown.upcard:
        yield "the upcard", list(RANKS), seen.cells % plan.showdown.width
        return
    numbers = [str(count) for count in range(plan.wager.cards + 1)]
    held = np.stack([seen.hands & bit != 0 for bit in CARD_BITS]).reshape(len(RANKS), len(SUITS), -1)
    if not plan.wager.ranking.by_length:
        yield "how many suits the hand holds", numbers, held.any(axis=0).sum(axis=0)
        return
    strengths = plan.showdown.strengths[seen.cells]
    playing = [strengths >> shift & 15 for shift in range(0, CATEGORY_SHIFT, 4)]
    others = np.zeros(len(seen.hands), np.int64)
    for face in range(ACE, 2, -1):
        others = others + held[face - 2].sum(axis=0) - sum(each == face for each in playing)
        yield f"how many of the other cards are {RANKS[face - 2]} or higher", numbers, others
