"""Numbers the interpretations and the assumptions, so that the rules can cite them."""

from collections.abc import Iterable
from typing import NamedTuple

from feltmath.model.game import ASSUMPTION, READING, Note, Reading, Wager
from feltmath.tools.sheet.sections import Results, by_wager

LETTERS = {READING: "I", ASSUMPTION: "A"}


class Statement(NamedTuple):
    """One answer, with every wager that gives it."""

    number: str
    text: str
    basis: str
    uses: list[tuple[Wager, Reading]]


class Citations:
    def __init__(self, results: Results) -> None:
        self.statements: dict[tuple[str, str], Statement] = {}
        for wager, _ in by_wager(results):
            for reading in wager.readings:
                if (basis := reading.note.basis) in LETTERS:
                    number = f"{LETTERS[basis]}{len(self.on(basis)) + 1}"
                    new = Statement(number, reading.answer + remarks(reading.note), basis, [])
                    self.statements.setdefault(_key(reading), new).uses.append((wager, reading))

    def on(self, basis: str) -> list[Statement]:
        return [each for each in self.statements.values() if each.basis == basis]

    def number(self, reading: Reading) -> str | None:
        statement = self.statements.get(_key(reading))
        return statement.number if statement else None

    def cited(self, text: str, readings: Iterable[Reading]) -> str:
        """Follows a sentence of the rules with the numbers of what it rests on, or else with its author's remarks."""
        numbers = []
        for reading in readings:
            if number := self.number(reading):
                numbers.append(number)
            else:
                text += remarks(reading.note)
        return f"{text} [{', '.join(numbers)}]" if numbers else text


def _key(reading: Reading) -> tuple[str, str]:
    return reading.note.basis, reading.answer + remarks(reading.note)


def remarks(note: Note) -> str:
    """Gives a note's text and source as sentences, each after a space, to follow another sentence."""
    source = f"Source: {note.source}" if note.source else ""
    return "".join(f" {as_a_sentence(each)}" for each in (note.text, source) if each)


def as_a_sentence(text: str) -> str:
    return text if text[-1] in ".!?" else f"{text}."
