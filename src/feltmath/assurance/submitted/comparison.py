"""One submitted table against one exact table, figure by figure."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from feltmath.assurance.submitted.columns import COUNT, FREQUENCIES, IGNORE, LABEL, PAY
from feltmath.assurance.submitted.figures import Figures, Line, check_column, net_of, shown_like, stated_in_percent
from feltmath.assurance.submitted.grids import Cell
from feltmath.assurance.submitted.labels import meaning_of
from feltmath.assurance.submitted.matching import Claim, Match, Unmatched, match_rows, pieces_meant, pieces_of
from feltmath.assurance.submitted.measures import measure_named, values_of
from feltmath.assurance.submitted.numerals import MARKS, is_blank, looks_numeric, read_numeral, tidy
from feltmath.assurance.submitted.tables import Entry, Submitted
from feltmath.errors import FileError, quoted
from feltmath.rules.model import AntePlay
from feltmath.rules.rankings import squashed
from feltmath.wagers.analysis import Pricer
from feltmath.wagers.results import Result


class NoFrequencies(FileError):
    """The table has no count, probability or return to compare."""


@dataclass
class Comparison:
    table: Submitted
    result: Result
    lines: list[Line]
    columns: dict[str, str] = field(default_factory=dict)  # how each was read
    differences: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)
    agreeing: int = 0
    wrong_rows: set[int] = field(default_factory=set)


def compare(
    table: Submitted, pricer: Pricer, result: Result, mapping: Mapping[str, str], slip: str | None = None
) -> Comparison:
    """`slip` names a mistake to forgive, to see whether it explains a mismatch."""
    stated = {entry.number: found for entry in table.entries + table.notes if (found := _stated_measure(entry))}
    entries = [entry for entry in table.entries if entry.number not in stated]
    lines = _matched_lines(table, entries, pricer, result, mapping, slip)
    comparison = Comparison(table, result, lines)
    claimed = {piece for line in lines if not line.is_total for piece in line.match.pieces}
    if missing := tuple(piece for piece in pieces_of(pricer, result) if piece not in claimed and piece.count):
        absent = Match(missing, "")
        comparison.differences.append(f"no row for {', '.join(absent.outcomes)} ({absent.count:,} combinations)")
    _compare_columns(comparison, slip)
    for number, (label, cell) in stated.items():
        _compare_measure(comparison, number, label, cell, slip)
    if texts := [str(note.number) for note in table.notes if note.number not in stated]:
        comparison.not_checked.append(
            f"the text in row{'s' * (len(texts) > 1)} {', '.join(texts[:8])}" + ", ..." * (len(texts) > 8)
        )
    return comparison


def _stated_measure(entry: Entry) -> tuple[str, Cell] | None:
    cells = entry.filled
    if len(cells) == 1:
        cells = [*tidy(cells[0]).replace("=", ":").split(":", 1)]
    if len(cells) == 2 and measure_named(tidy(cells[0])) and (len(entry.filled) == 2 or looks_numeric(cells[1])):
        return tidy(cells[0]), cells[1]
    return None


def _compare_measure(comparison: Comparison, number: int, label: str, cell: Cell, slip: str | None) -> None:
    marks = dict.fromkeys([*comparison.table.marks.values(), *MARKS])
    numeral = next((found for mark in marks if (found := read_numeral(cell, mark))), None)
    if numeral is None:
        raise FileError(
            f"{comparison.table.place}: row {number} ({quoted(label)}): cannot read {quoted(cell)} as a number"
        )
    numeral = stated_in_percent(numeral, label)
    values = values_of(label, comparison.result, slip == "denominator")
    # A spreadsheet's sums lose digits to cancellation, so these get 15 digits of 1, not of themselves.
    slack = max(numeral.slack, Fraction(1, 10**14) * max(Fraction(1), abs(numeral.value))) if numeral.slack else 0
    if any(abs(value - numeral.value) <= slack for value in values):
        comparison.agreeing += 1
        return
    exact = shown_like(min(values, key=lambda value: abs(value - numeral.value)), numeral)
    comparison.differences.append(f"row {number} ({label}): {tidy(str(cell))} should be {exact}")


def _matched_lines(
    table: Submitted, entries: list[Entry], pricer: Pricer, result: Result, mapping: Mapping[str, str], slip: str | None
) -> list[Line]:
    pieces, ranking = pieces_of(pricer, result), result._rules.ranking
    titled = next((n for n, roles in enumerate(table.roles) if roles[:1] == (PAY,)), None)
    pay_columns = [titled, *(n for n, roles in enumerate(table.roles) if not roles and titled is None)]
    lines, rows = [], []
    for entry in entries:
        if table.header and any(tidy(cell) for cell in entry.cells[len(table.header) :] if looks_numeric(cell)):
            raise table.error(entry, "it has more cells than the header; are numbers with commas in them unquoted?")
        meaning = meaning_of(label := table.label(entry), ranking)
        unlabelled_last = not label and entry is entries[-1] and (titled is None or is_blank(entry.cell(titled)))
        if (meaning.total or unlabelled_last or measure_named(label)) and squashed(label) not in mapping:
            meant = (
                pieces_meant(meaning, pieces, isinstance(result._rules, AntePlay))
                if meaning.says_something and meaning.total
                else pieces
            )
            lines.append(Line(entry, label, Match(tuple(meant), "total"), is_total=True))
        else:
            rows.append(entry)
    failures = []
    for column in pay_columns:
        nets = [None if column is None else net_of(table, entry, column, slip == "for") for entry in rows]
        try:
            matches = match_rows(
                [Claim(table.label(entry), net) for entry, net in zip(rows, nets, strict=True)], result, pieces, mapping
            )
        except Unmatched as failure:
            failures.append(failure)
            continue
        lines += [Line(entry, table.label(entry), match) for entry, match in zip(rows, matches, strict=True)]
        return sorted(lines, key=lambda line: line.entry.number)
    entry = rows[failures[0].claim]
    hint = f'say what it is with --map "{table.label(entry)}=OUTCOME", joining outcomes with +'
    raise table.error(
        entry,
        f"{failures[0].reason}; {hint}. The outcomes of {result.wager} are: "
        + ", ".join(row.outcome for row in result.rows),
    )


def _readings_of(comparison: Comparison, column: int, slip: str | None) -> Iterator[Figures]:
    table = comparison.table
    for role in table.roles[column] if table.roles[column] else (*FREQUENCIES, PAY):
        if role in (*FREQUENCIES, PAY):
            yield from check_column(table, column, role, comparison.lines, comparison.result, slip)


def _compare_columns(comparison: Comparison, slip: str | None) -> None:
    table, roles, weighed = comparison.table, set(), set()
    for column, known in enumerate(table.roles):
        title = table.title(column)
        if known == (LABEL,) or not any(tidy(line.entry.cell(column)) for line in comparison.lines):
            comparison.not_checked += [f"the column {title!r}, which is empty"] * bool(known and known != (LABEL,))
            continue
        best = None
        with suppress(ValueError):
            best = max(_readings_of(comparison, column, slip), key=lambda figures: len(figures.right))
        # A column whose title says nothing is read as whatever most of its figures are.
        if (
            best is None
            or known == (IGNORE,)
            or (not known and 2 * len(best.right) < max(3, len(comparison.lines) - 1))
        ):
            comparison.not_checked.append(f"the column {title!r}" + "; say what it is with --column" * (not known))
            continue
        if best.unreadable:
            entry = best.unreadable[0]
            raise table.error(entry, f"cannot read {quoted(tidy(entry.cell(column)))} under {title!r} as a {best.role}")
        comparison.columns[title] = best.reading
        comparison.differences += best.wrong.values()
        comparison.not_checked += best.not_checked
        comparison.agreeing += len(best.right)
        comparison.wrong_rows |= set(best.wrong)
        roles.add(best.role)
        weighed |= best.right | set(best.wrong) if best.role in FREQUENCIES else set()
    if not roles & set(FREQUENCIES):
        raise NoFrequencies(
            f"{table.place}: no column of counts, probabilities or returns was found; name one with --column"
        )
    for line in comparison.lines:
        if line.entry.number not in weighed and line.match.count and not line.is_total:
            raise table.error(line.entry, "it has no count, probability or return to check")
    if not roles & {PAY, "contribution"}:
        comparison.not_checked.append("the pays and the return, which the table does not give")
    if COUNT not in roles:
        comparison.not_checked.append("exact counts: the table has none, so it is checked at its printed precision")
