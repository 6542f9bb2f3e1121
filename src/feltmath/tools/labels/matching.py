"""Shares out our deals among a table's rows, by their labels and then by their pays.

No count or probability is ever looked at: a row is not matched by what would make it agree.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from feltmath.errors import OptionError, unknown
from feltmath.model.conditions import LOSE
from feltmath.model.phrases import Phrase
from feltmath.model.rankings import squashed
from feltmath.returns.tables import ReturnTable
from feltmath.tools.labels.meanings import BELOW, Meaning, alternatives_in, excluded_by, is_part, meaning_of, phrase_in
from feltmath.tools.labels.pieces import Match, Piece, pieces_meant


@dataclass(frozen=True)
class Claim:
    """A row of someone else's table: its label, and what it nets if the table says."""

    label: str
    net: Fraction | None


class Unmatched(Exception):
    """A row that cannot be matched. `claim` is its index among the claims."""

    def __init__(self, claim: int, reason: str, may_go_by_pay: bool = False) -> None:
        super().__init__(reason)
        self.claim, self.reason, self.may_go_by_pay = claim, reason, may_go_by_pay


def match_rows(
    claims: Sequence[Claim],
    result: ReturnTable,
    pieces: Sequence[Piece],
    mapping: Mapping[str, str],
    is_a_table: bool = False,
    already_read: dict[Claim, Match] | None = None,
) -> list[Match]:
    """Gives each claim its pieces. The more particular label takes its own first, and a wider one has what is left.

    A caller that tries again with fewer claims can keep `already_read`, so that no claim is read twice.
    """
    labels = [claim.label for claim in claims]
    if not mapping and sorted(labels) == sorted(row.outcome for row in result.rows):  # our own table
        own = {row.outcome: Match(tuple(each for each in pieces if each.row is row), "label") for row in result.rows}
        if all(match.pieces for match in own.values()):
            return [own[label] for label in labels]
    already_read = {} if already_read is None else already_read
    for index, claim in enumerate(claims):
        if claim not in already_read:
            already_read[claim] = _ClaimReader(index, result, pieces, is_a_table).read(claim, mapping)
    wanted = [already_read[claim] for claim in claims]

    def turn_of(index: int) -> tuple[bool, bool, int]:
        """A row that only its pay explains goes last, and a bare "lose" in a wager with no dealer just before."""
        meaning = meaning_of(mapping.get(squashed(labels[index]), labels[index]), result.wager.hand.ranking)
        is_vague = meaning.result == LOSE and not meaning.categories and not result.wager.dealer
        return wanted[index].by == "pay", is_vague, len(wanted[index].pieces)

    owners: dict[Piece, int] = {}
    matches: dict[int, Match] = {}
    for index in sorted(range(len(claims)), key=turn_of):
        match = wanted[index]
        earlier = {owners[piece] for piece in match.pieces if piece in owners}
        free = tuple(piece for piece in match.pieces if piece not in owners)
        # An earlier row may lie within this one, but may not cross its edge.
        crossing = {other for other in earlier if not set(matches[other].pieces) < set(match.pieces)}
        if crossing and match.by != "pay":
            raise _overlap(index, claims[min(crossing)])
        if match.pieces and not free:
            raise _overlap(index, claims[min(earlier)])
        owners |= dict.fromkeys(free, index)
        matches[index] = Match(free, match.by)
    if is_a_table:
        _add_the_royals(matches, [piece for piece in pieces if piece not in owners], labels)
    return [matches[index] for index in range(len(claims))]


def _overlap(index: int, other: Claim) -> Unmatched:
    return Unmatched(index, f"it overlaps the row {other.label or 'with the same pay'!r}")


def _add_the_royals(matches: dict[int, Match], unclaimed: Sequence[Piece], labels: Sequence[str]) -> None:
    """A table with no row for royal flushes counts them among the straight flushes."""
    straight_flushes = [
        index
        for index, match in matches.items()
        if {each.hands.category for each in match.pieces} == {"straight flush"}
    ]
    if len(straight_flushes) != 1:
        return
    (index,) = straight_flushes
    if not excluded_by(labels[index]):
        match = matches[index]
        results = {piece.result for piece in match.pieces}
        royals = [piece for piece in unclaimed if piece.hands.category == "royal flush" and piece.result in results]
        matches[index] = Match((*royals, *match.pieces), match.by)


@dataclass(frozen=True)
class _ClaimReader:
    """Finds all the pieces that one row could mean."""

    index: int  # of the claim
    result: ReturnTable
    pieces: Sequence[Piece]
    is_a_table: bool

    def read(self, claim: Claim, mapping: Mapping[str, str]) -> Match:
        if squashed(claim.label) in mapping:
            names = mapping[squashed(claim.label)].split("+")
            meant = {piece for name in names for piece in self._mapped(name.strip())}
            return Match(tuple(piece for piece in self.pieces if piece in meant), "map")
        own_row = self._own_row(claim.label)
        if own_row and (self.result.wager.lines or all(piece.named for piece in own_row)):
            return Match(own_row, "label")
        by_net = re.fullmatch(r"(?i)(win|lose)s? [+-]?(\d{1,9})", claim.label)
        if by_net and not self.result.wager.hand.ranking.by_length:
            amount = Fraction(by_net[2])
            return self._by_pay(Claim(claim.label, amount if by_net[1].lower() == "win" else -amount))
        alternatives = alternatives_in(claim.label)
        if len(alternatives) > 1 and not own_row:
            return self._any_of(alternatives, claim.net)
        meant_by_label = self._by_label(claim.label)
        if meant_by_label is None:
            return self._by_pay(claim)
        # "Dealer wins" three times over, with three pays, is three different rows.
        paying = tuple(piece for piece in meant_by_label if piece.row.net == claim.net)
        if 0 < len(paying) < len(meant_by_label):
            return Match(paying, "label and pay")
        return Match(meant_by_label, "label")

    def _any_of(self, labels: Sequence[str], net: Fraction | None) -> Match:
        meant: set[Piece] = set()
        for label in labels:
            named = self._by_label(label) or ()
            paying = {piece for piece in named if net in (None, piece.row.net)}
            if not paying:
                raise Unmatched(self.index, f"no outcome with its pay is {label!r}")
            meant |= paying
        return Match(tuple(piece for piece in self.pieces if piece in meant), "label and pay")

    def _own_row(self, label: str) -> tuple[Piece, ...]:
        """Gives the pieces of our own row of that name, if there is one."""
        typed = squashed(label)
        alike = [row for row in self.result.rows if squashed(row.outcome) == typed]
        if not alike:
            return ()
        exact = [row for row in alike if row.outcome == label]  # 1.5x is not 15x
        row = exact[0] if exact else alike[0]
        return tuple(piece for piece in self.pieces if piece.row is row)

    def _mapped(self, name: str) -> tuple[Piece, ...]:
        if own_row := self._own_row(name):
            return own_row
        meant = self._by_label(name)
        if meant is None:
            raise Unmatched(self.index, f"--map: {unknown('outcome', name, (row.outcome for row in self.result.rows))}")
        return meant

    def _by_pay(self, claim: Claim) -> Match:
        size = meaning_of(claim.label, self.result.wager.hand.ranking).size
        if paying := tuple(piece for piece in self.pieces if piece.row.net == claim.net and size in (None, piece.size)):
            return Match(paying, "pay")
        if claim.net is None:
            raise Unmatched(self.index, "its label is not known", may_go_by_pay=True)
        raise Unmatched(self.index, "its label is not known, and no outcome has its pay")

    def _by_label(self, label: str) -> tuple[Piece, ...] | None:
        """Gives the pieces that a label means, or None where it says nothing."""
        wager = self.result.wager
        meaning = meaning_of(label, wager.hand.ranking)
        phrase = self._part_named(label)
        if meaning.foreign and not phrase:
            raise Unmatched(self.index, f"the {wager.hand.ranking.name} ranking has no such hand")
        if not (meaning.says_something or phrase):
            return None
        if meaning.how:
            return self._natural_or_wild(label, meaning)
        meant = pieces_meant(replace(meaning, foreign=False), self.pieces, wager, phrase)
        own_phrase = phrase_in(label, wager.hand)
        our_rows = wager.paytables[self.result.paytable].values
        if own_phrase and own_phrase.or_better and meaning.reach != BELOW and own_phrase.name in our_rows:
            # The name of one of our own rows is that row. It does not reach up to hands that have a row of their own.
            meant = [piece for piece in meant if piece.paid_as == own_phrase.name]
        if meaning.suit and not meant:
            raise Unmatched(self.index, "this wager does not pay by suit there")
        left_out = self._left_out(excluded_by(label))
        return tuple(piece for piece in meant if piece not in left_out)

    def _natural_or_wild(self, label: str, meaning: Meaning) -> tuple[Piece, ...]:
        """Such a label is known only where it names one of our own rows."""
        wager = self.result.wager
        phrase = phrase_in(label, wager.hand)
        row = f"{meaning.how} {phrase.name if phrase else ''}"
        is_only_that = len(meaning.categories or ()) == 1 and not meaning.reach and not excluded_by(label)
        if not is_only_that or row not in wager.paytables[self.result.paytable].values:
            raise Unmatched(self.index, f"this wager has no such row for {meaning.how} hands")
        paid_so = [piece for piece in self.pieces if piece.paid_as == row]
        every_category = frozenset(piece.hands.category for piece in paid_so)
        return tuple(pieces_meant(replace(meaning, categories=every_category), paid_so, wager))

    def _left_out(self, words: str) -> Sequence[Piece]:
        wager = self.result.wager
        meaning = meaning_of(words, wager.hand.ranking)
        phrase = self._part_named(words) if words else None
        if not phrase and not meaning.categories:
            return ()
        return pieces_meant(replace(meaning, foreign=False), self.pieces, wager, phrase)

    def _part_named(self, label: str) -> Phrase | None:
        """Gives the part of a category that a label names. A round of such a hand is also one of the whole category."""
        view = self.result.wager.hand
        parts = {piece.hands for piece in self.pieces if self.is_a_table or is_part(piece.hands, view)}
        phrase = phrase_in(label, view) if parts else None
        if not phrase or not is_part(phrase.hands, view):
            return None
        of_its_category = [hands for hands in parts if hands.category == phrase.hands.category]
        if not of_its_category:
            return None
        dealt = [piece.hands for piece in self.pieces if piece.count and piece.hands in of_its_category]
        for hands in dealt:
            overlaps = hands.weakest < phrase.hands.beyond and phrase.hands.weakest < hands.beyond
            if overlaps and not phrase.hands.holds(hands):
                raise Unmatched(self.index, f"this wager has no row that starts or ends where {phrase.name!r} does")
        return phrase


def read_mapping(mapping: Mapping[str, str] | None, labels: Sequence[str]) -> dict[str, str]:
    """Checks that each label that the user mapped is among `labels`, and gives the mapping by squashed label."""
    known = {squashed(label) for label in labels}
    for label in mapping or {}:
        if squashed(label) not in known:
            raise OptionError(f"map: {unknown('label', label, dict.fromkeys(labels))}")
    return {squashed(label): outcomes for label, outcomes in (mapping or {}).items()}
