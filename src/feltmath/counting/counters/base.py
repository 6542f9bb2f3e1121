"""The question that a wager asks of the deck, and what a counter must do to answer it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from feltmath.counting.arrays import Counts, Dealt, Hands
from feltmath.counting.classifier import RowsByRole
from feltmath.counting.trees import Tree
from feltmath.model.conditions import Ending
from feltmath.model.deal import Pile, View
from feltmath.model.thresholds import Threshold
from feltmath.workers import Workers

if TYPE_CHECKING:
    from feltmath.counting.boards.tree import BoardTree


class Question(NamedTuple):
    """What a wager asks of the deck.

    It holds no pay and no bet size, so one answer serves every paytable that names the same hands.
    """

    hand: View
    tables: RowsByRole
    streets: int = 0
    dealer: View | None = None
    qualifier: Threshold | None = None
    compares_when_missed: bool = False
    lines: tuple[View, ...] = ()  # where the player has several hands

    @property
    def is_usual(self) -> bool:
        """Says whether its ranking is built in and its rows are all phrases, as the tuned kernels need."""
        return self.hand.ranking.is_built_in and not any(rows.named for _, rows in self.tables)

    @property
    def is_one_showdown(self) -> bool:
        """Says whether the player decides once, on a whole hand, against a dealer's own hand."""
        if not self.dealer or self.streets != 1:
            return False
        return self.hand.cards_seen(0) == self.hand.cards and not set(self.hand.piles) & set(self.dealer.piles)

    @property
    def upcards(self) -> int:
        return sum(pile.cards for pile in self.dealer.piles if pile.is_an_upcard) if self.dealer else 0


class Unable(NamedTuple):
    """A counter's refusal of a question that has its shape."""

    reason: str  # finishes the sentence "feltmath cannot count ..."
    key: str  # of the rule that asks for it


def in_words(seconds: float) -> str:
    for unit, length in (("years", 365 * 86_400), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} seconds" if seconds >= 2 else "a second"


class InATree(NamedTuple):
    """Those of some rounds that belong to one of a counter's trees."""

    tree: int  # its index among the counter's
    rounds: Counts  # their indexes among all the rounds
    situations: Counts  # as that tree numbers them


class AtATable(NamedTuple):
    """Some seats' hands, counted again with all the cards that those seats can see taken out of the deck."""

    tree: int  # the index of the counter's own tree that these hands belong to
    seats: Counts | slice
    informed: Tree  # which has a first situation for each seat
    # For each street and each situation of that tree: the situation in the counter's own tree.
    blind_situations: Sequence[Counts]


class CountedHand(NamedTuple):
    """One hand on a whole board, with the dealer's hands that end each way."""

    hole: int
    board: int
    upcards: int
    deals: Mapping[Ending, int]


class Counter(ABC):
    """One method of counting, which answers the questions of one shape.

    To count a new shape of round, add a subclass and list it in counters/__init__.py. Nothing else in the engine
    changes. The audit also needs a second algorithm in feltmath.recount.
    """

    trees: Sequence[Tree] = ()  # together they hold every deal once; the best hands come first
    board: "BoardTree | None" = None  # takes the place of the trees where the counts are too many to hold
    why_it_is_slow: ClassVar[str] = "there are too many different hands to list"
    is_general: ClassVar[bool] = False  # whether it is only for the questions that no tuned counter can answer
    can_take_cards_out: ClassVar[bool] = False  # whether it has `at_a_table`

    @staticmethod
    @abstractmethod
    def seconds_for(question: Question) -> float | Unable | None:
        """Estimates the time that it would take on one core. Gives None for a question of quite another shape."""

    @abstractmethod
    def __init__(self, question: Question, workers: Workers) -> None: ...

    def examples(self) -> Iterator[dict[Pile, tuple[int, ...]]]:
        """Gives a real deal for each different thing that it met, where it keeps any."""
        return iter(())

    def sample_of_hands(self, random: Random) -> Iterator[CountedHand]:
        """Gives the audit some of the very counts that are streamed to the solver, where any are."""
        return iter(())

    def locate(self, street: int, dealt: Dealt) -> Counts:
        """Finds the situation that each round shows on a street. They are numbered through all the trees in turn."""
        raise NotImplementedError("only a counter of decisions, whose trees are held, has numbered situations")

    def at_a_table(self, hands: Hands, shown: Hands, slipped: Hands) -> Iterator[AtATable]:
        """Counts again for seats that share their `hands`, which are by [deal, seat].

        `shown` are the cards that the rules show to all, and `slipped` are more of the dealer's.
        """
        raise NotImplementedError("this counter cannot take cards out of the deck")

    def by_tree(self, street: int, situations: Counts) -> Iterator[InATree]:
        """Sorts some located rounds into the trees that hold them."""
        starts = [0, *accumulate(len(tree.streets[street].strengths) for tree in self.trees)]
        owners = np.searchsorted(starts, situations, side="right") - 1
        for owner in np.flatnonzero(np.bincount(owners)).tolist():
            rounds = np.flatnonzero(owners == owner)
            yield InATree(owner, rounds, situations[rounds] - starts[owner])
