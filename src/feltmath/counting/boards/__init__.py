"""Counts showdowns on a shared board, whose situations are too many to hold at once.

The situations before the board is whole are held in tables, one for each `Level`. The showdowns on whole boards are
counted a `Block` at a time, and dropped. A `Bridge` sums a block's values into a level, and spreads a level's weights
over a block. A situation's weight is the number of ways to reach it. docs/method.md has the argument.
"""

POKER_HOLE_CARDS = 2
MAX_FLUSH_HOLE_CARDS = MAX_HOLE_CARDS = 3
