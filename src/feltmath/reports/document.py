"""What every format is written from. All text here is plain; writers do their own escaping."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal


@dataclass(frozen=True)
class Figure:
    """A number in a table: its printed text, and what a spreadsheet holds."""

    text: str
    value: Fraction | float
    pattern: str  # the spreadsheet's number format
    name: str | None = None
    formula: str | None = None  # in which {name} stands for another figure's cell

    def named(self, name: str | None = None, formula: str | None = None) -> "Figure":
        """Gives the figure a name, by which formulas refer to it, or a formula of its own, or both."""
        return replace(self, name=name, formula=formula)

    def with_text(self, text: str) -> "Figure":
        return replace(self, text=text)


Cell = Figure | str


def text_of(cell: Cell) -> str:
    return cell.text if isinstance(cell, Figure) else cell


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    tab: str | None = None  # starts a worksheet of this name
    new_page: bool = False
    is_numbered: bool = True


@dataclass(frozen=True)
class Contents:
    """The place for a list of the sections. It starts a new page."""


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["plain", "note", "warning", "code"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]  # none, for a list of labelled facts
    rows: Sequence[Sequence[Cell]]
    has_total: bool = False
    counts_column: int | None = None  # whose numbers can pass the 15 digits that a spreadsheet keeps
    grid: bool = False  # a chart of short marks, to be set tight
    to_sign: bool = False  # its empty cells are filled in by hand

    @property
    def texts(self) -> list[list[str]]:
        return [[text_of(cell) for cell in row] for row in self.rows]

    @property
    def numeric(self) -> list[bool]:
        """Says of each column whether it holds any figure."""
        return [any(isinstance(cell, Figure) for cell in column) for column in zip(*self.rows, strict=True)]


@dataclass(frozen=True)
class Series:
    label: str
    values: Sequence[float]


@dataclass(frozen=True)
class Chart:
    """Bars by label, lines against a number, or a histogram between edges with some marks. Values show in per cent."""

    title: str
    kind: Literal["bars", "lines", "log lines", "histogram"]
    x_label: str
    y_label: str
    x: Sequence[str] | Sequence[float]
    series: Sequence[Series]


@dataclass(frozen=True)
class Symbol:
    letter: str
    subscript: str = ""


@dataclass(frozen=True)
class Ratio:
    above: str
    below: str


Term = Symbol | Ratio | str  # text is a number, a sign or the name of a function


@dataclass(frozen=True)
class Formula:
    parts: Sequence[Sequence[Term]]  # a line may break between them

    @property
    def text(self) -> str:
        """Writes the formula as plain text, for a format that cannot typeset it."""

        def plain(term: Term) -> str:
            if isinstance(term, Symbol):
                return f"{term.letter}[{term.subscript}]" if term.subscript else term.letter
            return f"{term.above}/{term.below}" if isinstance(term, Ratio) else term

        return " ".join(plain(term) for part in self.parts for term in part)


@dataclass(frozen=True)
class ByMedium:
    """The same matter, set out twice. A writer is given one of the two."""

    on_pages: Sequence["Block"]
    in_a_workbook: Sequence["Block"]


Block = Heading | Contents | Text | Bullets | Table | Chart | Formula | ByMedium


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
    subtitle: str = ""
    footer: str = ""
    paper: str = "a4"
    stamp: str = ""  # see stamps.py
    logo: bytes | None = None  # a PNG file, made by writers/logo.py

    def with_warnings(self, warnings: Sequence[str]) -> "Document":
        return replace(self, blocks=[*self.blocks, *(Text(f"Warning: {each}", "warning") for each in warnings)])

    def in_one_medium(self, is_a_workbook: bool) -> "Document":
        """Replaces each `ByMedium` block by its blocks for a workbook, or by those for pages."""
        blocks: list[Block] = []
        for block in self.blocks:
            if isinstance(block, ByMedium):
                blocks += block.in_a_workbook if is_a_workbook else block.on_pages
            else:
                blocks.append(block)
        return replace(self, blocks=blocks)
