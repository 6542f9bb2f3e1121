"""Keeps a row of counts for each set of cards, and reads from them how many hands share no card with a given one.

A hand here has a bit for each card's place in the deck. Sets that differ only by a suit permutation share a slot, and a
hand is added for its whole suit class. So that no division is needed, each slot holds 24 times the count for one set.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from math import comb

cdef enum:
    CARDS = 7
    SUBSETS = 127  # all but the whole hand
    PERMUTATIONS = 24


cdef class SetRows:
    cdef int32_t steps[64][CARDS]  # a set's number is the sum of steps[place of a card, its cards below that one]
    cdef const int32_t[::1] slot_of
    cdef const uint8_t[::1] shares  # 24 over the number of sets in each slot
    cdef uint32_t[:, ::1] rows
    cdef uint8_t sizes[SUBSETS + 1]

    def __init__(self, int deck, slot_of, shares, rows):
        self.slot_of, self.shares, self.rows = slot_of, shares, rows
        for place in range(deck):
            for below in range(CARDS):
                self.steps[place][below] = comb(place, below + 1) + comb(deck, below)
        self.sizes = [subset.bit_count() for subset in range(SUBSETS + 1)]

    cdef inline void find_slots(self, uint64_t hand, int32_t* slots) noexcept nogil:
        cdef int place, subset, listed = 1
        slots[0] = 0
        for place in range(64):
            if hand >> place & 1:
                for subset in range(listed):
                    slots[listed + subset] = slots[subset] + self.steps[place][self.sizes[subset]]
                listed *= 2
        for subset in range(SUBSETS):
            slots[subset] = self.slot_of[slots[subset]]

    def add(self, const uint64_t[::1] hands, const uint8_t[::1] weights, const uint8_t[::1] columns):
        cdef int32_t slots[SUBSETS + 1]
        cdef Py_ssize_t hand
        cdef int subset
        with nogil:
            for hand in range(hands.shape[0]):
                self.find_slots(hands[hand], slots)
                for subset in range(SUBSETS):
                    self.rows[slots[subset], columns[hand]] += weights[hand] * self.shares[slots[subset]]

    def count(
        self, const uint64_t[::1] hands, const uint8_t[::1] starts, const uint8_t[::1] stops, int32_t[::1] counts
    ):
        """Counts within a span of columns, by inclusion and exclusion. The caller allows for the whole hand's term."""
        cdef int32_t slots[SUBSETS + 1]
        cdef Py_ssize_t hand, column
        cdef int subset
        cdef uint32_t total, in_the_span
        cdef const uint32_t* row
        with nogil:
            for hand in range(hands.shape[0]):
                if hand == 0 or hands[hand] != hands[hand - 1]:
                    self.find_slots(hands[hand], slots)
                total = 0
                for subset in range(SUBSETS):
                    row, in_the_span = &self.rows[slots[subset], 0], 0
                    for column in range(starts[hand], stops[hand]):
                        in_the_span += row[column]
                    total += -in_the_span if self.sizes[subset] & 1 else in_the_span
                counts[hand] = total // PERMUTATIONS
