"""The parts of a chart that a person can play a street from."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from feltmath.counting.arrays import Counts
from feltmath.model.amounts import spell
from feltmath.model.bets import Action, History, staked_in

Span = tuple[int | None, int | None]  # the least and the most; None where there is no limit


class Feature(NamedTuple):
    """Something about the cards by which a chart tells its rows apart."""

    title: str
    values: Counts  # for each situation
    meaning: str
    words: dict[int, str] | None = None  # where a value is shown as a word


@dataclass(frozen=True)
class ChartRow:
    hands: tuple[str, ...]  # what is made so far, weakest first
    spans: dict[str, Span]  # by the title of each feature that matters here
    actions: tuple[Action, ...]  # for each column
    only: tuple[str, ...] = ()  # the rank sets that it is for, if not for all
    but: tuple[str, ...] = ()  # the rank sets that have a row of their own
    share: Fraction = Fraction(1)  # of its hands, those for which these actions are the best


@dataclass(frozen=True)
class StreetChart:
    street: str
    cards: int
    features: list[Feature]  # those that some row uses
    columns: list[tuple[str, list[History]]]  # a title, and the earlier bets that it is for
    rows: list[ChartRow]  # best hands first
    is_exact: bool = True  # if not, it was fitted, and its rows' shares are not known


def narrowed(own: Span | None, outer: Span) -> Span:
    """Fills the open ends of a row's own span from `outer`. Its own limits came from later splits, so are tighter."""
    least, most = own or outer
    if least is None:
        least = outer[0]
    if most is None:
        most = outer[1]
    return least, most


def column_titles(columns: list[list[History]]) -> list[str]:
    """Titles each column by the amount staked so far, or by the bets themselves if their order matters too."""
    if len(columns) == 1:
        return ["Action"]
    totals = [sorted(set(map(staked_in, column))) for column in columns]
    no_total_is_shared = sum(map(len, totals)) == len(set().union(*totals))
    if no_total_is_shared:
        return ["Staked " + " or ".join(f"{spell(total)}x" for total in own) for own in totals]
    return titled_by_their_bets(columns)


def titled_by_their_bets(columns: list[list[History]]) -> list[str]:
    return ["After " + " or ".join(map(_sizes_in, column)) for column in columns] if len(columns) > 1 else ["Action"]


def _sizes_in(history: History) -> str:
    return ",".join(spell(action.size) for action in history)
