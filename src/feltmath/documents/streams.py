"""A file that is too long to hold, as a stream of rows. Every line of it is in exactly one row."""

import csv
import gzip
import zlib
from collections.abc import Iterator, Sequence
from io import BufferedReader, TextIOWrapper
from itertools import islice, zip_longest
from pathlib import Path
from typing import IO, Any, NamedTuple

from feltmath.documents.cells import MAX_COLUMNS, OLE_SIGNATURE, ZIP_SIGNATURE, Entry, ReadError
from feltmath.documents.delimited import LINES_SAMPLED, MAX_LINE_LENGTH, SEPARATORS, separator_of
from feltmath.documents.splitter import Row, Splitter
from feltmath.errors import FileError
from feltmath.files import MEGABYTE, check_size, encoding_of

GZIP_SIGNATURE = b"\x1f\x8b"
SAMPLE_BYTES = 1 << 16
ROWS_AT_ONCE = 8192
CHARACTERS_AT_ONCE = 4 * MEGABYTE


class RowBatch(NamedTuple):
    """Rows that follow one another, held by column."""

    numbers: Sequence[int]  # of the line on which each starts
    columns: list[Sequence[Any]]  # as many as the widest row has; a narrower one is filled with empty cells

    def row(self, index: int) -> Row:
        return [column[index] for column in self.columns]


class Stream:
    """The rows of a text file, a gzip of one or a worksheet, a batch at a time."""

    def __init__(self, path: Path, max_bytes: int) -> None:
        check_size(path, max_bytes)
        self.path, self.max_bytes = path, max_bytes
        self.is_a_workbook = False
        self.hidden_sheets: list[str] = []  # which are passed over
        self.lines = 0  # given out so far
        self.share_read = 0.0
        self.opening: list[Entry] = []  # the rows of the first batch, each as wide as it was written

    @property
    def unit(self) -> str:
        return "row" if self.is_a_workbook else "line"

    def __iter__(self) -> Iterator[RowBatch]:
        try:
            with self.path.open("rb") as file:
                yield from self._rows_in(file)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise FileError(f"{self.path}: the gzip file is damaged or cut short, after line {self.lines}") from None
        except OSError as error:
            raise FileError(f"{self.path}: {error.strerror}") from None
        except ReadError as error:
            raise FileError(f"{self.path}: {error}") from None

    def _rows_in(self, file: BufferedReader) -> Iterator[RowBatch]:
        if file.peek().startswith(ZIP_SIGNATURE):
            self.is_a_workbook = True
            yield from self._worksheet(file)
            return
        unpacked: Any = gzip.GzipFile(fileobj=file) if file.peek().startswith(GZIP_SIGNATURE) else file
        sample = unpacked.read(SAMPLE_BYTES)
        if sample.startswith((OLE_SIGNATURE, b"%PDF", ZIP_SIGNATURE)):
            raise ReadError("an old, locked or packed workbook or a PDF cannot be read; save it as XLSX or CSV")
        if len(sample) == SAMPLE_BYTES and b"\0" not in sample:
            sample = sample[: max(sample.rfind(b"\n"), sample.rfind(b"\r")) + 1]  # not in the middle of a letter
        unpacked.seek(0)
        size = self.path.stat().st_size
        # A later byte of another encoding is spelt out: harmless in a name, and an error in a cell that is read.
        with TextIOWrapper(unpacked, encoding_of(sample), errors="backslashreplace") as text:
            for rows in self._text_rows(text):
                self.share_read = file.tell() / size
                yield rows

    def _text_rows(self, text: IO[str]) -> Iterator[RowBatch]:
        splitter: Splitter | None = None
        waiting: list[str] = []  # lines that are read, but in no row yet
        characters = 0
        has_more = True
        while has_more:
            limit = characters + CHARACTERS_AT_ONCE
            while len(waiting) < ROWS_AT_ONCE and characters < limit:
                # In bounded reads, so that a file with no line ends cannot fill the memory.
                block = text.read(MAX_LINE_LENGTH // 4) + text.readline(MAX_LINE_LENGTH)
                if not block:
                    has_more = False
                    break
                characters += len(block)
                waiting += block.removesuffix("\n").split("\n")
                if len(waiting[-1]) >= MAX_LINE_LENGTH:
                    number = self.lines + len(waiting)
                    raise ReadError(f"line {number} is longer than the limit of {MAX_LINE_LENGTH:,} characters")
            if characters > self.max_bytes:
                raise ReadError(f"unpacked, it is larger than the limit of {self.max_bytes // MEGABYTE:,} MB")
            if waiting:
                if not splitter:
                    waiting[0] = waiting[0].removeprefix("\ufeff")
                    splitter = _splitter_for(waiting[:LINES_SAMPLED])
                rows, taken = self._split(splitter, waiting, has_more)
                self.lines += taken
                waiting = waiting[taken:]
                yield rows

    def _split(self, splitter: Splitter, lines: list[str], has_more: bool) -> tuple[RowBatch, int]:
        first = self.lines + 1
        if self.opening and (columns := splitter.plain_columns(lines)):
            return RowBatch(range(first, first + len(lines)), columns), len(lines)
        numbers, rows, taken = splitter.split(lines, first, has_more)
        return self._by_column(numbers, rows), taken

    def _by_column(self, numbers: Sequence[int], rows: list[Row]) -> RowBatch:
        if max(map(len, rows)) > MAX_COLUMNS:
            line = next(number for number, row in zip(numbers, rows, strict=True) if len(row) > MAX_COLUMNS)
            raise ReadError(f"{self.unit} {line} has more than the limit of {MAX_COLUMNS} columns")
        self.opening = self.opening or list(map(Entry, numbers, rows))
        return RowBatch(numbers, list(zip_longest(*rows, fillvalue="")))

    def _worksheet(self, file: BufferedReader) -> Iterator[RowBatch]:
        from openpyxl import load_workbook

        from feltmath.documents.workbooks import check_unpacked, opened

        with opened("XLSX workbook"):
            check_unpacked(file)
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
        self.hidden_sheets = [sheet.title for sheet in sheets if sheet.sheet_state != "visible"]
        visible = [(sheet, sheet.max_row or 1) for sheet in sheets if sheet.sheet_state == "visible"]
        filled = [(sheet, rows_claimed) for sheet, rows_claimed in visible if any(_cells_in(sheet))]
        if len(filled) > 1:
            second, _ = filled[1]
            raise ReadError(f"a log is one worksheet, but {second.title!r} has rows too; hide it or remove it")
        for sheet, rows_claimed in filled:
            rows = _cells_in(sheet)
            while batch := list(islice(rows, ROWS_AT_ONCE)):
                first = self.lines + 1
                self.lines += len(batch)
                self.share_read = min(1.0, self.lines / rows_claimed)
                yield self._by_column(range(first, self.lines + 1), batch)


def _cells_in(sheet: Any) -> Iterator[Row]:
    from feltmath.documents.workbooks import cell_of

    sheet.reset_dimensions()  # the size that a file claims can be wrong
    try:
        for row in sheet.iter_rows():
            cells = [cell_of(cell.value, cell.number_format) for cell in row]
            while cells and cells[-1] == "":
                cells.pop()
            yield cells[: MAX_COLUMNS + 1]
    except Exception as error:
        raise ReadError(f"sheet {sheet.title!r} is damaged ({error})") from None


def _splitter_for(opening: list[str]) -> Splitter:
    def widths(separator: str) -> list[int]:
        return [len(next(csv.reader([line], delimiter=separator))) for line in opening if line]

    # A mark that stands between a hand's cards is missing from the header.
    in_every_line = (mark for mark in SEPARATORS if len(set(widths(mark))) == 1 and widths(mark)[0] > 1)
    separator = next(in_every_line, None) or separator_of(opening) or ","
    line_widths = widths(separator)
    return Splitter(separator, width=max(set(line_widths), key=line_widths.count, default=1))
