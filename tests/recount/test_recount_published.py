"""The recount against figures that were worked out apart from this project."""

from collections import Counter
from fractions import Fraction
from math import comb

import pytest
from recount_parts import classifier_of, dealt_out

from feltmath.recount.main_game import best_play
from feltmath.recount.meters.cycles import long_run
from feltmath.recount.meters.running import PlainJackpot, PlainMeter, PlainPrize
from feltmath.recount.rankings import RANKINGS
from feltmath.recount.rows import PlainRow
from feltmath.recount.streets import best_streets
from feltmath.workers import Workers

FOLD = (Fraction(-1),) * 4
POKER = [category.name for category in RANKINGS["poker"].categories]


def by_net(classifier, upcard, qualifier, nets):
    totals = Counter()
    counts = best_play(classifier, upcard, qualifier, lambda classification: nets[classification.category], Workers())
    for classification, by_action in counts.items():
        for action, results in zip(nets[classification.category], by_action, strict=True):
            for net, deals in zip(action, results, strict=True):
                totals[net] += deals
    return +totals


def poker_table(*pair_rows):
    """Lists the rows from the royal flush down."""
    return [*(PlainRow(name) for name in reversed(POKER[2:])), *pair_rows, PlainRow("default")]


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
    counts = {
        classification.category: hands
        for classification, hands in classifier_of(ranking, cards, True, []).count(Workers()).items()
    }
    assert sum(counts.values()) == comb(52, cards)
    assert [counts[category.name] for category in RANKINGS[ranking].categories[-len(published) :]] == published


def test_pair_plus_with_a_mini_royal():
    rows = [
        PlainRow("straight flush", (14,)),
        *(PlainRow(name, breadth=1) for name in ("straight flush", "three of a kind", "straight", "flush", "pair")),
        PlainRow("default"),
    ]
    pays = (50, 40, 30, 6, 4, 1, -1)
    counts = classifier_of("three-card", 3, True, [rows]).count(Workers())
    assert sum(pays[classification.rows[0]] * hands for classification, hands in counts.items()) == -472


def test_computed_high_card_flush_hand():
    hand = ["Th", "8h", "6h", "Js", "Ad", "Qd", "Jc"]
    assert dealt_out("flush", hand, [], ("3-card flush", (9,))) == (12108955, 4350740, 101581, 28818344)


def test_three_card_poker_return_table():
    bonuses = {"high card": 0, "pair": 0, "flush": 0, "straight": 1, "three of a kind": 4, "straight flush": 5}
    nets = {
        category: [FOLD, tuple(Fraction(net + bonus) for net in (1, 2, 0, -2))] for category, bonus in bonuses.items()
    }
    assert by_net(classifier_of("three-card", 3, True, []), False, ("high card", (12,)), nets) == {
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


@pytest.mark.slow
def test_caribbean_stud_return_table():
    pays = dict(zip(POKER, (1, 1, 2, 3, 4, 5, 7, 20, 50, 100), strict=True))
    nets = {category: [FOLD, tuple(map(Fraction, (1, 1 + 2 * pay, 0, -3)))] for category, pay in pays.items()}
    table = by_net(classifier_of("poker", 5, True, []), True, ("high card", (14, 13)), nets)
    assert table.total() == 19933230517200
    assert sum(net * deals for net, deals in table.items()) == -1041372912372
    assert [table[net] for net in (201, 1, 0, -1)] == [16759740, 4532514033720, 321623100, 9523005974460]


LET_IT_RIDE_TABLE = [  # with 3, 2 and 1 bets left riding
    [80, 0, 0],
    [352, 368, 0],
    [7872, 4608, 0],
    [33408, 41472, 0],
    [10008, 92152, 0],
    [4464, 88656, 110880],
    [364560, 328968, 404712],
    [574128, 682776, 1214136],
    [2571636, 2647560, 3228804],
    [53076, 937824, 38576700],
]


def mean(counts, amount):
    return Fraction(sum(amount(*ending) * deals for ending, deals in counts.items()), sum(counts.values()))


@pytest.mark.parametrize(("left_out", "average_wager"), [((0, 1), 1.223707), ((1, 0), 1.232084)])
def test_let_it_ride(left_out, average_wager):
    pays = (1000, 200, 50, 11, 8, 5, 3, 2, 1, -1)

    def riding(history):
        return 1 + sum(left_out[action] for action in history)

    def net(history, classification):
        return Fraction(riding(history) * pays[classification.rows[0]])

    classifier = classifier_of("poker", 5, True, [poker_table(PlainRow("pair", (10, 10), or_better=True))])
    counts = best_streets(classifier, (3, 1), lambda history: 2 if len(history) < 2 else 0, net, Workers())
    assert sum(counts.values()) == 51_979_200
    assert mean(counts, net) == Fraction(-37963, 1082900)
    assert round(float(mean(counts, lambda history, _: riding(history))), 6) == average_wager
    if left_out == (1, 0):
        table = [[0, 0, 0] for _ in pays]
        for (history, classification), deals in counts.items():
            table[classification.rows[0]][3 - riding(history)] += deals
        assert table == LET_IT_RIDE_TABLE


@pytest.mark.parametrize(
    ("bets", "straight", "value", "average_wager"),
    [
        ((0, 1, 2, 3), 4, Fraction(-53223, 1082900), 3.483568),
        ((3, 2, 1, 0), 4, Fraction(-53223, 1082900), 3.589772),
        ((0, 1, 2, 3), 5, Fraction(-671, 17850), None),
    ],
)
def test_mississippi_stud(bets, straight, value, average_wager):
    pays = (500, 100, 40, 10, 6, straight, 3, 2, 1, 0, -1)

    def folded(history):
        return bets.index(0) in history

    def staked(history):
        return 1 + sum(bets[action] for action in history)

    def net(history, classification):
        return Fraction(staked(history) * (-1 if folded(history) else pays[classification.rows[0]]))

    classifier = classifier_of(
        "poker", 5, True, [poker_table(PlainRow("pair", (11, 11), or_better=True), PlainRow("pair", (6, 6), (10, 10)))]
    )
    counts = best_streets(
        classifier, (2, 1, 1), lambda history: 0 if folded(history) or len(history) == 3 else 4, net, Workers()
    )
    assert sum(counts.values()) == 155_937_600
    assert mean(counts, net) == value
    if average_wager:
        assert round(float(mean(counts, lambda history, _: staked(history))), 6) == average_wager


@pytest.mark.parametrize(("funder", "percent"), [(0, 71.54), (None, 107.78)])
def test_caribbean_stud_jackpot(funder, percent):
    whole = Fraction(1)
    prizes = [(4, PlainPrize(None, 0, whole)), (36, PlainPrize(None, 0, Fraction(1, 10)))]
    prizes += [
        (hands, PlainPrize(Fraction(amount), None, whole)) for hands, amount in [(624, 500), (3744, 100), (5108, 50)]
    ]
    jackpot = PlainJackpot([PlainMeter(Fraction(10000), Fraction(7, 10))], Fraction(0), funder, True)
    awarded = long_run(jackpot, [(Fraction(hands, comb(52, 5)), prize) for hands, prize in prizes])
    assert round(100 * awarded, 2) == percent


def test_top_flush_progressive():
    whole, hands = Fraction(1), comb(52, 7)
    meters = [PlainMeter(Fraction(10000), Fraction(15, 100)), *[PlainMeter(Fraction(200), Fraction(25, 100))] * 4]
    shared = [
        (Fraction(32 + 1592, hands), PlainPrize(None, 0, whole)),
        (Fraction(8642932, hands), PlainPrize(Fraction(25), None, whole)),
    ]
    four_cards = [(Fraction(676196, 4 * hands), PlainPrize(None, meter, whole)) for meter in range(1, 5)]
    replaced = [(Fraction(39960, 4 * hands), PlainPrize(Fraction(1000), meter, whole)) for meter in range(1, 5)]
    fixed = [(Fraction(39960, hands), PlainPrize(Fraction(1000), None, whole))]
    plainest = long_run(PlainJackpot(meters, Fraction(0), None, True), shared + four_cards + fixed)
    in_full = long_run(PlainJackpot(meters, Fraction(1), None, True), shared + four_cards + replaced)
    assert round(100 * plainest / 5, 2) == 83.92
    assert round(100 * in_full / 5, 2) == 83.88
