"""The volatility index, and the real spread of the return."""

from collections.abc import Iterator, Sequence

from feltmath.reports.document import Block, Cell, Chart, Heading, Series, Table, Text
from feltmath.reports.figures import decimal, error_in_points, percent, whole
from feltmath.reports.return_table import cell_of, tag_of
from feltmath.returns.spread.returns import Band, spread_of
from feltmath.returns.tables import ReturnTable
from feltmath.returns.volatility import volatility_index, z_score
from feltmath.tools.sheet.sections import Results, by_wager, title
from feltmath.workers import Workers

CONFIDENCES = (0.90, 0.95, 0.99)
CHARTED = CONFIDENCES.index(0.95)
ROUNDS = tuple(10**power for power in range(3, 9))

MAX_ERROR = 0.01  # of the return, in a band that is printed
TOO_UNCERTAIN = "n/a"
HOW_TO_READ = (
    "After so many rounds, the observed return lies within a band with at least the stated chance. For a 95% band, "
    "the chance of falling below it is at most 2.5%, and so is the chance of rising above it. The bands come from "
    "the wager's own distribution of results, and not from a normal approximation."
)

Bands = Sequence[Band]  # by confidence
Found = dict[tuple[ReturnTable, int], Bands]  # by the number of rounds


def find_the_bands(results: Results, workers: Workers) -> Found:
    cases = [(result, rounds) for result in results for rounds in ROUNDS]
    return dict(zip(cases, workers.map(_bands, cases, "finding the bands"), strict=True))


def volatility(results: Results, found: Found) -> Iterator[Block]:
    columns = ["Wager", "Paytable", "Std. dev.", *(f"Index {level:.0%}" for level in CONFIDENCES)]
    yield Table(columns, [_index_row(result) for result in results])
    note = "The volatility index is the standard deviation times the two-sided normal score for that confidence."
    if any(result.progressive for result in results):
        note += " A progressive is taken with its meters at their mean levels."
    yield Text(note, "note")
    yield Heading(f"The return over many rounds: {title(results[0])}", 3)
    yield Text(HOW_TO_READ)
    yield from _band_table(results[:1], found)
    yield _chart(results[0], [found[results[0], rounds][CHARTED] for rounds in ROUNDS])


def other_bands(results: Results, found: Found) -> Iterator[Block]:
    yield Text(HOW_TO_READ)
    for wager, own in by_wager(results):
        yield Heading(f"{'Simulated return' if wager.jackpot else 'Return'} bands: {wager.name}", 3)
        yield from _band_table(own, found)


def _band_table(results: Results, found: Found) -> Iterator[Block]:
    is_simulated = bool(results[0].progressive)
    rows: list[list[Cell]] = []
    errors = []
    for result in results:
        for rounds in ROUNDS:
            if all(band.error > MAX_ERROR for band in found[result, rounds]) and rounds != ROUNDS[-1]:
                continue
            rows.append([result.paytable, whole(rounds)])
            for band in found[result, rounds]:
                if band.error > MAX_ERROR:
                    rows[-1] += [TOO_UNCERTAIN] * 2
                else:
                    rows[-1] += [percent(end, 1 if is_simulated else 2) for end in (band.low, band.high)]
                    errors.append(band.error)
    ends = [f"{level:.0%} {end}" for level in CONFIDENCES for end in ("low", "high")]
    yield Table(["Paytable", "Rounds", *ends], rows)
    error = error_in_points(max(errors, default=0))
    if is_simulated:
        note = (
            "These bands are simulated, over all the wagers that feed meters which have been running for a long time. "
            "A meter pays back what went in, so over many awards they are narrower than the index suggests. "
            f"The largest standard error is {error}."
        )
    else:
        note = "The limits are exact before rounding." if error == "none" else f"The limits are accurate to {error}."
    if len(errors) < len(results) * len(ROUNDS) * len(CONFIDENCES):
        note += " A band that could not be found to within one point is left out."
    yield Text(note, "note")


def _bands(case: tuple[ReturnTable, int]) -> Bands:
    spread = spread_of(*case)
    return [spread.band(level) for level in CONFIDENCES]


def _index_row(result: ReturnTable) -> list[Cell]:
    table = result.typical
    deviation = cell_of(tag_of(table), "deviation")
    indexes = [
        decimal(volatility_index(result, level), 3).named(formula=f"{z_score(level):.12f}*{deviation}")
        for level in CONFIDENCES
    ]
    spread = decimal(table.standard_deviation, 4).named(formula=deviation)
    return [result.wager.name, result.paytable, spread, *indexes]


def _chart(result: ReturnTable, bands: Bands) -> Chart:
    series = Series("high", tuple(band.high for band in bands)), Series("low", tuple(band.low for band in bands))
    return Chart(f"95% band: {title(result)}", "log lines", "Rounds played", "Return", ROUNDS, series)
