"""Recounts a game with `recount`, which shares no code with the engine, and says exactly what that covered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from feltmath.counting.counters import counter_for
from feltmath.model.game import Choice, Wager
from feltmath.model.moves import Split
from feltmath.recount.main_wager import Recounted, can_recount, recount_main
from feltmath.recount.paying import PlainPayer
from feltmath.recount.row_finders import checking
from feltmath.returns.options import Amount
from feltmath.returns.pricer import Pricer, pricer_for
from feltmath.returns.record import Record
from feltmath.returns.tables import ReturnTable
from feltmath.rulefile.load import GameSource
from feltmath.tools.audit import side_bets
from feltmath.tools.audit.board_samples import balance_boards, deal_out_boards
from feltmath.tools.audit.choice_samples import compare_house_ways, deal_out_draws, deal_out_settings
from feltmath.tools.audit.findings import AuditFinding, compare_in_full
from feltmath.tools.audit.line_samples import deal_out_holes
from feltmath.tools.audit.samples import balance, deal_out_hands
from feltmath.tools.verdict import Verdict, check_seed


@dataclass(frozen=True)
class Audit(Verdict):
    game: str
    full: bool
    findings: list[AuditFinding]
    _tables: Sequence[ReturnTable] = field(repr=False)

    @property
    def tables_tested(self) -> Sequence[ReturnTable]:
        return self._tables

    @property
    def differences(self) -> list[str]:
        return [f"{finding.wager}: {text}" for finding in self.findings for text in finding.differences]

    @property
    def not_covered(self) -> list[str]:
        return list(dict.fromkeys(f"{each.wager}: {text}" for each in self.findings for text in each.not_covered))

    def _details(self) -> Record:
        checks = [vars(finding) for finding in self.findings]
        return {"game": self.game, "full": self.full, "checks": checks, "not_covered": self.not_covered}


def audit(
    game: GameSource,
    *,
    wager: Choice = None,
    paytable: Choice = None,
    stake: Amount | None = None,
    full: bool = False,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = False,
) -> Audit:
    """Recounts every wager. Without `full`, a showdown or a game of several hands is only sampled."""
    check_seed(seed)
    return run_audit(pricer_for(game, threads, progress, wager=wager, paytable=paytable, stake=stake), full, seed)


def run_audit(pricer: Pricer, full: bool, seed: int = 1) -> Audit:
    run = _AuditRun(pricer, full, seed)
    findings = []
    tables = pricer.price().tables
    for table in tables:
        with checking(table.wager):
            own = list(run.main_wager(table) if table.wager.streets else run.side_bet(table))
        if table.cap:
            own[-1] = replace(own[-1], not_covered=[*own[-1].not_covered, "the returns at other stakes, under its cap"])
        findings += own
    return Audit(pricer.game.name, full, findings, tables)


class _AuditRun:
    """The checks of one audit, and the recounts that several of its tables share."""

    def __init__(self, pricer: Pricer, full: bool, seed: int) -> None:
        self.pricer = pricer
        self.full = full
        self.seed = seed
        self.side_bets = side_bets.SideBetRecounts(pricer.workers)
        self.has_dealt_out = False
        self.advice = " (the full audit covers them)" if pricer.game.main and can_recount(pricer.game.main) else ""
        self._recounted: dict[str, tuple[str, list[Recounted]]] = {}

    def main_wager(self, table: ReturnTable) -> Iterator[AuditFinding]:
        wager = table.wager
        payer = self._payer(wager, table.paytable)
        left_out = [] if self.full else [f"its rows and its strategy, which are only sampled{self.advice}"]
        if wager.lines and not self.full:
            sampled = deal_out_holes(self.pricer.solution(table.paytable), table, payer, self.seed, self.pricer.workers)
            yield replace(sampled, not_covered=left_out)
        if isinstance(wager.move, Split):
            if not self.has_dealt_out:
                self.has_dealt_out = True
                yield deal_out_settings(self.pricer, table, wager.move, self.seed)
            yield replace(compare_house_ways(self.pricer, table, wager.move, payer, self.seed), not_covered=left_out)
        elif wager.move:
            yield deal_out_draws(self.pricer, table, self.seed)
        elif wager.dealer:
            if not self.has_dealt_out:  # one sample of hands serves for every paytable
                self.has_dealt_out = True
                yield self._deal_out(table)
            yield replace(self._balance(table, payer), not_covered=left_out)
        if self._recounts(wager):
            method, deals = self._main_deals(wager, table.paytable)
            roles = wager.tables(wager.paytables[table.paytable])
            own = [
                Recounted(category, played._replace(rows={role: played.rows[role] for role in roles}), count)
                for category, played, count in deals
            ]
            yield compare_in_full(table, payer, method, own)

    def side_bet(self, table: ReturnTable) -> Iterator[AuditFinding]:
        wager = table.wager
        main = self.pricer.game.main
        long_run = "the long-run return"
        payer = self._payer(wager, table.paytable)
        if not (main and wager.follows_the_main_wager):
            method, hands = self.side_bets.deals(table)
            yield compare_in_full(table, payer, method, hands)
        elif self._recounts(main):
            method, deals = self._main_deals(main, next(iter(main.paytables)))
            hands = side_bets.with_folds(table, deals, _role(wager, table.paytable))
            yield compare_in_full(table, payer, method, hands)
        else:
            method, hands = self.side_bets.deals(table)
            yield side_bets.compare_before_folds(table, method, hands, self.advice)
            if table.strategy:  # some winners fold, so the engine's own count of them is all that there is
                hands = side_bets.as_the_engine_has_it(table)
                long_run = "the long-run return, from the engine's rows"
        if wager.envy:
            yield side_bets.compare_envy(table, method, hands)
        if table.progressive:
            yield side_bets.compare_long_run(table, table.progressive, hands, long_run)

    def _deal_out(self, table: ReturnTable) -> AuditFinding:
        if table.wager.shares_a_board:
            return deal_out_boards(table, self.seed, self.pricer.workers)
        return deal_out_hands(self.pricer.solution(table.paytable), self.seed, self.pricer.workers)

    def _balance(self, table: ReturnTable, payer: PlainPayer) -> AuditFinding:
        if table.wager.shares_a_board:
            return balance_boards(table, payer, self.pricer.workers)
        return balance(self.pricer.solution(table.paytable), table, payer)

    def _recounts(self, main: Wager) -> bool:
        return self.full or not (main.dealer or main.lines)

    def _payer(self, wager: Wager, paytable: str) -> PlainPayer:
        return PlainPayer(self.pricer.staked(wager), paytable, self.pricer.options.meters)

    def _main_deals(self, main: Wager, paytable: str) -> tuple[str, list[Recounted]]:
        """Recounts the main wager once. Its first paytable's deals also carry the rows of the bets that follow it."""
        if paytable not in self._recounted:
            followers = {
                _role(wager, table): wager.paytables[table].rows
                for wager, table in self.pricer.chosen()
                if wager.follows_the_main_wager and paytable == next(iter(main.paytables))
            }
            tables = tuple(main.tables(main.paytables[paytable]).items())
            may_sweep = bool(main.move) or not counter_for(main, tables, self.pricer.workers).is_general
            payer = self._payer(main, paytable)
            self._recounted[paytable] = recount_main(payer, followers, self.pricer.workers, may_sweep)
        return self._recounted[paytable]


def _role(wager: Wager, paytable: str) -> str:
    """Names a side bet's table among the main wager's own, with a name that none of those can have."""
    return repr((wager.id, paytable))
