"""What a variant keeps of the notes on the game that it changes.

Only a file's own author can say where its rules come from. So a variant keeps no source, no note and no claim that
something is a rule. It keeps only what limits a claim: that a paytable or an answer is an assumption.
Of the sheet's settings, it keeps those that say nothing about the game.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from feltmath.model.game import ASSUMPTION
from feltmath.model.key_paths import KeyPath
from feltmath.model.rankings import squashed
from feltmath.rulefile.keys import NOTE_KEYS
from feltmath.rulefile.shapes import INHERIT

PAYTABLE_NOTES, READINGS, INHERITED = "paytable_notes", "readings", "inherited"
TABLES_WITH_ROWS = ("paytables", "settle", "max_play", "ante_bonus", "envy")
SAID_OF_ONE_GAME = ("revisions", "paragraphs", "acknowledged")  # among the settings of a sheet

Table = Mapping[str, Any]


def forget_notes(rules: Table, changes: Sequence[Table], is_another_game: bool) -> None:
    """Removes the notes that some changes make unsafe. Call it before the changes are made.

    While the game is the same, a wager that the changes leave alone keeps all its notes.
    """
    sheet = rules.get("sheet")
    if isinstance(sheet, dict) and (is_another_game or any(set(change) != {"sheet"} for change in changes)):
        for key in SAID_OF_ONE_GAME:
            sheet.pop(key, None)
    changed_wagers = [pair for change in changes for pair in _wagers_of(change)]
    for wager_id, wager in _wagers_of(rules):
        own_changes = [change for changed_id, change in changed_wagers if changed_id == wager_id]
        changed_keys = {key for change in own_changes for key in change} - set(NOTE_KEYS)
        if changed_keys or is_another_game:
            wager.pop("source", None)
            wager.pop("note", None)
            if is_another_game or not changed_keys.isdisjoint(TABLES_WITH_ROWS):
                wager.pop(INHERITED, None)
            _keep_only_the_assumptions(wager, READINGS, but=changed_keys)
            _keep_only_the_assumptions(wager, PAYTABLE_NOTES, but=_paytables_changed(wager, own_changes))


def note_the_inherited_rows(rules: Table, rows_kept: Mapping[KeyPath, list[str]]) -> None:
    """Notes the rows that a variant left in the tables that it restated, which its author may have meant to lose."""
    wagers = dict(_wagers_of(rules))
    for (first, wager_id, *table), rows in rows_kept.items():
        if rows and first == "wagers" and isinstance(noted := wagers[wager_id].setdefault(INHERITED, {}), dict):
            noted[_in_words(table)] = rows


def _in_words(table: Sequence[str]) -> str:
    match table:
        case ["paytables", name]:
            return f"paytable {name}"
        case ["settle", bet, ending]:
            return f"the {bet}'s table for {ending.replace('_', ' ')}"
    return {"max_play": "the Play limits", "ante_bonus": "the ante bonus"}.get(table[0], "the envy")


def _paytables_changed(wager: Table, changes: Sequence[Table]) -> set[str]:
    names: set[str] = set()
    for change in changes:
        if _is_a_table(change.get("paytables")):
            names.update(map(str, change["paytables"]))
        if "paytables" in change and not _is_merged(change["paytables"]):  # it drops or replaces them all
            names.update(map(str, _table(wager, "paytables")))
    return names


def _keep_only_the_assumptions(wager: dict[str, Any], key: str, but: set[str]) -> None:
    if notes := _table(wager, key):
        assumed = (name for name in notes if squashed(str(_table(notes, name).get("basis"))) == ASSUMPTION)
        wager[key] = {name: {"basis": ASSUMPTION} for name in assumed if name not in but}


def _is_merged(change: Any) -> bool:
    return _is_a_table(change) and change.get(INHERIT) is not False


def _is_a_table(value: object) -> bool:
    """The rules have not been checked yet, so any value can stand where a table should."""
    return isinstance(value, Mapping)


def _table(within: Table, key: str) -> Table:
    return within[key] if _is_a_table(within.get(key)) else {}


def _wagers_of(rules: Table) -> Iterator[tuple[str, Any]]:
    return ((str(name), wager) for name, wager in _table(rules, "wagers").items() if _is_a_table(wager))
