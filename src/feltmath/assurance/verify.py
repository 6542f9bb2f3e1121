"""A submitted return table against the exact one. When in doubt, it never says "agrees"."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from feltmath.assurance.submitted.columns import read_roles
from feltmath.assurance.submitted.comparison import Comparison, NoFrequencies
from feltmath.assurance.submitted.diagnosis import verify_table
from feltmath.assurance.submitted.matching import read_mapping
from feltmath.assurance.submitted.numerals import MARKS
from feltmath.assurance.submitted.sources import grid_tables, json_tables, likeness_of
from feltmath.assurance.verdict import Verdict
from feltmath.errors import FileError, OptionError
from feltmath.rules.load import GameSource
from feltmath.rules.strategies import OPTIMAL
from feltmath.wagers.analysis import Amount, pricer_for
from feltmath.wagers.record import Record
from feltmath.wagers.strategies import StrategyFunction


@dataclass(frozen=True)
class Verification(Verdict):
    _game: str
    _comparisons: list[Comparison]
    _skipped: list[str]

    @property
    def differences(self) -> list[str]:
        return [text for each in self._comparisons for text in each.differences]

    def _details(self) -> Record:
        tables = [
            {
                "wager": each.result.wager,
                "paytable": each.result.paytable,
                "strategy": each.result.strategy,
                "holds": not each.differences,
                "columns": each.columns,
                "rows": [
                    {
                        "row": line.entry.number,
                        "label": line.label,
                        "outcomes": line.match.outcomes,
                        "matched_by": line.match.by,
                    }
                    for line in each.lines
                ],
                "differences": each.differences,
                "causes": each.causes,
                "not_checked": each.not_checked,
            }
            for each in self._comparisons
        ]
        return {"game": self._game, "tables": tables, "not_checked": self._skipped}


def verify(
    game: GameSource,
    file: str | os.PathLike[str],
    *,
    wager: str | None = None,
    paytable: str | int | None = None,
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    meters: Mapping[Any, Amount] | Amount | None = None,
    sheet: str | None = None,
    labels: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    decimal: str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Verification:
    """Compares every return table in a CSV, TSV, XLSX or JSON file with the exact one that it describes."""
    pricer = pricer_for(
        game, threads, progress, wager=wager, paytable=paytable, strategy=strategy, stake=stake, meters=meters
    )
    if decimal not in (None, *MARKS):
        raise OptionError('decimal is "." or ","')
    path, roles = Path(file), read_roles(columns)
    sources = list(
        json_tables(path, pricer.game) if path.suffix.lower() == ".json" else grid_tables(path, sheet, pricer.game)
    )
    for source in sources:
        source.table.settle_columns(roles)
    mapping = read_mapping(labels, [source.table.label(entry) for source in sources for entry in source.table.entries])
    comparisons, skipped, failures = [], [], []
    for source in sources:
        where = (
            f"the table at row {source.table.entries[0].number} of {source.table.place.replace(str(path), path.name)}"
        )
        likeness = likeness_of(source.table)
        if len(sources) > 1 and not likeness:
            skipped.append(f"{where}: not a return table")
        elif len(sources) > 1 and not source.may_be(pricer.options.wager, pricer.options.paytable):
            skipped.append(f"{where}: titled as another wager or paytable")
        else:
            try:
                source.table.settle_marks(decimal)
                comparisons.append(verify_table(pricer, source, mapping))
            except FileError as error:
                if likeness == "sure" and not isinstance(error, NoFrequencies):
                    raise
                failures.append(error)
                skipped.append(f"{where}: not read as a return table")
    if not comparisons:
        raise (
            failures[0]
            if failures
            else FileError(f"{path}: no return table found; it needs a header and a row for each outcome")
        )
    return Verification(pricer.game.name, comparisons, skipped)
