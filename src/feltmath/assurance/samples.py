"""Seeded hands, with the rare and the borderline ones that a shuffle would hardly ever give."""

from collections.abc import Iterable
from random import Random

import numpy as np

from feltmath.counting.arrays import cards_in
from feltmath.counting.census import suit_classes
from feltmath.counting.evaluator import Evaluator
from feltmath.rules.cards import DECK, SUITS

HANDS_KEPT = 50

Cards = tuple[int, ...]


class Sampler:
    def __init__(self, evaluator: Evaluator, seed: int, bars: Iterable[int] = ()) -> None:
        """`landmarks` gets both ends and a random middle of every category, and both sides of each bar."""
        self.random, self.cards = Random(int(seed)), evaluator.cards
        rising = evaluator.every_strength
        wanted = set()
        for category in evaluator.ranking.possible(evaluator.cards):
            own = [each for each in rising.tolist() if evaluator.ranking.category_of(each) == category]
            wanted |= {own[0], own[-1], self.random.choice(own)} if own else set()
        for bar in bars:
            place = int(np.searchsorted(rising, bar))
            wanted |= set(rising[max(0, place - 1) : place + 1].tolist())
        classes = {strength: suit_classes(evaluator, strength, strength)[0].tolist() for strength in sorted(wanted)}
        self.landmarks = {
            strength: self.random.sample(hands, min(len(hands), HANDS_KEPT))
            for strength, hands in classes.items()
            if hands
        }

    def hand(self, strength: int, avoiding: Cards = ()) -> Cards | None:
        """One of a landmark's hands in random suits, or None if none turns up that avoids the given cards."""
        for _ in range(HANDS_KEPT):
            suits = self.random.sample(range(len(SUITS)), len(SUITS))
            cards = [
                card - card % 4 + suits[card % 4] for card in cards_in(self.random.choice(self.landmarks[strength]))
            ]
            if not set(cards) & set(avoiding):
                return tuple(self.random.sample(cards, len(cards)))
        return None

    def shuffled(self, cards: int, avoiding: Cards = ()) -> Cards:
        return tuple(self.random.sample([card for card in range(DECK) if card not in avoiding], cards))
