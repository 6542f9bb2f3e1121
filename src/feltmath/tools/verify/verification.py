"""The verdict on a submitted file. It follows from the marks on its numbers, and from nothing else."""

from dataclasses import dataclass
from functools import cached_property

from feltmath.documents.cells import Contents
from feltmath.errors import FileError
from feltmath.returns.record import Record
from feltmath.returns.tables import ReturnTable
from feltmath.tools.verdict import Verdict
from feltmath.tools.verify.findings import TableFinding
from feltmath.tools.verify.marks import CHECKED, DIFFERING, QUERIED, WORDS, Marked, Marks

MAX_QUERIES_NAMED = 12
AGREES, DIFFERS, NOT_SETTLED = "agrees", "differs", "not settled"


@dataclass(frozen=True)
class Verification(Verdict):
    game: str
    rules_sha256: str
    file_name: str
    sha256: str  # of the file
    contents: Contents
    marks: Marks  # one for every number, in the file's order
    findings: list[TableFinding]
    skipped: list[str]
    tables_only: bool
    hints: list[str]  # what the user said of the file, in words

    @property
    def all_that_was_not_checked(self) -> list[str]:
        of_the_tables = (f"in the table at {each.place}, {text}" for each in self.findings for text in each.not_checked)
        return [*self.skipped, *of_the_tables]

    @cached_property
    def differences(self) -> list[str]:
        return self.marks.sentences(DIFFERING)

    @cached_property
    def queries_about_tables(self) -> list[str]:
        return self.marks.sentences(QUERIED)

    @cached_property
    def queries_about_the_text(self) -> list[str]:
        return self.marks.sentences(QUERIED, is_in_the_text=True)

    @property
    def queries_that_stop_it(self) -> list[str]:
        if self.tables_only:
            return self.queries_about_tables
        return self.queries_about_tables + self.queries_about_the_text

    @property
    def holds(self) -> bool:
        return not (self.differences or self.queries_that_stop_it)

    @property
    def tables_tested(self) -> list[ReturnTable]:
        return [each.result for each in self.findings]

    def state_of(self, marks: Marks) -> str:
        if marks.sentences(DIFFERING):
            return DIFFERS
        return NOT_SETTLED if marks.has_a_fault else AGREES

    @property
    def summary(self) -> str:
        """Sums it up, as in "3 tables agree (343 figures); 2 figures in the text need your eye"."""
        states = [self.state_of(self.marks.on(each.boxes)) for each in self.findings]
        counts = self.marks.counts
        parts = []
        if counts[DIFFERING]:
            parts.append(_counted(counts[DIFFERING], "figure differs", "figures differ"))
        elif self.differences:
            parts.append(_counted(len(self.differences), "table lacks a row", "tables lack a row"))
        if AGREES in states:
            parts.append(_counted(states.count(AGREES), "table agrees", "tables agree"))
        if set(states) == {AGREES}:
            parts[-1] += f" ({_counted(counts[CHECKED], 'figure', 'figures')})"
        else:
            parts.append(_counted(counts[CHECKED], "figure is right", "figures are right"))
        if about_tables := len(self.queries_about_tables):
            parts.append(_counted(about_tables, "query about a table needs", "queries about tables need") + " your eye")
        if in_the_text := sum(each.mark.state == QUERIED and each.mark.is_in_the_text for each in self.marks):
            parts.append(_counted(in_the_text, "figure in the text needs", "figures in the text need") + " your eye")
        return "; ".join(parts)

    def _details(self) -> Record:
        return {
            "game": self.game,
            "summary": self.summary,
            "tables_only": self.tables_only,
            "file": {"name": self.file_name, "sha256": self.sha256},
            "hints": self.hints,
            "tables": list(map(self._table_record, self.findings)),
            "numbers": self.marks.counts,
            "queries": self.queries_about_tables + self.queries_about_the_text,
            "not_checked": self.skipped + self.queries_about_tables + self.queries_about_the_text,
            "marks": [_mark_record(each) for each in self.marks if each.span != WORDS],
            "remarks": [_mark_record(each) for each in self.marks if each.span == WORDS],
        }

    def _table_record(self, finding: TableFinding) -> Record:
        result, marks = finding.result, self.marks.on(finding.boxes)
        rows = [
            {
                "row": row.boxes[0].entry.number,
                "label": row.label,
                "outcomes": row.outcomes,
                "matched_by": row.matched_by,
            }
            for row in finding.rows
        ]
        return {
            "wager": result.wager.id,
            "paytable": result.paytable,
            "strategy": result.strategy,
            "holds": self.state_of(marks) == AGREES,
            "place": finding.place,
            "pays_only": finding.has_pays_alone,
            "expected_value": str(result.expected_value),
            "return": float(result.long_run),
            "columns": finding.columns,
            "rows": rows,
            "differences": marks.sentences(DIFFERING),
            "causes": finding.causes,
            "not_checked": finding.not_checked,
        }


class NotSettled(FileError):
    """No difference was found, but a query is open. The marks are in `verdict`."""

    def __init__(self, place: str, verdict: Verification) -> None:
        queries = verdict.queries_that_stop_it
        listed = queries[:MAX_QUERIES_NAMED]
        if len(queries) > MAX_QUERIES_NAMED:
            listed.append(f"and {len(queries) - MAX_QUERIES_NAMED} more")
        advice = "" if verdict.queries_about_tables else "\nTo judge the tables alone, give --tables-only."
        super().__init__(f"{place}: {verdict.summary}:" + "".join(f"\n- {text}" for text in listed) + advice)
        self.verdict = verdict


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"


def _mark_record(marked: Marked) -> Record:
    box, mark = marked.box, marked.mark
    record: Record = {"place": box.entry.place, "cell": box.reference, "text": marked.text, "mark": mark.state}
    if mark.note:
        record["note"] = mark.note
    if mark.state == QUERIED:
        record["in_the_text"] = mark.is_in_the_text
    return record
