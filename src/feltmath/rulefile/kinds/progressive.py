"""The `progressive` kind. It refuses set-ups whose long run cannot be solved."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial

from feltmath.model.amounts import in_a_list, is_money, read_number, read_positive, read_rate, spell, spell_rate
from feltmath.model.bets import Prize
from feltmath.model.game import HOUSE, Envy, Jackpot, Meter, Reading, Wager
from feltmath.model.key_paths import KeyPath
from feltmath.model.layouts import ByPaytable
from feltmath.model.phrases import Phrase
from feltmath.model.schedules import Rows, Schedule, in_order
from feltmath.rulefile.kinds import common
from feltmath.rulefile.kinds.envy import check_envy, envy_readings, read_envy
from feltmath.rulefile.kinds.side import read_side_basics
from feltmath.rulefile.named_hands import descriptions_in
from feltmath.rulefile.prizes import PrizeReader
from feltmath.rulefile.section import Section
from feltmath.rulefile.setting import Setting
from feltmath.rulefile.shapes import DROP
from feltmath.rulefile.values import one_of

UNSOLVED = "feltmath cannot solve exactly"

Prizes = Schedule[Prize]


def read_progressive(section: Section, setting: Setting) -> Wager:
    basics = read_side_basics(section, setting)
    jackpot = _read_jackpot(section)
    envy = read_envy(section, basics, setting, jackpot.seats)
    paytables = common.read_paytables(section, lambda table: _read_prizes(table, basics, jackpot))
    section.stop_at_any_mistake()
    taken = sum((meter.increment + meter.reserve for meter in jackpot.meters.values()), Fraction())
    if taken > 1:
        raise section.error(f"the increment and reserve rates add up to {spell_rate(taken)}, above 100%", "meters")
    for table, prizes in paytables.items():
        for meter in jackpot.meters.values():
            _check_meter(section, jackpot, meter, table, list(prizes.values.values()))
    check_envy(section, envy, paytables)
    return Wager(
        id=section.key[-1],
        name=basics.name,
        for_one=basics.for_one,
        currency=section.currency,
        stake=jackpot.stake,
        hand=basics.hand,
        bets=(basics.bet,),
        paytables=paytables,
        jackpot=jackpot,
        envy=envy,
        layout=ByPaytable(),
        readings=(
            *basics.readings,
            *common.two_rows_reading(paytables.values(), has_meters=True),
            *_readings(section, jackpot, envy, paytables),
        ),
        cautions=common.unused_hands(section, basics),
        descriptions=descriptions_in(section),
        sources=common.sources_of(section),
    )


def _read_jackpot(section: Section) -> Jackpot:
    assumed: list[tuple[KeyPath, str]] = []

    def take_input(within: Section, name: str, is_a_rate: bool = False) -> Fraction:
        """`{ assumed = 1 }` marks a value that the game's rules do not give. Setting it clears the mark."""
        is_assumed = isinstance(within.table.get(name), Mapping)
        holder, key = (within.section(name), "assumed") if is_assumed else (within, name)
        value: Fraction = holder.take(key, read_contribution, store=spell_rate) if is_a_rate else holder.value(key)
        if is_assumed:
            assumed.append((holder.key, spell_rate(value) if is_a_rate else spell(value, grouped=True)))
        return value

    def read_contribution(value: object) -> Fraction:
        """Reads a share of each wager, which may be written as the money that comes off one."""
        return read_rate(read_number(value) / stake if is_money(value) else value)

    def read_meter(meter: Section) -> Meter:
        if meter.key[-1] == HOUSE or not f"meter_{meter.key[-1]}".isidentifier():
            raise meter.error(f'a meter\'s name is letters, digits and underscores, and not "{HOUSE}"')
        if "overflow" in meter.table and "ceiling" not in meter.table:
            raise meter.error("needs a ceiling", "overflow")
        return Meter(
            id=meter.key[-1],
            seed=take_input(meter, "seed"),
            increment=take_input(meter, "increment", is_a_rate=True),
            reserve=take_input(meter, "reserve", is_a_rate=True),
            ceiling=meter.optional_value("ceiling"),
            carries="ceiling" in meter.table and meter.value("overflow") == "carried",
        )

    stake = take_input(section, "stake")
    listed = section.section("meters")
    meters = listed.read_each(lambda meter: read_meter(listed.section(meter)))
    listed.stop_at_any_mistake()
    return Jackpot(
        stake=stake,
        currency=section.currency,
        meters=meters,
        round_up_to=section.value("round_up_to"),
        fixed_prizes_from=section.take("fixed_prizes_from", one_of([HOUSE, *meters], "meter")),
        replacement_resets=section.value("replacement_resets"),
        seats=section.value("seats"),
        assumed=tuple(assumed),
        stakes=_read_stakes(section, stake),
        awards_by_stake=section.optional_value("meter_awards") == "by stake",
    )


def _read_stakes(section: Section, stake: Fraction) -> dict[Fraction, Fraction]:
    listed = section.section("stakes", required="stakes" in section.table)
    stakes = {}
    for name in listed.table:
        share = listed.value(name, store=spell_rate)
        amount = listed.checked(name, partial(read_positive, name))
        stakes[amount] = share
    if not stakes:
        return {stake: Fraction(1)}
    if len(stakes) < len(listed.table) or sum(stakes.values()) != 1 or not all(stakes.values()):
        message = "needs each stake once, with shares of the wagers that are above 0 and add up to 100%"
        raise section.error(message, "stakes")
    if stake not in stakes:
        raise section.error(f"must include the stake that the tables are for, which is {spell(stake)}", "stakes")
    return dict(sorted(stakes.items()))


def _read_prizes(table: Section, basics: common.Basics, jackpot: Jackpot) -> Prizes:
    """Reads one paytable. A prize that differs by suit becomes a row for each suit."""
    common.refuse_default(table)
    hand = basics.hand
    reader = PrizeReader(jackpot, basics.for_one)
    own_hands = common.own_hands_in(table, basics)
    named, keys = common.read_rows(table, hand, own_hands)
    prizes: dict[Phrase, Prize] = {}
    for row, key in zip(named.phrases, keys, strict=True):
        no_prizes: dict[str | None, Prize] = {}
        for suit, prize in table.attempt(partial(reader.by_suit, table, key), fallback=no_prizes).items():
            if suit and row.suit:
                raise table.error("cannot pay by suit, because the row already names one", key)
            if suit and not hand.ranking.has_one_suit(row.hands.category, hand.cards):
                message = f"cannot pay by suit: a {row.name} of {hand.cards} cards need not belong to exactly one suit"
                raise table.error(message, key)
            own = row.in_suit(suit, hand.ranking) if suit else row
            if own in prizes:
                raise table.error(f"gives a second prize for {own.name}", key)
            prizes[own] = prize
    rows = in_order(prizes)
    values = {row.name: prizes[row] for row in rows}
    for name in table.table:
        if name not in own_hands:
            continue
        by_suit = reader.by_suit(table, name)
        if None not in by_suit:
            raise table.error("cannot pay by suit; name a hand for each suit", name)
        values[name] = by_suit[None]

    def worth(prize: Prize) -> tuple[bool, Fraction, Fraction | bool]:
        """Gives a sort key: whether the prize is a share of a meter, then its money at the seed, then a tie-break.

        It cannot rest on a meter's level, or the row that a deal takes would change from one deal to the next.
        """
        if prize.amount is not None:
            return False, prize.amount, prize.replaceable
        return True, prize.share * jackpot.seeds[str(prize.meter)], prize.share

    return common.with_own_hands(table, basics, Schedule(Rows(hand.ranking, rows), values), worth)


def _check_meter(section: Section, jackpot: Jackpot, meter: Meter, table: str, every_prize: list[Prize]) -> None:
    prizes = [prize for prize in every_prize if prize.meter == meter.id]
    if not prizes:
        raise section.error(f"no hand can win it in paytable {table}", "meters", meter.id)
    if all(prize.amount is not None for prize in prizes) and not (jackpot.replacement_resets and meter.increment):
        raise section.error(f"no hand ever resets it in paytable {table}", "meters", meter.id)
    if jackpot.fixed_prizes_from == meter.id and any(prize.replaceable for prize in every_prize):
        message = f"{UNSOLVED} a meter that funds fixed prizes which a meter can replace"
        raise section.error(message, "fixed_prizes_from")
    if jackpot.awards_by_stake and any(prize.replaceable for prize in prizes):
        raise section.error(f"{UNSOLVED} a part of a meter in place of a fixed prize", "meter_awards")
    if meter.ceiling is not None and meter.ceiling <= meter.seed:
        raise section.error("must be above the seed", "meters", meter.id, "ceiling")


def _readings(
    section: Section, jackpot: Jackpot, envy: Envy | None, paytables: Mapping[str, Prizes]
) -> Iterator[Reading]:
    prizes = [prize for table in paytables.values() for prize in table.values.values()]
    yield from _funding_readings(section, jackpot, prizes)
    yield from _replacement_readings(section, jackpot)
    if any(meter.reserve for meter in jackpot.meters.values()):
        answer = "The reserve is set aside to pay for reseeds. It raises no award."
        yield Reading("reserve", "What is the reserve for?", answer, "reserve", effect="No effect.")
    if jackpot.seats > 1:
        effect = "The headline return is that of a player alone. It is also given for each seat."
        answer = (
            "If several players win a meter whole, the first to the left of the dealer takes it, and each later one "
            "is paid the seed."
        )
        yield Reading("several_winners", "Several winners of one meter at a table?", answer, "seats", effect=effect)
        answer = f"A table has up to {jackpot.seats} seats."
        yield Reading("seats", "How many seats has a table?", answer, "seats", effect=effect)
    yield from _prize_readings(jackpot, prizes)
    yield from _ceiling_readings(section, jackpot)
    yield from _stake_readings(section, jackpot)
    yield from envy_readings(envy, jackpot.currency, "long-run return")
    yield Reading("misdeal", "A misdeal?", "A misdeal voids all hands and payoffs.", effect="No effect.")


def _funding_readings(section: Section, jackpot: Jackpot, prizes: list[Prize]) -> Iterator[Reading]:
    if jackpot.assumed:
        answer = f"The rules leave settings open. Here {in_a_list(jackpot.assumptions)}."
        effect = "The return rests directly on these settings, and holds for no others."
        yield Reading("inputs", "What do the rules leave unstated?", answer, effect=effect).as_an_assumption()
    answers: dict[object, str] = {
        "for 1": 'Prizes are "for 1": a winner\'s stake is not returned.',
        "to 1": 'Prizes are "to 1": a winner\'s stake is returned.',
    }
    yield common.switch(section, "Does a win return the stake?", "pays", answers, section.resolved["pays"])
    yield Reading(
        "own_contribution",
        "Is the winner's own contribution on the meter?",
        "Each wager adds to the meter before it is settled, so an award includes the winner's own contribution.",
    )
    funder = jackpot.fixed_prizes_from
    meter = next(iter(jackpot.meters)) if funder == HOUSE else funder
    question = "Who funds the fixed prizes?"
    answers = {HOUSE: "The house pays the fixed prizes.", meter: f"The fixed prizes are taken off meter {meter}."}
    if funder != HOUSE or len(jackpot.meters) == 1:
        yield common.switch(section, question, "fixed_prizes_from", answers, funder)
    else:
        yield Reading("fixed_prizes_from", question, answers[HOUSE], "fixed_prizes_from")
    answer = "When a meter is won whole, the house resets it to its seed."
    yield Reading("reseeds", "What happens to a meter that is won whole?", answer)
    if funder != HOUSE or any(prize.share < 1 for prize in prizes):
        yield Reading(
            "below_the_seed",
            "Is a meter that falls below its seed topped up?",
            "A share that is won comes off the meter. A meter that falls below its seed is not topped up.",
        )


def _replacement_readings(section: Section, jackpot: Jackpot) -> Iterator[Reading]:
    rows = []
    without_replacement: dict[KeyPath, object] = {}
    for table, prizes in section.resolved["paytables"].items():
        for row, prize in prizes.items():
            if isinstance(prize, Mapping) and "or_meter" in prize:
                rows.append(row)
                key = (*section.key, "paytables", table, row, "or_meter")
                without_replacement[key] = DROP
    if not rows:
        return
    named = " and the ".join(dict.fromkeys(rows))
    question = "Which fixed prize can a meter replace?"
    answer = f"A meter is paid in place of the fixed prize for the {named}, if its award after any rounding is larger."
    other_answer = "The fixed prize is always paid."
    yield Reading("or_meter", question, answer, "or_meter", other_answer, without_replacement)
    question = "Does that replacement reset the meter?"
    answers: dict[object, str] = {
        True: "A meter that is paid in place of a fixed prize is reset.",
        False: "The house pays an award that replaces a fixed prize, and the meter is left standing.",
    }
    yield common.switch(section, question, "replacement_resets", answers, jackpot.replacement_resets)


def _prize_readings(jackpot: Jackpot, prizes: list[Prize]) -> Iterator[Reading]:
    if bare_amounts := [prize.amount for prize in prizes if prize.amount and prize.multiple is None]:
        example = bare_amounts[0]
        answer = f"A fixed prize such as {jackpot.money(example)} is that much money, and not a multiple of the stake."
        yield Reading("money_prizes", "Is a fixed prize money, or a multiple of the stake?", answer)
    if any(prize.at_least for prize in prizes):
        answer = "Where a share has a least amount, the house pays the difference. Only the share comes off the meter."
        yield Reading("at_least", "Who pays up to a share's least amount?", answer, "at_least")


def _ceiling_readings(section: Section, jackpot: Jackpot) -> Iterator[Reading]:
    for meter in jackpot.meters.values():
        if meter.ceiling:
            excess = f"What would pass meter {meter.id}'s ceiling"
            answers = {
                "kept": f"{excess} is kept by the house.",
                "carried": f"{excess} waits, and goes on the meter when an award makes room.",
            }
            chosen, other = ("carried", "kept") if meter.carries else ("kept", "carried")
            question = f"What passes meter {meter.id}'s ceiling?"
            key = (*section.key, "meters", meter.id, "overflow")
            yield Reading("overflow", question, answers[chosen], "overflow", answers[other], {key: other})


def _stake_readings(section: Section, jackpot: Jackpot) -> Iterator[Reading]:
    if len(jackpot.stakes) == 1:
        return
    answer = f"The stake is {jackpot.mix_in_words}."
    yield Reading("stakes", "How often is each stake made?", answer, "stakes").as_an_assumption()
    answers: dict[object, str] = {
        "in full": "Any stake wins a meter's award in full.",
        "by stake": "A smaller stake wins less of a meter, in proportion to the largest stake.",
    }
    chosen = "by stake" if jackpot.awards_by_stake else "in full"
    yield common.switch(section, "Does a smaller stake win less of a meter?", "meter_awards", answers, chosen)
