"""What the tests of a log found."""

from dataclasses import dataclass, field
from typing import NamedTuple

from feltmath.returns.spread.returns import Band
from feltmath.returns.tables import ReturnTable
from feltmath.tools.monitor.book import MAX_LISTED, Book

FROM_MONEY, FROM_OUTCOMES = "money", "outcomes"


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


@dataclass(frozen=True)
class Frequency:
    """How often one outcome came, against how often it should."""

    outcome: str
    observed: int
    expected: float
    p_value: float
    fits: bool


@dataclass(frozen=True)
class ShuffleTest:
    """One family of counts at one position. The figures are those of its least likely count."""

    family: str
    position: str
    counted: str
    observed: int
    expected: float
    p_value: float  # of that count, or of all of them together if that is smaller
    alarm_below: float
    detectable: float | None  # the excess, as a share of a typical count, that would be caught nine times in ten

    @property
    def fits(self) -> bool:
        return self.p_value >= self.alarm_below

    @property
    def words(self) -> str:
        counts = f"{self.counted} came {_times(self.observed)} where {self.expected:,.1f} are expected"
        return f"the shuffle, in {self.family} of {self.position}: {counts} (p = {self.p_value:.2g})"


@dataclass(frozen=True)
class StakeTest:
    """Whether some stakes won too often or too seldom. The figures are those of the least likely count."""

    stakes: str
    result: str
    rounds: int  # at those stakes
    observed: int
    expected: float
    p_value: float  # of that count, times the number of counts
    alarm_below: float

    @property
    def fits(self) -> bool:
        return self.p_value >= self.alarm_below

    @property
    def words(self) -> str:
        counts = f"{_times(self.observed)} in {self.rounds:,} rounds, where {self.expected:,.1f} are expected"
        return f"{self.stakes} had {self.result} {counts} (p = {self.p_value:.2g})"


@dataclass(frozen=True)
class Split:
    """The observed return is 1 plus these five, each per unit of the initial wager."""

    house_edge: float  # as the player sees it, so below 0
    choices: float | None  # None where the log cannot tell them from luck
    luck: float
    caps: float  # what caps and pays in money come to at the log's stakes, beyond what the exact table has
    mispayment: float
    luck_standard_error: float
    is_too_lucky: bool  # for players who see only what the rules show
    choices_are_the_least: bool  # where the log does not say on which street each bet was made


class Impossible(NamedTuple):
    """A line of the log that the rules do not allow."""

    line: int
    reason: str


@dataclass
class Impossibles:
    """Rounds that the rules do not allow."""

    rounds: int = 0
    listed: list[Impossible] = field(default_factory=list)  # the first MAX_LISTED

    def add(self, rounds: int, found: list[Impossible]) -> None:
        self.rounds += rounds
        room = MAX_LISTED - len(self.listed)
        self.listed += sorted(found)[:room]


@dataclass(frozen=True, kw_only=True)
class Findings:
    table: ReturnTable | None  # None where only the cards were tested
    rounds: int
    max_seats: int
    book: Book = field(default_factory=Book)
    impossible: Impossibles  # left out of every figure
    set_wrongly: Impossibles = field(default_factory=Impossibles)
    observed: float | None = None  # the return, with each round weighing the same
    observed_from: str | None = None
    band: Band | None = None  # where the return is tested
    frequencies: list[Frequency] = field(default_factory=list)
    is_replayed: bool = False
    shuffle: list[ShuffleTest] = field(default_factory=list)
    split: Split | None = None
    stakes: StakeTest | None = None  # where they vary
    not_checked: list[str] = field(default_factory=list)
