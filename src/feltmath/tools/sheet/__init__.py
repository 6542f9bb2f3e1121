"""The certification math sheet: one document, written in every format."""

import os
import re
import shlex
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from feltmath.errors import OptionError, RuleError
from feltmath.files import as_json, write_files
from feltmath.fingerprint import source_sha256
from feltmath.model.game import Choice, names_in
from feltmath.model.strategies import OPTIMAL
from feltmath.reports.document import Block, Bullets, Cell, Document, Heading, Table, Text
from feltmath.reports.figures import capital
from feltmath.reports.prose import method_sentences
from feltmath.reports.stamps import stamp_for
from feltmath.reports.writers import render
from feltmath.returns.options import Amount
from feltmath.returns.pricer import Priced, Pricer, pricer_for
from feltmath.returns.record import Record, analysis_record
from feltmath.rulefile.load import GameSource
from feltmath.rulefile.values import read_name
from feltmath.solve.functions import ByFunction, StrategyFunction
from feltmath.tools.audit import Audit, run_audit
from feltmath.tools.audit.report import audit_blocks, audit_summary
from feltmath.tools.protection import study_protection
from feltmath.tools.protection.edges import Protection
from feltmath.tools.protection.report import conclusions, protection_blocks, protection_chart
from feltmath.tools.sheet.sections.checks import checks
from feltmath.tools.sheet.sections.examples import examples
from feltmath.tools.sheet.sections.play import play
from feltmath.tools.sheet.sections.progressives import progressives
from feltmath.tools.sheet.sections.readings import assumptions, other_answers, readings
from feltmath.tools.sheet.sections.returns import return_tables
from feltmath.tools.sheet.sections.rules import rules
from feltmath.tools.sheet.sections.summary import first_page
from feltmath.tools.sheet.sections.volatility import volatility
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
    document, record, recount = sheet_document(pricer, given, extras)
    name = file_name(pricer.game.name)
    written = {each: as_json(record).encode() if each == "json" else render(document, each) for each in FORMATS}
    files = {Path(out) / f"{name}.{suffix}": data for suffix, data in written.items()}
    write_files(files)
    return list(files), recount


def sheet_document(pricer: Pricer, given: Mapping[str, object], extras: Extras, source: str | None = None) -> Sheet:
    """Builds the sheet from the details `given` for its cover. `source` is the digest to name, if not this build's."""
    source = source or source_sha256()
    paper, audit = extras.paper, extras.audit
    if paper not in PAPERS or audit not in (None, "quick", "full"):
        raise OptionError('paper is "a4" or "letter", and audit is None, "quick" or "full"')
    if len(pricer.chosen()) > MAX_TABLES:
        raise OptionError(f"a sheet holds at most {MAX_TABLES} paytables; choose some with --wager or --paytable")
    details = _read_details(given)
    priced = pricer.price()
    recount = run_audit(pricer.playing(OPTIMAL), full=audit == "full") if audit else None
    protection = study_protection(pricer) if extras.protection else None
    command = _command(pricer, file_name(pricer.game.name), details, extras)
    document = Document(
        pricer.game.name,
        list(_blocks(pricer, priced, details, recount, protection, command, source)),
        subtitle="Certification math sheet",
        footer=f"feltmath {VERSION}, source {source[:16]}, rules {pricer.game.sha256[:16]}",
        paper=paper,
        stamp=stamp_for("sheet", pricer.options, source=source, **details, **extras._asdict()),
    )
    record = analysis_record(priced) | {"identity": {"version": VERSION, **details}}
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


def _blocks(
    pricer: Pricer,
    priced: Priced,
    details: Mapping[str, str],
    recount: Audit | None,
    protection: Protection | None,
    command: str,
    source: str,
) -> Iterator[Block]:
    game, results = pricer.game, priced.tables
    facts = {
        "game": game.name,
        **details,
        "calculated by": f"feltmath {VERSION}",
        "SHA-256 of feltmath's source": source,
        "SHA-256 of the rules": game.sha256,
    }
    identity: list[list[Cell]] = [[capital(label), text] for label, text in facts.items()]
    yield Table([], identity)
    others = list(other_answers(pricer, results))
    yield Heading("Summary", new_page=True)
    yield from first_page(results, others)
    if protection:
        yield Text(f"Game protection: {' '.join(conclusions(protection))}")
    if recount is not None:
        yield Text(f"Independent recount: {audit_summary(recount)}.", "note" if recount.holds else "warning")
    yield Heading("Rules", tab="Rules")
    yield from rules(game, results)
    yield Heading("Readings", tab="Readings")
    yield from readings(results, others)
    yield Heading("Assumptions", tab="Assumptions")
    yield from assumptions(results, others)
    yield Heading("Example rounds", tab="Examples")
    yield from examples(pricer, results)
    yield Heading("Return tables")
    yield from return_tables(results)
    yield Heading("Checks with a calculator", tab="Checks")
    yield from checks(game, results)
    if any(result.actions or result.wager.move for result in results):
        yield Heading("Strategy", tab="Strategy")
        yield from play(pricer, results)
    if protection:
        yield Heading("Game protection", tab="Protection")
        yield from protection_blocks(protection, 2)
        yield protection_chart(protection)
    yield Heading("Volatility", tab="Volatility")
    yield from volatility(results, pricer.workers)
    if any(result.progressive for result in results):
        yield Heading("Progressives", tab="Progressives")
        yield from progressives(results)
    yield Heading("Method", tab="Method")
    yield from _method(pricer, recount, command)


def _method(pricer: Pricer, recount: Audit | None, command: str) -> Iterator[Block]:
    yield Bullets(list(method_sentences(pricer.game)))
    yield Text(
        f"The JSON file beside this sheet holds the rules. With feltmath {VERSION}, this writes the sheet again:"
    )
    yield Text(command, "code")
    if isinstance(pricer.options.strategy, ByFunction):
        yield Text("The strategy was a Python function, which must be passed to feltmath.sheet instead.", "note")
    if recount is not None:
        yield Heading("Independent recount", 2)
        yield from audit_blocks(recount, lambda wager: pricer.game.wagers[wager].name)
