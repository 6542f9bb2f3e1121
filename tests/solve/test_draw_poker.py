"""Draw poker: published figures, small decks with every draw dealt out, and the tools."""

import csv
import random
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import comb, lcm
from random import Random

import numpy as np
import pytest
from plain import only, variant
from plain_decks import PlainRules

import feltmath
from feltmath.counting.draws import Draws
from feltmath.model.amounts import rounded
from feltmath.testing import assert_settlement_matches

slow = pytest.mark.slow
POKER = ("royal flush", "straight flush", "four of a kind", "full house", "flush", "straight", "three of a kind")
POKER += ("two pair", "pair", "high card")
THREE_CARD = ("straight flush", "three of a kind", "straight", "flush", "pair", "high card")


def test_jacks_or_better_has_the_published_rows():
    nine_six, eight_five = feltmath.analyze("jacks-or-better").results
    assert [row.count for row in nine_six.rows] == [
        *(493_512_264, 2_178_883_296, 47_093_167_764, 229_475_482_596, 219_554_786_160, 223_837_565_784),
        *(1_484_003_070_324, 2_576_946_164_148, 4_277_372_890_968, 10_872_274_993_896),
    ]
    assert [rounded(100 * each.return_to_player, 6) for each in (nine_six, eight_five)] == ["99.543904", "97.298434"]


@pytest.mark.parametrize(
    ("game", "published", "total"),
    [
        ("double-double-bonus", "98.980783", 19_933_230_517_200),
        ("deuces-wild", "100.761961", 19_933_230_517_200),
        ("joker-poker", "100.646297", 24_568_865_521_200),
    ],
)
def test_the_published_returns(game, published, total):
    result = only(game)
    assert (rounded(100 * result.return_to_player, 6), result.total) == (published, total)
    assert game != "double-double-bonus" or rounded(result.variance, 5) == "41.98498"


def brute_force(rules, pays, holds_more):
    """Deals every draw to every hold of every hand. Each category has a row, so no hand falls back on another."""
    size, rows = rules.plays, [*pays, "lose"]
    finals = list(combinations(range(len(rules.deck)), size))
    bits = np.array([sum(1 << card for card in hand) for hand in finals])
    categories = [rules.category([rules.deck[card] for card in hand]) for hand in finals]
    made = np.array([rows.index(each if each in pays else "lose") for each in categories])
    weight = lcm(*(comb(len(rules.deck) - size, drawn) for drawn in range(size + 1)))
    totals = np.zeros(len(rows), np.int64)
    for hand in finals:
        holds = sum((bits >> card & 1) << place for place, card in enumerate(hand))
        draws = np.bincount(holds * len(rows) + made, minlength=len(rows) << size).reshape(-1, len(rows))
        draws *= weight // draws.sum(axis=1, keepdims=True)
        values = draws @ [*pays.values(), 0]
        sign = 1 if holds_more else -1
        tied = np.flatnonzero(values == values.max()).tolist()
        totals += draws[max(tied, key=lambda hold: (sign * hold.bit_count(), draws[hold].tolist()))]
    return dict(zip(rows, totals.tolist(), strict=True))


def small_game(seed):
    draw = random.Random(seed)
    size = [3, 5, 3][seed % 3]
    ranks = "JQKA" if size == 5 and seed < 3 else draw.choice(["TJQKA"] if size == 5 else ["9TJQKA", "789TJQKA"])
    jokers = draw.choice([0, 1] if size == 5 else [0, 1, 2]) if ranks != "JQKA" else 0
    wild = draw.choice([(), ("Jh", "Js")]) if size == 3 else ()
    order = THREE_CARD if size == 3 else (POKER[0], *["five of a kind"] * jokers, *POKER[1:])
    paid = order[:-1] if ranks != "JQKA" else ("four of a kind", "full house", "three of a kind", "two pair")
    pays = dict(zip(paid, sorted((draw.randint(1, 9) for _ in paid), reverse=True), strict=True))
    holds_more = draw.random() < 0.5
    wager = {"kind": "draw", "ranking": "three-card" if size == 3 else "poker", "paytables": {"1": pays}}
    wager["equal_holds"] = "more cards" if holds_more else "fewer cards"
    deck = {"ranks": " ".join(ranks), "jokers": jokers} | ({"wild": " ".join(wild)} if wild else {})
    overrides = {"cards": size, "deck": deck, "wagers": "drop", "wagers.main": wager}
    game = feltmath.load_game("jacks-or-better", overrides=overrides)
    return game, PlainRules(ranks, jokers, wild, size, order), pays, holds_more


@pytest.mark.parametrize("seed", [0, 1, 2, 3, *(pytest.param(seed, marks=slow) for seed in range(4, 12))])
def test_a_small_deck_against_dealing_out_every_draw(seed):
    game, *plainly = small_game(seed)
    assert Counter({row.outcome: row.count for row in only(game).rows}) == Counter(brute_force(*plainly))
    assert feltmath.audit(game).holds


@slow
def test_a_row_that_names_a_suit_is_counted_without_symmetry():
    game = variant("jacks-or-better", main__paytables__1={"royal flush in spades": 4000})
    rows = {row.outcome: row.count for row in only(game).rows}
    assert rows["royal flush in spades"] > rows["royal flush"] / 3
    assert feltmath.audit(game, paytable=1).holds


def test_the_audit_finds_an_engine_that_takes_a_poor_hold(monkeypatch):
    right = Draws.best_holds
    monkeypatch.setattr(Draws, "best_holds", lambda *given: right(*given) | 1)
    assert not feltmath.audit(small_game(0)[0])


def test_hand_values_all_32_holds(cli):
    listed = cli("hand", "jacks-or-better", "Ah Kh Qh Jh Jc", "--format", "json").json
    values = {" ".join(each["held"]): Fraction(each["value"]) for each in listed["choices"]}
    one_royal_eight_flushes_three_straights_eleven_pairs = Fraction(800 + 8 * 6 + 3 * 4 + 11, 47)
    assert (len(values), listed["best"]) == (32, "hold Ah Kh Qh Jh")
    assert values["Ah Kh Qh Jh"] + 1 == one_royal_eight_flushes_three_straights_eleven_pairs


@pytest.mark.parametrize(
    "game", [pytest.param(each, marks=slow) for each in ("jacks-or-better", "deuces-wild", "joker-poker")]
)
def test_the_list_of_holds_covers_every_hand_and_costs_little(cli, game):
    study = cli("strategy", game, "--format", "json").json
    assert sum(Fraction(line["share"]) for line in study["holds"]) == 1
    assert 0 < Fraction(study["strategies"][1]["cost"]) < Fraction(2, 10_000)


def test_design_solves_each_candidate_again():
    found = feltmath.design("jacks-or-better", "main", paytable=1, target="98.3..98.6", limit=2).as_dict()
    for table in found["paytables"]:
        again = only(variant("jacks-or-better", main__paytables__1=table["pays"]))
        assert Fraction(table["expected_value"]) == again.expected_value
    assert len(found["paytables"]) == 2


def test_verify_says_when_a_table_differs_only_as_equal_holds_can(cli, tmp_path):
    rows = only(variant("deuces-wild", main__equal_holds="more cards")).rows
    path = tmp_path / "table.csv"
    path.write_text("Hand,Combinations\n" + "".join(f"{row.outcome},{row.count}\n" for row in rows))
    (table,) = cli("verify", "deuces-wild", path, "--format", "json").json["tables"]
    assert any("holds of equal value are chosen in another way" in cause for cause in table["causes"])


def test_a_sheet_has_the_list_of_holds_and_names_natural_sets(tmp_path):
    feltmath.sheet("deuces-wild", out=tmp_path)
    page = (tmp_path / "deuces-wild.html").read_text()
    assert "Go down the list" in page
    assert "Natural three of a kind" in page


def test_no_warning_names_a_hand_that_wild_cards_cannot_make():
    pays = {"five of a kind": "drop", "five 3s to aces": 15}
    assert not any("five 2s" in text for text in only(variant("deuces-wild", main__paytables__1=pays)).warnings)


def test_a_short_simulation_gives_no_return_below_nothing():
    (result,) = feltmath.simulate("jacks-or-better", 300, paytable=1).as_dict()["results"]
    assert result["interval"][0] == 0


def rewritten_log(tmp_path, rewrite, game="jacks-or-better"):
    path = tmp_path / "log.csv"
    feltmath.simulate(game, 600, paytable=1, log=path)
    rounds = list(map(rewrite, csv.DictReader(path.read_text().splitlines())))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rounds[0]))
        writer.writeheader()
        writer.writerows(rounds)
    return feltmath.monitor(game, path, paytable=1)


def as_a_machine_logs_it(played, title):
    held = played["held"].split()
    drawn = played.pop("stub").split()[: 5 - len(held)]
    return played | {title: " ".join(sorted(held + drawn) if title == "final hand" else drawn)}


@pytest.mark.parametrize("title", ["drawn", "final hand"])
@pytest.mark.parametrize("jokers", [0, 2])
def test_a_log_may_give_only_the_cards_drawn_or_the_final_hand(tmp_path, title, jokers):
    game = feltmath.load_game("jacks-or-better", overrides={"deck.jokers": jokers})
    verdict = rewritten_log(tmp_path, partial(as_a_machine_logs_it, title=title), game).as_dict()
    assert (verdict["holds"], verdict["split"]["choices"]) == (True, 0)


def test_a_replay_finds_a_machine_that_draws_the_worst_of_several(tmp_path):
    random = Random(1)

    def rig(played):
        held = played["held"].split()
        left = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs" if rank + suit not in played["player cards"]]
        final = min((held + random.sample(left, 5 - len(held)) for _ in range(3)), key=jacks_or_better)
        del played["stub"]
        return played | {"final hand": " ".join(final), "net": jacks_or_better(final)}

    verdict = rewritten_log(tmp_path, rig)
    assert not verdict.holds
    assert any("the final hands, given each hold" in each for each in verdict.differences)


def test_sorted_draws_are_not_taken_for_the_order_of_the_stub(tmp_path):
    def keep_four_and_sort(played):
        held, stub = played["player cards"].split()[: 3 + int(played["deal"]) % 2], played.pop("stub").split()
        final = sorted(held + stub[: 5 - len(held)])
        return played | {"held": " ".join(held), "final hand": " ".join(final), "net": jacks_or_better(final)}

    verdict = rewritten_log(tmp_path, keep_four_and_sort).as_dict()
    assert (verdict["holds"], verdict["not_checked"]) == (True, [])


def test_a_final_hand_needs_the_cards_held(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("dealt,final hand\nAh Kh Qh Jh Jc,Jh Jc 4s 4d 9c\n")
    with pytest.raises(feltmath.FeltmathError, match="without a column 'held'"):
        feltmath.monitor("jacks-or-better", path)


def test_a_list_of_holds_covers_a_hand_of_wild_cards_that_does_not_pay(cli, tmp_path):
    path = tmp_path / "game.toml"
    path.write_text(
        'name = "Aces"\ncards = 3\ndeck = { ranks = "9..A", wild = "9" }\n[wagers.main]\nkind = "draw"\n'
        'ranking = "three-card"\nhands.ace = { holds = "A" }\npaytables.1.ace = 2\n'
    )
    assert sum(Fraction(line["share"]) for line in cli("strategy", path, "--format", "json").json["holds"]) == 1


def test_a_replay_prices_a_player_who_never_draws(tmp_path):
    def stand_pat(played):
        return played | {"held": played["player cards"], "net": jacks_or_better(played["player cards"].split())}

    verdict = rewritten_log(tmp_path, stand_pat).as_dict()
    assert verdict["holds"]
    assert verdict["split"]["choices"] < -0.5


def test_a_replay_finds_a_card_held_that_was_not_dealt_and_a_draw_that_is_missing(tmp_path):
    def hold_the_stub(played):
        return played | {"held": played["stub"]} if played["deal"] == "3" else played

    assert "not a part of the hand" in rewritten_log(tmp_path, hold_the_stub).differences[0]
    with pytest.raises(feltmath.FeltmathError, match="a discard has no card in its place"):
        rewritten_log(tmp_path, lambda played: played | {"stub": ""})


STANDARD = PlainRules("23456789TJQKA", 0, (), 5, POKER)


def jacks_or_better(hand, lowest_pair=11):
    number, faces = STANDARD.value(hand)
    return [0, faces[0] >= lowest_pair, 2, 3, 4, 6, 9, 25, 50, 800][number] - 1


def settle(deal, fault=None):
    drawn = 5 - len(deal.held)
    stub = deal.board[::-1] if fault == "bottom of the stub" else deal.board
    return jacks_or_better(deal.held + stub[:drawn], 10 if fault == "tens pay" else 11)


def test_the_settlement_test_tries_every_hold():
    sizes = Counter()
    assert_settlement_matches("jacks-or-better", lambda deal: sizes.update([len(deal.held)]) or settle(deal), deals=20)
    assert sizes[2] == 10 * sizes[0] > 0
    for fault in ("bottom of the stub", "tens pay"):
        with pytest.raises(AssertionError, match="the rules pay"):
            assert_settlement_matches("jacks-or-better", partial(settle, fault=fault), deals=20)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: only("jacks-or-better", strategy="always-play"), "choices: optimal"),
        (lambda: feltmath.load_game("jacks-or-better", overrides={"cards": 6}), "at most 5 cards"),
        (lambda: only(variant("jacks-or-better", main__paytables__1__flush=10**20)), "too large or too fine"),
    ],
)
def test_what_cannot_be_counted_is_refused(call, words):
    with pytest.raises(feltmath.FeltmathError, match=words):
        call()
