"""Variants of a game side by side. docs/library.md lists the attributes, and they must keep working."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from feltmath.errors import FeltmathError, OptionError, quoted
from feltmath.model.game import Choice, Game
from feltmath.reports.report import Report
from feltmath.reports.writers.svg import write_chart
from feltmath.rulefile.load import GameSource, load_game
from feltmath.rulefile.overrides import read_key
from feltmath.tools.analyze import Analysis, analysis_of
from feltmath.tools.analyze.frames import frame_of, measures_of
from feltmath.tools.compare.report import comparison_document, comparison_record, one_chart
from feltmath.tools.compare.variants import Variants, priced_variants

MAX_VARIANTS = 200


@dataclass(frozen=True, kw_only=True)
class Comparison(Report):
    analyses: Mapping[Any, Analysis] = field(repr=False)  # by each variant's name, or by the value of a sweep
    _variants: Variants = field(repr=False, compare=False)

    def to_frame(self) -> Any:
        """Gives a pandas table with a row for each result of each variant."""
        priced = self._variants.priced
        return frame_of({"variant": name, **measures_of(table)} for name in priced for table in priced[name].tables)

    def write_chart(self, path: str | os.PathLike[str]) -> None:
        """Draws the return of the one table that varies, as SVG."""
        write_chart(one_chart(self._variants), Path(path))


def compare(
    games: Mapping[str, GameSource] | Iterable[GameSource],
    wager: Choice = None,
    paytable: Choice = None,
    **options: Any,
) -> Comparison:
    """Sets some games side by side. A dict gives them names. The `options` are the keywords of `analyze`."""
    if isinstance(games, str) or not isinstance(games, Iterable):
        raise OptionError("compare: expected a list of games, or a dict of them by name")
    named = list(games.items()) if isinstance(games, Mapping) else [(_name_of(each), each) for each in games]
    _check_the_names("compare", [name for name, _ in named])
    loaded = {name: load_game(game) for name, game in named}
    return _comparison(
        priced_variants("Variants side by side", None, loaded, wager=wager, paytable=paytable, **options)
    )


def sweep(
    game: GameSource, key: str, values: Iterable[object], wager: Choice = None, paytable: Choice = None, **options: Any
) -> Comparison:
    """Gives one rule each of some values. Unless they are given, the wager and paytable are those that the key names.

    >>> found = sweep("three-card-poker", "wagers.pair-plus.paytables.1.flush", [3, 4])
    >>> [round(float(each[0].house_edge), 4) for each in found.analyses.values()]
    [0.0728, 0.0232]
    """
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise OptionError("sweep: expected a list of values")
    # NumPy's numbers become Python's, which is what a rule takes.
    listed = [each.tolist() if hasattr(each, "tolist") else each for each in values]
    names = [str(each) if isinstance(each, list | Mapping) else each for each in listed]
    _check_the_names("sweep", names)
    base, games = load_game(game), {}
    for name, value in zip(names, listed, strict=True):
        try:
            games[name] = load_game(base, overrides={key: value})
        except FeltmathError as error:
            raise OptionError(f"sweep, with the value {quoted(name)}: {error}") from None
    match read_key(key):
        case ("wagers", named, "paytables", table, _) if wager is None and paytable is None:
            wager, paytable = named, table
        case ("wagers", named, _, *_) if wager is None:
            wager = named
    return _comparison(priced_variants(f"{base.name}: {key}", key, games, wager=wager, paytable=paytable, **options))


def _name_of(game: GameSource) -> str:
    return load_game(game).name if isinstance(game, Game | Mapping) else str(game)


def _check_the_names(command: str, names: list[Any]) -> None:
    if not 2 <= len(names) <= MAX_VARIANTS:
        raise OptionError(f"{command}: expected from 2 to {MAX_VARIANTS} variants, not {len(names)}")
    if twice := [name for index, name in enumerate(names) if name in names[:index]]:
        advice = "; to name the games yourself, give a dict of them" if command == "compare" else ""
        raise OptionError(f"{command}: {quoted(twice[0])} comes twice{advice}")


def _comparison(variants: Variants) -> Comparison:
    return Comparison(
        analyses={name: analysis_of(priced) for name, priced in variants.priced.items()},
        _variants=variants,
        document=partial(comparison_document, variants),
        record=partial(comparison_record, variants),
    )
