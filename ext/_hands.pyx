"""Evaluates and classifies hands that are given."""

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from cards cimport HOLDINGS, SUIT_BITS, SUITS, Hand, Holding, Strength, card_bit, holding_in, size_of
from ranking cimport PATTERNS, Ranking, Suit, ranking_in, slot_of, strength_of, suits_joined

ctypedef fused Card:
    uint8_t
    uint32_t
    uint64_t

cdef enum:
    BLOCK = 256
    WITH_A_JOKER = 2 * HOLDINGS

cdef Hand bit_of[52]
bit_of[:] = [card_bit(card) for card in range(52)]
cdef uint8_t sizes[WITH_A_JOKER]
for _holding in range(WITH_A_JOKER):
    sizes[_holding] = size_of(_holding)


def rank_hands(const uint8_t[::1] tables, const Hand[::1] hands, Strength[::1] strengths):
    cdef const Ranking* ranking = ranking_in(tables)
    cdef Py_ssize_t row
    with nogil:
        for row in range(hands.shape[0]):
            strengths[row] = strength_of(ranking, hands[row])


cdef inline int read_rows(const Card* cards, int rows, int size, Hand* hands) noexcept nogil:
    """Turns rows of card numbers into hands. Returns the first bad row, or -1."""
    cdef Hand hand, added
    cdef Card card
    cdef int row, index
    for row in range(rows):
        hand = added = 0
        for index in range(size):
            card = cards[row * size + index]
            if card >= 52:
                return row
            hand |= bit_of[card]
            added += bit_of[card]
        if added != hand:  # a card held twice makes the sum carry
            return row
        hands[row] = hand
    return -1


cdef inline void rank_block(const Ranking* ranking, const Hand* hands, int rows, Strength* strengths) noexcept nogil:
    """Does what `strength_of` does, a step at a time. In a short loop, the table reads of many hands overlap."""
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


def entries_of(const uint8_t[::1] tables):
    """Gives the bytes of the tables' two columns of strengths: by holding, and by pattern of ranks."""
    cdef const Ranking* ranking = ranking_in(tables)
    cdef Strength by_suit[HOLDINGS]
    cdef int holding
    for holding in range(HOLDINGS):
        by_suit[holding] = ranking.suit[holding].strength
    return (<char*>by_suit)[:sizeof(by_suit)], (<char*>ranking.by_ranks)[:sizeof(ranking.by_ranks)]


def recoded(tables, const Strength[::1] by_suit, const Strength[::1] by_ranks):
    """Copies the tables, with other numbers in the two columns that `entries_of` gives."""
    if by_suit.shape[0] != HOLDINGS or by_ranks.shape[0] != PATTERNS:
        raise ValueError("not the columns of a ranking")
    cdef bytearray copy = bytearray(tables)
    cdef Ranking* ranking = <Ranking*>ranking_in(copy)
    cdef int each
    for each in range(HOLDINGS):
        ranking.suit[each].strength = by_suit[each]
    for each in range(PATTERNS):
        ranking.by_ranks[each] = by_ranks[each]
    return copy


cdef inline int32_t class_of(const Ranking* ranking, const int32_t[:, :, ::1] grid, Hand hand) noexcept nogil:
    """Reads grid[the code of the best suit, the code of the ranks, which suit that is] with a classifier's tables."""
    cdef Suit suits = suits_joined(ranking, hand)
    cdef int suit = 0
    if grid.shape[2] > 1:
        while ranking.suit[holding_in(hand, suit)].strength != suits.strength:
            suit += 1
    return grid[suits.strength, ranking.by_ranks[slot_of(ranking, suits.rank_key)], suit]


def classify_hands(
    const uint8_t[::1] tables, const int32_t[:, :, ::1] grid, const Hand[::1] hands, int32_t[::1] classes
):
    cdef const Ranking* ranking = ranking_in(tables)
    cdef Py_ssize_t row
    with nogil:
        for row in range(hands.shape[0]):
            classes[row] = class_of(ranking, grid, hands[row])


def count_among(const Hand[::1] hands, Hand among, uint8_t[::1] counts):
    """Counts how many of each hand's cards are among the given ones."""
    cdef Py_ssize_t row
    cdef int suit, count
    with nogil:
        for row in range(hands.shape[0]):
            count = 0
            for suit in range(SUITS):
                count += sizes[(hands[row] & among) >> SUIT_BITS * suit & (WITH_A_JOKER - 1)]
            counts[row] = count


cdef Hand* add_sets(const Hand* bits, int below, int wanted, Hand so_far, Hand* out) noexcept nogil:
    cdef int place
    if wanted == 0:
        out[0] = so_far
        return out + 1
    for place in range(wanted - 1, below):
        out = add_sets(bits, place, wanted - 1, so_far | bits[place], out)
    return out


def fill_every_set(const Hand[::1] rising_bits, int cards, Hand[::1] sets):
    """Writes every set of so many of these cards, in rising order. There must be room for just those."""
    with nogil:
        add_sets(&rising_bits[0], rising_bits.shape[0], cards, 0, &sets[0])


# Dealing a card at a time. Suits that no rule names are alike, so a hand stands for every permutation of them.

cdef inline Hand canonical_hand_of(Hand hand, const int* alike, int count) noexcept nogil:
    """Permutes the `count` suits that are alike so that their holdings are in rising order."""
    cdef Holding held[SUITS]
    cdef Holding holding
    cdef int each, index
    for each in range(count):
        holding = holding_in(hand, alike[each])
        hand ^= <Hand>holding << SUIT_BITS * alike[each]
        index = each
        while index > 0 and held[index - 1] > holding:
            held[index] = held[index - 1]
            index -= 1
        held[index] = holding
    for each in range(count):
        hand |= <Hand>held[each] << SUIT_BITS * alike[each]
    return hand


def fill_canonical_hands(const Hand[::1] hands, suits_alike, Hand[::1] canonical_hands):
    cdef int[SUITS] alike = [*suits_alike, 0, 0, 0, 0][:SUITS]
    cdef int count = len(suits_alike)
    cdef Py_ssize_t row
    with nogil:
        for row in range(hands.shape[0]):
            canonical_hands[row] = canonical_hand_of(hands[row], alike, count)


def count_last_card(
    const uint8_t[::1] tables,
    const int32_t[:, :, ::1] grid,
    const Hand[::1] hands,
    const Hand[::1] dead,
    int32_t[:, ::1] counts,
):
    """Adds to counts[hand, class] each card that could complete the hand. `dead` has the hand's own cards too."""
    cdef const Ranking* ranking = ranking_in(tables)
    cdef Py_ssize_t row
    cdef int card
    with nogil:
        for row in range(hands.shape[0]):
            for card in range(52):
                if not dead[row] & bit_of[card]:
                    counts[row, class_of(ranking, grid, hands[row] | bit_of[card])] += 1
