"""Which row of a paytable a hand takes, written out plainly for one hand at a time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from feltmath.model.phrases import Phrase
from feltmath.recount.deck import SUITS
from feltmath.recount.rankings import STRAIGHT_FLUSH, CardPattern, Faces, PlainRanking, written
from feltmath.recount.refusal import CannotRecount

DEFAULT = "default"
WEAKEST = 0  # the number of a ranking's weakest category

# When a stronger hand falls to a row of one of these, the rules do not say what its other cards are.
NAMED_BY_ONE_RANK = (
    CardPattern.PAIR,
    CardPattern.TWO_PAIR,
    CardPattern.THREE_OF_A_KIND,
    CardPattern.FOUR_OF_A_KIND,
    CardPattern.FIVE_OF_A_KIND,
)


class PlainRow(NamedTuple):
    category: str  # a category of the ranking, or "default"
    lowest: Faces = ()  # the leading faces of its weakest hand; none for the bottom of the category
    highest: Faces = ()  # the leading faces of its strongest hands; none for the top of the category
    or_better: bool = False
    suit: str | None = None
    breadth: int = 0  # smaller is narrower

    @classmethod
    def of(cls, phrase: Phrase) -> "PlainRow":
        return cls(phrase.hands.category, phrase.lowest, phrase.highest, phrase.or_better, phrase.suit, phrase.breadth)

    def spans(self, faces: Faces) -> bool:
        return self.lowest <= faces[: len(self.lowest)] and faces[: len(self.highest)] <= self.highest


class Classification(NamedTuple):
    category: str  # the hand's own, whichever rows it takes
    rows: tuple[int | None, ...]  # for each table, the index of the row taken


class PlainPaytable:
    """The rows of one table. Where the rules leave two rows level, the earlier is taken."""

    def __init__(self, ranking: PlainRanking, cards: int, rows: Sequence[PlainRow]) -> None:
        self.rows = tuple(rows)
        self._by_category: list[list[int]] = [[] for _ in ranking.categories]
        for index, row in enumerate(self.rows):
            _check(ranking, cards, row)
            if row.category != DEFAULT:
                self._by_category[ranking.number(row.category)].append(index)
        defaults = [index for index, row in enumerate(self.rows) if row.category == DEFAULT]
        whole_of_weakest = [index for index in self._by_category[WEAKEST] if _is_whole(self.rows[index])]
        self._last_resort = next(iter(defaults + whole_of_weakest), None)

    def row_taken(self, made: Mapping[int, Faces], suit: str | None) -> int | None:
        """Gives the index of the row that a hand takes, if it takes any.

        `made` has the best hand of each category that the cards make, by the category's number.
        """
        own = max(made)
        fitting = [index for index in self._open_to(own, suit) if self.rows[index].spans(made[own])]
        if fitting:
            return max(fitting, key=self._claim_on_own_hand)
        for lower in reversed(range(own)):
            faces = None if lower == WEAKEST else made.get(lower)
            fitting = [index for index in self._open_to(lower, suit) if _takes_stronger(self.rows[index], faces)]
            if fitting:
                return max(fitting, key=self._claim_on_stronger_hand)
        return self._last_resort

    def _open_to(self, category: int, suit: str | None) -> list[int]:
        return [index for index in self._by_category[category] if self.rows[index].suit in (None, suit)]

    def _claim_on_own_hand(self, index: int) -> tuple[bool, int, Faces]:
        """A row that is not "or better" comes first, then the narrowest, then the one that starts highest."""
        row = self.rows[index]
        return not row.or_better, -row.breadth, row.lowest

    def _claim_on_stronger_hand(self, index: int) -> tuple[Faces, bool, bool, int]:
        """The row that starts highest comes first, then "or better", then one that names a suit, then the narrowest."""
        row = self.rows[index]
        return row.lowest, row.or_better, row.suit is not None, -row.breadth


def _takes_stronger(row: PlainRow, faces: Faces | None) -> bool:
    """Says whether a hand of a higher category fits. `faces` are its best hand of the row's category, if it has one."""
    return row.or_better or (faces is not None and row.spans(faces))


def _is_whole(row: PlainRow) -> bool:
    return not row.lowest and not row.highest and row.suit is None


def _check(ranking: PlainRanking, cards: int, row: PlainRow) -> None:
    if row.category == DEFAULT:
        if not _is_whole(row):
            raise CannotRecount("a default row cannot name faces or a suit")
        return
    category = ranking.categories[ranking.number(row.category)]
    for faces in (row.lowest, row.highest):
        if len(faces) > category.length:
            raise CannotRecount(f"a row of {row.category!r} cannot name {len(faces)} faces")
        if written(faces) and ranking.name == STRAIGHT_FLUSH.name:
            raise CannotRecount("a row of the straight-flush ranking cannot name faces")
        if category.shape in NAMED_BY_ONE_RANK and len(set(faces)) > 1:
            raise CannotRecount(f"a row of {row.category!r} can name only its leading rank")
    if row.suit is None:
        return
    if row.suit not in SUITS:
        raise CannotRecount(f"the recount knows no suit {row.suit!r}")
    if not category.suited or 2 * category.length <= cards:
        raise CannotRecount(f"with {cards} cards, {row.category!r} does not lie in just one suit")
