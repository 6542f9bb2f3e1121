"""Reads `lines`: several hands for one player, each made of the hole cards and some of the board."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from feltmath.model.deal import Line, Pile, View
from feltmath.model.game import Reading, Wager
from feltmath.rulefile.kinds import board
from feltmath.rulefile.kinds.board import Places
from feltmath.rulefile.section import Section
from feltmath.rulefile.values import one_of

LINES = "lines"


def read_places(wager: Section, board_cards: int) -> dict[str, Places]:
    """Gives each line's places, or nothing for a wager with one hand. The lines come in the order of their places."""
    listed = wager.section(LINES, required=False)
    read = partial(board.read_places, board=board_cards)
    lines = {name: listed.take(name, read, store=list) for name in listed.table}
    if not lines:
        return {}
    if len(set(lines.values())) < max(2, len(lines)):
        raise listed.error("needs two or more lines, which differ in their cards")
    if len(set(map(len, lines.values()))) > 1:
        raise listed.error("every line must have the same number of cards")
    if unused := set(range(1, board_cards + 1)).difference(*lines.values()):
        raise listed.error(f"board card {min(unused)} is in no line")
    if "strategies" in wager.table:
        raise wager.error(
            "cannot be used with several hands, since a strategy's conditions are about one", "strategies"
        )
    return dict(sorted(lines.items(), key=lambda line: line[1]))


def piles_in(places: Places, piles: Sequence[Pile]) -> tuple[Pile, ...]:
    """Gives the hole cards, and the board's piles that lie at these places."""
    return tuple(pile for pile in piles if set(pile.places) <= set(places))


def lines_of(places: Mapping[str, Places], piles: Sequence[Pile], like: View) -> tuple[Line, ...]:
    return tuple(Line(name, replace(like, piles=piles_in(own, piles), line=name)) for name, own in places.items())


def line_of_a_street(street: Section, names: Sequence[str]) -> int | None:
    if "line" in street.table and not names:
        raise street.error("names a line, and the wager has no `lines`", "line")
    name = street.optional("line", one_of(names, "line"))
    return None if name is None else names.index(name)


def line_readings(wager: Wager) -> Iterator[Reading]:
    if wager.lines and any(bet.line is None for bet in wager.bets):
        answer = "A bet that is not placed on a particular hand is paid on the best-paying hand."
        yield Reading("best_line", "Which hand settles a bet that is on no one hand?", answer)


def lines_with_no_street(wager: Wager) -> tuple[str, ...]:
    """Where the other lines have bets of their own, one with none is likely to be a slip in its name."""
    bet_on = {bet.line for bet in wager.bets if bet.street is not None} - {None}
    unused = [line.name for number, line in enumerate(wager.lines) if bet_on and number not in bet_on]
    return tuple(f"No street names the line {name!r}, though it has an ante of its own." for name in unused)


def check_there_is_no_money(section: Section, wager: Wager) -> None:
    """A hand wins a sum of money once, and with several hands the rules would have to say more."""
    if wager.lines and any(wager.pays_in_money(paytable) for paytable in wager.paytables):
        section.mistakes.add(section.error("cannot be used with a pay in money; give every pay as odds", LINES))
