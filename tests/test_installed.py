"""What must work wherever feltmath is installed. Each wheel and the run under Wine are held to these."""

import json
import os
import subprocess
import sys
from base64 import b64encode
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from write_tables import without_the_engine

import feltmath

pytestmark = pytest.mark.slow

TABLES = Path(__file__).parent.parent / "tables"
FELTMATH = [sys.executable, "-m", "feltmath"]
SUBMITTED = (
    "Hand;Pays;Combinations\r\nStraight flush;40;48\r\nThree of a kind;30;52\r\nStraight;6;720\r\nFlush;4;1096\r\n"
)
SUBMITTED += "Pair;1;3744\r\nLose;-1;16440\r\n"


def run(*arguments, **options):
    return subprocess.run([*FELTMATH, *map(str, arguments)], capture_output=True, stdin=subprocess.DEVNULL, **options)


@pytest.mark.skipif(os.name != "nt" and not os.environ.get("CIBUILDWHEEL"), reason="write_tables.py checks these")
@pytest.mark.parametrize("game", list(feltmath.games()))
def test_the_pinned_tables(cli, game):
    assert without_the_engine(cli("analyze", game, "--format", "json").out) == (TABLES / f"{game}.json").read_text(
        "utf-8"
    )


def test_the_main_job_prints_the_same_bytes():
    printed = run("analyze", "top-flush", "--format", "markdown").stdout
    assert printed.startswith((TABLES / "top-flush.md").read_bytes())


def test_verify_gives_each_status(tmp_path):
    submitted, marked = tmp_path / "Señor's table.csv", tmp_path / "marked.html"
    statuses = []
    for text in (SUBMITTED, SUBMITTED.replace("720", "721"), f"{SUBMITTED}\r\nWe deal 60 hands for €5."):
        submitted.write_bytes(text.encode("windows-1252"))
        statuses.append(run("verify", "three-card-poker", submitted, "--marked", marked).returncode)
    assert (statuses, "✓" in marked.read_text("utf-8")) == ([0, 1, 2], True)


def test_a_sheet_is_written_over_an_earlier_one_and_each_of_its_files_verifies(tmp_path):
    for _ in range(2):
        paths = feltmath.sheet("caribbean-stud", tmp_path, paytable=1, audit="quick")
    assert sorted(tmp_path.iterdir()) == sorted(paths)
    assert [feltmath.verify("caribbean-stud", path).holds for path in paths] == [True] * 5


def test_a_log_is_simulated_and_replayed(tmp_path):
    assert feltmath.simulate("top-flush", 5000, wager="main", log=tmp_path / "log.csv").holds
    assert feltmath.monitor("top-flush", tmp_path / "log.csv", wager="main").holds


def test_a_closed_pipe_is_no_error():
    command = [*FELTMATH, "strategy", "caribbean-stud", "--format", "csv"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as reader:
        reader.stdout.readline()
        reader.stdout.close()
        assert (reader.stderr.read(), reader.wait()) == (b"", 141)


def test_the_workbench_does_its_three_jobs():
    command = [*FELTMATH, "serve", "--no-browser"]
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            root, _, token = server.stdout.readline().decode().strip().partition("?")

            def fetch(path, body=None):
                request = Request(f"{root}{path}?{token}", body, {"Content-Type": "application/json"})
                return build_opener(ProxyHandler({})).open(request, timeout=120)

            def answer(job, **fields):
                last_line = fetch(f"jobs/{job}", json.dumps(fields).encode()).read().splitlines()[-1]
                return json.loads(last_line)["answer"]

            assert b"Try a hand" in fetch("").read()
            assert fetch("static/common.js").headers.get_content_type() == "text/javascript"
            assert "5.2243%" in answer("figures", built_in="caribbean-stud")["html"]
            assert "play 1x" in answer("hand", built_in="three-card-poker", cards="Qh 6d 4c")["html"]
            submission = {"table.csv": b64encode(SUBMITTED.encode()).decode()}
            assert answer("verify", built_in="three-card-poker", submission=submission)["state"] == "agrees"
        finally:
            server.terminate()
