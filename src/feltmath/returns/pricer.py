"""Takes each wager from its rules to its return table: ask a counter, play the strategy, gather the outcomes."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from feltmath.errors import RuleError
from feltmath.model.bets import Award, Caps
from feltmath.model.conditions import Ending
from feltmath.model.deal import deals_of
from feltmath.model.game import Game, Wager
from feltmath.model.phrases import Phrase
from feltmath.model.schedules import PAYTABLE, SIDE_BET, Rows, Schedule, in_order
from feltmath.recent import Recent
from feltmath.returns.options import Options, in_the_currency_of, read_options
from feltmath.returns.tables import Cap, ReturnTable, unpaid_rows
from feltmath.rulefile.load import GameSource, load_game
from feltmath.solve.outcomes import Outcome
from feltmath.solve.paying import ZERO, Payer
from feltmath.solve.solution import Solution, Solver
from feltmath.solve.solvers import solver_for, solver_of_counts
from feltmath.solve.strategies import strategy_for
from feltmath.workers import Workers

STAKES_SHOWN = 8
CHIPS = [Fraction(chip) * Fraction(10) ** power for power in range(-2, 30) for chip in ("1", "2.5", "5")]
SETS_OF_ROWS_KEPT = 16
DETAIL = "detail"  # the role of rows that pay nothing, and only part the outcomes


@dataclass(frozen=True)
class Priced:
    """Every return table that was asked for."""

    game: Game
    options: Options
    tables: tuple[ReturnTable, ...]


@dataclass(frozen=True)
class Pricer:
    """A game with the options that were asked for. It works out return tables, and keeps its recent solvers."""

    game: Game
    options: Options
    workers: Workers
    _solvers: Recent[Solver] = field(default_factory=lambda: Recent(SETS_OF_ROWS_KEPT), init=False)

    def chosen(self) -> list[tuple[Wager, str]]:
        """Lists each wager and paytable asked for. The wager is at the stake asked for, or else at its own."""
        tables = self.game.tables(self.options.wager, self.options.paytable)
        staked = {name: self.staked(self.game.wagers[name]) for name in {wager.id for wager, _ in tables}}
        return [(staked[wager.id], paytable) for wager, paytable in tables]

    def staked(self, wager: Wager) -> Wager:
        return wager.at_stake(self.options.stake)

    def price(self) -> Priced:
        return Priced(self.game, self.options, tuple(self.table(*each) for each in self.chosen()))

    def with_options(self, **changes: Any) -> "Pricer":
        return replace(self, options=replace(self.options, **changes))

    def playing(self, strategy: str) -> "Pricer":
        return self.with_options(strategy=strategy_for(self.game.main, strategy)) if self.game.main else self

    def under(self, game: Game) -> "Pricer":
        """Gives a pricer with the same options, for a variant of the game."""
        return replace(self, game=game)

    def payer(self, wager: Wager, paytable: Schedule[Award]) -> Payer:
        return Payer(self.staked(wager), paytable, self.options.meters)

    def solution(self, paytable: str | None = None, side_rows: Rows | None = None) -> Solution:
        """Solves the main wager, by default under its first paytable. `side_rows` tell its hands further apart."""
        assert self.game.main
        main = self.staked(self.game.main)
        if not paytable:
            paytable = next(iter(main.paytables))
        pays = main.paytables[paytable]
        solver = self._new_solver(main, pays, {SIDE_BET: side_rows}) if side_rows else self.solver(main, pays)
        return solver.solution(self.payer(main, pays))

    def solver(self, wager: Wager, paytable: Schedule[Award]) -> Solver:
        """Gives a solver, which serves any paytable that has the same rows as this one."""

        def make() -> Solver:
            if wager.follows_the_main_wager and (deals := self._deals_with_forfeits(paytable.rows)):
                return solver_of_counts(wager, deals)
            return self._new_solver(wager, paytable, {})

        return self._solvers.get((wager.id, paytable.rows), make)

    def _new_solver(self, wager: Wager, paytable: Schedule[Award], more_tables: dict[str, Rows]) -> Solver:
        return solver_for(wager, wager.tables(paytable) | more_tables, self.options.strategy, self.workers)

    def table(self, wager: Wager, paytable: str) -> ReturnTable:
        table = self.without_cap_study(wager, paytable)
        return replace(table, cap=self._cap_study(table.wager, paytable)) if wager.caps.any else table

    def without_cap_study(self, wager: Wager, paytable: str) -> ReturnTable:
        wager = self.staked(wager)
        wager.check_the_stake_is_known(paytable)
        payer = self.payer(wager, wager.paytables[paytable])
        outcomes = self.solver(wager, payer.paytable).outcomes(payer)
        rests_on_strategy = bool(wager.streets) or any(outcome.ending.folded for outcome in outcomes)
        seeds = wager.jackpot.seeds if wager.jackpot else {}
        return ReturnTable(
            wager,
            paytable,
            _with_unpaid_rows(outcomes, payer, wager),
            strategy=self.options.strategy.name if rests_on_strategy else None,
            levels={meter: self.options.meters.get(meter, seed) for meter, seed in seeds.items()},
        ).with_its_meters_solved()

    def in_more_detail(self, table: ReturnTable, phrases: Collection[Phrase]) -> ReturnTable:
        """Gives the table with outcomes that tell these hands from the rest, or as it is if that cannot be done."""
        wager = table.wager
        pays = wager.paytables[table.paytable]
        has_forfeits = wager.follows_the_main_wager and any(each.ending.folded for each in table.outcomes)
        if has_forfeits or pays.rows.named or set(phrases) <= set(pays.rows.phrases):
            return table
        try:
            solver = self._new_solver(wager, pays, {DETAIL: Rows(wager.hand.ranking, in_order(phrases))})
        except RuleError:
            return table
        payer = self.payer(wager, pays)
        outcomes = solver.outcomes(payer)
        return replace(table, outcomes=_with_unpaid_rows(outcomes, payer, wager))

    def _deals_with_forfeits(self, rows: Rows) -> dict[Ending, int] | None:
        """Counts a side bet's hands, told apart by whether the main wager folds. Gives None if no winner ever does."""
        deals: Counter[Ending] = Counter()
        for outcome in self.solution(side_rows=rows).outcomes:
            hand = outcome.ending.hand
            row = hand.row(SIDE_BET)
            forfeits = outcome.ending.folded and row is not None
            deals[Ending(hand._replace(rows=((PAYTABLE, row),)), folded=forfeits)] += outcome.deals
        if not any(ending.folded for ending in deals):
            return None
        # A fold can rest on the upcard, but not on the cards that the dealer keeps hidden, so those are left out.
        main = self.game.main
        assert main
        piles_that_matter = [pile for pile in self.game.piles if pile in main.hand.piles or pile.seen_from is not None]
        hidden_deals = deals_of(self.game.piles, main.deck) // deals_of(piles_that_matter, main.deck)
        return {ending: count // hidden_deals for ending, count in deals.items()}

    def _cap_study(self, wager: Wager, paytable: str) -> Cap:
        """Finds the stake above which a cap bites, and the expected value there and at some larger stakes."""
        with_no_solvers_kept = replace(self)  # those that are kept have the wager's caps built in
        uncapped = with_no_solvers_kept.without_cap_study(replace(wager, caps=Caps()), paytable)
        bites_above = largest_uncapped_stake(uncapped, wager.caps)
        stakes = {wager.stake} if wager.stake else set()
        if bites_above is not None:
            larger_chips = [chip for chip in CHIPS if chip > bites_above]
            stakes.update(larger_chips[:STAKES_SHOWN])
            if bites_above != 0:
                stakes.add(bites_above)
        values = {
            stake: self.with_options(stake=stake).without_cap_study(wager, paytable).expected_value
            for stake in sorted(stakes)
        }
        return Cap(wager.caps.each, wager.stake, bites_above, values, wager.caps.total)


def _with_unpaid_rows(outcomes: list[Outcome], payer: Payer, wager: Wager) -> list[Outcome]:
    return outcomes + unpaid_rows(payer) if wager.layout.lists_every_row else outcomes


def largest_uncapped_stake(uncapped: ReturnTable, caps: Caps) -> Fraction | None:
    """Finds the stake above which some win of this table would pass a cap, or None if there is no such stake."""
    wager = uncapped.wager
    payer = Payer(wager, wager.paytables[uncapped.paytable])
    reached_at = []
    for outcome in uncapped.outcomes:
        if not outcome.deals:
            continue
        # In money, each bet wins so much for each unit of the stake, and any fixed sum on top.
        wins = []
        for bet, (odds, lump) in zip(wager.bets, payer.payoffs(outcome.ending), strict=True):
            size = bet.size(outcome.history)
            if size and (odds > 0 or lump):
                wins.append((size * odds, lump * (wager.stake or 0)))
        total_rate = sum((rate for rate, _ in wins), ZERO)
        total_fixed = sum((fixed for _, fixed in wins), ZERO)
        capped_wins = [(caps.each, rate, fixed) for rate, fixed in wins]
        capped_wins.append((caps.total, total_rate, total_fixed))
        for cap, rate, fixed in capped_wins:
            if cap and fixed > cap:
                return ZERO
            if cap and rate > 0:
                reached_at.append((cap - fixed) / rate)
    return min(reached_at, default=None)


def pricer_for(game: GameSource, threads: int | None, progress: bool, **options: Any) -> Pricer:
    loaded = in_the_currency_of(load_game(game), options.get("stake"), options.get("meters"))
    return Pricer(loaded, read_options(loaded, **options), Workers(threads, progress))
