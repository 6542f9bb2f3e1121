"""What a design was asked for, and what it found."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from feltmath.errors import OptionError
from feltmath.files import write_files
from feltmath.model.game import Game, Wager
from feltmath.model.key_paths import KeyPath
from feltmath.model.sheet_settings import SheetSettings
from feltmath.returns.options import Amount
from feltmath.returns.pricer import Pricer
from feltmath.returns.record import Record
from feltmath.returns.tables import ReturnTable, warnings_about
from feltmath.rulefile.layers import variant_name
from feltmath.rulefile.load import changed
from feltmath.rulefile.sheet_values import as_stored
from feltmath.tools.analyze import Result, result_of
from feltmath.tools.design.ladders import Pays, Span

FINER_NOTE = "The target lies between values that were tried. To try finer ones, give --bound and a smaller --step."


@dataclass(frozen=True)
class Candidate:
    """One paytable or set of settings that was tried, with its exact return table and the game that it makes."""

    pays: Mapping[str, Fraction]  # by row, or by the key of each setting that was varied
    table: ReturnTable = field(repr=False, compare=False)
    game: Game = field(repr=False)
    words: str = ""  # the settings that were varied, where the pays were not

    @property
    def result(self) -> Result:
        return result_of(self.table)


@dataclass(frozen=True)
class Design:
    """The candidates that a design found."""

    paytables: list[Candidate]  # nearest to the present table first
    nearest: list[Candidate]  # when none is in range: the closest below it and above it
    sensitivity: dict[str, Fraction]  # what one more unit on each row adds to the return
    present: ReturnTable = field(repr=False, compare=False)
    target: tuple[Fraction, Fraction]
    notes: list[str]
    sheet: SheetSettings = field(repr=False, compare=False)  # the author goes on from the file that is written

    @property
    def warnings(self) -> list[str]:
        """Gives the present table's warnings, and then any others that a candidate in range has."""
        found = warnings_about([self.present])
        for number, candidate in enumerate(self.paytables, 1):
            found += [
                f"number {number}. {text}" for text in candidate.table.warnings if text not in self.present.warnings
            ]
        return found

    def write(self, path: str | os.PathLike[str], pick: int = 1) -> None:
        """Writes the whole game as a rule file, with one candidate in place of the present paytable."""
        from tomli_w import dumps

        if type(pick) is not int or not 1 <= pick <= len(self.paytables):
            raise OptionError(f"pick: expected 1 to {len(self.paytables)}, the number found, not {pick!r}")
        game = self.paytables[pick - 1].game
        wager = self.present.wager
        changes: dict[KeyPath, object] = {("name",): variant_name(game.name)}
        stake_matters = wager.jackpot or wager.rests_on_the_stake(self.present.paytable)
        if stake_matters and wager.stake != game.wagers[wager.id].stake:
            changes[wager.key("stake")] = wager.stake  # or the file would give another return
        variant = changed(game, changes)
        write_files({Path(path): dumps(variant.rules_and_notes | as_stored(self.sheet)).encode()})

    def as_dict(self) -> Record:
        """Gives what the command prints with --format json."""
        return {
            "wager": self.present.wager.id,
            "paytable": self.present.paytable,
            "target": [float(end) for end in self.target],
            "paytables": [_record(each) for each in self.paytables],
            "nearest": [_record(each) for each in self.nearest],
            "sensitivity": {row: str(change) for row, change in self.sensitivity.items()},
            "notes": self.notes,
            "warnings": self.warnings,
        }


def _record(candidate: Candidate) -> Record:
    table = candidate.table
    return {
        "pays": {row: int(pay) if pay.denominator == 1 else float(pay) for row, pay in candidate.pays.items()},
        **({"settings": candidate.words} if candidate.words else {}),
        "expected_value": str(table.expected_value),
        "return": float(table.long_run),
        "hit_rate": str(table.hit_rate),
        "standard_deviation": table.typical.standard_deviation,
    }


@dataclass(frozen=True)
class Brief:
    """What a design was asked for: a return from `low` to `high`, and the limits on how to reach it."""

    pricer: Pricer
    paytable: str
    low: Fraction
    high: Fraction
    fix: Mapping[str, Amount | None]
    bounds: Mapping[str, Span]
    max_variance: Fraction | None
    step: Amount | None
    limit: int  # how many candidates to find

    def is_in_range(self, candidate: Candidate) -> bool:
        return self.low <= candidate.table.long_run <= self.high

    def allows_variance_of(self, candidate: Candidate) -> bool:
        return self.max_variance is None or candidate.table.typical.variance <= self.max_variance

    def candidate(self, wager: Wager, pays: Pays, game: Game, words: str = "") -> Candidate:
        return Candidate(pays, self.pricer.under(game).table(game.wagers[wager.id], self.paytable), game, words)

    def design(
        self,
        wager: Wager,
        in_range: list[Candidate],
        nearest: list[Candidate],
        sensitivity: dict[str, Fraction],
        notes: list[str],
    ) -> Design:
        present = self.pricer.table(wager, self.paytable)
        return Design(in_range, nearest, sensitivity, present, (self.low, self.high), notes, self.pricer.game.sheet)


@dataclass
class Found:
    """What a search has found so far. It is kept if the search must stop early."""

    in_range: list[Pays] = field(default_factory=list)
    nearest: list[Pays] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
