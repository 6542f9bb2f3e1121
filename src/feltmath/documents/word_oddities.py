"""What Word shows otherwise than its text says. Each such thing is made plain text, or is handed on as a query."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from feltmath.documents.cells import ReadError, Unusable

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
TRACKED_CHANGES = [f"{W}{name}" for name in ("ins", "del", "moveFrom", "moveTo")]
IS_OFF = ("0", "false", "off")
NOT_AS_TYPED = {"vanish": "is hidden", "strike": "is struck out", "dstrike": "is struck out"}
RETYPE_IT = "which cannot be read; type it as text"

_PAGE_NUMBER = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b")
_PLAIN_NUMBERING = re.compile(r"(?i)%\d|annex|appendix|article|chapter|figure|part|section|step|\btable")


def text_in(element: Any) -> str:
    return "".join(each.text or "" for each in element.iter("{*}t"))


def made_plain(part: Any, styles: Any) -> list[Unusable]:
    """Changes a part so that all it shows is in runs of text. It returns what could not be made so."""
    if not part.tag.startswith(W):
        raise ReadError("is in Word's Strict format; save it as an ordinary Word document")
    if next(part.iter(TRACKED_CHANGES), None) is not None:
        raise ReadError("has tracked changes, so it says two things; accept or reject them all, and save it")
    found = [*_with_one_form_of_each_shape(part), *_with_equations_as_text(part), *_not_as_typed(part, styles)]
    _drop_the_page_numbers(part)
    etree.strip_tags(part, f"{W}fldSimple")  # a field's result stays
    for hyphen in list(part.iter(f"{W}noBreakHyphen")):
        hyphen.tag, hyphen.text = f"{W}t", "-"
    for choices in part.iter(f"{W}ddList"):
        entries = " or ".join(each.get(f"{W}val", "") for each in choices.iter(f"{W}listEntry"))
        found.append(Unusable(entries, f"is a drop-down list, {RETYPE_IT}"))
    found += [
        Unusable(each.get("string"), f"is WordArt, {RETYPE_IT}") for each in part.iterfind(".//{*}textpath[@string]")
    ]
    found += [
        Unusable("[document]", "is embedded; open the file in Word and save it") for _ in part.iter(f"{W}altChunk")
    ]
    return found


def _with_one_form_of_each_shape(part: Any) -> Iterator[Unusable]:
    """A text box is stored in a newer form and in an older. The older is read, so the two must say the same."""
    for newer in list(part.iter("{*}Choice")):
        older = newer.getparent().find("{*}Fallback")
        if text_in(newer) != ("" if older is None else text_in(older)):
            yield Unusable(text_in(newer) or "[shape]", f"is in a text box, {RETYPE_IT}")
        newer.getparent().remove(newer)


def _with_equations_as_text(part: Any) -> Iterator[Unusable]:
    for equation in list(part.iter("{*}oMath")):
        text, is_one_line = text_in(equation), all(etree.QName(each).localname == "r" for each in equation)
        equation.clear()
        equation.tag = f"{W}r"
        if is_one_line:
            etree.SubElement(equation, f"{W}t").text = text
        else:
            yield Unusable(text or "[equation]", f"is an equation, {RETYPE_IT}")
    etree.strip_tags(part, "{*}oMathPara")


def _not_as_typed(part: Any, styles: Any) -> Iterator[Unusable]:
    def has(holder: Any, effect: str) -> bool:
        return any(each.get(f"{W}val") not in IS_OFF for each in holder.iterfind(f"{W}rPr/{W}{effect}"))

    for effect, words in NOT_AS_TYPED.items():
        by_style = {style.get(f"{W}styleId") for style in styles.iter(f"{W}style") if has(style, effect)}
        for paragraph in part.iter(f"{W}p"):
            is_styled = any(each.get(f"{W}val") in by_style for each in paragraph.iter(f"{W}pStyle", f"{W}rStyle"))
            runs = [run for run in paragraph.iter(f"{W}r") if is_styled or has(run, effect)]
            if text := "".join(map(text_in, runs)).strip():
                yield Unusable(text, f"{words}; make it plain, or delete it")


def _drop_the_page_numbers(part: Any) -> None:
    is_a_page_number = False
    for element in part.iter(f"{W}t", f"{W}instrText", f"{W}fldChar"):
        if element.tag == f"{W}instrText":
            is_a_page_number |= bool(_PAGE_NUMBER.match(element.text or ""))
        elif element.tag == f"{W}fldChar":
            is_a_page_number &= element.get(f"{W}fldCharType") != "end"
        else:
            fields = (field.get(f"{W}instr", "") for field in element.iterancestors(f"{W}fldSimple"))
            if (is_a_page_number or any(map(_PAGE_NUMBER.match, fields))) and (element.text or "").isalnum():
                element.text = ""


def numbering_that_says_more(numbering: Any) -> Iterator[Unusable]:
    """Word makes up a paragraph's automatic number. One such as "Paytable 2" says what the table under it is."""
    for level in numbering.iter(f"{W}lvl"):
        form, words = (level.find(f"{W}{name}") for name in ("numFmt", "lvlText"))
        text = "" if words is None else words.get(f"{W}val", "")
        is_a_bullet = form is not None and form.get(f"{W}val") == "bullet" and len(text) == 1
        if not is_a_bullet and re.search(r"\w", _PLAIN_NUMBERING.sub("", text)):
            yield Unusable(text, f"is an automatic number, {RETYPE_IT}")
