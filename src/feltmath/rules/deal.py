"""Where the cards of a round go, and which of them a wager looks at."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import comb

from feltmath.rules.cards import DECK
from feltmath.rules.rankings import Ranking

PLAYER, DEALER, BOARD = "player", "dealer", "board"
MOST_SEATS = 7


@dataclass(frozen=True)
class Pile:
    """Cards that are dealt together, so that their order means nothing."""

    name: str
    holder: str  # PLAYER, DEALER or BOARD
    cards: int
    seen_from: int | None  # the street, counted from 0, at which the player first sees it; None for after the last

    @property
    def is_an_upcard(self) -> bool:
        """Or several."""
        return self.holder == DEALER and self.is_seen(0)

    def is_seen(self, street: int) -> bool:
        return self.seen_from is not None and self.seen_from <= street


@dataclass(frozen=True)
class Contest:
    """The player's hand against the dealer's."""

    player: tuple[Pile, ...]
    dealer: tuple[Pile, ...]
    ranking: Ranking

    def losing_hand(self, ranking: Ranking, ace_low: bool = True) -> "View":
        return View(self.player, ranking, ace_low, self)


@dataclass(frozen=True)
class View:
    """Some piles, taken together as one hand under a ranking."""

    piles: tuple[Pile, ...]
    ranking: Ranking
    ace_low: bool = True
    contest: Contest | None = None  # with one, the hand is whichever side loses it, and there is none after a tie

    @property
    def every_pile(self) -> tuple[Pile, ...]:
        """All that it can rest on."""
        return self.piles + self.contest.dealer if self.contest else self.piles

    @property
    def cards(self) -> int:
        return sum(pile.cards for pile in self.piles)

    def cards_seen(self, street: int) -> int:
        return sum(pile.cards for pile in self.piles if pile.is_seen(street))

    def cards_of(self, holder: str) -> int:
        return sum(pile.cards for pile in self.piles if pile.holder == holder)

    @property
    def words(self) -> str:
        if self.contest:
            return f"the {self.cards} cards of the losing hand"
        parts = []
        if own := self.cards_of(PLAYER):
            parts.append(f"the player's {own} cards" if own > 1 else "the player's card")
        if board := self.cards_of(BOARD):
            parts.append(f"the {board} board cards" if board > 1 else "the board card")
        if dealers := self.cards_of(DEALER):
            parts.append(f"the dealer's {dealers} cards" if dealers > 1 else "the dealer's upcard")
        return " and ".join(parts)


def deals_of(piles: Iterable[Pile]) -> int:
    """The number of equally likely ways to deal these piles."""
    deals, left = 1, DECK
    for pile in piles:
        deals *= comb(left, pile.cards)
        left -= pile.cards
    return deals


def most_seats(piles: Iterable[Pile]) -> int:
    """How many players one deck can serve, at a table that has no more than the usual places."""
    cards = [(pile.holder == PLAYER, pile.cards) for pile in piles]
    own, shared = (sum(count for is_own, count in cards if is_own == wanted) for wanted in (True, False))
    return min(MOST_SEATS, (DECK - shared) // own)
