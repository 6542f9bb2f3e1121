"""The categories of each ranking, and strengths as the kernels write them."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.model.rankings import Ranking
from feltmath.recount.refusal import CannotRecount

Faces = tuple[int, ...]  # from 2 to 14; an ace played low is 1, or 15 where its straight is the highest
Qualifier = tuple[str, Sequence[int]]
Results = tuple[int, int, int, int]  # no_qualify, win, tie, lose

# A strength is one hexadecimal digit for the category's number, then seven for the faces.
FACE_DIGITS = 7
DIGIT_BITS = 4
FACE_BITS = FACE_DIGITS * DIGIT_BITS
LOW_ACE, KING, ACE, TOP_ACE = 1, 13, 14, 15


class CardPattern(IntEnum):
    """What some cards have in common. The numbers are those of _recount_strength.pxd."""

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    ROYAL_FLUSH = 9
    FIVE_OF_A_KIND = 10
    FIVE_WILDS = 11


class PlainCategory(NamedTuple):
    name: str
    shape: CardPattern
    length: int  # the cards in a hand of it, kickers included

    @property
    def suited(self) -> bool:
        return self.shape in (CardPattern.FLUSH, CardPattern.STRAIGHT_FLUSH, CardPattern.ROYAL_FLUSH)


class PlainRanking(NamedTuple):
    name: str
    categories: tuple[PlainCategory, ...]  # weakest first
    hand_sizes: range  # a short hand has only the categories that its cards really make
    showdown_sizes: range  # those in which a strength settles which rows a hand takes
    deck: Deck = STANDARD_DECK
    wheel: str = "lowest"
    wraps: bool = False

    @property
    def only_suits_count(self) -> bool:
        return all(category.suited for category in self.categories)

    def runs(self, length: int, ace_low: bool) -> list[Faces]:
        """Lists the runs from the best down, by reading the deck's ranks round a circle from each in turn."""
        faces, found = self.deck.faces, []
        for start in range(len(faces) if length <= len(faces) else 0):
            rising = [faces[(start + step) % len(faces)] for step in range(length)]
            steps = list(pairwise(rising))
            if not all(high == low + 1 or (low == ACE and ace_low) for low, high in steps):
                continue
            falling = tuple(reversed(rising))
            if ACE not in rising[:-1]:
                found.append(falling)
            elif length == len(faces):
                continue  # these are the very cards of the run from the ace down
            elif rising[0] == ACE and self.wheel != "lowest":
                tops = {"second highest": [ACE], "highest": [TOP_ACE], "none": []}[self.wheel]
                found += [(top, *falling[:-1]) for top in tops]
            elif rising[0] == ACE or self.wraps:
                found.append(tuple(LOW_ACE if face == ACE else face for face in falling))
        return sorted(found, reverse=True)

    def number(self, name: str) -> int:
        for number, category in enumerate(self.categories):
            if category.name == name:
                return number
        raise CannotRecount(f"the {self.name} ranking has no category {name!r}")


POKER = PlainRanking(
    "poker",
    (
        PlainCategory("high card", CardPattern.HIGH_CARD, 5),
        PlainCategory("pair", CardPattern.PAIR, 5),
        PlainCategory("two pair", CardPattern.TWO_PAIR, 5),
        PlainCategory("three of a kind", CardPattern.THREE_OF_A_KIND, 5),
        PlainCategory("straight", CardPattern.STRAIGHT, 5),
        PlainCategory("flush", CardPattern.FLUSH, 5),
        PlainCategory("full house", CardPattern.FULL_HOUSE, 5),
        PlainCategory("four of a kind", CardPattern.FOUR_OF_A_KIND, 5),
        PlainCategory("straight flush", CardPattern.STRAIGHT_FLUSH, 5),
        PlainCategory("royal flush", CardPattern.ROYAL_FLUSH, 5),
    ),
    hand_sizes=range(1, 8),
    showdown_sizes=range(5, 6),
)
THREE_CARD = PlainRanking(
    "three-card",
    (
        PlainCategory("high card", CardPattern.HIGH_CARD, 3),
        PlainCategory("pair", CardPattern.PAIR, 3),
        PlainCategory("flush", CardPattern.FLUSH, 3),
        PlainCategory("straight", CardPattern.STRAIGHT, 3),
        PlainCategory("three of a kind", CardPattern.THREE_OF_A_KIND, 3),
        PlainCategory("straight flush", CardPattern.STRAIGHT_FLUSH, 3),
    ),
    hand_sizes=range(1, 4),
    showdown_sizes=range(3, 4),
)
FOUR_CARD = PlainRanking(
    "four-card",
    (
        PlainCategory("high card", CardPattern.HIGH_CARD, 4),
        PlainCategory("pair", CardPattern.PAIR, 4),
        PlainCategory("two pair", CardPattern.TWO_PAIR, 4),
        PlainCategory("straight", CardPattern.STRAIGHT, 4),
        PlainCategory("flush", CardPattern.FLUSH, 4),
        PlainCategory("three of a kind", CardPattern.THREE_OF_A_KIND, 4),
        PlainCategory("straight flush", CardPattern.STRAIGHT_FLUSH, 4),
        PlainCategory("four of a kind", CardPattern.FOUR_OF_A_KIND, 4),
    ),
    hand_sizes=range(1, 8),
    showdown_sizes=range(4, 5),
)
FLUSH = PlainRanking(
    "flush",
    tuple(PlainCategory(f"{length}-card flush", CardPattern.FLUSH, length) for length in range(1, 8)),
    hand_sizes=range(1, 8),
    showdown_sizes=range(3, 8),
)
STRAIGHT_FLUSH = PlainRanking(
    "straight-flush",
    (
        PlainCategory("no straight flush", CardPattern.STRAIGHT_FLUSH, 1),
        *(PlainCategory(f"{length}-card straight flush", CardPattern.STRAIGHT_FLUSH, length) for length in range(2, 8)),
    ),
    hand_sizes=range(1, 8),
    showdown_sizes=range(0),
)
RANKINGS = {ranking.name: ranking for ranking in (POKER, THREE_CARD, FOUR_CARD, FLUSH, STRAIGHT_FLUSH)}


@cache
def plain_ranking(ranking: Ranking) -> PlainRanking:
    """A ranking that a rule file makes takes only its order and its switches from the model."""
    if ranking.name in RANKINGS:
        built_in = RANKINGS[ranking.name]
        if ranking.deck == STANDARD_DECK:
            return built_in
        if built_in.only_suits_count:
            return built_in._replace(deck=ranking.deck)
    categories = []
    for category in ranking.categories:
        shape = category.name.upper().replace(" ", "_")
        if shape not in CardPattern.__members__:
            raise CannotRecount(f"the recount knows no ranking {ranking.name!r}")
        categories.append(PlainCategory(category.name, CardPattern[shape], ranking.cards[0]))
    sizes = range(1, 8), ranking.cards[:1]
    return PlainRanking(ranking.name, tuple(categories), *sizes, ranking.deck, ranking.wheel, ranking.wraps)


def written(faces: Sequence[int]) -> int:
    """Writes these faces as seven hexadecimal digits. Those left unsaid are zeros, below any card."""
    if len(faces) > FACE_DIGITS or not all(LOW_ACE <= face <= TOP_ACE for face in faces):
        raise CannotRecount(f"no hand has the faces {tuple(faces)}")
    return sum(face << (FACE_BITS - DIGIT_BITS * place) for place, face in enumerate(faces, 1))


def faces_in(digits: int) -> Faces:
    return tuple(int(digit, 16) for digit in f"{digits:x}".rstrip("0"))


def qualifying_strength(ranking: Ranking, qualifier: Qualifier) -> int:
    """Gives the least strength with which the dealer qualifies."""
    category, faces = qualifier
    return plain_ranking(ranking).number(category) << FACE_BITS | written(faces)
