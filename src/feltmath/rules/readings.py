"""The answers given to questions that a game's published rules can leave open."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from feltmath.rules.amounts import money
from feltmath.rules.model import HOUSE, AntePlay, BonusWager, Game, Key, Progressive, SideBet, Wager
from feltmath.rules.section import dotted


@dataclass(frozen=True)
class Reading:
    question: str
    answer: str
    key: str | None = None  # where it is a switch
    other_answer: str | None = None
    other: Mapping[Key, object] = field(default_factory=dict)  # the changes that give the other answer


def readings_for(game: Game, wager: Wager) -> list[Reading]:
    readings = list(_hand_readings(wager))
    if isinstance(wager, AntePlay):
        readings += _main_readings(wager)
    if isinstance(wager, BonusWager):
        readings += _bonus_readings(wager, game.main is not None)
    if isinstance(wager, Progressive):
        readings += _progressive_readings(wager, game.rules["wagers"][wager.id])
    if isinstance(wager, AntePlay | SideBet) and wager.max_payout:
        what = (
            "The ante, the Play wager and any ante bonus, each" if isinstance(wager, AntePlay) else "This wager's win,"
        )
        answer = f"{what} by itself, up to {money(wager.max_payout)}. The stake is returned on top."
        readings.append(Reading("What does the payout cap limit?", answer, "max_payout"))
    return readings


def _switch(wager: Wager, question: str, key: str, answers: Mapping[object, str], chosen: object) -> Reading:
    other = next(value for value in answers if value != chosen)
    return Reading(question, answers[chosen], key, answers[other], {wager.key(key): other})


def _hand_readings(wager: Wager) -> Iterator[Reading]:
    ranking = wager.ranking
    if ranking.has_ace_switch:
        answers: dict[object, str] = {True: "Yes (A-2-3). It never wraps (K-A-2).", False: "No: it is high only."}
        yield _switch(wager, "Is the ace also low in a straight flush?", "ace_low", answers, wager.ace_low)
        yield Reading("Two straight flushes in one hand?", "Only the longest pays.")
    elif ranking.by_length:
        yield Reading("Two suits of equal length?", "The higher-ranked one plays. Suits have no order.")
    else:
        lowest = "-".join("A2345"[: ranking.cards[0]])
        yield Reading(f"Is {lowest} a straight?", "Yes, the lowest.")


def _main_readings(wager: AntePlay) -> Iterator[Reading]:
    if wager.ranking.by_length:
        yield Reading(
            "A dealer flush longer than the qualifier, with lower ranks?", "It qualifies: length comes first."
        )
    yield Reading(
        "The player stays and the dealer does not qualify?",
        "The ante wins 1 to 1 and the Play wager is returned, whatever the player holds.",
    )
    yield Reading("How are ties broken?", "By every rank that plays, never by suit. Equal hands push.")
    yield Reading("Which wager does the paytable pay?", "The Play wager. The ante pays 1 to 1.")
    lowest = wager.ranking.categories[0].name
    if all(pays.get(lowest) == 1 for pays in wager.paytables.values()):
        pushes = {wager.key("paytables", table, lowest): "push" for table in wager.paytables}
        question = f"What does a win with {lowest} pay on the Play wager?"
        yield Reading(question, "1 to 1.", f'paytable row "{lowest}"', "Nothing: it is returned.", pushes)
    if set(wager.max_play.values()) != {wager.min_play}:
        yield Reading(
            "How large may the Play wager be?",
            "Any size from the minimum to the limit. The best size is found for each hand.",
            "min_play, max_play",
            "Only the minimum.",
            {wager.key("max_play"): wager.min_play},
        )
    seen = f"All {wager.cards} cards" + (" and the upcard" if wager.upcard else "")
    yield Reading("What does the optimal player see?", f"{seen}, and no other player's.")
    yield Reading("Two actions of equal value?", "The smaller wager is chosen.")


def _bonus_readings(wager: BonusWager, can_fold: bool) -> Iterator[Reading]:
    if can_fold and wager.fold_forfeits:
        answer = (
            "Only after a fold, as chosen by the strategy under the main wager's first paytable. "
            "The dealer's hand makes no difference."
        )
        other = {wager.key("fold_forfeits"): False}
        yield Reading("Can a winning hand go unpaid?", answer, "fold_forfeits", "No, not even after a fold.", other)
    elif can_fold:
        yield Reading("Is it paid after a fold?", "Yes, on the cards alone.")


def _progressive_readings(wager: Progressive, rules: Mapping[str, Any]) -> Iterator[Reading]:
    if wager.assumed:
        answer = "; ".join(f"{dotted(key[2:])} = {value}" for key, value in wager.assumed)
        yield Reading("What do the rules leave unstated?", f"These are assumptions: {answer}.")
    answers: dict[object, str] = {"for 1": 'No: prizes are "for 1".', "to 1": 'Yes: prizes are "to 1".'}
    yield _switch(wager, "Does a win return the stake?", "pays", answers, rules["pays"])
    yield Reading(
        "Is the winner's own contribution on the meter?",
        "Yes. A wager raises the meters and is then settled, one wager at a time.",
    )
    funder = wager.fixed_prizes_from
    meter = next(iter(wager.meters)) if funder == HOUSE else funder
    if funder != HOUSE or len(wager.meters) == 1:
        answers = {HOUSE: "The house.", meter: f"Meter {meter}."}
        yield _switch(wager, "Who funds the fixed prizes?", "fixed_prizes_from", answers, funder)
    if funder != HOUSE or any(prize.share < 1 for prize in wager.prizes):
        yield Reading("Is a meter that falls below its seed topped up?", "No. It is reseeded only when won whole.")
    replaced = {
        wager.key("paytables", table, row, "or_meter"): "drop"
        for table, prizes in wager.paytables.items()
        for row, by_suit in prizes.items()
        if any(prize.replaceable for prize in by_suit.values())
    }
    if replaced:
        rows = " and the ".join(dict.fromkeys(key[-2] for key in replaced))
        answer = f"Only that of the {rows}, when the meter's award, after any rounding, is larger."
        yield Reading("Which fixed prize can a meter replace?", answer, "or_meter", "None.", replaced)
        answers = {True: "Yes, as any award from a meter does.", False: "No: the house matches the meter."}
        question = "Does that replacement reset the meter?"
        yield _switch(wager, question, "replacement_resets", answers, wager.replacement_resets)
    if any(meter.reserve for meter in wager.meters.values()):
        yield Reading("What is the reserve for?", "It is set aside to pay for reseeds. It raises no award.", "reserve")
    if wager.seats > 1:
        answer = "The first seat left of the dealer takes the meter, and each later one the seed."
        yield Reading("Several royal flushes at one table?", answer, "seats")
    yield Reading("A misdeal?", "It is void, and changes no figure.")
