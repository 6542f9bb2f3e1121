"""Recounts the wagers that have no decision of their own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm

from feltmath.model.amounts import spell
from feltmath.model.schedules import PAYTABLE
from feltmath.progressives.long_run import Progressive
from feltmath.recent import Recent
from feltmath.recount.main_wager import Recounted
from feltmath.recount.meters.cycles import long_run_by_prize
from feltmath.recount.meters.jackpots import plain_jackpot, plain_prize
from feltmath.recount.paying import Round
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.row_finders import HandRows, row_finder_for
from feltmath.returns.tables import ReturnTable
from feltmath.tools.audit.findings import Approximate, AuditFinding, compare
from feltmath.tools.recounted_rounds import round_of
from feltmath.workers import Workers

LONG_RUN_DIGITS = 9
RECOUNTS_KEPT = 16


class SideBetRecounts:
    """Recounts side bets, and keeps the latest counts for the paytables that name the same hands."""

    def __init__(self, workers: Workers) -> None:
        self.workers = workers
        self._counted = Recent[list[tuple[HandRows, Fraction]]](RECOUNTS_KEPT)

    def deals(self, table: ReturnTable) -> tuple[str, list[Recounted]]:
        """Gives the method in words, and the deals before any fold."""
        if table.wager.streets or table.wager.dealer:
            raise CannotRecount("the audit has no second algorithm for a wager of this shape")
        row_finder = row_finder_for(table.wager, table.paytable)
        chances = self._counted.get(row_finder, lambda: row_finder.chances(self.workers))
        # Which cards are told apart is a matter of layout. A total that cannot hold these chances is seen to differ.
        total = lcm(table.total, *(chance.denominator for _, chance in chances))
        deals = [Recounted(each.category, Round(each.rows), int(chance * total)) for each, chance in chances]
        return row_finder.method, deals


def with_folds(table: ReturnTable, main_deals: Sequence[Recounted], role: str) -> list[Recounted]:
    """Takes a side bet's hands from the recount of the main wager, scaled to as many deals as its table has."""
    deals: Counter[tuple[str, str | None, bool]] = Counter()
    for category, played, count in main_deals:
        row = played.rows[role]
        is_forfeited = played.folded and row is not None
        deals[category, row, is_forfeited] += count
    scale = Fraction(table.total, deals.total())
    if any((count * scale).denominator != 1 for count in deals.values()):
        scale = Fraction(1)  # so that the totals are seen to differ
    return [
        Recounted(category, Round({PAYTABLE: row}, folded=folded), int(count * scale))
        for (category, row, folded), count in deals.items()
    ]


def as_the_engine_has_it(table: ReturnTable) -> list[Recounted]:
    return [Recounted(each.ending.hand.hands.category, round_of(table, each), each.deals) for each in table.outcomes]


def compare_before_folds(table: ReturnTable, method: str, recounted: Sequence[Recounted], advice: str) -> AuditFinding:
    """Compares the hands in each row. Which of them fold cannot be recounted without the main wager."""
    engine: Counter[str] = Counter()
    for outcome in table.outcomes:
        engine[outcome.ending.hand.row(PAYTABLE) or "lose"] += outcome.deals
    recount: Counter[str] = Counter()
    for _, played, deals in recounted:
        recount[played.rows[PAYTABLE] or "lose"] += deals
    finding = compare(table, "the hands in each row, before any fold", method, engine, recount)
    return replace(finding, not_covered=[f"which winners a fold forfeits, and so the return{advice}"])


def compare_long_run(
    table: ReturnTable, solved: Progressive, recounted: Sequence[Recounted], covers: str
) -> AuditFinding:
    """Compares a progressive's long-run return at each stake, to within both methods' errors."""
    jackpot = solved.prizes.jackpot
    prizes = table.wager.paytables[table.paytable].values
    total = sum(each.deals for each in recounted)
    rows = [
        (None if played.folded else played.rows[PAYTABLE], Fraction(deals, total)) for _, played, deals in recounted
    ]
    wagers = [(stake, share * chance, row) for stake, share in jackpot.stakes.items() for row, chance in rows]
    awards, error = long_run_by_prize(
        plain_jackpot(jackpot),
        [(chance, plain_prize(prizes.get(row or ""), jackpot, stake)) for stake, chance, row in wagers],
    )
    stakes_returned = 0 if table.wager.for_one else sum(chance for row, chance in rows if row)
    engine: dict[str, object] = {}
    recount: dict[str, object] = {}
    widest = 0.0
    for stake, share in jackpot.stakes.items():
        name = "long-run return" if len(jackpot.stakes) == 1 else f"long-run return at a stake of {spell(stake)}"
        paid = sum(award for award, (its_stake, _, _) in zip(awards, wagers, strict=True) if its_stake == stake)
        staked = float(stake * share)  # like `paid`, a mean over the wagers at every stake
        engine_return = float(solved.returns_by_stake[stake])
        tolerance = max(float(solved.error) + error / staked, 10**-LONG_RUN_DIGITS * abs(engine_return))
        engine[name] = engine_return
        recount[name] = Approximate(paid / staked + float(stakes_returned), tolerance)
        widest = max(widest, tolerance)
    is_close = widest < 10 ** (1 - LONG_RUN_DIGITS)
    precision = f"to {LONG_RUN_DIGITS} digits" if is_close else f"to within {100 * widest:.1g} points"
    finding = compare(table, covers, f"each meter summed again numerically, {precision}", engine, recount)
    return replace(finding, not_covered=["the meters' cycles, mean awards, break-even levels and seats"])


def compare_envy(table: ReturnTable, method: str, recounted: Sequence[Recounted]) -> AuditFinding:
    envy, stake = table.wager.envy, table.wager.stake
    assert envy
    assert stake
    paid = [(played.rows[PAYTABLE], deals) for _, played, deals in recounted if not played.folded]
    money = sum(envy.for_row(row) * deals for row, deals in paid if row)
    recount = money / stake / sum(each.deals for each in recounted)
    return compare(table, "the envy", method, {"envy": table.envy_per_player}, {"envy": recount})
