"""Hands the engine's outcomes to the checkers, which pay them again by their own reading of the rules."""

from feltmath.model.conditions import Showdown
from feltmath.recount.paying import Round
from feltmath.returns.tables import ReturnTable
from feltmath.solve.outcomes import Outcome


def round_of(table: ReturnTable, outcome: Outcome) -> Round:
    ending = outcome.ending
    showdown = Showdown(ending.dealer_qualifies, ending.versus) if table.wager.dealer else None
    bets, lines = tuple(action.size for action in outcome.history), tuple(dict(hand.rows) for hand in ending.lines)
    return Round(dict(ending.hand.rows), bets, ending.folded, showdown, lines)
