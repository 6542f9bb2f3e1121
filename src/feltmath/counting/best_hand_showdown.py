"""The ledger of a showdown in which each side plays the best of its cards. ext/_best_hand_showdown.pyx counts it."""

from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _best_hand_showdown
from feltmath.counting.arrays import (
    CARD_BITS,
    HOLDING_SIZES,
    Counts,
    Hands,
    Strengths,
    indexes_in_runs,
    with_suit_turned,
)
from feltmath.counting.census import suit_classes
from feltmath.counting.evaluator import StrengthTables, TableEvaluator, table_evaluator
from feltmath.counting.listing import ANY_STRENGTH
from feltmath.counting.showdown import STATE_COLUMNS, Rows, ShowdownCounts
from feltmath.model.cards import DECK, RANKS, SUITS
from feltmath.workers import Workers

PATTERN, ADD, TAKE_OFF = 0, 1, -1  # the signs of the sweep's steps
_CARDS = CARD_BITS.reshape(len(RANKS), len(SUITS))  # by [rank, suit]
_NUMBERS_BY_BIT = np.argsort(CARD_BITS)


class LinedUp(NamedTuple):
    """One hand of each suit class, from the weakest up."""

    hands: Hands
    weights: Counts
    strengths: Strengths
    starts: Counts  # the index of the first hand of each strength, and then the number of hands


class Steps(NamedTuple):
    """What the sweep passes, by rising strength."""

    strengths: Strengths
    hands: Hands
    signs: NDArray[np.int8]


@lru_cache(maxsize=1)
def lined_up(evaluator: TableEvaluator) -> LinedUp:
    hands, weights = suit_classes(evaluator, 0, ANY_STRENGTH)
    indexes = evaluator.strength_indexes(hands)
    order = np.argsort(indexes.astype(np.uint16), kind="stable")
    hands_of_each = np.bincount(indexes, minlength=len(evaluator.every_strength))
    assert hands_of_each.all(), "every strength that is listed has a hand"
    strengths = evaluator.every_strength.repeat(hands_of_each)
    return LinedUp(hands[order], weights[order], strengths, np.append(0, hands_of_each.cumsum()))


def with_best_suit(evaluator: TableEvaluator, hands: Hands, suit: int) -> Hands:
    """Turns the suits of each hand, so that its best is this one."""
    return with_suit_turned(hands, evaluator.best_suits(hands), suit)


def _patterns(cards: int) -> Hands:
    """Gives a hand of each pattern of ranks."""
    hands, sizes = np.zeros(1, np.uint64), np.zeros(1, np.int64)
    for of_one_rank in _CARDS:
        with_room = [sizes + copies <= cards for copies in range(len(SUITS) + 1)]
        hands = np.concatenate([hands[fits] | of_one_rank[:copies].sum() for copies, fits in enumerate(with_room)])
        sizes = np.concatenate([sizes[fits] + copies for copies, fits in enumerate(with_room)])
    return np.asarray(hands[sizes == cards])


def _suited_hands(cards: int, most_outside: int) -> Hands:
    """Gives each holding that is long enough for a flush, in the first suit, with each choice of ranks outside it."""
    hands = []
    for outside in range(most_outside + 1):
        holdings = np.flatnonzero(cards - outside == HOLDING_SIZES).astype(np.uint64)
        for ranks in combinations_with_replacement(range(len(RANKS)), outside):
            others = sum(int(_CARDS[rank, suit]) for suit, rank in enumerate(ranks, 1))
            hands.append(holdings | np.uint64(others))
    return np.concatenate(hands)


def _steps(dealer: TableEvaluator, most_outside: int) -> Steps:
    by_suit, by_ranks = dealer.entries
    ignoring_suits = TableEvaluator(dealer.ranking, dealer.cards, dealer.recoded(StrengthTables(0 * by_suit, by_ranks)))
    patterns = _patterns(dealer.cards)
    suited = _suited_hands(dealer.cards, most_outside)
    unsuited_strengths, true_strengths = ignoring_suits.strengths(suited), dealer.strengths(suited)
    is_lifted = true_strengths > unsuited_strengths
    lifted = suited[is_lifted]
    strengths = np.concatenate(
        [ignoring_suits.strengths(patterns), unsuited_strengths[is_lifted], true_strengths[is_lifted]]
    )
    hands = np.concatenate([patterns, lifted, lifted])
    signs = np.repeat(np.array([PATTERN, ADD, TAKE_OFF], np.int8), [len(patterns), len(lifted), len(lifted)])
    order = np.argsort(strengths)
    return Steps(strengths[order], hands[order], signs[order])


def _outcomes_from(under: NDArray[np.int32]) -> Rows:
    """No hands are compared unless the dealer qualifies, so those under the qualifier come out first."""
    missing = under[0]
    beaten, not_better = np.maximum(under[1:], missing)
    return np.column_stack([missing, beaten - missing, not_better - beaten])


class BestHandShowdown(ShowdownCounts):
    """The dealer shows one card at most, and holds at most two more cards than play."""

    tasks = 1  # its three sweeps are what run on threads

    def __init__(
        self, evaluator: TableEvaluator, dealer_cards: int, shown: int, qualifier: int, workers: Workers
    ) -> None:
        self._dealer = table_evaluator(evaluator.ranking, dealer_cards)
        self._most_outside = dealer_cards - evaluator.ranking.cards[0]
        self._steps = _steps(self._dealer, self._most_outside)
        self._workers = workers
        super().__init__(evaluator, dealer_cards, shown, qualifier, workers)

    def examples(self, suit: int) -> Hands:
        line = lined_up(self.evaluator)
        return with_best_suit(self.evaluator, line.hands[line.starts[:-1]], suit)

    def _fill(self, cells: Counts, ledger: Counts, room: int) -> Rows:
        """The whole ledger is filled first. Only the states of some cells are asked for afterwards."""
        if room:
            return self._states_of(cells)
        hands, weights, _, starts = lined_up(self.evaluator)
        _best_hand_showdown.fill_cells(hands, weights, starts, self._under_each_class, ledger)
        return np.empty((0, STATE_COLUMNS), np.int32)

    @cached_property
    def _under_each_class(self) -> NDArray[np.int32]:
        line = lined_up(self.evaluator)
        return self._under(line.strengths, line.hands, self._workers)

    def _states_of(self, cells: Counts) -> Rows:
        """A state is one suit class, with one upcard that it does not hold."""
        line = lined_up(self.evaluator)
        strengths, upcard_ranks = np.divmod(cells, self.width)
        sizes = np.diff(line.starts)[strengths]
        classes = indexes_in_runs(line.starts[strengths], sizes)
        upcards = np.zeros_like(classes)
        if self.shown:
            of_that_rank = len(SUITS) * upcard_ranks.repeat(sizes)[:, np.newaxis] + np.arange(len(SUITS))
            rows, suits = np.nonzero((line.hands[classes, np.newaxis] & CARD_BITS[of_that_rank]) == 0)
            classes, upcards = classes[rows], of_that_rank[rows, suits]
        outcomes = _outcomes_from(self._under_each_class[:, classes, upcards])
        return np.column_stack([line.weights[classes].astype(np.int32), outcomes])

    def _fill_outcomes(self, strengths: Strengths, hands: Hands, upcards: Hands, outcomes: Rows) -> None:
        # The kernel counts a hand against every upcard at once, so it is given each hand only once.
        distinct, firsts, indexes = np.unique(hands, return_index=True, return_inverse=True)
        rising = np.argsort(firsts)
        under = self._under(strengths[firsts[rising]], distinct[rising], Workers(threads=1))
        columns = _NUMBERS_BY_BIT[np.searchsorted(CARD_BITS, upcards, sorter=_NUMBERS_BY_BIT)] if self.shown else 0
        outcomes[:] = _outcomes_from(under[:, np.argsort(rising)[indexes], columns])

    def _under(self, strengths: Strengths, hands: Hands, workers: Workers) -> NDArray[np.int32]:
        """Counts by [threshold, hand, upcard], under the qualifier, the player's hand and the next hand up."""
        thresholds = [np.full(len(hands), self.qualifier, np.uint32), strengths, strengths + np.uint32(1)]
        under = np.zeros((len(thresholds), len(hands), DECK if self.shown else 1), np.int32)

        def count(index: int) -> None:
            if thresholds[index][-1] > self._steps.strengths[0]:  # or else no hand is under any of them
                rules = self._dealer.tables, self._dealer.cards, self.shown, self._most_outside
                _best_hand_showdown.DealerSweep(*rules, *self._steps).count_under(
                    thresholds[index], hands, under[index]
                )

        if len(hands):
            list(workers.map(count, range(len(thresholds)), "showdowns"))
        return under
