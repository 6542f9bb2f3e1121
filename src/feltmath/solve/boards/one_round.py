"""Answers for one round on a shared board by dealing out the rest of its board, with no need to solve the game."""

from functools import cached_property
from math import comb

import numpy as np

from feltmath.counting.arrays import Counts, Dealt, Hands, Values, every_hand, together
from feltmath.counting.boards.blocks import Block
from feltmath.model.bets import History
from feltmath.model.decks import Deck
from feltmath.solve.boards.induction import BlockInduction, BoardPayoffs
from feltmath.solve.optimal import Induction

MAX_BOARDS_DEALT = 250_000  # past this, it is quicker to solve the whole game


class OneRound(Induction):
    """Induction over every board that can follow from one round.

    The boards are listed in the order of dealing, so those that follow from one situation lie side by side.
    """

    def __init__(self, board: BoardPayoffs, history: History, dealt: Dealt) -> None:
        super().__init__(board.payoffs)
        self.board, self.dealt = board, dealt
        self.wager = board.payoffs.wager
        self.street = self.wager.street_reached(history)
        piles = self.wager.hand.piles
        self.known = [pile for pile in piles if pile in dealt]
        self.to_come = [pile.cards for pile in piles if pile not in dealt]
        if self.to_come and (self.wager.is_over(history) or self.street == len(self.wager.streets) - 1):
            self.to_come = [sum(self.to_come)]  # with no decision between them, their order changes nothing

    @property
    def is_worth_dealing_out(self) -> bool:
        """Says whether to deal out the boards rather than solve the game.

        Where more of the board is known than the last decision saw, there is no other way.
        """
        knows_later_cards = not all(pile.is_seen(self.street) for pile in self.known)
        return knows_later_cards or self._boards_up_to(self.wager.hand.cards) <= MAX_BOARDS_DEALT

    def deals(self) -> Counts:
        """Counts the deals that end each way."""
        return self._showdowns.deals(np.ones(len(self._showdowns.slots), np.int32))

    def deals_after(self, street: int, situations: Counts | slice) -> int:
        return len(self._showdowns.slots) // self._situations_on(street) * self._showdowns.dealer_hands

    def values_after(self, history: History) -> Values:
        if self.board.needs_the_whole_board(history):
            later = BlockInduction(self._showdowns, self.board).values_after(history)
        else:
            later = self.best_values(history)
        by_situation = later.astype(object).reshape(self._situations_on(len(history) - 1), -1)
        return np.asarray(by_situation.sum(axis=1))

    def _situations_on(self, street: int) -> int:
        return self._boards_up_to(self.wager.hand.cards_seen(street))

    def _boards_up_to(self, cards_seen: int) -> int:
        """Counts the ways to deal on until the player has seen so many cards of the hand."""
        cards_out = sum(pile.cards for pile in self.known)
        boards = 1
        for cards in self.to_come:
            if cards_out + cards <= cards_seen:
                boards *= comb(self.wager.deck.size - self.wager.upcards - cards_out, cards)
            cards_out += cards
        return boards

    @cached_property
    def _showdowns(self) -> Block:
        hole = self.dealt[self.wager.hand.piles[0]]
        upcard = together(self.dealt, [pile for pile in self.dealt if pile.is_an_upcard])
        cards_out = together(self.dealt, self.known) | upcard
        for cards in self.to_come:
            cards_out = _with_more(cards_out, cards, self.wager.deck)
        boards = cards_out & ~(hole | upcard)
        upcards = np.repeat(upcard, len(boards)) if self.wager.upcards else None
        block, _ = self.board.tree.whole.of(np.repeat(hole, len(boards)), boards, upcards)
        return block


def _with_more(hands: Hands, cards: int, deck: Deck) -> Hands:
    """Gives each hand in turn with every set of so many more cards."""
    added = every_hand(cards, deck)
    share_no_card = (hands[:, None] & added) == 0
    return np.asarray((hands[:, None] | added)[share_no_card])
