"""Sets Pai Gow hands by a house way, reading its lines for one hand's ranks at a time."""

from collections import Counter
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model import house_ways as words
from feltmath.model.house_ways import HouseWay, HouseWayLine
from feltmath.model.moves import BACK, FRONT
from feltmath.model.rankings import Ranking
from feltmath.recount.deck import DECK, JOKERS, RANKS, Hands, single_cards
from feltmath.recount.rankings import ACE, DIGIT_BITS, FACE_BITS, Faces, plain_ranking, written
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.showdown import best_strengths

Strengths = NDArray[np.uint32]
NO_FRONT = 0
DEUCE = 2


class SetHands(NamedTuple):
    """Hands that have been set. Every array has one shape: by hand, or by [hand, setting]."""

    cards_in_front: Hands
    fronts: Strengths
    backs: Strengths

    @classmethod
    def of(cls, ranking: Ranking, hands: Hands, cards_in_front: Hands) -> "SetHands":
        fronts = best_strengths(ranking, FRONT, cards_in_front.ravel())
        backs = best_strengths(ranking, BACK, (hands ^ cards_in_front).ravel())
        return cls(cards_in_front, fronts.reshape(cards_in_front.shape), backs.reshape(cards_in_front.shape))

    @property
    def is_foul(self) -> NDArray[np.bool_]:
        return self.backs < self.fronts

    def only(self, settings: NDArray[np.intp]) -> "SetHands":
        """Keeps one setting of each hand."""
        own = np.arange(len(settings)), settings
        return SetHands(self.cards_in_front[own], self.fronts[own], self.backs[own])


def every_setting(ranking: Ranking, hands: Hands) -> SetHands:
    pairs = combinations(single_cards(hands, FRONT + BACK), FRONT)
    return SetHands.of(ranking, hands[:, np.newaxis], np.column_stack([one | other for one, other in pairs]))


def set_by_the_house_way(ranking: Ranking, house_way: HouseWay, hands: Hands) -> SetHands:
    return choose_by_the_house_way(ranking, house_way, hands, every_setting(ranking, hands))


def choose_by_the_house_way(ranking: Ranking, house_way: HouseWay, hands: Hands, settings: SetHands) -> SetHands:
    categories = [category.name for category in plain_ranking(ranking).categories]
    backs_category = (settings.backs >> FACE_BITS).astype(np.uint8)
    best_leaving = []  # for each made hand: the best front that leaves one
    for counts_as_made in words.MADE_HANDS.values():
        leaves_it = np.isin(categories, counts_as_made)[backs_category]
        best_leaving.append((settings.fronts * leaves_it).max(axis=1))

    # A key has a bit for the joker, one for each made hand, and then a hexadecimal digit for each card's face.
    keys = (hands & np.uint64(JOKERS) != 0).astype(np.int64)
    for front in best_leaving:
        keys = 2 * keys + (front != NO_FRONT)
    for faces in np.sort([_faces_of(card) for card in single_cards(hands, FRONT + BACK)], axis=0):
        keys = keys << DIGIT_BITS | faces
    different, indexes = np.unique(keys, return_inverse=True)
    reader = _reader(ranking, house_way)
    wanted = np.array([reader.wanted(key) for key in different.tolist()], np.uint32)[indexes]

    front = np.max([wanted[:, 0], *(best * may for best, may in zip(best_leaving, wanted.T[1:], strict=True))], axis=0)
    chosen = settings.only((settings.backs * (settings.fronts == front[:, np.newaxis])).argmax(axis=1))
    if (front == NO_FRONT).any() or chosen.is_foul.any():
        raise CannotRecount("its house way leaves a hand unset, or sets it foul")
    return chosen


def _faces_of(cards: Hands) -> NDArray[np.int64]:
    """Gives the face of each single card. The joker is an ace."""
    bits = np.log2(cards.astype(np.float64)).round().astype(np.int64)
    return np.where(bits >= DECK, ACE, bits % len(RANKS) + DEUCE)


class Holding(NamedTuple):
    sets: list[tuple[int, int]]  # the size and the face of each, the first set first
    singles: list[int]  # falling
    can_make: set[str]
    has_joker: bool

    def fits(self, line: HouseWayLine) -> bool:
        sizes = tuple(size for size, _ in self.sets)
        if line.holdings and not any(sizes in words.HOLDINGS[name] for name in line.holdings):
            return False
        set_faces = [face for _, face in self.sets]
        for allowed, faces in (
            (line.rank, set_faces[:1]),
            (line.second_rank, set_faces[1:2]),
            (line.best_single, self.singles[:1]),
            (line.second_single, self.singles[1:2]),
        ):
            if allowed and allowed.isdisjoint(faces):
                return False
        return line.can_make in (None, *self.can_make) and line.has_joker in (None, self.has_joker)

    def front(self, name: str) -> Faces:
        """Gives the faces that go in front. They are fewer than two if the hand has no such front."""
        pairs, threes, fours = ([face for size, face in self.sets if size == wanted] for wanted in (2, 3, 4))
        set_faces = [face for _, face in self.sets]
        by_name = {
            words.TWO_BEST_SINGLES: self.singles[:2],
            words.SECOND_AND_THIRD: self.singles[1:3],
            words.HIGHEST_PAIR: pairs[:1] * 2,
            words.LOWEST_PAIR: pairs[-1:] * 2,
            words.PAIR_FROM_THREE: threes[:1] * 2,
            words.PAIR_FROM_FOUR: fours[:1] * 2,
            words.PAIR_OF_ACES: [ACE, ACE] if ACE in set_faces else [],
            words.ONE_AND_A_SINGLE: set_faces[:1] + self.singles[:1],
        }
        return tuple(sorted(by_name[name], reverse=True))


class _Reader:
    def __init__(self, ranking: Ranking, house_way: HouseWay) -> None:
        self._ranking, self._house_way = plain_ranking(ranking), house_way
        self.wanted = cache(self._wanted)

    def _wanted(self, key: int) -> list[int]:
        """Gives the best front that the line names by its ranks, and then whether it names each that leaves a hand."""
        flags, digits = divmod(key, 1 << DIGIT_BITS * (FRONT + BACK))
        copies = Counter(int(digit, 16) for digit in f"{digits:x}")
        holding = Holding(
            sets=sorted(((size, face) for face, size in copies.items() if size > 1), reverse=True),
            singles=sorted((face for face, size in copies.items() if size == 1), reverse=True),
            can_make={made for bit, made in enumerate(reversed(words.MADE_HANDS)) if flags >> bit & 1},
            has_joker=bool(flags >> len(words.MADE_HANDS)),
        )
        fronts = next((line.fronts for line in self._house_way if holding.fits(line)), ())
        by_rank = [self._strength(holding.front(name)) for name in fronts if name in words.FRONTS_BY_RANK]
        return [max(by_rank, default=NO_FRONT), *(name in fronts for name in words.FRONTS_THAT_LEAVE)]

    def _strength(self, faces: Faces) -> int:
        if len(faces) < FRONT:
            return NO_FRONT
        return self._ranking.number("pair" if faces[0] == faces[1] else "high card") << FACE_BITS | written(faces)


@cache
def _reader(ranking: Ranking, house_way: HouseWay) -> _Reader:
    return _Reader(ranking, house_way)
