"""The round that a side bet is played in, and the cards of it that `uses` can name."""

from dataclasses import dataclass

from feltmath.errors import RuleError
from feltmath.model.deal import BOARD, DEALER, PLAYER, Contest, Pile, View
from feltmath.model.game import Wager
from feltmath.model.moves import Split
from feltmath.model.rankings import Ranking

LOSING_HAND = "losing hand"
USES = (
    "hand",
    "hole cards",
    "hole cards and flop",
    "board",
    "hand and upcard",
    "upcard",
    "dealer's hand",
    "dealer's hole cards",
    "both hands",
    LOSING_HAND,
)
FLOP = 3  # cards


@dataclass(frozen=True)
class Setting:
    """The piles that a game deals, and its main wager if it has one."""

    piles: tuple[Pile, ...]
    main: Wager | None

    def view(self, uses: str, ranking: Ranking, ace_low: bool) -> View:
        if uses == LOSING_HAND:
            return self.contest(ranking, ace_low).losing_hand(ranking, ace_low)
        return View(self._piles_used(uses), ranking, ace_low)

    def contest(self, ranking: Ranking, ace_low: bool) -> Contest:
        """Hands are compared under the main wager's ranking, or in a game with none, under this one."""
        if self.main and isinstance(self.main.move, Split):
            raise RuleError("in Pai Gow the result rests on how both hands are set, which a side bet cannot follow")
        player = self._piles_used("hand")
        dealer = self._piles_used("dealer's hand")
        compared_by = self.main.hand.ranking if self.main else ranking
        if sum(pile.cards for pile in player) not in compared_by.cards:
            raise RuleError(f"these hands cannot be compared under the {compared_by.name} ranking")
        if sum(pile.cards for pile in player) != sum(pile.cards for pile in dealer):
            raise RuleError("feltmath cannot count a side bet that compares hands of different sizes")
        return Contest(player, dealer, compared_by, ace_low or not compared_by.has_ace_switch)

    def _held_by(self, holder: str) -> tuple[Pile, ...]:
        return tuple(pile for pile in self.piles if pile.holder == holder)

    def _piles_used(self, uses: str) -> tuple[Pile, ...]:
        own, board, dealers = self._held_by(PLAYER), self._held_by(BOARD), self._held_by(DEALER)
        if self.main and self.main.stub:  # a side bet is on the cards as they are dealt, before any draw
            board = ()
        upcard = tuple(pile for pile in dealers if pile.is_an_upcard and pile.cards == 1)
        in_the_flop = tuple(pile for pile in board if max(pile.places) <= FLOP)
        flop = in_the_flop if sum(pile.cards for pile in in_the_flop) == FLOP else ()
        a_dealer = "a game of one pack, in which the dealer has a hand"
        an_upcard = "a main wager with dealer_shows = 1"
        # Each has its piles, those of them that not every game deals, and what a game without those lacks.
        by_use = {
            "hand": (own + board, own, ""),
            "hole cards": (own, own, ""),
            "hole cards and flop": (own + flop, flop, "a board whose first three cards are shown before any others"),
            "board": (board, board, "a main wager with a board"),
            "hand and upcard": (own + board + upcard, upcard, an_upcard),
            "upcard": (upcard, upcard, an_upcard),
            "dealer's hand": (dealers + board, dealers, a_dealer),
            "dealer's hole cards": (dealers, dealers, a_dealer),
            "both hands": (own + board + dealers, dealers, a_dealer),
        }
        piles, needed, lacking = by_use[uses]
        if not needed:
            raise RuleError(f"needs {lacking}")
        return piles
