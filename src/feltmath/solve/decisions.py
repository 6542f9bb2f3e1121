"""What a strategy is, and what it answers with."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.board_situations import BoardSituations
from feltmath.counting.trees import TreeSituations
from feltmath.model.bets import Action, History
from feltmath.model.game import Wager
from feltmath.model.house_ways import HouseWay
from feltmath.model.strategies import OPTIMAL

DEPENDS = -1  # the choice for a group of situations that are not all played alike

Choices = NDArray[np.int16]
Seen = TreeSituations | BoardSituations


class Decision(NamedTuple):
    """What is done at one point in the betting."""

    actions: tuple[Action, ...]
    choices: Choices  # for each situation: an index into `actions`, or DEPENDS
    for_all: int | None = None  # where every situation is known to have this one choice

    def among(self, actions: Sequence[Action]) -> Choices:
        """Gives the same choices, as indexes into a longer list of actions."""
        indexes = [actions.index(action) for action in self.actions]
        return np.array([*indexes, DEPENDS], np.int16)[self.choices]  # DEPENDS, being -1, reads the last


def actions_in(decisions: Sequence[Decision]) -> tuple[Action, ...]:
    """Gives every action of some decisions once, by rising size."""
    every_action = {action for decision in decisions for action in decision.actions}
    return tuple(sorted(every_action, key=lambda action: action.size))


Policy = Callable[[History], Decision]


@dataclass(frozen=True, eq=False)
class DecisionPoint:
    """What the player may do after some betting."""

    wager: Wager
    history: History
    actions: tuple[Action, ...]  # declining first, and then by rising size
    least: Fraction  # the limits on the size, which can rest on the hand
    most: Fraction


@dataclass(frozen=True)
class Optimal:
    """The strategy that takes the action of greatest value. Each solver finds it by backward induction."""

    name = OPTIMAL


class Stated(ABC):
    """A way of playing that goes by what is seen, and needs no values.

    To add one, write a subclass, and name it in `strategy_for` in solve/strategies.py.
    """

    name: str
    reads_cards: ClassVar[bool]  # whether it can tell apart hands that differ only in cards which do not play

    @abstractmethod
    def decide(self, seen: Seen, point: DecisionPoint) -> Decision:
        """Chooses an action for each situation.

        It may answer DEPENDS only where it needs the cards, and `seen` has groups of hands instead.
        """


@dataclass(frozen=True)
class ByHouseWay:
    """The strategy of a Pai Gow player who follows a house way."""

    name: str
    lines: HouseWay


BettingStrategy = Optimal | Stated
Strategy = BettingStrategy | ByHouseWay
