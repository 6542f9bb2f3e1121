"""What a wager can ask of the cards, to name a hand of its own. A clause is data, and can put itself into words.

To add one, define it here and add it to `Atom`. List its key under HAND_TESTS in rulefile/keys.py, and read it in
rulefile/named_hands.py. Then teach it to the engine in counting/clauses.py and, independently, to the recount in
recount/side_bets/evaluator.py.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from feltmath.model.amounts import in_a_list
from feltmath.model.cards import face_name
from feltmath.model.deal import Contest, View
from feltmath.model.phrases import Phrase

SUIT, COLOUR, RANK = "suit", "colour", "rank"


@dataclass(frozen=True)
class Is:
    """The hand satisfies a paytable's row."""

    view: View
    phrase: Phrase

    @property
    def words(self) -> str:
        natural = ", with no card used as a wild card" if self.view.deck.is_natural else ""
        return f"{self.view.words} make {self.phrase.name}{natural}"


@dataclass(frozen=True)
class AtLeast:
    """At least `count` of the cards are among a given set."""

    view: View
    among: frozenset[int]
    count: int
    named: str = field(compare=False)  # those cards, in words

    @property
    def words(self) -> str:
        if 1 < self.count == len(self.among) and not self.view.deck.is_a_shoe:
            return f"{self.view.words} include every card that is {self.named}"
        if self.count == self.view.cards:
            verb = "are all" if self.count > 1 else "is"
            return f"{self.view.words} {verb} {self.named}"
        verb = "is" if self.count == 1 else "are"
        return f"at least {self.count} of {self.view.words} {verb} {self.named}"


@dataclass(frozen=True)
class Same:
    """All the cards have one suit, one colour or one rank."""

    view: View
    what: str  # SUIT, COLOUR or RANK

    @property
    def words(self) -> str:
        return f"{self.view.words} are all of one {self.what}"


@dataclass(frozen=True)
class SuitLengths:
    """The longest suits have exactly these lengths."""

    view: View
    lengths: tuple[int, ...]  # of the longest suits, longest first

    @property
    def words(self) -> str:
        suits = "suit has" if len(self.lengths) == 1 else "suits have"
        return f"in {self.view.words} the longest {suits} exactly {in_a_list(list(map(str, self.lengths)))} cards"


@dataclass(frozen=True)
class Run:
    """So many of the cards have consecutive ranks. The ace lies where the ranking has it, and wild cards fill gaps."""

    view: View
    length: int

    @property
    def words(self) -> str:
        with_a_low_ace = self.view.ranking.runs(self.length, self.view.ace_low)
        ace = "high only" if with_a_low_ace == self.view.ranking.runs(self.length, ace_low=False) else "high or low"
        return f"{self.view.words} include {self.length} of consecutive ranks, with the ace {ace}"


@dataclass(frozen=True)
class Kicker:
    """The hand is of this category, and the best card that plays beside its sets has one of these ranks."""

    view: View
    category: str
    faces: frozenset[int]

    @property
    def words(self) -> str:
        return f"the kicker of that {self.category} is {in_a_list(list(map(face_name, sorted(self.faces))), 'or')}"


@dataclass(frozen=True)
class Matches:
    """At least `count` of the cards have the suit, colour or rank of some card in `other`."""

    view: View
    other: View
    what: str  # SUIT, COLOUR or RANK
    count: int

    @property
    def words(self) -> str:
        target = self.other.words if self.other.cards == 1 else f"one of {self.other.words}"
        verb = "has" if self.count == 1 else "have"
        return f"at least {self.count} of {self.view.words} {verb} the {self.what} of {target}"


@dataclass(frozen=True)
class Compares:
    """The player's hand has this result against the dealer's."""

    contest: Contest
    result: str  # WIN, TIE or LOSE

    @property
    def words(self) -> str:
        verb = {"win": "beats", "tie": "ties with", "lose": "loses to"}[self.result]
        return f"the player's hand {verb} the dealer's, whether or not the dealer qualifies"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Clause", ...]

    @property
    def words(self) -> str:
        return ", and ".join(map(_bracketed, self.parts))


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Clause", ...]

    @property
    def words(self) -> str:
        return ", or ".join(map(_bracketed, self.parts))


@dataclass(frozen=True)
class Not:
    part: "Clause"

    @property
    def words(self) -> str:
        return f"it is not so that {_bracketed(self.part)}"


Atom = Is | AtLeast | Same | SuitLengths | Run | Kicker | Matches | Compares
Clause = Atom | AllOf | AnyOf | Not


def _bracketed(clause: Clause) -> str:
    return f"({clause.words})" if isinstance(clause, AllOf | AnyOf) else clause.words


def atoms_in(clause: Clause) -> Iterator[Atom]:
    if isinstance(clause, AllOf | AnyOf):
        for part in clause.parts:
            yield from atoms_in(part)
    elif isinstance(clause, Not):
        yield from atoms_in(clause.part)
    else:
        yield clause


def views_in(atom: Atom) -> tuple[View, ...]:
    if isinstance(atom, Compares):
        return (atom.contest.losing_hand(atom.contest.ranking, atom.contest.ace_low),)
    if isinstance(atom, Matches):
        return (atom.view, atom.other)
    return (atom.view,)


def is_only_natural_or_wild(clause: Clause) -> bool:
    """Says whether a clause is a row such as "natural flush" or "wild flush", which one reading explains."""
    match clause:
        case Is(view) | AllOf((Is(), Not(Is(view)))):
            return view.deck.is_natural
    return False
