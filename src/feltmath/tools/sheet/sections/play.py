"""How the main wager is played."""

from collections.abc import Iterator

from feltmath.reports.document import Block, Cell, Table, Text
from feltmath.reports.figures import percent
from feltmath.returns.pricer import Pricer
from feltmath.tools.charts import study_strategy
from feltmath.tools.charts.report import strategy_blocks
from feltmath.tools.sheet.sections import Results, a_page_wide, paytable_titles


def play(pricer: Pricer, results: Results) -> Iterator[Block]:
    study = study_strategy(pricer)
    own = [result for result in results if result.actions]
    actions = list(dict.fromkeys(action for result in own for action in result.actions))
    if own:
        yield Text(f"How often each action is taken under the {own[0].strategy} strategy:")
    for some in a_page_wide(own):
        rows: list[list[Cell]] = [[name, *(percent(each.actions.get(name, 0)) for each in some)] for name in actions]
        yield Table(["Action", *paytable_titles(some)], rows)
    subject = "A list that comes close to the optimal strategy" if study.holds else "The optimal strategy"
    yield Text(f"{subject} under paytable {study.paytable}:")
    yield from strategy_blocks(study, 3)
