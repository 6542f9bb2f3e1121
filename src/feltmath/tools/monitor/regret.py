"""What a player's choices cost: at each decision, the value of the best action less that of the one taken.

The values are exact. They become floats here, to be averaged over the rounds of a log.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Dealt, Hands
from feltmath.model.bets import Action, History
from feltmath.solve.choices import CardChoices
from feltmath.solve.solution import Solution

NO_CHOICE = -1  # in place of an index among the actions that were taken at one point

Costs = NDArray[np.float64]  # for each round, in initial wagers


def costs_of_choices(optimal: Solution, dealt: Dealt, histories: Sequence[History], indexes: Counts) -> Costs:
    """Gives what each round lost against the optimal strategy. `indexes` gives each round's history."""
    costs = np.zeros(len(indexes))
    for point, taken in _actions_taken(histories).items():
        actions = list(taken)
        choice_by_history = np.full(len(histories), NO_CHOICE)
        for choice, own_histories in enumerate(taken.values()):
            choice_by_history[own_histories] = choice
        choices = choice_by_history[indexes]
        rounds = np.flatnonzero(choices != NO_CHOICE)
        if len(rounds):
            costs[rounds] += _costs_at(optimal, point, _only(rounds, dealt), actions, choices[rounds])
    return costs


def costs_of_cards_chosen(optimal: CardChoices, dealt: Dealt, chosen: Hands) -> Costs:
    costs = np.zeros(len(chosen))
    others = np.flatnonzero(optimal.choose(dealt) != chosen)
    if len(others):
        costs[others] = optimal.values(_only(others, dealt)).regrets(chosen[others])
    return costs


def _actions_taken(histories: Sequence[History]) -> dict[History, dict[Action, list[int]]]:
    """For each point in the betting and each action, lists the histories that take it there."""
    taken: dict[History, dict[Action, list[int]]] = {}
    for index, history in enumerate(histories):
        for street, action in enumerate(history):
            taken.setdefault(history[:street], {}).setdefault(action, []).append(index)
    return taken


def _costs_at(optimal: Solution, point: History, dealt: Dealt, actions: Sequence[Action], choices: Counts) -> Costs:
    """The best action costs nothing, so only the rounds that took another need to be valued."""
    best = optimal.decide(point, dealt)
    as_choices = np.array([actions.index(each) if each in actions else NO_CHOICE for each in best.actions])
    mistakes = np.flatnonzero(choices != as_choices[best.choices])
    costs = np.zeros(len(choices))
    for choice in np.unique(choices[mistakes]).tolist():
        action = actions[choice]
        rounds = mistakes[choices[mistakes] == choice]
        for own, values in optimal.action_values(point, _only(rounds, dealt), [action.size], only_differences=True):
            costs[rounds[own]] = values.regrets()[action]
    return costs


def _only(rounds: Counts, dealt: Dealt) -> Dealt:
    return {pile: cards[rounds] for pile, cards in dealt.items()}
