"""Writes the settlement test's deals with their right results, for a game that is not written in Python."""

import json
import os
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from feltmath.errors import OptionError
from feltmath.files import write_files
from feltmath.reports.document import Bullets, Document, Text
from feltmath.reports.writers.csv import csv_text, field
from feltmath.returns.options import Amount
from feltmath.returns.pricer import pricer_for
from feltmath.rulefile.load import GameSource
from feltmath.tools.logs.writing import bet_cells, plain_number, titles
from feltmath.tools.settlement.trials import BetsAndPay, Coverage, Trials


def write_deals(
    game: GameSource,
    out: str | os.PathLike[str],
    *,
    wager: str | None = None,
    paytable: str | int | None = None,
    stake: Amount | None = None,
    meters: Mapping[Any, Amount] | Amount | None = None,
    deals: int = 2000,
    seed: int = 1,
    sweep: bool = True,
    threads: int | None = None,
    progress: bool = False,
) -> Coverage:
    """Writes the deals of `assert_settlement_matches`, as JSON Lines or CSV by the file's ending."""
    path = Path(out)
    lines_of = {".jsonl": _json_lines, ".ndjson": _json_lines, ".csv": _csv_lines}.get(path.suffix.lower())
    if lines_of is None:
        raise OptionError(f"{path}: the name must end in .jsonl or .csv")
    pricer = pricer_for(game, threads, progress, wager=wager, paytable=paytable, stake=stake, meters=meters)
    trials = Trials(pricer, deals, seed, sweep)
    write_files({path: (line.encode() for line in lines_of(trials))})
    return trials.coverage


def _json_lines(trials: Trials) -> Iterator[str]:
    @cache
    def results(due: BetsAndPay) -> dict[str, object]:
        return {
            "bets": list(map(_json_number, due.bets)),
            "play": _json_number(due.play),
            "folded": due.played.folded,
            "stake": _json_number(due.stake),
            "net": _json_number(due.net * due.stake),
            "exact_net": str(due.net * due.stake),
            "why": due.words,
        }

    for number, trial in enumerate(trials, 1):
        cards = {"player": trial.player, "dealer": trial.dealer, "upcard": trial.upcard, "board": trial.board}
        yield (
            json.dumps({"deal": number, **cards, **trial.chosen_by_name, **results(trial.due)}, separators=(",", ":"))
            + "\n"
        )


def _json_number(amount: int | Fraction) -> int | float:
    return int(amount) if amount.denominator == 1 else float(amount)


def _csv_lines(trials: Trials) -> Iterator[str]:
    @cache
    def results(due: BetsAndPay) -> str:
        money = map(plain_number, (Fraction(due.stake), due.net * due.stake))
        return csv_text([[*bet_cells(trials.game, due.history), *money, field(due.words)]])

    yield csv_text([[*titles(trials.game), "stake", "net", "why"]])
    for number, trial in enumerate(trials, 1):
        hands = [" ".join(cards) for cards in (trial.player, trial.dealer, trial.board) if cards]
        yield ",".join([str(number), *hands, *map(" ".join, trial.chosen), results(trial.due)])


def deals_document(coverage: Coverage, path: str) -> Document:
    parts = [f"{deals:,}: {words}." for words, deals in coverage.parts.items()]
    summary = f"{coverage.deals:,} deals of {coverage.wager}, paytable {coverage.paytable}, are in {path}."
    return Document("Deals written", [Text(summary), Bullets(parts)]).with_warnings(coverage.warnings)
