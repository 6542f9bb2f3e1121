"""Puts what a bet is due into words, for the readings and for the rules on a sheet."""

from collections.abc import Sequence

from feltmath.model.amounts import in_a_list, spell_rate
from feltmath.model.bets import EVEN_MONEY, LOSES, PUSHES, Bet, ByHand, Due, Odds, Pay
from feltmath.model.game import Wager
from feltmath.model.rankings import DEFAULT
from feltmath.model.schedules import PAYTABLE, ranges_of


def subject_for(wager: Wager, bets: Sequence[Bet]) -> str:
    """Names some bets that are treated alike, as the singular subject of a sentence."""
    if len(bets) == 1:
        return f"The {bets[0].name}"
    if list(bets) == [bet for bet in wager.bets if not bet.is_bonus]:
        return "Each bet that is out"
    later = [bet for bet in wager.bets if bet.street is not None]
    raises_once = wager.streets[0].ends_the_betting
    if list(bets) == later:
        return "The raise" if raises_once else "Each later bet"
    names = [f"the {bet.name}" for bet in bets]
    if len(later) > 1 and all(bet in bets for bet in later):
        names = [f"the {bet.name}" for bet in bets if bet not in later]
        names.append("the raise" if raises_once else "the later bets")
    return f"Each of {in_a_list(names)}"


def due_in_words(wager: Wager, bet: Bet, due: Due) -> str:
    """Gives the rest of a sentence whose subject is the bet, such as "is returned"."""
    if not isinstance(due, ByHand):
        return "is not paid" if bet.is_bonus and due == PUSHES else pay_in_words(wager, due)
    if due.role == PAYTABLE:
        rows = [row for paytable in wager.paytables.values() for row in paytable.values.items()]
        if rows == [(DEFAULT, EVEN_MONEY)]:  # such a paytable says no more than this
            return pay_in_words(wager, EVEN_MONEY)
        if wager.pays_hands_with_no_row or due.otherwise == wager.without_a_row(PAYTABLE) == LOSES:
            return "is paid by the paytable"
        return f"is paid by the paytable, and with a hand that has no row it {pay_in_words(wager, due.otherwise)}"
    usual = wager.bonuses[due.role].values.get(DEFAULT, due.otherwise)
    pays = pays_by_hand(wager, due.role)
    listed = [f"{name} {_row_in_words(wager, pay, due.role)}" for name, pay in pays.items() if pay != usual]
    if bet.is_bonus:
        when = ", win or lose" if wager.dealer else ""
        return f"is paid on the {wager.unit}{when}: {in_a_list(listed or ['nothing'])}"
    if not listed:
        return pay_in_words(wager, usual)
    return f"is paid by the hand ({in_a_list(listed)}), and with any other hand it {pay_in_words(wager, usual)}"


def pay_in_words(wager: Wager, pay: Pay) -> str:
    if pay == LOSES:
        return "loses"
    if pay == PUSHES:
        return "is returned"
    if not isinstance(pay, Odds):
        return f"wins {wager.money(pay.amount)}"
    return f"wins {pay.words()}" if pay.net > 0 else f"loses {spell_rate(-pay.net)} of its stake"


def _row_in_words(wager: Wager, pay: Pay, role: str) -> str:
    return pay_in_words(wager, pay) if isinstance(pay, Odds) and pay.net < 0 else wager.award_in_words(pay, role)


def pays_by_hand(wager: Wager, role: str) -> dict[str, Pay]:
    """Names every hand that takes a row, best first, so that nothing is left to the rule for hands with no row."""
    view, schedule = wager.hand, wager.bonuses[role]
    rows = {name: name for name, _ in schedule.rows.named}
    rows |= {row.name: row.name for row in schedule.rows.phrases if row.suit}
    for hands in reversed(ranges_of(view.ranking, view.cards, [schedule.rows])):
        if row := schedule.rows.sure_row(hands):
            rows[hands.name] = row
    return {name: schedule.values[row] for name, row in rows.items()}
