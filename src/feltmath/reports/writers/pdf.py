"""A typeset PDF. The document reaches the Typst template as JSON, so no text is ever read as markup."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import matplotlib
import typst

from feltmath.reports.document import Block, Chart, Document, Table
from feltmath.reports.writers.svg import draw

LONGEST_UNWRAPPED = 42
PAPERS = {"a4": "a4", "letter": "us-letter"}


def write(document: Document) -> bytes:
    content = {
        "title": _breakable(document.title, 24),
        "subtitle": document.subtitle,
        "footer": document.footer,
        "paper": PAPERS[document.paper],
        "blocks": [{"kind": type(block).__name__, **_fields(block)} for block in document.blocks],
    }
    data = json.dumps(content, ensure_ascii=False)
    return typst.compile(
        str(Path(__file__).with_name("sheet.typ")),
        sys_inputs={"document": data},
        font_paths=[str(Path(matplotlib.get_data_path(), "fonts", "ttf"))],
        # Installed fonts differ between machines, so they serve only scripts that the bundled ones lack.
        ignore_system_fonts=not re.search("[\u0700-\u1dff\u2c00-\U0010ffff]", data),
    )


def _breakable(text: str, longest: int) -> str:
    """Lets a word too long for its place break anywhere."""
    return re.sub(rf"\S{{{longest},}}", lambda word: "\u200b".join(word[0]), text)


def _fields(block: Block) -> dict[str, Any]:
    if isinstance(block, Chart):
        return {"title": _breakable(block.title, 70), "svg": draw(block)}
    if not isinstance(block, Table):
        fields = asdict(block)
        return fields | ({"text": _breakable(fields["text"], 70)} if "text" in fields else {})
    rows = block.texts
    widths = [max(map(len, column)) for column in zip(*rows, *[block.columns] * bool(block.columns), strict=True)]
    wraps = [width if width > LONGEST_UNWRAPPED else 0 for width in widths]
    longest = 30 if block.columns else 70
    return {
        "columns": [_breakable(column, LONGEST_UNWRAPPED) for column in block.columns],
        "rows": [
            [_breakable(text, longest) if wrap else text for text, wrap in zip(row, wraps, strict=True)] for row in rows
        ],
        "wraps": wraps,
        "numeric": block.numeric,
        "total": block.has_total,
        "grid": block.grid,
        "sticky": block.counts_column is not None or not block.columns,
    }
