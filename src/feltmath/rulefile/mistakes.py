"""Gathers the mistakes in a game's rules, so that they are all reported at once."""

from collections.abc import Callable, Mapping
from typing import Any

from feltmath.errors import Mistaken, RuleError, RulesRefused
from feltmath.model.key_paths import KeyPath, dotted

MAX_LISTED = 25


class Mistake(RuleError):
    """A fault at one place in the rules. It never leaves the loader."""

    def __init__(self, place: KeyPath, message: object, source: str | None = None) -> None:
        """`source` is the file or flag at fault, where that need not be the last one to set the key."""
        super().__init__(message)
        self.source = source
        self.place = place


class Mistakes:
    """The mistakes found so far, at most one for each place."""

    def __init__(self, rules: Mapping[str, Any], source_of: Callable[[KeyPath], str]) -> None:
        self._rules = rules
        self.source_of = source_of
        self._found: dict[KeyPath, Mistake] = {}
        self._misspelt: set[KeyPath] = set()

    def add(self, mistake: Mistake) -> None:
        """Notes a mistake, unless it only follows from an earlier one. It replaces any at the same place."""
        place = mistake.place
        follows_from_another = place not in self._found and bool(self.within(place))
        if place in self._misspelt or follows_from_another:
            return
        self._found[place] = mistake
        if len(self._found) > MAX_LISTED:
            self.report()

    def note_as_misspelt(self, place: KeyPath) -> None:
        """Notes that the user meant to give this key, so that it is not also reported as missing."""
        self._misspelt.add(place)

    def within(self, table: KeyPath) -> list[Mistake]:
        return [mistake for place, mistake in self._found.items() if place[: len(table)] == table]

    def report(self) -> None:
        """Raises one error for them all, if there are any."""
        in_order = [self._found[place] for place in sorted(self._found, key=self._position)]
        found = [Mistaken(each.source or self.source_of(each.place), each.place, str(each)) for each in in_order]
        lines = [f"{each.source}: {dotted(each.key)}: {each.message}" for each in found]
        if len(lines) == 1:
            raise RulesRefused(lines[0], found) from None
        if lines:
            so_many = f"more than {MAX_LISTED}" if len(lines) > MAX_LISTED else f"at least {len(lines)}"
            text = "\n  ".join([f"the rules have {so_many} mistakes:", *lines[:MAX_LISTED]])
            raise RulesRefused(text, found[:MAX_LISTED]) from None

    def _position(self, place: KeyPath) -> list[int]:
        """Gives a sort key that follows the order of the file. A missing key comes at the end of its table."""
        position = []
        within = self._rules
        for name in place:
            names = list(within)
            position.append(names.index(name) if name in within else len(names))
            within = _as_a_table(within.get(name))
        return position


def _as_a_table(value: object) -> Mapping[str, Any]:
    if isinstance(value, list):
        return {str(number): each for number, each in enumerate(value, 1)}
    return value if isinstance(value, Mapping) else {}
