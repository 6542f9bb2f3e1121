"""The strategy report's parts for games in which the player chooses cards."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from feltmath.counting.arrays import cards_in
from feltmath.model.amounts import in_a_list
from feltmath.model.cards import card_name
from feltmath.reports.document import Block, Cell, Heading, Table, Text
from feltmath.reports.figures import capital, percent, points
from feltmath.returns.record import Record, exact_text
from feltmath.tools.charts.departures import Departure
from feltmath.tools.charts.hold_kinds import NUMBERS
from feltmath.tools.charts.holds import HoldLine, HoldList


def _names(hand: int) -> str:
    return " ".join(map(card_name, cards_in(hand)))


def _example(line: HoldLine) -> str:
    hand, hold = line.example.tolist()
    return " ".join(filter(None, [_names(hold), f"({_names(hand ^ hold)})" if hand != hold else ""]))


def hold_blocks(holds: HoldList, level: int) -> Iterator[Block]:
    has_wilds = any(line.wilds for line in holds.lines)
    sentences = (
        ["Keep every wild card. A natural pair or set is counted without them, and any other hand with them."]
        if has_wilds
        else []
    )
    sentences.append("Go down the list, and hold the first thing that the hand offers.")
    if holds.high_cards:
        sentences.append(f"A high card is {in_a_list(holds.high_cards, 'or')}.")
    of_no_wild_rank = ", and that has no wild rank in it" if has_wilds else ""
    sentences.append(f"A way is a straight that the cards are part of{of_no_wild_rank}, so 5-6-7-8 has two.")
    sentences.append("Discards are in brackets.")
    yield Text(" ".join(sentences))
    for wilds, lines in groupby(holds.lines, key=lambda line: line.wilds):
        if has_wilds:
            yield Heading(f"With {NUMBERS[wilds]} wild card{'' if wilds == 1 else 's'}", level)
        rows: list[list[Cell]] = [[capital(line.words), _example(line), percent(line.share)] for line in lines]
        yield Table(["Hold", "Example", "Share of hands"], rows)


def departure_blocks(departures: Sequence[Departure], level: int) -> Iterator[Block]:
    yield Heading("Where the best play leaves the house way", level)
    yield Text(
        "Each row is a kind of hand, by the first line of the house way that fits it, and what the best play sets "
        "in front with some of those hands. Its worth is what that adds to the return."
    )
    rows: list[list[Cell]] = []
    for each in departures:
        example = _names(each.example)
        if each.best_front:
            example += f": {_names(each.best_front)}, not {_names(each.house_front)}"
        share = [] if each.share is None else [percent(each.share)]
        rows.append(
            [
                f"{capital(each.line.hands_in_words)} (line {each.number})",
                each.instead,
                *share,
                points(each.gain),
                example,
            ]
        )
    shares = [] if departures[0].share is None else ["Share of hands"]
    yield Table(["Kind of hand", "In front instead", *shares, "Worth, in points", "Example"], rows)


def holds_record(holds: HoldList) -> list[Record]:
    return [
        {"wild_cards": line.wilds, "hold": line.words, "example": _example(line), "share": str(line.share)}
        for line in holds.lines
    ]


def departures_record(departures: Sequence[Departure]) -> list[Record]:
    return [
        {
            "line": each.number,
            "hands": each.line.hands_in_words,
            "house_way": each.line.front_in_words,
            "instead": each.instead,
            "share": exact_text(each.share),
            "gain": str(each.gain),
            "example": _names(each.example),
        }
        for each in departures
    ]
