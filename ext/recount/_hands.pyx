"""Takes hands from the deck: every combination in order, or by shuffling.

Combinations are in the order of their bits (colex order). The number of combinations that come before one is the sum,
over its cards, of C(card, n), where the card is its nth lowest.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from _recount_cards cimport LARGEST_DECK, MOST_CARDS, Hand, card_bit, next_hand

from math import comb

cdef int32_t CHOOSE[LARGEST_DECK][MOST_CARDS + 1]
CHOOSE[:] = [[comb(card, n) for n in range(MOST_CARDS + 1)] for card in range(LARGEST_DECK)]


def fill_hands(Hand first, Hand[::1] hands):
    """Fills `hands` with consecutive combinations, from `first` on."""
    cdef Py_ssize_t place
    with nogil:
        for place in range(hands.shape[0]):
            hands[place] = first
            first = next_hand(first)


cdef void number_extensions(Hand hand, int deck, int32_t* numbers) noexcept nogil:
    cdef int card, lower = 0, found = 0
    cdef int32_t others = 0  # the terms of the hand's own cards
    # At first the added card is the lowest, so each of the hand's cards is one place up.
    for card in range(deck):
        if hand & card_bit(card):
            lower += 1
            others += CHOOSE[card][lower + 1]
    lower = 0
    for card in range(deck):
        if hand & card_bit(card):
            lower += 1
            others += CHOOSE[card][lower] - CHOOSE[card][lower + 1]  # from here on it lies below the added card
        else:
            numbers[found] = others + CHOOSE[card][lower + 1]
            found += 1


def fill_extensions(const Hand[::1] hands, int deck, int32_t[:, ::1] numbers):
    """For each hand and each card that it lacks, counts the combinations that come before the hand with that card."""
    cdef Py_ssize_t index
    with nogil:
        for index in range(hands.shape[0]):
            number_extensions(hands[index], deck, &numbers[index, 0])


def fill_shuffled(const uint32_t[::1] random, Hand[::1] deck, const int32_t[::1] sizes, Hand[:, ::1] piles):
    """Fills piles[pile, round] by a Fisher-Yates shuffle of as many cards as a round needs.

    It is fair whatever order the last round left the deck in. Each pick takes one of the `random` numbers, and is
    exactly uniform: the few products that would favour low picks are drawn again (Lemire's method).
    """
    cdef Py_ssize_t used = 0, spare = random.shape[0] - piles.shape[1] * sum(sizes)
    cdef uint64_t product
    cdef uint32_t left
    cdef Hand hand
    cdef Py_ssize_t round_number, pile
    cdef int place, pick, first, dealt = sum(sizes)
    with nogil:
        for round_number in range(piles.shape[1]):
            for place in range(dealt):
                left = deck.shape[0] - place
                product = <uint64_t>random[used] * left
                while <uint32_t>product < left and <uint32_t>product < (<uint64_t>1 << 32) % left:
                    used, spare = used + 1, spare - 1
                    if spare < 0:
                        raise OverflowError("too few random numbers")
                    product = <uint64_t>random[used] * left
                used += 1
                pick = place + (product >> 32)
                deck[place], deck[pick] = deck[pick], deck[place]
            first = 0
            for pile in range(sizes.shape[0]):
                hand = 0
                for place in range(first, first + sizes[pile]):
                    hand |= deck[place]
                piles[pile, round_number] = hand
                first += sizes[pile]
