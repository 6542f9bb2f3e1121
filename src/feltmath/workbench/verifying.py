"""The job of the Verify page. The user's answers become a hints file, and the verdict is reached from that file."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import tomli_w

from feltmath.documents.cells import Entry
from feltmath.files import as_json
from feltmath.model.game import Game
from feltmath.reports.document import Block, Text
from feltmath.reports.figures import capital
from feltmath.reports.lists import listed
from feltmath.tools.labels.columns import IGNORE, PAY_FOR_ONE, ROLES
from feltmath.tools.verify import verify
from feltmath.tools.verify.marks import DIFFERING, QUERIED, Box, Marked, boxes_of, for_a_shell
from feltmath.tools.verify.report import headline, table_title
from feltmath.tools.verify.verification import AGREES, DIFFERS, NOT_SETTLED, NotSettled, Verification
from feltmath.tools.verify.working_paper import marked_copy, marked_page
from feltmath.workbench.designing import as_html
from feltmath.workbench.drafts import draft_of, files_in, for_the_page
from feltmath.workbench.running import Answer, Refused, Run

MAX_QUERIES_SHOWN = 100
MAX_QUOTED = 160  # characters
MAX_EXPLAINED = 30  # labels or titles in one query
RESULTS = ("lose", "push", "fold", "dealer does not qualify", "all other", "total")
MEASURES = ("house edge", "element of risk", "return", "expected value", "standard deviation", "variance", "hit rate")


def verdict(run: Run) -> Answer:
    draft = draft_of(run)
    game, submitted = draft.game(), files_in(run, "submission")
    if len(submitted) != 1:
        raise Refused("Give one document to verify.")
    (name,) = submitted
    stem = Path(name).stem
    hints_name = f"{stem}-hints.toml"
    hints = tomli_w.dumps({key: value for key, value in run.get("hints", dict, {}).items() if value}).encode()
    with run.counting():
        try:
            found = verify(game, name, hints=hints_name, files={**submitted, hints_name: hints})
        except NotSettled as error:
            found = error.verdict
        blocks, record, paper = list(_findings(found)), found.as_dict(), marked_page(found)
    queries = [] if found.contents.format == "json" else list(_queries(found))
    command = ["feltmath", "verify", _typed(draft.built_in or draft.name), _typed(name), "--hints", _typed(hints_name)]
    return as_html(blocks) | {
        "state": AGREES if found.holds else DIFFERS if found.differences else NOT_SETTLED,
        "headline": headline(found),
        "marked": marked_copy(found),
        "queries": queries[:MAX_QUERIES_SHOWN],
        "queries_not_shown": len(queries[MAX_QUERIES_SHOWN:]),
        "places_in_the_text": [place for each in queries if each["is_in_the_text"] for place in each["places"]],
        "meanings": _meanings(game, found),
        "roles": [role for role in (*ROLES, PAY_FOR_ONE) if role != IGNORE],
        "command": " ".join(command),
        "files": {
            "paper": for_the_page(f"{stem}-verdict.html", paper.encode()),
            "json": for_the_page(f"{stem}-verdict.json", as_json(record).encode()),
            "hints": for_the_page(hints_name, hints),
        },
    }


def _typed(name: str) -> str:
    """Gives a file's name as it is typed in a command, where it must not look like a flag."""
    if name.startswith("-"):
        return for_a_shell(f"./{name}")
    return name if re.fullmatch(r"[\w.-]+", name) else for_a_shell(name)


def _findings(found: Verification) -> Iterator[Block]:
    yield Text(f"{found.summary}.")
    yield from listed("Differences", found.differences)
    yield from listed("Likely cause", [f"{cause} ({each.place})" for each in found.findings for cause in each.causes])
    if found.contents.format == "json":  # hints do not apply to it
        yield from listed("Queries", found.queries_that_stop_it)
    tables = [
        f"{table_title(each)}, at {each.place}: {found.state_of(found.marks.on(each.boxes))}"
        + (". It gives only pays, so only those were checked." if each.has_pays_alone else "")
        for each in found.findings
    ]
    yield from listed("Tables", tables)
    yield from listed("Not checked", found.all_that_was_not_checked)
    yield from (Text(f"Warning: {warning}", "warning") for warning in found.warnings)


def _queries(found: Verification) -> Iterator[Answer]:
    """Gives one for each sentence that the command line would print, with those about tables first."""
    alike: dict[str, list[Marked]] = {}
    for marked in found.marks:
        if marked.mark.state == QUERIED:
            alike.setdefault(marked.mark.sentence, []).append(marked)
    crossed = {marked.box for marked in found.marks if marked.mark.state == DIFFERING}
    lines = {entry: index for index, entry in enumerate(found.contents.entries)}
    for same in sorted(alike.values(), key=lambda same: same[0].mark.is_in_the_text):
        box, _, mark = same[0]
        boxes = list(dict.fromkeys(each.box for each in same))
        if mark.is_about_the_table:
            table = next(each for each in found.findings if box in each.boxes)
            boxes = [own for own in table.boxes if own.text]
        # To pass over a cell hides all that is in it, so one with a cross is never offered.
        can_be_passed_over = crossed.isdisjoint(boxes) and not box.is_ignored
        yield {
            "line": lines[box.entry],
            "place": box.entry.place,
            "quote": _quote(box.entry),
            "note": _as_a_sentence(mark.note),
            "is_in_the_text": mark.is_in_the_text,
            "is_about_the_table": mark.is_about_the_table,
            "places": _places(boxes, bool(mark.labels) and not mark.titles) if can_be_passed_over else [],
            "labels": list(dict.fromkeys(mark.labels or ([] if mark.titles else _label_before(box))))[:MAX_EXPLAINED],
            "titles": list(dict.fromkeys(mark.titles))[:MAX_EXPLAINED],
            "suggestion": mark.suggestion,
        }


def _as_a_sentence(note: str) -> str:
    """A mark's note is written to follow the figure that it is about."""
    if note.startswith(("its ", "most ", "no ", "the ")):
        return f"{capital(note)}."
    return f"It is {note}." if note.startswith("in ") else f"It {note}."


def _quote(entry: Entry) -> str:
    text = " | ".join(box.text for box in boxes_of(entry))
    return text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}..."


def _places(boxes: Sequence[Box], is_a_row: bool) -> list[str]:
    """A row's label goes with its figures, or it would be left as a row that has none."""
    labels = [own for own in boxes_of(boxes[0].entry) if not own.numbers] if is_a_row else []
    return list(dict.fromkeys(box.reference for box in [*labels, *boxes]))


def _label_before(box: Box) -> list[str]:
    """Finds words that may be a measure's name, as in "Hausvorteil: 2,32 %"."""
    first = boxes_of(box.entry)[0] if box.entry.columns else box
    if first != box and box.is_a_figure and not first.numbers:
        return [first.text.rstrip(": ")]
    return re.findall(r"^([^\d:=]{1,60}?) ?[:=] ?\S*\d", box.text)


def _meanings(game: Game, found: Verification) -> dict[str, list[str]]:
    hands = [row for wager in game.wagers.values() for table in wager.paytables.values() for row in table.rows.names]
    hands += [each.name for wager in game.wagers.values() for each in reversed(wager.hand.ranking.categories)]
    outcomes = [row.outcome for each in found.findings for row in each.result.rows if row.outcome not in hands]
    groups = {"Hands": hands, "Results": [*RESULTS, *outcomes], "Measures": list(MEASURES)}
    return {title: list(dict.fromkeys(names)) for title, names in groups.items()}
