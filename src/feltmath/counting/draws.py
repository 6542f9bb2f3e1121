"""Counts the final hands that every hold can become. ext/_draws.pyx says how. Nothing here rests on a pay."""

from functools import lru_cache
from math import comb, lcm

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import vectors
from feltmath.counting.arrays import Counts, Hands, cards_of
from feltmath.counting.classifier import RowsByRole
from feltmath.counting.listing import listed_hands
from feltmath.counting.own_rows import classifier_for, suits_are_alike
from feltmath.counting.subset_sweep import slots_of_sets
from feltmath.model.deal import View
from feltmath.model.schedules import HandClass

BITS_IN_A_HAND = 64

Slots = NDArray[np.int32]  # by [hand, hold]
Holds = NDArray[np.uint8]


class Draws:
    """For each set of cards, how many final hands of each class contain it."""

    def __init__(self, view: View, tables: RowsByRole) -> None:
        deck, cards = view.deck, view.cards
        self.view, self._classifier = view, classifier_for(view, tables)
        by_suit_class = suits_are_alike(view, tables)
        self.hands, self.weights = listed_hands(deck, cards, by_suit_class)
        _, self._slot_of, members = slots_of_sets(deck, cards - 1, by_suit_class)
        self._first_whole_hand = len(members)  # after the smaller sets, whole hands have a slot for each class
        self._steps = np.zeros((BITS_IN_A_HAND, cards), np.int32)
        for place, card in enumerate(sorted(cards_of(deck).tolist())):
            self._steps[card.bit_length() - 1] = [comb(place, n + 1) + comb(deck.size, n) for n in range(cards)]

        classes, indexes = self._classifier.classes_of(self.hands)
        self.classes: list[HandClass] = list(classes)
        self.slots = self._slots(self.hands, indexes)
        finals = np.zeros((len(members), len(classes)), np.int64)
        vectors.draws.add_hands(self.slots, indexes.astype(np.int32), self.weights, finals)
        # By [slot, class], for any one of the slot's sets.
        self.finals = np.vstack([finals // members[:, np.newaxis], np.identity(len(classes), np.int64)])

        draws = [comb(deck.size - cards, cards - hold.bit_count()) for hold in range(2**cards)]
        self.deal_weight = lcm(*draws)
        self.draw_weights = self.deal_weight // np.array(draws, np.int64)  # by hold

    def _slots(self, hands: Hands, classes: NDArray[np.integer]) -> Slots:
        slots = np.empty((len(hands), 2**self.view.cards), np.int32)
        whole_hands = (classes + self._first_whole_hand).astype(np.int32)
        vectors.draws.fill_slots(np.ascontiguousarray(hands), self._steps, self._slot_of, whole_hands, slots)
        return slots

    def slots_of(self, hands: Hands) -> Slots:
        classes, indexes = self._classifier.classes_of(hands)
        own_indexes = np.array([self.classes.index(each) for each in classes])
        return self._slots(hands, own_indexes[indexes])

    def by_hold(self, slots: Slots, by_slot: Counts) -> Counts:
        """Turns sums over the final hands that contain each set into weighted sums over the draws to each hold."""
        sums = by_slot[slots.T]
        for card in range(self.view.cards):
            discarding = [hold for hold in range(len(sums)) if not hold >> card & 1]
            sums[discarding] -= sums[[hold | 1 << card for hold in discarding]]
        return np.moveaxis((sums.T * self.draw_weights).T, 0, 1)

    def best_holds(self, slots: Slots, worth: Counts, by_row: Counts, holds_more: bool) -> Holds:
        holds = np.empty(len(slots), np.uint8)
        vectors.draws.choose(slots, worth, self.draw_weights, by_row, holds_more, holds)
        return holds

    def deals_by_class(self, some: slice, holds: Holds) -> Counts:
        """Counts the final hands of some of `hands`, when each is drawn to by its own hold."""
        times = np.zeros(len(self.finals), np.int64)
        vectors.draws.add_holds(self.slots[some], holds, self.weights[some], self.draw_weights, times)
        return times @ self.finals


@lru_cache(maxsize=2)
def draws_for(view: View, tables: RowsByRole) -> Draws:
    return Draws(view, tables)
