"""A shared board's answer to a wager's question: what `Tree` is to a smaller game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from math import comb, factorial, prod
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np

from feltmath.counting.arrays import Counts, Dealt, Values, together, upcards_in
from feltmath.counting.boards.blocks import Block
from feltmath.counting.boards.levels import WEIGHT_TYPE, Level, Showing
from feltmath.counting.boards.whole import ROOM_FOR_A_BRIDGE, WholeBoards
from feltmath.counting.boards.widths import digits_in, digits_of, joined, number_type_for
from feltmath.model.deal import BOARD, Pile, View
from feltmath.workers import Workers

Answer = TypeVar("Answer")

BEFORE_ANY_STREET = -1
MAX_SETS_OF_SUMS = 4  # threads beyond these wait their turn to add, so that memory does not grow with them


class BoardTree:
    """The streets of a wager on a shared board, and its showdowns.

    A street is held, as a `Level`, if the board is not yet whole there. Deals are counted with each pile of the board
    apart.
    """

    hand = None  # no street shows the class of the hand to be the same for all

    def __init__(self, view: View, streets: int, whole: WholeBoards) -> None:
        self.view = view
        self.whole = whole
        self.endings = whole.endings
        level_of = cache(partial(Level.with_an_upcard if whole.upcards else Level.of, view.deck, whole.hole_cards))
        seen = {street: view.cards_seen(street) - whole.hole_cards for street in range(streets)}
        seen[BEFORE_ANY_STREET] = 0
        self.levels = {street: level_of(cards) for street, cards in seen.items() if cards < whole.board_cards}
        self._bridge = cache(whole.bridge)
        self._showing = cache(Showing)

    def locate(self, street: int, dealt: Dealt) -> Counts:
        """Finds the situation that each round shows on a held street."""
        holes, *board = (pile for pile in self.view.piles if pile.is_seen(street))
        return self.levels[street].locate(dealt[holes], together(dealt, board), upcards_in(dealt))

    def first_weights(self) -> Values:
        """Gives the weight of each situation before any street."""
        level = self.levels[BEFORE_ANY_STREET]
        return level.cleared(level.zeros(WEIGHT_TYPE) + level.weights.astype(WEIGHT_TYPE)[:, None])

    def deals_after(self, street: int) -> int:
        """Counts the deals that follow from any one situation of a street."""
        seen = self.levels[street].board_cards if street in self.levels else self.whole.board_cards
        to_come = comb(
            self.view.deck.size - self.whole.hole_cards - self.whole.upcards - seen, self.whole.board_cards - seen
        )
        return to_come * self.orders_after(street) * self.whole.dealer_hands

    def orders_after(self, street: int) -> int:
        """Counts the ways to share the board cards that are still to come among their piles."""
        return _orders([pile for pile in self.view.piles if pile.holder == BOARD and not pile.is_seen(street)])

    @property
    def first_orders(self) -> int:
        """Counts the same for the board cards seen from the start, which the first level takes as one pile."""
        return _orders([pile for pile in self.view.piles if pile.holder == BOARD and pile.is_seen(0)])

    def back(self, street: int, values: Values, largest_net: int, workers: Workers) -> Values:
        """Gives each situation of a street the sum of the values of those that it can become on the next."""
        earlier, later = self.levels[street], self.levels[street + 1]
        if earlier is later:
            return values
        showing = self._showing(earlier, later)
        if number_type_for(largest_net * self.deals_after(street)) is not object:
            return showing.back(values, workers)
        digits = digits_of(values, largest_net * self.deals_after(street + 1))
        return joined([showing.back(each, workers) for each in digits])

    def forward(self, street: int, weights: Values, workers: Workers) -> Values:
        """Turns the weights of a street's situations into those of the next street's."""
        earlier, later = self.levels[street], self.levels[street + 1]
        return weights if earlier is later else self._showing(earlier, later).forward(weights, workers)

    def sums(
        self, streets: Sequence[int], values_in: Callable[[Block], Sequence[Values]], largest_net: int, workers: Workers
    ) -> list[Values]:
        """Sums some values over the showdowns to come, for each situation of each of these held streets."""
        bridges = [self._bridge(self.levels[street]) for street in streets]
        bounds = [largest_net * self.deals_after(street) for street in streets]
        in_digits = [number_type_for(ROOM_FOR_A_BRIDGE * bound) is object for bound in bounds]

        def parts(values: Values, is_in_digits: bool) -> list[Values]:
            return digits_of(values, largest_net * self.whole.dealer_hands) if is_in_digits else [values]

        counts = [digits_in(largest_net * self.whole.dealer_hands) if each else 1 for each in in_digits]
        # By [set, street, digit]. A thread adds to one set at a time, and the sets are added together at the end.
        sets = [
            [[bridge.new_sums() for _ in range(count)] for bridge, count in zip(bridges, counts, strict=True)]
            for _ in range(min(workers.count, MAX_SETS_OF_SUMS))
        ]
        borrowed = _lender(sets)

        def add(block: Block) -> None:
            to_add = list(map(parts, values_in(block), in_digits))
            with borrowed() as own:
                for bridge, digits, tables in zip(bridges, to_add, own, strict=True):
                    for values, table in zip(digits, tables, strict=True):
                        bridge.add(block, values, table)

        def values_at(index: int) -> Values:
            by_digit = zip(*(own[index] for own in sets), strict=True)
            totals = [sum(others, first) for first, *others in by_digit]
            number_type = np.int64 if in_digits[index] else number_type_for(bounds[index])
            digits = [bridges[index].values_from(total, number_type) for total in totals]
            values = joined(digits) if in_digits[index] else digits[0]
            values *= self.orders_after(streets[index])
            return values

        list(self.each_block(add, workers, "solving"))
        return list(workers.map(values_at, range(len(streets)), "solving"))

    def spread(self, street: int, weights: Values) -> Callable[[Block], Values]:
        """Turns the weights of a held street's situations into a function that gives those of a block's showdowns.

        The rest of the board is dealt as one pile.
        """
        bridge = self._bridge(self.levels[street])
        table = bridge.spread(weights)
        return lambda block: bridge.weights_in(block, table)

    def each_block(self, work: Callable[[Block], Answer], workers: Workers, label: str) -> Iterator[Answer]:
        return workers.map(lambda number: work(self.whole.block(number)), self.whole.blocks, label)


def _orders(piles: Sequence[Pile]) -> int:
    return factorial(sum(pile.cards for pile in piles)) // prod(factorial(pile.cards) for pile in piles)


def _lender(things: Sequence[Any]) -> Callable[[], Any]:
    """Lends each thing to one thread at a time."""
    free: SimpleQueue[Any] = SimpleQueue()
    for thing in things:
        free.put(thing)

    @contextmanager
    def borrowed() -> Iterator[Any]:
        thing = free.get()
        try:
            yield thing
        finally:
            free.put(thing)

    return borrowed
