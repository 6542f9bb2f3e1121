"""Says which of one wager's deals each row of a table stands for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate

from feltmath.documents.numerals import MARKS, Numeral, is_blank, read_numeral
from feltmath.model.amounts import spell
from feltmath.model.conditions import FOLD
from feltmath.model.rankings import squashed
from feltmath.returns.tables import ReturnTable
from feltmath.tools.labels.columns import LABEL, PAY, STAKE
from feltmath.tools.labels.matching import Claim, Unmatched, match_rows
from feltmath.tools.labels.meanings import meaning_of
from feltmath.tools.labels.pieces import Match, Piece
from feltmath.tools.verify.grids import Row
from feltmath.tools.verify.tables import SubmittedTable

NOT_KNOWN = "is a label that is not known"
STAKED, QUALIFIES, WINNER = "the amount staked", "whether the dealer qualifies", "the winner"
_BETS = re.compile(
    r"(?i)(player'?s? |total |units? |amount )?(bets?|staked?|wager(ed)?|units|raise|play)( units| amount| size)?"
)
_IN_A_LABEL = {"yes": "dealer qualifies", "no": "dealer does not qualify", "player": "win", "dealer": "lose"}


@dataclass(frozen=True, eq=False)
class SubmittedRow:
    """A row's cells, with the deals that it stands for. It is called a line, to tell it from its bare cells."""

    row: Row
    label: str
    match: Match
    doubt: str = ""  # why its label does not settle it; `match` is then at most what its figures suggest
    is_total: bool = False

    def with_only(self, pieces: Sequence[Piece]) -> "SubmittedRow":
        """Gives the same row, standing for these pieces in place of its own."""
        return replace(self, match=Match(tuple(pieces), self.match.by))


def net_of(numeral: Numeral | None, bare_is_for_one: bool = False) -> Fraction | None:
    """Reads a figure as a pay, and gives the net win."""
    if numeral is None or numeral.form in ("%", "in"):
        return None
    is_bare = not numeral.is_odds and numeral.form != "word" and numeral.value >= 0
    includes_the_stake = numeral.form == "for" or (is_bare and bare_is_for_one)
    return numeral.value - 1 if includes_the_stake else numeral.value


def describing_columns(table: SubmittedTable, result: ReturnTable) -> dict[int, str]:
    """Finds the columns that are part of the label in a game with decisions, and what each says."""
    found = {}
    for column, roles in table.roles.items():
        title = table.title(column)
        if not result.wager.streets or roles not in ((), (LABEL,), (STAKE,)):
            continue
        if roles == (STAKE,) or _BETS.fullmatch(title):
            found[column] = STAKED
        elif re.search(r"(?i)\b(qualif|opens)", title):
            found[column] = QUALIFIES
        elif squashed(title) == "winner":
            found[column] = WINNER
    return found


def lines_of(
    table: SubmittedTable, rows: Sequence[Row], result: ReturnTable, pieces: Sequence[Piece]
) -> list[SubmittedRow]:
    """Matches each row to deals. A label that is known decides; otherwise its count may, or else its pay."""
    described = describing_columns(table, result)
    known = {squashed(row.outcome) for row in result.rows} | table.names.hints.labels.keys()
    lines = [SubmittedRow(row, _full_label(table, row, result, described), Match((), "")) for row in rows]
    for index, line in enumerate(lines):
        if line.label and squashed(line.label) not in known and not table.names.is_a_label(line.label):
            lines[index] = replace(line, doubt=NOT_KNOWN, match=_by_its_count(line.row, pieces))
    attempts = (_matched(lines, nets, table, result, pieces) for nets in _ways_to_read_the_pays(table, rows))
    first = next(attempts)
    if not any(line.doubt for line in first):
        return first
    return min([first, *attempts], key=_count_unmatched)


def _count_unmatched(lines: Sequence[SubmittedRow]) -> int:
    return sum(1 for line in lines if line.doubt and not line.match.pieces)


def _ways_to_read_the_pays(table: SubmittedTable, rows: Sequence[Row]) -> Iterator[list[Fraction | None]]:
    """Yields the nets of each column that may tell rows apart. It also yields no nets at all, in case one is wrong."""

    def nets_in(column: int) -> list[Fraction | None]:
        is_for_one = bool(re.search(r"(?i)for[ -](1|one)\b", table.title(column)))
        return [net_of(table.numeral(row, column), is_for_one) for row in rows]

    titled = [column for column in table.roles if table.likeliest_role(column) == PAY]
    yield from map(nets_in, titled)
    yield [None for _ in rows]
    if not titled:
        yield from (nets_in(column) for column, roles in table.roles.items() if not roles)


def _matched(
    lines: list[SubmittedRow],
    nets: list[Fraction | None],
    table: SubmittedTable,
    result: ReturnTable,
    pieces: Sequence[Piece],
) -> list[SubmittedRow]:
    """Matches the rows that have no deals yet. One that cannot be matched gets a doubt, and the rest try again."""
    lines = list(lines)
    waiting = [index for index, line in enumerate(lines) if not line.match.pieces]
    taken = {piece for line in lines for piece in line.match.pieces}
    free = [piece for piece in pieces if piece not in taken]
    already_read: dict[Claim, Match] = {}
    while True:
        claims = [Claim("" if lines[index].doubt else lines[index].label, nets[index]) for index in waiting]
        try:
            matches = match_rows(claims, result, free, table.names.hints.labels, True, already_read)
        except Unmatched as failure:
            index = waiting.pop(failure.claim)
            lines[index] = replace(lines[index], doubt=lines[index].doubt or f"cannot be matched: {failure.reason}")
            continue
        for index, match in zip(waiting, matches, strict=True):
            lines[index] = replace(lines[index], match=match)
        return lines


def _by_its_count(row: Row, pieces: Sequence[Piece]) -> Match:
    """Exact counts are fingerprints. A row may merge several of ours that follow one another."""
    numerals = (read_numeral(box.cell, mark) for box in row for mark in MARKS)
    figures = {numeral.value for numeral in numerals if numeral and not numeral.form}
    rows = list(dict.fromkeys(piece.row for piece in pieces if piece.count))
    runs = []  # each with its count, which is one of the row's figures
    for start in range(len(rows)):
        for end, count in enumerate(accumulate(each.count for each in rows[start:]), start + 1):
            if count in figures:
                runs.append((count, rows[start:end]))
    _, run = max(runs, default=(0, []), key=lambda each: each[0])
    return Match(tuple(piece for piece in pieces if piece.row in run), "count")


def _full_label(table: SubmittedTable, row: Row, result: ReturnTable, described: Mapping[int, str]) -> str:
    """Joins a row's label and its describing columns into one label, as feltmath would word it."""
    words = [table.label(row, but=described)]
    for column, what in described.items():
        text = row[column].text
        size = table.numeral(row, column)
        if is_blank(text):
            continue
        if what == STAKED and size and size.form != "word":
            at_once = sum(bet.units for bet in result.wager.bets if bet.is_staked_at_once)
            includes_them = result.wager.dealer and "total" in table.title(column).lower()
            text = f"({spell(size.value - at_once if includes_them else size.value)}x staked)"
        words.append(_IN_A_LABEL.get(text.lower(), text))
    if meaning_of(" ".join(word for word in words if "qualif" not in word), result.wager.hand.ranking).result == FOLD:
        without_the_dealer = [word for word in words if not word.startswith("dealer ")]
        if without_the_dealer:  # the dealer's hand makes no difference to a fold
            words = without_the_dealer
    return ", ".join(filter(None, words)).replace(", (", " (")
