"""Counts the hands paid on each row of a paytable by looking at every one of them.

Rows are numbered upwards from 1, and 0 stands for no pay. A hand can satisfy a row with the cards of one suit (a
flush of any kind) or with its ranks whatever their suits (pairs, straights and the like). It is paid on the
greatest row number among all that it satisfies.
"""

from libc.stdint cimport int64_t, uint8_t

from _recount_cards cimport SUITS, Hand, holding, next_hand


cdef struct MatchRows:
    int pair
    int two_pair
    int three_of_a_kind
    int full_house
    int four_of_a_kind


cdef inline int rank_row(Hand hand, const uint8_t* straight_rows, const MatchRows* rows) noexcept nogil:
    """The best row that the hand's ranks satisfy."""
    cdef int once = 0, twice = 0, thrice = 0, four_times = 0  # the ranks held at least that often
    cdef int suit, ranks, row
    for suit in range(SUITS):
        ranks = holding(hand, suit)
        four_times |= thrice & ranks
        thrice |= twice & ranks
        twice |= once & ranks
        once |= ranks
    cdef bint two_ranks_paired = (twice & (twice - 1)) != 0

    row = straight_rows[once]
    if twice:
        row = max(row, rows.pair)
    if two_ranks_paired:
        row = max(row, rows.two_pair)
    if thrice:
        row = max(row, rows.three_of_a_kind)
    if thrice and two_ranks_paired:
        row = max(row, rows.full_house)
    if four_times:
        row = max(row, rows.four_of_a_kind)
    return row


def count_rows(
    Hand first,
    int64_t hands,
    const uint8_t[::1] suited_rows,
    const uint8_t[::1] straight_rows,
    MatchRows match_rows,
    bint ranks_pay,
    int64_t[::1] tally,
):
    """Adds `hands` hands, from `first` on, to tally[SUITS * row + suit]. Rows made by ranks go under suit 0."""
    cdef Hand hand = first
    cdef int suit, best
    cdef int64_t _
    with nogil:
        for _ in range(hands):
            best = SUITS * rank_row(hand, &straight_rows[0], &match_rows) if ranks_pay else 0
            for suit in range(SUITS):
                best = max(best, SUITS * suited_rows[holding(hand, suit)] + suit)
            tally[best] += 1
            hand = next_hand(hand)
