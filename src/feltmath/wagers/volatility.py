"""How far the return over a number of rounds strays from theory. Everything here is approximate."""

from fractions import Fraction
from math import sqrt
from statistics import NormalDist

from feltmath.wagers.progressive import ProgressiveResult, long_run_of
from feltmath.wagers.results import Result

RARE_BELOW = 10  # expected hits
RARE_VARIANCE = Fraction(1, 100)


def typical(result: Result) -> Result:
    """The table that stands for long play: a progressive's has its meters at their mean levels."""
    return result._at(result._mean_levels) if isinstance(result, ProgressiveResult) else result


def z_score(confidence: float) -> float:
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def volatility_index(result: Result, confidence: float) -> float:
    return z_score(confidence) * typical(result).standard_deviation


def normal_band(result: Result, rounds: int, confidence: float) -> tuple[float, float]:
    """Cut off at the worst that can happen."""
    centre, reach = float(long_run_of(result)), volatility_index(result, confidence) / sqrt(rounds)
    return max(centre - reach, float(1 + min(row.net for row in result.rows))), centre + reach


def normal_is_safe(result: Result, rounds: int) -> bool:
    """Not while outcomes expected fewer than 10 times carry more than 1% of the variance."""
    table = typical(result)
    rare = (row for row in table.rows if row.probability * rounds < RARE_BELOW)
    return (
        sum(row.probability * (row.net - table.expected_value) ** 2 for row in rare) <= RARE_VARIANCE * table.variance
    )
