"""Plays a strategy through one tree, and pays every way that its deals end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import add

import numpy as np

from feltmath.counting.arrays import Counts
from feltmath.counting.trees import Groups, Opened, Tree
from feltmath.errors import OptionError
from feltmath.model.bets import Action, History
from feltmath.model.game import Wager
from feltmath.recent import Recent
from feltmath.solve.decisions import DEPENDS, BettingStrategy, Decision, Optimal, Policy, Stated, actions_in
from feltmath.solve.outcomes import Outcome
from feltmath.solve.paying import Payer
from feltmath.solve.payoffs import Outline, PayoffTable, Played
from feltmath.solve.trees.induction import TreeInduction, decide_groups
from feltmath.solve.walk import walk

MAX_SOLUTIONS_KEPT = 300  # for each tree


@dataclass(frozen=True, eq=False)
class SolvedTree:
    """One tree, played under one paytable."""

    tree: Tree
    payoffs: PayoffTable
    policy: Policy  # DEPENDS is left only for groups whose situations really are played differently
    outcomes: Sequence[Outcome]

    def plays_like(self, other: "SolvedTree") -> bool:
        if self is other:
            return True
        if len(self.tree.streets) > 1:
            return False
        mine, theirs = self.policy(()), other.policy(())
        plays_every_hand_one_way = mine.for_all is not None
        return plays_every_hand_one_way and mine.actions == theirs.actions and mine.for_all == theirs.for_all


class TreePart:
    """One tree of a wager, as a `Part`.

    Its play rests only on the rows that its hands take, so paytables that share those pays share the work.
    """

    def __init__(self, wager: Wager, tree: Tree, strategy: BettingStrategy) -> None:
        self.tree, self.strategy = tree, strategy
        self.outline = Outline(wager, tree)
        self.rows = self.outline.rows
        self._solved = Recent[SolvedTree](MAX_SOLUTIONS_KEPT)

    def solve(self, payer: Payer) -> SolvedTree:
        pays = tuple([payer.paytable.values[row] for row in self.rows])
        return self._solved.get(pays, lambda: _solve_tree(self.tree, PayoffTable(self.outline, payer), self.strategy))

    def outcomes(self, payer: Payer) -> Sequence[Outcome]:
        return self.solve(payer).outcomes


def policy_for(strategy: BettingStrategy, tree: Tree, payoffs: PayoffTable) -> Policy:
    """Applies a strategy to a tree. The policy may answer DEPENDS only in a tree that has groups."""
    if isinstance(strategy, Stated):
        return cache(lambda history: strategy.decide(tree.streets[len(history)], payoffs.point_after(history)))
    if tree.groups:
        return _only(decide_groups(tree.groups, len(tree.weights), payoffs))
    return TreeInduction(tree, payoffs).decision


def points_reached(tree: Tree, wager: Wager, policy: Policy) -> Iterator[tuple[History, Counts]]:
    """Gives each decision and each finish that the policy reaches, with the weights of its situations.

    At a finish, those are the situations of the street on which the betting ended.
    """

    def share_out(history: History, weights: Counts) -> Iterator[tuple[Action, Counts]]:
        actions, choices, _ = policy(history)
        for index, action in enumerate(actions):
            taking = np.where(choices == index, weights, 0)
            if not taking.any():
                continue
            if wager.is_over((*history, action)):
                yield action, taking
            else:
                yield action, tree.steps[len(history)].forward(taking)

    return walk(wager, share_out, tree.weights)


def _solve_tree(tree: Tree, payoffs: PayoffTable, strategy: BettingStrategy) -> SolvedTree:
    if not payoffs.wager.streets:
        return SolvedTree(tree, payoffs, _no_decision, payoffs.outcomes_of({(): tree.deals}))
    policy = policy_for(strategy, tree, payoffs)
    played = _deals_played(tree, payoffs.wager, policy)
    first = policy(())
    if tree.groups and first.for_all is None and DEPENDS in first.choices:
        # No deal of an undecided group has been played yet. Those groups are opened, and their deals are added.
        opened = _opened_for(strategy, tree.groups, np.flatnonzero(first.choices == DEPENDS))
        finer = policy_for(strategy, opened.tree, payoffs)
        for history, deals in _deals_played(opened.tree, payoffs.wager, finer).items():
            played[history] = list(map(add, played[history], deals)) if history in played else deals
        policy = _only(_closed_again(first, opened, finer(())))
    return SolvedTree(tree, payoffs, policy, payoffs.outcomes_of(played))


def _opened_for(strategy: BettingStrategy, groups: Groups, undecided: Counts) -> Opened:
    """Opens the undecided groups as far as the strategy needs."""
    if isinstance(strategy, Optimal) or not strategy.reads_cards:
        return groups.by_counts(undecided)
    if not groups.can_list(undecided):
        message = "reads the cards, and with these upcards there are too many situations to ask about"
        raise OptionError(f"strategy {strategy.name!r} {message}; go by category and ranks")
    return groups.by_cards(undecided)


def _only(decision: Decision) -> Policy:
    """Makes the policy of a wager that has one street."""
    return lambda history: decision


def _no_decision(history: History) -> Decision:
    raise LookupError("this wager has no decision")


def _deals_played(tree: Tree, wager: Wager, policy: Policy) -> Played:
    """Counts the deals by how the betting finishes and by ending."""
    actions, _, for_all = policy(())
    if for_all is not None and wager.is_over((actions[for_all],)):
        return {(actions[for_all],): tree.deals}
    return {
        history: (tree.streets[len(history) - 1].counts @ weights).tolist()
        for history, weights in points_reached(tree, wager, policy)
        if wager.is_over(history)
    }


def _closed_again(rough: Decision, opened: Opened, fine: Decision) -> Decision:
    """Gives each opened group its one choice, where it has turned out to be played one way throughout."""
    actions = actions_in([rough, fine])
    choices, fine_choices = rough.among(actions), fine.among(actions)
    groups, starts = np.unique(opened.owners, return_index=True)
    lowest, highest = np.minimum.reduceat(fine_choices, starts), np.maximum.reduceat(fine_choices, starts)
    choices[groups] = np.where(lowest == highest, lowest, DEPENDS)
    return Decision(actions, choices)
