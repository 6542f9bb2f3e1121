import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, Strengths, Tables

def deal(capsule: object, cards: int, players: Hands, dealers: Hands, first_dealer_cards: Hands) -> None: ...
def settle_showdowns(
    players: Strengths, dealers: Strengths, qualifier: int, actions: NDArray[np.int8], tally: Counts
) -> None: ...
def settle_bonuses(tables: Tables, hands: Hands, prizes: NDArray[np.uint8]) -> None: ...
def run_meters(
    prizes: NDArray[np.uint8],
    amounts: NDArray[np.float64],
    meters: Counts,
    shares: NDArray[np.float64],
    seeds: NDArray[np.float64],
    steps: NDArray[np.float64],
    levels: NDArray[np.float64],
    unit: float,
    funder: int,
    replacement_resets: bool,
) -> float: ...
