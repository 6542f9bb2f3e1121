"""Reads which cards were held or set in front, and finds the choices that the rules do not allow."""

from functools import partial

import numpy as np

from feltmath.counting.arrays import Counts
from feltmath.model.deal import PLAYER
from feltmath.model.game import Wager
from feltmath.model.moves import CHOSEN, FRONT, Split
from feltmath.recount.deck import Hands, sizes_of
from feltmath.recount.house_way import SetHands, set_by_the_house_way
from feltmath.recount.moves import with_a_plain_choice
from feltmath.recount.row_finders import Cards
from feltmath.tools.logs.betting import bets_column
from feltmath.tools.logs.cards import BITS, NO_CARD, Written, in_words
from feltmath.tools.logs.layout import DEALER_FRONT, HELD
from feltmath.tools.monitor.logged_cards import Flags, LoggedCards


class LoggedChoices:
    """The choices in some rows of a batch. One that is not allowed is replaced, so that every round can be ranked."""

    def __init__(self, main: Wager, logged: LoggedCards, rows: Counts, cards: Cards) -> None:
        self._main, self._logged, self._rows, self._cards = main, logged, rows, cards
        self.faults: dict[int, str] = {}  # the player's, by the index among `rows`
        self.dealers_faults: dict[int, str] = {}
        self.dealers_fronts_lacking = 0
        role = bets_column(main)
        self.chosen = with_a_plain_choice(main, cards)[CHOSEN]
        if role in logged.rounds:
            self.chosen = self._read(role, PLAYER, self.chosen)
        if isinstance(main.move, Split) and DEALER_FRONT in logged.rounds:
            self._check_the_dealer(main.move)

    def _read(self, role: str, holder: str, otherwise: Hands) -> Hands:
        main, is_a_front = self._main, role != HELD
        (pile,) = (pile for pile in self._logged.piles if pile.holder == holder)
        written, hands = self._logged.column(role, FRONT if is_a_front else pile.cards)[self._rows], self._cards[pile]
        chosen = np.bitwise_or.reduce(BITS[self._logged.among(written, holder, self._rows)], axis=1)
        named = np.count_nonzero(written != NO_CARD, axis=1)
        faults = self.faults if holder == PLAYER else self.dealers_faults
        what = f"the {holder} sets {{}} in front" if is_a_front else "the player holds {}"
        refuse = partial(_refuse, faults, written, what)
        is_right = refuse(sizes_of(chosen & hands) != named, ", which is not a part of the hand")
        if is_a_front:
            is_right &= refuse(named != FRONT, f", and a front hand has {FRONT} cards")
            settings = SetHands.of(main.hand.ranking, hands, np.where(is_right, chosen, otherwise))
            is_right &= refuse(settings.is_foul, ", which is foul")
        return np.where(is_right, chosen, otherwise)

    def _check_the_dealer(self, move: Split) -> None:
        """A dealer is right with any setting whose two hands are as strong as the house way's."""
        assert self._main.dealer
        (pile,), ranking = self._main.dealer.piles, self._main.hand.ranking
        if not self._logged.is_known[pile][self._rows].all():
            first = self._rows[self._logged.is_known[pile][self._rows].argmin()]
            raise self._logged.error(
                DEALER_FRONT, int(first), "the dealer's front cannot be checked without all 7 cards"
            )
        hands = self._cards[pile]
        right = set_by_the_house_way(ranking, move.house_way, hands)
        logged = SetHands.of(ranking, hands, self._read(DEALER_FRONT, pile.holder, right.cards_in_front))
        for index in np.flatnonzero((logged.fronts != right.fronts) | (logged.backs != right.backs)).tolist():
            did, due = (_names(each.cards_in_front[index]) for each in (logged, right))
            self.dealers_faults[index] = f"the dealer sets {did} in front, and the house way sets {due}"
        for index in np.flatnonzero(self._logged.column(DEALER_FRONT, FRONT)[self._rows, 0] == NO_CARD).tolist():
            del self.dealers_faults[index]
            self.dealers_fronts_lacking += 1


def _refuse(faults: dict[int, str], written: Written, what: str, is_wrong: Flags, why: str) -> Flags:
    for index in np.flatnonzero(is_wrong).tolist():
        faults.setdefault(index, what.format(in_words(written[index]) or "no card") + why)
    return ~is_wrong


def _names(hand: np.uint64) -> str:
    return in_words(np.flatnonzero(BITS & hand)[::-1].astype(np.uint8))
