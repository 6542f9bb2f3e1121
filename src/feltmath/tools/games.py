"""The list of built-in games. It counts nothing, so it does not wait for the engine to load."""

from collections.abc import Iterator
from dataclasses import dataclass

from feltmath.reports.document import Document, Table
from feltmath.reports.report import Report
from feltmath.rulefile.built_in import built_in_games
from feltmath.rulefile.layers import read_layers


@dataclass(frozen=True, kw_only=True)
class Games(Report):
    ids: tuple[str, ...]

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self.ids)


def games() -> Games:
    """Lists the built-in games. Going through the list gives the id of each."""
    rules = {name: read_layers(name).table for name in built_in_games()}
    listed = [{"id": name, "name": game["name"], "wagers": list(game["wagers"])} for name, game in rules.items()]
    rows = [[name, game["name"], ", ".join(game["wagers"])] for name, game in rules.items()]
    document = Document("Built-in games", [Table(["Game", "Name", "Wagers"], rows)])
    return Games(ids=tuple(rules), document=lambda: document, record=lambda: {"games": listed})
