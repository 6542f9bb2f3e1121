from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Hands, Strengths
from feltmath.model.rankings import Ranking

class AnyRanking:
    def __init__(self, ranking: Ranking, ace_low: bool) -> None: ...
    def evaluate(
        self, hands: Hands, numbers: Sequence[int], strengths: Strengths, suits: NDArray[np.uint8]
    ) -> None: ...
