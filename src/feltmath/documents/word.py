"""Word files. Mammoth turns the body into a web page, which is read as one. The rest is read here."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import mammoth
from lxml import etree

from feltmath.documents.cells import PICTURE, Cell, Contents, Unusable, entries_of
from feltmath.documents.guard import MISSED, as_a_flow, numbers_missed, texts_of
from feltmath.documents.markup import read_html
from feltmath.documents.word_oddities import RETYPE_IT, W, made_plain, numbering_that_says_more
from feltmath.documents.workbooks import MARGINS, check_unpacked, opened, parsed
from feltmath.files import MEGABYTE

MAX_UNPACKED_BYTES = 40 * MEGABYTE
NO_PART = etree.Element("none")

_BODY = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_MARGINS = re.compile(r"word/(header\d*|footer\d*|comments)\.xml")
_PICTURES = re.compile(r"word/(charts/chart|diagrams/data|embeddings/).+")


def read_word(data: bytes) -> Contents:
    with opened("Word file"):
        check_unpacked(BytesIO(data), MAX_UNPACKED_BYTES)
        package = ZipFile(BytesIO(data))
        parts = {name: parsed(package.read(name)) for name in package.namelist() if name.endswith((".xml", ".rels"))}
        body = {name: part for name, part in parts.items() if _BODY.fullmatch(name)}
        margins = [part for name, part in parts.items() if _MARGINS.fullmatch(name)]
        styles = parts.get("word/styles.xml", NO_PART)
        missed = [each for part in (*body.values(), *margins) for each in made_plain(part, styles)]
        missed += numbering_that_says_more(parts.get("word/numbering.xml", NO_PART))
        page = _as_a_web_page(package, body)
    read = read_html(page)
    entries = [entry for entry in read.entries if entry.part != MISSED]
    notes = sum(1 for part in body.values() for _ in part.iter(f"{W}footnoteReference", f"{W}endnoteReference"))
    marks = map(str, range(1, notes + 1))  # which Mammoth numbers, as Word does
    in_the_file = " ".join([*(text for part in body.values() for text in _paragraphs(part)), *marks])
    missed += numbers_missed(in_the_file, texts_of(entries))
    outside: list[Cell] = [cell for part in margins for cell in _in_a_margin(part)]
    outside += [PICTURE for _ in filter(_PICTURES.fullmatch, package.namelist())]
    flows = [entries_of(enumerate(([cell] for cell in outside), 1), MARGINS), entries, as_a_flow(missed)]
    description = parts.get("docProps/core.xml", NO_PART).findtext("{*}description", "")
    return replace(read, format="docx", flows=flows, description=description)


def _as_a_web_page(package: ZipFile, changed: Mapping[str, Any]) -> str:
    with ZipFile(packed := BytesIO(), "w") as plain:
        for name in package.namelist():
            plain.writestr(name, etree.tostring(changed[name]) if name in changed else package.read(name))
    as_a_picture = mammoth.images.img_element(lambda image: {})
    return str(mammoth.convert_to_html(packed, convert_image=as_a_picture, include_embedded_style_map=False).value)


def _paragraphs(part: Any) -> Iterator[str]:
    words: list[str] = []
    for element in part.iter(f"{W}p", "{*}t", f"{W}tab", f"{W}br"):
        if element.tag == f"{W}p":
            yield "".join(words)
            words = []
        else:
            words.append(element.text or " ")
    yield "".join(words)


def _in_a_margin(part: Any) -> Iterator[Cell]:
    yield from _paragraphs(part)
    yield from (PICTURE for _ in part.iter("{*}blip", "{*}imagedata"))
    yield from (Unusable("[symbol]", f"is from a symbol font, {RETYPE_IT}") for _ in part.iter(f"{W}sym"))
