"""The public face of an analysis. docs/library.md lists these attributes, and they must keep working."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Integral
from typing import Any

from feltmath.errors import OptionError, unknown
from feltmath.model.game import Choice, Game
from feltmath.model.strategies import OPTIMAL
from feltmath.progressives.closed_form import Exact
from feltmath.progressives.long_run import Progressive
from feltmath.returns.options import Amount
from feltmath.returns.pricer import Priced, pricer_for
from feltmath.returns.tables import Cap, ReturnTable, Row
from feltmath.rulefile.load import GameSource
from feltmath.solve.functions import StrategyFunction
from feltmath.tools.analyze.frames import frame_of, measures_of, outcomes_of


@dataclass(frozen=True, kw_only=True)
class Result:
    """One wager under one paytable. Every amount is per unit of the initial wager."""

    wager: str
    paytable: str
    total: int
    rows: tuple[Row, ...] = field(repr=False)
    strategy: str | None  # where the table rests on one
    cap: Cap | None = field(repr=False)
    _table: ReturnTable = field(repr=False, compare=False)

    @property
    def expected_value(self) -> Fraction:
        return self._table.expected_value

    @property
    def house_edge(self) -> Fraction:
        return self._table.house_edge

    @property
    def element_of_risk(self) -> Fraction:
        """Gives the house edge per unit of all money wagered."""
        return self._table.element_of_risk

    @property
    def return_to_player(self) -> Fraction:
        return self._table.return_to_player

    @property
    def average_wager(self) -> Fraction:
        return self._table.average_wager

    @property
    def variance(self) -> Fraction:
        return self._table.variance

    @property
    def standard_deviation(self) -> float:
        return self._table.standard_deviation

    @property
    def hit_rate(self) -> Fraction:
        return self._table.hit_rate

    @property
    def push_rate(self) -> Fraction:
        return self._table.push_rate

    @property
    def fold_rate(self) -> Fraction:
        return self._table.fold_rate

    @property
    def actions(self) -> Mapping[str, Fraction]:
        """Gives how often each action is taken."""
        return self._table.actions

    @property
    def top_award(self) -> Fraction:
        """Gives the largest net win."""
        return self._table.top_award

    @property
    def top_award_odds(self) -> Fraction:
        """Gives N, where the top award comes 1 time in N."""
        return self._table.top_award_odds

    @property
    def envy_per_player(self) -> Fraction:
        """Gives what each other player at the table adds to the return."""
        return self._table.envy_per_player

    @property
    def warnings(self) -> list[str]:
        return self._table.warnings

    def to_frame(self) -> Any:
        """Gives a pandas table with a row for each outcome."""
        return frame_of(outcomes_of(self._table))

    def _repr_html_(self) -> str:
        from feltmath.reports.analysis import notebook_html

        return notebook_html(self._table)


@dataclass(frozen=True, kw_only=True)
class ProgressiveResult(Result):
    """`rows`, `expected_value` and `standard_deviation` hold with the meters at `meters`."""

    meters: Mapping[str, Fraction]
    _progressive: Progressive = field(repr=False, compare=False)

    @property
    def return_at_seed(self) -> Fraction:
        return self._progressive.return_at_seed

    @property
    def long_run_return(self) -> Exact:
        """Gives a Fraction, or a closed form where that would be too long. `float()` takes either."""
        return self._progressive.long_run_return

    @property
    def long_run_error(self) -> Fraction:
        """The error is 0, unless the long run has no closed form and was solved numerically."""
        return self._progressive.error

    @property
    def break_even(self) -> dict[str, Fraction]:
        """Gives the lowest award on each meter at which the wager returns 100%, with the others at `meters`."""
        return self._progressive.prizes.break_evens(self.meters)

    @property
    def formula(self) -> Any:
        """Gives the return as a SymPy expression in the symbols meter_ID."""
        return self._progressive.prizes.formula()


def result_of(table: ReturnTable) -> Result:
    shared: dict[str, Any] = {
        "wager": table.wager.id,
        "paytable": table.paytable,
        "total": table.total,
        "rows": table.rows,
        "strategy": table.strategy,
        "cap": table.cap,
        "_table": table,
    }
    if table.progressive:
        return ProgressiveResult(**shared, meters=table.levels, _progressive=table.progressive)
    return Result(**shared)


class NoSuchResult(OptionError, LookupError):
    """An analysis has no result, or several, under the key that it was given."""


@dataclass(frozen=True)
class Analysis:
    """A game, with a result for each wager and paytable that was asked for."""

    game: Game
    results: tuple[Result, ...]
    _priced: Priced = field(repr=False, compare=False)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __contains__(self, item: object) -> bool:
        """Looks for a result, a wager's id, or a wager's with a paytable's."""
        key = tuple(map(str, item)) if isinstance(item, tuple) else item
        return any(key in (each, each.wager, (each.wager, each.paytable)) for each in self.results)

    def __getitem__(self, key: int | str | tuple[str, str | int]) -> Result:
        """Finds a result by its place, by its wager and paytable, or by a wager that has only one."""
        if isinstance(key, Integral) and -len(self) <= int(key) < len(self):
            return self.results[int(key)]
        if not (key and isinstance(key, str | tuple)):
            raise NoSuchResult(f"expected a place from 0 to {len(self) - 1}, or a wager and paytable; not {key!r}")
        wager, *asked = (key,) if isinstance(key, str) else key
        by_paytable = {each.paytable: each for each in self.results if each.wager == wager}
        if not by_paytable:
            raise NoSuchResult(unknown("wager", wager, list(dict.fromkeys(each.wager for each in self.results))))
        paytable, *others = map(str, asked or by_paytable)
        if others:
            raise NoSuchResult(f"say which one paytable of {wager} is meant, as in [{wager!r}, {paytable!r}]")
        if paytable not in by_paytable:
            raise NoSuchResult(unknown("paytable", paytable, by_paytable))
        return by_paytable[paytable]

    def to_frame(self) -> Any:
        """Gives a pandas table with a row for each result."""
        return frame_of(map(measures_of, self._priced.tables))

    def _repr_html_(self) -> str:
        from feltmath.reports.analysis import notebook_html

        return notebook_html(self._priced)


def analysis_of(priced: Priced) -> Analysis:
    return Analysis(priced.game, tuple(map(result_of, priced.tables)), priced)


def analyze(
    game: GameSource,
    wager: Choice = None,
    paytable: Choice = None,
    *,
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    meters: Mapping[Any, Amount] | Amount | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Analysis:
    """Works out the exact return table of every wager under every paytable, or of those named.

    >>> analyze("caribbean-stud", wager="main").results[0].expected_value
    Fraction(-142031221, 2718662100)
    """
    pricer = pricer_for(
        game, threads, progress, wager=wager, paytable=paytable, strategy=strategy, stake=stake, meters=meters
    )
    return analysis_of(pricer.price())
