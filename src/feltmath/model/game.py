"""A game's rules, checked and frozen. Whatever its `kind` in the rule file, a wager is made of the same parts."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import comb
from typing import Any

from feltmath.errors import OptionError, RuleError, unknown
from feltmath.model.amounts import USUAL_CURRENCY, in_a_list, money, spell_rate
from feltmath.model.bets import (
    LOSES,
    PUSHES,
    Award,
    Bet,
    ByHand,
    Caps,
    History,
    Money,
    Odds,
    Pay,
    Prize,
    Street,
    has_folded,
)
from feltmath.model.conditions import SHOWDOWNS, SHOWDOWNS_IF_QUALIFIED, Showdown
from feltmath.model.deal import DEALER, PLAYER, Line, Pile, View
from feltmath.model.decks import Deck
from feltmath.model.key_paths import WAGER_DEPTH, KeyPath, dotted
from feltmath.model.layouts import Layout
from feltmath.model.moves import Draw, Move
from feltmath.model.rankings import squashed
from feltmath.model.schedules import PAYTABLE, Rows, Schedule, in_order_of_worth, piles_read
from feltmath.model.sheet_settings import SheetSettings
from feltmath.model.strategies import PlayRule
from feltmath.model.thresholds import Threshold

HOUSE = "house"

Choice = str | int | Sequence[str | int] | None  # of wagers or paytables: one, several or all


# What the game's rules state, what is read into their silence, and what is supplied from outside them.
RULE, READING, ASSUMPTION = "rule", "reading", "assumption"
BASES = (RULE, READING, ASSUMPTION)


@dataclass(frozen=True)
class Note:
    """What a rule file says about one of its rules: how sure it is, and where it comes from."""

    basis: str = RULE
    source: str | None = None
    text: str | None = None


@dataclass(frozen=True)
class Reading:
    """The answer given to a question that a game's published rules can leave open."""

    topic: str
    question: str
    answer: str  # in whole sentences, which can be read without the question
    key: str | None = None  # where it is a switch
    other_answer: str | None = None
    other: Mapping[KeyPath, object] = field(default_factory=dict)  # the changes that give the other answer
    effect: str | None = None  # on the return, where that can be said without counting another game
    note: Note = field(default=Note(READING), compare=False)

    def as_an_assumption(self) -> "Reading":
        """Makes it an assumption unless the rule file says otherwise. Only that file can make an answer a rule."""
        return replace(self, note=Note(ASSUMPTION))


@dataclass(frozen=True)
class Meter:
    id: str
    seed: Fraction
    increment: Fraction
    reserve: Fraction
    ceiling: Fraction | None = None
    carries: bool = False  # whether what passes the ceiling waits for room on the meter, or is kept by the house


@dataclass(frozen=True)
class Envy:
    """Money that the house pays, when one player makes a hand, to each other player who made the wager."""

    pays: Mapping[str, Fraction]  # by row
    largest_table: int

    def for_row(self, row: str) -> Fraction:
        """A row in one suit has the envy of the row for any suit, unless it has its own."""
        if row in self.pays:
            return self.pays[row]
        in_any_suit = re.sub(r" in (clubs|diamonds|hearts|spades)$", "", row)
        return self.pays.get(in_any_suit, Fraction(0))

    def in_words(self, currency: str) -> str:
        return in_a_list([f"{money(pay, currency)} for {row}" for row, pay in self.pays.items()])


@dataclass(frozen=True)
class Jackpot:
    """What a wager needs in order to pay prizes in money, and from meters."""

    stake: Fraction
    currency: str
    meters: Mapping[str, Meter]
    round_up_to: Fraction  # 0 when awards are not rounded
    fixed_prizes_from: str  # HOUSE, or a meter
    replacement_resets: bool
    seats: int
    assumed: tuple[tuple[KeyPath, str], ...]  # each input that the rules do not give, with its value
    stakes: Mapping[Fraction, Fraction]  # each that feeds the meters, with its share of the wagers; `stake` is one
    awards_by_stake: bool  # whether a smaller stake wins that much less of a meter

    def scaled_down(self, prize: Prize) -> Prize:
        """Turns a prize as it is written, which is for the largest stake, into the prize at `stake`."""
        return self._with_share(prize, self.stake / max(self.stakes))

    def at_stake(self, prize: Prize, stake: Fraction) -> Prize:
        """Turns the prize at the jackpot's own stake into that at another."""
        if prize.multiple is not None and prize.amount is not None:
            prize = prize._replace(amount=prize.amount * stake / self.stake)
        return self._with_share(prize, stake / self.stake)

    def _with_share(self, prize: Prize, factor: Fraction) -> Prize:
        return prize._replace(share=prize.share * factor) if self.awards_by_stake and prize.meter else prize

    def is_assumed(self, *key: str) -> bool:
        return any(own[WAGER_DEPTH:] == key for own, _ in self.assumed)

    @property
    def assumptions(self) -> list[str]:
        """Puts each assumed input into words."""
        words = []
        for key, value in self.assumed:
            whose = "the" if key[-1] == "stake" else f"meter {key[-2]}'s"
            amount = value if value.endswith("%") else self.currency + value
            words.append(f"{whose} {key[-1]} is {amount}")
        return words

    @property
    def mix_in_words(self) -> str:
        shares = self.stakes.items()
        return in_a_list([f"{self.money(stake)} in {spell_rate(share)} of wagers" for stake, share in shares])

    def money(self, amount: Fraction) -> str:
        return money(amount, self.currency)

    def warnings_about(self, levels: Mapping[str, Fraction]) -> list[str]:
        low = [meter for meter in self.meters.values() if levels.get(meter.id, meter.seed) < meter.seed]
        return [
            f"Meter {each.id} is given as {self.money(levels[each.id])}, "
            f"which is below its seed of {self.money(each.seed)}."
            for each in low
        ]

    @property
    def seeds(self) -> dict[str, Fraction]:
        return {meter.id: meter.seed for meter in self.meters.values()}


@dataclass(frozen=True, kw_only=True)
class Wager:
    """One wager of a game: the cards that it looks at, the decisions on it, and how its bets are paid."""

    id: str
    name: str
    unit: str = "wager"  # what the initial wager is called
    for_one: bool  # whether the rule file's bare pays include the stake
    currency: str
    stake: Fraction | None  # the initial wager in money, where that is known; without one, no cap is reached

    hand: View  # what its schedules are read by
    lines: tuple[Line, ...] = ()  # where the player has several hands: each of them, starting with `hand`
    dealer: View | None = None  # the dealer's hand, where the two are compared
    qualifier: Threshold | None = None  # the dealer's weakest qualifying hand

    streets: tuple[Street, ...] = ()
    move: Move | None = None  # where the one street is a choice of cards, and not of a bet
    larger_on_a_tie: bool = False  # which of two actions of equal value the optimal player takes
    strategies: Mapping[str, tuple[PlayRule, ...]] = field(default_factory=dict)

    bets: tuple[Bet, ...]
    paytables: Mapping[str, Schedule[Award]]
    bonuses: Mapping[str, Schedule[Pay]] = field(default_factory=dict)  # by role; the same under every paytable
    limits: Mapping[str, Schedule[Fraction]] = field(default_factory=dict)  # by role; see Street.up_to
    commission: Fraction = Fraction(0)  # the share of each win that the house keeps
    caps: Caps = field(default_factory=Caps)
    jackpot: Jackpot | None = None
    envy: Envy | None = None

    layout: Layout
    readings: tuple[Reading, ...]
    note: Note = field(default=Note(), compare=False)
    paytable_notes: Mapping[str, Note] = field(default_factory=dict, compare=False)
    descriptions: Mapping[str, str] = field(default_factory=dict, compare=False)  # of its own hands, by their names
    inherited: Mapping[str, Sequence[str]] = field(default_factory=dict, compare=False)  # rows, by their table
    is_optional: bool = field(default=False, compare=False)
    cautions: tuple[str, ...] = ()  # what was read in a way that its author may not have meant
    sources: Mapping[str, str] = field(compare=False)  # the file or flag that set each key, and under "" the rest

    @property
    def title(self) -> str:
        """Gives its name, with its id where that says something else."""
        return self.name if squashed(self.name) == squashed(self.id) else f"{self.name} ({self.id})"

    @property
    def deck(self) -> Deck:
        return self.hand.deck

    @property
    def hands(self) -> tuple[View, ...]:
        return tuple(line.view for line in self.lines) or (self.hand,)

    @property
    def players_cards(self) -> View:
        """Gives all the cards that the player's hands are made from. With several hands, it is not one to rank."""
        if not self.lines:
            return self.hand
        piles = {pile for hand in self.hands for pile in hand.piles}
        return replace(self.hand, piles=tuple(sorted(piles, key=lambda pile: pile.places)))

    def key(self, *parts: str) -> KeyPath:
        return ("wagers", self.id, *parts)

    def error(self, message: str, *parts: str) -> RuleError:
        """Makes an error that names one of the wager's keys, and the file or flag that set it."""
        name = parts[0] if parts else ""
        source = self.sources.get(name, self.sources[""])
        return RuleError(f"{source}: {dotted(self.key(*parts))}: {message}")

    def is_stated(self, topic: str) -> bool:
        """Says whether the game's rules settle a topic."""
        return all(each.note.basis == RULE for each in self.readings if each.topic == topic)

    def readings_on(self, basis: str) -> list[Reading]:
        return [each for each in self.readings if each.note.basis == basis]

    def note_on(self, paytable: str) -> Note:
        return self.paytable_notes.get(paytable, Note())

    def tables(self, paytable: Schedule[Award]) -> dict[str, Rows]:
        """Gives the rows of every schedule that it reads, by role."""
        schedules = {PAYTABLE: paytable, **self.bonuses, **self.limits}
        return {role: schedule.rows for role, schedule in schedules.items()}

    def without_a_row(self, role: str) -> Pay:
        """Gives what a hand is paid when it takes no row of a schedule."""
        if_no_bet_reads_it = PUSHES if self.dealer else LOSES
        return next(self._pays_without_a_row(role), if_no_bet_reads_it)

    def _pays_without_a_row(self, role: str) -> Iterator[Pay]:
        """Yields that pay for each line that reads the schedule. Each bet's win comes first."""
        dues = (due for bet in self.bets for due in bet.settlement)
        return (due.otherwise for due in dues if isinstance(due, ByHand) and due.role == role)

    @property
    def pays_hands_with_no_row(self) -> bool:
        """Says whether every line that reads the paytable gives such a hand one pay, which a row could state.

        It is false where such a hand loses, and where a bet that is paid win or lose treats it in two ways.
        """
        return len(set(self._pays_without_a_row(PAYTABLE))) <= 1 and self.without_a_row(PAYTABLE) != LOSES

    def money(self, amount: Fraction) -> str:
        return money(amount, self.currency)

    def award_in_words(self, award: Award, role: str = PAYTABLE) -> str:
        if isinstance(award, Odds):
            return award.words(self.for_one and role == PAYTABLE)
        if isinstance(award, Money):
            return self.money(award.amount)
        return award.words(self.currency)

    def pays_in_money(self, paytable: str) -> list[Money]:
        dues = [due for bet in self.bets for due in bet.settlement]
        with_no_row = [due.otherwise if isinstance(due, ByHand) else due for due in dues]
        awards: list[Award | None] = [*with_no_row, *self.paytables[paytable].values.values()]
        for bonus in self.bonuses.values():
            awards += bonus.values.values()
        return [award for award in awards if isinstance(award, Money)]

    def rests_on_the_stake(self, paytable: str) -> bool:
        """Says whether a cap or a pay in money makes the return differ from one stake to another."""
        return self.caps.any or bool(self.pays_in_money(paytable))

    def check_the_stake_is_known(self, paytable: str) -> None:
        """Refuses a pay in money when there is no stake, so that the refusal comes before any counting."""
        for pay in self.pays_in_money(paytable):
            self.in_initial_wagers(pay)

    def in_initial_wagers(self, pay: Money) -> Fraction:
        if self.stake is None:
            raise OptionError(
                f"stake: {self.id} has a pay of {self.money(pay.amount)}, so its return rests on the stake. "
                f"Set {dotted(self.key('stake'))} in the rule file, or give --stake on the command line"
            )
        return pay.amount / self.stake

    def as_odds(self, pay: Pay, role: str = PAYTABLE) -> Fraction:
        """Gives net odds for comparing pays. A sum of money counts as the odds that win it on the largest stake."""
        if isinstance(pay, Odds):
            return pay.net
        paid_by_hand = [bet for bet in self.bets if role in bet.settlement.roles]
        staked = sum(map(self._largest_size, paid_by_hand)) or 1
        odds = self.in_initial_wagers(pay) / staked
        return odds - 1 if pay.for_one else odds

    def _largest_size(self, bet: Bet) -> Fraction:
        if bet.street is None:
            return bet.units
        street = self.streets[bet.street]
        return max(self.limits[street.up_to].values.values()) if street.up_to else street.sizes[-1]

    def at_stake(self, stake: Fraction | None) -> "Wager":
        """Gives the same wager at another stake. A progressive takes only the stakes that its rules list."""
        if stake is None or stake == self.stake or (self.jackpot and stake not in self.jackpot.stakes):
            return self
        jackpot = replace(self.jackpot, stake=stake) if self.jackpot else None
        staked = replace(self, stake=stake, jackpot=jackpot)
        paytables = {name: self._paytable_at(paytable, staked) for name, paytable in self.paytables.items()}
        return replace(staked, paytables=paytables)

    def _paytable_at(self, paytable: Schedule[Award], staked: "Wager") -> Schedule[Award]:
        if self.jackpot and staked.stake:
            prizes = {
                row: self.jackpot.at_stake(award, staked.stake) if isinstance(award, Prize) else award
                for row, award in paytable.values.items()
            }
            return replace(paytable, values=prizes)
        if paytable.rows.named:  # the stake decides whether a sum of money is worth more than odds
            return in_order_of_worth(paytable, lambda award: 0 if isinstance(award, Prize) else staked.as_odds(award))
        return paytable

    def is_over(self, history: History) -> bool:
        """Says whether the player has no more decisions to make."""
        if len(history) == len(self.streets) or has_folded(history):
            return True
        if not history or not history[-1].size:
            return False
        return self.streets[len(history) - 1].ends_the_betting

    def street_reached(self, history: History) -> int:
        """Gives the street of the next decision, or that of the last one if the betting is over. The first is 0."""
        return len(history) - 1 if self.is_over(history) else len(history)

    @property
    def dealer_can_miss(self) -> bool:
        """Says whether any dealer hand fails to qualify."""
        return bool(self.dealer and self.qualifier and not self.qualifier.takes_any_hand(self.dealer.cards))

    @property
    def dealer_hands(self) -> int:
        """Counts the hands that the dealer can still have, once all the player's cards and any upcards are seen."""
        if not self.dealer:
            return 1
        hidden = self.dealer.cards_of(DEALER) - self.upcards
        return comb(self.deck.size - self.hand.cards - self.upcards, hidden)

    @property
    def piles(self) -> set[Pile]:
        """Gives all the piles that the wager can rest on."""
        piles = {pile for paytable in self.paytables.values() for pile in piles_read(self.hand, paytable.rows)}
        piles.update(pile for line in self.lines for pile in line.view.piles)
        piles.update(self.stub)
        return piles.union(self.dealer.piles) if self.dealer else piles

    @property
    def stub(self) -> tuple[Pile, ...]:
        """Gives the cards that the player may draw."""
        return self.move.stub if isinstance(self.move, Draw) else ()

    @property
    def has_later_bets(self) -> bool:
        return any(street.sizes for street in self.streets)

    @property
    def rests_on_shared_cards(self) -> bool:
        """Says whether the seats at one table win and lose it together, to some degree."""
        return any(pile.holder != PLAYER for pile in self.piles.difference(self.stub))

    @property
    def upcards(self) -> int:
        """Counts the dealer's own cards that the player sees."""
        return sum(pile.cards for pile in self.piles if pile.is_an_upcard) if self.dealer else 0

    @property
    def shares_a_board(self) -> bool:
        return self.dealer is not None and bool(set(self.hand.piles) & set(self.dealer.piles))

    @property
    def compares_when_missed(self) -> bool:
        """Says whether any bet still rests on the better hand when the dealer does not qualify."""
        return self.dealer is not None and any(bet.settlement.dealer_misses is None for bet in self.bets)

    @property
    def showdowns(self) -> tuple[Showdown, ...]:
        """Lists the ways in which a showdown can end that its bets tell apart."""
        return SHOWDOWNS if self.compares_when_missed else SHOWDOWNS_IF_QUALIFIED

    @property
    def can_fold(self) -> bool:
        return any(street.decline.folds for street in self.streets)

    @property
    def follows_the_main_wager(self) -> bool:
        """Says whether it has no decision of its own, and yet a fold settles it."""
        return not self.streets and any(bet.settlement.fold is not None for bet in self.bets)


@dataclass(frozen=True)
class Game:
    """A loaded game. Pass it wherever a game's name or path is taken."""

    name: str
    cards: int  # dealt to the player
    piles: tuple[Pile, ...] = field(repr=False)  # in the order of dealing
    wagers: Mapping[str, Wager] = field(repr=False)
    rules: Mapping[str, Any] = field(repr=False)  # resolved: nothing inherited or left to a default
    notes: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)  # see rulefile/notes.py
    stated_currency: str | None = field(default=None, repr=False)  # by a key, or by the sign of an amount
    sheet: SheetSettings = field(default_factory=SheetSettings, repr=False, compare=False)

    @property
    def currency(self) -> str:
        return self.stated_currency or USUAL_CURRENCY

    @property
    def deck(self) -> Deck:
        return next(iter(self.wagers.values())).deck

    @property
    def main(self) -> Wager | None:
        """Gives the one wager on which the player makes decisions, if there is one."""
        return next((wager for wager in self.wagers.values() if wager.streets), None)

    @property
    def rules_and_notes(self) -> dict[str, Any]:
        """Gives the rules together with their notes, as a rule file would have them."""
        wagers = {name: own | self.notes.get(name, {}) for name, own in self.rules["wagers"].items()}
        currency = {"currency": self.stated_currency} if self.stated_currency else {}
        return {**self.rules, **currency, "wagers": wagers}

    @property
    def sha256(self) -> str:
        return sha256_of(self.rules)

    def wager(self, wager_id: str) -> Wager:
        if not isinstance(wager_id, str) or wager_id not in self.wagers:
            raise OptionError(unknown("wager", wager_id, self.wagers))
        return self.wagers[wager_id]

    def tables(self, wager_id: Choice = None, paytable: Choice = None) -> list[tuple[Wager, str]]:
        """Lists each wager and paytable that the selection names, in the game's order. No name may go unused."""
        wager_ids = [self.wager(each).id for each in names_in(wager_id)]
        table_ids = [str(each) for each in names_in(paytable)]
        wagers = [wager for wager in self.wagers.values() if not wager_ids or wager.id in wager_ids]
        offered = [(wager, table) for wager in wagers for table in wager.paytables]
        chosen = [(wager, table) for wager, table in offered if not table_ids or table in table_ids]
        known_tables = dict.fromkeys(table for _, table in offered)
        if missing := [name for name in table_ids if name not in known_tables]:
            raise OptionError(unknown("paytable", missing[0], known_tables))
        chosen_wagers = {wager.id for wager, _ in chosen}
        if unused := [name for name in wager_ids if name not in chosen_wagers]:
            raise OptionError(f"the wager {unused[0]} has no paytable {' or '.join(table_ids)}")
        return chosen


def names_in(choice: Choice) -> list[Any]:
    """Lists the names in a choice, once each."""
    if choice is None:
        return []
    if isinstance(choice, list | tuple):
        return list(dict.fromkeys(map(str, choice)))
    return [choice]


def sha256_of(rules: Mapping[str, Any], as_text: Callable[[object], str] | None = None) -> str:
    """Hashes a game's rules. `as_text` writes any value that JSON cannot, which rules from a stored file may hold."""
    canonical = json.dumps(rules, sort_keys=True, separators=(",", ":"), default=as_text)
    return hashlib.sha256(canonical.encode()).hexdigest()
