"""The working paper: a submission as it was read, with the mark on each of its numbers."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from feltmath.documents.cells import Entry
from feltmath.fingerprint import source_sha256
from feltmath.reports.writers.html import templates
from feltmath.tools.verify.marks import CHECKED, DIFFERING, IGNORED, NO_CLAIM, QUERIED, WORDS, Box, Mark, Marks
from feltmath.tools.verify.report import headline, table_title
from feltmath.tools.verify.verification import Verification
from feltmath.version import VERSION

SYMBOLS = {CHECKED: "✓", DIFFERING: "✗", QUERIED: "?", IGNORED: "⊘", NO_CLAIM: "·"}
MEANINGS = {
    CHECKED: "checked, and right",
    DIFFERING: "differs from the exact value",
    QUERIED: "needs a person's eye",
    IGNORED: "ignored, or for a wager or paytable that was not asked for",
    NO_CLAIM: "makes no claim about the odds",
}


class MarkedText(NamedTuple):
    """A stretch of a cell's text, with its mark if it is a number."""

    text: str
    mark: Mark | None = None


class Passage(NamedTuple):
    """Lines of one part that are all text, or all rows of cells."""

    place: str
    is_a_table: bool
    lines: list[tuple[int, int, list[list[MarkedText]]]]  # each with its place in the file, and its number in its part


def marked_page(verdict: Verification) -> str:
    tables = [
        (table_title(each), each.place, verdict.state_of(verdict.marks.on(each.boxes))) for each in verdict.findings
    ]
    return (
        templates()
        .get_template("marked.html")
        .render(
            verdict=verdict,
            headline=headline(verdict),
            engine=f"feltmath {VERSION}, source {source_sha256()[:16]}",
            tables=tables,
            passages=list(_passages(verdict)),
            symbols=SYMBOLS,
            meanings=MEANINGS,
            counts=verdict.marks.counts,
        )
    )


def marked_copy(verdict: Verification) -> str:
    """Gives the marked file alone, as part of a page. A line's id is "line-" and its place in the file, from 0."""
    template = templates().get_template("marked_copy.html")
    return template.render(passages=list(_passages(verdict)), symbols=SYMBOLS, meanings=MEANINGS)


def _passages(verdict: Verification) -> Iterator[Passage]:
    """A gap starts a new passage among rows of cells, but not among lines of text."""
    keyed = []
    gaps = 0
    for index, entry in enumerate(verdict.contents.entries):
        if entry.follows_a_gap:
            gaps += 1
        is_a_table = len(entry.cells) > 1
        keyed.append(((entry.part.words, is_a_table, gaps if is_a_table else 0), index, entry))
    for (place, is_a_table, _), alike in groupby(keyed, key=lambda each: each[0]):
        yield Passage(place, is_a_table, [(index, *_line(entry, verdict.marks)) for _, index, entry in alike])


def _line(entry: Entry, marks: Marks) -> tuple[int, list[list[MarkedText]]]:
    return entry.number, [list(_stretches(Box(entry, column), marks)) for column in range(len(entry.cells))]


def _stretches(box: Box, marks: Marks) -> Iterator[MarkedText]:
    own = marks.by_box.get(box, {})
    text = box.text
    done = 0
    for (start, end), mark in own.items():
        if (start, end) != WORDS:
            yield MarkedText(text[done:start])
            yield MarkedText(text[start:end], mark)
            done = end
    yield MarkedText(text[done:])
    if WORDS in own:
        yield MarkedText("", own[WORDS])
