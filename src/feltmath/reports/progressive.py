"""What a report says about a progressive, beyond its return table."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from feltmath.model.amounts import CURRENCIES, money, spell_rate
from feltmath.model.bets import Prize
from feltmath.model.game import HOUSE
from feltmath.progressives.closed_form import ClosedForm, nearest
from feltmath.progressives.long_run import Progressive
from feltmath.progressives.meter_setups import Percentiles
from feltmath.progressives.meters import percentiles
from feltmath.progressives.prizes import PrizeTable
from feltmath.reports.document import Block, Cell, Heading, Table, Text
from feltmath.reports.figures import amount, cash, decimal, one_in, percent, points, rounded_up_text, whole, within
from feltmath.reports.return_table import envy_blocks
from feltmath.returns.record import certain_decimal
from feltmath.returns.tables import ReturnTable

CENT = Fraction(1, 100)
DOLLAR_PARTS = {
    "fixed_prizes": "Fixed prizes",
    "increments": "Increments",
    "reseeds": "Reseeds",
    "rounding": "Rounding",
    "top_ups": "Top-ups to a least amount",
    "returned_stakes": "Stakes returned to winners",
    "house": "Kept by the house",
}


def progressive_blocks(
    result: ReturnTable, progressive: Progressive, level: int, formulas: Sequence[Block]
) -> Iterator[Block]:
    yield Heading("Return", level)
    yield from _returns(result, progressive)
    yield from formulas
    if progressive.error:
        how_near = within(progressive.error)
        yield Text(f"The long run has no closed form. It was solved numerically, {how_near}.", "warning")
    parts = {"Meters": _meters, f"Where each {_unit(result)} goes": _dollar}
    if len(progressive.prizes.jackpot.stakes) > 1:
        parts["Stakes"] = _stakes
    if result.wager.envy:
        parts["Envy"] = lambda result, progressive: envy_blocks(result)
    if progressive.prizes.jackpot.seats > 1:
        parts["Seats"] = _seats
    for title, blocks in parts.items():
        yield Heading(title, level)
        yield from blocks(result, progressive)


def _unit(result: ReturnTable) -> str:
    return CURRENCIES[result.wager.currency]


def _award_words(prize: Prize, table: PrizeTable) -> str:
    """A fixed prize is given both as money and as a multiple of the stake, so that neither is taken for the other."""
    if prize.amount is None:
        return prize.words(table.wager.currency)
    odds = f"{amount(prize.amount / table.jackpot.stake).text} {'for' if table.wager.for_one else 'to'} 1"
    or_meter = f", or meter {prize.meter} if larger" if prize.meter else ""
    return f"{table.wager.money(prize.amount)} ({odds}){or_meter}"


def prize_blocks(result: ReturnTable, progressive: Progressive) -> Iterator[Block]:
    awards = {line.row: _award_words(line.prize, progressive.prizes) for line in progressive.prizes.lines}
    rows = [
        [
            row.outcome,
            awards.get(row.outcome, "nothing"),
            whole(row.count),
            decimal(row.probability, 10),
            one_in(row.probability),
        ]
        for row in result.rows
    ]
    yield Table(["Hand", "Award", "Combinations", "Probability", "1 in"], rows)
    yield Text(f"The top award comes 1 time in {decimal(result.top_award_odds, 2).text}.")


def _returns(result: ReturnTable, progressive: Progressive) -> Iterator[Block]:
    seeds = progressive.prizes.jackpot.seeds
    cases = [("At the seeds", result.at(seeds))]
    if result.levels != seeds:
        cases.append(("At the given levels", result))
    rows: list[list[Cell]] = [
        [label, percent(case.return_to_player), decimal(case.standard_deviation, 4)] for label, case in cases
    ]
    rows.append(
        ["In the long run", percent(progressive.long_run_return), decimal(result.typical.standard_deviation, 4)]
    )
    yield Table(["Meters", "Return", "Standard deviation"], rows)
    yield Text("The long run's deviation is with the meters held at their means. Their movement adds to it.", "note")
    if progressive.prizes.jackpot.round_up_to or progressive.replacement_adds != 0:
        on_all = ", on all the money wagered" if len(progressive.prizes.jackpot.stakes) > 1 else ""
        steps: list[list[Cell]] = [
            ["Long-run return before rounding and replacement", percent(progressive.plain_return, 6)],
            ["Rounding awards up adds, in points", points(progressive.dollar["rounding"], 6)],
            ["Replacing fixed prizes by a larger meter adds, in points", points(progressive.replacement_adds, 6)],
            [f"Long-run return{on_all}", percent(progressive.overall_return, 6)],
        ]
        yield Table([], steps, has_total=True)
    if progressive.replacement_adds != 0 and progressive.prizes.jackpot.replacement_resets:
        note = (
            "Replacement has two effects. The hands that take a larger meter win more, which the long-run table shows "
            "as a row of its own. But they also reset that meter, so other hands win less from it. The figure here is "
            "the sum of both, measured against a game without replacement."
        )
        yield Text(note, "note")


def formulas_for_programs(progressive: Progressive) -> Iterator[Block]:
    """Gives the return at any levels, and the exact long-run return, in SymPy's syntax."""
    long_run = progressive.long_run_return
    yield Text("The return with the meters at any levels:")
    yield Text(progressive.prizes.formula_text().replace(" + ", "\n+ "), "code")
    if progressive.error:
        return
    if isinstance(long_run, ClosedForm):
        yield Text(f"The long-run return is {certain_decimal(long_run)}, right in every digit. In closed form:")
        yield Text("\n".join(f"{name} = {text}" for name, text in long_run.definitions), "code")
    else:
        yield Text(f"Exact long-run return: {long_run}")


def _meters(result: ReturnTable, progressive: Progressive) -> Iterator[Block]:
    meters, currency = progressive.prizes.jackpot.meters, result.wager.currency
    break_even = progressive.prizes.break_evens(result.levels)
    never_break_even = {meter for meter, rules in meters.items() if rules.ceiling and break_even[meter] > rules.ceiling}
    rows: list[list[Cell]] = []
    for meter, run in progressive.runs.items():
        setup = progressive.setups[meter]
        seed_and_increment = [cash(meters[meter].seed, currency), percent(meters[meter].increment, 2)]
        breaks_even: Cell = "never" if meter in never_break_even else cash(break_even[meter], currency)
        awards = [decimal(1 / run.hits, 1), cash(run.awards / run.hits, currency, cents=True)]
        awards_and_spread = [*awards, *_percentile_cells(percentiles(setup), currency)]
        if setup.shares and run.resets != 0:  # a mean over jackpots and small shares together describes neither
            won_whole = [decimal(1 / run.resets, 1), cash(run.mean_level, currency, cents=True)]
            rows.append([f"{meter}, won whole", *seed_and_increment, *won_whole, "", "", breaks_even])
            rows.append([f"{meter}, whole or a share", "", "", *awards_and_spread, ""])
        else:
            rows.append([meter, *seed_and_increment, *awards_and_spread, breaks_even])
    columns = ["Meter", "Seed", "Increment", "Wagers per hit", "Mean award", "Median", "95th pct.", "Break-even"]
    yield Table(columns, rows)
    others = f", with the other meters at {_levels_in_words(result)}" if len(meters) > 1 else ""
    yield Text(f"Break-even is the lowest award at which the wager returns 100%{others}.", "note")
    if progressive.prizes.jackpot.round_up_to or progressive.replacement_adds != 0:
        note = (
            "A mean award is over every hand that takes the meter, with any rounding. So it differs a little from the "
            "mean paid in the long-run table, which is the meter's mean level."
        )
        yield Text(note, "note")
    for meter, run in progressive.runs.items():
        setup = progressive.setups[meter]
        spread = percentiles(setup)
        if setup.shares or setup.funds:
            resets = f"is won whole 1 wager in {decimal(1 / run.resets, 0).text}" if run.resets != 0 else "never resets"
            text = f"Meter {meter} pays {'shares' if setup.shares else 'fixed prizes'} without being reset. It {resets}"
            yield Text(f"{text}, and its mean level is {cash(run.mean_level, currency, cents=True).text}.", "note")
        if spread and spread.error:
            errors = (rounded_up_text(float(max(error, CENT))) for error in (spread.error, run.level_error))
            of_awards, of_level = (currency + error for error in errors)
            text = f"Meter {meter}'s median and percentile were solved numerically, to within about {of_awards}"
            level = f", and its mean level to within about {of_level}" if run.level_error else ""
            yield Text(f"{text}{level}.", "note")
        if setup.ceiling and break_even[meter] > setup.ceiling:
            yield Text(f"Meter {meter} never breaks even: its ceiling is {money(setup.ceiling, currency)}.", "note")
        if run.overflow_kept != 0:
            kept = percent(run.overflow_kept / progressive.mean_stake).text
            text = f"The house keeps what passes meter {meter}'s ceiling, which is {kept} of each {_unit(result)}."
            yield Text(text, "note")


def _levels_in_words(result: ReturnTable) -> str:
    return "their seeds" if result.wager.jackpot and result.levels == result.wager.jackpot.seeds else "the given levels"


def _percentile_cells(awards: Percentiles | None, currency: str) -> list[Cell]:
    if awards is None:
        return ["n/a", "n/a"]
    figures = [awards.median, awards.ninety_fifth]
    if not awards.error:
        return [cash(each, currency) for each in figures]
    if awards.error >= 1:
        unit = 10 ** (len(str(int(awards.error))) - 1)  # the place of the error's first digit
        figures = [Fraction(round(each / unit) * unit) for each in figures]
    return [f"about {money(each, currency)}" for each in figures]


def _stakes(result: ReturnTable, progressive: Progressive) -> Iterator[Block]:
    shares = progressive.prizes.jackpot.stakes
    rows: list[list[Cell]] = [
        [cash(stake, result.wager.currency), percent(shares[stake], 2), percent(long_run)]
        for stake, long_run in progressive.returns_by_stake.items()
    ]
    rows.append(["All money wagered", percent(1, 2), percent(progressive.overall_return)])
    yield Table(["Stake", "Share of wagers", "Long-run return"], rows, has_total=True)


def _dollar(result: ReturnTable, progressive: Progressive) -> Iterator[Block]:
    jackpot = progressive.prizes.jackpot
    rows: list[list[Cell]] = [[DOLLAR_PARTS[name], percent(part)] for name, part in progressive.dollar.items()]
    total = sum(map(nearest, progressive.dollar.values()), Fraction())
    yield Table(["Use", f"Share of each {_unit(result)}"], [*rows, ["Total", percent(total)]], has_total=True)
    if len(jackpot.stakes) > 1:
        yield Text("This is for all the money wagered, at every stake.", "note")
    if jackpot.fixed_prizes_from != HOUSE:
        yield Text(f"Meter {jackpot.fixed_prizes_from} funds the fixed prizes, so increments are net of them.", "note")
    if jackpot.replacement_resets and progressive.replacement_adds != 0:
        note = "A fixed prize that a meter replaces is not paid, so these are less than in the long-run table."
        yield Text(note, "note")
    if not jackpot.replacement_resets and progressive.replacement_adds != 0:
        yield Text("Fixed prizes include what the house pays to match a larger meter.", "note")
    for meter in jackpot.meters.values():
        if meter.reserve:
            cost = nearest(meter.seed * progressive.runs[meter.id].resets / progressive.mean_stake)
            covers = "covers" if meter.reserve >= cost else "falls short of"
            text = f"Meter {meter.id}'s reserve of {spell_rate(meter.reserve)} {covers} its reseeds"
            yield Text(f"{text}, which cost {percent(cost).text} of each {_unit(result)}.", "note")


def _seats(result: ReturnTable, progressive: Progressive) -> Iterator[Block]:
    seats = progressive.seats(result.levels)
    if not seats:
        yield Text("The effect of two winners in one deal is not worked out for a wager of this shape.", "warning")
        return
    rows: list[list[Cell]] = []
    for seat in seats:
        chance: list[Cell] = []
        if seat.royals:
            several = seat.royals.two_or_more
            chance = [decimal(1 / several, 0) if several else "never"]
        rows.append([whole(seat.number), *chance, percent(seat.at_levels, 6), percent(seat.at_mean_levels, 6)])
    levels = "the seed" if result.levels == progressive.prizes.jackpot.seeds else "the given level"
    royals = ["Two royals or more, 1 in"] if seats[0].royals else []
    yield Table(["Seat", *royals, f"Return at {levels}", "Return at the mean"], rows)
    note = (
        "A seat's return allows for being paid the seed when an earlier seat has taken the meter whole; other prizes "
        "are paid on the displayed meter."
    )
    if royals:
        yield Text(f"The odds of two royals are for a table that is full up to that seat. {note}", "note")
    else:
        note += " A meter held at its mean need not give quite the long-run return."
        yield Text(f"{note} These are estimates, {within(seats[-1].error)}.", "note")
