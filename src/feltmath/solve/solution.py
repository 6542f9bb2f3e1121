"""A solved wager, as everything above the solver sees it. How its counts are stored stays hidden behind this.

To solve a new shape of game, write a `Solver` and its `Solution`, and choose it in solve/solvers.py.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Dealt, Hands, Values
from feltmath.model.bets import Action, History
from feltmath.model.conditions import Ending
from feltmath.model.game import Wager
from feltmath.model.schedules import HandClass
from feltmath.solve.choices import CardChoices
from feltmath.solve.decisions import Decision, Seen
from feltmath.solve.outcomes import Outcome
from feltmath.solve.paying import Payer
from feltmath.solve.walk import walk


@dataclass(frozen=True, eq=False)
class ActionValues:
    """What each action is worth in each of some situations, exactly, with optimal play after it.

    The expected net result of the whole round, in initial wagers, is `totals / (deals * scale)`.
    """

    totals: Mapping[Action, Values]  # by rising size; for each situation, a sum over the deals that follow from it
    deals: Counts  # that follow from each situation
    scale: int

    def in_one(self, situation: int) -> dict[Action, Fraction]:
        """Gives each action's expected net result in one situation."""
        denominator = int(self.deals[situation]) * self.scale
        return {action: Fraction(int(totals[situation]), denominator) for action, totals in self.totals.items()}

    def regrets(self) -> dict[Action, NDArray[np.float64]]:
        """Gives how far each action falls short of the best, in initial wagers. Only the last division is inexact."""
        best = np.max(list(self.totals.values()), axis=0)
        denominators = self.deals * float(self.scale)
        return {action: (best - totals).astype(np.float64) / denominators for action, totals in self.totals.items()}


@dataclass(frozen=True, eq=False)
class SolvedSituations:
    """Some of the situations at one point in the betting, with what the strategy does in each."""

    history: History
    seen: Seen
    weights: Counts  # the ways for the strategy to reach each, which may be none
    decision: Decision
    find_values: Callable[[], ActionValues]

    @cached_property
    def values(self) -> ActionValues:
        return self.find_values()


@dataclass(frozen=True, eq=False)
class HandGroups(SolvedSituations, ABC):
    """The one decision of a showdown, for one class of hand.

    Its situations are too many to list, so each here is a group: all the hands of one strength, against upcards of one
    sort. The choice is DEPENDS for a group that is not played alike throughout. Such a group can be opened.
    """

    hand: HandClass
    endings: Sequence[Ending]
    counts: Counts  # by [ending, group]

    @abstractmethod
    def locate(self, dealt: Dealt) -> tuple[Counts, Counts]:
        """Gives the indexes of the rounds that belong here, and the group of each."""

    @abstractmethod
    def by_counts(self, groups: Counts) -> tuple["HandGroups", Counts]:
        """Opens these groups into a situation for each different set of counts. Also gives the group of each."""

    @abstractmethod
    def can_list(self, groups: Counts) -> bool:
        """Says whether these groups hold few enough suit classes for `by_cards`."""

    @abstractmethod
    def by_cards(self, groups: Counts) -> tuple["HandGroups", Counts]:
        """Opens these groups into a situation for each suit class. Also gives the group of each."""


class InformedPlay(Protocol):
    """A comparison of a player who sees more cards than the rules show with a blind one, who ignores them."""

    blind_value: Fraction  # over every deal
    largest_gain: float

    def value_with_nothing_hidden(self) -> Fraction:
        """Gives the expected net result for a player who knows how each deal ends."""

    def gains(self, hands: Hands, shown: Hands, slipped: Hands) -> NDArray[np.float64]:
        """Gives what each seat gains, in initial wagers. The cards are as for `Counter.at_a_table`."""


def every_round_in(dealt: Dealt) -> Counts:
    """Gives the index of each round."""
    any_pile = next(iter(dealt.values()))
    return np.arange(len(any_pile))


class Betting(NamedTuple):
    """How each of some rounds was played."""

    histories: list[History]
    indexes: NDArray[np.intp]  # for each round, an index into `histories`
    chosen: Hands | None = None  # where the player chooses cards


class Solution(ABC):
    """A strategy applied to every deal of the main wager, under one paytable.

    In each method, `history` is the betting so far, and `dealt` has the cards that the player has seen in some rounds.
    """

    def __init__(self, payer: Payer) -> None:
        self.payer = payer

    @property
    def wager(self) -> Wager:
        return self.payer.wager

    @property
    @abstractmethod
    def outcomes(self) -> Sequence[Outcome]: ...

    @property
    @abstractmethod
    def actions(self) -> set[Action]:
        """Gives every action that was weighed, on any street and with any hand."""

    @abstractmethod
    def plays_like(self, other: "Solution") -> bool:
        """Says whether the two are sure to take the same action in every round. It says no when in doubt."""

    @abstractmethod
    def decide(self, history: History, dealt: Dealt) -> Decision:
        """Gives the strategy's choice in each round."""

    @abstractmethod
    def action_values(
        self, history: History, dealt: Dealt, more_sizes: Sequence[Fraction] = (), only_differences: bool = False
    ) -> Iterator[tuple[Counts, ActionValues]]:
        """Gives the values for each set of the rounds that have the same actions open, with those rounds' indexes.

        Where any size between two limits may be staked, those of `more_sizes` that a hand may stake are valued too.
        With `only_differences`, all of a round's values may be out by the same amount, which can be much quicker.
        """

    @abstractmethod
    def endings(self, history: History, dealt: Dealt) -> dict[Ending, int]:
        """Counts the deals still to come in one round, by how they end. Its betting may be over."""

    @abstractmethod
    def situations(self) -> Iterator[SolvedSituations]:
        """Goes through every decision that the strategy reaches, a part at a time, and earlier streets first."""

    def hand_groups(self) -> Sequence[HandGroups]:
        """Gives the situations, best hands first, if they come in groups by strength. Otherwise it gives nothing."""
        return ()

    def card_choices(self) -> CardChoices | None:
        """Gives None unless the player chooses cards. Such a wager's one street has just one action."""
        return None

    def informed_play(self) -> InformedPlay | None:
        """Gives None where cards cannot be taken out of the deck."""
        return None

    def play(self, dealt: Dealt) -> Betting:
        """Plays each round to the end of its betting."""
        every_round = every_round_in(dealt)

        def share_out(history: History, rounds: Counts) -> Iterator[tuple[Action, Counts]]:
            seen = {pile: cards[rounds] for pile, cards in dealt.items()} if history else dealt
            actions, choices, _ = self.decide(history, seen)
            for index, action in enumerate(actions):
                taking = np.flatnonzero(choices == index)
                if len(taking):
                    yield action, rounds[taking]

        card_choices = self.card_choices()
        betting = Betting([], np.empty(len(every_round), np.intp), card_choices.choose(dealt) if card_choices else None)
        for history, rounds in walk(self.wager, share_out, every_round):
            if self.wager.is_over(history):
                betting.indexes[rounds] = len(betting.histories)
                betting.histories.append(history)
        return betting


class Part(Protocol):
    """Some of a wager's deals, which can be played without regard to the rest."""

    @property
    def rows(self) -> Sequence[str]:
        """Lists the paytable's rows whose pays these deals rest on."""

    def outcomes(self, payer: Payer) -> Sequence[Outcome]: ...


class Solver(ABC):
    """Plays one strategy through one wager's counts, under any paytable that has the rows that were counted."""

    parts: Sequence[Part]

    def outcomes(self, payer: Payer) -> list[Outcome]:
        return [outcome for part in self.parts for outcome in part.outcomes(payer)]

    @abstractmethod
    def solution(self, payer: Payer) -> Solution:
        """Solves the wager under one paytable. Only a wager with a decision has a solution."""
