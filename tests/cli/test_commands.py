import os
import signal
import subprocess
import sys
from fractions import Fraction

import pytest

import feltmath

COMMAND = [sys.executable, "-m", "feltmath"]


def test_analyze_json_has_the_fixed_keys(cli):
    record = cli("analyze", "caribbean-stud", "--format", "json").json
    first, jackpot = record["results"][0], record["results"][-1]
    assert (record["format"], record["game"], first["wager"], first["paytable"]) == (1, "Caribbean Stud", "main", "1")
    assert (first["total"], first["expected_value"]) == ("19933230517200", "-142031221/2718662100")
    assert first["rows"][0] == {"outcome": "win with royal flush", "net": "201", "count": "16759740"}
    assert first["standard_deviation"] == pytest.approx(2.24295, abs=5e-6)
    figures = [jackpot[key] for key in ("long_run_return", "return_at_seed", "break_even_meter")]
    assert figures == pytest.approx([0.7154, 0.3916, 218047.37], rel=1e-4)


@pytest.mark.parametrize("form", ["text", "markdown", "csv"])
def test_every_format_has_the_summary_the_table_and_the_readings(cli, form):
    out = cli("analyze", "top-flush", "--format", form).out.replace(",", "")
    parts = [
        "6071092494667200",
        "element of risk",
        "-6335327053619/252962187277800",
        "How the rules of progressive are interpreted",
    ]
    parts = [*parts, "Summary"] if form == "text" else ["Std. dev.", *parts]
    assert [out.index(part) for part in parts] == sorted(out.index(part) for part in parts)


def test_a_printed_rule_file_is_the_same_game(cli, saved):
    assert feltmath.load_game(saved(cli("games", "top-flush").out)) == feltmath.load_game("top-flush")


def test_hand_with_an_upcard_and_side_bets(cli):
    record = cli("hand", "caribbean-stud-5-plus-1", "As,Ks,Qs,Js,9s", "--upcard", "10♠", "--format", "json").json
    assert (record["best"], sum(map(int, record["dealer"].values()))) == ("play 2x", 163_185)
    assert [(bet["outcome"], bet["net"]) for bet in record["side_bets"]] == [("flush", "49"), ("royal flush", "1000")]


def test_hand_values_every_whole_play_size(cli):
    record = cli("hand", "top-flush", "2h 3h 4h 5h 9h Jh Ks", "--meter", "3=777", "--format", "json").json
    one, two, three, four = (Fraction(record["actions"][f"play {size}x"]) for size in range(1, 5))
    assert (record["best"], two - one, three - two) == ("play 4x", four - three, four - three)
    assert record["side_bets"][-1] == {
        "wager": "progressive",
        "paytable": "1",
        "outcome": "4-card straight flush in hearts",
        "net": "772/5",
    }


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("hand top-flush As8sAcKdKs8s3s", "8s appears twice"),
        ("hand top-flush AsKs", "7 cards, not 2"),
        ("hand caribbean-stud AsKsQsJs9s --upcard ks", "Ks is already in the hand"),
        ("hand caribbean-stud AsKsQsJs9s", "--upcard"),
        ("hand three-card-poker AsKsQs --upcard 2d", "shows no card"),
        ("analyze top-flsh", "'top-flush'?"),
        ("analyze missing.toml", "no such file"),
        ("analyze top-flush --wager mian", "'main'?"),
        ("analyze top-flush --paytable 9", "unknown paytable"),
        ("analyze top-flush --threads 0", "threads"),
        ("analyze top-flush --meter 500", "say which"),
        ("analyze top-flush --meter 9=500", "unknown meter"),
        ("analyze top-flush --meter 1=-5", "negative"),
        ("analyze top-flush --set cards", "KEY=VALUE"),
        ("analyze top-flush --set wagers.main.min_plays=1", "--set: wagers.main.min_plays"),
        ("analyze caribbean-stud --set wagers.main.dealer_shows=0 --strategy three-rules", "upcard"),
        ("count --cards 8", "5 to 7 cards"),
        ("count --ranking pokr", "'poker'?"),
        ("strategy top-flush --wager progressive", "main wager"),
        ("simulate top-flush --rounds 0", "rounds"),
        ("simulate top-flush --seed -1", "seed"),
    ],
)
def test_bad_input_gets_status_2_and_one_line(cli, arguments, words):
    run = cli(*arguments.split())
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert words in run.err


def test_analyze_loads_no_heavy_library():
    heavy = (
        "{'sympy', 'scipy', 'matplotlib', 'typst', 'openpyxl', 'jinja2', 'tabulate', 'feltmath.counting.boards.tree'}"
    )
    script = f"import sys, feltmath.cli as c; c.main(['analyze', 'top-flush']); assert not {heavy} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_results_show_as_tables_in_a_notebook():
    analysis = feltmath.analyze("three-card-poker")
    assert all(
        "<table" in shown._repr_html_() and "407,170,400" in shown._repr_html_()
        for shown in (analysis, analysis.results[0])
    )


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_long_work_shows_progress_on_a_terminal_and_stops_on_ctrl_c():
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        [*COMMAND, "simulate", "top-flush", "--rounds", "1e11"],
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    ) as child:
        try:
            os.close(terminal)
            shown = b""
            while b"dealing rounds" not in shown:
                shown += os.read(screen, 1000)
            child.send_signal(signal.SIGINT)
            assert child.wait(30) == 130
            assert b"Traceback" not in os.read(screen, 10_000)
        finally:
            child.kill()
            os.close(screen)
