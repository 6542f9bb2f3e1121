"""Finds which of a game's tables a submitted one is, and looks for the cause when it differs."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from feltmath.assurance.baseline import moved_figures
from feltmath.assurance.submitted.comparison import Comparison, compare
from feltmath.assurance.submitted.sources import Source
from feltmath.errors import FeltmathError, FileError
from feltmath.rules.load import changed
from feltmath.rules.model import AntePlay, Key, Wager
from feltmath.rules.readings import readings_for
from feltmath.rules.strategies import ALWAYS_PLAY, OPTIMAL
from feltmath.wagers.analysis import Pricer, read_options
from feltmath.wagers.record import result_record
from feltmath.wagers.strategies import usable_strategies
from feltmath.wagers.study import best_threshold

SLIPS = {
    "for": 'its bare pays are read as "for 1"',
    "denominator": "its figures are over the other denominator (ante against total wagered)",
}


def _compared(
    pricer: Pricer, source: Source, wager: Wager, paytable: str, mapping: Mapping[str, str], slip: str | None = None
) -> Comparison:
    result = pricer.result(wager, paytable)
    comparison = compare(source.table, pricer, result, mapping, slip)
    if source.record:
        fresh = result_record(pricer.game, result)
        figures = {name: value for name, value in source.record.items() if name != "total"}
        comparison.differences += [
            f"{name}: {was} should be {now}" for name, was, now in moved_figures(figures, fresh)
        ][:8]
        comparison.not_checked += [f"the key {name!r}" for name in figures if name not in fresh]
    return comparison


def verify_table(pricer: Pricer, source: Source, mapping: Mapping[str, str]) -> Comparison:
    # What the user asked for comes first, then what the table's title says; the figures settle the rest.
    asked = pricer.tables()
    titled = [(wager, paytable) for wager, paytable in asked if source.may_be(wager.id, paytable)]
    if source.record and not titled and asked == pricer.game.tables():
        raise FileError(f"{source.table.place}: {pricer.game.name} has no such wager and paytable")
    comparisons, failures = [], []
    for wager, paytable in titled or asked:
        try:
            comparisons.append(_compared(pricer, source, wager, paytable, mapping))
        except FileError as error:
            failures.append(error)
    if not comparisons:
        # The candidate that got furthest before failing has the most useful complaint.
        raise max(failures, key=lambda error: ("--map" not in str(error), "ranking has no" not in str(error)))
    best = max(comparisons, key=lambda each: (not each.differences, *_fit(each)))
    if best.differences:
        for cause, other, wager_id, paytable, slip in _suspects(pricer, source, best):
            with suppress(FeltmathError):
                if not _compared(other, source, other.game.wagers[wager_id], paytable, mapping, slip).differences:
                    best.causes.append(f"agrees if {cause}")
    return best


def _fit(comparison: Comparison) -> tuple[Fraction, int]:
    return Fraction(comparison.agreeing, comparison.agreeing + len(comparison.differences)), comparison.agreeing


def _suspects(pricer: Pricer, source: Source, best: Comparison) -> Iterator[tuple[str, Pricer, str, str, str | None]]:
    game, wager, paytable = pricer.game, best.result._rules, best.result.paytable
    for slip, cause in SLIPS.items():
        yield cause, pricer, wager.id, paytable, slip
    for other, table in game.tables():
        if (other, table) != (wager, paytable):
            yield f"it is paytable {table}" + f" of {other.id}" * (other is not wager), pricer, other.id, table, None
    switches: list[Mapping[Key, object]] = [reading.other for reading in readings_for(game, wager) if reading.other]
    switches += [
        switch for switch in [{wager.key("pays"): "to 1" if wager.for_one else "for 1"}] if switch not in switches
    ]
    for switch in switches:
        with suppress(FeltmathError):
            key, value = next(iter(switch.items()))
            yield (
                f"{key[-1]} = {json.dumps(value, default=str)}",
                replace(pricer, game=changed(game, switch)),
                wager.id,
                paytable,
                None,
            )
    settings = [source.options] if source.options else []
    if game.main and (isinstance(wager, AntePlay) or getattr(wager, "fold_forfeits", False)):
        threshold = best_threshold(pricer.with_options(strategy=OPTIMAL).plan(paytable if wager is game.main else None))
        names = [OPTIMAL, *usable_strategies(game.main), *[threshold] * bool(threshold), ALWAYS_PLAY]
        settings += [{"strategy": name} for name in names if {"strategy": name} not in settings]
    for setting in settings:
        with suppress(FeltmathError):
            options = read_options(game, **{"stake": pricer.options.stake, "meters": pricer.options.meters, **setting})
            yield (
                " and ".join(f"{name} = {value}" for name, value in setting.items()),
                replace(pricer, options=options),
                wager.id,
                paytable,
                None,
            )
