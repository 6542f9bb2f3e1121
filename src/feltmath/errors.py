"""The errors that bad input raises."""

from collections.abc import Iterable
from typing import NamedTuple

MAX_QUOTED = 60  # characters
MAX_COMPARED = 100  # characters, because the search for a near name is slow on a long text
MAX_CHOICES_LISTED = 20


class FeltmathError(Exception):
    """Base of every error that bad input raises. Its text names the cause and the place."""


class CardError(FeltmathError, ValueError):
    """Cards that cannot be read, or cannot be held together."""


class RuleError(FeltmathError, ValueError):
    """A rule that cannot be read or counted."""


class Mistaken(NamedTuple):
    """One mistake in a game's rules, with its place."""

    source: str  # the file or flag
    key: tuple[str, ...]
    message: str


class RulesRefused(RuleError):
    """Rules with one or more mistakes, which an editor can show in place."""

    def __init__(self, text: str, mistakes: Iterable[Mistaken] = ()) -> None:
        super().__init__(text)
        self.mistakes = list(mistakes)


class OptionError(FeltmathError, ValueError):
    """An argument or flag that does not fit the game."""


class FileError(FeltmathError):
    """A file that cannot be read, understood or written."""


def quoted(value: object) -> str:
    """Quotes a user's value, cut short enough for a one-line message."""
    text = str(value)
    if len(text) > MAX_QUOTED:
        text = text[: MAX_QUOTED - len("...")] + "..."
    return repr(text)


def unknown(what: str, given: object, known: Iterable[str]) -> str:
    """Gives the message for a name that is not one of `known`, and suggests the nearest one."""
    from difflib import get_close_matches

    names = list(known)
    nearest = get_close_matches(str(given)[:MAX_COMPARED].lower(), names, n=1)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    choices = ", ".join(f'"{name}"' if "," in name else name for name in names[:MAX_CHOICES_LISTED])
    if len(names) > MAX_CHOICES_LISTED:
        choices += ", ..."
    listing = f" (choices: {choices})" if names else "; there are none"
    return f"unknown {what} {quoted(given)}{hint}{listing}"
