import numpy as np
from numpy.typing import NDArray

from feltmath.recount.lookup import Lookup

def fill_best_of_shape(
    copies: NDArray[np.uint8],
    wilds: int,
    substitutes: int,
    shape: int,
    length: int,
    runs: NDArray[np.uint32],
    faces: NDArray[np.uint32],
) -> None: ...
def all_hold(hands: NDArray[np.uint64], fewest: int, most: int) -> bool: ...
def fill_sizes(hands: NDArray[np.uint64], sizes: NDArray[np.uint8]) -> None: ...
def fill_strengths(lookup: Lookup, hands: NDArray[np.uint64], strengths: NDArray[np.uint32]) -> None: ...
def fill_classifications(
    lookup: Lookup,
    pattern_groups: int,
    cells: NDArray[np.uint16],
    hands: NDArray[np.uint64],
    classifications: NDArray[np.uint16],
) -> None: ...
def count_classifications(
    lookup: Lookup, pattern_groups: int, cells: NDArray[np.uint16], first: int, hands: int, tally: NDArray[np.int64]
) -> None: ...
def deal_out(
    lookup: Lookup, stub: NDArray[np.uint64], players_strength: int, shown: int, hidden: int, qualifier: int
) -> list[int]: ...
