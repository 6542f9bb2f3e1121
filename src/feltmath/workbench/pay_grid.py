"""The grid of a wager's pays. The rule file's text stays the one source: a pay that is typed here is written there."""

import re
import tomllib
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Table

from feltmath.errors import FeltmathError
from feltmath.model.game import Game, Wager
from feltmath.model.key_paths import KeyPath, dotted
from feltmath.model.layouts import ANTE_BONUS
from feltmath.reports.figures import capital
from feltmath.rulefile.layers import standard_key
from feltmath.rulefile.shapes import DROP, INHERIT
from feltmath.workbench.running import Refused

# The parts of a prize or a meter that are amounts, with what the grid calls each.
AMOUNTS = {"amount": "", "share": "share", "at_least": "at least", "assumed": "assumed"}
METER_KEYS = ("seed", "increment", "ceiling")
MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d\d0")

Group = dict[str, Any]


def grid_of(game: Game, wager: Wager, paytable: str) -> list[Group]:
    """Lists the tables that can be edited. A cell has the key of its row, and the part of that row which it shows."""
    rules = game.rules["wagers"][wager.id]
    pays = rules["paytables"][paytable]
    unit = "prizes" if wager.jackpot else f'pays "{"for" if wager.for_one else "to"} 1"'
    groups = [_group(f"Paytable {paytable}: {unit}", wager.key("paytables", paytable), pays)]
    for name, title in {ANTE_BONUS: "Ante bonus", "max_play": "Largest Play wager, in antes", "envy": "Envy"}.items():
        if isinstance(rules.get(name), Mapping):
            groups.append(_group(title, wager.key(name), rules[name]))
    for bet, endings in rules.get("settle", {}).items():
        for ending, due in endings.items():
            if isinstance(due, Mapping):
                title = f"{capital(bet)}, for {ending.replace('_', ' ')}"
                groups.append(_group(title, wager.key("settle", bet, ending), due))
    for meter, settings in rules.get("meters", {}).items():
        shown = {name: settings[name] for name in METER_KEYS if name in settings}
        groups.append(_group(f"Meter {meter}", wager.key("meters", meter), shown))
    if not wager.move or wager.stub:
        unlisted = [name for name in _categories(wager) if name not in pays]
        groups.append(
            _group("Add a row", wager.key("paytables", paytable), dict.fromkeys(unlisted, "")) | {"folded": True}
        )
    return [group for group in groups if group["cells"]]


def _categories(wager: Wager) -> Sequence[str]:
    with suppress(FeltmathError):  # a wager on more cards than its ranking takes has only hands of its own
        return wager.hand.ranking.possible(wager.hand.cards)
    return []


def _group(title: str, table: KeyPath, rows: Mapping[str, Any]) -> Group:
    default = "any other hand" if len(rows) > 1 else "any hand"
    cells = [
        {"label": label, "row": [*table, row], "part": part, "value": str(value)}
        for row, own in rows.items()
        for label, part, value in _cells(default if row == "default" else row, own)
    ]
    return {"title": title, "cells": cells}


def _cells(name: str, value: object) -> Iterator[tuple[str, list[str], object]]:
    if not isinstance(value, Mapping):
        yield name, [], value
        return
    for part, words in AMOUNTS.items():
        if isinstance(value.get(part), Mapping):
            yield from ((f"{name} in {suit}", [part, suit], each) for suit, each in value[part].items())
        elif part in value:
            meter = value.get("meter")
            words += f" of meter {meter}" if part == "share" and isinstance(meter, str) else ""
            yield f"{name}, {words}".removesuffix(", "), [part], value[part]


def with_edits(text: str, game: Game, base: Mapping[str, Any], edits: Sequence[Any]) -> str:
    """Writes each edit into the text, and leaves its comments and its order alone. An empty pay removes its row.

    `base` is the rules that the text extends, if any.
    """
    rows: dict[KeyPath, Any] = {}
    try:
        for edit in edits:
            row = tuple(map(str, edit["row"]))
            now = rows[row] if row in rows else _at(game.rules, row)
            rows[row] = _with_part(now, edit["part"], _as_typed(edit["value"]))
        # A new table is best given a header, so that more can be typed beside it. Among dotted keys it cannot have one.
        for with_headers in (True, False):
            document, plain = (read(text.replace("\u00a0", " ")) for read in (tomlkit.parse, tomllib.loads))
            for row, value in rows.items():
                for rules in (document, plain):
                    _put(rules, game, row, value, _at(base, row) is not None, with_headers)
            edited = tomlkit.dumps(document)
            with suppress(tomllib.TOMLDecodeError):
                if tomllib.loads(edited) == plain:  # or the editing did not follow the way that the text is laid out
                    return edited
    except (AttributeError, KeyError, TypeError, ValueError, TOMLKitError):
        pass
    raise Refused(f"That change could not be written into the text. Make it there: {', '.join(map(dotted, rows))}")


def _as_typed(text: str) -> int | str:
    """Anything but a whole number stays text, which a rule file reads exactly."""
    text = text.strip()
    if MAY_BE_THOUSANDS.fullmatch(text):
        raise Refused(f"The point in {text} could mark thousands or decimals. Leave out the point, or the last zero.")
    return int(text) if text.isascii() and text.isdecimal() else text


def _with_part(row: Any, part: Sequence[str], value: int | str) -> Any:
    return {**row, part[0]: _with_part(row[part[0]], part[1:], value)} if part else value


def _at(rules: Any, key: KeyPath) -> Any:
    for name in key:
        rules = rules.get(name) if isinstance(rules, Mapping) else None
    return rules


def _put(
    table: MutableMapping[str, Any], game: Game, row: KeyPath, value: Any, is_inherited: bool, with_headers: bool
) -> None:
    for depth, name in enumerate(row):
        is_inherited &= table.get(INHERIT) is not False
        written = DROP if value == "" and is_inherited else value
        # A row may be spelled in the author's own way, such as "Royal Flush".
        name = next((own for own in table if standard_key(game.rules, row[:depth], own) == name), name)
        rest = row[depth + 1 :]
        if rest and isinstance(table.get(name), Mapping):
            table = table[name]
            continue
        if rest and name in table:  # one Play limit, which stands for the default of a table
            table[name] = _inline(_at(game.rules, row[: depth + 1]) | _nested(rest, written))
        elif written != "" and rest and with_headers and isinstance(table, Table | tomlkit.TOMLDocument):
            table[name] = tomlkit.table(is_super_table=len(rest) > 1)
            table = table[name]
            continue
        elif written != "":
            _put_in(table, name, _nested(rest, written))
        elif name in table:
            del table[name]
        return


def _put_in(table: MutableMapping[str, Any], name: str, value: Any) -> None:
    """A prize that is a table is changed part by part, so that it keeps its layout."""
    if isinstance(value, Mapping) and isinstance(table.get(name), MutableMapping):
        for part, inner in value.items():
            _put_in(table[name], part, inner)
    else:
        table[name] = _inline(value)


def _inline(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({name: _inline(inner) for name, inner in value.items()})
    return table


def _nested(key: KeyPath, value: object) -> Any:
    return {key[0]: _nested(key[1:], value)} if key else value
