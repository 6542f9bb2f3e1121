"""Counts and lists hands, one shape (the sizes of the four suits) at a time."""

from functools import partial, reduce
from itertools import chain
from math import comb, prod

import numpy as np

from feltmath.counting import vectors
from feltmath.counting.arrays import HOLDING_SIZES, Counts
from feltmath.counting.classifier import TableClassifier
from feltmath.counting.evaluator import Evaluator, TableEvaluator, evaluator_for, table_evaluator
from feltmath.counting.listing import ListedHands, Shape, classes_between, joined, listed_hands, shapes, sorted_shapes
from feltmath.model.cards import RANKS, SUITS
from feltmath.model.deal import View
from feltmath.model.rankings import CATEGORY_SHIFT, check_size, ranking_named
from feltmath.workers import Workers

HANDS_PER_TASK = 3_000_000
SHAPES_PER_TASK = 8


def count(
    cards: int = 5, ranking: str = "poker", *, ace_low: bool = True, threads: int | None = None, progress: bool = False
) -> dict[str, int]:
    """Counts the hands in each category, best first, by visiting every combination.

    >>> count(cards=5, ranking="poker")["full house"]
    3744
    """
    chosen = ranking_named(ranking, ace_low)
    check_size(chosen, cards)
    cards = int(cards)
    evaluator = table_evaluator(chosen, cards, ace_low)
    counts = Workers(threads, progress).map(
        lambda task: [vectors.census.count_shape(evaluator.tables, shape) for shape in task],
        _tasks(cards),
        "counting",
    )
    by_number = [sum(column) for column in zip(*chain.from_iterable(counts), strict=True)]
    return {category: by_number[chosen.number(category)] for category in chosen.possible(cards)}


def count_categories(view: View, workers: Workers) -> dict[str, int]:
    """Does the same for a hand of any deck."""
    ranking = view.ranking
    if ranking.is_built_in:
        return count(view.cards, ranking.name, ace_low=view.ace_low, threads=workers.threads)
    hands, weights = listed_hands(view.deck, view.cards)
    numbers = evaluator_for(ranking, view.cards, view.ace_low).strengths(hands) >> CATEGORY_SHIFT
    return {name: int(weights[numbers == ranking.number(name)].sum()) for name in ranking.possible(view.cards)}


def count_classes(classifier: TableClassifier, workers: Workers) -> list[int]:
    """Counts the hands in each of a classifier's classes, from one hand of each suit class."""

    def count_shape(shape: Shape) -> Counts:
        counts = np.zeros(classifier.grid.shape[:2], np.int64)
        vectors.census.count_by_codes(classifier.tables, shape, counts)
        return counts

    return _by_class(classifier, sum(workers.map(count_shape, sorted_shapes(classifier.cards), "counting")))


def count_best_suits(classifier: TableClassifier) -> list[int]:
    """Counts the hands in each of a classifier's classes, where a hand is its best suit and nothing more.

    A hand's code is at most c exactly when each suit's is. Write one suit's holdings with such a code as a polynomial,
    by their size. The hands are then a coefficient of its fourth power.
    """
    holdings = np.zeros((classifier.grid.shape[0], len(RANKS) + 1), np.int64)
    np.add.at(holdings, (classifier.suit_codes, HOLDING_SIZES), 1)
    one_suit = holdings[:, : classifier.cards + 1].cumsum(axis=0)
    at_most = [reduce(np.convolve, [polynomial] * len(SUITS))[classifier.cards] for polynomial in one_suit]
    return _by_class(classifier, np.diff(at_most, prepend=0)[:, None])


def _by_class(classifier: TableClassifier, by_codes: Counts | int) -> list[int]:
    """Adds up counts that are by [suit code, rank code] into counts by class.

    Where a row names a suit, its hands lie in exactly one, and each of the four holds as many.
    """
    suits = classifier.grid.shape[2]
    counts = np.zeros(len(classifier.classes), np.int64)
    for suit in range(suits):
        np.add.at(counts, classifier.grid[:, :, suit], by_codes)
    return [int(hands) // suits for hands in counts]


def suit_classes(evaluator: Evaluator, weakest: int, strongest: int) -> ListedHands:
    """Lists the hands in a range of strengths, as `listed_hands` does."""
    if isinstance(evaluator, TableEvaluator):
        of_each_shape = partial(classes_between, evaluator.tables, weakest=weakest, strongest=strongest)
        return joined(list(map(of_each_shape, sorted_shapes(evaluator.cards))))
    hands, weights = listed_hands(evaluator.ranking.deck, evaluator.cards)
    strengths = evaluator.strengths(hands)
    is_within = (weakest <= strengths) & (strengths <= strongest)
    return ListedHands(hands[is_within], weights[is_within])


def _tasks(cards: int) -> list[list[Shape]]:
    """Splits the shapes into a few milliseconds' work each, large shapes first, so that threads finish together."""
    hands = {shape: prod(comb(len(RANKS), size) for size in shape) for shape in shapes(cards)}
    tasks: list[list[Shape]] = [[]]
    for shape in sorted(hands, key=hands.__getitem__, reverse=True):
        if len(tasks[-1]) == SHAPES_PER_TASK or sum(hands[each] for each in tasks[-1]) >= HANDS_PER_TASK:
            tasks.append([])
        tasks[-1].append(shape)
    return tasks
