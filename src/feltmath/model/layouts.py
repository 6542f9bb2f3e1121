"""How a wager's outcomes are gathered into the rows of its return table. Labels and their order are released."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from feltmath.model.amounts import in_a_list, spell
from feltmath.model.bets import PUSHES, Bet, ByHand, History, Pay
from feltmath.model.cards import SUITS
from feltmath.model.conditions import FOLD, LOSE, NO_QUALIFY, TIE, WIN, Ending
from feltmath.model.rankings import DEFAULT
from feltmath.model.schedules import PAYTABLE, HandClass, Rows, Schedule

ANTE_BONUS = "ante_bonus"
ANY_OTHER_HAND = "any other hand"
NOTHING = "nothing"

# How a label starts for each result against a dealer, in the order of the table.
_TITLES = {WIN: "win", NO_QUALIFY: "dealer does not qualify", TIE: "push", FOLD: "fold", LOSE: "lose"}
_RESULTS_IN_ORDER = list(_TITLES)


class Placing(NamedTuple):
    """Where one outcome goes in the return table."""

    label: str
    order: tuple[Any, ...]  # a sort key; a row is sorted by the least key among its outcomes
    result: str  # WIN, TIE, LOSE, NO_QUALIFY or FOLD
    size: Fraction | None  # the bet that people name beside such a row, in units of the initial wager
    category: str | None  # of the hand that the label names; or that name, for a hand of the wager's own


class Layout(ABC):
    """To lay a table out another way, add a subclass. Outcomes may share a label only if they share a net result."""

    lists_every_row = False  # whether a paytable's row is printed even when no deal takes it

    @abstractmethod
    def place(self, history: History, ending: Ending, net: Fraction, paytable: Rows) -> Placing: ...


@dataclass(frozen=True, kw_only=True)
class _OfAMainWager(Layout, ABC):
    """What the layouts of main wagers need, so that a label names all that can change the net result."""

    bets: tuple[Bet, ...]
    bonuses: Mapping[str, Schedule[Pay]]
    is_each_bet_capped: bool  # the same total can then be paid differently

    def _title(self, result: str) -> str:
        ties_push = all(bet.settlement.tie == PUSHES for bet in self.bets if not bet.is_bonus)
        return "tie" if result == TIE and not ties_push else _TITLES[result]

    def _looked_up(self, history: History, ending: Ending) -> list[ByHand]:
        """Lists the pays by hand that settle this round's bets."""
        dues = (bet.settlement.due(ending) for bet in self.bets if bet.size(history))
        return [due for due in dues if isinstance(due, ByHand)]

    def _hand_named(self, history: History, ending: Ending) -> str | None:
        """Gives the row that pays the hand, or the hand's own name where several tables are read."""
        roles = {due.role for due in self._looked_up(history, ending)}
        rows = [row for role in roles if (row := ending.hand.row(role)) not in (None, DEFAULT)]
        if not rows:
            return None
        return rows[0] if len(roles) == 1 else ending.hand.name

    def _category_named(self, named: str | None, ending: Ending, paytable: Rows) -> str | None:
        for rows in (paytable, *(bonus.rows for bonus in self.bonuses.values())):
            if named in rows.by_name:
                return rows.by_name[str(named)].hands.category
        return ending.hand.hands.category if named else None

    @property
    def _streets_differ(self) -> bool:
        return len({bet.settlement for bet in self.bets if bet.street is not None}) > 1

    def _sizes_named(self, history: History) -> list[Fraction]:
        """Lists the later bets where their total does not say enough: street by street, or else rising."""
        if self._streets_differ:
            return [bet.size(history) for bet in self.bets if bet.street is not None]
        return sorted(action.size for action in history if action.size) if self.is_each_bet_capped else []


@dataclass(frozen=True, kw_only=True)
class ByShowdown(_OfAMainWager):
    """Deals share a row unless the hand or the size of the Play wager can change what they pay."""

    several_sizes: bool

    def place(self, history: History, ending: Ending, net: Fraction, paytable: Rows) -> Placing:
        hand = ending.hand
        play = history[0]
        if ending.folded:
            result = FOLD
        elif ending.versus is None:
            result = NO_QUALIFY
        else:
            result = ending.versus
        label = self._title(result)
        category = None
        if result == WIN or any(self._has_its_own_pay(hand, due) for due in self._looked_up(history, ending)):
            label += f" with {hand.name}"
            category = hand.hands.category
        misses = ending.versus is not None and not ending.dealer_qualifies and not ending.folded
        if ending.versus and not ending.folded and any(bet.settlement.dealer_misses is None for bet in self.bets):
            label += ", dealer does not qualify" if misses else ", dealer qualifies"
        if self.several_sizes and (result in (WIN, LOSE) or self._is_the_play_wager_paid(history, ending)):
            label += f" ({play.name})"
        loss = -net if result == LOSE else 0
        suit = SUITS.index(hand.suit) if hand.suit else -1
        order = _RESULTS_IN_ORDER.index(result), loss, -hand.hands.weakest, -suit, -play.size, misses
        return Placing(label, order, result, play.size, category)

    def _has_its_own_pay(self, hand: HandClass, due: ByHand) -> bool:
        row = hand.row(due.role)
        if row is None or row == DEFAULT:
            return False
        if due.role == PAYTABLE:
            return True
        pays = self.bonuses[due.role].values
        return pays[row] != pays.get(DEFAULT, due.otherwise)

    def _is_the_play_wager_paid(self, history: History, ending: Ending) -> bool:
        staked_later = (bet for bet in self.bets if bet.street is not None and bet.size(history))
        return any(bet.settlement.due(ending) != PUSHES for bet in staked_later)


@dataclass(frozen=True, kw_only=True)
class ByResultAndBets(_OfAMainWager):
    """The layout of a game on a shared board. A label says only what can change the net result."""

    names_bets: bool

    def place(self, history: History, ending: Ending, net: Fraction, paytable: Rows) -> Placing:
        sizes = sorted((action.size for action in history if action.size), reverse=True)
        raised = sum(sizes, Fraction(0))
        compare_when_missed = [bet.settlement.dealer_misses is None for bet in self.bets]
        qualifier_matters = not all(compare_when_missed)
        missed = qualifier_matters and not ending.dealer_qualifies and not ending.folded
        if ending.folded:
            result = FOLD
        elif missed and not any(compare_when_missed):
            result = NO_QUALIFY
        else:
            result = str(ending.versus)
        label = self._title(result)
        named = self._hand_named(history, ending)
        if self._looked_up(history, ending):
            label += f" {'against' if result == NO_QUALIFY else 'with'} {named or ANY_OTHER_HAND}"
        if qualifier_matters and any(compare_when_missed) and result != FOLD:
            label += ", dealer does not qualify" if missed else ", dealer qualifies"
        if self.names_bets and (sizes or result != FOLD):
            label += f" ({self._bets_in_words(history, raised)})"
        order = _RESULTS_IN_ORDER.index(result), _order_of_hand(named, ending, paytable), -raised, sizes, missed
        return Placing(label, order, result, raised, self._category_named(named, ending, paytable))

    def _bets_in_words(self, history: History, raised: Fraction) -> str:
        sizes = self._sizes_named(history)
        if len(sizes) <= 1:
            return f"{spell(raised)}x bet"
        if not self._streets_differ:
            sizes.reverse()
        return f"{spell(raised)}x bet as {' and '.join(map(spell, sizes))}"


def _order_of_hand(named: str | None, ending: Ending, paytable: Rows) -> tuple[int, int]:
    """The paytable's rows come first, then the other hands that are named from the best down, and then the rest."""
    if named in paytable.names:
        return paytable.names.index(named), 0
    return len(paytable.names), -ending.hand.hands.weakest if named else 0


@dataclass(frozen=True)
class ByPaytable(Layout):
    """A layout with the paytable's rows, then the winners that a fold forfeits, then the losers."""

    lists_every_row = True

    def place(self, history: History, ending: Ending, net: Fraction, paytable: Rows) -> Placing:
        row = ending.hand.row(PAYTABLE)
        after_the_rows = len(paytable.names)
        if row is None:
            return Placing("lose", (after_the_rows + 1,), LOSE, None, None)
        if ending.folded:
            return Placing("forfeit by folding", (after_the_rows,), FOLD, None, None)
        named = paytable.by_name[row].hands.category if row in paytable.by_name else row
        return Placing(row, (paytable.names.index(row),), WIN, None, named)


@dataclass(frozen=True)
class ByResult(Layout):
    """The layout of a wager on which no hand has a pay of its own."""

    if_the_dealer_misses: str

    def place(self, history: History, ending: Ending, net: Fraction, paytable: Rows) -> Placing:
        if not ending.dealer_qualifies:
            return Placing(self.if_the_dealer_misses, (_RESULTS_IN_ORDER.index(TIE), 1), TIE, None, None)
        result = str(ending.versus)
        return Placing(_TITLES[result], (_RESULTS_IN_ORDER.index(result), 0), result, None, None)


@dataclass(frozen=True, kw_only=True)
class ByStake(_OfAMainWager):
    """A layout with the paytable's rows at each amount staked, then the folds, then the losers."""

    def place(self, history: History, ending: Ending, net: Fraction, paytable: Rows) -> Placing:
        staked = sum((bet.size(history) for bet in self.bets if not bet.is_bonus), Fraction(0))
        named = self._hand_named(history, ending)
        is_all_lost = not named and net == -staked
        sizes = [] if is_all_lost and not self._streets_differ else self._sizes_named(history)
        amount = f"({spell(staked)}x staked)"
        if sizes:
            at_once = [bet.units for bet in self.bets if bet.is_staked_at_once]
            amount = f"({spell(staked)}x staked as {' and '.join(map(spell, [*at_once, *sizes]))})"
        hand_order = _order_of_hand(named, ending, paytable)
        if ending.folded:
            return Placing(f"fold {amount}", (1, hand_order, staked), FOLD, staked, None)
        if named is None and net < 0:
            return Placing(f"lose {amount}", (2, hand_order, staked), LOSE, staked, None)
        result = _result_of(net)
        category = self._category_named(named, ending, paytable)
        return Placing(f"{named or ANY_OTHER_HAND} {amount}", (0, hand_order, -staked, sizes), result, staked, category)


@dataclass(frozen=True)
class ByLines(Layout):
    """The layout of a player with several hands. A label names what each hand makes, and then the later bets."""

    names: tuple[str, ...]  # of the hands

    def place(self, history: History, ending: Ending, net: Fraction, paytable: Rows) -> Placing:
        sizes = [action.size for action in history if not action.folds]
        if not sizes:
            return Placing("fold at once", (1,), FOLD, None, None)
        bets = f"{'bets' if len(sizes) > 1 else 'a bet'} of {in_a_list(list(map(spell, sizes)))}"
        if ending.folded:
            return Placing(f"fold after {bets}", (1, len(sizes), sizes), FOLD, None, None)
        is_paid = [any(row not in (None, DEFAULT) for _, row in hand.rows) for hand in ending.lines]
        hands = [hand if has_a_row else None for hand, has_a_row in zip(ending.lines, is_paid, strict=True)]
        made = [f"{name}: {hand.name if hand else NOTHING}" for name, hand in zip(self.names, hands, strict=True)]
        label = f"{'; '.join(made)} ({bets})"
        order = 0, [-hand.hands.weakest if hand else 0 for hand in hands], [-size for size in sizes], label
        return Placing(label, order, _result_of(net), None, None)


def _result_of(net: Fraction) -> str:
    if net == 0:
        return TIE
    return WIN if net > 0 else LOSE
