"""The one place that chooses how a wager is solved."""

from collections.abc import Mapping

from feltmath.counting.counters import counter_for
from feltmath.counting.counters.one_hand import KnownCounts
from feltmath.model.conditions import Ending
from feltmath.model.game import Wager
from feltmath.model.moves import Draw, Split
from feltmath.model.schedules import PAYTABLE, Rows
from feltmath.solve.decisions import ByHouseWay, Optimal, Strategy
from feltmath.solve.solution import Solver
from feltmath.solve.trees.solution import TreeSolver
from feltmath.workers import Workers


def solver_for(wager: Wager, tables: Mapping[str, Rows], strategy: Strategy, workers: Workers) -> Solver:
    """Counts the wager, telling its hands apart by the rows of `tables`, which are by role."""
    if wager.move or isinstance(strategy, ByHouseWay):
        return _without_a_bet_to_make(wager, tables, strategy, workers)
    counter = counter_for(wager, tuple(tables.items()), workers)
    if counter.board:
        from feltmath.solve.boards.solution import BoardSolver

        return BoardSolver(wager, counter.board, strategy, workers)
    return TreeSolver(wager, counter, strategy)


def _without_a_bet_to_make(wager: Wager, tables: Mapping[str, Rows], strategy: Strategy, workers: Workers) -> Solver:
    if isinstance(wager.move, Draw):
        from feltmath.counting.draws import draws_for
        from feltmath.solve.moves.draws import DrawSolver

        return DrawSolver(wager.move, draws_for(wager.hand, tuple(tables.items())), tables[PAYTABLE].names, workers)
    if isinstance(wager.move, Split):
        from feltmath.counting.splits.table import table_for
        from feltmath.solve.moves.splits import SplitSolver

        players_way = strategy.lines if isinstance(strategy, ByHouseWay) else None
        return SplitSolver(wager, wager.move, table_for(wager.hand.ranking, wager.move, workers), players_way)
    return solver_for(wager, tables, Optimal(), workers)  # it is a side bet, which no house way can change


def solver_of_counts(wager: Wager, deals: Mapping[Ending, int]) -> Solver:
    """Makes the solver of a wager with no decision, whose deals have been counted already."""
    return TreeSolver(wager, KnownCounts(deals), Optimal())
