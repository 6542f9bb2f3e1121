"""Goes through the deals of a log that has cards: which were possible, and how the cards fell."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np

from feltmath.counting.arrays import Counts
from feltmath.model.deal import Pile, View
from feltmath.model.moves import CHOSEN, Split
from feltmath.recount.row_finders import Cards
from feltmath.returns.pricer import Pricer
from feltmath.tools.logs.betting import BetsReader, LoggedBets
from feltmath.tools.logs.layout import BOARD_CARDS, DEALER_FRONT, HELD
from feltmath.tools.logs.reader import Log
from feltmath.tools.logs.register import Register
from feltmath.tools.logs.seating import Seated
from feltmath.tools.monitor.draws import DrawCounts
from feltmath.tools.monitor.findings import Impossible, Impossibles, ShuffleTest
from feltmath.tools.monitor.logged_cards import COLUMNS, WORDS, LoggedCards
from feltmath.tools.monitor.logged_choices import LoggedChoices
from feltmath.tools.monitor.repeats import RepeatedDeals
from feltmath.tools.monitor.settling import Playable
from feltmath.tools.monitor.shuffle import ShuffleCounts, name_of, results_of


class Dealing:
    """One pass through a log's deals. It sets aside those that are impossible, and counts how the cards fell."""

    def __init__(self, pricer: Pricer, log: Log, batches: Iterator[Seated], register: Register) -> None:
        self.game, self.workers, self.log = pricer.game, pricer.workers, log
        self._batches = (LoggedCards(log, batch, self.game) for batch in batches)
        self.first = next(self._batches)
        self.bets_reader = BetsReader(self.game.main, log)
        self._sorted = [holder for holder in COLUMNS if self.first.is_sorted(holder)]
        self.unordered = [pile for pile in self.game.piles if pile.holder in self._sorted]
        self.impossible = Impossibles()
        self.set_wrongly = Impossibles()  # by a Pai Gow dealer; they are settled as the house way would have set them
        self._dealers_fronts_lacking = 0
        self.max_seats = 1
        self.other_hands: list[View] = []  # whose categories are to be tested, if they are given in the first batch
        self._repeated = RepeatedDeals(self.game, register, log.stream.unit)
        self._shuffle: ShuffleCounts | None = None
        self._unknown: Counter[Pile] = Counter()  # the rounds that lack each pile
        self._stub = self.game.main.stub if self.game.main else ()
        self._draws = DrawCounts(pricer) if self._stub and HELD in log.layout.roles else None
        self._draws_not_shown = 0
        # Cards that were logged only because they were drawn are no fair sample of any one place in the stub.
        self._never_tested = set() if BOARD_CARDS in log.layout.roles else set(self._stub)

    @property
    def shows_what_was_seen(self) -> bool:
        """A log does not show what the player saw if it sorts cards together that were seen at different times."""
        times_seen = {(pile.holder, pile.seen_from) for pile in self.unordered}
        return len(times_seen) == len({pile.holder for pile in self.unordered})

    def __iter__(self) -> Iterator[Playable]:
        """Gives the rounds that the rules allow, a batch at a time."""
        for logged in chain([self.first], self._batches):
            rows = np.flatnonzero(logged.is_possible)
            cards = logged.filled_out(rows)
            bets, indexes = self.bets_reader.read(logged.rounds.only(rows), cards)
            is_allowed = np.array([bool(each.histories) for each in bets], bool)[indexes]
            forbidden = [
                _not_allowed(logged, row, bets[index])
                for row, index in zip(rows[~is_allowed].tolist(), indexes[~is_allowed].tolist(), strict=True)
            ]
            played: Cards = cards
            if self.game.main and self.game.main.move and len(rows):
                choices = LoggedChoices(self.game.main, logged, rows, cards)
                played = {**cards, CHOSEN: choices.chosen}
                is_allowed[list(choices.faults)] = False
                forbidden += _at_their_lines(logged, rows, choices.faults)
                self.set_wrongly.add(len(choices.dealers_faults), _at_their_lines(logged, rows, choices.dealers_faults))
                self._dealers_fronts_lacking += choices.dealers_fronts_lacking
            self.impossible.add(len(logged.rounds) - int(is_allowed.sum()), [*logged.impossible.values(), *forbidden])
            if is_allowed.any():
                allowed = {pile: own[is_allowed] for pile, own in played.items()}
                if self._draws:
                    self._draws_not_shown += int(logged.lacks_a_draw[rows].sum())
                    self._draws.add(allowed)
                yield Playable(logged, rows[is_allowed], allowed, bets, indexes[is_allowed])
            if len(rows):
                if self._shuffle is None:  # not before now, so that `other_hands` can rest on the first batch
                    self._shuffle = ShuffleCounts(self.game, self.other_hands, self._repeated, self.workers)
                self._shuffle.add(logged, rows, cards)
            self._unknown.update({pile: int((~known[rows]).sum()) for pile, known in logged.is_known.items()})
            self.max_seats = max(self.max_seats, int(logged.batch.seats.max()))

    def test_the_shuffle(self, alarm: float) -> list[ShuffleTest]:
        if self._shuffle is None:
            return []
        unknown = {pile for pile, rounds in self._unknown.items() if rounds} | self._never_tested
        statistics = list(self._shuffle.statistics(unknown, set(self.unordered)))
        if self._draws and not self._draws_not_shown:
            statistics += self._draws.statistics()
        return results_of(statistics, alarm)

    @property
    def not_checked(self) -> Iterator[str]:
        for pile, rounds in self._unknown.items():
            # A pile that the log never gives is no part of it.
            if 0 < rounds < self.log.rounds and pile not in self._never_tested:
                name = name_of(pile, self.game.piles)
                yield f"the shuffle, in {name}: {rounds:,} rounds lack them, so the rest are no fair sample"
        if self._draws_not_shown:
            yield f"the draw: {self._draws_not_shown:,} rounds lack some of the cards drawn"
        if self.game.main and isinstance(self.game.main.move, Split) and DEALER_FRONT not in self.log.layout.roles:
            yield "how the dealer set each hand: the log has no column 'dealer front'"
        if self._dealers_fronts_lacking:
            yield f"how the dealer set the hand, in the {self._dealers_fronts_lacking:,} rounds that do not say"
        if self.game.deck.is_a_shoe:
            yield "whether cards come again in the next deal: a shoe need not be shuffled between deals"
        for holder in self._sorted:
            yield f"the order of {WORDS[holder]}: the log sorts them, so they are tested only as a whole"


def _not_allowed(logged: LoggedCards, row: int, bets: LoggedBets) -> Impossible:
    return Impossible(logged.rounds.line(row), f"the rules do not allow {bets.words} with {logged.words(row)}")


def _at_their_lines(logged: LoggedCards, rows: Counts, faults: dict[int, str]) -> list[Impossible]:
    return [
        Impossible(logged.rounds.line(rows[index]), f"with {logged.words(rows[index])}, {fault}")
        for index, fault in faults.items()
    ]
