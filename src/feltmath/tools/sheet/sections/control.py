"""What identifies a sheet and makes it someone's: its digests, its history and its signatures."""

from collections.abc import Iterator

from feltmath.model.game import Game
from feltmath.reports.document import Block, Heading, Table, Text
from feltmath.version import VERSION


def document_control(game: Game, source: str) -> Iterator[Block]:
    yield Heading("Document control", tab="Document control", is_numbered=False)
    facts = [["Calculated by", f"feltmath {VERSION}"], ["SHA-256 of feltmath's source", source]]
    yield Table([], [*facts, ["SHA-256 of the rules", game.sha256]])
    yield Text("A change to the program, or to any rule or pay, changes its digest.", "note")
    if game.sheet.revisions:
        yield Heading("Revision history", 3)
        yield Table(["Revision", "Date", "Author", "Changes"], game.sheet.revisions)


def signatures(game: Game) -> Iterator[Block]:
    rows = [[role, "", "", ""] for role in game.sheet.signatures]
    yield Table(["Role", "Name", "Signature", "Date"], rows, to_sign=True)
