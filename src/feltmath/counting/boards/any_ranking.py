"""Whole boards of any deck, under any ranking. Every hole hand is evaluated on each, and then they are swept."""

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _subset_sweep
from feltmath.counting.arrays import Hands, cards_of
from feltmath.counting.boards.blocks import CLASS, ROWS, STRENGTH_INDEX, UNDER_QUALIFIER, Block
from feltmath.counting.boards.every_board import SLOTS_PER_BLOCK, EveryBoard
from feltmath.counting.classifier import Classifier
from feltmath.counting.evaluator import evaluator_for
from feltmath.counting.listing import listed_hands
from feltmath.model.deal import View

HANDS_AT_ONCE = 500_000


class AnyBoards(EveryBoard):
    def __init__(self, hand: View, classifier: Classifier, qualifier: int) -> None:
        hands = listed_hands(hand.deck, hand.cards).hands
        found = (classifier.classes_of(hands[start:][:HANDS_AT_ONCE]) for start in range(0, len(hands), HANDS_AT_ONCE))
        classes = dict.fromkeys(each for classes, _ in found for each in classes)
        super().__init__(hand, classifier, sorted(classes, key=lambda each: each.hands.weakest))
        self._evaluator = evaluator_for(hand.ranking, hand.cards, hand.ace_low)
        self.strengths = np.unique(self._evaluator.strengths(hands))
        self._qualifier = int(np.searchsorted(self.strengths, qualifier))
        self._numbering = _subset_sweep.SetNumbers(cards_of(self.deck).tolist(), self.hole_cards)

    def block(self, number: int) -> Block:
        boards = self.boards[self.spans[number]]
        rows, columns = np.nonzero((boards[:, np.newaxis] & self.holes) == 0)
        strengths = self._indexes(boards[rows] | self.holes[columns]).reshape(len(boards), -1)
        rising = np.argsort(strengths, axis=1, kind="stable")
        strengths = np.take_along_axis(strengths, rising, axis=1)
        columns = np.take_along_axis(columns.reshape(rising.shape), rising, axis=1)
        holes = self.holes[columns]
        found = np.empty((ROWS, *holes.shape), np.uint16)
        found[STRENGTH_INDEX] = strengths
        found[CLASS] = self.class_indexes(boards[rows] | holes.ravel()).reshape(holes.shape)
        _subset_sweep.sweep_boards(self._numbering, holes, strengths, self._qualifier, found[UNDER_QUALIFIER:])
        slots = (rows * self.columns + columns.ravel()).astype(np.uint32)
        weight = int(self.weights[self.starts[number]])
        return Block(number, found.reshape(ROWS, -1), slots, len(self.classes), self.dealer_hands, weight)

    def _indexes(self, hands: Hands) -> NDArray[np.uint16]:
        return np.searchsorted(self.strengths, self._evaluator.strengths(hands)).astype(np.uint16)

    def _count_rounds(self, holes: Hands, boards: Hands, upcards: Hands | None, found: NDArray[np.uint16]) -> None:
        found[STRENGTH_INDEX] = self._indexes(holes | boards)
        step = max(1, SLOTS_PER_BLOCK // len(self.holes))
        for some in (slice(start, start + step) for start in range(0, len(holes), step)):
            rows, columns = np.nonzero(((holes | boards)[some, np.newaxis] & self.holes) == 0)
            theirs = self._evaluator.strengths(boards[some][rows] | self.holes[columns]).reshape(-1, self.dealer_hands)
            mine = self.strengths[found[STRENGTH_INDEX, some], np.newaxis]
            qualifier = np.append(self.strengths, self.strengths[-1] + 1)[self._qualifier]
            found[UNDER_QUALIFIER:, some] = [(theirs < each).sum(axis=1) for each in (qualifier, mine, mine + 1)]
