# The bit layouts that every kernel shares.
#
# A holding is the ranks held in one suit:    ...AKQJT98765432   (bit 0 is the deuce)
# A hand is four holdings, 16 bits apart:     spades | hearts | diamonds | clubs
# A joker is the bit above the ace of one holding, and has no suit.
# A hand from several packs can hold a card twice, so it is a list: a byte for each card, which is its number plus 1.
# A strength is a category and up to seven ranks, four bits each, the weightiest first:
#
#     category  ranks (2..14; an ace played low is 1; unused places are 0)
#     0010      0100 0100 1101 1001 0010 0000 0000        a pair of fours with K-9-2
#
# so the better hand has the greater strength. Categories count from 1; strength 0 means "nothing".

from libc.stdint cimport uint32_t, uint64_t

ctypedef uint32_t Holding
ctypedef uint64_t Hand
ctypedef uint32_t Strength

cdef enum:
    RANKS = 13
    ACE = 12
    SUITS = 4
    SUIT_BITS = 16
    HOLDINGS = 8192
    JOKER = 52
    MAX_CARDS = 7
    CATEGORY_SHIFT = 28
    MAX_CATEGORIES = 10


cdef inline Hand card_bit(uint32_t card) noexcept nogil:
    """A card's number is 4 * rank + suit."""
    return <Hand>1 << (SUIT_BITS * (card & 3) + (card >> 2))


cdef inline Hand hand_from(Hand clubs, Hand diamonds, Hand hearts, Hand spades) noexcept nogil:
    return clubs | diamonds << SUIT_BITS | hearts << 2 * SUIT_BITS | spades << 3 * SUIT_BITS


cdef inline Holding holding_in(Hand hand, int suit) noexcept nogil:
    return (hand >> (SUIT_BITS * suit)) & (HOLDINGS - 1)


cdef inline int size_of(Holding holding) noexcept nogil:
    """Counts the bits that are set, by adding neighbours in ever wider fields."""
    holding = (holding & 0x5555) + (holding >> 1 & 0x5555)
    holding = (holding & 0x3333) + (holding >> 2 & 0x3333)
    holding = (holding & 0x0F0F) + (holding >> 4 & 0x0F0F)
    return (holding & 0xFF) + (holding >> 8)


cdef inline int top_rank(Holding holding) noexcept nogil:
    """Gives the highest rank held (0 for a deuce), or -1 for no cards."""
    holding |= holding >> 1
    holding |= holding >> 2
    holding |= holding >> 4
    holding |= holding >> 8
    return size_of(holding) - 1


cdef inline int rank_at(Strength strength, int place) noexcept nogil:
    """Gives the rank (0 for a deuce) in one of a strength's seven places, or -1 where it is unused."""
    cdef int face = strength >> (CATEGORY_SHIFT - 4 - 4 * place) & 15
    return -1 if face == 0 else ACE if face == 1 else face - 2


cdef inline Holding ranks_of(Strength strength) noexcept nogil:
    cdef Holding ranks = 0
    cdef int place
    for place in range(MAX_CARDS):
        if rank_at(strength, place) >= 0:
            ranks |= 1 << rank_at(strength, place)
    return ranks
