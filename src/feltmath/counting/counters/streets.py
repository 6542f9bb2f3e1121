"""Counts a hand that is shown over several streets, with no dealer to beat.

Only the set of cards seen matters to what can follow, and suits that no row names are alike. So the sets of each size
fall into a few classes: 169 of two cards, 1,755 of three and 16,432 of four. Start from no cards, and add each card
that can come to one hand of each class. The last card is counted by the class of hand that it completes, and a
situation's counts are the sum of those of the situations that it can become.
"""

from collections.abc import Iterator
from math import comb, factorial

import numpy as np

from feltmath.counting import _hands
from feltmath.counting.arrays import Counts, Dealt, Hands, cards_of, together
from feltmath.counting.counters.base import AtATable, Counter, Question, Unable, in_words
from feltmath.counting.own_rows import classifier_for, own_rows_treat_suits_alike
from feltmath.counting.streets import GrowingHands, max_cards_listed
from feltmath.model.cards import SUITS
from feltmath.workers import Workers

# These rates allow for the counts that follow each successor, and for the memory that those take.
SUCCESSORS_A_SECOND = 7e5
LAST_CARDS_A_SECOND, LAST_CARDS_A_SECOND_BY_RULE = 1e8, 4e6
MAX_SUCCESSORS = 21_000_000


def _suits_alike(question: Question) -> list[int]:
    """Gives the numbers of the suits that no row names."""
    if not own_rows_treat_suits_alike(question.hand, question.tables):
        return []
    named = {phrase.suit for _, rows in question.tables for phrase in rows.phrases}
    return [number for number, suit in enumerate(SUITS) if suit not in named]


class StreetCounter(Counter):
    can_take_cards_out = True

    @staticmethod
    def seconds_for(question: Question) -> float | Unable | None:
        if question.dealer or question.lines or not question.streets:
            return None
        cards = max_cards_listed(question.hand, question.streets)
        in_the_deck = question.hand.deck.size
        classes = comb(in_the_deck, cards) / factorial(len(_suits_alike(question)))
        rate = LAST_CARDS_A_SECOND if question.is_usual else LAST_CARDS_A_SECOND_BY_RULE
        seconds = classes * cards / SUCCESSORS_A_SECOND + classes * (in_the_deck - cards) / rate
        if classes * cards > MAX_SUCCESSORS:
            too_large = f"would take about {in_words(seconds)} and hold about {classes:,.0f} hands in memory"
            return Unable(f"these streets, which {too_large}", "streets")
        return seconds

    def __init__(self, question: Question, workers: Workers) -> None:
        self.view = question.hand
        self.alike = _suits_alike(question)
        self.classifier = classifier_for(self.view, question.tables)
        self.canonical_hands = {0: np.zeros(1, np.uint64)}  # for each number of cards: one hand of each class, rising
        successors = {}
        one_card = cards_of(self.view.deck)
        most = max_cards_listed(self.view, question.streets)
        for cards in range(most):
            hands = self.canonical_hands[cards][:, None]
            larger = (hands | one_card)[(hands & one_card) == 0]
            self.canonical_hands[cards + 1], indexes = np.unique(self._canonical_hands_of(larger), return_inverse=True)
            successors[cards] = indexes.reshape(len(hands), -1).T.astype(np.int32, order="C")
        growing = GrowingHands(
            self.view, question.streets, self.canonical_hands, successors, self.canonical_hands[most]
        )
        self.trees = [growing.tree(self.classifier, self._first_weights(growing), workers)]

    def locate(self, street: int, dealt: Dealt) -> Counts:
        return self._situations_of(street, together(dealt, (pile for pile in self.view.piles if pile.is_seen(street))))

    def at_a_table(self, hands: Hands, shown: Hands, slipped: Hands) -> Iterator[AtATable]:
        """There is no dealer's hand, so no card of one can slip."""
        (own_tree,) = self.trees
        _, seats = hands.shape
        streets = len(own_tree.streets)
        seen_first = (hands | shown[:, None]).ravel()
        cards_out = (hands.sum(axis=1) | shown).repeat(seats)
        growing = GrowingHands.from_these(self.view, streets, seen_first, cards_out)
        informed = growing.tree(self.classifier, np.ones(len(seen_first), np.int64), Workers(1))
        blind_situations = [
            self._situations_of(street, growing.hands[self.view.cards_seen(street)]) for street in range(streets)
        ]
        yield AtATable(0, slice(None), informed, blind_situations)

    def _situations_of(self, street: int, seen: Hands) -> Counts:
        return np.searchsorted(self.canonical_hands[self.view.cards_seen(street)], self._canonical_hands_of(seen))

    def _canonical_hands_of(self, hands: Hands) -> Hands:
        canonical_hands = np.empty_like(hands)
        _hands.fill_canonical_hands(hands, self.alike, canonical_hands)
        return canonical_hands

    def _first_weights(self, growing: GrowingHands) -> Counts:
        """Deals the first street pile by pile, because cards in different piles are told apart."""
        weights = np.ones(1, np.int64)
        cards = 0
        for pile in self.view.piles:
            if pile.is_seen(0):
                weights = growing.step(cards, cards + pile.cards).forward(weights)
                cards += pile.cards
        return weights
