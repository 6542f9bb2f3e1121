"""Side bets on any condition, against a plain reading of one deal at a time, and each method against the others."""

import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb

import numpy as np
import plain
import pytest
from recount_parts import classifier_of, hand_bits
from side_bet_parts import Deal, at_least, chances_of, is_, result_of

from feltmath.model import rankings
from feltmath.model.cards import card_name
from feltmath.model.clauses import AllOf, AnyOf, AtLeast, Compares, Is, Matches, Not, Same, SuitLengths
from feltmath.recount.rankings import RANKINGS
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import PlainRow
from feltmath.recount.side_bets import both_hands, card_by_card, every_deal
from feltmath.recount.side_bets.count import count_side_bet
from feltmath.workers import Workers

TRAIT = {"rank": lambda card: card[0], "suit": lambda card: card[1], "colour": lambda card: card[1] in "dh"}
PLAYER, DEALER, BOTH = (0,), (1,), (0, 1)


def names(ranking):
    return [category.name for category in RANKINGS[ranking].categories]


@cache
def value(ranking, cards):
    if len(cards) >= {"poker": 5, "three-card": 3}.get(ranking, 1):
        return plain.VALUE[ranking](cards)
    held = Counter(map(plain.face, cards))
    sets = tuple(copies for copies in held.values() if copies > 1)
    name = {(): "high card", (2,): "pair", (2, 2): "two pair", (3,): "three of a kind", (4,): "four of a kind"}[sets]
    return names(ranking).index(name) + 1, sorted(held.elements(), key=lambda face: (held[face], face), reverse=True)


def together(own, piles):
    return tuple(card for pile in own for card in piles[int(pile.name)])


def selected(view, piles):
    if not (contest := view.contest):
        return together(view.piles, piles)
    hands = together(contest.player, piles), together(contest.dealer, piles)
    player, dealer = (value(contest.ranking.name, hand) for hand in hands)
    if player == dealer:
        return None
    player_hand, dealer_hand = hands
    return player_hand if player < dealer else dealer_hand


def holds(clause, piles):
    match clause:
        case AllOf(parts):
            return all(holds(part, piles) for part in parts)
        case AnyOf(parts):
            return any(holds(part, piles) for part in parts)
        case Not(part):
            return not holds(part, piles)
        case Compares(contest, result):
            player = value(contest.ranking.name, together(contest.player, piles))
            dealer = value(contest.ranking.name, together(contest.dealer, piles))
            return result == result_of(player, dealer)
    cards = selected(clause.view, piles)
    if cards is None:
        return False
    match clause:
        case AtLeast(_, among, count):
            return sum(card in set(map(card_name, among)) for card in cards) >= count
        case Same(_, what):
            return len(set(map(TRAIT[what], cards))) == 1
        case SuitLengths(_, lengths):
            found = sorted((sum(card[1] == suit for card in cards) for suit in "cdhs"), reverse=True)
            return tuple(found[: len(lengths)]) == lengths
        case Matches(_, other, what, count):
            theirs = set(map(TRAIT[what], selected(other, piles)))
            return sum(TRAIT[what](card) in theirs for card in cards) >= count
        case Is(view, row):  # only rows that are "or better", or of the weakest category
            ranking = view.ranking.name
            number, faces = value(ranking, cards)
            wanted = names(ranking).index(row.hands.category) + 1
            return (number, tuple(faces)) >= (wanted, row.lowest) and (row.or_better or number == wanted)


def outcome(clauses, ranked, piles):
    view, classifier = ranked
    category = None
    if hand := selected(view, piles):
        number, _ = value(classifier.ranking.name, hand)
        category = names(classifier.ranking.name)[number - 1]
    return category, sum(holds(clause, piles) << index for index, clause in enumerate(clauses))


def every_sort_of_clause(deal, player, dealer, ranking):
    weakest, second = names(ranking)[:2]
    clauses = [deal.compares(player, dealer, ranking, result) for result in ("win", "tie", "lose")]
    for view in (deal.view(player, ranking), deal.losing(player, dealer, ranking)):
        clauses += [is_(view, weakest), is_(view, second, (9,), or_better=True)]
        clauses += [at_least(view, "Ah", 2), SuitLengths(view, (2, 1)), SuitLengths(view, (3,))]
        clauses += [Same(view, what) for what in TRAIT]
    clauses += [Matches(deal.view(DEALER), deal.view(PLAYER), what, count) for what in TRAIT for count in (1, 2)]
    return [
        *clauses,
        AllOf((clauses[0], Not(clauses[4]))),
        AnyOf((clauses[1], clauses[5])),
        Not(clauses[12]),
        AllOf(()),
        AnyOf(()),
    ]


def chances(counts):
    return {key: Fraction(deals, counts.total()) for key, deals in counts.items()}


@pytest.mark.parametrize(
    ("sizes", "ranking"),
    [
        *(((cards, cards, 0), "poker") for cards in (1, 2, 3, 4, 5)),
        *(((cards, cards, 0), "three-card") for cards in (1, 2, 3)),
        *(((cards, cards, 0), "flush") for cards in (1, 2, 7)),
        ((2, 2, 5), "poker"),
    ],
)
def test_rounds_against_a_plain_reading(sizes, ranking):
    rng = random.Random(f"{sizes} {ranking}")
    rounds = []
    for _ in range(400):
        deck = rng.choice([plain.DECK, plain.DECK[-16:], plain.DECK[::2]])
        cards = iter(rng.sample(deck, sum(sizes)))
        rounds.append([[next(cards) for _ in range(size)] for size in sizes])
    deal = Deal(*sizes)
    clauses = every_sort_of_clause(deal, (0, 2), (1, 2), ranking)
    classifier = classifier_of(ranking, sizes[0] + sizes[2], True, [])
    ranked = deal.losing((0, 2), (1, 2), ranking), classifier
    dealt = [np.array([hand_bits(hand) for hand in pile], np.uint64) for pile in zip(*rounds, strict=True)]
    classifications, bits = deal.evaluator(clauses, ranked).evaluate(dealt)
    categories = [*(classification.category for classification in classifier.classifications), None]
    for piles, number, held in zip(rounds, classifications, bits, strict=True):
        assert (categories[number], held) == outcome(clauses, ranked, piles), piles


def plain_deals(sizes, deck):
    if not sizes:
        yield ()
        return
    for hand in combinations(deck, sizes[0]):
        for rest in plain_deals(sizes[1:], [card for card in deck if card not in hand]):
            yield hand, *rest


def on_two_cards(deal):
    return every_sort_of_clause(deal, PLAYER, DEALER, "flush"), deal.losing(PLAYER, DEALER, "flush")


def on_a_card_and_a_pair(deal):
    player = deal.view(PLAYER, "flush")
    return [Matches(deal.view(DEALER), player, "colour", 2), at_least(deal.view(BOTH), "K", 1)], player


def on_three_cards(deal):
    clauses = [Matches(deal.view((2,)), deal.view(PLAYER), "rank", 1), Same(deal.view((1, 2)), "suit")]
    return clauses, deal.view(DEALER, "flush")


@pytest.mark.parametrize(
    ("sizes", "bet"), [((1, 1), on_two_cards), ((1, 2), on_a_card_and_a_pair), ((1, 1, 1), on_three_cards)]
)
def test_counts_against_plain_deals(sizes, bet, monkeypatch):
    deal = Deal(*sizes, 9)
    clauses, view = bet(deal)
    ranked = view, classifier_of("flush", 1, True, [])
    expected = chances(Counter(outcome(clauses, ranked, piles) for piles in plain_deals(sizes, plain.DECK)))
    for seconds in (30, 0):  # without symmetry, then with it
        monkeypatch.setattr(every_deal, "QUICK_SECONDS", seconds)
        assert chances_of(deal.evaluator(clauses, ranked)) == expected


def test_symmetry_spares_the_suits_that_are_named(monkeypatch):
    deal, classifier = Deal(2, 2), classifier_of("flush", 2, True, [[PlainRow("2-card flush", suit="hearts")]])
    player, dealer = deal.view(PLAYER, "flush"), deal.view(DEALER, "flush")
    clauses = [is_(dealer, "2-card flush", suit="clubs"), Matches(player, dealer, "suit", 1)]
    evaluator = deal.evaluator(clauses, (player, classifier))
    expected = count_side_bet(evaluator, Workers())
    monkeypatch.setattr(every_deal, "QUICK_SECONDS", 0)
    assert count_side_bet(evaluator, Workers()) == expected


@pytest.mark.parametrize("seconds", [0, pytest.param(1000, marks=pytest.mark.slow)])
def test_prime(seconds, monkeypatch):
    monkeypatch.setattr(every_deal, "QUICK_SECONDS", seconds)
    deal = Deal(3, 3)
    counted = chances_of(deal.evaluator([Same(deal.view(PLAYER), "colour"), Same(deal.view(BOTH), "colour")]))
    assert counted[None, 0b01] == Fraction(86_595_600, 407_170_400)
    assert counted[None, 0b11] == Fraction(9_209_200, 407_170_400)


@pytest.mark.parametrize(("ranking", "flush"), [("three-card", "flush"), ("flush", "3-card flush")])
@pytest.mark.slow
@pytest.mark.parametrize("suit_on", range(3))
def test_the_sweep_agrees_with_every_deal(ranking, flush, suit_on, monkeypatch):
    deal, second = Deal(3, 3), names(ranking)[1]
    player, dealer = deal.view(PLAYER, ranking), deal.view(DEALER, ranking)
    losing = deal.losing(PLAYER, DEALER, ranking)
    clauses = [
        deal.compares(DEALER, PLAYER, ranking, "win"),
        is_(player, second, (6,), (11,)),
        is_(dealer, second, (9,), or_better=True),
        is_([player, dealer, losing][suit_on], flush, (12,), suit="spades"),
        Same(dealer, "suit"),
    ]
    if ranking == "three-card":
        clauses.append(at_least(losing, "7K", 1))
    evaluator = deal.evaluator(clauses, (losing, classifier_of(ranking, 3, True, [[PlainRow(second, (10,))]])))
    assert both_hands.showdown_ranking(evaluator.bet).name == ranking
    monkeypatch.setattr(every_deal, "QUICK_SECONDS", 0)
    assert chances(both_hands.count(evaluator, rankings.RANKINGS[ranking], Workers())) == chances(
        every_deal.count(evaluator, Workers())
    )


def losing_hands(ranking, cards):
    deal = Deal(cards, cards)
    ranked = deal.losing(PLAYER, DEALER, ranking), classifier_of(ranking, cards, True, [])
    deals = comb(52, cards) * comb(52 - cards, cards)
    return {category: chance * deals for (category, _), chance in chances_of(deal.evaluator([], ranked)).items()}


def test_a_bad_beat_at_five_card_poker():
    deals = losing_hands("poker", 5)
    straight_flushes = [
        {rank + suit for rank in ("A" + plain.RANKS)[low : low + 5]} for low in range(10) for suit in "cdhs"
    ]
    beaten = sum(
        not straight_flushes[one] & straight_flushes[other] and one // 4 != other // 4
        for one in range(40)
        for other in range(40)
    )
    assert deals["straight flush"] == beaten
    assert "royal flush" not in deals


@pytest.mark.slow
def test_a_bad_beat_at_seven_card_flush():
    # Two 7-card flushes are in different suits, and tie if their ranks are the same.
    assert losing_hands("flush", 7)["7-card flush"] == 4 * 3 * comb(13, 7) * (comb(13, 7) - 1)


def test_card_by_card_agrees_with_every_deal():
    deal = Deal(2, 2)
    player, dealer, both = map(deal.view, (PLAYER, DEALER, BOTH))
    clauses = [at_least(player, "Ah", 2), at_least(both, "23c", 3), AtLeast(dealer, frozenset([31]), 1, "one card")]
    clauses += [Same(both, "colour"), Same(dealer, "suit"), SuitLengths(both, (2, 1)), SuitLengths(player, (1, 1))]
    evaluator = deal.evaluator(clauses)
    assert card_by_card.count(evaluator) == every_deal.count(evaluator, Workers())


def test_fourteen_cards():
    deal = Deal(7, 7)
    player, dealer, both = map(deal.view, (PLAYER, DEALER, BOTH))
    counted = chances_of(deal.evaluator([SuitLengths(both, (7, 7)), Same(player, "suit"), at_least(dealer, "A", 4)]))
    assert [sum(part for (_, bits), part in counted.items() if bits >> index & 1) for index in range(3)] == [
        Fraction(6 * comb(13, 7) ** 2, comb(52, 14)),
        Fraction(4 * comb(13, 7), comb(52, 7)),
        Fraction(comb(48, 3), comb(52, 7)),
    ]


def test_a_bet_that_looks_at_no_cards():
    assert chances_of(Deal(5).evaluator([AllOf(())])) == {(None, 1): 1}


def test_four_cards_make_no_flush_or_straight():
    counts = classifier_of("poker", 4, True, []).count(Workers())
    assert {classification.category: hands for classification, hands in counts.items()} == {
        "high card": comb(13, 4) * 4**4,
        "pair": 13 * 6 * comb(12, 2) * 4**2,
        "two pair": comb(13, 2) * 6**2,
        "three of a kind": 13 * 4 * 48,
        "four of a kind": 13,
    }


def test_two_cards_in_a_run():
    counts = classifier_of("straight-flush", 2, True, []).count(Workers())
    assert sorted(counts.values()) == [4 * 13, comb(52, 2) - 4 * 13]


STUD, UNEVEN = Deal(5, 5), Deal(3, 4)


@pytest.mark.parametrize(
    ("deal", "clauses", "reason"),
    [
        (STUD, [Matches(STUD.view(PLAYER), STUD.view(DEALER), "rank", 1)], "too many"),
        (STUD, [is_(STUD.view(hand), "flush", suit="clubs") for hand in (PLAYER, DEALER)], "too many"),
        (STUD, [Same(STUD.view(PLAYER), "suit")] * 51, "up to 50"),
        (STUD, ["a clause of a new kind"], "cannot judge"),
        (STUD, [STUD.compares(PLAYER, DEALER, "straight-flush", "win")], "cannot compare"),
        (Deal(50, 3), [], "one deck"),
        (UNEVEN, [Same(UNEVEN.losing(PLAYER, DEALER, "flush"), "suit")], "same size"),
    ],
)
def test_what_is_misshapen_or_too_large_is_refused(deal, clauses, reason):
    with pytest.raises(CannotRecount, match=reason):
        chances_of(deal.evaluator(clauses))
