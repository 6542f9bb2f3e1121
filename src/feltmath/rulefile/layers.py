"""Lays a game's rule files over one another: base first, then variants, then overrides."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from feltmath.errors import FeltmathError, RuleError, quoted, unknown
from feltmath.model.key_paths import WAGER_DEPTH, KeyPath, dotted
from feltmath.model.phrases import standard_spelling
from feltmath.model.rankings import DEFAULT, category_named, ranking_named, squashed
from feltmath.rulefile.built_in import GAMES, built_in_games
from feltmath.rulefile.chain import MAX_KEY_DEPTH, RULES_GIVEN, read_chain, with_its_logo
from feltmath.rulefile.folders import DISK, Folder
from feltmath.rulefile.implied_hands import parts_of
from feltmath.rulefile.inheritance import forget_notes, note_the_inherited_rows
from feltmath.rulefile.mistakes import Mistake
from feltmath.rulefile.overrides import read_key
from feltmath.rulefile.shapes import DROP, INHERIT
from feltmath.rulefile.values import MAX_NAME_LENGTH

VARIANT = " (variant)"
TABLES_OF_HANDS = ("max_play", "ante_bonus", "envy", "hands")  # besides paytables, a wager's tables whose keys are rows


class RowSpelling(NamedTuple):
    """What decides the standard spelling of one wager's rows."""

    ranking: object
    own_hands: Mapping[str, str]  # each as it was first spelled, by its casual form
    has_wild_cards: bool = False


NO_WAGER = RowSpelling(None, {})


def _casual(name: object) -> str:
    return " ".join(str(name).casefold().split())


@dataclass
class Layers:
    """A game's rules as they are merged, with the file or flag that each key came from."""

    source: str
    table: dict[str, Any] = field(default_factory=dict)
    origins: dict[KeyPath, str] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)  # that were met in merging
    files: Folder = DISK
    rows_kept: dict[KeyPath, list[str]] = field(default_factory=dict)  # in the tables that the last changes restated

    def source_of(self, key: KeyPath) -> str:
        """Gives the user's file or flag that last set a key of a wager, or else the nearest table around that key."""
        for depth in range(len(key), WAGER_DEPTH, -1):
            if key[:depth] in self.origins:
                return self.origins[key[:depth]]
        return self.source

    def lay(self, changes: Mapping[str, Any], origin: str | None) -> None:
        """Merges some changes over the rules. `origin` is None for rules that are not the user's to mend."""
        self.rows_kept = {}
        wagers_last = sorted(changes, key=lambda name: name == "wagers")  # their rows are spelled by the other keys
        self._merge(self.table, {name: changes[name] for name in wagers_last}, (), origin)

    def override(self, overrides: Mapping[str, object] | Mapping[KeyPath, object], origin: str = "--set") -> None:
        changes = [with_its_logo(_nested(name, value), None, self.files) for name, value in overrides.items()]
        is_another_game = any("name" in change or "cards" in change for change in changes)
        forget_notes(self.table, changes, is_another_game)
        for change in changes:
            self.lay(change, origin)
            if self.source in built_in_games():  # a built-in game has no mistakes of its own
                self.source = origin

    def _merge(
        self,
        table: dict[str, Any],
        changes: Mapping[str, Any],
        within: KeyPath,
        origin: str | None,
        spelling: RowSpelling = NO_WAGER,
    ) -> Collection[str]:
        """Gives the keys that were changed, each in its standard spelling."""
        spelt: dict[str, str] = {}
        if len(within) == WAGER_DEPTH:
            spelling = _spelling_in(self.table, table, changes)
        for given, value in changes.items():
            name = _standard_name(within, str(given), spelling)
            key = (*within, name)
            if name in spelt:
                self.mistakes.append(Mistake(key, f"is given twice, as {spelt[name]} and {quoted(given)}", origin))
                continue
            if len(key) > MAX_KEY_DEPTH:
                raise RuleError(f"{origin}: {dotted(key)}: tables nest deeper than the limit of {MAX_KEY_DEPTH}")
            spelt[name] = quoted(given)
            if origin:
                self.origins[key] = origin
            if isinstance(value, str) and value.lower() == DROP and name != "name":
                if name not in table:
                    self.mistakes.append(Mistake(key, f"nothing to drop: {unknown('key', name, table)}", origin))
                table.pop(name, None)
            elif isinstance(value, Mapping):
                inherits = value.get(INHERIT) is not False
                table[name] = _table_to_merge_into(table, name) if inherits else {}
                restated = self._merge(table[name], _without_the_switch(value), key, origin, spelling)
                if _has_rows_for_keys(key) and name != "hands":
                    self.rows_kept[key] = [row for row in table[name] if row not in restated]
            else:
                table[name] = value
        return spelt


def _without_the_switch(table: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in table.items() if not (name == INHERIT and isinstance(value, bool))}


def _table_to_merge_into(table: Mapping[str, Any], name: str) -> dict[str, Any]:
    """Gives what is kept of a key's old value when a table is laid over it."""
    old = table.get(name)
    if isinstance(old, dict) and "assumed" not in old:
        return old
    if name == "max_play" and name in table:  # a lone Play limit is the default of a table of limits
        return {DEFAULT: old}
    return {}


def _spelling_in(game: Mapping[str, Any], wager: Mapping[str, Any], changes: Mapping[str, Any]) -> RowSpelling:
    own_hands: dict[str, str] = {}
    for hands in (wager.get("hands"), changes.get("hands")):
        if isinstance(hands, Mapping):
            for name in hands:
                own_hands.setdefault(_casual(name), str(name))
    ranking = changes.get("ranking", wager.get("ranking"))
    has_wild_cards = _under(game, "deck", "wild") is not None
    return RowSpelling(_under(game, "rankings", str(ranking), "like") or ranking, own_hands, has_wild_cards)


def _under(table: object, *names: str) -> object:
    """Looks up a key in rules that have not been checked yet, where any value can stand in place of a table."""
    for name in names:
        table = table.get(name) if isinstance(table, Mapping) else None
    return table


def _nested(name: str | KeyPath, value: object) -> dict[str, Any]:
    """Turns a dotted key and its value into tables within tables."""
    first, *rest = name if isinstance(name, tuple) else read_key(name)
    for part in reversed(rest):
        value = {part: value}
    return {first: value}


def _has_rows_for_keys(table: KeyPath) -> bool:
    match table[WAGER_DEPTH:]:
        case ("paytables", _) | ("settle", _, _):
            return True
        case (name,):
            return name in TABLES_OF_HANDS
    return False


def _standard_name(within: KeyPath, name: str, spelling: RowSpelling) -> str:
    """Gives a hand's name one spelling before merging, so that "Royal Flush" replaces "royal flush"."""
    if not _has_rows_for_keys(within):
        return name
    if _casual(name) in spelling.own_hands:
        return spelling.own_hands[_casual(name)]
    if squashed(name) == DEFAULT:
        return DEFAULT
    if "+" not in name and (category := category_named(name)):  # "flush+" is not "flush"
        return category
    if phrase := _as_a_phrase(name, spelling):
        return phrase
    parts = parts_of(name)
    if parts.how or parts.kicker:
        return str(parts._replace(hand=category_named(parts.hand) or _as_a_phrase(parts.hand, spelling) or parts.hand))
    return name  # the wager's reader names any fault, with its place


def standard_key(rules: Mapping[str, Any], within: KeyPath, name: str) -> str:
    """Gives the spelling under which a key of one of a wager's tables stands in a game's resolved rules."""
    wager = _under(rules, *within[:WAGER_DEPTH])
    return _standard_name(within, name, _spelling_in(rules, wager, {})) if isinstance(wager, Mapping) else name


def _as_a_phrase(name: str, spelling: RowSpelling) -> str | None:
    try:
        phrase = standard_spelling(name, ranking_named(str(spelling.ranking)))
    except FeltmathError:
        return None
    return "four deuces" if phrase == "four 2s" and spelling.has_wild_cards else phrase


def read_layers(game: str | os.PathLike[str] | Mapping[str, Any], files: Folder = DISK) -> Layers:
    """Reads a game's file or its rules, and the files that it extends, and merges them."""
    layers = Layers(RULES_GIVEN if isinstance(game, Mapping) else str(game), files=files)
    chain = read_chain(game, files)
    for path, table in reversed(chain):
        is_built_in = path.parent == GAMES
        forget_notes(layers.table, [table], is_another_game=not is_built_in)  # the built-in games have one author
        layers.lay(table, origin=None if is_built_in else str(path))
    own_path, own_table = chain[0]
    if own_path.parent != GAMES:
        note_the_inherited_rows(layers.table, layers.rows_kept)
    if "name" not in own_table and isinstance(layers.table.get("name"), str):
        layers.table["name"] = variant_name(layers.table["name"])
    return layers


def variant_name(name: str) -> str:
    """Marks a name as a variant's, so that it cannot pass for the game that it changes."""
    return name.removesuffix(VARIANT)[: MAX_NAME_LENGTH - len(VARIANT)] + VARIANT
