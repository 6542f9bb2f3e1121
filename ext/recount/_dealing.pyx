"""Deals out every dealer hand against every player's hand, 64 at a time.

The dealer's hands are lined up by strength. For each card, holders[card] has a bit for each of them, which is set if
that hand holds the card. A dealer hand can meet the player's if its bit is set for none of the player's cards.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

cdef enum:
    WORD = 64
    WORDS_AT_ONCE = 256  # so that this much of every card's row stays in the processor's cache


cdef inline uint64_t bits_set(uint64_t word) noexcept nogil:
    """Adds neighbouring bits in ever wider fields."""
    word -= word >> 1 & <uint64_t>0x5555555555555555
    word = (word & <uint64_t>0x3333333333333333) + (word >> 2 & <uint64_t>0x3333333333333333)
    word = (word + (word >> 4)) & <uint64_t>0x0F0F0F0F0F0F0F0F
    word += word >> 8
    word += word >> 16
    return (word + (word >> 32)) & 0x7F


def count_dealable(
    const uint64_t[:, ::1] holders,
    const uint8_t[:, ::1] cards,
    const int64_t[::1] starts,
    const int64_t[::1] stops,
    int64_t[::1] counts,
):
    """Adds to counts[hand] the dealer hands from starts[hand] up to stops[hand] that hold none of cards[hand]."""
    cdef uint64_t blocked[WORDS_AT_ONCE]
    cdef const uint64_t* row
    cdef uint64_t total
    cdef int64_t block, first, last, start, stop
    cdef Py_ssize_t index, hand, card, word, words
    with nogil:
        for index in range(holders.shape[1] // WORDS_AT_ONCE + 1):
            block = index * WORDS_AT_ONCE * WORD
            for hand in range(cards.shape[0]):
                start, stop = max(starts[hand], block), min(stops[hand], block + WORDS_AT_ONCE * WORD)
                if start >= stop:
                    continue
                first, last = start // WORD, (stop - 1) // WORD
                words = last - first + 1
                for word in range(words):
                    blocked[word] = 0
                blocked[0] |= (<uint64_t>1 << start % WORD) - 1  # the hands before the start
                blocked[words - 1] |= ~<uint64_t>1 << (stop - 1) % WORD  # and those from the stop on
                for card in range(cards.shape[1]):
                    row = &holders[cards[hand, card], first]
                    for word in range(words):
                        blocked[word] |= row[word]
                total = 0
                for word in range(words):
                    total += bits_set(~blocked[word])
                counts[hand] += total
