"""A progressive wager: its table at given meter levels, and its long run."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from feltmath.errors import RuleError
from feltmath.rules.amounts import rounded
from feltmath.rules.model import Meter
from feltmath.rules.progressive import seat_row
from feltmath.rules.section import dotted
from feltmath.wagers.closed_form import Exact, nearest
from feltmath.wagers.meters import ZERO, LongRun, MeterSetup, solve
from feltmath.wagers.prizes import Levels, PrizeTable
from feltmath.wagers.results import Result
from feltmath.wagers.seats import Seat, seat_chances


@dataclass(frozen=True, kw_only=True)
class ProgressiveResult(Result):
    """`rows`, `expected_value` and `standard_deviation` hold with the meters at `meters`."""

    meters: Levels
    _table: PrizeTable = field(repr=False, compare=False)
    _setups: Mapping[str, MeterSetup] = field(repr=False, compare=False)

    @property
    def return_at_seed(self) -> Fraction:
        return self._table.return_at(self._table.seeds)

    @cached_property
    def long_run_return(self) -> Exact:
        """A Fraction, or a closed form where that would be too long. `float()` takes either."""
        return sum(self._dollar_paid.values(), ZERO)

    @property
    def break_even(self) -> dict[str, Fraction]:
        """For each meter, with the others at `meters`."""
        return {meter: self._table.break_even(meter, self.meters) for meter in self.meters}

    @property
    def formula(self) -> Any:
        """The return as a SymPy expression in the symbols meter_ID."""
        return self._table.formula()

    @property
    def top_award_odds(self) -> Fraction:
        """Of the prize that is largest with the meters at their mean levels, so that it does not move with them."""
        lines = [line for line in self._table.lines if line.count]
        awards = [self._table.award(line.prize, self._mean_levels) for line in lines]
        top = lines[awards.index(max(awards))].prize
        return 1 / sum((line.chance for line in lines if line.prize == top), ZERO)

    @cached_property
    def _runs(self) -> dict[str, LongRun]:
        return {meter: solve(setup) for meter, setup in self._setups.items()}

    @cached_property
    def _dollar_paid(self) -> dict[str, Exact]:
        """Where the part of each unit wagered that returns to players comes from."""
        fixed: Exact = _fixed_prizes(self._table)
        increments: Exact = ZERO
        reseeds: Exact = ZERO
        rounding: Exact = ZERO
        for setup, alike in Counter(self._setups.values()).items():
            run = solve(setup)
            fixed = fixed + alike * run.house_matches - alike * run.displaced
            increments += alike * (setup.step - setup.funds)
            reseeds += alike * setup.seed * run.resets
            rounding += alike * run.rounding
        parts = {"fixed_prizes": fixed, "increments": increments, "reseeds": reseeds, "rounding": rounding}
        paid = {name: part / self._table.wager.stake for name, part in parts.items()}
        return paid if self._table.wager.for_one else paid | {"returned_stakes": self._table.returned_stakes}

    @property
    def _dollar(self) -> dict[str, Exact]:
        return self._dollar_paid | {"house": 1 - self.long_run_return}

    @cached_property
    def _plain_return(self) -> Exact:
        """The long run with no rounding and no replacement of fixed prizes."""
        won = [setup for setup in self._setups.values() if setup.whole or setup.shares]
        meters = sum(setup.step - setup.funds + setup.seed * setup.whole for setup in won)
        return (_fixed_prizes(self._table) + meters) / self._table.wager.stake + self._table.returned_stakes

    @property
    def _replacement_adds(self) -> Exact:
        if not any(setup.replaces for setup in self._setups.values()):
            return ZERO
        return self.long_run_return - self._dollar_paid["rounding"] - self._plain_return

    @cached_property
    def _mean_levels(self) -> Levels:
        return {meter: nearest(run.mean_level) for meter, run in self._runs.items()}

    @property
    def _seats(self) -> list[tuple[Seat, Fraction, Fraction]]:
        """Each seat's chances, and its return with the meters at `meters` and at their mean levels."""
        wager = self._table.wager
        row = seat_row(wager, wager.paytables[self.paytable])
        if wager.seats == 1 or row is None:
            return []
        prize = wager.paytables[self.paytable][row][None]

        def seat_return(seat: Seat, levels: Levels) -> Fraction:
            lost = self._table.award(prize, levels) - self._table.award(prize, self._table.seeds)
            return self._table.return_at(levels) - seat.later * lost / wager.stake

        chances = [seat_chances(seat, wager.cards) for seat in range(1, wager.seats + 1)]
        return [(seat, seat_return(seat, self.meters), seat_return(seat, self._mean_levels)) for seat in chances]

    def _at(self, levels: Levels) -> "ProgressiveResult":
        return replace(self, meters=levels, rows=self._table.rows(levels))


def progressive_result(table: PrizeTable, paytable: str, given: Levels, strategy: str | None) -> ProgressiveResult:
    levels = {meter: given.get(meter, seed) for meter, seed in table.seeds.items()}
    return ProgressiveResult(
        wager=table.wager.id,
        paytable=paytable,
        total=table.hits.total,
        rows=table.rows(levels),
        strategy=strategy,
        meters=levels,
        _rules=table.wager,
        _table=table,
        _setups={meter.id: _setup(table, meter) for meter in table.wager.meters.values()},
    )


def long_run_of(result: Result) -> Fraction:
    """The return that sums up a wager. For a progressive, it may be within 10**-49 and not exact."""
    return nearest(result.long_run_return) if isinstance(result, ProgressiveResult) else result.return_to_player


def warnings_for(result: Result) -> list[str]:
    if (long_run := long_run_of(result)) < 1:
        return []
    return [f"This set-up returns {rounded(100 * long_run, 2)}% in the long run: the house makes nothing or loses."]


def _fixed_prizes(table: PrizeTable) -> Fraction:
    return sum((line.chance * (line.prize.amount or 0) for line in table.lines), ZERO)


def _setup(table: PrizeTable, meter: Meter) -> MeterSetup:
    wager = table.wager
    own = [(line.chance, line.prize) for line in table.lines if line.prize.meter == meter.id and line.count]
    setup = MeterSetup(
        seed=meter.seed,
        step=wager.stake * meter.increment,
        unit=wager.round_up_to,
        whole=sum((chance for chance, prize in own if prize.amount is None and prize.share == 1), ZERO),
        shares=tuple((chance, prize.share) for chance, prize in own if prize.share < 1),
        replaces=tuple((chance, prize.amount) for chance, prize in own if prize.amount is not None),
        replacement_resets=wager.replacement_resets,
        funds=_fixed_prizes(table) if wager.fixed_prizes_from == meter.id else ZERO,
    )
    if not (setup.whole or setup.shares or (setup.replaces and setup.replacement_resets and setup.step)):
        raise RuleError(f"{dotted(wager.key('meters', meter.id))}: no hand that is paid can win it")
    if setup.funds > setup.step:
        raise RuleError(
            f"{dotted(wager.key('meters', meter.id, 'increment'))}: {float(meter.increment):.3%} does not cover the "
            f"fixed prizes that this meter funds ({float(setup.funds / wager.stake):.3%} of each wager), so the meter "
            'would run dry; raise it, or set fixed_prizes_from = "house"'
        )
    return setup
