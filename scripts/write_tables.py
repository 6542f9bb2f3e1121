"""Rewrites tables/: every built-in game as JSON and as Markdown, from a fresh count."""

from pathlib import Path

import feltmath
from feltmath.files import write_files
from feltmath.reports.analysis import analysis_document
from feltmath.reports.writers import render
from feltmath.rules.layers import built_in_games
from feltmath.wagers.record import analysis_record, as_json

TABLES = Path(__file__).resolve().parent.parent / "tables"


def fresh_tables() -> dict[Path, bytes]:
    files = {}
    for name in built_in_games():
        analysis = feltmath.analyze(name)
        files[TABLES / f"{name}.json"] = as_json(analysis_record(analysis)).encode()
        files[TABLES / f"{name}.md"] = render(analysis_document(analysis), "markdown")
    return files


if __name__ == "__main__":
    write_files(fresh_tables())
