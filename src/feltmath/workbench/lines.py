"""Finds the line of a rule file that a mistake is on."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache
from typing import Any

from feltmath.errors import FeltmathError, RulesRefused
from feltmath.model.key_paths import KeyPath, dotted
from feltmath.model.rankings import squashed

MAX_LINES_SEARCHED = 5000  # each step of a search reads the file again


def mistakes_in(text: str, name: str, error: FeltmathError) -> list[dict[str, Any]]:
    """Lists each mistake with its key, and with its line if it is in this file."""
    if not isinstance(error, RulesRefused):
        message = str(error).removeprefix(f"{name}: ")
        in_the_syntax = re.match(r"not valid TOML.*\(at (?:line (\d+)|end of document)", message)
        line = int(in_the_syntax[1] or text.count("\n") + 1) if in_the_syntax else None
        if message.startswith(("extends: ", "format: ")):
            line = Lines(text).of((message.partition(":")[0],))
        return [{"message": message, "line": line, "key": []}]
    lines = Lines(text)
    return [
        {
            "message": f"{'' if each.source == name else f'{each.source}: '}{dotted(each.key)}: {each.message}",
            "line": lines.of(each.key) if each.source == name else None,
            "key": each.key,
        }
        for each in error.mistakes
    ]


class Lines:
    """TOML's reader gives no places. So a key's line is found as the first at which the file so far has that key."""

    def __init__(self, text: str) -> None:
        self.lines = text.replace("\u00a0", " ").split("\n")
        self._start = cache(self._read_the_start)

    def _read_the_start(self, count: int) -> dict[str, Any]:
        """Reads so many lines, and as many more as finish a value that is open."""
        for end in range(count, len(self.lines) + 1):
            try:
                return tomllib.loads("\n".join(self.lines[:end]))
            except (ValueError, RecursionError):
                continue
        return {}

    def of(self, key: KeyPath) -> int | None:
        """Gives the line of the key, or else that of the nearest table around it."""
        if len(self.lines) > MAX_LINES_SEARCHED or not (depth := _depth(self._start(len(self.lines)), key)):
            return None
        return bisect_left(range(len(self.lines) + 1), depth, key=lambda count: _depth(self._start(count), key))


def _depth(rules: object, key: KeyPath) -> int:
    """Says how many parts of a key the rules have, whatever their case and spacing."""
    for depth, name in enumerate(key):
        if not isinstance(rules, Mapping):
            return depth
        alike = [name] if name in rules else [own for own in rules if squashed(own) == squashed(name)]
        if not alike:
            return depth
        rules = rules[alike[0]]
    return len(key)
