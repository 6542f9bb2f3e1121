"""A strategy's choices for one category of hand, and the deals that follow from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands
from feltmath.counting.showdown import TOTAL, WEIGHT, Showdown
from feltmath.wagers.actions import Action, Terms

DEPENDS = -1

Choices = NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class Decisions:
    actions: Sequence[Action]  # folding first
    choices: Choices  # for each cell of the category: a place in `actions`, or DEPENDS
    deals: Sequence[tuple[int, ...]]  # for each action: the deals that end in each of RESULTS
    choose: Callable[[Hands, Hands], Choices] | None = None  # for hands and upcards in cells that depend

    @cached_property
    def endings(self) -> list[tuple[Action, int, int]]:
        """Each action and result that happens, with its number of deals."""
        pairs = zip(self.actions, self.deals, strict=True)
        return [(action, result, count) for action, deals in pairs for result, count in enumerate(deals) if count]

    def moment(self, power: int) -> Fraction:
        """The sum over deals of the net result to a power."""
        return sum((action.nets[result] ** power * count for action, result, count in self.endings), Fraction())


class Strategy(Protocol):
    @property
    def name(self) -> str: ...

    def decide(self, showdown: Showdown, category: str, terms: Terms) -> Decisions: ...


def deals_by_action(
    showdown: Showdown,
    cells: Counts,
    choices: Choices,
    actions: int,
    rest: tuple[Counts, Counts, Choices] | None = None,
) -> list[tuple[int, ...]]:
    """Adds up the cells decided whole, and `rest`: the weights, outcomes and choices within the others."""
    deals = []
    for action in range(actions):
        totals = cells[WEIGHT : TOTAL.stop] @ (choices == action)
        if rest is not None:
            weights = rest[0] * (rest[2] == action)
            totals += [weights.sum(), *rest[1] @ weights]
        situations, *outcomes = totals.tolist()
        deals.append((*outcomes, situations * showdown.dealer_hands - sum(outcomes)))
    return deals
