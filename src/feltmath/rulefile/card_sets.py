"""Sets of cards as a rule file names them: "J..K", "red", "A K spades", "As Ks"."""

import re
from itertools import groupby
from typing import NamedTuple

from feltmath.errors import RuleError, quoted
from feltmath.model.cards import (
    DECK,
    DEUCE,
    JOKER,
    MAX_JOKERS,
    SUIT_LETTERS,
    SUITS,
    card_name,
    card_number,
    face_name,
    face_of,
)
from feltmath.model.clauses import COLOUR, RANK, SUIT
from feltmath.rulefile.values import one_of

MAX_SET_LENGTH = 200  # characters

_FACE = "(?:10|[2-9tjqka])"
_SUITS_NAMED = {suit: {suit} for suit in SUITS} | {"red": {"diamonds", "hearts"}, "black": {"clubs", "spades"}}


class CardSet(NamedTuple):
    cards: frozenset[int]
    words: str


def words_of(value: object) -> list[str]:
    words = [word for word in _split(value) if word]
    is_text_or_a_number = isinstance(value, str | int) and not isinstance(value, bool)
    if not is_text_or_a_number or not words or len(str(value)) > MAX_SET_LENGTH:
        raise RuleError(f'expected cards such as "J..K", "red" or "As", not {quoted(value)}')
    return words


def read_card_set(value: object) -> CardSet:
    """Ranks and suits narrow each other: "red J..K" is six cards. Single cards stand apart from both."""
    faces: set[int] = set()
    suits: list[str] = []
    singles: set[int] = set()
    for word in words_of(value):
        if span := _faces_in(word):
            faces.update(span)
        elif single := re.fullmatch(rf"({_FACE})([{SUIT_LETTERS}])", word):
            singles.add(card_number(single[1], single[2]))
        elif word in ("jk", "joker", "jokers"):
            singles.update(range(JOKER, JOKER + MAX_JOKERS))
        elif word in _SUITS_NAMED:
            suits.append(word)
        else:
            raise RuleError(f'cannot read {quoted(word)}; write cards like "A K Q", "J..K", "red", "spades" or "As"')
    runs_of_ranks_or_suits = list(groupby(word in _SUITS_NAMED for word in words_of(value)))
    if len(runs_of_ranks_or_suits) > 2:  # as in "A red K spades"
        raise RuleError(f'{quoted(value)} could be read two ways; for particular cards, list them like "Ad Ah Ks"')
    if singles and (faces or suits):
        raise RuleError(f"{quoted(value)} mixes single cards with ranks or suits")
    if singles:
        return CardSet(frozenset(singles), " or ".join(dict.fromkeys(map(card_name, sorted(singles, reverse=True)))))
    cards = list(range(DECK))
    words = []
    if suits:
        in_suits = {suit for word in suits for suit in _SUITS_NAMED[word]}
        cards = [card for card in cards if SUITS[card % 4] in in_suits]
        words.append(" or ".join(suits))
    if faces:
        cards = [card for card in cards if card // 4 + DEUCE in faces]
        words.append(f"of rank {' or '.join(map(face_name, sorted(faces)))}")
    return CardSet(frozenset(cards), " and ".join(words))


def read_ranks(value: object) -> frozenset[int]:
    """Reads ranks alone, such as "A K" or "2..Q"."""
    faces: set[int] = set()
    for word in _split(value):
        if not (span := _faces_in(word)):
            raise RuleError(f'expected ranks such as "A K" or "2..Q", not {quoted(value)}')
        faces.update(span)
    return frozenset(faces)


def read_trait(value: object) -> str:
    """Reads what cards can have in common."""
    return one_of([SUIT, COLOUR, RANK])(re.sub("(?i)^color$", COLOUR, str(value).strip()))


def _split(value: object) -> list[str]:
    return re.split(r"[\s,]+", re.sub(r"\s*\.\.\s*", "..", str(value).strip().lower()))


def _faces_in(word: str) -> range | None:
    """Gives the faces in a rank or a range of ranks, or None for a word that is neither."""
    if not (span := re.fullmatch(rf"({_FACE})(?:\.\.({_FACE}))?", word)):
        return None
    low = face_of(span[1])
    high = face_of(span[2]) if span[2] else low
    if low > high:
        raise RuleError(f"{quoted(word.upper())} runs downwards; a range goes from low to high, and the ace is high")
    return range(low, high + 1)
