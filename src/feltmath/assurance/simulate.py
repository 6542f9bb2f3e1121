"""Deals and settles real rounds, and compares what they return with theory. Its figures are simulated."""

from dataclasses import dataclass
from fractions import Fraction

from feltmath.assurance.bands import Band, return_band
from feltmath.assurance.table_play import TablePlay
from feltmath.assurance.verdict import Verdict, check_seed, read_confidence
from feltmath.errors import OptionError, quoted
from feltmath.rules.amounts import read_number
from feltmath.rules.load import GameSource
from feltmath.rules.strategies import OPTIMAL
from feltmath.wagers.analysis import Amount, pricer_for, read_option
from feltmath.wagers.progressive import ProgressiveResult, long_run_of
from feltmath.wagers.record import Record
from feltmath.wagers.results import Result
from feltmath.wagers.strategies import StrategyFunction

MOST_ROUNDS = 10**12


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
    _game: str
    _rounds: int
    _seed: int
    _confidence: float
    _results: list[Observed]

    @property
    def differences(self) -> list[str]:
        return [
            f"{each.wager}, paytable {each.paytable}: the simulated return of {each.observed:.4%} is too far from "
            f"the exact {float(each.exact):.4%}"
            for each in self._results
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
            for each in self._results
        ]
        settings = {"rounds": str(self._rounds), "seed": self._seed, "confidence": self._confidence}
        return {"game": self._game, "simulated": True, **settings, "results": results}


def simulate(
    game: GameSource,
    rounds: int | str = 1_000_000,
    *,
    seed: int = 1,
    wager: str | None = None,
    paytable: str | int | None = None,
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    confidence: Amount = 0.999,
    threads: int | None = None,
    progress: bool = False,
) -> Simulation:
    """Plays every chosen wager on the same rounds. `confidence` is for all the intervals together."""
    pricer = pricer_for(game, threads, progress, wager=wager, paytable=paytable, strategy=strategy, stake=stake)
    check_seed(seed)
    wanted, level = _read_rounds(rounds), read_confidence(confidence)
    results = pricer.analysis().results
    won = TablePlay(pricer).play(wanted, seed)
    each_level = 1 - (1 - level) / len(results)
    observed = [
        Observed(
            result.wager,
            result.paytable,
            float(1 + won[result.wager, result.paytable] / wanted),
            long_run_of(result),
            _band(result, wanted, each_level),
        )
        for result in results
    ]
    return Simulation(pricer.game.name, wanted, int(seed), level, observed)


def _read_rounds(rounds: int | str) -> int:
    digits, exponent, power = str(rounds).lower().partition("e")
    number = read_option("rounds", read_number, digits if isinstance(rounds, str) else rounds)
    if exponent and isinstance(rounds, str):
        number *= 10 ** int(power) if power.isdecimal() and len(power) < 3 else 0
    if number.denominator != 1 or not 1 <= number <= MOST_ROUNDS:
        raise OptionError(f"rounds must be a whole number from 1 to {MOST_ROUNDS:,}, not {quoted(rounds)}")
    return int(number)


def _band(result: Result, rounds: int, confidence: float) -> Band:
    band = return_band(result, rounds, confidence)
    if not isinstance(result, ProgressiveResult):
        return band
    # The meters start at their seeds, so a run falls short by about what is still on them at its end.
    unpaid = sum(result._mean_levels.values()) - sum(result._table.seeds.values())
    low = band.low - float(unpaid / result._table.wager.stake / rounds)
    return Band(max(0.0, min(low, band.low)), band.high, f"{band.method}, meters at their means")
