"""The keys that every kind of wager has."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from feltmath.errors import OptionError, unknown
from feltmath.rules.amounts import read_pay, stored
from feltmath.rules.rankings import DEFAULT, RANKINGS, Ranking, check_size
from feltmath.rules.section import Section, one_of, read_name, read_switch

Table = TypeVar("Table")

COMMON_KEYS = ["kind", "name", "ranking", "ace_low", "pays", "paytables"]
MOST_PAYTABLES = 5000


def read_common(section: Section, cards: int, pays: str = "to 1") -> dict[str, Any]:
    name = section.take("name", read_name, section.key[-1])
    ranking = RANKINGS[section.take("ranking", one_of(RANKINGS, "ranking"))]
    try:
        check_size(ranking, cards)
    except OptionError as error:
        raise section.error(f"{error}; see cards", "ranking") from None
    if "ace_low" in section.table and not ranking.has_ace_switch:
        raise section.error(f"does not apply to the {ranking.name} ranking", "ace_low")
    return {
        "id": section.key[-1],
        "name": name,
        "ranking": ranking,
        "cards": cards,
        "ace_low": section.take("ace_low", read_switch, True) if ranking.has_ace_switch else True,
        "for_one": section.take("pays", one_of(["to 1", "for 1"]), pays) == "for 1",
    }


def read_paytables(section: Section, read: Callable[[Section], Table]) -> dict[str, Table]:
    paytables = section.section("paytables")
    return {table: read(paytables.section(table)) for table in paytables.ids(MOST_PAYTABLES)}


def hand_rows(section: Section, ranking: Ranking, cards: int, default: bool = False) -> list[str]:
    """The hands that a table names, best first."""
    possible = ranking.possible(cards) + [DEFAULT] * default
    for name in section.table:
        if name not in possible:
            if any(name == category.name for category in ranking.categories):
                raise section.error(f"cannot occur in a hand of {cards} cards", name)
            raise section.error(unknown("hand", name, possible), name)
    return [name for name in possible if name in section.table]


def read_pays(section: Section, rows: list[str], for_one: bool) -> dict[str, Fraction]:
    return {
        row: section.take(row, lambda pay: read_pay(pay, for_one), store=lambda net: stored_pay(net, for_one))
        for row in rows
    }


def stored_pay(net: Fraction, for_one: bool) -> int | str:
    return stored(net + for_one) if net + for_one >= 0 else f"{stored(net + 1)} for 1"
