"""Designs a progressive by trying increments or seeds for one meter."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from feltmath.errors import OptionError, RuleError, unknown
from feltmath.rules.amounts import read_number, read_rate, stored
from feltmath.rules.load import changed
from feltmath.rules.model import Progressive
from feltmath.rules.section import dotted
from feltmath.wagers.analysis import read_option
from feltmath.wagers.design.brief import FINER, Brief, Candidate, Design
from feltmath.wagers.design.ladders import HEADROOM, ROUND_NUMBERS, multiples, span_ends
from feltmath.wagers.progressive import long_run_of
from feltmath.wagers.volatility import typical

INCREMENT_STEP = Fraction(1, 200)


def design_meter(brief: Brief, wager: Progressive, vary: str) -> Design:
    meter, _, setting = vary.removeprefix("meters.").rpartition(".")
    meter = meter or next(iter(wager.meters))
    if meter not in wager.meters:
        raise OptionError(f"vary: {unknown('meter', meter, wager.meters)}")
    if setting not in ("increment", "seed"):
        raise OptionError(f"vary: {unknown('setting', setting, ['increment', 'seed'])}")
    key, now = wager.key("meters", meter, setting), getattr(wager.meters[meter], setting)

    def trials() -> Iterator[Candidate]:
        for value in sorted(_settings(brief, setting, now), key=lambda value: (abs(value - now), value)):
            with suppress(RuleError):  # such as increments that add up to more than 100%
                game = changed(brief.pricer.game, {key: stored(value)})
                trial = brief.candidate(wager, {dotted(key[2:]): value}, game)
                if brief.max_variance is None or typical(trial.result).variance <= brief.max_variance:
                    yield trial

    found: list[Candidate] = []
    outside: list[Candidate] = []
    for trial in trials():
        (found if brief.low <= long_run_of(trial.result) <= brief.high else outside).append(trial)
        if len(found) == brief.limit:
            break
    outside.sort(key=lambda trial: long_run_of(trial.result))
    below = [trial for trial in outside if long_run_of(trial.result) < brief.low]
    nearest = [] if found else below[-1:] + outside[len(below) :][:1]
    present = brief.pricer.result(wager, brief.paytable)
    sensitivity = {}
    for label, name, unit in (
        ("increment, one point", "increment", Fraction(1, 100)),
        ("seed, $1", "seed", Fraction(1)),
    ):
        with suppress(RuleError):
            more = {wager.key("meters", meter, name): stored(getattr(wager.meters[meter], name) + unit)}
            raised = brief.candidate(wager, {}, changed(brief.pricer.game, more)).result
            sensitivity[f"meter {meter} {label}"] = Fraction(
                round((long_run_of(raised) - long_run_of(present)) * 10**20), 10**20
            )
    notes = ["Returns are long-run returns, and deviations are with the meters at their mean levels."]
    notes += [FINER] * (len(nearest) == 2)
    return Design(found, nearest, sensitivity, present, (brief.low, brief.high), notes)


def _settings(brief: Brief, setting: str, now: Fraction) -> set[Fraction]:
    read = read_rate if setting == "increment" else read_number
    for name in brief.bounds:
        if name != setting:
            raise OptionError(unknown("bound", name, [setting]))
    widest = (0, 1) if setting == "increment" else (0, HEADROOM**2 * max(now, Fraction(1000)))
    low, high = (read_option(setting, read, end) for end in span_ends(setting, brief.bounds.get(setting, widest)))
    if low > high:
        raise OptionError(f"{setting}: the bounds cross")
    step = INCREMENT_STEP * (setting == "increment") if brief.step is None else read_option("step", read, brief.step)
    if brief.step is not None and not step:
        raise OptionError("step: must be above 0")
    values = multiples(step, low, high, setting) if step else [Fraction(0), *ROUND_NUMBERS]
    return {value for value in [now, *values] if low <= value <= high}
