"""A schedule gives something for each hand: a pay, a prize, a bonus or a limit. This says which row a hand takes."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

from feltmath.model.cards import SUITS
from feltmath.model.clauses import Clause, atoms_in, views_in
from feltmath.model.deal import Pile, View
from feltmath.model.phrases import HandRange, Phrase, rank_span, strengths_in, whole_category
from feltmath.model.rankings import DEFAULT, Ranking, faces_in
from feltmath.model.thresholds import hand_name

Value = TypeVar("Value", covariant=True)

# The role of the schedule that a report's paytable id picks. Others are known by their keys in the rule file.
PAYTABLE = "paytable"
SIDE_BET = "side bet"  # the role of a side bet's paytable, while the main wager is solved for its sake
# Stands for the hand of a deal that is paid only by a wager's own hands, or that has no losing hand.
UNRANKED = HandRange("unranked", "unranked", 0, 0)


@dataclass(frozen=True)
class Rows:
    """The hands that a schedule names. Counts rest on these, and never on the pays."""

    ranking: Ranking
    phrases: tuple[Phrase, ...]  # best first
    has_default: bool = False
    named: tuple[tuple[str, Clause], ...] = ()  # the wager's own hands
    by_pay: tuple[str, ...] = ()  # only with own hands: every row, best paid first. A deal takes the first that fits.

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Gives the rows' names in the order in which they are printed."""
        return self.by_pay if self.by_pay else tuple(self.by_name)

    @cached_property
    def by_name(self) -> Mapping[str, Phrase]:
        return {phrase.name: phrase for phrase in self.phrases}

    @cached_property
    def ranked(self) -> "Rows":
        """Gives the same rows without the wager's own hands."""
        return replace(self, named=(), by_pay=())

    def own_row(self, hands: HandRange, suit: str | None = None) -> str | None:
        """Finds the narrowest row that fits in the hand's own category."""
        fitting = [row for row in self.phrases if row.hands.holds(hands) and row.suit in (None, suit)]
        if not fitting:
            return None
        return min(fitting, key=lambda row: (row.or_better, row.breadth, -row.hands.weakest)).name

    def row_for(self, hands: HandRange, also: Sequence[HandRange], suit: str | None = None) -> str | None:
        """Finds the row of a hand that ranks among `hands`, and whose cards also make each of `also`."""
        if own := self.own_row(hands, suit):
            return own
        bottom = whole_category(self.ranking, self.ranking.categories[0].name)
        made = [other for other in also if other.category != bottom.category]
        lower = [
            row
            for row in self.phrases
            if row.suit in (None, suit)
            and self.ranking.number(row.hands.category) < self.ranking.number(hands.category)
            and (row.or_better or any(map(row.hands.holds, made)))
        ]
        if lower:
            return max(lower, key=lambda row: (row.hands.weakest, row.or_better, bool(row.suit), -row.breadth)).name
        # Every hand satisfies its ranking's lowest row, unless a default takes that row's place.
        return DEFAULT if self.has_default else self.own_row(bottom)

    def sure_row(self, hands: HandRange, suit: str | None = None) -> str | None:
        """Finds the row of a hand whose other cards are of no help."""
        also = [whole_category(self.ranking, name) for name in self.ranking.category(hands.category).also]
        return self.row_for(hands, also, suit)


@dataclass(frozen=True)
class Schedule(Generic[Value]):
    rows: Rows
    values: Mapping[str, Value]  # by the name of each row, best first, and last any default


class HandClass(NamedTuple):
    """Hands that a wager's schedules all treat alike."""

    hands: HandRange
    rows: tuple[tuple[str, str | None], ...]  # each schedule's role, and the row that these hands take in it
    suit: str | None  # where one of those rows names it
    name: str

    def row(self, role: str) -> str | None:
        return dict(self.rows)[role]


def class_of(tables: Mapping[str, Rows], hands: HandRange, also: Sequence[HandRange], suit: str | None) -> HandClass:
    """Finds the row that some hands take in each of a wager's schedules. `tables` is by role."""
    rows = {role: table.row_for(hands, also, suit) for role, table in tables.items()}
    phrases = [tables[role].by_name[row] for role, row in rows.items() if row and row != DEFAULT]
    named_suit = suit if any(phrase.suit for phrase in phrases) else None
    name = f"{hands.name} in {named_suit}" if named_suit else hands.name
    for role, row in rows.items():
        if row != tables[role].sure_row(hands, suit):
            name += f" as {row}"
    return HandClass(hands, tuple(rows.items()), named_suit, name)


def piles_read(hand: View, rows: Rows) -> set[Pile]:
    """Gives the piles that decide which of these rows a deal takes."""
    views = [view for _, clause in rows.named for atom in atoms_in(clause) for view in views_in(atom)]
    if rows.phrases or not rows.named:
        views.append(hand)
    return {pile for view in views for pile in view.every_pile}


def in_order(phrases: Iterable[Phrase]) -> tuple[Phrase, ...]:
    """Sorts rows as a paytable is printed: best first, and spades first among suits."""

    def sort_key(row: Phrase) -> tuple[int, int, bool, int]:
        suit = SUITS.index(row.suit) if row.suit else -1
        return -row.hands.weakest, -row.hands.beyond, row.or_better, -suit

    return tuple(sorted(phrases, key=sort_key))


def in_order_of_worth(schedule: Schedule[Value], worth: Callable[[Value], Any]) -> Schedule[Value]:
    """Sorts a schedule that has hands of the wager's own, because of two rows that fit the better paid is taken."""
    rows = [*(name for name, _ in schedule.rows.named), *schedule.rows.by_name]  # a tie never rests on a file's order
    by_pay = tuple(sorted(rows, key=lambda row: worth(schedule.values[row]), reverse=True))
    in_order = (*by_pay, DEFAULT) if schedule.rows.has_default else by_pay
    return Schedule(replace(schedule.rows, by_pay=by_pay), {row: schedule.values[row] for row in in_order})


def ranges_of(ranking: Ranking, cards: int, tables: Iterable[Rows]) -> list[HandRange]:
    """Divides all hands of so many cards into ranges, weakest first: by category, and where a row starts or ends."""
    named = [phrase.hands for table in tables for phrase in table.phrases]
    ranges: list[HandRange] = []
    for category in reversed(ranking.possible(cards)):
        ranges += _cut(ranking, category, [each for each in named if each.category == category])
    return ranges


def _cut(ranking: Ranking, category: str, named: list[HandRange]) -> Iterator[HandRange]:
    whole = whole_category(ranking, category)
    ends = {end for hands in [whole, *named] for end in (hands.weakest, hands.beyond)}
    parts = list(pairwise(sorted(ends)))
    if len(parts) == 1:
        yield whole
        return
    names = {(hands.weakest, hands.beyond): hands.name for hands in named}
    unnamed = [part for part in parts if part not in names]
    for weakest, beyond in parts:
        name = names.get((weakest, beyond))
        if name is None:
            name = _name_between(ranking, category, weakest, beyond, is_the_rest=len(unnamed) == 1)
        yield HandRange(name, category, weakest, beyond)


def _name_between(ranking: Ranking, category: str, weakest: int, beyond: int, is_the_rest: bool) -> str:
    """Names a range that no row names. `is_the_rest` says that it is the only such range in its category."""
    rising = strengths_in(ranking, category)
    inside = rising[bisect_left(rising, weakest) : bisect_left(rising, beyond)]
    low, high = faces_in(inside[0])[0], faces_in(inside[-1])[0]
    of_those_ranks = [strength for strength in rising if low <= faces_in(strength)[0] <= high]
    if inside == of_those_ranks and (span := rank_span(category, low, high)):
        return span
    if is_the_rest:
        return f"other {category}"
    return f"{hand_name(ranking, inside[0])} to {hand_name(ranking, inside[-1])}"
