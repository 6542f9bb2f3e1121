import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Hands, Strengths, Tables

def fill_outcomes(
    tables: Tables,
    cards: int,
    qualifier: int,
    strengths: Strengths,
    dead: Hands,
    upcards: Hands,
    outcomes: NDArray[np.int32],
) -> None: ...
