"""Rewrites tables/: every built-in game as JSON and as Markdown, from a fresh count.

With --check it writes nothing, and fails if a file is out of date.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from feltmath.files import as_json, write_files
from feltmath.reports.analysis import analysis_document
from feltmath.reports.writers import render
from feltmath.returns.pricer import pricer_for
from feltmath.returns.record import analysis_record
from feltmath.rulefile.built_in import built_in_games

TABLES = Path(__file__).resolve().parent.parent / "tables"


def without_the_engine(report: str) -> str:
    """The engine's fingerprint changes with every commit, and a pinned table should change only with its figures."""
    record = json.loads(report)
    del record["engine"]
    return json.dumps(record, indent=2) + "\n"


def fresh_tables(games: Iterable[str]) -> dict[Path, bytes]:
    files = {}
    for name in games:
        priced = pricer_for(name, threads=None, progress=False).price()
        files[TABLES / f"{name}.json"] = without_the_engine(as_json(analysis_record(priced))).encode()
        files[TABLES / f"{name}.md"] = render(analysis_document(priced), "markdown")
    return files


def out_of_date(fresh: dict[Path, bytes]) -> list[str]:
    pinned = {path: path.read_bytes() for path in TABLES.iterdir()}
    return sorted(path.name for path in fresh | pinned if fresh.get(path) != pinned.get(path))


if __name__ == "__main__":
    if "--check" not in sys.argv:
        write_files(fresh_tables(built_in_games()))
    elif stale := out_of_date(fresh_tables(built_in_games())):
        sys.exit(f"out of date: {', '.join(stale)}")
