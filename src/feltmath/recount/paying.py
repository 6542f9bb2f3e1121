"""Pays one round straight from the rules, as a dealer would.

The engine pays in solve/paying.py. This says the same again on purpose: the audit, the simulation and the
settlement test must not inherit a mistake made there.
"""

from collections.abc import Mapping
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from feltmath.model.bets import Award, Bet, ByHand, Due, Money, Odds, Prize
from feltmath.model.conditions import LOSE, TIE, WIN, Showdown
from feltmath.model.game import Wager
from feltmath.model.schedules import PAYTABLE
from feltmath.recount.refusal import CannotRecount


class Round(NamedTuple):
    """What the dealer sees at the end."""

    rows: Mapping[str, str | None]  # the row that the hand takes in each schedule, by its role
    bets: tuple[Fraction, ...] = ()  # what was staked on each street, as far as the player went
    folded: bool = False
    showdown: Showdown | None = None  # where the dealer has a hand to beat
    lines: tuple[Mapping[str, str | None], ...] = ()  # where the player has several hands: the rows of each


class PlainPayer(NamedTuple):
    """Pays the rounds of one wager under one paytable."""

    wager: Wager
    paytable: str
    levels: Mapping[str, Fraction] = {}  # meters that are left out stand at their seeds

    def net(self, played: Round) -> Fraction:
        """Gives what a round wins or loses, in units of the initial wager."""
        won = lost = Fraction(0)
        for bet in self.wager.bets:
            amount = self.before_any_cap(bet, played)
            if amount > 0:
                won += self.at_most(amount, self.wager.caps.each)
            else:
                lost -= amount
        return self.at_most(won, self.wager.caps.total) - lost

    def at_most(self, win: Fraction, limit: Fraction | None) -> Fraction:
        """Cuts a win, which is in initial wagers, to a limit, which is in money."""
        stake = self.wager.stake
        if limit and stake and win * stake > limit:
            return limit / stake
        return win

    def staked(self, bet: Bet, played: Round) -> Fraction:
        if bet.street is None:
            return bet.units
        return played.bets[bet.street] if bet.street < len(played.bets) else Fraction(0)

    def before_any_cap(self, bet: Bet, played: Round) -> Fraction:
        """Gives what one bet wins or loses."""
        award = self.award(bet, played)
        staked = self.staked(bet, played)
        if not staked:
            return Fraction(0)
        if isinstance(award, Odds):
            return self._less_commission(staked * award.net)
        if isinstance(award, Money):
            won = self._less_commission(self.wager.in_initial_wagers(award)) if bet.collects_money else Fraction(0)
            return won - staked if award.for_one else won
        jackpot = self.wager.jackpot
        if not isinstance(award, Prize) or not jackpot:
            raise CannotRecount(f"the checkers cannot pay {award!r}")
        money = award.amount or Fraction(0)
        if award.meter:
            from_meter = self.levels.get(award.meter, jackpot.meters[award.meter].seed) * award.share
            if jackpot.round_up_to:
                from_meter = ceil(from_meter / jackpot.round_up_to) * jackpot.round_up_to
            money = max(money, from_meter, award.at_least)
        if self.wager.for_one:
            money -= jackpot.stake
        return money / jackpot.stake

    def _less_commission(self, win: Fraction) -> Fraction:
        return win - win * self.wager.commission if win > 0 else win

    def is_paid_by_hand(self, played: Round) -> bool:
        """Says whether the paytable settles any bet that was made."""
        dues = (_due(bet, played) for bet in self.wager.bets if self.staked(bet, played))
        return any(isinstance(due, ByHand) and due.role == PAYTABLE for due in dues)

    def award(self, bet: Bet, played: Round) -> Award:
        due = _due(bet, played)
        if not isinstance(due, ByHand):
            return due
        if not played.lines:
            return self._looked_up(due, played.rows)
        if bet.line is not None:
            return self._looked_up(due, played.lines[bet.line])
        awards = [self._looked_up(due, rows) for rows in played.lines]
        odds = [award for award in awards if isinstance(award, Odds)]
        if odds != awards:
            raise CannotRecount("the checkers can compare several hands only by their odds")
        return max(odds)

    def _looked_up(self, due: ByHand, rows: Mapping[str, str | None]) -> Award:
        if (row := rows[due.role]) is None:
            return due.otherwise
        if due.role == PAYTABLE:
            return self.wager.paytables[self.paytable].values[row]
        return self.wager.bonuses[due.role].values[row]


def _due(bet: Bet, played: Round) -> Due:
    lines = bet.settlement
    if played.folded and lines.fold is not None:
        return lines.fold
    if played.showdown is None:
        return lines.win
    if not played.showdown.dealer_qualifies and lines.dealer_misses is not None:
        return lines.dealer_misses
    by_result = {WIN: lines.win, TIE: lines.tie, LOSE: lines.lose}
    if (due := by_result.get(str(played.showdown.result))) is None:
        raise CannotRecount(f"the checkers cannot settle the {bet.name} after {played.showdown}")
    return due
