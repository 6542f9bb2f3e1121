"""The keys and readings that several kinds of wager share."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache, partial
from math import inf
from typing import Any, TypeVar

from feltmath.errors import OptionError, RuleError
from feltmath.model.amounts import is_money, money, read_number, read_pay, spell, stored
from feltmath.model.bets import Caps, Money, Odds, Pay
from feltmath.model.cards import ACE, face_name
from feltmath.model.clauses import Clause, atoms_in, is_only_natural_or_wild, views_in
from feltmath.model.deal import Pile, View
from feltmath.model.game import Reading
from feltmath.model.phrases import Phrase, read_phrase
from feltmath.model.rankings import DEFAULT, NO_WHEEL, Ranking, check_size
from feltmath.model.schedules import Rows, Schedule, in_order, in_order_of_worth
from feltmath.model.thresholds import Threshold, read_threshold
from feltmath.rulefile.implied_hands import ImpliedHand, implied_hand
from feltmath.rulefile.keys import MAX_ROWS
from feltmath.rulefile.mistakes import Mistake
from feltmath.rulefile.named_hands import read_named_hands
from feltmath.rulefile.section import Section
from feltmath.rulefile.setting import Setting

ONLY_A_CONVENTION = "No effect. This only says how the figures are stated."

Table = TypeVar("Table")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Basics:
    """What must be known of a wager before its paytables can be read."""

    name: str
    hand: View
    for_one: bool
    own_hands: Mapping[str, Clause]
    stake: Fraction | None = field(default=None, kw_only=True)  # by which a pay in money is compared with odds


def read_basics(section: Section, piles: tuple[Pile, ...]) -> Basics:
    """Reads the basics of a main wager, whose hand is made of these piles."""
    name = section.value("name", default=section.key[-1])
    ranking = section.ranking()
    try:
        check_size(ranking, sum(pile.cards for pile in piles))
    except OptionError as error:
        raise section.error(f"{error}; see cards", "ranking") from None
    hand = View(piles, ranking, read_ace_low(section, ranking))
    stake = read_money(replace(section, resolved={}), "stake")  # it has a later place among the resolved rules
    return Basics(name, hand, read_for_one(section), _own_hands_of_a_main_wager(section, hand), stake=stake)


def _own_hands_of_a_main_wager(section: Section, hand: View) -> dict[str, Clause]:
    listed = section.section("hands", required=False)
    own_hands = read_named_hands(listed, Setting(hand.piles, main=None), hand)
    listed.stop_at_any_mistake()  # or each row that names such a hand would be reported too
    for name, clause in own_hands.items():
        if any(set(view.every_pile) != set(hand.piles) for atom in atoms_in(clause) for view in views_in(atom)):
            raise listed.error("a main wager's hands can look only at the player's whole hand", name)
    return own_hands


def read_ace_low(section: Section, ranking: Ranking) -> bool:
    if ranking.has_ace_switch:
        return bool(section.value("ace_low"))
    if "ace_low" in section.table:
        raise section.error(f"does not apply to the {ranking.name} ranking", "ace_low")
    return True


def unused_hands(section: Section, basics: Basics) -> tuple[str, ...]:
    """Gives a caution for each of the wager's own hands that no table names. Call it after those have been read."""

    def names_in(value: object) -> set[str]:
        return set(value).union(*map(names_in, value.values())) if isinstance(value, Mapping) else set()

    named = names_in({key: section.resolved.get(key) for key in ("paytables", "ante_bonus", "max_play", "settle")})
    return tuple(f"No paytable has a row for the hand {each!r}." for each in basics.own_hands if each not in named)


def two_rows_reading(schedules: Iterable[Schedule[Any]], has_meters: bool = False) -> Iterator[Reading]:
    clauses = [clause for schedule in schedules for _, clause in schedule.rows.named]
    if any(map(is_only_natural_or_wild, clauses)):
        answer = "A hand is natural if it uses no card as a wild card. A wild card that stands for itself is natural."
        yield Reading("natural", "When is a hand natural, and not wild?", answer)
    if clauses:
        answer = "A deal that fits two rows of the paytable is paid for the one that pays more."
        if has_meters:
            answer += " A share of a meter counts as more than any fixed prize, and shares are compared at the seeds."
        yield Reading("two_rows", "A deal that fits two rows?", answer)


def read_for_one(section: Section) -> bool:
    return bool(section.value("pays") == "for 1")


def sources_of(section: Section) -> dict[str, str]:
    """Gives the file or flag that set each of a wager's keys, and under "" the one that set the rest."""
    source_of = section.mistakes.source_of
    by_key = {name: source_of((*section.key, name)) for name in section.table}
    return {"": source_of(section.key), **by_key}


def read_caps(section: Section) -> Caps:
    return Caps(read_money(section, "max_payout"), read_money(section, "max_total_payout"))


def read_money(section: Section, name: str) -> Fraction | None:
    """Reads a sum that may be left out. No other wager's rules rest on it, so a mistake here need not hide theirs."""
    amount: Fraction | None = section.attempt(lambda: section.optional_value(name), fallback=None)
    return amount


def read_paytables(section: Section, read: Callable[[Section], Table]) -> dict[str, Table]:
    """Reads each of a wager's paytables. One that has a mistake is noted, and left out."""
    paytables = section.section("paytables")
    return paytables.read_each(lambda name: read(paytables.section(name)))


def read_rows(section: Section, hand: View, own_hands: Container[str] = ()) -> tuple[Rows, list[str]]:
    """Gives the rows that a table names, and the key of each. Any default and own hands are left to the caller.

    A name that cannot be read is noted as a mistake, and left out.
    """
    names = tuple(key for key in section.table if key not in own_hands)
    if len(names) > MAX_ROWS:
        raise section.error(f"has {len(names):,} rows; the limit is {MAX_ROWS}")
    rows, keys, faults = _rows_named(names, hand.ranking, hand.cards)
    for key, fault in faults.items():
        section.mistakes.add(section.error(fault, key))
    return rows, keys


@lru_cache(maxsize=64)
def _rows_named(names: tuple[str, ...], ranking: Ranking, cards: int) -> tuple[Rows, list[str], dict[str, str]]:
    """Gives the rows that some keys name, the key of each row, and what is wrong with each key that names none.

    The answer is cached, because a wager's many paytables mostly name the same hands.
    """
    keys: dict[Phrase, str] = {}
    meanings: dict[tuple[object, ...], str] = {}
    faults = {}
    for key in names:
        if key == DEFAULT:
            continue
        try:
            phrase = read_phrase(key, ranking, cards)
        except RuleError as error:
            faults[key] = str(error)
            continue
        meaning = phrase.hands.weakest, phrase.hands.beyond, phrase.or_better, phrase.suit
        if meaning in meanings:
            faults[key] = f"is the same row as {meanings[meaning]!r}; keep one"
        else:
            meanings[meaning] = key
            keys[phrase] = key
    phrases = in_order(keys)
    return Rows(ranking, phrases, DEFAULT in names), [keys[phrase] for phrase in phrases], faults


def refuse_default(section: Section) -> None:
    if DEFAULT in section.table:
        raise section.error('this table takes no default; a row such as "pair or better" covers many hands', DEFAULT)


def read_schedule(
    section: Section, basics: Basics, take: Callable[[str], Value], worth: Callable[[Value], Any]
) -> Schedule[Value]:
    """Reads a table that gives a value for each hand. `take` reads the value under one key."""
    own_hands = own_hands_in(section, basics)
    rows, keys = read_rows(section, basics.hand, own_hands)
    row_names = {key: phrase.name for phrase, key in zip(rows.phrases, keys, strict=True)}
    row_names |= {key: key for key in section.table if key == DEFAULT or key in own_hands}
    values = {}
    for key, row in row_names.items():
        try:
            values[row] = take(key)
        except Mistake as mistake:
            section.mistakes.add(mistake)
    section.stop_at_any_mistake()
    return with_own_hands(section, basics, Schedule(rows, values), worth)


def own_hands_in(table: Section, basics: Basics) -> dict[str, Clause]:
    """Gives the rows of a table that are not phrases: the wager's own hands, and then those that a name implies."""
    own_hands = {name: clause for name, clause in sorted(basics.own_hands.items()) if name in table.table}
    implied: dict[str, ImpliedHand] = {}
    for key in table.table:
        if key not in own_hands and (hand := table.checked(key, partial(implied_hand, key, basics.hand))):
            if same := [other for other in implied if implied[other] == hand]:
                raise table.error(f"is the same row as {same[0]!r}; keep one", key)
            implied[key] = hand

    def best_first(key: str) -> tuple[float, str]:
        narrowed = implied[key].narrows
        return -narrowed.hands.weakest if narrowed else -inf, key

    return own_hands | {key: implied[key].clause for key in sorted(implied, key=best_first)}


def read_qualifier(section: Section, hand: View) -> Threshold:
    def read(text: object) -> Threshold:
        return read_threshold(text, hand.ranking, hand.cards)

    return section.attempt(lambda: section.take("dealer_qualifies", read), fallback=read("any"))


def row_called(name: str, hand: View, own_hands: Container[str] = ()) -> str:
    """Gives the name that reports use for a row, from any way of writing it."""
    try:
        return (
            name if name in own_hands or implied_hand(name, hand) else read_phrase(name, hand.ranking, hand.cards).name
        )
    except RuleError:
        return name


def with_own_hands(
    table: Section, basics: Basics, schedule: Schedule[Value], worth: Callable[[Value], Any]
) -> Schedule[Value]:
    """Adds to a schedule's rows those that are not phrases, and sorts the rows by `worth`."""
    named = own_hands_in(table, basics)
    if not named:
        return schedule
    for name in named.keys() - basics.own_hands.keys():
        implied = implied_hand(name, basics.hand)
        wider = implied.narrows.name if implied and implied.narrows else name
        if wider != name and wider in schedule.values and worth(schedule.values[name]) < worth(schedule.values[wider]):
            raise table.error(f"gets less than {wider!r}, which these hands fit too; narrow that row as well", name)
    return in_order_of_worth(Schedule(replace(schedule.rows, named=tuple(named.items())), schedule.values), worth)


def take_pay(section: Section, key: str, for_one: bool, default: object = None) -> Pay:
    """Reads a pay. One that has a currency's sign is that much money."""
    if is_money(section.table.get(key)):
        return Money(section.take(key, read_number, store=lambda amount: section.currency + spell(amount)), for_one)
    net = section.take(key, lambda pay: read_pay(pay, for_one), default, store=lambda net: stored_pay(net, for_one))
    return Odds(net)


def read_pays(section: Section, basics: Basics, take: Callable[[str], Pay]) -> Schedule[Pay]:
    def worth(pay: Pay) -> Fraction:
        """`Wager.at_stake` puts a paytable's rows in order again for any other stake."""
        if isinstance(pay, Odds):
            return pay.net
        odds = pay.amount / basics.stake if basics.stake else pay.amount
        return odds - 1 if pay.for_one else odds

    return read_schedule(section, basics, take, worth)


def read_wins(section: Section, basics: Basics, for_one: bool) -> Schedule[Pay]:
    """Reads a table that is looked at only when a bet wins."""
    pays = read_pays(section, basics, lambda key: take_pay(section, key, for_one))
    for row, pay in pays.values.items():
        check_is_a_win(section, row, pay)
    return pays


def check_is_a_win(section: Section, key: str, pay: Pay) -> None:
    if isinstance(pay, Odds) and pay.net < 0:
        raise section.error("pays back less than the wager, on a win", key)


def read_wins_or_loses(section: Section, basics: Basics) -> Schedule[Pay]:
    """Reads a paytable under which a hand with no row loses."""
    refuse_default(section)
    return read_pays(section, basics, lambda key: take_pay(section, key, basics.for_one))


def stored_pay(net: Fraction, for_one: bool) -> int | str:
    """Gives a pay as the resolved rules keep it. A number cannot be negative there, so a loss is written "for 1"."""
    written = net + 1 if for_one else net
    return stored(written) if written >= 0 else f"{stored(net + 1)} for 1"


def switch(section: Section, question: str, key: str, answers: Mapping[object, str], chosen: object) -> Reading:
    """Makes the reading for a key that has two values. `answers` has the words for each."""
    other = next(value for value in answers if value != chosen)
    return Reading(key, question, answers[chosen], key, answers[other], {(*section.key, key): other})


def hand_readings(section: Section, hand: View) -> Iterator[Reading]:
    if hand.ranking.has_ace_switch:
        answers: dict[object, str] = {
            True: "In a straight flush the ace is high, or low as in A-2-3. K-A-2 is not a run.",
            False: "In a straight flush the ace is high only.",
        }
        yield switch(section, "Is the ace also low in a straight flush?", "ace_low", answers, hand.ace_low)
        answer = "A hand that holds two straight flushes is paid for the longer one only."
        yield Reading("two_straight_flushes", "Two straight flushes in one hand?", answer)
    elif hand.ranking.by_length:
        answer = "If two suits in a hand are equally long, the one with the higher ranks plays."
        yield Reading("equal_suits", "Two suits of equal length?", answer)
    else:
        yield from _straight_readings(hand.ranking)
    if hand.deck.wilds:
        answer = (
            "A hand made with wild cards ties the same hand made without them. In a flush, a wild card is the highest "
            "card that the flush lacks."
        )
        yield Reading("wild_cards", "How does a hand with wild cards rank?", answer)


def _straight_readings(ranking: Ranking) -> Iterator[Reading]:
    faces, length = ranking.deck.faces, ranking.cards[0]
    if not any(category.run for category in ranking.categories):
        return
    low_cards = range(faces[0], faces[0] + length - 1)
    if {ACE, *low_cards} < set(faces):
        run = "-".join(map(face_name, [ACE, *low_cards]))
        answer = f"{run} is not a straight." if ranking.wheel == NO_WHEEL else f"{run} is the {ranking.wheel} straight."
        if ranking.wraps:
            answer += " A straight may also turn the corner, and those that do rank lowest, by the card that ends them."
        yield Reading("low_straight", f"Is {run} a straight?", answer)
    if len(faces) < faces[-1] - faces[0] + 1:
        answer = "A straight cannot pass over a rank that the deck lacks."
        yield Reading("missing_ranks", "Can a straight pass over a rank that the deck lacks?", answer)


def read_larger_on_a_tie(section: Section) -> bool:
    return section.attempt(lambda: section.value("equal_actions"), fallback=None) == "larger"


def tie_reading(section: Section, larger_on_a_tie: bool) -> Reading:
    answers: dict[object, str] = {
        size: f"Where two actions have equal value, the player makes the {size} wager."
        for size in ("smaller", "larger")
    }
    chosen = "larger" if larger_on_a_tie else "smaller"
    return switch(section, "Two actions of equal value?", "equal_actions", answers, chosen)


def money_readings(section: Section, several_bets: bool = False) -> Iterator[Reading]:
    """Gives the reading on pays in money, if there are any. Call it after the wager's pays have been read."""
    rules = section.resolved
    if any(holds_money(rules.get(key)) for key in ("paytables", "ante_bonus", "other_wins", "settle")):
        once = " A hand wins it once, however many bets are out." if several_bets else ""
        answer = f"A pay that is written as money is that much money at any stake.{once}"
        yield Reading("money_pays", "A pay that is written as money?", answer)


def holds_money(value: object) -> bool:
    """Says whether a resolved value is money, or is a table with money anywhere in it."""
    return any(map(holds_money, value.values())) if isinstance(value, Mapping) else is_money(value)


def cap_readings(caps: Caps, currency: str) -> Iterator[Reading]:
    if caps.each:
        answer = f"No single bet or bonus wins more than {money(caps.each, currency)}. The stake is returned on top."
        yield Reading("max_payout", "What does the payout cap limit?", answer, "max_payout")
    if caps.total:
        answer = f"One hand wins at most {money(caps.total, currency)} on all of this wager's bets together. "
        answer += "Stakes are returned on top, and side bets do not count."
        question = "What does the limit on a hand's total win cover?"
        yield Reading("max_total_payout", question, answer, "max_total_payout")


def sight_reading(seen: str) -> Reading:
    answer = f"The player sees {seen}. No other card is seen, at any seat."
    effect = "A player who sees more can do better."
    return Reading("sees", "What does the optimal player see?", answer, effect=effect).as_an_assumption()
