"""The hand rankings, and the names of their categories."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import ceil
from numbers import Integral

from feltmath.errors import OptionError, unknown
from feltmath.model.cards import ACE, LOW_ACE, SUITS, TOP_ACE
from feltmath.model.decks import STANDARD_DECK, Deck

MIN_CARDS = 3
MAX_CARDS = 7
DEFAULT = "default"
# Where the straight with a low ace, such as A-2-3-4-5, ranks among the straights.
LOWEST, SECOND_HIGHEST, HIGHEST, NO_WHEEL = WHEELS = "lowest", "second highest", "highest", "none"

Faces = tuple[int, ...]

# A strength is a number that orders hands: the category's number, and below it seven faces of four bits each.
CATEGORY_SHIFT = 28
_FACE_BITS = 4
_FACE_MASK = 0b1111
_FACE_SHIFTS = range(CATEGORY_SHIFT - _FACE_BITS, -1, -_FACE_BITS)  # the most significant first


@dataclass(frozen=True)
class Category:
    name: str
    sets: tuple[int, ...]  # how often each of its ranks is held, the most significant first
    run: bool = False
    suited: bool = False
    also: tuple[str, ...] = ()  # the lower categories that all its hands satisfy, best first
    ace_high: bool = False  # whether it is only the run from the ace down
    all_wild: bool = False  # whether it is made of wild cards alone, and so has no ranks


@dataclass(frozen=True)
class Ranking:
    """An order of the hands of one deck, such as that of poker. A hand is the best category that its cards make.

    The built-in rankings are below, and model/own_rankings.py makes others from them. To build one in:
    - List its categories here, up to ten, and add it to RANKINGS. The engine needs no more for one of the poker family.
    - Teach it to the recount independently, in recount/rankings.py, or no checker will cover it.
    - Name it in the help of `count` in cli/parser.py and in docs/rule-files.md, and add it to tests/plain.py.
    """

    name: str
    cards: range  # that a hand can have; the first is how many play
    categories: tuple[Category, ...] = field(repr=False)  # weakest first
    order: str = field(compare=False, repr=False)  # how hands compare, for the rules in a report
    has_ace_switch: bool = False
    wheel: str = LOWEST
    wraps: bool = False  # whether a run may turn the corner, as K-A-2 does
    deck: Deck = STANDARD_DECK

    def __hash__(self) -> int:
        return hash(self.name)

    @cached_property
    def is_built_in(self) -> bool:
        """Says whether it is one of RANKINGS, on the standard deck."""
        return RANKINGS.get(self.name) == self

    @cached_property
    def by_length(self) -> bool:
        """Says whether a hand is its one best suit, with the other cards playing no part."""
        return all(category.suited for category in self.categories)

    def plays_every_card(self, cards: int) -> bool:
        """Says whether the strength of a hand of so many cards gives the rank of each."""
        return not self.by_length and cards == self.cards[0] and not self.deck.wilds

    def runs(self, length: int, ace_low: bool = True) -> list[Faces]:
        """Lists the runs of so many cards, weakest first, each with its faces as a strength holds them.

        >>> RANKINGS["three-card"].runs(3)[:2]
        [(3, 2, 1), (4, 3, 2)]
        """
        faces = self.deck.faces
        downwards = (tuple(range(top, top - length, -1)) for top in faces)
        runs = [run for run in downwards if set(run) <= set(faces)]
        if not ace_low or length >= len(faces):
            return runs
        for high_cards in range(1, length if self.wraps else min(2, length)):
            high = tuple(range(ACE, ACE - high_cards, -1))
            low = tuple(reversed(range(faces[0], faces[0] + length - high_cards)))
            if not {*low, *high} <= set(faces):
                continue
            if high_cards > 1 or self.wheel == LOWEST:
                runs.append((*low, LOW_ACE, *high[1:]))
            elif self.wheel != NO_WHEEL:
                runs.append((TOP_ACE if self.wheel == HIGHEST else ACE, *low))
        return sorted(runs)

    def run_of(self, faces: Faces) -> Faces | None:
        """Gives the run that these faces make in any order, if they make one."""
        wanted = sorted(map(printed_face, faces))
        return next((run for run in self.runs(len(faces)) if sorted(map(printed_face, run)) == wanted), None)

    def is_a_straight(self, faces: Faces) -> bool:
        return self.has("straight") and len(faces) == self.cards[0] and self.run_of(faces) is not None

    def has(self, category: str) -> bool:
        return category in self._numbers

    def number(self, name: str) -> int:
        """Gives the number that stands for a category in a strength: 1 for the weakest."""
        return self._numbers[name]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {category.name: number for number, category in enumerate(self.categories, 1)}

    def category(self, name: str) -> Category:
        return self.categories[self.number(name) - 1]

    def category_of(self, strength: int) -> str:
        return self.categories[(strength >> CATEGORY_SHIFT) - 1].name

    def possible(self, cards: int) -> list[str]:
        """Lists the categories that a hand of this many cards can have, best first."""
        if cards < self.cards[0] and not self.by_length:  # too few for a straight, a flush or all the kickers
            plain = (each for each in reversed(self.categories) if not each.run and not each.suited)
            return [each.name for each in plain if _cards_without_kickers(each) <= cards]
        shortest = 1
        if self.by_length and not self.categories[0].run:
            with_suits = cards - self.deck.jokers * self.deck.packs
            shortest = ceil(with_suits / len(SUITS))  # some suit holds a quarter of those
        return [each.name for each in reversed(self.categories) if shortest <= sum(each.sets) <= cards]

    def has_one_suit(self, name: str, cards: int) -> bool:
        """Says whether a hand of this category holds it in exactly one suit."""
        category = self.category(name)
        wilds = min(self.deck.wilds, cards)
        return category.suited and 2 * (len(category.sets) - wilds) > cards - wilds


def printed_face(face: int) -> int:
    """Gives the rank on a card, wherever an ace lies in its run."""
    return ACE if face in (LOW_ACE, TOP_ACE) else face


def _cards_without_kickers(category: Category) -> int:
    return sum(times for times in category.sets if times > 1)


def _lengths(noun: str, run: bool, shortest: str) -> tuple[Category, ...]:
    """Makes a category for each length of suit. `shortest` is the name of that of one card."""
    names = [shortest] + [f"{length}-card {noun}" for length in range(2, MAX_CARDS + 1)]
    categories = []
    for length, name in enumerate(names, 1):
        shorter = names[: length - 1]
        categories.append(Category(name, (1,) * length, run, suited=True, also=tuple(reversed(shorter))))
    return tuple(categories)


_FIVE = (1, 1, 1, 1, 1)
_POKER = Ranking(
    "poker",
    range(5, MAX_CARDS + 1),
    (
        Category("high card", _FIVE),
        Category("pair", (2, 1, 1, 1)),
        Category("two pair", (2, 2, 1), also=("pair",)),
        Category("three of a kind", (3, 1, 1), also=("pair",)),
        Category("straight", _FIVE, run=True),
        Category("flush", _FIVE, suited=True),
        Category("full house", (3, 2), also=("three of a kind", "two pair", "pair")),
        Category("four of a kind", (4, 1), also=("three of a kind", "pair")),
        Category("straight flush", _FIVE, run=True, suited=True, also=("flush", "straight")),
        Category(
            "royal flush", _FIVE, run=True, suited=True, also=("straight flush", "flush", "straight"), ace_high=True
        ),
    ),
    "The best five cards play. From the top, hands rank: royal flush, straight flush, four of a kind, full house, "
    "flush, straight, three of a kind, two pair, pair, high card.",
)
_FLUSH = Ranking(
    "flush",
    range(MIN_CARDS, MAX_CARDS + 1),
    _lengths("flush", run=False, shortest="1-card flush"),
    "A hand counts as its longest flush. The longer of two flushes is the better. At equal length, the highest card "
    "decides, then the next, and so on.",
)
_STRAIGHT_FLUSH = Ranking(
    "straight-flush",
    range(MIN_CARDS, MAX_CARDS + 1),
    _lengths("straight flush", run=True, shortest="no straight flush"),
    "A hand counts as its longest straight flush, which is a run of consecutive ranks in one suit.",
    has_ace_switch=True,
)
_THREE = (1, 1, 1)
_THREE_CARD = Ranking(
    "three-card",
    range(3, 4),
    (
        Category("high card", _THREE),
        Category("pair", (2, 1)),
        Category("flush", _THREE, suited=True),
        Category("straight", _THREE, run=True),
        Category("three of a kind", (3,), also=("pair",)),
        Category("straight flush", _THREE, run=True, suited=True, also=("straight", "flush")),
    ),
    "From the top, hands rank: straight flush, three of a kind, straight, flush, pair, high card.",
)
_FOUR = (1, 1, 1, 1)
_FOUR_CARD = Ranking(
    "four-card",
    range(4, MAX_CARDS + 1),
    (
        Category("high card", _FOUR),
        Category("pair", (2, 1, 1)),
        Category("two pair", (2, 2), also=("pair",)),
        Category("straight", _FOUR, run=True),
        Category("flush", _FOUR, suited=True),
        Category("three of a kind", (3, 1), also=("pair",)),
        Category("straight flush", _FOUR, run=True, suited=True, also=("flush", "straight")),
        Category("four of a kind", (4,), also=("three of a kind", "pair")),
    ),
    "The best four cards play. From the top, hands rank: four of a kind, straight flush, three of a kind, flush, "
    "straight, two pair, pair, high card.",
)
FIVE_OF_A_KIND = Category("five of a kind", (5,), also=("four of a kind", "three of a kind", "pair"))
FIVE_WILDS = Category("five wilds", (5,), all_wild=True)

RANKINGS = {ranking.name: ranking for ranking in (_POKER, _FLUSH, _STRAIGHT_FLUSH, _THREE_CARD, _FOUR_CARD)}

_NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7"}
_STANDARD_WORDS = _NUMBER_WORDS | {"cards": "card"}
_NICKNAMES = {
    "one pair": "pair",
    "two pairs": "two pair",
    "trips": "three of a kind",
    "quads": "four of a kind",
    "royal": "royal flush",
}


def words_in(text: str) -> list[str]:
    """Splits a name into the form in which names are compared: lower-case words, with small numbers as digits."""
    words = re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", text).casefold())
    return [_STANDARD_WORDS.get(word, word) for word in words]


_CATEGORIES = [*(each for ranking in RANKINGS.values() for each in ranking.categories), FIVE_OF_A_KIND, FIVE_WILDS]
CATEGORY_NAMES = {each.name: each.name for each in _CATEGORIES} | _NICKNAMES
# The words of each, longest first, so that a straight flush is not taken for a flush.
CATEGORY_WORDS = {spelling: words_in(spelling) for spelling in sorted(CATEGORY_NAMES, key=len, reverse=True)}


@lru_cache(maxsize=8192)
def squashed(text: str) -> str:
    """Gives a name without its case, spaces or punctuation, so that two ways to type it compare equal."""
    return "".join(words_in(text))


_BY_SQUASHED_NAME = {
    form: category for name, category in CATEGORY_NAMES.items() for form in (squashed(name), name.replace(" ", ""))
}


def category_named(text: str) -> str | None:
    """Gives the category that a text names, under any ranking.

    >>> category_named("Seven Card  FLUSH")
    '7-card flush'
    """
    return _BY_SQUASHED_NAME.get(squashed(text))


def ranking_named(name: str, ace_low: bool = True) -> Ranking:
    for ranking in RANKINGS.values():
        if isinstance(name, str) and squashed(name) == squashed(ranking.name):
            if ace_low not in (True, False):
                raise OptionError(f"ace_low must be True or False, not {ace_low!r}")
            if not ace_low and not ranking.has_ace_switch:
                raise OptionError(f"ace_low does not apply to the {ranking.name} ranking")
            return ranking
    raise OptionError(unknown("ranking", name, RANKINGS))


def check_size(ranking: Ranking, cards: int) -> None:
    if not isinstance(cards, Integral) or cards not in ranking.cards:
        fewest, most = ranking.cards[0], ranking.cards[-1]
        sizes = f"{fewest} to {most}" if fewest < most else str(most)
        raise OptionError(f"the {ranking.name} ranking takes {sizes} cards, not {cards!r}")


def faces_in(strength: int) -> tuple[int, ...]:
    """Gives the face values in a strength, the most significant first."""
    faces = []
    for shift in _FACE_SHIFTS:
        if face := (strength >> shift) & _FACE_MASK:
            faces.append(face)
    return tuple(faces)


def strength_from(number: int, faces: tuple[int, ...]) -> int:
    """Packs a category's number and some leading faces into a strength."""
    strength = number << CATEGORY_SHIFT
    for index, face in enumerate(faces):
        strength |= face << _FACE_SHIFTS[index]
    return strength
