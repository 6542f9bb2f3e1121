"""The exact first decision, where it is taken on two or three hole cards alone."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from feltmath.counting.arrays import every_hand, hand_of
from feltmath.model.bets import Action
from feltmath.model.cards import RANKS, SUITS
from feltmath.model.decks import STANDARD_DECK
from feltmath.solve.solution import Solution

NO_THIRD_CARD = ""
FALLING = range(len(RANKS))[::-1]

Square = dict[str, Action]  # by the rank of the third card, falling
Grid = dict[tuple[str, str], Square]  # by the ranks of the row and the column, falling


@dataclass(frozen=True)
class StartingHands:
    street: str
    cards: int
    # Where the row's rank is above the column's, those two cards are suited, and any third is of another suit.
    # Elsewhere no two cards are suited, and the row and the column are the two highest ranks.
    grid: Grid
    three_suited: Grid  # by the two highest


def starting_hands(solution: Solution) -> StartingHands | None:
    view = solution.wager.hand
    cards = view.cards_seen(0)
    if cards != view.piles[0].cards or cards not in (2, 3) or solution.wager.upcards or view.deck != STANDARD_DECK:
        return None
    holes = every_hand(cards)
    actions, choices, _ = solution.decide((), {view.piles[0]: holes})

    def action_with(*held: tuple[int, int]) -> Action:
        """Gives the action for the hole cards, each of which is a rank and a suit."""
        hole = hand_of(len(SUITS) * rank + suit for rank, suit in held)
        return actions[int(choices[np.searchsorted(holes, hole)[0]])]

    grid: Grid = {}
    three_suited: Grid = {}
    for row, column in product(FALLING, repeat=2):
        is_suited = row > column
        names = RANKS[row], RANKS[column]
        two = (row, 0), (column, 0 if is_suited else 1)
        if cards == 2:
            grid[names] = {NO_THIRD_CARD: action_with(*two)}
            continue
        grid[names] = {RANKS[third]: action_with(*two, (third, 2)) for third in FALLING if is_suited or third <= row}
        three_suited[names] = {RANKS[third]: action_with(*two, (third, 0)) for third in FALLING if row > column > third}
    return StartingHands(solution.wager.streets[0].name, cards, grid, three_suited)
