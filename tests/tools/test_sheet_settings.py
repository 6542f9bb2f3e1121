"""What an author adds to a sheet from the rule file, and what `verify` makes of it."""

import html
import json
import re
from io import BytesIO

import docx
import pytest
from PIL import Image
from plain import verify_status

import feltmath

LOW_HANDS = """
name = "Low Three"
cards = 3

[wagers.low]
kind = "side"
ranking = "three-card"
paytables.1 = { "high card" = 0.25, pair = "push" }

[sheet]
logo = "art/logo.png"
omit = ["volatility", "Examples"]
signatures = ["Mathematician"]
revisions = [{ revision = 1.1, date = 2027-01-01, author = "The studio", changes = "Pairs <b>push</b>." }]
"""


def picture(form="PNG"):
    saved = BytesIO()
    Image.new("RGB", (60, 40), "green").save(saved, form)
    return saved.getvalue()


def text_of(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.read_text("utf-8"))).split())


@pytest.fixture
def rules(saved):
    saved(picture(), "art/logo.png")
    return lambda more="": saved(LOW_HANDS + more)


def test_the_authors_settings_reach_the_sheet_and_no_figure(rules, tmp_path):
    game = rules('paragraphs.conclusion = """We commend it.\n\nIt is fair."""\n')
    _, _, page, record, word = feltmath.sheet(game, tmp_path / "out")
    text = text_of(page)
    assert "1.1 2027-01-01 The studio Pairs <b>push</b>." in text
    assert "Signature Date Mathematician" in text
    assert ("Volatility" in text, "Example rounds" in text, "Top awards" in text) == (False, False, True)
    assert ["Conclusion", "We commend it.", "It is fair."] in windows(docx.Document(word).paragraphs)
    assert (len(docx.Document(word).inline_shapes), 'alt="Logo"' in page.read_text("utf-8")) == (1, True)
    assert feltmath.load_game(game).sha256 == feltmath.load_game(game, overrides={"sheet": "drop"}).sha256
    (tmp_path / "art" / "logo.png").unlink()
    again = feltmath.sheet(record, tmp_path / "again")
    assert [path.read_bytes() for path in again] == [(tmp_path / "out" / path.name).read_bytes() for path in again]
    assert [verify_status(game, path) for path in again] == [0] * 5, "a reviewer needs no logo"


def windows(paragraphs):
    texts = [each.text for each in paragraphs]
    return [texts[start : start + 3] for start in range(len(texts))]


def test_an_acknowledged_warning_leaves_the_summary_and_keeps_its_reason(rules, tmp_path):
    warning = feltmath.analyze(rules()).results[0].warnings[-1]
    assert f"Warning: low, paytable 1. {warning}" in text_of(feltmath.sheet(rules(), tmp_path)[2])
    game = rules(f"acknowledged.{json.dumps(warning[:30].upper())} = 'The bet is on low hands'")
    text = text_of(feltmath.sheet(game, tmp_path)[2])
    assert f"Warning: low, paytable 1. {warning}" not in text
    assert f"{warning} The author's reason: The bet is on low hands." in text
    assert warning in feltmath.analyze(game).results[0].warnings


@pytest.mark.parametrize(
    ("claim", "suffix"),
    [
        *(("paragraphs.summary = 'It pays back 99.5% of all that is bet.'", each) for each in ("pdf", "docx", "xlsx")),
        ("[wagers.low.readings.deck]\nnote = 'It pays back 99.5% of all that is bet.'", "html"),
        ("[wagers.low.readings.deck]\nsource = 'A report, which found 99.5%'", "html"),
        (
            "[wagers.low.paytables.2]\ntwo = 1\n[wagers.low.hands.two]\nis = 'pair'\ndescription = 'In 99.5% of deals'",
            "html",
        ),
    ],
)
def test_a_figure_in_the_authors_words_is_not_ticked_for_being_reprinted(rules, tmp_path, claim, suffix):
    game = rules(claim)
    feltmath.sheet(game, tmp_path)
    try:
        verdict = feltmath.verify(game, tmp_path / f"low-three.{suffix}")
    except feltmath.FeltmathError as error:
        verdict = error.verdict
    assert not verdict.holds
    assert {each["text"] for each in verdict.as_dict()["marks"] if each["mark"] in ("queried", "differing")} == {
        "99.5%"
    }


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("sheet.omit=rules", "'rules' cannot be left out"),
        ("sheet.omit=methods", "did you mean 'method'"),
        ("sheet.logo=none.png", "sheet.logo: none.png: no such file"),
        ("sheet.logo=3", "expected the path of a PNG or JPEG file"),
        ("sheet.logo=game.toml", "cannot be read as a PNG or JPEG"),
        ("sheet.paragraphs.volatility=Calm.", "no such section"),
        ("sheet.paragraphs.strategy=Bold.", "no such section"),
        ("sheet.paragraphs.preface=Hello.", "unknown section"),
        ("sheet.revisions=[{date='May'}]", "revision: is missing"),
    ],
)
def test_a_bad_setting_is_named(cli, rules, tmp_path, monkeypatch, setting, words):
    monkeypatch.chdir(tmp_path)
    run = cli("sheet", rules(), "--set", setting, "--out", "out")
    assert (run.status, words in run.err, (tmp_path / "out").exists()) == (2, True, False), run.err


def test_a_variant_keeps_the_look_and_none_of_the_authors_claims(rules, saved):
    rules("paragraphs.summary = 'It is fair.'\nacknowledged.stronger = 'Meant.'")
    sheet = feltmath.load_game(saved('extends = "../game.toml"', "in/variant.toml")).sheet
    assert (sheet.logo.picture, sheet.signatures) == (picture(), ("Mathematician",))
    assert (sheet.paragraphs, sheet.acknowledged, sheet.revisions) == ({}, {}, ())


def test_a_figure_that_the_author_spells_in_words_is_a_query(rules, tmp_path):
    game = rules("paragraphs.summary = 'The house keeps one per cent.'")
    assert verify_status(game, feltmath.sheet(game, tmp_path)[2]) == 2


def test_a_designed_game_keeps_the_authors_settings(rules):
    game = rules("paragraphs.summary = 'It is fair.'")
    before = feltmath.load_game(game).sheet
    feltmath.design(game, target=(1, 1000)).write(game)
    after = feltmath.load_game(game).sheet
    assert (after.paragraphs, after.revisions, after.logo.picture) == (before.paragraphs, before.revisions, picture())


def test_a_default_can_be_the_top_award(tmp_path):
    pays = {"default": 5, "high card": 1, "pair": 1}
    game = feltmath.load_game(
        "three-card-poker", overrides={"wagers.main.paytables.1": pays, "wagers.main.ante_bonus": "drop"}
    )
    assert "any other hand: 5 to 1" in text_of(feltmath.sheet(game, tmp_path, wager="main")[2])
