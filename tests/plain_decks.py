"""Ranks hands from any deck under any order, by trying every choice of cards and every meaning of each wild card."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, combinations_with_replacement

FACES = {rank: face for face, rank in enumerate("23456789TJQKA", 2)}
ACE = 14
SETS = {
    "pair": [2],
    "two pair": [2, 2],
    "three of a kind": [3],
    "full house": [3, 2],
    "four of a kind": [4],
    "five of a kind": [5],
}


@dataclass(frozen=True)
class PlainRules:
    ranks: str  # rising
    jokers: int
    wild: tuple  # of cards
    plays: int
    order: tuple  # best first
    wheel: str = "lowest"
    wraps: bool = False
    is_a_bug: bool = False

    @cached_property
    def deck(self):
        return [rank + suit for rank in self.ranks for suit in "cdhs"] + ["Jk"] * self.jokers

    def value(self, hand):
        """Gives the category's number, counted from the weakest, and then the faces that break a tie."""
        return max(self._value(tuple(sorted(cards))) for cards in combinations(hand, self.plays))

    def category(self, hand):
        number, _ = self.value(hand)
        return self.order[-1 - number]

    @cache  # noqa: B019
    def _value(self, cards):
        natural = [card for card in cards if card != "Jk" and card not in self.wild]
        is_suited = len({suit for _, suit in natural}) <= 1
        return self._best(tuple(sorted(FACES[rank] for rank, _ in natural)), is_suited)

    @cache  # noqa: B019
    def _best(self, natural, is_suited):
        made = [] if natural else [("five wilds", [])]
        for meant in combinations_with_replacement(map(FACES.get, self.ranks), self.plays - len(natural)):
            faces = sorted([*natural, *meant], reverse=True)
            if not self.is_a_bug or set(meant) <= {ACE}:
                made += sets_in(faces)
            is_a_flush = is_suited and len(set(faces)) == len(faces)
            top = self._top_of_run(faces)
            made += [("flush", faces)] * is_a_flush + [("straight", [top])] * bool(top)
            made += [("straight flush", [top])] * bool(is_a_flush and top)
            made += [("royal flush", [top])] * (is_a_flush and top == ACE)
        return max((len(self.order) - 1 - self.order.index(name), faces) for name, faces in made if name in self.order)

    def _top_of_run(self, faces):
        """Gives a number that orders the runs, or None. In a stripped deck the low ace is next to the lowest rank."""
        round_the_corner = [*map(FACES.get, self.ranks)] * 2
        for start in range(len(self.ranks)):
            run = round_the_corner[start : start + self.plays]
            if sorted(run, reverse=True) != faces or len(set(run)) < len(run):
                continue
            if ACE not in run[:-1]:
                return run[-1]
            if run[0] == ACE:
                return {"lowest": run[-1], "second highest": ACE - 0.5, "highest": ACE + 1, "none": None}[self.wheel]
            return run[-1] if self.wraps else None
        return None


def sets_in(faces):
    held = Counter(faces)
    in_order = sorted(faces, key=lambda face: (held[face], face), reverse=True)
    sets = sorted((copies for copies in held.values() if copies > 1), reverse=True)
    return [(next((name for name, own in SETS.items() if own == sets), "high card"), in_order)]
