"""Ranks hands: a few straight from the rules, to fill the tables that lookup.py describes, and the rest by those."""

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from _recount_cards cimport DECK, HOLDINGS, SUITS, Hand, holding, next_hand
from _recount_strength cimport ACE, DEUCE, Faces, Strength, Wanted, best_with_wilds, count_of

cdef enum:
    LOW_BITS = 17  # as in patterns.py

cdef struct Tables:
    const uint32_t* by_holding
    const uint32_t* by_pattern  # NULL in a ranking where only the best suit counts
    const uint32_t* keys
    const uint32_t* starts
    const uint32_t* places

cdef struct Showdown:
    Tables strengths
    Strength player
    Strength qualifier
    int64_t results[2][3]  # by whether the dealer qualifies, and then win, tie and lose

cdef uint8_t LENGTHS[HOLDINGS]
for _held in range(HOLDINGS):
    LENGTHS[_held] = count_of(_held)


def fill_best_of_shape(
    const uint8_t[:, ::1] copies,
    int wilds,
    uint32_t substitutes,
    int shape,
    int length,
    const uint32_t[:, ::1] runs,
    Faces[::1] faces,
):
    """`copies` is by [hand, rank]. `runs` has a row of the faces that each run needs, and a row of them as written."""
    cdef Wanted wanted = Wanted(shape, length, NULL, NULL, runs.shape[1], substitutes)
    cdef uint8_t by_face[ACE + 1]
    cdef Py_ssize_t index
    cdef int face
    if wanted.run_count:
        wanted.run_faces, wanted.runs = &runs[0, 0], &runs[1, 0]
    with nogil:
        for index in range(copies.shape[0]):
            for face in range(DEUCE, ACE + 1):
                by_face[face] = copies[index, face - DEUCE]
            faces[index] = best_with_wilds(by_face, &wanted, wilds, ACE)


def all_hold(const Hand[::1] hands, int fewest, int most):
    """Says whether every hand has from `fewest` to `most` cards. A table has no entry for any other."""
    cdef Py_ssize_t index, misfits = 0
    cdef int suit, cards
    with nogil:
        for index in range(hands.shape[0]):
            cards = 0
            for suit in range(SUITS):
                cards += LENGTHS[holding(hands[index], suit)]
            if cards < fewest or cards > most or hands[index] >> DECK:
                misfits += 1
    return misfits == 0


def fill_sizes(const Hand[::1] hands, uint8_t[::1] sizes):
    """Counts the cards in each hand."""
    cdef Py_ssize_t index
    cdef int suit, cards
    with nogil:
        for index in range(hands.shape[0]):
            cards = 0
            for suit in range(SUITS + 1):  # the jokers come after the last suit
                cards += LENGTHS[holding(hands[index], suit)]
            sizes[index] = cards


cdef const uint32_t* first_entry(const uint32_t[::1] table):
    return &table[0]


cdef Tables tables_of(lookup):
    """Takes pointers into a Lookup's arrays, which are good for as long as the Lookup is kept."""
    cdef Tables tables = Tables(first_entry(lookup.by_holding), NULL, NULL, NULL, NULL)
    if lookup.by_pattern is not None:
        tables.by_pattern = first_entry(lookup.by_pattern)
        tables.keys = first_entry(lookup.patterns.keys)
        tables.starts = first_entry(lookup.patterns.starts)
        tables.places = first_entry(lookup.patterns.places)
    return tables


cdef inline uint32_t pattern_entry(const Tables* tables, Hand hand) noexcept nogil:
    cdef uint32_t key = 0
    cdef int suit
    if tables.by_pattern == NULL:
        return 0
    for suit in range(SUITS):
        key += tables.keys[holding(hand, suit)]
    return tables.by_pattern[tables.starts[key >> LOW_BITS] + tables.places[key & ((1 << LOW_BITS) - 1)]]


cdef inline Strength strength(const Tables* strengths, Hand hand) noexcept nogil:
    """Gives the best that the hand makes with its ranks or with any one suit."""
    cdef Strength best = pattern_entry(strengths, hand)
    cdef int suit
    for suit in range(SUITS):
        best = max(best, strengths.by_holding[holding(hand, suit)])
    return best


cdef inline size_t cell(const Tables* groups, size_t pattern_groups, Hand hand) noexcept nogil:
    """Gives the hand's index in a table of [group of its best holding, that holding's suit, group of its pattern]."""
    cdef uint32_t best = 0
    cdef int suit
    for suit in range(SUITS):
        best = max(best, SUITS * groups.by_holding[holding(hand, suit)] + suit)
    return best * pattern_groups + pattern_entry(groups, hand)


def fill_strengths(lookup, const Hand[::1] hands, Strength[::1] strengths):
    cdef Tables tables = tables_of(lookup)
    cdef Py_ssize_t index
    with nogil:
        for index in range(hands.shape[0]):
            strengths[index] = strength(&tables, hands[index])


def fill_classifications(
    lookup, size_t pattern_groups, const uint16_t[::1] cells, const Hand[::1] hands, uint16_t[::1] classifications
):
    cdef Tables tables = tables_of(lookup)
    cdef Py_ssize_t index
    with nogil:
        for index in range(hands.shape[0]):
            classifications[index] = cells[cell(&tables, pattern_groups, hands[index])]


def count_classifications(
    lookup, size_t pattern_groups, const uint16_t[::1] cells, Hand first, int64_t hands, int64_t[::1] tally
):
    """Adds `hands` consecutive combinations, from `first` on, to tally[classification]."""
    cdef Tables tables = tables_of(lookup)
    cdef Hand hand = first
    cdef int64_t _
    with nogil:
        for _ in range(hands):
            tally[cells[cell(&tables, pattern_groups, hand)]] += 1
            hand = next_hand(hand)


cdef inline void meet(Showdown* showdown, Hand dealer) noexcept nogil:
    cdef Strength held = strength(&showdown.strengths, dealer)
    cdef int qualifies = held >= showdown.qualifier
    if held < showdown.player:
        showdown.results[qualifies][0] += 1
    elif held == showdown.player:
        showdown.results[qualifies][1] += 1
    else:
        showdown.results[qualifies][2] += 1


cdef void complete_dealer(Showdown* showdown, Hand dealer, int wanted, const Hand* stub, int stub_size) noexcept nogil:
    """Completes the dealer's hand with every choice of `wanted` cards from the stub, which is the cards not seen.

    Each choice is dealt once, by taking its last card and then the rest from the cards before that one.
    """
    cdef int place
    if wanted == 0:
        meet(showdown, dealer)
    elif wanted == 1:
        for place in range(stub_size):
            meet(showdown, dealer | stub[place])
    else:
        for place in range(wanted - 1, stub_size):
            complete_dealer(showdown, dealer | stub[place], wanted - 1, stub, place)


def deal_out(lookup, const Hand[::1] stub, Strength players_strength, Hand shown, int hidden, Strength qualifier):
    """Counts the dealer hands made of the `shown` cards and `hidden` more from the stub, in the order of SHOWDOWNS."""
    cdef Showdown showdown
    showdown.strengths = tables_of(lookup)
    showdown.player = players_strength
    showdown.qualifier = qualifier
    showdown.results[:] = [[0, 0, 0], [0, 0, 0]]
    with nogil:
        complete_dealer(&showdown, shown, hidden, &stub[0] if stub.shape[0] else NULL, stub.shape[0])
    return [showdown.results[qualifies][result] for qualifies in range(2) for result in range(3)]
