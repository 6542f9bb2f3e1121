"""Deals one more pile to a shared board.

Permuting the suits of a board and of a hole together changes nothing in a game that names no suit. So a table has a
row only for each canonical board, and in it a column for every hole of the deck.

Every pile is dealt to every canonical board. A suit permutation makes the larger board that results canonical too, and
is applied to the holes as well. That is one link between a row of the smaller boards' table and a row of the larger
boards'.
"""

import numpy as np
from numpy.typing import NDArray

from feltmath.model.decks import Deck
from feltmath.recount import _board
from feltmath.recount.deck import BATCH, Hands, every_hand
from feltmath.recount.suit_classes import SUIT_PERMUTATIONS, to_canonical, with_suits_permuted
from feltmath.workers import Workers

# Both are by [board, hole].
Values = NDArray[np.int64]  # the total net over all the ways to finish the deal
Weights = NDArray[np.int32]  # how many deals so far this one stands for; at most 24 for each order of the board

SMALLER_ROW, LARGER_ROW, PERMUTATION = range(3)  # the columns of a link


class BoardStage:
    """The links from the canonical boards before a pile of so many cards (`smaller`) to those after it (`larger`)."""

    def __init__(self, smaller: Hands, cards: int, larger: Hands, holes: Hands, deck: Deck, workers: Workers) -> None:
        piles = every_hand(cards, deck)
        smaller_rows, dealt = np.nonzero(smaller[:, np.newaxis] & piles == 0)
        boards = smaller[smaller_rows] | piles[dealt]
        parts = [boards[start : start + BATCH] for start in range(0, len(boards), BATCH)]
        found = list(workers.map(to_canonical, parts, "Dealing boards"))
        canonical_boards = np.concatenate([canonical for canonical, _ in found])
        permutations = np.concatenate([indexes for _, indexes in found])
        del found  # to make room for the links
        larger_rows = np.searchsorted(larger, canonical_boards)
        links = np.stack([smaller_rows, larger_rows, permutations], axis=1, dtype=np.int32)
        # The larger boards are taken a run at a time, so the links to a run must lie together.
        self._links = links[np.argsort(larger_rows, kind="stable")]
        self._first_link = np.searchsorted(self._links[:, LARGER_ROW], np.arange(len(larger) + 1))
        self._new_holes = np.array(
            [np.searchsorted(holes, with_suits_permuted(holes, each)) for each in SUIT_PERMUTATIONS], np.uint16
        )

    def add_back(self, totals: Values, boards: range, values: Values) -> None:
        """Adds the values on some of the larger boards to the totals of the smaller boards that lead to them."""
        _board.add_back(self._links_to(boards), self._new_holes, totals, values)

    def carried_on(self, weights: Weights, boards: range) -> Weights:
        """Gives the weights of some of the larger boards, from the weights of all the smaller."""
        carried = np.zeros((len(boards), weights.shape[1]), np.int32)
        _board.add_forward(self._links_to(boards), self._new_holes, weights, carried)
        return carried

    def _links_to(self, boards: range) -> NDArray[np.int32]:
        """Gives the links to some of the larger boards, with their rows numbered from the first of these."""
        links = self._links[self._first_link[boards.start] : self._first_link[boards.stop]].copy()
        links[:, LARGER_ROW] -= boards.start
        return links
