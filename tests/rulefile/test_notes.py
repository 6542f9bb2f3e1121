import pytest
from plain import as_toml, variant

import feltmath
from feltmath.rulefile.built_in import built_in_games

NOTED = """extends = "three-card-poker"
name = "Three Card Poker"

[wagers.pair-plus]
source = "Filing 12, page 4"
note = "Offered <b>only</b> on weekdays."
optional = false
paytable_notes.2 = { basis = "assumption", source = "A trade show" }
readings.low_straight = { basis = "rule", note = "Rule 7 lists it." }
"""


def test_notes_change_no_hash_and_no_figure(saved):
    noted, plain = (feltmath.analyze(game) for game in (saved(NOTED), "three-card-poker"))
    assert (noted.game.sha256, noted.results) == (plain.game.sha256, plain.results)


def test_notes_survive_in_json(cli, saved):
    first = cli("analyze", saved(NOTED), "--format", "json")
    assert first.json["notes"]["pair-plus"]["source"] == "Filing 12, page 4"
    assert cli("analyze", saved(first.out, "stored.json"), "--format", "json").out == first.out


def test_a_setting_drops_what_was_said_of_the_wager_that_it_changes():
    main, jackpot = variant("caribbean-stud", main__paytables__2__pair=2).wagers.values()
    assert (main.note.source, list(main.paytable_notes)) == (None, ["3", "4"])
    assert jackpot.note.source == "The Caribbean Stud rule sheet"
    jackpot = variant("caribbean-stud", progressive__seats=5).wagers["progressive"]
    assert [each.topic for each in jackpot.readings_on("assumption")] == ["inputs", "fixed_prizes_from"]
    assert jackpot.readings_on("rule") == []


def test_a_note_that_is_set_beside_a_change_is_kept_in_either_order():
    settings = {"main__source": "Filing 12", "main__max_play": 3}
    for order in (settings, dict(reversed(settings.items()))):
        assert variant("caribbean-stud", **order).main.note.source == "Filing 12"


def printed(cli, game, folder):
    assert cli("sheet", game, "--out", folder, "--wager", "main", "--paytable", 1).status == 0
    (sheet,) = folder.glob("*.html")
    return " ".join((cli("analyze", game).out + sheet.read_text()).split())


@pytest.mark.parametrize("base", sorted(built_in_games()))
def test_no_answer_is_a_rule_unless_the_file_says_so(saved, base):
    silent, extending = saved(as_toml(feltmath.load_game(base))), saved(f"extends = '{base}'", "variant.toml")
    for game in map(feltmath.load_game, (silent, extending)):
        stated = [each.topic for wager in game.wagers.values() for each in wager.readings_on("rule")]
        assert stated in ([], ["deck"] if "deck" in game.rules else []), "a deck of its own is the file's own word"
        assert not any(wager.note.source or wager.note.text for wager in game.wagers.values())
        assert not any(note.source for wager in game.wagers.values() for note in wager.paytable_notes.values())
        assert "deck" in [each.topic for each in game.wagers["main"].readings]


def test_a_users_own_game_is_not_said_to_have_rules_that_it_does_not_state(cli, saved, tmp_path):
    rules = as_toml(feltmath.load_game("three-card-poker"))
    words = printed(cli, saved(rules), tmp_path / "silent")
    assert ("The rules say so" in words, "whatever the player holds. [I" in words) == (False, True)
    stated = saved(rules + '[wagers.main.readings.ties]\nbasis = "rule"\n')
    assert "Equal hands push. The rules say so." in printed(cli, stated, tmp_path / "stated")


@pytest.mark.slow
def test_a_variant_quotes_no_other_games_rule_sheet(cli, saved, tmp_path):
    game = saved("extends = 'caribbean-stud'\nwagers.main.dealer_qualifies = 'pair'")
    words = printed(cli, game, tmp_path / "sheet")
    assert ("rule sheet" in words, "The rules say so" in words) == (False, False)
    feltmath.design("top-flush", wager="top-flush-bonus", target=(92, 95)).write(tmp_path / "designed.toml")
    assert "rule sheet" not in (tmp_path / "designed.toml").read_text()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("paytable_notes.9.note = 'x'", "paytable_notes.9"),
        ("readings.tie.note = 'x'", "'ties'?"),
        ("readings.ties.basis = 'guess'", "readings.ties.basis"),
        (f"note = '{'x' * 501}'", "500"),
        ('note = "a\\u0007b"', "control character"),
        ("optional = 'perhaps'", "optional"),
    ],
)
def test_a_bad_note_is_refused_with_its_place(saved, mistake, words):
    with pytest.raises(feltmath.FeltmathError) as refusal:
        feltmath.load_game(saved(f"extends = 'three-card-poker'\nwagers.main.{mistake}"))
    assert words in str(refusal.value)
