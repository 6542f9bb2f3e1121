"""What the meters do."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from feltmath.model.amounts import CURRENCIES, spell
from feltmath.model.bets import Prize
from feltmath.progressives.long_run import Progressive
from feltmath.reports.document import Block, Chart, Formula, Heading, Ratio, Series, Symbol, Term, Text
from feltmath.reports.progressive import progressive_blocks
from feltmath.returns.tables import ReturnTable
from feltmath.tools.sheet.sections import Results, title

CHART_STEPS = 40
MAX_DENOMINATOR = 10**20  # a longer fraction is left to the JSON file
PAST_BREAK_EVEN = Fraction(5, 4)  # a chart runs to at least this many times the break-even level


def progressives(results: Results) -> Iterator[Block]:
    for result in results:
        if progressive := result.progressive:
            yield Heading(title(result), 2)
            yield from progressive_blocks(result, progressive, 3, list(_formulas(progressive)))
            # One chart serves neighbouring meters that have the same set-up.
            for _, alike in groupby(progressive.setups, key=progressive.setups.get):
                yield _meter_chart(result, progressive, next(alike))


def _formulas(progressive: Progressive) -> Iterator[Block]:
    jackpot = progressive.prizes.jackpot
    unit = jackpot.round_up_to
    constant, factors = progressive.prizes.coefficients()
    brackets = f" Corner brackets round up to the next {jackpot.money(unit)}." if unit else ""
    yield Text(f"R is the return at any levels, and M is a meter's level in {CURRENCIES[jackpot.currency]}s.{brackets}")
    terms = [["+", _number(factor), "·", *_award(prize, bool(unit))] for prize, factor in factors.items()]
    yield Formula([[Symbol("R"), "=", _number(constant)], *terms])
    long_run = progressive.long_run_return
    if isinstance(long_run, Fraction) and not progressive.error and long_run.denominator <= MAX_DENOMINATOR:
        yield Text(f"Exact long-run return: {long_run}")


def _number(number: Fraction) -> Term:
    return f"{int(number):,}" if number.denominator == 1 else Ratio(f"{number.numerator:,}", f"{number.denominator:,}")


def _award(prize: Prize, is_rounded: bool) -> list[Term]:
    award: list[Term] = [Symbol("M", str(prize.meter))]
    if prize.share != 1:
        award = [spell(prize.share), "·", *award]
    if is_rounded:
        award = ["⌈", *award, "⌉"]
    return ["max", "(", spell(prize.floor), ",", *award, ")"] if prize.floor else award


def _meter_chart(result: ReturnTable, progressive: Progressive, meter: str) -> Chart:
    prizes = progressive.prizes
    seed = prizes.jackpot.seeds[meter]
    highest = max(prizes.break_evens(result.levels)[meter] * PAST_BREAK_EVEN, 2 * seed, Fraction(1))
    if ceiling := prizes.jackpot.meters[meter].ceiling:
        highest = min(highest, ceiling)
    levels = [seed + (highest - seed) * step / CHART_STEPS for step in range(CHART_STEPS + 1)]
    returns = tuple(float(prizes.return_at({**result.levels, meter: level})) for level in levels)
    series = (Series("return", returns), Series("break-even", (1.0,) * len(levels)))
    return Chart(
        f"Return against meter {meter}",
        "lines",
        f"Meter {meter}, in {prizes.jackpot.currency}",
        "Return",
        tuple(map(float, levels)),
        series,
    )
