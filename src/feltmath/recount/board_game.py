"""Games against the dealer on a shared board, by backward induction over every board and every hole.

A deal goes through stages. Stage 0 has no board, and stage n has the cards that are out at the nth decision. The last
stage has the whole board, and no decision. A history of actions has a table at each stage, as in board_piles.py.

Tables on the whole board are too large to keep, so the whole boards are swept twice, a few at a time:

1. Back. Each history's values on the whole boards are added into the last stage that still lacks a card. From there
   they go back stage by stage, and each decision keeps its best action.
2. Forward. Each board and hole has a weight, which is the number of deals that reach it. The weights follow those
   actions to the whole boards, where the deals are counted.

A decision on the whole board needs nothing but that board, so it is simply made in both sweeps.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from math import comb, lcm, prod

import numpy as np
from numpy.typing import NDArray

from feltmath.model.conditions import SHOWDOWNS, Showdown
from feltmath.recount.board_piles import BoardStage, Values, Weights
from feltmath.recount.board_showdowns import BoardSweep, Showdowns
from feltmath.recount.classifier import PlainClassifier
from feltmath.recount.rankings import Qualifier
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import Classification
from feltmath.recount.streets import MAX_NETS, History, open_actions
from feltmath.recount.suit_classes import every_canonical_hand
from feltmath.workers import Workers

Net = Callable[[History, Classification, Showdown], Fraction]
ByEnding = NDArray[np.int64]  # by [classification, ending]
Choices = NDArray[np.uint8]  # the action taken, by [board, hole]

MAX_ACTIONS = np.iinfo(np.uint8).max
MAX_VALUE = np.iinfo(np.int64).max
MAX_LINKS = 7_000_000  # of one stage; each takes about 70 bytes while they are found
MAX_BYTES = 1_300_000_000  # in tables
MAX_ADDITIONS = 100_000_000_000  # in one direction; about four minutes for both


def best_on_a_board(
    classifier: PlainClassifier,
    hole: int,
    shown: Sequence[int],
    qualifier: Qualifier | None,
    actions: Callable[[History], int],
    net: Net,
    workers: Workers,
    sweeps: bool = True,
) -> dict[tuple[History, Classification, Showdown], int]:
    """Counts the deals with each finished history, classification and showdown that occurs.

    Each side has `hole` cards, and the rest of the classifier's hand is the board. The player sees shown[i] new board
    cards before decision i, and any others come together at the end. After a history, `actions` is how many actions are
    open, or 0 if the betting is over. Every decision takes the action of greatest exact value, and the earliest of
    equals.

    A deal is the player's hole, each pile of the board in turn, and the dealer's hole. It is dealt out even after a
    fold. The classification is the player's.
    """
    board = classifier.cards - hole
    sweep = BoardSweep(classifier.ranking, hole, board, qualifier, sweeps)
    if sum(shown) > board or any(cards < 0 for cards in shown):
        raise CannotRecount(f"a board of {board} cards cannot be shown as {tuple(shown)}")
    if classifier.names_suits or not classifier.ranking.deck.treats_suits_alike:
        raise CannotRecount("on a shared board, the recount cannot follow a paytable that names a suit")
    piles = [*shown, board - sum(shown)]
    open_after = open_actions(actions, len(shown))
    if max(open_after.values()) > MAX_ACTIONS:
        raise CannotRecount(f"a decision has more than {MAX_ACTIONS} actions")

    # No value is a total over more deals than follow the first decision.
    to_come = [*piles[1:], hole]
    deals = _ways_to_deal(to_come, classifier.ranking.deck.size - hole - piles[0])
    finished = [history for history, count in open_after.items() if count == 0]
    nets = _whole_nets(classifier, finished, net, MAX_VALUE // deals, workers)
    counts = _BoardGame(classifier, sweep, piles, open_after, nets, workers).best_play()
    return {
        (history, classifier.classifications[index], SHOWDOWNS[ending]): int(by_ending[index, ending])
        for history, by_ending in counts.items()
        for index, ending in np.argwhere(by_ending).tolist()
    }


def _ways_to_deal(piles: Sequence[int], stub: int) -> int:
    return prod(comb(stub - sum(piles[:index]), cards) for index, cards in enumerate(piles))


def _whole_nets(
    classifier: PlainClassifier, finished: list[History], net: Net, largest: int, workers: Workers
) -> dict[History, ByEnding]:
    """Gives the nets as whole numbers. Scaling them all changes no decision."""
    if len(finished) * len(classifier.classifications) * len(SHOWDOWNS) > MAX_NETS:
        raise CannotRecount("the game has too many different results")
    occurring = classifier.count(workers)
    exact = {}
    for history in finished:
        for index, classification in enumerate(classifier.classifications):
            if classification in occurring:
                for ending, showdown in enumerate(SHOWDOWNS):
                    exact[history, index, ending] = net(history, classification, showdown)
    scale = lcm(*(amount.denominator for amount in exact.values()))
    if max(map(abs, exact.values())) * scale > largest:
        raise CannotRecount("the net results are too large, or too finely divided, to add up in 64 bits")
    nets = {history: np.zeros((len(classifier.classifications), len(SHOWDOWNS)), np.int64) for history in finished}
    for (history, index, ending), amount in exact.items():
        nets[history][index, ending] = int(amount * scale)
    return nets


def _best_of(by_action: Iterator[Values]) -> tuple[Values, Choices]:
    """Gives the values of the best action, and which action that is. The first action's values are overwritten."""
    best = next(by_action)
    choices = np.zeros(best.shape, np.uint8)
    for action, values in enumerate(by_action, 1):
        better = values > best  # strictly, so that the earliest of equals stays
        np.putmask(choices, better, action)
        np.maximum(best, values, out=best)
    return best, choices


class _BoardGame:
    """The two sweeps of one game, and the choices that the first leaves for the second."""

    def __init__(
        self,
        classifier: PlainClassifier,
        sweep: BoardSweep,
        piles: list[int],
        open_after: dict[History, int],
        nets: dict[History, ByEnding],
        workers: Workers,
    ) -> None:
        self.classifier = classifier
        self.deck = classifier.ranking.deck
        self.sweep = sweep
        self.open_after = open_after
        self.nets = nets
        self.workers = workers
        # The last stage that lacks a card. The pile that is dealt to it completes the board.
        self.last_kept = max(stage for stage, cards in enumerate(piles) if cards)
        piles = piles[: self.last_kept + 1]
        self.boards = [every_canonical_hand(cards, workers, self.deck) for cards in accumulate(piles, initial=0)]
        self._check_cost(piles)
        self.stages = [
            BoardStage(self.boards[stage], cards, self.boards[stage + 1], sweep.holes, self.deck, workers)
            for stage, cards in enumerate(piles)
        ]
        self.choices: dict[History, Choices] = {}  # for the decisions before the board is whole

    def best_play(self) -> dict[History, ByEnding]:
        if self.last_kept > 0:  # otherwise every decision is on the whole board
            self._solve((), 1, self._sweep_back())
        every_hole_once = np.ones((1, len(self.sweep.holes)), np.int32)
        return self._sweep_forward(dict(self._follow((), 0, every_hole_once)))

    def _leaving(self, stage: int) -> list[History]:
        """Lists the histories that can leave a stage: those that decided there, and those that were already over."""
        return [
            history
            for history, count in self.open_after.items()
            if len(history) == stage or (len(history) < stage and count == 0)
        ]

    def _after(self, history: History) -> list[History]:
        return [(*history, action) for action in range(self.open_after[history])]

    def _zeros(self, stage: int) -> Values:
        return np.zeros((len(self.boards[stage]), len(self.sweep.holes)), np.int64)

    def _chunks(self, stage: int) -> list[range]:
        return self.sweep.chunks(len(self.boards[stage]))

    def _showdowns(self, boards: range) -> Showdowns:
        return self.sweep.showdowns(self.boards[-1][boards], self.classifier.classify)

    # Back

    def _sweep_back(self) -> dict[History, Values]:
        """Gives the values of each history as it leaves the last stage that is kept."""
        totals = {history: self._zeros(self.last_kept) for history in self._leaving(self.last_kept)}

        def values_on(boards: range) -> dict[History, Values]:
            showdowns = self._showdowns(boards)
            return {history: self._solve_whole(history, showdowns) for history in totals}

        chunks = self._chunks(-1)
        for boards, values in zip(chunks, self.workers.map(values_on, chunks, "Revaluing boards"), strict=True):
            # Many chunks add to one row, so the adding is all done on this thread.
            for history in totals:
                self.stages[-1].add_back(totals[history], boards, values[history])
        return totals

    def _solve_whole(self, history: History, showdowns: Showdowns) -> Values:
        """Gives the values of a history on some whole boards, with the best play from there on."""
        if not self.open_after[history]:
            return showdowns.values(self.nets[history])
        values, _ = _best_of(self._solve_whole(later, showdowns) for later in self._after(history))
        return values

    def _solve(self, history: History, stage: int, swept: dict[History, Values]) -> Values:
        """Gives the values of a history as it reaches a stage, with the best play from there on."""
        if not self.open_after[history]:
            return self._on_leaving(history, stage, swept)
        by_action = (self._on_leaving(later, stage, swept) for later in self._after(history))
        values, self.choices[history] = _best_of(by_action)
        return values

    def _on_leaving(self, history: History, stage: int, swept: dict[History, Values]) -> Values:
        """Gives the values of a history as it leaves a stage, which are totals over the next pile."""
        if stage == self.last_kept:
            return swept.pop(history)  # each is needed once, and its memory is then free
        values = self._solve(history, stage + 1, swept)
        totals = self._zeros(stage)
        for boards in self._chunks(stage + 1):
            self.stages[stage].add_back(totals, boards, values[boards.start : boards.stop])
        return totals

    # Forward

    def _follow(self, history: History, stage: int, weights: Weights) -> Iterator[tuple[History, Weights]]:
        """Carries the weights that leave a stage with this history on, until they leave the last stage that is kept."""
        if not weights.any():
            return
        if stage == self.last_kept:
            yield history, weights
            return
        weights = np.concatenate([self.stages[stage].carried_on(weights, boards) for boards in self._chunks(stage + 1)])
        if not self.open_after[history]:
            yield from self._follow(history, stage + 1, weights)
        for action, later in enumerate(self._after(history)):
            yield from self._follow(later, stage + 1, weights * (self.choices[history] == action))

    def _sweep_forward(self, leaving: dict[History, Weights]) -> dict[History, ByEnding]:
        def counts_on(boards: range) -> dict[History, ByEnding]:
            showdowns = self._showdowns(boards)
            counts: dict[History, ByEnding] = {}
            for history, weights in leaving.items():
                counts.update(self._follow_whole(history, showdowns, self.stages[-1].carried_on(weights, boards)))
            return counts

        totals = {history: np.zeros_like(nets) for history, nets in self.nets.items()}
        for counts in self.workers.map(counts_on, self._chunks(-1), "Recounting boards"):
            for history, by_ending in counts.items():
                totals[history] += by_ending
        return totals

    def _follow_whole(
        self, history: History, showdowns: Showdowns, weights: Weights
    ) -> Iterator[tuple[History, ByEnding]]:
        """Carries the weights that reach some whole boards with this history on, and counts how the deals end."""
        if not self.open_after[history]:
            yield history, showdowns.counts(weights, len(self.classifier.classifications))
            return
        _, choices = _best_of(self._solve_whole(later, showdowns) for later in self._after(history))
        for action, later in enumerate(self._after(history)):
            yield from self._follow_whole(later, showdowns, weights * (choices == action))

    # Limits

    def _check_cost(self, piles: list[int]) -> None:
        holes = len(self.sweep.holes)
        rows = [len(boards) for boards in self.boards]
        links = [rows[stage] * comb(self.deck.size - sum(piles[:stage]), cards) for stage, cards in enumerate(piles)]
        if max(links) > MAX_LINKS:
            raise CannotRecount("the board can be dealt in too many ways")

        # A value takes 8 bytes and a choice 1. One more table is room to work in.
        early_decisions = sum(
            1 for history, count in self.open_after.items() if count and len(history) < self.last_kept
        )
        tables = 1 + len(self._leaving(self.last_kept))
        if rows[self.last_kept] * holes * (8 * tables + early_decisions) > MAX_BYTES:
            raise CannotRecount("the game has too many ways to play before its last cards, and needs too much memory")

        over_links = sum(count * len(self._leaving(stage)) for stage, count in enumerate(links))
        # Each decision on the whole board goes over the finished histories once more.
        passes = 1 + max(map(len, self.nets)) - self.last_kept
        over_endings = rows[-1] * len(self.nets) * len(SHOWDOWNS) * passes
        if holes * (over_links + over_endings) > MAX_ADDITIONS:
            raise CannotRecount("the game has too many ways to play on too many boards")
