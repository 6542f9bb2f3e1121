"""Recounts draw poker with no use of symmetry: every hand, every hold, and the draws to it row by row."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import comb, lcm

import numpy as np
from numpy.typing import NDArray

from feltmath.model.game import Wager
from feltmath.model.moves import Draw
from feltmath.model.schedules import PAYTABLE
from feltmath.recount.deck import HandBatch, Hands, batches, every_hand, single_cards
from feltmath.recount.row_finders import RankedRowFinder
from feltmath.workers import Workers

Counts = NDArray[np.int64]
HANDS_PER_BATCH = 4096


class PlainDraws:
    """`rows` lists the paytable's rows in order, and last None for the hands that take no row."""

    def __init__(self, wager: Wager, paytable: str) -> None:
        assert isinstance(wager.move, Draw)
        self.cards, self.deck, self._move = wager.hand.cards, wager.deck, wager.move
        self.rows = [*wager.paytables[paytable].rows.names, None]
        finder = RankedRowFinder(wager.hand, wager.tables(wager.paytables[paytable]))
        self._classifier = finder.classifier
        self._row_indexes = np.array([self.rows.index(each.rows[PAYTABLE]) for each in finder.possible_rows])
        self._held = np.array([hold.bit_count() for hold in range(2**self.cards)])  # how many cards, by hold
        draws = [comb(self.deck.size - self.cards, self.cards - held) for held in self._held.tolist()]
        self.deals = lcm(*draws)  # that each hand counts for
        self._weights = self.deals // np.array(draws)

    def _row_of(self, hands: Hands) -> Counts:
        return np.asarray(self._row_indexes[self._classifier.classify(hands)])

    @cached_property
    def _every_final_hand(self) -> tuple[Hands, Counts]:
        hands = every_hand(self.cards, self.deck)
        return hands, self._row_of(hands)

    def deal_out(self, hand: np.uint64) -> Counts:
        """Counts by [hold, row] the deals to one hand. Each final hand is a draw to just the cards that it shares."""
        finals, rows = self._every_final_hand
        holds = np.zeros(len(finals), np.uint8)
        for place, card in enumerate(single_cards(np.array([hand]), self.cards)):
            holds |= (finals & card != 0).view(np.uint8) << place
        counts = np.bincount(holds.astype(np.intp) * len(self.rows) + rows, minlength=len(self._held) * len(self.rows))
        return np.asarray(counts.reshape(-1, len(self.rows)) * self._weights[:, np.newaxis])

    def _numbers(self, batch: HandBatch) -> Counts:
        """Numbers each subset of each hand but the whole, by [hold, hand]. No two sets of cards share a number."""
        size = self.deck.size
        steps = np.array([[comb(place, n + 1) + comb(size, n) for place in range(size)] for n in range(self.cards)])
        numbers = [np.zeros(batch.size, np.int64)]
        for card in single_cards(batch.places(), self.cards):
            places = np.log2(card.astype(np.float64)).round().astype(np.intp)
            numbers += [number + steps[hold.bit_count()][places] for hold, number in enumerate(numbers)]
        return np.array(numbers[:-1])

    def best_play(self, nets: Sequence[Fraction], workers: Workers) -> list[int]:
        """Counts every deal by its row, where each hand takes the best hold."""
        scale = lcm(*(net.denominator for net in nets))
        whole_nets = np.array([int(net * scale) for net in nets], np.int64)
        every_batch = batches(self.cards, HANDS_PER_BATCH, self.deck)
        sets = sum(comb(self.deck.size, size) for size in range(self.cards))
        containing = np.zeros((sets, len(self.rows)), np.int32)  # the final hands of each row that contain each set
        for batch in workers.each(every_batch, "Counting final hands"):
            squares = self._numbers(batch) * len(self.rows) + self._row_of(batch.hands())
            np.add.at(containing.reshape(-1), squares.ravel(), np.int32(1))

        def play(batch: HandBatch) -> Counts:
            whole = np.identity(len(self.rows), np.int32)[self._row_of(batch.hands())]
            draws = np.concatenate([containing.take(self._numbers(batch), axis=0), [whole]])  # by [hold, hand, row]
            for card in range(self.cards):
                for hold in range(len(draws)):
                    if not hold >> card & 1:
                        draws[hold] -= draws[hold | 1 << card]
            values = draws @ whole_nets * self._weights[:, np.newaxis]
            sizes = self._held if self._move.holds_more_on_a_tie else -self._held
            is_best = np.ones(values.shape, bool)
            for preferred in (values, sizes[:, np.newaxis], *np.moveaxis(draws, 2, 0)):
                in_the_running = np.where(is_best, preferred, np.iinfo(preferred.dtype).min)
                is_best = in_the_running == in_the_running.max(axis=0)
            holds = is_best.argmax(axis=0)
            return np.asarray(self._weights[holds] @ draws[holds, np.arange(batch.size)])

        deals: list[int] = np.sum(list(workers.map(play, every_batch, "Choosing holds")), axis=0).tolist()
        return deals
