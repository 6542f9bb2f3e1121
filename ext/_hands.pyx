"""Evaluates hands that are given."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from cards cimport HOLDINGS, Hand, Holding, Strength, card_bit, size_of
from ranking cimport PATTERNS, Ranking, Suit, ranking_in, slot_of, strength_of, suits_joined

ctypedef fused Card:
    uint8_t
    uint32_t
    uint64_t

cdef enum:
    BLOCK = 256

cdef Hand bit_of[52]
bit_of[:] = [card_bit(card) for card in range(52)]


def rank_hands(const uint8_t[::1] tables, const Hand[::1] hands, Strength[::1] strengths):
    cdef const Ranking* ranking = ranking_in(tables)
    cdef Py_ssize_t row
    with nogil:
        for row in range(hands.shape[0]):
            strengths[row] = strength_of(ranking, hands[row])


cdef inline int read_rows(const Card* cards, int rows, int size, Hand* hands) noexcept nogil:
    cdef Hand hand, added
    cdef Card card
    cdef int row, place
    for row in range(rows):
        hand = added = 0
        for place in range(size):
            card = cards[row * size + place]
            if card >= 52:
                return row
            hand |= bit_of[card]
            added += bit_of[card]
        if added != hand:  # a card held twice carries
            return row
        hands[row] = hand
    return -1


cdef inline void rank_block(const Ranking* ranking, const Hand* hands, int rows, Strength* strengths) noexcept nogil:
    """`strength_of`, a step at a time. In a short loop, the table reads of many hands overlap."""
    cdef Suit suits[BLOCK]
    cdef uint32_t slots[BLOCK]
    cdef int row
    for row in range(rows):
        suits[row] = suits_joined(ranking, hands[row])
    for row in range(rows):
        slots[row] = slot_of(ranking, suits[row].rank_key)
    for row in range(rows):
        strengths[row] = max(suits[row].strength, ranking.by_ranks[slots[row]])


def rank_cards(const uint8_t[::1] tables, const Card[:, ::1] cards, Strength[::1] strengths):
    """Returns the first row with a card out of range or held twice, or -1."""
    cdef const Ranking* ranking = ranking_in(tables)
    cdef Hand hands[BLOCK]
    cdef Py_ssize_t start = 0
    cdef int rows, bad_row = -1
    with nogil:
        while start < cards.shape[0]:
            rows = min(<Py_ssize_t>BLOCK, cards.shape[0] - start)
            if cards.shape[1] == 7:  # a constant lets the compiler unroll the commonest case
                bad_row = read_rows(&cards[start, 0], rows, 7, hands)
            else:
                bad_row = read_rows(&cards[start, 0], rows, cards.shape[1], hands)
            if bad_row >= 0:
                break
            rank_block(ranking, hands, rows, &strengths[start])
            start += rows
    return start + bad_row if bad_row >= 0 else -1


def strengths_in(const uint8_t[::1] tables, int cards):
    """The strengths that the tables hold for a hand of `cards` cards, with repeats, and 0 for none."""
    cdef const Ranking* ranking = ranking_in(tables)
    cdef Strength by_suit[HOLDINGS]
    cdef Holding holding
    for holding in range(<Holding>HOLDINGS):
        # The longest suit holds at least a quarter of the cards.
        by_suit[holding] = ranking.suit[holding].strength if 4 * size_of(holding) >= cards else 0
    return (<char*>by_suit)[:sizeof(by_suit)] + (<char*>ranking.by_ranks)[:sizeof(ranking.by_ranks)]


cdef inline Strength place_of(const Strength[::1] rising, Strength strength) noexcept nogil:
    cdef Py_ssize_t low = 0, high = rising.shape[0] if strength else 0
    while low < high:
        if rising[(low + high) >> 1] < strength:
            low = ((low + high) >> 1) + 1
        else:
            high = (low + high) >> 1
    return low


def renumbered(tables, const Strength[::1] rising):
    """A copy of the tables that gives a hand's place in `rising` instead of its strength. The order is the same."""
    cdef bytearray copy = bytearray(tables)
    cdef Ranking* ranking = <Ranking*>ranking_in(copy)
    cdef int each
    for each in range(HOLDINGS):
        ranking.suit[each].strength = place_of(rising, ranking.suit[each].strength)
    for each in range(PATTERNS):
        ranking.by_ranks[each] = place_of(rising, ranking.by_ranks[each])
    return copy
