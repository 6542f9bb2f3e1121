"""Counts a showdown of any deck, under any ranking, between hands of any sizes. It needs only their strengths.

Pass the dealer's hands from weakest to strongest. For each set of cards S, keep held(S): how many of the hands passed
hold all of S. The hands passed that hold the upcards U and no card of the player's hand P then number

    the sum, over every subset S of P, of (-1)^|S| held(S with U).

Sets that differ only by a suit permutation share a slot. One dealer hand is passed for its whole suit class, so a slot
collects the total of held(S) over its sets.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memset

from cards cimport MAX_CARDS, Hand, Strength

from math import comb

import numpy as np

cdef enum:
    MAX_SUBSETS = 128
    MAX_SMALL_SETS = 1 + 56 + 56 * 55 // 2  # of up to two cards
    PERMUTATIONS = 24  # a multiple of the number of sets in any slot
    TOP_SIX_BITS = 58

# Each single bit, times this number, leaves another value in the top six bits (it is a de Bruijn sequence).
cdef Hand DE_BRUIJN = 0x03F79D71B4CB0A89

ctypedef struct Subsets:
    int count
    int32_t numbers[MAX_SUBSETS]
    uint8_t sizes[MAX_SUBSETS]


@cython.final
cdef class SetNumbers:
    """Numbers a deck's sets of cards by their size, and then in the order of their bits."""

    # A set's number is the sum of steps[card][n] over its cards, where n cards of the set lie below that card.
    cdef int32_t steps[64][MAX_CARDS + 1]

    def __init__(self, bits, int largest):
        cdef int32_t* steps
        for place, bit in enumerate(sorted(bits)):
            steps = self.steps[<Hand>bit * DE_BRUIJN >> TOP_SIX_BITS]
            for below in range(largest):
                steps[<int>below] = comb(place, below + 1) + comb(len(bits), below)

    cdef inline const int32_t* steps_of(self, Hand card) noexcept nogil:
        return self.steps[card * DE_BRUIJN >> TOP_SIX_BITS]

    cdef inline void list_subsets(self, Hand hand, Hand upcards, Subsets* subsets) noexcept nogil:
        """Lists each subset of the hand, with the upcards added. Those that are too large are listed too."""
        cdef Hand card, rest = hand | upcards
        cdef const int32_t* steps
        cdef int index, into, count = 1
        subsets.numbers[0], subsets.sizes[0] = 0, 0
        while rest:
            card = rest & (~rest + 1)
            rest ^= card
            steps = self.steps_of(card)
            into = 0 if card & upcards else count
            for index in range(count):
                subsets.numbers[into + index] = subsets.numbers[index] + steps[min(subsets.sizes[index], MAX_CARDS)]
                subsets.sizes[into + index] = subsets.sizes[index] + 1
            count += into
        subsets.count = count

    def fill_numbers(self, const Hand[::1] sets, int32_t[::1] numbers):
        cdef Py_ssize_t index
        cdef Hand rest, card
        cdef int size
        with nogil:
            for index in range(sets.shape[0]):
                rest, size, numbers[index] = sets[index], 0, 0
                while rest:
                    card = rest & (~rest + 1)
                    numbers[index] += self.steps_of(card)[size]
                    rest, size = rest ^ card, size + 1


ctypedef struct Slot:
    int32_t held
    int32_t share  # PERMUTATIONS over the number of its sets


@cython.final
cdef class SubsetSweep:
    """One sweep, for one thread. It keeps no set of more than `largest` cards."""

    cdef SetNumbers numbering
    cdef int largest
    cdef const int32_t[::1] slot_of
    cdef int32_t[:, ::1] room
    cdef Slot* slots
    cdef const Hand[::1] dealers
    cdef const uint8_t[::1] weights
    cdef const Strength[::1] strengths
    cdef Py_ssize_t passed

    def __init__(self, SetNumbers numbering, int largest, slot_of, members, dealers, weights, strengths):
        """The dealer's hands come by rising strength. `members` is how many sets share each slot."""
        self.numbering, self.largest, self.slot_of = numbering, largest, slot_of
        self.dealers, self.weights, self.strengths = dealers, weights, strengths
        self.room = np.column_stack([np.zeros_like(members), PERMUTATIONS // members]).astype(np.int32)
        self.slots = <Slot*>&self.room[0, 0]

    cdef void advance_to(self, Strength threshold) noexcept nogil:
        cdef Subsets subsets
        cdef int index, weight
        while self.passed < self.dealers.shape[0] and self.strengths[self.passed] < threshold:
            self.numbering.list_subsets(self.dealers[self.passed], 0, &subsets)
            weight = self.weights[self.passed]
            for index in range(subsets.count):
                if subsets.sizes[index] <= self.largest:
                    self.slots[self.slot_of[subsets.numbers[index]]].held += weight
            self.passed += 1

    cdef inline int32_t hands_left(self, Hand player, Hand upcards, int shown) noexcept nogil:
        cdef Subsets subsets
        cdef const Slot* slot
        cdef int64_t total = 0
        cdef int index
        self.numbering.list_subsets(player, upcards, &subsets)
        for index in range(subsets.count):
            if subsets.sizes[index] <= self.largest:
                slot = &self.slots[self.slot_of[subsets.numbers[index]]]
                total += <int64_t>slot.held * slot.share * (1 - 2 * ((subsets.sizes[index] - shown) & 1))
        return total // PERMUTATIONS

    def count_under(
        self, const Strength[:] thresholds, const Hand[::1] players, const Hand[:, :] upcards, int shown, under
    ):
        """Fills under[hand, upcards], or leaves it where those share a card. The thresholds must never fall."""
        cdef int32_t[:, ::1] counts = under
        cdef Py_ssize_t index, column
        with nogil:
            for index in range(players.shape[0]):
                self.advance_to(thresholds[index])
                for column in range(upcards.shape[1] if self.passed else 0):
                    if not players[index] & upcards[index, column]:
                        counts[index, column] = self.hands_left(players[index], upcards[index, column], shown)


def sweep_boards(
    SetNumbers numbering,
    const Hand[:, ::1] holes,
    const uint16_t[:, ::1] strengths,
    int qualifier,
    uint16_t[:, :, ::1] under,
):
    """Does the same on each of some shared boards, whose hole hands of up to three cards come by rising strength.

    It fills under[threshold, board, hole], for the qualifier, the player's hand and the next hand up.
    """
    cdef int32_t held[MAX_SMALL_SETS]
    cdef Subsets subsets
    cdef Py_ssize_t board, player, passed
    cdef int index, which, threshold, total, whole
    with nogil:
        for board in range(holes.shape[0]):
            for which in range(3):
                memset(held, 0, sizeof(held))
                passed = 0
                for player in range(holes.shape[1]):
                    threshold = strengths[board, player] + which - 1 if which else qualifier
                    while passed < holes.shape[1] and strengths[board, passed] < threshold:
                        numbering.list_subsets(holes[board, passed], 0, &subsets)
                        for index in range(subsets.count - 1):
                            held[subsets.numbers[index]] += 1
                        passed += 1
                    numbering.list_subsets(holes[board, player], 0, &subsets)
                    whole = subsets.count - 1  # only the player's own hand holds all of it
                    total = (player < passed) * (1 - 2 * (subsets.sizes[whole] & 1))
                    for index in range(whole):
                        total += held[subsets.numbers[index]] * (1 - 2 * (subsets.sizes[index] & 1))
                    under[which, board, player] = total
