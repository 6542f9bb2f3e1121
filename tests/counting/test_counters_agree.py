"""Estimates of time choose which counter makes a figure. So every counter that can answer must give the same counts."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

import feltmath
from feltmath.counting import counters
from feltmath.counting.counters import COUNTERS, one_hand
from feltmath.counting.counters.base import Question
from feltmath.model.schedules import PAYTABLE
from feltmath.recent import Recent
from feltmath.rulefile.built_in import built_in_games
from feltmath.workers import Workers

MAX_SECONDS = 5  # by a counter's own estimate
ROWS = {
    "poker": ["royal flush", "straight flush", "four of a kind", "full house", "flush", "straight", "jacks or better"],
    "three-card": ["mini royal", "straight flush", "three of a kind", "straight", "flush", "pair"],
    "four-card": ["four of a kind", "straight flush", "three of a kind", "flush", "straight", "aces or better"],
    "flush": ["5-card flush", "4-card flush", "3-card flush"],
    "straight-flush": ["5-card straight flush", "4-card straight flush", "3-card straight flush"],
}
SIZES = {"poker": [5, 6], "four-card": [4, 5], "three-card": [3], "flush": [5, 6, 7], "straight-flush": [5, 6, 7]}
SETS_OF_CARDS = ["red", "hearts", "J..K", "A", "black 2..7", "7"]


def question_for(cards, bet, game="three-card-poker"):
    """The bet is alone in its game, unless `cards` is None."""
    alone = {} if cards is None else {"wagers": "drop", "cards": cards}
    wager = feltmath.load_game(game, overrides=alone | {"wagers.bet": {"kind": "side", **bet}}).wagers["bet"]
    return Question(wager.hand, tuple(wager.tables(wager.paytables["1"]).items()))


def paid(rows):
    return {"1": {row: 100 - index for index, row in enumerate(rows)}}


def ranked_rows(draw, ranking):
    rows = draw.sample(ROWS[ranking], draw.randint(1, 3))
    if ranking == "poker" and draw.random() < 0.5:
        rows.append("royal flush in spades")
    return rows


def on_one_hand(draw):
    ranking = draw.choice(list(ROWS))
    return question_for(
        draw.choice(SIZES[ranking]), {"ranking": ranking, "paytables": paid(ranked_rows(draw, ranking))}
    )


def counting_cards(draw, cards):
    return draw.choice(
        [
            {"at_least": {draw.choice(SETS_OF_CARDS): draw.randint(1, 2)}},
            {"same": draw.choice(["suit", "colour"])},
            {"only": draw.choice(["red", "9..A"])},
            {"suit_lengths": str(cards - 1)},
        ]
    )


def on_kinds_of_card(draw):
    cards = draw.randint(3, 5)
    hands = {name: counting_cards(draw, cards) for name in ("first", "second")}
    return question_for(cards, {"ranking": "flush", "hands": hands, "paytables": paid(hands)})


def on_two_hands(draw):
    def one_side(uses):
        ranked = {"is": f"{draw.choice(ROWS['three-card'][1:])} or better"}
        return {"uses": uses} | draw.choice([ranked, ranked, {"same": "suit"}, {"at_least": {"J..K": 2}}])

    hands = {
        "first": {"all": [one_side("hand"), one_side("dealer's hand")]},
        "second": {"result": draw.choice(["win", "tie", "lose"]), "all": [one_side("dealer's hand")]},
    }
    return question_for(3, {"ranking": "three-card", "hands": hands, "paytables": paid(hands)})


def on_the_losing_hand(draw):
    ranking, cards = draw.choice([("three-card", 3), ("flush", 3)])
    rows = ["3-card flush", "2-card flush"] if ranking == "flush" else ranked_rows(draw, ranking)
    return question_for(cards, {"ranking": ranking, "uses": "losing hand", "paytables": paid(rows)})


def on_a_small_board(draw):
    street = {"shows": 1, "bets": [1], "otherwise": "fold"}
    main = {"kind": "shared-board", "ranking": "flush", "board": 2, "dealer_qualifies": "any"}
    main |= {"streets": {"1": street}, "paytables": {"1": {"2-card flush": 1}}}
    game = feltmath.load_game("three-card-poker", overrides={"wagers": "drop", "cards": 1, "wagers.main": main})
    uses = draw.choice(["hand", "dealer's hand"])
    hands = {"first": {"uses": uses, "is": "2-card flush", "result": draw.choice(["win", "tie", "lose"])}}
    on_the_loser = {"uses": "losing hand", "paytables": paid(["2-card flush"])}
    return question_for(None, draw.choice([{"hands": hands, "paytables": paid(hands)}, on_the_loser]), game)


SHAPES = [on_one_hand, on_kinds_of_card, on_two_hands, on_the_losing_hand, on_a_small_board]


def able_to_answer(question):
    estimates = {counter: counter.seconds_for(question) for counter in COUNTERS}
    return [counter for counter, seconds in estimates.items() if isinstance(seconds, float) and seconds < MAX_SECONDS]


def chances_by_row(counter, question):
    """Counters may leave out cards that play no part, so it is the chances that must be equal."""
    deals = Counter()
    for tree in counter(question, Workers(1)).trees:
        for ending, count in zip(tree.endings, tree.deals, strict=True):
            deals[ending.hand.row(PAYTABLE)] += count
    return {row: Fraction(count, deals.total()) for row, count in deals.items() if count}


def assert_they_agree(question):
    first, *others = able_to_answer(question)
    assert others
    for other in others:
        assert chances_by_row(other, question) == chances_by_row(first, question), (first.__name__, other.__name__)


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 12))])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_counter_that_can_answer_gives_the_same_chances(shape, seed):
    assert_they_agree(shape(Random(seed)))


def test_every_counter_of_side_bets_meets_another():
    questions = [shape(Random(seed)) for shape in SHAPES for seed in range(12)]
    pairs = {pair for question in questions for pair in combinations(able_to_answer(question), 2)}
    of_main_wagers = {"FlushShowdownCounter", "PatternShowdownCounter", "StreetCounter", "SharedBoardCounter"}
    of_main_wagers |= {"BestHandShowdownCounter", "AnyShowdownCounter", "AnyBoardCounter", "LinesCounter"}
    compared = {counter for pair in pairs for counter in pair}
    assert {counter.__name__ for counter in COUNTERS if counter not in compared} == of_main_wagers


def has_later_bets(game):
    main = feltmath.load_game(game).main
    return main and main.has_later_bets


@pytest.mark.parametrize("game", [game for game in built_in_games() if has_later_bets(game)])
def test_at_most_one_tuned_counter_can_answer_a_main_wager(game):
    """Time then has no say in it. A second tuned counter must be compared with the first, as above."""
    main = feltmath.load_game(game).main
    tables = tuple(main.tables(next(iter(main.paytables.values()))).items())
    question = Question(main.hand, tables, len(main.streets), main.dealer, main.qualifier)
    tuned = [counter for counter in COUNTERS if not counter.is_general]
    assert sum(isinstance(counter.seconds_for(question), float) for counter in tuned) <= 1


SMALL_BOARD = {
    "kind": "shared-board",
    "ranking": "flush",
    "board": 3,
    "dealer_qualifies": "2-card J-high",
    "if_dealer_misses": {"ante": "returned"},
    "streets": {"1": {"bets": [2], "otherwise": "check"}, "2": {"shows": 2, "bets": [1], "otherwise": "fold"}},
    "paytables": {"1": {"3-card flush": 2}},
}


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("three-card-poker", {}),
        ("three-card-poker", {"wagers.main.dealer_shows": 1}),
        ("three-card-poker", {"wagers": "drop", "cards": 1, "wagers.main": SMALL_BOARD}),
        pytest.param("three-card-poker", {"wagers.main.dealer_shows": 2}, marks=pytest.mark.slow),
        *(
            pytest.param(game, {}, marks=pytest.mark.slow)
            for game in ("caribbean-stud", "crazy-4-poker", "four-card-poker", "top-flush", "casino-holdem")
        ),
    ],
)
def test_the_general_counters_give_the_tuned_counters_tables(game, changes, monkeypatch):
    def rows():
        monkeypatch.setattr(counters, "_answered", Recent(16))
        return [
            result.rows
            for result in feltmath.analyze(feltmath.load_game(game, overrides=changes), wager="main").results
        ]

    tuned = rows()
    monkeypatch.setattr(counters, "COUNTERS", [counter for counter in COUNTERS if counter.is_general])
    assert rows() == tuned


def test_a_counter_that_is_one_hand_out_is_caught(monkeypatch):
    right = one_hand.count_best_suits
    monkeypatch.setattr(one_hand, "count_best_suits", lambda classifier: [count + 1 for count in right(classifier)])
    with pytest.raises(AssertionError, match="BestSuitCounter"):
        assert_they_agree(question_for(5, {"ranking": "flush", "paytables": paid(["4-card flush"])}))
