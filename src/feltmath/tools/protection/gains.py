"""What a player gains, in sampled deals, from cards that the rules keep hidden.

Only the cards that are seen are sampled, and all that can follow from them is counted. The value of play without the
extra cards is known exactly, so only the gain needs sampling. It is mostly 0, which makes the error small.
"""

from math import comb

import numpy as np

from feltmath.counting.arrays import from_packed
from feltmath.counting.streets import max_cards_listed
from feltmath.model.deal import BOARD, PLAYER
from feltmath.model.game import Wager
from feltmath.recount.shuffle import deal
from feltmath.returns.spread.walk import Floats
from feltmath.solve.solution import InformedPlay

SEATS_IN_A_BATCH, SITUATIONS_IN_A_BATCH = 50_000, 200_000
# Where an estimate stops, however large its error, unless its sign is in doubt.
BATCHES_AGAINST_A_DEALER, BATCHES_AGAINST_A_PAYTABLE = 200, 16


class Gains:
    """Deals batches of rounds, and finds what the extra cards gain in each."""

    def __init__(self, wager: Wager, play: InformedPlay) -> None:
        self.wager, self.play = wager, play
        self.blind_value, self.largest_gain = play.blind_value, play.largest_gain
        self.usual_batches = BATCHES_AGAINST_A_DEALER if wager.dealer else BATCHES_AGAINST_A_PAYTABLE

    def deals_in_a_batch(self, seats: int) -> int:
        """Gives the size of a batch, which is 0 where even one deal is too much work."""
        view = self.wager.hand
        if self.wager.dealer:
            return SEATS_IN_A_BATCH // seats
        live_cards = view.deck.size - (seats - 1) * view.cards_of(PLAYER) - view.cards_seen(0)
        cards_listed = max_cards_listed(view, len(self.wager.streets)) - view.cards_seen(0)
        situations_in_a_deal = seats * comb(live_cards, cards_listed)
        return min(SITUATIONS_IN_A_BATCH // situations_in_a_deal, SEATS_IN_A_BATCH // seats)

    def sample(self, seats: int, more_upcards: int, seed: int, batch: int) -> Floats:
        """Gives the mean gain of the seats in each deal of a batch, per initial wager."""
        view = self.wager.hand
        deals = self.deals_in_a_batch(seats)
        board_seen = sum(pile.cards for pile in view.piles if pile.holder == BOARD and pile.is_seen(0))
        sizes = [view.cards_of(PLAYER)] * seats + [self.wager.upcards + board_seen, more_upcards]
        *hands, shown, exposed = (from_packed(cards, view.deck) for cards in deal(seed, batch, deals, sizes, view.deck))
        gains = self.play.gains(np.stack(hands, axis=1), shown, exposed)
        return np.asarray(gains.reshape(deals, seats).mean(axis=1))
