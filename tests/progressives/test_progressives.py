from fractions import Fraction
from itertools import combinations, product
from math import ceil, comb, prod
from random import Random
from statistics import fmean, quantiles, stdev

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from plain import WITH_A_JACKPOT, only, table_of, variant

import feltmath
from feltmath.progressives.closed_form import nearest
from feltmath.progressives.meter_setups import Event, MeterSetup
from feltmath.progressives.meters import percentiles, solve
from feltmath.returns.record import table_record


def lively(**changes):
    """Makes a game with frequent prizes and a coarse rounding unit, so that rounding and replacement both matter."""
    prizes = {"straight": {"meter": "a"}, "pair": {"amount": 10, "or_meter": "a"}, "flush": 3}
    wager = {"kind": "progressive", "ranking": "three-card", "stake": 5, "round_up_to": 2, "paytables": {"1": prizes}}
    wager["meters"] = {"a": {"seed": 5, "increment": "9%"}}
    return variant("three-card-poker", jackpot=wager | changes)


def play_wager_by_wager(wagers, resets=True):
    """Gives the return of each wager on `lively`, and each award that resets the meter."""
    hands = Random(1).choices(["straight", "pair", "flush", "nothing"], [768, 3796, 1096, 16440], k=wagers)
    cents, returns, awards = 500, [], []
    for hand in hands:
        cents += 45
        award = ceil(cents / 200) * 200
        paid = {"pair": 1000, "flush": 300}.get(hand, 0)
        if hand == "straight" or (hand == "pair" and award > 1000):
            paid = award
            if hand == "straight" or resets:
                cents = 500
                awards.append(award / 100)
        returns.append(paid / 500)
    return returns, awards


def mean_and_error(returns):
    batches = [fmean(returns[start : start + 5000]) for start in range(0, len(returns), 5000)]
    return fmean(batches), stdev(batches) / len(batches) ** 0.5


@pytest.mark.parametrize("resets", [True, False])
def test_the_long_run_agrees_with_plain_play_and_needs_both_effects(resets):
    result = table_of(lively(replacement_resets=resets), "jackpot").progressive
    exact = float(result.long_run_return)
    mean, error = mean_and_error(play_wager_by_wager(600_000, resets=resets)[0])
    assert abs(mean - exact) < 3 * error
    assert abs(mean - (exact - float(result.dollar["rounding"]))) > 5 * error
    assert abs(mean - (exact - float(result.replacement_adds))) > 5 * error


def test_awards_agree_with_plain_play():
    setup = table_of(lively(), "jackpot").progressive.setups["a"]
    _, awards = play_wager_by_wager(300_000)
    run = solve(setup)
    assert percentiles(setup) == (quantiles(awards, n=20)[9], quantiles(awards, n=20)[18], 0)
    assert float(run.awards / run.hits) == pytest.approx(fmean(awards), rel=0.005)
    assert float(1 / run.hits) == pytest.approx(300_000 / len(awards), rel=0.015)


CHANCES = st.fractions(Fraction(1, 20), Fraction(1, 4), max_denominator=20)
MONEY = st.fractions(0, 12, max_denominator=4)


@given(
    MONEY,
    st.fractions(Fraction(1, 8), 2, max_denominator=8),
    st.sampled_from([0, 1, 5]),
    CHANCES | st.just(0),
    st.lists(st.tuples(CHANCES, MONEY), min_size=1, max_size=2),
    st.booleans(),
)
def test_a_meter_agrees_with_summing_its_cycle_term_by_term(seed, step, unit, whole, replaces, resets):
    resets = resets or not whole
    reached, length, paid = 1.0, 0.0, 0.0
    for wager in range(1, 1000):
        level = seed + step * wager
        award = ceil(level / unit) * unit if unit else level
        replacing = sum(chance for chance, amount in replaces if award > amount)
        length += reached
        paid += reached * (whole + replacing) * award
        reached *= 1 - whole - (replacing if resets else 0)
    loses = Event(Fraction(1), step)
    wins = loses._replace(share=Fraction(1))
    events = [(wins, Fraction(whole)), *((wins._replace(replaces=amount), chance) for chance, amount in replaces)]
    events.append((loses, 1 - sum(chance for _, chance in events)))
    run = solve(MeterSetup(seed, Fraction(unit), tuple(events), resets))
    assert (float(run.awards), float(run.resets)) == pytest.approx((paid / length, 1 / length), rel=1e-10)


@pytest.mark.parametrize(
    ("game", "wager"),
    [
        ("top-flush", "progressive"),
        ("caribbean-stud", "progressive"),
        (lively(pays="to 1", replacement_resets=False), "jackpot"),
    ],
)
def test_what_players_get_is_what_the_dollar_pays_for(game, wager):
    result = table_of(game, wager).progressive
    fixed = sum(line.chance * (line.prize.amount or 0) for line in result.prizes.lines)
    awards = sum(nearest(run.awards) - nearest(run.displaced) for run in result.runs.values())
    paid = (fixed + awards) / result.prizes.jackpot.stake + result.prizes.returned_stakes
    assert abs(paid - nearest(result.long_run_return)) < 1e-45
    assert abs(sum(map(nearest, result.dollar.values())) - 1) < 1e-45


def test_the_closed_form_gives_the_printed_decimal():
    exact = table_record(table_of("top-flush", "progressive"))["long_run_return_exact"]
    values = {}
    for name, text in exact["closed_form"].items():
        values[name] = sympy.sympify(text, values).doit()
    assert values["value"].is_Rational
    assert abs(values["value"] - sympy.Rational(exact["decimal"])) * 10**30 <= sympy.Rational(1, 2)


@given(st.lists(st.fractions(0, 3000, max_denominator=100), min_size=5, max_size=5))
def test_the_formula_gives_the_return_at_any_levels(levels):
    result = only("top-flush", "progressive", meters=dict(enumerate(levels, 1)))
    at = {f"meter_{meter}": sympy.Rational(level) for meter, level in enumerate(levels, 1)}
    assert (
        result.formula.subs(at)
        == sympy.sympify(table_of("top-flush", "progressive").progressive.prizes.formula_text(), at)
        == result.return_to_player
    )


def test_the_meter_replaces_the_fixed_prize_only_when_larger():
    nets = [only("top-flush", "progressive", meters={2: level}).rows[2].net for level in (1000, "1000.01")]
    assert nets == [199, Fraction(1001, 5) - 1]


@pytest.mark.parametrize("meter", "12345")
def test_break_even_is_the_first_award_to_return_everything(meter):
    level = only("top-flush", "progressive").break_even[meter]
    below, at = (only("top-flush", "progressive", meters={meter: each}).expected_value for each in (level - 1, level))
    assert below < 0 <= at


def test_seats_against_every_pattern_of_royals():
    def these_hold_royals(seats):
        return prod(Fraction(max(0, 4 - n), comb(52 - 5 * n, 5)) for n in range(seats))

    def exactly(holders):
        others = (len(extra) for size in range(8 - holders) for extra in combinations(range(7 - holders), size))
        return sum((-1) ** more * these_hold_royals(holders + more) for more in others)

    chances = {pattern: exactly(sum(pattern)) for pattern in product([0, 1], repeat=7)}
    result = table_of("caribbean-stud", "progressive", meters=110_000)
    seats = result.progressive.seats(result.levels)
    for earlier, seat in enumerate(seats):
        later = sum(chance for held, chance in chances.items() if held[earlier] and any(held[:earlier]))
        several = sum(chance for held, chance in chances.items() if sum(held[: earlier + 1]) > 1)
        assert (seat.royals.two_or_more, seat.at_levels) == (several, result.return_to_player - later * 100_000)
    assert seats[1].royals.two_or_more == Fraction(4 * 3, 2_598_960 * 1_533_939)


def test_assumptions_are_flagged_until_they_are_set(cli):
    assert (
        "assumptions, not on the game's rules: stake $1, seed $10,000, increment 70%"
        in cli("analyze", "caribbean-stud").out
    )
    assert (
        "rules: stake $1, increment 70%"
        in cli("analyze", "caribbean-stud", "--set", "wagers.progressive.meters.1.seed=5000").out
    )


def test_a_meter_that_could_be_won_below_zero_is_refused_unless_its_awards_have_a_floor():
    close_run = {"progressive__meters__1__seed": 5, "progressive__meters__1__increment": "40%"}
    with pytest.raises(feltmath.FeltmathError, match=r"meters\.1: could be below zero"):
        only(variant("caribbean-stud", **close_run), "progressive")
    floors = {"royal flush": "100% of meter, at least $5", "straight flush": "10% of meter, at least $5"}
    assert only(variant("caribbean-stud", **close_run, progressive__paytables__1=floors), "progressive")


def test_a_large_seed_is_no_help_to_a_meter_that_is_never_won_whole():
    shares_only = {"progressive__paytables__1": {"royal flush": "drop"}, "progressive__meters__1__increment": "36.5%"}
    with pytest.raises(feltmath.FeltmathError, match="could be below zero"):
        only(variant("caribbean-stud", **shares_only, progressive__meters__1__seed=10**6), "progressive")


def test_a_meter_that_would_run_dry_is_refused():
    with pytest.raises(feltmath.FeltmathError, match=r"meters\.1\.increment.*run dry"):
        only(variant("caribbean-stud", progressive__meters__1__increment="30%"), "progressive")


def test_the_top_award_is_the_jackpot_even_from_an_empty_seed():
    game = variant("caribbean-stud", progressive__meters__1__seed=0, progressive__fixed_prizes_from="house")
    assert only(game, "progressive").top_award_odds == 649_740


def small(prizes, seed=100, increment="10%", **keys):
    meters = {"a": {"seed": seed, "increment": increment}}
    return lively(**{"round_up_to": 0, "meters": meters, "paytables": {"1": prizes}} | keys)


def test_a_share_under_its_least_amount_can_round_up_past_it():
    prizes = {"straight flush": "100% of meter", "flush": "1% of meter, at least $7"}
    result = only(small(prizes, 550, "1%", round_up_to=5), "jackpot")
    level, added = 550.0, 0.0
    for hand in Random(1).choices(["straight flush", "flush", "nothing"], [48, 1096, 20956], k=400_000):
        level += 0.05
        award, least = {"straight flush": (level, 0), "flush": (level / 100, 7), "nothing": (0, 0)}[hand]
        added += max(least, 5 * ceil(award / 5)) - max(least, award)
        level = 550.0 if hand == "straight flush" else level - award
    unrounded = only(small(prizes, 550, "1%"), "jackpot").long_run_return
    assert abs(unrounded + added / 5 / 400_000 - result.long_run_return) < result.long_run_error


def test_the_whole_meter_outranks_a_share_with_a_high_least_amount():
    prizes = {"red": "100% of meter", "flush": "10% of meter, at least $200"}
    red, *_ = only(small(prizes, hands={"red": {"only": "red"}}), "jackpot").rows
    assert (red.outcome, red.count) == ("red", comb(26, 3))


def test_rows_whose_order_rests_on_the_stake_are_refused():
    prizes = {"three of a kind": "100% of meter", "red": "$8", "flush": "3 for 1"}
    game = small(prizes, hands={"red": {"only": "red"}}, stakes={"1": "50%", "5": "50%"})
    with pytest.raises(feltmath.FeltmathError, match="the stake decides which pays more"):
        only(game, "jackpot")


def test_break_even_allows_for_shares_that_round_up():
    game = small({"straight flush": "100% of meter", "flush": "10% of meter"}, round_up_to=25)
    level = only(game, "jackpot").break_even["a"]
    assert (
        only(game, "jackpot", meters=level - 25).expected_value
        < 0
        <= only(game, "jackpot", meters=level).expected_value
    )


def test_a_later_seat_keeps_the_least_amount():
    table = table_of(small({"straight": "100% of meter, at least $1000"}, 10, seats=2), "jackpot", meters=400)
    assert {seat.at_levels for seat in table.progressive.seats(table.levels)} == {table.return_to_player}


def test_seats_are_not_estimated_where_winners_fold():
    changes = {"jackpot__seats": 3, "jackpot__paytables__1__straight": "100% of meter"}
    table = table_of(variant(WITH_A_JACKPOT, **changes), "jackpot")
    assert table.progressive.seats(table.levels) == []
