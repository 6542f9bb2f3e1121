"""Finds and reads a game's rule file, and the files that it extends."""

import json
import os
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from feltmath.errors import FeltmathError, FileError, RuleError, quoted, unknown
from feltmath.files import MEGABYTE, text_of_file
from feltmath.model.sheet_settings import Logo
from feltmath.rulefile.built_in import GAMES, built_in_games
from feltmath.rulefile.folders import DISK, Folder
from feltmath.rulefile.shapes import DROP
from feltmath.rulefile.sheet_values import EMBEDDED, MAX_LOGO_BYTES, embedded_logo
from feltmath.version import FORMAT

MAX_BYTES = 2 * MEGABYTE
MAX_JSON_BYTES = 50 * MEGABYTE
MAX_LAYERS = 16
MAX_KEY_DEPTH = 8
RULES_GIVEN = "the rules given"  # in an error, in place of a file's name


def read_chain(game: str | os.PathLike[str] | Mapping[str, Any], files: Folder) -> list[tuple[Path, dict[str, Any]]]:
    """Gives each file with its rules, from the game's own down to the base."""
    if not isinstance(game, Mapping):
        return _read_chain(_find(game, None, files), files)
    table, source = with_its_logo(game, None, files), Path(RULES_GIVEN)
    check_format(table, source)
    base = table.pop("extends", None)
    if not isinstance(base, str | os.PathLike | None):
        raise RuleError(f"{source}: extends: expected a game's name or a path, not {quoted(base)}")
    return [(source, table), *([] if base is None else _read_chain(_find(base, None, files), files))]


def with_its_logo(rules: Mapping[str, Any], folder: Path | None, files: Folder) -> dict[str, Any]:
    """Puts a logo's picture in place of its path, which means something only beside the file that gives it."""
    sheet = rules.get("sheet")
    name = sheet.get("logo") if isinstance(sheet, Mapping) else None
    if not isinstance(sheet, Mapping) or not isinstance(name, str | os.PathLike) or str(name).lower() == DROP:
        return dict(rules)
    if str(name).startswith(EMBEDDED):
        logo = embedded_logo(str(name))
    else:
        path = files.locate(name, folder)
        try:
            logo = Logo(str(path), files.read(path, MAX_LOGO_BYTES))
        except FileError as error:
            logo = Logo(str(path), fault=str(error))
    return {**rules, "sheet": {**sheet, "logo": logo}}


def _read_chain(path: Path, files: Folder) -> list[tuple[Path, dict[str, Any]]]:
    """Reads a file, then the one that it extends, and so on down to the base."""
    read = []
    while True:
        table = with_its_logo(_read_file(path, files), path.parent, files)
        read.append((path, table))
        base = table.pop("extends", None)
        if base is None:
            return read
        place = f"{path}: extends"
        if not isinstance(base, str):
            raise RuleError(f"{place}: expected a game's name or a path, not {quoted(base)}")
        try:
            path = _find(base, path.parent, files)
        except FeltmathError as error:
            raise RuleError(f"{place}: {error}") from None
        chain = [earlier for earlier, _ in read]
        if any(files.are_the_same(path, earlier) for earlier in chain):
            raise RuleError(f"{place}: a loop: {' -> '.join(each.name for each in [*chain, path])}")
        if len(chain) == MAX_LAYERS:
            raise RuleError(f"{place}: more than the limit of {MAX_LAYERS} files extend one another")


def _find(game: str | os.PathLike[str], folder: Path | None, files: Folder) -> Path:
    if not isinstance(game, str | os.PathLike):
        raise RuleError(f"expected a game's name, a path, a dict of rules or a loaded game, not {quoted(game)}")
    games = built_in_games()
    if isinstance(game, str) and game in games:
        return games[game]
    path = files.locate(game, folder)
    if str(game) and files.has(path):
        return path
    if (name := "-".join(str(game).lower().split())) in games:
        return games[name]
    if path.suffix or len(Path(game).parts) > 1:
        raise RuleError(f"{path}: no such file")
    raise RuleError(unknown("game", game, games))


def read_json(path: Path, files: Folder = DISK) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for name, value in pairs:
            if name in table:
                raise ValueError(f"the key {quoted(name)} is given twice")
            table[name] = value
        return table

    text = text_of_file(path, files.read(path, MAX_JSON_BYTES))
    try:
        return json.loads(text, parse_float=Decimal, parse_constant=str, object_pairs_hook=once_each)
    except (ValueError, ArithmeticError) as error:
        raise RuleError(f"{path}: not valid JSON: {error}") from None
    except RecursionError:
        raise RuleError(f"{path}: nested too deeply") from None


def check_format(table: Mapping[str, Any], path: Path) -> None:
    version = table.get("format", FORMAT)
    if type(version) is int and version > FORMAT:
        raise RuleError(f"{path}: format: {version} is newer than this feltmath reads ({FORMAT}); upgrade feltmath")
    if str(version) != str(FORMAT):
        raise RuleError(f"{path}: format: expected {FORMAT}, not {quoted(version)}")


def _read_file(path: Path, files: Folder) -> dict[str, Any]:
    table = _rules_in_report(path, files) if path.suffix.lower() == ".json" else _read_toml(path, files)
    check_format(table, path)
    return table


def _rules_in_report(path: Path, files: Folder) -> dict[str, Any]:
    """Takes the rules out of a JSON report, and puts their currency, notes and sheet back among them."""
    report = read_json(path, files)
    if not isinstance(report, dict) or not isinstance(report.get("rules"), dict):
        raise RuleError(f"{path}: rules: is missing; a JSON game is the output of analyze or sheet")
    table = dict(report["rules"])
    table |= {key: report[key] for key in ("currency", "sheet") if key in report}
    try:
        for wager, notes in report.get("notes", {}).items():
            table["wagers"][wager] = notes | table["wagers"][wager]
    except (AttributeError, KeyError, TypeError):
        raise RuleError(f"{path}: notes: expected a table for each of some of the wagers") from None
    return table


def _read_toml(path: Path, files: Folder) -> dict[str, Any]:
    text = path.read_text("utf-8") if path.parent == GAMES else text_of_file(path, files.read(path, MAX_BYTES))
    try:
        # A copy from a web page or a word processor brings no-break spaces, which TOML does not take as spaces.
        return tomllib.loads(text.replace("\u00a0", " "), parse_float=Decimal)
    except (ValueError, ArithmeticError) as error:
        raise RuleError(f"{path}: not valid TOML: {error}") from None
    except RecursionError:
        raise RuleError(f"{path}: nested deeper than the limit of {MAX_KEY_DEPTH}") from None
