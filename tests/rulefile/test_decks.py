"""Decks, rankings and wild rows that could be misread."""

from math import comb

import pytest
from plain import only, variant

import feltmath


def side_bet(saved, deck, rows, cards=5):
    return saved(f'cards = {cards}\ndeck = {deck}\n[wagers.s]\nkind = "side"\nranking = "poker"\npaytables.1 = {rows}')


def counts(game):
    return {row.outcome: row.count for row in only(game, "s").rows}


@pytest.mark.parametrize(("rank", "row"), [("2", "four deuces"), ("K", "four kings"), ("A", "four aces")])
def test_four_wild_cards_of_any_rank_can_be_named(saved, rank, row):
    found = counts(side_bet(saved, f'{{ wild = "{rank}" }}', f'{{ "{row}" = 200, "five of a kind" = 15 }}'))
    assert next(iter(found.values())) == 48


def test_a_full_house_of_a_wild_rank_is_no_count_of_wild_cards(saved):
    eights_full = next(iter(counts(side_bet(saved, '{ wild = "8" }', '{ "8s full" = 9 }')).values()))
    three_or_more_eights = 4 * comb(48, 2) + 48
    assert eights_full != three_or_more_eights


@pytest.mark.parametrize(
    ("deck", "cards", "words"),
    [
        ('{ wild = "2s" }', 5, 'write "2" or "2 spades"'),
        ('{ joker = "wild" }', 5, "there is none"),
        ('{ ranks = "2..K", jokers = 1, joker = "ace, straight or flush" }', 5, "no aces"),
        ("{ packs = 100 }", 6, "use fewer packs"),
    ],
)
def test_a_deck_that_would_be_misread_or_miscounted_is_refused(saved, deck, cards, words):
    with pytest.raises(feltmath.FeltmathError, match=words):
        feltmath.load_game(side_bet(saved, deck, "{ flush = 1 }", cards))


def test_a_ranking_or_a_line_that_nothing_names_gets_a_warning():
    unused = feltmath.load_game("three-card-poker", overrides={"rankings.patti": {"like": "three-card"}})
    assert "No wager uses the ranking 'patti'" in only(unused).warnings[0]
    assert "No street names the line 'acros'" in variant("criss-cross", main__lines__acros=[1, 3, 5]).main.cautions[0]


def test_natural_and_wild_rows_in_a_settlement_get_no_false_warning():
    pays = {"natural royal flush": 1000, "wild royal flush": 30, "five of a kind": 20, "straight flush or better": 10}
    overrides = {"wagers.main.settle.bets.win": pays | {"default": 1}, "wagers.main.paytables.1.five wilds": 1000}
    warnings = only(feltmath.load_game("dj-wild", overrides=overrides)).warnings
    assert not [text for text in warnings if "royal flush gets" in text and "settle" in text]


@pytest.mark.parametrize("jokers", [2, 4])
def test_a_fair_log_with_several_jokers_fits(tmp_path, jokers):
    game = feltmath.load_game("three-card-poker", overrides={"deck.jokers": jokers})
    feltmath.simulate(game, 60_000, wager="main", paytable=1, log=tmp_path / "log.csv")
    assert feltmath.monitor(game, tmp_path / "log.csv", wager="main", paytable=1).holds
