"""How each round of a log was played, from its `play` and `bets` columns."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from feltmath.counting.arrays import Counts
from feltmath.documents.numerals import is_blank, read_numeral
from feltmath.errors import quoted
from feltmath.model.amounts import spell
from feltmath.model.bets import History, has_folded
from feltmath.model.game import Wager
from feltmath.recount.rounds import BettingLimits, Limits
from feltmath.recount.row_finders import Cards
from feltmath.tools.logs.layout import BETS, HELD, PLAY, PLAYER_FRONT
from feltmath.tools.logs.reader import Log, Rounds
from feltmath.tools.logs.seating import numbered, numbered_together

READINGS_KEPT = 20_000
NOTHING_STAKED = re.compile(r"(?i)fold(ed|s)?|check(ed|s)?|take back")
_ONE_BET = re.compile(r"take back|[^\s,;/|+\[\]()]+")


class LoggedBets(NamedTuple):
    """The histories that a row's `play` and `bets` can mean."""

    histories: tuple[History, ...]  # those that are played to the end come first; none, if the rules allow none
    words: str


NOT_LOGGED = LoggedBets(((),), "")


def bets_column(main: Wager) -> str:
    """Gives the role of the column that says what the player did."""
    if main.has_later_bets:
        return PLAY
    return PLAYER_FRONT if main.dealer else HELD


class BetsReader:
    """Reads each round's bets, and finds the histories that the rules allow for them."""

    def __init__(self, main: Wager | None, log: Log) -> None:
        self.main, self.log = main, log
        self.limits = BettingLimits(main)
        roles = log.layout.roles
        self.has_bets = main is not None and (bets_column(main) in roles or (main.has_later_bets and BETS in roles))
        self._read_cells = lru_cache(READINGS_KEPT)(self._work_out)

    def read(self, rounds: Rounds, cards: Cards) -> tuple[list[LoggedBets], Counts]:
        """Gives the different bets, and each round's index among them."""
        if not self.has_bets:
            return [NOT_LOGGED], np.zeros(len(rounds), np.int64)
        if self.main and self.main.move:
            return [LoggedBets(((self.main.move.street.decline,),), "")], np.zeros(len(rounds), np.int64)
        plays, bets = (rounds[role] if role in rounds else [None] * len(rounds) for role in (PLAY, BETS))
        cases, case_indexes = numbered_together(plays, bets, self.limits.indexes(cards))
        by_case = []
        for index, case in enumerate(cases):
            try:
                by_case.append(self._read_cells(*case))
            except ValueError as fault:
                first_row = np.argmax(case_indexes == index)
                raise self.log.error(rounds.line(first_row), str(fault)) from None
        different, index_by_case = numbered(by_case)
        return different, index_by_case[case_indexes]

    def _work_out(self, play_cell: str | None, bets_cell: str | None, limits_index: int) -> LoggedBets:
        """A cell is None where the log has no such column."""
        assert self.main
        play = None if play_cell is None else self._size(play_cell, PLAY)
        if bets_cell is None or (is_blank(bets_cell) and play is not None):
            assert play is not None
            bets, total = None, play
        else:
            bets = [self._size(word, BETS) for word in _ONE_BET.findall(bets_cell)]
            total = sum(bets, Fraction())
        allowed = list(_histories_that_stake(self.main, total, self.limits.possible_limits[limits_index]))
        words = f"a play of {spell(total)}"
        if bets is not None:
            allowed = [each for each in allowed if _trimmed([action.size for action in each]) == _trimmed(bets)]
            if len(self.main.streets) > 1:
                words = f"bets of {', '.join(map(spell, bets))}" if bets else "bets of 0"
        if play is not None and play != total:
            return LoggedBets((), f"{words} with a play of {spell(play)}")
        return LoggedBets(tuple(sorted(allowed, key=has_folded)), words)

    def _size(self, cell: str, role: str) -> Fraction:
        if is_blank(cell) or NOTHING_STAKED.fullmatch(cell.strip()):
            return Fraction()
        text = cell.strip().rstrip("xX\N{MULTIPLICATION SIGN}")
        likely_mark = "," if "," in text else "."
        numeral = read_numeral(text, self.log.decimal or likely_mark)
        if not numeral or numeral.form:
            raise ValueError(f"cannot read {quoted(cell)} under {self.log.layout.title(role)!r} as a number of antes")
        return numeral.value


def _trimmed(sizes: Sequence[Fraction]) -> list[Fraction]:
    """Drops the streets after the last bet, for which a log need write nothing."""
    last = max((street for street, size in enumerate(sizes) if size), default=-1)
    return list(sizes[: last + 1])


def _histories_that_stake(main: Wager, left: Fraction, limits: Limits, history: History = ()) -> Iterator[History]:
    """Gives every way to finish `history` that stakes exactly `left` more."""
    if main.is_over(history):
        if not left:
            yield history
        return
    street = main.streets[len(history)]
    sizes = {Fraction(), *street.sizes}
    if street.up_to and street.sizes[0] <= left <= limits[street.up_to]:
        sizes.add(left)
    for size in sorted(size for size in sizes if size <= left):
        yield from _histories_that_stake(main, left - size, limits, (*history, street.action(size)))
