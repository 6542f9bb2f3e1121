# A hand is 52 bits, one a card. Each suit's 13 bits are a holding, with the deuce lowest:
#
#     bit 51 ... 39   38 ... 26   25 ... 13   12 ... 0
#          spades       hearts     diamonds     clubs
#
# Any jokers are the bits above those.

from libc.stdint cimport uint64_t

ctypedef uint64_t Hand

cdef enum:
    DECK = 52
    LARGEST_DECK = 56
    SUITS = 4
    RANKS = 13
    HOLDINGS = 8192
    MOST_CARDS = 7


cdef inline Hand card_bit(int card) noexcept nogil:
    return (<Hand>1) << card


cdef inline Hand lowest_bit(Hand hand) noexcept nogil:
    return hand & (~hand + 1)


cdef inline int holding(Hand hand, int suit) noexcept nogil:
    return <int>(hand >> (RANKS * suit)) & (HOLDINGS - 1)


cdef inline Hand next_hand(Hand hand) noexcept nogil:
    """Gives the next greater number with as many bits set, so that repeating it visits every combination once."""
    cdef Hand lowest = lowest_bit(hand)
    cdef Hand carried = hand + lowest
    if not hand & (lowest << 1):
        return carried
    # The carry cleared a run of cards and set one above it. The rest of the run starts again from the bottom.
    return carried | (((hand ^ carried) // lowest) >> 2)
