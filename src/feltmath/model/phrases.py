"""The names of a schedule's rows: a category, or a phrase such as "jacks or better" or "mini royal in spades"."""

import re
import unicodedata
from bisect import bisect_left
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, groupby
from typing import NamedTuple

from feltmath.errors import RuleError, quoted, unknown
from feltmath.model.cards import ACE, DEUCE, SUITS, face_name, face_of
from feltmath.model.rankings import CATEGORY_SHIFT, Faces, Ranking, category_named, printed_face, strength_from
from feltmath.model.thresholds import read_threshold

MAX_PHRASE_LENGTH = 100
WHOLE_CATEGORY = 10**6  # a breadth above that of any part of a category

_PLURALS = {face: f"{face}s" for face in range(2, 11)} | {11: "jacks", 12: "queens", 13: "kings", ACE: "aces"}
_NUMBER_WORDS = ["twos", "threes", "fours", "fives", "sixes", "sevens", "eights", "nines", "tens"]
_FACE_NAMED = {plural: face for face, plural in _PLURALS.items()}
_FACE_NAMED |= {plural: face for face, plural in enumerate(_NUMBER_WORDS, DEUCE)}
_FACE_NAMED["deuces"] = DEUCE
_FACE_NAMED |= {f"{letter}s": face_of(letter) for letter in "tjqka"}

_RANK = "|".join(_FACE_NAMED)
_SPAN = rf"(?P<low>{_RANK})(?: ?(?:to|through|thru|-|\.\.) ?(?P<high>{_RANK}))?"
# Hands named by the rank of their largest set: the category, how many cards that is, and how it is typed.
_BY_RANK = (
    ("pair", 2, rf"(?:a )?(?:pairs? (?:of )?)?{_SPAN}"),
    ("two pair", 2, rf"{_SPAN} up"),
    ("three of a kind", 3, rf"(?:three|3|trip) (?:of a kind,? (?:of )?)?{_SPAN}"),
    ("full house", 3, rf"{_SPAN} full(?: of (?P<pair>{_RANK}))?"),
    ("four of a kind", 4, rf"(?:four|4|quad) (?:of a kind,? (?:of )?)?{_SPAN}"),
    ("five of a kind", 5, rf"(?:five|5) (?:of a kind,? (?:of )?)?{_SPAN}"),
)
_RANK_SPELLINGS = {
    "pair": "pair of {}",
    "two pair": "{} up",
    "three of a kind": "three {}",
    "full house": "{} full",
    "four of a kind": "four {}",
    "five of a kind": "five {}",
}
_OR_BETTER = re.compile(r" ?\+| (?:or|and) (?:better|higher|more)\b")
_IN_SUIT = re.compile(rf" (?:in|of) ({'|'.join(SUITS)})\b")


class HandRange(NamedTuple):
    """A category, or an unbroken part of one."""

    name: str
    category: str
    weakest: int  # strengths run from this
    beyond: int  # up to just below this

    def holds(self, other: "HandRange") -> bool:
        return self.weakest <= other.weakest and other.beyond <= self.beyond


class Phrase(NamedTuple):
    """What one row of a schedule is paid for."""

    name: str  # in its one standard spelling
    hands: HandRange
    or_better: bool = False  # it also takes every stronger hand that has no row
    suit: str | None = None
    lowest: Faces = ()  # how its weakest hand starts; nothing where that is the category's weakest
    highest: Faces = ()  # how its strongest hand starts, likewise
    breadth: int = WHOLE_CATEGORY * len(SUITS)  # its different hand values, times the suits that it allows

    def in_suit(self, suit: str, ranking: Ranking) -> "Phrase":
        values = min(self.breadth // len(SUITS), len(strengths_in(ranking, self.hands.category)))
        return self._replace(name=f"{self.name} in {suit}", suit=suit, breadth=values)


class _Named(NamedTuple):
    """The part of a phrase that names hands."""

    name: str
    category: str
    lowest: Faces = ()
    highest: Faces = ()


_MINI_ROYAL = _Named("mini royal", "straight flush", (ACE, ACE - 1), (ACE, ACE - 1))


def whole_category(ranking: Ranking, category: str) -> HandRange:
    number = ranking.number(category)
    return HandRange(category, category, number << CATEGORY_SHIFT, (number + 1) << CATEGORY_SHIFT)


def rank_span(category: str, low: int, high: int) -> str | None:
    """Gives a name such as "pair of 6s to 10s", or None for a category that is not named by one rank."""
    if category not in _RANK_SPELLINGS:
        return None
    span = _PLURALS[low] if low == high else f"{_PLURALS[low]} to {_PLURALS[high]}"
    return _RANK_SPELLINGS[category].format(span)


@cache
def strengths_in(ranking: Ranking, category: str) -> list[int]:
    """Lists every different hand that cards can make in a category, weakest first. A straight flush makes a flush."""
    shape = ranking.category(category)
    length = len(shape.sets)
    falling = ranking.deck.faces[::-1]
    hands: list[Faces]
    if shape.all_wild:
        hands = [()]
    elif shape.run:
        hands = ranking.runs(length)
    elif shape.suited and ranking.deck.is_a_shoe:
        hands = list(combinations_with_replacement(falling, length))
    else:
        hands = _hands_with(shape.sets, falling)
        if shape.sets[0] == 1 and not shape.suited:
            straights = {tuple(sorted(map(printed_face, run), reverse=True)) for run in ranking.runs(length)}
            hands = [hand for hand in hands if hand not in straights or not ranking.has("straight")]
    return sorted(strength_from(ranking.number(category), hand) for hand in hands)


def _hands_with(sets: tuple[int, ...], falling: Faces) -> list[Faces]:
    """Lists every way to give these sets different ranks. Sets of one size come in falling order."""
    hands: list[Faces] = [()]
    for times, alike in groupby(sets):
        ranks = len(list(alike))
        longer = []
        for hand in hands:
            unused = [face for face in falling if face not in hand]
            for chosen in combinations(unused, ranks):
                longer.append(hand + tuple(sorted(chosen * times, reverse=True)))
        hands = longer
    return hands


@lru_cache(maxsize=1024)
def read_phrase(text: str, ranking: Ranking, cards: int) -> Phrase:
    """Reads the name of a row, however it is spelled.

    >>> from feltmath.model.rankings import RANKINGS
    >>> [read_phrase(row, RANKINGS["poker"], 5).name for row in ("Pair of Js+", "sixes - tens", "quad aces")]
    ['jacks or better', 'pair of 6s to 10s', 'four aces']
    """
    if cards > ranking.cards[-1]:
        raise RuleError(f"the {ranking.name} ranking cannot judge {cards} cards; the most is {ranking.cards[-1]}")
    words = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    words = re.sub("['\u2019]", "", words).replace("\u2013", "-")
    words = re.sub(rf"\((?:in )?({'|'.join(SUITS)})\)$", r"in \1", words)
    in_suit = _IN_SUIT.search(words)
    words = _IN_SUIT.sub("", words, count=1)
    or_better = bool(_OR_BETTER.search(words))
    words = _OR_BETTER.sub("", words, count=1)
    named = _read_hands(words, ranking, cards, bool(in_suit)) if len(text) <= MAX_PHRASE_LENGTH else None
    if named is None or not ranking.has(named.category):
        fault = unknown("hand", text, ranking.possible(cards))
        examples = '"4-card flush or better"' if ranking.by_length else '"jacks or better" or "pair of 6s to 10s"'
        raise RuleError(f"{fault}; a row can also be a phrase, such as {examples}")
    if named.category not in ranking.possible(cards):
        raise RuleError(f"cannot occur in a hand of {cards} {'card' if cards == 1 else 'cards'}")
    if named.lowest and named.category == "high card" and cards < ranking.cards[0]:
        raise RuleError(f"with {cards} cards, name such a hand under `hands`, with holds")
    if or_better:
        if named.lowest != named.highest:
            raise RuleError(f"{quoted(text)} has both an upper end and 'or better'; keep one")
        named = named._replace(name=f"{named.name.removeprefix('pair of ')} or better", highest=())
    phrase = _phrase_of(named, ranking)._replace(or_better=or_better)
    if not in_suit:
        return phrase
    if not ranking.has_one_suit(named.category, cards):
        raise RuleError(f"cannot pay by suit: a {named.category} of {cards} cards need not belong to exactly one suit")
    return phrase.in_suit(in_suit[1], ranking)


def standard_spelling(text: str, ranking: Ranking) -> str:
    """Gives a row's one spelling. It tries each size of hand, which is not known while rule files are merged."""
    for cards in ranking.cards[:-1]:
        with suppress(RuleError):
            return read_phrase(text, ranking, cards).name
    return read_phrase(text, ranking, ranking.cards[-1]).name


def _read_hands(words: str, ranking: Ranking, cards: int, in_suit: bool) -> _Named | None:
    """Reads what is left of a phrase without its suit and its "or better". Gives None if that names no hands."""
    if category := category_named(words):
        return _Named(category, category)
    is_three_card = ranking.cards[0] == 3 and not ranking.by_length
    if re.fullmatch(r"mini[ -]?royal( flush)?", words):
        return _MINI_ROYAL if is_three_card else None
    if is_three_card and _is_suited_ace_king_queen(words, in_suit):
        return _MINI_ROYAL
    for category, times, pattern in _BY_RANK:
        if found := re.fullmatch(pattern, words):
            return _named_by_rank(category, times, found)
    return _named_by_faces(words, ranking, cards)


def _is_suited_ace_king_queen(words: str, in_suit: bool) -> bool:
    found = re.fullmatch(r"(suited )?(?:ace|a)\W*(?:king|k)\W*(?:and )?(?:queen|q)( \(?suited\)?)?", words)
    return found is not None and (in_suit or "suited" in words)


def _named_by_rank(category: str, times: int, found: re.Match[str]) -> _Named | None:
    """Reads a match of one of the patterns in _BY_RANK."""
    first = _FACE_NAMED[found["low"]]
    last = _FACE_NAMED[found["high"]] if found["high"] else first
    low, high = sorted((first, last))
    name = str(rank_span(category, low, high))
    pair_name = found.groupdict().get("pair")  # of a full house
    if not pair_name:
        return _Named(name, category, (low,) * times, (high,) * times)
    pair = _FACE_NAMED[pair_name]
    if low != high or low == pair:
        return None
    faces = (low,) * times + (pair, pair)
    return _Named(f"{name} of {_PLURALS[pair]}", category, faces, faces)


def _named_by_faces(words: str, ranking: Ranking, cards: int) -> _Named | None:
    """Reads a hand that is written as a threshold is, such as "A-K" or "flush 9-high"."""
    try:
        threshold = read_threshold(words, ranking, cards)
    except RuleError:
        return None
    category, faces = threshold.category, threshold.faces
    if len(faces) == 1 and category == "high card" and "high" not in words:
        rank = face_name(faces[0])
        raise RuleError(f'could be a pair or a high card; write "{_PLURALS[faces[0]]}" or "{rank}-high"')
    # Hands with pairs are read only by rank, so that "pair of 6s, 10s" is never a pair with a kicker.
    has_pairs = ranking.category(category).sets[0] > 1
    if not faces or has_pairs or category == "royal flush":
        return None
    return _Named(str(threshold), category, faces, faces)


def _phrase_of(named: _Named, ranking: Ranking) -> Phrase:
    whole = whole_category(ranking, named.category)
    if not named.lowest and not named.highest:
        return Phrase(named.name, whole._replace(name=named.name))
    rising = strengths_in(ranking, named.category)
    number = ranking.number(named.category)
    first = bisect_left(rising, strength_from(number, named.lowest))
    after = len(rising)
    if named.highest:
        just_above = (*named.highest[:-1], named.highest[-1] + 1)
        after = bisect_left(rising, strength_from(number, just_above))
    if after <= first:
        raise RuleError(f"no hand is {named.name}")
    # Each end lies just above a real hand, so that ranges which meet leave no empty gap between them.
    from_bottom, to_top = first == 0, after == len(rising)
    weakest = whole.weakest if from_bottom else rising[first - 1] + 1
    beyond = whole.beyond if to_top else rising[after - 1] + 1
    return Phrase(
        named.name,
        HandRange(named.name, named.category, weakest, beyond),
        lowest=() if from_bottom else named.lowest,
        highest=() if to_top else named.highest,
        breadth=(after - first) * len(SUITS),
    )
