"""Games of several streets against a search of every deal, with three cards."""

import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb

import numpy as np
import pytest
from recount_parts import classifier_of

from feltmath.recount import prospects, streets
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import PlainRow
from feltmath.recount.streets import best_streets
from feltmath.workers import Workers

CARDS = [1 << card for card in range(52)]
ROWS = [
    PlainRow("pair", (9, 9), or_better=True),
    PlainRow("flush", (11,), suit="hearts"),
    PlainRow("straight", highest=(7,)),
]
CLASSIFIER = classifier_of("three-card", 3, True, [ROWS])


def searched(shown, actions, net):
    hands = [sum(cards) for cards in combinations(CARDS, 3)]
    classifications = {
        hand: CLASSIFIER.classifications[index]
        for hand, index in zip(hands, CLASSIFIER.classify(np.array(hands, np.uint64)), strict=True)
    }
    streets = [*shown, 3 - sum(shown)]

    def draws(seen, street):
        return [seen + sum(new) for new in combinations([card for card in CARDS if not card & seen], streets[street])]

    @cache
    def dealt_out(seen, street):
        if street == len(shown):
            return Counter(classifications[hand] for hand in draws(seen, street))
        return sum((dealt_out(more, street + 1) for more in draws(seen, street)), Counter())

    def value(endings):
        return sum(net(*ending) * deals for ending, deals in endings.items())

    def played(history, seen):
        if not actions(history):
            return Counter(
                {(history, classification): deals for classification, deals in dealt_out(seen, len(history)).items()}
            )
        endings = Counter()
        for more in draws(seen, len(history)):
            endings.update(max((played((*history, action), more) for action in range(actions(history))), key=value))
        return endings

    return played((), 0)


@pytest.mark.parametrize("shown", [(), (0,), (1,), (2,), (3,), (1, 1), (2, 0), (0, 2), (1, 0, 1)])
def test_random_games(shown):
    @cache
    def actions(history):
        folded = len(history) > 0 and history[-1] == 1 and len(history) % 2 == 1
        if folded or len(history) == len(shown):
            return 0
        return 2 if history or shown == (3,) else 3

    @cache
    def net(history, classification):
        # Few values, so that actions often tie, or differ only in the thirtieth digit.
        rng = random.Random(f"{shown} {history} {classification}")
        coarse = 0 if classification.category == "high card" else rng.randint(-1, 1)
        return coarse + Fraction(rng.choice([0, 0, 0, 1]), 10**30 + 57)

    assert best_streets(CLASSIFIER, shown, actions, net, Workers()) == searched(shown, actions, net)


@pytest.mark.parametrize(("nudge", "chosen"), [(0, 0), (Fraction(1, 10**60), 1), (Fraction(-1, 10**60), 0)])
def test_the_least_difference_decides_and_equals_go_to_the_earliest(nudge, chosen):
    def net(history, classification):
        return Fraction(10**30 * len(classification.category)) + history[0] * nudge

    counts = best_streets(CLASSIFIER, (2,), lambda history: 0 if history else 2, net, Workers())
    assert {history for history, _ in counts} == {(chosen,)}


def test_with_no_choice_the_deals_are_the_hands_in_every_order():
    classifier = classifier_of("flush", 4, True, [[PlainRow("3-card flush", (10, 7), suit="clubs")]])
    counts = best_streets(classifier, (2, 1), lambda history: int(len(history) < 2), lambda *_: Fraction(0), Workers(3))
    assert counts == {
        ((0, 0), classification): hands * comb(4, 2) * 2
        for classification, hands in classifier.count(Workers()).items()
    }


@pytest.mark.parametrize(
    ("shown", "actions", "reason"),
    [
        ((2, 2), lambda history: 0, "cannot be shown"),
        ((2,), lambda history: 2, "actions open"),
        ((1, 1, 1), lambda history: 100 if len(history) < 3 else 0, "sequences of actions"),
    ],
)
def test_a_game_that_is_misshapen_or_too_large_is_refused(shown, actions, reason):
    with pytest.raises(CannotRecount, match=reason):
        best_streets(CLASSIFIER, shown, actions, lambda *_: Fraction(0), Workers())


@pytest.mark.parametrize(
    ("module", "limit"), [(prospects, "MAX_PROSPECTS"), (streets, "MAX_NETS"), (streets, "MAX_ADDITIONS")]
)
def test_each_limit_on_the_work_refuses(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(CannotRecount, match="too many"):
        best_streets(CLASSIFIER, (2,), lambda history: 0 if history else 2, lambda *_: Fraction(0), Workers())
