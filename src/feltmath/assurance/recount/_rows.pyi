import numpy as np
from numpy.typing import NDArray

def count_rows(
    first: int,
    hands: int,
    suited_rows: bytes,
    straight_rows: bytes,
    match_rows: dict[str, int],
    ranks_pay: bool,
    tally: NDArray[np.int64],
) -> None: ...
