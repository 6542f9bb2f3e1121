"""The limits that a user sets on a wager's return and top award, and the tables that break them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from feltmath.model.amounts import rounded
from feltmath.returns.tables import ReturnTable

EVERY_WAGER = ""


class Limit(NamedTuple):
    name: str  # min_return, max_return or max_top_odds
    wager: str
    value: Fraction


def limits_on(wager: str, limits: Iterable[Limit]) -> dict[str, Fraction]:
    """Gives a wager's limits by name. Its own limit takes the place of the one for every wager."""
    general = {limit.name: limit.value for limit in limits if limit.wager == EVERY_WAGER}
    return general | {limit.name: limit.value for limit in limits if limit.wager == wager}


def breaches_of(table: ReturnTable, every_limit: Iterable[Limit]) -> Iterator[str]:
    """A return that was solved numerically must keep to a limit by more than its error."""
    limits = limits_on(table.wager.id, every_limit)
    by_size = table.returns_by_table_size
    error = table.progressive.error if table.progressive else 0
    doubt = f", give or take {_percent(error)}," if error else ""
    if "min_return" in limits and by_size[1] - error < (least := limits["min_return"]):
        yield f"{_title(table)}: return {_percent(by_size[1])}{doubt} is below the least allowed, {_percent(least)}"
    for players, long_run in by_size.items():
        if "max_return" in limits and long_run + error > (most := limits["max_return"]):
            found = f"return {_percent(long_run)}{doubt}"
            yield f"{_title(table, players)}: {found} is above the greatest allowed, {_percent(most)}"
    if "max_top_odds" in limits and table.top_award_odds > limits["max_top_odds"]:
        found, allowed = (rounded(odds, 1, grouped=True) for odds in (table.top_award_odds, limits["max_top_odds"]))
        yield f"{_title(table)}: top award at 1 in {found} is above the longest allowed, 1 in {allowed}"


def _percent(rate: Fraction | int) -> str:
    return f"{rounded(100 * rate, 4)}%"


def varies_with_the_stake(table: ReturnTable) -> bool:
    wager = table.wager
    has_several_stakes = wager.jackpot is not None and len(wager.jackpot.stakes) > 1
    return has_several_stakes or bool(wager.envy and not wager.jackpot) or wager.rests_on_the_stake(table.paytable)


def _title(table: ReturnTable, players: int = 1) -> str:
    wager = table.wager
    parts = [wager.id, f"paytable {table.paytable}"]
    if wager.stake and varies_with_the_stake(table):
        parts.append(f"at a stake of {wager.money(wager.stake)}")
    if players > 1:
        parts.append(f"with envy from a table of {players}")
    return ", ".join(parts)
