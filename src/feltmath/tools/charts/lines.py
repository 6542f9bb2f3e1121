"""Charts for a player who has several hands. Each street's rows are fitted to all its situations, and priced exactly.

Before the last street a chart goes by the cards in each hand. On the last it goes by what the cards to come can do.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import floor

import numpy as np

from feltmath.counting.arrays import Strengths, together
from feltmath.counting.board_situations import BoardSituations
from feltmath.counting.evaluator import evaluator_for
from feltmath.model.bets import History, Odds
from feltmath.model.conditions import Ending
from feltmath.model.schedules import PAYTABLE
from feltmath.solve.decisions import Choices, Decision, DecisionPoint, Seen, Stated
from feltmath.solve.solution import Solution, SolvedSituations
from feltmath.tools.charts.boards import CHARTS, PRICE_OF_A_ROW, ROUNDS_SAMPLED
from feltmath.tools.charts.charts import ChartRow, Feature, StreetChart, titled_by_their_bets
from feltmath.tools.charts.draw_features import draw_features, range_name, ranges_so_far
from feltmath.tools.charts.sorting import choices_by, rows_for

MOST_COUNTED = 200
A_LITTLE = 1e-6


@dataclass(frozen=True)
class ByLineCharts(Stated):
    """The strategy of a player who follows the charts. On a street that has none yet, it makes the largest bet."""

    choices: dict[History, Choices]
    name = CHARTS
    reads_cards = True

    def decide(self, seen: Seen, point: DecisionPoint) -> Decision:
        largest = np.full(len(seen.strengths), len(point.actions) - 1, np.int16)
        return Decision(point.actions, self.choices.get(point.history, largest))


def line_charts(optimal: Solution, solve: Callable[[Stated], Solution]) -> tuple[list[StreetChart], ByLineCharts]:
    """Charts the streets in turn, each for the deals that the earlier charts play on to it."""
    strategy = ByLineCharts({})
    charts = []
    for street in range(len(optimal.wager.streets)):
        points = [each for each in solve(strategy).situations() if len(each.history) == street]
        if points:
            chart, choices = _fit(optimal, points)
            strategy = ByLineCharts(strategy.choices | choices)
            charts.append(chart)
    return charts, strategy


def _fit(optimal: Solution, points: list[SolvedSituations]) -> tuple[StreetChart, dict[History, Choices]]:
    wager, street = optimal.wager, len(points[0].history)
    is_last = street + 1 == len(wager.streets)
    features = list(_by_what_can_come(optimal, points[0]) if is_last else _by_the_cards(optimal, points[0]))
    values = np.stack([feature.values for feature in features])
    all_deals = sum(outcome.deals for outcome in optimal.outcomes)
    reaching = np.sum([point.weights for point in points], axis=0)
    # A situation has a little weight in the columns that do not reach it too, so that every square is sensible.
    by_column = [
        np.stack(list(point.values.regrets().values()), axis=1)
        * ((point.weights + reaching * A_LITTLE) * point.values.deals)[:, np.newaxis]
        for point in points
    ]
    regrets = np.stack(by_column, axis=1) * (ROUNDS_SAMPLED / all_deals)  # on the scale of a shared board's
    is_reached = reaching > 0
    rows = rows_for(values[:, is_reached], regrets[is_reached], PRICE_OF_A_ROW * ROUNDS_SAMPLED)
    alike: dict[tuple[int, ...], list[History]] = {}
    for column, point in enumerate(points):
        alike.setdefault(tuple(row.choices[column] for row in rows), []).append(point.history)
    actions = wager.streets[street].actions
    chart_rows = [
        ChartRow(
            ("any",),
            {features[feature].title: span for feature, span in row.spans.items()},
            tuple(actions[choices[index]] for choices in alike),
        )
        for index, row in enumerate(rows)
    ]
    chart = StreetChart(
        wager.streets[street].name,
        wager.players_cards.cards_seen(street),
        [feature for feature in features if any(feature.title in row.spans for row in chart_rows)],
        list(zip(titled_by_their_bets(list(alike.values())), alike.values(), strict=True)),
        chart_rows,
        is_exact=not any(row.loss for row in rows),
    )
    by_index = dict(enumerate(values))
    choices = {
        point.history: choices_by(rows, column, by_index, len(is_reached)) for column, point in enumerate(points)
    }
    return chart, choices


def _holds(name: str, optimal: Solution, strengths: Strengths) -> Feature:
    ranges = ranges_so_far(optimal.wager.hand, optimal.payer.paytable.rows)
    made = np.searchsorted([hands.weakest for hands in ranges], strengths, side="right") - 1
    return Feature(name, made, "what those cards have made so far", dict(enumerate(map(range_name, ranges))))


def _by_the_cards(optimal: Solution, point: SolvedSituations) -> Iterator[Feature]:
    """Hands that are still the same cards share their features."""
    assert not isinstance(point.seen, BoardSituations)
    street, dealt = len(point.history), point.seen.examples or {}
    by_piles = {
        tuple(pile for pile in line.view.piles if pile in dealt): line for line in reversed(optimal.wager.lines)
    }
    for piles, (name, view) in reversed(by_piles.items()):
        hands, title = together(dealt, piles), "Hole" if len(piles) == 1 else name.capitalize()
        strengths = evaluator_for(view.ranking, view.cards_seen(street), view.ace_low).strengths(hands)
        yield _holds(title, optimal, strengths)
        for feature in draw_features(view, street, hands, optimal.payer.paytable.rows):
            yield feature._replace(title=f"{title} ({feature.title})")


def _by_what_can_come(optimal: Solution, point: SolvedSituations) -> Iterator[Feature]:
    assert not isinstance(point.seen, BoardSituations)
    endings, counts = point.seen.endings, point.seen.counts
    for number, line in enumerate(optimal.wager.lines):
        strengths = np.array([ending.lines[number].hands.weakest for ending in endings], np.uint32)
        at_worst = np.where(counts, strengths[:, np.newaxis], strengths.max()).min(axis=0)
        yield _holds(line.name.capitalize(), optimal, at_worst)
    pays = [_best_pay(optimal, ending) for ending in endings]
    hidden = optimal.wager.players_cards.cards - optimal.wager.players_cards.cards_seen(len(point.history))
    those = "unseen cards" if hidden == 1 else "deals of the last cards"
    yield Feature("Wins", np.array([pay > 0 for pay in pays]) @ counts, f"how many {those} would leave a winning hand")
    back = np.array([min(floor(pay) + 1, MOST_COUNTED) for pay in pays]) @ counts
    meaning = f"add up, over the {those}, what the paytable would hand back on a bet of 1 with the better hand"
    yield Feature("Count", back, f"{meaning}: 1 for a push, 2 for even money, and so on, but at most {MOST_COUNTED}")


def _best_pay(optimal: Solution, ending: Ending) -> Fraction:
    awards = [optimal.payer.paytable.values.get(hand.row(PAYTABLE) or "") for hand in ending.lines]
    return max(award.net if isinstance(award, Odds) else Fraction(-1) for award in awards)
