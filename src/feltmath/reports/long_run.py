"""A progressive's return table for the long run. It adds up to the headline return."""

from collections.abc import Iterator

from feltmath.progressives.long_run import Progressive
from feltmath.reports.document import Block, Cell, Table, Text
from feltmath.reports.figures import cash, decimal, percent, true_odds, whole
from feltmath.reports.return_table import TRUE_ODDS, cell_of, cells_of, tag_of
from feltmath.returns.tables import ReturnTable, beyond_the_means


def long_run_table(result: ReturnTable, progressive: Progressive) -> Iterator[Block]:
    typical, tag = result.typical, tag_of(result.typical)
    stake = progressive.prizes.jackpot.stake
    prizes = {line.row: line.prize for line in progressive.prizes.lines}
    total = cell_of(tag, "total")
    rows: list[list[Cell]] = []
    for n, row in enumerate(typical.rows):
        paid, count, chance = (cell_of(tag, f"{name}{n}") for name in ("paid", "count", "chance"))
        rows.append(
            [
                row.outcome,
                whole(row.count).named(f"{tag}.count{n}"),
                decimal(row.probability, 10).named(f"{tag}.chance{n}", f"{count}/{total}"),
                true_odds(row.probability, f"{total}/{count}-1"),
                result.wager.award_in_words(prizes[row.outcome]) if row.outcome in prizes else "nothing",
                cash((1 + row.net) * stake, result.wager.currency, cents=True).named(f"{tag}.paid{n}"),
                percent((1 + row.net) * row.probability).named(f"{tag}.part{n}", f"{paid}*{chance}/{float(stake)!r}"),
            ]
        )
    for words, part in beyond_the_means(result, progressive):
        rows.append([words, "", "", "", "", "", percent(part).named(f"{tag}.part{len(rows)}")])

    pays, counts, chances = (cells_of(tag, name, len(typical.rows)) for name in ("paid", "count", "chance"))
    parts = cells_of(tag, "part", len(rows))
    totals: list[Cell] = [
        whole(result.total).named(f"{tag}.total", f"SUM({counts})"),
        decimal(1, 10).named(formula=f"SUM({chances})"),
        *[""] * 3,
        percent(result.long_run).named(f"{tag}.return", f"SUM({parts})"),
    ]
    columns = ["Outcome", "Combinations", "Probability", TRUE_ODDS, "Prize", "Mean paid", "Return"]
    yield Table(columns, [*rows, ["Long-run return", *totals]], has_total=True)
    deviation = f"SQRT(SUMPRODUCT({pays},{pays},{chances})-SUMPRODUCT({pays},{chances})^2)/{float(stake)!r}"
    label = "Standard deviation, with the meters at their mean levels"
    yield Table([], [[label, decimal(typical.standard_deviation, 4).named(f"{tag}.deviation", deviation)]])
    with_the_stake = "" if result.wager.for_one else ", with the stake,"
    yield Text(
        f"The mean paid is what a hand collects on a {result.wager.money(stake)} wager{with_the_stake} when each meter "
        "is at its long-run mean.",
        "note",
    )
