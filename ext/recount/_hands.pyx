"""Lists and ranks hands, and settles one player hand by dealing out every dealer hand.

The cards that nobody has seen form the stub. Each combination of them is dealt once, by choosing its last card and
then the rest from the cards before that one, and is counted under exactly one of the four results.
"""

from libc.stdint cimport int64_t

from _recount_cards cimport DECK, HOLDINGS, Hand, card_bit, next_hand
from _recount_choice cimport LOSE, NO_QUALIFY, RESULTS, TIE, WIN
from _recount_strength cimport FLUSH, POKER, THREE_CARD, Strength, strength, suit_strength

cdef struct Showdown:
    int ranking
    Strength player
    Strength qualifier
    int64_t results[RESULTS]

RANKINGS = {"poker": POKER, "three-card": THREE_CARD, "flush": FLUSH}

cdef Strength SUIT_STRENGTHS[HOLDINGS]
SUIT_STRENGTHS[:] = [suit_strength(held) for held in range(HOLDINGS)]


cdef void deal(Showdown* showdown, Hand dealer, int wanted, const Hand* stub, int stub_size) noexcept nogil:
    """Completes the dealer's hand with every choice of `wanted` cards from the stub, last card first."""
    cdef int place
    cdef Strength held
    if wanted > 1:
        for place in range(wanted - 1, stub_size):
            deal(showdown, dealer | stub[place], wanted - 1, stub, place)
        return
    for place in range(stub_size):
        held = strength(showdown.ranking, dealer | stub[place], SUIT_STRENGTHS)
        if held < showdown.qualifier:
            showdown.results[NO_QUALIFY] += 1
        elif held < showdown.player:
            showdown.results[WIN] += 1
        elif held == showdown.player:
            showdown.results[TIE] += 1
        else:
            showdown.results[LOSE] += 1


def deal_out(str ranking, Hand player, Hand shown, int hidden, Strength qualifier):
    """(no_qualify, win, tie, lose) against every dealer hand made of the `shown` cards and `hidden` more."""
    cdef Showdown showdown
    cdef Hand stub[DECK]
    cdef int card, stub_size = 0
    showdown.ranking = RANKINGS[ranking]
    showdown.player = strength(showdown.ranking, player, SUIT_STRENGTHS)
    showdown.qualifier = qualifier
    showdown.results[:] = [0, 0, 0, 0]
    with nogil:
        for card in range(DECK):
            if not (player | shown) & card_bit(card):
                stub[stub_size] = card_bit(card)
                stub_size += 1
        deal(&showdown, shown, hidden, stub, stub_size)
    return tuple(showdown.results)


def fill_hands(Hand first, Hand[::1] hands):
    """Fills `hands` with consecutive combinations, from `first` on."""
    cdef Py_ssize_t place
    with nogil:
        for place in range(hands.shape[0]):
            hands[place] = first
            first = next_hand(first)


def fill_strengths(str ranking, const Hand[::1] hands, Strength[::1] strengths):
    cdef int code = RANKINGS[ranking]
    cdef Py_ssize_t place
    with nogil:
        for place in range(hands.shape[0]):
            strengths[place] = strength(code, hands[place], SUIT_STRENGTHS)
