"""A pay that is written as money is that much money at any stake, and reports keep to the file's currency."""

import re
from fractions import Fraction
from itertools import combinations

import plain
import pytest
from plain import FIXTURES, only, variant

import feltmath
from feltmath.testing import assert_settlement_matches

FAULTS = FIXTURES / "faults"
THREE = "three-card-poker"
LOW = ("2c", "3d", "5h")
slow = pytest.mark.slow


def nets(result):
    return sorted((row.net, row.count) for row in result.rows)


def test_a_side_bets_prize_does_not_grow_with_the_stake(cli):
    run = cli("analyze", FAULTS / "money-prize.toml", "--wager", "s", "--stake", 25)
    assert ("86.5339%" in run.out, "changes nothing" in run.out) == (True, False)
    by_category = {0: -1, 1: 1, 2: 5, 3: 5, 4: 5, 5: 5}
    for stake in (5, 25, Fraction(7, 4)):
        won = 0
        for hand in combinations(plain.DECK, 3):
            is_royal = {card[0] for card in hand} == set("AKQ") and len({card[1] for card in hand}) == 1
            won += 1000 if is_royal else stake * by_category[plain.three_cards(hand)[0] - plain.three_cards(LOW)[0]]
        assert only(FAULTS / "money-prize.toml", "s", stake=stake).expected_value == Fraction(won) / stake / 22_100


def test_a_main_wagers_prize_is_money_and_needs_the_stake(cli):
    game = FAULTS / "money-on-main.toml"
    assert nets(only(game, stake=25)) == nets(only("caribbean-stud"))
    assert only(game, stake=50).top_award == 1 + 100
    for command in (
        "analyze",
        "audit",
        "simulate",
        "strategy",
        "protection",
        "risk --rounds 10",
        "design --target 95..96",
    ):
        name, *flags = command.split()
        run = cli(name, game, *flags)
        assert (run.status, "give --stake" in run.err) == (2, True), command


@pytest.mark.parametrize(
    ("game", "key", "money", "odds"),
    [
        (THREE, "main__ante_bonus__straight flush", "$50", 5),
        (THREE, "main__paytables__1__straight flush", "$30", 3),
        pytest.param("ultimate-texas-holdem", "main__paytables__1__royal flush", "$5,000", 500, marks=slow),
        pytest.param("casino-holdem", "main__paytables__1__flush", "$20", 2, marks=slow),
    ],
)
def test_money_on_a_bet_of_one_size_is_the_odds_that_win_it(game, key, money, odds):
    assert nets(only(variant(game, **{key: money}), stake=10)) == nets(only(variant(game, **{key: odds})))


def test_money_is_paid_once_however_many_bets_are_out():
    game = variant("let-it-ride", **{"main__paytables__1__flush": "$100"})
    assert {row.net for row in only(game, stake=5).rows if row.outcome.startswith("flush")} == {20}


WITH_MONEY = [
    (THREE, {"main__max_play": 3, "main__paytables__1__flush": "$30", "main__ante_bonus__straight": "$7.50"}),
    (THREE, {"main__max_play": 4, "main__paytables__1": {"pair": "$45", "flush": 3}, "main__max_total_payout": 60}),
    (THREE, {"main__pays": "for 1", "main__max_play": 2, "main__paytables__1": {"default": 2, "straight": "$100"}}),
    (THREE, {"pair-plus__pays": "for 1", "pair-plus__paytables__1__straight": "$100", "pair-plus__max_payout": 80}),
    ("let-it-ride", {"main__paytables__1__flush": "$200", "main__max_payout": 150}),
    ("mississippi-stud", {"main__paytables__1__straight": "$150"}),
    pytest.param("casino-holdem", {"main__paytables__1__flush": "$25"}, marks=slow),
]


@pytest.mark.parametrize(("base", "changes"), WITH_MONEY)
def test_the_recount_the_simulation_and_a_replay_agree_on_money(tmp_path, base, changes):
    game, wager = variant(base, **changes), next(iter(changes)).split("__")[0]
    chosen = {"wager": wager, "paytable": 1}
    assert feltmath.audit(game, full=True, stake=10, **chosen).differences == []
    assert feltmath.simulate(game, 3000, seed=2, stake=10, log=tmp_path / "log.csv", **chosen).holds
    assert feltmath.monitor(game, tmp_path / "log.csv", **chosen).differences == []


def test_the_settlement_test_fails_code_that_takes_money_for_odds():
    def settle(deal, prize):
        category, faces = plain.three_cards(deal.player)
        beyond_nothing = category - plain.three_cards(LOW)[0]
        return prize if (beyond_nothing, faces[0]) == (5, 14) else {0: -1, 1: 1}.get(beyond_nothing, 5)

    game = FAULTS / "money-prize.toml"
    assert_settlement_matches(game, lambda deal: settle(deal, Fraction(1000, deal.stake)), wager="s")
    with pytest.raises(AssertionError, match="the rules pay 100, but the function returned 200"):
        assert_settlement_matches(game, lambda deal: settle(deal, 200), wager="s")


def test_a_design_is_written_with_the_stake_that_it_was_made_for(tmp_path):
    found = feltmath.design(FAULTS / "money-prize.toml", "s", target=(94, 96), stake=25)
    found.write(tmp_path / "designed.toml")
    assert only(tmp_path / "designed.toml", "s").expected_value == found.paytables[0].result.expected_value


def test_the_stake_decides_whether_money_or_odds_is_the_better_row(saved):
    hands = {"red": {"only": "red"}}
    game = variant(THREE, bet={"kind": "side", "hands": hands, "paytables": {"1": {"red": "$20", "flush": 4}}})
    log = "player cards,stake,net\n2h 5h 9h,1,{}\n3d 7d Jd,10,{}\n"
    fits = [feltmath.monitor(game, saved(log.format(*paid), "log.csv"), wager="bet") for paid in [(20, 40), (20, 20)]]
    assert [len(verdict.mispaid) for verdict in fits] == [0, 1]
    flushes = [
        next(row.count for row in only(game, "bet", stake=each).rows if row.outcome == "flush") for each in (1, 10)
    ]
    assert 2 * flushes[0] == flushes[1]


def test_a_file_that_mixes_currencies_is_refused(cli):
    run = cli("analyze", FAULTS / "two-currencies.toml")
    assert (run.status, "full house" in run.err, "a game has one currency" in run.err) == (2, True, True)


@pytest.fixture
def in_euros(saved):
    rules = (FAULTS / "two-currencies.toml").read_text("utf-8").replace("£", "€")
    return saved(rules + 'envy = { "royal flush" = 100 }\n[wagers.main]\nmax_payout = 5000\n')


@pytest.mark.parametrize(
    "command",
    [
        "analyze --stake 100 --meter 5000",
        "risk --rounds 100 --wager progressive",
        "risk --rounds 100 --stake 100",
        "design --wager progressive --target 80..81 --vary seed",
        "hand AsKsQsJsTs --upcard 2d --meter 5000",
    ],
)
def test_every_report_is_in_the_files_currency(cli, in_euros, command):
    name, *flags = command.split()
    run = cli(name, in_euros, *flags)
    assert ("€" in run.out, re.findall(r"(?i)\$|dollar", run.out + run.err)) == (True, [])


@slow
def test_a_sheet_is_in_the_files_currency_and_so_is_the_game_in_its_json(cli, in_euros, tmp_path):
    pdf, workbook, page, record, _ = feltmath.sheet(in_euros, tmp_path / "sheet", paytable=1)
    assert ("€10,000" in page.read_text(), re.findall(r"(?i)\$\d|dollar", page.read_text())) == (True, [])
    assert "€10,000" in cli("analyze", record).out
    assert all(feltmath.verify(in_euros, each).holds for each in (pdf, workbook))


def test_the_currency_changes_no_hash_and_must_agree_with_the_flags(cli):
    in_pounds = feltmath.load_game("caribbean-stud", overrides={"currency": "£"})
    assert in_pounds.sha256 == feltmath.load_game("caribbean-stud").sha256
    run = cli("analyze", "caribbean-stud", "--set", "currency=£", "--stake", "€5")
    assert (run.status, "the game's money is in £" in run.err) == (2, True)
