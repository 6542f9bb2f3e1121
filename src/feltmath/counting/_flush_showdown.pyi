import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, Strengths

def fill_cells(
    cards: int,
    weakest_qualifier: int,
    strengths: Strengths,
    upcards: NDArray[np.uint32],
    cells: Counts,
    states: NDArray[np.int32],
) -> None: ...
def fill_outcomes(
    cards: int, weakest_qualifier: int, strengths: Strengths, dead: Hands, upcards: Hands, outcomes: NDArray[np.int32]
) -> None: ...
