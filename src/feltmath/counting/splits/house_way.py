"""Sets many hands at once by a house way. model/house_ways.py has its words."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from feltmath.counting.arrays import JOKER_BITS, Counts, Truths, cards_in
from feltmath.counting.splits.settings import ACE_RANK, FRONT_OF, NO_FRONT, NO_RANK, Fronts, Settings, picked
from feltmath.errors import RuleError
from feltmath.model import house_ways as words
from feltmath.model.cards import DEUCE, RANKS, card_name
from feltmath.model.house_ways import HouseWay, HouseWayLine
from feltmath.model.rankings import CATEGORY_SHIFT

NO_LINE = -1


class BadHouseWay(RuleError):
    """A house way leaves a hand unset, or sets it foul."""


class ByTheHouseWay(NamedTuple):
    lines: Counts  # the index of the line that sets each hand
    settings: Counts


class Holdings:
    """What a house way can ask about some hands."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        cells = settings.ranks + len(RANKS) * np.arange(len(settings.hands))[:, np.newaxis]
        by_rank = np.bincount(cells.ravel(), minlength=len(settings.hands) * len(RANKS))
        self.copies = by_rank.reshape(-1, len(RANKS)).astype(np.int8)
        falling = -np.sort(-(self.copies * np.int8(len(RANKS)) + np.arange(len(RANKS), dtype=np.int8)), axis=1)
        self.sizes, self.sets = np.divmod(falling, len(RANKS))  # by [hand, set], the first set first
        self._first_single = (self.sizes > 1).sum(axis=1)

    def _rank_at(self, places: Counts | int, size: int | None = None) -> Counts:
        """Gives the rank of one of each hand's sets, or NO_RANK if it has not this size, or without one, is no set."""
        rows = np.arange(len(self.sets))
        sizes = self.sizes[rows, places]
        return np.where(sizes > 1 if size is None else sizes == size, self.sets[rows, places], NO_RANK).astype(np.int64)

    @cached_property
    def singles(self) -> list[Counts]:
        return [self._rank_at(self._first_single + place, size=1) for place in range(3)]

    @cached_property
    def _shapes(self) -> Counts:
        """Writes the sizes of the sets as the digits of a number, such as 320 for a full house."""
        return np.asarray(np.where(self.sizes[:, :3] > 1, self.sizes[:, :3], 0) @ np.array([100, 10, 1]))

    def _leaves(self, made: str) -> Truths:
        ranking = self.settings.ranking
        counts = np.zeros(len(ranking.categories) + 1, bool)
        counts[[ranking.number(name) for name in words.MADE_HANDS[made]]] = True
        return np.asarray(counts[self.settings.backs >> CATEGORY_SHIFT])

    def fit(self, line: HouseWayLine) -> Truths:
        fits = np.ones(len(self.sets), bool)
        if line.holdings:
            shapes = [
                "".join(map(str, sizes)).ljust(3, "0") for name in line.holdings for sizes in words.HOLDINGS[name]
            ]
            fits &= np.isin(self._shapes, list(map(int, shapes)))
        for place, faces in enumerate((line.rank, line.second_rank)):
            if faces:
                fits &= np.isin(self._rank_at(place) + DEUCE, list(faces))
        for ranks, faces in zip(self.singles, (line.best_single, line.second_single), strict=False):
            if faces:
                fits &= np.isin(ranks + DEUCE, list(faces))
        if line.can_make:
            fits &= self._leaves(line.can_make).any(axis=1)
        if line.has_joker is not None:
            fits &= (self.settings.hands & JOKER_BITS != 0) == line.has_joker
        return fits

    def front(self, name: str) -> Fronts:
        """Gives the front hand of this name, or NO_FRONT for a hand that has none."""
        best, second, third = self.singles
        match name:
            case words.TWO_BEST_SINGLES:
                return np.asarray(FRONT_OF[best, second])
            case words.SECOND_AND_THIRD:
                return np.asarray(FRONT_OF[second, third])
            case words.ONE_AND_A_SINGLE:
                return np.asarray(FRONT_OF[self._rank_at(0), best])
            case words.HIGHEST_PAIR:
                pair = self._rank_at((self.sizes > 2).sum(axis=1), size=2)
            case words.LOWEST_PAIR:
                pair = self._rank_at(self._first_single - 1, size=2)
            case words.PAIR_FROM_THREE:
                pair = self._rank_at((self.sizes > 3).sum(axis=1), size=3)
            case words.PAIR_FROM_FOUR:
                pair = self._rank_at(0, size=4)
            case words.PAIR_OF_ACES:
                pair = np.where(self.copies[:, ACE_RANK] > 1, ACE_RANK, NO_RANK)
            case _:
                leaves = self._leaves(words.FRONTS_THAT_LEAVE[name])
                return np.asarray(np.where(leaves, self.settings.fronts, np.int8(NO_FRONT)).max(axis=1))
        return np.asarray(FRONT_OF[pair, pair])


def set_by(house_way: HouseWay, settings: Settings) -> ByTheHouseWay:
    holdings = Holdings(settings)
    fronts_named = {name: holdings.front(name) for name in {name for line in house_way for name in line.fronts}}
    lines = np.full(len(settings.hands), NO_LINE)
    fronts = np.full(len(settings.hands), NO_FRONT, np.int8)
    for index, line in reversed(list(enumerate(house_way))):  # so that the first line to fit has the last word
        fits = holdings.fit(line)
        lines[fits] = index
        fronts[fits] = np.max([fronts_named[name][fits] for name in line.fronts], axis=0)
    chosen = np.where(settings.fronts == fronts[:, np.newaxis], settings.backs, 0).argmax(axis=1)

    def refuse_any(faults: Truths, fault: str) -> None:
        if faults.any():
            first = int(faults.argmax())
            hand, front = (int(cards[first]) for cards in (settings.hands, picked(settings.cards_in_front, chosen)))
            raise BadHouseWay(fault.format(line=lines[first] + 1, hand=_names(hand), front=_names(front)))

    refuse_any(lines == NO_LINE, "leaves {hand} unset: no line fits that hand")
    refuse_any(fronts == NO_FRONT, "leaves {hand} unset: line {line} fits, and names a front that the hand lacks")
    refuse_any(~picked(settings.is_fair, chosen), "sets {hand} foul: line {line} puts {front} in front")
    return ByTheHouseWay(lines, chosen)


def _names(hand: int) -> str:
    return " ".join(map(card_name, cards_in(hand)))
