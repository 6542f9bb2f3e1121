"""The features of the cards that a chart for a shared board may use. Each has a small whole number as its value."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from feltmath.counting.arrays import HOLDING_SIZES, Counts, holdings_of
from feltmath.counting.board_situations import BoardSituations
from feltmath.model.cards import ACE, RANKS, face_name
from feltmath.model.deal import BOARD, PLAYER, View
from feltmath.model.game import Wager
from feltmath.model.rankings import CATEGORY_SHIFT, Ranking
from feltmath.solve.features import cards_among, straights_open, suit_lengths, wild_cards_in

HAND = "Hand"
FACES = {face: face_name(face) for face in range(2, ACE + 1)}
DEUCE = 2
FACE_BITS = 4
PER_CATEGORY = 1 << FACE_BITS
FACES_OR_NONE = FACES | {0: "none"}
YES_OR_NO = {0: "no", 1: "yes"}
MIN_SUITED_FOR_A_FLUSH = 3  # among the board's cards

# The face of each holding's highest card, and 0 for no cards. Bit 0 of a holding is the deuce.
_HIGHEST = np.array([holding.bit_length() - 1 + DEUCE if holding else 0 for holding in range(1 << len(RANKS))])


class BoardFeature(NamedTuple):
    """A feature that a chart may use, with the function that gives its value in each situation."""

    title: str
    meaning: str
    values_in: Callable[[BoardSituations], Counts]
    words: dict[int, str] | None = None


def features_for(wager: Wager, street: int) -> Iterator[BoardFeature]:
    """Yields the features for one street.

    On a whole board the counter merges suits that cannot change the result, so no feature may tell them apart.
    """
    view = wager.hand
    ranking, hole_cards = view.ranking, view.cards_of(PLAYER)
    board_cards = view.cards_seen(street) - hole_cards
    yield BoardFeature(HAND, "what the hole cards and the board make so far", _category_and_top)
    if view.deck.wilds:
        yield BoardFeature(
            "Wild", "how many of the hole cards are wild", lambda seen: wild_cards_in(seen.holes, view.deck)
        )
    if ranking.by_length:
        yield BoardFeature("Second card", "the second-highest card of that flush", _second_card, FACES_OR_NONE)
    if board_cards:
        meaning = "whether the hand is of a higher category than the board alone"
        yield BoardFeature("Improves", meaning, lambda seen: seen.improves.astype(np.int64), YES_OR_NO)
        categories = {ranking.number(each.name): each.name for each in ranking.categories}
        yield BoardFeature("Board", "what the board makes alone", lambda seen: seen.board_categories, categories)
        meaning = "how many of the cards not on the board would each, with the board alone, beat your hand"
        yield BoardFeature("Outs", meaning, lambda seen: seen.outs)
    if board_cards and not ranking.by_length:
        lengths = {0: f"under {MIN_SUITED_FOR_A_FLUSH}"}
        lengths |= {cards: str(cards) for cards in range(MIN_SUITED_FOR_A_FLUSH, board_cards + 1)}
        yield BoardFeature("Board suit", "the most board cards of one suit", _board_suit, lengths)
    if board_cards < view.cards_of(BOARD):
        yield from _before_the_whole_board(view, street)
    if wager.upcards:
        yield from _upcard_features(ranking, board_cards)


def _upcard_features(ranking: Ranking, board_cards: int) -> Iterator[BoardFeature]:
    yield BoardFeature("Upcard", "the dealer's card", lambda seen: np.asarray(seen.upcard_ranks) + DEUCE, FACES)
    meaning = "whether the hand beats what the upcard makes" + (" with the board" if board_cards else "")
    yield BoardFeature("Ahead", meaning, _is_ahead, YES_OR_NO)
    if board_cards:
        categories = {ranking.number(each.name): each.name for each in ranking.categories}
        yield BoardFeature("Dealer", "what the upcard makes with the board", _dealers_category, categories)
    else:
        yield BoardFeature("Over", "the hole cards' ranks that are above the upcard", _ranks_over_the_upcard)


def _is_ahead(seen: BoardSituations) -> Counts:
    return (seen.strengths > seen.dealer_strengths).astype(np.int64)


def _dealers_category(seen: BoardSituations) -> Counts:
    return (seen.dealer_strengths >> CATEGORY_SHIFT).astype(np.int64)


def _ranks_over_the_upcard(seen: BoardSituations) -> Counts:
    return np.asarray(HOLDING_SIZES[_hole_ranks(seen) >> (np.asarray(seen.upcard_ranks) + 1)])


def _before_the_whole_board(view: View, street: int) -> Iterator[BoardFeature]:
    yield BoardFeature("High card", "the highest hole card", _highest_hole_card, FACES_OR_NONE)
    yield BoardFeature("Low card", "the lowest hole card", _lowest_hole_card, FACES_OR_NONE)
    if view.ranking.by_length:
        yield BoardFeature("Second suit", "the cards in the second-longest suit", _second_suit)
        yield BoardFeature("Side card", "the highest card outside the best suit", _side_card, FACES_OR_NONE)
        return
    meaning = "the board cards that outrank the highest hole card"
    yield BoardFeature("Over high", meaning, _board_over(_highest_hole_card))
    meaning = "the board cards that outrank the lowest hole card"
    yield BoardFeature("Over low", meaning, _board_over(_lowest_hole_card))
    yield BoardFeature("Flush draw", "the most cards of one suit, among the suits of the hole cards", _flush_draw)
    meaning = "how many different straights one more card can make"
    yield BoardFeature("Straight draw", meaning, lambda seen: straights_open(seen.hands, view, to_come=1))
    meaning = "how many different straights the cards to come can still make"
    to_come = view.cards - view.cards_seen(street)
    yield BoardFeature("Straights", meaning, lambda seen: straights_open(seen.hands, view, to_come))


def _category_and_top(seen: BoardSituations) -> Counts:
    """Gives the value of the HAND feature: the category's number times PER_CATEGORY, plus the top face."""
    return (seen.strengths >> (CATEGORY_SHIFT - FACE_BITS)).astype(np.int64)


def hands_in_words(ranking: Ranking, least: int | None, most: int | None) -> str:
    """Describes the hands whose HAND feature lies from `least` to `most`."""
    weakest = strongest = None
    if least is not None:
        number, face = divmod(least, PER_CATEGORY)
        if face > ACE:
            number, face = number + 1, 0
        weakest = _hand_name(ranking, number, face if face > DEUCE else None)
    if most is not None:
        number, face = divmod(most, PER_CATEGORY)
        if face < DEUCE:
            number, face = number - 1, ACE
        strongest = _hand_name(ranking, number, face if face < ACE else None)
    if weakest and strongest:
        return weakest if weakest == strongest else f"{weakest}, up to {strongest}"
    if weakest:
        return f"{weakest} or better"
    return f"up to {strongest}" if strongest else "any"


def _hand_name(ranking: Ranking, number: int, face: int | None) -> str:
    """Names a whole category, or those of its hands that have this face on top."""
    category = ranking.categories[number - 1]
    if face is None:
        return "no pair" if category.name == "high card" else category.name
    if category.run or category.suited:
        return f"{FACES[face]}-high {category.name}"
    if category.sets[0] == 1:
        return f"{FACES[face]}-high"
    return f"pair of {FACES[face]}s" if category.name == "pair" else f"{category.name} with {FACES[face]}s on top"


def _second_card(seen: BoardSituations) -> Counts:
    return np.asarray((seen.strengths >> (CATEGORY_SHIFT - 2 * FACE_BITS)) % PER_CATEGORY, np.int64)


def _board_suit(seen: BoardSituations) -> Counts:
    longest = suit_lengths(seen.boards).max(axis=1)
    return np.asarray(np.where(longest >= MIN_SUITED_FOR_A_FLUSH, longest, 0)[seen.rows])


def _hole_ranks(seen: BoardSituations) -> Counts:
    clubs, diamonds, hearts, spades = holdings_of(seen.holes).T
    return np.asarray(clubs | diamonds | hearts | spades)


def _highest_hole_card(seen: BoardSituations) -> Counts:
    return np.asarray(_HIGHEST[_hole_ranks(seen)])


def _lowest_hole_card(seen: BoardSituations) -> Counts:
    ranks = _hole_ranks(seen)
    lowest_bit = ranks & (~ranks + 1)
    return np.asarray(_HIGHEST[lowest_bit])


def _board_over(hole_card: Callable[[BoardSituations], Counts]) -> Callable[[BoardSituations], Counts]:
    """Gives a function that counts the board cards that outrank this hole card."""

    def values_in(seen: BoardSituations) -> Counts:
        by_face = [cards_among(seen.boards, range(face + 1, ACE + 1)) for face in range(ACE + 1)]
        return np.asarray(np.stack(by_face)[hole_card(seen), seen.rows])

    return values_in


def _flush_draw(seen: BoardSituations) -> Counts:
    lengths = suit_lengths(seen.hands) * (holdings_of(seen.holes) > 0)  # 0 for a suit with no hole card
    return np.asarray(np.maximum.reduce(list(lengths.T)))  # faster than max() along so short an axis


def _second_suit(seen: BoardSituations) -> Counts:
    return np.asarray(np.sort(suit_lengths(seen.hands))[:, -2])


def _side_card(seen: BoardSituations) -> Counts:
    holdings = holdings_of(seen.hands)
    best_suit = ((suit_lengths(seen.hands) << len(RANKS)) | holdings).argmax(axis=1)  # by length, then by ranks
    is_best_suit = np.arange(holdings.shape[1]) == best_suit[:, None]
    return np.asarray(np.where(is_best_suit, 0, _HIGHEST[holdings]).max(axis=1))
