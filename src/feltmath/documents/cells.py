"""What every reader returns: a file's cells, its rows, and the parts in which they stand."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from html import unescape
from typing import NamedTuple

MAX_ROWS = 20_000
MAX_COLUMNS = 200
ZIP_SIGNATURE = b"PK\3\4"  # starts an XLSX, an ODS or a DOCX
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # starts an XLS, or a locked XLSX

_MARKUP = re.compile(r"</?[a-z]{1,6}>|\x1b\[[\d;]*m|\*\*")  # left by a copy from a web page or a terminal
_FOOTNOTE = re.compile(r"(?<=[\w%)])(?<![x\u00d7*]10)(?<![x\u00d7*] 10)(?<![⁰¹²³⁴-⁹])[⁰¹²³⁴-⁹]+|(?<=\S) ?\[1?\d\]")
_VULGAR_FRACTION = re.compile(r"(\d*) ?([¼½¾])")
_PUNCTUATION = str.maketrans("\u2212\u2010\u2013\u2014\u2019\u2044", "----'/", "\u200b\ufeff\u200e\u200f\u2060\u00ad")


class ReadError(Exception):
    """A reader's refusal. The caller knows the file's name, and adds it."""


@dataclass(frozen=True)
class Stored:
    """A number that a spreadsheet holds as a number."""

    value: float | int
    pattern: str  # its number format
    formula: str = ""

    def __str__(self) -> str:
        return repr(self.value).removesuffix(".0")


@dataclass(frozen=True)
class Unusable:
    """Something that stands where a figure may be, and cannot be read as one."""

    text: str
    reason: str

    def __str__(self) -> str:
        return self.text


class Picture(Unusable):
    """A picture among text, such as a chart or a logo. A page that is a picture is a plain Unusable."""


PICTURE = Picture("[picture]", "cannot be read")

Cell = str | Stored | Unusable


def tidy(cell: Cell) -> str:
    """Gives a cell's text without markup or footnote marks, and with plain spaces and punctuation."""
    return _tidy(str(cell))


@lru_cache(maxsize=50_000)
def _tidy(text: str) -> str:
    text = _FOOTNOTE.sub("", unescape(_MARKUP.sub("", text)))
    text = _VULGAR_FRACTION.sub(_as_a_decimal, text)
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_PUNCTUATION).split())
    return re.sub(r'^\'|^="(.*)"$', r"\1", text)  # the two ways to keep text as text in a spreadsheet


def _as_a_decimal(found: re.Match[str]) -> str:
    """Spells "4½" as "4.5". Unicode normalisation would make it "41/2"."""
    whole, fraction = found.groups()
    decimals = str(unicodedata.numeric(fraction)).removeprefix("0")
    return whole + decimals if whole else f" 0{decimals}"


class DocumentPart(NamedTuple):
    """A worksheet, a page of a PDF or a table of a web page. A text file is one part, with no name."""

    name: str = ""  # as --ignore takes it
    words: str = ""  # as a message names it
    unit: str = "row"  # what its entries are called

    @property
    def is_a_sheet(self) -> bool:
        return self.words.startswith("sheet ")

    @property
    def is_a_page(self) -> bool:
        return self.words.startswith("page ")

    @property
    def is_a_table(self) -> bool:
        return self.words.startswith("table ")


def worksheet(name: str) -> DocumentPart:
    return DocumentPart(name, f"sheet {name!r}")


@dataclass(frozen=True, eq=False)
class Entry:
    """One row or line of a file."""

    number: int  # in its part
    cells: list[Cell]
    part: DocumentPart = field(default_factory=DocumentPart)
    follows_a_gap: bool = False
    in_the_margin: bool = False  # a running header or footer
    merged_upwards: frozenset[int] = frozenset()  # the columns whose cell is one with the cell above
    is_loose: bool = False  # whether it is short of cells, so that the column of each is a guess

    def cell(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""

    @cached_property
    def columns(self) -> list[int]:
        """Lists the columns that hold more than a ruled line."""
        return [column for column, cell in enumerate(self.cells) if tidy(cell).strip("-:=_+ ")]

    @property
    def filled(self) -> list[Cell]:
        return [self.cells[column] for column in self.columns]

    @property
    def text(self) -> str:
        return " ".join(map(tidy, self.filled))

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self.part.words, f"{self.part.unit} {self.number}"]))


@dataclass(frozen=True)
class Contents:
    """Everything that was read from one file."""

    format: str  # "csv", "text", "markdown", "html", "pdf", "docx", "xlsx", "xls" or "ods"
    flows: list[list[Entry]]  # a table can run on within one, from page to page
    hidden: list[DocumentPart] = field(default_factory=list)  # passed over
    description: str = ""  # of the file, from its properties, which are not shown among its text

    @property
    def is_a_workbook(self) -> bool:
        return self.format in ("xlsx", "xls", "ods")

    @property
    def entries(self) -> Iterator[Entry]:
        return (entry for flow in self.flows for entry in flow)


def entries_of(rows: Iterable[tuple[int, list[Cell]]], part: DocumentPart) -> list[Entry]:
    """Makes an entry of each numbered row that holds anything."""
    entries: list[Entry] = []
    follows_a_gap, last_number = False, 0
    for number, cells in rows:
        width = 1 + max((column for column, cell in enumerate(cells[:MAX_COLUMNS]) if cell != ""), default=-1)
        entry = Entry(number, cells[:width], part, follows_a_gap or number > last_number + 1)
        if any(cells[MAX_COLUMNS:]):
            raise ReadError(f"{entry.place} has more than the limit of {MAX_COLUMNS} columns")
        if number > MAX_ROWS and any(cells):
            raise ReadError(f"{part.words} has more than the limit of {MAX_ROWS:,} rows".lstrip())
        last_number = number
        if entry.columns:
            entries.append(entry)
            follows_a_gap = False
        elif not any(map(tidy, cells)):  # a ruled line neither makes a gap nor ends one
            follows_a_gap = True
    return entries
