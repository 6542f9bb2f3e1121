"""Counts a hand that is shown over several streets, with no dealer to beat.

Only the set of cards seen matters to what can follow, and suits that no row names are alike. So the sets of each size
fall into a few classes: 169 of two cards, 1,755 of three and 16,432 of four. Start from no cards, and add each card
that can come to one hand of each class. The last card is tallied by the class of hand that it completes, and a sight's
tallies are the sum of those of the sights that it can become.
"""

from itertools import pairwise
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _hands
from feltmath.counting.arrays import CARD_BITS, Counts, Dealt, Hands, together
from feltmath.counting.counters.base import Counter, Question
from feltmath.counting.evaluator import evaluator_for
from feltmath.counting.sorter import Sorter, sorter_for
from feltmath.counting.trees import Sights, Step, Tree
from feltmath.rules.cards import DECK, SUITS
from feltmath.rules.conditions import Ending
from feltmath.workers import Workers

HANDS_PER_TASK = 20_000
# With the tallies that follow each one, and the memory that they take, in mind.
SUCCESSORS_A_SECOND = 7e5
LAST_CARDS_A_SECOND = 1e8


def _suits_alike(question: Question) -> list[int]:
    named = {phrase.suit for _, rows in question.tables for phrase in rows.phrases}
    return [number for number, suit in enumerate(SUITS) if suit not in named]


def _most_listed(question: Question) -> int:
    """The size of the largest hands whose classes are listed."""
    return max(question.hand.cards - 1, question.hand.cards_seen(question.streets - 1))


class StreetCounter(Counter):
    @staticmethod
    def seconds_for(question: Question) -> float | None:
        if question.rival or not question.streets:
            return None
        cards = _most_listed(question)
        classes = comb(DECK, cards) / factorial(len(_suits_alike(question)))
        return classes * cards / SUCCESSORS_A_SECOND + classes * (DECK - cards) / LAST_CARDS_A_SECOND

    def __init__(self, question: Question, workers: Workers) -> None:
        self.view, self.alike = question.hand, _suits_alike(question)
        self.leaders = [np.zeros(1, np.uint64)]  # for each number of cards: one hand of each class, rising
        self._successors: list[NDArray[np.int32]] = []
        for _ in range(_most_listed(question)):
            self._add_a_card()
        sorter = sorter_for(self.view, question.tables)
        seen = [self.view.cards_seen(street) for street in range(question.streets)]
        steps = [self._step(fewer, more) for fewer, more in pairwise(seen)]
        last = self._last_tallies(sorter, seen[-1], workers)
        occurs = np.flatnonzero(last.any(axis=1))
        tallies = [last[occurs]]
        for step in reversed(steps):
            tallies.insert(0, step.back(tallies[0]))
        streets = [self._sights(cards, tally) for cards, tally in zip(seen, tallies, strict=True)]
        endings = tuple(Ending(sorter.classes[place]) for place in occurs)
        self.trees = [Tree(endings, self._first_weights(), streets, steps)]

    def locate(self, street: int, dealt: Dealt) -> Counts:
        seen = together(dealt, (pile for pile in self.view.piles if pile.is_seen(street)))
        return np.searchsorted(self.leaders[self.view.cards_seen(street)], self._leaders_of(seen))

    def _leaders_of(self, hands: Hands) -> Hands:
        leaders = np.empty_like(hands)
        _hands.fill_leaders(hands, self.alike, leaders)
        return leaders

    def _add_a_card(self) -> None:
        hands = self.leaders[-1][:, None]
        larger = (hands | CARD_BITS)[hands & CARD_BITS == 0]
        leaders, places = np.unique(self._leaders_of(larger), return_inverse=True)
        self.leaders.append(leaders)
        self._successors.append(places.reshape(len(hands), -1).T.astype(np.int32, order="C"))

    def _step(self, fewer: int, more: int) -> Step:
        return Step(self._successors[fewer:more], [len(leaders) for leaders in self.leaders[fewer + 1 : more + 1]])

    def _first_weights(self) -> Counts:
        """Pile by pile, because cards in different piles are told apart."""
        ways, cards = np.ones(1, np.int64), 0
        for pile in self.view.piles:
            if pile.is_seen(0):
                ways = self._step(cards, cards + pile.cards).forward(ways)
                cards += pile.cards
        return ways

    def _last_tallies(self, sorter: Sorter, seen: int, workers: Workers) -> Counts:
        """By [class of the final hand, sight of the last street]."""
        hands = self.leaders[-1]
        tallies = np.zeros((len(hands), len(sorter.classes)), np.int32)
        if seen == self.view.cards:
            tallies[np.arange(len(hands)), sorter.sort(hands)] = 1
            return tallies.T.astype(np.int64, order="C")

        def tally_from(start: int) -> None:
            some = slice(start, start + HANDS_PER_TASK)
            _hands.tally_last_card(sorter.tables, sorter.grid, hands[some], hands[some], tallies[some])

        list(workers.map(tally_from, range(0, len(hands), HANDS_PER_TASK), "counting"))
        # The cards still to come are one pile, and any of them could have been the one that was tallied last.
        to_come = self.view.cards - seen
        return self._step(seen, self.view.cards - 1).back(tallies.T.astype(np.int64, order="C")) // to_come

    def _sights(self, cards: int, tallies: Counts) -> Sights:
        hands = self.leaders[cards]
        return Sights(tallies, evaluator_for(self.view.ranking, cards, self.view.ace_low).strengths(hands), hands=hands)
