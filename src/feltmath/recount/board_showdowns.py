"""Showdowns on a shared board: one hole by dealing out every hole of the dealer's, or all holes at once by a sweep.

A hole is the cards that one side holds alone. Its hand is those cards and the whole board.
"""

from collections.abc import Callable, Sequence
from itertools import chain, combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model.conditions import SHOWDOWNS, Showdown
from feltmath.model.rankings import Ranking
from feltmath.recount import _board
from feltmath.recount.deck import Hands, bits_of, every_hand
from feltmath.recount.rankings import Qualifier, qualifying_strength
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.showdown import Grades, best_strengths, check_comparable, has_result

HOLE_SIZES = range(1, 4)
HANDS_AT_ONCE = 1 << 16  # few enough to stay in the processor's cache
MAX_DEALS_COMPARED = 4 * 10**12  # before the suits are allowed for; about ten minutes
NO_GRADE = np.iinfo(np.uint16).max


def deal_out_board(
    ranking: Ranking, hole: Sequence[int], board: Sequence[int], qualifier: Qualifier | None, shown: Sequence[int] = ()
) -> dict[Showdown, int]:
    """Counts the dealer's holes for each showdown that occurs. With no qualifier, all qualify."""
    check_shape(ranking, len(hole), len(board))
    player_hand = np.uint64(bits_of(frozenset([*hole, *board])))
    holes = every_hand(len(hole), ranking.deck)
    upcards = np.uint64(bits_of(frozenset(shown)))
    dealer_holes = holes[(holes & player_hand == 0) & (holes & upcards == upcards)]
    cards = len(hole) + len(board)
    (player,) = best_strengths(ranking, cards, np.array([player_hand]))
    dealer = best_strengths(ranking, cards, dealer_holes | np.uint64(bits_of(frozenset(board))))
    qualified = dealer >= _strength_needed(ranking, qualifier)
    counts = {}
    for showdown in SHOWDOWNS:
        ends_so = (qualified == showdown.dealer_qualifies) & has_result(player, dealer, showdown.result)
        counts[showdown] = int(np.count_nonzero(ends_so))
    return {showdown: deals for showdown, deals in counts.items() if deals}


def check_shape(ranking: Ranking, hole: int, board: int) -> None:
    if hole not in HOLE_SIZES or board < 1:
        raise CannotRecount(f"the recount has no showdown of {hole} hole cards on a board of {board}")
    check_comparable(ranking, hole + board)


class Showdowns(NamedTuple):
    """Every hole on each of some boards. A hole that shares a card with its board has no deals."""

    deals: NDArray[np.int32]  # the dealer's holes, by [board, hole, ending]
    classifications: NDArray[np.uint16]  # the index of the player's classification, by [board, hole]

    def values(self, nets: NDArray[np.int64]) -> NDArray[np.int64]:
        """Totals nets[classification, ending] over the deals, by [board, hole]."""
        values = np.empty(self.classifications.shape, np.int64)
        _board.fill_values(self.deals.reshape(-1, len(SHOWDOWNS)), self.classifications.ravel(), nets, values.ravel())
        return values

    def counts(self, weights: NDArray[np.int32], classifications: int) -> NDArray[np.int64]:
        """Counts the deals by [classification, ending], taking each hand weights[board, hole] times."""
        counts = np.zeros((classifications, len(SHOWDOWNS)), np.int64)
        _board.add_to_tally(
            self.deals.reshape(-1, len(SHOWDOWNS)), self.classifications.ravel(), weights.ravel(), counts
        )
        return counts


class BoardSweep:
    """Counts the showdowns of every hole on a board. It keeps nothing between calls, so threads may share it."""

    def __init__(
        self, ranking: Ranking, hole: int, board: int, qualifier: Qualifier | None, sweeps: bool = True
    ) -> None:
        """Without `sweeps`, each hole is compared with every other."""
        check_shape(ranking, hole, board)
        self._sweeps = sweeps
        if not sweeps and ranking.deck.ways_to_deal([board, hole, hole]) > MAX_DEALS_COMPARED:
            raise CannotRecount("this board has too many deals to compare one by one")
        self.holes = every_hand(hole, ranking.deck)
        self.grades = Grades(ranking, hole + board)
        self._qualifying = self.grades.lowest_with(_strength_needed(ranking, qualifier))
        self._player_holes = comb(ranking.deck.size - board, hole)
        self._dealer_holes = comb(ranking.deck.size - board - hole, hole)
        self._subsets = _numbered_subsets(self.holes)
        self._sets = 1 + int(self._subsets.max())

    def chunks(self, boards: int) -> list[range]:
        """Splits the indexes of so many boards into short runs."""
        step = HANDS_AT_ONCE // len(self.holes)
        return [range(start, min(start + step, boards)) for start in range(0, boards, step)]

    def showdowns(self, boards: Hands, classifications_of: Callable[[Hands], NDArray[np.uint16]]) -> Showdowns:
        possible = boards[:, np.newaxis] & self.holes == 0
        hands = (boards[:, np.newaxis] | self.holes)[possible]
        classifications = np.zeros(possible.shape, np.uint16)
        classifications[possible] = classifications_of(hands)
        grades = np.full(possible.shape, NO_GRADE, np.uint16)
        grades[possible] = self.grades.of(hands)
        # Impossible holes sort last, and are cut off. The stable sort is NumPy's quickest for small numbers.
        lines = np.argsort(grades, axis=1, kind="stable")[:, : self._player_holes]
        deals = np.zeros((*possible.shape, len(SHOWDOWNS)), np.int32)
        for board, line in enumerate(lines):
            if not self._sweeps:
                _board.deal_out(grades[board], line, self._qualifying, self.holes, deals[board])
                continue
            _board.sweep(
                grades[board], line, self._qualifying, self._subsets, self._sets, self._dealer_holes, deals[board]
            )
        return Showdowns(deals, classifications)


def _strength_needed(ranking: Ranking, qualifier: Qualifier | None) -> int:
    return 0 if qualifier is None else qualifying_strength(ranking, qualifier)


def _numbered_subsets(holes: Hands) -> NDArray[np.uint16]:
    """Gives each hole's subsets by number, with an even and an odd number of cards by turns."""
    numbers: dict[int, int] = {}
    rows = []
    for hole in holes.tolist():
        cards = [1 << card for card in range(hole.bit_length()) if hole >> card & 1]
        subsets = [sum(subset) for size in range(len(cards) + 1) for subset in combinations(cards, size)]
        even = [subset for subset in subsets if subset.bit_count() % 2 == 0]
        odd = [subset for subset in subsets if subset.bit_count() % 2 == 1]
        by_turns = chain.from_iterable(zip(even, odd, strict=True))
        rows.append([numbers.setdefault(subset, len(numbers)) for subset in by_turns])
    return np.array(rows, np.uint16)
