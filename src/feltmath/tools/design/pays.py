"""Designs the paytable of a side bet or of the main wager."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from feltmath.errors import OptionError, RuleError
from feltmath.model.amounts import in_a_list, read_positive
from feltmath.model.game import Wager
from feltmath.returns.options import read_option
from feltmath.rulefile.load import changed
from feltmath.tools.design.brief import FINER_NOTE, Brief, Candidate, Design, Found
from feltmath.tools.design.estimates import search_by_estimates
from feltmath.tools.design.ladders import Ladders, Pays, row_named, span_ends
from feltmath.tools.design.search import ABOVE, ADVICE, BELOW, Search, TooLarge, pays_in


def design_pays(brief: Brief, wager: Wager, in_order: bool) -> Design:
    named = {name: row_named(wager, brief.paytable, name) for name in [*brief.fix, *brief.bounds]}
    if len(set(named.values())) < len(brief.fix) + len(brief.bounds):
        raise OptionError("a row is fixed or bounded twice")
    ladders = Ladders(brief.pricer, wager, brief.paytable, named.values())
    spans = {name: span_ends(name, span) for name, span in brief.bounds.items()}
    bounds = {
        named[name]: (ladders.read_pay(named[name], low), ladders.read_pay(named[name], high))
        for name, (low, high) in spans.items()
    }
    for name, pay in brief.fix.items():
        held = ladders.present[named[name]] if pay is None else ladders.read_pay(named[name], pay)
        bounds[named[name]] = held, held
    step = None if brief.step is None else read_option("step", read_positive, brief.step)
    if step and not brief.bounds:
        raise OptionError("step applies to the rows that have bounds, and none has")
    distances = {row: ladders.distances(row, bounds.get(row), step) for row in ladders.present}
    found = Found()
    if ladders.rows_in_money and wager.stake:
        rows = in_a_list(ladders.rows_in_money)
        found.notes.append(
            f"The pay for {rows} is money, and the returns are for a stake of {wager.money(wager.stake)}."
        )
    search = _search_exactly if ladders.rows_add_up else search_by_estimates
    try:
        search(brief, ladders, distances, in_order, found)
    except TooLarge:
        if not found.in_range:
            raise OptionError(f"the search is too large to finish; {ADVICE}") from None
        found.notes.append(f"The search stopped early, so there may be more, farther from the present table; {ADVICE}.")
    if not found.in_range and not found.nearest:
        found.notes.append("No paytable meets the limits on its rows, their order and its deviation.")
    if len(found.nearest) == 2:
        found.notes.append(FINER_NOTE)

    def candidates(tables: list[Pays]) -> Iterator[Candidate]:
        for rising in tables:
            pays = dict(reversed(list(rising.items())))
            changes = {wager.key("paytables", brief.paytable, row): ladders.written(row, pays[row]) for row in pays}
            with suppress(RuleError):  # a narrower row may not pay less than its wider one
                yield brief.candidate(wager, pays, changed(brief.pricer.game, changes))

    # Where a wager defines its own hands, another order of pays can change which row a deal takes, and so the return.
    in_range = [each for each in candidates(found.in_range) if brief.is_in_range(each)]
    present_value = ladders.table(ladders.present).expected_value
    sensitivity = {
        row: ladders.table({**ladders.present, row: pay + 1}).expected_value - present_value
        for row, pay in reversed(ladders.present.items())
    }
    nearest = list(candidates(found.nearest))
    return brief.design(wager, in_range, nearest, sensitivity, found.notes)


def _search_exactly(
    brief: Brief, ladders: Ladders, distances: dict[str, dict[Fraction, int]], in_order: bool, found: Found
) -> None:
    search = Search([ladders.rungs(row, pays) for row, pays in distances.items()], in_order, brief.max_variance)
    low, high = brief.low - 1, brief.high - 1  # the search adds up expected values, which leave out the stake
    for choice in islice(search.within(low, high), brief.limit):
        found.in_range.append(pays_in(choice, distances))
    if not found.in_range:
        nearest = search.nearest(low, BELOW), search.nearest(high, ABOVE)
        found.nearest += [pays_in(choice, distances) for choice in nearest if choice]
