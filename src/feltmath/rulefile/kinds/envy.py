"""Reads `envy` and `seats`, which side bets and progressives share."""

from collections.abc import Iterator, Mapping
from typing import Any

from feltmath.errors import unknown
from feltmath.model.cards import SUITS
from feltmath.model.deal import max_seats
from feltmath.model.game import Envy, Reading
from feltmath.model.schedules import Schedule
from feltmath.rulefile.kinds import common
from feltmath.rulefile.section import Section
from feltmath.rulefile.setting import Setting


def read_envy(section: Section, basics: common.Basics, setting: Setting, seats: int) -> Envy | None:
    """With `seats` left at 1, envy is worked out for as many players as a table can have."""
    most = max_seats(setting.piles, basics.hand.deck)
    if seats > most:
        raise section.error(f"one deck can serve at most {most} seats in this game", "seats")
    listed = section.section("envy", required=False)
    pays = {}
    for name in listed.table:
        row = common.row_called(name, basics.hand, basics.own_hands)
        if row in pays:
            raise listed.error(f"gives envy for {row} twice", name)
        pays[row] = listed.value(name)
    return Envy(pays, seats if seats > 1 else most) if pays else None


def check_envy(section: Section, envy: Envy | None, paytables: Mapping[str, Schedule[Any]]) -> None:
    """Refuses envy for a row that no paytable has, either as it is or in some suit."""
    rows = {row for paytable in paytables.values() for row in paytable.values}
    known = rows | {row.rpartition(" in ")[0] for row in rows if row.endswith(SUITS)}
    for row in envy.pays if envy else ():
        if row not in known:
            raise section.error(unknown("row", row, sorted(rows)), "envy", row)


def envy_readings(envy: Envy | None, currency: str, figure: str) -> Iterator[Reading]:
    if envy:
        answer = f"The house pays envy to each other player who made the wager: {envy.in_words(currency)}."
        effect = f"The headline {figure} is that of a player alone. It is also given for each size of table."
        yield Reading("envy", "Who pays envy, and to whom?", answer, "envy", effect=effect)
