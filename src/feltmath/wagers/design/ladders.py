"""The pays that a design may try on each row, and what each adds to the return."""

from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor

from feltmath.errors import OptionError, quoted, unknown
from feltmath.rules.amounts import read_pay, spell
from feltmath.rules.model import AntePlay, SideBet
from feltmath.rules.rankings import DEFAULT, category_named, squashed
from feltmath.wagers.actions import cap_in_units, capped, terms_for
from feltmath.wagers.analysis import Amount, Pricer, read_option
from feltmath.wagers.design.search import Option
from feltmath.wagers.strategies import strategy_for

MOST_OPTIONS = 500
HEADROOM = 10  # unbounded pays go up to this many times the present top pay

Span = str | tuple[Amount, Amount]

_SMALL = [*range(1, 13), 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 75, 80, 90]
_LARGE = [100, 125, 150, 200, 250, 300, 400, 500, 600, 700, 750, 800, 900]
ROUND_NUMBERS = [Fraction(number) for number in _SMALL + [each * 10**power for power in range(12) for each in _LARGE]]


def span_ends(name: str, span: Span) -> tuple[Amount, Amount]:
    ends = span.replace("…", "..").split("..") if isinstance(span, str) else span
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise OptionError(f"{name}: expected LOW..HIGH, such as 94..96, not {quoted(span)}")
    return ends[0], ends[1]


def multiples(step: Fraction, low: Fraction, high: Fraction, name: str) -> list[Fraction]:
    first, last = ceil(low / step), floor(high / step)
    if last - first >= MOST_OPTIONS:
        raise OptionError(
            f"{name}: {last - first + 1:,} values is over the limit of {MOST_OPTIONS}; "
            "narrow the bounds or raise the step"
        )
    return [step * times for times in range(first, last + 1)]


def row_named(wager: AntePlay | SideBet, paytable: str, name: str) -> str:
    """A row of the paytable. In the main wager, a hand with no row of its own is given one."""
    rows = list(wager.paytables[paytable])
    rows += [hand for hand in wager.max_play if hand not in rows] if isinstance(wager, AntePlay) else []
    if (row := category_named(name) or squashed(name)) not in rows:
        raise OptionError(unknown("row", name, rows))
    return row


class Ladders:
    """Pays here are as the rule file writes them: "for 1" where the wager is."""

    def __init__(self, pricer: Pricer, wager: AntePlay | SideBet, paytable: str, named: Iterable[str]) -> None:
        self.wager, self.stake, pays = wager, pricer.options.stake, dict(wager.paytables[paytable])
        if isinstance(wager, AntePlay):
            pays = {row: wager.pay(pays, row) for row in named if row != DEFAULT} | pays
            below = DEFAULT
            for hand in reversed(list(wager.max_play)):
                # Rows can be kept in order only if each covers an unbroken run of hands.
                if hand in pays or wager.pay_row(pays, hand) != below:
                    pays[hand], below = wager.pay(wager.paytables[paytable], hand), hand
            self.plan, self.strategy = pricer.plan(paytable), strategy_for(wager, pricer.options.strategy)
            self.rows_of = {hand: wager.pay_row(pays, hand) for hand in wager.max_play}
            pays = {DEFAULT: Fraction(1)} | pays if DEFAULT in self.rows_of.values() else pays
        else:
            self.hits = pricer.hits(wager, paytable)
        rising = [DEFAULT, *reversed(wager.ranking.possible(wager.cards))]
        self.present = {row: pays[row] + wager.for_one for row in rising if row in pays}

    def option(self, row: str, pay: Fraction, distance: int = 0) -> Option:
        wager, net = self.wager, pay - self.wager.for_one
        if isinstance(wager, AntePlay):
            decided = [
                self.strategy.decide(self.plan.showdown, hand, terms_for(wager, {DEFAULT: net}, hand, self.stake))
                for hand in wager.max_play
                if self.rows_of[hand] == row
            ]
            value, square = (sum((each.moment(power) for each in decided), Fraction()) for power in (1, 2))
            return Option(pay, distance, value / self.plan.total, square / self.plan.total)
        hits, net = self.hits, capped(net, cap_in_units(wager.max_payout, self.stake))
        # The losing hands go with the first row, so that the parts add up to the whole.
        lost = hits.total - sum(hits.paid.values()) if row == next(iter(self.present)) else 0
        return Option(
            pay, distance, (hits.paid[row] * net - lost) / hits.total, (hits.paid[row] * net**2 + lost) / hits.total
        )

    def read_pay(self, row: str, pay: object) -> Fraction:
        net = read_option(row, lambda value: read_pay(value, self.wager.for_one), pay)
        if net < 0:
            raise OptionError(f"{row}: {quoted(pay)} pays back less than the wager")
        return net + self.wager.for_one

    def options(self, row: str, bounds: tuple[Fraction, Fraction] | None, step: Fraction | None) -> list[Option]:
        present = self.present[row]
        low, high = bounds or (
            min(present, Fraction(1 + self.wager.for_one)),
            HEADROOM * max(Fraction(10), *self.present.values()),
        )
        if low > high:
            raise OptionError(f"{row}: the bounds cross: {spell(low)} is above {spell(high)}")
        rungs = sorted({present, *(multiples(step, low, high, row) if step and bounds else ROUND_NUMBERS)})
        pays = [pay for pay in rungs if low <= pay <= high] or sorted({low, high})
        here = rungs.index(present)
        return [self.option(row, pay, max(abs(bisect_left(rungs, pay) - here), pay != present)) for pay in pays]
