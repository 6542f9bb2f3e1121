"""Our deals in pieces that are finer than our rows, so that a table may merge those rows or split them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from feltmath.model.bets import Money, Odds
from feltmath.model.conditions import FOLD, LOSE, NO_QUALIFY, WIN
from feltmath.model.game import Wager
from feltmath.model.phrases import HandRange, Phrase
from feltmath.model.schedules import PAYTABLE, UNRANKED, HandClass
from feltmath.returns.tables import ReturnTable, Row
from feltmath.tools.labels.meanings import AND_ABOVE, AND_BELOW, BELOW, Meaning


@dataclass(frozen=True)
class Piece:
    """The outcomes of one row that no label could tell apart."""

    row: Row
    result: str
    hands: HandRange
    paid_as: str | None  # the paytable's row
    named: str | None  # the category that our own row's label names
    size: Fraction | None
    suit: str | None
    dealer_misses: bool  # in a round that is played to the end
    count: int = 0


@dataclass(frozen=True)
class Match:
    """The pieces that one row of someone else's table stands for."""

    pieces: tuple[Piece, ...]
    by: str  # what it was matched by, such as "label" or "pay"

    @property
    def count(self) -> int:
        return sum(piece.count for piece in self.pieces)

    @property
    def outcomes(self) -> list[str]:
        names = []
        for row in dict.fromkeys(piece.row for piece in self.pieces):
            deals = sum(piece.count for piece in self.pieces if piece.row is row)
            names.append(f"part of {row.outcome}" if deals < row.count else row.outcome)
        return names


def pieces_of(result: ReturnTable) -> list[Piece]:
    rows = {row.outcome: row for row in result.rows}
    counts: Counter[Piece] = Counter()
    for outcome in result.outcomes:
        placing, hand = outcome.placing, outcome.ending.hand
        row = rows[placing.label]
        if outcome.ending.lines:  # a label that names one hand says too little, so it is left to match nothing
            hand = HandClass(UNRANKED, ((PAYTABLE, None),), None, UNRANKED.name)
        if outcome.deals or not row.count:  # a row that never comes still needs a piece
            misses = not (outcome.ending.dealer_qualifies or outcome.ending.folded)
            piece = Piece(
                row, placing.result, hand.hands, hand.row(PAYTABLE), placing.category, placing.size, hand.suit, misses
            )
            counts[piece] += outcome.deals
    pieces = (replace(piece, count=count) for piece, count in counts.items())
    return sorted(pieces, key=lambda piece: result.rows.index(piece.row))


def schedule_pieces(result: ReturnTable, role: str) -> list[Piece]:
    """Gives the hands of a main wager as they are dealt, however they are played, each with one schedule's pay."""
    wager = result.wager
    schedule = wager.paytables[result.paytable] if role == PAYTABLE else wager.bonuses[role]
    dealt: Counter[tuple[HandRange, str | None, str | None]] = Counter()
    for outcome in result.outcomes:
        hand = outcome.ending.hand
        dealt[hand.hands, hand.row(role), hand.suit] += outcome.deals
    rows: dict[str | None, Row] = {}
    pieces = []
    best_first = sorted(dealt, key=lambda key: -key[0].weakest)
    for hands, name, suit in best_first:
        award = schedule.values.get(name or "")
        pay = award if isinstance(award, Odds | Money) else wager.without_a_row(role)
        net = wager.as_odds(pay, role)
        in_all = sum(count for (_, other, _), count in dealt.items() if other == name)
        row = rows.setdefault(name, Row(name or "any other hand", net, in_all, result.total))
        ending = LOSE if net < 0 else WIN
        deals = dealt[hands, name, suit]
        pieces.append(
            Piece(row, ending, hands, name, named=None, size=None, suit=suit, dealer_misses=False, count=deals)
        )
    return pieces


def _results_meant(meaning: Meaning, names_hands: bool, wager: Wager, pieces: Sequence[Piece]) -> set[str]:
    """Against a dealer, a hand with no result named is a win. Otherwise it is that hand, played to the end."""
    if meaning.result == LOSE and not wager.dealer:
        return {LOSE, FOLD}
    if meaning.result:
        return {meaning.result}
    every_result = {piece.result for piece in pieces}
    if not names_hands:
        return every_result
    return {WIN} if wager.dealer else every_result - {FOLD}


def pieces_meant(meaning: Meaning, pieces: Sequence[Piece], wager: Wager, phrase: Phrase | None = None) -> list[Piece]:
    """Lists the pieces that fit all that a label says. `phrase` is for one that names only part of a category."""
    if meaning.foreign:
        return []
    results = _results_meant(meaning, bool(phrase or meaning.categories), wager, pieces)
    sizes = sorted({piece.size for piece in pieces if piece.size and piece.result != FOLD})
    sizes_by_word = {"small": sizes[:1], "medium": sizes[1:-1], "large": sizes[-1:]}

    def has_the_hand(piece: Piece) -> bool:
        if not phrase:
            return meaning.categories is None or bool({piece.hands.category, piece.named} & meaning.categories)
        if meaning.reach == BELOW:
            return piece.hands.beyond <= phrase.hands.weakest
        if piece.paid_as == phrase.name:
            return True
        if meaning.reach == AND_BELOW:
            return piece.hands.beyond <= phrase.hands.beyond
        reaches_up = phrase.or_better or meaning.reach == AND_ABOVE
        return phrase.hands.holds(piece.hands) or (reaches_up and piece.hands.weakest >= phrase.hands.weakest)

    def has_the_result(piece: Piece) -> bool:
        if meaning.result == NO_QUALIFY:
            return piece.dealer_misses and (piece.result == NO_QUALIFY or meaning.versus in (None, piece.result))
        return piece.result in results and not (meaning.qualifies and piece.dealer_misses)

    def has_the_size(piece: Piece) -> bool:
        if meaning.size_in_words and piece.size not in sizes_by_word[meaning.size_in_words]:
            return False
        return meaning.size in (None, piece.size)

    return [
        piece
        for piece in pieces
        if has_the_result(piece) and has_the_hand(piece) and has_the_size(piece) and meaning.suit in (None, piece.suit)
    ]
