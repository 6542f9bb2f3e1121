"""Values every hold of every hand in draw poker.

For each set of cards S, let worth(S) be the total pay of all the final hands that contain S. The draws to a hold H are
the final hands that contain H and no other card of the hand dealt. By inclusion and exclusion their total pay is

    the sum, over every S from H up to the whole hand, of (-1)^(|S| - |H|) worth(S).

A hold is a bit for each of the hand's cards, from the lowest card up. Sets that are worth the same share a slot.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t

from cards cimport Hand

cdef enum:
    MAX_HOLDS = 32


cdef inline int cards_in(int hold) noexcept nogil:
    return (hold & 1) + (hold >> 1 & 1) + (hold >> 2 & 1) + (hold >> 3 & 1) + (hold >> 4)


def fill_slots(
    const Hand[::1] hands,
    const int32_t[:, ::1] steps,
    const int32_t[::1] slot_of,
    const int32_t[::1] whole_hands_slots,
    int32_t[:, ::1] slots,
):
    """Fills slots[hand, hold]. A set's number is the sum of steps[bit of a card, its cards below that one]."""
    cdef int32_t numbers[MAX_HOLDS]
    cdef Py_ssize_t hand, whole = slots.shape[1] - 1
    cdef int bit, hold, listed
    cdef Hand rest
    with nogil:
        for hand in range(hands.shape[0]):
            numbers[0], listed, rest, bit = 0, 1, hands[hand], 0
            while rest:
                while not rest & 0xF:
                    rest, bit = rest >> 4, bit + 4
                if rest & 1:
                    for hold in range(listed):
                        numbers[listed + hold] = numbers[hold] + steps[bit, cards_in(hold)]
                    listed *= 2
                rest, bit = rest >> 1, bit + 1
            for hold in range(whole):
                slots[hand, hold] = slot_of[numbers[hold]]
            slots[hand, whole] = whole_hands_slots[hand]


def add_hands(
    const int32_t[:, ::1] slots, const int32_t[::1] classes, const int64_t[::1] weights, int64_t[:, ::1] finals
):
    """Adds each hand to finals[slot, class], for each of its subsets but the whole."""
    cdef Py_ssize_t hand, hold
    with nogil:
        for hand in range(slots.shape[0]):
            for hold in range(slots.shape[1] - 1):
                finals[slots[hand, hold], classes[hand]] += weights[hand]


cdef inline int64_t draws_making(
    const int32_t* slots, int holds, int hold, const int64_t* by_slot, Py_ssize_t stride
) noexcept nogil:
    """Does the inclusion and exclusion for one hold."""
    cdef int64_t total = 0
    cdef int discards = holds - 1 - hold, some = discards
    while True:
        total += by_slot[slots[hold | some] * stride] * (1 - 2 * (cards_in(some) & 1))
        if not some:
            return total
        some = (some - 1) & discards


cdef inline bint wins_the_tie(
    const int32_t* slots, int holds, int hold, int other, const int64_t[:, ::1] by_row, bint holds_more
) noexcept nogil:
    cdef int64_t more_often
    cdef Py_ssize_t row, rows = by_row.shape[1]
    if cards_in(hold) != cards_in(other):
        return (cards_in(hold) > cards_in(other)) == holds_more
    for row in range(rows):
        more_often = draws_making(slots, holds, hold, &by_row[0, row], rows)
        more_often -= draws_making(slots, holds, other, &by_row[0, row], rows)
        if more_often:
            return more_often > 0
    return False


def choose(
    const int32_t[:, ::1] slots,
    const int64_t[::1] worth,
    const int64_t[::1] draw_weights,
    const int64_t[:, ::1] by_row,
    bint holds_more,
    uint8_t[::1] best_holds,
):
    """Finds each hand's best hold. Each draw to a hold counts draw_weights[hold] times, so that holds compare."""
    cdef int64_t totals[MAX_HOLDS]
    cdef int64_t most
    cdef Py_ssize_t hand
    cdef int hold, best, holds = slots.shape[1]
    cdef const int32_t* own
    for hold in range(MAX_HOLDS):
        totals[hold] = 0
    with nogil:
        for hand in range(slots.shape[0]):
            own = &slots[hand, 0]
            for hold in range(holds):
                totals[hold] = worth[own[hold]]
            take_out(totals, 1)
            take_out(totals, 2)
            take_out(totals, 4)
            take_out(totals, 8)
            take_out(totals, 16)
            most = totals[0] * draw_weights[0]
            for hold in range(holds):
                totals[hold] *= draw_weights[hold]
                most = max(most, totals[hold])
            best = -1
            for hold in range(holds):
                if totals[hold] == most and (best < 0 or wins_the_tie(own, holds, hold, best, by_row, holds_more)):
                    best = hold
            best_holds[hand] = best


cdef inline void take_out(int64_t* totals, int card) noexcept nogil:
    """Takes the final hands that contain one card out of every hold that discards it."""
    cdef int run, hold
    for run in range(MAX_HOLDS // (2 * card)):
        for hold in range(2 * card * run, 2 * card * run + card):
            totals[hold] -= totals[hold + card]


def add_holds(
    const int32_t[:, ::1] slots,
    const uint8_t[::1] holds,
    const int64_t[::1] weights,
    const int64_t[::1] draw_weights,
    int64_t[::1] times,
):
    """Adds up the terms of each hand's own hold: times[slot] is how often that slot's final hands are counted."""
    cdef Py_ssize_t hand
    cdef int hold, discards, some
    cdef int64_t weight
    with nogil:
        for hand in range(slots.shape[0]):
            hold = holds[hand]
            weight = weights[hand] * draw_weights[hold]
            some = discards = slots.shape[1] - 1 - hold
            while True:
                times[slots[hand, hold | some]] += weight * (1 - 2 * (cards_in(some) & 1))
                if not some:
                    break
                some = (some - 1) & discards
