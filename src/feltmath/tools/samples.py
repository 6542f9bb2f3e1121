"""Seeded hands, with the rare and the borderline ones that a shuffle would hardly ever give."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from itertools import groupby, pairwise
from random import Random

from feltmath.counting.arrays import cards_in
from feltmath.counting.census import suit_classes
from feltmath.counting.evaluator import Evaluator
from feltmath.model.cards import SUITS
from feltmath.model.decks import with_suits

HANDS_KEPT = 50  # of each strength
NEAR_TIES = 4  # for each rank that can decide, in each category
FACE_BITS = 4  # of each rank in a strength

Cards = tuple[int, ...]


class Sampler:
    """Draws hands of chosen strengths.

    `landmarks` are the strengths at both ends and a random middle of every category, and on both sides of each
    threshold. `near_ties` are neighbouring strengths: for each category, some that are told apart by each of its ranks.
    """

    def __init__(
        self, evaluator: Evaluator, seed: int, thresholds: Iterable[int] = (), also: Collection[int] = ()
    ) -> None:
        """It can draw the strengths in `also` too, though they are no landmarks."""
        self.random, self._deck = Random(int(seed)), evaluator.ranking.deck
        self.near_ties: list[tuple[int, int]] = []
        self._hands: dict[int, list[int]] = {}
        rising = evaluator.every_strength.tolist()
        marks: set[int] = set()
        for threshold in thresholds:
            just_below = max(0, bisect_left(rising, threshold) - 1)
            marks.update(rising[just_below : just_below + 2])
        for _, run in groupby(rising, key=evaluator.ranking.category_of):
            category = list(run)
            marks |= {category[0], category[-1], self.random.choice(category)}
            near_ties = self._near_ties_in(category)
            self._keep_hands(evaluator, sorted(marks.union(also).intersection(category).union(*near_ties)))
            self.near_ties += near_ties
        self.landmarks = sorted(marks.intersection(self._hands))

    @property
    def strengths(self) -> list[int]:
        """Lists all that it can draw: the landmarks and the near ties."""
        return sorted(self._hands)

    def _near_ties_in(self, rising: list[int]) -> list[tuple[int, int]]:
        by_deciding_rank: dict[int, list[tuple[int, int]]] = {}
        for weaker, stronger in pairwise(rising):
            highest_differing_bit = (weaker ^ stronger).bit_length() - 1
            by_deciding_rank.setdefault(highest_differing_bit // FACE_BITS, []).append((weaker, stronger))
        near_ties = []
        for pairs in by_deciding_rank.values():
            near_ties += self.random.sample(pairs, min(len(pairs), NEAR_TIES))
        return near_ties

    def _keep_hands(self, evaluator: Evaluator, wanted: list[int]) -> None:
        hands, _ = suit_classes(evaluator, wanted[0], wanted[-1])
        strengths = evaluator.strengths(hands)
        for strength in wanted:
            own = hands[strengths == strength]
            if len(own):
                kept = self.random.sample(range(len(own)), min(len(own), HANDS_KEPT))
                self._hands[strength] = own[kept].tolist()

    def hand(self, strength: int, avoiding: Cards = ()) -> Cards | None:
        """Draws a hand of a chosen strength, in random suits. Gives None if none turns up that avoids the cards."""
        if strength not in self._hands:
            return None
        for _ in range(HANDS_KEPT):
            permutation = tuple(self.random.sample(range(len(SUITS)), len(SUITS)))
            cards = cards_in(self.random.choice(self._hands[strength]), self._deck)
            if permutation in self._deck.suit_permutations:
                cards = with_suits(cards, permutation)
            if set(cards).isdisjoint(avoiding):
                return tuple(self.random.sample(cards, len(cards)))
        return None

    def shuffled(self, cards: int, avoiding: Cards = ()) -> Cards:
        return tuple(self.random.sample([card for card in self._deck.cards if card not in avoiding], cards))
