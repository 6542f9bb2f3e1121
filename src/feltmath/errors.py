"""The errors that bad input raises."""

from collections.abc import Iterable


class FeltmathError(Exception):
    """Base of every error that bad input raises. Its text names the cause and the place."""


class CardError(FeltmathError, ValueError):
    """Cards that cannot be read, or cannot be held together."""


class RuleError(FeltmathError, ValueError):
    """A rule that cannot be read or counted."""


class OptionError(FeltmathError, ValueError):
    """An argument or flag that does not fit the game."""


class FileError(FeltmathError):
    """A file that cannot be read, understood or written."""


def quoted(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def unknown(what: str, given: object, known: Iterable[str]) -> str:
    """The message for a name that is not one of `known`, with the nearest one suggested."""
    from difflib import get_close_matches

    names = list(known)
    nearest = get_close_matches(str(given)[:100].lower(), names, n=1)
    hint = f"did you mean {nearest[0]!r}? " if nearest else ""
    choices = ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
    return f"unknown {what} {quoted(given)}; {hint}" + (f"(choices: {choices})" if names else "there are none")
