"""Finds the numbers in our own report that are the author's, and that writing it again does not check.

The report is written once more, with every digit of the author's text changed. Whatever moves is the author's.
"""

import re
from dataclasses import replace
from functools import cache

from feltmath.model.game import Game, Note, Wager
from feltmath.rulefile.built_in import built_in_games

_A_DIGIT = re.compile(r"\d(?!-card (straight )?flush)")  # "4-card flush" is a hand's name, and no figure


def with_other_digits(game: Game) -> Game | None:
    """Gives the game with its author's numbers changed, or None if that text has no numbers."""
    texts: list[str] = []

    def other(text: str) -> str:
        if _A_DIGIT.search(text) and text not in _built_in_text():
            texts.append(text)
            return _A_DIGIT.sub(lambda digit: "8" if digit[0] == "7" else "7", text)
        return text

    def noted(note: Note) -> Note:
        return replace(note, text=note.text and other(note.text), source=note.source and other(note.source))

    def with_notes(wager: Wager) -> Wager:
        return replace(
            wager,
            note=noted(wager.note),
            paytable_notes={name: noted(note) for name, note in wager.paytable_notes.items()},
            descriptions={name: other(text) for name, text in wager.descriptions.items()},
            readings=tuple(replace(each, note=noted(each.note)) for each in wager.readings),
        )

    sheet = replace(
        game.sheet,
        signatures=tuple(map(other, game.sheet.signatures)),
        revisions=tuple(each._replace(changes=other(each.changes)) for each in game.sheet.revisions),
        paragraphs={section: tuple(map(other, own)) for section, own in game.sheet.paragraphs.items()},
        acknowledged={words: other(reason) for words, reason in game.sheet.acknowledged.items()},
    )
    wagers = {name: with_notes(wager) for name, wager in game.wagers.items()}
    return replace(game, sheet=sheet, wagers=wagers) if texts else None


@cache
def _built_in_text() -> set[str]:
    rule_files = (path.read_text("utf-8") for path in built_in_games().values())
    return {note for text in rule_files for note in re.findall(r'(?:note|source|description) = "(.*?)"', text)}
