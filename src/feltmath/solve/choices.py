"""How cards are chosen, as everything above the solver sees it. `Solution.card_choices` gives it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Dealt, Hands, Truths
from feltmath.model.conditions import Ending


@dataclass(frozen=True, eq=False)
class ChoiceValues:
    """What each choice of cards is worth in some rounds, exactly. The arrays are by [round, choice].

    The expected net result, in initial wagers, is `totals / (deals * scale)`.
    """

    cards: Hands
    is_allowed: Truths
    is_sensible: Truths  # whether it is allowed, and is not plainly matched or beaten by another
    totals: Counts
    best: Counts  # by round: the index of the optimal choice
    deals: int
    scale: int
    endings: Sequence[Ending]
    find_counts: Callable[[], Counts]  # gives the deals by [round, choice, ending]

    def value(self, round_index: int, choice: int) -> Fraction:
        return Fraction(int(self.totals[round_index, choice]), self.deals * self.scale)

    def regrets(self, chosen: Hands) -> NDArray[np.float64]:
        """Gives how far each round's own choice falls short of the best. Only the last division is inexact."""
        rounds = np.arange(len(chosen))
        taken = (self.cards == chosen[:, np.newaxis]).argmax(axis=1)
        return np.asarray(
            (self.totals[rounds, self.best] - self.totals[rounds, taken]) / float(self.deals * self.scale)
        )


class Departures(NamedTuple):
    """The hands that the best play sets in another way than the house way does, in groups that are set alike."""

    examples: Hands
    lines: Counts  # the line of the house way that fits each group
    house_fronts: Hands
    best_fronts: Hands | None  # None where that rests on the dealer's cards
    hands: Counts  # how many each group has; with the dealer's cards seen, every hand that can gain
    gains: Counts  # times `scale`, in initial wagers a round
    scale: int


class CardChoices(ABC):
    """In each method, `dealt` has the cards that the player has seen in some rounds."""

    @abstractmethod
    def choose(self, dealt: Dealt) -> Hands:
        """Gives the cards that the strategy chooses in each round."""

    @abstractmethod
    def values(self, dealt: Dealt) -> ChoiceValues:
        """Values every choice. It counts no more than these rounds need."""

    def departures(self) -> Departures | None:
        """Compares the best play with the dealer's house way. It gives None where there is no such thing."""
        return None
