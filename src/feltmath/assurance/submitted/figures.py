"""One column of a submitted table against the exact figures, under each convention that it may be written in."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from feltmath.assurance.submitted.columns import CONTRIBUTION, COUNT, ONE_IN, PAY, PROBABILITY
from feltmath.assurance.submitted.matching import Match, Piece
from feltmath.assurance.submitted.numerals import Numeral, is_blank, tidy
from feltmath.assurance.submitted.tables import Entry, Submitted
from feltmath.rules.amounts import rounded, spell
from feltmath.rules.model import AntePlay, Progressive
from feltmath.wagers.actions import WIN
from feltmath.wagers.results import Result


@dataclass(frozen=True)
class Line:
    entry: Entry
    label: str
    match: Match
    is_total: bool = False


@dataclass
class Figures:
    role: str
    reading: str
    right: set[int] = field(default_factory=set)  # row numbers
    wrong: dict[int, str] = field(default_factory=dict)
    unreadable: list[Entry] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)


# Gives what is wrong with a figure, "" if nothing is, or None if it is not this kind of figure at all.
Judge = Callable[[Line, Numeral], str | None]


def stated_in_percent(numeral: Numeral, title: str) -> Numeral:
    says_so = re.search(r"%|per ?cent|\bpct\b", title, re.IGNORECASE) and numeral.form in ("", "float")
    return replace(numeral.scaled(Fraction(1, 100)), form="%") if says_so else numeral


def shown_like(exact: Fraction, numeral: Numeral) -> str:
    if not numeral.slack:
        return str(exact)
    places = min(max(numeral.places, 0) + 2, 20)
    return rounded(100 * exact, places) + "%" if numeral.form == "%" else rounded(exact, places, grouped=True)


def net_of(table: Submitted, entry: Entry, column: int, bare_is_for: bool = False) -> Fraction | None:
    numeral = table.numeral(entry, column)
    if numeral is None or numeral.form in ("%", "in"):
        return None
    bare = numeral.form not in ("to", "for", ":", "word")
    titled_for = re.search(r"for[ -](1|one)\b", table.title(column), re.IGNORECASE)
    return numeral.value - (numeral.form == "for" or (bare and bool(titled_for or bare_is_for) and numeral.value >= 0))


def check_column(
    table: Submitted, column: int, role: str, lines: Sequence[Line], result: Result, slip: str | None
) -> Iterator[Figures]:
    title = table.title(column)
    numerals = {line.entry.number: table.numeral(line.entry, column) for line in lines}
    finest = min((each.slack for each in numerals.values() if each and each.slack and each.places), default=None)
    for reading, judge in _JUDGES[role](table, column, lines, result, slip):
        figures = Figures(role, reading)
        for line in lines:
            number, cell = line.entry.number, line.entry.cell(column)
            where, numeral = f"row {number} ({line.label or 'no label'})", numerals[number]
            if role == PAY and line.is_total:
                continue
            if is_blank(cell) and (role != COUNT or line.is_total or not line.match.count):
                figures.not_checked += [f"{where}: {title!r} is blank"] * (not line.is_total)
                continue
            if role == PAY and isinstance(result._rules, Progressive) and (not numeral or numeral.form == "%"):
                figures.not_checked.append(f"{where}: the award {tidy(cell)!r}")
                continue
            if numeral and role in (PROBABILITY, CONTRIBUTION):
                # A bare 0 or 1 among decimals has lost its zeros; it is not a figure good to one half.
                lost_zeros = finest and not numeral.places and numeral.slack
                numeral = replace(numeral, slack=max(finest, Fraction(1, 10**15))) if finest and lost_zeros else numeral
                numeral = stated_in_percent(numeral, title)
            fault = judge(line, numeral) if numeral else None
            if fault is None:
                figures.unreadable.append(line.entry)
            elif fault:
                figures.wrong[number] = f"{where}: {title} {tidy(cell)} {fault}"
            else:
                figures.right.add(number)
                if role == COUNT and numeral and numeral.slack >= 1:
                    figures.not_checked.append(f"{where}: the last digits of the count, which the file does not hold")
        yield figures


def _rounds_to(exact: Fraction, numeral: Numeral, line: Line) -> str:
    # A spreadsheet's sum loses digits to cancellation, so a total gets 15 digits of 1, not of itself.
    slack = max(numeral.slack, Fraction(1, 10**14)) if line.is_total and numeral.slack else numeral.slack
    if abs(exact - numeral.value) <= slack:
        return ""
    return f"should be {shown_like(exact, numeral)} (off by {shown_like(numeral.value - exact, numeral)})"


Judges = Iterator[tuple[str, Judge]]


def _counts(table: Submitted, column: int, lines: Sequence[Line], result: Result, slip: str | None) -> Judges:
    ratios = Counter(
        numeral.value / line.match.count
        for line in lines
        if line.match.count and (numeral := table.numeral(line.entry, column)) and numeral.value > 0
    )
    scales = [ratio for ratio, rows in ratios.most_common(1) if rows > 1 and ratio != 1]
    for scale in [Fraction(1), *scales]:

        def judge(line: Line, numeral: Numeral, scale: Fraction = scale) -> str | None:
            if numeral.form not in ("", "float") or numeral.value.denominator != 1:
                return None
            exact = line.match.count * scale
            gap = numeral.value - exact
            if abs(gap) <= (numeral.slack if numeral.slack >= 1 else 0):
                return ""
            return f"should be {spell(exact, True)} ({spell(abs(gap), True)} {'over' if gap > 0 else 'short'})"

        over = f" out of {spell(result.total * scale, True)}" + f", which is {scale} of ours" * (scale != 1)
        yield "counts" + over, judge


def _probabilities(table: Submitted, column: int, lines: Sequence[Line], result: Result, slip: str | None) -> Judges:
    def judge(line: Line, numeral: Numeral) -> str | None:
        chance = Fraction(line.match.count, result.total)
        if numeral.form == "in":
            return _rounds_to(1 / chance, numeral, line) if chance else "cannot happen"
        return _rounds_to(chance, numeral, line) if numeral.form in ("", "%", "float", "/") else None

    yield "probabilities", judge


def _one_in(table: Submitted, column: int, lines: Sequence[Line], result: Result, slip: str | None) -> Judges:
    def judge(line: Line, numeral: Numeral) -> str | None:
        if numeral.form in ("%", "$", "word", "for") or not numeral.value:
            return None
        if not line.match.count:
            return "cannot happen"
        if numeral.form in (":", "/") and numeral.value < 1:  # 1:649,740
            after = Entry(line.entry.number, [""] * column + [re.split("[:/]", tidy(line.entry.cell(column)))[1]])
            numeral = table.numeral(after, column) or numeral
        against = numeral.form in ("to", ":")
        return _rounds_to(Fraction(result.total, line.match.count) - against, numeral, line)

    yield "1 in N", judge


def _contributions(table: Submitted, column: int, lines: Sequence[Line], result: Result, slip: str | None) -> Judges:
    per = result.total * (result.average_wager if slip == "denominator" else 1)
    for reading, stake in (("net pay times probability", 0), ("pay with the stake, times probability", 1)):

        def judge(line: Line, numeral: Numeral, stake: int = stake) -> str | None:
            if numeral.form not in ("", "%", "float", "/", "$"):
                return None
            won = sum(((piece.row.net + stake) * piece.count for piece in line.match.pieces), Fraction())
            return _rounds_to(won / per, numeral, line)

        yield reading, judge


def _pays(table: Submitted, column: int, lines: Sequence[Line], result: Result, slip: str | None) -> Judges:
    wager = result._rules
    numerals = [table.numeral(line.entry, column) for line in lines if not line.is_total]
    spelled_out = any(numeral and numeral.form in ("to", "for", ":") for numeral in numerals)
    loser_shows_0 = any(
        line.match.pieces
        and all(piece.row.net == -1 for piece in line.match.pieces)
        and net_of(table, line.entry, column) == 0
        for line in lines
        if not line.is_total
    )

    def judge_by(expected: Callable[[Piece], Fraction], bare_is_for: bool = False) -> Judge:
        def judge(line: Line, numeral: Numeral) -> str | None:
            if (given := net_of(table, line.entry, column, bare_is_for)) is None:
                return None
            rights = sorted({expected(piece) for piece in line.match.pieces})
            if rights == [-1] and spelled_out and numeral.value == 0 and numeral.form == "":
                return ""
            # A pay is exact, unless it is a fraction that no decimal can spell.
            if all(
                abs(right - given) <= (numeral.slack if 10**6 % right.denominator and numeral.places else 0)
                for right in rights
            ):
                return ""
            return f"should be {' or '.join(spell(right + numeral.value - given, True) for right in rights)}" + (
                ": the row merges outcomes that pay differently" * (len(rights) > 1)
            )

        return judge

    yield "net pays", judge_by(lambda piece: piece.row.net, slip == "for")
    if loser_shows_0 or wager.for_one:
        yield 'pays "for 1"', judge_by(lambda piece: piece.row.net, bare_is_for=True)
    if isinstance(wager, Progressive):
        stake, kept = wager.stake, wager.for_one
        yield (
            "prizes in money",
            judge_by(
                lambda piece: (piece.row.net + kept) * stake - 1 if piece.ending.result == WIN else Fraction(-1), True
            ),
        )
    if isinstance(wager, AntePlay) and spelled_out:
        main, pays = wager, wager.paytables[result.paytable]
        yield (
            "a win's pay on the Play wager",
            judge_by(
                lambda piece: (
                    main.pay(pays, piece.ending.category or "") if piece.ending.result == WIN else piece.row.net
                )
            ),
        )


_JUDGES = {COUNT: _counts, PROBABILITY: _probabilities, ONE_IN: _one_in, CONTRIBUTION: _contributions, PAY: _pays}
