"""A strategy applied to every hand of the main wager, under one paytable."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from feltmath.counting.arrays import Counts, Hands
from feltmath.counting.showdown import Showdown, showdown_for
from feltmath.rules.model import AntePlay
from feltmath.wagers.actions import terms_for
from feltmath.wagers.decisions import DEPENDS, Choices, Decisions, Strategy
from feltmath.workers import Workers


@dataclass(frozen=True, eq=False)
class Plan:
    wager: AntePlay
    showdown: Showdown
    decisions: dict[str, Decisions]  # by category, best first

    @cached_property
    def total(self) -> int:
        return sum(sum(deals) for decisions in self.decisions.values() for deals in decisions.deals)

    @property
    def expected_value(self) -> Fraction:
        return sum((decisions.moment(1) for decisions in self.decisions.values()), Fraction()) / self.total

    @cached_property
    def cell_choices(self) -> Choices:
        return np.concatenate([decisions.choices for decisions in reversed(self.decisions.values())])

    def choices(self, hands: Hands, upcards: Hands, cells: Counts | None = None) -> Choices:
        """For each hand, its action's place among those of the hand's category."""
        cells = self.showdown.cells_of(hands, upcards) if cells is None else cells
        choices = self.cell_choices[cells]
        undecided = np.flatnonzero(choices == DEPENDS)
        for category, decisions in self.decisions.items():
            span = self.showdown.span(category)
            rows = undecided[(cells[undecided] >= span.start) & (cells[undecided] < span.stop)]
            if decisions.choose and len(rows):
                choices[rows] = decisions.choose(hands[rows], upcards[rows])
        return choices


def plan_for(wager: AntePlay, paytable: str, strategy: Strategy, stake: Fraction | None, workers: Workers) -> Plan:
    showdown, pays = showdown_for(wager, workers), wager.paytables[paytable]
    decisions = {
        category: strategy.decide(showdown, category, terms_for(wager, pays, category, stake))
        for category in wager.max_play
    }
    return Plan(wager, showdown, decisions)
