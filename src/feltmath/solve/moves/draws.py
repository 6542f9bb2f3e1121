"""Draw poker: each hand takes the hold of greatest exact value."""

from collections.abc import Sequence

import numpy as np

from feltmath.counting.arrays import Dealt, Hands, subsets_of
from feltmath.counting.draws import Draws, Holds, Slots
from feltmath.model.conditions import Ending
from feltmath.model.moves import Draw
from feltmath.model.schedules import PAYTABLE
from feltmath.solve.choices import ChoiceValues
from feltmath.solve.moves.solution import MoveSolution, MoveSolver
from feltmath.solve.paying import Payer
from feltmath.workers import Workers

HANDS_PER_TASK = 70_000


class DrawSolver(MoveSolver):
    def __init__(self, move: Draw, draws: Draws, rows: Sequence[str], workers: Workers) -> None:
        super().__init__(rows)
        self.move, self.draws, self.workers = move, draws, workers
        takes_the_row = np.array([[each.row(PAYTABLE) == row for row in rows] for each in draws.classes], np.int64)
        self.finals_by_row = draws.finals @ takes_the_row

    def solution(self, payer: Payer) -> "DrawSolution":
        return DrawSolution(self, payer)


class DrawSolution(MoveSolution):
    def __init__(self, solver: DrawSolver, payer: Payer) -> None:
        self._solver, self._draws = solver, solver.draws
        super().__init__(payer, [Ending(each) for each in self._draws.classes], self._draws.deal_weight)
        self._worth = self._draws.finals @ self.whole_nets

    def _best_holds(self, slots: Slots) -> Holds:
        solver = self._solver
        return self._draws.best_holds(slots, self._worth, solver.finals_by_row, solver.move.holds_more_on_a_tie)

    def deals_by_ending(self) -> Sequence[int]:
        draws = self._draws
        tasks = [slice(start, start + HANDS_PER_TASK) for start in range(0, len(draws.hands), HANDS_PER_TASK)]
        parts = self._solver.workers.map(
            lambda some: draws.deals_by_class(some, self._best_holds(draws.slots[some])), tasks, "choosing holds"
        )
        deals: list[int] = np.sum(list(parts), axis=0).tolist()
        return deals

    def choose(self, dealt: Dealt) -> Hands:
        hands = dealt[self.wager.hand.piles[0]]
        holds = self._best_holds(self._draws.slots_of(hands))
        return np.asarray(subsets_of(hands, self.wager.hand.cards)[np.arange(len(hands)), holds])

    def values(self, dealt: Dealt) -> ChoiceValues:
        hands, draws = dealt[self.wager.hand.piles[0]], self._draws
        slots = draws.slots_of(hands)
        return ChoiceValues(
            cards=subsets_of(hands, self.wager.hand.cards),
            is_allowed=np.ones(slots.shape, bool),
            is_sensible=np.ones(slots.shape, bool),
            totals=draws.by_hold(slots, self._worth),
            best=self._best_holds(slots).astype(np.int64),
            deals=self.deals,
            scale=self.scale,
            endings=self.possible_endings,
            find_counts=lambda: draws.by_hold(slots, draws.finals),
        )
