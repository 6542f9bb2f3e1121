"""The spread of many rounds, against a round-by-round convolution and a wager-by-wager run of the meters."""

from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain import table_of, variant

from feltmath.returns.spread.returns import QUICK, Convolved, spread_of
from feltmath.returns.spread.walk import Walk


def plain_totals(walk, rounds, stops=lambda total: False):
    """Gives the chance of each total, and the chance of having stopped on the way."""
    totals, stopped = {Fraction(0): 1.0}, 0.0
    for _ in range(rounds):
        later = defaultdict(float)
        for total, so_far in totals.items():
            for net, chance in zip(walk.nets, walk.chances, strict=True):
                later[total + net] += so_far * float(chance)
        stopped += sum(chance for total, chance in later.items() if stops(total))
        totals = {total: chance for total, chance in later.items() if not stops(total)}
    return totals, stopped


@st.composite
def walks(draw):
    losses = draw(st.lists(st.sampled_from([-4, -2, -1, Fraction(-1, 2)]), min_size=1, max_size=2, unique=True))
    wins = draw(st.lists(st.sampled_from([0, 1, Fraction(3, 2), 7, 40]), min_size=1, max_size=3, unique=True))
    weights = [draw(st.integers(1, 97)) for _ in losses + wins]
    return Walk.of((Fraction(net), Fraction(n, sum(weights))) for net, n in zip(losses + wins, weights, strict=True))


@given(walks(), st.integers(1, 14), st.sampled_from([0.8137, 0.9513, 0.99971]))
def test_the_band_and_the_chance_of_being_ahead(walk, rounds, confidence):
    spread = Convolved(walk, rounds, QUICK)
    totals, _ = plain_totals(walk, rounds)
    rising = sorted(totals)
    up_to, tail = np.cumsum([totals[total] for total in rising]), (1 - confidence) / 2
    ends = [float(1 + rising[np.searchsorted(up_to, chance)] / rounds) for chance in (tail, 1 - tail)]
    band = spread.band(confidence)
    assert [band.low, band.high, band.error] == pytest.approx([*ends, 0], abs=1e-9)
    ahead, error = spread.chance_ahead()
    assert ahead == pytest.approx(sum(chance for total, chance in totals.items() if total > 0), abs=error)


@given(walks(), st.integers(1, 14), st.sampled_from([Fraction(1, 3), 1, 5, 12]))
def test_the_risk_of_ruin(walk, rounds, bankroll):
    ruin, error = Convolved(walk, rounds, QUICK).risk_of_ruin(Fraction(bankroll))
    assert ruin == pytest.approx(plain_totals(walk, rounds, lambda total: total <= -bankroll)[1], abs=error + 1e-12)
    assert error < 1e-6


@given(walks(), st.integers(1, 10))
def test_the_reserve_is_the_least_that_lasts(walk, rounds):
    reserve, error = Convolved(walk, rounds, QUICK).reserve(0.9513)
    assert plain_totals(walk, rounds, lambda total: total > reserve + error + 1e-9)[1] <= 1 - 0.9513
    if reserve > error:
        assert plain_totals(walk, rounds, lambda total: total > reserve - error - 0.25)[1] > 1 - 0.9513


@pytest.mark.parametrize(("pair", "rounds", "bankroll"), [("1.01", 10, 5), ("0.99", 12, 3), ("1.003", 14, 8)])
def test_pays_that_are_too_fine_for_the_grid_have_errors_that_cover_the_truth(pair, rounds, bankroll):
    table = table_of(variant("three-card-poker", **{"pair-plus__paytables__1__pair": pair}), "pair-plus")
    walk, spread = Walk.of_table(table), spread_of(table, rounds)
    ruin, error = spread.risk_of_ruin(Fraction(bankroll))
    assert ruin == pytest.approx(plain_totals(walk, rounds, lambda total: total <= -bankroll)[1], abs=error)
    reserve, error = spread.reserve(0.99)
    assert plain_totals(walk, rounds, lambda total: total > reserve + error)[1] <= 0.01
    assert plain_totals(walk, rounds, lambda total: total > reserve - error - 0.001)[1] > 0.01


@pytest.mark.slow
def test_roots_that_are_hard_to_find():
    weights = {-2: Fraction(145, 1676), -1: Fraction(1908, 2933), 25: Fraction(3085, 11732)}
    walk = Walk.of((Fraction(net), chance) for net, chance in weights.items())
    spread = Convolved(walk, 200, QUICK)
    ruin, error = spread.risk_of_ruin(Fraction(10))
    assert ruin == pytest.approx(plain_totals(walk, 200, lambda total: total <= -10)[1], abs=error)
    reserve, error = spread.reserve(0.95)
    assert plain_totals(walk, 200, lambda total: total > reserve + error)[1] <= 0.05


def test_ruin_over_many_rounds_against_a_plain_walk():
    table, rounds, bankroll = table_of("three-card-poker"), 5000, 200
    money = np.zeros(bankroll + 1200)  # by what the player holds; more than this is out of reach
    money[bankroll] = 1
    for _ in range(rounds):
        money = sum(float(row.probability) * np.roll(money, int(row.net)) for row in table.rows)
        money[0] = money[-10:] = 0
    ruin, error = spread_of(table, rounds).risk_of_ruin(Fraction(bankroll))
    assert ruin == pytest.approx(1 - money.sum(), abs=error)
    assert error < 1e-3


def test_a_billion_rounds_are_all_but_normal():
    table = table_of("caribbean-stud")
    band, reach = spread_of(table, 10**9).band(0.95), 1.959964 * table.standard_deviation / 10**4.5
    assert [band.low, band.high] == pytest.approx([table.long_run - reach, table.long_run + reach], abs=2e-6)
    assert 0 < band.error < 2e-6


def test_a_vast_pay_and_a_fine_one_need_no_vast_grid():
    game = variant("three-card-poker", **{"pair-plus__paytables__1": {"straight flush": 10**15, "pair": "1.0001"}})
    table = table_of(game, "pair-plus")
    totals, _ = plain_totals(Walk.of_table(table), 6)
    band = spread_of(table, 6).band(0.9)
    inside = sum(chance for total, chance in totals.items() if float(1 + total / 6) in band.for_a_test())
    assert inside >= 0.9
    assert band.high < 10


@pytest.mark.parametrize(
    ("game", "wager", "rounds", "computed", "within"),
    [
        ("top-flush", "straight-flush-jackpot", 1000, (0.573, 1.244), 1e-9),
        ("caribbean-stud", "progressive", 10**7, (0.693, 0.739), 0.0025),
        ("caribbean-stud", "progressive", 10**8, (0.7124, 0.7186), 0.0004),
    ],
)
def test_bands_that_other_programs_computed(game, wager, rounds, computed, within):
    band = spread_of(table_of(game, wager), rounds).band(0.95)
    assert (band.low, band.high) == pytest.approx(computed, abs=within)


def plain_meter_runs(runs, rounds, funds):
    """Plays the next test's jackpot wager by wager, after a long start. Gives each run's return and worst loss."""
    random, meter = np.random.default_rng(3), np.full(runs, 150.0)
    net, worst = np.zeros(runs), np.zeros(runs)
    for wager in range(-3000, rounds):
        meter += 0.6
        hand = random.integers(0, 22100, runs)
        whole, share, fixed = hand < 48, (hand >= 48) & (hand < 100), (hand >= 100) & (hand < 820)
        won = whole * meter + share * meter / 4 + fixed * 10
        meter = np.where(whole, 150, meter - share * meter / 4 - fixed * 10 * funds)
        if wager >= 0:
            net += won - 1
        worst = np.minimum(worst, net)
    return 1 + net / rounds, -worst


@pytest.mark.parametrize(
    ("rounds", "funder"), [(600, "house"), (8000, "a"), pytest.param(60_000, "a", marks=pytest.mark.slow)]
)
def test_a_progressives_band_covers_at_its_stated_rate(rounds, funder):
    pays = {"straight flush": {"meter": "a"}, "three of a kind": {"meter": "a", "share": 0.25}, "straight": 10}
    jackpot = {"kind": "progressive", "stake": 1, "meters": {"a": {"seed": 150, "increment": "60%"}}}
    game = variant("three-card-poker", jackpot=jackpot | {"fixed_prizes_from": funder, "paytables": {"1": pays}})
    spread = spread_of(table_of(game, "jackpot"), rounds)
    returns, worst = plain_meter_runs(4000, rounds, funder == "a")
    band = spread.band(0.9)
    assert [np.mean(returns < band.low), np.mean(returns > band.high)] == pytest.approx([0.05, 0.05], abs=0.012)
    assert spread.chance_ahead().value == pytest.approx(np.mean(returns > 1), abs=0.025)
    assert spread.risk_of_ruin(Fraction(round(np.median(worst)))).value == pytest.approx(0.5, abs=0.05)


@pytest.mark.slow
def test_a_long_queue_above_a_ceiling_widens_the_band():
    meter = {"seed": 20, "increment": "60%", "ceiling": 330, "overflow": "carried"}
    pays = {"1": {"straight flush": {"meter": "a"}}}
    game = variant(
        "three-card-poker", jackpot={"kind": "progressive", "stake": 1, "meters": {"a": meter}, "paytables": pays}
    )
    random, rounds, runs = np.random.default_rng(4), 100_000, 8000
    totals, paid, now = np.full(runs, 20.0), np.zeros(runs), np.full(runs, -5 * rounds)
    while now.min() < rounds:  # from one award to the next
        waited = random.geometric(48 / 22100, runs)
        now, totals = now + waited, totals + 0.6 * waited
        paid += np.minimum(totals, 330) * (now >= 0) * (now < rounds)
        totals += 20 - np.minimum(totals, 330)
    band = spread_of(table_of(game, "jackpot"), rounds).band(0.95)
    assert [np.mean(paid / rounds < band.low), np.mean(paid / rounds > band.high)] == pytest.approx(
        [0.025] * 2, abs=0.007
    )


@pytest.mark.slow
def test_caribbean_studs_jackpot_against_a_run_from_prize_to_prize():
    random, rounds, returns = np.random.default_rng(5), 10**7, []
    hands = np.array([4, 36, 624, 3744, 5108]) / 2598960
    meter = 120_000.0
    for _ in range(3000):
        prize_rounds = np.sort(random.integers(0, rounds, random.binomial(rounds, hands.sum())))
        kinds = random.choice(5, len(prize_rounds), p=hands / hands.sum())
        fixed = np.array([0, 0, 500, 100, 50])[kinds]
        rises, paid, counted = 0.7 * prize_rounds - fixed.cumsum(), fixed.sum(), 0
        for index in np.flatnonzero(kinds < 2):
            meter, counted = meter + rises[index] - counted, rises[index]
            paid += meter if kinds[index] == 0 else meter / 10
            meter = 10_000 if kinds[index] == 0 else 0.9 * meter
        meter += 0.7 * rounds - fixed.sum() - counted
        returns.append(paid / rounds)
    band = spread_of(table_of("caribbean-stud", "progressive"), rounds).band(0.95)
    assert np.mean(np.less(returns, band.low)) == pytest.approx(0.025, abs=0.009)
    assert np.mean(np.greater(returns, band.high)) == pytest.approx(0.025, abs=0.009)
