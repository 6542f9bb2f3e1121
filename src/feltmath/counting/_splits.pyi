import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, Strengths

FRONTS_IN_A_SWEEP: int

def sweep(
    dealers: Hands,
    dealers_backs: Strengths,
    sorts: NDArray[np.int32],
    changes: NDArray[np.uint64],
    players: Hands,
    backs: Strengths,
    lanes: NDArray[np.uint8],
    starts: Counts,
    strides: Counts,
    counts: NDArray[np.uint64],
) -> None: ...

class Tally:
    def __init__(self, win: int, loss: int) -> None: ...
    def add(
        self, types: Hands, first_corners: Counts, starts: Counts, counts: NDArray[np.uint64], tally: Counts
    ) -> None: ...
