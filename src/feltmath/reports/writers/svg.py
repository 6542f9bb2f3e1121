"""Draws charts, for the page and the PDF alike.

Matplotlib keeps its settings in one place for a whole process, and reads more from the environment. So it is run in a
process of its own, where it can neither change the caller's settings nor be changed by them.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

from feltmath.errors import OptionError
from feltmath.files import write_files
from feltmath.reports.document import Block, Chart


def drawings(blocks: Iterable[Block]) -> dict[Chart, str]:
    """Gives the SVG of each chart among the blocks."""
    charts = tuple(block for block in blocks if isinstance(block, Chart))
    if not charts:
        return {}
    return dict(zip(charts, _draw(charts), strict=True))


def check_the_name_of_a_chart(path: Path) -> None:
    if path.suffix.lower() != ".svg":
        raise OptionError(f"{path}: a chart's name must end in .svg")


def write_chart(chart: Chart, path: Path) -> None:
    check_the_name_of_a_chart(path)
    write_files({path: drawings([chart])[chart].encode()})


@lru_cache(maxsize=2)
def _draw(charts: tuple[Chart, ...]) -> list[str]:
    environment = os.environ | {"MPLBACKEND": "svg", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    plotter = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("plotter.py")],
        input=json.dumps(list(map(asdict, charts))).encode(),
        env=environment,
        capture_output=True,
        check=False,
    )
    if plotter.returncode:
        raise RuntimeError(f"the charts could not be drawn: {plotter.stderr.decode(errors='replace').strip()[-300:]}")
    drawn: list[str] = json.loads(plotter.stdout)
    return drawn
