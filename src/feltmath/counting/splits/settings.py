"""The 21 ways to set each of some hands."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, Strengths, Truths, lowest_card, upcard_ranks
from feltmath.counting.evaluator import evaluator_for
from feltmath.model.cards import DEUCE, RANKS
from feltmath.model.moves import BACK, FRONT
from feltmath.model.rankings import Ranking, strength_from

Entry = TypeVar("Entry", bound=np.generic)
Fronts = NDArray[np.int8]  # the place of a front hand among all 91, from 3-2 up to a pair of aces
NO_FRONT = -1
NO_RANK = len(RANKS)
ACE_RANK = len(RANKS) - 1

FRONTS_RISING = [(high, low) for high in range(len(RANKS)) for low in range(high)]
FRONTS_RISING += [(rank, rank) for rank in range(len(RANKS))]
FRONT_OF = np.full((len(RANKS) + 1, len(RANKS) + 1), NO_FRONT, np.int8)  # by its two ranks, in either order
for _front, (_high, _low) in enumerate(FRONTS_RISING):
    FRONT_OF[_high, _low] = FRONT_OF[_low, _high] = _front

_ONE, _OTHER = np.array(list(combinations(range(FRONT + BACK), FRONT))).T


@dataclass(frozen=True, eq=False)
class Settings:
    """Its arrays are by [hand, setting], unless they say otherwise."""

    ranking: Ranking
    hands: Hands
    ranks: NDArray[np.int8]  # by [hand, card], with the joker as an ace
    cards_in_front: Hands
    fronts: Fronts
    backs: Strengths

    @classmethod
    def of(cls, hands: Hands, ranking: Ranking) -> "Settings":
        cards, rest = np.empty((len(hands), FRONT + BACK), np.uint64), hands
        for place in range(FRONT + BACK):
            cards[:, place] = lowest_card(rest)
            rest = rest ^ cards[:, place]
        ranks = np.minimum(upcard_ranks(cards), ACE_RANK).astype(np.int8)
        in_front = cards[:, _ONE] | cards[:, _OTHER]
        backs = evaluator_for(ranking, BACK).strengths((hands[:, np.newaxis] ^ in_front).ravel())
        fronts = FRONT_OF[ranks[:, _ONE], ranks[:, _OTHER]]
        return cls(ranking, hands, ranks, in_front, fronts, backs.reshape(in_front.shape))

    @cached_property
    def is_fair(self) -> Truths:
        """Says whether the back outranks the front. Otherwise the setting is foul."""
        strengths = [
            strength_from(self.ranking.number("pair" if high == low else "high card"), (high + DEUCE, low + DEUCE))
            for high, low in FRONTS_RISING
        ]
        return np.asarray(self.backs >= np.array(strengths, np.uint32)[self.fronts])

    @cached_property
    def best_back_first(self) -> Counts:
        """Orders each hand's settings. Of two with the same back, the one with the better front comes first."""
        return np.argsort(-(self.backs.astype(np.int64) * len(FRONTS_RISING) + self.fronts), axis=1, kind="stable")

    @cached_property
    def is_sensible(self) -> Truths:
        """Says whether a setting is fair, and no other is as good both ways. Of several alike, one is kept."""
        fronts = np.take_along_axis(np.where(self.is_fair, self.fronts, NO_FRONT), self.best_back_first, axis=1)
        best_so_far = np.maximum.accumulate(fronts, axis=1)
        is_sensible = np.empty(fronts.shape, bool)
        np.put_along_axis(is_sensible, self.best_back_first, np.diff(best_so_far, axis=1, prepend=NO_FRONT) > 0, axis=1)
        return is_sensible


def picked(by_setting: NDArray[Entry], settings: Counts) -> NDArray[Entry]:
    """Gives each hand's entry for its own setting."""
    return by_setting[np.arange(len(settings)), settings]
