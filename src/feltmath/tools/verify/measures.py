"""The measures that a file can state, such as the house edge: their names, and whether a figure for one is right."""

import re
from collections.abc import Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

from feltmath.documents.numerals import MARKS, Numeral, read_numeral, shown_like
from feltmath.model.rankings import words_in
from feltmath.progressives.closed_form import nearest
from feltmath.returns.tables import ReturnTable
from feltmath.tools.verify.marks import Box, Mark, Span, cross, query, tick
from feltmath.tools.verify.meters import average_awards
from feltmath.tools.verify.names import Names

HIT_RATE = "hit rate"
# Each is matched against plain words, as `words_in` gives them.
MEASURES = {
    "expected value": r"player (?:s )?(?:edge|advantage)",
    "house edge": r"element of risk|(?:house |casino )?(?:edge|advantage|hold)|(?:expected|average) loss",
    "either": r"expected (?:value|return)|ev|expectation",
    "return": r"(?:return to (?:the )?player|player return)(?: rtp)?|rtp|payback|payout percentage|return",
    "standard deviation": r"standard deviation|std? ?dev(?:iation)?|sd",
    "volatility index": r"(?:volatility )?index",
    "variance": r"variance",
    HIT_RATE: r"(?:hit|win) (?:rate|frequency|freq|probability)|(?:probability|chance) of (?:a |any )?win(?:ning)?",
    "push rate": r"push rate",
    "fold rate": r"fold rate",
    "average wager": r"average (?:total |amount )?(?:wagered|wager|bet)",
    "break even": r"break ?even(?: meter| level| point)?",
    "average award": r"(?:average|mean|expected) (?:award|jackpot|meter)",
    "seed": r"seed|reset (?:amount|value)",
    "increment": r"increment|(?:meter |jackpot )?contribution rate|meter contribution|rate of progression",
    "top award": r"top award 1 in|largest win 1 in|odds of the top award",
    "deals": r"(?:total|number of|possible) (?:combinations|hands|deals|outcomes)|cycle",
    "decks": r"(?:number of )?decks?(?: used)?",
    "deck": r"card in (?:the |a )?deck|deck size",
    "stake": r"stake|(?:bet|wager) (?:amount|size)",
}
PER_TOTAL = r"total (amount |money )?(wager|bet)|all money|element of risk|average (wager|bet)"
# A measure's label may have these words too. With any other, it may mean something else, and it is not taken.
_QUALIFIER = (
    r"(?:per|of|for each|on|in) (?:the |an? )?(?:unit (?:of the )?)?(?:initial |original |base |total |average )?"
    r"(?:amount )?(?:ante and blind|antes?|wagered|wagers?|bet|units?|all money)(?: bet| wagered| wager)?"
    r"|(?:in the )?long (?:run|term)|at (?:the )?(?:seeds?|reset|given levels|those levels)"
    r"|(?:with|under) (?:the )?(?:optimal|perfect) (?:strategy|play)|a net win|(?:90|95|99)(?: confidence)?"
    r"|the|this|total|overall|theoretical|exact|value|percent|game|side|bet|wager|of|for|on|under|at"
)
_LABEL = re.compile(
    rf"(?:(?:{_QUALIFIER}) )*(?:{'|'.join(f'({pattern})' for pattern in MEASURES.values())})(?: (?:{_QUALIFIER}))*"
)
MAX_LABEL_WORDS = 14
MAX_MEASURES_IN_A_LABEL = 3
MAX_LABEL_SHOWN = 80  # characters
RATES = ("expected value", "house edge", "either", "return", HIT_RATE, "push rate", "fold rate", "increment")
MAIN_MEASURES = ("house edge", "return", HIT_RATE, "standard deviation")
NEVER_SURE = ("deals", "stake")  # they may as well be about a simulation, or an example
OTHER_MEANINGS = r"\bhold\b|(?<!volatility )\bindex\b"  # a casino's hold is its win over the money changed for chips
MAX_RATE_SLACK = Fraction(1, 200)  # a rate is given to a whole point or better
CONFIDENCES = (90, 95, 99)


class Measure(NamedTuple):
    name: str
    words: str  # of its label, which may narrow it


def measure_named(label: str, names: Names) -> Measure | None:
    """Gives the measure that a label names.

    Every word must be the measure's, a known qualifier, or the name of the game, a wager or a paytable.
    """
    words = " ".join(words_in(label))
    if len(words.split()) > MAX_LABEL_WORDS:
        return None
    found = _LABEL.fullmatch(words) or _LABEL.fullmatch(names.without_names(re.sub(r"(?i)\bper ante\b", "", label)))
    if not found:
        return None
    assert found.lastindex  # each measure has one group, in their order
    return Measure(list(MEASURES)[found.lastindex - 1], words)


def measures_named(label: str, names: Names) -> list[Measure]:
    """A row's label may name several, such as "Hit rate, house edge"."""
    if measure := measure_named(label, names):
        return [measure]
    parts = re.split(r"[,/&]| and ", label)
    if len(parts) > MAX_MEASURES_IN_A_LABEL:
        return []
    several = [measure_named(part, names) for part in parts]
    return [each for each in several if each] if all(several) else []


def mark_for(
    box: Box,
    label: str,
    measure: Measure,
    results: Sequence[ReturnTable],
    scale: Fraction = Fraction(1),
    span: Span | None = None,
) -> Mark:
    """Marks a stated measure, which gets a tick if it is right for any one of the tables."""
    figure = box.text_in(span) if span else box.cell
    numerals = list(filter(None, (read_numeral(figure, mark) for mark in MARKS)))
    values = [value for result in results for value in _values(measure, result, scale)]
    fault = _fault(measure, numerals, values)
    if fault == "":
        return tick()
    if fault is None:
        is_unreadable = not numerals and span is None
        note = "cannot be checked, or is printed too coarsely to show anything"
        return query(box, note, is_in_the_text=not is_unreadable)
    if measure.name in NEVER_SURE:
        return query(box, f"{fault}, if it is about the exact table", is_in_the_text=True)
    if re.search(OTHER_MEANINGS, measure.words):
        return query(box, f"{fault}, if it is the {measure.name}")
    if measure.name in RATES and _fault(measure, numerals, [-value for value in values]) == "":
        return query(box, "is right, but for its sign")
    other = Measure(measure.name, "" if re.search(PER_TOTAL, measure.words) else "per total wagered")
    if _fault(measure, numerals, [value for result in results for value in _values(other, result, scale)]) == "":
        fault += "; it fits the other denominator (ante against total wagered)"
    return cross(box, f"({label[-MAX_LABEL_SHOWN:]}):", fault, span)


def main_measures(result: ReturnTable) -> dict[str, Fraction]:
    deviation = Fraction(result.typical.standard_deviation)
    return dict(zip(MAIN_MEASURES, (1 - result.long_run, result.long_run, result.hit_rate, deviation), strict=True))


def _fault(measure: Measure, numerals: Sequence[Numeral], values: Sequence[Fraction]) -> str | None:
    """Says what a figure should be. Gives "" if it is right, and None if that cannot be told."""
    is_a_rate = measure.name in RATES
    fault = None
    for numeral in numerals:
        pairs = [(right, numeral) for right in _in_the_form_of(numeral, values, measure)]
        if is_a_rate and numeral.form in ("", "float"):  # per cent need not be marked
            pairs += [(right, numeral.scaled(Fraction(1, 100))) for right in values]
        fitting = [given for right, given in pairs if abs(right - given.value) <= given.slack_of_a_sum]
        if any(not is_a_rate or _is_fine_enough(given) for given in fitting):
            return ""
        if pairs and not fitting and not fault:
            right, given = min(pairs, key=lambda pair: abs(pair[0] - pair[1].value))
            is_in_per_cent = given is not numeral
            fault = f"should be {shown_like(100 * right if is_in_per_cent else right, numeral)}"
    return fault


def _is_fine_enough(rate: Numeral) -> bool:
    """A rate must be given to a whole point. One above 1, such as the N of "1 in N", may be good to a twentieth."""
    return rate.slack <= MAX_RATE_SLACK or (rate.value > 1 and rate.value > 20 * rate.slack)


def _in_the_form_of(numeral: Numeral, values: Sequence[Fraction], measure: Measure) -> list[Fraction]:
    """Puts the exact values in the form that the figure has. A chance may be given as "1 in N", or as odds."""
    if measure.name not in (HIT_RATE, "push rate", "fold rate") or numeral.form in ("%", "/"):
        return [] if numeral.form == "word" else list(values)
    one_in = [1 / value for value in values if value]
    if numeral.form == "in":
        return one_in
    if numeral.form in ("to", ":"):
        return [each - 1 for each in one_in]
    return [*values, *one_in]


def _values(measure: Measure, result: ReturnTable, scale: Fraction) -> list[Fraction]:
    """Lists the values that a measure may rightly have."""
    text = measure.words
    per = result.average_wager if re.search(PER_TOTAL, text) else Fraction(1)
    if "ante and blind" in text and "per" in text:
        per = sum((bet.units for bet in result.wager.bets if bet.is_staked_at_once), Fraction())
    nets = [(back - 1) / per for back in _returns(result, text)]
    returns = [1 + net for net in nets]
    tables = [result, result.typical]
    if result.progressive:  # its awards at the mean levels may be taken as rounded, or not
        tables.append(result.at(result.progressive.mean_levels))
    deviations = [Fraction(table.standard_deviation) for table in tables]
    if of_the_meters := _of_the_meters(result).get(measure.name):
        return of_the_meters
    return {
        "expected value": nets,
        "house edge": [-net for net in nets],
        "return": returns if "rtp" in text or "player" in text else returns + nets,
        "either": nets + returns,
        "standard deviation": deviations,
        "volatility index": [deviation * score for deviation in deviations for score in _scores(text)],
        "variance": [table.variance for table in tables],
        HIT_RATE: [result.hit_rate],
        "push rate": [result.push_rate],
        "fold rate": [result.fold_rate],
        "average wager": [result.average_wager],
        "top award": [result.top_award_odds],
        "deals": [result.total * scale],
        "decks": [Fraction(result.wager.deck.packs)],
        "deck": [Fraction(result.wager.deck.size // result.wager.deck.packs), Fraction(result.wager.deck.size)],
        "stake": [result.wager.stake or Fraction(1)],
    }.get(measure.name, [])


def _returns(result: ReturnTable, text: str) -> list[Fraction]:
    """Lists the returns that may be meant. A progressive has several, unless the words say which."""
    if not result.progressive:
        return [result.return_to_player]
    long_runs = [result.long_run, nearest(result.progressive.plain_return)]
    if re.search(r"\b(seeds?|reset)\b", text):
        return [result.progressive.return_at_seed]
    return long_runs if "long" in text else [*long_runs, result.return_to_player]


def _of_the_meters(result: ReturnTable) -> dict[str, list[Fraction]]:
    if not (progressive := result.progressive):
        return {}
    jackpot = progressive.prizes.jackpot
    increments = [meter.increment for meter in jackpot.meters.values()]
    return {
        "break even": list(progressive.prizes.break_evens(result.levels).values()),
        "average award": average_awards(progressive),
        "seed": list(jackpot.seeds.values()),
        "increment": [*increments, sum(increments, Fraction())],
        "stake": [jackpot.stake],
    }


def _scores(text: str) -> list[Fraction]:
    """Lists two-sided normal scores for the confidence that a label names, exact and as printed tables round them."""
    if re.search(r"\d", text):
        levels = [level for level in CONFIDENCES if str(level) in text.split()]
    else:
        levels = list(CONFIDENCES)
    scores = []
    for level in levels:
        exact = NormalDist().inv_cdf(0.5 + level / 200)
        to_three_places = round(exact, 3)
        to_two_places = round(to_three_places + 1e-9, 2)  # a half goes up, so that 1.645 is 1.65
        scores += [Fraction(exact), Fraction(to_three_places), Fraction(to_two_places)]
    return scores
