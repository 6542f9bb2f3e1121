"""Shuffles, deals and settles rounds one at a time. It owes nothing to the counting kernels."""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport ceil
from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t, uint64_t

from cards cimport CATEGORY_SHIFT, SUITS, Hand, Strength, card_bit, holding_in
from ranking cimport Ranking, ranking_in, strength_of

cdef enum:
    DECK = 52
    WIN = 1  # the results are no qualify, win, tie and lose, from 0

# NumPy's documented C interface to a bit generator.
ctypedef struct BitGenerator:
    void* state
    uint64_t (*next_uint64)(void*) noexcept nogil
    uint32_t (*next_uint32)(void*) noexcept nogil


cdef inline uint32_t below(BitGenerator* source, uint32_t limit) noexcept nogil:
    """Exactly uniform: the few products that would favour low answers are drawn again (Lemire's method)."""
    cdef uint64_t product = <uint64_t>source.next_uint32(source.state) * limit
    while <uint32_t>product < limit and <uint32_t>product < (<uint64_t>1 << 32) % limit:
        product = <uint64_t>source.next_uint32(source.state) * limit
    return product >> 32


def deal(capsule, int cards, Hand[::1] players, Hand[::1] dealers, Hand[::1] first_dealer_cards):
    """A Fisher-Yates shuffle of as many cards as a round needs. It is fair whatever order the deck was left in."""
    cdef BitGenerator* source = <BitGenerator*>PyCapsule_GetPointer(capsule, "BitGenerator")
    cdef Hand deck[DECK]
    cdef Hand player, dealer
    cdef Py_ssize_t row
    cdef int place, pick
    with nogil:
        for place in range(DECK):
            deck[place] = card_bit(place)
        for row in range(players.shape[0]):
            for place in range(2 * cards):
                pick = place + below(source, DECK - place)
                deck[place], deck[pick] = deck[pick], deck[place]
            player = dealer = 0
            for place in range(cards):
                player |= deck[place]
                dealer |= deck[cards + place]
            players[row], dealers[row], first_dealer_cards[row] = player, dealer, deck[cards]


def settle_showdowns(
    const Strength[::1] players,
    const Strength[::1] dealers,
    Strength qualifier,
    const int8_t[::1] actions,
    int64_t[:, :, ::1] tally,
):
    """Counts each round by the player's category, the action taken and the result."""
    cdef Py_ssize_t row
    cdef int result
    with nogil:
        for row in range(players.shape[0]):
            # Sums in place of branches, which a shuffled deck would defeat.
            result = WIN + (players[row] <= dealers[row]) + (players[row] < dealers[row])
            result *= dealers[row] >= qualifier
            tally[players[row] >> CATEGORY_SHIFT, actions[row], result] += 1


def settle_bonuses(const uint8_t[::1] tables, const Hand[::1] hands, uint8_t[::1] prizes):
    """Writes 4 * category + suit for each hand, where category 0 wins nothing."""
    cdef const Ranking* ranking = ranking_in(tables)
    cdef Py_ssize_t row
    cdef Strength strength
    cdef int suit, best_suit
    with nogil:
        for row in range(hands.shape[0]):
            strength = strength_of(ranking, hands[row])
            best_suit = 0
            for suit in range(1, SUITS):
                best_suit = max(best_suit, suit * (ranking.suit[holding_in(hands[row], suit)].strength == strength))
            prizes[row] = SUITS * (strength >> CATEGORY_SHIFT) + best_suit


def run_meters(
    const uint8_t[::1] prizes,
    const double[::1] amounts,
    const int64_t[::1] meters,
    const double[::1] shares,
    const double[::1] seeds,
    const double[::1] steps,
    double[::1] levels,
    double unit,
    int funder,
    bint replacement_resets,
):
    """Moves `levels` wager by wager and returns all that was awarded. A prize's amount or meter is -1 for none.

    The caller scales everything to whole numbers, which doubles hold exactly, so rounding up is exact too.
    """
    cdef double award, paid = 0
    cdef Py_ssize_t row, meter
    cdef int prize
    with nogil:
        for row in range(prizes.shape[0]):
            for meter in range(levels.shape[0]):
                levels[meter] += steps[meter]
            prize = prizes[row]
            meter = meters[prize]
            if meter >= 0:
                award = levels[meter] * shares[prize]
                if unit:
                    award = ceil(award / unit) * unit
                if amounts[prize] < 0 or award > amounts[prize]:
                    paid += award
                    if shares[prize] < 1:
                        levels[meter] -= award
                    elif amounts[prize] < 0 or replacement_resets:
                        levels[meter] = seeds[meter]
                    continue
            if amounts[prize] > 0:
                paid += amounts[prize]
                if funder >= 0:
                    levels[funder] -= amounts[prize]
    return paid
