"""Games in which the player sees more: `dealer_shows` and `seen_early`."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations, pairwise

import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain import main_game, only, streets_game, variant

import feltmath
from feltmath.model.amounts import rounded
from feltmath.reports.prose import wager_rules

slow = pytest.mark.slow


def edge(game, places=4, **keys):
    return rounded(100 * only(variant(game, **{f"main__{key}": keys[key] for key in keys})).expected_value, places)


@pytest.mark.parametrize(
    ("game", "seen", "published"),
    [
        ("three-card-poker", {"dealer_shows": 1}, "3.483"),
        ("let-it-ride", {"seen_early": 2}, "24.43"),
        ("mississippi-stud", {"seen_early": 1}, "54.8660"),
        ("mississippi-stud", {"seen_early": [3]}, "104.4669"),
    ],
)
def test_edges_published_by_eliot_jacobson(game, seen, published):
    assert edge(game, len(published.partition(".")[2]), **seen) == published


def test_computed_caribbean_stud_edge_with_two_cards():
    assert only(variant("caribbean-stud", main__dealer_shows=2)).expected_value == Fraction(-2558246932, 415275635775)


@pytest.mark.parametrize(("cards", "sampled", "margin", "grosjean"), [(3, 12.00, 0.08, 11.57), (4, 35.27, 0.03, 35.21)])
def test_caribbean_stud_edges_lie_in_the_sampled_intervals_and_above_the_published(cards, sampled, margin, grosjean):
    found = float(edge("caribbean-stud", dealer_shows=cards))
    assert abs(found - sampled) <= margin
    assert found > grosjean


def test_with_every_card_shown_each_deal_is_played_for_its_best_result():
    """Grosjean publishes 64.27%. The published table of the usual game, deal by deal, gives 64.2816%."""
    always = only("caribbean-stud", strategy="always-play")
    knowing = sum(max(row.net, -1) * row.probability for row in always.rows)
    assert only(variant("caribbean-stud", main__dealer_shows=5)).expected_value == knowing
    assert rounded(100 * knowing, 4) == "64.2816"


@pytest.mark.parametrize(
    "games",
    [
        lambda: [variant("three-card-poker", main__dealer_shows=cards) for cards in range(4)],
        lambda: [variant("top-flush", main__dealer_shows=cards) for cards in range(2)],
        lambda: [variant("let-it-ride", main__seen_early=cards) for cards in ([], [1], [2], [1, 2])],
        lambda: [variant("mississippi-stud", main__seen_early=cards) for cards in ([], [1], [3], [1, 3], [1, 2, 3])],
    ],
)
def test_seeing_more_raises_the_value_and_leaves_a_blind_player_no_better(games):
    games = games()
    assert all(less < more for less, more in pairwise(only(game).expected_value for game in games))
    assert len({only(game, strategy="always-play").expected_value for game in games}) == 1


@settings(max_examples=15)
@given(
    ranking=st.sampled_from(["three-card", "flush"]),
    qualifier=st.integers(0, 2),
    pay=st.integers(1, 3),
    limit=st.integers(1, 4),
)
def test_seeing_more_never_lowers_the_value_under_any_rules(ranking, qualifier, pay, limit):
    thresholds = {"three-card": ["any", "Q-high", "pair"], "flush": ["any", "2-card 9-high", "3-card flush"]}
    games = [
        main_game(ranking, 3, thresholds[ranking][qualifier], {"default": pay}, max_play=limit, dealer_shows=cards)
        for cards in range(3)
    ]
    values = [only(game).expected_value for game in games]
    assert values == sorted(values)


def test_a_card_seen_early_against_plain_python():
    """One card in the hand and two on the board. The last is seen from the start, and the first after one decision."""
    pays = {"straight flush": 20, "three of a kind": 15, "straight": 4, "flush": 3, "pair": 1}
    game = streets_game("three-card", 1, 2, [(0, [1, 2], "fold"), (1, [1], "check")], pays, seen_early=2)
    by_category = [None, -1, 1, 3, 4, 15, 20]
    total = 0
    for seen in combinations(plain.DECK, 2):
        units = [by_category[plain.three_cards([*seen, card])[0]] for card in plain.DECK if card not in seen]
        # The second decision sees all three cards.
        bets = [sum(max((1 + bet) * unit, (2 + bet) * unit) for unit in units) for bet in (1, 2)]
        total += max(-len(units), *bets)
    assert only(game).expected_value == Fraction(total, 1326 * 50)


def test_the_full_audit_covers_cards_seen_early_and_names_what_it_cannot(cli):
    assert feltmath.audit(variant("mississippi-stud", main__seen_early=[3]), full=True).holds
    shown = ["caribbean-stud", "--wager", "main", "--paytable", 1, "--set", "wagers.main.dealer_shows=3"]
    refused = cli("audit", *shown, "--full")
    assert (refused.status, "the quick one samples it" in refused.err) == (2, True)


@slow
@pytest.mark.parametrize("cards", [2, 3])
def test_the_full_audit_deals_out_a_small_game_with_several_upcards(cards):
    assert feltmath.audit(variant("three-card-poker", main__dealer_shows=cards), wager="main", full=True).holds


@slow
@pytest.mark.parametrize(
    ("game", "cards"), [("top-flush", 1), ("ultimate-texas-holdem", 1), *(("caribbean-stud", n) for n in range(2, 6))]
)
def test_seeded_situations_against_dealing_out_every_dealer_hand(game, cards):
    shown = variant(game, main__dealer_shows=cards)
    assert feltmath.audit(shown, wager="main", paytable=1).holds
    if game == "ultimate-texas-holdem":
        assert rounded(100 * only(shown).expected_value, 4) == "13.5922", "published by Eliot Jacobson"


@slow
def test_a_shared_board_with_a_card_seen_early_against_the_recount():
    small = {"main__board": 3, "main__streets__2": "drop", "main__streets__3": "drop", "bad-beat": "drop"}
    blind, early = (variant("ultimate-texas-holdem", **small, main__seen_early=cards) for cards in ([], [3]))
    assert feltmath.audit(early, wager="main", full=True).holds
    assert only(early).expected_value > only(blind).expected_value


@pytest.mark.parametrize(
    ("game", "rule"),
    [("three-card-poker", "dealer_shows=2"), ("three-card-poker", "dealer_shows=3"), ("let-it-ride", "seen_early=2")],
)
def test_a_log_of_such_a_game_fits_it_and_is_too_lucky_for_the_usual_one(cli, tmp_path, game, rule):
    chosen, log = [game, "--wager", "main", "--set", f"wagers.main.{rule}"], tmp_path / "log.csv"
    assert cli("simulate", *chosen, "--rounds", 20_000, "--log", log).status == 0
    replayed = cli("monitor", game, log, *chosen[1:], "--format", "json")
    assert (replayed.status, replayed.json["split"]["choices"]) == (0, 0)
    as_usual = feltmath.monitor(game, log, wager="main")
    assert [("they may see cards that the rules hide" in each) for each in as_usual.differences] == [True]


def one_of_two_seen_early(place):
    return streets_game("poker", 3, 2, [(0, [3], "fold")], {"10s or better": 1}, seen_early=place)


def test_a_card_seen_early_keeps_its_place_among_those_shown_with_it(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("player cards,board,play,stake,net\nKs 7d 2c,3h Kd,3,1,4\n")
    sees_the_three, sees_the_king = (feltmath.monitor(one_of_two_seen_early(place), log) for place in (1, 2))
    assert sees_the_king.as_dict()["split"]["choices"] == 0
    assert sees_the_three.as_dict()["split"]["choices"] < -2


def test_a_log_is_written_with_such_a_card_in_its_place(cli, tmp_path):
    rules, log = ["--wager", "main", "--set", "wagers.main.seen_early=3"], tmp_path / "log.csv"
    rules += ["--set", "wagers.main.streets.2.shows=0", "--set", "wagers.main.streets.3.shows=0"]
    assert cli("simulate", "mississippi-stud", *rules, "--rounds", 2000, "--log", log).status == 0
    assert cli("monitor", "mississippi-stud", log, *rules, "--format", "json").json["split"]["choices"] == 0


def test_a_later_card_seen_early_is_no_part_of_the_flop():
    game = streets_game("poker", 2, 4, [(0, [1], "fold"), (2, [1], "fold")], {"pair": 1}, seen_early=4)
    on_the_flop = {"kind": "side", "ranking": "poker", "uses": "hole cards and flop", "paytables": {"1": {"pair": 1}}}
    flop = feltmath.load_game(game, overrides={"wagers.flop": on_the_flop}).wager("flop")
    assert [place for pile in flop.hand.piles for place in pile.places] == [1, 2, 3]


@pytest.mark.parametrize("dealers", ["2d Kc Qh", "2d"])
def test_several_upcards_may_have_a_column_of_their_own(tmp_path, dealers):
    game, log = variant("three-card-poker", main__dealer_shows=2), tmp_path / "log.csv"
    log.write_text(f"player cards,upcard,dealer cards,play,stake,net\nJs 7d 3c,Qh Kc,{dealers},0,1,-1\n")
    found = feltmath.monitor(game, log, wager="main")
    assert (found.holds, found.as_dict()["split"]["choices"]) == (True, 0)
    log.write_text(log.read_text().replace("Qh Kc,", "Qh,"))
    with pytest.raises(feltmath.FeltmathError, match=r"line 2.*the dealer shows 2 cards, not 1"):
        feltmath.monitor(game, log, wager="main")


def test_the_rules_in_words_say_which_card_is_seen_early():
    game = variant("mississippi-stud", main__seen_early=3)
    sentences = [rule.text for rule in wager_rules(game.main)]
    assert "The player sees board card 3 early, before the first decision." in sentences
    assert sum(sentence.startswith("After seeing") for sentence in sentences) == 2


def test_hand_takes_every_card_that_is_shown(cli):
    hand = ["hand", "caribbean-stud", "2c 2d 5h 7s 9c", "--set", "wagers.main.dealer_shows=2", "--format", "json"]
    assert cli(*hand, "--upcard", "Kh Kd").json["best"] == "fold"
    assert cli(*hand, "--upcard", "2h 5d").json["best"] == "play 2x"
    assert "expected 2 cards, not 1" in cli(*hand, "--upcard", "Kh").err


def test_a_function_sees_the_upcards():
    game, shown = variant("three-card-poker", main__dealer_shows=2), defaultdict(int)

    def folds_to_a_pair(seen):
        shown[len(seen.upcards), seen.upcard] += 1
        return seen.category != "straight flush" or seen.upcards[0][0] != seen.upcards[1][0]

    result = only(game, strategy=lambda seen: seen.category != "straight flush" or folds_to_a_pair(seen))
    assert set(shown) == {(2, None)}
    pairs_left = 10 * 6 + 3 * 3
    assert result.fold_rate == Fraction(48, 22_100) * Fraction(pairs_left, 49 * 48 // 2)


@pytest.mark.parametrize(
    ("game", "rule", "words"),
    [
        ("top-flush", "dealer_shows=2", "`protection` gives its value"),
        ("caribbean-stud", "dealer_shows=6", "dealer_shows"),
        ("ultimate-texas-holdem", "dealer_shows=2", "would take about"),
        ("let-it-ride", "seen_early=3", "seen_early"),
        ("let-it-ride", "seen_early=[1, 1]", "names a card twice"),
        ("top-flush", "seen_early=1", "seen_early"),
    ],
)
def test_what_cannot_be_shown_is_refused(cli, game, rule, words):
    run = cli("analyze", game, "--set", f"wagers.main.{rule}")
    assert (run.status, words in run.err) == (2, True)
