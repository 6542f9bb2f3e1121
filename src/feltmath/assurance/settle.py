"""Pays one round straight from the rules, as a dealer would.

The engine prices in wagers/actions.py. This says the same again on purpose: the audit, the simulation and
the settlement test must not inherit a mistake made there.
"""

from fractions import Fraction

from feltmath.rules.model import AntePlay, SideBet
from feltmath.wagers.actions import LOSE, NO_QUALIFY, TIE, WIN


def showdown_result(wager: AntePlay, player: int, dealer: int) -> str:
    if dealer < wager.qualifier.strength:
        return NO_QUALIFY
    return WIN if player > dealer else TIE if player == dealer else LOSE


def _paid(wager: AntePlay | SideBet, win: Fraction, stake: Fraction | None) -> Fraction:
    if wager.max_payout and stake and win * stake > wager.max_payout:
        return wager.max_payout / stake
    return win


def settle_main(
    wager: AntePlay, paytable: str, category: str, play: Fraction, result: str, stake: Fraction | None
) -> Fraction:
    if play == 0:
        return Fraction(-1)
    net = _paid(wager, wager.bonus(category), stake)
    if result in (NO_QUALIFY, WIN):
        net += _paid(wager, Fraction(1), stake)
    if result == WIN:
        net += _paid(wager, play * wager.pay(wager.paytables[paytable], category), stake)
    if result == LOSE:
        net -= 1 + play
    return net


def settle_side(wager: SideBet, paytable: str, row: str | None, stake: Fraction | None) -> Fraction:
    return Fraction(-1) if row is None else _paid(wager, wager.paytables[paytable][row], stake)
