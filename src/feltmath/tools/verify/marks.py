"""The numbers of a file, and the mark that each has been given. One that has none is a query, and never agrees."""

import re
import shlex
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from feltmath.documents.cells import Cell, DocumentPart, Entry, Unusable, tidy
from feltmath.documents.numerals import looks_numeric
from feltmath.errors import quoted

STATES = ("differing", "queried", "checked", "ignored", "no_claim")  # the weightiest first
DIFFERING, QUERIED, CHECKED, IGNORED, NO_CLAIM = STATES

Span = tuple[int, int]  # of a number, in its cell's text
WORDS: Span = (0, 0)  # where a mark is about a cell that has no number

NUMBER = re.compile(
    r"\b(?=\d*[a-f])[0-9a-f]{16,}\b"  # a digest is one number
    r"|(?:(?<![\w)%])[-+])?[$€£]?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?(?: ?%)?"
)


class Box(NamedTuple):
    """A cell, in its place."""

    entry: Entry
    column: int
    is_ignored: bool = False  # it then reads as empty

    @property
    def cell(self) -> Cell:
        return "" if self.is_ignored else self.entry.cell(self.column)

    @property
    def text(self) -> str:
        return tidy(self.cell)

    def text_in(self, span: Span) -> str:
        start, end = span
        return self.text[start:end]

    @property
    def is_a_figure(self) -> bool:
        return looks_numeric(self.cell)

    @property
    def numbers(self) -> Sequence[Span]:
        """Lists where its numbers are. A cell such as "40 to 1" is one number, as is one that cannot be read."""
        return _numbers_in(self.cell)

    def numbers_within(self, within: Span | None) -> Sequence[Span]:
        """Lists the numbers that start within the span, or all of them if there is none."""
        numbers = self.numbers
        if within is None:
            return numbers
        start, end = within
        return numbers[bisect_left(numbers, (start,)) : bisect_left(numbers, (end,))]

    @property
    def reference(self) -> str:
        return _in_part(self.entry.part, f"{letters_of(self.column)}{self.entry.number}")

    @property
    def flag_to_ignore(self) -> str:
        return f"--ignore {for_a_shell(self.reference)}"


@lru_cache(maxsize=50_000)
def _numbers_in(cell: Cell) -> Sequence[Span]:
    text = tidy(cell)
    return [(0, len(text))] if looks_numeric(cell) else [each.span() for each in NUMBER.finditer(text)]


def boxes_of(entry: Entry) -> list[Box]:
    return [Box(entry, column) for column in entry.columns]


def for_a_shell(text: str) -> str:
    """Quotes a flag's value if it needs that: in double quotes where it can, since they serve on Windows too."""
    if re.fullmatch(r"[\w:.]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'


def letters_of(column: int) -> str:
    """Names a column as a spreadsheet does."""
    higher, last = divmod(column, len(ascii_uppercase))
    return (ascii_uppercase[higher - 1] if higher else "") + ascii_uppercase[last]


def _in_part(part: DocumentPart, cells: str) -> str:
    return f"{part.name}!{cells}" if part.name else cells


def flags_to_ignore(boxes: Iterable[Box]) -> str:
    """Gives the flags that pass over the rectangle that holds these cells, on each page."""
    by_part: dict[DocumentPart, list[Box]] = {}
    for box in boxes:
        by_part.setdefault(box.entry.part, []).append(box)
    flags = []
    for part, own in by_part.items():
        rows = sorted(box.entry.number for box in own)
        columns = sorted(box.column for box in own)
        are_whole_rows = all(columns[0] <= column <= columns[-1] for box in own for column in box.entry.columns)
        left, right = ("", "") if are_whole_rows else (letters_of(columns[0]), letters_of(columns[-1]))
        flags.append(f"--ignore {for_a_shell(_in_part(part, f'{left}{rows[0]}:{right}{rows[-1]}'))}")
    return " ".join(flags)


@dataclass(frozen=True)
class Mark:
    state: str
    note: str = ""  # to stand beside the number: the exact value, or why it is queried
    sentence: str = ""  # of a cross or a query, with its place. Numbers that share one are listed once
    is_in_the_text: bool = False  # of a query: whether it is outside the return tables, and cannot be one
    labels: tuple[str, ...] = ()  # of a query: the rows' labels, and the columns' titles, that a hint could explain
    titles: tuple[str, ...] = ()
    suggestion: str = ""  # what the figures suggest that the one label or title means
    is_about_the_table: bool = False  # as a whole, though it stands on the table's first cell

    @property
    def weight(self) -> tuple[int, bool]:
        """Where two tables share a cell, the weightier mark stands."""
        return -STATES.index(self.state), not self.is_in_the_text

    def as_a_query(self, doubt: str) -> "Mark":
        return Mark(
            QUERIED, f"{self.note}, {doubt}", f"{self.sentence}, {doubt}", is_about_the_table=self.is_about_the_table
        )


def tick(note: str = "") -> Mark:
    return Mark(CHECKED, note)


def cross(box: Box, about: str, note: str, span: Span | None = None) -> Mark:
    """Makes a cross. `about` says which figure it is, such as "(Flush): Combinations"."""
    text = box.text if span is None else box.text_in(span)
    return Mark(DIFFERING, note, f"{box.entry.place} {about} {text} {note}")


def query(box: Box, note: str, flag: str = "", is_in_the_text: bool = False) -> Mark:
    """Makes a query. `flag` is what the user can say to settle it, besides passing over it."""
    note = box.cell.reason if isinstance(box.cell, Unusable) else note
    advice = f"{flag}, or pass over it with" if flag else "to pass over it, say"
    sentence = f"{box.entry.place}: {quoted(box.text)} {note}; {advice} {box.flag_to_ignore}"
    return Mark(QUERIED, note, sentence, is_in_the_text)


class Marked(NamedTuple):
    box: Box
    span: Span
    mark: Mark

    @property
    def text(self) -> str:
        return self.box.text if self.span == WORDS else self.box.text_in(self.span)


@dataclass
class Marks:
    by_box: dict[Box, dict[Span, Mark]] = field(default_factory=dict)

    def put(self, box: Box, mark: Mark, within: Span | None = None) -> None:
        """Marks each of a cell's numbers, or those that start within a span. A fault needs no number to stand on."""
        if box.is_ignored:
            return
        spans = box.numbers_within(within)
        if within == WORDS or (not spans and mark.state in (DIFFERING, QUERIED)):
            spans = [WORDS]
        for span in spans:
            self._keep(box, span, mark)

    def _keep(self, box: Box, span: Span, mark: Mark) -> None:
        own = self.by_box.setdefault(box, {})
        if span not in own or mark.weight > own[span].weight:
            own[span] = mark

    def put_on_the_rest(self, box: Box, mark: Mark, within: Span | None = None) -> None:
        """Marks only the numbers that have no mark yet."""
        for span in box.numbers_within(within):
            if span not in self.by_box.get(box, ()):
                self._keep(box, span, mark)

    def unmarked(self, box: Box) -> list[Span]:
        return [span for span in box.numbers if span not in self.by_box.get(box, ())]

    def clear(self, box: Box) -> None:
        self.by_box.pop(box, None)

    def take_over(self, other: "Marks") -> None:
        for box, span, mark in other:
            self._keep(box, span, mark)

    def turn_crosses_into_queries(self, because: str) -> None:
        for box, span, mark in [each for each in self if each.mark.state == DIFFERING]:
            self.by_box[box][span] = mark.as_a_query(because)

    def count_queries_with_the_tables(self, boxes: Iterable[Box]) -> None:
        """No query about a number in these cells is then about mere text."""
        for own in self.on(list(boxes)).by_box.values():
            own |= {span: replace(mark, is_in_the_text=False) for span, mark in own.items() if span != WORDS}

    def __iter__(self) -> Iterator[Marked]:
        return (Marked(box, span, mark) for box, own in self.by_box.items() for span, mark in own.items())

    def on(self, boxes: Collection[Box]) -> "Marks":
        """Gives the marks of these cells. They are shared, and not copied."""
        return Marks({box: self.by_box[box] for box in boxes if box in self.by_box})

    def in_the_order_of(self, entries: Iterable[Entry]) -> "Marks":
        indexes = {entry: index for index, entry in enumerate(entries)}
        boxes = sorted(self.by_box, key=lambda box: (indexes[box.entry], box.column))
        return Marks({box: dict(sorted(self.by_box[box].items())) for box in boxes})

    def sentences(self, state: str, is_in_the_text: bool = False) -> list[str]:
        marks = (mark for _, _, mark in self if mark.state == state and mark.is_in_the_text == is_in_the_text)
        return list(dict.fromkeys(mark.sentence for mark in marks))

    @property
    def counts(self) -> dict[str, int]:
        """Counts the numbers in each state."""
        states = Counter(each.mark.state for each in self if each.span != WORDS)
        return {state: states[state] for state in STATES}

    @property
    def has_a_fault(self) -> bool:
        """Says whether there is a cross, or a query about a table."""
        return any(each.mark.state in (DIFFERING, QUERIED) and not each.mark.is_in_the_text for each in self)
