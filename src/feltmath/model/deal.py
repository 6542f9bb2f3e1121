"""Where the cards of a round go, and which of them a wager looks at."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from feltmath.model.amounts import in_a_list
from feltmath.model.decks import Deck
from feltmath.model.rankings import Ranking

PLAYER, DEALER, BOARD = "player", "dealer", "board"
USUAL_SEATS = 7  # at a full table

Card = TypeVar("Card")


@dataclass(frozen=True)
class Pile:
    """Cards that are dealt together, so that their order means nothing."""

    name: str
    holder: str  # PLAYER, DEALER or BOARD
    cards: int
    seen_from: int | None  # the street, counted from 0, at which the player first sees it; None for after the last
    places: tuple[int, ...] = ()  # of a part of the board: where its cards lie, counted from 1
    is_seen_early: bool = False  # before the street that shows it

    @property
    def is_an_upcard(self) -> bool:
        """Says whether the pile is the dealer's and is seen from the start. It may hold several cards."""
        return self.holder == DEALER and self.is_seen(0)

    def is_seen(self, street: int) -> bool:
        return self.seen_from is not None and self.seen_from <= street


@dataclass(frozen=True)
class Contest:
    """The player's hand against the dealer's."""

    player: tuple[Pile, ...]
    dealer: tuple[Pile, ...]
    ranking: Ranking
    ace_low: bool = True

    def losing_hand(self, ranking: Ranking, ace_low: bool = True) -> "View":
        return View(self.player, ranking, ace_low, self)


@dataclass(frozen=True)
class View:
    """Some piles, taken together as one hand under a ranking."""

    piles: tuple[Pile, ...]
    ranking: Ranking
    ace_low: bool = True
    contest: Contest | None = None  # with one, the hand is whichever side loses it, and there is none after a tie
    line: str | None = field(default=None, compare=False)  # its name, where the player has several hands

    @property
    def deck(self) -> Deck:
        return self.ranking.deck

    @property
    def every_pile(self) -> tuple[Pile, ...]:
        """Gives all the piles that the hand can rest on."""
        return self.piles + self.contest.dealer if self.contest else self.piles

    @property
    def cards(self) -> int:
        return sum(pile.cards for pile in self.piles)

    @property
    def places(self) -> list[int]:
        """Gives those of its board cards, rising."""
        return sorted(place for pile in self.piles for place in pile.places)

    def cards_seen(self, street: int) -> int:
        return sum(pile.cards for pile in self.piles if pile.is_seen(street))

    def cards_of(self, holder: str) -> int:
        return sum(pile.cards for pile in self.piles if pile.holder == holder)

    @property
    def words(self) -> str:
        if self.contest:
            return f"the {self.cards} cards of the losing hand"
        if self.line:
            return f"the {self.cards} cards of the {self.line} hand"
        parts = []
        if own := self.cards_of(PLAYER):
            parts.append(f"the player's {own} cards" if own > 1 else "the player's card")
        if board := self.cards_of(BOARD):
            parts.append(f"the {board} board cards" if board > 1 else "the board card")
        if dealers := self.cards_of(DEALER):
            parts.append(f"the dealer's {dealers} cards" if dealers > 1 else "the dealer's upcard")
        return " and ".join(parts)


class Line(NamedTuple):
    """One of several hands that a player makes, from the hole cards and some of the board."""

    name: str
    view: View


def deals_of(piles: Iterable[Pile], deck: Deck) -> int:
    """Counts the equally likely ways to deal these piles."""
    return deck.ways_to_deal(pile.cards for pile in piles)


def indexes_of(piles: Iterable[Pile], holder: str) -> dict[Pile, list[int]]:
    """Gives the index of each card of each pile, when all of one holder's cards are written out."""
    indexes = {}
    written = 0
    for pile in piles:
        if pile.holder != holder:
            continue
        if pile.places:
            indexes[pile] = [place - 1 for place in pile.places]
        else:
            indexes[pile] = list(range(written, written + pile.cards))
        written += pile.cards
    return indexes


def as_they_lie(piles: Sequence[Pile], cards: Sequence[Card], holder: str) -> list[Card]:
    """Gives one holder's cards in the order in which they are written out. `cards` has those of every pile in turn."""
    in_turn = iter(cards)
    by_pile = {pile: [next(in_turn) for _ in range(pile.cards)] for pile in piles}
    by_index: dict[int, Card] = {}
    for pile, indexes in indexes_of(piles, holder).items():
        by_index.update(zip(indexes, by_pile[pile], strict=True))
    return [by_index[index] for index in sorted(by_index)]


def places_seen_early(piles: Iterable[Pile]) -> tuple[int, ...]:
    return tuple(place for pile in piles if pile.is_seen_early for place in pile.places)


def board_cards_in_words(places: Sequence[int]) -> str:
    """Names some board cards by their places, which must be in rising order.

    >>> [board_cards_in_words(places) for places in ([2], [1, 3], [1, 2, 3])]
    ['board card 2', 'board cards 1 and 3', 'board cards 1 to 3']
    """
    if len(places) > 2 and places[-1] - places[0] + 1 == len(places):
        return f"board cards {places[0]} to {places[-1]}"
    noun = "card" if len(places) == 1 else "cards"
    return f"board {noun} {in_a_list([str(place) for place in places])}"


def seats_served(piles: Sequence[Pile], deck: Deck) -> int:
    """Counts the players that one deck can be dealt to."""
    own = sum(pile.cards for pile in piles if pile.holder == PLAYER)
    shared = sum(pile.cards for pile in piles if pile.holder != PLAYER)
    return (deck.size - shared) // own


def max_seats(piles: Sequence[Pile], deck: Deck) -> int:
    return min(USUAL_SEATS, seats_served(piles, deck))
