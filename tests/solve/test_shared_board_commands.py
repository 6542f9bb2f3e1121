"""The built-in games on a shared board. The edges are published; the fractions were computed elsewhere."""

import json
import os
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb

import plain
import pytest
from plain import only, variant

import feltmath
import feltmath.testing
from feltmath.model.amounts import rounded

ULTIMATE, CASINO, BONUS, CHASE = "ultimate-texas-holdem", "casino-holdem", "texas-holdem-bonus", "chase-the-flush"
slow = pytest.mark.slow


@cache
def solved(game, equal_actions="smaller"):
    return only(game if equal_actions == "smaller" else variant(game, main__equal_actions=equal_actions))


def on_a_board_of_three(**changes):
    """Loads Ultimate Texas Hold'em without the turn and the river, or its side bets."""
    shorter = {"main__board": 3, "main__streets__3__shows": 1, "main__streets__2__shows": 2}
    return variant(ULTIMATE, **shorter, **{"trips": "drop", "bad-beat": "drop"}, **changes)


def chase_on_a_board_of_two(**changes):
    shorter = {"main__board": 2, "main__streets__3__shows": 1, "main__streets__2__shows": 1}
    return variant(CHASE, **shorter, main__paytables__1={"7-card flush": "drop", "6-card flush": "drop"}, **changes)


@pytest.fixture
def small(saved):
    return saved(plain.as_toml(on_a_board_of_three()))


@pytest.mark.parametrize(
    ("game", "equal_actions", "deals", "value", "edge", "average_wager"),
    [
        (CASINO, "smaller", 27_813_810_024_000, "-1363917077/63213204600", "2.1576", "2.639812"),
        (CASINO, "larger", 27_813_810_024_000, "-1363917077/63213204600", "2.1576", "2.639814"),
        (ULTIMATE, "smaller", 27_813_810_024_000, "-50643648973/2317817502000", "2.1850", "4.152210"),
        (ULTIMATE, "larger", 27_813_810_024_000, "-50643648973/2317817502000", "2.1850", "4.152252"),
        (BONUS, "smaller", 55_627_620_048_000, "-1133091156680/55627620048000", "2.0369", None),
        pytest.param(
            CHASE, "smaller", 398_664_610_344_000, "-12033802351/503364407000", "2.3907", "3.564878", marks=slow
        ),
    ],
)
def test_outside_figures(game, equal_actions, deals, value, edge, average_wager):
    result = solved(game, equal_actions)
    assert (result.total, result.expected_value) == (deals, Fraction(value))
    assert rounded(100 * result.house_edge, 4) == edge
    assert average_wager in (None, rounded(result.average_wager, 6))


def test_ultimate_texas_holdems_counts():
    result = solved(ULTIMATE)
    by_result, by_net = Counter(), Counter()
    for row in result.rows:
        by_result[row.outcome.split(",")[0]] += row.count
        by_net[row.net] += row.count
    assert (by_result["fold"], by_result["push"]) == (5_336_312_786_640, 895_070_709_736)
    assert (by_net[505], by_net[-6]) == (596_356_920, 3_931_554_359_920)
    assert f"{result.standard_deviation:.6f}" == "4.939299"


@slow
def test_chase_the_flush_paying_fifty_for_six_cards_favours_the_player():
    assert only(variant(CHASE, **{"main__paytables__1__6-card flush": 50})).expected_value > 0


@pytest.mark.parametrize(
    ("game", "wager", "paytable", "edge"),
    [
        (ULTIMATE, "trips", 1, "0.9018"),
        (ULTIMATE, "trips", 2, "1.9040"),
        (ULTIMATE, "trips", 3, "3.4979"),
        (ULTIMATE, "trips", 4, "6.1808"),
        (ULTIMATE, "bad-beat", 1, "14.7868"),
        (BONUS, "hole-card-bonus", 1, "8.5406"),
        (CASINO, "aa-bonus", 1, "6.2583"),
    ],
)
def test_the_side_bets(game, wager, paytable, edge):
    assert rounded(100 * only(game, wager, paytable).house_edge, 4) == edge


def test_the_hole_card_bonus_to_the_deal():
    winners = [row.probability * 1_624_350 for row in only(BONUS, "hole-card-bonus").rows if row.net > 0]
    assert winners == [6, 7_344, 4_900, 9_800, 14_700, 22_050, 29_400, 66_150]


def starting_hands(cli, game):
    return cli("strategy", game, "--format", "json").json["starting_hands"]


def ways_to_hold(hand):
    return {"": 6, "s": 4, "o": 12}[hand[2:]]


def test_the_500_hands_that_raise_four_antes(cli):
    published = {rank * 2 for rank in plain.RANKS[1:]}
    for high, suited, unsuited in ["A22", "K25", "Q68", "J8T"]:
        for kind, least in [("s", suited), ("o", unsuited)]:
            published |= {high + low + kind for low in plain.RANKS[plain.RANKS.index(least) : plain.RANKS.index(high)]}
    found = starting_hands(cli, ULTIMATE)
    assert {hand: action for hand, action in found.items() if action != "check"} == dict.fromkeys(published, "raise 4x")
    assert (sum(map(ways_to_hold, published)), sum(map(ways_to_hold, found))) == (500, 1326)


@slow
def test_the_five_hands_that_fold_in_texas_holdem_bonus(cli):
    folds = {hand for hand, action in starting_hands(cli, BONUS).items() if action == "fold"}
    assert folds == {"32o", "42o", "52o", "62o", "72o"}


@pytest.mark.parametrize(
    ("hole", "board", "actions"),
    [
        ("Ah 7c", "7d Ks 2c", {"check": "93143/178365", "raise 2x": "178661/178365"}),
        ("As 7c", "Kd 9h 5c 3s 2d", {"fold": "-2", "raise 1x": "-1663/990"}),
    ],
)
def test_outside_values_of_single_hands(cli, hole, board, actions):
    assert cli("hand", ULTIMATE, hole, "--board", board, "--format", "json").json["actions"] == actions


def test_a_giant_pay_on_a_poker_board_adds_what_it_should():
    def paying(royal, strategy):
        return only(on_a_board_of_three(**{"main__paytables__1__royal flush": royal}), strategy=strategy)

    # The blind is paid only to a player who stays in, and no one folds a royal, so the best play does not move.
    for strategy in ("always-play", "optimal"):
        usual, giant = paying(500, strategy), paying(10**25, strategy)
        royals = sum(row.probability for row in usual.rows if "royal flush" in row.outcome)
        assert royals == Fraction(4, comb(52, 5))
        assert giant.expected_value - usual.expected_value == (10**25 - 500) * royals
        assert [row.count for row in giant.rows] == [row.count for row in usual.rows]


ANTE_IS_PAID = {"main__blind": 0, "main__if_dealer_misses": {"ante": "wins", "blind": "drop", "bets": "returned"}}


@slow
@pytest.mark.parametrize(
    ("shape", "changes"),
    [
        (on_a_board_of_three, {}),
        (on_a_board_of_three, {"main__paytables__1__flush": 10**4, "main__streets__1__otherwise": "fold"}),
        (on_a_board_of_three, {"main__raises": "on any street", "main__max_total_payout": 70, **ANTE_IS_PAID}),
        (chase_on_a_board_of_two, {"main__equal_actions": "larger", "main__max_payout": 25}),
    ],
)
def test_a_variant_agrees_with_the_full_recount(shape, changes):
    assert feltmath.audit(shape(**changes), full=True, stake=10).differences == []


def in_a_new_process(game, *arguments, **environment):
    command = [sys.executable, "-m", "feltmath", "analyze", game, "--wager", "main", "--format", "json", *arguments]
    inherited = {name: value for name, value in os.environ.items() if name != "FELTMATH_AVX2"}
    return subprocess.run(command, env=inherited | environment, capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    "game",
    [
        on_a_board_of_three,
        pytest.param(chase_on_a_board_of_two, marks=slow),
        pytest.param(ULTIMATE, marks=slow),
        pytest.param(BONUS, marks=slow),
    ],
)
def test_the_same_bytes_on_any_threads_and_without_vector_instructions(saved, game):
    game = saved(plain.as_toml(game())) if callable(game) else game
    alone = in_a_new_process(game, "--threads", "1")
    assert json.loads(alone)["results"][0]["rows"]
    assert in_a_new_process(game, "--threads", "2") == alone
    assert in_a_new_process(game, "--threads", "5") == alone
    assert in_a_new_process(game, FELTMATH_AVX2="0") == alone


@pytest.mark.parametrize(
    ("game", "changes", "key", "estimate"),
    [
        (CASINO, {"wagers.main.dealer_shows": 2}, "dealer_shows", r"about \d+ hours"),
        (CASINO, {"wagers.main.paytables.1.royal flush in spades": 999}, "paytables", "the four suits alike"),
        (BONUS, {"wagers.main.dealer_shows": 1}, "dealer_shows", r"about [\d,]+ situ"),
        (
            BONUS,
            {"wagers.main.streets.2.bets": list(range(1, 11)), "wagers.main.streets.3.bets": [1, 2]},
            "streets",
            r"\d+ ways",
        ),
    ],
)
def test_a_shape_that_cannot_be_counted_is_refused_with_its_key_and_its_cost(game, changes, key, estimate):
    with pytest.raises(feltmath.FeltmathError, match=rf"wagers\.main\.{key}: .*{estimate}"):
        only(feltmath.load_game(game, overrides=changes))


def table_file(saved, result, label=str):
    """Saves the table under other labels, with the rows that share a label and a pay merged."""
    merged = Counter()
    for row in result.rows:
        merged[label(row.outcome), row.net] += row.count
    lines = [f'"{outcome}",{float(net):g},{count}' for (outcome, net), count in merged.items()]
    return saved("\n".join(["Outcome,Pays,Combinations", *lines]), "table.csv")


def as_people_write(outcome):
    for ours, theirs in [
        ("win with any other hand", "Win"),
        ("win with ", "Win, "),
        (" against any other hand", ""),
        (" against ", ", "),
        ("does not", "doesn't"),
        ("four of a kind", "quads"),
        ("lose", "Dealer wins"),
        ("push", "Tie"),
        (" (", ", "),
        (" bet)", " raise"),
    ]:
        outcome = outcome.replace(ours, theirs)
    return outcome.capitalize()


@pytest.mark.parametrize("label", [str, as_people_write])
@pytest.mark.parametrize("game", [ULTIMATE, CASINO, BONUS, pytest.param(CHASE, marks=slow)])
def test_verify_reads_the_table(saved, game, label):
    verdict = feltmath.verify(game, table_file(saved, solved(game), label), wager="main")
    assert (verdict.holds, verdict.differences) == (True, [])


@slow
@pytest.mark.parametrize("game", [ULTIMATE, CASINO])
def test_verify_names_equal_actions_where_that_explains_a_table(cli, saved, game):
    run = cli("verify", game, table_file(saved, solved(game, "larger")), "--wager", "main", "--format", "json")
    (table,) = run.json["tables"]
    assert (run.status, "equal_actions" in str(table["causes"])) == (1, True)


def test_check_holds_until_a_pay_moves(cli, small, tmp_path):
    baseline = tmp_path / "baseline.json"
    assert cli("check", small, baseline, "--update").status == 0
    assert cli("check", small, baseline).status == 0
    moved = cli("check", small, baseline, "--set", "wagers.main.paytables.1.flush=2")
    assert (moved.status, "flush" in moved.out) == (1, True)


@pytest.mark.parametrize("game", [on_a_board_of_three, pytest.param(chase_on_a_board_of_two, marks=slow)])
def test_simulated_rounds_and_the_quick_audit_agree_with_the_table(game):
    (result,) = feltmath.simulate(game(), rounds=200_000, seed=1).as_dict()["results"]
    assert result["holds"]
    assert float(Fraction(result["exact_return"])) == pytest.approx(float(only(game()).return_to_player))
    assert feltmath.audit(game()).differences == []


@slow
def test_design_solves_each_candidate_again():
    now = 100 * only(on_a_board_of_three()).return_to_player
    found = feltmath.design(on_a_board_of_three(), target=(now + Fraction(1, 2), now + 2), limit=2)
    assert len(found.paytables) == 2
    for each in found.paytables:
        alone = only(on_a_board_of_three(main__paytables__1=dict(each.pays)))
        assert now + Fraction(1, 2) <= 100 * alone.return_to_player <= now + 2
        assert alone.rows == each.result.rows


@slow
def test_the_sheet_has_the_table_and_the_rules(tmp_path):
    files = {path.suffix: path for path in feltmath.sheet(ULTIMATE, tmp_path)}
    assert set(files) == {".pdf", ".xlsx", ".html", ".json", ".docx"}
    page = files[".html"].read_text(encoding="utf-8")
    assert [words for words in ("2.1850%", "5,336,312,786,640", "14.7868%", "blind") if words not in page] == []
    assert feltmath.verify(ULTIMATE, files[".xlsx"]).differences == []


@cache
def best_five(cards):
    return plain.poker(cards)


def ultimate_settlement(flush_pay=Fraction(3, 2), qualifies_with=2, ante_stands=False, fold_loses=2):
    def settle(deal):
        if deal.folded:
            return -fold_loses
        mine, theirs = best_five(deal.player + deal.board), best_five(deal.dealer + deal.board)
        ante = int(theirs[0] >= qualifies_with or ante_stands)
        if mine > theirs:
            return ante + deal.play + {10: 500, 9: 50, 8: 10, 7: 3, 6: flush_pay, 5: 1}.get(mine[0], 0)
        return 0 if mine == theirs else -(ante + 1 + deal.play)

    return settle


def test_the_settlement_test_passes_a_right_implementation_after_every_way_to_bet():
    right, seen = ultimate_settlement(), set()

    def settle(deal):
        assert len({*deal.player, *deal.dealer, *deal.board}) == 9
        seen.add((deal.play, deal.folded))
        return right(deal)

    feltmath.testing.assert_settlement_matches(ULTIMATE, settle, wager="main", deals=20, sweep=False)
    assert seen == {(0, True), (1, False), (2, False), (3, False), (4, False)}


@pytest.mark.slow
@pytest.mark.parametrize("fault", [{"flush_pay": 1}, {"qualifies_with": 3}, {"ante_stands": True}, {"fold_loses": 1}])
def test_the_settlement_test_fails_a_wrong_one(fault):
    with pytest.raises(AssertionError):
        feltmath.testing.assert_settlement_matches(ULTIMATE, ultimate_settlement(**fault), wager="main", deals=0)
