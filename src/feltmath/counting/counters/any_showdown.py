"""Counts one decision on a whole hand against a dealer's hand: from any deck, under any ranking and with any rows.

Every suit class of the player's hands is counted against every set of upcards. Each class of hand is a tree of its own,
whose situations are groups: the hands of one strength, against upcards of one sort.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import comb

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Dealt, Hands, Strengths, every_hand, indexes_in_runs, together
from feltmath.counting.counters.base import Counter, Question, Unable
from feltmath.counting.evaluator import evaluator_for
from feltmath.counting.listing import hands_listed, listed_hands
from feltmath.counting.own_rows import classifier_for, suits_are_alike
from feltmath.counting.subset_sweep import DealerHands, Sizes
from feltmath.counting.trees import Bounds, Opened, Tree, TreeSituations
from feltmath.counting.upcards import Upcards
from feltmath.model.conditions import SHOWDOWNS, SHOWDOWNS_IF_QUALIFIED, Ending
from feltmath.model.schedules import HandClass
from feltmath.workers import Workers

MAX_SITUATIONS = 30_000_000
THRESHOLDS = 3  # the qualifier, the player's hand, and the next hand up

Under = NDArray[np.int32]  # the dealer hands under each threshold, by [threshold, ...]


def _sizes(question: Question) -> Sizes:
    assert question.dealer
    return Sizes(question.hand.cards, question.dealer.cards, question.upcards)


class AnyShowdownCounter(Counter):
    is_general = True

    @staticmethod
    def seconds_for(question: Question) -> float | Unable | None:
        if not question.is_one_showdown:
            return None
        hand = question.hand
        hands = hands_listed(hand.deck, hand.cards, suits_are_alike(hand, question.tables))
        situations = hands * comb(hand.deck.size, question.upcards)
        if situations > MAX_SITUATIONS:
            held = f"about {situations:,} situations in memory; the limit is {MAX_SITUATIONS:,}"
            return Unable(f"this showdown, which would hold {held}", "dealer_shows" if question.upcards else "ranking")
        return _sizes(question).seconds(hand.deck, situations, THRESHOLDS)

    def __init__(self, question: Question, workers: Workers) -> None:
        assert question.dealer
        assert question.qualifier
        self.view, sizes, deck = question.hand, _sizes(question), question.hand.deck
        self.shown = [pile for pile in question.dealer.piles if pile.is_an_upcard]
        self.showdowns = SHOWDOWNS if question.compares_when_missed else SHOWDOWNS_IF_QUALIFIED
        self.dealer_hands = comb(deck.size - sizes.player - sizes.shown, sizes.dealer - sizes.shown)
        self.evaluator = evaluator_for(self.view.ranking, sizes.player, self.view.ace_low)
        self._qualifier = question.qualifier.strength
        dealers = evaluator_for(self.view.ranking, sizes.dealer, self.view.ace_low)
        self._dealers = DealerHands(deck, sizes, dealers.strengths(listed_hands(deck, sizes.dealer).hands))
        self._classifier = classifier_for(self.view, question.tables)
        self.sorting = Upcards.of(self.view.ranking, sizes.shown, self._qualifier)
        self.upcards = every_hand(sizes.shown, deck)
        self.sorts = np.broadcast_to(self.sorting.sorts_of(self.upcards), len(self.upcards))  # of each of those

        hands, weights = listed_hands(deck, sizes.player, suits_are_alike(self.view, question.tables))
        strengths = self.evaluator.strengths(hands)
        classes, indexes = self._classifier.classes_of(hands)
        order = np.lexsort((strengths, indexes))
        hands, weights, strengths = hands[order], weights[order], strengths[order]
        under = self.under(hands, strengths, self.upcards[np.newaxis], workers)
        spans = [slice(*ends) for ends in pairwise(np.searchsorted(indexes[order], range(len(classes) + 1)).tolist())]
        self._parts = [
            HandsOfAClass(self, hand, hands[span], weights[span], strengths[span], under[:, span])
            for hand, span in reversed(list(zip(classes, spans, strict=True)))
            if span.start < span.stop
        ]
        self.trees = [part.tree for part in self._parts]

    def under(self, hands: Hands, strengths: Strengths, upcards: Hands, workers: Workers) -> Under:
        thresholds = [np.full(len(hands), self._qualifier, np.uint32), strengths, strengths + np.uint32(1)]
        counted = workers.map(
            lambda each: self._dealers.under(each, hands, strengths, upcards), thresholds, "showdowns"
        )
        return np.stack(list(counted))

    def deals(self, under: Under) -> Counts:
        """Gives the dealer hands that end each way, by [showdown, ...]. Those that miss are the weakest."""
        missing, beaten, not_better = under.astype(np.int64)
        if self.showdowns == SHOWDOWNS:
            ends = [np.minimum(beaten, missing), np.minimum(not_better, missing), missing]
        else:
            ends = [missing]
        ends += [np.maximum(beaten, missing), np.maximum(not_better, missing)]
        return np.diff(ends, axis=0, prepend=0, append=self.dealer_hands)

    def locate(self, street: int, dealt: Dealt) -> Counts:
        hands = together(dealt, self.view.piles)
        strengths = self.evaluator.strengths(hands)
        classes, indexes = self._classifier.classes_of(hands)
        situations = np.zeros(len(hands), np.int64)
        first = 0
        for part in self._parts:
            if part.hand in classes:
                own = indexes == classes.index(part.hand)
                situations[own] = first + self.sorting.sorts * np.searchsorted(part.each_strength, strengths[own])
            first += self.sorting.sorts * len(part.each_strength)
        return np.asarray(situations + self.sorting.sorts_of(together(dealt, self.shown)))


@dataclass(frozen=True, eq=False)
class HandsOfAClass:
    """The hands of one class by rising strength, as `trees.Groups`."""

    counter: AnyShowdownCounter
    hand: HandClass
    hands: Hands
    weights: Counts
    strengths: Strengths
    under: Under  # by [threshold, hand, upcards]

    @cached_property
    def _starts(self) -> Counts:
        """Gives the index of the first hand of each strength."""
        return np.flatnonzero(np.append(True, self.strengths[1:] != self.strengths[:-1]))

    @cached_property
    def each_strength(self) -> Strengths:
        return self.strengths[self._starts]

    @cached_property
    def _ledger(self) -> tuple[Counts, Counts, Counts]:
        """Gives the total, the least and the most deals by [showdown, group]."""
        counter = self.counter
        shape = len(counter.showdowns), len(self._starts), counter.sorting.sorts
        total, most, least = np.zeros(shape, np.int64), np.zeros(shape, np.int64), np.full(shape, counter.dealer_hands)
        for sort in np.unique(counter.sorts).tolist():
            columns = counter.sorts == sort
            can_be_dealt = (self.hands[:, np.newaxis] & counter.upcards[columns]) == 0
            deals = counter.deals(self.under[:, :, columns]) * can_be_dealt
            fewest = np.where(can_be_dealt, deals, counter.dealer_hands).min(axis=2)
            total[:, :, sort] = np.add.reduceat(deals.sum(axis=2) * self.weights, self._starts, axis=1)
            least[:, :, sort] = np.minimum.reduceat(fewest, self._starts, axis=1)
            most[:, :, sort] = np.maximum.reduceat(deals.max(axis=2), self._starts, axis=1)
        return total.reshape(shape[0], -1), least.reshape(shape[0], -1), most.reshape(shape[0], -1)

    @property
    def tree(self) -> Tree:
        total, _, _ = self._ledger
        strengths, sorts = np.divmod(np.arange(total.shape[1]), self.counter.sorting.sorts)
        situations = TreeSituations(total, self.each_strength[strengths], self._upcard_ranks(sorts))
        return Tree(self._endings, np.ones(len(sorts), np.int64), [situations], hand=self.hand, groups=self)

    @property
    def bounds(self) -> Bounds:
        _, least, most = self._ledger
        return Bounds(self.counter.dealer_hands, np.minimum(least, most)[:-1], most[:-1])  # 0 for an empty group

    @cached_property
    def overall(self) -> Bounds:
        _, least, most = self._ledger
        lowest, highest = least[:-1].min(axis=1), most[:-1].max(axis=1)
        return Bounds(self.counter.dealer_hands, lowest.astype(object), highest.astype(object))

    def by_counts(self, groups: Counts) -> Opened:
        return self.by_cards(groups)

    def can_list(self, groups: Counts) -> bool:
        return True

    def by_cards(self, groups: Counts) -> Opened:
        counter = self.counter
        strengths, sorts = np.divmod(groups, counter.sorting.sorts)
        sizes = np.diff(self._starts, append=len(self.hands))[strengths]
        hands, owners = indexes_in_runs(self._starts[strengths], sizes), groups.repeat(sizes)
        is_of_the_sort = sorts.repeat(sizes)[:, np.newaxis] == counter.sorts
        rows, columns = np.nonzero(is_of_the_sort)
        can_be_dealt = (self.hands[hands[rows]] & counter.upcards[columns]) == 0
        rows, columns = rows[can_be_dealt], columns[can_be_dealt]
        hands = hands[rows]
        seen = self._situations(self.hands[hands], counter.upcards[columns], self.under[:, hands, columns])
        return Opened(Tree(self._endings, self.weights[hands], [seen], hand=self.hand), owners[rows])

    def of(self, dealt: Dealt) -> Tree:
        counter = self.counter
        hands, upcards = together(dealt, counter.view.piles), together(dealt, counter.shown)
        under = counter.under(hands, counter.evaluator.strengths(hands), upcards[:, np.newaxis], Workers(threads=1))
        seen = self._situations(hands, upcards, under[:, :, 0])
        return Tree(self._endings, np.ones(len(hands), np.int64), [seen], hand=self.hand)

    @cached_property
    def _endings(self) -> tuple[Ending, ...]:
        return tuple(Ending(self.hand, result, qualifies) for qualifies, result in self.counter.showdowns)

    def _upcard_ranks(self, sorts: Counts | int) -> Counts | None:
        return np.asarray(sorts) if self.counter.sorting.cards == 1 else None

    def _situations(self, hands: Hands, upcards: Hands, under: Under) -> TreeSituations:
        counter = self.counter
        ranks = self._upcard_ranks(counter.sorting.sorts_of(upcards))
        return TreeSituations(counter.deals(under), counter.evaluator.strengths(hands), ranks, hands, upcards)
