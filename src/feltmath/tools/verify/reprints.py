"""A report of this version's own against the same report, written afresh and read back in the same way."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from math import isclose

from feltmath.documents.cells import Entry, Stored
from feltmath.errors import quoted
from feltmath.tools.verify.marks import (
    DIFFERING,
    NUMBER,
    QUERIED,
    WORDS,
    Box,
    Mark,
    Marks,
    Span,
    boxes_of,
    query,
    tick,
)
from feltmath.tools.verify.review import FIGURE_IN_WORDS

AS_WRITTEN = tick("as feltmath writes it")
MIN_COUNT, MAX_COUNT = 2, 10**15 - 1  # a whole number within these is a count, which a spreadsheet holds exactly

Opcode = tuple[str, int, int, int, int]  # what changed, and where it starts and ends in their lines and in ours


Number = tuple[Box, Span]


def numbers_that_moved(ours: Sequence[Entry], with_other_digits: Sequence[Entry]) -> set[Number]:
    """Gives our numbers that differ in the other report. Where the lines cannot be paired, that is all of them."""
    moved: set[Number] = set()
    for change, start, end, other_start, other_end in _aligned(ours, with_other_digits):
        numbers = [each for entry in ours[start:end] for each in _numbers_of(entry)]
        others = [
            box.text_in(span) for entry in with_other_digits[other_start:other_end] for box, span in _numbers_of(entry)
        ]
        if change == "equal" and len(numbers) == len(others):
            numbers = [
                (box, span) for (box, span), other in zip(numbers, others, strict=True) if box.text_in(span) != other
            ]
        moved.update(numbers)
    return moved


def compare_whole(
    theirs: Sequence[Entry], ours: Sequence[Entry], authors: Collection[Number], ignored: Collection[Box], marks: Marks
) -> list[str]:
    """Marks again each line that is in both. A line that was added keeps the marks that it has, and is a query.

    A number in the author's own text keeps its mark too: that we would print it again does not make it right.
    Missing lines have no cell to be marked as passed over, so those that were are returned, in words.
    """
    cuts_passed_over = []
    # The lines that match come first, since the query about a missing line stands on one of them.
    for change, start, end, our_start, our_end in sorted(_aligned(theirs, ours), key=lambda each: each[0] != "equal"):
        own, fresh = theirs[start:end], ours[our_start:our_end]
        if change == "equal":
            for entry, right in zip(own, fresh, strict=True):
                _mark_a_line(entry, right, authors, ignored, marks)
            continue
        for index, entry in enumerate(own):
            should = f"; feltmath writes {quoted(fresh[index].text)}" if index < len(fresh) else ""
            is_only_added = not fresh and len(entry.columns) == 1
            if boxes := [box for box in boxes_of(entry) if box not in ignored]:
                note = f"is not in the report as it was written{should}"
                marks.put(boxes[0], query(boxes[0], note, is_in_the_text=is_only_added), WORDS)
        if len(fresh) > len(own) and theirs:
            lacking = fresh[len(own) :]
            next_line = theirs[end] if end < len(theirs) else theirs[-1]
            box = boxes_of(next_line)[0]
            cut = f"{len(lacking)} of the report's lines are missing, from {quoted(lacking[0].text)}"
            if box in ignored:
                cuts_passed_over.append(f"{box.entry.place}, where {cut}")
            else:
                marks.put(box, query(box, f"stands where {cut}"), WORDS)
    return cuts_passed_over


def _aligned(theirs: Sequence[Entry], ours: Sequence[Entry]) -> Iterator[Opcode]:
    """Lines that are the same are paired first. Among the rest, lines that differ only in their numbers are paired."""
    their_texts = [entry.text for entry in theirs]
    our_texts = [entry.text for entry in ours]
    their_shapes = [NUMBER.sub("#", text) for text in their_texts]
    our_shapes = [NUMBER.sub("#", text) for text in our_texts]
    is_rearranged = their_texts != our_texts and sorted(their_texts) == sorted(our_texts)
    if their_shapes == our_shapes and not is_rearranged:
        yield "equal", 0, len(theirs), 0, len(ours)
        return
    for change, start, end, our_start, our_end in _opcodes(their_texts, our_texts):
        if change != "replace":
            yield change, start, end, our_start, our_end
            continue
        for inner, first, last, our_first, our_last in _opcodes(their_shapes[start:end], our_shapes[our_start:our_end]):
            yield inner, start + first, start + last, our_start + our_first, our_start + our_last


def _opcodes(theirs: Sequence[str], ours: Sequence[str]) -> Sequence[Opcode]:
    return SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()


def _mark_a_line(
    entry: Entry, right: Entry, authors: Collection[Number], ignored: Collection[Box], marks: Marks
) -> None:
    given, exact = _numbers_of(entry), _numbers_of(right)
    boxes = [box for box in boxes_of(entry) if box not in ignored]
    earlier = {(box, span): mark for box, span, mark in marks.on(boxes)}
    for box in boxes:
        marks.clear(box)
        if FIGURE_IN_WORDS.search(box.text):  # feltmath writes none, so it is the author's
            marks.put(box, query(box, "has a figure in words", is_in_the_text=True), WORDS)
    if len(given) != len(exact):
        for box in boxes:
            marks.put(box, AS_WRITTEN if entry.text == right.text else query(box, f"should read {quoted(right.text)}"))
        return
    for (box, span), (right_box, right_span) in zip(given, exact, strict=True):
        mark = _mark_a_number(box, span, right_box, right_span)
        if mark == AS_WRITTEN and (right_box, right_span) in authors:
            mark = _as_the_authors(box, span, earlier.get((box, span)))
        if box not in ignored:
            marks.put(box, mark, span)


def _as_the_authors(box: Box, span: Span, earlier: Mark | None) -> Mark:
    if earlier and earlier.state != QUERIED:
        return earlier
    note = f"has {box.text_in(span)} in the author's own words, which feltmath did not work out"
    return query(box, note, is_in_the_text=True)


def _numbers_of(entry: Entry) -> list[tuple[Box, Span]]:
    return [(box, span) for box in boxes_of(entry) for span in box.numbers]


def _mark_a_number(box: Box, span: Span, right_box: Box, right_span: Span) -> Mark:
    text, right_text = box.text_in(span), right_box.text_in(right_span)
    cell, right = box.cell, right_box.cell
    if isinstance(cell, Stored) and isinstance(right, Stored):
        if right.value == int(right.value) and MIN_COUNT <= abs(right.value) <= MAX_COUNT:
            is_right = cell.value == right.value
        else:  # a workbook that has been recalculated differs in its last digits
            is_right = isclose(cell.value, right.value, rel_tol=1e-11, abs_tol=1e-15)
        if is_right and _plain(cell.formula) != _plain(right.formula):
            note = f"has {cell.formula or 'no formula'}, where feltmath writes {right.formula or 'a plain value'}"
            return Mark(DIFFERING if cell.formula else QUERIED, note, f"{box.entry.place}: {text} {note}")
    else:
        is_right = text == right_text
    if is_right:
        return AS_WRITTEN
    return Mark(
        DIFFERING,
        f"should be {right_text}",
        f"{box.entry.place}: {text} should be {right_text}, in {quoted(box.entry.text)}",
    )


def _plain(formula: str) -> str:
    """Gives a formula without the marks and the trailing zeros in which spreadsheet programs differ."""
    formula = re.sub(r"(?<=\d)\.0+\b|(\.\d*[1-9])0+\b", r"\1", formula)
    return re.sub(r"^of:|[\[\]$'! =]|\.(?=\$?[A-Z])", "", formula).replace(";", ",").upper()
