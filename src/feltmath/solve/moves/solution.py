"""What the solutions of wagers with a choice of cards share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np

from feltmath.counting.arrays import Counts, Dealt, rounds_in
from feltmath.model.bets import Action, History
from feltmath.model.conditions import Ending
from feltmath.solve.choices import CardChoices
from feltmath.solve.decisions import Decision
from feltmath.solve.outcomes import Outcome, outcome_of
from feltmath.solve.paying import Payer
from feltmath.solve.solution import ActionValues, Solution, SolvedSituations, Solver, every_round_in

SAFE_IN_64_BITS = 2**62


class MoveSolution(Solution, CardChoices, ABC):
    """The one action of its street is worth what the best choice of cards is."""

    def __init__(self, payer: Payer, endings: Sequence[Ending], deals: int) -> None:
        """So many `deals` follow from each hand."""
        super().__init__(payer)
        self.action = self.wager.streets[0].decline
        self.possible_endings, self.deals = endings, deals
        self._nets = [payer.net((self.action,), ending) for ending in endings]
        self.scale = lcm(*(net.denominator for net in self._nets))
        whole_nets = [int(net * self.scale) for net in self._nets]
        if max(map(abs, whole_nets)) * deals >= SAFE_IN_64_BITS:
            raise self.wager.error("has pays that are too large or too fine to compare; use fewer digits", "paytables")
        self.whole_nets = np.array(whole_nets, np.int64)

    @abstractmethod
    def deals_by_ending(self) -> Sequence[int]:
        """Counts all the wager's deals, under the strategy."""

    @cached_property
    def outcomes(self) -> Sequence[Outcome]:
        counted = zip(self.possible_endings, self.deals_by_ending(), self._nets, strict=True)
        return [outcome_of(self.payer, (self.action,), ending, deals, net) for ending, deals, net in counted if deals]

    @property
    def actions(self) -> set[Action]:
        return {self.action}

    def card_choices(self) -> CardChoices:
        return self

    def plays_like(self, other: Solution) -> bool:
        return self is other

    def decide(self, history: History, dealt: Dealt) -> Decision:
        return Decision((self.action,), np.zeros(rounds_in(dealt), np.int16), for_all=0)

    def action_values(
        self, history: History, dealt: Dealt, more_sizes: Sequence[Fraction] = (), only_differences: bool = False
    ) -> Iterator[tuple[Counts, ActionValues]]:
        values, rounds = self.values(dealt), every_round_in(dealt)
        totals = {self.action: values.totals[rounds, values.best]}
        yield rounds, ActionValues(totals, np.full(len(rounds), values.deals), self.scale)

    def endings(self, history: History, dealt: Dealt) -> dict[Ending, int]:
        values = self.values(dealt)
        return dict(zip(values.endings, values.find_counts()[0, values.best[0]].tolist(), strict=True))

    def situations(self) -> Iterator[SolvedSituations]:
        """There is no decision about a bet."""
        return iter(())


class MoveSolver(Solver, ABC):
    """Its deals are all one part, since a choice of cards rests on every pay."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.rows, self.parts = rows, [self]

    def outcomes(self, payer: Payer) -> list[Outcome]:
        return list(self.solution(payer).outcomes)
