import numpy as np
from numpy.typing import NDArray

def play_last_street(
    earlier: NDArray[np.uint64],
    shown: NDArray[np.uint64],
    hidden: NDArray[np.uint64],
    earlier_rows: NDArray[np.int64],
    shown_rows: NDArray[np.int64],
    parts: NDArray[np.uint16],
    nets: NDArray[np.int64],
    deals: NDArray[np.int64],
) -> None: ...
