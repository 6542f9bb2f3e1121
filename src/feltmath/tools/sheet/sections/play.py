"""How the main wager is played: what a person can play from, and in an appendix the exact play of close hands."""

from collections.abc import Iterator

from feltmath.model.strategies import OPTIMAL
from feltmath.reports.document import Block, Cell, Heading, Table, Text
from feltmath.reports.figures import capital, percent, points
from feltmath.solve.strategies import ByRules
from feltmath.tools.charts import Study
from feltmath.tools.charts.report import bands_table, chart_blocks, cost_blocks, depends_blocks
from feltmath.tools.charts.words import rules_to_play_by
from feltmath.tools.sheet.sections import Results, a_page_wide, paytable_titles

MAX_BANDS = 12  # more than this is no chart to play from


def play(study: Study, results: Results, has_an_appendix: bool) -> Iterator[Block]:
    yield Heading(f"How to play, under paytable {study.paytable}", 2)
    if by_strength := study.by_strength:
        is_short = len(by_strength.bands) <= MAX_BANDS
        if is_short:
            yield Text("The optimal play goes by the rank of the player's hand:")
            yield bands_table(by_strength)
        if needs_an_appendix(study):
            where = " An appendix sets that out." if has_an_appendix else ""
            depends = 'Where it says "depends", the' if is_short else "The"
            yield Text(f"{depends} optimal play rests on finer points than a person is likely to remember.{where}")
            yield from _the_best_simple_strategy(study)
    yield from chart_blocks(study, 3)
    yield Heading("What simpler play costs", 2)
    yield from cost_blocks(study, with_exact_costs=False)
    if own := [result for result in results if result.actions]:
        yield Heading(f"How often each action is taken under the {own[0].strategy} strategy", 2)
        yield from map(_actions, a_page_wide(own))


def needs_an_appendix(study: Study) -> bool:
    by_strength = study.by_strength
    return bool(by_strength and (by_strength.chart or len(by_strength.bands) > MAX_BANDS))


def exact_play(study: Study) -> Iterator[Block]:
    assert study.by_strength
    if len(study.by_strength.bands) > MAX_BANDS:
        yield bands_table(study.by_strength)
    if study.by_strength.chart:
        if "other cards" in study.by_strength.chart.decided_by:
            yield Text("The other cards are those that are not part of the hand which is named.")
        yield from depends_blocks(study.by_strength.chart)


def _the_best_simple_strategy(study: Study) -> Iterator[Block]:
    name, strategy = next((name, each) for name, each in study.strategies.items() if isinstance(each, ByRules))
    cost = points(study.expected_values[OPTIMAL] - study.expected_values[name], 6).text.lstrip("+")
    edge = percent(-study.expected_values[name]).text
    yield Text(
        f'A player can keep to the chart below, which is the strategy "{name}". Its house edge is {edge}, or {cost} '
        "points more than under optimal play. The first line that fits decides:"
    )
    yield Table(["When", "Action"], [list(map(capital, line)) for line in rules_to_play_by(strategy, study.wager)])


def _actions(results: Results) -> Table:
    names = dict.fromkeys(action for result in results for action in result.actions)
    has_several_streets = len(results[0].wager.streets) > 1
    rows: list[list[Cell]] = []
    for name in names:
        decision, _, action = name.rpartition(": ")
        labels = [capital(decision), action] if has_several_streets else [name]
        rows.append([*labels, *(percent(each.actions.get(name, 0)) for each in results)])
    return Table([*(["Decision"] if has_several_streets else []), "Action", *paytable_titles(results)], rows)
