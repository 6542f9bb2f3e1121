"""One submitted table against one exact table. A figure is crossed only where its row and its column are settled."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from feltmath.documents.numerals import is_blank, mostly_numeric, shown_like
from feltmath.errors import quoted
from feltmath.model.rankings import squashed
from feltmath.returns.tables import ReturnTable, beyond_the_means
from feltmath.tools.labels.columns import CONTRIBUTION, COUNT, FREQUENCIES, IGNORE, PAY, PROBABILITY
from feltmath.tools.labels.pieces import Match, pieces_of, schedule_pieces
from feltmath.tools.verify.column import RIGHT
from feltmath.tools.verify.feet import mark_the_feet
from feltmath.tools.verify.figures import ColumnFigures, best_figures
from feltmath.tools.verify.grids import filled
from feltmath.tools.verify.marks import (
    CHECKED,
    DIFFERING,
    IGNORED,
    NO_CLAIM,
    QUERIED,
    WORDS,
    Box,
    Mark,
    Marks,
    cross,
    flags_to_ignore,
    for_a_shell,
    query,
    tick,
)
from feltmath.tools.verify.measures import Measure, mark_for, measure_named
from feltmath.tools.verify.rows import SubmittedRow, describing_columns, lines_of, net_of
from feltmath.tools.verify.tables import SubmittedTable
from feltmath.tools.verify.wording import mark_the_labels, mark_the_titles

MAX_OUTCOMES_LISTED = 20
MIN_NUMBERED_ROWS = 3
MIN_WIN = Fraction(1, 10**9)  # a row that nets less loses or pushes


class Comparison:
    """The marks that a table gets if it is meant for one exact table, all of which are made as it is built."""

    def __init__(self, table: SubmittedTable, result: ReturnTable, schedule: str | None = None) -> None:
        """`schedule` is the role of the one schedule whose pays it lists, if not the wager's outcomes."""
        self.table, self.result, self.schedule = table, result, schedule
        self.pieces = schedule_pieces(result, schedule) if schedule else pieces_of(result)
        # A progressive's long run can have rows for what belongs to no one hand, such as rounding.
        self.parts = dict(beyond_the_means(result, result.progressive)) if result.progressive else {}
        rows = [row for row in table.rows if table.label(row) not in self.parts]
        self.lines = lines_of(table, rows, result, self.pieces)
        self.marks = Marks()
        self.not_checked: list[str] = []
        self.columns: dict[str, str] = {}  # how each was read, by its title
        self.figures: dict[int, ColumnFigures] = {}  # the columns that are settled
        self.unsettled: dict[int, ColumnFigures] = {}
        self.rows_lacking = ""  # outcomes that must have a row, in words

        self._read_the_columns()
        for figures in self.figures.values():
            self._mark_a_column(figures)
        self._mark_the_other_parts()
        self._mark_the_loose_rows()
        mark_the_feet(table, self.figures, self.lines, self.pieces, result, self.scale, self.marks)
        mark_the_labels(table, self.lines, self.pieces, result, self.marks)
        mark_the_titles(table, result, self.scale, self.marks)
        self._check_that_nothing_is_lacking()
        self._query_what_is_not_settled()

    @property
    def counts_give_the_exact_return(self) -> bool:
        """Says whether a column of counts, right or wrong row by row, has the table's own expected value."""
        lines = [line for line in self.lines if not line.is_total and line.match.pieces]
        for figures in (each for each in self.figures.values() if each.role == COUNT):
            counts = [(each.value, line) for line in lines if (each := figures.column.numeral(line))]
            won = sum(count * line.match.pieces[0].row.net for count, line in counts)
            if won == self.result.expected_value * sum(count for count, _ in counts) != 0:
                return True
        return False

    @property
    def roles(self) -> set[str]:
        return {figures.role for figures in self.figures.values()}

    @property
    def has_pays_alone(self) -> bool:
        return not self.roles & set(FREQUENCIES)

    @property
    def scale(self) -> Fraction:
        """Gives the ratio of its counts to ours."""
        return next((each.interpretation.scale for each in self.figures.values() if each.role == COUNT), Fraction(1))

    @property
    def agrees(self) -> bool:
        return not (self.marks.has_a_fault or self.rows_lacking)

    @property
    def may_be_an_excerpt(self) -> bool:
        """Says whether it may list only some rows on purpose.

        It is meant to be whole if it has a total or a row that loses, or if it is a paytable that skips a higher pay.
        """
        listed = [piece for line in self.lines for piece in line.match.pieces]
        has_a_loser = any(piece.row.net < 0 for piece in listed)
        lowest = min((piece.row.net for piece in listed), default=0)
        lacks_a_higher_pay = any(each.count and each not in listed and each.row.net > lowest for each in self.pieces)
        return not ((self.has_pays_alone and lacks_a_higher_pay) or self.table.feet or has_a_loser)

    @cached_property
    def is_this_table(self) -> bool:
        """Says whether it is an attempt at the exact table at all: most of its figures must be near."""
        titled = [each for column, each in self.unsettled.items() if self.table.has_a_role(column)]
        near = sum(figures.near for figures in self.figures.values())
        judged = sum(len(figures.fits) for figures in [*self.figures.values(), *titled])
        matched = sum(bool(line.match.pieces) for line in self.lines)
        is_a_schedule = PAY in self.roles and CONTRIBUTION not in self.roles
        most_are_near = judged > 0 and 2 * near >= judged
        most_are_matched = 2 * matched >= len(self.lines)
        return most_are_near and most_are_matched and (is_a_schedule or not self.schedule)

    @cached_property
    def merit(self) -> tuple[bool, Fraction, int]:
        """The better a table fits, the greater. What cannot be read counts against it."""
        states = [each.mark.state for each in self.marks if not each.mark.is_in_the_text]
        ticks = states.count(CHECKED)
        faults = states.count(DIFFERING) + states.count(QUERIED)
        if self.rows_lacking:
            faults += 1
        share_right = Fraction(ticks, ticks + faults) if ticks else Fraction(0)
        near = sum(figures.near for figures in self.figures.values())
        return self.is_this_table, share_right, near

    def _read_the_columns(self) -> None:
        table = self.table
        described = describing_columns(table, self.result)
        known = [line for line in self.lines if line.match.pieces or not line.doubt]
        for column, roles in table.roles.items():
            title = table.title(column)
            boxes = [row[column] for row in table.rows if not is_blank(row[column].cell)]
            if roles == (IGNORE,):
                self.not_checked.append(f"the column {title!r}, as asked")
                self._put_on(self._whole_column(column), Mark(IGNORED))
            elif column in described:
                self.columns[title] = described[column]
                self._put_on([line.row[column] for line in self.lines if not line.doubt], tick())
            elif measure := self._measure_in(column, boxes):
                for box in boxes:
                    self.marks.put(box, mark_for(box, title, measure, [self.result]))
            elif _counts_the_rows(boxes) and (not table.has_a_role(column) or squashed(title) in ("n", "number")):
                self._put_on(boxes, Mark(NO_CLAIM, "the number of its row"))
            elif column not in table.label_columns and boxes:
                has_figures = mostly_numeric(box.cell for box in boxes) or table.has_a_role(column)
                if has_figures and (figures := best_figures(table, column, known, self.result)).fits:
                    if figures.is_settled and not figures.interpretation.needs_the_role:
                        self.figures[column] = figures
                    else:
                        self.unsettled[column] = figures
        self._unsettle_what_may_be_another_paytable(PAY)
        self._unsettle_what_may_be_another_paytable(CONTRIBUTION)

    def _unsettle_what_may_be_another_paytable(self, role: str) -> None:
        """If several columns have one role and some title is not known, one that is not all right may be another's."""
        alike = [column for column, figures in self.figures.items() if figures.role == role]
        if len(alike) <= 1 or all(self.table.roles[column] for column in alike):
            return
        for column in alike:
            if not self.figures[column].are_all_right:
                self.unsettled[column] = self.figures.pop(column)

    def _measure_in(self, column: int, boxes: Sequence[Box]) -> Measure | None:
        """A column such as "House edge" has one figure, for the whole table."""
        is_one_figure = len(self.table.rows) > 1 and len({box.text for box in boxes}) == 1 and boxes[0].is_a_figure
        return measure_named(self.table.title(column), self.table.names) if is_one_figure else None

    def _whole_column(self, column: int) -> list[Box]:
        return [row[column] for row in [*self.table.grid.header, *self.table.every_row]]

    def _put_on(self, boxes: Sequence[Box], mark: Mark) -> None:
        for box in boxes:
            self.marks.put(box, mark)

    def _mark_a_column(self, figures: ColumnFigures) -> None:
        title = figures.column.title
        self.columns[title] = figures.interpretation.words
        for (line, boxes), fit in zip(figures.lines, figures.fits, strict=True):
            box = boxes[0]
            numeral = figures.numeral(box)
            if fit is None:
                mark = query(box, f"under {title!r} cannot be read as a {figures.role}")
            elif fit == RIGHT:
                mark = tick()
            elif self._is_worked_from_a_rounded_figure(figures, line):
                mark = query(box, f"{fit.fault}, but follows from the rounded probability beside it")
            else:
                mark = cross(box, f"({line.label or 'no label'}): {title}", fit.fault)
            self._put_on(boxes, mark)
            if fit == RIGHT and figures.role == COUNT and numeral and numeral.slack >= 1:
                self.not_checked.append(f"{box.entry.place}: the last digits of the count, which the file lacks")

    def _is_worked_from_a_rounded_figure(self, figures: ColumnFigures, line: SubmittedRow) -> bool:
        """Says whether a return is the row's pay times its printed probability, which is right to its own precision."""
        given = figures.numeral(line.row[figures.column.index])
        nets = {piece.row.net for piece in line.match.pieces}
        if figures.role != CONTRIBUTION or not given or len(nets) != 1:
            return False
        (net,) = nets
        # The pay must have the stake or lack it, as in the rest of the column.
        exact = figures.column.chance_of(line)
        check = figures.interpretation.check
        pays = [pay for pay in (net, net + 1) if check(line, replace(given, value=pay * exact)) == RIGHT]
        for column, chances in self.figures.items():
            if chances.role == PROBABILITY:
                chance = chances.numeral(line.row[column])
                if chance and chances.fit(line, line.row[column]) == RIGHT:
                    return any(abs(given.value - pay * chance.value) <= given.slack for pay in pays)
        return False

    def _mark_the_other_parts(self) -> None:
        """Marks the rows of a progressive's long run that belong to no one hand."""
        for row in self.table.rows:
            label = self.table.label(row)
            part = self.parts.get(label)
            if part is None:
                continue
            for column, figures in self.figures.items():
                box = row[column]
                if figures.role == CONTRIBUTION and (numeral := figures.numeral(box)):
                    if abs(numeral.value - part) <= numeral.slack_of_a_sum:
                        self.marks.put(box, tick())
                    else:
                        self.marks.put(box, cross(box, f"({label}):", f"should be {shown_like(part, numeral)}"))

    def _mark_the_loose_rows(self) -> None:
        """A pasted row that lacks a cell may have slid. Its figures must fit some of the columns, in their order."""
        for line in self.lines:
            boxes = filled([line.row[column] for column in self.figures])
            if line.row[0].entry.is_loose and self.marks.on(boxes).has_a_fault:
                fits = any(
                    all(figures.fit(line, box) == RIGHT for figures, box in zip(columns, boxes, strict=True))
                    for columns in combinations(self.figures.values(), len(boxes))
                )
                for box in boxes:
                    self.marks.clear(box)
                    self.marks.put(box, tick() if fits else query(box, "is in a row that is short of cells"))

    def _check_that_nothing_is_lacking(self) -> None:
        claimed = {piece for line in self.lines for piece in line.match.pieces}
        lacking = [piece for piece in self.pieces if piece.count and piece not in claimed]
        if self.schedule:  # it need not list the hands that are paid as if they had no row
            otherwise = self.result.wager.as_odds(self.result.wager.without_a_row(self.schedule), self.schedule)
            lacking = [piece for piece in lacking if piece.row.net != otherwise]
        losers = [piece for piece in self.pieces if piece.count and piece.row.net < 0]
        losers_and_pushes = [piece for piece in self.pieces if piece.count and piece.row.net < MIN_WIN]
        if lacking and lacking in (losers, losers_and_pushes):
            if not self.has_pays_alone:
                self.not_checked.append("the losing rows, which the table leaves out")
        elif lacking and self.table.grid.has_ignored_rows:
            self.not_checked.append(f"{', '.join(Match(tuple(lacking), '').outcomes)}: no row is left for them")
        elif lacking and not any(line.doubt for line in self.lines):
            match = Match(tuple(lacking), "")
            counted = "" if self.has_pays_alone else f" ({match.count:,} combinations)"
            self.rows_lacking = f"no row for {', '.join(match.outcomes)}{counted}"
        for line in self.lines:
            self._check_that_a_row_shows_its_figures(line)
        self._check_the_precision()

    def _check_that_a_row_shows_its_figures(self, line: SubmittedRow) -> None:
        """An empty cell is no number, but a row that wins needs its pay, and every row how often it comes."""
        nets = {piece.row.net for piece in line.match.pieces if piece.count}
        first = self.table.first_box(line.row)
        needs: dict[str, Sequence[str]] = {}  # the roles that can show each thing
        if PAY in self.roles and (self.has_pays_alone or len(nets) == 1) and max(nets, default=0) > 0:
            needs["pay"] = [PAY]
        if nets and not self.has_pays_alone:
            if COUNT in self.roles:
                needs["count"] = [COUNT]
            else:
                needs["count, probability or return"] = FREQUENCIES
        for what, roles in needs.items():
            columns = [figures for figures in self.figures.values() if figures.role in roles]
            with_a_figure = [own for figures in columns for own, _ in figures.lines]
            shown = {piece for own in with_a_figure for piece in own.match.pieces}
            is_excused = line.row[0].entry.is_loose or any(line.row[each.column.index].is_ignored for each in columns)
            if not is_excused and any(piece.count and piece not in shown for piece in line.match.pieces):
                flag = flags_to_ignore(filled(line.row))
                sentence = f"{first.entry.place} ({line.label}): it has no {what} to check; to pass over it, say {flag}"
                self.marks.put(first, Mark(QUERIED, f"has no {what} to check", sentence), WORDS)
        if not line.match.pieces and not line.doubt:
            for column, figures in self.figures.items():
                box = line.row[column]
                if figures.role == PAY and net_of(figures.numeral(box)):
                    self.marks.put(box, query(box, "is the pay of a row that never happens"))

    def _check_the_precision(self) -> None:
        if self.has_pays_alone:
            self.not_checked.append("counts and returns: the table gives the pays alone")
            return
        if self.schedule:
            self.not_checked.append("the return: the table gives how often each hand is dealt, and not how rounds end")
        if not self.roles & {PAY, CONTRIBUTION}:
            self.not_checked.append("the pays and the return, which the table does not give")
        if COUNT not in self.roles:
            self.not_checked.append("exact counts: the table has none, so it is checked at its printed precision")
        frequencies = {column: figures for column, figures in self.figures.items() if figures.role in FREQUENCIES}
        winners = [line for line in self.lines if any(piece.count and piece.row.net for piece in line.match.pieces)]
        coarse = [line for line in winners if not any(each.is_telling(line.row[n]) for n, each in frequencies.items())]
        note = "is printed too coarsely to show anything"
        self.not_checked += [f"{line.row[0].entry.place} ({line.label}): each figure {note}" for line in coarse]
        if 2 * len(coarse) > len(winners) + 1:
            for box in (line.row[column] for line in coarse for column in frequencies):
                self.marks.put(box, Mark(QUERIED, note, f"{coarse[0].row[0].entry.place}: most of this table {note}"))

    def _query_what_is_not_settled(self) -> None:
        for column, figures in self.unsettled.items():
            self._query_a_column(column, figures)
        doubtful = [line for line in self.lines if line.doubt or (self.has_pays_alone and line.match.by == "pay")]
        for line in doubtful:
            self._query_a_row(line)
        labels = self.marks.on([line.row[column] for line in self.lines for column in self.table.label_columns])
        if doubtful or labels.sentences(QUERIED):
            self.marks.turn_crosses_into_queries("if the table's rows are what they seem")
        if overflowing := self._figures_past_the_header():
            self.marks.turn_crosses_into_queries("unless a row has more cells than the header")
            for box in overflowing:
                self.marks.put(box, query(box, "is in a row with more cells than the header"))

    def _figures_past_the_header(self) -> list[Box]:
        header = self.table.grid.header
        if not header:
            return []
        is_turned = header[0][0].entry is not header[0][-1].entry  # its header is then a column of the file
        if is_turned:
            return []
        last_titled = filled(header[-1])[-1].column
        return [box for box in self.table.boxes if box.column > last_titled and box.is_a_figure]

    def _query_a_column(self, column: int, figures: ColumnFigures) -> None:
        title = self.table.title(column)
        boxes = [row[column] for row in self.table.every_row if row[column].numbers]
        role = figures.interpretation.needs_the_role
        note = f"fits only if it holds {figures.interpretation.words}" if role else "fits nothing that is known"
        if self.table.titles[column]:
            ignoring = f"--column {for_a_shell(f'{title}={IGNORE}')}"
        else:
            ignoring = flags_to_ignore(boxes)
        titles = (title,) if self.table.titles[column] else ()
        saying = f"say so with --column {for_a_shell(f'{title}={role}')}, or " if role else ""
        for box in boxes:
            sentence = f"{boxes[0].entry.place}: the column {title!r} {note}; {saying}pass over it with {ignoring}"
            self.marks.put(box, Mark(QUERIED, f"its column {note}", sentence, titles=titles, suggestion=role or ""))

    def _query_a_row(self, line: SubmittedRow) -> None:
        first = self.table.first_box(line.row)
        own = filled([line.row[column] for column in self.table.roles])
        doubt = line.doubt or "has no label"
        suggestion = ""
        if not line.label:
            advice = "give it a label"
        elif line.match.pieces and not any(each.startswith("part of ") for each in line.match.outcomes):
            suggestion = "+".join(line.match.outcomes)
            flag = for_a_shell(f"{line.label}={suggestion}")
            advice = f"if it means what its figures suggest, say --map {flag}"
        else:
            listed = "; ".join(row.outcome for row in self.result.rows[:MAX_OUTCOMES_LISTED])
            if len(self.result.rows) > MAX_OUTCOMES_LISTED:
                listed += "; ..."
            advice = f"say --map {for_a_shell(f'{line.label}=OUTCOME')} with any hand, or one of: {listed}"
        sentence = f"{first.entry.place}: {quoted(line.label)} {doubt}; {advice}. To pass over the row, say "
        labels = (line.label,) if line.label else ()
        mark = Mark(QUERIED, doubt, sentence + flags_to_ignore(own), labels=labels, suggestion=suggestion)
        self.marks.put(first, mark, WORDS)
        for box in own:
            self.marks.put_on_the_rest(box, mark)


def _counts_the_rows(boxes: Sequence[Box]) -> bool:
    """Says whether the cells count up from 0 or 1, or down to it."""
    numbers = [box.text.removesuffix(".") for box in boxes]
    counting = [[str(number) for number in range(start, start + len(numbers))] for start in (0, 1)]
    return len(numbers) >= MIN_NUMBERED_ROWS and (numbers in counting or numbers[::-1] in counting)
