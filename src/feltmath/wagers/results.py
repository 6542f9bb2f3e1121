"""A return table, and the measures that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import sqrt

from feltmath.notebook import ShownInNotebook
from feltmath.rules.model import Wager

FORFEIT = "forfeit"


@dataclass(frozen=True)
class Ending:
    """What the deals in a row have in common. Other people's labels are matched against it."""

    result: str  # one of actions.RESULTS, FOLD or FORFEIT
    category: str | None = None  # of the player's hand, where the pay rests on it
    size: Fraction | None = None  # of the Play wager, where the net result rests on it
    suit: str | None = None


@dataclass(frozen=True)
class Row:
    outcome: str
    net: Fraction  # per unit of the initial wager
    count: int
    total: int = field(repr=False)
    _ending: Ending = field(repr=False)

    @property
    def probability(self) -> Fraction:
        return Fraction(self.count, self.total)

    @property
    def contribution(self) -> Fraction:
        return self.net * self.probability


@dataclass(frozen=True)
class Cap:
    max_payout: Fraction
    stake: Fraction | None  # the one that the table is for; None means a stake too small to be capped
    bites_above: Fraction | None
    expected_values: Mapping[Fraction, Fraction]  # by stake


@dataclass(frozen=True, kw_only=True)
class Result(ShownInNotebook):
    """One wager under one paytable. Every amount is per unit of the initial wager."""

    wager: str
    paytable: str
    total: int
    rows: tuple[Row, ...] = field(repr=False)
    strategy: str | None = None  # where the table rests on one
    actions: Mapping[str, Fraction] = field(default_factory=dict, repr=False)  # how often each is taken
    average_wager: Fraction = field(default=Fraction(1), repr=False)
    cap: Cap | None = field(default=None, repr=False)
    _rules: Wager = field(repr=False, compare=False)

    @cached_property
    def expected_value(self) -> Fraction:
        return sum((row.net * row.count for row in self.rows), Fraction()) / self.total

    @property
    def house_edge(self) -> Fraction:
        return -self.expected_value

    @property
    def element_of_risk(self) -> Fraction:
        """The house edge per unit of all money wagered."""
        return self.house_edge / self.average_wager

    @property
    def return_to_player(self) -> Fraction:
        return 1 + self.expected_value

    @cached_property
    def variance(self) -> Fraction:
        return sum((row.net**2 * row.count for row in self.rows), Fraction()) / self.total - self.expected_value**2

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)

    @property
    def hit_rate(self) -> Fraction:
        return Fraction(sum(row.count for row in self.rows if row.net > 0), self.total)

    @property
    def push_rate(self) -> Fraction:
        return Fraction(sum(row.count for row in self.rows if row.net == 0), self.total)

    @property
    def fold_rate(self) -> Fraction:
        return self.actions.get("fold", Fraction(0))

    @property
    def top_award(self) -> Fraction:
        """The largest net win."""
        return max(row.net for row in self.rows if row.count)

    @property
    def top_award_odds(self) -> Fraction:
        """N, where the largest net win comes 1 time in N."""
        top = self.top_award
        return Fraction(self.total, sum(row.count for row in self.rows if row.net == top))
