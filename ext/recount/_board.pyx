"""The inner loops of games on a shared board. A `hole` is the number of one set of hole cards, among all the deck's.

On one board, the holes are swept from weakest to strongest, as whole hands are in _sweep.pyx. For each set of cards S,
held(S) is how many of the holes passed so far hold all of S. Those that share no card with the player's hole P number

    the sum, over every subset S of P, of (-1)^|S| held(S).
"""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

import numpy as np

# A showdown ends in one of three results with a dealer who does not qualify, or in the same three with one who does.
# This is the order of SHOWDOWNS in model/conditions.py.
cdef enum:
    WIN = 0
    TIE = 1
    LOSE = 2
    QUALIFIED = 3
    ENDINGS = 6

# The columns of a link, as in board_piles.py.
cdef enum:
    SMALLER_ROW, LARGER_ROW, PERMUTATION


cdef inline void pass_hole(int32_t* held, const uint16_t* subsets, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t subset
    for subset in range(count):
        held[subsets[subset]] += 1


cdef inline int32_t count_disjoint(const int32_t* held, const uint16_t* subsets, Py_ssize_t count) noexcept nogil:
    """The subsets are listed with an even and an odd number of cards by turns."""
    cdef Py_ssize_t pair
    cdef int32_t total = 0
    for pair in range(count // 2):
        total += held[subsets[2 * pair]] - held[subsets[2 * pair + 1]]
    return total


cdef inline void split(
    int32_t* deals, int32_t weaker, int32_t no_stronger, int32_t unqualified, int32_t everyone
) noexcept nogil:
    """Splits the dealer's holes among the endings.

    Each count given is of the dealer's weakest so many holes, so the holes that are in two of them number the lesser.
    """
    deals[WIN] = min(weaker, unqualified)
    deals[TIE] = min(no_stronger, unqualified) - deals[WIN]
    deals[LOSE] = unqualified - deals[WIN] - deals[TIE]
    deals[QUALIFIED + WIN] = weaker - deals[WIN]
    deals[QUALIFIED + TIE] = no_stronger - weaker - deals[TIE]
    deals[QUALIFIED + LOSE] = everyone - no_stronger - deals[LOSE]


def deal_out(
    const uint16_t[::1] grades,
    const Py_ssize_t[::1] line,
    uint16_t qualifying,
    const uint64_t[::1] holes,
    int32_t[:, ::1] deals,
):
    """Does what `sweep` does, by comparing each hole with every other."""
    cdef Py_ssize_t one, other, hole
    cdef int32_t weaker, no_stronger, unqualified, everyone, can_meet
    cdef uint16_t[::1] in_line = np.asarray(grades)[line]
    cdef uint64_t[::1] cards = np.asarray(holes)[line]
    with nogil:
        for one in range(line.shape[0]):
            hole, weaker, no_stronger, unqualified, everyone = line[one], 0, 0, 0, 0
            for other in range(line.shape[0]):
                can_meet = cards[one] & cards[other] == 0
                weaker += can_meet & (in_line[other] < in_line[one])
                no_stronger += can_meet & (in_line[other] <= in_line[one])
                unqualified += can_meet & (in_line[other] < qualifying)
                everyone += can_meet
            split(&deals[hole, 0], weaker, no_stronger, unqualified, everyone)


def sweep(
    const uint16_t[::1] grades,
    const Py_ssize_t[::1] line,
    uint16_t qualifying,
    const uint16_t[:, ::1] subsets,
    Py_ssize_t sets,
    int32_t dealer_holes,
    int32_t[:, ::1] deals,
):
    """Fills deals[hole, ending] for one board. `line` has the holes that the board leaves, by rising grades[hole].

    subsets[hole] are the numbers of the hole's subsets, which are all less than `sets`.
    """
    cdef int32_t[::1] held = np.zeros(sets, np.int32)
    cdef int32_t[::1] held_by_unqualified = np.zeros(sets, np.int32)
    cdef int32_t[::1] weaker = np.empty(line.shape[0], np.int32)
    cdef Py_ssize_t place, hole, start = 0, stop = 0, count = subsets.shape[1]
    cdef int32_t no_stronger, unqualified
    with nogil:
        for place in range(line.shape[0]):
            if grades[line[place]] >= qualifying:
                break
            pass_hole(&held_by_unqualified[0], &subsets[line[place], 0], count)
        while start < line.shape[0]:
            # The holes from start to stop are equals. They are counted against before they are passed, and after.
            while stop < line.shape[0] and grades[line[stop]] == grades[line[start]]:
                weaker[stop] = count_disjoint(&held[0], &subsets[line[stop], 0], count)
                stop += 1
            for place in range(start, stop):
                pass_hole(&held[0], &subsets[line[place], 0], count)
            for place in range(start, stop):
                hole = line[place]
                no_stronger = count_disjoint(&held[0], &subsets[hole, 0], count)
                unqualified = count_disjoint(&held_by_unqualified[0], &subsets[hole, 0], count)
                split(&deals[hole, 0], weaker[place], no_stronger, unqualified, dealer_holes)
            start = stop


def fill_values(
    const int32_t[:, ::1] deals, const uint16_t[::1] classifications, const int64_t[:, ::1] nets, int64_t[::1] values
):
    """Sets each hand's value to the total of nets[classification, ending] over its deals[hand, ending]."""
    cdef Py_ssize_t hand, ending
    cdef int64_t total
    with nogil:
        for hand in range(deals.shape[0]):
            total = 0
            for ending in range(ENDINGS):
                total += deals[hand, ending] * nets[classifications[hand], ending]
            values[hand] = total


def add_to_tally(
    const int32_t[:, ::1] deals, const uint16_t[::1] classifications, const int32_t[::1] ways, int64_t[:, ::1] tally
):
    """Adds each hand's deals[hand, ending] to tally[classification, ending], ways[hand] times over."""
    cdef Py_ssize_t hand, ending
    with nogil:
        for hand in range(deals.shape[0]):
            if ways[hand]:
                for ending in range(ENDINGS):
                    tally[classifications[hand], ending] += <int64_t>ways[hand] * deals[hand, ending]


def add_back(
    const int32_t[:, ::1] links, const uint16_t[:, ::1] new_holes, int64_t[:, ::1] smaller, const int64_t[:, ::1] larger
):
    """Along each link, smaller[its row, hole] gains larger[its row, new_holes[its permutation, hole]]."""
    cdef Py_ssize_t link, hole
    cdef int64_t* before
    cdef const int64_t* after
    cdef const uint16_t* new_hole
    with nogil:
        for link in range(links.shape[0]):
            before = &smaller[links[link, SMALLER_ROW], 0]
            after = &larger[links[link, LARGER_ROW], 0]
            new_hole = &new_holes[links[link, PERMUTATION], 0]
            for hole in range(new_holes.shape[1]):
                before[hole] += after[new_hole[hole]]


def add_forward(
    const int32_t[:, ::1] links, const uint16_t[:, ::1] new_holes, const int32_t[:, ::1] smaller, int32_t[:, ::1] larger
):
    """Along each link, larger[its row, new_holes[its permutation, hole]] gains smaller[its row, hole]."""
    cdef Py_ssize_t link, hole
    cdef const int32_t* before
    cdef int32_t* after
    cdef const uint16_t* new_hole
    with nogil:
        for link in range(links.shape[0]):
            before = &smaller[links[link, SMALLER_ROW], 0]
            after = &larger[links[link, LARGER_ROW], 0]
            new_hole = &new_holes[links[link, PERMUTATION], 0]
            for hole in range(new_holes.shape[1]):
                after[new_hole[hole]] += before[hole]
