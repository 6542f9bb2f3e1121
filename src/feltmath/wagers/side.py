"""Return tables of wagers on the cards alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from feltmath.counting.census import count_by_symmetry
from feltmath.counting.evaluator import paying_evaluator
from feltmath.rules.model import BonusWager, SideBet
from feltmath.wagers.actions import LOSE, WIN, cap_in_units, capped
from feltmath.wagers.plan import Plan
from feltmath.wagers.results import FORFEIT, Ending, Result, Row
from feltmath.workers import Workers


@dataclass(frozen=True)
class Hits:
    """How often each row of a paytable is paid."""

    paid: dict[str, int]
    forfeited: int
    total: int

    def losing_rows(self) -> list[Row]:
        lost = self.total - self.forfeited - sum(self.paid.values())
        endings = [("forfeit by folding", self.forfeited, FORFEIT), ("lose", lost, LOSE)]
        return [Row(name, Fraction(-1), count, self.total, Ending(result)) for name, count, result in endings if count]


def hits_for(wager: BonusWager, paytable: str, plan: Plan | None, workers: Workers) -> Hits:
    """`plan` is the main wager's, where a fold forfeits this one."""
    rows = wager.paytables[paytable]
    counts = count_by_symmetry(paying_evaluator(wager, paytable), workers)
    hands = sum(counts.values())
    folded = dict.fromkeys(rows, 0)
    for category, decisions in plan.decisions.items() if plan else ():
        if plan and (row := wager.ranking.row_for(category, rows)):
            folded[row] += sum(decisions.deals[0]) // plan.showdown.dealer_hands
    # Folding may rest on the upcard, so forfeits are counted over hands and upcards.
    upcards = plan.total // plan.showdown.dealer_hands // hands if plan and any(folded.values()) else 1
    return Hits({row: counts[row] * upcards - folded[row] for row in rows}, sum(folded.values()), hands * upcards)


def paying_row(rows: Sequence[Row], category: str, suit: str | None) -> Row:
    return next(row for row in rows if row._ending.category == category and row._ending.suit in (None, suit))


def side_result(wager: SideBet, paytable: str, hits: Hits, stake: Fraction | None, strategy: str | None) -> Result:
    cap = cap_in_units(wager.max_payout, stake)
    rows = [
        Row(row, capped(pay, cap), hits.paid[row], hits.total, Ending(WIN, row))
        for row, pay in wager.paytables[paytable].items()
    ]
    return Result(
        wager=wager.id,
        paytable=paytable,
        total=hits.total,
        rows=(*rows, *hits.losing_rows()),
        strategy=strategy,
        _rules=wager,
    )
