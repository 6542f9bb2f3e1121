"""Reads the house ways of a Pai Gow wager. Whether one sets every hand is found when the hands are counted."""

from collections.abc import Iterable

from feltmath.errors import RuleError
from feltmath.model.house_ways import BEST, FRONTS, HOLDINGS, HOUSE_WAY, HouseWay, HouseWayLine
from feltmath.model.moves import BACK, FRONT
from feltmath.model.rankings import squashed
from feltmath.model.strategies import OPTIMAL, spell_faces
from feltmath.rulefile.section import Section
from feltmath.rulefile.values import as_a_list, one_of


def read_house_ways(listed: Section) -> dict[str, HouseWay]:
    def read(name: str) -> HouseWay:
        if squashed(name) in map(squashed, (OPTIMAL, BEST, HOUSE_WAY)):
            raise listed.error("is the name of a strategy that every such game has; choose another", name)
        lines: list[HouseWayLine] = []
        for section in listed.sections(name):
            line = _read_line(section)
            if all(any(each.covers(line, holding) for each in lines) for holding in line.holdings or HOLDINGS):
                raise section.error("is never reached, since earlier lines set all its hands; move it above them")
            lines.append(line)
        return tuple(lines)

    house_ways = listed.read_each(read)
    listed.stop_at_any_mistake()
    return house_ways


def _read_line(line: Section) -> HouseWayLine:
    def some_of(key: str, choices: Iterable[str]) -> tuple[str, ...]:
        def read(value: object) -> tuple[str, ...]:
            if not (names := as_a_list(value)):
                raise RuleError("is an empty list")
            return tuple(map(one_of(choices, key), names))

        return line.take(key, read, store=list)

    holdings = some_of("holding", HOLDINGS) if "holding" in line.table else ()
    for holding in holdings:
        _refuse_what_the_holding_lacks(line, holding)
    return HouseWayLine(
        holdings=holdings,
        rank=line.optional_value("rank", store=spell_faces),
        second_rank=line.optional_value("second_rank", store=spell_faces),
        best_single=line.optional_value("best_single", store=spell_faces),
        second_single=line.optional_value("second_single", store=spell_faces),
        can_make=line.optional_value("can_make"),
        has_joker=line.optional_value("has_joker"),
        fronts=some_of("front", FRONTS),
    )


def _refuse_what_the_holding_lacks(line: Section, holding: str) -> None:
    """A line that asks about a set or a single that is never there would silently fit no hand."""
    sets = max(map(len, HOLDINGS[holding]))
    singles = FRONT + BACK - min(map(sum, HOLDINGS[holding]))
    lacking = {
        "rank": sets < 1 and "no set; its highest card is best_single",
        "second_rank": sets < 2 and "no second set",
        "best_single": singles < 1 and "no single",
        "second_single": singles < 2 and "no second single",
    }
    for key, what in lacking.items():
        if what and key in line.table:
            raise line.error(f"a hand with {holding} has {what}", key)
