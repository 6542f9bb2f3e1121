"""Prices some variants, and lines up the tables that they share."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from feltmath.errors import OptionError, unknown
from feltmath.model.game import Game
from feltmath.returns.pricer import Priced, pricer_for
from feltmath.returns.tables import ReturnTable

KEYWORDS = ("wager", "paytable", "strategy", "stake", "meters")

Line = dict[Any, ReturnTable]  # one wager's table under one paytable, in each variant that has it


@dataclass(frozen=True)
class Variants:
    title: str
    key: str | None  # the rule that a sweep changes
    priced: Mapping[Any, Priced]  # by name

    @property
    def lines(self) -> dict[tuple[str, str], Line]:
        """Gives the tables by their wager and paytable."""
        lines: defaultdict[tuple[str, str], Line] = defaultdict(dict)
        for name, priced in self.priced.items():
            for table in priced.tables:
                lines[table.wager.id, table.paytable][name] = table
        return dict(lines)

    def varies(self, line: Line) -> bool:
        """A table varies if a variant lacks it, or has other rows or another long run at some size of table."""
        first, *others = line.values()
        is_alike = all(
            (each.rows, each.returns_by_table_size) == (first.rows, first.returns_by_table_size) for each in others
        )
        return len(line) < len(self.priced) or not is_alike


def priced_variants(
    title: str,
    key: str | None,
    games: Mapping[Any, Game],
    *,
    threads: int | None = None,
    progress: bool = False,
    **options: Any,
) -> Variants:
    if strange := [name for name in options if name not in KEYWORDS]:
        raise OptionError(unknown("keyword", strange[0], KEYWORDS))
    pricers = {}
    for name, game in games.items():  # every variant is checked before any is counted
        try:
            pricers[name] = pricer_for(game, threads, progress, **options)
        except OptionError as error:
            raise OptionError(f"{name}: {error}") from None
    return Variants(title, key, {name: pricer.price() for name, pricer in pricers.items()})
