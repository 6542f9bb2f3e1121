"""Cards as people type them. A card's number is 4 * rank + suit, from 2c (0) to As (51). Jokers follow."""

import re
import unicodedata
from collections.abc import Iterable
from numbers import Integral

from feltmath.errors import CardError, quoted

RANKS = "23456789TJQKA"
SUIT_LETTERS = "cdhs"
SUITS = ("clubs", "diamonds", "hearts", "spades")
DECK = 52  # the cards in a standard deck
JOKER = 52
MAX_JOKERS = 4
JOKER_NAME = "Jk"
RANK_NAMES = (*RANKS, JOKER_NAME)  # by a card's number over 4
LOW_ACE, DEUCE, ACE = 1, 2, 14  # face values
TOP_ACE = 15  # the ace of a low straight that outranks every other straight

Cards = str | Iterable[str | int]

_SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", "cdhscdhs", "\ufe0e\ufe0f\ufeff")
_CARD = re.compile(r"(10|[2-9tjqka])\s*([cdhs])|joker|jk", re.IGNORECASE | re.ASCII)
_GAP = re.compile(r"[\s,;|/\-\[\]()'\"]*")


def card_name(card: int) -> str:
    return JOKER_NAME if card >= JOKER else RANKS[card // 4] + SUIT_LETTERS[card % 4]


def face_name(face: int) -> str:
    """Gives the letter or digit of a face value."""
    return "A" if face in (LOW_ACE, TOP_ACE) else RANKS[face - DEUCE]


def face_of(name: str) -> int:
    return RANKS.index("T" if name == "10" else name.upper()) + DEUCE


def card_number(face_text: str, suit_letter: str) -> int:
    rank = face_of(face_text) - DEUCE
    return 4 * rank + SUIT_LETTERS.index(suit_letter.lower())


def cards_given(cards: Cards) -> list[int]:
    """Reads cards as they stand, even if one comes twice. Every joker is JOKER."""
    if isinstance(cards, bytes) or not isinstance(cards, Iterable):
        raise CardError(f"expected cards such as 'As Kd', not {quoted(cards)}")
    parts = [cards] if isinstance(cards, str) else cards
    return [card for part in parts for card in _read_part(part)]


def _read_part(part: str | int) -> Iterable[int]:
    if isinstance(part, Integral) and not isinstance(part, bool) and 0 <= int(part) < DECK:
        yield int(part)
        return
    if not isinstance(part, str):
        raise CardError(f"{quoted(part)} is not a card: give a name such as 'As' or a number from 0 to 51")
    text = unicodedata.normalize("NFKC", part).translate(_SUIT_SIGNS)
    position = 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        card = _CARD.match(text, gap.end())
        if not card:
            word = re.split(r"[\s,;]", text[gap.end() :])[0]
            raise CardError(f"{quoted(word)} is not a card: write a rank (2-9, T or 10, J, Q, K, A), then c, d, h or s")
        yield card_number(card[1], card[2]) if card[1] else JOKER
        position = card.end()
