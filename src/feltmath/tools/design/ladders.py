"""The pays that a design may try on each row, and what each adds to the return."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import ceil, floor

from feltmath.errors import FeltmathError, OptionError, quoted, unknown
from feltmath.model.amounts import read_number, read_pay, spell, stored
from feltmath.model.bets import Money, Odds, Pay, Prize
from feltmath.model.game import Wager
from feltmath.model.phrases import Phrase, read_phrase
from feltmath.model.rankings import DEFAULT, squashed
from feltmath.model.schedules import PAYTABLE, Rows, Schedule, in_order, ranges_of
from feltmath.returns.options import Amount, read_option
from feltmath.returns.pricer import Pricer
from feltmath.returns.tables import ReturnTable
from feltmath.solve.outcomes import Outcome
from feltmath.solve.paying import Payer
from feltmath.tools.design.search import Rung

MAX_RUNGS = 500
HEADROOM = 10  # unbounded pays go up to this many times the present top pay
MIN_TOP_PAY = Fraction(10)  # a lower top pay counts as this much

Span = str | tuple[Amount, Amount]
Pays = Mapping[str, Fraction]  # by row, as the rule file writes them: in money, or "for 1" where the wager is

_SMALL = [*range(1, 13), 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 75, 80, 90]
_LARGE = [100, 125, 150, 200, 250, 300, 400, 500, 600, 700, 750, 800, 900]
ROUND_NUMBERS = [Fraction(number) for number in _SMALL + [each * 10**power for power in range(12) for each in _LARGE]]


def span_ends(name: str, span: Span) -> tuple[Amount, Amount]:
    ends = span.replace("…", "..").split("..") if isinstance(span, str) else span
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise OptionError(f"{name}: expected LOW..HIGH, such as 94..96, not {quoted(span)}")
    return ends[0], ends[1]


def multiples(step: Fraction, low: Fraction, high: Fraction, name: str) -> list[Fraction]:
    """Lists the multiples of `step` from `low` to `high`. `name` is for the error if there are too many."""
    first, last = ceil(low / step), floor(high / step)
    if last - first >= MAX_RUNGS:
        raise OptionError(
            f"{name}: {last - first + 1:,} values is over the limit of {MAX_RUNGS}; narrow the bounds or raise the step"
        )
    return [step * times for times in range(first, last + 1)]


def steps_from(
    row: str, present: Fraction, bounds: tuple[Fraction, Fraction], step: Fraction | None
) -> dict[Fraction, int]:
    """Gives each pay to try, rising, and how many steps it lies from the present one."""
    low, high = bounds
    if low > high:
        raise OptionError(f"{row}: the bounds cross: {spell(low)} is above {spell(high)}")
    usual = multiples(step, low, high, row) if step else ROUND_NUMBERS
    steps = sorted({present, *usual})
    pays = [pay for pay in steps if low <= pay <= high]
    if not pays:
        pays = sorted({low, high})
    here = steps.index(present)
    return {pay: 0 if pay == present else max(1, abs(bisect_left(steps, pay) - here)) for pay in pays}


def row_named(wager: Wager, paytable: str, name: str) -> str:
    """Finds the paytable's row of this name. Where a hand with no row still wins, such a hand may be named too."""
    view = wager.hand
    rows = list(wager.paytables[paytable].values)
    if wager.pays_hands_with_no_row and not wager.paytables[paytable].rows.named:
        rows += [category for category in view.ranking.possible(view.cards) if category not in rows]
    if "+" not in name:  # which means "or better", and which squashing would drop
        for row in rows:
            if squashed(row) == squashed(name):
                return row
    try:
        row = read_phrase(name, view.ranking, view.cards).name
    except FeltmathError:
        row = squashed(name)
    if row not in rows:
        raise OptionError(unknown("row", name, rows))
    return row


def _with_a_row_for_each_run(wager: Wager, pays: Schedule[Pay], named: Iterable[str]) -> Schedule[Pay]:
    """Adds rows, at the same pays, until each covers an unbroken run of hands and so can be kept in order."""
    view = wager.hand
    otherwise = wager.without_a_row(PAYTABLE)
    values = {phrase: pays.values[phrase.name] for phrase in pays.rows.phrases}

    def add(phrase: Phrase) -> None:
        row = pays.rows.sure_row(phrase.hands)
        values.setdefault(phrase, pays.values[row] if row else otherwise)

    def rows_so_far() -> Rows:
        return Rows(view.ranking, in_order(values), pays.rows.has_default)

    for row in named:
        if row not in pays.values:
            add(read_phrase(row, view.ranking, view.cards))
    row_below = DEFAULT
    needs_default = pays.rows.has_default
    for hands in ranges_of(view.ranking, view.cards, [pays.rows]):
        row = rows_so_far().sure_row(hands) or DEFAULT
        if row != row_below and not rows_so_far().own_row(hands):
            row = hands.category
            add(read_phrase(row, view.ranking, view.cards))
        if row == DEFAULT:
            needs_default = True
        row_below = row
    default = {DEFAULT: pays.values.get(DEFAULT, otherwise)} if needs_default else {}
    rows = Rows(view.ranking, in_order(values), needs_default)
    return Schedule(rows, {phrase.name: values[phrase] for phrase in rows.phrases} | default)


class Ladders:
    """A paytable under design. Each row has a ladder of pays that it might take, and each such pay is a rung."""

    def __init__(self, pricer: Pricer, wager: Wager, paytable: str, named: Iterable[str]) -> None:
        self.pricer, self.wager, self.paytable = pricer, wager, paytable
        given = wager.paytables[paytable]
        pays = Schedule(given.rows, {row: pay for row, pay in given.values.items() if not isinstance(pay, Prize)})
        if wager.pays_hands_with_no_row and not given.rows.named:
            pays = _with_a_row_for_each_run(wager, pays, named)
        self._stake_in_pay = 1 if wager.for_one else 0
        self.rows_in_money = [row for row, pay in pays.values.items() if isinstance(pay, Money)]
        self.present = {
            row: pay.amount if isinstance(pay, Money) else pay.net + self._stake_in_pay
            for row, pay in reversed(list(pays.values.items()))
        }
        self._rows = pays.rows
        self._solver = pricer.solver(wager, pays)
        self._total = self.table(self.present).total
        # Once a decision comes before the final hand, it rests on several pays, and the rows no longer add up.
        self.rows_add_up = all(len(part.rows) <= 1 for part in self._solver.parts)

    def table(self, pays: Pays) -> ReturnTable:
        """Solves the wager anew for these pays."""
        payer = self._payer(pays)
        outcomes = self._solver.outcomes(payer)
        return ReturnTable(self.wager, self.paytable, outcomes)

    def written(self, row: str, pay: Fraction) -> object:
        """Gives a pay as a rule file writes it."""
        return self.wager.currency + spell(pay) if row in self.rows_in_money else stored(pay)

    def read_pay(self, row: str, pay: object) -> Fraction:
        if row in self.rows_in_money:
            return read_option(row, read_number, pay)
        net = read_option(row, lambda value: read_pay(value, self.wager.for_one), pay)
        if net < 0:
            raise OptionError(f"{row}: {quoted(pay)} pays back less than the wager")
        return net + self._stake_in_pay

    def distances(
        self, row: str, bounds: tuple[Fraction, Fraction] | None, step: Fraction | None
    ) -> dict[Fraction, int]:
        """Gives each pay to try on a row, and how many steps it lies from the present one."""
        present = self.present[row]
        even_money = Fraction(1 + self._stake_in_pay)
        is_money = row in self.rows_in_money
        alike = [pay for other, pay in self.present.items() if (other in self.rows_in_money) == is_money]
        widest = min(present, even_money), HEADROOM * max(MIN_TOP_PAY, *alike)
        return steps_from(row, present, bounds or widest, step if bounds else None)

    def rungs(self, row: str, distances: Mapping[Fraction, int], played_as: ReturnTable | None = None) -> list[Rung]:
        """Gives a row's part of the return at each pay: exactly, or with the play held to that of `played_as`."""
        # The hands that take no row go with the lowest, so that the parts add up to the whole.
        lowest_row = next(iter(self.present))
        rows = {row, None} if row == lowest_row else {row}
        parts = [part for part in self._solver.parts if next(iter(part.rows), None) in rows]
        every_outcome = played_as.outcomes if played_as else []
        held = [each for each in every_outcome if any(hand.row(PAYTABLE) in rows for hand in each.ending.hands)]
        # With several hands, an outcome goes with the first hand's row. Another's row adds only the change in it.
        of_other_rows = self._paid([each for each in held if each.ending.hand.row(PAYTABLE) not in rows], self.present)
        rungs = []
        for pay, distance in distances.items():
            if played_as:
                outcomes = self._paid(held, {**self.present, row: pay})
            else:
                payer = self._payer({**self.present, row: pay})
                outcomes = [each for part in parts for each in part.outcomes(payer)]
            worth = self.wager.as_odds(self._pay(row, pay))
            mean, square = (self._moment(outcomes, power) - self._moment(of_other_rows, power) for power in (1, 2))
            rungs.append(Rung(pay, worth, distance, mean, square))
        return rungs

    def _paid(self, outcomes: Sequence[Outcome], pays: Pays) -> list[Outcome]:
        payer = self._payer(pays)
        return [each._replace(net=payer.net(each.history, each.ending)) for each in outcomes]

    def _moment(self, outcomes: Sequence[Outcome], power: int) -> Fraction:
        return sum((each.net**power * each.deals for each in outcomes), Fraction()) / self._total

    def _payer(self, pays: Pays) -> Payer:
        values = {row: self._pay(row, pay) for row, pay in pays.items()}
        return self.pricer.payer(self.wager, Schedule(self._rows, values))

    def _pay(self, row: str, pay: Fraction) -> Pay:
        return Money(pay, self.wager.for_one) if row in self.rows_in_money else Odds(pay - self._stake_in_pay)
