"""Counts the last street of a player who has several hands, and merges the situations that can end alike.

Cards are dealt by kind; counting/card_kinds.py says why. An ending is a number that says which class each hand falls
into. A prospect is a list of how many deals of the hidden cards bring each ending. Situations with the same prospect
are worth the same under any pays, so only the different prospects are kept. They are found through a hash table, and
compared in full.
"""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t

import numpy as np

cdef enum:
    NONE = -1

cdef uint64_t ODD_MULTIPLIER = 0x9E3779B97F4A7C15


cdef class Prospects:
    """The different prospects met so far. Each has a span of `endings` and `deals`."""

    cdef readonly Py_ssize_t found
    cdef readonly object starts_array, endings_array, deals_array, examples_array
    cdef int64_t[::1] starts, examples
    cdef uint16_t[::1] endings
    cdef int32_t[::1] deals, slots, tally
    cdef uint64_t[::1] hashes, salts
    cdef uint16_t[::1] touched

    def __init__(self, Py_ssize_t endings, Py_ssize_t most, Py_ssize_t most_entries):
        """Memory that is never written is never used, so the limits can be generous."""
        self.starts = self.starts_array = np.zeros(most + 1, np.int64)
        self.examples = self.examples_array = np.zeros(most, np.int64)
        self.endings = self.endings_array = np.zeros(most_entries, np.uint16)
        self.deals = self.deals_array = np.zeros(most_entries, np.int32)
        self.hashes = np.zeros(most, np.uint64)
        self.slots = np.full(1 << 12, NONE, np.int32)
        self.tally = np.zeros(endings, np.int32)
        self.touched = np.zeros(endings + 1, np.uint16)
        self.salts = np.random.default_rng(0).integers(2**63, size=endings, dtype=np.uint64)

    cdef int grow(self) except -1:
        cdef Py_ssize_t prospect, slot, mask = 4 * self.slots.shape[0] - 1
        self.slots = np.full(mask + 1, NONE, np.int32)
        for prospect in range(self.found):
            slot = (self.hashes[prospect] >> 32) & mask
            while self.slots[slot] != NONE:
                slot = (slot + 1) & mask
            self.slots[slot] = prospect
        return 0

    cdef inline bint is_the_tally(self, Py_ssize_t prospect) noexcept:
        """Every prospect has the same number of deals, so one that agrees in all its own entries is equal."""
        cdef Py_ssize_t entry
        for entry in range(self.starts[prospect], self.starts[prospect + 1]):
            if self.tally[self.endings[entry]] != self.deals[entry]:
                return False
        return True

    cdef Py_ssize_t number_of_the_tally(self, Py_ssize_t entries, uint64_t hashed, int64_t example) except -1:
        cdef Py_ssize_t mask = self.slots.shape[0] - 1, slot = (hashed >> 32) & mask, entry, start
        while self.slots[slot] != NONE:
            if self.hashes[self.slots[slot]] == hashed and self.is_the_tally(self.slots[slot]):
                return self.slots[slot]
            slot = (slot + 1) & mask
        start = self.starts[self.found]
        if self.found == self.hashes.shape[0] or start + entries > self.endings.shape[0]:
            raise OverflowError
        for entry in range(entries):
            self.endings[start + entry] = self.touched[entry]
            self.deals[start + entry] = self.tally[self.touched[entry]]
        self.slots[slot], self.hashes[self.found], self.examples[self.found] = self.found, hashed, example
        self.found += 1
        self.starts[self.found] = start + entries
        if 2 * self.found > mask:
            self.grow()
        return self.found - 1

    def number(
        self,
        int8_t[:, ::1] left,
        const int64_t[:, ::1] earlier_rows,
        const uint8_t[:, ::1] shown,
        const int64_t[:, ::1] shown_rows,
        const uint8_t[:, ::1] hidden,
        const int32_t[::1] hidden_orders,
        const uint16_t[:, ::1] parts,
        const uint8_t[:, ::1] wanted,
        int64_t first_example,
        int32_t[:, ::1] numbers,
    ):
        """Gives each wanted situation the number of its prospect. A situation is [earlier cards, cards shown last].

        `left` is by [earlier, kind]. `shown` and `hidden` list kinds by [deal, card]. A hand's row is the sum of its
        entries in `earlier_rows` and `shown_rows`, and parts[row, hidden deal] is what that hand adds to the ending.
        """
        cdef Py_ssize_t lines = earlier_rows.shape[1], hidden_deals = hidden.shape[0], hidden_cards = hidden.shape[1]
        cdef Py_ssize_t earlier, last, card, line, deal, entries
        cdef uint16_t[::1] ending_of = np.zeros(hidden_deals, np.uint16)
        cdef uint16_t* endings = &ending_of[0]
        cdef uint16_t* touched = &self.touched[0]
        cdef int32_t* tally = &self.tally[0]
        cdef const uint64_t* salts = &self.salts[0]
        cdef const uint16_t* row
        cdef int8_t* unseen
        cdef int32_t ways
        cdef uint64_t hashed
        for earlier in range(left.shape[0]):
            unseen = &left[earlier, 0]
            for last in range(shown.shape[0]):
                if not wanted[earlier, last]:
                    continue
                for card in range(shown.shape[1]):
                    unseen[shown[last, card]] -= 1
                for deal in range(hidden_deals):
                    endings[deal] = 0
                for line in range(lines):
                    row = &parts[earlier_rows[earlier, line] + shown_rows[last, line], 0]
                    for deal in range(hidden_deals):
                        endings[deal] += row[deal]
                entries = hashed = 0
                for deal in range(hidden_deals):
                    if hidden_cards == 1:
                        ways = unseen[deal]
                    else:
                        ways = ways_to_deal(unseen, hidden, deal) // hidden_orders[deal]
                    touched[entries] = endings[deal]
                    entries += (tally[endings[deal]] == 0) & (ways > 0)
                    tally[endings[deal]] += ways
                    hashed += salts[endings[deal]] * ways
                numbers[earlier, last] = self.number_of_the_tally(
                    entries, hashed * ODD_MULTIPLIER, first_example + earlier * shown.shape[0] + last
                )
                for deal in range(entries):
                    tally[touched[deal]] = 0
                for card in range(shown.shape[1]):
                    unseen[shown[last, card]] += 1

    def list_step(
        self,
        const int32_t[:, ::1] numbers,
        const int32_t[:, ::1] ways,
        int64_t[::1] lengths,
        int32_t[::1] later,
        int32_t[::1] later_ways,
        int64_t[:, ::1] counts,
    ):
        """Lists the prospects that each earlier situation leads to, and adds their deals to counts[earlier, ending].

        Gives the length of the whole list.
        """
        cdef int64_t[::1] place_of = np.full(self.found, NONE, np.int64)
        cdef Py_ssize_t earlier, last, prospect, place, entry, start, listed = 0
        for earlier in range(numbers.shape[0]):
            start = listed
            for last in range(numbers.shape[1]):
                if ways[earlier, last]:
                    prospect = numbers[earlier, last]
                    if place_of[prospect] < start:
                        place_of[prospect], later[listed], later_ways[listed] = listed, prospect, 0
                        listed += 1
                    later_ways[place_of[prospect]] += ways[earlier, last]
            lengths[earlier] = listed - start
            for place in range(start, listed):
                for entry in range(self.starts[later[place]], self.starts[later[place] + 1]):
                    counts[earlier, self.endings[entry]] += <int64_t>later_ways[place] * self.deals[entry]
        return listed


cdef inline int32_t ways_to_deal(int8_t* unseen, const uint8_t[:, ::1] kinds, Py_ssize_t deal) noexcept:
    """Counts the ways to deal these kinds in order."""
    cdef int32_t ways = 1
    cdef Py_ssize_t card
    for card in range(kinds.shape[1]):
        ways *= max(0, unseen[kinds[deal, card]])
        unseen[kinds[deal, card]] -= 1
    for card in range(kinds.shape[1]):
        unseen[kinds[deal, card]] += 1
    return ways


def add_forward(
    const int64_t[::1] weights,
    const int64_t[::1] starts,
    const int32_t[::1] later,
    const int32_t[::1] ways,
    int64_t[::1] onward,
):
    """Adds the ways to reach each earlier situation to those of the later ones that it can become."""
    cdef Py_ssize_t earlier, place, stop
    with nogil:
        for earlier in range(weights.shape[0]):
            if weights[earlier]:
                stop = starts[earlier + 1] if earlier + 1 < weights.shape[0] else later.shape[0]
                for place in range(starts[earlier], stop):
                    onward[later[place]] += weights[earlier] * ways[place]


def add_back(
    const int64_t[:, ::1] values,
    const int64_t[::1] starts,
    const int32_t[::1] later,
    const int32_t[::1] ways,
    int64_t[:, ::1] totals,
):
    """Adds to each earlier situation's totals the values of the later ones that it can become."""
    cdef Py_ssize_t earlier, place, stop, column
    with nogil:
        for earlier in range(starts.shape[0]):
            stop = starts[earlier + 1] if earlier + 1 < starts.shape[0] else later.shape[0]
            for place in range(starts[earlier], stop):
                for column in range(values.shape[1]):
                    totals[earlier, column] += values[later[place], column] * ways[place]
