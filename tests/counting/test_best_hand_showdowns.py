"""Showdowns in which some cards do not play, against outside figures and against dealing out every dealer hand."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb
from random import Random

import numpy as np
import plain
import pytest
from plain import as_toml, main_game, only, variant

import feltmath
from feltmath.model.amounts import rounded
from feltmath.reports.prose import dealing_rules, wager_rules

slow = pytest.mark.slow


def test_five_cards_under_the_four_card_ranking():
    best_first = [624, 2_072, 58_656, 114_616, 101_808, 123_552, 1_047_552, 1_150_080]
    assert list(feltmath.count(5, "four-card").values()) == best_first


@pytest.mark.parametrize(
    ("game", "net", "deals"),
    [
        ("four-card-poker", -4_667_956_789_584, 167_439_136_344_480),
        ("crazy-4-poker", -136_297_648_164, 3_986_646_103_440),
    ],
)
def test_the_net_that_another_program_computed(game, net, deals):
    result = only(game)
    assert (result.total, result.expected_value) == (deals, Fraction(net, deals))


def test_aces_up_has_its_published_edges():
    edges = [rounded(100 * result.house_edge, 4) for result in feltmath.analyze("four-card-poker", "aces-up").results]
    assert edges == ["3.8917", "1.9786"]


@cache
def places(cards_left, hidden):
    return np.fromiter(combinations(range(cards_left), hidden), np.dtype((np.uint8, hidden)), comb(cards_left, hidden))


def dealt_out(ranking, hand, upcards, dealer_cards, qualifier):
    left = np.array([card for card in range(52) if card not in hand + upcards], np.uint8)
    hidden = left[places(len(left), dealer_cards - len(upcards))]
    theirs = feltmath.evaluate_many(np.hstack([hidden, np.tile(np.uint8(upcards), (len(hidden), 1))]), ranking)
    mine = feltmath.evaluate_many([hand], ranking)[0]
    results = np.select([theirs < qualifier, mine > theirs, mine == theirs], [0, 1, 2], 3)
    return dict(zip(["no_qualify", "win", "tie", "lose"], map(str, np.bincount(results, minlength=4)), strict=True))


@pytest.mark.parametrize(
    ("ranking", "cards", "dealer_cards", "shown", "weakest"),
    [
        ("four-card", 5, 5, 0, "Kc 4d 3h 2s"),
        ("four-card", 4, 5, 1, "4c 4d 3h 2s"),
        ("four-card", 5, 4, 1, "Kc 4d 3h 2s"),
        pytest.param("four-card", 5, 6, 1, "4c 4d 3h 2s", marks=slow),
        pytest.param("four-card", 6, 5, 0, "4c 4d 3h 2s", marks=slow),
        pytest.param("poker", 5, 6, 1, "Ac Kd 4h 3s 2s", marks=slow),
        pytest.param("poker", 6, 5, 0, "Ac Kd 4h 3s 2s", marks=slow),
    ],
)
def test_seeded_hands_against_every_dealer_hand(ranking, cards, dealer_cards, shown, weakest, cli, saved):
    named = {"K": "K-high", "4": "pair of 4s", "A": "A-K"}[weakest[0]]
    rules = saved(as_toml(main_game(ranking, cards, named, dealer_cards=dealer_cards, dealer_shows=shown)))
    qualifier = feltmath.evaluate(weakest, ranking).strength
    draw = Random(cards * dealer_cards)
    for deck in [range(52), range(0, 52, 2), [*range(16), *range(48, 52)], range(32, 52), range(0, 52, 4)]:
        dealt = draw.sample(deck, cards + shown)
        hand, upcards = dealt[:cards], dealt[cards:]
        names = [plain.DECK[card] for card in dealt]
        shown_card = ["--upcard", names[-1]] if shown else []
        counted = cli("hand", rules, " ".join(names[:cards]), *shown_card, "--format", "json").json["dealer"]
        assert counted == dealt_out(ranking, hand, upcards, dealer_cards, qualifier), names


@slow
@pytest.mark.parametrize(
    ("ranking", "cards", "dealer_cards", "shown", "pays"),
    [
        ("four-card", 4, 4, 2, {"flush in hearts": 9, "straight or better": 3}),
        ("four-card", 4, 6, 0, {"flush in hearts": 9, "straight or better": 3}),
        ("four-card", 5, 4, 1, {"four aces": 90, "aces or better": 3}),
        ("four-card", 6, 6, 0, {"three of a kind or better": 3}),
        ("poker", 5, 6, 0, {"royal flush in spades": 900, "two pair or better": 3}),
        ("poker", 6, 6, 0, {"flush or better": 3}),
    ],
)
def test_other_shapes_agree_with_the_recount(ranking, cards, dealer_cards, shown, pays):
    game = main_game(ranking, cards, "pair", pays, dealer_cards=dealer_cards, dealer_shows=shown, max_play=2)
    assert feltmath.audit(game, full=shown <= 1).differences == []


def test_a_fair_log_fits_though_the_dealer_has_more_cards(tmp_path):
    game = main_game("four-card", 4, "any", dealer_cards=5)
    assert feltmath.simulate(game, 20_000, seed=1, log=tmp_path / "log.csv").differences == []
    assert feltmath.monitor(game, tmp_path / "log.csv").differences == []


def test_the_rules_in_words():
    four_card, crazy = map(feltmath.load_game, ["four-card-poker", "crazy-4-poker"])
    assert "The player is dealt 5 cards, and the dealer 6." in [rule.text for rule in dealing_rules(four_card)]
    words = " ".join(rule.text for rule in wager_rules(four_card.main))
    assert "paytable" not in words
    assert "always qualifies" in words
    words = " ".join(rule.text for rule in wager_rules(crazy.main))
    assert "With aces or better, the Play wager is from 1 to 3 times the ante." in words


@pytest.mark.parametrize(
    ("game", "changes", "words"),
    [
        ("four-card-poker", {"main__dealer_shows": 2}, "dealer_shows: .* situations in memory"),
        ("four-card-poker", {"main__strategies__own": [{"upcard_below_card": 5}]}, "upcard_below_card"),
        ("three-card-poker", {"main__dealer_cards": 4}, "dealer_cards"),
        ("mississippi-stud", {"main__dealer_cards": 6}, 'dealer_cards: .* kind "ante-play"'),
    ],
)
def test_a_shape_that_cannot_be_counted_is_refused(game, changes, words):
    with pytest.raises(feltmath.FeltmathError, match=words):
        only(variant(game, **changes))


@pytest.mark.parametrize("game", ["four-card-poker", "crazy-4-poker"])
def test_the_resolved_rules_open_as_the_same_game(game, saved):
    assert feltmath.load_game(saved(as_toml(feltmath.load_game(game)))) == feltmath.load_game(game)
