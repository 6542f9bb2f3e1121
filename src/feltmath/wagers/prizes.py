"""A progressive's prize table, and its return with the meters at given levels."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from feltmath.rules.cards import SUITS
from feltmath.rules.model import Prize, Progressive
from feltmath.wagers.actions import WIN
from feltmath.wagers.meters import ZERO, rounded_up
from feltmath.wagers.results import Ending, Row
from feltmath.wagers.side import Hits

Levels = Mapping[str, Fraction]


@dataclass(frozen=True)
class PrizeLine:
    ending: Ending
    prize: Prize
    count: int
    chance: Fraction


@dataclass(frozen=True)
class PrizeTable:
    wager: Progressive
    lines: tuple[PrizeLine, ...]
    hits: Hits

    @property
    def seeds(self) -> Levels:
        return {meter.id: meter.seed for meter in self.wager.meters.values()}

    @property
    def returned_stakes(self) -> Fraction:
        """Per unit wagered."""
        return ZERO if self.wager.for_one else sum((line.chance for line in self.lines), ZERO)

    def award(self, prize: Prize, levels: Levels) -> Fraction:
        from_meter = rounded_up(levels[prize.meter] * prize.share, self.wager.round_up_to) if prize.meter else ZERO
        return max(prize.amount or ZERO, from_meter)

    def rows(self, levels: Levels) -> tuple[Row, ...]:
        rows = [
            Row(
                f"{line.ending.category}" + (f" in {line.ending.suit}" if line.ending.suit else ""),
                self.award(line.prize, levels) / self.wager.stake - self.wager.for_one,
                line.count,
                self.hits.total,
                line.ending,
            )
            for line in self.lines
        ]
        return (*rows, *self.hits.losing_rows())

    def return_at(self, levels: Levels) -> Fraction:
        return 1 + sum((row.contribution for row in self.rows(levels)), ZERO)

    def break_even(self, meter: str, levels: Levels) -> Fraction:
        """The lowest award on one meter at which the wager returns 100%, with the others at `levels`."""
        own = [line for line in self.lines if line.prize.meter == meter]
        others = sum(line.chance * self.award(line.prize, levels) for line in self.lines if line not in own)
        needed = self.wager.stake * (1 - self.returned_stakes) - others
        if sum(line.chance * (line.prize.amount or 0) for line in own) >= needed:
            return ZERO
        # What the meter's prizes pay is convex in its level: the greatest of a few lines. The first to get there wins.
        crossings = []
        for bend in {line.prize.amount or ZERO for line in own}:
            slope = sum(line.chance * line.prize.share for line in own if (line.prize.amount or 0) <= bend)
            fixed = sum(line.chance * amount for line in own if (amount := line.prize.amount or 0) > bend)
            if slope:
                crossings.append((needed - fixed) / slope)
        return rounded_up(min(crossings), self.wager.round_up_to)

    def _terms(self) -> tuple[Fraction, dict[Prize, Fraction]]:
        """The return as a constant, and a factor for the award of each prize that a meter can move."""
        constant, factors = self.returned_stakes, dict[Prize, Fraction]()
        for line in self.lines:
            if line.prize.meter:
                factors[line.prize] = factors.get(line.prize, ZERO) + line.chance / self.wager.stake
            else:
                constant += line.chance * (line.prize.amount or 0) / self.wager.stake
        return constant, factors

    def formula(self) -> Any:
        from sympy import Piecewise, Rational, Symbol, ceiling

        constant, factors = self._terms()
        total, unit = Rational(constant), Rational(self.wager.round_up_to)
        for prize, factor in factors.items():
            award = Symbol(f"meter_{prize.meter}") * Rational(prize.share)
            award = ceiling(award / unit) * unit if unit else award
            if prize.amount is not None:
                award = Piecewise((award, award > Rational(prize.amount)), (Rational(prize.amount), True))
            total += Rational(factor) * award
        return total

    def formula_text(self) -> str:
        """The same formula in SymPy's syntax, written without the second that loading SymPy takes."""
        constant, factors = self._terms()
        terms, unit = [str(constant)], self.wager.round_up_to
        for prize, factor in factors.items():
            award = f"meter_{prize.meter}" if prize.share == 1 else f"{prize.share}*meter_{prize.meter}"
            if unit:
                award = f"ceiling({award})" if unit == 1 else f"{unit}*ceiling({1 / unit}*{award})"
            terms.append(f"{factor}*{award}" if prize.amount is None else f"{factor}*Max({prize.amount}, {award})")
        return " + ".join(terms)


def prize_table(wager: Progressive, paytable: str, hits: Hits) -> PrizeTable:
    lines = []
    for row, prizes in wager.paytables[paytable].items():
        for suit, prize in prizes.items():
            # A row that pays by suit belongs to exactly one suit, and the suits are alike.
            count = hits.paid[row] // len(SUITS) if suit else hits.paid[row]
            lines.append(PrizeLine(Ending(WIN, row, suit=suit), prize, count, Fraction(count, hits.total)))
    return PrizeTable(wager, tuple(lines), hits)
