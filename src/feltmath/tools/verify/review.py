"""Goes through a whole document, and gives every number in it a mark."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise

from feltmath.documents.cells import Contents, Entry, Picture, Unusable
from feltmath.documents.numerals import read_numeral
from feltmath.documents.spacing import words_and_figures
from feltmath.errors import FileError, OptionError
from feltmath.model.rankings import squashed
from feltmath.returns.pricer import Pricer
from feltmath.tools.verify.findings import TableFinding
from feltmath.tools.verify.grids import Grid, grids_in, may_be_one_table
from feltmath.tools.verify.headings import Headings, headings_in, is_a_heading
from feltmath.tools.verify.hints import Hints
from feltmath.tools.verify.marks import (
    DIFFERING,
    IGNORED,
    QUERIED,
    WORDS,
    Box,
    Mark,
    Marks,
    boxes_of,
    flags_to_ignore,
    query,
)
from feltmath.tools.verify.measures import MAIN_MEASURES, main_measures, measure_named
from feltmath.tools.verify.names import Names
from feltmath.tools.verify.no_claims import mark_what_is_no_claim
from feltmath.tools.verify.statement_review import StatementReview
from feltmath.tools.verify.statements import statements_in_a_grid, statements_in_a_sentence
from feltmath.tools.verify.table_review import Reviewed, TableReview
from feltmath.tools.verify.tables import MIN_TELLING_COUNT, tables_in

MAX_TABLES = 1000
MAX_TABLES_SUGGESTED = 20
TITLES_OF_PAYS = ("pay", "pays", "payout", "payouts", "payoff", "prize", "award", "combinations")
_NUMBER = r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|[a-z]{3,5}ty|hundred|thousand)"
FIGURE_IN_WORDS = re.compile(rf"(?i)\b{_NUMBER}[ -](?:(?:to|for)[ -]one|per ?cent|decks|packs)\b|\bone in {_NUMBER}\b")


class Review:
    """The marks and the findings for one document, all of which are made as it is built."""

    def __init__(
        self, pricer: Pricer, contents: Contents, hints: Hints, ignored: Collection[Box], explains: bool
    ) -> None:
        """`explains` is whether to look for the cause of a table that differs."""
        self.pricer, self.contents, self.ignored = pricer, contents, ignored
        self.names = Names(pricer.game, hints)
        self.marks = Marks()
        self.summarised: set[Box] = set()  # the cells of grids in which a measure is stated
        self.hints = hints
        self.cuts_passed_over: list[str] = []  # from one of feltmath's own reports
        self._exact_counts = cache(self._count_everything)
        grids = [grid for flow in contents.flows for grid in grids_in(flow, self.names, ignored)]
        by_grid = {
            grid: list(tables_in(grid, self.names, lambda count: count in self._exact_counts())) for grid in grids
        }
        tables = [table for own in by_grid.values() for table in own]
        if len(tables) > MAX_TABLES:
            raise FileError(f"has more than the limit of {MAX_TABLES:,} tables")
        self._in_tables = {box for table in tables for box in table.boxes}
        self._headings: dict[Entry, Headings] = {}
        entries_in_tables = {box.entry for box in self._in_tables}
        for flow in contents.flows:
            self._headings |= headings_in(flow, entries_in_tables, self.names, ignored)
        self.tables: list[Reviewed] = []
        for table in pricer.workers.each(tables, "checking the tables"):
            headings = self._headings[table.rows[0][0].entry]
            review = TableReview(table, headings, pricer, is_the_only_table=len(tables) == 1)
            self.tables.append(review.review(explains))
        self._take_the_tables_marks()
        self._other_grids = [grid for grid, own in by_grid.items() if not own]
        self._judge_the_statements()
        self._query_other_games()
        self._mark_the_rest()
        self.marks.count_queries_with_the_tables(self._boxes_of_the_tables())

    @property
    def findings(self) -> list[TableFinding]:
        return [each.finding for each in self.tables if each.finding]

    @property
    def skipped(self) -> list[str]:
        passed_over = (each.place for each in self.tables if each.is_passed_over)
        return [
            *(f"{part.words}, which is hidden" for part in self.contents.hidden),
            *(f"{place}, as asked" for place in self.hints.ignore),
            *self.cuts_passed_over,
            *(f"the table at {place}, which is for another wager or paytable" for place in dict.fromkeys(passed_over)),
        ]

    def _boxes_of_the_tables(self) -> Iterator[Box]:
        """Yields the cells of the tables' rows, and the notes that a web page has within the same table."""
        tables = [each.table for each in self.tables]
        parts = {table.rows[0][0].entry.part for table in tables}
        for table in tables:
            yield from (row[column] for row in table.every_row for column in table.roles)
        for box in self._boxes():
            if box.entry.part.is_a_table and box.entry.part in parts and box not in self._in_tables:
                yield box

    def _count_everything(self) -> set[int]:
        counts: set[int] = set()
        for wager, paytable in self.pricer.game.tables():
            with suppress(OptionError):  # a pay in money, with no stake
                counts.update(row.count for row in self.pricer.without_cap_study(wager, paytable).rows)
        return counts

    def _take_the_tables_marks(self) -> None:
        """A table is not surely wrong if more of it may stand elsewhere."""
        neighbours = pairwise(dict.fromkeys(each.table.grid for each in self.tables))
        fragments = {grid for pair in neighbours if may_be_one_table(*pair) for grid in pair}
        has_doubts = any(not (each.finding or each.is_passed_over) for each in self.tables)
        for each in self.tables:
            if each.rows_lacking:
                note = f"the table has {each.rows_lacking}"
                state = QUERIED if each.may_be_an_excerpt else DIFFERING
                mark = Mark(state, note, f"{each.place}: {note}", is_about_the_table=True)
                each.marks.put(each.table.first_box(each.table.rows[0]), mark, WORDS)
            if each.table.grid in fragments or (each.rows_lacking and has_doubts):
                each.marks.turn_crosses_into_queries("unless more of the table stands elsewhere")
            elif each.doubt:
                each.marks.turn_crosses_into_queries(each.doubt)
            self.marks.take_over(each.marks)

    def _judge_the_statements(self) -> None:
        review = StatementReview(self.pricer, self.tables, self._headings)
        for grid in self._other_grids:
            statements = list(statements_in_a_grid(grid, self.names))
            for statement in statements:
                review.judge(statement, self.marks)
                self.summarised.add(statement.box)
            self._query_the_rest_of_a_summary(grid, {each.box.column for each in statements if each.is_in_a_table})
        for box in self._boxes():
            if self.marks.unmarked(box):
                for statement in statements_in_a_sentence(box, self.names):
                    review.judge(statement, self.marks)

    def _query_the_rest_of_a_summary(self, grid: Grid, columns_read: Collection[int]) -> None:
        """A row whose wager is not known is a doubt about a table, and no mere text."""
        lists_wagers = grid.title(0).casefold() in ("wager", "bet", "side bet", "paytable", "pay table")
        for column in range(grid.width):
            measure = measure_named(grid.title(column), self.names)
            if measure and measure.name in MAIN_MEASURES and (column in columns_read or lists_wagers):
                for box in (row[column] for row in grid.rows if row[column].is_a_figure):
                    self.marks.put_on_the_rest(box, query(box, "is for a wager or a paytable that is not known"))

    def _query_other_games(self) -> None:
        """Queries each heading, cell of a table and name of a sheet that names another game."""
        titles = [(box, box.text) for box in self._boxes() if is_a_heading(box.entry) or box in self._in_tables]
        # A sheet's name has no cell, so its query stands on the sheet's first.
        firsts = {box.entry.part: box for box in reversed(list(self._boxes())) if box.entry.part.is_a_sheet}
        titles += [(box, part.name) for part, box in firsts.items()]
        for box, text in titles:
            if game := self.names.another_game_in(text):
                self.marks.put(box, query(box, f"names another game, {game}"), WORDS)

    def _mark_the_rest(self) -> None:
        for box in self.ignored:
            self.marks.clear(box)
            self.marks.put(box, Mark(IGNORED, "as asked"))
        for entry in self.contents.entries:
            mark_what_is_no_claim(entry, self.names, self.marks)
        for grid in self._other_grids:
            self._query_a_grid(grid)
        self._query_the_lines()

    def _query_the_lines(self) -> None:
        """Queries every number that still has no mark, and every figure that is spelt in words."""
        follows_a_label = False
        for entry in self.contents.entries:
            # A table that was not found as one may have a line for each row, or even for each cell.
            is_a_row = self._is_a_stray_row(entry)
            is_a_cell = follows_a_label and all(box.is_a_figure for box in boxes_of(entry))
            follows_a_label = is_a_cell or (not entry.in_the_margin and self.names.is_a_label(entry.text))
            for box in boxes_of(entry):
                if self.marks.unmarked(box):
                    is_a_tables_figure = box in self._in_tables and box.is_a_figure
                    self._query(box, may_be_in_a_table=is_a_row or is_a_cell or is_a_tables_figure)
                elif box not in self._in_tables and box not in self.ignored and FIGURE_IN_WORDS.search(box.text):
                    self.marks.put(box, query(box, "has a figure in words", is_in_the_text=True), WORDS)

    def _is_a_stray_row(self, entry: Entry) -> bool:
        """Says whether a line of text is a known label with figures after it."""
        if len(entry.columns) != 1 or entry.text.endswith("."):
            return False
        cells = words_and_figures(entry.text)
        return self.names.is_a_label(cells[0] if cells else "")

    def _query_a_grid(self, grid: Grid) -> None:
        """Queries a grid that is no return table, such as a chart. It counts with the text unless it may give pays."""
        boxes = [box for row in [*grid.header, *grid.rows] for box in row if not isinstance(box.cell, Unusable)]
        left = [box for box in boxes if self.marks.unmarked(box)]
        if len({box.entry for box in left}) > 1:
            numbers = sum(len(self.marks.unmarked(box)) for box in left)
            what = f"{left[0].entry.place} to {left[-1].entry.number}: {numbers:,} numbers are in no return table"
            sentence = f"{what}; to pass over them, say {flags_to_ignore(left)}"
            is_in_the_text = not self._may_give_pays(grid)
            labels = tuple(row[0].text for row in grid.rows if row[0].text and not row[0].is_a_figure)
            titles = tuple(filter(None, map(grid.title, range(grid.width))))
            mark = Mark(QUERIED, "in no return table", sentence, is_in_the_text, labels, titles)
            for box in left:
                self.marks.put_on_the_rest(box, mark)

    def _may_give_pays(self, grid: Grid) -> bool:
        """Says whether a column's title, its odds or its counts suggest a table whose labels are not known."""
        for column in range(grid.width):
            numerals = [read_numeral(row[column].cell, ".") for row in grid.rows]
            figures = [each for each in numerals if each]
            is_titled = squashed(grid.title(column)) in TITLES_OF_PAYS
            counts = {int(each.value) for each in figures if not each.form and each.value >= MIN_TELLING_COUNT}
            are_odds = 2 * sum(each.is_odds for each in figures) > len(numerals)
            if len(figures) > 1 and (is_titled or are_odds or (len(counts) > 1 and counts <= self._exact_counts())):
                return True
        return False

    def _query(self, box: Box, may_be_in_a_table: bool) -> None:
        if isinstance(box.cell, Unusable):
            self.marks.put(box, query(box, "", is_in_the_text=isinstance(box.cell, Picture)))
        elif may_be_in_a_table:
            self.marks.put_on_the_rest(box, query(box, "looks like a part of a table, but could not be placed in one"))
        else:
            line = query(box, "has figures that were not checked", is_in_the_text=True)
            for start, end in self.marks.unmarked(box):
                note = "in running text, so not checked" + self._what_it_equals(box.text[start:end])
                self.marks.put(box, Mark(QUERIED, note, line.sentence, is_in_the_text=True), (start, end))

    @cached_property
    def _main_figures(self) -> list[tuple[str, Fraction]]:
        results = [
            each.result
            for each in self.findings[:MAX_TABLES_SUGGESTED]
            if each.result.wager.id in self.pricer.game.wagers
        ]
        return [
            (f"the {name} of {result.wager.id}, paytable {result.paytable}", value)
            for result in results
            for name, value in main_measures(result).items()
        ]

    def _what_it_equals(self, figure: str) -> str:
        """Names a measure that a figure equals. That is no tick, since the words around it may say something else."""
        if (numeral := read_numeral(figure, ".")) and numeral.places > 1:
            for words, value in self._main_figures:
                if abs(value - numeral.value) <= numeral.slack:
                    return f"; it equals {words}"
        return ""

    def _boxes(self) -> Iterator[Box]:
        """Yields each filled cell that is not ignored."""
        return (box for entry in self.contents.entries for box in boxes_of(entry) if box not in self.ignored)
