"""Designs the paytable of a side bet or of the main wager."""

from itertools import islice

from feltmath.errors import OptionError
from feltmath.rules.amounts import read_positive, stored
from feltmath.rules.load import changed
from feltmath.rules.model import AntePlay, SideBet
from feltmath.wagers.analysis import read_option
from feltmath.wagers.design.brief import FINER, Brief, Candidate, Design
from feltmath.wagers.design.ladders import Ladders, row_named, span_ends
from feltmath.wagers.design.search import Choice, Search, TooLarge

ADVICE = "widen the target, or fix or bound some rows"


def design_pays(brief: Brief, wager: AntePlay | SideBet, in_order: bool) -> Design:
    named = {name: row_named(wager, brief.paytable, name) for name in [*brief.fix, *brief.bounds]}
    if len(set(named.values())) < len(brief.fix) + len(brief.bounds):
        raise OptionError("a row is fixed or bounded twice")
    ladders = Ladders(brief.pricer, wager, brief.paytable, named.values())
    spans = {name: span_ends(name, span) for name, span in brief.bounds.items()}
    bounds = {
        named[name]: (ladders.read_pay(name, low), ladders.read_pay(name, high)) for name, (low, high) in spans.items()
    }
    for name, pay in brief.fix.items():
        held = ladders.present[named[name]] if pay is None else ladders.read_pay(name, pay)
        bounds[named[name]] = held, held
    step = None if brief.step is None else read_option("step", read_positive, brief.step)
    if step and not brief.bounds:
        raise OptionError("step applies to the rows that have bounds, and none has")

    def candidate(choice: Choice) -> Candidate:
        pays = {row: option.pay for row, option in reversed(list(zip(ladders.present, choice, strict=True)))}
        changes = {wager.key("paytables", brief.paytable, row): stored(pay) for row, pay in pays.items()}
        return brief.candidate(wager, pays, changed(brief.pricer.game, changes))

    found: list[Choice] = []
    nearest: list[Choice | None] = []
    notes = []
    try:
        rows = [ladders.options(row, bounds.get(row), step) for row in ladders.present]
        search = Search(rows, in_order, brief.max_variance)
        found += islice(search.within(brief.low - 1, brief.high - 1), brief.limit)
        if not found:
            nearest = [search.nearest(brief.low - 1, -1), search.nearest(brief.high - 1, 1)]
    except TooLarge:
        if not found:
            raise OptionError(f"the search is too large to finish; {ADVICE}") from None
        notes.append(f"The search stopped early, so there may be more, farther from the present table; {ADVICE}.")
    if not found and not any(nearest):
        notes.append("No paytable meets the limits on its rows, their order and its deviation.")
    sensitivity = {
        row: ladders.option(row, pay + 1).value - ladders.option(row, pay).value
        for row, pay in reversed(ladders.present.items())
    }
    notes += [FINER] * (bool(nearest) and all(nearest))
    present = brief.pricer.result(wager, brief.paytable)
    closest = [candidate(choice) for choice in nearest if choice]
    return Design([*map(candidate, found)], closest, sensitivity, present, (brief.low, brief.high), notes)
