"""Deals and settles real rounds, and compares what they return with theory. Its figures are simulated."""

import os
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from feltmath.assurance.logs.writing import simulated_log
from feltmath.assurance.table_play import play
from feltmath.assurance.verdict import Verdict, check_seed, read_confidence, read_rounds
from feltmath.errors import OptionError
from feltmath.files import write_files
from feltmath.rules.load import GameSource
from feltmath.rules.model import Choice
from feltmath.rules.strategies import OPTIMAL
from feltmath.wagers.options import Amount
from feltmath.wagers.pricer import pricer_for
from feltmath.wagers.record import Record
from feltmath.wagers.situations import StrategyFunction
from feltmath.wagers.spread.returns import Band, spread_of

MOST_ROUNDS = 10**12
MOST_ROUNDS_LOGGED = 10**8


@dataclass(frozen=True)
class Observed:
    wager: str
    paytable: str
    observed: float
    exact: Fraction
    band: Band

    @property
    def interval(self) -> tuple[float, float]:
        """Around the observed return. It holds the exact one just when the observed one lies in the band."""
        return self.observed - (self.band.high - self.exact), self.observed + (self.exact - self.band.low)


@dataclass(frozen=True)
class Simulation(Verdict):
    game: str
    rounds: int
    seed: int
    confidence: float
    results: list[Observed]

    @property
    def differences(self) -> list[str]:
        return [
            f"{each.wager}, paytable {each.paytable}: the simulated return of {each.observed:.4%} is too far from "
            f"the exact {float(each.exact):.4%}"
            for each in self.results
            if each.observed not in each.band
        ]

    def _details(self) -> Record:
        results = [
            {
                "wager": each.wager,
                "paytable": each.paytable,
                "observed_return": each.observed,
                "interval": [round(end, 10) for end in each.interval],
                "exact_return": float(each.exact),
                "method": each.band.method,
                "holds": each.observed in each.band,
            }
            for each in self.results
        ]
        settings = {"rounds": str(self.rounds), "seed": self.seed, "confidence": self.confidence}
        return {"game": self.game, "simulated": True, **settings, "results": results}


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
    wanted, level = read_rounds(rounds, MOST_ROUNDS), read_confidence(confidence)
    if log is not None:
        if wanted > MOST_ROUNDS_LOGGED:
            raise OptionError(f"log: the limit is {MOST_ROUNDS_LOGGED:,} rounds")
        write_files({Path(log): simulated_log(pricer, wanted, seed)})
    tables = pricer.price().tables
    each_level = 1 - (1 - level) / len(tables)
    observed = []
    for table, won in zip(tables, play(pricer, wanted, seed), strict=True):
        if not won.rounds:
            raise OptionError(f"rounds: too few for any wager on {table.wager.id} at the stake that its tables are for")
        band = spread_of(table, won.rounds, from_the_seeds=True).band(each_level).for_a_test()
        returned = float(1 + won.net / won.rounds)
        observed.append(Observed(table.wager.id, table.paytable, returned, table.long_run, band))
    return Simulation(pricer.game.name, wanted, int(seed), level, observed)
