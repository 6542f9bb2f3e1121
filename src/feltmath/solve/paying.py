"""What a finished round wins or loses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil
from typing import NamedTuple, TypeVar

from feltmath.model.bets import LOSES, PUSHES, Award, Bet, ByHand, Caps, Due, History, Money, Odds, Pay, Prize
from feltmath.model.conditions import Ending
from feltmath.model.game import Jackpot, Wager
from feltmath.model.schedules import PAYTABLE, HandClass, Schedule

ZERO = Fraction(0)
NO_CAPS = Caps()

Number = TypeVar("Number", int, Fraction)
Awards = list[Pay | str]  # each is a pay, or the name of the paytable's row that holds it
Levels = Mapping[str, Fraction]  # of the meters, in money


def rounded_up(amount: Fraction, unit: Fraction) -> Fraction:
    return ceil(amount / unit) * unit if unit else amount


def prize_money(prize: Prize, jackpot: Jackpot, levels: Levels) -> Fraction:
    from_meter = rounded_up(levels[prize.meter] * prize.share, jackpot.round_up_to) if prize.meter else ZERO
    return max(prize.floor, from_meter)


def awards_for(wager: Wager, ending: Ending) -> list[Awards]:
    """Gives, for each bet, what it is due on each of the hands that it can be paid on."""
    awards = []
    for bet in wager.bets:
        due = bet.settlement.due(ending)
        hands = ending.hands if bet.line is None else [ending.lines[bet.line]]
        awards.append([_award_for(wager, due, hand) for hand in hands])
    return awards


def _award_for(wager: Wager, due: Due, hand: HandClass) -> Pay | str:
    if not isinstance(due, ByHand):
        return due
    row = hand.row(due.role)
    if row is None:
        return due.otherwise
    return row if due.role == PAYTABLE else wager.bonuses[due.role].values[row]


def net_result(amounts: Iterable[Number], most_each: Number | None, most_in_all: Number | None) -> Number | int:
    """Adds up what the bets win and lose, with the wins capped each by itself and then all together.

    The amounts and caps may be fractions, or whole numbers over any one scale.
    """
    won: Number | int = 0
    lost: Number | int = 0
    for amount in amounts:
        if amount > 0:
            won += amount if most_each is None else min(amount, most_each)
        else:
            lost += amount
    if most_in_all is not None:
        won = min(won, most_in_all)
    return won + lost


class Payoff(NamedTuple):
    """What one bet nets, in initial wagers: its size times the odds, and any sum of money on top."""

    odds: Fraction
    lump_sum: Fraction = ZERO

    def on(self, size: Fraction) -> Fraction:
        return size * self.odds + self.lump_sum if size else ZERO


@dataclass(frozen=True)
class Payer:
    """Settles one wager's bets under one paytable. Amounts are in units of the initial wager."""

    wager: Wager
    paytable: Schedule[Award]
    levels: Levels = field(default_factory=dict)  # meters that are left out stand at their seeds

    @property
    def caps(self) -> Caps:
        """Gives the wager's caps in initial wagers. Without a stake, no cap is reached."""
        if not (stake := self.wager.stake):
            return NO_CAPS
        return Caps(*(cap / stake if cap else None for cap in self.wager.caps))

    def payoff(self, bet: Bet, awards: Awards) -> Payoff:
        payoff = max([self._before_commission(bet, award) for award in awards])
        if not self.wager.commission:
            return payoff
        kept = 1 - self.wager.commission
        return Payoff(payoff.odds * kept if payoff.odds > 0 else payoff.odds, payoff.lump_sum * kept)

    def _before_commission(self, bet: Bet, award: Pay | str) -> Payoff:
        listed = self.paytable.values[award] if isinstance(award, str) else award
        if isinstance(listed, Odds):
            return Payoff(listed.net)
        if isinstance(listed, Money):
            lump_sum = self.wager.in_initial_wagers(listed) if bet.collects_money else ZERO
            on_the_stake = LOSES if listed.for_one else PUSHES
            return Payoff(on_the_stake.net, lump_sum)
        jackpot = self.wager.jackpot
        assert jackpot
        paid = prize_money(listed, jackpot, jackpot.seeds | dict(self.levels)) / jackpot.stake
        return Payoff(paid - 1 if self.wager.for_one else paid)

    def payoffs(self, ending: Ending) -> list[Payoff]:
        return list(map(self.payoff, self.wager.bets, awards_for(self.wager, ending)))

    def amounts(self, history: History, ending: Ending) -> list[Fraction]:
        """Gives what each bet would win or lose with no cap."""
        return [payoff.on(bet.size(history)) for bet, payoff in zip(self.wager.bets, self.payoffs(ending), strict=True)]

    def net(self, history: History, ending: Ending) -> Fraction:
        return Fraction(net_result(self.amounts(history, ending), *self.caps))
