import json
import re
from math import comb, prod
from pathlib import Path
from types import SimpleNamespace

import pytest

import feltmath
from feltmath.reports.document import Document
from feltmath.reports.writers import render
from feltmath.returns.pricer import pricer_for
from feltmath.tools.sheet.sections import checks

TABLES = Path(__file__).parents[2] / "tables"


def worked_out(sentence):
    return prod(comb(int(n), int(k)) for n, k in re.findall(r"C\((\d+), (\d+)\)", sentence))


@pytest.mark.parametrize("name", list(feltmath.games()))
def test_every_pinned_total_is_derived(name):
    game = feltmath.load_game(name)
    for pinned in json.loads((TABLES / f"{name}.json").read_text())["results"]:
        wager, total = game.wagers[pinned["wager"]], int(pinned["total"])
        sentence = checks._total(game, SimpleNamespace(wager=wager, paytable=pinned["paytable"], total=total))
        times = re.search(r"Each counts ([\d,]+) times", sentence)
        assert worked_out(sentence) * (int(times[1].replace(",", "")) if times else 1) == total


def test_the_checks_of_pair_plus_can_be_repeated():
    pricer = pricer_for("three-card-poker", 1, False, wager="pair-plus", paytable=1)
    page = render(Document("Checks", list(checks.checks(pricer.game, pricer.price().tables))), "text")
    text = " ".join(page.decode().split())
    won = 40 * 48 + 30 * 52 + 6 * 720 + 4 * 1096 + 3744
    assert f"add up to {won:,}, and the rows that lose to 16,440." in text
    assert f"house edge of {(16_440 - won) / 22_100:.4%}" in text
    assert worked_out(re.search(r"pair: (.*?) = 3,744", text)[1]) == 3744
