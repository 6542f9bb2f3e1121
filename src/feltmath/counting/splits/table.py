"""One Pai Gow table: every type of hand, how the dealer sets it, and the counts that each way of playing needs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from feltmath.counting.arrays import Counts, Hands, Strengths, Truths
from feltmath.counting.splits.corners import Corners, Counted, Dealer
from feltmath.counting.splits.house_way import set_by
from feltmath.counting.splits.settings import Fronts, Settings, picked
from feltmath.counting.splits.types import Typed, every_type
from feltmath.model.house_ways import HouseWay
from feltmath.model.moves import Split
from feltmath.model.rankings import Ranking
from feltmath.recent import Recent
from feltmath.workers import Workers

TYPES_PER_TASK = 20_000


class SetHands(NamedTuple):
    """Some hands, each set in one way."""

    lines: Counts  # of the house way that set them
    cards_in_front: Hands
    backs: Strengths
    fronts: Fronts

    @classmethod
    def by(cls, house_way: HouseWay, settings: Settings) -> "SetHands":
        lines, chosen = set_by(house_way, settings)
        cards = picked(settings.cards_in_front, chosen)
        return cls(lines, cards, picked(settings.backs, chosen), picked(settings.fronts, chosen))


class Staircases(NamedTuple):
    """The sensible settings of each type, from the best back down. So their fronts rise."""

    corners: Corners
    cards_in_front: Hands


class Table:
    def __init__(self, ranking: Ranking, move: Split, workers: Workers) -> None:
        self.ranking, self.move, self.workers = ranking, move, workers
        self.types = every_type(ranking.deck)
        tasks = [self.types[start : start + TYPES_PER_TASK] for start in range(0, len(self.types), TYPES_PER_TASK)]
        self._settings = list(workers.map(lambda hands: Settings.of(hands, ranking), tasks, "listing settings"))
        self._set_by = Recent[SetHands](4)
        self._counted = Recent[Counted](2)

    def set_by(self, house_way: HouseWay) -> SetHands:
        def set_them() -> SetHands:
            parts = self.workers.map(lambda each: SetHands.by(house_way, each), self._settings, "setting hands")
            return SetHands(*map(np.concatenate, zip(*parts, strict=True)))

        return self._set_by.get(house_way, set_them)

    def pushes(self, backs: Strengths) -> Truths:
        """Says which of the dealer's back hands return the bet."""
        if not (phrase := self.move.pushes_with):
            return np.zeros(backs.shape, bool)
        return (backs >= phrase.hands.weakest) & (backs < phrase.hands.beyond)

    @cached_property
    def dealer(self) -> Dealer:
        _, _, backs, fronts = self.set_by(self.move.house_way)
        return Dealer(self.types, backs, fronts, self.pushes(backs))

    @cached_property
    def staircases(self) -> Staircases:
        def sensible(settings: Settings) -> tuple[Counts, Strengths, Fronts, Hands]:
            hands, places = np.nonzero(np.take_along_axis(settings.is_sensible, settings.best_back_first, axis=1))
            own = hands, settings.best_back_first[hands, places]
            return np.bincount(hands), settings.backs[own], settings.fronts[own], settings.cards_in_front[own]

        parts = self.workers.map(sensible, self._settings, "listing settings")
        lengths, backs, fronts, cards = map(np.concatenate, zip(*parts, strict=True))
        return Staircases(Corners(np.repeat(np.arange(len(self.types)), lengths), backs, fronts), cards)

    def corners_by(self, house_way: HouseWay) -> Corners:
        _, _, backs, fronts = self.set_by(house_way)
        return Corners(np.arange(len(self.types)), backs, fronts)

    def by_a_house_way(self, house_way: HouseWay) -> Counted:
        return self._counted.get(house_way, lambda: self._count(self.types, self.corners_by(house_way)))

    def at_every_sensible_setting(self) -> Counted:
        """Counts each type's staircase, and then the dealer's own setting of it."""

        def count() -> Counted:
            corners, _ = joined([self.staircases.corners, self.corners_by(self.move.house_way)])
            return self._count(self.types, corners)

        return self._counted.get("sensible", count)

    @cached_property
    def with_the_dealer_seen(self) -> Counts:
        """Counts the wins and losses of each type, for a player who wins with any setting that wins.

        The hands that are beaten lie under the staircase: those under each step, less those under two steps at once.
        A hand beats every setting only if it is at or above both the best back and the best front.
        """
        types, backs, fronts = steps = self.staircases.corners
        follows = np.flatnonzero(np.diff(types) == 0)  # the steps that have another after them
        overlaps = Corners(types[follows], backs[follows + 1], fronts[follows])
        firsts = np.searchsorted(types, np.arange(len(self.types) + 1))
        tops = Corners(np.arange(len(self.types)), backs[firsts[:-1]], fronts[firsts[1:] - 1])
        corners, parts = joined([steps, overlaps, tops])
        counted = self._count(self.types, corners)
        signs = np.array([[1, 0], [-1, 0], [0, 1]])[parts]
        return np.add.reduceat(counted.tally(0, 0).always * signs, counted.first_corners[:-1])

    def at_every_setting(self, settings: Settings) -> Counts:
        """Counts the wins and losses of just these hands, by [hand, setting, result]. A foul setting is counted too."""
        keys = Typed.of(self.types).keys
        types = np.unique(np.searchsorted(keys, Typed.of(settings.hands).keys))
        own = Settings.of(self.types[types], self.ranking)
        backs = np.take_along_axis(own.backs, own.best_back_first, axis=1)
        fronts = np.take_along_axis(own.fronts, own.best_back_first, axis=1)
        corners = Corners(np.repeat(np.arange(len(types)), backs.shape[1]), backs.ravel(), fronts.ravel())
        _, counts = self._count(own.hands, corners).of(settings.hands)
        places = np.argsort(settings.best_back_first, axis=1)  # hands of one type have their settings in one order
        return np.take_along_axis(counts, places[:, :, np.newaxis], axis=1)

    def _count(self, types: Hands, corners: Corners) -> Counted:
        return Counted(self.dealer, types, corners, self.workers)


def joined(parts: list[Corners]) -> tuple[Corners, Counts]:
    """Puts lists of corners together, type by type. Also gives the list that each corner came from."""
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    by_type = np.argsort(columns[0], kind="stable")
    sources = np.repeat(np.arange(len(parts)), [len(part.types) for part in parts])
    return Corners(*(column[by_type] for column in columns)), sources[by_type]


_tables = Recent[Table](1)


def table_for(ranking: Ranking, move: Split, workers: Workers) -> Table:
    table = _tables.get((ranking, move), lambda: Table(ranking, move, workers))
    table.workers = workers
    return table
