"""Reads the simple values of a rule file: names, texts, switches, whole numbers and choices."""

import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction

from feltmath.errors import RuleError, quoted, unknown
from feltmath.model.amounts import read_bet_size, read_number
from feltmath.model.rankings import squashed

MAX_NAME_LENGTH = 120
MAX_NOTE_LENGTH = 500
MAX_SIZES = 10

# These are Unicode's general categories.
_CONTROL_CHARACTERS = ("Cc", "Cs")
_CONTROLS_AND_LINE_BREAKS = (*_CONTROL_CHARACTERS, "Zl", "Zp")


def read_name(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > MAX_NAME_LENGTH:
        raise RuleError(f"expected text of 1 to {MAX_NAME_LENGTH} characters, not {quoted(value)}")
    if any(unicodedata.category(letter) in _CONTROLS_AND_LINE_BREAKS for letter in value):
        raise RuleError(f"{quoted(value)} holds a line break or a control character")
    return unicodedata.normalize("NFC", value.strip())


def read_note_text(value: object, longest: int = MAX_NOTE_LENGTH) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else ""
    if not 0 < len(text) <= longest:
        raise RuleError(f"expected text of 1 to {longest:,} characters, not {quoted(value)}")
    if any(unicodedata.category(letter) in _CONTROL_CHARACTERS for letter in text):
        raise RuleError(f"{quoted(value)} holds a control character")
    return text


def read_switch(value: object) -> bool:
    if isinstance(value, str) and value.strip().lower() in ("true", "false"):
        return value.strip().lower() == "true"
    if not isinstance(value, bool):
        raise RuleError(f"expected true or false, not {quoted(value)}")
    return value


def whole_number(least: int, most: int) -> Callable[[object], int]:
    """Makes a reader of whole numbers between two limits."""

    def read(value: object) -> int:
        with suppress(RuleError):
            number = read_number(value)
            if number.denominator == 1 and least <= number <= most:
                return int(number)
        raise RuleError(f"expected a whole number from {least} to {most:,}, not {quoted(value)}")

    return read


def one_of(choices: Iterable[str], what: str = "value") -> Callable[[object], str]:
    """Makes a reader that takes one of the choices, whatever its case, spaces and punctuation."""
    known = list(choices)

    def read(value: object) -> str:
        text = str(value)
        if text in known:
            return text
        alike = [choice for choice in known if squashed(choice) == squashed(text)]
        if len(alike) != 1 or text.startswith("-"):  # or "-1" would pass for "1"
            raise RuleError(unknown(what, value, known))
        return alike[0]

    return read


def as_a_list(value: object) -> list[object]:
    """Gives the values of a key that takes one value or a list of them."""
    return list(value) if isinstance(value, list | tuple) else [value]


def read_names(value: object) -> list[str]:
    return list(map(read_name, as_a_list(value)))


def read_bet_sizes(value: object) -> tuple[Fraction, ...]:
    sizes = [read_bet_size(size) for size in as_a_list(value)]
    if not 1 <= len(sizes) <= MAX_SIZES or len(set(sizes)) < len(sizes):
        raise RuleError(f"expected 1 to {MAX_SIZES} different sizes, such as [1, 2, 3], not {quoted(value)}")
    return tuple(sorted(sizes))
