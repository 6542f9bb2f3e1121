"""Whole boards that are listed in full: one of each suit class, with every hole hand."""

from abc import ABC
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from feltmath.counting import vectors
from feltmath.counting.arrays import SUIT_PERMUTATIONS, Counts, Hands, Values, cards_of, with_suits_permuted
from feltmath.counting.boards.blocks import Block
from feltmath.counting.boards.levels import Level, hole_maps, map_for
from feltmath.counting.boards.links import Links
from feltmath.counting.boards.whole import Bridge, WholeBoards
from feltmath.counting.classifier import Classifier
from feltmath.model.deal import View
from feltmath.model.decks import Deck
from feltmath.model.schedules import HandClass

SLOTS_PER_BLOCK = 360_000

# For each suit permutation: the index of its inverse.
_UNDOING = np.array([SUIT_PERMUTATIONS.index(np.argsort(order).tolist()) for order in SUIT_PERMUTATIONS])


class EveryBoard(WholeBoards, ABC):
    def __init__(self, hand: View, classifier: Classifier, classes: Sequence[HandClass]) -> None:
        super().__init__(hand, classifier, classes)
        whole = Level.of(self.deck, self.hole_cards, self.board_cards)
        by_weight = np.argsort(whole.weights, kind="stable")
        self.boards, self.weights = whole.boards[by_weight], whole.weights[by_weight]
        self.holes = whole.holes
        self.columns = len(self.holes)
        # A block's boards all have one weight.
        changes = [0, *(np.flatnonzero(np.diff(self.weights)) + 1).tolist(), len(self.boards)]
        step = max(1, SLOTS_PER_BLOCK // len(self.holes))
        self.starts = [start for first, after in pairwise(changes) for start in range(first, after, step)]
        self.spans = [slice(*ends) for ends in pairwise([*self.starts, len(self.boards)])]
        self.blocks = range(len(self.starts))

    def boards_in(self, block: Block) -> Hands:
        return self.boards[self.spans[block.number]]

    def holes_on(self, boards: Hands, columns: Counts) -> Hands:
        return self.holes[columns]

    def bridge(self, level: Level) -> Bridge:
        return EveryBoardBridge(self, level)


def _parts_of(boards: Hands, cards: int, wanted: int, deck: Deck) -> Hands:
    """Gives every set of `wanted` of each board's cards, by [board, choice]."""
    one_card = cards_of(deck)
    singles = np.broadcast_to(one_card, (len(boards), len(one_card)))[(boards[:, None] & one_card) != 0]
    choices = np.array(list(combinations(range(cards), wanted)), np.intp)
    return np.asarray(singles.reshape(-1, cards)[:, choices].sum(axis=2, dtype=np.uint64))


class EveryBoardBridge(Bridge):
    """Each whole board is added to the class of each part of it, with its weight and in one suit permutation.

    Adding up the suit permutations that leave a part as it is then counts every real board 24 times.
    """

    def __init__(self, whole: EveryBoard, level: Level) -> None:
        self.whole, self.level = whole, level
        self.maps = hole_maps(level.hole_cards, level.deck)
        parts = _parts_of(whole.boards, whole.board_cards, level.board_cards, level.deck)
        self._parts, indexes = np.unique(parts, return_inverse=True)
        self._parts_by_board = indexes.reshape(parts.shape)
        rows, orders = (each[self._parts_by_board] for each in level.classes_of(self._parts))
        boards, weights = np.arange(len(parts))[:, None], whole.weights[:, None]
        self._links = Links.between(rows, boards, self.maps, map_for(_UNDOING[orders]), weights).split(whole.starts)
        is_unchanged = [with_suits_permuted(level.boards, order) == level.boards for order in SUIT_PERMUTATIONS]
        rows, orders = np.nonzero(np.stack(is_unchanged, axis=1))
        self._symmetries = Links.between(rows, rows, self.maps, map_for(orders))

    def new_sums(self) -> Values:
        return self.level.zeros(np.int64)

    def add(self, block: Block, values: Values, sums: Values) -> None:
        boards = len(self.whole.boards_in(block))
        table = block.laid_out(values, np.zeros((boards, sums.shape[1]), values.dtype))
        self._links[block.number].pull(table, sums)

    def values_from(self, sums: Values, number_type: Any) -> Values:
        totals = self._symmetries.pull(sums, self.level.zeros(np.int64))
        return (totals // len(SUIT_PERMUTATIONS)).astype(number_type).ravel()

    def spread(self, weights: Values) -> Values:
        """Gives the weights of those very cards, by [part, hole hand]. Bytes are quicker, where their sums fit one."""
        totals = self._symmetries.pull(self.level.as_table(weights).astype(np.int32), self.level.zeros(np.int32))
        each = totals // len(SUIT_PERMUTATIONS)
        if int(each.max()) * len(self._parts_by_board[0]) <= np.iinfo(np.uint8).max:
            each = each.astype(np.uint8)
        rows, orders = self.level.classes_of(self._parts)
        return np.stack([each[row].take(self.maps[order]) for row, order in zip(rows, orders, strict=True)])

    def weights_in(self, block: Block, spread: Values) -> Values:
        parts = self._parts_by_board[self.whole.spans[block.number]]
        table = np.zeros((len(parts), spread.shape[1]), spread.dtype)
        vectors.board_sums.add_rows(spread, parts, table)
        return block.picked_up(table)
