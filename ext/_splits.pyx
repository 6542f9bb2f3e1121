"""Counts the dealer's hands that a Pai Gow hand, set in some way, beats both ways, and those that it beats neither.

A hand's type is its pattern of ranks, whether it has the joker, and its holding in any suit that is long enough for a
flush. All the hands of a type can be set in the same ways. The dealer's hands are first counted by their patterns, as
if none were a flush. Then, for each suit, those that are long in it are moved to where they truly belong.

Both counts are one sweep. Pass the dealer's types in the order of their back hands: upwards to count the player's wins,
and downwards for losses. For each part of a hand, keep how many of the hands passed contain it. Inclusion and exclusion
over the parts of the player's hand leaves the dealer's hands that can be dealt. A part is some marked cards, which are
known singly, and a pattern of the others:

    count       marked cards              the other cards, of each rank
    by ranks    the joker                 4
    of a suit   that suit and the joker   3

A part's row has a lane for each of sixteen front hands that the player may have.
"""

cimport cython
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from cards cimport ACE, HOLDINGS, MAX_CARDS, RANKS, SUITS, Hand, Holding, holding_in, size_of

from math import comb

import numpy as np

cdef enum:
    LANES = 16
    MAX_PARTS = 128
    SMALL_PARTS = 32  # a hand has at most 29 parts of up to two cards; this many fill whole vectors
    MAX_CORNERS = 48
    FLUSH = 5
    THE_JOKER = HOLDINGS  # its bit among the marked cards
    WINS = 0
    LOSSES = 1
    RESULTS = 2

ctypedef uint32_t Count  # sums may wrap round on the way, and come right in the end

FRONTS_IN_A_SWEEP = LANES

cdef int32_t CHOOSE[SUITS + 1][SUITS + 1]
for _n in range(SUITS + 1):
    CHOOSE[_n] = [comb(_n, _k) for _k in range(SUITS + 1)]

# A pattern's number is the sum of STEPS[rank][n] over its cards, where n cards come before that one. Smaller patterns
# have smaller numbers.
cdef int32_t STEPS[RANKS][MAX_CARDS]
for _rank in range(RANKS):
    STEPS[_rank] = [comb(_rank + _n, _n + 1) + comb(ACE + _n, _n) for _n in range(MAX_CARDS)]

cdef uint8_t SMALL_PATTERNS[1 + RANKS + RANKS * RANKS][RANKS]  # the cards of each rank, in each pattern of up to two
for _rank in range(RANKS):
    SMALL_PATTERNS[STEPS[_rank][0]][_rank] = 1
    for _low in range(_rank + 1):
        SMALL_PATTERNS[STEPS[_low][0] + STEPS[_rank][1]][_low] += 1
        SMALL_PATTERNS[STEPS[_low][0] + STEPS[_rank][1]][_rank] += 1

cdef uint8_t SIZES[2 * HOLDINGS]
cdef int32_t SIGNS[2 * HOLDINGS]
for _marked in range(2 * HOLDINGS):
    SIZES[_marked], SIGNS[_marked] = size_of(_marked), (-1) ** int(size_of(_marked))

# The first row of each set of marked cards. A dealer's flush leaves room for two other cards at most.
cdef int32_t FIRST_ROWS[2 * HOLDINGS]
cdef int32_t ROWS_OF_A_SUIT = 0
for _marked in range(2 * HOLDINGS):
    FIRST_ROWS[_marked] = ROWS_OF_A_SUIT
    if size_of(_marked) <= MAX_CARDS:
        ROWS_OF_A_SUIT += comb(RANKS + min(MAX_CARDS - FLUSH, MAX_CARDS - size_of(_marked)), RANKS)
cdef int32_t PATTERNS = comb(RANKS + MAX_CARDS, RANKS)
ROWS = ROWS_OF_A_SUIT + 2 * PATTERNS

ctypedef struct Pattern:
    int count  # of its different ranks
    int ranks[MAX_CARDS]
    int copies[MAX_CARDS]

ctypedef struct Type:
    Holding joker  # THE_JOKER, or 0
    Holding flush  # the holding in a long suit, or 0
    Pattern pattern  # of all its cards but the joker
    Pattern rest  # of those outside a long suit

ctypedef struct Parts:
    int count
    int32_t numbers[MAX_PARTS]
    int32_t weights[MAX_PARTS]
    int32_t sizes[MAX_PARTS]


cdef inline void add_rank(Pattern* pattern, int rank, int copies) noexcept nogil:
    if copies:
        pattern.ranks[pattern.count], pattern.copies[pattern.count] = rank, copies
        pattern.count += 1


cdef inline void read_type(Hand hand, Type* own) noexcept nogil:
    """A hand that stands for a type has any long suit in clubs."""
    cdef int rank, suit, copies
    own.joker = hand & THE_JOKER
    own.flush = holding_in(hand, 0) if size_of(holding_in(hand, 0) | own.joker) >= FLUSH else 0
    own.pattern.count = own.rest.count = 0
    for rank in range(RANKS):
        copies = 0
        for suit in range(SUITS):
            copies += holding_in(hand, suit) >> rank & 1
        add_rank(&own.pattern, rank, copies)
        add_rank(&own.rest, rank, copies - (own.flush >> rank & 1))


cdef inline void list_parts(
    const Pattern* pattern, Holding less, int largest, int in_the_deck, Parts* parts
) noexcept nogil:
    """Lists the parts of a pattern, with one card less of some ranks, up to a size.

    For the dealer, `in_the_deck` is how many cards each rank has, and a part's weight is the ways to fill out the
    pattern around it. For the player it is 0, and the weight is the signed ways to pick the part from the hand.
    """
    cdef int index, rank, copies, earlier, listed, taken, size
    cdef int32_t number, weight
    parts.count, parts.numbers[0], parts.weights[0], parts.sizes[0] = 1, 0, 1, 0
    for index in range(pattern.count):
        rank = pattern.ranks[index]
        copies = pattern.copies[index] - (less >> rank & 1)
        listed = parts.count
        for earlier in range(listed):
            number, weight, size = parts.numbers[earlier], parts.weights[earlier], parts.sizes[earlier]
            for taken in range(1, min(copies, largest - size) + 1):
                number += STEPS[rank][size + taken - 1]
                parts.numbers[parts.count], parts.sizes[parts.count] = number, size + taken
                if in_the_deck:
                    parts.weights[parts.count] = weight * CHOOSE[in_the_deck - taken][copies - taken]
                else:
                    parts.weights[parts.count] = weight * CHOOSE[copies][taken] * (1 - 2 * (taken & 1))
                parts.count += 1
            if in_the_deck:
                parts.weights[earlier] = weight * CHOOSE[in_the_deck][copies]


cdef inline int32_t first_row(Holding marked, bint of_a_suit) noexcept nogil:
    return FIRST_ROWS[marked] if of_a_suit else ROWS_OF_A_SUIT + (PATTERNS if marked else 0)


cdef inline void pass_type(Count* rows, Hand hand, const int8_t* changes, Holding asked_about) noexcept nogil:
    """Adds a dealer's type to the row of each of its parts. A type with a long suit goes in the count of a suit."""
    cdef Type own
    cdef Parts parts
    cdef Count added[LANES]
    cdef Count* row
    cdef int part, lane
    cdef Holding marked, some
    read_type(hand, &own)
    marked = (own.flush | own.joker) & asked_about
    list_parts(&own.rest, 0, MAX_CARDS, SUITS - 1 if own.flush else SUITS, &parts)
    for part in range(parts.count):
        for lane in range(LANES):
            added[lane] = parts.weights[part] * changes[lane]
        some = marked
        while True:
            row = rows + LANES * (first_row(some, own.flush) + parts.numbers[part])
            for lane in range(LANES):
                row[lane] += added[lane]
            if not some:
                break
            some = (some - 1) & marked


cdef inline Count count_left(const Count* lane, const Type* own, Holding in_the_suit, bint of_a_suit) noexcept nogil:
    """Counts the dealer's hands that share no card with the player's."""
    cdef Parts parts
    cdef Holding marked = in_the_suit | own.joker, some = marked
    cdef const Count* first
    cdef Count total = 0, with_these
    cdef int part
    list_parts(&own.pattern, in_the_suit, MAX_CARDS - FLUSH if of_a_suit else MAX_CARDS, 0, &parts)
    while True:
        first, with_these = lane + LANES * first_row(some, of_a_suit), 0
        for part in range(parts.count):
            with_these += parts.weights[part] * first[LANES * parts.numbers[part]]
        total += SIGNS[some] * with_these
        if not some:
            return total
        some = (some - 1) & marked


cdef inline void count_short_suits(const Count* lane, const Type* own, Count* counts, int64_t stride) noexcept nogil:
    """Does the same for every holding that a short suit can have, in a type with no long suit.

    Holdings share most of their terms. So the terms are read once, for each set of the type's ranks in the suit and
    each part of the rest. Then, rank by rank, each set is taken from the set without that rank.
    """
    cdef Count terms[MAX_PARTS][SMALL_PARTS]
    cdef Count ways[MAX_PARTS][SMALL_PARTS]
    cdef Holding ranks[MAX_PARTS]
    cdef Parts parts
    cdef const Count* first
    cdef const Count* with_the_joker
    cdef int places, place, part, sets = 1 << own.rest.count, longest = FLUSH - 1 - (own.joker != 0)
    cdef Count total
    list_parts(&own.pattern, 0, MAX_CARDS - FLUSH, 0, &parts)
    list_ways(&own.pattern, &parts, ways)
    ranks[0] = 0
    for place in range(own.rest.count):
        for places in range(1 << place):
            ranks[1 << place | places] = ranks[places] | 1 << own.rest.ranks[place]
    for places in range(sets):
        if SIZES[places] <= longest:
            first = lane + LANES * FIRST_ROWS[ranks[places]]
            with_the_joker = lane + LANES * FIRST_ROWS[ranks[places] | THE_JOKER]
            memset(terms[places], 0, sizeof(terms[places]))
            for part in range(parts.count):
                terms[places][part] = first[LANES * parts.numbers[part]]
            for part in range(parts.count if own.joker else 0):
                terms[places][part] -= with_the_joker[LANES * parts.numbers[part]]
    for place in range(own.rest.count):
        for places in range(sets):
            if places >> place & 1 and SIZES[places] <= longest:
                for part in range(SMALL_PARTS):
                    terms[places][part] = terms[places ^ 1 << place][part] - terms[places][part]
    for places in range(sets):
        if SIZES[places] <= longest:
            total = 0
            for part in range(SMALL_PARTS):
                total += terms[places][part] * ways[places][part]
            counts[places * stride] = total


cdef inline void list_ways(const Pattern* pattern, const Parts* parts, Count[SMALL_PARTS]* ways) noexcept nogil:
    """Gives the signed ways to pick each part from the cards outside a suit, for each set of places in the suit."""
    cdef Count if_outside[SMALL_PARTS]
    cdef Count if_inside[SMALL_PARTS]
    cdef int place, places, part, taken
    for part in range(SMALL_PARTS):
        ways[0][part] = if_outside[part] = if_inside[part] = part < parts.count
    for place in range(pattern.count):
        for part in range(parts.count):
            taken = SMALL_PATTERNS[parts.numbers[part]][pattern.ranks[place]]
            if_outside[part] = CHOOSE[pattern.copies[place]][taken] * (1 - 2 * (taken & 1))
            if_inside[part] = CHOOSE[pattern.copies[place] - 1][taken] * (1 - 2 * (taken & 1))
        for places in range(1 << place):
            for part in range(SMALL_PARTS):
                ways[1 << place | places][part] = ways[places][part] * if_inside[part]
            for part in range(SMALL_PARTS):
                ways[places][part] *= if_outside[part]


cdef inline Holding ranks_among(const Pattern* pattern, int places) noexcept nogil:
    """Gives the ranks at some places in a pattern's list of them."""
    cdef Holding ranks = 0
    cdef int index
    for index in range(pattern.count):
        ranks |= (places >> index & 1) << pattern.ranks[index]
    return ranks


def sweep(
    const Hand[::1] dealers,
    const int8_t[:, ::1] changes,
    const Hand[::1] players,
    const int64_t[::1] to_pass,
    const uint8_t[::1] lanes,
    const int64_t[::1] starts,
    const int64_t[::1] strides,
    Count[:, ::1] counts,
    int result,
):
    """Counts one result at some corners, each of which is a type of the player's with a back and a front.

    A corner is counted when `to_pass` of the dealer's types have been passed. Each adds its `changes`, by lane, for
    each of its hands. A corner's first entry in `counts` is for what all hands of its type share. Then comes one for
    each holding that a short suit can have, by the places of its ranks among those of the cards outside any long suit.
    """
    cdef Count[::1] room = np.zeros((ROWS + 1) * LANES, np.uint32)
    cdef Count* rows = &room[0] + (-(<uint64_t>&room[0] // sizeof(Count))) % LANES  # a row to a cache line
    cdef Py_ssize_t corner, stride, passed = 0
    cdef Type own
    cdef int places, suit
    cdef Holding asked_about = 0
    cdef const Count* lane
    cdef Count* entry
    with nogil:
        for corner in range(players.shape[0]):
            for suit in range(SUITS):
                asked_about |= holding_in(players[corner], suit) | players[corner] & THE_JOKER
        for corner in range(players.shape[0]):
            while passed < to_pass[corner]:
                pass_type(rows, dealers[passed], &changes[passed, 0], asked_about)
                passed += 1
            read_type(players[corner], &own)
            lane, entry, stride = rows + lanes[corner], &counts[starts[corner], result], RESULTS * strides[corner]
            entry[0] = count_left(lane, &own, 0, False)
            if own.flush:
                entry[0] += count_left(lane, &own, own.flush, True)
                for places in range(1 << own.rest.count):
                    entry[(1 + places) * stride] = count_left(lane, &own, ranks_among(&own.rest, places), True)
            else:
                count_short_suits(lane, &own, entry + stride, stride)


cdef enum:
    # The columns of a tally, for each corner.
    TAKEN_BY = 0  # how many hands are best set so
    IF_TAKEN = 1  # those hands' wins and losses
    IF_LAST_INSTEAD = 3  # the same hands' wins and losses at the type's last corner
    ALWAYS = 5  # the wins and losses of all the type's hands
    TALLY_COLUMNS = 7


@cython.final
cdef class Tally:
    """Goes through the suit classes of each type, and finds the best corner for each. Of equals it takes the first."""

    cdef int64_t win, loss
    cdef int corners, longest
    cdef const Count* counts
    cdef int64_t* tally

    def __init__(self, int64_t win, int64_t loss):
        self.win, self.loss = win, loss

    def add(
        self,
        const Hand[::1] types,
        const int64_t[::1] first_corners,
        const int64_t[::1] starts,
        const Count[:, ::1] counts,
        int64_t[:, ::1] tally,
    ):
        cdef Py_ssize_t index
        cdef Type own
        cdef int held[SUITS + 2]  # held[n] has the places of the ranks that are held at least n times
        cdef int place, copies
        with nogil:
            for index in range(types.shape[0]):
                read_type(types[index], &own)
                for copies in range(SUITS + 2):
                    held[copies] = 0
                    for place in range(own.rest.count):
                        held[copies] |= (own.rest.copies[place] >= copies) << place
                self.corners = first_corners[index + 1] - first_corners[index]
                self.longest = FLUSH - 1 - (own.joker != 0)
                self.counts, self.tally = &counts[starts[index], 0], &tally[first_corners[index], 0]
                # There are 24 orders of four short suits, and also 24 of a long suit and three short ones.
                self.deal_suit(held, SUITS - 1 if own.flush else SUITS, 1 << MAX_CARDS, 0, 24, self.counts)

    cdef void deal_suit(
        self, const int* held, int suits, int last, int alike, int weight, const Count* so_far
    ) noexcept nogil:
        """Gives the next suit each holding that it can have. Holdings never rise, so each class comes once."""
        cdef int left[SUITS + 2]
        cdef Count sums[RESULTS * MAX_CORNERS]
        cdef const Count* more
        cdef int holding, copies, index, same
        cdef int optional = held[1] & ~held[suits], some = optional
        while True:
            holding = held[suits] | some
            if holding < held[1] & ~holding:  # the highest rank left belongs in the highest holding
                return
            if holding <= last and SIZES[holding] <= self.longest:
                more = self.counts + RESULTS * self.corners * (1 + holding)
                for index in range(RESULTS * self.corners):
                    sums[index] = so_far[index] + more[index]
                same = alike + 1 if holding == last else 1
                if suits == 1:
                    self.take_the_best(sums, weight // same)
                else:
                    left[SUITS + 1] = 0
                    for copies in range(1, SUITS + 1):
                        left[copies] = held[copies] & ~holding | held[copies + 1] & holding
                    self.deal_suit(left, suits - 1, holding, same, weight // same, sums)
            if not some:
                return
            some = (some - 1) & optional

    cdef inline void take_the_best(self, const Count* sums, int64_t weight) noexcept nogil:
        cdef int corner, best = 0
        cdef int64_t value, most = 0
        for corner in range(self.corners):
            value = self.win * sums[RESULTS * corner + WINS] + self.loss * sums[RESULTS * corner + LOSSES]
            if corner == 0 or value > most:
                best, most = corner, value
            add_to(self.tally + TALLY_COLUMNS * corner + ALWAYS, sums + RESULTS * corner, weight)
        cdef int64_t* row = self.tally + TALLY_COLUMNS * best
        row[TAKEN_BY] += weight
        add_to(row + IF_TAKEN, sums + RESULTS * best, weight)
        add_to(row + IF_LAST_INSTEAD, sums + RESULTS * (self.corners - 1), weight)


cdef inline void add_to(int64_t* totals, const Count* counts, int64_t weight) noexcept nogil:
    totals[WINS] += weight * counts[WINS]
    totals[LOSSES] += weight * counts[LOSSES]
