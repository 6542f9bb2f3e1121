"""A second count of every figure, for the audit. It shares no counting code with the main engine."""

from feltmath.assurance.recount.main_game import best_play
from feltmath.assurance.recount.one_hand import deal_out
from feltmath.assurance.recount.rows import paid_rows

__all__ = ["best_play", "deal_out", "paid_rows"]
