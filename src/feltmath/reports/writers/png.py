"""Charts as pictures, for a format that cannot hold SVG."""

import json
from collections.abc import Iterable

import typst

from feltmath.reports.document import Block, Chart
from feltmath.reports.writers.svg import drawings

DOTS_AN_INCH = 200
A_PAGE_FOR_EACH = b"""
#set page(width: auto, height: auto, margin: 0pt)
#for svg in json(bytes(sys.inputs.charts)) { page(image(bytes(svg), format: "svg")) }
"""


def pictures(blocks: Iterable[Block]) -> dict[Chart, bytes]:
    drawn = drawings(blocks)
    if not drawn:
        return {}
    charts = json.dumps(list(drawn.values()))
    pages = typst.compile(
        A_PAGE_FOR_EACH, format="png", ppi=DOTS_AN_INCH, sys_inputs={"charts": charts}, ignore_system_fonts=True
    )
    return dict(zip(drawn, [pages] if isinstance(pages, bytes) else pages, strict=True))
