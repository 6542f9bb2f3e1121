"""Shares out our deals among a table's rows, by their labels and then by their pays.

Matching works on pieces finer than our own rows, so a table may merge our rows or split them.
No count or probability is ever looked at: a row is not matched by what would make it agree.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from feltmath.assurance.submitted.labels import Meaning, meaning_of
from feltmath.assurance.submitted.tables import Entry
from feltmath.counting.census import count_by_symmetry
from feltmath.counting.evaluator import evaluator_for
from feltmath.errors import OptionError, unknown
from feltmath.rules.model import AntePlay
from feltmath.rules.rankings import squashed
from feltmath.wagers.actions import FOLD, LOSE, RESULTS, WIN
from feltmath.wagers.analysis import Pricer
from feltmath.wagers.ante_play import ending_of
from feltmath.wagers.results import FORFEIT, Ending, Result, Row


@dataclass(frozen=True)
class Piece:
    row: Row
    ending: Ending  # in full detail
    count: int


@dataclass(frozen=True)
class Claim:
    label: str
    net: Fraction | None


@dataclass(frozen=True)
class Match:
    pieces: tuple[Piece, ...]
    by: str

    @property
    def count(self) -> int:
        return sum(piece.count for piece in self.pieces)

    @property
    def outcomes(self) -> list[str]:
        rows = dict.fromkeys(piece.row for piece in self.pieces)
        partial = {row: sum(piece.count for piece in self.pieces if piece.row is row) < row.count for row in rows}
        return ["part of " * partial[row] + row.outcome for row in rows]


@dataclass(frozen=True)
class Line:
    entry: Entry
    label: str
    match: Match
    is_total: bool = False


class Unmatched(Exception):
    def __init__(self, claim: int, reason: str) -> None:
        super().__init__(reason)
        self.claim, self.reason = claim, reason


def pieces_of(pricer: Pricer, result: Result) -> list[Piece]:
    wager = result._rules
    if isinstance(wager, AntePlay):
        plan, rows = pricer.plan(result.paytable), {row._ending: row for row in result.rows}
        pieces = []
        for category, decisions in plan.decisions.items():
            for action, number, count in decisions.endings:
                row = rows[ending_of(plan, category, action, RESULTS[number])]
                pieces.append(Piece(row, replace(row._ending, category=category, size=action.size), count))
        return sorted(pieces, key=lambda piece: result.rows.index(piece.row))
    hands = count_by_symmetry(evaluator_for(wager.ranking, wager.cards, wager.ace_low), pricer.workers)
    pieces = []
    for row in result.rows:
        paid_as = row._ending.category
        own = [
            name
            for name in wager.ranking.possible(wager.cards)
            if wager.ranking.row_for(name, wager.paytables[result.paytable]) == paid_as
        ]
        if row._ending.result != FORFEIT and sum(hands[name] for name in own) == row.count > 0:
            pieces += [Piece(row, replace(row._ending, category=name), hands[name]) for name in own]
        else:
            pieces.append(Piece(row, row._ending, row.count))
    return pieces


def pieces_meant(meaning: Meaning, pieces: Sequence[Piece], is_main: bool) -> list[Piece]:
    """In the main wager, a hand with no result named is a win with that hand."""
    result = meaning.result or (WIN if is_main and meaning.categories else None)
    if not is_main and result in (LOSE, FOLD):
        results: set[str | None] = {LOSE, FORFEIT} if result == LOSE else {FORFEIT}
    else:
        results = {FOLD if is_main and result == FORFEIT else result}
    return [
        piece
        for piece in pieces
        if not meaning.foreign
        and (result is None or piece.ending.result in results)
        and (meaning.categories is None or {piece.ending.category, piece.row._ending.category} & meaning.categories)
        and meaning.size in (None, piece.ending.size)
        and meaning.suit in (None, piece.ending.suit)
    ]


def match_rows(
    claims: Sequence[Claim], result: Result, pieces: Sequence[Piece], mapping: Mapping[str, str]
) -> list[Match]:
    """The more particular label takes its pieces first, and a wider one has what is left."""
    wishes = [_wish(n, claim, result, pieces, mapping) for n, claim in enumerate(claims)]
    order = sorted(range(len(claims)), key=lambda n: (wishes[n].by == "pay", len(wishes[n].pieces)))
    owners: dict[Piece, int] = {}
    matches = {}
    for n in order:
        wish = wishes[n]
        rivals = {owners[piece] for piece in wish.pieces if piece in owners}
        free = tuple(piece for piece in wish.pieces if piece not in owners)
        crossing = [rival for rival in rivals if wish.by != "pay" and not set(wishes[rival].pieces) < set(wish.pieces)]
        if crossing or (wish.pieces and not free) or (rivals and wish.by == "map"):
            raise Unmatched(n, f"it overlaps the row {claims[min(crossing or rivals)].label or 'with the same pay'!r}")
        owners |= dict.fromkeys(free, n)
        matches[n] = Match(free, wish.by)
    return [matches[n] for n in range(len(claims))]


def _wish(n: int, claim: Claim, result: Result, pieces: Sequence[Piece], mapping: Mapping[str, str]) -> Match:
    by_name = {squashed(row.outcome): row for row in result.rows}
    if squashed(claim.label) in mapping:
        rows = []
        for name in mapping[squashed(claim.label)].split("+"):
            if squashed(name) not in by_name:
                raise Unmatched(n, f"--map: {unknown('outcome', name.strip(), (row.outcome for row in result.rows))}")
            rows.append(by_name[squashed(name)])
        return Match(tuple(piece for piece in pieces if piece.row in rows), "map")
    meaning = meaning_of(claim.label, result._rules.ranking)
    if meaning.foreign:
        raise Unmatched(n, f"the {result._rules.ranking.name} ranking has no such hand")
    by_net = not result._rules.ranking.by_length and re.fullmatch(r"(?i)(win|lose)s? [+-]?(\d{1,9})", claim.label)
    if by_net:
        claim = Claim(claim.label, Fraction(by_net[2]) * (1 if by_net[1].lower() == "win" else -1))
    if by_net or not meaning.says_something:
        paying = tuple(
            piece for piece in pieces if piece.row.net == claim.net and meaning.size in (None, piece.ending.size)
        )
        if not paying:
            raise Unmatched(n, "its label is not known" + ", and no outcome has its pay" * (claim.net is not None))
        return Match(paying, "pay")
    is_main = isinstance(result._rules, AntePlay)
    meant = pieces_meant(meaning, pieces, is_main)
    if meaning.suit and not meant:
        raise Unmatched(n, "this wager does not pay by suit there")
    if (
        not is_main
        and meaning.categories
        and not meant
        and any(p.ending.category is None for p in pieces if p.row.outcome == "lose")
    ):
        raise Unmatched(n, "it is part of the losing row, which cannot be split here")
    # "Dealer wins" three times over, with three pays, is three different rows.
    paying = tuple(piece for piece in meant if piece.row.net == claim.net)
    if paying and len(paying) < len(meant):
        return Match(paying, "label and pay")
    return Match(tuple(meant), "label")


def read_mapping(mapping: Mapping[str, str] | None, labels: Sequence[str]) -> dict[str, str]:
    known = {squashed(label) for label in labels}
    for label in mapping or {}:
        if squashed(label) not in known:
            raise OptionError(f"map: {unknown('label', label, dict.fromkeys(labels))}")
    return {squashed(label): outcomes for label, outcomes in (mapping or {}).items()}
