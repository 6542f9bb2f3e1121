"""Tallies a log of play as it streams past: counts per outcome, or one row per round."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from feltmath.assurance.submitted.columns import COUNT, LABEL, PAY, STAKE, roles_of
from feltmath.assurance.submitted.figures import net_of
from feltmath.assurance.submitted.grids import Cell, Line, read_grids
from feltmath.assurance.submitted.labels import meaning_of, names_an_outcome
from feltmath.assurance.submitted.matching import Claim
from feltmath.assurance.submitted.numerals import is_blank, looks_numeric, tidy
from feltmath.assurance.submitted.tables import Entry, Submitted
from feltmath.errors import FileError, quoted
from feltmath.files import MEGABYTE
from feltmath.rules.rankings import RANKINGS, squashed

MOST_BYTES = 20_000 * MEGABYTE
MOST_KINDS = 10_000
MOST_ROUNDS = 10**15
OPENING_ROWS = 50
ROWS_AT_ONCE = 5_000


def read_log(
    path: Path, chosen: Mapping[str, str], decimal: str | None
) -> tuple[Submitted, dict[Claim, tuple[Entry, int]]]:
    """For each different outcome: the first row that has it, and its number of rounds."""
    grids = read_grids(path, MOST_BYTES)
    _, lines = next(grids, (None, iter(())))
    opening = [Entry(number, line) for number, line in enumerate(islice(lines, OPENING_ROWS), 1)]
    layout = _layout(str(path), [entry for entry in opening if entry.filled], chosen)
    used = [n for n, roles in enumerate(layout.roles) if roles[:1] in ((LABEL,), (PAY,), (COUNT,), (STAKE,))]
    start = layout.entries[0].number
    kinds = _tally(chain((entry.cells for entry in opening[start - 1 :]), lines), start, used, layout)
    if others := [name for name, rest in grids if any(map(any, rest))]:
        raise FileError(f"{path}: a log is one worksheet, but {others[0]!r} has rows too")
    table = Submitted(str(path), [], [layout.title(n) for n in used], [entry for entry, _ in kinds])
    table.roles = [layout.roles[n][:1] for n in used]
    table.settle_marks(decimal)
    return table, _rounds(table, kinds)


def _layout(place: str, entries: list[Entry], chosen: Mapping[str, str]) -> Submitted:
    def is_round(entry: Entry) -> bool:
        cells = [tidy(cell) for cell in entry.filled]
        titled = any(roles_of(cell, chosen) for cell in cells if not names_an_outcome(cell)) and not any(
            map(looks_numeric, cells)
        )
        return not titled and any(looks_numeric(cell) or names_an_outcome(cell) for cell in cells)

    def is_header(entry: Entry) -> bool:
        cells = [tidy(cell) for cell in entry.filled]
        titled = any(roles_of(cell, chosen)[:1] in ((LABEL,), (PAY,), (COUNT,)) for cell in cells)
        return titled and not is_round(entry) and (len(cells) > 1 or len(cells[0].split()) < 3)

    headers = [n for n, entry in enumerate(entries[:-1]) if is_header(entry) and not is_header(entries[n + 1])]
    if headers:
        table = Submitted(place, [], [tidy(cell) for cell in entries[headers[0]].cells], entries[headers[0] + 1 :])
    else:
        table = Submitted(
            place, [], [], entries[len(entries) > 1 and not is_round(entries[0]) and len(entries[0].filled) > 1 :]
        )
    if not table.entries or (len(entries) == 1 and is_header(entries[0])):
        raise FileError(f"{place}: has no rounds")
    table.settle_columns(chosen)
    for column, roles in enumerate(table.roles):
        # A "result" that is all numbers is the net result, and so is a lone column of them.
        numeric = all(looks_numeric(entry.cell(column)) for entry in table.entries)
        alone = len(table.roles) == 1 and roles != (COUNT,)
        if numeric and (alone or squashed(table.title(column)) == "result"):
            table.roles[column] = (PAY,)
    if not {(LABEL,), (PAY,)} & set(table.roles):
        raise FileError(f"{place}: no column of outcomes or net results was found; name one with --column")
    unnamed = [
        table.title(n) for n, roles in enumerate(table.roles) if not roles and looks_numeric(table.entries[0].cell(n))
    ]
    labels = [table.label(entry) for entry in table.entries]
    # Each outcome once, beside numbers: that is a table of counts, and must not be read as one row per round.
    if (
        unnamed
        and (LABEL,) in table.roles
        and len(set(labels)) == len(labels) > 2
        and not any(COUNT in r for r in table.roles)
    ):
        raise FileError(
            f'{place}: is {unnamed[0]!r} the number of rounds? Say --column "{unnamed[0]}=count" or =ignore'
        )
    return table


def _tally(lines: Iterator[Line], number: int, used: list[int], layout: Submitted) -> list[tuple[Entry, int]]:
    pick, width = itemgetter(*used, used[0]), max(len(layout.roles), 1)
    seen: Counter[tuple[Cell, ...]] = Counter()
    first_rows: dict[tuple[Cell, ...], int] = {}
    while batch := list(islice(lines, ROWS_AT_ONCE)):
        if set(map(len, batch)) != {width}:
            for n, line in enumerate(batch):
                if any(map(tidy, line[width:])):
                    raise FileError(f"{layout.place}: row {number + n} has more cells than the header")
                batch[n] = line + [""] * (width - len(line))
        keys = list(map(pick, batch))
        seen.update(keys)
        for key in seen.keys() - first_rows.keys():
            first_rows[key] = number + keys.index(key)
        if len(seen) > MOST_KINDS:
            raise FileError(
                f"{layout.place}: more than the limit of {MOST_KINDS:,} different rows by row {number + len(batch)}"
            )
        if blanks := {key for key in set(keys) if not any(map(tidy, key))}:
            for n, line in enumerate(batch):
                if keys[n] in blanks and any(map(tidy, line)):
                    raise FileError(f"{layout.place}: row {number + n} has no outcome")
        number += len(batch)
    return [(Entry(first_rows[key], list(key[:-1])), seen[key]) for key in sorted(seen, key=first_rows.__getitem__)]


def _rounds(table: Submitted, kinds: list[tuple[Entry, int]]) -> dict[Claim, tuple[Entry, int]]:
    places = {role: table.roles.index((role,)) for role in (PAY, COUNT, STAKE) if (role,) in table.roles}
    if table.roles.count((COUNT,)) > 1:
        raise FileError(f"{table.place}: has several columns of counts; leave one with --column TITLE=ignore")
    rounds: dict[Claim, tuple[Entry, int]] = {}
    totals = []
    for entry, times in kinds:
        if not entry.filled or [tidy(cell) for cell in entry.cells] == table.header:
            continue
        label = table.label(entry)
        is_total = meaning_of(label, RANKINGS["poker"]).total
        values = {}
        for role, column in places.items():
            numeral = table.numeral(entry, column)
            if role != COUNT and (is_total or (label and is_blank(entry.cell(column)))):
                continue
            if (
                numeral is None
                or (role == COUNT and (numeral.form or numeral.value < 0 or numeral.value.denominator != 1))
                or (role == STAKE and numeral.value <= 0)
            ):
                raise table.error(
                    entry, f"cannot read {quoted(tidy(entry.cell(column)))} under {table.title(column)!r} as a {role}"
                )
            values[role] = net_of(table, entry, column) if role == PAY else numeral.value
        count = times * int(values.get(COUNT) or 0) if COUNT in places else times
        if is_total:
            totals += [(entry, count)] * (COUNT in places)
            continue
        net = values.get(PAY)
        claim = Claim(label.casefold(), None if net is None else Fraction(net) / (values.get(STAKE) or 1))
        first, so_far = rounds.get(claim, (entry, 0))
        rounds[claim] = first, so_far + count
    played = sum(count for _, count in rounds.values())
    for entry, count in totals:
        if count != played:
            raise table.error(entry, f"says {count:,} rounds, but the rows add up to {played:,}")
    if not 0 < played <= MOST_ROUNDS:
        raise FileError(f"{table.place}: has {played:,} rounds; the limits are 1 and {MOST_ROUNDS:,}")
    return rounds
