"""The certification math sheet: one document, written in every format."""

import os
import re
import shlex
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from feltmath.errors import OptionError, RuleError
from feltmath.files import as_json, write_files
from feltmath.fingerprint import source_sha256
from feltmath.model.game import Choice, names_in
from feltmath.model.strategies import OPTIMAL
from feltmath.reports.document import Document
from feltmath.reports.stamps import stamp_for
from feltmath.reports.writers import render
from feltmath.reports.writers.logo import fitted
from feltmath.returns.options import Amount
from feltmath.returns.pricer import Pricer, pricer_for
from feltmath.returns.record import Record, analysis_record
from feltmath.rulefile.load import GameSource
from feltmath.rulefile.sheet_values import as_stored
from feltmath.rulefile.values import read_name
from feltmath.solve.functions import StrategyFunction
from feltmath.tools.audit import Audit, run_audit
from feltmath.tools.protection import study_protection
from feltmath.tools.sheet.outline import Outline
from feltmath.version import VERSION

FORMATS = ("pdf", "xlsx", "html", "json", "docx")
DETAILS = ("author", "client", "revision", "date")
PAPERS = ("a4", "letter")
MAX_TABLES = 100
MAX_FILE_NAME = 80
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def sheet(
    game: GameSource,
    out: str | os.PathLike[str],
    *,
    wager: Choice = None,
    paytable: Choice = None,
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    meters: Mapping[Any, Amount] | Amount | None = None,
    author: str | None = None,
    client: str | None = None,
    revision: str | None = None,
    date: str | None = None,
    paper: str = "a4",
    audit: str | None = None,
    protection: bool = False,
    threads: int | None = None,
    progress: bool = False,
) -> list[Path]:
    """Writes the math sheet into a folder as PDF, XLSX, HTML, JSON and Word, and returns the five paths."""
    pricer = pricer_for(
        game, threads, progress, wager=wager, paytable=paytable, strategy=strategy, stake=stake, meters=meters
    )
    details = {"author": author, "client": client, "revision": revision, "date": date}
    paths, _ = write_sheet(pricer, out, details, Extras(paper, audit, protection))
    return paths


class Extras(NamedTuple):
    """The choices that only a sheet has: its paper size, and which studies to add."""

    paper: str
    audit: str | None
    protection: bool


class Sheet(NamedTuple):
    document: Document
    record: Record
    recount: Audit | None


def write_sheet(
    pricer: Pricer, out: str | os.PathLike[str], given: Mapping[str, object], extras: Extras
) -> tuple[list[Path], Audit | None]:
    made = sheet_document(pricer, given, extras)
    files = {Path(out) / f"{file_name(pricer.game.name)}.{suffix}": sheet_file(made, suffix) for suffix in FORMATS}
    write_files(files)
    return list(files), made.recount


def sheet_file(made: Sheet, suffix: str) -> bytes:
    return as_json(made.record).encode() if suffix == "json" else render(made.document, suffix)


def sheet_document(pricer: Pricer, given: Mapping[str, object], extras: Extras, source: str | None = None) -> Sheet:
    """Builds the sheet from the details `given` for its cover. `source` is the digest to name, if not this build's."""
    source = source or source_sha256()
    paper, audit = extras.paper, extras.audit
    if paper not in PAPERS or audit not in (None, "quick", "full"):
        raise OptionError('paper is "a4" or "letter", and audit is None, "quick" or "full"')
    if len(pricer.chosen()) > MAX_TABLES:
        raise OptionError(f"a sheet holds at most {MAX_TABLES} paytables; choose some with --wager or --paytable")
    details = _read_details(given)
    settings = pricer.game.sheet
    logo = fitted(settings.logo) if settings.logo else None
    priced = pricer.price()
    recount = run_audit(pricer.playing(OPTIMAL), full=audit == "full") if audit else None
    protection = study_protection(pricer) if extras.protection else None
    command = _command(pricer, file_name(pricer.game.name), details, extras)
    document = Document(
        pricer.game.name,
        list(Outline(pricer, priced.tables, details, recount, protection, command, source).blocks()),
        subtitle="Certification math sheet",
        footer=f"feltmath {VERSION}, source {source[:16]}, rules {pricer.game.sha256[:16]}",
        paper=paper,
        stamp=stamp_for("sheet", pricer.options, source=source, **details, **extras._asdict()),
        logo=logo,
    )
    record = analysis_record(priced) | {"identity": {"version": VERSION, **details}} | as_stored(settings)
    if recount is not None:
        record["audit"] = recount.as_dict()
    if protection is not None:
        record["protection"] = protection.as_dict()
    return Sheet(document, record, recount)


def file_name(game_name: str) -> str:
    """Keeps only a-z, 0-9 and hyphens, so that a name cannot lead out of the folder.

    >>> file_name("../=1+1 <b>Señor</b> #1")
    '1-1-b-senor-b-1'
    """
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", game_name) if not unicodedata.combining(letter))
    plain = re.sub("['\\u2019]", "", plain.lower())
    name = "-".join(re.findall(r"[a-z0-9]+", plain))[:MAX_FILE_NAME].strip("-") or "game"
    return f"{name}-game" if _RESERVED_ON_WINDOWS.fullmatch(name) else name


def _read_details(given: Mapping[str, object]) -> dict[str, str]:
    details = {}
    for name, text in given.items():
        try:
            if text is not None:
                details[name] = read_name(str(text))
        except RuleError as error:
            raise OptionError(f"{name}: {error}") from None
    return details


def _command(pricer: Pricer, name: str, details: Mapping[str, str], extras: Extras) -> str:
    """Writes the command that makes this sheet again from its JSON file."""
    options = pricer.options
    flags: list[tuple[str, object]] = [
        *(("wager", wager) for wager in names_in(options.wager)),
        *(("paytable", paytable) for paytable in names_in(options.paytable)),
        ("stake", options.stake),
        ("strategy", None if options.strategy.name == OPTIMAL else options.strategy.name),
        ("paper", None if extras.paper == "a4" else extras.paper),
        *(("meter", f"{meter}={level}") for meter, level in options.meters.items()),
        ("audit", extras.audit),
        *details.items(),
    ]
    words = [f"--{flag}={shlex.quote(str(value))}" for flag, value in flags if value]
    if extras.protection:
        words.append("--protection")
    return " ".join([f"feltmath sheet {name}.json", *words, "--out again"])
