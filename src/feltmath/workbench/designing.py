"""The jobs of the Design page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from feltmath.errors import FeltmathError
from feltmath.model.game import Game, Wager
from feltmath.reports.analysis import result_blocks, summary_document
from feltmath.reports.document import Block, Cell, Document, Table, Text
from feltmath.reports.figures import capital, decimal, percent, points
from feltmath.reports.prose import inherited_rows
from feltmath.reports.return_table import assumption_notes
from feltmath.reports.summary import caveats_of
from feltmath.reports.writers.html import fragment
from feltmath.returns.pricer import Pricer, pricer_for
from feltmath.returns.tables import ReturnTable
from feltmath.tools.charts.public import strategy as chart_the_strategy
from feltmath.workbench.drafts import (
    draft_of,
    files_in,
    first_draft_of,
    for_the_page,
    of_a_built_in_game,
    of_some_files,
)
from feltmath.workbench.pay_grid import grid_of
from feltmath.workbench.running import Answer, Run

CONFIDENCE = 0.95


def open_a_game(run: Run) -> Answer:
    name = run.get("built_in", str)
    draft = of_a_built_in_game(name) if name else of_some_files(files_in(run, "files"))
    return {"name": draft.name, "text": draft.text, "built_in": draft.built_in, "files_needed": list(draft.files)}


def chosen_table(run: Run, game: Game) -> tuple[Wager, str]:
    """Gives the table that the page shows, or the first if an edit has removed that one."""
    wager = game.wagers.get(run.get("wager", str)) or next(iter(game.wagers.values()))
    paytable = run.get("paytable", str)
    return wager, paytable if paytable in wager.paytables else next(iter(wager.paytables))


def _pricer(game: Game) -> Pricer:
    return pricer_for(game, threads=None, progress=False)


def as_html(blocks: Iterable[Block]) -> Answer:
    return {"html": fragment(Document("", list(blocks)).in_one_medium(is_a_workbook=False).blocks)}


def edit(run: Run) -> Answer:
    """Reads the rules and counts nothing, so that the grid is there at once however long the figures take."""
    draft = draft_of(run)
    game = draft.game()
    wager, paytable = chosen_table(run, game)
    return {
        "text": draft.text,
        "wagers": [[each.id, each.name] for each in game.wagers.values()],
        "paytables": list(wager.paytables),
        "wager": wager.id,
        "paytable": paytable,
        "grid": grid_of(game, wager, paytable),
    }


def figures(run: Run) -> Answer:
    game = draft_of(run).game()
    wager, paytable = chosen_table(run, game)
    with run.counting():
        blocks = _beside(_pricer(game).table(wager, paytable), _at_the_start(run, wager.id, paytable))
    return as_html(blocks)


def _at_the_start(run: Run, wager_id: str, paytable: str) -> ReturnTable | None:
    """Gives None if the rules that were opened had a mistake, or had no such table."""
    try:
        game = first_draft_of(run).game()
        ((wager, _),) = game.tables(wager_id, paytable)
        return _pricer(game).table(wager, paytable)
    except FeltmathError:
        return None


def _measures(result: ReturnTable) -> dict[str, Fraction]:
    when = " in the long run" if result.progressive else ""
    measures = {f"Return{when}": result.long_run, f"House edge{when}": 1 - result.long_run}
    if result.actions:
        measures["Element of risk"] = result.element_of_risk
    return measures | {"Hit rate": result.hit_rate}


def _beside(now: ReturnTable, first: ReturnTable | None) -> Sequence[Block]:
    earlier = _measures(first) if first else {}
    rows: list[list[Cell]] = [
        [
            name,
            percent(share),
            *([percent(earlier[name]), points(share - earlier[name])] if name in earlier else ["", ""]),
        ]
        for name, share in _measures(now).items()
    ]
    deviation = now.typical.standard_deviation
    rows.append(["Standard deviation", decimal(deviation, 4), "", ""])
    if first:
        change = decimal(deviation - first.typical.standard_deviation, 4)
        signed = replace(change, text=change.text if change.text.startswith("-") else f"+{change.text}")
        rows[-1][2:] = [decimal(first.typical.standard_deviation, 4), signed]
    played = ", under optimal play" if now.strategy else ""
    notes = [f"Per unit of the {now.wager.unit}{played}. A change in a percentage is in points."]
    notes += map(capital, [*assumption_notes(now), *caveats_of(now), *inherited_rows(now.wager)])
    return [
        Table(["Measure", "Now", "At the start", "Change"], rows),
        *(Text(f"Warning: {warning}", "warning") for warning in now.warnings),
        Text(" ".join(notes), "note"),
    ]


def tables(run: Run) -> Answer:
    game = draft_of(run).game()
    with run.counting():
        blocks = list(result_blocks(_pricer(game).table(*chosen_table(run, game))))
    return as_html(blocks[1:])  # the page has its own heading


def all_wagers(run: Run) -> Answer:
    game = draft_of(run).game()
    with run.counting():
        document = summary_document(_pricer(game).price())
    return as_html(document.blocks)


def strategy(run: Run) -> Answer:
    game = draft_of(run).game()
    if not game.main:
        return as_html([Text("This game has no decisions.")])
    wager, paytable = chosen_table(run, game)
    with run.counting():
        document = chart_the_strategy(game, game.main.id, paytable if wager is game.main else None).document()
    return as_html([Text(f"{document.title}.", "note"), *document.blocks])


def spread(run: Run) -> Answer:
    from feltmath.tools.risk import figures_for
    from feltmath.tools.risk.report import risk_chart, risk_document

    game = draft_of(run).game()
    wager, paytable = chosen_table(run, game)
    stakes = {wager.id: wager.stake or 1}
    with run.counting():
        found = figures_for(_pricer(game), wager.id, paytable, run.get("rounds", str, "1000"), None, CONFIDENCE, stakes)
        blocks = [risk_chart(found), *risk_document(found).blocks]
    return as_html(blocks)


def rule_file(run: Run) -> Answer:
    draft = draft_of(run)
    return {"file": for_the_page(draft.name, draft.text.encode(errors="replace"))}


def sheet(run: Run) -> Answer:
    from feltmath.tools.sheet import DETAILS, FORMATS, Extras, file_name, sheet_document, sheet_file

    game = draft_of(run).game()
    details = {name: run.get(name, str) for name in DETAILS}
    with run.counting():
        made = sheet_document(_pricer(game), details, Extras(run.get("paper", str, "a4"), None, False))
    name, wanted = file_name(game.name), run.get("format", str)
    if wanted in FORMATS:
        return {"file": for_the_page(f"{name}.{wanted}", sheet_file(made, wanted))}
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for suffix in FORMATS:
            run.report(f"writing the {suffix} file")
            archive.writestr(f"{name}.{suffix}", sheet_file(made, suffix))
    return {"file": for_the_page(f"{name}.zip", packed.getvalue())}
