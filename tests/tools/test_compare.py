from fractions import Fraction

import numpy as np
import pytest
from plain import only, variant

import feltmath

FLUSH = "wagers.pair-plus.paytables.1.flush"
FLUSHES = Fraction(1096, 22100)  # of three cards, without the straight flushes


def test_a_sweep_moves_a_side_bet_by_the_chance_of_its_row():
    found = feltmath.sweep("three-card-poker", FLUSH, np.arange(3, 6))
    assert list(found.analyses) == [3, 4, 5]
    low, middle, high = (analysis["pair-plus"].expected_value for analysis in found.analyses.values())
    assert middle - low == high - middle == FLUSHES
    assert found.to_frame().expected_value.tolist() == [float(low), float(middle), float(high)]


def test_a_sweep_solves_each_variant_again(cli):
    arguments = "three-card-poker", "wagers.main.dealer_qualifies", "J-high", "A-high", "--paytable", "1"
    for each in cli("sweep", *arguments, "--format", "json").json["variants"]:
        alone = only(variant("three-card-poker", main__dealer_qualifies=each["variant"]))
        assert [Fraction(result["expected_value"]) for result in each["results"]] == [alone.expected_value]


def test_a_comparison_shows_what_varies_and_names_the_rest():
    richer = feltmath.load_game("three-card-poker", overrides={FLUSH: 9})
    text = str(feltmath.compare({"filed": "three-card-poker", "richer": richer}))
    assert text.count("Variant  ") == 1
    assert "The same in every variant: main (paytable 1)" in text
    assert "Warning: richer." in text


def test_variants_that_differ_only_in_envy_are_not_called_the_same():
    found = feltmath.sweep("caribbean-stud-envy", "wagers.progressive.envy.royal flush", [500, 2000])
    assert "The same in every variant" not in str(found)


def test_a_table_that_one_variant_lacks_is_not_called_the_same():
    without = feltmath.load_game("three-card-poker", overrides={"wagers.pair-plus": "drop"})
    shown, _, same = str(feltmath.compare({"with": "three-card-poker", "without": without})).partition("The same in")
    assert "Pair Plus" in shown
    assert "pair-plus" not in same


@pytest.mark.parametrize("values", [["3", "4.5"], ["3", "4 to 1"]], ids=["line", "bars"])
def test_a_chart_is_written(cli, tmp_path, values):
    assert cli("sweep", "three-card-poker", FLUSH, *values, "--chart", tmp_path / "chart.svg").status == 0
    assert "<svg" in (tmp_path / "chart.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["sweep", "three-card-poker", FLUSH, "3"], "from 2 to 200 variants, not 1"),
        (["sweep", "three-card-poker", FLUSH, "3", "3.0"], "comes twice"),
        (["sweep", "three-card-poker", FLUSH, "3", "many"], "with the value 'many'"),
        (["sweep", "three-card-poker", FLUSH, "3", "4", "--chart", "chart.png"], "must end in .svg"),
        (["compare", "top-flush", "three-card-poker", "--wager", "pair-plus"], "top-flush: unknown wager"),
        (["compare", "let-it-ride", "three-card-poker", "--chart", "chart.svg"], "a chart shows one table"),
    ],
)
def test_what_cannot_be_compared_is_refused(cli, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    run = cli(*arguments)
    assert (run.status, run.out, list(tmp_path.iterdir())) == (2, "", [])
    assert words in run.err
