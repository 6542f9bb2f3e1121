"""Counts and lists hands, one shape (the sizes of the four suits) at a time."""

from collections.abc import Iterable
from itertools import chain, product
from math import comb, prod
from weakref import WeakKeyDictionary

import numpy as np

from feltmath.counting import _census
from feltmath.counting.arrays import Counts, Hands
from feltmath.counting.evaluator import Evaluator, evaluator_for
from feltmath.rules.cards import RANKS
from feltmath.rules.rankings import check_size, ranking_named
from feltmath.workers import Workers

HANDS_PER_TASK = 3_000_000
SHAPES_PER_TASK = 8

Shape = tuple[int, int, int, int]

_counted: WeakKeyDictionary[Evaluator, dict[str | None, int]] = WeakKeyDictionary()


def count(
    cards: int = 5, ranking: str = "poker", *, ace_low: bool = True, threads: int | None = None, progress: bool = False
) -> dict[str, int]:
    """How many hands fall in each category, best first, by visiting every combination.

    >>> count(cards=5, ranking="poker")["full house"]
    3744
    """
    chosen = ranking_named(ranking, ace_low)
    check_size(chosen, cards)
    evaluator = evaluator_for(chosen, cards := int(cards), ace_low)
    tallies = Workers(threads, progress).map(
        lambda shapes: [_census.count_shape(evaluator.tables, shape) for shape in shapes], _tasks(cards), "counting"
    )
    counts = _by_category(evaluator, chain.from_iterable(tallies))
    return {category: counts[category] for category in chosen.possible(cards)}


def count_by_symmetry(evaluator: Evaluator, workers: Workers) -> dict[str | None, int]:
    """The same counts from one hand of each suit class. Hands of strength 0 are under None."""
    if evaluator not in _counted:
        walks = workers.map(lambda shape: _walk(evaluator, shape, 1, 0, 0), _sorted_shapes(evaluator), "counting")
        _counted[evaluator] = _by_category(evaluator, (tally for tally, _, _, _ in walks))
    return _counted[evaluator]


def suit_classes(evaluator: Evaluator, weakest: int, strongest: int) -> tuple[Hands, Counts]:
    """One hand of each suit class in a range of strengths, and how many hands each stands for."""
    walks = []
    for shape in _sorted_shapes(evaluator):
        _, listed, _, _ = _walk(evaluator, shape, weakest, strongest, 0)
        walks.append(_walk(evaluator, shape, weakest, strongest, listed))
    return np.concatenate([walk[2] for walk in walks]), np.concatenate([walk[3] for walk in walks])


def _walk(
    evaluator: Evaluator, shape: Shape, weakest: int, strongest: int, room: int
) -> tuple[list[int], int, Hands, Counts]:
    hands, weights = np.empty(room, np.uint64), np.empty(room, np.uint8)
    tally, listed = _census.walk_classes(evaluator.tables, shape, weakest, strongest, hands, weights)
    return tally, listed, hands, weights.astype(np.int64)


def _shapes(cards: int) -> list[Shape]:
    return [(a, b, c, cards - a - b - c) for a, b, c in product(range(cards + 1), repeat=3) if a + b + c <= cards]


def _tasks(cards: int) -> list[list[Shape]]:
    """The shapes in runs of a few milliseconds' work, large shapes first, so that the threads finish together."""
    hands = {shape: prod(comb(len(RANKS), size) for size in shape) for shape in _shapes(cards)}
    tasks: list[list[Shape]] = []
    for shape in sorted(hands, key=hands.__getitem__, reverse=True):
        if not tasks or sum(map(hands.__getitem__, tasks[-1])) >= HANDS_PER_TASK or len(tasks[-1]) == SHAPES_PER_TASK:
            tasks.append([])
        tasks[-1].append(shape)
    return tasks


def _sorted_shapes(evaluator: Evaluator) -> list[Shape]:
    return [shape for shape in _shapes(evaluator.cards) if list(shape) == sorted(shape)]


def _by_category(evaluator: Evaluator, tallies: Iterable[list[int]]) -> dict[str | None, int]:
    names = [None, *(category.name for category in evaluator.ranking.categories)]
    return dict(zip(names, map(sum, zip(*tallies, strict=True)), strict=False))
