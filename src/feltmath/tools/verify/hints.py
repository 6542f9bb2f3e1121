"""What the user says about a file: what its labels and columns mean, and what to pass over."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import ascii_uppercase

from feltmath.documents.cells import Contents, DocumentPart
from feltmath.documents.numerals import check_mark
from feltmath.errors import FileError, OptionError, quoted, unknown
from feltmath.files import MEGABYTE, text_of_file
from feltmath.model.rankings import squashed
from feltmath.rulefile.folders import DISK, Folder
from feltmath.tools.labels.columns import PAY_FOR_ONE, ROLES, read_roles
from feltmath.tools.verify.marks import Box, boxes_of, letters_of

OPTIONS = ("wager", "paytable", "strategy", "stake")  # which a hints file may give in place of their flags
_CELLS = re.compile(
    r"(?P<left>[A-Z]{0,2})(?P<top>\d{1,9})(?::(?P<right>[A-Z]{0,2})(?P<bottom>\d{1,9}))?", re.IGNORECASE
)
_LETTERED_COLUMNS = len(ascii_uppercase) + len(ascii_uppercase) ** 2  # from A to ZZ


@dataclass(frozen=True)
class Hints:
    labels: Mapping[str, str] = field(default_factory=dict)  # this and `roles` are keyed by squashed text
    roles: Mapping[str, str] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    decimal: str | None = None
    labels_given: Sequence[str] = ()  # for this very file, so each must be in it
    options: Mapping[str, str] = field(default_factory=dict)  # which table the file is about, and how it is played
    in_words: Sequence[str] = ()  # what was said, for the record

    def translated(self, label: str) -> str:
        return self.labels.get(squashed(label), label)


def read_hints(
    labels: Mapping[str, str] | None,
    columns: Mapping[str, str] | None,
    ignore: Sequence[str] | str | None,
    decimal: str | None,
    file: Path | None,
    files: Folder = DISK,
) -> Hints:
    """Joins the hints that are kept in a file to those that are given, which outweigh them."""
    kept = _read_file(file, files) if file else Hints()
    decimal = decimal or kept.decimal
    check_mark(decimal)
    if isinstance(ignore, str):
        ignore = [ignore]
    return Hints(
        {**kept.labels, **{squashed(label): meaning for label, meaning in (labels or {}).items()}},
        {**kept.roles, **read_roles(columns, [*ROLES, PAY_FOR_ONE])},
        [*kept.ignore, *(ignore or ())],
        decimal,
        list(labels or ()),
        kept.options,
        [
            *kept.in_words,
            *(f'"{label}" is {meaning}' for label, meaning in (labels or {}).items()),
            *(f'the column "{title}" is {role}' for title, role in (columns or {}).items()),
        ],
    )


def _read_file(path: Path, files: Folder) -> Hints:
    try:
        given = tomllib.loads(text_of_file(path, files.read(path, MEGABYTE)).replace("\u00a0", " "))
    except (ValueError, RecursionError) as error:
        raise FileError(f"{path}: not valid TOML: {error}") from None
    shapes = {"labels": dict, "columns": dict, "ignore": list, "decimal": str} | dict.fromkeys(OPTIONS, str)
    for name in ("paytable", "stake"):
        if type(given.get(name)) in (int, float):
            given[name] = str(given[name])
    for key, value in given.items():
        if key not in shapes:
            raise FileError(f"{path}: {unknown('key', key, shapes)}")
        texts = value.values() if isinstance(value, dict) else value
        if not isinstance(value, shapes[key]) or not all(isinstance(text, str) for text in texts):
            expected = {dict: 'a table, such as { "Paar" = "pair" }', list: "a list of texts", str: "a text"}
            raise FileError(f"{path}: {key}: expected {expected[shapes[key]]}")
    try:
        hints = read_hints(given.get("labels"), given.get("columns"), given.get("ignore"), given.get("decimal"), None)
    except OptionError as error:
        raise FileError(f"{path}: {error}") from None
    options = {name: given[name] for name in OPTIONS if name in given}
    in_words = [*hints.in_words, *(f"the {name} is {value}" for name, value in options.items())]
    return replace(hints, options=options, in_words=in_words)


def boxes_ignored(contents: Contents, places: Iterable[str]) -> set[Box]:
    parts = list(dict.fromkeys([*(entry.part for entry in contents.entries), *contents.hidden]))
    ignored: set[Box] = set()
    for place in places:
        part, rows, columns = _read_place(place, parts)
        entries = (each for each in contents.entries if each.part == part and (rows is None or each.number in rows))
        boxes = {box for entry in entries for box in boxes_of(entry) if columns is None or box.column in columns}
        if not boxes and rows is not None:
            raise OptionError(f"ignore: there is nothing at {quoted(place)}")
        ignored |= boxes
    return ignored


def _read_place(place: str, parts: Sequence[DocumentPart]) -> tuple[DocumentPart, range | None, range | None]:
    """Reads a place such as "page 3!C7:D9" as a part, its rows and its columns. None stands for all."""
    by_name = {part.name.casefold(): part for part in parts}
    name, _, cells = str(place).rpartition("!")
    cells = cells.strip()
    if name.casefold() not in by_name:  # a sheet's own name may start with a space
        name = name.strip()
    if not name and not _CELLS.fullmatch(cells) and cells.casefold() in by_name:
        name, cells = cells, ""
    found = _CELLS.fullmatch(cells)
    is_lopsided = found and found["bottom"] and bool(found["left"]) != bool(found["right"])  # such as C7:9
    if (cells and not found) or not (name or cells) or is_lopsided:
        raise OptionError(f'ignore: expected a place such as C7, 7:9, "Notes!" or "page 3!C7", not {quoted(place)}')
    if name.casefold() not in by_name and (name or len(parts) != 1):
        raise OptionError(f"ignore: {unknown('sheet or page', name, (part.name for part in parts))}")
    part = by_name.get(name.casefold(), parts[0])
    if not found:
        return part, None, None
    rows = range(int(found["top"]), int(found["bottom"] or found["top"]) + 1)
    if not found["left"]:
        return part, rows, None
    by_letters = {letters_of(column): column for column in range(_LETTERED_COLUMNS)}
    left, right = found["left"], found["right"] or found["left"]
    return part, rows, range(by_letters[left.upper()], by_letters[right.upper()] + 1)
