"""Sorts what the dealer can show into a few sorts, as a person would: by its category, and its top rank."""

from dataclasses import dataclass

import numpy as np

from feltmath.counting.arrays import Counts, Hands, Strengths, faces_of, upcard_ranks
from feltmath.counting.evaluator import evaluator_for
from feltmath.counting.listing import listed_hands
from feltmath.model.cards import ACE, DEUCE, TOP_ACE
from feltmath.model.rankings import CATEGORY_SHIFT, Ranking, strength_from

BY_RANK = ("high card", "pair")  # under a poker ranking


def first_of_each_sort(ranking: Ranking, strengths: Strengths, qualifier: int) -> Counts:
    """Gives the index at which each sort starts, among some rising strengths. The qualifier starts a sort too."""
    categories = strengths >> CATEGORY_SHIFT
    is_by_rank = ranking.by_length | np.isin(
        categories, [ranking.number(name) for name in BY_RANK if ranking.has(name)]
    )
    top_ranks = np.where(is_by_rank, faces_of(strengths)[:, 0], 0)
    marks = np.stack([categories, top_ranks, strengths >= qualifier])
    return np.flatnonzero(np.append(True, (marks[:, 1:] != marks[:, :-1]).any(axis=0)))


@dataclass(frozen=True, eq=False)
class Upcards:
    """The sorts of upcards that a dealer who shows so many cards can have."""

    ranking: Ranking
    cards: int
    strengths: Strengths  # every one that so many cards can have, rising
    first_of_sort: Counts  # the index among those at which each sort starts, and then their number

    @classmethod
    def of(cls, ranking: Ranking, cards: int, qualifier: int) -> "Upcards":
        if cards <= 1:  # one sort for nothing, or one for each rank and then one for a joker
            highest = TOP_ACE if ranking.deck.jokers else ACE
            faces = [(face,) for face in range(DEUCE, highest + 1)] if cards else [()]
            strengths = np.array([strength_from(1, each) for each in faces], np.uint32)
            return cls(ranking, cards, strengths, np.arange(len(strengths) + 1))
        strengths = np.unique(evaluator_for(ranking, cards).strengths(listed_hands(ranking.deck, cards).hands))
        firsts = first_of_each_sort(ranking, strengths, qualifier)
        return cls(ranking, cards, strengths, np.append(firsts, len(strengths)))

    @property
    def sorts(self) -> int:
        return len(self.first_of_sort) - 1

    def sorts_of(self, upcards: Hands) -> Counts | int:
        if self.cards == 0:
            return 0
        if self.cards == 1:
            return upcard_ranks(upcards)
        strengths = evaluator_for(self.ranking, self.cards).strengths(upcards)
        return np.searchsorted(self.strengths[self.first_of_sort[1:-1]], strengths, side="right")
