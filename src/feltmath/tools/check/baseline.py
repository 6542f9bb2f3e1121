"""Reads the JSON that `analyze` writes, and says how it differs from a fresh one."""

import json
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from math import isclose
from pathlib import Path
from typing import Any

from feltmath.errors import FileError, quoted
from feltmath.model.key_paths import KeyPath, dotted
from feltmath.returns.record import Record
from feltmath.rulefile.chain import check_format, read_json
from feltmath.rulefile.folders import DISK, Folder

# Wording, which a later release may improve. No figure rests on these alone.
PROSE = {"readings", "warnings", "formula", "closed_form", "strategy", "prizes"}
# Format 1 has null here for a meter that pays shares. That was no figure, so one given now has not moved.
ONCE_NOT_GIVEN = {"median_award", "award_95"}
MAX_DEPTH = 12
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-12, 1e-15  # for figures that are stored as floats
DEVIATION_TOLERANCE = 1e-5  # the deviation follows from the rows, so it may have been stored rounded


def read_baseline(path: Path, files: Folder = DISK) -> Record:
    baseline = read_json(path, files)
    results = baseline.get("results") if isinstance(baseline, dict) else None
    if not isinstance(results, list) or not results:
        raise FileError(f"{path}: results: is missing or empty; expected the output of `analyze --format json`")
    check_format(baseline, path)
    seen = set()
    for number, result in enumerate(results, 1):
        where = f"{path}: result {number}"
        _require(result, where, "wager", "paytable", "total", "expected_value")
        if not isinstance(result.get("rows"), list) or not result["rows"]:
            raise FileError(f"{where}: rows: is missing or empty")
        for n, row in enumerate(result["rows"], 1):
            _require(row, f"{where}, row {n}", "outcome", "net", "count")
        if len({row["outcome"] for row in result["rows"]}) < len(result["rows"]) or table_key(result) in seen:
            raise FileError(f"{where}: repeats an outcome, or an earlier result")
        seen.add(table_key(result))
    for name in ("options", "rules"):
        if not isinstance(baseline.get(name, {}), dict):
            raise FileError(f"{path}: {name}: expected an object")
    return dict(baseline)


def _require(record: object, where: str, *names: str) -> None:
    for name in names:
        if not isinstance(record, dict) or type(record.get(name)) not in (str, int):
            raise FileError(f"{where}: {name}: is missing, or is not a string")
        if name in ("total", "expected_value", "net", "count") and _number(record[name]) is None:
            raise FileError(f"{where}: {name}: {quoted(record[name])} is not a whole number or a fraction")


def table_key(result: Record) -> tuple[str, str]:
    return str(result["wager"]), str(result["paytable"])


def _number(value: object) -> Fraction | None:
    """Reads a number, or gives None. It refuses an exponent, with which a short text could be a vast number."""
    try:
        return None if "e" in str(value).lower() else Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        return None


def leaves(value: Any, key: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Yields each plain value in nested tables and lists, with its key. Whatever nests too deeply counts as None."""
    if not isinstance(value, Mapping | list):
        yield key, value
    elif len(key) >= MAX_DEPTH:
        yield key, None
    else:
        children = value.items() if isinstance(value, Mapping) else enumerate(value, 1)
        for name, inner in children:
            yield from leaves(inner, (*key, str(name)))


def rule_changes(before: Record, after: Record) -> list[str]:
    old, new = dict(leaves(before)), dict(leaves(after))

    def shown(rules: dict[KeyPath, Any], key: KeyPath) -> str:
        return json.dumps(rules[key], default=str, ensure_ascii=False) if key in rules else "absent"

    return [
        f"{dotted(key)}: {shown(old, key)} -> {shown(new, key)}" for key in old | new if old.get(key) != new.get(key)
    ]


def moved_rows(before: Record, after: Record) -> Iterator[str]:
    old, new = ({str(row["outcome"]): row for row in result["rows"]} for result in (before, after))
    for outcome in old | new:
        if outcome not in new or outcome not in old:
            yield f"row {outcome!r} is {'gone' if outcome in old else 'new'}"
            continue
        for name in ("net", "count"):
            was, now = Fraction(old[outcome][name]), Fraction(new[outcome][name])
            if was != now:
                size = f" ({int(now - was):+,})" if name == "count" else ""
                yield f"row {outcome!r}: {name} {was} -> {now}{size}"


def moved_figures(before: Record, after: Record) -> Iterator[tuple[str, Any, Any]]:
    """Yields each figure outside the rows that `before` has and that has changed. New keys are no difference."""
    if "strategy" in before and ("cap" in before) != ("cap" in after):  # a whole result, in which no cap means none
        yield "cap", before.get("cap", "absent"), "set" if "cap" in after else "absent"
    new = dict(leaves(after))
    for key, was in leaves(before):
        is_compared = key[0] in after and key[0] not in ("rows", "wager", "paytable") and PROSE.isdisjoint(key)
        was_not_given = was is None and key[-1] in ONCE_NOT_GIVEN
        if is_compared and not was_not_given and not _is_the_same(key, was, new.get(key)):
            yield ".".join(key), was, new.get(key)


def _is_the_same(key: KeyPath, was: Any, now: Any) -> bool:
    if isinstance(now, float) and isinstance(was, int | float | Decimal):
        tolerance = DEVIATION_TOLERANCE if key == ("standard_deviation",) else RELATIVE_TOLERANCE
        return isclose(Decimal(was), now, rel_tol=tolerance, abs_tol=ABSOLUTE_TOLERANCE)
    if was == now:
        return True
    number = _number(was)
    return number is not None and number == _number(now)
