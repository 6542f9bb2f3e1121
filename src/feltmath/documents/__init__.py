"""Turns other people's files into rows of cells, each with its text, its printed precision and its place.

A reader knows nothing about games, and is given the file's bytes and never its path. To add a format, write a reader
that returns `Contents` and is held to a second pass by `guard`, and name it in `contents_of`. Logs are too long
to hold whole, so `streams` reads them from their paths, a block at a time.
"""

import re
from pathlib import Path

from feltmath.documents.cells import OLE_SIGNATURE, ZIP_SIGNATURE, Contents, ReadError
from feltmath.documents.delimited import read_delimited
from feltmath.errors import FileError
from feltmath.files import MEGABYTE, text_in
from feltmath.workers import Workers

MAX_BYTES = 50 * MEGABYTE  # of a PDF
MAX_OTHER_BYTES = 10 * MEGABYTE
_MARKDOWN_TABLE = re.compile(r"(?m)^ *\|? *:?-{3,}:? *\| *:?-{3,}")  # the rule under its header
_HTML = re.compile(r"\s*(<\?xml|<!--|<!doctype html|<(html|head|meta|body|table|div|p|h\d)\b)", re.IGNORECASE)


def read_document(path: Path, data: bytes, workers: Workers) -> Contents:
    try:
        return contents_of(data, path.suffix.lower(), workers)
    except ReadError as error:
        raise FileError(f"{path}: {error}") from None


def contents_of(data: bytes, suffix: str, workers: Workers) -> Contents:
    """Chooses a reader by the bytes where it can, since many an ".xls" is a web page."""
    if b"%PDF-" in data[:1024]:
        from feltmath.documents.pdf import read_pdf

        return read_pdf(data, workers)
    if len(data) > MAX_OTHER_BYTES:
        raise ReadError(f"larger than the limit of {MAX_OTHER_BYTES // MEGABYTE} MB")
    if data.startswith(OLE_SIGNATURE) and suffix in (".doc", ".docx"):
        raise ReadError("is a locked Word file, or one in the old format; save it as .docx with no password")
    if data.startswith(OLE_SIGNATURE):
        from feltmath.documents.xls import read_xls

        return read_xls(data)
    if data.startswith(ZIP_SIGNATURE) and (b"opendocument.spreadsheet" in data[:200] or suffix == ".ods"):
        from feltmath.documents.ods import read_ods

        return read_ods(data)
    if data.startswith(ZIP_SIGNATURE) and (b"word/document" in data or suffix == ".docx"):
        from feltmath.documents.word import read_word

        return read_word(data)
    if data.startswith(ZIP_SIGNATURE):
        from feltmath.documents.xlsx import read_xlsx

        return read_xlsx(data)
    try:
        text = text_in(data)
    except ValueError as error:
        raise ReadError(
            f"{error}. Nor is it a PDF, a Word file or a workbook, and a picture of a table cannot be read"
        ) from None
    if suffix in (".md", ".markdown") or _MARKDOWN_TABLE.search(text):
        from feltmath.documents.markup import read_markdown

        return read_markdown(text)
    if suffix in (".html", ".htm", ".xhtml") or _HTML.match(text):
        from feltmath.documents.markup import read_html

        return read_html(text)
    return read_delimited(text)
