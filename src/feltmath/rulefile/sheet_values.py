"""Reads the values in a rule file's `sheet` table."""

import re
from base64 import b64decode, b64encode
from datetime import date
from typing import Any

from feltmath.errors import RuleError, quoted
from feltmath.files import MEGABYTE
from feltmath.model.rankings import squashed
from feltmath.model.sheet_settings import ALWAYS_PRINTED, OPTIONAL_SECTIONS, Logo, SheetSettings
from feltmath.rulefile.values import as_a_list, one_of, read_name, read_note_text

MAX_LOGO_BYTES = MEGABYTE
MAX_PARAGRAPH_LENGTH = 4000
MAX_PARAGRAPHS = 50
MAX_SIGNATURES = 8
EMBEDDED = "data:;base64,"  # opens a logo that is in the file itself, as it is in a sheet's JSON


def as_stored(settings: SheetSettings) -> dict[str, Any]:
    """Gives the settings for a file that must stand alone, so with any logo embedded."""
    table = settings.as_a_table()
    if logo := settings.logo:
        table["logo"] = logo.name if logo.picture is None else EMBEDDED + b64encode(logo.picture).decode()
    return {"sheet": table} if table else {}


def embedded_logo(text: str) -> Logo:
    try:
        picture = b64decode(text.removeprefix(EMBEDDED), validate=True)
    except ValueError:
        return Logo("the embedded logo", fault="the embedded logo is not valid base 64")
    if len(picture) > MAX_LOGO_BYTES:
        return Logo("the embedded logo", fault=f"larger than the limit of {MAX_LOGO_BYTES // MEGABYTE} MB")
    return Logo("the embedded logo", picture)


def read_logo(value: object) -> Logo:
    """A logo's file is read along with the rule file that names it, so only what names none is left to refuse."""
    if not isinstance(value, Logo):
        raise RuleError(f"expected the path of a PNG or JPEG file, not {quoted(value)}")
    return value


def read_sections(value: object) -> tuple[str, ...]:
    for name in as_a_list(value):
        if squashed(str(name)) in ALWAYS_PRINTED:
            raise RuleError(f"{quoted(name)} cannot be left out, since the figures rest on it")
    return tuple(map(one_of(OPTIONAL_SECTIONS, "section"), as_a_list(value)))


def read_signatures(value: object) -> tuple[str, ...]:
    roles = tuple(map(read_name, as_a_list(value)))
    if not 1 <= len(roles) <= MAX_SIGNATURES:
        raise RuleError(f'expected 1 to {MAX_SIGNATURES} roles, such as ["Prepared by", "Reviewed by"]')
    return roles


def read_label(value: object) -> str:
    """Reads a revision or a date, which TOML lets an author write without quotes."""
    is_bare = isinstance(value, date) or (not isinstance(value, bool) and re.fullmatch(r"[\d.]+", str(value)))
    return read_name(str(value) if is_bare else value)


def read_paragraphs(value: object) -> tuple[str, ...]:
    """Reads one text or a list of them. A blank line starts a new paragraph."""
    paragraphs = []
    for text in as_a_list(value):
        parts = re.split(r"\n\s*\n", text.strip()) if isinstance(text, str) else [text]
        paragraphs += [read_note_text(part, MAX_PARAGRAPH_LENGTH) for part in parts]
    if not 1 <= len(paragraphs) <= MAX_PARAGRAPHS:
        raise RuleError(f"expected 1 to {MAX_PARAGRAPHS} paragraphs, not {len(paragraphs):,}")
    return tuple(paragraphs)
