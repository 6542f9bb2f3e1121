import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands

FRONTS_IN_A_SWEEP: int

def sweep(
    dealers: Hands,
    changes: NDArray[np.int8],
    players: Hands,
    to_pass: Counts,
    lanes: NDArray[np.uint8],
    starts: Counts,
    strides: Counts,
    counts: NDArray[np.uint32],
    result: int,
) -> None: ...

class Tally:
    def __init__(self, win: int, loss: int) -> None: ...
    def add(
        self, types: Hands, first_corners: Counts, starts: Counts, counts: NDArray[np.uint32], tally: Counts
    ) -> None: ...
