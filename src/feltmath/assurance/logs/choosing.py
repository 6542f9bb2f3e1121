"""Which wager and paytable a log is about. All are tried at once, so that the log is read only once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from feltmath.assurance.logs.amounts import in_money
from feltmath.assurance.logs.cashier import Book, Cashier
from feltmath.assurance.logs.findings import Impossibles
from feltmath.assurance.logs.reader import Log, Rounds
from feltmath.assurance.submitted.columns import STAKE
from feltmath.wagers.pricer import Pricer

LEAD = 20  # a table that explains this many fewer rounds than the best is given up


class Fault(NamedTuple):
    """Why a round cannot be judged by one table."""

    line: int
    reason: str


class Candidate:
    """One table that the log may be about, and how the log fares under it."""

    def __init__(self, cashier: Cashier) -> None:
        self.cashier, self.wager, self.paytable, self.book = cashier, cashier.wager, cashier.paytable, Book()
        self.impossible = Impossibles()  # under this table, though perhaps not under another
        self.fault: Fault | None = None  # the earliest
        self._unjudged = 0.0

    def cannot_judge(self, rounds: float, line: int, reason: str) -> None:
        self._unjudged += rounds
        self.fault = min(filter(None, (self.fault, Fault(line, reason))))

    @property
    def unexplained(self) -> tuple[float, bool, int]:
        """The least is the best. Of two that both fail, the one that got further says more about why."""
        rounds = self.book.mispaid_rounds + self.impossible.rounds + self._unjudged
        return rounds, bool(self.fault), -self.fault.line if self.fault else 0


Kind = TypeVar("Kind", bound=Candidate)


def cashiers(pricer: Pricer, log: Log, opening: Rounds) -> Iterator[Cashier]:
    has_stakes, stakes = STAKE in log.layout.roles, set(opening[STAKE])
    if has_stakes and pricer.options.stake is None and len(stakes) == 1 and min(stakes) > 0:
        pricer = pricer.with_options(stake=in_money(min(stakes)))  # a cap moves the table, and the best play
    for wager, paytable in pricer.chosen():
        for includes_stake in log.layout.may_include_the_stake:
            yield Cashier(pricer, wager, paytable, has_stakes, includes_stake)


def leaders(candidates: Sequence[Kind], log: Log) -> list[Kind]:
    """Those still in the running, the best first. It stops the run if the best cannot judge a round."""
    best, *_ = in_order = sorted(candidates, key=lambda each: each.unexplained)
    if best.fault:
        raise log.error(*best.fault)
    return [each for each in in_order if each.unexplained[0] <= best.unexplained[0] + LEAD]
