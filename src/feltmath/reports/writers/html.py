"""One self-contained web page, and the fragment that a notebook shows."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from feltmath.reports.document import Block, Chart, Document


def write(document: Document) -> str:
    return _templates().get_template("page.html").render(document=document, blocks=document.blocks)


def fragment(blocks: Sequence[Block]) -> str:
    return _templates().get_template("blocks.html").render(blocks=blocks, document=None)


def _picture(chart: Chart) -> str:
    from feltmath.reports.writers.svg import draw

    return "data:image/svg+xml;base64," + b64encode(draw(chart).encode()).decode()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"picture": _picture, "kind": lambda block: type(block).__name__}
    return templates
