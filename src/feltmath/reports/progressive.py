"""What a report says about a progressive, beyond its return table."""

from collections.abc import Iterator
from fractions import Fraction

from feltmath.reports.document import Block, Cell, Heading, Table, Text
from feltmath.reports.figures import capital, decimal, dollars, one_in, percent, points, whole
from feltmath.reports.return_table import assumptions
from feltmath.rules.amounts import money, spell_rate
from feltmath.rules.model import HOUSE, Prize
from feltmath.wagers.closed_form import ClosedForm, nearest
from feltmath.wagers.progressive import ProgressiveResult, warnings_for
from feltmath.wagers.record import certain_decimal

DOLLAR_PARTS = {
    "fixed_prizes": "Fixed prizes",
    "increments": "Increments",
    "reseeds": "Reseeds",
    "rounding": "Rounding",
    "returned_stakes": "Stakes returned to winners",
    "house": "Kept by the house",
}


def prize_text(prize: Prize) -> str:
    if prize.amount is None:
        return f"meter {prize.meter}" if prize.share == 1 else f"{spell_rate(prize.share)} of meter {prize.meter}"
    return money(prize.amount) + (f", or meter {prize.meter} if larger" if prize.meter else "")


def progressive_blocks(result: ProgressiveResult, level: int) -> Iterator[Block]:
    if result._table.wager.assumed:
        yield Text(capital(assumptions(result)), "warning")
    yield from (Text(f"Warning: {warning}", "warning") for warning in warnings_for(result))
    parts = {"Prizes": _prizes, "Return": _returns, "Meters": _meters, "Where each dollar goes": _dollar}
    for title, blocks in (parts | ({"Seats": _seats} if result._seats else {})).items():
        yield Heading(title, level)
        yield from blocks(result)


def _prizes(result: ProgressiveResult) -> Iterator[Block]:
    awards = [prize_text(line.prize) for line in result._table.lines]
    rows = [
        [row.outcome, award, whole(row.count), decimal(row.probability, 10), one_in(row.probability)]
        for row, award in zip(result.rows, [*awards, "nothing", "nothing"], strict=False)
    ]
    yield Table(["Hand", "Award", "Combinations", "Probability", "1 in"], rows)
    yield Text(f"The top award comes 1 time in {decimal(result.top_award_odds, 2).text}.")


def _returns(result: ProgressiveResult) -> Iterator[Block]:
    seeds, long_run = result._table.seeds, result.long_run_return
    cases = [("At the seeds", result._at(seeds))] + [("At the given levels", result)] * (result.meters != seeds)
    rows: list[list[Cell]] = [
        [label, percent(case.return_to_player), decimal(case.standard_deviation, 4)] for label, case in cases
    ]
    yield Table(["Meters", "Return", "Standard deviation"], [*rows, ["In the long run", percent(long_run), ""]])
    if result._table.wager.round_up_to or result._replacement_adds != 0:
        steps: list[list[Cell]] = [
            ["Long-run return before rounding and replacement", percent(result._plain_return, 6)],
            ["Rounding awards up adds, in points", points(result._dollar["rounding"], 6)],
            ["Replacing fixed prizes by a larger meter adds, in points", points(result._replacement_adds, 6)],
            ["Long-run return", percent(long_run, 6)],
        ]
        yield Table([], steps, has_total=True)
    yield Text("The return with the meters at any levels:")
    yield Text(result._table.formula_text().replace(" + ", "\n+ "), "code")
    if isinstance(long_run, ClosedForm):
        yield Text(f"The long-run return is {certain_decimal(long_run)}, right in every digit. In closed form:")
        yield Text("\n".join(f"{name} = {text}" for name, text in long_run.definitions), "code")
    else:
        yield Text(f"Exact long-run return: {long_run}")


def _meters(result: ProgressiveResult) -> Iterator[Block]:
    meters, break_even = result._table.wager.meters, result.break_even
    rows = [
        [
            meter,
            dollars(meters[meter].seed),
            percent(meters[meter].increment, 2),
            decimal(1 / run.hits, 1),
            dollars(run.awards / run.hits, cents=True),
            *("n/a" if award is None else dollars(award) for award in (run.median_award, run.award_95)),
            dollars(break_even[meter]),
        ]
        for meter, run in result._runs.items()
    ]
    columns = ["Meter", "Seed", "Increment", "Wagers per hit", "Mean award", "Median", "95th pct.", "Break-even"]
    yield Table(columns, rows)
    others = ", with the other meters as in the return table" if len(meters) > 1 else ""
    yield Text(f"Break-even is the lowest award at which the wager returns 100%{others}.", "note")
    for meter, run in result._runs.items():
        if run.median_award is None:
            resets = f"is won whole 1 wager in {decimal(1 / run.resets, 0).text}" if run.resets != 0 else "never resets"
            text = f"Meter {meter} also pays without resetting, so it has no median or percentile. It {resets}"
            yield Text(f"{text}, and its mean level is {dollars(run.mean_level, cents=True).text}.", "note")


def _dollar(result: ProgressiveResult) -> Iterator[Block]:
    wager = result._table.wager
    rows: list[list[Cell]] = [[DOLLAR_PARTS[name], percent(part)] for name, part in result._dollar.items()]
    total = sum(map(nearest, result._dollar.values()), Fraction())
    yield Table(["Use", "Share of each dollar"], [*rows, ["Total", percent(total)]], has_total=True)
    if wager.fixed_prizes_from != HOUSE:
        yield Text(f"Meter {wager.fixed_prizes_from} funds the fixed prizes, so increments are net of them.", "note")
    if not wager.replacement_resets and result._replacement_adds != 0:
        yield Text("Fixed prizes include what the house pays to match a larger meter.", "note")
    for meter in wager.meters.values():
        if meter.reserve:
            cost = nearest(meter.seed * result._runs[meter.id].resets / wager.stake)
            verdict = "covers" if meter.reserve >= cost else "falls short of"
            text = f"Meter {meter.id}'s reserve of {spell_rate(meter.reserve)} {verdict} its reseeds"
            yield Text(f"{text}, which cost {percent(cost).text} of each dollar.", "note")


def _seats(result: ProgressiveResult) -> Iterator[Block]:
    rows = [
        [
            whole(seat.seat),
            str(seat.two_or_more),
            decimal(1 / seat.two_or_more, 0) if seat.two_or_more else "never",
            percent(at_levels, 6),
            percent(at_mean, 6),
        ]
        for seat, at_levels, at_mean in result._seats
    ]
    yield Table(["Seat", "Two or more royals", "1 in", "Return, meter as above", "Return, mean meter"], rows)
    yield Text(
        "The chance of two or more royal flushes is for a table with that many seats. A seat's return allows for "
        "being paid the seed when an earlier seat also holds one; other prizes are paid on the displayed meter.",
        "note",
    )
