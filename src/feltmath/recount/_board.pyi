import numpy as np
from numpy.typing import NDArray

def sweep(
    grades: NDArray[np.uint16],
    line: NDArray[np.intp],
    qualifying: int,
    subsets: NDArray[np.uint16],
    sets: int,
    dealer_holes: int,
    deals: NDArray[np.int32],
) -> None: ...
def fill_values(
    deals: NDArray[np.int32], classifications: NDArray[np.uint16], nets: NDArray[np.int64], values: NDArray[np.int64]
) -> None: ...
def add_to_tally(
    deals: NDArray[np.int32], classifications: NDArray[np.uint16], ways: NDArray[np.int32], tally: NDArray[np.int64]
) -> None: ...
def add_back(
    links: NDArray[np.int32], new_holes: NDArray[np.uint16], smaller: NDArray[np.int64], larger: NDArray[np.int64]
) -> None: ...
def add_forward(
    links: NDArray[np.int32], new_holes: NDArray[np.uint16], smaller: NDArray[np.int32], larger: NDArray[np.int32]
) -> None: ...
def deal_out(
    grades: NDArray[np.uint16],
    line: NDArray[np.intp],
    qualifying: int,
    holes: NDArray[np.uint64],
    deals: NDArray[np.int32],
) -> None: ...
