"""The `Solution` of a wager whose counts are held in trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial

import numpy as np

from feltmath.counting.arrays import Counts, Dealt
from feltmath.counting.counters.base import Counter
from feltmath.counting.trees import Groups, Opened, Tree
from feltmath.model.bets import Action, History
from feltmath.model.conditions import Ending
from feltmath.model.game import Wager
from feltmath.solve.decisions import DEPENDS, BettingStrategy, Decision, actions_in
from feltmath.solve.outcomes import Outcome
from feltmath.solve.paying import Payer
from feltmath.solve.payoffs import PayoffTable
from feltmath.solve.solution import ActionValues, HandGroups, InformedPlay, Solution, SolvedSituations, Solver
from feltmath.solve.trees.induction import TreeInduction
from feltmath.solve.trees.informed import InformedInTrees
from feltmath.solve.trees.solver import SolvedTree, TreePart, points_reached, policy_for


class TreeSolver(Solver):
    parts: Sequence[TreePart]

    def __init__(self, wager: Wager, counter: Counter, strategy: BettingStrategy) -> None:
        self.counter, self.strategy = counter, strategy
        self.parts = [TreePart(wager, tree, strategy) for tree in counter.trees]

    def solution(self, payer: Payer) -> Solution:
        return TreeSolution(payer, self.counter, self.strategy, [part.solve(payer) for part in self.parts])


class TreeSolution(Solution):
    def __init__(self, payer: Payer, counter: Counter, strategy: BettingStrategy, parts: Sequence[SolvedTree]) -> None:
        """There is one of `parts` for each of the counter's trees."""
        super().__init__(payer)
        self.counter, self.strategy, self.parts = counter, strategy, parts
        self._chart = cache(self._join_the_decisions)
        self._induction = cache(lambda part: TreeInduction(part.tree, part.payoffs))

    @cached_property
    def outcomes(self) -> Sequence[Outcome]:
        return [outcome for part in self.parts for outcome in part.outcomes]

    @property
    def actions(self) -> set[Action]:
        return {action for part in self.parts for street in part.payoffs.actions for action in street}

    def plays_like(self, other: Solution) -> bool:
        if not isinstance(other, TreeSolution) or self.counter is not other.counter:
            return False
        return all(map(SolvedTree.plays_like, self.parts, other.parts))

    def decide(self, history: History, dealt: Dealt) -> Decision:
        chart = self._chart(history)
        situations = self.counter.locate(len(history), dealt)
        rough = Decision(chart.actions, chart.choices[situations])
        undecided = np.flatnonzero(rough.choices == DEPENDS)
        if len(undecided) == 0:
            return rough
        finer = []  # rounds in groups that are not played alike throughout are counted and decided one by one
        for index, among_those, _ in self.counter.by_tree(len(history), situations[undecided]):
            part = self.parts[index]
            rounds = undecided[among_those]
            policy = policy_for(self.strategy, _exact_tree(part, dealt, rounds), part.payoffs)
            finer.append((rounds, policy(history)))
        actions = actions_in([rough, *(decision for _, decision in finer)])
        choices = rough.choices if actions == rough.actions else rough.among(actions)
        for rounds, decision in finer:
            choices[rounds] = decision.among(actions)
        return Decision(actions, choices)

    def action_values(
        self, history: History, dealt: Dealt, more_sizes: Sequence[Fraction] = (), only_differences: bool = False
    ) -> Iterator[tuple[Counts, ActionValues]]:
        street = len(history)
        for index, rounds, situations in self.counter.by_tree(street, self.counter.locate(street, dealt)):
            part = self.parts[index]
            if part.tree.groups:
                payoffs = part.payoffs
                if more_sizes:
                    payoffs = PayoffTable(payoffs.outline, payoffs.payer, more_sizes)
                yield rounds, TreeInduction(_exact_tree(part, dealt, rounds), payoffs).action_values(history)
            else:
                yield rounds, self._induction(part).action_values(history, situations)

    def endings(self, history: History, dealt: Dealt) -> dict[Ending, int]:
        street = self.wager.street_reached(history)
        (in_one_tree,) = self.counter.by_tree(street, self.counter.locate(street, dealt))
        index, rounds, (situation,) = in_one_tree
        tree = self.parts[index].tree
        if tree.groups:
            tree = _exact_tree(self.parts[index], dealt, rounds)
            situation = 0  # the only one in that tree
        return dict(zip(tree.endings, tree.streets[street].counts[:, situation].tolist(), strict=True))

    def situations(self) -> Iterator[SolvedSituations]:
        for part in self.parts:
            points = points_reached(part.tree, self.wager, part.policy)
            decisions = [(history, weights) for history, weights in points if not self.wager.is_over(history)]
            for history, weights in sorted(decisions, key=lambda point: len(point[0])):
                find_values = partial(self._induction(part).action_values, history)
                seen = part.tree.streets[len(history)]
                yield SolvedSituations(history, seen, weights, part.policy(history), find_values)

    def hand_groups(self) -> Sequence[HandGroups]:
        return [_groups_in(self, part, part.tree, part.policy(())) for part in self.parts if part.tree.groups]

    def informed_play(self) -> InformedPlay | None:
        return InformedInTrees(self.counter, self.parts) if self.counter.can_take_cards_out else None

    def _join_the_decisions(self, history: History) -> Decision:
        """Gives the choice for every situation, as the counter numbers them."""
        decisions = [part.policy(history) for part in self.parts]
        actions = actions_in(decisions)
        return Decision(actions, np.concatenate([each.among(actions) for each in decisions]))


def _exact_tree(part: SolvedTree, dealt: Dealt, rounds: Counts) -> Tree:
    """Counts each of these rounds by itself, where the part has only the totals of their groups."""
    assert part.tree.groups
    return part.tree.groups.of({pile: cards[rounds] for pile, cards in dealt.items()})


@dataclass(frozen=True, eq=False)
class _TreeGroups(HandGroups):
    solution: TreeSolution
    part: SolvedTree

    def locate(self, dealt: Dealt) -> tuple[Counts, Counts]:
        counter = self.solution.counter
        for index, rounds, groups in counter.by_tree(0, counter.locate(0, dealt)):
            if self.solution.parts[index] is self.part:
                return rounds, groups
        no_rounds = np.zeros(0, np.int64)
        return no_rounds, no_rounds

    def by_counts(self, groups: Counts) -> tuple[HandGroups, Counts]:
        return self._solved(self._groups.by_counts(groups))

    def can_list(self, groups: Counts) -> bool:
        return self._groups.can_list(groups)

    def by_cards(self, groups: Counts) -> tuple[HandGroups, Counts]:
        return self._solved(self._groups.by_cards(groups))

    @property
    def _groups(self) -> Groups:
        assert self.part.tree.groups
        return self.part.tree.groups

    def _solved(self, opened: Opened) -> tuple[HandGroups, Counts]:
        policy = policy_for(self.solution.strategy, opened.tree, self.part.payoffs)
        return _groups_in(self.solution, self.part, opened.tree, policy(())), opened.owners


def _groups_in(solution: TreeSolution, part: SolvedTree, tree: Tree, decision: Decision) -> HandGroups:
    """Presents a tree as groups. It is the part's own tree, or one that some of its groups were opened into."""
    assert tree.hand
    (seen,) = tree.streets
    return _TreeGroups(
        history=(),
        seen=seen,
        weights=tree.weights,
        decision=decision,
        find_values=lambda: TreeInduction(tree, part.payoffs).action_values(()),
        hand=tree.hand,
        endings=tree.endings,
        counts=seen.counts,
        solution=solution,
        part=part,
    )
