"""A progressive's prize table, and its return with the meters at given levels."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any

from feltmath.model.bets import Prize
from feltmath.model.game import Jackpot, Wager
from feltmath.model.schedules import Rows
from feltmath.solve.paying import ZERO, Levels, prize_money


@dataclass(frozen=True)
class PrizeLine:
    row: str
    prize: Prize
    count: int
    chance: Fraction


@dataclass(frozen=True)
class PrizeTable:
    """A progressive's prizes under one paytable, each with its chance."""

    wager: Wager
    jackpot: Jackpot
    rows: Rows
    lines: tuple[PrizeLine, ...]

    @property
    def returned_stakes(self) -> Fraction:
        """Gives the part of each unit wagered that is handed back to winners."""
        return ZERO if self.wager.for_one else sum((line.chance for line in self.lines), ZERO)

    @property
    def fixed_prizes(self) -> Fraction:
        """Gives the money that fixed prizes cost for each wager, if no meter replaces one."""
        return sum((share * self.fixed_prizes_at(stake) for stake, share in self.jackpot.stakes.items()), ZERO)

    def fixed_prizes_at(self, stake: Fraction) -> Fraction:
        return sum((line.chance * (self.jackpot.at_stake(line.prize, stake).amount or 0) for line in self.lines), ZERO)

    def check_order(self, fitting: frozenset[str]) -> None:
        """A deal that fits several rows takes the same one at every stake, so that one must always pay most."""
        lines = [line for line in self.lines if line.row in fitting]
        if not lines:
            return
        paid, *others = lines
        for other in others:
            for stake in self.jackpot.stakes:
                paid_amount = self.jackpot.at_stake(paid.prize, stake).amount
                other_amount = self.jackpot.at_stake(other.prize, stake).amount
                if paid_amount is not None and other_amount is not None and other_amount > paid_amount:
                    rows = f"a deal can fit both {paid.row!r} and {other.row!r}"
                    raise self.wager.error(f"{rows}, and the stake decides which pays more; part them with `not`")

    def award(self, prize: Prize, levels: Levels) -> Fraction:
        return prize_money(prize, self.jackpot, levels)

    def return_at(self, levels: Levels) -> Fraction:
        awards = sum((line.chance * self.award(line.prize, levels) for line in self.lines), ZERO)
        return awards / self.jackpot.stake + self.returned_stakes

    def break_evens(self, levels: Levels) -> dict[str, Fraction]:
        return {meter: self._break_even(meter, levels) for meter in levels}

    def _break_even(self, meter: str, levels: Levels) -> Fraction:
        """Finds the lowest award on one meter at which the wager returns 100%, with the others at `levels`."""
        own = [line for line in self.lines if line.prize.meter == meter]
        others = sum(line.chance * self.award(line.prize, levels) for line in self.lines if line not in own)
        needed = self.jackpot.stake * (1 - self.returned_stakes) - others
        if sum(line.chance * line.prize.floor for line in own) >= needed:
            return ZERO
        # What the meter's prizes pay is convex in its level: the greatest of a few lines. The first to get there wins.
        crossings = []
        for bend in {line.prize.floor / line.prize.share for line in own}:
            rising = [line for line in own if line.prize.floor / line.prize.share <= bend]
            fixed = sum(line.chance * line.prize.floor for line in own if line not in rising)
            if slope := sum(line.chance * line.prize.share for line in rising):
                crossings.append((needed - fixed) / slope)
        unit = self.jackpot.round_up_to
        if not unit:
            return min(crossings)
        # Rounding only adds to a prize, so the wager can break even some units below that level, and never above it.
        units = range(ceil(min(crossings) / unit))
        return unit * bisect_left(units, True, key=lambda each: self.return_at({**levels, meter: each * unit}) >= 1)

    def coefficients(self) -> tuple[Fraction, dict[Prize, Fraction]]:
        """Gives the return as a constant, and a factor for the award of each prize that a meter can move."""
        constant = self.returned_stakes
        factors: dict[Prize, Fraction] = {}
        for line in self.lines:
            if line.prize.meter:
                factors[line.prize] = factors.get(line.prize, ZERO) + line.chance / self.jackpot.stake
            else:
                constant += line.chance * (line.prize.amount or 0) / self.jackpot.stake
        return constant, factors

    def formula(self) -> Any:
        """Gives the return as a SymPy expression in the meters' levels."""
        from sympy import Piecewise, Rational, Symbol, ceiling

        constant, factors = self.coefficients()
        unit = Rational(self.jackpot.round_up_to)
        total = Rational(constant)
        for prize, factor in factors.items():
            award = Symbol(f"meter_{prize.meter}") * Rational(prize.share)
            if unit:
                award = ceiling(award / unit) * unit
            if prize.floor:
                award = Piecewise((award, award > Rational(prize.floor)), (Rational(prize.floor), True))
            total += Rational(factor) * award
        return total

    def formula_text(self) -> str:
        """Writes `formula` in SymPy's syntax, without the second that loading SymPy takes."""
        constant, factors = self.coefficients()
        unit = self.jackpot.round_up_to
        terms = [str(constant)]
        for prize, factor in factors.items():
            award = f"meter_{prize.meter}" if prize.share == 1 else f"{prize.share}*meter_{prize.meter}"
            if unit:
                award = f"ceiling({award})" if unit == 1 else f"{unit}*ceiling({1 / unit}*{award})"
            terms.append(f"{factor}*Max({prize.floor}, {award})" if prize.floor else f"{factor}*{award}")
        return " + ".join(terms)
