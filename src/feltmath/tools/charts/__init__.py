"""The optimal strategy in a form that a person can use, and what simpler strategies cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from feltmath.errors import OptionError
from feltmath.model.game import Wager
from feltmath.model.moves import Split
from feltmath.model.strategies import ALWAYS_PLAY, OPTIMAL, PlayRule
from feltmath.returns.pricer import Pricer
from feltmath.returns.tables import warnings_about
from feltmath.solve.decisions import Strategy
from feltmath.solve.strategies import ByRules, usable_strategies
from feltmath.tools.charts.bands import ByStrength, best_threshold, by_strength
from feltmath.tools.charts.boards import board_charts
from feltmath.tools.charts.charts import StreetChart
from feltmath.tools.charts.departures import Departure, departures_by_kind
from feltmath.tools.charts.draws import street_charts
from feltmath.tools.charts.holds import THE_LIST, HoldList, hold_list
from feltmath.tools.charts.lines import line_charts
from feltmath.tools.charts.starting_hands import StartingHands


@dataclass(frozen=True)
class Study:
    """A main wager's optimal strategy, and the values of simpler ones.

    One decision on a whole hand is shown by the hand's strength. Any other betting gets a chart for each street.
    Draw poker gets a list of holds, and Pai Gow the places where the best play leaves the house way.
    """

    game: str
    wager: Wager
    paytable: str
    by_strength: ByStrength | None
    starting_hands: StartingHands | None
    streets: list[StreetChart]
    best_threshold: str | None  # None where there is none, or folding every hand beats them all
    expected_values: dict[str, Fraction]  # by strategy, best first
    strategies: dict[str, Strategy]  # in the same order
    warnings: list[str]
    holds: HoldList | None = None
    departures: Sequence[Departure] = ()


def main_table(pricer: Pricer) -> tuple[Wager, str]:
    """Gives the main wager and the first of its paytables that was chosen."""
    for wager, paytable in pricer.chosen():
        if wager.streets:
            return wager, paytable
    raise OptionError(
        "only a main wager with a decision has a strategy, and none is among the wagers and paytables chosen"
    )


def strategy_warnings(pricer: Pricer) -> list[str]:
    return warnings_about([pricer.playing(OPTIMAL).table(*main_table(pricer))])


def named_strategies(pricer: Pricer, paytable: str | None) -> list[str]:
    """Lists the strategies under which a return table for the main wager is likely to have been made."""
    assert pricer.game.main
    names = [OPTIMAL, *usable_strategies(pricer.game.main)]
    if pricer.game.main.move:
        return names
    if threshold := best_threshold(pricer.playing(OPTIMAL).solution(paytable)):
        names.append(threshold)
    return [*names, ALWAYS_PLAY]


def study_strategy(pricer: Pricer) -> Study:
    wager, paytable = main_table(pricer)
    solution = pricer.playing(OPTIMAL).solution(paytable)
    pricers = {name: pricer.playing(name) for name in named_strategies(pricer, paytable)}
    pricers[pricer.options.strategy.name] = pricer
    bands = grid = holds = None
    charts: list[StreetChart] = []
    departures: list[Departure] = []
    if choices := solution.card_choices():
        if isinstance(wager.move, Split) and (found := choices.departures()):
            departures = departures_by_kind(wager, wager.move.house_way, found)
        else:
            holds = hold_list(wager, wager.paytables[paytable].rows, choices)
    elif wager.shares_a_board:
        grid, charts, by_charts = board_charts(solution)
        pricers[by_charts.name] = pricer.with_options(strategy=by_charts)
    elif wager.lines:
        charts, by_lines = line_charts(solution, lambda each: pricer.with_options(strategy=each).solution(paytable))
        pricers[by_lines.name] = pricer.with_options(strategy=by_lines)
    elif solution.hand_groups():
        bands = by_strength(solution)
    else:
        charts = street_charts(solution, pricer.with_options(strategy=_staying_in(wager)).solution(paytable))
    values = {name: each.without_cap_study(wager, paytable).expected_value for name, each in pricers.items()}
    if holds:
        values[THE_LIST] = values[OPTIMAL] - holds.cost
    best_first = dict(sorted(values.items(), key=lambda item: -item[1]))
    return Study(
        game=pricer.game.name,
        wager=wager,
        paytable=paytable,
        by_strength=bands,
        starting_hands=grid,
        streets=charts,
        best_threshold=best_threshold(solution),
        expected_values=best_first,
        strategies={name: pricers[name].options.strategy for name in best_first if name in pricers},
        warnings=strategy_warnings(pricer),
        holds=holds,
        departures=departures,
    )


def _staying_in(wager: Wager) -> Strategy:
    """Gives a player who meets every hand on every street, by betting only where the other choice is to fold."""
    streets = enumerate(wager.streets, 1)
    return ByRules("staying in", tuple(PlayRule(street=number) for number, street in streets if street.decline.folds))
