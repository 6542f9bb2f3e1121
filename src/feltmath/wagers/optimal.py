"""The optimal strategy: in every situation, the action of greatest exact value, the smaller wager on a tie."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts
from feltmath.counting.showdown import LEAST, MOST, STATES, Showdown
from feltmath.rules.strategies import OPTIMAL
from feltmath.wagers.actions import Action, Terms, candidate_actions, whole_nets
from feltmath.wagers.decisions import DEPENDS, Choices, Decisions, deals_by_action

DECISIONS_KEPT = 2048


class Values:
    """Each action's value as whole numbers: a constant, and a factor for no qualify, win and tie."""

    def __init__(self, actions: Sequence[Action], dealer_hands: int) -> None:
        _, nets = whole_nets(actions)
        self.lines = [(lose * dealer_hands, *(net - lose for net in others)) for *others, lose in nets]
        self.fits_64_bits = max(abs(net) for each in nets for net in each) * dealer_hands < 2**58

    def margin(self, action: int, rival: int, least: Counts, most: Counts) -> NDArray[Any]:
        """The least by which one action can beat another, when the counts lie between two bounds."""
        constant, *factors = (mine - theirs for mine, theirs in zip(self.lines[action], self.lines[rival], strict=True))
        margin = np.full(least.shape[1], constant, np.int64 if self.fits_64_bits else object)
        for factor, low, high in zip(factors, least, most, strict=True):
            if factor:
                margin += factor * (low if factor > 0 else high).astype(margin.dtype, copy=False)
        return margin

    def sure_choices(self, least: Counts, most: Counts) -> Choices:
        """The action that is best everywhere between the bounds, or DEPENDS. Equal bounds always decide."""
        choices = np.full(least.shape[1], DEPENDS, np.int8)
        for action in range(len(self.lines)):
            best = np.ones(least.shape[1], bool)
            for rival in range(len(self.lines)):
                if rival != action:
                    best &= self.margin(action, rival, least, most) >= (rival < action)
            choices[best] = action
        return choices


class Optimal:
    name = OPTIMAL

    def decide(self, showdown: Showdown, category: str, terms: Terms) -> Decisions:
        # A category's decisions rest on its own pay alone, so paytables that share a pay share the work.
        if len(showdown.memo) > DECISIONS_KEPT:
            showdown.memo.clear()
        decisions: Decisions | None = showdown.memo.get((category, terms))
        if decisions is None:
            decisions = showdown.memo[category, terms] = _best_decisions(showdown, category, candidate_actions(terms))
        return decisions


def _best_decisions(showdown: Showdown, category: str, actions: Sequence[Action]) -> Decisions:
    span, values = showdown.span(category), Values(actions, showdown.dealer_hands)
    whole = showdown.whole(category)
    if (choice := values.sure_choices(whole[LEAST], whole[MOST]))[0] != DEPENDS:
        choices = np.broadcast_to(choice, span.stop - span.start)
        return Decisions(actions, choices, deals_by_action(showdown, whole, choice, len(actions)))
    choices = values.sure_choices(showdown.cells[LEAST, span], showdown.cells[MOST, span])
    close = np.flatnonzero(choices == DEPENDS)
    if len(close) == 0:
        return Decisions(actions, choices, deals_by_action(showdown, showdown.cells[:, span], choices, len(actions)))
    states = showdown.states(close + span.start)
    picks = values.sure_choices(states[1:], states[1:])
    deals = deals_by_action(showdown, showdown.cells[:, span], choices, len(actions), (states[0], states[1:], picks))
    sizes = showdown.cells[STATES, close + span.start]
    starts = sizes.cumsum() - sizes
    lowest, highest = np.minimum.reduceat(picks, starts), np.maximum.reduceat(picks, starts)
    choices[close] = np.where(lowest == highest, lowest, DEPENDS)
    return Decisions(
        actions,
        choices,
        deals,
        lambda hands, upcards: values.sure_choices(outcomes := showdown.outcomes(hands, upcards), outcomes),
    )
