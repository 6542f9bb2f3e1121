"""The tables in a submitted file, each with what the file says that it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from feltmath.assurance.baseline import read_baseline, table_key
from feltmath.assurance.submitted.columns import FREQUENCIES, LABEL, PAY
from feltmath.assurance.submitted.grids import read_grids
from feltmath.assurance.submitted.labels import names_an_outcome
from feltmath.assurance.submitted.tables import Entry, Submitted, entries_of, find_tables
from feltmath.files import MEGABYTE
from feltmath.rules.model import Game
from feltmath.rules.rankings import words_in
from feltmath.wagers.record import Record

MOST_BYTES = 10 * MEGABYTE


@dataclass(frozen=True)
class Source:
    """A table, with what its file says that it is."""

    table: Submitted
    wager: str | None
    paytable: str | None
    options: Record
    record: Record | None = None  # from our own JSON

    def may_be(self, wager: str | None, paytable: str | None) -> bool:
        return all(None in pair or pair[0] == pair[1] for pair in ((self.wager, wager), (self.paytable, paytable)))


def grid_tables(path: Path, sheet: str | None, game: Game) -> Iterator[Source]:
    for name, lines in read_grids(path, MOST_BYTES, sheet):
        place = f"{path}" + (f", sheet {name!r}" if name else "")
        for table in find_tables(entries_of(lines, place), place):
            titles = table.titles[-3:]
            nearest = next(
                (title for title in reversed(titles) if re.search(r"(?i)pay ?table", title)), " ".join(titles)
            )
            text = f" {' '.join(words_in(nearest))} "
            named = [
                (len(spelling), wager.id)
                for wager in game.wagers.values()
                for spelling in (wager.id, wager.name)
                if f" {' '.join(words_in(spelling))} " in text
            ]
            ids = {table_id.casefold(): table_id for _, table_id in game.tables()}
            number = re.search(r"(?i)pay ?table:? #?([\w-]+)", nearest)
            strategy = re.search(r"Strategy: (.+)\.$", " ".join(titles))
            options = {"strategy": strategy[1]} if strategy else {}
            yield Source(
                table, max(named)[1] if named else None, ids.get(number[1].casefold()) if number else None, options
            )


def json_tables(path: Path, game: Game) -> Iterator[Source]:
    baseline = read_baseline(path)
    options = {
        name: value for name in ("strategy", "stake", "meters") if (value := baseline.get("options", {}).get(name))
    }
    for record in baseline["results"]:
        wager, paytable = table_key(record)
        cells = [[str(row[name]) for name in ("outcome", "net", "count")] for row in record["rows"]]
        entries = [Entry(n, row) for n, row in enumerate([*cells, ["Total", "", str(record["total"])]], 1)]
        table = Submitted(f"{path}, {wager} paytable {paytable}", [], ["outcome", "net", "count"], entries)
        yield Source(table, wager, paytable, options, record)


def likeness_of(table: Submitted) -> str | None:
    """How much a table looks like a return table: "sure", "perhaps" or None."""
    outcomes = sum(names_an_outcome(table.label(entry)) for entry in table.entries)
    by_pay_alone = (LABEL,) not in table.roles and (PAY,) in table.roles
    if any(set(roles) & set(FREQUENCIES) for roles in table.roles) and (outcomes or by_pay_alone):
        return "sure"
    return "perhaps" if outcomes or (PAY,) in table.roles else None
