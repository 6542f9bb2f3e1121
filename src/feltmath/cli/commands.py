"""The commands that calculate. Each loads only what it needs, so that the command starts quickly."""

import sys
from argparse import Namespace
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from feltmath.cli.output import DIFFERS, HOLDS, emit, show, show_report
from feltmath.cli.shared import game_of, pairs, pricer_of, selection
from feltmath.errors import OptionError
from feltmath.model.strategies import OPTIMAL
from feltmath.reports.analysis import count_document, stamped_analysis, summary_document
from feltmath.reports.document import Document, Text
from feltmath.returns.record import analysis_record, summary_record
from feltmath.rulefile.overrides import read_setting

if TYPE_CHECKING:
    from feltmath.tools.compare import Comparison

CSV_ROWS_AT_ONCE = 10_000


def analyze(options: Namespace) -> int:
    priced = pricer_of(options).price()
    if options.summary:
        show(options, lambda: summary_document(priced), lambda: summary_record(priced))
    else:
        show(options, lambda: stamped_analysis(priced, options.format), lambda: analysis_record(priced))
    return HOLDS


def compare(options: Namespace) -> int:
    from feltmath.tools.compare import compare

    return _show_a_comparison(options, lambda: compare(options.games, **selection(options)))


def sweep(options: Namespace) -> int:
    from feltmath.tools.compare import sweep

    values = [value for _, value in (read_setting(f"value={text}") for text in options.values)]
    return _show_a_comparison(options, lambda: sweep(game_of(options), options.key, values, **selection(options)))


def _show_a_comparison(options: Namespace, make: Callable[[], "Comparison"]) -> int:
    from feltmath.reports.writers.svg import check_the_name_of_a_chart

    if options.chart:
        check_the_name_of_a_chart(Path(options.chart))
    comparison = make()
    if options.chart:
        comparison.write_chart(options.chart)
    show_report(options, comparison)
    return HOLDS


def hand(options: Namespace) -> int:
    from feltmath.tools.hand.public import hand

    known: dict[str, Any] = {name: getattr(options, name) or () for name in ("upcard", "board", "bets", "dealer")}
    show_report(options, hand(game_of(options), " ".join(options.cards), **known, **selection(options)))
    return HOLDS


def count(options: Namespace) -> int:
    from feltmath.counting import census

    ace_low = not options.ace_high_only
    counts = census.count(options.cards, options.ranking, ace_low=ace_low, threads=options.threads, progress=True)
    record = {
        "cards": options.cards,
        "ranking": options.ranking,
        "total": str(sum(counts.values())),
        "counts": {category: str(hands) for category, hands in counts.items()},
    }
    show(options, lambda: count_document(counts, options.cards, options.ranking), lambda: record)
    return HOLDS


def sheet(options: Namespace) -> int:
    from feltmath.tools.sheet import Extras, write_sheet

    details = {name: getattr(options, name) for name in ("author", "client", "revision", "date")}
    extras = Extras(options.paper, options.audit, options.protection)
    paths, recount = write_sheet(pricer_of(options), options.out, details, extras)
    names = [str(path) for path in paths]
    show(options, lambda: Document("Math sheet written", [Text("\n".join(names), "code")]), lambda: {"files": names})
    return HOLDS if recount is None or recount.holds else DIFFERS


def deals(options: Namespace) -> int:
    from feltmath.tools.settlement.deals_file import deals_document, write_deals

    keywords = {"deals": options.deals, "seed": options.seed, "sweep": not options.no_sweep} | selection(options)
    coverage = write_deals(game_of(options), options.out, **keywords)
    show(options, lambda: deals_document(coverage, options.out), lambda: {"file": options.out, **coverage.as_dict()})
    return HOLDS


def risk(options: Namespace) -> int:
    from feltmath.reports.writers.svg import check_the_name_of_a_chart, write_chart
    from feltmath.tools.risk import figures_for, risk_record
    from feltmath.tools.risk.report import risk_chart, risk_document

    if options.chart:
        check_the_name_of_a_chart(Path(options.chart))
    # The largest payout is over all the wagers, so the pricer must have them all.
    pricer = pricer_of(Namespace(**vars(options) | {"wager": None, "paytable": None}))
    bets = pairs("bet", options.bet, bare=True) or None
    figures = figures_for(
        pricer, options.wager, options.paytable, options.rounds, options.bankroll, options.confidence, bets
    )
    if options.chart:
        write_chart(risk_chart(figures), Path(options.chart))
    show(options, lambda: risk_document(figures), lambda: risk_record(figures))
    return HOLDS


def protection(options: Namespace) -> int:
    from feltmath.tools.protection import study_protection
    from feltmath.tools.protection.report import protection_document

    found = study_protection(pricer_of(options), options.seats, options.seed, options.error)
    show(options, lambda: protection_document(found), found.as_dict)
    return HOLDS


def strategy(options: Namespace) -> int:
    from feltmath.reports.writers.csv import csv_text
    from feltmath.tools.charts import main_table, strategy_warnings
    from feltmath.tools.charts.export import decision_rows
    from feltmath.tools.charts.public import strategy

    if options.format == "csv":
        pricer = pricer_of(options)
        for warning in strategy_warnings(pricer):  # on stdout they would spoil the CSV
            print(f"feltmath: warning: {warning}", file=sys.stderr)
        _, paytable = main_table(pricer)
        rows = decision_rows(pricer.playing(OPTIMAL).solution(paytable))
        while text := csv_text(islice(rows, CSV_ROWS_AT_ONCE)):
            emit(text.encode())
    else:
        show_report(options, strategy(game_of(options), **selection(options)))
    return HOLDS


def design(options: Namespace) -> int:
    from feltmath.tools.design import design
    from feltmath.tools.design.report import design_document

    if options.pick is not None and not options.write:
        raise OptionError("--pick chooses what --write writes, and there is no --write")
    pick = 1 if options.pick is None else options.pick
    # A row that is fixed without a pay is held at its present one, which the library writes as None.
    held = pairs("fix", [text if "=" in text else f"{text}=" for text in options.fix or ()])
    fixed = {row: pay or None for row, pay in held.items()}
    search = {name: getattr(options, name) for name in ("max_deviation", "step", "any_order", "vary", "limit")}
    bounds = pairs("bound", options.bound)
    found = design(game_of(options), target=options.target, fix=fixed, bounds=bounds, **search, **selection(options))
    if options.write and found.paytables:
        found.write(options.write, pick)
    show(options, lambda: design_document(found, options.write, pick), found.as_dict)
    return HOLDS if found.paytables else DIFFERS
