"""Reads a progressive wager, and refuses set-ups whose long run cannot be solved exactly."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from feltmath.rules.amounts import read_number, read_positive, read_rate, spell, spell_rate, stored
from feltmath.rules.bonus import BONUS_KEYS, OWN_HAND, read_bonus
from feltmath.rules.cards import SUITS
from feltmath.rules.model import HOUSE, Key, Meter, Prize, Prizes, Progressive
from feltmath.rules.section import REQUIRED, Section, one_of, read_switch, whole_number
from feltmath.rules.wager import hand_rows, read_paytables

KEYS = ["stake", "meters", "round_up_to", "fixed_prizes_from", "replacement_resets", "seats"]
MOST_METERS = 20
MOST_SEATS = 7
LONGEST_ROUNDING_CYCLE = 20_000
UNSOLVED = "feltmath cannot solve exactly"


def read_progressive(section: Section, cards: int) -> Progressive:
    section.allow(BONUS_KEYS + KEYS)
    common = read_bonus(section, cards, "for 1")
    assumed: list[tuple[Key, str]] = []

    def take_input(within: Section, name: str, read: Callable[[Any], Fraction], default: Any = REQUIRED) -> Fraction:
        """`{ assumed = 1 }` marks a value that the game's rules do not give. Setting it clears the mark."""
        store, show = (spell_rate, spell_rate) if read is read_rate else (stored, lambda value: spell(value, True))
        if not isinstance(within.table.get(name), Mapping):
            return within.take(name, read, default, store)
        marked = within.section(name)
        marked.allow(["assumed"])
        value = marked.take("assumed", read, store=store)
        assumed.append((marked.key, show(value)))
        return value

    def read_meter(meter: Section) -> Meter:
        meter.allow(["seed", "increment", "reserve"])
        if meter.key[-1] == HOUSE or not f"meter_{meter.key[-1]}".isidentifier():
            raise meter.error(f'a meter\'s name is letters, digits and underscores, and not "{HOUSE}"')
        return Meter(
            meter.key[-1],
            take_input(meter, "seed", read_number),
            take_input(meter, "increment", read_rate),
            take_input(meter, "reserve", read_rate, 0),
        )

    stake = take_input(section, "stake", read_positive)
    listed = section.section("meters")
    meters = {meter: read_meter(listed.section(meter)) for meter in listed.ids(MOST_METERS)}
    wager = Progressive(
        **common,
        stake=stake,
        meters=meters,
        round_up_to=section.take("round_up_to", read_number, 0),
        fixed_prizes_from=section.take("fixed_prizes_from", one_of([HOUSE, *meters], "meter"), HOUSE),
        replacement_resets=section.take("replacement_resets", read_switch, True),
        seats=section.take("seats", whole_number(1, MOST_SEATS), 1),
        paytables=read_paytables(section, lambda table: _read_prizes(table, common, list(meters))),
        assumed=tuple(assumed),
    )
    taken = sum(meter.increment + meter.reserve for meter in meters.values())
    if taken > 1:
        raise section.error(
            f"the increment and reserve rates add up to {spell_rate(Fraction(taken))}, above 100%", "meters"
        )
    for table, prizes in wager.paytables.items():
        for meter in meters.values():
            _check_meter(section, wager, meter, table)
        if wager.seats > 1 and not seat_row(wager, prizes):
            message = f"{UNSOLVED} several seats unless one five-card royal flush row alone takes a whole meter"
            raise section.error(message, "seats")
    return wager


def seat_row(wager: Progressive, prizes: Prizes) -> str | None:
    """The row that several seats can hit in one deal. Its four hands, one a suit, share no card."""
    best = wager.ranking.categories[-1]
    prize = prizes.get(best.name, {}).get(None)
    one_per_suit = not wager.ranking.by_length and wager.cards == len(best.sets) == 5 and wager.uses == OWN_HAND
    return best.name if one_per_suit and prize and prize == Prize(meter=prize.meter) else None


def _read_prizes(table: Section, common: dict[str, Any], meters: list[str]) -> Prizes:
    ranking, cards = common["ranking"], common["cards"]
    prizes: dict[str, dict[str | None, Prize]] = {}
    for row in hand_rows(table, ranking, cards):
        if not isinstance(table.table[row], Mapping):
            prizes[row] = {None: Prize(table.take(row, read_number))}
            continue
        prize = table.section(row)
        prize.allow(["amount", "meter", "share", "or_meter"])
        if set(prize.table) not in ({"amount"}, {"meter"}, {"meter", "share"}, {"amount", "or_meter"}):
            raise prize.error("expected an amount, a meter with or without a share, or an amount with or_meter")
        amounts = _by_suit(prize, "amount", read_number)
        named = _by_suit(prize, "meter" if "meter" in prize.table else "or_meter", one_of(meters, "meter"))
        share = prize.take("share", read_rate, 1, spell_rate) if "meter" in prize.table else Fraction(1)
        if share == 0:
            raise prize.error("must be above 0", "share")
        suits = [None] if {*amounts, *named} == {None} else list(reversed(SUITS))
        if suits != [None] and not ranking.has_one_suit(row, cards):
            raise prize.error(f"cannot pay by suit: a {row} of {cards} cards need not belong to exactly one suit")
        prizes[row] = {
            suit: Prize(amounts.get(suit, amounts.get(None)), named.get(suit, named.get(None)), share) for suit in suits
        }
    return prizes


def _by_suit(prize: Section, name: str, read: Callable[[Any], Any]) -> dict[Any, Any]:
    if not isinstance(prize.table.get(name), Mapping):
        return {None: prize.optional(name, read)}
    suits = prize.section(name)
    suits.allow(SUITS, "suit")
    return {suit: suits.take(suit, read) for suit in reversed(SUITS)}


def _check_meter(section: Section, wager: Progressive, meter: Meter, table: str) -> None:
    every_prize = [prize for row in wager.paytables[table].values() for prize in row.values()]
    prizes = [prize for prize in every_prize if prize.meter == meter.id]
    replaces = any(prize.amount is not None for prize in prizes)
    shared = any(prize.share < 1 for prize in prizes)
    funds = wager.fixed_prizes_from == meter.id
    if not prizes:
        raise section.error(f"no hand can win it in paytable {table}", "meters", meter.id)
    if all(prize.amount is not None for prize in prizes) and not (wager.replacement_resets and meter.increment):
        raise section.error(f"no hand ever resets it in paytable {table}", "meters", meter.id)
    if replaces and shared:
        raise section.error(f"{UNSOLVED} a meter that both pays shares and replaces a fixed prize", "meters", meter.id)
    if funds and any(prize.replaceable for prize in every_prize):
        raise section.error(
            f"{UNSOLVED} a meter that funds fixed prizes which a meter can replace", "fixed_prizes_from"
        )
    if unit := wager.round_up_to:
        if shared:
            raise section.error(f"{UNSOLVED} the rounding of a meter that pays shares", "round_up_to")
        if funds and any((prize.amount or 0) % unit for prize in every_prize):
            raise section.error(f"{UNSOLVED} the rounding of a meter that funds prizes in odd amounts", "round_up_to")
        if (cycle := (wager.stake * meter.increment / unit).denominator) > LONGEST_ROUNDING_CYCLE:
            message = f"its rounding repeats every {cycle:,} wagers; the limit is {LONGEST_ROUNDING_CYCLE:,}"
            raise section.error(message, "meters", meter.id, "increment")
