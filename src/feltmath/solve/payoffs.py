"""The actions and the money in one tree, in whole numbers, which compare exactly and quickly."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from math import lcm
from typing import TYPE_CHECKING, NamedTuple

from feltmath.counting.trees import Tree
from feltmath.model.bets import Action, Caps, History, has_folded
from feltmath.model.game import Wager
from feltmath.model.schedules import PAYTABLE
from feltmath.solve.decisions import DecisionPoint
from feltmath.solve.outcomes import Outcome, outcome_of
from feltmath.solve.paying import ZERO, Payer, Payoff, awards_for, net_result

if TYPE_CHECKING:
    from feltmath.counting.boards.tree import BoardTree

Played = dict[History, list[int]]  # each way that the betting finishes, with its deals by ending


def _over(scale: int, amount: Fraction) -> int:
    """Gives an amount times `scale`, which is a whole number."""
    times, left_over = divmod(scale, amount.denominator)
    assert not left_over, "the scale is a multiple of every denominator"
    return amount.numerator * times


def _common_denominator(payoffs_by_ending: Iterable[list[Payoff]], caps: Caps) -> int:
    denominators = {cap.denominator for cap in caps if cap}
    for by_bet in payoffs_by_ending:
        for odds, lump_sum in by_bet:
            denominators.update((odds.denominator, lump_sum.denominator))
    return lcm(*denominators)


class Menu(NamedTuple):
    """The actions that are worth trying, and every way through them."""

    actions: list[tuple[Action, ...]]  # for each street: declining first, then the sizes, rising
    stakes: dict[History, list[int]]  # for each way to finish the betting: on each bet, times `scale`
    scale: int


class Outline:
    """All that is known of a tree's payoffs before the pays are, so that many paytables can share it."""

    def __init__(self, wager: Wager, tree: "Tree | BoardTree") -> None:
        self.wager, self.tree = wager, tree
        hands = (hand for ending in tree.endings for hand in ending.hands)
        self.rows = [row for row in dict.fromkeys(hand.row(PAYTABLE) for hand in hands) if row]
        # These two are by whether the player has folded, and then by ending.
        self.endings = {False: tree.endings}
        if wager.can_fold:
            self.endings[True] = tuple(ending._replace(folded=True) for ending in tree.endings)
        self.awards = {
            folded: [awards_for(wager, ending) for ending in endings] for folded, endings in self.endings.items()
        }
        self.size_limits = [self._size_limits(street) for street in range(len(wager.streets))]
        self.plain_menu = self.menu_with(())

    def menu_with(self, sizes_between: Iterable[Fraction]) -> Menu:
        """Lists the actions. A street with any size between two limits gets both, and those of these that fit."""
        actions = []
        for street, (least, most) in zip(self.wager.streets, self.size_limits, strict=True):
            between = [size for size in sizes_between if street.up_to and least < size < most]
            rising = sorted({*street.sizes, most, *between})
            actions.append((street.decline, *map(street.action, rising)))
        bets = self.wager.bets
        sizes = [*(action.size for street in actions for action in street), *(bet.units for bet in bets)]
        scale = lcm(*(size.denominator for size in sizes))
        stakes = {history: [_over(scale, bet.size(history)) for bet in bets] for history in self._finishes(actions, ())}
        return Menu(actions, stakes, scale)

    def _size_limits(self, street: int) -> tuple[Fraction, Fraction]:
        sizes = self.wager.streets[street].sizes
        role = self.wager.streets[street].up_to
        if role is None:
            return sizes[0], sizes[-1]
        assert self.tree.hand, "a limit by hand needs the hand to be known"
        return sizes[0], self.wager.limits[role].values[str(self.tree.hand.row(role))]

    def _finishes(self, actions: list[tuple[Action, ...]], history: History) -> Iterator[History]:
        if self.wager.is_over(history):
            yield history
        else:
            for action in actions[len(history)]:
                yield from self._finishes(actions, (*history, action))


class PayoffTable:
    """The net result of each way to bet and each ending, under one paytable.

    Where any size between two limits is allowed, a bet's value is linear in its size. So the best size is one of the
    limits, or one at which a cap bends the line, and only those are tried.
    """

    def __init__(self, outline: Outline, payer: Payer, more_sizes: Sequence[Fraction] = ()) -> None:
        self.outline, self.payer = outline, payer
        self.wager = payer.wager
        self._caps = payer.caps
        self._points: dict[History, DecisionPoint] = {}
        bets = self.wager.bets
        # This is by whether the player has folded, then by ending, and then by bet.
        payoffs = {
            folded: [list(map(payer.payoff, bets, awards)) for awards in by_ending]
            for folded, by_ending in outline.awards.items()
        }
        sizes = [*more_sizes, *self._bends(payoffs[False])] if self._caps.any else more_sizes
        menu = outline.menu_with(sizes) if sizes else outline.plain_menu
        self.actions = menu.actions
        odds_scale = _common_denominator(chain(*payoffs.values()), self._caps)
        self.scale = odds_scale * menu.scale

        def in_whole_numbers(by_bet: list[Payoff]) -> list[tuple[int, int]]:
            return [(_over(odds_scale, odds), _over(self.scale, lump_sum)) for odds, lump_sum in by_bet]

        whole_payoffs = {folded: list(map(in_whole_numbers, by_ending)) for folded, by_ending in payoffs.items()}
        most_each, most_in_all = (None if cap is None else _over(self.scale, cap) for cap in self._caps)

        def whole_net(stakes: list[int], by_bet: list[tuple[int, int]]) -> int:
            amounts = [size * odds + lump for size, (odds, lump) in zip(stakes, by_bet, strict=True) if size]
            return net_result(amounts, most_each, most_in_all)

        # For each way to finish the betting, and each ending: the net result times `scale`.
        self.whole_nets = {
            history: tuple([whole_net(stakes, each) for each in whole_payoffs[has_folded(history)]])
            for history, stakes in menu.stakes.items()
        }

    @property
    def largest_net(self) -> int:
        return max(abs(net) for nets in self.whole_nets.values() for net in nets)

    def point_after(self, history: History) -> DecisionPoint:
        """Gives the same object each time, so that a strategy can remember what it has decided there."""
        if history not in self._points:
            street = len(history)
            least, most = self.outline.size_limits[street]
            self._points[history] = DecisionPoint(self.wager, history, self.actions[street], least, most)
        return self._points[history]

    def outcomes_of(self, played: Played) -> list[Outcome]:
        """Pays each ending that has deals."""
        outcomes = []
        for history, deals in played.items():
            whole_nets = self.whole_nets.get(history)  # there are none for a size of a strategy's own
            endings = self.outline.endings[has_folded(history)]
            for index, (ending, count) in enumerate(zip(endings, deals, strict=True)):
                if count:
                    net = Fraction(whole_nets[index], self.scale) if whole_nets else None
                    outcomes.append(outcome_of(self.payer, history, ending, count, net))
        return outcomes

    def _bends(self, payoffs_by_ending: list[list[Payoff]]) -> Iterator[Fraction]:
        """Finds the sizes at which the win just reaches a cap.

        A bet that can have any size between two limits is the only one that is made after the deal.
        """
        if not any(street.up_to for street in self.wager.streets):
            return
        most_each, most_in_all = self._caps
        for payoffs in payoffs_by_ending:
            by_bet = list(zip(self.wager.bets, payoffs, strict=True))
            ((odds, lump_sum),) = (payoff for bet, payoff in by_bet if bet.street is not None)
            other_wins = (max(payoff.on(bet.units), ZERO) for bet, payoff in by_bet if bet.street is None)
            room = None if most_in_all is None else most_in_all - net_result(other_wins, most_each, None)
            if odds:
                # A sum of money that is paid "for 1" also bends the line where the win turns into a loss.
                yield from ((win - lump_sum) / odds for win in (most_each, room, ZERO) if win is not None)
