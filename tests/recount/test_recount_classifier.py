"""The classifier against the rules of a paytable, applied to every choice of cards from a hand."""

import random
from collections import Counter
from functools import cache
from itertools import combinations
from math import comb

import numpy as np
import plain
import pytest
from recount_parts import classifier_of, hand_bits

from feltmath.recount.rankings import RANKINGS
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import Classification, PlainRow
from feltmath.recount.shuffle import deal
from feltmath.workers import Workers

SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
COPIES = {"pair": 2, "two pair": 2, "three of a kind": 3, "four of a kind": 4}


def names(ranking):
    return [category.name for category in RANKINGS[ranking].categories]


@cache
def hands_made(ranking, hand, ace_low):
    """Gives the own category's name, the suit, and the faces of the best hand of each category that the cards make."""
    categories = names(ranking)
    if ranking in ("flush", "straight-flush"):
        value = plain.flush if ranking == "flush" else lambda cards: plain.straight_flush(cards, ace_low)
        held = {card[1] for card in hand}
        (length, faces), suit = max((value([card for card in hand if card[1] == suit]), suit) for suit in held)
        return categories[length - 1], SUITS[suit], {categories[n]: tuple(faces[: n + 1]) for n in range(length)}

    size, value = (5, plain.five_cards) if ranking == "poker" else (3, plain.three_cards)
    found = []
    for cards in combinations(hand, size):
        number, faces = value(cards)
        found.append((categories[number - 1], faces))
        if categories[number - 1] in ("straight flush", "royal flush"):
            by_rank = sorted(map(plain.face, cards), reverse=True)
            found += [("straight flush", faces), ("straight", faces), ("flush", by_rank)]
    held = Counter(map(plain.face, hand))
    for face, copies in held.items():
        others = [other for other in held if other != face and held[other] >= 2]
        found += [(name, [face] * n) for name, n in COPIES.items() if copies >= n and (others or name != "two pair")]
        found += [("full house", [face] * 3 + [other] * 2) for other in others if copies >= 3]
    made = {name: tuple(faces) for name, faces in sorted(found)}
    own = max(made, key=categories.index)
    ((suit, _),) = Counter(card[1] for card in hand).most_common(1)
    return own, SUITS[suit] if "flush" in own else None, made


def between(row, faces):
    return row.lowest <= faces and faces[: len(row.highest)] <= row.highest


def row_taken(ranking, rows, own, suit, made):
    categories = names(ranking)
    for name in categories[categories.index(own) :: -1]:
        open_rows = [row for row in rows if row.category == name and row.suit in (None, suit)]
        if name == own:
            fitting = [row for row in open_rows if between(row, made[name])]
            fitting.sort(key=lambda row: row.lowest, reverse=True)
            fitting.sort(key=lambda row: (row.or_better, row.breadth))
        else:
            also_made = name != categories[0] and name in made
            fitting = [row for row in open_rows if row.or_better or (also_made and between(row, made[name]))]
            fitting.sort(key=lambda row: (row.lowest, row.or_better, bool(row.suit), -row.breadth), reverse=True)
        if fitting:
            return rows.index(fitting[0])
    last = [row for row in rows if row.category == "default"]
    last += [row for row in rows if row[:3] == (categories[0], (), ()) and row.suit is None]
    return rows.index(last[0]) if last else None


def classification_of(ranking, hand, ace_low, tables):
    own, suit, made = hands_made(ranking, hand, ace_low)
    return Classification(own, tuple(row_taken(ranking, rows, own, suit, made) for rows in tables))


def lively_hands(rng, cards, how_many):
    """Draws hands from decks of few ranks or few suits, so that the rare categories are common."""
    hands = []
    while len(hands) < how_many:
        start = rng.randrange(13)
        ranks = (plain.RANKS * 2)[start : start + rng.choice([2, 3, 5, 6, 8, 13])]
        suits = rng.sample("cdhs", rng.randint(1, 4))
        deck = [rank + suit for rank in ranks for suit in suits]
        if len(deck) >= cards:
            strays = rng.choice([0, 0, 1, 2])
            hand = set(rng.sample(deck, cards - strays) + rng.sample(plain.DECK, strays))
            if len(hand) == cards:
                hands.append(tuple(sorted(hand)))
    return hands


def random_table(rng, ranking, cards, hands, ace_low):
    """Draws a table whose rows are cut at the faces of hands that will be classified."""
    rows = [PlainRow("default")] if rng.random() < 0.3 else []
    for _ in range(rng.choice([1, 3, 8, 20, 60])):
        category = rng.choice(RANKINGS[ranking].categories)
        seen = [hands_made(ranking, hand, ace_low)[2].get(category.name, ()) for hand in rng.sample(hands, 20)]
        longest = 0 if ranking == "straight-flush" else COPIES.get(category.name, category.length)
        ends = sorted(rng.choices([faces for faces in seen if faces] or [()], k=2))
        lowest, highest = (faces[: rng.choice([0, rng.randint(0, longest), longest])] for faces in ends)
        in_one_suit = "flush" in category.name and 2 * category.length > cards
        suit = rng.choice([None, rng.choice(list(SUITS.values()))]) if in_one_suit else None
        rows.append(PlainRow(category.name, lowest, highest, rng.random() < 0.2, suit, rng.randrange(3)))
    rng.shuffle(rows)
    return rows


@pytest.mark.parametrize(
    ("ranking", "cards", "ace_low"),
    [
        *(("poker", cards, False) for cards in (5, 6, 7)),
        ("three-card", 3, False),
        *(("flush", cards, True) for cards in (3, 4, 5, 6, 7)),
        *(("straight-flush", cards, ace_low) for cards in (3, 6, 7) for ace_low in (True, False)),
    ],
)
def test_random_paytables(ranking, cards, ace_low):
    rng = random.Random(f"{ranking} {cards}")
    hands = lively_hands(rng, cards, 1000)
    for _ in range(4):
        tables = [random_table(rng, ranking, cards, hands, ace_low) for _ in range(rng.randint(1, 4))]
        classifier = classifier_of(ranking, cards, ace_low, tables)
        indexes = classifier.classify(np.array([hand_bits(hand) for hand in hands], np.uint64))
        for hand, index in zip(hands, indexes, strict=True):
            assert classifier.classifications[index] == classification_of(ranking, hand, ace_low, tables), hand
        if cards <= 6:
            assert sum(classifier.count(Workers()).values()) == comb(52, cards)


@pytest.mark.parametrize("ranking", ["three-card", "flush", "straight-flush"])
def test_counting_every_hand_of_three_cards(ranking):
    hands = list(combinations(plain.DECK, 3))
    rng = random.Random(ranking)
    tables = [random_table(rng, ranking, 3, hands, True) for _ in range(2)]
    expected = Counter(classification_of(ranking, hand, True, tables) for hand in hands)
    assert classifier_of(ranking, 3, True, tables).count(Workers()) == expected


@pytest.mark.parametrize(
    ("cards", "row", "hands"),
    [
        (5, PlainRow("two pair"), 123552 + 3744),  # full houses, but not four of a kind
        (5, PlainRow("three of a kind"), 54912 + 3744 + 624),
        (5, PlainRow("pair"), comb(52, 5) - comb(13, 5) * 4**5),
        (5, PlainRow("pair", (14, 14)), sum(comb(4, aces) * comb(48, 5 - aces) for aces in (2, 3, 4))),
        (5, PlainRow("straight"), 10 * 4**5),
        (5, PlainRow("straight", highest=(5,)), 4**5),
        (5, PlainRow("flush"), 4 * comb(13, 5)),
        (5, PlainRow("flush", suit="hearts"), comb(13, 5)),
        (5, PlainRow("straight flush"), 40),
        (5, PlainRow("full house", (14, 14, 14, 13, 13), or_better=True), 24 + 624 + 40),
        (6, PlainRow("full house"), 165984 + 13 * 12 * 6),  # four of a kind with a pair
    ],
)
def test_a_lone_poker_row_takes_every_hand_that_makes_it(cards, row, hands):
    counts = classifier_of("poker", cards, False, [[row]]).count(Workers())
    assert sum(count for classification, count in counts.items() if classification.rows == (0,)) == hands


@pytest.mark.parametrize(
    ("ranking", "cards", "row", "reason"),
    [
        ("poker", 8, PlainRow("pair"), "cannot rank 8 cards"),
        ("three-card", 3, PlainRow("two pair"), "no category"),
        ("poker", 5, PlainRow("pair", (16, 16)), "no hand has the faces"),
        ("poker", 5, PlainRow("pair", (6, 6, 14)), "only its leading rank"),
        ("flush", 5, PlainRow("2-card flush", (9, 8, 7)), "cannot name 3 faces"),
        ("straight-flush", 7, PlainRow("3-card straight flush", (9,)), "cannot name faces"),
        ("straight-flush", 7, PlainRow("3-card straight flush", suit="clubs"), "just one suit"),
        ("poker", 5, PlainRow("straight", suit="clubs"), "just one suit"),
        ("poker", 5, PlainRow("flush", suit="stars"), "no suit"),
        ("poker", 5, PlainRow("default", suit="clubs"), "default row"),
    ],
)
def test_what_the_classifier_does_not_know_is_refused(ranking, cards, row, reason):
    with pytest.raises(CannotRecount, match=reason):
        classifier_of(ranking, cards, True, [[row]])


def test_hands_of_the_wrong_size_are_refused():
    with pytest.raises(CannotRecount, match="must have 5 cards"):
        classifier_of("poker", 5, True, []).classify(deal(1, 0, 10, [6])[0])
