"""Pai Gow: each hand takes the setting of greatest exact value, or that of a house way."""

from collections.abc import Sequence
from functools import cached_property
from math import comb

import numpy as np

from feltmath.counting.arrays import Counts, Dealt, Hands
from feltmath.counting.splits.corners import Tally
from feltmath.counting.splits.house_way import BadHouseWay
from feltmath.counting.splits.settings import Settings, picked
from feltmath.counting.splits.table import SetHands, Table
from feltmath.model.conditions import LOSE, TIE, WIN, Ending
from feltmath.model.game import Wager
from feltmath.model.house_ways import HouseWay
from feltmath.model.moves import Split
from feltmath.model.rankings import DEFAULT
from feltmath.model.schedules import PAYTABLE, UNRANKED, HandClass
from feltmath.recent import Recent
from feltmath.solve.choices import ChoiceValues, Departures
from feltmath.solve.moves.solution import MoveSolution, MoveSolver
from feltmath.solve.paying import Payer

ANY_HAND = HandClass(UNRANKED, ((PAYTABLE, DEFAULT),), None, "any hand")
WON, LOST, PUSHED = (Ending(ANY_HAND, result) for result in (WIN, LOSE, TIE))
RETURNED = Ending(ANY_HAND, dealer_qualifies=False)  # the dealer's back hand pushes every bet
NOT_TAKEN = np.iinfo(np.int64).min


class SplitSolver(MoveSolver):
    def __init__(self, wager: Wager, move: Split, table: Table, players_way: HouseWay | None) -> None:
        """With no `players_way`, the player sets optimally."""
        super().__init__([DEFAULT])
        self.table, self.players_way = table, players_way
        self.tallies = Recent[Tally](2)
        for name, house_way in move.house_ways.items():
            try:
                table.set_by(house_way)
            except BadHouseWay as fault:
                raise wager.error(str(fault), "house_ways", name) from None

    def solution(self, payer: Payer) -> "SplitSolution":
        return SplitSolution(self, payer)


class SplitSolution(MoveSolution):
    def __init__(self, solver: SplitSolver, payer: Payer) -> None:
        deck, cards = payer.wager.deck, payer.wager.hand.cards
        super().__init__(payer, [WON, LOST, PUSHED, RETURNED], deals=comb(deck.size - cards, cards))
        self._solver, self._table, self._players_way = solver, solver.table, solver.players_way
        self._nets_if_decided = self.whole_nets[:2]  # a push nets nothing
        self._hands = comb(deck.size, cards)

    @cached_property
    def _best(self) -> Tally:
        win, loss = self._nets_if_decided.tolist()
        return self._solver.tallies.get((win, loss), lambda: self._table.at_every_sensible_setting().tally(win, loss))

    def deals_by_ending(self) -> Sequence[int]:
        table = self._table
        if self._players_way:
            decided = table.by_a_house_way(self._players_way).tally(0, 0).always
        else:
            decided = table.with_the_dealer_seen if self.wager.upcards else self._best.if_taken
        wins, losses = decided.sum(axis=0).tolist()
        returned = table.dealer.hands_that_push() * self.deals
        return [wins, losses, self._hands * self.deals - wins - losses - returned, returned]

    def _settings(self, dealt: Dealt) -> Settings:
        return Settings.of(dealt[self.wager.hand.piles[0]], self._table.ranking)

    def choose(self, dealt: Dealt) -> Hands:
        settings = self._settings(dealt)
        if self._players_way:
            return SetHands.by(self._players_way, settings).cards_in_front
        if self.wager.upcards:
            return picked(settings.cards_in_front, self.values(dealt).best)
        counted = self._table.at_every_sensible_setting()
        corners, counts = counted.of(settings.hands)
        best = picked(corners, (counts @ self._nets_if_decided).argmax(axis=1))[:, np.newaxis]
        is_that_one = (settings.backs == counted.corners.backs[best]) & (
            settings.fronts == counted.corners.fronts[best]
        )
        return picked(settings.cards_in_front, is_that_one.argmax(axis=1))

    def values(self, dealt: Dealt) -> ChoiceValues:
        settings = self._settings(dealt)
        if self.wager.upcards:
            decided, deals = self._against_the_hands_seen(settings, dealt), 1
        else:
            decided, deals = self._table.at_every_setting(settings), self.deals
        totals = decided @ self._nets_if_decided
        in_order = np.take_along_axis(
            np.where(settings.is_sensible, totals, NOT_TAKEN), settings.best_back_first, axis=1
        )
        return ChoiceValues(
            cards=settings.cards_in_front,
            is_allowed=settings.is_fair,
            is_sensible=settings.is_sensible,
            totals=totals,
            best=picked(settings.best_back_first, in_order.argmax(axis=1)),
            deals=deals,
            scale=self.scale,
            endings=[WON, PUSHED, LOST],
            find_counts=lambda: np.insert(decided, 1, deals - decided.sum(axis=2), axis=2),
        )

    def _against_the_hands_seen(self, settings: Settings, dealt: Dealt) -> Counts:
        assert self.wager.dealer
        theirs = SetHands.by(
            self._table.move.house_way, Settings.of(dealt[self.wager.dealer.piles[0]], settings.ranking)
        )
        back_wins = settings.backs > theirs.backs[:, np.newaxis]
        front_wins = settings.fronts > theirs.fronts[:, np.newaxis]
        is_decided = ~self._table.pushes(theirs.backs)[:, np.newaxis]
        return np.dstack([back_wins & front_wins & is_decided, ~back_wins & ~front_wins & is_decided]).astype(np.int64)

    def departures(self) -> Departures:
        table = self._table
        house_way = table.move.house_way
        house = table.set_by(house_way)
        best_fronts = None
        if self.wager.upcards:
            hands, _, _, by_the_house_way = table.by_a_house_way(house_way).tally(0, 0)
            types, better = np.arange(len(table.types)), table.with_the_dealer_seen - by_the_house_way
        else:
            counted = table.at_every_sensible_setting()
            steps = np.delete(np.arange(len(counted.corners.types)), counted.first_corners[1:] - 1)
            types, best_fronts = counted.corners.types[steps], table.staircases.cards_in_front
            hands, better = self._best.taken_by[steps], (self._best.if_taken - self._best.if_last_instead)[steps]
        gains = better.astype(object) @ self._nets_if_decided.astype(object)
        own = np.flatnonzero(gains > 0)
        return Departures(
            examples=table.types[types[own]],
            lines=house.lines[types[own]],
            house_fronts=house.cards_in_front[types[own]],
            best_fronts=None if best_fronts is None else best_fronts[own],
            hands=hands[own],
            gains=gains[own],
            scale=self.scale * self._hands * self.deals,
        )
