"""Games and side bets on a shared board, against every deal of tiny games, with no sweep and no symmetry."""

import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations
from math import comb

import numpy as np
import plain
import pytest
from recount_parts import classifier_of, hand_bits, numbers_of
from side_bet_parts import Deal, chances_of, is_, result_of

from feltmath.model.clauses import AllOf, Not, Same
from feltmath.model.conditions import LOSE, SHOWDOWNS, TIE, WIN
from feltmath.model.rankings import RANKINGS
from feltmath.recount import board_game
from feltmath.recount.board_game import best_on_a_board
from feltmath.recount.board_showdowns import BoardSweep, deal_out_board
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import PlainRow
from feltmath.recount.side_bets import board_bet, every_deal
from feltmath.workers import Workers

SIGNS = {WIN: 1, TIE: 0, LOSE: -1}
CLASSIFIER = classifier_of("flush", 3, True, [[PlainRow("2-card flush", (11,)), PlainRow("default")]])
QUALIFIER = ("2-card flush", (9,))


@cache
def flush_of(cards):
    """Gives a number that orders flushes as plain.flush does, and the index of the classification."""
    length, faces = plain.flush(cards)
    (classification,) = CLASSIFIER.classify(np.array([hand_bits(cards)], np.uint64))
    return length * 16**3 + sum(face * 16 ** (2 - index) for index, face in enumerate(faces)), classification


@cache
def dealt_out(hole, board):
    """Counts the deals on one whole board, by [hole, classification, ending]."""
    holes = list(combinations(plain.DECK, hole))
    live = [index for index, cards in enumerate(holes) if board.isdisjoint(cards)]
    strengths, classifications = np.array([flush_of(board.union(holes[index])) for index in live]).T
    bits = np.array([hand_bits(holes[index]) for index in live])
    apart = bits[:, None] & bits == 0
    results = np.sign(strengths[:, None] - strengths).astype(np.int8)
    qualified = strengths >= 0x2900  # QUALIFIER, as flush_of writes it
    deals = np.zeros((len(holes), len(CLASSIFIER.classifications), len(SHOWDOWNS)), np.int32)
    for ending, (qualifies, result) in enumerate(SHOWDOWNS):
        ends_so = apart & (qualified == qualifies) & (results == SIGNS[result])
        deals[live, classifications, ending] = ends_so.sum(axis=1)
    return deals


def searched(hole, shown, actions, net):
    piles = [*shown, CLASSIFIER.cards - hole - sum(shown)]

    def draws(board, street):
        stub = [card for card in plain.DECK if card not in board]
        return [board.union(pile) for pile in combinations(stub, piles[street])]

    @cache
    def to_the_end(board, street):
        if street == len(piles):
            return dealt_out(hole, board)
        return sum(to_the_end(more, street + 1) for more in draws(board, street))

    @cache
    def sixths(history):
        return np.array(
            [
                [int(6 * net(history, classification, ending)) for ending in SHOWDOWNS]
                for classification in CLASSIFIER.classifications
            ]
        )

    def value(endings):
        return sum((deals * sixths(history)).sum(axis=(1, 2)) for history, deals in endings.items())

    def played(history, board):
        if not actions(history):
            return {history: to_the_end(board, len(history))}
        totals = {}
        for more in draws(board, len(history)):
            by_action = [played((*history, action), more) for action in range(actions(history))]
            best = np.argmax([value(endings) for endings in by_action], axis=0)
            for action, endings in enumerate(by_action):
                for finished, deals in endings.items():
                    totals[finished] = totals.get(finished, 0) + deals * (best == action)[:, None, None]
        return totals

    counts = {}
    for history, by_hole in played((), frozenset()).items():
        deals = by_hole.sum(axis=0)
        for index, ending in np.argwhere(deals).tolist():
            counts[history, CLASSIFIER.classifications[index], SHOWDOWNS[ending]] = int(deals[index, ending])
    return counts


@pytest.mark.parametrize(
    ("hole", "shown"),
    [*((1, shown) for shown in [(), (0,), (1,), (2, 0), (0, 1), (1, 0), (0, 1, 1)]), (2, (0, 1))],
)
def test_random_games(hole, shown):
    def actions(history):
        if 1 in history or len(history) == len(shown):
            return 0
        return 2 if history else 3

    def net(history, classification, showdown):
        qualifies, result = showdown.dealer_qualifies, SIGNS[showdown.result]
        # An early raise is a larger one. There are few values, so that actions sometimes tie.
        rng = random.Random(f"{shown} {history} {classification} {qualifies} {result}")
        raised = sum(2 * (len(shown) - street) for street, action in enumerate(history) if action)
        return result * (1 + raised) + Fraction(rng.choice([0, 0, 0, 1]), 6)

    expected = searched(hole, shown, actions, net)
    # A game tests little unless each new pile of cards can change the play.
    assert len({history for history, *_ in expected}) > len(set(accumulate(shown)))
    assert best_on_a_board(CLASSIFIER, hole, shown, QUALIFIER, actions, net, Workers(1 + len(shown))) == expected


def one_decision(nets, shown=(1,), classifier=CLASSIFIER, hole=1):
    def actions(history):
        return 0 if history else len(nets)

    return best_on_a_board(classifier, hole, shown, None, actions, lambda history, *_: nets[history[0]], Workers())


@pytest.mark.parametrize("shown", [(1,), (2,)])
@pytest.mark.parametrize(("nudge", "chosen"), [(0, 0), (1, 1), (-1, 0)])
def test_the_least_difference_decides_and_equals_go_to_the_earliest(shown, nudge, chosen):
    counts = one_decision([Fraction(1), 1 + Fraction(nudge, 10**15)], shown)
    assert {(history, showdown.dealer_qualifies) for history, _, showdown in counts} == {((chosen,), True)}


@pytest.mark.parametrize("sign", [1, -1])
def test_nets_are_taken_right_up_to_the_limit(sign):
    largest = (2**63 - 1) // (50 * 49)
    counts = one_decision([Fraction(-sign * largest), Fraction(sign * largest)])
    assert {history for history, *_ in counts} == {(int(sign > 0),)}
    with pytest.raises(CannotRecount, match="64 bits"):
        one_decision([Fraction(0), Fraction(sign * (largest + 1))])


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"shown": (2, 1)}, "cannot be shown"),
        ({"shown": (-1,)}, "cannot be shown"),
        ({"shown": ()}, "actions open"),
        ({"hole": 0}, "no showdown"),
        ({"hole": 3}, "no showdown"),
        ({"classifier": classifier_of("flush", 5, True, []), "hole": 4}, "no showdown"),
        ({"classifier": classifier_of("straight-flush", 3, True, [])}, "cannot compare"),
        (
            {"classifier": classifier_of("flush", 3, True, [[PlainRow("3-card flush", suit="hearts")]])},
            "names a suit",
        ),
        ({"nets": [Fraction(1)] * 256}, "more than 255 actions"),
        ({"nets": [Fraction(1), Fraction(1, 10**30)]}, "finely divided"),
    ],
)
def test_a_game_that_is_misshapen_is_refused(changes, reason):
    with pytest.raises(CannotRecount, match=reason):
        one_decision(**{"nets": [Fraction(1)], **changes})


@pytest.mark.parametrize("limit", ["MAX_NETS", "MAX_LINKS", "MAX_BYTES", "MAX_ADDITIONS"])
def test_each_limit_on_the_work_refuses(limit, monkeypatch):
    monkeypatch.setattr(board_game, limit, 5)
    with pytest.raises(CannotRecount, match="too many"):
        one_decision([Fraction(1)])


def test_one_published_hand():
    counts = deal_out_board(
        RANKINGS["poker"], numbers_of(["As", "7c"]), numbers_of(["Kd", "9h", "5c", "3s", "2d"]), ("pair", ())
    )
    # Ultimate Texas Hold'em, after a raise of 1. With a high card the blind pushes on a win.
    nets = {(True, WIN): 2, (False, WIN): 1, (True, LOSE): -3, (False, LOSE): -2}
    assert sum(counts.values()) == 990
    assert sum(nets.get(ending, 0) * deals for ending, deals in counts.items()) == -1663


@pytest.mark.parametrize(
    ("ranking", "hole", "board", "qualifier", "lowest_value"),
    [
        ("poker", "7h 2c", "4h 9h Kh 7d Qs", ("pair", (9, 9)), (2, [9, 9])),
        ("flush", "Th 3c 2d", "4h 8s 9d 5c", ("3-card flush", (12,)), (3, [12])),
        ("three-card", "Qh", "4h 5h", ("flush", ()), (3, [])),
    ],
)
def test_dealing_out_and_sweeping_agree_with_a_plain_reading(ranking, hole, board, qualifier, lowest_value):
    hole, board = hole.split(), board.split()
    player = plain.VALUE[ranking](hole + board)
    stub = [card for card in plain.DECK if card not in hole + board]
    dealers = [plain.VALUE[ranking]([*cards, *board]) for cards in combinations(stub, len(hole))]
    expected = Counter((dealer >= lowest_value, result_of(player, dealer)) for dealer in dealers)
    assert deal_out_board(RANKINGS[ranking], numbers_of(hole), numbers_of(board), qualifier) == expected

    sweep = BoardSweep(RANKINGS[ranking], len(hole), len(board), qualifier)
    (deals,) = sweep.showdowns(np.array([hand_bits(board)], np.uint64), sweep.grades.of).deals
    assert deals[sweep.holes == hand_bits(hole)].tolist() == [[expected[ending] for ending in SHOWDOWNS]]
    assert deals.sum() == comb(52 - len(board), len(hole)) * len(dealers)


PLAYER, DEALER = (0, 2, 3), (1, 2, 3)


@pytest.mark.parametrize("sizes", [(1, 1, 1, 1, 4), (1, 1, 0, 1)])
@pytest.mark.parametrize("watched", [PLAYER, DEALER, "loser", None])
def test_side_bets_agree_with_every_deal(sizes, watched):
    deal = Deal(*sizes)
    clauses = [deal.compares(PLAYER, DEALER, "flush", WIN), deal.compares(DEALER, PLAYER, "flush", TIE)]
    ranked = None
    if watched:
        flush, poker = (
            deal.losing(PLAYER, DEALER, "flush", ranking) if watched == "loser" else deal.view(watched, ranking)
            for ranking in ("flush", "poker")
        )
        # A pair tells apart hands of one strength.
        pair = is_(poker, "pair")
        clauses += [is_(flush, "2-card flush", (10,)), AllOf((Not(pair), clauses[0])), Not(pair)]
        ranked = flush, classifier_of("flush", flush.cards, True, [[PlainRow("1-card flush", (12,))]])
    evaluator = deal.evaluator(clauses, ranked)
    counted = board_bet.count(evaluator, board_bet.seating_of(evaluator.bet), Workers())
    assert counted == every_deal.count(evaluator, Workers())


def test_a_board_that_is_too_large_to_deal_is_swept():
    deal = Deal(2, 2, 2, 1)
    counted = chances_of(
        deal.evaluator([], (deal.losing(PLAYER, DEALER, "flush"), classifier_of("flush", 5, True, [])))
    )
    # All seven cards are of one suit, and such hands never tie.
    assert counted["5-card flush", 0] == Fraction(4 * comb(13, 7), comb(52, 7))


HOLDEM = Deal(2, 2, 3, 2)


@pytest.mark.parametrize(
    "clauses",
    [
        [is_(HOLDEM.view(PLAYER), "pair"), is_(HOLDEM.view(DEALER), "pair")],
        [is_(HOLDEM.view(PLAYER), "pair"), is_(HOLDEM.losing(PLAYER, DEALER, "poker"), "pair")],
        [is_(HOLDEM.view(PLAYER), "flush", suit="clubs")],
        [is_(HOLDEM.view((0,)), "pair")],
        [Same(HOLDEM.view(PLAYER), "colour")],
        [HOLDEM.compares(PLAYER, DEALER, "flush", WIN)],
    ],
)
def test_a_side_bet_that_asks_more_is_refused(clauses):
    with pytest.raises(CannotRecount, match="too many"):
        chances_of(HOLDEM.evaluator([HOLDEM.compares(PLAYER, DEALER, "poker", WIN), *clauses]))
