"""Judges a stated measure against the exact one."""

import re
from collections.abc import Sequence
from fractions import Fraction
from statistics import NormalDist

from feltmath.assurance.submitted.free_figures import fault_in_pays, is_one_of_its_figures
from feltmath.assurance.submitted.ledger import CHECKED, NO_CLAIM, Ledger
from feltmath.assurance.submitted.meters import average_awards
from feltmath.assurance.submitted.statements import ANY_FIGURE, NOT_A_CLAIM, PAYS, UNKNOWN, Statement
from feltmath.documents.cells import tidy
from feltmath.documents.numerals import MARKS, Numeral, read_numeral, shown_like
from feltmath.rules.cards import DECK
from feltmath.rules.rankings import words_in
from feltmath.wagers.closed_form import nearest
from feltmath.wagers.tables import ReturnTable

PER_TOTAL = r"total (amount |money )?(wager|bet)|all money|element of risk|average (wager|bet)"
RATES = ("expected value", "house edge", "either", "return", "hit rate", "push rate", "fold rate", "increment")
COARSEST_RATE = Fraction(1, 200)  # a rate is given to a whole point or better
CONFIDENCES = (90, 95, 99)


def judge(
    statement: Statement,
    results: Sequence[ReturnTable],
    ledger: Ledger,
    scale: Fraction = Fraction(1),
    slip: str | None = None,
) -> str | None:
    """Enters it in the ledger, and returns any difference. It must hold for all the tables that it may be about."""
    entry, column = statement.entry, statement.column
    if statement.measure == NOT_A_CLAIM:
        ledger.enter(NO_CLAIM, entry, [column])
        return None
    figure = tidy(statement.figure)
    named = "" if figure == tidy(entry.cell(column)) else f"gives {figure}, which "
    faults = [_fault_for(statement, result, scale, slip) for result in results]
    if statement.measure in (ANY_FIGURE, PAYS) and "" in faults:  # of tables abreast, it need only be one's
        faults = [""]
    if statement.measure == UNKNOWN:
        flag = f'--map "{statement.label}=house edge"'
        ledger.doubt(entry, column, f"{named}is under a label that is not known; say what it is, as in {flag}")
    elif not faults or len({bool(fault) for fault in faults}) > 1:
        ledger.doubt(entry, column, f"{named}does not say which wager and paytable it is for")
    elif None in faults:
        ledger.doubt(entry, column, f"{named}cannot be checked, or is printed too coarsely to show anything")
    elif faults[0] and not statement.is_plain:
        ledger.doubt(entry, column, f"{named}{faults[0]}, if it is about this table")
    else:
        ledger.enter(CHECKED, entry, [column])
        return f"{entry.place} ({statement.label[-80:]}): {figure} {faults[0]}" if faults[0] else None
    return None


def _fault_for(statement: Statement, result: ReturnTable, scale: Fraction, slip: str | None) -> str | None:
    if statement.measure == PAYS:
        return fault_in_pays(tidy(statement.figure), result)
    if statement.measure == ANY_FIGURE:
        return "" if is_one_of_its_figures(statement, result, scale) else "should be one of the exact figures"
    return _fault(statement, _values(statement, result, scale, slip))


def _fault(statement: Statement, values: Sequence[Fraction]) -> str | None:
    """ "" if it is right, and None if that cannot be told."""
    is_a_rate, fault = statement.measure in RATES, None
    for numeral in filter(None, (read_numeral(statement.figure, mark) for mark in MARKS if values)):
        rights = _in_the_form_of(numeral, values, statement)
        readings = [(right, numeral) for right in rights]
        if is_a_rate and numeral.form in ("", "float"):  # per cent need not be marked
            readings += [(right, numeral.scaled(Fraction(1, 100))) for right in values]
        fitting = [given for right, given in readings if abs(right - given.value) <= given.slack_of_a_sum]
        if any(not is_a_rate or each.slack <= COARSEST_RATE or 1 < each.value > 20 * each.slack for each in fitting):
            return ""
        if readings and not fitting and not fault:
            right, given = min(readings, key=lambda pair: abs(pair[0] - pair[1].value))
            fault = f"should be {shown_like(right if given is numeral else 100 * right, numeral)}"
    return fault


def _in_the_form_of(numeral: Numeral, values: Sequence[Fraction], statement: Statement) -> list[Fraction]:
    if statement.measure not in ("hit rate", "push rate", "fold rate") or numeral.form in ("%", "/"):
        return [] if numeral.form == "word" else list(values)
    one_in = [1 / value for value in values if value]
    if numeral.form == "in":
        return one_in
    if numeral.form in ("to", ":"):
        return [each - 1 for each in one_in]
    return [*values, *one_in]


def _values(statement: Statement, result: ReturnTable, scale: Fraction, slip: str | None) -> list[Fraction]:
    """What it may rightly say."""
    text = " ".join(words_in(statement.label))
    per = result.average_wager if bool(re.search(PER_TOTAL, text)) != (slip == "denominator") else Fraction(1)
    if "ante and blind" in text and "per" in text:
        per = sum((bet.units for bet in result.wager.bets if bet.is_staked_at_once), Fraction())
    nets = [(back - 1) / per for back in _returns(result, text)]
    tables, returns = [result, result.typical], [1 + net for net in nets]
    if result.progressive:  # its awards at the mean levels may be taken as rounded, or not
        tables.append(result.at(result.progressive.mean_levels))
    deviations = [Fraction(table.standard_deviation) for table in tables]
    return _of_the_meters(result).get(statement.measure or "") or {
        "expected value": nets,
        "house edge": [-net for net in nets],
        "return": returns if "rtp" in text or "player" in text else returns + nets,
        "either": nets + returns,
        "standard deviation": deviations,
        "volatility index": [deviation * score for deviation in deviations for score in _scores(text)],
        "variance": [table.variance for table in tables],
        "hit rate": [result.hit_rate],
        "push rate": [result.push_rate],
        "fold rate": [result.fold_rate],
        "average wager": [result.average_wager],
        "top award": [result.top_award_odds],
        "total": [result.total * scale, *([*nets, *returns] if text in ("total", "totals", "grand total") else [])],
        "total probability": [Fraction(1), Fraction(100), result.hit_rate],
        "decks": [Fraction(1)],
        "deck": [Fraction(DECK)],
        "stake": [Fraction(1)],
    }.get(statement.measure or "", [])


def _returns(result: ReturnTable, text: str) -> list[Fraction]:
    """A progressive's may be of its table or of its long run, unless the words say which."""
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
    return {
        "break even": list(progressive.prizes.break_evens(result.levels).values()),
        "average award": average_awards(progressive),
        "seed": list(jackpot.seeds.values()),
        "increment": [
            *(increments := [meter.increment for meter in jackpot.meters.values()]),
            sum(increments, Fraction()),
        ],
        "stake": [jackpot.stake],
    }


def _scores(text: str) -> list[Fraction]:
    """Two-sided normal scores, exact and as printed tables round them."""
    levels = [level for level in CONFIDENCES if str(level) in text.split()] or (
        [] if re.search(r"\d", text) else CONFIDENCES
    )
    exact = [NormalDist().inv_cdf(0.5 + level / 200) for level in levels]
    return [Fraction(each) for score in exact for each in (score, round(score, 3), round(round(score, 3) + 1e-9, 2))]
