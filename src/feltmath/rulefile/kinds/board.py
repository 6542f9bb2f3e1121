"""Reads the board and the streets, for the kinds of wager whose cards come a little at a time."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from feltmath.errors import RuleError, quoted
from feltmath.model.amounts import stored
from feltmath.model.bets import TAKING_BACK, Action, Street
from feltmath.model.deal import BOARD, Pile
from feltmath.model.game import Reading
from feltmath.rulefile.kinds.common import ONLY_A_CONVENTION, sight_reading
from feltmath.rulefile.section import Section
from feltmath.rulefile.values import as_a_list, one_of, whole_number

Places = tuple[int, ...]  # in the board, counted from 1


def street_sections(section: Section) -> list[Section]:
    """Opens each street's table. They are numbered, so that their order never rests on that of a file's lines."""
    listed = section.section("streets")
    numbers = [str(number) for number in range(1, len(listed.table) + 1)]
    for name in listed.table:
        if name not in numbers:
            raise listed.error(f"streets are numbered from 1, with no gap: expected {', '.join(numbers)}", name)
    return [listed.section(number) for number in numbers]


def board_piles(section: Section, streets: list[Section], board: int, lines: Collection[Places] = ()) -> list[Pile]:
    """Divides the board into piles: by the street that shows a card, by whether it is seen early, and by its lines."""
    sizes: dict[int | None, int] = {}  # the cards that each street shows, and under None those that come after the last
    for number, street in enumerate(streets):
        sizes[number] = street.value("shows")
        if sum(sizes.values()) > board:
            raise street.error(f"makes {sum(sizes.values())} board cards, but board = {board}", "shows")
    sizes[None] = board - sum(sizes.values())
    early: tuple[int, ...] = ()
    if "seen_early" in section.table:
        early = section.take("seen_early", lambda value: read_places(value, board), store=list)
    piles: list[Pile] = []
    dealt = 0
    for seen_from, cards in sizes.items():
        together = range(dealt + 1, dealt + cards + 1)
        exposed = tuple(place for place in together if place in early and seen_from != 0)
        on_time = tuple(place for place in together if place not in exposed)
        for places, is_early in ((exposed, True), (on_time, False)):
            for _, alike in groupby(places, key=lambda place: [place in line for line in lines]):
                own = tuple(alike)
                name = f"board {len(piles) + 1}"
                piles.append(Pile(name, BOARD, len(own), 0 if is_early else seen_from, own, is_seen_early=is_early))
        dealt += cards
    return piles


def read_places(value: object, board: int) -> Places:
    if isinstance(value, str) and "," in value:
        raise RuleError(f"expected a list, such as [1, 2, 5], not {quoted(value)}")
    places = [whole_number(1, board)(place) for place in as_a_list(value)]
    if len(set(places)) < len(places):
        raise RuleError(f"names a card twice: {quoted(value)}")
    return tuple(sorted(places))


def read_each_street(wager: Section, listed: list[Section], declines: Sequence[Action]) -> tuple[Street, ...]:
    """Reads the streets. `declines` are the ways to stake nothing that this kind of wager allows."""
    raises_once = wager.value("raises") == "once"
    streets: list[Street] = []
    for section in listed:
        street = _read_street(section, declines, raises_once)
        if any(earlier.name == street.name for earlier in streets):
            raise section.error("is the name of an earlier street", "name")
        if street.is_staked_early and any(earlier.decline.folds for earlier in streets):
            message = "feltmath cannot count a bet that is already out when an earlier street folds"
            raise section.error(message, "otherwise")
        streets.append(street)
    return tuple(streets)


def _read_street(section: Section, declines: Sequence[Action], raises_once: bool) -> Street:
    name = section.value("name", default=f"street {section.key[-1]} bet")
    sizes = section.value("bets", store=lambda sizes: [stored(size) for size in sizes])
    by_name = {action.name: action for action in declines}
    decline = by_name[section.take("otherwise", one_of(by_name, "action"))]
    if decline != TAKING_BACK:
        return Street(name, decline, sizes, "raise {}x" if raises_once else "bet {}x", ends_the_betting=raises_once)
    if raises_once:
        raise section.error(
            'a bet that can be taken back is no raise, so it cannot go with raises = "once"', "otherwise"
        )
    if len(sizes) > 1:
        raise section.error("a bet that can be taken back is made before the deal, so it has one size", "bets")
    return Street(name, decline, sizes, "let it ride")


def check_ways_to_bet(section: Section, streets: Sequence[Street], most: int) -> None:
    ways = 1  # to finish the betting, counted from the last street back
    for street in reversed(streets):
        after_a_bet = 1 if street.ends_the_betting else ways
        after_declining = 1 if street.decline.folds else ways
        ways = len(street.sizes) * after_a_bet + after_declining
    if ways > most:
        raise section.error(f"there are {ways:,} ways to bet; the limit is {most:,}", "streets")


def street_readings(unit: str, streets: Sequence[Street], upcards: int = 0, hands: int = 1) -> Iterator[Reading]:
    staked = "the bets not taken back" if any(each.is_staked_early for each in streets) else "everything staked"
    base = f"{'one' if hands > 1 else 'the'} {unit}"
    answer = f"The house edge is a share of {base} alone. The element of risk counts {staked}."
    yield Reading("edge", "What is the house edge a share of?", answer, effect=ONLY_A_CONVENTION)
    answer = "In counting deals, cards shown together are unordered, and cards shown one after another are ordered."
    yield Reading("deals", "What counts as one deal?", answer, effect=ONLY_A_CONVENTION)
    yield sight_reading(f"the hole cards{', the upcard' if upcards else ''} and the board so far")
