"""Counts the deals that come again anywhere in a log, as they do when a shuffler reuses a seed.

Where a deal has many cards, one repeat is beyond chance. Where it has few, a long log repeats deals by chance, and
these would hide a short stretch that came twice. So runs of the first seat's hands are counted as well.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count
from math import comb, expm1, log1p
from typing import NamedTuple

import numpy as np

from feltmath.counting.arrays import Counts
from feltmath.counting.listing import listed_hands
from feltmath.model.deal import BOARD, DEALER, PLAYER
from feltmath.model.game import Game
from feltmath.recount.deck import Hands
from feltmath.tools.logs.cards import scrambled
from feltmath.tools.logs.register import Register, Repeats
from feltmath.tools.monitor.logged_cards import Flags
from feltmath.tools.monitor.significance import Count

DIFFERENT_KEYS = 2**64
MIN_DIFFERENT_RUNS = 10**17  # the longest log that can be read then repeats about one by chance
NEGLIGIBLE = 1e-6  # a chance that any one deal is drawn at all

# A deal's kind in the register is its number of seats, with two bits below it.
SHOWS_THE_BOARD, SHOWS_THE_DEALER, SEATS_SHIFT = 0b01, 0b10, 2
RUNS = 0  # the kind of a run, which no deal has

# What a hand is keyed with, so that the same cards at another position make another key.
DEALER_POSITION, BOARD_POSITION, FIRST_SEAT_POSITION = range(3)


class CardsShown(NamedTuple):
    """What a log shows of a deal."""

    seats: int
    shows_the_dealer: bool
    shows_the_board: bool

    @staticmethod
    def kinds(seats: Counts, shows_the_dealer: Flags, shows_the_board: Flags) -> Counts:
        """Gives the kind of each deal."""
        bits = np.where(shows_the_dealer, SHOWS_THE_DEALER, 0) | np.where(shows_the_board, SHOWS_THE_BOARD, 0)
        return np.asarray((seats << SEATS_SHIFT) | bits)

    @classmethod
    def of_kind(cls, kind: int) -> "CardsShown":
        return cls(kind >> SEATS_SHIFT, bool(kind & SHOWS_THE_DEALER), bool(kind & SHOWS_THE_BOARD))


class RepeatedDeals:
    """Keeps a key for every deal and for every run of hands, and counts those that come again."""

    def __init__(self, game: Game, register: Register, unit: str) -> None:
        """`unit` is what the log calls a line."""
        self.register, self.unit, self.deck = register, unit, game.deck
        self.cards = {
            holder: sum(pile.cards for pile in game.piles if pile.holder == holder)
            for holder in (PLAYER, DEALER, BOARD)
        }
        self.different_hands = comb(self.deck.size, self.cards[PLAYER])
        if self.deck.is_a_shoe:  # some hands are likelier than others, so two agree as often as if there were so few
            chances = listed_hands(self.deck, self.cards[PLAYER]).weights / self.different_hands
            self.different_hands = max(2, int(1 / (chances @ chances)))
        self.run_length = next(length for length in count(1) if self.different_hands**length >= MIN_DIFFERENT_RUNS)
        self.deals: Counter[int] = Counter()  # by kind
        self._last_hands = np.zeros(0, np.uint64)  # the first seat's, which start runs that end in the next batch
        self._last_lines = np.zeros(0, np.int64)

    def add(self, hands: Hands, starts: Counts, shared: Mapping[str, Hands], lines: Counts) -> None:
        """`hands` are the players', and `starts` says where each deal's begin.

        The rest are by deal. The dealer's cards and the board are empty where the log does not give them whole.
        """
        seats = np.diff(starts, append=len(hands))
        seat_indexes = np.arange(len(hands)) - np.repeat(starts, seats)
        keys = np.add.reduceat(scrambled(hands, FIRST_SEAT_POSITION + seat_indexes), starts)
        keys += scrambled(shared[DEALER], DEALER_POSITION) + scrambled(shared[BOARD], BOARD_POSITION)
        kinds = CardsShown.kinds(seats, shared[DEALER] != 0, shared[BOARD] != 0)
        self.register.add(keys, lines, kinds)
        self.deals.update({kind: deals for kind, deals in enumerate(np.bincount(kinds).tolist()) if deals})
        self._add_runs(np.concatenate([self._last_hands, hands[starts]]), np.concatenate([self._last_lines, lines]))

    def _add_runs(self, hands: Hands, lines: Counts) -> None:
        runs = max(len(hands) - self.run_length + 1, 0)
        by_position = [scrambled(hands[position : position + runs], position) for position in range(self.run_length)]
        keys = np.sum(by_position, axis=0, dtype=np.uint64)
        self.register.add(np.asarray(keys), lines[:runs], RUNS)
        self._last_hands, self._last_lines = hands[runs:], lines[runs:]

    def counts(self) -> Iterator[tuple[str, dict[str, Count]]]:
        """Gives the repeats of whole deals, and then those of runs."""
        found = self.register.repeats()
        by_shape: dict[str, Count] = {}
        for kind in sorted(self.deals):
            shape = CardsShown.of_kind(kind)
            # Which cards a log shows can rest on the cards, so chance is allowed every deal with so many seats.
            deals = sum(deals for other, deals in self.deals.items() if CardsShown.of_kind(other).seats == shape.seats)
            by_shape.update(self._count(self._words(shape), found.get(kind), deals, self._ways_to_deal(shape)))
        yield "whole deals", by_shape
        runs = self.deals.total() - self.run_length + 1
        if runs > 1:
            words = f"a run of {self.run_length} hands"
            yield "runs at seat 1", self._count(words, found.get(RUNS), runs, self.different_hands**self.run_length)

    def _count(self, what: str, found: Repeats | None, draws: int, ways: int) -> dict[str, Count]:
        example = f" ({self.unit} {found.line} repeats {self.unit} {found.earlier_line})" if found else ""
        repeats = Count(found.times if found else 0, expected_repeats(draws, ways), draws, is_one_sided=True)
        return {f"{what} that had come before{example}": repeats}

    def _ways_to_deal(self, shape: CardsShown) -> int:
        if self.deck.is_a_shoe:
            return int(self.different_hands**shape.seats)
        sizes = [self.cards[PLAYER]] * shape.seats
        if shape.shows_the_dealer:
            sizes.append(self.cards[DEALER])
        if shape.shows_the_board:
            sizes.append(self.cards[BOARD])
        return max(1, self.deck.ways_to_deal(sizes))

    def _words(self, shape: CardsShown) -> str:
        words = "a deal" if shape.seats == 1 else f"a deal to {shape.seats} seats"
        shown = {DEALER: shape.shows_the_dealer, BOARD: shape.shows_the_board}
        hidden = [f"the {holder}" for holder in shown if self.cards[holder] and not shown[holder]]
        return f"{words}, shown without {' or '.join(hidden)}," if hidden else words


def expected_repeats(draws: int, ways: int) -> float:
    """Gives how many draws should repeat an earlier one, where there are so many ways and two may share a key."""
    chance = 1 / ways + 1 / DIFFERENT_KEYS
    if draws * chance < NEGLIGIBLE:  # the exact formula would lose its digits, and no way comes three times
        return comb(draws, 2) * chance
    return max(draws + expm1(draws * log1p(-chance)) / chance, 0.0)
