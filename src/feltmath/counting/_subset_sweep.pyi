from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, Strengths

class SetNumbers:
    def __init__(self, bits: Sequence[int], largest: int) -> None: ...
    def fill_numbers(self, sets: Hands, numbers: NDArray[np.int32]) -> None: ...

class SubsetSweep:
    def __init__(
        self,
        numbering: SetNumbers,
        largest: int,
        slot_of: NDArray[np.int32],
        members: Counts,
        dealers: Hands,
        weights: NDArray[np.uint8],
        strengths: Strengths,
    ) -> None: ...
    def count_under(
        self, thresholds: Strengths, players: Hands, upcards: Hands, shown: int, under: NDArray[np.int32]
    ) -> None: ...

def sweep_boards(
    numbering: SetNumbers, holes: Hands, strengths: NDArray[np.uint16], qualifier: int, under: NDArray[np.uint16]
) -> None: ...
