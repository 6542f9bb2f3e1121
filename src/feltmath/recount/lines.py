"""Games in which the player has several hands, by dealing every board to each hole, card by real card."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from math import lcm

import numpy as np
from numpy.typing import NDArray

from feltmath.model.deal import Pile, deals_of
from feltmath.model.game import Wager
from feltmath.recount import _lines
from feltmath.recount.classifier import PlainClassifier
from feltmath.recount.deck import Hands, every_hand, sizes_of
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.streets import History, open_actions

Counts = NDArray[np.int64]
Played = dict[History, Counts]  # for each way to finish the betting: the deals by [situation, ending]
Deals = dict[Pile, Hands]

MAX_DEALS = 5 * 10**13  # before the suits of the hole are allowed for; about ten minutes
MAX_COUNTS = 10**8  # held for one hole


class LinesGame:
    """One game. An ending is a number whose digits are the classifications of the hands, with the first highest."""

    def __init__(
        self,
        wager: Wager,
        classifier: PlainClassifier,
        actions: Callable[[History], int],
        net: Callable[[History, int], Fraction],
    ) -> None:
        self.wager, self.classifier = wager, classifier
        self.hole, *self.board = wager.players_cards.piles
        self.last = len(wager.streets) - 1
        self.open_after = open_actions(actions, len(wager.streets))
        self.endings = len(classifier.classifications) ** len(wager.lines)
        self.reach_the_last = [each for each, count in self.open_after.items() if count and len(each) == self.last]
        self.last_actions = len(wager.streets[-1].actions)
        early = deals_of([pile for pile in self.board if pile.is_seen(self.last - 1)], wager.deck)
        held = early * len(self.reach_the_last) * self.last_actions * self.endings
        if (
            deals_of(wager.players_cards.piles, wager.deck) > MAX_DEALS
            or not 0 < held <= MAX_COUNTS
            or self.endings > 2**16
        ):
            raise CannotRecount("these hands have too many deals, or too many endings")
        finished = [history for history, count in self.open_after.items() if not count]
        nets = {history: [net(history, ending) for ending in range(self.endings)] for history in finished}
        self.scale = lcm(*(each.denominator for own in nets.values() for each in own))
        largest = max(abs(each) for own in nets.values() for each in own)
        if largest * self.scale * deals_of(self.board, wager.deck) >= 2**63:
            raise CannotRecount("its pays have too many digits")
        self.nets = {history: np.array([int(each * self.scale) for each in own]) for history, own in nets.items()}

    def play(self, hole: np.uint64) -> Played:
        """Gives the deals of one hole under the best play. It is the one situation."""
        dealt: Deals = {self.hole: np.array([hole])}
        situations = [1]  # before each street's cards are shown
        for street in range(self.last):
            dealt = self._with_piles(dealt, self._shown_on(street))
            situations.append(len(dealt[self.hole]))
        on_the_last = self._last_street(hole, dealt)
        in_all = on_the_last[:, 0].sum(axis=1)

        def best_after(history: History) -> Played:
            street = len(history)
            if street == self.last:
                by_action = on_the_last[:, self.reach_the_last.index(history)]
                return {(*history, action): by_action[:, action] for action in range(self.last_actions)}
            onward = [(*history, action) for action in range(self.open_after[history])]
            options = [
                best_after(each) if self.open_after[each] else {each: _summed(in_all, situations[street + 1])}
                for each in onward
            ]
            choices = np.argmax([self.values(option) for option in options], axis=0)  # the earliest of equals
            return {
                finish: _summed(deals * (choices == action)[:, np.newaxis], situations[street])
                for action, option in enumerate(options)
                for finish, deals in option.items()
            }

        return best_after(())

    def values(self, played: Played) -> Counts:
        """Totals the nets of each situation's deals, times `scale`."""
        return np.asarray(sum(deals @ self.nets[history] for history, deals in played.items()))

    def first_sights(self, hole: np.uint64) -> Deals:
        """Lists all that the player can see with this hole at the first decision."""
        return self._with_piles({self.hole: np.array([hole])}, self._shown_on(0))

    def _shown_on(self, street: int | None) -> list[Pile]:
        return [pile for pile in self.board if pile.seen_from == street]

    def _with_piles(self, dealt: Deals, piles: Sequence[Pile]) -> Deals:
        """Follows each deal with every way to deal some more piles. Those that follow one deal stay together."""
        for pile in piles:
            sets = every_hand(pile.cards, self.wager.deck)
            earlier, new = np.nonzero(_joined(dealt, dealt)[:, np.newaxis] & sets == 0)
            dealt = {each: cards[earlier] for each, cards in dealt.items()} | {pile: sets[new]}
        return dealt

    def _last_street(self, hole: np.uint64, earlier: Deals) -> Counts:
        """Gives the deals by [earlier cards, history, action taken, ending]."""
        alone: Deals = {self.hole: np.array([hole])}
        shown, hidden = (self._with_piles(alone, self._shown_on(street)) for street in (self.last, None))
        earlier_rows, shown_rows = [], []
        parts: list[NDArray[np.uint16]] = []
        for place, line in enumerate(reversed(self.wager.hands)):
            before, rows_before = np.unique(_joined(earlier, line.piles), return_inverse=True)
            last, rows_last = np.unique(_joined(shown, line.piles), return_inverse=True)
            hands = (before[:, np.newaxis] | last).reshape(-1, 1) | _joined(hidden, line.piles)
            can_be_dealt = sizes_of(hands) == line.cards
            part = np.zeros(hands.shape, np.uint16)
            part[can_be_dealt] = self.classifier.classify(hands[can_be_dealt])
            earlier_rows.append(sum(map(len, parts)) + rows_before * len(last))
            shown_rows.append(rows_last)
            parts.append(part * np.uint16(len(self.classifier.classifications) ** place))
        finishes = [(*history, action) for history in self.reach_the_last for action in range(self.last_actions)]
        deals = np.zeros((len(earlier[self.hole]), len(self.reach_the_last), self.last_actions, self.endings), np.int64)
        _lines.play_last_street(
            _joined(earlier, self.board),
            _joined(shown, self.board),
            _joined(hidden, self.board),
            np.column_stack(earlier_rows),
            np.column_stack(shown_rows),
            np.concatenate(parts),
            np.column_stack([self.nets[finish] for finish in finishes]),
            deals,
        )
        return deals


def _joined(dealt: Deals, piles: Iterable[Pile]) -> Hands:
    """Joins the cards of those of the piles that have been dealt."""
    no_cards = np.zeros_like(next(iter(dealt.values())))
    return np.asarray(reduce(np.bitwise_or, (dealt[pile] for pile in piles if pile in dealt), no_cards))


def _summed(deals: Counts, situations: int) -> Counts:
    """Adds up the deals of the later situations that follow from each of so many earlier ones."""
    return np.asarray(deals.reshape(situations, -1, deals.shape[1]).sum(axis=1))
