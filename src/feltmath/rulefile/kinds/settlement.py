"""Reads how a main wager's bets are settled. Each kind gives its usual lines, and `settle` replaces any of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from feltmath.errors import RuleError, quoted, unknown
from feltmath.model.amounts import is_money, read_pay, spell_rate
from feltmath.model.bets import EVEN_MONEY, LOSES, PUSHES, Bet, ByHand, Due, Money, Odds, Pay, Settlement, Street
from feltmath.model.key_paths import dotted
from feltmath.model.layouts import ANTE_BONUS
from feltmath.model.rankings import squashed
from feltmath.model.schedules import PAYTABLE, Rows, Schedule, ranges_of
from feltmath.rulefile.kinds import common
from feltmath.rulefile.section import Section

SETTLE = "settle"
ANTE, BLIND, BETS = "ante", "blind", "bets"
WIN, TIE, LOSE, DEALER_MISSES, FOLD = ENDINGS = Settlement._fields
PLAYS = "plays"  # the hands are compared though the dealer missed
FATES: dict[str, Due | str] = {"wins": WIN, "returned": PUSHES, PLAYS: PLAYS}  # the values of `if_dealer_misses`


@dataclass(frozen=True)
class TableLine:
    """A line that looks the hand up. A hand with no row is settled by the line that this one replaces."""

    role: str
    covers_every_hand: bool
    has_default: bool


# What is due, PLAYS, or the name of another ending.
Line = Due | TableLine | str
Lines = dict[str, Line]  # by ending


@dataclass
class UsualBet:
    """A bet as its kind and the shorthand keys settle it."""

    name: str
    key: str  # ANTE, BLIND or BETS
    lines: Lines
    street: int | None = None
    units: Fraction = Fraction(1)
    is_out_at_a_fold: bool = True  # whether the player can fold once it is staked
    line: int | None = None  # which of several hands it is on

    @property
    def has_a_name_of_its_own(self) -> bool:
        """Says whether `settle` can tell it from the others that share its key."""
        return self.street is not None or self.line is not None


class SettledBets(NamedTuple):
    bets: tuple[Bet, ...]
    bonuses: dict[str, Schedule[Pay]]  # every table by hand but the paytables, by role
    commission: Fraction
    written: Mapping[str, Sequence[Line]]  # the lines that the file gives, by ending


def against_a_dealer(win: Due, dealer_misses: Due | str) -> Lines:
    return {WIN: win, TIE: PUSHES, LOSE: LOSES, DEALER_MISSES: dealer_misses, FOLD: LOSES}


def bets_of(streets: Sequence[Street], lines: Lines) -> list[UsualBet]:
    bets = []
    for number, street in enumerate(streets):
        can_fold_later = not street.ends_the_betting and any(later.decline.folds for later in streets[number + 1 :])
        bets.append(UsualBet(street.name, BETS, lines, number, is_out_at_a_fold=can_fold_later))
    return bets


def read_other_wins(section: Section, for_one: bool, has_blind: bool) -> Pay:
    usual = PUSHES if has_blind else EVEN_MONEY
    pay = common.take_pay(section, "other_wins", for_one, common.stored_pay(usual.net, for_one))
    common.check_is_a_win(section, "other_wins", pay)
    return pay


def read_settlement(
    section: Section,
    basics: common.Basics,
    usual: Sequence[UsualBet],
    paytables: Mapping[str, Schedule[Pay]],
    bonus: Schedule[Pay],
) -> SettledBets:
    """A mistake in one line is noted, and the usual line stands in for it."""
    reader = _SettleReader(basics, usual, paytables)
    if SETTLE in section.table:
        section.attempt(lambda: reader.read(section.section(SETTLE, required=False)), fallback=None)
    bets = []
    for bet in usual:
        settlement = section.attempt(partial(reader.settlement, section, bet), fallback=_resolved([bet.lines]))
        bets.append(Bet(bet.name, settlement, bet.street, bet.units, line=bet.line))
    bets = _with_money_paid_once(section, bets, paytables)
    bonuses = dict(reader.tables)
    if bonus.values:
        bonuses[ANTE_BONUS] = bonus
        bets.append(_bonus_bet(bets))
    for role, table in bonuses.items():
        if table.rows.named and any(isinstance(pay, Money) for pay in table.values.values()):
            message = "has a pay in money beside a row that is not a phrase; only a paytable can have both"
            section.mistakes.add(section.error(message, role.partition(".")[0]))
    commission = section.attempt(lambda: read_commission(section), fallback=Fraction(0))
    return SettledBets(tuple(bets), bonuses, commission, reader.written)


def read_commission(section: Section) -> Fraction:
    commission: Fraction = section.value("commission", store=spell_rate)
    if commission == 1:
        raise section.error('would take the whole of every win; for 1 per cent write "1%"', "commission")
    return commission


def read_bonus(section: Section, basics: common.Basics) -> Schedule[Pay]:
    def read() -> Schedule[Pay]:
        table = section.section(ANTE_BONUS, required=False)
        common.refuse_default(table)
        return common.read_wins(table, basics, for_one=False)

    return section.attempt(read, fallback=Schedule[Pay](Rows(basics.hand.ranking, ()), {}))


def _bonus_bet(bets: Sequence[Bet]) -> Bet:
    """It is paid in every round that is played to the end."""
    by_hand = ByHand(otherwise=PUSHES, role=ANTE_BONUS)
    if bets[0].settlement.tie is None:
        return Bet("ante bonus", Settlement(by_hand, fold=PUSHES), is_bonus=True)
    compares = any(bet.settlement.dealer_misses is None for bet in bets)
    if_missed = None if compares else by_hand
    return Bet("ante bonus", Settlement(by_hand, by_hand, by_hand, if_missed, PUSHES), is_bonus=True)


def _with_money_paid_once(section: Section, bets: list[Bet], paytables: Mapping[str, Schedule[Pay]]) -> list[Bet]:
    """A hand wins a sum of money once, however many bets its row pays. The first of those bets collects it."""
    pays = [pay for paytable in paytables.values() for pay in paytable.values.values()]
    pays += [due.otherwise for bet in bets for due in bet.settlement if isinstance(due, ByHand)]
    paid = [bet for bet in bets if PAYTABLE in bet.settlement.roles]
    if len(paid) <= 1 or not any(isinstance(pay, Money) for pay in pays):
        return bets
    first, *others = paid
    first_can_collect = all(_is_paid_whenever(first, other) for other in others)
    if not first_can_collect or common.holds_money(section.resolved.get(SETTLE)):
        message = "has a pay in money for a table that pays several bets, and feltmath cannot tell which collects it"
        section.mistakes.add(section.error(message, "paytables"))
    return [replace(bet, collects_money=False) if bet in others else bet for bet in bets]


def _is_paid_whenever(bet: Bet, other: Bet) -> bool:
    """Says whether the paytable pays a bet in every round in which it pays another."""

    def endings(settlement: Settlement) -> set[str]:
        lines = settlement._asdict().items()
        return {ending for ending, due in lines if isinstance(due, ByHand) and due.role == PAYTABLE}

    is_always_staked = bet.street is None
    both_or_neither_play = (bet.settlement.dealer_misses is None) == (other.settlement.dealer_misses is None)
    return is_always_staked and both_or_neither_play and endings(other.settlement) <= endings(bet.settlement)


class _SettleReader:
    def __init__(self, basics: common.Basics, bets: Sequence[UsualBet], paytables: Mapping[str, Schedule[Pay]]) -> None:
        self._basics, self._hand, self._bets, self._paytables = basics, basics.hand, bets, paytables
        self._given: dict[str, Lines] = {}  # by ANTE, BLIND, BETS or a street's name
        self.tables: dict[str, Schedule[Pay]] = {}

    def read(self, settle: Section) -> None:
        settle.read_each(lambda name: self._read_bet(settle, name))

    @property
    def written(self) -> dict[str, list[Line]]:
        return {ending: [lines[ending] for lines in self._given.values() if ending in lines] for ending in ENDINGS}

    def settlement(self, wager: Section, bet: UsualBet) -> Settlement:
        """A street's own lines replace those for all the later bets, which replace the usual ones."""
        layers = [bet.lines, self._given.get(bet.key, {})]
        if bet.has_a_name_of_its_own and bet.name not in (ANTE, BLIND):
            layers.append(self._given.get(bet.name, {}))
        try:
            return _resolved(layers)
        except RuleError as error:
            raise wager.error(f"for the {bet.name}, {error}", SETTLE) from None

    def _read_bet(self, settle: Section, name: str) -> None:
        known = list(dict.fromkeys([bet.key for bet in self._bets] + [bet.name for bet in self._bets]))
        meant = next((each for each in known if _is_a_name_for(name, each)), None)
        if meant is None:
            raise settle.error(unknown("bet", name, known), name)
        bets = [bet for bet in self._bets if meant in (bet.key, bet.name)]
        target = meant if bets[0].has_a_name_of_its_own else bets[0].key
        if target in self._given:
            raise settle.error(f"settles the {bets[0].name} a second time", name)
        section = settle.section(name, required=False)
        if FOLD in section.table and not any(bet.is_out_at_a_fold for bet in bets):
            raise section.error("is never used, because the player cannot fold once this bet is staked", FOLD)
        endings = [ending for ending in section.table if ending in self._endings]
        self._given[target] = section.read_each(lambda ending: self._read_line(section, ending), only=endings)
        if len(bets) > 1 and common.holds_money(section.resolved):
            raise settle.error("has a pay in money, which a hand wins once; give it to one bet, by its name", name)

    @property
    def _endings(self) -> Sequence[str]:
        return ENDINGS if TIE in self._bets[0].lines else (WIN, FOLD)

    def _read_line(self, bet: Section, ending: str) -> Line:
        value = bet.table[ending]
        if isinstance(value, Mapping):
            table = bet.section(ending)
            role = dotted(table.key[-3:])
            self.tables[role] = common.read_pays(table, self._basics, lambda row: _take_net(table, row))
            return self._table_line(role, [self.tables[role]])
        # The ending's own name is left out, so that `lose = "lose"` is read as the pay of that name.
        words = [PAYTABLE, *(other for other in self._endings if other != ending)]
        if ending == DEALER_MISSES:
            words += FATES
        word = next((each for each in words if squashed(each) == squashed(str(value))), None)
        if word is None:
            return _take_net(bet, ending, words)
        bet.resolved[ending] = word
        if word == PAYTABLE:
            return self._table_line(PAYTABLE, self._paytables.values())
        return FATES.get(word, word)

    def _table_line(self, role: str, tables: Collection[Schedule[Pay]]) -> TableLine:
        def covers_every_hand(rows: Rows) -> bool:
            return all(map(rows.sure_row, ranges_of(self._hand.ranking, self._hand.cards, [rows])))

        covers = all(covers_every_hand(table.rows) for table in tables)
        return TableLine(role, covers, has_default=any(table.rows.has_default for table in tables))


def _is_a_name_for(given: str, bet: str) -> bool:
    """The Play wager may be called "Play"."""
    return squashed(given) in (squashed(bet), squashed(bet).removesuffix("wager"))


def _resolved(layers: Sequence[Lines]) -> Settlement:
    """Takes each ending's last line, and follows any line that names another ending."""
    lines = {ending: [layer[ending] for layer in layers if ending in layer] for ending in ENDINGS}

    def due(ending: str, own: Sequence[Line], passed: tuple[str, ...]) -> Due | None:
        if ending in passed:
            raise RuleError(f"the lines go round in a circle: {' -> '.join([*passed, ending])}")
        if not own or own[-1] == PLAYS:
            if passed:
                raise RuleError(f"{passed[-1]} is settled as {ending}, which has no pay of its own")
            return None
        *replaced, line = own
        if isinstance(line, TableLine):
            return _by_hand(ending, line, due(ending, replaced, passed))
        if isinstance(line, str):
            return due(line, lines[line], (*passed, ending))
        return line

    win, tie, lose, dealer_misses, fold = (due(ending, lines[ending], ()) for ending in ENDINGS)
    assert win is not None
    return Settlement(win, tie, lose, dealer_misses, fold)


def _by_hand(ending: str, line: TableLine, replaced: Due | None) -> ByHand:
    """A hand with no row gets the pay of the line that was replaced. Where that is not one pay, the table must say."""
    if isinstance(replaced, ByHand) and replaced.role == line.role:
        return replaced
    if line.role == PAYTABLE and line.has_default and ending in (LOSE, FOLD):
        raise RuleError(f"{ending} reads a paytable whose default would pay every such hand; give a table by hand")
    if isinstance(replaced, Odds | Money):
        return ByHand(replaced, line.role)
    if not line.covers_every_hand:
        instead = "the paytable" if replaced else "the better hand"
        table = "a paytable" if line.role == PAYTABLE else "a table"
        raise RuleError(f"{ending} reads {table} that needs a default: a hand with no row is not left to {instead}")
    return ByHand(replaced.otherwise if replaced else PUSHES, line.role)


def _take_net(section: Section, key: str, words: Sequence[str] = ()) -> Pay:
    """Reads a net result, which may be as low as -1. It is never "for 1" unless it says so."""
    if is_money(section.table[key]):
        return common.take_pay(section, key, for_one=False)

    def read(value: object) -> Fraction:
        text = str(value).strip().replace("\u2212", "-")
        try:
            net = -read_pay(text[1:], for_one=False) if text.startswith("-") else read_pay(value, for_one=False)
        except RuleError:
            others = f", a table by hand, or one of {', '.join(words)}" if words else ""
            raise RuleError(f'expected a pay such as 1, -0.5 or "push"{others}; not {quoted(value)}') from None
        if net < -1:
            raise RuleError(f"cannot lose more than the bet, but is {quoted(value)}")
        return net

    return Odds(section.take(key, read, store=lambda net: common.stored_pay(net, for_one=False)))


def check_folds_are_not_by_hand(section: Section, bets: Sequence[Bet]) -> None:
    """Serves the kinds in which a player can fold before the hand is whole."""
    if any(isinstance(bet.settlement.fold, ByHand) for bet in bets):
        section.mistakes.add(section.error("cannot pay a fold by the hand, which may not be whole by then", SETTLE))
