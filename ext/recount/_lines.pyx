"""Plays the last street of a player who has several hands, one real deal after another."""

from libc.stdint cimport int64_t, uint16_t, uint64_t

import numpy as np


def play_last_street(
    const uint64_t[::1] earlier,
    const uint64_t[::1] shown,
    const uint64_t[::1] hidden,
    const int64_t[:, ::1] earlier_rows,
    const int64_t[:, ::1] shown_rows,
    const uint16_t[:, ::1] parts,
    const int64_t[:, ::1] nets,
    int64_t[:, :, :, ::1] deals,
):
    """Adds every deal to deals[earlier cards, history, best action, ending]. Of equal actions the earliest is taken.

    A hand's row is the sum of its entries in `earlier_rows` and `shown_rows`, and parts[row, hidden cards] is what that
    hand adds to the number of the ending. `nets` are by [ending, history and action].
    """
    cdef Py_ssize_t histories = deals.shape[1], actions = deals.shape[2]
    cdef int64_t[::1] tally = np.zeros(nets.shape[0], np.int64), values = np.zeros(nets.shape[1], np.int64)
    cdef uint16_t[::1] endings = np.zeros(hidden.shape[0], np.uint16), met = np.zeros(nets.shape[0] + 1, np.uint16)
    cdef Py_ssize_t before, last, line, row, deal, different, entry, choice, history, action, best
    cdef uint64_t seen
    cdef int64_t count
    cdef bint can_come
    with nogil:
        for before in range(earlier.shape[0]):
            for last in range(shown.shape[0]):
                if earlier[before] & shown[last]:
                    continue
                seen = earlier[before] | shown[last]
                endings[:] = 0
                for line in range(earlier_rows.shape[1]):
                    row = earlier_rows[before, line] + shown_rows[last, line]
                    for deal in range(hidden.shape[0]):
                        endings[deal] += parts[row, deal]
                different = 0
                for deal in range(hidden.shape[0]):
                    can_come = not hidden[deal] & seen
                    met[different] = endings[deal]
                    different += can_come & (tally[endings[deal]] == 0)
                    tally[endings[deal]] += can_come
                values[:] = 0
                for entry in range(different):
                    count = tally[met[entry]]
                    for choice in range(values.shape[0]):
                        values[choice] += count * nets[met[entry], choice]
                for history in range(histories):
                    best = 0
                    for action in range(1, actions):
                        if values[history * actions + action] > values[history * actions + best]:
                            best = action
                    for entry in range(different):
                        deals[before, history, best, met[entry]] += tally[met[entry]]
                for entry in range(different):
                    tally[met[entry]] = 0
