"""The lines around a table that state a measure, such as "House edge: 5.224%"."""

import re
from fractions import Fraction

from feltmath.rules.rankings import words_in
from feltmath.wagers.progressive import ProgressiveResult, long_run_of
from feltmath.wagers.results import Result

PER_TOTAL = r"total (amount |money )?(wager|bet)|all money|element of risk"

_MEASURES = (
    ("element of risk", r"element of risk"),
    ("house edge", r"\b(house )?(edge|advantage)\b"),
    ("return", r"\b(rtp|payback|return to player)\b|^(total |overall |long run )?return$"),
    ("expected value", r"\b(expected (value|return)|ev)\b"),
    ("standard deviation", r"\b(standard deviation|std? ?dev|sd)\b"),
    ("variance", r"\bvariance\b"),
    ("hit rate", r"\bhit (rate|frequency)\b"),
    ("push rate", r"\bpush rate\b"),
    ("fold rate", r"\bfold rate\b"),
    ("average wager", r"\baverage (wager|bet)\b"),
)


def measure_named(label: str) -> str | None:
    words = words_in(label)
    return next((name for name, pattern in _MEASURES if len(words) <= 9 and re.search(pattern, " ".join(words))), None)


def values_of(label: str, result: Result, other_denominator: bool = False) -> list[Fraction]:
    """What the line may rightly say."""
    per_total = bool(re.search(PER_TOTAL, " ".join(words_in(label)))) != other_denominator
    value = result.expected_value
    if isinstance(result, ProgressiveResult) and "long" in label.lower():
        value = long_run_of(result) - 1
    value /= result.average_wager if per_total else 1
    return {
        "element of risk": [-value],
        "house edge": [-value],
        "return": [1 + value, value],
        "expected value": [value, 1 + value],
        "standard deviation": [Fraction(result.standard_deviation)],
        "variance": [result.variance],
        "hit rate": [result.hit_rate, *([1 / result.hit_rate] if result.hit_rate else [])],
        "push rate": [result.push_rate],
        "fold rate": [result.fold_rate],
        "average wager": [result.average_wager],
    }[measure_named(label) or ""]
