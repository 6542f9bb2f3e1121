import numpy as np
from numpy.typing import NDArray

_Hands = NDArray[np.uint64]
_Bytes = NDArray[np.uint8]

class SetRows:
    def __init__(self, deck: int, slot_of: NDArray[np.int32], shares: _Bytes, rows: NDArray[np.uint32]) -> None: ...
    def add(self, hands: _Hands, weights: _Bytes, columns: _Bytes) -> None: ...
    def count(self, hands: _Hands, starts: _Bytes, stops: _Bytes, counts: NDArray[np.int32]) -> None: ...
