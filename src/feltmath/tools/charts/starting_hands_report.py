"""The chart of starting hands."""

from collections.abc import Iterator

from feltmath.model.amounts import spell
from feltmath.model.bets import Action
from feltmath.model.cards import RANKS
from feltmath.reports.document import Block, Table, Text
from feltmath.returns.record import Record
from feltmath.tools.charts.starting_hands import Grid, Square, StartingHands

TWO_CARDS = "Suited hands lie above the pairs, and the others below."
THREE_CARDS = (
    "Above the diagonal, two cards are suited and the third is not. On it and below, no two are suited, and these are "
    "the two highest."
)
THIRD_CARD = (
    "Where the third card decides, the square has the ranks that make the largest bet there, and any other rank takes "
    "the other action; K+ is a king or higher."
)


def starting_hands_blocks(hands: StartingHands) -> Iterator[Block]:
    actions = _actions_in(hands.grid) | _actions_in(hands.three_suited)
    key = [f"{_mark(action)} means {action.name}." for action in actions if not action.size]
    how_to_read = [TWO_CARDS] if hands.cards == 2 else [THREE_CARDS, THIRD_CARD]
    yield Text(" ".join(["This chart is exactly optimal.", *how_to_read, *key]))
    names_actions = len(actions) > 2
    yield _table(hands.grid, names_actions)
    suited = _actions_in(hands.three_suited)
    if len(suited) == 1:
        yield Text(f"With three suited cards: {suited.pop().name}.")
    elif suited:
        yield Text("With three suited cards, by the two highest:")
        yield _table(hands.three_suited, names_actions)


def _actions_in(grid: Grid) -> set[Action]:
    return {action for square in grid.values() for action in square.values()}


def _mark(action: Action) -> str:
    return f"{spell(action.size)}x" if action.size else action.name[0].upper()


def _table(grid: Grid, names_actions: bool) -> Table:
    ranks = list(reversed(RANKS))
    rows = [[row, *(_square(grid[row, column], names_actions) for column in ranks)] for row in ranks]
    return Table(["", *ranks], rows, grid=True)


def _square(square: Square, names_actions: bool) -> str:
    if not square:
        return "."
    *larger, smallest = sorted(set(square.values()), key=lambda action: -action.size)
    if not larger:
        return _mark(smallest)
    if not names_actions:
        return _ranks(square, larger[0])
    return ", ".join([*(f"{_mark(action)} {_ranks(square, action)}" for action in larger), f"else {_mark(smallest)}"])


def _ranks(square: Square, action: Action) -> str:
    """Lists the ranks of the third card with which this action is taken."""
    ranks = [rank for rank, taken in square.items() if taken == action]
    are_the_highest = ranks == list(square)[: len(ranks)]
    return f"{ranks[-1]}+" if are_the_highest and ranks != ["A"] else " ".join(ranks)


def starting_hands_record(hands: StartingHands) -> Record:
    """Gives the action for each starting hand, by the hand's usual name.

    AKs is suited and AKo is not. Of three cards, AKs2 has two suited, AK2s all three, and AK2o no two.
    """
    record = {}
    for (row, column), square in hands.grid.items():
        for third, action in square.items():
            if RANKS.index(row) > RANKS.index(column):
                name = f"{row}{column}s{third}"
            elif row == column and not third:
                name = f"{row}{column}"
            else:
                name = f"{column}{row}{third}o"
            record[name] = action.name
    for (row, column), square in hands.three_suited.items():
        record |= {f"{row}{column}{third}s": action.name for third, action in square.items()}
    return record
