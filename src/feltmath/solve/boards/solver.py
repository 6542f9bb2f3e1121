"""Plays a strategy through a shared board, and settles every way that the deals end."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property

import numpy as np

from feltmath.counting.arrays import Counts, Values
from feltmath.counting.board_situations import BoardSituations
from feltmath.counting.boards.blocks import Block
from feltmath.counting.boards.tree import BEFORE_ANY_STREET, BoardTree
from feltmath.model.bets import Action, History
from feltmath.model.deal import deals_of
from feltmath.recent import Recent
from feltmath.solve.boards.induction import BlockInduction, BoardPayoffs, HeldInduction, last_street_of
from feltmath.solve.decisions import BettingStrategy, Choices, Decision, Policy, Stated
from feltmath.solve.outcomes import Outcome
from feltmath.solve.payoffs import PayoffTable, Played
from feltmath.solve.walk import walk
from feltmath.workers import Workers

# One report asks for the optimal table several times over, and each answer is seconds of work.
_played_optimally = Recent[Played](32)


def _where_chosen(weights: Values, choices: Choices, index: int) -> Values:
    """Keeps the weights of the situations that take one action, and makes the rest 0."""
    return np.asarray(weights * (choices == index))  # faster than np.where


class BoardPlay:
    """One strategy on a shared board, under one paytable. Nothing is worked out until it is asked for."""

    def __init__(self, tree: BoardTree, payoffs: PayoffTable, strategy: BettingStrategy, workers: Workers) -> None:
        self.tree, self.payoffs, self.strategy, self.workers = tree, payoffs, strategy, workers
        self.wager = payoffs.wager
        self.board = BoardPayoffs(tree, payoffs)
        self.induction = HeldInduction(self.board, workers)
        self._stated: dict[History, Decision] = {}

    def held_decision(self, history: History) -> Decision:
        """Gives the choice in each situation of the held street that comes after `history`."""
        if not isinstance(self.strategy, Stated):
            return self.induction.decision(history)
        if history not in self._stated:
            self._stated[history] = self._stated_decision(self.strategy, history)
        return self._stated[history]

    def _stated_decision(self, strategy: Stated, history: History) -> Decision:
        level = self.tree.levels[len(history)]
        point = self.payoffs.point_after(history)
        choices = np.zeros(level.size, np.int16)

        def decide(start: int) -> None:
            situations = level.possible(start)
            seen = level.situations(self.wager.hand.ranking, situations)
            choices[situations] = strategy.decide(seen, point).among(point.actions)

        list(self.workers.map(decide, level.starts, "deciding"))
        return Decision(point.actions, choices)

    def policy_in(self, block: Block, seen: BoardSituations | None = None) -> Policy:
        """Applies the strategy to a block. `seen` is needed for a block of chosen rounds, not for the counter's own."""
        strategy = self.strategy
        if not isinstance(strategy, Stated):
            return BlockInduction(block, self.board).decision

        @cache
        def situations() -> BoardSituations:
            return self.tree.whole.situations(block) if seen is None else seen

        return lambda history: strategy.decide(situations(), self.payoffs.point_after(history))

    def points_reached(self) -> Iterator[tuple[History, Values]]:
        """Gives each held decision and each exit that is reached, with the weights of its last held situations."""

        def dealt_on(history: History, weights: Values) -> Values:
            if self.board.needs_the_whole_board(history):
                return weights
            return self.tree.forward(last_street_of(history), weights, self.workers)

        def share_out(history: History, weights: Values) -> Iterator[tuple[Action, Values]]:
            if self.board.needs_the_whole_board(history):
                return
            actions, choices, _ = self.held_decision(history)
            for index, action in enumerate(actions):
                taking = _where_chosen(weights, choices, index)
                if taking.any():
                    yield action, dealt_on((*history, action), taking)

        return walk(self.wager, share_out, dealt_on((), self.tree.first_weights()))

    @cached_property
    def exits_reached(self) -> dict[History, Callable[[Block], Values]]:
        """Gives each exit that is reached, with a function from a block to the weights of its showdowns that way."""
        exits = {
            history: weights for history, weights in self.points_reached() if self.board.needs_the_whole_board(history)
        }

        def spread(history: History) -> Callable[[Block], Values]:
            return self.tree.spread(last_street_of(history), exits[history])

        return dict(zip(exits, self.workers.map(spread, list(exits), "counting"), strict=True))

    def points_in(self, block: Block, policy: Policy) -> Iterator[tuple[History, Values]]:
        """Gives each decision on the whole board and each finish, with the weights of the block's showdowns."""

        def share_out(history: History, weights: Values) -> Iterator[tuple[Action, Values]]:
            actions, choices, _ = policy(history)
            return ((action, _where_chosen(weights, choices, index)) for index, action in enumerate(actions))

        for history, weights_in in self.exits_reached.items():
            yield from walk(self.wager, share_out, weights_in(block), history)

    @property
    def outcomes(self) -> list[Outcome]:
        if isinstance(self.strategy, Stated):
            return self.payoffs.outcomes_of(self._played())
        key = self.tree, tuple(self.payoffs.whole_nets.items()), self.wager.larger_on_a_tie
        return self.payoffs.outcomes_of(_played_optimally.get(key, self._played))

    def _played(self) -> Played:
        """Counts the deals by how the betting finishes and by ending."""

        def deals_in(block: Block) -> dict[History, Counts]:
            points = self.points_in(block, self.policy_in(block))
            return {history: block.deals(weights) for history, weights in points if self.wager.is_over(history)}

        _ = self.exits_reached  # every block needs this, so it is worked out before their threads start
        totals: dict[History, Counts] = {}
        for deals in self.tree.each_block(deals_in, self.workers, "counting"):
            totals = {history: own + totals.get(history, 0) for history, own in deals.items()}
        # The blocks take the cards that come after an exit as one pile.
        last_held = max(self.tree.levels)
        played: Played = {}
        for history, total in totals.items():
            exit_street = min(last_street_of(history), last_held)
            played[history] = (total * self._orders(exit_street)).tolist()
        assert sum(map(sum, played.values())) == deals_of(self.wager.piles, self.wager.deck), "each deal is played once"
        return played

    def _orders(self, exit_street: int) -> int:
        """Counts the ways to divide among their piles the board cards that were counted as one pile."""
        orders = self.tree.orders_after(exit_street)
        if exit_street != BEFORE_ANY_STREET:
            orders *= self.tree.first_orders
        return orders
