"""Settles what one table is, from its numbers, and holds its headings and the user's flags to that."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from feltmath.errors import OptionError
from feltmath.returns.pricer import Pricer
from feltmath.returns.tables import ReturnTable
from feltmath.tools.labels.columns import CONTRIBUTION, PAY
from feltmath.tools.verify.findings import RowFound, TableFinding
from feltmath.tools.verify.grids import filled
from feltmath.tools.verify.headings import NEAR_LINES, Headings
from feltmath.tools.verify.identify import FREQUENCIES_ALONE, Identity, as_stated, causes_of, identify
from feltmath.tools.verify.marks import (
    DIFFERING,
    IGNORED,
    QUERIED,
    WORDS,
    Mark,
    Marks,
    boxes_of,
    flags_to_ignore,
    for_a_shell,
    query,
    tick,
)
from feltmath.tools.verify.names import Subject
from feltmath.tools.verify.tables import SubmittedTable

MAX_ROWS = 500


@dataclass(eq=False)
class Reviewed:
    """What became of a table. With no finding, it was passed over or is none of the game's."""

    table: SubmittedTable
    marks: Marks = field(default_factory=Marks)
    finding: TableFinding | None = None
    is_passed_over: bool = False
    rows_lacking: str = ""  # the outcomes that must have a row, in words
    may_be_an_excerpt: bool = False
    doubt: str = ""  # which its headings raise
    alike: list[ReturnTable] = field(default_factory=list)  # the exact tables that a measure beside it may be about
    scale: Fraction = Fraction(1)  # of its counts to ours

    @property
    def place(self) -> str:
        return self.table.first_box(self.table.rows[0]).entry.place


class TableReview:
    def __init__(self, table: SubmittedTable, headings: Headings, pricer: Pricer, is_the_only_table: bool) -> None:
        self.table, self.headings, self.is_the_only_table = table, headings, is_the_only_table
        self.pricer = pricer
        self.reviewed = Reviewed(table)
        self._take_its_options()
        titles = [table.titles[column] for column in table.own_columns or table.roles]
        self.titled = _subject_of_its_columns(table, titles)
        # A column that is headed "Table 2" may be the author's second, and not the game's.
        names_a_paytable = any(table.names.subject_of(title).paytable for title in titles)
        self._is_only_numbered = bool(table.own_columns) and not names_a_paytable
        paytable_above = None if table.own_columns else headings.subject.paytable
        self.subject = Subject(self.titled.wagers or headings.subject.wagers, self.titled.paytable or paytable_above)

    def _take_its_options(self) -> None:
        """Takes the strategy, the stake and the meters that are stated above the table."""
        for option in self.headings.options:
            try:
                self.pricer = as_stated(self.pricer, {option.name: self.headings.stated[option.name]})
                self.reviewed.marks.put(option.box, tick("the table below was checked with this"), option.span)
            except OptionError as error:
                unused = query(option.box, f"was not used: {error}", is_in_the_text=True)
                self.reviewed.marks.put(option.box, unused, option.span)

    def review(self, explains: bool) -> Reviewed:
        """Tries the tables that its headings name, and then all that were asked for.

        `explains` is whether to look for the cause of a difference.
        """
        options, subject = self.pricer.options, self.subject
        chosen = self.pricer.chosen()
        if len(self.table.rows) > MAX_ROWS:
            return self._query_it_whole(f"has more than the limit of {MAX_ROWS} rows", may_be_explained=False)
        named = [(wager, paytable) for wager, paytable in chosen if subject.may_be(wager.id, paytable)]
        if not self.is_the_only_table and not subject.may_be(options.wager, options.paytable) and self._is_near:
            # A heading is not enough to pass over a table whose figures are those of the wager that was asked for.
            is_another_wager = not subject.may_be(options.wager, None)
            if not is_another_wager or not self._is_an_attempt_at_one_that_was_asked_for():
                return self._pass_over()
        may_be_any_hand = not (options.wager or subject.wagers)
        as_named = identify(self.table, self.pricer, named, may_be_any_hand) if named else None
        if as_named and _agrees(as_named):
            return self._accept(as_named, explains)
        is_narrowed = len(named) < len(chosen) or not may_be_any_hand
        by_numbers = as_named
        if is_narrowed:
            by_numbers = identify(self.table, self.pricer, chosen, may_be_any_hand=not options.wager)
        assert by_numbers
        if not _agrees(by_numbers) and not self.is_the_only_table and self._is_one_that_was_not_asked_for():
            return self._pass_over()
        is_the_named_wager = subject.may_be(by_numbers.guess.wager, None)
        is_as_named = self._is_near and is_the_named_wager and not (self._is_only_numbered and _agrees(by_numbers))
        if as_named and as_named.comparison.is_this_table and is_as_named:
            return self._accept(as_named, explains)
        if not by_numbers.comparison.is_this_table:
            return self._query_it_whole("is none of this game's tables, or is laid out in a way that is not known")
        pays = [each for each in by_numbers.comparison.figures.values() if each.role == PAY]
        has_other_pays = not all(each.are_all_right for each in pays)
        if has_other_pays and not named and subject.paytable and not options.paytable:
            return self._query_it_whole(f"is titled paytable {subject.paytable}, which the rules do not have")
        self._hold_its_headings_to(by_numbers)
        return self._accept(by_numbers, explains)

    @property
    def _is_near(self) -> bool:
        """Says whether what names the table stands close enough to be sure that it does."""
        if self.subject.paytable:
            return bool(self.titled.paytable) or self.headings.since_the_paytable <= NEAR_LINES
        return bool(self.titled.wagers) or self.headings.since_the_wager <= NEAR_LINES

    def _is_an_attempt_at_one_that_was_asked_for(self) -> bool:
        asked = identify(self.table, self.pricer, self.pricer.chosen(), may_be_any_hand=False).comparison
        everything = self.pricer.with_options(wager=None, paytable=None)
        named = [(wager, paytable) for wager, paytable in everything.chosen() if self.subject.may_be(wager.id, None)]
        if not asked.is_this_table:
            return False
        return asked.merit > identify(self.table, everything, named, may_be_any_hand=False).comparison.merit

    def _is_one_that_was_not_asked_for(self) -> bool:
        everything = self.pricer.with_options(wager=None, paytable=None)
        asked = {(wager.id, paytable) for wager, paytable in self.pricer.chosen()}
        others = [(wager, paytable) for wager, paytable in everything.chosen() if (wager.id, paytable) not in asked]
        return bool(others) and _agrees(identify(self.table, everything, others, may_be_any_hand=True))

    def _hold_its_headings_to(self, identity: Identity) -> None:
        """The user's flags outweigh a heading, and so do the numbers where the heading is far above them."""
        options, subject, result = self.pricer.options, self.subject, identity.comparison.result
        flags = f"--wager {for_a_shell(result.wager.id)} --paytable {for_a_shell(result.paytable)}"
        if result.wager.id == FREQUENCIES_ALONE:
            return
        if not subject.may_be(result.wager.id, None):
            is_near = bool(self.titled.wagers) or self.headings.since_the_wager < NEAR_LINES / 2
            named = min(subject.wagers)
            is_outweighed = bool(options.wager) or not is_near
        elif subject.paytable and subject.paytable != result.paytable:
            # A table lettered A cannot be told to be the wrong one of a game's numbered tables.
            is_like_ours = any(subject.paytable[0].isdecimal() == own[0].isdecimal() for own in result.wager.paytables)
            has_no_pays = not identity.comparison.roles & {PAY, CONTRIBUTION} and len(identity.alike) > 1
            named = f"paytable {subject.paytable}"
            is_outweighed = bool(options.paytable) or has_no_pays or not is_like_ours
        else:
            return
        if is_outweighed:
            if self._is_near:
                identity.comparison.not_checked.append(f"its title, which names {named}")
            return
        note = (
            f"the table is titled {named}, but its figures are those of {result.wager.id}, paytable {result.paytable}"
        )
        sentence = f"{self.reviewed.place}: {note}; if that is what it is, say {flags}"
        mark = Mark(QUERIED, note, sentence, is_about_the_table=True)
        self.reviewed.marks.put(self.table.first_box(self.table.rows[0]), mark, WORDS)

    def _accept(self, identity: Identity, explains: bool) -> Reviewed:
        comparison, reviewed, table = identity.comparison, self.reviewed, self.table
        reviewed.marks.take_over(comparison.marks)
        reviewed.doubt = self.headings.doubt
        rows = [
            RowFound(filled([line.row[n] for n in table.roles]), line.label, line.match.outcomes, line.match.by)
            for line in comparison.lines
        ]
        finding = TableFinding(
            comparison.result,
            reviewed.place,
            list(table.boxes),
            rows,
            columns=comparison.columns,
            has_pays_alone=comparison.has_pays_alone,
            not_checked=comparison.not_checked,
        )
        reviewed.finding = finding
        if explains and (comparison.rows_lacking or comparison.marks.sentences(DIFFERING)):
            finding.causes = causes_of(identity.guess, lambda suspect: suspect.compared(table).agrees)
            if comparison.result.wager.stub and comparison.counts_give_the_exact_return:
                finding.causes.append("holds of equal value are chosen in another way: the return is exactly right")
        reviewed.rows_lacking = comparison.rows_lacking
        reviewed.scale = comparison.scale
        reviewed.may_be_an_excerpt = comparison.may_be_an_excerpt
        # How often the hands come does not say which side bet is meant, if any.
        shows_the_wager = comparison.roles & {PAY, CONTRIBUTION} or comparison.result.wager.streets
        if (shows_the_wager or self.subject.wagers) and identity.guess.wager != FREQUENCIES_ALONE:
            reviewed.alike = identity.alike
        self._mark_the_paytables_name(comparison.result)
        return reviewed

    def _mark_the_paytables_name(self, result: ReturnTable) -> None:
        line, paytable = self.headings.paytable_line, self.headings.subject.paytable
        if line and paytable and (paytable == result.paytable or self.pricer.options.paytable):
            for box in boxes_of(line):
                for span in self.table.names.spans_of_a_paytable(box.text, paytable):
                    self.reviewed.marks.put(box, tick() if paytable == result.paytable else Mark(IGNORED), span)

    def _pass_over(self) -> Reviewed:
        self.reviewed.is_passed_over = True
        boxes = list(self.table.boxes)
        if self.headings.paytable_line:
            boxes += boxes_of(self.headings.paytable_line)
        for box in boxes:
            self.reviewed.marks.put(box, Mark(IGNORED, "for another wager or paytable"))
        return self.reviewed

    def _query_it_whole(self, note: str, may_be_explained: bool = True) -> Reviewed:
        table = self.table
        columns = table.own_columns or table.roles
        boxes = [row[column] for row in [*table.grid.header, *table.every_row] for column in columns]
        advice = "--map and --column can say what its rows and columns are. " if may_be_explained else ""
        advice += f"To pass over it, say {flags_to_ignore(boxes)}"
        mark = Mark(QUERIED, f"its table {note}", f"{self.reviewed.place}: the table {note}. {advice}")
        if may_be_explained:
            titles = tuple(table.title(column) for column in columns if table.titles[column])
            mark = replace(mark, labels=tuple(filter(None, map(table.label, table.rows))), titles=titles)
        for box in boxes:
            if box.numbers:
                self.reviewed.marks.put(box, mark)
        return self.reviewed


def _subject_of_its_columns(table: SubmittedTable, own_titles: Sequence[str]) -> Subject:
    """Gives the wagers of the first title that names any, and all the paytables that its own titles name."""
    names = table.names
    paytables = {names.subject_of(title).paytable for title in own_titles}
    if table.own_columns:
        paytables |= {names.paytable_in_a_title(title) for title in own_titles}
    named = [names.subject_of(table.titles[column]).wagers for column in table.roles]
    wagers = next(filter(None, named), frozenset[str]())
    return Subject(wagers, " and ".join(sorted(filter(None, paytables))) or None)


def _agrees(identity: Identity) -> bool:
    return identity.comparison.agrees and identity.comparison.is_this_table
