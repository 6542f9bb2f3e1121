"""Word files. Mammoth turns the body into a web page, which is read as one. The rest is read here."""

import re
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import mammoth

from feltmath.documents.cells import PICTURE, Cell, Contents, ReadError, Unusable, entries_of
from feltmath.documents.guard import MISSED, as_a_flow, numbers_missed, texts_of
from feltmath.documents.markup import read_html
from feltmath.documents.workbooks import MARGINS, check_unpacked, opened, parsed
from feltmath.files import MEGABYTE

MAX_UNPACKED_BYTES = 40 * MEGABYTE
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
TRACKED_CHANGES = [f"{W}{name}" for name in ("ins", "del", "moveFrom", "moveTo")]
IS_OFF = ("0", "false", "off")

_BODY = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_MARGINS = re.compile(r"word/(header\d*|footer\d*|comments)\.xml")
_PICTURES = re.compile(r"word/(charts/chart|diagrams/data|embeddings/).+")
_PAGE_NUMBER = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b")


def read_word(data: bytes) -> Contents:
    with opened("Word file"):
        check_unpacked(BytesIO(data), MAX_UNPACKED_BYTES)
        package = ZipFile(BytesIO(data))
        parts = {name: parsed(package.read(name)) for name in package.namelist() if name.endswith((".xml", ".rels"))}
        body = [part for name, part in parts.items() if _BODY.fullmatch(name)]
        margins = [part for name, part in parts.items() if _MARGINS.fullmatch(name)]
        if any(next(part.iter(TRACKED_CHANGES), None) is not None for part in body + margins):
            raise ReadError("has tracked changes, so it says two things; accept or reject them all, and save it")
        as_a_picture = mammoth.images.img_element(lambda image: {})
        page = mammoth.convert_to_html(BytesIO(data), convert_image=as_a_picture, include_embedded_style_map=False)
    read = read_html(page.value)
    entries = [entry for entry in read.entries if entry.part != MISSED]
    outside: list[Cell] = [text for part in margins for text in _paragraphs(part, without_page_numbers=True)]
    outside += [PICTURE for _ in filter(_PICTURES.fullmatch, package.namelist())]
    in_the_file = " ".join(text for part in body for text in _paragraphs(part))
    missed = [*numbers_missed(in_the_file, texts_of(entries)), *_not_as_it_is_shown(body, parts.get("word/styles.xml"))]
    flows = [entries_of(enumerate(([cell] for cell in outside), 1), MARGINS), entries, as_a_flow(missed)]
    properties = parts.get("docProps/core.xml")
    description = "" if properties is None else properties.findtext("{*}description", "")
    return replace(read, format="docx", flows=flows, description=description)


def _paragraphs(part: Any, without_page_numbers: bool = False) -> Iterator[str]:
    """Yields each paragraph's text. A text box is stored twice, in a newer form and an older, and comes once."""
    words: list[str] = []
    is_a_page_number = False
    for element in part.iter(f"{W}p", "{*}t", f"{W}tab", f"{W}br", f"{W}instrText", f"{W}fldChar"):
        if next(element.iterancestors("{*}Choice"), None) is not None:
            continue
        if element.tag == f"{W}p":
            yield "".join(words)
            words = []
        elif element.tag == f"{W}instrText":
            is_a_page_number |= bool(_PAGE_NUMBER.match(element.text or ""))
        elif element.tag == f"{W}fldChar":
            is_a_page_number &= element.get(f"{W}fldCharType") != "end"
        else:
            fields = (field.get(f"{W}instr", "") for field in element.iterancestors(f"{W}fldSimple"))
            if not (without_page_numbers and (is_a_page_number or any(map(_PAGE_NUMBER.match, fields)))):
                words.append(element.text or " ")
    yield "".join(words)


def _not_as_it_is_shown(body: list[Any], styles: Any) -> Iterator[Unusable]:
    """Yields what Word hides and Mammoth reads, and the documents within this one that Word shows and Mammoth skips."""

    def hides(holder: Any) -> bool:
        return any(each.get(f"{W}val") not in IS_OFF for each in holder.iterfind(f"{W}rPr/{W}vanish"))

    every_style = [] if styles is None else styles.findall(f"{W}style")
    hiding = {style.get(f"{W}styleId") for style in every_style if hides(style)}
    for part in body:
        for paragraph in part.iter(f"{W}p"):
            is_hidden = any(each.get(f"{W}val") in hiding for each in paragraph.iter(f"{W}pStyle", f"{W}rStyle"))
            runs = [run for run in paragraph.iter(f"{W}r") if is_hidden or hides(run)]
            if text := "".join(each.text or "" for run in runs for each in run.iter(f"{W}t")).strip():
                yield Unusable(text, "is hidden text, which a reader does not see; show it or delete it")
        for _ in part.iter(f"{W}altChunk"):
            yield Unusable("[document]", "is embedded in this one; open the file in Word and save it again")
