"""Plain text for a terminal."""

from collections.abc import Sequence
from textwrap import fill, wrap

from feltmath.reports.document import Block, Bullets, Document, Heading, Table, Text

WIDTH = 100
GAP = "  "  # between columns


def write(document: Document) -> str:
    parts = [f"{document.title}\n{'=' * len(document.title)}", *map(_block, document.blocks), document.stamp]
    return "\n\n".join(part for part in parts if part) + "\n"


def _wrapped(text: str, first: str = "", later: str = "") -> str:
    return fill(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_long_words=False, break_on_hyphens=False
    )


def _block(block: Block) -> str:
    match block:
        case Heading(text, 1):
            return f"\n{text}\n{'-' * len(text)}"
        case Heading(text):
            return f"{text}:"
        case Text(text, "code"):
            return "\n".join(_wrapped(line, "    ", "        ") for line in text.splitlines())
        case Text(text):
            return _wrapped(text)
        case Bullets(items):
            return "\n".join(_wrapped(item, "- ", "  ") for item in items)
        case Table():
            return _table(block)
    return ""


def _table(table: Table) -> str:
    """Padding is done here, because loading a library for it would take as long as counting a game."""
    rows = [[cell.strip() for cell in row] for row in table.texts]
    if rows:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        numeric = table.numeric
    else:
        widths = [0] * len(table.columns)
        numeric = [False] * len(table.columns)
    if table.columns:
        titles = _titles(table.columns, widths)
        widths = [max(width, *map(len, lines)) for width, lines in zip(widths, titles, strict=True)]
        depth = max(map(len, titles))
        rule = ["-" * width for width in widths]
        headings = zip(*([""] * (depth - len(lines)) + lines for lines in titles), strict=True)
        rows = [*map(list, headings), rule, *rows]
        if table.has_total:
            rows.insert(-1, rule)

    def line(row: list[str]) -> str:
        cells = zip(row, widths, numeric, strict=True)
        return GAP.join(cell.rjust(width) if is_numeric else cell.ljust(width) for cell, width, is_numeric in cells)

    return "\n".join(line(row).rstrip() for row in rows)


def _titles(columns: Sequence[str], widths: list[int]) -> list[list[str]]:
    """Gives the lines of each column's title. Titles wrap only where that makes the table fit."""

    def fits(titles: list[list[str]]) -> bool:
        needs = [max(width, *map(len, lines)) for width, lines in zip(widths, titles, strict=True)]
        return sum(needs) + len(GAP) * (len(needs) - 1) <= WIDTH

    whole = [[title] for title in columns]
    wrapped = [
        wrap(title, max(width, len(title) * 2 // 3, 1), break_long_words=False) or [""]
        for title, width in zip(columns, widths, strict=True)
    ]
    return wrapped if fits(wrapped) and not fits(whole) else whole
