"""A house way: the lines by which a Pai Gow dealer chooses the two cards in front. The first line that fits decides.

In a holding the joker is an ace. A single is a card whose rank is held once. The sets of a hand are its ranks, the most
often held first, and of two that are held as often, the higher first.
"""

from typing import NamedTuple

from feltmath.model.decks import ranks_in_words

HOUSE_WAY = "house-way"  # the strategy of a player who sets as the dealer does
BEST = "best"  # marks the optimal setting, beside the names of the house ways

# Each holding, with the sizes that its sets of two or more cards can have.
HOLDINGS: dict[str, list[tuple[int, ...]]] = {
    "no pair": [()],
    "one pair": [(2,)],
    "two pairs": [(2, 2)],
    "three pairs": [(2, 2, 2)],
    "three of a kind": [(3,)],
    "full house": [(3, 2)],
    "three of a kind and two pairs": [(3, 2, 2)],
    "two sets of three": [(3, 3)],
    "four of a kind": [(4,)],
    "four of a kind and a pair": [(4, 2)],
    "four of a kind and three of a kind": [(4, 3)],
    "five aces": [(5,), (5, 2)],
}

_STRAIGHT_FLUSHES = ("straight flush", "royal flush")
# What five of the cards can make, with the categories that count as that.
MADE_HANDS = {
    "straight or flush": ("straight", "flush", *_STRAIGHT_FLUSHES),
    "straight": ("straight", *_STRAIGHT_FLUSHES),
    "flush": ("flush", *_STRAIGHT_FLUSHES),
    "straight flush": _STRAIGHT_FLUSHES,
}

TWO_BEST_SINGLES = "two best singles"
SECOND_AND_THIRD = "second and third singles"
HIGHEST_PAIR = "highest pair"
LOWEST_PAIR = "lowest pair"
PAIR_FROM_THREE = "pair from the three"
PAIR_FROM_FOUR = "pair from the four"
PAIR_OF_ACES = "pair of aces"
ONE_AND_A_SINGLE = "one from the set and the best single"
FRONTS_BY_RANK = (
    *(TWO_BEST_SINGLES, SECOND_AND_THIRD, LOWEST_PAIR, HIGHEST_PAIR),
    *(PAIR_FROM_THREE, PAIR_FROM_FOUR, PAIR_OF_ACES, ONE_AND_A_SINGLE),
)
FRONTS_THAT_LEAVE = {f"best that leaves a {made}": made for made in MADE_HANDS}
FRONTS = (*FRONTS_BY_RANK, *FRONTS_THAT_LEAVE)

_NAMES_OF_THE_SETS: dict[tuple[str, ...], tuple[str, str]] = {
    ("two pairs",): ("the higher", "the lower"),
    ("full house",): ("the three", "the pair"),
    ("five aces",): ("rank", "with a pair of"),
}

Faces = frozenset[int]


class HouseWayLine(NamedTuple):
    """One line of a house way. A condition that is left out always holds."""

    fronts: tuple[str, ...]  # the best of these that the hand has goes in front, and the best back goes with it
    holdings: tuple[str, ...] = ()  # the hand is one of these
    rank: Faces | None = None  # of the first set
    second_rank: Faces | None = None  # of the second set
    best_single: Faces | None = None
    second_single: Faces | None = None
    can_make: str | None = None
    has_joker: bool | None = None

    def covers(self, other: "HouseWayLine", holding: str) -> bool:
        """Says whether this line plainly fits every hand of one holding that the other line fits."""
        ranks = [(self.rank, other.rank), (self.second_rank, other.second_rank)]
        ranks += [(self.best_single, other.best_single), (self.second_single, other.second_single)]
        return (
            holding in (self.holdings or HOLDINGS)
            and all(own is None or (others is not None and others <= own) for own, others in ranks)
            and self.can_make in (None, other.can_make)
            and self.has_joker in (None, other.has_joker)
        )

    @property
    def hands_in_words(self) -> str:
        """Names the hands that fit.

        >>> HouseWayLine((), ("two pairs",), rank=frozenset(range(7, 11)), best_single=frozenset([14])).hands_in_words
        'two pairs, the higher 7 to T, best single A'
        """
        first, second = _NAMES_OF_THE_SETS.get(self.holdings, ("rank", "second set"))
        by_name = {
            first: self.rank,
            second: self.second_rank,
            "best single": self.best_single,
            "second single": self.second_single,
        }
        parts = ["; or ".join(self.holdings)] if self.holdings else []
        parts += [f"{name} {ranks_in_words(sorted(faces), 'or')}" for name, faces in by_name.items() if faces]
        if self.can_make:
            parts.append(f"a {self.can_make} can be made")
        if self.has_joker is not None:
            parts.append("with the joker" if self.has_joker else "without the joker")
        return ", ".join(parts) or "any other hand"

    @property
    def front_in_words(self) -> str:
        return self.fronts[0] if len(self.fronts) == 1 else f"whichever is better: {'; '.join(self.fronts)}"


HouseWay = tuple[HouseWayLine, ...]
