import numpy as np
import pytest
from plain import FIXTURES, variant
from scipy.stats import chisquare

import feltmath
from feltmath.counting.arrays import CARD_BITS
from feltmath.counting.rounds import deal
from feltmath.wagers import side


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("top-flush", {}),
        ("caribbean-stud-5-plus-1", {"strategy": "full house"}),
        ("three-card-poker", {"strategy": lambda seen: len({card[1] for card in seen.cards}) < 3}),
        (FIXTURES / "format-1" / "rules.toml", {"stake": 1000}),
    ],
)
def test_real_rounds_fit_theory_on_any_number_of_threads(game, options):
    rounds = 200_000 if callable(options.get("strategy")) else 1_000_000
    one, three = (feltmath.simulate(game, rounds, seed=5, threads=threads, **options) for threads in (1, 3))
    assert one.as_dict() == three.as_dict()
    assert one.differences == []


def test_another_seed_deals_other_rounds():
    first, second = (feltmath.simulate("three-card-poker", 1000, seed=seed).as_dict()["results"] for seed in (1, 2))
    assert first != second


def test_every_card_is_as_likely_in_every_place():
    rounds = deal(1, 0, 200_000, 5, upcard=True)
    assert not (rounds.players & rounds.dealers).any()
    assert (rounds.upcards & rounds.dealers).all()
    for hands in (rounds.players, rounds.dealers, rounds.upcards):
        assert chisquare([np.count_nonzero(hands & bit) for bit in CARD_BITS]).pvalue > 0.001


@pytest.mark.parametrize(
    "rules",
    [
        {"round_up_to": 2, "paytables": {"1": {"straight": {"meter": "a"}, "pair": {"amount": 10, "or_meter": "a"}}}},
        {
            "fixed_prizes_from": "a",
            "paytables": {"1": {"straight": {"meter": "a"}, "flush": {"meter": "a", "share": 0.25}, "pair": 1}},
        },
    ],
)
def test_the_meters_are_played_wager_by_wager(rules):
    wager = {
        "kind": "progressive",
        "ranking": "three-card",
        "stake": 5,
        "meters": {"a": {"seed": 5, "increment": "9%"}},
    }
    game = variant("three-card-poker", jackpot=wager | rules)
    (result,) = feltmath.simulate(game, 10_000_000, wager="jackpot").as_dict()["results"]
    assert result["observed_return"] == pytest.approx(result["exact_return"], abs=0.001)


def test_wrong_counts_do_not_fit_the_rounds(cli, monkeypatch):
    right = side.count_by_symmetry
    monkeypatch.setattr(side, "count_by_symmetry", lambda *given: right(*given) | {"flush": 1196, None: 16340})
    assert cli("simulate", "three-card-poker", "--wager", "pair-plus").status == 1
