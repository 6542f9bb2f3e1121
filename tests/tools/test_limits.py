"""Limits and warnings apply to every return that the rules allow."""

import csv
from fractions import Fraction

import plain_games
import pytest
from plain import FIXTURES, variant

import feltmath
from feltmath.testing import assert_settlement_matches

TWO_STAKES = FIXTURES / "faults" / "two-stakes.toml"
THREE = "three-card-poker"
CAPPED = ["--set", "wagers.pair-plus.max_payout=10"]


def test_a_limit_holds_each_stake_on_a_meter(cli, tmp_path):
    run = cli("check", TWO_STAKES, tmp_path / "new.json", "--update", "--max-return", 99, "--format", "json")
    (broken,) = run.json["limits_broken"]
    assert (run.status, "at a stake of $1: return 211.5" in broken, list(tmp_path.iterdir())) == (1, True, [])
    assert "With a stake of $1, this set-up returns 211.5" in " ".join(cli("analyze", TWO_STAKES).out.split())


def test_a_limit_holds_each_size_of_table(tmp_path):
    game = variant("caribbean-stud-envy", **{"progressive__envy__straight flush": 10_000})
    alone = feltmath.analyze(game, "progressive").results[0]
    verdict = feltmath.check(game, tmp_path / "new.json", wager="progressive", update=True, max_return=99)
    sizes = [size for size in range(1, 8) if alone.long_run_return + (size - 1) * alone.envy_per_player > 0.99]
    assert 1 < sizes[0] < 7
    assert [int(text.split("table of ")[1][0]) for text in verdict.as_dict()["limits_broken"]] == sizes
    assert "With envy from a table of" in verdict.warnings[0]


def test_under_a_cap_a_limit_needs_the_stakes(cli, tmp_path):
    command = ["check", THREE, tmp_path / "new.json", "--update", "--min-return", 90, "--wager", "pair-plus", *CAPPED]
    run = cli(*command)
    assert (run.status, "--stake" in run.err) == (2, True)
    run = cli(*command, "--stake", 0.25, "--stake", 1, "--paytable", 1, "--format", "json")
    (broken,) = run.json["limits_broken"]
    assert (run.status, "at a stake of $1: return 86.4615%" in broken) == (1, True)
    assert cli(*command, "--set", "wagers.pair-plus.stake=0.25").status == 2
    run = cli(*command, "--stake", 0.25)
    assert (run.status, "pair-plus: $0.25" in run.out) == (0, True)


def test_a_baseline_keeps_the_stakes_that_it_was_checked_at(cli, tmp_path):
    command = ["check", THREE, tmp_path / "new.json", "--wager", "pair-plus", *CAPPED]
    assert cli(*command, "--update", "--stake", 0.25, "--stake", 1).status == 0
    assert [cli(*command, "--min-return", least).status for least in (80, 90)] == [0, 1]
    assert cli(*command, "--update", "--stake", 0.25, "--min-return", 90).status == 0


def test_a_stake_that_no_wager_takes_is_refused(cli, tmp_path):
    run = cli("check", TWO_STAKES, tmp_path / "new.json", "--update", "--wager", "progressive", "--stake", 7)
    assert (run.status, "takes a stake of 7" in run.err) == (2, True)


def test_the_settlement_test_deals_each_of_a_progressives_stakes(tmp_path):
    feltmath.write_deals(TWO_STAKES, tmp_path / "deals.csv", wager="progressive", sweep=False, deals=0)
    assert {row["stake"] for row in csv.DictReader((tmp_path / "deals.csv").open())} == {"1", "5"}


GENEROUS = ["--set", "wagers.main.ante_bonus.straight=4", "--format", "json"]


@pytest.mark.parametrize(
    "command",
    [
        "analyze",
        "hand AsKsQs",
        "strategy",
        "risk --rounds 10",
        "protection --seats 1",
        "design --target 100..120",
        "audit",
        "simulate --rounds 1000",
        "check {folder}/new.json --update",
        "verify {folder}/table.json",
        "monitor {folder}/log.csv --wager main",
        "deals --out {folder}/deals.csv --no-sweep --deals 1",
    ],
)
def test_every_command_carries_the_same_warning(cli, tmp_path, command):
    (tmp_path / "table.json").write_text(cli("analyze", THREE, *GENEROUS).out)
    (tmp_path / "log.csv").write_text("player cards,dealer cards,play,net\n2c 3d 5h,As Ks 9d,0,-1\n")
    name, *flags = command.format(folder=tmp_path).split()
    for form in (GENEROUS, GENEROUS[:2]):
        run = cli(name, THREE, *flags, *form)
        assert "in the long run: the house makes nothing or loses" in " ".join(run.out.split()), run.err


def test_the_settlement_test_tries_stakes_at_which_a_cap_bites():
    game = variant(THREE, **{"pair-plus__max_payout": 5000})

    def capped(deal):
        return min(plain_games.pair_plus(deal), 5000 / deal.stake)

    assert_settlement_matches(game, capped, wager="pair-plus", sweep=False)
    with pytest.raises(AssertionError, match="but the function returned"):
        assert_settlement_matches(game, plain_games.pair_plus, wager="pair-plus", sweep=False)


def test_simulate_plays_envy(monkeypatch):
    def envy():
        verdict = feltmath.simulate("three-card-poker-prime", 2_000_000, wager="progressive")
        return verdict.as_dict()["results"][0]["envy"]

    found = envy()
    assert found["exact_return"] == pytest.approx((found["players"] - 1) * (100 + 3 * 25) / 22_100)
    assert found["observed_return"] == pytest.approx(found["exact_return"], rel=0.1)
    assert found["holds"]
    monkeypatch.setattr("feltmath.returns.tables.ReturnTable.envy_per_player", Fraction(100, 22_100))
    assert not envy()["holds"]
