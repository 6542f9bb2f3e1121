"""Every command, flag and JSON key in the manual, with the values that release 0.1.0 gave.

Later releases may add keys and games, so these tests never ask for the whole of either.
"""

import csv
import hashlib
import json
import shlex
import tomllib

import openpyxl
import pytest
import sympy
from plain import FIXTURES

GAME = "three-card-poker"
TABLES = FIXTURES / "format-1" / "tables"
CAPPED = "--set wagers.pair-plus.max_payout=1000 --stake 50"
PLAY = "outcome,rounds\nstraight flush,203\nthree of a kind,251\nstraight,3290\nflush,4901\npair,16877\nlose,74478\n"
# Pair Plus, with a label, a column title and a decimal mark that each need a hint.
SUBMITTED = "Hand;Zed\nstraight flush;48\nthree of a kind;52\nstraight;720\nflush;1.096\nTwins;3.744\nlose;16.440\n"


@pytest.fixture
def record(cli):
    """The JSON of a command line, followed by any paths."""

    def run(line, *paths, status=0):
        done = cli(*shlex.split(line), *paths, "--format", "json")
        assert done.status == status, done.err
        assert done.json["format"] == 1
        return done.json

    return run


def pick(given, keys):
    return {key: given[key] for key in keys.split()}


def rows(items, keys):
    return [tuple(item[key] for key in keys.split()) for item in items]


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def assert_sentences(given):
    assert isinstance(given, list)
    assert given
    assert all(isinstance(sentence, str) for sentence in given)


def assert_keeps(given, released, where="record"):
    """Every released key has its released value. Sentences and expressions may be written another way."""
    if isinstance(released, dict):
        not_worked_out = {key for key in ("median_award", "award_95") if released.get(key) is None}
        for key in released.keys() - {"readings", "warnings", "formula", "closed_form"} - not_worked_out:
            assert_keeps(given[key], released[key], f"{where}.{key}")
        assert released.keys() <= given.keys(), where
    elif isinstance(released, list):
        for number, pair in enumerate(zip(given, released, strict=True)):
            assert_keeps(*pair, f"{where}[{number}]")
    else:
        assert given == (pytest.approx(released, rel=1e-12) if isinstance(released, float) else released), where


# Shared flags


@pytest.mark.parametrize(
    "command",
    [
        "games",
        "analyze",
        "hand",
        "count",
        "sheet",
        "strategy",
        "design",
        "verify",
        "check",
        "audit",
        "simulate",
        "monitor",
    ],
)
def test_help(cli, capsys, command):
    try:
        run = cli(command, "--help")
        status, out = run.status, run.out
    except SystemExit as stop:
        status, out = stop.code, capsys.readouterr().out
    assert (status, "--format" in out) == (0, True)


def test_bad_input_goes_to_stderr_with_status_2(cli):
    run = cli("analyze", "no-such-game")
    assert (run.status, run.out, "no-such-game" in run.err) == (2, "", True)


@pytest.mark.parametrize(("form", "mark"), [("text", "3,744"), ("markdown", "| pair"), ("csv", ",3744,")])
def test_formats(cli, form, mark):
    run = cli("analyze", GAME, "--wager", "pair-plus", "--paytable", 1, "--format", form)
    assert (run.status, run.err, mark in run.out) == (0, "", True)


def test_threads_change_no_byte(cli):
    assert len({cli("analyze", GAME, "--format", "json", "--threads", threads).out for threads in (1, 3)}) == 1


@pytest.mark.parametrize(
    "setting",
    [
        "wagers.pair-plus.paytables.1.straight flush=50",
        'wagers.pair-plus.paytables.1."straight flush"=50',
        "wagers.pair-plus.paytables.1.'straight flush'=50",
        "wagers.'pair-plus'.paytables.\"1\".straight flush=50",
        "wagers.pair-plus.paytables.1.Straight Flush = 50",
        "wagers.pair-plus.paytables.1.straight flush=50 to 1",
        'wagers.pair-plus.paytables.1.straight flush="51 for 1"',
        'wagers.pair-plus.paytables.1={ "straight flush" = 50 }',
    ],
)
def test_spellings_of_set(record, setting):
    (result,) = record(f"analyze {GAME} --wager pair-plus --paytable 1 --set", setting)["results"]
    assert [row["net"] for row in result["rows"]] == ["50", "30", "6", "4", "1", "-1"]


def test_set_repeats_and_drops(record):
    given = record(f"analyze {GAME} --set wagers.pair-plus=drop --set wagers.six-card-bonus=drop --set name=Mine")
    assert (given["game"], rows(given["results"], "wager")) == ("Mine", [("main",)])


# games, analyze and count


def test_games(record):
    released = [
        ("caribbean-stud", "Caribbean Stud", ["main", "progressive"]),
        ("caribbean-stud-5-plus-1", "Caribbean Stud with 5+1", ["main", "progressive", "five-plus-one"]),
        ("high-card-flush", "High Card Flush", ["main", "top-flush-bonus", "straight-flush-jackpot"]),
        ("three-card-poker", "Three Card Poker", ["main", "pair-plus", "six-card-bonus"]),
        ("top-flush", "Top Flush", ["main", "top-flush-bonus", "straight-flush-jackpot", "progressive"]),
    ]
    listed = rows(record("games")["games"], "id name wagers")
    assert [game for game in released if game not in listed] == []


def test_games_prints_a_rule_file(cli, record, saved):
    released = json.loads((TABLES / f"{GAME}.json").read_bytes())
    assert pick(record(f"games {GAME}"), "game rules") == pick(released, "game rules")
    text = cli("games", GAME).out
    assert tomllib.loads(text)["name"] == "Three Card Poker"
    assert record("analyze", saved(text))["rules_sha256"] == released["rules_sha256"]


@pytest.mark.parametrize("baseline", sorted(TABLES.glob("*.json")), ids=lambda path: path.stem)
def test_analyze_keeps_every_key_and_value_of_a_stored_baseline(record, baseline):
    given = record(f"analyze {baseline.stem}")
    assert_keeps(given, json.loads(baseline.read_bytes()))
    assert given["rules_sha256"] == digest(json.dumps(given["rules"], sort_keys=True, separators=(",", ":")))


def test_analyze_with_a_strategy(record):
    given = record(f"analyze {GAME} --wager main --paytable 1 --strategy K-high")
    assert pick(given["options"], "wager paytable strategy stake meters") == {
        "wager": "main",
        "paytable": "1",
        "strategy": "K-high",
        "stake": None,
        "meters": {},
    }
    (result,) = given["results"]
    assert pick(result, "strategy expected_value actions warnings") == {
        "strategy": "K-high",
        "expected_value": "-634363/12724075",
        "actions": {"fold": "36/85", "play 1x": "49/85"},
        "warnings": [],
    }
    assert result["readings"]
    assert all({"question", "answer", "key"} <= reading.keys() for reading in result["readings"])


def test_analyze_under_a_cap(record):
    given = record(f"analyze {GAME} --wager pair-plus --paytable 1 {CAPPED}")
    assert given["options"]["stake"] == "50"
    assert pick(given["results"][0]["cap"], "max_payout stake bites_above expected_values") == {
        "max_payout": "1000",
        "stake": "50",
        "bites_above": "25",
        "expected_values": {
            "25": "-128/5525",
            "50": "-498/5525",
            "100": "-44/325",
            "250": "-74/325",
            "500": "-2216/5525",
            "1000": "-539/1105",
            "2500": "-3544/5525",
            "5000": "-3827/5525",
            "10000": "-7937/11050",
        },
    }


def test_analyze_warns_of_a_return_above_100_per_cent(record):
    given = record(f"analyze {GAME} --wager pair-plus --set wagers.pair-plus.paytables.1.pair=2")
    assert_sentences(given["results"][0]["warnings"])


@pytest.mark.parametrize("level", ["200,000", "1=200000"])
def test_analyze_at_a_meter_level(record, level):
    given = record(f"analyze caribbean-stud --wager progressive --meter {level}")
    (result,) = given["results"]
    assert (given["options"]["meters"], result["meters"]["1"]["level"]) == ({"1": "200000"}, "200000")
    assert result["return_at_meters"] == pytest.approx(20515 / 21658)
    assert sympy.sympify(result["formula"]) == sympy.sympify("19*meter_1/6497400 + 1385/3822")


def test_analyze_with_several_meters(record):
    (result,) = record("analyze top-flush --wager progressive --meter 1=50000 --meter 3=1200")["results"]
    levels = {f"meter_{name}": int(meter["level"]) for name, meter in result["meters"].items()}
    assert list(levels.values()) == [50_000, 200, 1200, 200, 200]
    assert result["expected_value"] == "-19541/514556"
    assert sympy.sympify(result["formula"]).subs(levels) == 1 + sympy.Rational(result["expected_value"])
    assert list(result["long_run_return_exact"]["closed_form"])[-1] == "value"
    assert "break_even_meter" not in result


def test_a_progressive_that_pays_to_1_returns_stakes(record):
    dollar = record("analyze --wager suits", FIXTURES / "format-1" / "rules.toml")["results"][0]["dollar"]
    assert pick(dollar, "fixed_prizes increments reseeds rounding house returned_stakes") == pytest.approx(
        {
            "fixed_prizes": 0.014605552554470257,
            "increments": 0.07,
            "reseeds": 0.20290423861852433,
            "rounding": 0.0007890510045077583,
            "house": 0.6925304126013323,
            "returned_stakes": 0.019170745221165388,
        },
        rel=1e-9,
    )


def test_count(record):
    assert pick(record("count --cards 3 --ranking three-card --threads 1"), "cards ranking total counts") == {
        "cards": 3,
        "ranking": "three-card",
        "total": "22100",
        "counts": {
            "straight flush": "48",
            "three of a kind": "52",
            "straight": "720",
            "flush": "1096",
            "pair": "3744",
            "high card": "16440",
        },
    }
    assert pick(record("count"), "cards ranking total") == {"cards": 5, "ranking": "poker", "total": "2598960"}
    assert record("count --cards 3 --ranking flush")["counts"]["3-card flush"] == "1144"
    assert record("count --cards 3 --ranking straight-flush --ace-high-only")["counts"]["3-card straight flush"] == "44"


# hand and strategy


@pytest.mark.parametrize(
    ("line", "released"),
    [
        (
            "three-card-poker Qh6d4c --strategy K-high",
            {
                "upcard": None,
                "category": "high card",
                "ranks": "Q64",
                "paytable": "1",
                "actions": {"fold": "-1", "play 1x": "-9151/9212"},
                "best": "play 1x",
                "chosen": "fold",
                "cards": "Qh 6d 4c",
                "dealer": {"no_qualify": "5758", "win": "305", "tie": "26", "lose": "12335"},
                "side_bets": [
                    ("pair-plus", "1", "lose", "-1"),
                    ("pair-plus", "2", "lose", "-1"),
                    ("six-card-bonus", "1", None, None),
                ],
            },
        ),
        (
            "caribbean-stud AhKdJc8s3h --upcard Jd --paytable 2",
            {
                "upcard": "Jd",
                "category": "high card",
                "ranks": "AKJ83",
                "paytable": "2",
                "actions": {"fold": "-1", "play 2x": "-49712/54395"},
                "best": "play 2x",
                "chosen": "play 2x",
                "cards": "Ah Kd Jc 8s 3h",
                "dealer": {"no_qualify": "81912", "win": "2088", "tie": "81", "lose": "79104"},
                "side_bets": [],
            },
        ),
        (
            "caribbean-stud-5-plus-1 AhKhQhJhTh --upcard 9h --meter 200000",
            {
                "upcard": "9h",
                "category": "royal flush",
                "ranks": "AKQJT",
                "paytable": "1",
                "actions": {"fold": "-1", "play 2x": "108589/989"},
                "best": "play 2x",
                "chosen": "play 2x",
                "cards": "Ah Kh Qh Jh Th",
                "dealer": {"no_qualify": "74415", "win": "88770", "tie": "0", "lose": "0"},
                "side_bets": [
                    ("progressive", "1", "royal flush", "199999"),
                    ("five-plus-one", "1", "royal flush", "1000"),
                ],
            },
        ),
        (
            "high-card-flush 'Th 8h 6h Js Ad Qd Jc'",
            {
                "upcard": None,
                "category": "3-card flush",
                "ranks": "T86",
                "paytable": "1",
                "actions": {"fold": "-1", "play 1x": "-36826253/45379620"},
                "best": "play 1x",
                "chosen": "play 1x",
                "cards": "Th 8h 6h Js Ad Qd Jc",
                "dealer": {"no_qualify": "12108955", "win": "4350740", "tie": "101581", "lose": "28818344"},
                "side_bets": [("top-flush-bonus", "1", "lose", "-1"), ("straight-flush-jackpot", "1", "lose", "-1")],
            },
        ),
        (
            "top-flush '9s 8s 7s 6s 2s Ad Kc'",
            {
                "upcard": None,
                "category": "5-card flush",
                "ranks": "98762",
                "paytable": "1",
                "actions": {"fold": "-1", "play 1x": "1342723/825084", "play 2x": "10542143/4537962"},
                "best": "play 2x",
                "chosen": "play 2x",
                "cards": "9s 8s 7s 6s 2s Ad Kc",
                "dealer": {"no_qualify": "10706435", "win": "33121649", "tie": "1552", "lose": "1549984"},
                "side_bets": [
                    ("top-flush-bonus", "1", "5-card flush", "10"),
                    ("top-flush-bonus", "2", "5-card flush", "11"),
                    ("top-flush-bonus", "3", "5-card flush", "10"),
                    ("top-flush-bonus", "4", "5-card flush", "8"),
                    ("top-flush-bonus", "5", "5-card flush", "6"),
                    ("straight-flush-jackpot", "1", "4-card straight flush", "60"),
                    ("straight-flush-jackpot", "2", "4-card straight flush", "60"),
                    ("progressive", "1", "4-card straight flush in spades", "39"),
                ],
            },
        ),
    ],
)
def test_hand(record, line, released):
    given = record(f"hand {line}")
    values = pick(given, "upcard category ranks paytable actions best chosen")
    values["cards"] = " ".join(given["cards"])
    values["dealer"] = pick(given["dealer"], "no_qualify win tie lose")
    values["side_bets"] = rows(given["side_bets"], "wager paytable outcome net")
    assert values == released


@pytest.mark.parametrize("cards", ["Th 9h 8h", "10h,9h,8h", "TH9H8H", "T♥ 9♥ 8♥"])
def test_hand_spellings_of_cards(record, cards):
    given = record(f"hand {GAME} '{cards}' --wager pair-plus --paytable 1 {CAPPED} --threads 1")
    assert (given["cards"], rows(given["side_bets"], "net")) == (["Th", "9h", "8h"], [("20",)])


@pytest.mark.parametrize(
    ("game", "released"),
    [
        (
            "three-card-poker",
            {
                "paytable": "1",
                "best_threshold": "Q-6-4",
                "bands": [
                    ("Q-6-4", "straight flush A-K-Q", "play 1x", "149/221"),
                    ("5-3-2", "Q-6-3", "fold", "72/221"),
                ],
                "strategies": [
                    ("optimal", "-686689/20358520", "0"),
                    ("Q-6-4", "-686689/20358520", "0"),
                    ("always-play", "-1947749/25448150", "4357551/101792600"),
                ],
                "chart": None,
            },
        ),
        (
            "caribbean-stud",
            {
                "paytable": "1",
                "best_threshold": "A-K-J-8-3",
                "bands": [
                    ("A-K-Q-J-2", "royal flush A-K-Q-J-T", "play 2x", "1279/2548"),
                    ("A-K-4-3-2", "A-K-Q-T-9", "depends", "3/49"),
                    ("7-5-4-3-2", "A-Q-J-T-9", "fold", "159/364"),
                ],
                "strategies": [
                    ("optimal", "-142031221/2718662100", "0"),
                    ("three-rules", "-539036107/10317407100", "311433/138425211925"),
                    ("A-K-J-8-3", "-5887307781/110740169540", "34739561/37752330525"),
                    ("any-pair", "-18171201691/332220508620", "339577702/138425211925"),
                    ("any-ace-king", "-484017181/8518474580", "146197582/31944279675"),
                    ("always-play", "-18390890767/110740169540", "94541142737/830551271550"),
                ],
                "chart": "f6c3fa99ee797860f711c1bd41b7a8bbd80c0a3738e8f9d22f8d7c1c3daa4176",
            },
        ),
        (
            "caribbean-stud-5-plus-1",
            {
                "paytable": "1",
                "best_threshold": "A-K-J-8-3",
                "bands": [
                    ("A-K-Q-J-2", "royal flush A-K-Q-J-T", "play 2x", "1279/2548"),
                    ("A-K-4-3-2", "A-K-Q-T-9", "depends", "3/49"),
                    ("7-5-4-3-2", "A-Q-J-T-9", "fold", "159/364"),
                ],
                "strategies": [
                    ("optimal", "-142031221/2718662100", "0"),
                    ("three-rules", "-539036107/10317407100", "311433/138425211925"),
                    ("A-K-J-8-3", "-5887307781/110740169540", "34739561/37752330525"),
                    ("any-pair", "-18171201691/332220508620", "339577702/138425211925"),
                    ("any-ace-king", "-484017181/8518474580", "146197582/31944279675"),
                    ("always-play", "-18390890767/110740169540", "94541142737/830551271550"),
                ],
                "chart": "f6c3fa99ee797860f711c1bd41b7a8bbd80c0a3738e8f9d22f8d7c1c3daa4176",
            },
        ),
        (
            "high-card-flush",
            {
                "paytable": "1",
                "best_threshold": "T-8-6",
                "bands": [
                    ("6-card 7-6-5-4-3-2", "7-card A-K-Q-J-T-9-8", "play 3x", "264/128639"),
                    ("5-card 6-5-4-3-2", "5-card A-K-Q-J-T", "play 2x", "73359/2572780"),
                    ("3-card J-3-2", "4-card A-K-Q-J", "play 1x", "1624957/2572780"),
                    ("3-card T-3-2", "3-card T-9-8", "depends", "4866/91885"),
                    ("2-card 3-2", "3-card 9-8-7", "fold", "183234/643195"),
                ],
                "strategies": [
                    ("optimal", "-1348050875653/50592437455560", "0"),
                    ("T-8-6", "-2286257119043/84320729092600", "871448374/1860016082925"),
                    ("always-play", "-98031759393/980473594100", "452486330369/6169809445800"),
                ],
                "chart": "0493d064689a145de25d5a385464d732633b7c9168c50f968dd5ddb9507e732f",
            },
        ),
        (
            "top-flush",
            {
                "paytable": "1",
                "best_threshold": "T-8-6",
                "bands": [
                    ("6-card 7-6-5-4-3-2", "7-card A-K-Q-J-T-9-8", "play 4x", "264/128639"),
                    ("5-card 6-5-4-3-2", "5-card A-K-Q-J-T", "play 2x", "73359/2572780"),
                    ("3-card J-3-2", "4-card A-K-Q-J", "play 1x", "1624957/2572780"),
                    ("3-card T-3-2", "3-card T-9-8", "depends", "4866/91885"),
                    ("2-card 3-2", "3-card 9-8-7", "fold", "183234/643195"),
                ],
                "strategies": [
                    ("optimal", "-6335327053619/252962187277800", "0"),
                    ("T-8-6", "-2151281344161/84320729092600", "871448374/1860016082925"),
                    ("always-play", "-2073938883229/21080182273150", "452486330369/6169809445800"),
                ],
                "chart": "0493d064689a145de25d5a385464d732633b7c9168c50f968dd5ddb9507e732f",
            },
        ),
    ],
)
def test_strategy(record, game, released):
    given = record(f"strategy {game}")
    values = pick(given, "paytable best_threshold")
    values["bands"] = rows(given["bands"], "from to action share")
    values["strategies"] = rows(given["strategies"], "strategy expected_value cost")
    values["chart"] = given["chart"] and digest(json.dumps(pick(given["chart"], "columns rows"), sort_keys=True))
    assert values == released


def test_strategy_prices_the_one_given(record):
    given = record(
        f"strategy {GAME} --wager main --paytable 1 --strategy K-high --set wagers.main.max_payout=100 --stake 50"
    )
    assert rows(given["strategies"], "strategy expected_value cost") == [
        ("optimal", "-4575733/101792600", "0"),
        ("Q-6-4", "-4575733/101792600", "0"),
        ("K-high", "-777149/12724075", "1641459/101792600"),
        ("always-play", "-2233321/25448150", "4357551/101792600"),
    ]


def test_strategy_lists_every_decision_as_csv(cli):
    out = cli("strategy", GAME, "--format", "csv").out
    header, *decisions = out.splitlines()
    assert header == "category,hand,upcard,cards,situations,no_qualify,win,tie,lose,fold,play 1x,best"
    assert sum(int(row[4]) for row in csv.reader(decisions)) == 22_100
    assert digest(out) == "b4bf662aa285459085218bb93f94385f861e3a115ebc26ebcd81bdedb372a9a4"


# sheet and design


def test_sheet(record, tmp_path):
    details = "--author Ann --client Casino --revision B --date 2025-01-02 --paper letter --audit full"
    given = record(f"sheet {GAME} --wager pair-plus --paytable 1 {CAPPED} {details} --threads 1 --out", tmp_path)
    assert given["files"][:4] == [str(tmp_path / f"{GAME}.{kind}") for kind in ("pdf", "xlsx", "html", "json")]
    written = json.loads((tmp_path / f"{GAME}.json").read_bytes())
    assert pick(written["identity"], "author client revision date") == {
        "author": "Ann",
        "client": "Casino",
        "revision": "B",
        "date": "2025-01-02",
    }
    assert isinstance(written["identity"]["version"], str)
    assert pick(written["audit"], "holds full") == {"holds": True, "full": True}
    assert_keeps(written, record(f"analyze {GAME} --wager pair-plus --paytable 1 {CAPPED}"))


def test_sheet_with_a_meter_and_a_bare_audit(record, tmp_path):
    record(
        "sheet caribbean-stud --wager progressive --meter 200000 --strategy optimal --audit --paper a4 --out", tmp_path
    )
    written = json.loads((tmp_path / "caribbean-stud.json").read_bytes())
    assert (written["audit"]["full"], written["results"][0]["expected_value"]) == (False, "-1143/21658")


def test_design(record, tmp_path):
    search = "--target 95..96 --fix pair=1 --bound flush=3..4 --limit 2 --pick 2"
    given = record(f"design {GAME} --wager pair-plus --paytable 1 {search} --write", tmp_path / "new.toml")
    assert rows(given["paytables"], "pays expected_value hit_rate") == [
        ({"straight flush": 30, "three of a kind": 30, "straight": 6, "flush": 4, "pair": 1}, "-248/5525", "283/1105"),
        ({"straight flush": 35, "three of a kind": 25, "straight": 6, "flush": 4, "pair": 1}, "-253/5525", "283/1105"),
    ]
    assert pick(given["paytables"][0], "return standard_deviation") == pytest.approx(
        {"return": 0.9551131221719457, "standard_deviation": 2.6362893178279716}, rel=1e-9
    )
    assert pick(given, "target nearest sensitivity notes") == {
        "target": [0.95, 0.96],
        "nearest": [],
        "sensitivity": {
            "straight flush": "12/5525",
            "three of a kind": "1/425",
            "straight": "36/1105",
            "flush": "274/5525",
            "pair": "72/425",
        },
        "notes": [],
    }
    assert record("analyze --wager pair-plus", tmp_path / "new.toml")["results"][0]["expected_value"] == "-253/5525"


def test_design_in_steps_and_any_order(record):
    held = "--fix 'three of a kind' --fix straight --fix flush --fix pair --strategy optimal --threads 1"
    search = "--target 0.90..0.99 --bound 'straight flush=14..42' --step 7 --any-order --max-deviation 2.6"
    given = record(f"design {GAME} --wager pair-plus {held} {search}")
    assert [each["pays"]["straight flush"] for each in given["paytables"]] == [28, 21, 14]


def test_design_with_nothing_in_range(record):
    held = "--fix 'straight flush' --fix 'three of a kind' --fix straight --fix pair"
    given = record(
        f"design {GAME} --wager pair-plus {CAPPED} --target 88..89 {held} --bound flush=3..4 --step 1", status=1
    )
    assert given["paytables"] == []
    assert rows(given["nearest"], "expected_value hit_rate") == [("-772/5525", "283/1105"), ("-498/5525", "283/1105")]
    assert all({"pays", "return", "standard_deviation"} <= each.keys() for each in given["nearest"])


@pytest.mark.parametrize(
    ("flags", "released"),
    [
        ("--vary increment --bound increment=70%..79% --step 0.1%", ({"meters.1.increment": 0.735}, 0.7503907717)),
        ("--vary 1.seed", ({"meters.1.seed": 40000}, 0.7615630868)),
    ],
)
def test_design_of_a_progressive(record, flags, released):
    (best,) = record(f"design caribbean-stud --wager progressive --target 75..80 --limit 1 {flags}")["paytables"]
    assert (best["pays"], round(best["return"], 10)) == released


# Assurance


def test_verify_a_table_that_differs(record):
    given = record("verify top-flush", FIXTURES / "submissions" / "straight-flush-ace-high.csv", status=1)
    assert pick(given, "holds game not_checked") == {"holds": False, "game": "Top Flush", "not_checked": []}
    (table,) = given["tables"]
    assert pick(table, "wager paytable holds not_checked") == {
        "wager": "straight-flush-jackpot",
        "paytable": "1",
        "holds": False,
        "not_checked": [],
    }
    assert list(table["columns"]) == ["Pays", "Combinations", "Probability", "Return"]
    assert pick(table["rows"][0], "row label outcomes") == {
        "row": 2,
        "label": "7-card straight flush",
        "outcomes": ["7-card straight flush"],
    }
    for sentences in (given["differences"], table["differences"], table["causes"]):
        assert_sentences(sentences)


@pytest.mark.parametrize("command", ["verify", "monitor"])
def test_verify_and_monitor_take_hints(record, saved, command):
    hints = "--map Twins=pair --column Zed=count --decimal , --threads 1"
    given = record(f"{command} {GAME} --wager pair-plus --paytable 1 {CAPPED} {hints}", saved(SUBMITTED, "table.csv"))
    assert pick(given, "holds differences") == {"holds": True, "differences": []}


@pytest.mark.parametrize("command", ["verify", "monitor"])
@pytest.mark.parametrize(
    "table", [f"{GAME} --wager main --strategy K-high", "caribbean-stud --wager progressive --meter 200000"]
)
def test_verify_and_monitor_take_a_strategy_and_meters(record, saved, command, table):
    counts = rows(record(f"analyze {table}")["results"][0]["rows"], "outcome count")
    text = "outcome,count\n" + "".join(f"{outcome},{count}\n" for outcome, count in counts)
    assert record(f"{command} {table}", saved(text, "table.csv"))["holds"]


def test_verify_a_stored_baseline(record):
    assert rows(record(f"verify {GAME}", TABLES / f"{GAME}.json")["tables"], "wager paytable holds") == [
        ("main", "1", True),
        ("pair-plus", "1", True),
        ("pair-plus", "2", True),
        ("six-card-bonus", "1", True),
    ]


def test_verify_one_worksheet(record, tmp_path):
    book = openpyxl.Workbook()
    for title, text in (("Exact", SUBMITTED.replace("Twins", "pair").replace("Zed", "Count")), ("Played", PLAY)):
        worksheet = book.create_sheet(title)
        for line in text.replace(".", "").replace(";", ",").splitlines():
            worksheet.append(line.split(","))
    book.save(tmp_path / "book.xlsx")
    assert record(f"verify {GAME} --wager pair-plus --sheet Exact", tmp_path / "book.xlsx")["holds"]


def test_check(record):
    given = record(f"check {GAME} --threads 1", TABLES / f"{GAME}.json")
    assert pick(given, "holds differences game tables rule_changes moves limits_broken updated") == {
        "holds": True,
        "differences": [],
        "game": "Three Card Poker",
        "tables": 4,
        "rule_changes": [],
        "moves": [],
        "limits_broken": [],
        "updated": False,
    }


def test_check_a_changed_game_and_update(record, tmp_path):
    path, changed = tmp_path / "odds.json", f"check {GAME} --set wagers.pair-plus.paytables.2.flush=2"
    assert record(f"check {GAME} --wager pair-plus --paytable 2 --update", path)["updated"] is True
    given = record(changed, path, status=1)
    assert pick(given, "holds tables updated") == {"holds": False, "tables": 1, "updated": False}
    for key in ("differences", "rule_changes", "moves"):
        assert_sentences(given[key])
    assert record(f"{changed} --update", path)["updated"] is True
    assert record(changed, path)["holds"] is True


@pytest.mark.parametrize(
    ("limit", "status"),
    [
        ("--min-return 95", 1),
        ("--min-return main=95", 0),
        ("--max-return 99", 0),
        ("--max-return main=0.95", 1),
        ("--max-top-odds 1000", 1),
        ("--max-top-odds pair-plus=1000", 0),
    ],
)
def test_check_limits(record, limit, status):
    assert bool(record(f"check {GAME} {limit}", TABLES / f"{GAME}.json", status=status)["limits_broken"]) == status


@pytest.mark.parametrize("full", [False, True])
def test_audit(record, full):
    given = record(f"audit {GAME} --wager pair-plus --paytable 1 {CAPPED} --seed 2 --threads 1" + " --full" * full)
    assert rows([given], "holds differences game full") == [(True, [], "Three Card Poker", full)]
    assert ("pair-plus", "1") in rows(given["checks"], "wager paytable")
    for method, compared, differences in rows(given["checks"], "method compared differences"):
        assert (type(method), type(compared), differences) == (str, int, [])


@pytest.mark.parametrize(
    ("table", "released"),
    [
        (
            "--wager main --strategy K-high",
            pytest.approx([0.9055, 0.9501446667046524, 0.8141446667, 0.9956446667], rel=1e-9),
        ),
        (
            f"--wager pair-plus --paytable 1 {CAPPED}",
            pytest.approx([0.8835, 0.9098642533936652, 0.7543642534, 1.0033642534], rel=1e-9),
        ),
    ],
)
def test_simulate(record, table, released):
    given = record(f"simulate {GAME} {table} --rounds 2,000 --seed 7 --confidence 99 --threads 1")
    assert rows([given], "holds differences game") == [(True, [], "Three Card Poker")]
    assert pick(given, "rounds seed confidence") == {"rounds": "2000", "seed": 7, "confidence": 0.99}
    (result,) = given["results"]
    assert result["holds"] is True
    assert [result["observed_return"], result["exact_return"], *result["interval"]] == released


def test_monitor(record, saved):
    given = record(f"monitor {GAME} --wager pair-plus --confidence 95", saved(PLAY, "play.csv"))
    assert pick(given, "holds differences game wager paytable rounds confidence columns_not_read") == {
        "holds": True,
        "differences": [],
        "game": "Three Card Poker",
        "wager": "pair-plus",
        "paytable": "1",
        "rounds": "100000",
        "confidence": 0.95,
        "columns_not_read": [],
    }
    assert pick(given, "observed_return exact_return") == pytest.approx(
        {"observed_return": 0.97393, "exact_return": 0.9768325791855204}, rel=1e-9
    )
    assert pick(given["band"], "low high") == pytest.approx({"low": 0.95637, "high": 0.99763}, rel=1e-9)
    assert rows(given["outcomes"], "outcome observed fits") == [
        ("straight flush", "203", True),
        ("three of a kind", "251", True),
        ("straight", "3290", True),
        ("flush", "4901", True),
        ("pair", "16877", True),
        ("lose", "74478", True),
    ]
    assert pick(given["outcomes"][0], "expected p_value") == pytest.approx(
        {"expected": 217.19457013574663, "p_value": 0.3529610692440038}, rel=1e-9
    )


def test_monitor_play_that_does_not_fit(record, saved):
    given = record(f"monitor {GAME} --wager pair-plus", saved(PLAY.replace("203", "403"), "play.csv"), status=1)
    assert (given["holds"], given["confidence"], given["outcomes"][0]["fits"]) == (False, 0.99, False)
    assert_sentences(given["differences"])
