"""Reads a log's columns of cards, a whole batch at once."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from feltmath.documents.numerals import is_blank
from feltmath.errors import CardError
from feltmath.model.cards import DECK, JOKER_NAME, MAX_JOKERS, RANKS, SUIT_LETTERS, SUITS, card_name, cards_given
from feltmath.model.decks import Deck
from feltmath.recount import deck as packed
from feltmath.recount.deck import BITS_BY_NUMBER, Hands

NO_CARD = DECK + MAX_JOKERS
JOKER_RANK = "\x00"  # stands for it among the letters of the ranks
BITS = np.append(BITS_BY_NUMBER, np.uint64(0))  # the last is for NO_CARD
GAPS = b" ,;|/-[]()'\"\t"
SUIT_SIGNS = dict(zip("♣♦♥♠", SUIT_LETTERS, strict=True))

Written = NDArray[np.uint8]  # by [row, index]: card numbers as they stand in each cell, and then NO_CARD


def _by_letter(letters: str, step: int) -> NDArray[np.uint8]:
    """Gives what each byte adds to a card's number, or NO_CARD for a byte that is none of these letters."""
    values = np.full(256, NO_CARD, np.uint8)
    for index, letter in enumerate(letters):
        values[[ord(letter.lower()), ord(letter.upper())]] = step * index
    return values


_RANK_VALUES = _by_letter(RANKS + JOKER_RANK, len(SUITS))
_SUIT_VALUES = _by_letter(SUIT_LETTERS, 1)


def read_column(cells: Sequence[str], max_cards: int, error: Callable[[int, str], Exception]) -> Written:
    """Reads the cards in each cell. `error` takes a row and a reason, and gives what to raise."""
    cards, lengths = _as_a_program_writes(cells) or _as_a_person_writes(cells, error)
    if too_long := np.flatnonzero(lengths > max_cards).tolist():
        row = too_long[0]
        raise error(row, f"{lengths[row]} cards, but this game deals {max_cards or 'none'} there")
    written = np.full((len(cells), max_cards), NO_CARD, np.uint8)
    written[np.arange(max_cards) < lengths[:, None]] = cards
    return np.asfortranarray(written)  # it is used a column at a time


def _as_a_program_writes(cells: Sequence[str]) -> tuple[NDArray[np.uint8], NDArray[np.intp]] | None:
    """Gives all the cards in one array, and how many each cell has; None unless each is a rank and then a suit."""
    text = "\n".join(cells).replace("10", "T") + "\n"
    for sign, letter in SUIT_SIGNS.items():
        text = text.replace(sign, letter)
    if not text.isascii() or JOKER_RANK in text:
        return None
    text = text.replace(JOKER_NAME, JOKER_RANK + SUIT_LETTERS[0])
    letters = np.frombuffer(text.encode("ascii").translate(None, GAPS), np.uint8)
    is_an_end = letters == ord("\n")
    letters_by_cell = np.diff(np.flatnonzero(is_an_end), prepend=-1) - 1
    lengths, left_over = np.divmod(letters_by_cell, 2)
    if len(lengths) != len(cells) or left_over.any():
        return None
    ranks, suits = letters[~is_an_end].reshape(-1, 2).T
    cards = _RANK_VALUES[ranks] + _SUIT_VALUES[suits]
    return (cards, lengths) if (cards < NO_CARD).all() else None


def _as_a_person_writes(
    cells: Sequence[str], error: Callable[[int, str], Exception]
) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    hands = []
    for row, cell in enumerate(cells):
        try:
            hands.append([] if is_blank(cell) else cards_given(cell))
        except CardError as fault:
            raise error(row, str(fault)) from None
    cards = np.array([card for hand in hands for card in hand], np.uint8)
    lengths = np.array(list(map(len, hands)))
    return cards, lengths


def lengths_of(written: Written) -> NDArray[np.intp]:
    return np.asarray(np.count_nonzero(written != NO_CARD, axis=1))


def hands_of(written: Written, deck: Deck) -> Hands:
    if deck.is_a_shoe:
        return packed.hands_of(written, deck)
    return np.asarray(np.bitwise_or.reduce(BITS.take(written.T)))


def in_words(cards: NDArray[np.uint8]) -> str:
    return " ".join(card_name(card) for card in cards.tolist() if card != NO_CARD)


def scrambled(hands: Hands, positions: NDArray[np.int64] | int) -> NDArray[np.uint64]:
    """Scrambles hands with their positions, by the last step of SplitMix64 (Steele, Lea and Flood, 2014)."""
    keys = hands | (np.asarray(positions, np.uint64) << np.uint64(DECK + MAX_JOKERS))
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(keys ^ (keys >> np.uint64(31)))
