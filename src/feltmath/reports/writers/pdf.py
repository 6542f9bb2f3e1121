"""A typeset PDF. The document reaches the Typst template as JSON, so no text is ever read as markup."""

import json
import re
from dataclasses import asdict
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import typst

from feltmath.reports.document import Block, Bullets, Chart, Document, Formula, Table, Text
from feltmath.reports.writers.svg import drawings

# The widest a column can be without wrapping, in characters. Among figures, smaller type reads better than wrapping.
MAX_UNWRAPPED, MAX_UNWRAPPED_BESIDE_FIGURES = 42, 60
LINE, MAX_UNWRAPPED_IN_A_FULL_LINE = 115, 22  # for a table of words that would not fit across the page
# A word of this many characters may break anywhere.
LONG_WORD, LONG_WORD_IN_A_TITLE, LONG_WORD_IN_A_COLUMN, LONG_WORD_IN_CODE = 36, 24, 30, 72
FRACTION_OR_HASH = r"[-\d/.,a-f]{,70}"
ZERO_WIDTH_SPACE = "\u200b"
PAPERS = {"a4": "a4", "letter": "us-letter"}


def write(document: Document) -> bytes:
    drawn = drawings(document.blocks)
    content = {
        "title": _breakable(document.title, LONG_WORD_IN_A_TITLE),
        "subtitle": document.subtitle,
        "footer": document.footer,
        "stamp": document.stamp,
        "logo": list(document.logo or b""),
        "paper": PAPERS[document.paper],
        "blocks": [{"kind": type(block).__name__, **_fields(block, drawn)} for block in document.blocks],
    }
    data = json.dumps(content, ensure_ascii=False)
    return typst.compile(
        str(Path(__file__).with_name("sheet.typ")),
        sys_inputs={"document": data},
        font_paths=[str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf"))],
        # Installed fonts differ between machines, so they serve only scripts that the bundled ones lack.
        ignore_system_fonts=not re.search("[\u0700-\u1dff\u2c00-\U0010ffff]", data),
    )


def _breakable(text: str, long_word: int) -> str:
    """Lets a word too long for its place break anywhere. Digits are narrow, so a fraction or a hash gets more room."""
    has_room_for_digits = long_word >= LONG_WORD

    def broken(word: re.Match[str]) -> str:
        if has_room_for_digits and re.fullmatch(FRACTION_OR_HASH, word[0]):
            return word[0]
        return ZERO_WIDTH_SPACE.join(word[0])

    return re.sub(rf"\S{{{long_word},}}", broken, text)


def _fields(block: Block, drawn: dict[Chart, str]) -> dict[str, Any]:
    if isinstance(block, Chart):
        return {"title": _breakable(block.title, LONG_WORD), "svg": drawn[block]}
    if isinstance(block, Formula):
        return {"parts": [[each if isinstance(each, str) else asdict(each) for each in part] for part in block.parts]}
    if isinstance(block, Table):
        return _table_fields(block)
    if isinstance(block, Bullets):
        return {"items": [_breakable(item, LONG_WORD) for item in block.items]}
    fields = asdict(block)
    if "text" in fields:
        is_code = isinstance(block, Text) and block.style == "code"
        fields["text"] = _breakable(fields["text"], LONG_WORD_IN_CODE if is_code else LONG_WORD)
    return fields


def _table_fields(table: Table) -> dict[str, Any]:
    rows = table.texts
    every_row = [*rows, table.columns] if table.columns else rows
    widths = [max(map(len, column)) for column in zip(*every_row, strict=True)]
    is_mostly_figures = table.numeric.count(True) > len(widths) / 2
    unwrapped = MAX_UNWRAPPED_BESIDE_FIGURES if is_mostly_figures else MAX_UNWRAPPED
    if not any(table.numeric) and not table.grid and table.columns and sum(widths) > LINE:
        unwrapped = MAX_UNWRAPPED_IN_A_FULL_LINE
    wraps = [width if width > unwrapped else 0 for width in widths]
    long_word = LONG_WORD_IN_A_COLUMN if table.columns else LONG_WORD

    def cells(row: list[str]) -> list[str]:
        return [_breakable(text, long_word) if wrap else text for text, wrap in zip(row, wraps, strict=True)]

    return {
        "columns": [_breakable(column, MAX_UNWRAPPED) for column in table.columns],
        "rows": [cells(row) for row in rows],
        "wraps": wraps,
        "numeric": table.numeric,
        "total": table.has_total,
        "grid": table.grid,
        "signed": table.to_sign,
        "sticky": not table.columns,
    }
