"""Counts a wager on one hand, with no decision. Any set of so many cards is as likely, whichever piles they lie in."""

from collections.abc import Mapping
from math import comb

import numpy as np

from feltmath.counting.census import count_best_suits, count_classes
from feltmath.counting.classifier import TableClassifier, table_classifier
from feltmath.counting.counters.base import Counter, Question
from feltmath.counting.trees import Tree, TreeSituations
from feltmath.model.cards import DECK
from feltmath.model.conditions import Ending
from feltmath.workers import Workers

HANDS_A_SECOND = 3e9
BEST_SUIT_SECONDS = 0.0005


def undecided_trees(deals: Mapping[Ending, int]) -> list[Tree]:
    """With no decision to make, each ending stands by itself."""
    one_situation = [TreeSituations(np.ones((1, 1), np.int64), np.zeros(1, np.uint32))]
    return [
        Tree((ending,), np.array([count], object), one_situation, hand=ending.hand)
        for ending, count in deals.items()
        if count
    ]


class OneHandCounter(Counter):
    @staticmethod
    def seconds_for(question: Question) -> float | None:
        if question.streets or question.dealer or question.hand.contest or not question.is_usual:
            return None
        return comb(DECK, question.hand.cards) / HANDS_A_SECOND

    def __init__(self, question: Question, workers: Workers) -> None:
        classifier = table_classifier(question.hand, question.tables)
        weakest_first = list(zip(classifier.classes, self._count(classifier, workers), strict=True))
        self.trees = undecided_trees({Ending(hand): count for hand, count in reversed(weakest_first)})

    def _count(self, classifier: TableClassifier, workers: Workers) -> list[int]:
        return count_classes(classifier, workers)


class BestSuitCounter(OneHandCounter):
    """Visits no hand at all, but can answer only where ranks outside the best suit play no part."""

    @staticmethod
    def seconds_for(question: Question) -> float | None:
        can_answer = question.hand.ranking.by_length and OneHandCounter.seconds_for(question) is not None
        return BEST_SUIT_SECONDS if can_answer else None

    def _count(self, classifier: TableClassifier, workers: Workers) -> list[int]:
        return count_best_suits(classifier)


class KnownCounts(Counter):
    """Holds the deals of a wager with no decision, which were counted for another wager's sake."""

    @staticmethod
    def seconds_for(question: Question) -> None:
        return None

    def __init__(self, deals: Mapping[Ending, int]) -> None:
        self.trees = undecided_trees(deals)
