"""Reads a rule file's `sheet` table."""

from dataclasses import replace

from feltmath.model.sheet_settings import USUAL_SIGNATURES, Revision, SheetSettings
from feltmath.rulefile.section import Section


def read_sheet_settings(top: Section) -> SheetSettings:
    sheet = replace(top, resolved={}).section("sheet", required=False)  # so that it stays out of the resolved rules
    paragraphs = sheet.section("paragraphs", required=False)
    acknowledged = sheet.section("acknowledged", required=False)
    revisions = sheet.sections("revisions") if "revisions" in sheet.table else []
    return SheetSettings(
        logo=sheet.optional_value("logo"),
        omit=sheet.optional_value("omit") or (),
        signatures=sheet.optional_value("signatures") or USUAL_SIGNATURES,
        revisions=tuple(Revision(*(each.optional_value(key) or "" for key in Revision._fields)) for each in revisions),
        paragraphs={name: paragraphs.value(name) for name in paragraphs.table},
        acknowledged={" ".join(words.split()): acknowledged.value(words) for words in acknowledged.table},
    )
