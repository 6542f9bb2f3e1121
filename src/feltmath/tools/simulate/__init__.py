"""Deals and settles real rounds, and compares what they return with theory. Its figures are simulated."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from feltmath.errors import OptionError
from feltmath.files import write_files
from feltmath.model.game import Choice
from feltmath.model.strategies import OPTIMAL
from feltmath.returns.options import Amount
from feltmath.returns.pricer import pricer_for
from feltmath.returns.record import Record
from feltmath.returns.spread.returns import Band, spread_of
from feltmath.returns.tables import ReturnTable
from feltmath.rulefile.load import GameSource
from feltmath.solve.functions import StrategyFunction
from feltmath.tools.logs.writing import simulated_log
from feltmath.tools.simulate.envy import Envy, play_envy
from feltmath.tools.table_play import play, simulated_wagers_of
from feltmath.tools.verdict import Verdict, check_seed, read_confidence, read_rounds

MAX_ROUNDS = 10**12
MAX_ROUNDS_LOGGED = 10**8


@dataclass(frozen=True)
class Observed:
    """What one wager returned under one paytable, and the band in which theory expects that to lie."""

    wager: str
    paytable: str
    observed: float
    exact: Fraction
    band: Band
    envy: Envy | None


def interval_around(figure: Observed | Envy) -> tuple[float, float]:
    """Gives an interval around the observed figure. It holds the exact one just when the band holds the observed."""
    low, high = figure.observed - (figure.band.high - figure.exact), figure.observed + (figure.exact - figure.band.low)
    least = min(0.0, figure.observed, float(figure.exact))  # a rare award can stretch a short run's interval below 0
    return max(low, least), high


def _record(figure: Observed | Envy) -> Record:
    return {
        "observed_return": figure.observed,
        "interval": [round(end, 10) for end in interval_around(figure)],
        "exact_return": float(figure.exact),
        "method": figure.band.method,
        "holds": figure.observed in figure.band,
    }


@dataclass(frozen=True)
class Simulation(Verdict):
    game: str
    rounds: int
    seed: int
    confidence: float
    results: list[Observed]
    _tables: Sequence[ReturnTable] = field(repr=False)

    @property
    def tables_tested(self) -> Sequence[ReturnTable]:
        return self._tables

    @property
    def differences(self) -> list[str]:
        return [text for each in self.results for text in _differences(each)]

    def _details(self) -> Record:
        results = []
        for each in self.results:
            result = {"wager": each.wager, "paytable": each.paytable, **_record(each)}
            if each.envy:
                result["envy"] = {"players": each.envy.players, **_record(each.envy)}
            results.append(result)
        settings = {"rounds": str(self.rounds), "seed": self.seed, "confidence": self.confidence}
        return {"game": self.game, "simulated": True, **settings, "results": results}


def _differences(result: Observed) -> Iterator[str]:
    for name, figure in (("return", result), ("envy", result.envy)):
        if figure and figure.observed not in figure.band:
            yield (
                f"{result.wager}, paytable {result.paytable}: the simulated {name} of {figure.observed:.4%} is too far "
                f"from the exact {float(figure.exact):.4%}"
            )


def simulate(
    game: GameSource,
    rounds: int | str = 1_000_000,
    *,
    seed: int = 1,
    wager: Choice = None,
    paytable: Choice = None,
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    confidence: Amount = 0.999,
    log: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Simulation:
    """Plays every chosen wager on the same rounds. `confidence` is for all the intervals together.

    `log` is a file to write the first wager's rounds to, as `monitor` reads them.
    """
    pricer = pricer_for(game, threads, progress, wager=wager, paytable=paytable, strategy=strategy, stake=stake)
    check_seed(seed)
    wanted = read_rounds(rounds, MAX_ROUNDS)
    level = read_confidence(confidence)
    if log is not None and wanted > MAX_ROUNDS_LOGGED:
        raise OptionError(f"log: the limit is {MAX_ROUNDS_LOGGED:,} rounds")
    tables = pricer.price().tables
    if log is not None:
        write_files({Path(log): simulated_log(pricer, wanted, seed)})
    with_envy = [table for table in tables if table.wager.envy]
    each_level = 1 - (1 - level) / (len(tables) + len(with_envy))  # Bonferroni's correction
    simulated_wagers = list(simulated_wagers_of(pricer))
    winnings = play(pricer, simulated_wagers, wanted, seed)
    observed = []
    for table, simulated, won in zip(tables, simulated_wagers, winnings, strict=True):
        if not won.rounds:
            raise OptionError(f"rounds: too few for any wager on {table.wager.id} at the stake that its tables are for")
        band = spread_of(table, won.rounds, from_the_seeds=True).band(each_level).for_a_test()
        returned = float(1 + won.net / won.rounds)
        envy = play_envy(pricer, table, simulated, wanted, seed, each_level)
        observed.append(Observed(table.wager.id, table.paytable, returned, table.long_run, band, envy))
    return Simulation(pricer.game.name, wanted, int(seed), level, observed, tables)
