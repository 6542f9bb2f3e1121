"""Counts all the hands there are.

A hand is four holdings, one a suit, and its shape is their four sizes. Four nested loops over the
holdings of those sizes visit every hand of a shape exactly once. The shapes of n cards cover the deck.

Suits have no order, so a hand ranks the same however its suits are relabelled. In `walk_classes` the
loops keep only hands whose holdings are sorted, each weighted by its number of distinct relabellings.
"""

from cpython.bytearray cimport PyByteArray_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from cards cimport CATEGORY_SHIFT, HOLDINGS, MOST_CATEGORIES, RANKS, SUIT_BITS, Hand, Holding, Strength, size_of
from ranking cimport PATTERNS, Ranking, Suit, joined, ranking_in, settled, slot_of

cdef enum:
    MOST_OF_ONE_SIZE = 1716
    MOST_ROW_BYTES = 1820 * 286  # the rank patterns of four cards, by the holdings of three
    WAITING = 4096
    BYTE_COUNT = 240

cdef uint16_t holdings[RANKS + 1][MOST_OF_ONE_SIZE]
cdef int how_many[RANKS + 1]
cdef int each
for each in range(HOLDINGS):
    holdings[size_of(each)][how_many[size_of(each)]] = each
    how_many[size_of(each)] += 1

# The last suit's share of the evaluator, laid out so that the innermost loop reads bytes in order.
ctypedef struct LastSuit:
    int count
    uint32_t rank_key[MOST_OF_ONE_SIZE]
    uint8_t by_suit[MOST_OF_ONE_SIZE]
    uint16_t row_of[PATTERNS]  # for the ranks in the other three suits; 0 until they are met
    int rows
    uint8_t by_ranks[MOST_ROW_BYTES]


cdef inline const uint8_t* rank_categories(const Ranking* ranking, LastSuit* last, uint32_t rank_key) noexcept nogil:
    """The category by ranks alone of three suits with each holding of the last."""
    cdef uint32_t slot = slot_of(ranking, rank_key)
    cdef int each, count = last.count
    cdef uint8_t* row = &last.by_ranks[0] + last.rows * count
    if last.row_of[slot] == 0:
        for each in range(count):
            row[each] = ranking.by_ranks[slot_of(ranking, rank_key + last.rank_key[each])] >> CATEGORY_SHIFT
        last.rows += 1
        last.row_of[slot] = last.rows
    return &last.by_ranks[(last.row_of[slot] - 1) * count]


cdef void add_up(const uint8_t* categories, int hands, int64_t* tally) noexcept nogil:
    """Counts in bytes, a stretch at a time, which compilers turn into plain vector code."""
    cdef int each, start = 0
    cdef uint8_t category, found
    while start < hands:
        for category in range(MOST_CATEGORIES + 1):
            found = 0
            for each in range(start, min(start + BYTE_COUNT, hands)):
                found += categories[each] == category
            tally[category] += found
        start += BYTE_COUNT


def count_shape(const uint8_t[::1] tables, shape):
    """Visits every hand of one shape. Returns the number in each category."""
    cdef const Ranking* ranking = ranking_in(tables)
    # The order of the loops is free. The longest suit has the most holdings, so it goes innermost.
    cdef int[4] sizes = sorted(shape)
    # Left unfilled: clearing it here, under the GIL, would hold up the other threads.
    cdef bytearray scratch = PyByteArray_FromStringAndSize(NULL, sizeof(LastSuit))
    cdef LastSuit* last = <LastSuit*><char*>scratch
    cdef uint8_t categories[WAITING + MOST_OF_ONE_SIZE]
    cdef int64_t tally[MOST_CATEGORIES + 1]
    cdef const uint8_t* by_ranks
    cdef uint8_t by_three_suits
    cdef Suit two, three
    cdef Py_ssize_t first, second, third, fourth, waiting = 0, fourths = how_many[sizes[3]]
    with nogil:
        memset(tally, 0, sizeof(tally))
        memset(last.row_of, 0, sizeof(last.row_of))
        last.count, last.rows = fourths, 0
        for fourth in range(fourths):
            last.rank_key[fourth] = ranking.suit[holdings[sizes[3]][fourth]].rank_key
            last.by_suit[fourth] = ranking.suit[holdings[sizes[3]][fourth]].strength >> CATEGORY_SHIFT
        for first in range(how_many[sizes[0]]):
            for second in range(how_many[sizes[1]]):
                two = joined(ranking.suit[holdings[sizes[0]][first]], ranking.suit[holdings[sizes[1]][second]])
                for third in range(how_many[sizes[2]]):
                    three = joined(two, ranking.suit[holdings[sizes[2]][third]])
                    by_three_suits = three.strength >> CATEGORY_SHIFT
                    by_ranks = rank_categories(ranking, last, three.rank_key)
                    for fourth in range(fourths):
                        categories[waiting + fourth] = max(by_three_suits, last.by_suit[fourth], by_ranks[fourth])
                    waiting += fourths
                    if waiting >= WAITING:
                        add_up(categories, waiting, tally)
                        waiting = 0
        add_up(categories, waiting, tally)
    return list(tally)


cdef inline int relabellings(Holding clubs, Holding diamonds, Holding hearts, Holding spades) noexcept nogil:
    """24 over the factorial of each run of equal holdings. Sorted holdings have their equals side by side."""
    cdef int second = 1 + (diamonds == clubs)
    cdef int third = second + 1 if hearts == diamonds else 1
    cdef int fourth = third + 1 if spades == hearts else 1
    return 24 // (second * third * fourth)


def walk_classes(
    const uint8_t[::1] tables,
    shape,
    Strength weakest,
    Strength strongest,
    Hand[::1] hands,
    uint8_t[::1] weights,
):
    """Visits the sorted hands of a shape whose sizes rise, and lists those from `weakest` to `strongest`.

    Returns the weighted number in each category, and how many hands lie in that range. Only as many
    as fit are written.
    """
    cdef const Ranking* ranking = ranking_in(tables)
    cdef int[4] sizes = shape
    cdef int64_t tally[MOST_CATEGORIES + 1]
    cdef Py_ssize_t listed = 0
    cdef Holding clubs, diamonds, hearts, spades
    cdef Suit three
    cdef Strength strength
    cdef int first, second, third, last, weight, usual_weight
    with nogil:
        memset(tally, 0, sizeof(tally))
        for first in range(how_many[sizes[0]]):
            clubs = holdings[sizes[0]][first]
            for second in range(first if sizes[1] == sizes[0] else 0, how_many[sizes[1]]):
                diamonds = holdings[sizes[1]][second]
                for third in range(second if sizes[2] == sizes[1] else 0, how_many[sizes[2]]):
                    hearts = holdings[sizes[2]][third]
                    three = joined(joined(ranking.suit[clubs], ranking.suit[diamonds]), ranking.suit[hearts])
                    usual_weight = relabellings(clubs, diamonds, hearts, HOLDINGS)
                    for last in range(third if sizes[3] == sizes[2] else 0, how_many[sizes[3]]):
                        spades = holdings[sizes[3]][last]
                        weight = relabellings(clubs, diamonds, hearts, spades) if spades == hearts else usual_weight
                        strength = settled(ranking, joined(three, ranking.suit[spades]))
                        tally[strength >> CATEGORY_SHIFT] += weight
                        if weakest <= strength <= strongest:
                            if listed < hands.shape[0]:
                                hands[listed] = clubs | (
                                    diamonds | (hearts | <Hand>spades << SUIT_BITS) << SUIT_BITS
                                ) << SUIT_BITS
                                weights[listed] = weight
                            listed += 1
    return list(tally), listed
