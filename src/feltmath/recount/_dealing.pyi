import numpy as np
from numpy.typing import NDArray

def count_dealable(
    holders: NDArray[np.uint64],
    cards: NDArray[np.uint8],
    starts: NDArray[np.int64],
    stops: NDArray[np.int64],
    counts: NDArray[np.int64],
) -> None: ...
