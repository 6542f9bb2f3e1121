"""One self-contained web page, and the fragment that a notebook shows."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from feltmath.reports.document import Block, Document
from feltmath.reports.writers.svg import drawings


def write(document: Document) -> str:
    return _render("page.html", document.blocks, document)


def fragment(blocks: Sequence[Block]) -> str:
    return _render("blocks.html", blocks, None)


def _render(template: str, blocks: Sequence[Block], document: Document | None) -> str:
    pictures = {chart: b64encode(svg.encode()).decode() for chart, svg in drawings(blocks).items()}
    logo = b64encode(document.logo).decode() if document and document.logo else None
    return templates().get_template(template).render(document=document, blocks=blocks, pictures=pictures, logo=logo)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"kind": lambda block: type(block).__name__}
    return environment
