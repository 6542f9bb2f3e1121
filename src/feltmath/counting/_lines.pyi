import numpy as np
from numpy.typing import NDArray

class Prospects:
    found: int
    starts_array: NDArray[np.int64]
    endings_array: NDArray[np.uint16]
    deals_array: NDArray[np.int32]
    examples_array: NDArray[np.int64]
    def __init__(self, endings: int, most: int, most_entries: int) -> None: ...
    def number(
        self,
        left: NDArray[np.int8],
        earlier_rows: NDArray[np.int64],
        shown: NDArray[np.uint8],
        shown_rows: NDArray[np.int64],
        hidden: NDArray[np.uint8],
        hidden_orders: NDArray[np.int32],
        parts: NDArray[np.uint16],
        wanted: NDArray[np.uint8],
        first_example: int,
        numbers: NDArray[np.int32],
    ) -> None: ...
    def list_step(
        self,
        numbers: NDArray[np.int32],
        ways: NDArray[np.int32],
        lengths: NDArray[np.int64],
        later: NDArray[np.int32],
        later_ways: NDArray[np.int32],
        counts: NDArray[np.int64],
    ) -> int: ...

def add_forward(
    weights: NDArray[np.int64],
    starts: NDArray[np.int64],
    later: NDArray[np.int32],
    ways: NDArray[np.int32],
    onward: NDArray[np.int64],
) -> None: ...
def add_back(
    values: NDArray[np.int64],
    starts: NDArray[np.int64],
    later: NDArray[np.int32],
    ways: NDArray[np.int32],
    totals: NDArray[np.int64],
) -> None: ...
