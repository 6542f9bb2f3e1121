"""What the headings of a file say that its tables are for. A heading is any short line that is in no table."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from feltmath.documents.cells import Entry
from feltmath.returns.record import Record
from feltmath.tools.labels.columns import is_about_a_sample
from feltmath.tools.labels.meanings import outside_brackets
from feltmath.tools.verify.marks import Box, Span, boxes_of
from feltmath.tools.verify.names import Names, Subject
from feltmath.tools.verify.statements import statements_in_a_sentence

MAX_WORDS = 12
NEAR_LINES = 6  # a heading that is further from a table may be about something else
_CAPTION = re.compile(r"(?i)(table|exhibit) [\d.]+ ?[:.-]")
_STRATEGY = re.compile(r"(?i)\bstrategy: (.+?)\.?(?<!\. )$")
_METER = re.compile(r"(?i)\bmeter (\w+) at [$€£]([\d,]*\d(?:\.\d+)?)")
_STAKE = re.compile(r"(?i)\b(?:for|at) a stake of [$€£]([\d,]*\d(?:\.\d+)?)")


class Option(NamedTuple):
    """A strategy, a stake or meters' levels, as a line states them."""

    name: str
    value: object
    box: Box
    span: Span


@dataclass(frozen=True)
class Headings:
    """What the headings say at one line of the file."""

    subject: Subject = field(default_factory=Subject)
    paytable_line: Entry | None = None  # None for a sheet's name
    since_the_wager: int = 0  # in lines; a table counts as NEAR_LINES of them
    since_the_paytable: int = 0
    options: tuple[Option, ...] = ()  # stated since the last table
    doubt: str = ""  # why the figures here may be right though they are not the exact ones of this game
    doubt_has_a_table: bool = False  # whether a table has passed since the doubt was raised

    @property
    def stated(self) -> Record:
        return {option.name: option.value for option in self.options}

    def after(self, lines: int) -> "Headings":
        return replace(
            self, since_the_wager=self.since_the_wager + lines, since_the_paytable=self.since_the_paytable + lines
        )

    def with_a_heading(self, named: Subject, line: Entry | None) -> "Headings":
        headings = self
        if named.wagers:
            # A new wager starts afresh, unless the paytable was named on the line before.
            is_new = named.wagers != self.subject.wagers or self.since_the_paytable > NEAR_LINES
            paytable = None if is_new and self.since_the_paytable > 1 else self.subject.paytable
            headings = replace(headings, subject=Subject(named.wagers, paytable), since_the_wager=0)
        if named.paytable:
            subject = headings.subject._replace(paytable=named.paytable)
            headings = replace(headings, subject=subject, paytable_line=line, since_the_paytable=0)
        return headings


def is_a_heading(entry: Entry) -> bool:
    return len(entry.columns) <= 2 and len(entry.text.split()) <= MAX_WORDS


def headings_in(
    flow: Sequence[Entry], in_tables: Collection[Entry], names: Names, ignored: Collection[Box]
) -> dict[Entry, Headings]:
    """Gives the headings in force at each line. Those of a table are the same on all its lines."""
    headings = Headings()
    found: dict[Entry, Headings] = {}
    if flow and flow[0].part.is_a_sheet:
        headings = _after_a_heading(headings, flow[0].part.name, None, names)
    was_in_a_table = False
    for entry in _with_captions_above(flow, in_tables):
        if entry not in in_tables and not entry.in_the_margin:
            if was_in_a_table:
                headings = replace(headings.after(NEAR_LINES), options=(), doubt_has_a_table=True)
            # A line that is passed over for some number in it must still hold its table to what it says.
            boxes = [box for box in boxes_of(entry) if box.numbers or box not in ignored]
            headings = _after_a_line(headings.after(1), entry, boxes, names)
        was_in_a_table = entry in in_tables or (was_in_a_table and entry.in_the_margin)
        found[entry] = headings
    return found


def _after_a_heading(headings: Headings, text: str, line: Entry | None, names: Names) -> Headings:
    """A doubt lasts until a table has passed, and another heading names a wager or a paytable."""
    named = names.subject_of(text)
    if game := names.another_game_in(text):
        headings = replace(headings, doubt=f"unless it is for {game}", doubt_has_a_table=False)
    elif is_about_a_sample(text):
        headings = replace(headings, doubt="unless it is from a simulation or from play", doubt_has_a_table=False)
    elif named.says_something and headings.doubt_has_a_table:
        headings = replace(headings, doubt="")
    return headings.with_a_heading(named, line)


def _after_a_line(headings: Headings, entry: Entry, boxes: Sequence[Box], names: Names) -> Headings:
    text = ": ".join(box.text.rstrip(":") for box in boxes)
    has_a_rate = "%" in outside_brackets(text)
    states_a_measure = has_a_rate or any(any(statements_in_a_sentence(box, names)) for box in boxes)
    if is_a_heading(entry) and not states_a_measure:
        headings = _after_a_heading(headings, text, entry, names)
    options = []
    if boxes and (strategy := _STRATEGY.search(text)):
        last = boxes[-1]
        start = len(last.text) - len(strategy[1]) - 1  # one sooner, for a full stop after it
        options.append(Option("strategy", strategy[1], last, (start, len(text))))
    for box in boxes:
        options += [Option("stake", found[1], box, found.span()) for found in _STAKE.finditer(box.text)]
        # Seeds are the rules' to give, and not the table's.
        levels = [] if "(the seeds)" in box.text else list(_METER.finditer(box.text))
        options += [Option("meters", {each[1]: each[2] for each in levels}, box, found.span()) for found in levels]
    return replace(headings, options=(*headings.options, *options)) if options else headings


def _with_captions_above(flow: Sequence[Entry], in_tables: Collection[Entry]) -> list[Entry]:
    """Moves each caption above its table, unless some caption shows that they are not under their tables."""
    moved: list[Entry] = []
    table_starts_at = None
    for entry in flow:
        if entry in in_tables:
            if table_starts_at is None:
                table_starts_at = len(moved)
            moved.append(entry)
            continue
        if _CAPTION.match(entry.text):
            if table_starts_at is None:
                return list(flow)
            moved.insert(table_starts_at, entry)
        else:
            moved.append(entry)
        table_starts_at = None
    return moved
