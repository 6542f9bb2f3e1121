"""The money in a round: what the player may stake on each street, and what each bet is paid.

Every amount is in units of the initial wager, unless it says that it is money.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from feltmath.model.amounts import money, spell, spell_rate
from feltmath.model.conditions import LOSE, TIE, Ending
from feltmath.model.schedules import PAYTABLE


class Action(NamedTuple):
    name: str
    size: Fraction = Fraction(0)  # what it stakes
    folds: bool = False


FOLDING = Action("fold", folds=True)
CHECKING = Action("check")
TAKING_BACK = Action("take back")

# The actions taken so far, one for each street.
History = tuple[Action, ...]


def staked_in(history: History) -> Fraction:
    """Adds up the initial wager and every bet since."""
    return 1 + sum((action.size for action in history), Fraction())


def has_folded(history: History) -> bool:
    return bool(history) and history[-1].folds


@dataclass(frozen=True)
class Street:
    """One decision. The piles say what the player has seen by then."""

    name: str
    decline: Action  # what a player who stakes nothing does: fold, check, or take a bet back
    sizes: tuple[Fraction, ...]  # what may be staked, rising
    wording: str  # the name of such an action, with {} for its size
    up_to: str | None = None  # the role of a schedule of limits: any size from `sizes` up to the hand's may be staked
    ends_the_betting: bool = False  # whether a player who stakes anything here has no more decisions

    @property
    def is_staked_early(self) -> bool:
        """Says whether its bet goes out before the deal, so that the decision is whether to leave it there."""
        return self.decline == TAKING_BACK

    @property
    def actions(self) -> tuple[Action, ...]:
        """Gives the action that declines, and then one for each of `sizes`."""
        return self.decline, *map(self.action, self.sizes)

    def action(self, size: Fraction) -> Action:
        return Action(self.wording.format(spell(size)), size) if size else self.decline


class Odds(NamedTuple):
    net: Fraction  # on a stake of 1: -1 loses it, and 0 returns it

    def words(self, for_one: bool = False) -> str:
        if for_one or self.net < 0:
            return f"{spell(self.net + 1, grouped=True)} for 1"
        if self.net == 0:
            return "push"
        return f"{self.net.numerator:,} to {self.net.denominator:,}"


@dataclass(frozen=True)
class Money:
    """A pay that is so much money, whatever was staked. A hand wins it once, however many bets are out."""

    amount: Fraction
    for_one: bool  # whether the house keeps what was staked


Pay = Odds | Money


class Prize(NamedTuple):
    """A fixed amount of money, or a share of a meter. One with both pays the amount, or the meter if that is larger."""

    amount: Fraction | None = None
    meter: str | None = None
    share: Fraction = Fraction(1)
    at_least: Fraction = Fraction(0)  # the house tops a meter's smaller award up to this
    multiple: Fraction | None = None  # "for 1", where the amount was given as a multiple of the stake

    @property
    def replaceable(self) -> bool:
        """Says whether it is a fixed amount that a larger meter replaces."""
        return self.amount is not None and self.meter is not None

    @property
    def floor(self) -> Fraction:
        """Gives the least money that it pays, however low the meter."""
        return self.amount if self.amount else self.at_least

    def words(self, currency: str) -> str:
        if self.amount is None:
            share = "" if self.share == 1 else f"{spell_rate(self.share)} of "
            minimum = f", at least {money(self.at_least, currency)}" if self.at_least else ""
            return f"{share}meter {self.meter}{minimum}"
        fixed = money(self.amount, currency) if self.multiple is None else f"{spell(self.multiple, grouped=True)} for 1"
        return f"{fixed}, or meter {self.meter} if larger" if self.meter else fixed


Award = Pay | Prize

LOSES = Odds(Fraction(-1))
PUSHES = Odds(Fraction(0))
EVEN_MONEY = Odds(Fraction(1))


@dataclass(frozen=True)
class ByHand:
    """An award that is looked up in a schedule, by the wager's hand."""

    otherwise: Pay  # for a hand that takes no row
    role: str = PAYTABLE


Due = Pay | ByHand


class Settlement(NamedTuple):
    """What one bet is due for each way that a round can end."""

    win: Due  # with no dealer to beat, this settles every round that is played to the end
    tie: Due | None = None  # these two are None where there is no dealer
    lose: Due | None = None
    dealer_misses: Due | None = None  # None if the hands are compared even so
    fold: Due | None = None  # None if a fold makes no difference, or comes before the bet is made

    @property
    def roles(self) -> list[str]:
        """Lists the schedules that it reads."""
        return list(dict.fromkeys(due.role for due in self if isinstance(due, ByHand)))

    def due(self, ending: Ending) -> Due:
        if ending.folded and self.fold is not None:
            return self.fold
        if not ending.dealer_qualifies and self.dealer_misses is not None:
            return self.dealer_misses
        if self.tie is None or self.lose is None:
            return self.win
        assert ending.versus, "the counter did not compare the hands"
        if ending.versus == TIE:
            return self.tie
        return self.lose if ending.versus == LOSE else self.win


@dataclass(frozen=True)
class Bet:
    """Chips that are won or lost together."""

    name: str
    settlement: Settlement
    street: int | None = None  # the street whose action stakes it; None for one that is staked before the deal
    units: Fraction = Fraction(1)  # the size of one that is staked before the deal
    is_bonus: bool = False  # reckoned on the initial wager, with nothing staked on it
    collects_money: bool = True  # of the bets that one row pays, only one is paid a sum of money
    line: int | None = None  # which of several hands it is on; with None it is on the one that pays it most

    @property
    def is_staked_at_once(self) -> bool:
        return self.street is None and not self.is_bonus

    def size(self, history: History) -> Fraction:
        if self.street is None:
            return self.units
        return history[self.street].size if self.street < len(history) else Fraction(0)


class Caps(NamedTuple):
    """The most that can be won, in money. A stake that is returned does not count."""

    each: Fraction | None = None  # by any one bet
    total: Fraction | None = None  # by all the winning bets of a hand together

    @property
    def any(self) -> bool:
        return bool(self.each or self.total)
