"""Recounts Pai Gow from every suit class of hand, with no use of rank patterns.

The dealer's hands are passed in the order of their back hands, with a count for each front kept under every set of
cards that they contain (ext/recount/_set_rows.pyx). A setting's value is nearly fixed by how many backs and how many
fronts it beats, so only the settings that those two counts cannot rule out are counted both ways at once.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise, product
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model.conditions import LOSE, TIE, WIN, Showdown
from feltmath.model.moves import BACK, FRONT, Split
from feltmath.model.rankings import Ranking
from feltmath.recount._set_rows import SetRows
from feltmath.recount.deck import Hands, every_hand, places_of
from feltmath.recount.house_way import SetHands, choose_by_the_house_way, every_setting
from feltmath.recount.moves import returns_the_bet
from feltmath.recount.showdown import best_strengths
from feltmath.recount.suit_classes import (
    SUIT_PERMUTATIONS,
    class_sizes,
    every_canonical_hand,
    shared_slots,
    with_suits_permuted,
)
from feltmath.workers import Workers

CARDS = FRONT + BACK
HANDS_PER_TASK = 20_000
MIN_HANDS_PER_TASK = 500
FRONTS = 256  # more than there are

Counts = NDArray[np.int32]
Backs = NDArray[np.uint16]  # the place of a back hand among all that there are, from the weakest
Fronts = NDArray[np.uint8]  # likewise


class Settings(NamedTuple):
    hands: NDArray[np.int32]  # the index of each one's hand; they never fall
    backs: Backs
    fronts: Fronts

    def only(self, indexes: NDArray[np.intp] | NDArray[np.bool_]) -> "Settings":
        return Settings(self.hands[indexes], self.backs[indexes], self.fronts[indexes])


class PlainTable:
    """One hand of each suit class, as the dealer sets it."""

    def __init__(self, ranking: Ranking, move: Split, workers: Workers) -> None:
        self.ranking, self.workers, deck = ranking, workers, ranking.deck
        self.hands = every_canonical_hand(CARDS, workers, deck)
        self._every_back = np.unique(best_strengths(ranking, BACK, every_canonical_hand(BACK, workers, deck)))
        self._every_front = np.unique(best_strengths(ranking, FRONT, every_hand(FRONT, deck)))
        self._tasks = [slice(start, start + HANDS_PER_TASK) for start in range(0, len(self.hands), HANDS_PER_TASK)]

        def set_some(some: slice) -> tuple[NDArray[np.generic], ...]:
            hands = self.hands[some]
            dealer = choose_by_the_house_way(ranking, move.house_way, hands, every_setting(ranking, hands))
            return class_sizes(hands), *self._graded(dealer), ~returns_the_bet(ranking, move, dealer.backs)

        parts = workers.map(set_some, self._tasks, "Setting the dealer's hands")
        self.weights, self.backs, self.fronts, self.is_played = map(np.concatenate, zip(*parts, strict=True))

    def _graded(self, hands: SetHands) -> tuple[Backs, Fronts]:
        backs = np.searchsorted(self._every_back, hands.backs).astype(np.uint16)
        return backs, np.searchsorted(self._every_front, hands.fronts).astype(np.uint8)

    def deal_out(self, hand: np.uint64, cards_in_front: Hands) -> list[tuple[int, int]]:
        """Counts the wins and losses of some settings of one hand, against each dealer hand that can be dealt."""
        # A class's hands are clear of the player's as often as its canonical hand is of the player's permuted.
        permuted = [with_suits_permuted(np.array([hand]), permutation) for permutation in SUIT_PERMUTATIONS]
        times_clear = np.zeros(len(self.hands), np.uint8)
        for some, each in product(self._tasks, permuted):
            times_clear[some] += (self.hands[some] & each) == 0
        dealt = times_clear.astype(np.int64) * self.weights * self.is_played // len(SUIT_PERMUTATIONS)
        squares = self.backs.astype(np.intp) * len(self._every_front) + self.fronts
        grid = np.zeros((len(self._every_back), len(self._every_front)), np.int64)
        np.add.at(grid.reshape(-1), squares, dealt)
        backs, fronts = self._graded(SetHands.of(self.ranking, np.array([hand]), cards_in_front))
        return [(int(grid[:b, :f].sum()), int(grid[b:, f:].sum())) for b, f in zip(backs, fronts, strict=True)]

    def best_play(self, win: int, loss: int, is_face_up: bool) -> dict[Showdown, int]:
        """Counts every deal by how it ends, where a win and a loss net so much."""
        wins, losses = self._with_the_dealer_seen() if is_face_up else self._with_the_dealer_hidden(win, loss)
        others = comb(self.ranking.deck.size - CARDS, CARDS)
        played = int(self.weights[self.is_played].sum(dtype=np.int64)) * others
        return {
            Showdown(True, WIN): wins,
            Showdown(True, TIE): played - wins - losses,
            Showdown(True, LOSE): losses,
            Showdown(False, None): int(self.weights[~self.is_played].sum(dtype=np.int64)) * others,
        }

    def _undominated(self) -> Settings:
        """Lists each hand's fair settings that no other matches or beats both ways, from the best back down."""

        def of_some(some: slice) -> Settings:
            settings = every_setting(self.ranking, self.hands[some])
            backs, fronts = self._graded(settings)
            both = np.where(settings.is_foul, -1, backs.astype(np.int32) * FRONTS + fronts)
            falling = np.sort(both, axis=1)[:, ::-1]
            is_kept, best_front = np.zeros(both.shape, bool), np.full(len(both), -1)
            for place, column in enumerate(falling.T):
                is_kept[:, place] = (column >= 0) & (column % FRONTS > best_front)
                best_front = np.where(is_kept[:, place], column % FRONTS, best_front)
            hands = (np.nonzero(is_kept)[0] + some.start).astype(np.int32)
            return Settings(
                hands, (falling[is_kept] // FRONTS).astype(np.uint16), (falling[is_kept] % FRONTS).astype(np.uint8)
            )

        parts = self.workers.map(of_some, self._tasks, "Listing settings")
        return Settings(*map(np.concatenate, zip(*parts, strict=True)))

    def _with_the_dealer_hidden(self, win: int, loss: int) -> tuple[int, int]:
        settings = self._undominated()
        all_hands = np.arange(len(self.hands), dtype=np.int32)
        played = self._under(all_hands, np.ones_like(self.backs), np.zeros_like(self.backs))[settings.hands]
        backs_beaten = self._under(settings.hands, settings.backs, self.backs)
        fronts_beaten = self._under(settings.hands, settings.fronts.astype(np.uint16), self.fronts.astype(np.uint16))
        # The losses are the wins and this many more. The wins are at most either count, and leave no losses below 0.
        excess = played - backs_beaten - fronts_beaten
        most_wins = np.minimum(backs_beaten, fronts_beaten)
        may_be_best = np.zeros(len(excess), bool)
        for some, starts in self._by_hand(settings):
            more = excess[some].astype(np.int64)
            ends = [
                win * wins + loss * (wins + more) for wins in (np.maximum(-more, 0), most_wins[some].astype(np.int64))
            ]
            may_be_best[some] = np.maximum(*ends) >= _best_of_its_hand(np.minimum(*ends), starts)

        settings, excess = settings.only(may_be_best), excess[may_be_best]
        wins = self._under(
            settings.hands, settings.backs, self.backs, (np.zeros_like(settings.fronts), settings.fronts)
        )
        values = win * wins.astype(np.int64) + loss * (wins.astype(np.int64) + excess)
        starts = np.flatnonzero(np.diff(settings.hands, prepend=-1))
        best = np.flatnonzero(values == _best_of_its_hand(values, starts))
        taken = best[np.flatnonzero(np.diff(settings.hands[best], prepend=-1))]  # of equals, the best back
        return self._total(all_hands, wins[taken]), self._total(all_hands, wins[taken] + excess[taken])

    def _with_the_dealer_seen(self) -> tuple[int, int]:
        """A setting wins against the fronts that no setting with a better back beats, if it beats their backs too."""
        settings = self._undominated()
        firsts = np.flatnonzero(np.diff(settings.hands, prepend=-1))
        beaten_already = np.roll(settings.fronts, 1)
        best_fronts = np.roll(beaten_already[firsts], -1)
        beaten_already[firsts] = 0
        wins = self._under(settings.hands, settings.backs, self.backs, (beaten_already, settings.fronts))
        top = np.uint16(len(self._every_back))  # backs are counted from the top down, for those at or above the best
        unbeaten = best_fronts, np.full_like(best_fronts, len(self._every_front))
        hands = settings.hands[firsts]
        losses = self._under(hands, top - settings.backs[firsts] + np.uint16(1), top - self.backs, unbeaten)
        return self._total(settings.hands, wins), self._total(hands, losses)

    def _by_hand(self, settings: Settings) -> Iterator[tuple[slice, NDArray[np.intp]]]:
        """Yields a span of whole hands' settings, with where each hand starts in it."""
        ends = np.searchsorted(settings.hands, np.array([each.start for each in self._tasks], np.int32)).tolist()
        for start, stop in pairwise([*ends, len(settings.hands)]):
            yield slice(start, stop), np.flatnonzero(np.diff(settings.hands[start:stop], prepend=-1))

    def _total(self, hands: NDArray[np.int32], counts: Counts) -> int:
        return int(np.einsum("i,i", counts, self.weights[hands], dtype=np.int64))

    @cached_property
    def _slots(self) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
        slot_of, sizes = shared_slots(CARDS, self.workers, self.ranking.deck)
        return slot_of, np.uint8(len(SUIT_PERMUTATIONS)) // sizes

    def _under(
        self, hands: NDArray[np.int32], keys: Backs, dealers_keys: Backs, fronts: tuple[Fronts, Fronts] | None = None
    ) -> Counts:
        """Counts, for each of some hands, the dealer's that can be dealt and have a lower key and a front in a span."""
        columns, width = (self.fronts, len(self._every_front)) if fronts else (np.zeros_like(self.fronts), 1)
        starts, stops = fronts or (np.zeros(len(hands), np.uint8), np.ones(len(hands), np.uint8))
        slot_of, shares = self._slots
        rows = SetRows(self.ranking.deck.size, slot_of, shares, np.zeros((len(shares), width), np.uint32))
        places, weights = places_of(self.hands, self.ranking.deck), self.weights * self.is_played
        dealers, asked = np.argsort(dealers_keys, kind="stable"), np.argsort(keys, kind="stable")
        every_key = np.arange(int(keys.max()) + 2, dtype=np.uint16)
        dealers_ends, ends = np.searchsorted(dealers_keys[dealers], every_key), np.searchsorted(keys[asked], every_key)
        counts = np.zeros(len(hands), np.int32)

        def count(own: NDArray[np.intp]) -> None:
            mine, found = hands[own], np.empty(len(own), np.int32)
            rows.count(places[mine], starts[own], stops[own], found)
            is_in_the_span = (starts[own] <= columns[mine]) & (columns[mine] < stops[own])
            counts[own] = found - (self.is_played[mine] & (dealers_keys[mine] < keys[own]) & is_in_the_span)

        for key in self.workers.each(range(len(every_key) - 1), "Passing the dealer's hands"):
            own = asked[ends[key] : ends[key + 1]]
            tasks = np.array_split(
                own, max(len(own) // HANDS_PER_TASK, min(self.workers.count, len(own) // MIN_HANDS_PER_TASK), 1)
            )
            list(Workers(self.workers.threads).map(count, tasks, ""))
            passed = dealers[dealers_ends[key] : dealers_ends[key + 1]]
            rows.add(places[passed], weights[passed], columns[passed])
        return counts


def _best_of_its_hand(values: NDArray[np.int64], starts: NDArray[np.intp]) -> NDArray[np.int64]:
    """Gives each setting the greatest of its hand's values."""
    return np.repeat(np.maximum.reduceat(values, starts), np.diff(starts, append=len(values)))


@lru_cache(maxsize=1)
def plain_table(ranking: Ranking, move: Split, workers: Workers) -> PlainTable:
    return PlainTable(ranking, move, workers)
