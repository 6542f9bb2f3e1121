"""Where the return over a number of rounds should lie, by a test that stays valid when awards are rare."""

from dataclasses import dataclass
from math import exp, fsum, log

from feltmath.wagers.tables import ReturnTable
from feltmath.wagers.volatility import normal_band, normal_is_safe

# A test reaches further into the tails than a math sheet's band, so it asks for ten times the hits.
CAUTION = 10
NORMAL = "normal"


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    method: str

    def __contains__(self, observed: float) -> bool:
        return self.low - 1e-12 <= observed <= self.high + 1e-12


def return_band(table: ReturnTable, rounds: int, confidence: float) -> Band:
    if normal_is_safe(table, rounds // CAUTION):
        return Band(*normal_band(table, rounds, confidence), NORMAL)
    typical = table.typical
    outcomes = [(float(row.net - typical.expected_value), float(row.probability)) for row in typical.rows if row.count]
    surprise, centre = log(2 / (1 - confidence)) / rounds, float(table.long_run)
    below = _reach([(-net, chance) for net, chance in outcomes], surprise)
    return Band(centre - below, centre + _reach(outcomes, surprise), "Chernoff")


def _reach(outcomes: list[tuple[float, float]], surprise: float) -> float:
    """Chernoff: a mean passes x with chance at most exp(-rounds * rate(x)). Finds x where the rate is `surprise`."""
    top = max(net for net, _ in outcomes)

    def tilted(tilt: float) -> tuple[float, float]:
        weights = [chance * exp(tilt * (net - top)) for net, chance in outcomes]
        mean = fsum(weight * net for weight, (net, _) in zip(weights, outcomes, strict=True)) / fsum(weights)
        return mean, tilt * (mean - top) - log(fsum(weights))

    if top <= 0 or -log(fsum(chance for net, chance in outcomes if net == top)) <= surprise:
        return top
    low, high = 0.0, 1 / top
    while tilted(high)[1] < surprise:
        low, high = high, 2 * high
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if tilted(middle)[1] < surprise else (low, middle)
    return tilted(high)[0]
