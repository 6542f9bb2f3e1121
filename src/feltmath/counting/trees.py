"""What a counter answers with: for everything that the player can see, how many deals end each way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import factorial
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _lines
from feltmath.counting.arrays import Counts, Dealt, Hands, Strengths, Values
from feltmath.model.conditions import Ending
from feltmath.model.schedules import HandClass


@dataclass(frozen=True, eq=False)
class TreeSituations:
    """What the player can see on one street. Each situation is a column, and stands for all that are just like it."""

    counts: Counts  # by [ending, situation]: the deals that follow from seeing it
    strengths: Strengths  # of the wager's cards that are seen so far
    upcard_ranks: Counts | None = None  # 0 for a deuce; None unless the dealer shows just one card
    hands: Hands | None = None  # the very cards, unless a situation stands for hands of several suit classes
    upcards: Hands | None = None
    # These two are given where the player has several hands, which one strength cannot describe.
    examples: Dealt | None = None  # one way to see each situation, pile by pile
    endings: Sequence[Ending] = ()

    @property
    def occurs(self) -> NDArray[np.bool_]:
        return np.asarray(self.counts.any(axis=0))


@dataclass(frozen=True, eq=False)
class Step:
    """The cards that are shown between one street and the next, taken one at a time."""

    # For each card shown, by [card that can come, situation]: the situation that it makes.
    successors: Sequence[NDArray[np.int32]]
    situations_after: Sequence[int]

    def back(self, values: Values) -> Values:
        """Gives each earlier situation the sum of the values of the later situations that it can become."""
        for successors in reversed(self.successors):
            values = sum(values[..., one_card] for one_card in successors)  # type: ignore[assignment]
        return values // self._orders

    def forward(self, weights: Counts) -> Counts:
        """Turns the ways to reach each earlier situation into the ways to reach each later one."""
        for successors, situations in zip(self.successors, self.situations_after, strict=True):
            reached = np.flatnonzero(weights)
            onward = np.zeros(situations, np.int64)
            np.add.at(onward, successors[:, reached].ravel(), np.tile(weights[reached], len(successors)))
            weights = onward
        return weights // self._orders

    @property
    def _orders(self) -> int:
        """Counts the orders in which the cards can come. They are shown together, so those are all one deal."""
        return factorial(len(self.successors))


@dataclass(frozen=True, eq=False)
class ListedStep:
    """The way from one street to the next, as a list of the situations that each can become."""

    starts: Counts  # for each earlier situation: where its part of the list starts. None is empty.
    later: NDArray[np.int32]
    ways: NDArray[np.int32]  # to become that later situation
    situations_after: int

    def back(self, values: Values) -> Values:
        if values.dtype != np.int64:  # they are Python's own integers
            return np.asarray(np.add.reduceat(values[..., self.later] * self.ways, self.starts, axis=-1))
        by_situation = np.ascontiguousarray(values.T).reshape(self.situations_after, -1)
        earlier = np.zeros((len(self.starts), by_situation.shape[1]), np.int64)
        _lines.add_back(by_situation, self.starts, self.later, self.ways, earlier)
        return earlier.T.reshape(*values.shape[:-1], -1)

    def forward(self, weights: Counts) -> Counts:
        onward = np.zeros(self.situations_after, np.int64)
        _lines.add_forward(weights, self.starts, self.later, self.ways, onward)
        return onward


class Bounds(NamedTuple):
    """The least and the most deals that end each way, by [ending, group].

    The last ending is left out: it has the rest of `deals`.
    """

    deals: int  # that follow from any one situation
    least: Values
    most: Values


class Groups(Protocol):
    """The situations of a first street that has too many to list, in groups that each have their total counts.

    Most groups can be decided whole. The others are opened, into a tree whose situations are exact.
    """

    @property
    def bounds(self) -> Bounds:
        """Gives bounds on the counts of each group's situations."""

    @property
    def overall(self) -> Bounds:
        """Gives those bounds for all the groups taken as one, as Python's own integers."""

    def by_counts(self, groups: Counts) -> "Opened":
        """Opens some groups, with a situation for each different set of counts."""

    def can_list(self, groups: Counts) -> bool:
        """Says whether some groups hold few enough suit classes for `by_cards`."""

    def by_cards(self, groups: Counts) -> "Opened":
        """Opens some groups, with a situation for each suit class."""

    def of(self, dealt: Dealt) -> "Tree":
        """Builds a tree with a situation for each of the given rounds."""


@dataclass(frozen=True, eq=False)
class Tree:
    """Deals that can be played without regard to any others. A wager with no decision has one situation: nothing."""

    endings: tuple[Ending, ...]
    weights: Counts  # the ways to reach each situation of the first street
    streets: Sequence[TreeSituations]
    steps: Sequence[Step | ListedStep] = ()  # from each street to the next
    hand: HandClass | None = None  # where the first street shows which it is
    groups: Groups | None = None

    @cached_property
    def deals(self) -> list[int]:
        """Counts the deals that have each ending."""
        return [int(deals) for deals in self.streets[0].counts @ self.weights]


class Opened(NamedTuple):
    """Some groups, opened into a tree of their situations."""

    tree: Tree
    owners: Counts  # the group of each situation, rising
