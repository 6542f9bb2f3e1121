"""What a variant inherits, and where its files may come from."""

import pytest

import feltmath

RESTATED = """
extends = "three-card-poker"
[wagers.pair-plus.paytables.1]
"Straight Flush" = 50
"three of a kind" = 30
straight = "drop"
"""


def rows_of(game):
    return list(feltmath.load_game(game).rules["wagers"]["pair-plus"]["paytables"]["1"])


def test_a_restated_table_says_which_rows_it_inherited(cli, saved):
    game = saved(RESTATED)
    assert rows_of(game) == ["straight flush", "three of a kind", "flush", "pair"]
    words = "In paytable 1, these rows are inherited from the game that this one extends: flush and pair."
    assert words in " ".join(cli("analyze", game, "--summary").out.split())
    stored = saved(cli("analyze", game, "--format", "json").out, "stored.json")
    assert words in " ".join(cli("analyze", stored, "--summary").out.split())
    assert "inherited" not in cli("analyze", saved('extends = "game.toml"', "second.toml"), "--summary").out


def test_a_table_can_be_replaced_whole(cli, saved):
    game = saved(RESTATED.replace('straight = "drop"', "inherit = false"))
    assert rows_of(game) == ["straight flush", "three of a kind"]
    assert "inherited" not in cli("analyze", game, "--summary").out
    assert len(rows_of(saved(RESTATED.replace('straight = "drop"', "inherit = true")))) == 5
    only_one = {
        "extends": "three-card-poker",
        "wagers": {"pair-plus": {"paytables": {"inherit": False, "A": {"pair": 2}}}},
    }
    assert list(feltmath.load_game(only_one).wagers["pair-plus"].paytables) == ["A"]


def test_with_files_given_the_disk_is_never_read(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    on_disk = saved(RESTATED, "base.toml")
    saved(b"a picture", "logo.png")
    for name in ("base.toml", str(on_disk), "../base.toml", "..\\base.toml"):
        files = {"mine.toml": f"extends = '{name}'".encode()}
        with pytest.raises(feltmath.FeltmathError, match=r"base\.toml: no such file"):
            feltmath.load_game("mine.toml", files=files)
        assert len(rows_of(feltmath.load_game("mine.toml", files=files | {"base.toml": RESTATED.encode()}))) == 4
    files = {"mine.toml": b"extends = 'top-flush'\nsheet.logo = 'logo.png'"}
    assert feltmath.load_game("mine.toml", files=files).sheet.logo.picture is None
    assert feltmath.load_game("top-flush", files={}, overrides={"sheet.logo": "logo.png"}).sheet.logo.picture is None


@pytest.mark.parametrize("game", list(feltmath.games()))
def test_any_wagers_paytables_can_be_replaced_whole(game):
    for name, wager in feltmath.load_game(game).rules["wagers"].items():
        paytables = {"inherit": False, "new": next(iter(wager["paytables"].values()))}
        variant = feltmath.load_game({"extends": game, "wagers": {name: {"paytables": paytables}}})
        assert list(variant.wagers[name].paytables) == ["new"]


def test_a_change_to_another_rule_leaves_the_rows_inherited(saved):
    game = feltmath.load_game(saved(RESTATED), overrides={"wagers.pair-plus.stake": 5})
    assert game.wagers["pair-plus"].inherited == {"paytable 1": ["flush", "pair"]}
