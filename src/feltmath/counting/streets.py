"""The tree of a hand that is shown over several streets, built from the hands that each card can make."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, cards_of, every_set
from feltmath.counting.classifier import Classifier
from feltmath.counting.evaluator import evaluator_for
from feltmath.counting.trees import Step, Tree, TreeSituations
from feltmath.model.conditions import Ending
from feltmath.model.deal import View
from feltmath.model.schedules import HandClass
from feltmath.workers import Workers

HANDS_PER_TASK = 20_000

Successors = NDArray[np.int32]  # by [card that can come, hand]: the index of the hand that it makes


def max_cards_listed(view: View, streets: int) -> int:
    """Gives the size of the largest hands listed. The last card is only counted, unless a decision follows it."""
    return max(view.cards - 1, view.cards_seen(streets - 1))


@dataclass(frozen=True, eq=False)
class GrowingHands:
    """The hands of each size that the player can hold, and the hand that each further card makes of them."""

    view: View
    streets: int
    hands: Mapping[int, Hands]  # by their number of cards
    successors: Mapping[int, Successors]
    cards_out: Hands  # for each of the largest hands: its own cards, and any others that cannot come

    @classmethod
    def from_these(cls, view: View, streets: int, first: Hands, cards_out: Hands) -> "GrowingHands":
        """Grows the given hands of the first street. Each must have as many cards out of the deck as any other."""
        is_live = (cards_out[:, None] & cards_of(view.deck)) == 0
        live = np.broadcast_to(cards_of(view.deck), is_live.shape)[is_live].reshape(len(first), -1)
        fewest = view.cards_seen(0)
        hands, successors = {}, {}
        for cards in range(fewest, max_cards_listed(view, streets) + 1):
            chosen, onward = _choices(live.shape[1], cards - fewest)
            added = live[:, chosen].sum(axis=2, dtype=np.uint64)
            hands[cards] = (first[:, None] | added).ravel()
            if onward is not None:
                starts = len(chosen) * np.arange(len(first), dtype=np.int32)
                successors[cards - 1] = (starts[:, None] + onward[:, None, :]).reshape(len(onward), -1)
        return cls(view, streets, hands, successors, (cards_out[:, None] | added).ravel())

    def step(self, fewer: int, more: int) -> Step:
        sizes = range(fewer, more)
        return Step([self.successors[cards] for cards in sizes], [len(self.hands[cards + 1]) for cards in sizes])

    def tree(self, classifier: Classifier, weights: Counts, workers: Workers) -> Tree:
        seen = [self.view.cards_seen(street) for street in range(self.streets)]
        steps = [self.step(fewer, more) for fewer, more in pairwise(seen)]
        classes, last = self._last_counts(classifier, seen[-1], workers)
        occurs = np.flatnonzero(last.any(axis=1))
        counts = [last[occurs]]
        for step in reversed(steps):
            counts.insert(0, step.back(counts[0]))
        streets = [self._situations(cards, deals) for cards, deals in zip(seen, counts, strict=True)]
        return Tree(tuple(Ending(classes[index]) for index in occurs.tolist()), weights, streets, steps)

    def _last_counts(self, classifier: Classifier, seen: int, workers: Workers) -> tuple[Sequence[HandClass], Counts]:
        """Gives the classes of the final hand, and counts the deals by [class, situation of the last street]."""
        hands = self.hands[max(self.hands)]
        if seen == self.view.cards:
            classes, indexes = classifier.classes_of(hands)
            return classes, (indexes == np.arange(len(classes))[:, np.newaxis]).astype(np.int64)

        def count_in(some: slice) -> tuple[Sequence[HandClass], Counts]:
            return classifier.with_a_last_card(hands[some], self.cards_out[some], self.view.deck)

        tasks = [slice(start, start + HANDS_PER_TASK) for start in range(0, len(hands), HANDS_PER_TASK)]
        by_class: defaultdict[HandClass, Counts] = defaultdict(lambda: np.zeros(len(hands), np.int64))
        for some, (classes, counted) in zip(tasks, workers.map(count_in, tasks, "counting"), strict=True):
            for hand, column in zip(classes, counted.T, strict=True):
                by_class[hand][some] = column
        classes = sorted(by_class, key=lambda hand: hand.hands.weakest)
        counts = np.stack([by_class.pop(hand) for hand in classes])
        # The cards still to come are one pile, and any of them could have been the one that was counted last.
        to_come = self.view.cards - seen
        return classes, self.step(seen, self.view.cards - 1).back(counts) // to_come

    def _situations(self, cards: int, counts: Counts) -> TreeSituations:
        hands = self.hands[cards]
        return TreeSituations(
            counts, evaluator_for(self.view.ranking, cards, self.view.ace_low).strengths(hands), hands=hands
        )


@lru_cache(maxsize=16)
def _choices(live: int, cards: int) -> tuple[Counts, Successors | None]:
    """Lists every choice of so many live cards, by [choice, card], and the successors of those one card smaller."""
    deck = np.uint64(1) << np.arange(live, dtype=np.uint64)
    chosen = every_set(deck, cards)
    indexes = np.nonzero(chosen[:, None] & deck)[1].reshape(len(chosen), cards)
    if not cards:
        return indexes, None
    fewer = every_set(deck, cards - 1)[:, None]
    larger = (fewer | deck)[(fewer & deck) == 0].reshape(len(fewer), -1)
    return indexes, np.searchsorted(chosen, larger).T.astype(np.int32, order="C")
