"""The return tables. On a page a wager's paytables stand side by side. In a workbook each has a tab of formulas."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from feltmath.model.amounts import spell
from feltmath.model.game import Wager
from feltmath.reports.document import Block, ByMedium, Cell, Chart, Heading, Series, Table, Text
from feltmath.reports.figures import amount, capital, decimal, true_odds, whole
from feltmath.reports.long_run import long_run_table
from feltmath.reports.return_table import TRUE_ODDS, basis, cap_blocks, envy_blocks, measures, outcomes_table
from feltmath.returns.tables import ReturnTable, Row
from feltmath.solve.outcomes import Outcome
from feltmath.tools.sheet.sections import Results, a_page_wide, by_wager, paytable_titles, title

MAX_ROWS = 120  # on pages
MAX_TAB_NAME = 31  # Excel's limit
MAX_PAYTABLE_IN_A_TAB = 7  # characters
HOW_TO_READ = (
    "The net pay is what the player gains, per unit of the initial wager, so that -1 is the loss of that wager. An "
    "outcome's contribution is its net pay times its probability. The contributions add up to the player's expected "
    "value, and the house edge is the same number with the opposite sign."
)


def return_tables(results: Results) -> Iterator[Block]:
    yield ByMedium([Text(HOW_TO_READ)], [])
    for wager, own in by_wager(results):
        yield ByMedium(list(_on_pages(wager, own)), [block for result in own for block in _in_a_workbook(result)])


def _tab(result: ReturnTable, ending: str = "") -> str:
    suffix = f" {result.paytable[:MAX_PAYTABLE_IN_A_TAB]}{ending}"
    return result.wager.id[: MAX_TAB_NAME - len(suffix)] + suffix


def _in_a_workbook(result: ReturnTable) -> Iterator[Block]:
    if result.progressive:
        yield Heading(f"{title(result)}: the long run", 2, tab=_tab(result, " long run"))
        yield Text(
            "A mean award rests on the seeds, the increments and the other prizes: it does not follow them here.",
            "note",
        )
        yield from long_run_table(result, result.progressive)
    yield Heading(title(result), 2, tab=_tab(result))
    yield basis(result)
    if result.wager.streets:
        held = f"These counts hold for the {result.strategy} strategy under these pays. A changed pay can change"
        yield Text(f"{held} the best play, and so the counts: run feltmath again for that.", "note")
    yield Text("Change a net pay and the formulas follow. Text and exact fractions do not.", "note")
    yield outcomes_table(result, with_true_odds=True)
    yield Table([], list(measures(result, repeats=False)))
    yield _exact_values([result])
    yield from cap_blocks(result)
    if result.wager.envy and not result.progressive:
        yield from envy_blocks(result)


def _on_pages(wager: Wager, results: Results) -> Iterator[Block]:
    has_several = len(results) > 1
    yield Heading(wager.name if has_several else title(results[0]), 2)
    if wager.jackpot:
        for result in results:
            yield from _progressive(result, f"Paytable {result.paytable}, " if has_several else "")
        return
    yield basis(next((each for each in results if wager.pays_in_money(each.paytable)), results[0]))
    alike: dict[object, list[ReturnTable]] = {}  # by their outcomes and counts
    for result in results:
        alike.setdefault(tuple((row.outcome, row.count) for row in result.rows), []).append(result)
    for group in alike.values():
        for some in a_page_wide(group):
            if len(some) > 1:
                yield from _side_by_side(some)
            else:
                if len(alike) > 1:
                    yield Heading(title(some[0]), 3)
                if len(some[0].rows) > MAX_ROWS:
                    yield Text(f"Outcomes that pay alike are merged here. The workbook lists all {len(some[0].rows)}.")
                yield _by_itself(some[0])
    for some in a_page_wide(results):
        yield _measures(some)
    yield _exact_values(results)
    for result in results:
        yield from cap_blocks(result, f"Payout cap, paytable {result.paytable}")
        if wager.envy:
            yield Heading(f"Envy, paytable {result.paytable}", 3)
            yield from envy_blocks(result)
    if wager.streets:
        yield _chart(results[0])


def _progressive(result: ReturnTable, opening: str) -> Iterator[Block]:
    assert result.progressive
    yield Heading(capital(f"{opening}in the long run"), 3)
    yield from long_run_table(result, result.progressive)
    yield Heading(capital(f"{opening}with the meters at set levels"), 3)
    yield from (basis(result), _by_itself(result), _measures([result]), _exact_values([result]))


def _frequency(row: Row) -> list[Cell]:
    return [
        whole(row.count),
        decimal(row.probability, 10 if row.probability * 10**9 >= 1 or not row.count else 14),
        true_odds(row.probability),
    ]


def _rows_for_a_page(result: ReturnTable) -> Sequence[Row]:
    """A table of hundreds of rows is given by net pay. The workbook still has every row."""
    if len(result.rows) <= MAX_ROWS:
        return result.rows
    counts: Counter[Fraction] = Counter()
    for row in result.rows:
        counts[row.net] += row.count
    return [Row(f"net result of {spell(net, True)}", net, counts[net], result.total) for net in sorted(counts)[::-1]]


def _by_itself(result: ReturnTable) -> Table:
    rows = [
        [row.outcome, *_frequency(row), amount(row.net), decimal(row.contribution, 8)]
        for row in _rows_for_a_page(result)
    ]
    rows.append(["Total", whole(result.total), decimal(1, 10), "", "", decimal(result.expected_value, 8)])
    return Table(["Outcome", "Combinations", "Probability", TRUE_ODDS, "Net pay", "Contribution"], rows, has_total=True)


def _side_by_side(results: Results) -> Iterator[Block]:
    """Sets out together paytables under which the counts are the same."""
    by_outcome = list(zip(*(result.rows for result in results), strict=True))
    pays = [[rows[0].outcome, *_frequency(rows[0]), *(amount(row.net) for row in rows)] for rows in by_outcome]
    pays.append(["Total", whole(results[0].total), decimal(1, 10), *[""] * (1 + len(results))])
    titles = [f"Net pay {result.paytable}" for result in results]
    yield Table(["Outcome", "Combinations", "Probability", TRUE_ODDS, *titles], pays, has_total=True)
    yield Text("There is a column of net pays for each paytable, headed by its name.", "note")
    parts: list[list[Cell]] = [
        [rows[0].outcome, *(decimal(row.contribution, 8) for row in rows)] for rows in by_outcome
    ]
    parts.append(["Total", *(decimal(result.expected_value, 8) for result in results)])
    yield Table(["Contribution to the expected value", *paytable_titles(results)], parts, has_total=True)


def _measures(results: Results) -> Table:
    figures: dict[Cell, dict[str, Cell]] = {}
    for result in results:
        for label, figure in measures(result, repeats=False):
            figures.setdefault(label, {})[result.paytable] = figure
    rows = [[label, *(own.get(result.paytable, "none") for result in results)] for label, own in figures.items()]
    at = ", at those levels" if results[0].progressive else ""
    return Table([f"{results[0].wager.name}{at}", *paytable_titles(results)], rows)


def _exact_values(results: Results) -> Text:
    opening = f"Exact expected value per {results[0].wager.unit}"
    if len(results) == 1:
        return Text(f"{opening}: {results[0].expected_value}")
    values = "; ".join(f"{result.expected_value} under paytable {result.paytable}" for result in results)
    return Text(f"{opening}: {values}.")


def _chart(result: ReturnTable) -> Chart:
    """Every win is shown under its hand, whatever was bet, so that no rare hand is lost among others."""
    parts: dict[str, Fraction] = {}
    for outcome in sorted(result.outcomes, key=lambda outcome: outcome.placing.order):
        if outcome.deals and outcome.net:
            label = _bar_for(outcome)
            parts[label] = parts.get(label, Fraction()) + outcome.net * Fraction(outcome.deals, result.total)
    bars = dict(sorted(parts.items(), key=lambda part: -part[1]))
    measure = f"Contribution per {result.wager.unit}"
    series = (Series(measure, tuple(map(float, bars.values()))),)
    return Chart(f"Where the return comes from: {title(result)}", "bars", "Outcome", measure, tuple(bars), series)


def _bar_for(outcome: Outcome) -> str:
    if outcome.ending.folded:
        return "folding"
    if outcome.net < 0:
        return "losses at the end"
    if outcome.placing.category:
        return f"wins with {outcome.placing.category}"
    return "wins with weaker hands" if outcome.ending.dealer_qualifies else "other wins: dealer does not qualify"
