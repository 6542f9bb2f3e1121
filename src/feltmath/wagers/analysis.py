"""Every return table of a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from feltmath.errors import OptionError, RuleError, unknown
from feltmath.notebook import ShownInNotebook
from feltmath.rules.amounts import read_number, read_positive
from feltmath.rules.load import GameSource, load_game
from feltmath.rules.model import AntePlay, BonusWager, Game, Progressive, SideBet, Wager
from feltmath.rules.strategies import OPTIMAL
from feltmath.wagers.ante_play import ante_play_result, largest_payment
from feltmath.wagers.plan import Plan, plan_for
from feltmath.wagers.prizes import prize_table
from feltmath.wagers.progressive import progressive_result
from feltmath.wagers.results import Cap, Result
from feltmath.wagers.side import Hits, hits_for, side_result
from feltmath.wagers.strategies import StrategyFunction, strategy_for
from feltmath.workers import Workers

Amount = int | float | str | Fraction
STAKES_SHOWN = 8


@dataclass(frozen=True)
class Options:
    """What an analysis was asked for, apart from the rules."""

    wager: str | None = None
    paytable: str | None = None
    strategy: str | StrategyFunction = OPTIMAL
    stake: Fraction | None = None
    meters: Mapping[str, Fraction] = field(default_factory=dict)

    @property
    def strategy_name(self) -> str:
        return self.strategy if isinstance(self.strategy, str) else getattr(self.strategy, "__name__", "function")


@dataclass(frozen=True)
class Analysis(ShownInNotebook):
    game: Game
    results: tuple[Result, ...]
    _options: Options = field(repr=False)


def analyze(
    game: GameSource,
    wager: str | None = None,
    paytable: str | int | None = None,
    *,
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    meters: Mapping[Any, Amount] | Amount | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Analysis:
    """The exact return table of every wager under every paytable, or of those named.

    >>> analyze("caribbean-stud", wager="main").results[0].expected_value
    Fraction(-142031221, 2718662100)
    """
    pricer = pricer_for(
        game, threads, progress, wager=wager, paytable=paytable, strategy=strategy, stake=stake, meters=meters
    )
    return pricer.analysis()


def read_options(
    game: Game,
    wager: str | None = None,
    paytable: str | int | None = None,
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    meters: Mapping[Any, Amount] | Amount | None = None,
) -> Options:
    chosen = [each for each, _ in game.tables(wager, paytable)]
    if game.main:
        strategy_for(game.main, strategy)
    elif strategy != OPTIMAL:
        raise OptionError(f"strategy: {game.name} has no wager with a decision")
    known = list(dict.fromkeys(meter for each in chosen if isinstance(each, Progressive) for meter in each.meters))
    if meters is not None and not isinstance(meters, Mapping):
        if len(known) != 1:
            raise OptionError(
                f"meter: say which, as in {known[0]}=25000" if known else "meter: there is no progressive"
            )
        meters = {known[0]: meters}
    levels = {str(meter): read_option(f"meter {meter}", read_number, level) for meter, level in (meters or {}).items()}
    for meter in levels:
        if meter not in known:
            raise OptionError(unknown("meter", meter, known))
    amount = None if stake is None else read_option("stake", read_positive, stake)
    return Options(wager, None if paytable is None else str(paytable), strategy, amount, levels)


def read_option(name: str, read: Callable[[object], Fraction], value: object) -> Fraction:
    try:
        return read(value)
    except RuleError as error:
        raise OptionError(f"{name}: {error}") from None


def read_percent(name: str, value: Amount) -> Fraction:
    """95, "95%" and 0.95 are all 95%: a bare number below 2 is a fraction of 1."""
    text = value.strip() if isinstance(value, str) else None
    number = read_option(name, read_number, text.removesuffix("%").strip() if text else value)
    return number / 100 if number >= 2 or (text and text.endswith("%")) else number


@dataclass(frozen=True)
class Pricer:
    game: Game
    options: Options
    workers: Workers

    def tables(self) -> list[tuple[Wager, str]]:
        return self.game.tables(self.options.wager, self.options.paytable)

    def analysis(self) -> Analysis:
        return Analysis(self.game, tuple(self.result(*table) for table in self.tables()), self.options)

    def with_options(self, **changes: Any) -> "Pricer":
        return replace(self, options=replace(self.options, **changes))

    def plan(self, paytable: str | None = None) -> Plan:
        """The main wager's, by default under its first paytable."""
        main = self.game.main
        assert main
        strategy = strategy_for(main, self.options.strategy)
        return plan_for(main, paytable or next(iter(main.paytables)), strategy, self.options.stake, self.workers)

    def result(self, wager: Wager, paytable: str) -> Result:
        result = self._table(wager, paytable)
        if isinstance(wager, AntePlay | SideBet) and wager.max_payout:
            return replace(result, cap=self._cap(wager, paytable, wager.max_payout))
        return result

    def hits(self, wager: BonusWager, paytable: str) -> Hits:
        return hits_for(wager, paytable, self.plan() if wager.fold_forfeits and self.game.main else None, self.workers)

    def _table(self, wager: Wager, paytable: str) -> Result:
        main = self.game.main
        strategy = strategy_for(main, self.options.strategy).name if main else OPTIMAL
        if isinstance(wager, AntePlay):
            return ante_play_result(self.plan(paytable), paytable, strategy)
        assert isinstance(wager, SideBet | Progressive)
        hits = self.hits(wager, paytable)
        rests_on = strategy if hits.forfeited else None
        if isinstance(wager, SideBet):
            return side_result(wager, paytable, hits, self.options.stake, rests_on)
        return progressive_result(prize_table(wager, paytable, hits), paytable, self.options.meters, rests_on)

    def _cap(self, wager: AntePlay | SideBet, paytable: str, max_payout: Fraction) -> Cap:
        uncapped = self.with_options(stake=None)
        if isinstance(wager, AntePlay):
            largest = largest_payment(uncapped.plan(paytable), paytable)
        else:
            largest = uncapped._table(wager, paytable).top_award
        bites_above = max_payout / largest if largest > 0 else None
        stakes = {self.options.stake} if self.options.stake else set()
        if bites_above:
            usual = (Fraction(chip) * Fraction(10) ** power for power in range(-2, 30) for chip in ("1", "2.5", "5"))
            stakes |= {bites_above, *[stake for stake in usual if stake > bites_above][:STAKES_SHOWN]}
        values = {each: self.with_options(stake=each)._table(wager, paytable).expected_value for each in sorted(stakes)}
        return Cap(max_payout, self.options.stake, bites_above, values)


def pricer_for(game: GameSource, threads: int | None, progress: bool, **options: Any) -> Pricer:
    loaded = load_game(game)
    return Pricer(loaded, read_options(loaded, **options), Workers(threads, progress))
