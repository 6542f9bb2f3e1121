"""The parts from which keys.py describes a rule file: a key, and the shapes of what a key can hold."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from feltmath.rulefile.values import one_of, whole_number

DROP = "drop"  # the value with which a variant removes what it inherits
INHERIT = "inherit"  # any table with this set to false replaces the one that it would be laid over


class Hashed(Enum):
    """The cases in which a key is among the resolved rules, from which `rules_sha256` is made."""

    # A key that is added to a released table must be UNLESS_DEFAULT, or every stored hash would change.
    UNLESS_DEFAULT = auto()
    ALWAYS = auto()
    NEVER = auto()


@dataclass(frozen=True)
class Key:
    meaning: str
    shape: "Shape"
    default: object = None  # None where it has none, or where the default rests on other rules
    is_required: bool = False
    hashed: Hashed = Hashed.ALWAYS


@dataclass(frozen=True)
class Scalar:
    """A value that is not a table. Where its meaning rests on other rules, the wager's reader is what reads it."""

    json_schema: Mapping[str, Any]
    read: Callable[[Any], Any] | None = None


@dataclass(frozen=True, eq=False)
class Keys:
    """A table with a fixed set of keys."""

    keys: dict[str, Key] = field(repr=False)
    noun: str = "key"  # what a message calls one of them
    name: str | None = None  # for a shape that is used in several places, or inside itself


@dataclass(frozen=True)
class Entries:
    """A table whose keys the user chooses."""

    each: "Shape"
    most: int | None = None  # with a limit, its keys are ids; without one, they are rows or cards


@dataclass(frozen=True)
class ListOf:
    """A list of tables."""

    each: Keys
    most: int
    example: str


@dataclass(frozen=True)
class ScalarOrTable:
    scalar: Scalar
    table: Keys | Entries


@dataclass(frozen=True)
class ByKind:
    """A table whose key `kind` says which other keys it takes."""

    kinds: Mapping[str, Keys]


Shape = Scalar | Keys | Entries | ListOf | ScalarOrTable | ByKind


def choice(choices: Iterable[str], what: str = "value") -> Scalar:
    listed = list(choices)
    return Scalar({"enum": [*listed, DROP]}, one_of(listed, what))


def whole(least: int, most: int) -> Scalar:
    return Scalar({"type": ["integer", "string"], "minimum": least, "maximum": most}, whole_number(least, most))


def number(read: Callable[[Any], Any] | None = None) -> Scalar:
    """Makes the shape of a number. It may be written as text, as "8,000" and "3 to 2" are."""
    return Scalar({"type": ["number", "string"], "minimum": 0}, read)


def text(read: Callable[[Any], Any] | None = None) -> Scalar:
    return Scalar({"type": ["string", "integer"]}, read)


def one_or_several(each: Scalar, read: Callable[[Any], Any] | None = None) -> Scalar:
    return Scalar({"anyOf": [each.json_schema, {"type": "array", "items": each.json_schema}]}, read)


def shape_under(shape: Shape | None, name: str) -> Shape | None:
    """Gives the shape of what a table holds under one key, or None if it takes no such key."""
    match shape:
        case Keys(keys):
            return keys[name].shape if name in keys else None
        case Entries(each) | ListOf(each):
            return each
        case ScalarOrTable(_, table):
            return shape_under(table, name)
    return None
