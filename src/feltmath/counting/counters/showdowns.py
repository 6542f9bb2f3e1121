"""Counts one decision on a whole hand, against a dealer's hand, with the showdown kernels.

The player knows the class of the hand, so each class is a tree of its own. Its situations are the ledger's cells.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from feltmath.counting.arrays import (
    SUIT_PERMUTATIONS,
    Counts,
    Dealt,
    Hands,
    together,
    with_suit_turned,
)
from feltmath.counting.classifier import table_classifier
from feltmath.counting.counters.base import AtATable, Counter, Question, Unable, in_words
from feltmath.counting.evaluator import table_evaluator
from feltmath.counting.showdown import (
    LEAST,
    MOST,
    STATES,
    TOTAL,
    WEIGHT,
    FlushShowdown,
    PatternShowdown,
    ShowdownCounts,
)
from feltmath.counting.trees import Bounds, Opened, Tree, TreeSituations
from feltmath.model.cards import SUITS
from feltmath.model.conditions import SHOWDOWNS_IF_QUALIFIED, Ending
from feltmath.model.schedules import HandClass
from feltmath.recent import Recent
from feltmath.workers import Workers

SECONDS = 0.05
SECONDS_WITH_A_FLUSH_UPCARD = 1.5
SECONDS_WITH_UPCARDS = 3.0
# These two are for situations that are listed one by one.
MAX_SITUATIONS = 30_000_000
SITUATIONS_A_SECOND = 3e6
MAX_SPARE_DEALER_CARDS = 2  # beyond those that play

_showdowns = Recent[ShowdownCounts](4)


class ShowdownCounter(Counter):
    can_take_cards_out = True

    @property
    @abstractmethod
    def kernel(self) -> type[ShowdownCounts]: ...

    def __init__(self, question: Question, workers: Workers) -> None:
        assert question.dealer
        assert question.qualifier
        self.view = question.hand
        self.shown = [pile for pile in question.dealer.piles if pile.is_an_upcard]
        evaluator = table_evaluator(self.view.ranking, self.view.cards)
        rules = evaluator, question.dealer.cards, question.upcards, question.qualifier.strength
        self.showdown = _showdowns.get(rules, lambda: self.kernel(*rules, workers))
        self.classifier = table_classifier(self.view, question.tables)
        strengths, width = self.showdown.strengths, self.showdown.width
        suits = range(len(SUITS)) if self.classifier.named_suits else [0]
        examples = (self.showdown.examples(suit) for suit in suits)
        classes = np.stack([self.classifier.classify(hands) for hands in examples])  # by [suit, strength]
        changes = np.flatnonzero((classes[:, 1:] != classes[:, :-1]).any(axis=0)) + 1
        # By [suit, strength]: the number of its first situation. Those for the other sorts of upcards follow.
        self._firsts = np.empty(classes.shape, np.int64)
        self.trees: list[Tree] = []
        situations = 0
        for start, stop in reversed(list(pairwise([0, *changes.tolist(), len(strengths)]))):
            span = slice(start * width, stop * width)
            by_suit = classes[:, start].tolist()
            firsts = width * np.arange(stop - start)
            if len(set(by_suit)) == 1:
                self.trees.append(Cells(self, self.classifier.classes[by_suit[0]], span, None).tree)
                self._firsts[:, start:stop] = situations + firsts
                situations += (stop - start) * width
                continue
            for suit in reversed(suits):
                self.trees.append(Cells(self, self.classifier.classes[by_suit[suit]], span, suit).tree)
                self._firsts[suit, start:stop] = situations + firsts
                situations += (stop - start) * width

    def locate(self, street: int, dealt: Dealt) -> Counts:
        hands = together(dealt, self.view.piles)
        indexes = self.showdown.evaluator.strength_indexes(hands)
        if self.classifier.named_suits:
            situations = self._firsts[self.showdown.evaluator.best_suits(hands), indexes]
        else:
            situations = self._firsts[0][indexes]
        if self.shown:
            situations += self.showdown.upcards.sorts_of(together(dealt, self.shown))
        return np.asarray(situations)

    def at_a_table(self, hands: Hands, shown: Hands, slipped: Hands) -> Iterator[AtATable]:
        _, seats = hands.shape
        counts = self.showdown.counts_at_a_table(hands, shown | slipped)
        dealt = {self.view.piles[0]: hands.ravel()} | dict.fromkeys(self.shown, shown.repeat(seats))
        for index, rounds, situations in self.by_tree(0, self.locate(0, dealt)):
            own = self.trees[index]
            seen = TreeSituations(counts[:, rounds], own.streets[0].strengths[situations])
            informed = Tree(own.endings, np.ones(len(rounds), np.int64), [seen], hand=own.hand)
            yield AtATable(index, rounds, informed, [situations])


def _is_one_showdown(question: Question) -> bool:
    """The ledger does not compare the player's hand with a dealer's that misses the qualifier."""
    return question.is_one_showdown and question.is_usual and not question.compares_when_missed


def _situations_in(question: Question) -> int:
    """Estimates the suit classes of all that the player can see."""
    return question.hand.deck.ways_to_deal([question.hand.cards, question.upcards]) // len(SUIT_PERMUTATIONS)


def _plays_every_card(question: Question) -> bool:
    hands = [question.hand, question.dealer or question.hand]
    return all(hand.ranking.plays_every_card(hand.cards) for hand in hands)


class FlushShowdownCounter(ShowdownCounter):
    kernel = FlushShowdown

    @staticmethod
    def seconds_for(question: Question) -> float | Unable | None:
        if not _is_one_showdown(question) or question.hand.ranking.name != "flush":
            return None
        cards, shown = question.hand.cards, question.upcards
        if question.dealer and question.dealer.cards != cards:
            return None
        if shown <= 1:
            return SECONDS_WITH_A_FLUSH_UPCARD if shown else SECONDS
        situations = _situations_in(question)
        if situations > MAX_SITUATIONS:
            estimate = f"that is about {situations:,} situations, and {in_words(situations / SITUATIONS_A_SECOND)}"
            return Unable(
                f"this flush showdown with {shown} upcards: {estimate}. `protection` gives its value", "dealer_shows"
            )
        return situations / SITUATIONS_A_SECOND


class PatternShowdownCounter(ShowdownCounter):
    kernel = PatternShowdown

    @staticmethod
    def seconds_for(question: Question) -> float | Unable | None:
        if not _is_one_showdown(question) or not _plays_every_card(question):
            return None
        return SECONDS_WITH_UPCARDS if question.upcards > 1 else SECONDS


class BestHandShowdownCounter(ShowdownCounter):
    """Takes the showdowns of the poker family that are not between two hands in which every card plays."""

    can_take_cards_out = False

    @property
    def kernel(self) -> type[ShowdownCounts]:
        from feltmath.counting.best_hand_showdown import BestHandShowdown

        return BestHandShowdown

    @staticmethod
    def seconds_for(question: Question) -> float | Unable | None:
        dealer, ranking = question.dealer, question.hand.ranking
        if not dealer or not _is_one_showdown(question) or ranking.by_length or _plays_every_card(question):
            return None
        situations = _situations_in(question)
        if dealer.cards > ranking.cards[0] + MAX_SPARE_DEALER_CARDS or question.upcards > 1:
            return None
        if situations > MAX_SITUATIONS or _a_row_rests_on_spare_cards(question):
            return None
        return situations / SITUATIONS_A_SECOND


def _a_row_rests_on_spare_cards(question: Question) -> bool:
    """A cell holds all the hands of one strength, so they must all take the same rows."""
    from feltmath.counting.best_hand_showdown import lined_up, with_best_suit

    classifier = table_classifier(question.hand, question.tables)
    if len({(each.hands, each.suit) for each in classifier.classes}) == len(classifier.classes):
        return False
    evaluator = table_evaluator(question.hand.ranking, question.hand.cards)
    line = lined_up(evaluator)
    for suit in range(len(SUITS) if classifier.named_suits else 1):
        classes = classifier.classify(
            with_best_suit(evaluator, line.hands, suit) if classifier.named_suits else line.hands
        )
        if ((classes[1:] != classes[:-1]) & (line.strengths[1:] == line.strengths[:-1])).any():
            return True
    return False


@dataclass(frozen=True, eq=False)
class Cells:
    """The ledger's cells for one class of hand, as `trees.Groups`."""

    counter: ShowdownCounter
    hand: HandClass
    span: slice
    suit: int | None  # where the class holds just that suit's quarter of the cells' hands

    @property
    def tree(self) -> Tree:
        showdown = self.counter.showdown
        ledger = showdown.cells[:, self.span]
        counts = self._with_losses(self._share(ledger[TOTAL]), self._share(ledger[WEIGHT]))
        situations = self._situations(counts, np.arange(self.span.start, self.span.stop))
        return Tree(self._endings, np.ones(ledger.shape[1], np.int64), [situations], hand=self.hand, groups=self)

    @property
    def bounds(self) -> Bounds:
        showdown = self.counter.showdown
        return Bounds(showdown.dealer_hands, showdown.cells[LEAST, self.span], showdown.cells[MOST, self.span])

    @cached_property
    def overall(self) -> Bounds:
        deals, least, most = self.bounds
        occurs = self.counter.showdown.cells[STATES, self.span] > 0
        lowest = np.where(occurs, least, deals).min(axis=1)
        return Bounds(deals, lowest.astype(object), most.max(axis=1).astype(object))

    def by_counts(self, groups: Counts) -> Opened:
        showdown = self.counter.showdown
        cells = groups + self.span.start
        states = showdown.states(cells)
        owners = np.repeat(cells, showdown.cells[STATES, cells])
        weights, outcomes = states[0], states[1:]
        situations = self._situations(self._with_losses(outcomes), owners)
        return Opened(Tree(self._endings, self._share(weights), [situations], hand=self.hand), owners - self.span.start)

    def can_list(self, groups: Counts) -> bool:
        return self.counter.showdown.situations_listed_for(groups + self.span.start) <= MAX_SITUATIONS

    def by_cards(self, groups: Counts) -> Opened:
        seen = self.counter.showdown.situations(groups + self.span.start)
        hands, upcards = seen.hands, seen.upcards
        if self.suit is not None:  # turn the suits so that each hand's best is this one
            best_suits = self.counter.showdown.evaluator.best_suits(hands)
            hands, upcards = (with_suit_turned(cards, best_suits, self.suit) for cards in (hands, upcards))
        return Opened(self._exact_tree(hands, upcards, self._share(seen.weights)), seen.cells - self.span.start)

    def of(self, dealt: Dealt) -> Tree:
        hands, upcards = together(dealt, self.counter.view.piles), together(dealt, self.counter.shown)
        return self._exact_tree(hands, upcards, np.ones(len(hands), np.int64))

    @cached_property
    def _endings(self) -> tuple[Ending, ...]:
        """Lists the endings in the ledger's order. No hands are compared unless the dealer qualifies."""
        return tuple(Ending(self.hand, result, qualifies) for qualifies, result in SHOWDOWNS_IF_QUALIFIED)

    def _share(self, counts: Counts) -> Counts:
        return counts if self.suit is None else counts // len(SUITS)

    def _with_losses(self, outcomes: Counts, situations: Counts | int = 1) -> Counts:
        """Adds the row that a ledger leaves out: the dealer hands that the player loses to."""
        return np.vstack([outcomes, situations * self.counter.showdown.dealer_hands - outcomes.sum(axis=0)])

    def _situations(
        self, counts: Counts, cells: Counts, hands: Hands | None = None, upcards: Hands | None = None
    ) -> TreeSituations:
        showdown = self.counter.showdown
        indexes, sorts = np.divmod(cells, showdown.width)
        upcard_ranks = sorts if showdown.shown == 1 else None
        return TreeSituations(counts, showdown.strengths[indexes], upcard_ranks, hands, upcards)

    def _exact_tree(self, hands: Hands, upcards: Hands, weights: Counts) -> Tree:
        showdown = self.counter.showdown
        counts = self._with_losses(showdown.outcomes(hands, upcards))
        situations = self._situations(counts, showdown.cells_of(hands, upcards), hands, upcards)
        return Tree(self._endings, weights, [situations], hand=self.hand)
