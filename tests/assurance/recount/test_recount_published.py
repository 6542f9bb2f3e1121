"""The recount against figures that were worked out apart from this project."""

from collections import Counter
from fractions import Fraction
from math import comb

import pytest

from feltmath.assurance.recount import best_play, deal_out, paid_rows
from feltmath.assurance.recount.rankings import CATEGORIES
from feltmath.workers import Workers

FOLD = (Fraction(-1),) * 4


def by_row(ranking, cards, rows, ace_low=True):
    totals = Counter()
    for (row, _), hands in paid_rows(ranking, cards, ace_low, rows, Workers()).items():
        totals[row] += hands
    assert totals.total() == comb(52, cards)
    return [totals[row] for row in rows]


def by_net(nets, counts):
    totals = Counter()
    for category, actions in nets.items():
        for action, results in zip(actions, counts[category], strict=True):
            for net, deals in zip(action, results, strict=True):
                totals[net] += deals
    return +totals


@pytest.mark.parametrize(
    ("ranking", "cards", "published"),
    [
        ("poker", 5, [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 36, 4]),
        ("poker", 6, [6612900, 9730740, 2532816, 732160, 361620, 205792, 165984, 14664, 1656, 188]),
        ("poker", 7, [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 37260, 4324]),
        ("three-card", 3, [16440, 3744, 1096, 720, 52, 48]),
        ("flush", 7, [26137540, 3814668, 267696, 6864]),
        ("straight-flush", 7, [8642932, 676196, 39960, 1592, 32]),
    ],
)
def test_hand_frequencies(ranking, cards, published):
    assert by_row(ranking, cards, CATEGORIES[ranking][-len(published) :]) == published


def test_computed_high_card_flush_hand():
    hand = ["Th", "8h", "6h", "Js", "Ad", "Qd", "Jc"]
    assert deal_out("flush", hand, None, ("3-card flush", (9,))) == (12108955, 4350740, 101581, 28818344)


def test_three_card_poker_return_table():
    bonuses = dict(zip(CATEGORIES["three-card"], (0, 0, 0, 1, 4, 5), strict=True))
    nets = {
        category: [FOLD, tuple(Fraction(net + bonus) for net in (1, 2, 0, -2))] for category, bonus in bonuses.items()
    }
    counts = best_play("three-card", 3, False, ("high card", (12,)), nets, Workers())
    assert by_net(nets, counts) == {
        7: 617044,
        6: 931972,
        5: 289104,
        3: 8976452,
        2: 91100696,
        1: 80955780,
        0: 249216,
        -1: 132923304,
        -2: 91126832,
    }


def test_caribbean_stud_return_table():
    pays = dict(zip(CATEGORIES["poker"], (1, 1, 2, 3, 4, 5, 7, 20, 50, 100), strict=True))
    nets = {category: [FOLD, tuple(map(Fraction, (1, 1 + 2 * pay, 0, -3)))] for category, pay in pays.items()}
    table = by_net(nets, best_play("poker", 5, True, ("high card", (14, 13)), nets, Workers()))
    assert table.total() == 19933230517200
    assert sum(net * deals for net, deals in table.items()) == -1041372912372
    assert [table[net] for net in (201, 1, 0, -1)] == [16759740, 4532514033720, 321623100, 9523005974460]
