# Finds the best hand of one shape that some cards make, straight from the rules. Every lookup table is filled from it.
#
# A hand is written as its faces in order of significance, a hexadecimal digit each, padded with zeros to seven.
# A strength puts the category's number in front, so comparing strengths is comparing (category, faces) as tuples:
#
#     0x1_44D9200    poker: a pair of fours with king, nine, deuce
#     0x2_A860000    flush: a 3-card flush, ten-eight-six
#
# The cards are given as copies[face], with an ace as 14. For a suited shape they are only those of one suit.

from libc.stdint cimport uint8_t, uint32_t

ctypedef uint32_t Faces
ctypedef uint32_t Strength

cdef enum:
    NOT_MADE = 0
    NO_FACE = 0
    DEUCE = 2
    ACE = 14
    FACE_DIGITS = 7

# Numbered as CardPattern is in rankings.py.
cdef enum:
    HIGH_CARD, PAIR, TWO_PAIR, THREE_OF_A_KIND, STRAIGHT, FLUSH, FULL_HOUSE, FOUR_OF_A_KIND, STRAIGHT_FLUSH, ROYAL_FLUSH
    FIVE_OF_A_KIND

ctypedef struct Wanted:
    int shape
    int length
    const uint32_t* run_faces  # for each run, from the best down: a bit for each face that it needs
    const Faces* runs  # and how it is written
    int run_count
    uint32_t substitutes  # a bit for each face that a wild card can be


cdef inline Faces written_at(int place, int face) noexcept nogil:
    return (<Faces>face) << (4 * (FACE_DIGITS - 1 - place))


cdef inline int count_of(int faces) noexcept nogil:
    cdef int count = 0
    while faces:
        faces &= faces - 1
        count += 1
    return count


cdef inline int highest_face(const uint8_t* copies, int at_least, int other_than) noexcept nogil:
    cdef int face
    for face in range(ACE, DEUCE - 1, -1):
        if copies[face] >= at_least and face != other_than:
            return face
    return NO_FACE


cdef inline Faces best_sets(const uint8_t* copies, int larger, int smaller, int length) noexcept nogil:
    """Finds `larger` cards of one face and `smaller` of another (or none), then kickers of yet other faces."""
    cdef Faces written = 0
    cdef int face, place, first = highest_face(copies, larger, NO_FACE)
    cdef int second = highest_face(copies, smaller, first) if smaller else NO_FACE
    if first == NO_FACE or (smaller and second == NO_FACE):
        return NOT_MADE
    for place in range(larger + smaller):
        written |= written_at(place, first if place < larger else second)
    place = larger + smaller
    for face in range(ACE, DEUCE - 1, -1):
        if place < length and copies[face] and face != first and face != second:
            written |= written_at(place, face)
            place += 1
    return written


cdef inline Faces best_flush(const uint8_t* copies, int length) noexcept nogil:
    cdef Faces written = 0
    cdef int face, _, place = 0
    for face in range(ACE, DEUCE - 1, -1):
        for _ in range(min(<int>copies[face], length - place)):
            written |= written_at(place, face)
            place += 1
    return written if place == length else NOT_MADE


cdef inline Faces best_run(const uint8_t* copies, const Wanted* wanted) noexcept nogil:
    cdef uint32_t held = 0
    cdef int face, run
    for face in range(DEUCE, ACE + 1):
        held |= (copies[face] > 0) << face
    for run in range(wanted.run_count):
        if held & wanted.run_faces[run] == wanted.run_faces[run]:
            return wanted.runs[run]
    return NOT_MADE


cdef inline Faces best_of_shape(const uint8_t* copies, const Wanted* wanted) noexcept nogil:
    """Finds the best cards of that shape, whatever better hand the cards make as well, or NOT_MADE."""
    cdef int shape = wanted.shape, length = wanted.length
    if shape == HIGH_CARD:
        return best_sets(copies, 1, 0, length)
    if shape == PAIR:
        return best_sets(copies, 2, 0, length)
    if shape == TWO_PAIR:
        return best_sets(copies, 2, 2, length)
    if shape == THREE_OF_A_KIND:
        return best_sets(copies, 3, 0, length)
    if shape == FULL_HOUSE:
        return best_sets(copies, 3, 2, length)
    if shape == FOUR_OF_A_KIND:
        return best_sets(copies, 4, 0, length)
    if shape == FIVE_OF_A_KIND:
        return best_sets(copies, 5, 0, length)
    if shape == FLUSH:
        return best_flush(copies, length)
    return best_run(copies, wanted)


cdef inline Faces best_with_wilds(uint8_t* copies, const Wanted* wanted, int wilds, int highest) noexcept nogil:
    """Tries each wild card as every face up to `highest`. In a flush it cannot be a card that the flush has."""
    cdef Faces best = best_of_shape(copies, wanted)
    cdef int face
    for face in range(DEUCE, highest + 1 if wilds else DEUCE):
        if wanted.substitutes >> face & 1 and not (wanted.shape == FLUSH and copies[face]):
            copies[face] += 1
            best = max(best, best_with_wilds(copies, wanted, wilds - 1, face))
            copies[face] -= 1
    return best
