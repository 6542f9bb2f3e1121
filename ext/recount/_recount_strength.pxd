# A strength is a hand's category followed by its ranks in order of significance, a hexadecimal digit each and padded
# with zeros. Comparing two strengths is therefore comparing (category, ranks) as tuples:
#
#     0x1_44D9200    poker: a pair of fours with king, nine, deuce
#     0x2_A860000    flush: a 3-card flush, ten-eight-six
#
# Categories are numbered from 0 in the order of rankings.py.

from libc.stdint cimport uint32_t

from _recount_cards cimport HOLDINGS, SUITS, Hand, holding

ctypedef uint32_t Strength

cdef enum:
    POKER, THREE_CARD, FLUSH

cdef enum:
    RANK_DIGITS = 7


cdef inline Strength strength_of(Strength category, Strength ranks, int length) noexcept nogil:
    return (category << (4 * RANK_DIGITS)) | (ranks << (4 * (RANK_DIGITS - length)))


cdef inline Strength suit_strength(int held) noexcept nogil:
    """The strength of one suit's holding as a flush."""
    cdef Strength ranks = 0
    cdef int rank, length = 0
    for rank in range(14, 1, -1):
        if (held >> (rank - 2)) & 1:
            ranks = (ranks << 4) | rank
            length += 1
    return strength_of(length - 1, ranks, length) if 1 <= length <= RANK_DIGITS else 0


cdef inline Strength poker_strength(int ranking, Hand hand, const Strength* suit_strengths) noexcept nogil:
    """The strength of exactly five cards at poker, or exactly three at three-card."""
    cdef int cards = 5 if ranking == POKER else 3
    cdef int lengths[SUITS + 1]  # lengths[n]: the cards whose rank is held n times
    cdef int at_least[SUITS + 2]  # at_least[n]: the ranks held n times or more
    cdef int suit, copies, group, _, suits_held = 0
    cdef Strength ranks = 0, digits, category
    at_least[:] = [HOLDINGS - 1, 0, 0, 0, 0, 0]
    for suit in range(SUITS):
        suits_held += holding(hand, suit) != 0
        for copies in range(SUITS, 0, -1):
            at_least[copies] |= at_least[copies - 1] & holding(hand, suit)
    # Larger groups come first. Within a group the ranks read from the top, as those of one suit do.
    for copies in range(SUITS, 0, -1):
        group = at_least[copies] & ~at_least[copies + 1]
        digits = suit_strengths[group] << 4  # drops the category
        lengths[copies] = 0
        while digits:
            for _ in range(copies):
                ranks = (ranks << 4) | (digits >> (4 * RANK_DIGITS))
            lengths[copies] += copies
            digits <<= 4

    # The ace plays low in the lowest straight only.
    if ranks == 0xE5432:
        ranks = 0x54321
    elif ranks == 0xE32:
        ranks = 0x321
    cdef int top = ranks >> (4 * (cards - 1)), bottom = ranks & 15
    cdef bint straight = lengths[1] == cards and top - bottom == cards - 1
    cdef bint flush = suits_held == 1

    if ranking == THREE_CARD:
        category = (
            5 if straight and flush else
            4 if lengths[3] else
            3 if straight else
            2 if flush else
            1 if lengths[2] else
            0
        )
    else:
        category = (
            9 if straight and flush and top == 14 else
            8 if straight and flush else
            7 if lengths[4] else
            6 if lengths[3] and lengths[2] else
            5 if flush else
            4 if straight else
            3 if lengths[3] else
            lengths[2] // 2  # the number of pairs
        )
    return strength_of(category, ranks, cards)


cdef inline Strength strength(int ranking, Hand hand, const Strength* suit_strengths) noexcept nogil:
    """The strength of a hand, given a table of suit_strength for every holding."""
    cdef Strength best = 0
    cdef int suit
    if ranking != FLUSH:
        return poker_strength(ranking, hand, suit_strengths)
    for suit in range(SUITS):
        best = max(best, suit_strengths[holding(hand, suit)])
    return best
