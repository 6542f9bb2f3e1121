import json
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import plain
import pytest
from plain import main_game, only, streets_game, variant

import feltmath
from feltmath.counting.arrays import hand_of
from feltmath.returns.pricer import pricer_for
from feltmath.tools.protection.edges import Edge, ProtectedTable, Protection, is_safe
from feltmath.tools.protection.estimates import estimate
from feltmath.tools.protection.gains import Gains
from feltmath.tools.protection.report import conclusions
from feltmath.workers import Workers

slow = pytest.mark.slow


def agrees(edge, figure, margin=0.0):
    """Says whether an edge agrees with a figure. The figure and its 95% margin are in points."""
    return abs(100 * edge.player_edge - figure) <= margin + 3 * 100 * edge.standard_error


@slow
def test_caribbean_stud_against_figures_sampled_elsewhere():
    found = feltmath.protection("caribbean-stud")
    assert agrees(found.collusion[5], -0.42, 0.09)
    assert agrees(found.collusion[6], 2.37, 0.07)
    assert found.most_safe_seats == 6
    assert [edge.standard_error for edge in found.exposed] == [0] * 5
    assert all(0 < edge.standard_error < 0.0003 for edge in found.collusion[1:])


@slow
def test_high_card_flush_against_a_figure_sampled_elsewhere():
    found = feltmath.protection("high-card-flush")
    assert agrees(found.collusion[5], 7.27, 0.05)
    assert all(edge.standard_error < 0.0003 for edge in (*found.exposed, *found.collusion))
    for edges in (found.exposed, found.collusion):
        assert all(less.player_edge < more.player_edge for less, more in pairwise(edges))


@pytest.mark.parametrize(
    ("game", "shown", "more"),
    [
        ("three-card-poker", 0, 1),
        ("three-card-poker", 0, 2),
        ("caribbean-stud", 1, 1),
        ("top-flush", 0, 1),
        pytest.param("caribbean-stud", 1, 3, marks=slow),
    ],
)
def test_sampled_and_exact_results_agree(game, shown, more):
    gains = gains_in(game)
    sample = np.concatenate([gains.sample(1, more, 1, batch) for batch in range(4)])
    error = sample.std() / len(sample) ** 0.5
    exact = only(variant(game, main__dealer_shows=shown + more)).expected_value
    assert abs(gains.blind_value + sample.mean() - exact) < 3 * error < abs(exact - only(game).expected_value)


def test_a_lone_player_against_a_paytable_gains_nothing():
    gains = gains_in("mississippi-stud")
    assert gains.blind_value == only("mississippi-stud").expected_value
    assert not gains.sample(1, 0, 1, 0).any()


def test_the_gain_at_a_table_against_a_paytable_in_plain_python():
    """Each seat has two cards and one decision, with one card to come."""
    pays = {"straight flush": 20, "three of a kind": 15, "straight": 4, "flush": 3, "pair": 1}
    game = streets_game("three-card", 2, 1, [(0, [1, 2], "fold")], pays)
    hands = [["9h", "9c"], ["9d", "8d"], ["9s", "7d"], ["Kd", "2d"], ["Td", "Jh"], ["3d", "4d"], ["Ad", "6d"]]
    hands += [["5d", "Qd"], ["Qh", "Qc"], ["Qs", "Kh"]]

    def values(hand, dead):
        live = [card for card in plain.DECK if card not in dead]
        mean = Fraction(sum([0, -1, 1, 3, 4, 15, 20][plain.three_cards([*hand, card])[0]] for card in live), len(live))
        return [-1, 2 * mean, 3 * mean]

    expected = []
    for hand in hands:
        alone, informed = values(hand, hand), values(hand, [card for each in hands for card in each])
        expected.append(max(informed) - informed[alone.index(max(alone))])
    held = np.stack([hand_of(map(plain.DECK.index, hand)) for hand in hands], axis=1)
    gains = gains_in(game).play.gains(held, hand_of([]), hand_of([]))
    assert gains.tolist() == pytest.approx(expected)
    assert sum(gain > 0 for gain in expected) >= 2


def test_two_seats_against_every_deal_of_a_small_game():
    """Each seat has one card, with two to come. Of the other's card, only its rank and whether it suits ours matter."""
    pays = {"straight flush": 9, "three of a kind": 9, "straight": 5, "flush": 5, "pair": 2}
    game = streets_game("three-card", 1, 2, [(0, [3], "check")], pays)
    best = []
    for own in plain.DECK[::4]:
        others = [card for card in plain.DECK if card != own]
        units = {two: [0, -1, 2, 5, 5, 9, 9][plain.three_cards([own, *two])[0]] for two in combinations(others, 2)}
        means = [Fraction(sum(unit for two, unit in units.items() if dead not in two), 1225) for dead in others]
        best += [max(mean, 4 * mean) for mean in means]
    exact = sum(best) / len(best)
    alone, shared = feltmath.protection(game, seats=2, error="0.02").collusion
    assert abs(shared.player_edge - exact) < 3 * shared.standard_error < exact - alone.expected_value


def test_a_seed_gives_one_result_on_any_number_of_threads():
    one, three, other = (
        feltmath.protection("three-card-poker", seats=3, seed=seed, threads=threads).as_dict()
        for seed, threads in [(5, 1), (5, 3), (6, 1)]
    )
    assert one == three
    assert one["exposed"] == other["exposed"]
    assert one["collusion"][2]["player_edge"] != other["collusion"][2]["player_edge"]


def test_the_json_has_the_keys_of_the_interface(cli):
    found = cli("protection", "three-card-poker", "--seats", 2, "--format", "json").json
    assert [each["dealer_cards"] for each in found["exposed"]] == [0, 1, 2, 3]
    for each in found["exposed"]:
        exact = only(variant("three-card-poker", main__dealer_shows=each["dealer_cards"])).expected_value
        assert (each["expected_value"], each["player_edge"], each["standard_error"]) == (str(exact), float(exact), 0)
    alone, shared = found["collusion"]
    assert (alone["seats"], alone["expected_value"]) == (1, found["exposed"][0]["expected_value"])
    assert (shared["seats"], "expected_value" in shared, shared["standard_error"] > 0) == (2, False, True)


def test_a_lower_play_limit_makes_seen_cards_worth_less():
    high, low = (
        feltmath.protection(main_game("flush", 3, "2-card 9-high", max_play=limit), seats=1) for limit in (3, 1)
    )
    assert (
        high.exposed[1].player_edge - high.exposed[0].player_edge
        > low.exposed[1].player_edge - low.exposed[0].player_edge
    )


def test_board_cards_are_tried_against_a_paytable():
    found = feltmath.protection("let-it-ride", seats=1)
    assert [edge.board_cards for edge in found.exposed] == [(), (1,), (2,), (1, 2)]
    assert found.exposed[2].expected_value == only(variant("let-it-ride", main__seen_early=2)).expected_value


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["top-flush", "--seats", 7], "7 seats need 56 cards, and the deck has 52. It can serve 6"),
        (["caribbean-stud", "--seats", 10], "It can serve 9"),
        (["top-flush", "--seats", 0], "from 1 up"),
        (["top-flush", "--error", "0.0001"], "the smallest that can be asked for is 0.001"),
        (["top-flush", "--wager", "progressive"], "only on a wager with a decision"),
    ],
)
def test_refusals(cli, flags, words):
    run = cli("protection", *flags)
    assert (run.status, run.out, words in run.err) == (2, "", True)


def test_an_estimate_near_zero_is_not_called_safe():
    alone = Edge(player_edge=-0.02, expected_value=Fraction(-1, 50), dealer_cards=0)
    shared = (
        Edge(player_edge=edge, standard_error=0.0003, dealer_cards=0, seats=seats)
        for seats, edge in [(2, -0.01), (3, -0.001), (4, 0.01)]
    )
    subject = ProtectedTable("Caribbean Stud", feltmath.load_game("caribbean-stud").main, "1", None, 1)
    found = Protection(exposed=(alone,), collusion=(alone, *shared), out_of_reach=(), warnings=[], subject=subject)
    assert found.most_safe_seats == 2
    _, seats, paytables = conclusions(found)
    assert "up to 2 seats are safe. At 3 seats it is too close to say (about -0.10%). At 4 seats they have" in seats
    assert "paytable 1 alone. No other was tried" in paytables


class RareGains:
    """A gain of 100 in one deal of 2,000 makes up a house edge of 4%, and a point more."""

    blind_value, largest_gain, usual_batches = Fraction(-4, 100), 100.0, 4
    wager = feltmath.load_game("let-it-ride").main

    def sample(self, seats, more_upcards, seed, batch):
        return 100.0 * (np.random.default_rng([seed, batch]).random(500) < 1 / 2000)


def test_a_sample_that_meets_few_gains_is_not_called_safe():
    case = Edge(player_edge=0, dealer_cards=0, seats=2)
    edges = [estimate(RareGains(), case, seed, None, Workers(1)) for seed in range(200)]
    assert not any(map(is_safe, edges))
    assert max(edge.deals_sampled for edge in edges) == 10 * 4 * 500


def test_an_error_that_is_asked_for_is_reached():
    edge = estimate(RareGains(), Edge(player_edge=0, dealer_cards=0, seats=2), 1, Fraction("0.2"), Workers(1))
    assert edge.standard_error <= 0.002
    assert edge.player_edge == pytest.approx(0.01, abs=3 * 0.002)


@pytest.mark.parametrize(
    ("game", "rule"), [("three-card-poker", {"main__dealer_shows": 3}), ("let-it-ride", {"main__seen_early": [1, 2]})]
)
def test_shared_hands_are_worth_exactly_nothing_when_no_card_is_hidden(game, rule):
    found = feltmath.protection(variant(game, **rule), seats=3)
    assert [edge.expected_value for edge in found.collusion] == [only(variant(game, **rule)).expected_value] * 3


def test_the_least_knowledge_may_be_part_of_the_board():
    pays = {"flush or better": 10, "straight": 6, "three of a kind": 4, "two pair": 3, "6s or better": 1}
    game = streets_game("poker", 2, 3, [(0, [1], "fold")], pays)
    found = feltmath.protection(game, seats=1)
    assert [edge.board_cards for edge in found.exposed] == [(), (3,), (2, 3), (1, 2, 3)]
    assert [edge.player_edge > 0 for edge in found.exposed] == [False, False, True, True]
    assert "turns the edge to the player is board cards 2 and 3 from the start" in next(conclusions(found))


@slow
def test_a_sheet_has_it_only_when_asked_and_can_be_verified(cli, tmp_path):
    cli("sheet", "three-card-poker", "--wager", "main", "--out", tmp_path / "bare")
    page = (tmp_path / "bare" / "three-card-poker.html").read_text("utf-8")
    assert "No other card is seen, at any seat" in page
    assert "Exposed cards" not in page
    assert cli("sheet", "three-card-poker", "--wager", "main", "--protection", "--out", tmp_path).status == 0
    page, stored = (tmp_path / f"three-card-poker.{kind}" for kind in ("html", "json"))
    assert "turns the edge to the player is 1 of the dealer" in page.read_text("utf-8")
    assert [cli("verify", "three-card-poker", file).status for file in (page, stored)] == [0, 0]
    record = json.loads(stored.read_text())
    record["protection"]["collusion"][6]["player_edge"] -= 0.001
    stored.write_text(json.dumps(record))
    page.write_text(page.read_text("utf-8").replace("17.2032%", "17.1032%"), "utf-8")
    assert [cli("verify", "three-card-poker", file).status for file in (page, stored)] == [1, 1]


def gains_in(game):
    solution = pricer_for(game, None, False).solution()
    return Gains(solution.wager, solution.informed_play())


def test_a_stake_changes_nothing_where_no_pay_rests_on_it():
    at_ten, at_any = (feltmath.protection("three-card-poker", seats=2, stake=stake).as_dict() for stake in (10, None))
    assert at_ten["exposed"] == at_any["exposed"] != []
