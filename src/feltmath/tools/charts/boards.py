"""Charts for a game on a shared board, whose optimal strategy is too large for anyone to learn.

The starting hands are charted exactly. A later street's chart is fitted to a seeded sample of rounds, with the exact
value of each action in each. The charts together are a strategy, and that is priced exactly.
"""

from dataclasses import dataclass

import numpy as np

from feltmath.counting.arrays import Counts, Dealt, Hands, cards_of, every_hand, together, upcards_in
from feltmath.counting.board_situations import BoardSituations
from feltmath.counting.evaluator import evaluator_for
from feltmath.model.bets import History, staked_in
from feltmath.model.deal import BOARD, View
from feltmath.model.game import Wager
from feltmath.solve.decisions import Choices, Decision, DecisionPoint, Seen, Stated
from feltmath.solve.solution import Solution
from feltmath.tools.charts.board_features import HAND, BoardFeature, features_for, hands_in_words
from feltmath.tools.charts.charts import ChartRow, Feature, StreetChart, column_titles
from feltmath.tools.charts.sorting import Regrets, SortedRow, choices_by, rows_for
from feltmath.tools.charts.starting_hands import StartingHands, starting_hands

ROUNDS_SAMPLED = 100_000
PRICE_OF_A_ROW = 2e-4  # a row must save this much of the initial wager, on average over all rounds
CHARTS = "these charts"


@dataclass(frozen=True)
class _FittedRows:
    """The rows that were fitted for one street, in a form that can be played from."""

    features: list[BoardFeature]
    histories: list[History]  # one for each of a row's choices
    rows: list[SortedRow]

    def choices(self, seen: BoardSituations, history: History) -> Choices:
        used = {index for row in self.rows for index in row.spans}
        values = {index: self.features[index].values_in(seen).astype(np.uint8) for index in used}
        return choices_by(self.rows, self.histories.index(history), values, len(seen.strengths))


@dataclass(frozen=True)
class ByCharts(Stated):
    """The strategy of a player who follows the charts."""

    optimal: Solution
    fitted: dict[int, _FittedRows]  # by street; a first street without rows is played optimally
    name = CHARTS
    reads_cards = True

    def decide(self, seen: Seen, point: DecisionPoint) -> Decision:
        assert isinstance(seen, BoardSituations)
        history = point.history
        if len(history) in self.fitted:
            return Decision(point.actions, self.fitted[len(history)].choices(seen, history))
        return self.optimal.decide(history, {point.wager.hand.piles[0]: seen.holes})


def board_charts(solution: Solution) -> tuple[StartingHands | None, list[StreetChart], ByCharts]:
    """Charts the streets in turn, each for the sampled rounds that the earlier charts play on to it."""
    wager = solution.wager
    strategy = ByCharts(solution, {})
    grid = starting_hands(solution)
    charts = []
    reaching: dict[History, Dealt] = {(): _sample(wager)}
    for street in range(len(wager.streets)):
        if not reaching:
            break
        if street > 0 or not grid:
            strategy.fitted[street], chart = _fit(solution, street, reaching)
            charts.append(chart)
        reaching = _played_on(strategy, street, reaching)
    return grid, charts, strategy


def _sample(wager: Wager) -> Dealt:
    piles = [*wager.hand.piles, *(pile for pile in wager.piles if pile.is_an_upcard)]
    decks = np.random.default_rng(0).permuted(
        np.tile(np.arange(wager.deck.size, dtype=np.uint8), (ROUNDS_SAMPLED, 1)), axis=1
    )
    ends = np.cumsum([pile.cards for pile in piles])
    return {
        pile: cards_of(wager.deck)[decks[:, end - pile.cards : end]].sum(axis=1)
        for pile, end in zip(piles, ends, strict=True)
    }


def _situations(view: View, street: int, dealt: Dealt) -> BoardSituations:
    holes = dealt[view.piles[0]]
    cards = view.cards_seen(street)
    boards: Hands = together(dealt, [pile for pile in view.piles if pile.holder == BOARD and pile.is_seen(street)])
    strengths = evaluator_for(view.ranking, cards).strengths(holes | boards)
    rows = np.arange(len(holes))
    return BoardSituations(
        view.ranking, cards - view.piles[0].cards, boards, upcards_in(dealt), rows, lambda: holes, strengths
    )


def _played_on(strategy: ByCharts, street: int, reaching: dict[History, Dealt]) -> dict[History, Dealt]:
    """Plays one street by the charts, and gives the rounds that go on, by their histories.

    Every history that the chart can lead to is kept, even if no round of the sample takes it.
    """
    wager = strategy.optimal.wager
    actions, sizes = wager.streets[street].actions, wager.streets[street].sizes
    onward: dict[History, Dealt] = {}
    for history, dealt in reaching.items():
        point = DecisionPoint(wager, history, actions, sizes[0], sizes[-1])
        choices = strategy.decide(_situations(wager.hand, street, dealt), point).choices
        if fitted := strategy.fitted.get(street):
            taken = {row.choices[fitted.histories.index(history)] for row in fitted.rows}
        else:
            holes = wager.hand.piles[0]
            taken = set(strategy.optimal.decide(history, {holes: every_hand(holes.cards, wager.deck)}).choices.tolist())
        for choice in sorted(taken):
            after = (*history, actions[choice])
            if not wager.is_over(after):
                onward[after] = {pile: cards[choices == choice] for pile, cards in dealt.items()}
    return onward


def _fit(solution: Solution, street: int, reaching: dict[History, Dealt]) -> tuple[_FittedRows, StreetChart]:
    wager, view = solution.wager, solution.wager.hand
    hole_pile = view.piles[0]
    histories = sorted(reaching, key=staked_in)
    piles = next(iter(reaching.values()))
    dealt = {pile: np.concatenate([own[pile] for own in reaching.values()]) for pile in piles}
    sees_only_hole_cards = view.cards_seen(street) == hole_pile.cards and not wager.upcards
    if sees_only_hole_cards:  # so every situation can be listed, and no sample is needed
        holes = every_hand(hole_pile.cards, view.deck)
        dealt = {pile: np.zeros_like(holes) for pile in view.piles} | {hole_pile: holes}
    elif not len(dealt[hole_pile]):  # no sampled round got this far
        dealt = dict(_sample(wager))
    seen = _situations(view, street, dealt)
    features = list(features_for(wager, street))
    values = np.stack([feature.values_in(seen) for feature in features])
    price = 0 if sees_only_hole_cards else PRICE_OF_A_ROW * ROUNDS_SAMPLED
    rows = rows_for(values, _regrets(solution, histories, dealt), price)
    fitted = _FittedRows(features, histories, rows)
    is_exact = sees_only_hole_cards and not any(row.loss for row in rows)
    return fitted, _chart(solution, street, fitted, values, is_exact)


def _regrets(solution: Solution, histories: list[History], dealt: Dealt) -> Regrets:
    by_history = []
    for history in histories:
        ((_, values),) = solution.action_values(history, dealt, only_differences=True)
        by_history.append(np.stack(list(values.regrets().values()), axis=1))
    return np.stack(by_history, axis=1)


def _chart(solution: Solution, street: int, fitted: _FittedRows, values: Counts, is_exact: bool) -> StreetChart:
    wager, actions = solution.wager, solution.wager.streets[street].actions
    alike: dict[tuple[int, ...], list[History]] = {}
    for column, history in enumerate(fitted.histories):
        alike.setdefault(tuple(row.choices[column] for row in fitted.rows), []).append(history)
    rows = []
    for index, row in enumerate(fitted.rows):
        spans = {fitted.features[feature].title: span for feature, span in row.spans.items()}
        hands = hands_in_words(wager.hand.ranking, *spans.pop(HAND, (None, None)))
        rows.append(ChartRow((hands,), spans, tuple(actions[choices[index]] for choices in alike)))
    features = [
        Feature(feature.title, own, feature.meaning, feature.words)
        for feature, own in zip(fitted.features, values, strict=True)
        if any(feature.title in row.spans for row in rows)
    ]
    columns = list(zip(column_titles(list(alike.values())), alike.values(), strict=True))
    return StreetChart(wager.streets[street].name, wager.hand.cards_seen(street), features, columns, rows, is_exact)
