"""The `Solution` of a wager on a shared board."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from feltmath.counting.arrays import SUIT_PERMUTATIONS, Counts, Dealt, Values, together, upcards_in, with_suits_permuted
from feltmath.counting.board_situations import BoardSituations
from feltmath.counting.boards.blocks import Block
from feltmath.counting.boards.levels import WEIGHT_TYPE
from feltmath.counting.boards.tree import BoardTree
from feltmath.model.bets import Action, History
from feltmath.model.conditions import Ending
from feltmath.model.game import Wager
from feltmath.solve.boards.induction import BlockInduction, HeldInduction
from feltmath.solve.boards.one_round import OneRound
from feltmath.solve.boards.solver import BoardPlay
from feltmath.solve.decisions import BettingStrategy, Decision
from feltmath.solve.outcomes import Outcome
from feltmath.solve.paying import Payer
from feltmath.solve.payoffs import Outline, PayoffTable
from feltmath.solve.solution import ActionValues, Solution, SolvedSituations, Solver, every_round_in
from feltmath.workers import Workers


class BoardSolver(Solver):
    """The solver of a wager on a shared board. Every decision can rest on every pay, so it is its own one part."""

    def __init__(self, wager: Wager, tree: BoardTree, strategy: BettingStrategy, workers: Workers) -> None:
        self.tree, self.strategy, self.workers = tree, strategy, workers
        self.outline = Outline(wager, tree)
        self.rows = self.outline.rows
        self.parts = [self]

    def outcomes(self, payer: Payer) -> list[Outcome]:
        return self._play(payer).outcomes

    def solution(self, payer: Payer) -> Solution:
        return BoardSolution(self._play(payer))

    def _play(self, payer: Payer) -> BoardPlay:
        return BoardPlay(self.tree, PayoffTable(self.outline, payer), self.strategy, self.workers)


class BoardSolution(Solution):
    def __init__(self, play: BoardPlay) -> None:
        super().__init__(play.payoffs.payer)
        self._play = play
        self.tree, self.workers = play.tree, play.workers

    @property
    def outcomes(self) -> Sequence[Outcome]:
        return self._play.outcomes

    @property
    def actions(self) -> set[Action]:
        return {action for street in self._play.payoffs.actions for action in street}

    def plays_like(self, other: Solution) -> bool:
        if not isinstance(other, BoardSolution) or self.tree is not other.tree:
            return False
        return self._play.payoffs.whole_nets == other._play.payoffs.whole_nets

    def decide(self, history: History, dealt: Dealt) -> Decision:
        if len(history) in self.tree.levels:
            return _picked(self._play.held_decision(history), self.tree.locate(len(history), dealt))
        block, seen = self._showdowns_of(dealt)
        policy = self._play.policy_in(block, seen)
        return policy(history)

    def action_values(
        self, history: History, dealt: Dealt, more_sizes: Sequence[Fraction] = (), only_differences: bool = False
    ) -> Iterator[tuple[Counts, ActionValues]]:
        street = len(history)
        rounds = every_round_in(dealt)
        if street not in self.tree.levels:
            block, _ = self._showdowns_of(dealt)
            yield rounds, BlockInduction(block, self._play.board).action_values(history)
        elif only_differences:
            yield rounds, self._play.induction.action_values(history, self.tree.locate(street, dealt))
        else:
            seen = {pile: cards for pile, cards in dealt.items() if pile.is_seen(street)}
            one_round = OneRound(self._play.board, history, seen)
            if len(rounds) == 1 and one_round.is_worth_dealing_out:
                yield rounds, one_round.action_values(history)
            else:
                yield rounds, self._in_full.action_values(history, self.tree.locate(street, dealt))

    def endings(self, history: History, dealt: Dealt) -> dict[Ending, int]:
        one_round = OneRound(self._play.board, history, dealt)
        deals = one_round.deals() if one_round.is_worth_dealing_out else self._deals_after(one_round.street, dealt)
        return dict(zip(self.tree.endings, deals.tolist(), strict=True))

    def situations(self) -> Iterator[SolvedSituations]:
        points = self._play.points_reached()
        board = self._play.board
        held = [(history, weights) for history, weights in points if not board.needs_the_whole_board(history)]
        for history, weights in sorted(held, key=lambda point: len(point[0])):
            yield from self._held_situations(history, weights)
        if len(self.wager.streets) - 1 not in self.tree.levels:
            for block in self.tree.each_block(lambda block: block, self.workers, "writing"):
                yield from self._situations_in(block)

    @cached_property
    def _in_full(self) -> HeldInduction:
        return HeldInduction(self._play.board, self.workers, in_full=True)

    def _showdowns_of(self, dealt: Dealt) -> tuple[Block, BoardSituations]:
        holes, *board = self.wager.hand.piles
        return self.tree.whole.of(dealt[holes], together(dealt, board), upcards_in(dealt))

    def _deals_after(self, street: int, dealt: Dealt) -> Counts:
        """Counts the deals that follow from one round, by ending.

        The blocks know only what is alike in every suit, so the round is dealt once in each suit permutation.
        """
        situations = []
        for permutation in SUIT_PERMUTATIONS:
            permuted = {pile: with_suits_permuted(cards, permutation) for pile, cards in dealt.items()}
            situations.append(int(self.tree.locate(street, permuted)[0]))
        weights = np.bincount(situations, minlength=self.tree.levels[street].size).astype(WEIGHT_TYPE)
        weights_in = self.tree.spread(street, weights)
        counted = sum(self.tree.each_block(lambda block: block.deals(weights_in(block)), self.workers, "counting"))
        return np.asarray(counted // len(SUIT_PERMUTATIONS) * self.tree.orders_after(street))

    def _held_situations(self, history: History, weights: Values) -> Iterator[SolvedSituations]:
        level = self.tree.levels[len(history)]
        decision = self._play.held_decision(history)
        for situations in map(level.possible, level.starts):
            reached = situations[weights[situations] > 0]
            if len(reached):
                seen = level.situations(self.wager.hand.ranking, reached)
                find_values = partial(self._in_full.action_values, history, reached)
                yield SolvedSituations(history, seen, weights[reached], _picked(decision, reached), find_values)

    def _situations_in(self, block: Block) -> Iterator[SolvedSituations]:
        policy = self._play.policy_in(block)
        induction = BlockInduction(block, self._play.board)
        block_weight = block.weight * self.tree.orders_after(max(self.tree.levels))
        for history, weights in self._play.points_in(block, policy):
            if self.wager.is_over(history):
                continue
            reached = np.flatnonzero(weights)
            if len(reached):
                seen = self.tree.whole.situations(block, reached)
                full_weights = weights[reached].astype(np.int64) * block_weight
                find_values = partial(induction.action_values, history, reached)
                yield SolvedSituations(history, seen, full_weights, _picked(policy(history), reached), find_values)


def _picked(decision: Decision, situations: Counts) -> Decision:
    return Decision(decision.actions, decision.choices[situations])
