"""How a main wager is settled: a table of its bets by the ways in which a round can end."""

from collections.abc import Iterator, Sequence

from feltmath.model.amounts import in_a_list
from feltmath.model.bets import EVEN_MONEY, PUSHES, Bet, ByHand, Due
from feltmath.model.conditions import LOSE, TIE, WIN
from feltmath.model.game import Wager
from feltmath.model.rankings import DEFAULT
from feltmath.model.schedules import PAYTABLE
from feltmath.model.settlement_words import pay_in_words, pays_by_hand
from feltmath.reports.document import Block, Cell, Table, Text
from feltmath.reports.figures import capital
from feltmath.reports.prose import readings_about
from feltmath.tools.sheet.sections.citations import Citations

BONUS_TABLE = "the bonus table"
COMPARISONS = {WIN: "the player's hand is better", TIE: "the hands are equal", LOSE: "the dealer's hand is better"}


def has_a_table_of_endings(wager: Wager) -> bool:
    """A wager on which the player chooses cards is one bet, and a sentence says how it is settled."""
    return bool(wager.streets) and not wager.move


def pays_by_the_paytable(wager: Wager) -> bool:
    """Says whether the paytable tells a reader anything. One that only pays every win at even money does not."""
    rows = [row for paytable in wager.paytables.values() for row in paytable.values.items()]
    return any(PAYTABLE in bet.settlement.roles for bet in wager.bets) and rows != [(DEFAULT, EVEN_MONEY)]


def settlement(wager: Wager, citations: Citations) -> Iterator[Block]:
    columns = _alike(wager)
    tables = list(dict.fromkeys(role for bet in wager.bets for role in bet.settlement.roles if role != PAYTABLE))
    names = {role: _table_name(wager, role, tables.index(role)) for role in tables}
    by_bet = [dict(_endings(wager, bets, names)) for bets in columns]
    yield Text("Each bet is settled by the way in which the round ends:")
    rows: list[list[Cell]] = [[ending, *(own[ending] for own in by_bet)] for ending in by_bet[0]]
    yield Table(["Ending", *(_title(wager, bets) for bets in columns)], rows)
    for reading in readings_about(wager, "dealer_misses", "paid_by_hand", "lowest_win"):
        if (cited := citations.cited(reading.answer, [reading])) != reading.answer:
            yield Text(cited, "note")
    for role, name in names.items():
        yield from _table_by_hand(wager, role, name)


def _alike(wager: Wager) -> list[list[Bet]]:
    """Gives the bets for each column. Later bets share one if they are settled alike."""
    columns: dict[object, list[Bet]] = {}
    for bet in wager.bets:
        columns.setdefault(bet.name if bet.street is None else (bet.settlement, bet.line), []).append(bet)
    return list(columns.values())


def _title(wager: Wager, bets: Sequence[Bet]) -> str:
    if len(bets) == 1:
        return capital(bets[0].name)
    if len(bets) < len(wager.streets) or wager.streets[0].is_staked_early:
        return capital(in_a_list([bet.name for bet in bets]))
    return "Raise" if wager.streets[0].ends_the_betting else "Each later bet"


def _endings(wager: Wager, bets: Sequence[Bet], names: dict[str, str]) -> Iterator[tuple[str, str]]:
    bet = bets[0]
    due = bet.settlement

    def words(each: Due | None) -> str:
        return _in_a_cell(wager, bet, due.win if each is None else each, names)

    if wager.can_fold:
        is_out = any(_can_be_out_at_a_fold(wager, each) for each in bets)
        if_made = "" if bet.street is None else ", if made"
        yield "The player folds", words(due.fold) + if_made if is_out else "not made"
    if any(street.is_staked_early for street in wager.streets):
        can_be_taken = bet.street is not None and wager.streets[bet.street].is_staked_early
        yield "The player takes the bet back", "is returned" if can_be_taken else "not allowed"
    if not wager.dealer:
        yield "The bet is out at the end", words(due.win)
        return
    compared = {WIN: due.win, TIE: due.tie, LOSE: due.lose}
    if wager.dealer_can_miss and wager.compares_when_missed:
        for result, comparison in COMPARISONS.items():
            settled = compared[result] if due.dealer_misses is None else due.dealer_misses
            yield f"The dealer does not qualify, and {comparison}", words(settled)
    elif wager.dealer_can_miss:
        yield "The dealer does not qualify", words(due.dealer_misses)
    for result, comparison in COMPARISONS.items():
        ending = f"The dealer qualifies, and {comparison}" if wager.dealer_can_miss else capital(comparison)
        yield ending, words(compared[result])


def _can_be_out_at_a_fold(wager: Wager, bet: Bet) -> bool:
    if bet.street is None:
        return True
    later = wager.streets[bet.street + 1 :]
    return not wager.streets[bet.street].ends_the_betting and any(street.decline.folds for street in later)


def _in_a_cell(wager: Wager, bet: Bet, due: Due, names: dict[str, str]) -> str:
    if not isinstance(due, ByHand):
        return "not paid" if bet.is_bonus and due == PUSHES else pay_in_words(wager, due)
    if due.role != PAYTABLE:
        return f"by {names[due.role]}"
    if not pays_by_the_paytable(wager):
        return pay_in_words(wager, EVEN_MONEY)
    if wager.pays_hands_with_no_row:  # the printed paytable then lists every hand
        return "by the paytable"
    return f"by the paytable; any other hand {pay_in_words(wager, due.otherwise)}"


def _table_name(wager: Wager, role: str, number: int) -> str:
    is_the_bonus = any(bet.is_bonus and role in bet.settlement.roles for bet in wager.bets)
    return BONUS_TABLE if is_the_bonus else f"table {chr(ord('A') + number)}"


def _table_by_hand(wager: Wager, role: str, name: str) -> Iterator[Block]:
    is_the_bonus = name == BONUS_TABLE
    otherwise = wager.bonuses[role].values.get(DEFAULT, wager.without_a_row(role))
    pays = {hand: pay for hand, pay in pays_by_hand(wager, role).items() if pay != otherwise}
    rows: list[list[Cell]] = [[hand, pay_in_words(wager, pay)] for hand, pay in pays.items()]
    rows.append(
        ["any other hand", "not paid" if is_the_bonus and otherwise == PUSHES else pay_in_words(wager, otherwise)]
    )
    on_the_ante = f", which is paid on the size of the {wager.unit} and has no stake of its own" if is_the_bonus else ""
    yield Text(f"This is {name}{on_the_ante}:")
    yield Table(["The player's hand", "Pay"], rows)
