import numpy as np
from numpy.typing import NDArray

class Sweep:
    def __init__(self, cards: int, upcard: bool, slot_of: NDArray[np.int32], members: NDArray[np.uint8]) -> None: ...
    def pass_hands(self, hands: NDArray[np.uint64], weights: NDArray[np.uint8], qualifies: bool) -> None: ...
    def play_equals(
        self,
        hands: NDArray[np.uint64],
        weights: NDArray[np.uint8],
        qualifies: bool,
        nets: NDArray[np.int64],
        tally: NDArray[np.int64],
    ) -> None: ...
