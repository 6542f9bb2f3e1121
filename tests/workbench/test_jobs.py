"""The workbench's jobs give what the library and the commands give."""

import html
import json
import re
import shlex
import threading
import tomllib
from io import BytesIO
from zipfile import ZipFile

import pytest
from plain import only, variant

import feltmath
from feltmath.model.amounts import rounded
from feltmath.rulefile.built_in import built_in_games
from feltmath.workbench.pay_grid import grid_of, with_edits
from feltmath.workbench.running import streamed
from feltmath.workers import Workers

MINE = """# Our own pays
extends = "three-card-poker"

[wagers.pair-plus.paytables.1]
"Straight Flush" = 50  # as filed
"""
GERMAN = """Blatt;Auszahlung;Kombinationen
Straight Flush;40;48
Drilling;30;52
Straight;6;720
Flush;4;1096
Pair;1;3744
Lose;-1;16440

Hausvorteil: 2,32 %
Wir geben etwa 60 Spiele in der Stunde.
"""
RIGHT = GERMAN.split("\n\n")[0].replace("Drilling", "Trips")


def words(answer):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", answer["html"])).split())


def pay(row, value, wager="pair-plus", part=()):
    return {"row": ["wagers", wager, "paytables", "1", row], "part": list(part), "value": value}


def test_a_changed_pay_stands_beside_the_first_figures(page):
    page.open("caribbean-stud")
    text = page.answer("edit", edits=[pay("flush", "6", "main")])["text"]
    answer = page.answer("figures", text=text)
    now, first = only(variant("caribbean-stud", main__paytables__1__flush=6)), only("caribbean-stud")
    figures = (rounded(100 * each, 4) for each in (now.house_edge, first.house_edge, now.house_edge - first.house_edge))
    assert "House edge {}% {}% {}".format(*figures) in words(answer)
    assert feltmath.load_game(tomllib.loads(text)).name == "Caribbean Stud (variant)"
    assert "rule sheet" not in text, "a changed copy cites no other game's source"


@pytest.mark.parametrize("name", built_in_games())
def test_a_built_in_game_is_spelt_out_whole(page, name):
    rules = feltmath.load_game(tomllib.loads(page.open(name).draft["text"])).rules
    assert rules | {"name": ""} == feltmath.load_game(name).rules | {"name": ""}


@pytest.mark.parametrize(
    "name", ["top-flush", "caribbean-stud", *(pytest.param(name, marks=pytest.mark.slow) for name in built_in_games())]
)
def test_every_cell_of_the_grid_can_be_written_into_any_form_of_the_rules(page, name):
    game = feltmath.load_game(name)
    for text in (built_in_games()[name].read_text("utf-8"), f'extends = "{name}"', page.open(name).draft["text"]):
        for wager in game.wagers.values():
            groups = grid_of(game, wager, next(iter(wager.paytables)))
            cells = [cell for group in groups for cell in group["cells"]]
            assert (
                feltmath.load_game(tomllib.loads(with_edits(text, game, {}, cells))).rules["wagers"]
                == game.rules["wagers"]
            )
            changed = tomllib.loads(with_edits(text, game, {}, [cells[0] | {"value": "12345"}]))
            assert "12345" in json.dumps(changed["wagers"][wager.id])


def test_an_edit_keeps_the_authors_comments_and_spelling(page):
    page.open(mine_toml=MINE)
    edits = [pay("straight flush", "45"), pay("flush", "7 to 2"), pay("straight", "")]
    text = page.answer("edit", edits=edits)["text"]
    assert text == MINE.replace("50", "45") + 'flush = "7 to 2"\nstraight = "drop"\n'
    assert page.bytes_of(page.answer("rule-file", edits=edits)["file"]).decode() == text


@pytest.mark.parametrize("rest", ["", "[wagers.main]\nname = 'Ante'\n", "[wagers.pair-plus.paytables.2]\nflush = 2\n"])
def test_a_table_can_be_typed_after_one_that_the_grid_wrote(page, rest):
    page.open(mine_toml=f'extends = "three-card-poker"\n{rest}')
    text = page.answer("edit", edits=[pay("flush", "5")])["text"]
    paytables = tomllib.loads(f"{text}\n[wagers.pair-plus.paytables.9]\npair = 2")["wagers"]["pair-plus"]["paytables"]
    assert (paytables["1"], paytables["9"]) == ({"flush": 5}, {"pair": 2})


@pytest.mark.parametrize(
    "rest",
    [
        'wagers.main.name = "Ante"',
        "wagers.pair-plus.paytables.2.flush = 2",
        "[wagers]\npair-plus.paytables.2.flush = 2",
        "[wagers.pair-plus]\npaytables.2.flush = 2\nname = 'Plus'",
        "[wagers.pair-plus]\npaytables = {2 = {flush = 2}}",
        "[wagers.pair-plus]\nname = 'Plus'\n[sheet]\nomit = []\n[wagers.main]\nname = 'Ante'",
    ],
)
def test_a_pay_is_written_into_any_layout(page, rest):
    page.open(mine_toml=f'extends = "three-card-poker"\n{rest}\n')
    text = page.answer("edit", edits=[pay("flush", "5")])["text"]
    assert tomllib.loads(text)["wagers"]["pair-plus"]["paytables"]["1"] == {"flush": 5}


def test_a_pay_whose_point_may_mark_thousands_is_refused(page):
    page.open("three-card-poker")
    assert "could mark thousands" in page.line("edit", edits=[pay("flush", "1.000")])["error"]
    assert '"1.125"' in page.answer("edit", edits=[pay("flush", "1.125")])["text"]


def test_an_emptied_row_is_gone_and_does_not_fall_back_to_the_inherited_pay(page):
    text = page.open(mine_toml=MINE).answer("edit", edits=[pay("straight flush", "")])["text"]
    assert (
        "straight flush" not in feltmath.load_game(tomllib.loads(text)).rules["wagers"]["pair-plus"]["paytables"]["1"]
    )


@pytest.mark.parametrize(
    ("added", "line", "message"),
    [
        ('flush = "lots"', 6, "wagers.pair-plus.paytables.1.flush"),
        ('pair = 1\n"FULL  hose" = 3', 7, "hose"),
        ("flush = ", 6, "not valid TOML"),
        ('\n[wagers.main.strategies]\nodd = [\n  { at_lest = "pair" },\n]', 8, "did you mean 'at_least'"),
        ("\n[wagers.extra]\nkind = 'side'", 7, "paytables: is missing"),
    ],
)
def test_a_mistake_has_its_line(page, added, line, message):
    (mistake,) = page.open(mine_toml=MINE).line("figures", text=f"{MINE}{added}\n")["mistakes"]
    assert (mistake["line"], message in mistake["message"]) == (line, True)


def test_a_file_is_opened_with_those_that_it_extends(page):
    page.open(base_toml=MINE.encode("utf-16"), top_toml="extends = '../filed/base.toml'")
    assert (page.draft["name"], page.answer("edit", wager="pair-plus")["grid"][0]["cells"][0]["value"]) == (
        "top.toml",
        "50",
    )
    assert (
        "Open one rule file"
        in page.line("open", built_in=None, files=page.encoded({"a.toml": "", "b.toml": ""}))["error"]
    )


def test_the_sheet_is_the_commands(page, tmp_path):
    rules = "cards = 3\nwagers.a = { kind = 'side', ranking = 'three-card', paytables.1.pair = 4 }"
    packed = ZipFile(BytesIO(page.bytes_of(page.open(a_toml=rules).answer("sheet", format="zip", author="Us")["file"])))
    paths = feltmath.sheet(tomllib.loads(rules), tmp_path, author="Us")
    assert {name: packed.read(name) for name in packed.namelist()} == {path.name: path.read_bytes() for path in paths}


def test_each_query_can_be_settled_and_the_hints_give_the_same_verdict(page, cli, tmp_path, monkeypatch):
    page.open("three-card-poker")
    submission = page.encoded({"ihre tabelle.csv": GERMAN})
    queries = page.answer("verify", submission=submission)["queries"]
    by_label = {label: query for query in queries for label in query["labels"]}
    assert by_label["Drilling"]["suggestion"] == "three of a kind"
    assert "Hausvorteil" in by_label
    hints = {"labels": {"Drilling": "three of a kind", "Hausvorteil": "house edge"}, "ignore": queries[-1]["places"]}
    settled = page.answer("verify", submission=submission, hints=hints | {"wager": "pair-plus"})
    assert (settled["state"], settled["queries"]) == ("agrees", [])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ihre tabelle.csv").write_text(GERMAN)
    (tmp_path / settled["files"]["hints"]["name"]).write_bytes(page.bytes_of(settled["files"]["hints"]))
    run = cli(*shlex.split(settled["command"])[1:], "--format", "json")
    assert (run.status, run.json) == (0, json.loads(page.bytes_of(settled["files"]["json"])))


def test_passing_over_a_query_never_hides_a_cross(page):
    wrong = RIGHT + "\n\nThe house edge is 9.99%. We deal 60 hands.\n"
    submission = page.open("three-card-poker").encoded({"a.csv": wrong})
    first = page.answer("verify", submission=submission)
    assert (first["state"], len(first["queries"])) == ("differs", 1)
    places = [*first["places_in_the_text"], *first["queries"][0]["places"]]
    assert page.answer("verify", submission=submission, hints={"ignore": places})["state"] == "differs"


def test_a_query_about_a_whole_table_is_settled_for_the_whole_table(page):
    submission = page.open("three-card-poker").encoded({"a.csv": f"Six-card bonus\n\n{RIGHT}"})
    (query,) = page.answer("verify", submission=submission)["queries"]
    assert query["note"].startswith("The table is titled six-card-bonus")
    assert {"A4", "C9"} < set(query["places"])
    assert "no return table" in page.line("verify", submission=submission, hints={"ignore": query["places"]})["error"]
    assert page.answer("verify", submission=submission, hints={"wager": "pair-plus"})["state"] == "agrees"


def test_the_printed_command_takes_a_name_that_looks_like_a_flag(page):
    answer = page.open("three-card-poker").answer("verify", submission=page.encoded({"-x.csv": RIGHT}))
    assert shlex.split(answer["command"])[3:] == ["./-x.csv", "--hints", "./-x-hints.toml"]


def test_a_hand_waits_for_the_board_that_is_seen_before_the_first_decision(page):
    needed = {each["id"]: each["needed"] for each in page.open("casino-holdem").answer("table")["places"]}
    assert (needed["cards"], needed["board"]) == (2, 3)


def test_a_hand_has_the_librarys_values(page):
    page.open("ultimate-texas-holdem")
    assert [(each["id"], each["cards"]) for each in page.answer("table")["places"]] == [
        ("cards", 2),
        ("board", 5),
        ("dealer", 2),
    ]
    assert "raise 2x 1.001660 178661/178365 best" in words(
        page.answer("hand", cards="Ah 7c", board="7d Ks 2c", bets="0")
    )


@pytest.mark.parametrize("job", ["figures", "verify", "hand", "sheet"])
@pytest.mark.parametrize(
    "fields", [{"text": 3}, {"edits": [{}]}, {"edits": [3]}, {"files": {"a": 3}}, {"built_in": "../x"}]
)
def test_a_request_of_the_wrong_shape_is_refused_plainly(page, job, fields):
    line = page.open("three-card-poker").line(job, **fields)
    assert "Unexpected" not in line["error"]


def test_a_job_reports_its_progress_and_stops_when_its_page_has_gone():
    steps_done, has_reported, has_stopped = [], threading.Event(), threading.Event()

    def job(run):
        try:
            with run.counting():
                for step in Workers(1).each(range(4), "counting boards"):
                    steps_done.append(step)
                    has_reported.wait(30)
        finally:
            has_stopped.set()

    lines = streamed(job, {}, has_gone=lambda: False)
    expected = {"progress": {"doing": "counting boards", "share": 0.25}}
    assert any(json.loads(line) == expected for line in lines)
    lines.close()
    has_reported.set()
    assert (has_stopped.wait(30), steps_done) == (True, [0])
