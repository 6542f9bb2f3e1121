import pytest
from plain import variant

import feltmath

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


def test_a_variant_does_not_inherit_what_was_said_of_a_rule_that_it_changes():
    game = variant("caribbean-stud", main__paytables__2__pair=2, progressive__seats=5)
    main, jackpot = game.wagers.values()
    assert (main.note.source, list(main.paytable_notes)) == (None, ["3", "4"])
    assert "seats" not in [each.topic for each in jackpot.readings_on("assumption")]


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
