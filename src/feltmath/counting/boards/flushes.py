"""Whole boards under the flush ranking, which ext/_board_flushes.pyx counts."""

from math import comb

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import vectors
from feltmath.counting.arrays import (
    HOLDING_SIZES,
    Hands,
    holdings_of,
)
from feltmath.counting.boards import MAX_FLUSH_HOLE_CARDS
from feltmath.counting.boards.blocks import ROWS, Block
from feltmath.counting.boards.every_board import EveryBoard
from feltmath.counting.classifier import TableClassifier
from feltmath.counting.evaluator import table_evaluator
from feltmath.model.cards import RANKS, SUITS
from feltmath.model.deal import View

SPARE_LANES = 16

# A pick is the hole cards that lie in one suit. These are in the kernel's order: by size, and then by their bits.
_PICKS = np.concatenate([np.flatnonzero(size == HOLDING_SIZES) for size in range(MAX_FLUSH_HOLE_CARDS + 1)])


def _column_parts() -> NDArray[np.uint16]:
    """Gives, by [suit, the hole cards in lower suits, holding], its part of a hole hand's index among them all.

    The hands before a given one number comb(first card, 1) + comb(second card, 2) + ..., from its lowest card up.
    """
    columns = np.zeros((len(SUITS), MAX_FLUSH_HOLE_CARDS + 1, len(HOLDING_SIZES)), np.uint16)
    for pick in _PICKS.tolist():
        ranks = [rank for rank in range(len(RANKS)) if pick & (1 << rank)]
        for suit in range(len(SUITS)):
            for lower in range(MAX_FLUSH_HOLE_CARDS - len(ranks) + 1):
                cards = [len(RANKS) * suit + rank for rank in ranks]
                columns[suit, lower, pick] = sum(comb(card, nth) for nth, card in enumerate(cards, lower + 1))
    return columns


class FlushBoards(EveryBoard):
    def __init__(self, hand: View, classifier: TableClassifier, qualifier: int) -> None:
        super().__init__(hand, classifier, classifier.classes)
        by_suit = table_evaluator(hand.ranking, hand.cards).entries.by_suit
        self.strengths, indexes = np.unique(by_suit, return_inverse=True)
        self._indexes = indexes.astype(np.uint16)  # the strength index of each holding
        self._qualifier = int(np.searchsorted(self.strengths, qualifier))
        self._classes = np.zeros(len(self.strengths), np.uint16)
        self._classes[indexes] = classifier.grid[classifier.suit_codes, 0, 0]
        holdings, rows = np.unique(holdings_of(self.boards), return_inverse=True)
        self._suits = self._suit_tables(holdings)
        self._rows = rows.reshape(-1, len(SUITS)).astype(np.int32)  # by [board, suit]: its row in those tables
        self._column_parts = _column_parts()

    def _suit_tables(self, holdings: NDArray[np.uint16]) -> list[NDArray[np.uint16]]:
        """Describes the picks that are left by each holding that a board can have in one suit.

        The four tables are how many picks there are of each size, their ranks, their strength indexes with the board,
        and how many are under each strength index.
        """
        is_left = ((holdings[:, None] & _PICKS) == 0) & (HOLDING_SIZES[_PICKS] <= self.hole_cards)
        rows, picks = np.nonzero(is_left)
        sizes = np.zeros((len(holdings), MAX_FLUSH_HOLE_CARDS + 1), np.uint16)
        ranks = np.zeros(is_left.shape, np.uint16)
        for size in range(MAX_FLUSH_HOLE_CARDS + 1):
            own = np.flatnonzero(HOLDING_SIZES[_PICKS] == size)
            sizes[:, size] = is_left[:, own].sum(axis=1)
            ranks[:, own] = _PICKS[own][np.argsort(~is_left[:, own], axis=1, kind="stable")]
        under = np.zeros((len(holdings), len(self.strengths) + 1), np.uint16)
        under[rows, self._indexes[holdings[rows] | _PICKS[picks]] + 1] = 1
        return [sizes, ranks, self._indexes[holdings[:, None] | ranks], under.cumsum(axis=1, dtype=np.uint16)]

    def block(self, number: int) -> Block:
        rows = self._rows[self.spans[number]]
        width = len(self.holes)
        room = len(rows) * width + SPARE_LANES
        found, slots = np.empty((ROWS, room), np.uint16), np.empty(room, np.uint32)
        sizes, ranks, indexes, under = self._suits
        tables = self._classes, self._column_parts, sizes, ranks, indexes, under
        count = vectors.board_flushes.count_boards(self.hole_cards, self._qualifier, *tables, rows, width, found, slots)
        weight = int(self.weights[self.starts[number]])
        return Block(number, found, slots[:count], len(self.classes), self.dealer_hands, weight)

    def _count_rounds(self, holes: Hands, boards: Hands, upcards: Hands | None, found: NDArray[np.uint16]) -> None:
        vectors.board_flushes.count_rounds(self.hole_cards, self._qualifier, self._indexes, holes, boards, found)
