"""The frequencies are those published by Wizard of Odds, except the 3-card flushes, which were computed elsewhere."""

from math import comb

import numpy as np
import pytest

import feltmath
from feltmath.counting.census import count_best_suits, count_classes, suit_classes
from feltmath.counting.classifier import table_classifier
from feltmath.counting.evaluator import evaluator_for
from feltmath.model.deal import PLAYER, Pile, View
from feltmath.model.rankings import RANKINGS
from feltmath.workers import Workers

PUBLISHED = {
    ("poker", 5): [4, 36, 624, 3744, 5108, 10200, 54912, 123552, 1098240, 1302540],
    ("poker", 6): [188, 1656, 14664, 165984, 205792, 361620, 732160, 2532816, 9730740, 6612900],
    ("poker", 7): [4324, 37260, 224848, 3473184, 4047644, 6180020, 6461620, 31433400, 58627800, 23294460],
    ("flush", 7): [6864, 267696, 3814668, 26137540, 78881088],
    ("straight-flush", 7): [32, 1592, 39960, 676196, 8642932],
    ("three-card", 3): [48, 52, 720, 1096, 3744, 16440],
}


@pytest.mark.parametrize(("ranking", "cards"), PUBLISHED)
def test_published_frequencies(ranking, cards):
    published = PUBLISHED[ranking, cards]
    assert list(feltmath.count(cards, ranking).values())[: len(published)] == published


@pytest.mark.parametrize(("ranking", "cards"), [(name, n) for name, each in RANKINGS.items() for n in each.cards])
def test_symmetry_agrees_with_visiting_every_hand(ranking, cards):
    visited = feltmath.count(cards, ranking, threads=3)
    classifier = table_classifier(View((Pile("player", PLAYER, cards, 0),), RANKINGS[ranking]), ())
    by_symmetry = zip(classifier.classes, count_classes(classifier, Workers(1)), strict=True)
    assert visited == {each.name: hands for each, hands in by_symmetry}
    if RANKINGS[ranking].by_length:
        assert count_best_suits(classifier) == count_classes(classifier, Workers(1))
    assert sum(visited.values()) == comb(52, cards)


@pytest.mark.parametrize(("cards", "classes", "values"), [(5, 134_459, 7462), (6, 962_988, 6075), (7, 6_009_159, 4824)])
def test_suit_classes_and_distinct_values(cards, classes, values):
    evaluator = evaluator_for(RANKINGS["poker"], cards)
    hands, weights = suit_classes(evaluator, 0, 2**32 - 1)
    assert (len(hands), weights.sum(), len(np.unique(evaluator.strengths(hands)))) == (classes, comb(52, cards), values)


def test_the_ace_high_only():
    assert list(feltmath.count(7, "straight-flush", ace_low=False).values())[:5] == [28, 1416, 36000, 615480, 7940748]
