"""A ranking's lookup tables, built on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from feltmath.counting import _flushes, _hands, _poker, _three_card
from feltmath.counting.arrays import Counts, Hands, Strengths, Tables
from feltmath.rules.model import Wager
from feltmath.rules.rankings import Ranking

KERNELS: dict[str, Callable[[int, bool, int], Tables]] = {
    "poker": _poker.poker_tables,
    "flush": _flushes.flush_tables,
    "straight-flush": _flushes.straight_flush_tables,
    "three-card": _three_card.three_card_tables,
}


@dataclass(frozen=True, eq=False)
class Evaluator:
    ranking: Ranking
    cards: int
    tables: Tables

    def strengths(self, hands: Hands) -> Strengths:
        strengths = np.empty(len(hands), np.uint32)
        _hands.rank_hands(self.tables, hands, strengths)
        return strengths

    def places(self, hands: Hands) -> Counts:
        """Of the hands' strengths in `every_strength`."""
        return self._renumbered.strengths(hands).astype(np.int64)

    @cached_property
    def _renumbered(self) -> "Evaluator":
        return Evaluator(self.ranking, self.cards, _hands.renumbered(self.tables, self.every_strength))

    @cached_property
    def every_strength(self) -> Strengths:
        """Rising. Complete and without extras for the hands that a showdown can have."""
        listed = np.frombuffer(_hands.strengths_in(self.tables, self.cards), np.uint32)
        rising = np.sort(listed[listed > 0])
        return np.append(rising[:-1][rising[:-1] != rising[1:]], rising[-1])


def evaluator_for(ranking: Ranking, cards: int, ace_low: bool = True, rows: frozenset[str] | None = None) -> Evaluator:
    """With `rows`, a hand takes the best of those categories that it satisfies, or strength 0."""
    allowed = sum(1 << ranking.number(each.name) for each in ranking.categories if rows is None or each.name in rows)
    return _evaluator(ranking, cards, ace_low, allowed)


def paying_evaluator(wager: Wager, paytable: str) -> Evaluator:
    return evaluator_for(wager.ranking, wager.cards, wager.ace_low, frozenset(wager.paytables[paytable]))


@lru_cache(maxsize=32)
def _evaluator(ranking: Ranking, cards: int, ace_low: bool, allowed: int) -> Evaluator:
    return Evaluator(ranking, cards, KERNELS[ranking.name](cards, ace_low, allowed))
