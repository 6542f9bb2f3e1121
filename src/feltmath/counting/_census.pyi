import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Hands, Tables

def count_shape(tables: Tables, shape: tuple[int, int, int, int]) -> list[int]: ...
def walk_classes(
    tables: Tables,
    shape: tuple[int, int, int, int],
    weakest: int,
    strongest: int,
    hands: Hands,
    weights: NDArray[np.uint8],
) -> tuple[list[int], int]: ...
