import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands

_Slots = NDArray[np.int32]
_Holds = NDArray[np.uint8]

def fill_slots(hands: Hands, steps: _Slots, slot_of: _Slots, whole_hands_slots: _Slots, slots: _Slots) -> None: ...
def add_hands(slots: _Slots, classes: _Slots, weights: Counts, finals: Counts) -> None: ...
def choose(
    slots: _Slots, worth: Counts, draw_weights: Counts, by_row: Counts, holds_more: bool, best_holds: _Holds
) -> None: ...
def add_holds(slots: _Slots, holds: _Holds, weights: Counts, draw_weights: Counts, times: Counts) -> None: ...
