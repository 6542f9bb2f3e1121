"""What the player sees of a shared board, and what a person can tell from it at a glance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, Strengths, cards_of, upcard_ranks
from feltmath.counting.evaluator import evaluator_for
from feltmath.model.rankings import CATEGORY_SHIFT, Ranking

STRENGTH_BITS = 32


@dataclass(frozen=True, eq=False)
class BoardSituations:
    """Some situations, each of which is a hole hand on a board."""

    ranking: Ranking
    board_cards: int
    boards: Hands  # few, and shared by many situations
    shown: Hands | None  # the upcard beside each of those, where there is one
    rows: Counts  # each situation's index in `boards`
    find_holes: Callable[[], Hands]  # slow on whole boards, and seldom wanted there
    strengths: Strengths  # of the hole cards and the board together
    # False where a situation stands for hands that differ in suits which can no longer change the result.
    tells_suits_apart: bool = True

    @property
    def upcards(self) -> Hands | None:
        return None if self.shown is None else self.shown[self.rows]

    @cached_property
    def upcard_ranks(self) -> Counts | None:
        return None if self.shown is None else upcard_ranks(self.shown)[self.rows]

    @cached_property
    def dealer_strengths(self) -> Strengths:
        """Gives the strength of the upcard with the board."""
        assert self.shown is not None
        return evaluator_for(self.ranking, self.board_cards + 1).strengths(self.boards | self.shown)[self.rows]

    @cached_property
    def holes(self) -> Hands:
        return self.find_holes()

    @cached_property
    def hands(self) -> Hands:
        return self.boards[self.rows] | self.holes

    @property
    def occurs(self) -> NDArray[np.bool_]:
        return np.ones(len(self.strengths), bool)

    @cached_property
    def board_categories(self) -> Counts:
        """Gives the number of the category that the board makes by itself, or 0 if it has no cards."""
        if not self.board_cards:
            return np.zeros(len(self.rows), np.int64)
        alone = evaluator_for(self.ranking, self.board_cards).strengths(self.boards)
        return (alone >> CATEGORY_SHIFT).astype(np.int64)[self.rows]

    @property
    def improves(self) -> NDArray[np.bool_]:
        """Says whether the hole cards make a higher category than the board does by itself."""
        return (self.strengths >> CATEGORY_SHIFT) > self.board_categories

    @cached_property
    def outs(self) -> Counts:
        """Counts the single cards that would make a better hand than the player's with this board."""
        one_card = cards_of(self.ranking.deck)
        with_one_more = self.boards[:, None] | one_card
        made = evaluator_for(self.ranking, self.board_cards + 1).strengths(with_one_more.ravel())
        is_on_the_board = with_one_more == self.boards[:, None]
        made = np.where(is_on_the_board, 0, made.reshape(with_one_more.shape))
        # One sorted list serves all the boards, when a board's number comes before the strength.
        keys = np.arange(len(self.boards))[:, None] << STRENGTH_BITS | np.sort(made).astype(np.int64)
        stops = np.searchsorted(keys.ravel(), self.rows << STRENGTH_BITS | self.strengths, side="right")
        not_better = stops - self.rows * len(one_card)
        return np.asarray(len(one_card) - not_better)
