"""The situations with so many board cards out: one board of each suit class, by every hole hand."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import DTypeLike, NDArray

from feltmath.counting import vectors
from feltmath.counting.arrays import (
    CARD_BITS,
    JOKER_BITS,
    SUIT_PERMUTATIONS,
    Counts,
    Hands,
    Values,
    every_hand,
    holdings_of,
    upcard_ranks,
    with_suits_permuted,
)
from feltmath.counting.board_situations import BoardSituations
from feltmath.counting.boards.links import SAME_COLUMNS, Links
from feltmath.counting.evaluator import evaluator_for
from feltmath.counting.listing import listed_hands
from feltmath.model.cards import RANKS, SUITS
from feltmath.model.decks import Deck
from feltmath.model.rankings import Ranking
from feltmath.workers import Workers

SITUATIONS_AT_ONCE = 250_000
SUMS_AT_ONCE = 4_000_000
WEIGHT_TYPE = (
    np.int16
)  # holds a situation's weight: at most 24 suit permutations, times the 120 orders of five board cards
ABOVE_ANY_HOLDING = np.uint16(1 << len(RANKS))
SPADES = CARD_BITS[SUITS.index("spades") :: len(SUITS)]  # rising
UNCHANGED = 0  # the index in SUIT_PERMUTATIONS of the one that moves no suit

_PAIRS_OF_SUITS = list(combinations(range(len(SUITS)), 2))


def _disorder(holdings: NDArray[np.integer]) -> Counts:
    """Sets a bit for each pair of suits that is out of order."""
    bits = ((holdings[:, one] > holdings[:, other]) << bit for bit, (one, other) in enumerate(_PAIRS_OF_SUITS))
    return np.asarray(sum(bits))


# For each disorder: the index of the suit permutation that sorts it.
_SORTED_BY = np.zeros(1 << len(_PAIRS_OF_SUITS), np.int64)
_SORTED_BY[_disorder(np.argsort(SUIT_PERMUTATIONS))] = np.arange(len(SUIT_PERMUTATIONS))


def canonical_hands_of(boards: Hands, upcards: Hands | None = None) -> tuple[Hands, Counts]:
    """Puts each board's holdings in rising order, and gives the index of a suit permutation that does so.

    An upcard's suit counts as the highest, so that it becomes spades.
    """
    holdings = holdings_of(boards)
    to_sort = holdings
    if upcards is not None:
        to_sort = np.where(holdings_of(upcards) > 0, holdings + ABOVE_ANY_HOLDING, holdings)
    orders = _SORTED_BY[_disorder(to_sort)]
    rising = np.take_along_axis(holdings, np.array(SUIT_PERMUTATIONS)[orders], axis=1)
    return np.ascontiguousarray(rising).view(np.uint64).ravel() | (boards & JOKER_BITS), orders


@lru_cache(maxsize=4)
def hole_maps(cards: int, deck: Deck) -> NDArray[np.uint16]:
    """Gives, by [suit permutation, hole hand], the index of the hole hand that it becomes."""
    holes = every_hand(cards, deck)
    maps = [np.searchsorted(holes, with_suits_permuted(holes, order)) for order in SUIT_PERMUTATIONS]
    return np.stack(maps).astype(np.uint16)


def map_for(orders: Counts) -> Counts:
    """Gives the map that a link needs for each suit permutation."""
    return np.where(orders == UNCHANGED, SAME_COLUMNS, orders)


@dataclass(frozen=True, eq=False)
class Level:
    """A table of situations, with a row for each board and a column for each hole hand. Some are impossible.

    The situations are numbered row by row. Where the dealer shows a card, a row is a board together with an upcard,
    which is a spade.
    """

    deck: Deck
    hole_cards: int
    board_cards: int
    boards: Hands  # canonical hands, rising for each upcard in turn
    weights: Counts  # how many boards each stands for
    upcards: Hands | None = None

    @classmethod
    def with_an_upcard(cls, deck: Deck, hole_cards: int, board_cards: int) -> "Level":
        every_board = every_hand(board_cards, deck)
        permuted, _ = canonical_hands_of(every_board, np.full_like(every_board, SPADES[0]))
        canonical_hands, weights = np.unique(permuted, return_counts=True)
        ranks, rows = np.nonzero((SPADES[:, None] & canonical_hands) == 0)
        return cls(deck, hole_cards, board_cards, canonical_hands[rows], len(SUITS) * weights[rows], SPADES[ranks])

    @classmethod
    def of(cls, deck: Deck, hole_cards: int, board_cards: int) -> "Level":
        if not board_cards:
            return cls(deck, hole_cards, 0, np.zeros(1, np.uint64), np.ones(1, np.int64))
        boards, weights = listed_hands(deck, board_cards)
        canonical_hands, _ = canonical_hands_of(boards)
        rising = np.argsort(canonical_hands)
        return cls(deck, hole_cards, board_cards, canonical_hands[rising], weights[rising])

    @property
    def holes(self) -> Hands:
        return every_hand(self.hole_cards, self.deck)

    @cached_property
    def cards_out(self) -> Hands:
        return self.boards if self.upcards is None else self.boards | self.upcards

    @property
    def size(self) -> int:
        return len(self.boards) * len(self.holes)

    def zeros(self, number_type: DTypeLike) -> Values:
        return np.zeros((len(self.boards), len(self.holes)), number_type)

    def as_table(self, numbers: Values) -> Values:
        return numbers.reshape(len(self.boards), -1)

    def cleared(self, table: Values) -> Values:
        """Flattens a table to a number for each situation, with 0 where the hole and the board share a card."""
        vectors.board_sums.clear_clashes(self.cards_out, self.holes, table)
        return table.ravel()

    def classes_of(self, boards: Hands, upcards: Hands | None = None) -> tuple[Counts, Counts]:
        """Finds each board's row, and the suit permutation that takes it there."""
        canonical_hands, orders = canonical_hands_of(boards, upcards)
        if upcards is None:
            return np.searchsorted(self.boards, canonical_hands), orders
        different, rows = self._rows_by_upcard
        return rows[upcard_ranks(upcards), np.searchsorted(different, canonical_hands)], orders

    @cached_property
    def _rows_by_upcard(self) -> tuple[Hands, Counts]:
        """Gives the different canonical hands, and the row for each [upcard's rank, index among those]."""
        assert self.upcards is not None
        different, indexes = np.unique(self.boards, return_inverse=True)
        rows = np.zeros((len(RANKS), len(different)), np.int64)
        rows[upcard_ranks(self.upcards), indexes] = np.arange(len(indexes))
        return different, rows

    def locate(self, holes: Hands, boards: Hands, upcards: Hands | None = None) -> Counts:
        rows, orders = self.classes_of(boards, upcards)
        columns = hole_maps(self.hole_cards, self.deck)[orders, np.searchsorted(self.holes, holes)]
        return np.asarray(rows * len(self.holes) + columns)

    @property
    def starts(self) -> range:
        """Gives the first row of each run of boards that are few enough to be worked on at once."""
        return range(0, len(self.boards), max(1, SITUATIONS_AT_ONCE // len(self.holes)))

    def possible(self, start: int) -> Counts:
        """Lists the situations that can occur in the run that has this start."""
        shared = self.cards_out[start : start + self.starts.step, None] & self.holes
        return start * len(self.holes) + np.flatnonzero(shared == 0)

    def situations(self, ranking: Ranking, numbers: Counts) -> BoardSituations:
        """Describes the situations that have these numbers, which must rise."""
        rows, columns = np.divmod(numbers, len(self.holes))
        used = slice(rows[0], rows[-1] + 1)
        holes = self.holes[columns]
        shown = None if self.upcards is None else self.upcards[used]
        strengths = evaluator_for(ranking, self.hole_cards + self.board_cards).strengths(self.boards[rows] | holes)
        return BoardSituations(
            ranking, self.board_cards, self.boards[used], shown, rows - rows[0], lambda: holes, strengths
        )


@dataclass(frozen=True, eq=False)
class Showing:
    """The board cards that are shown together between two levels."""

    earlier: Level
    later: Level

    @cached_property
    def _links(self) -> Links:
        added = every_hand(self.later.board_cards - self.earlier.board_cards, self.later.deck)
        rows, columns = np.nonzero((self.earlier.cards_out[:, None] & added) == 0)
        upcards = None if self.earlier.upcards is None else self.earlier.upcards[rows]
        later_rows, orders = self.later.classes_of(self.earlier.boards[rows] | added[columns], upcards)
        return Links.between(rows, later_rows, hole_maps(self.later.hole_cards, self.later.deck), map_for(orders))

    def back(self, values: Values, workers: Workers) -> Values:
        """Gives each earlier situation the sum of the values of the later situations that it can become."""
        later, earlier = self.later.as_table(values), self.earlier.zeros(np.int64)
        links_a_row = len(self._links.table) // len(earlier)
        step = links_a_row * max(1, SUMS_AT_ONCE // (links_a_row * earlier.shape[1]))

        def pull(start: int) -> None:  # each task has rows of its own
            self._links._replace(table=self._links.table[start : start + step]).pull(later, earlier)

        list(workers.map(pull, range(0, len(self._links.table), step), "solving"))
        return earlier.ravel()

    def forward(self, weights: Values, workers: Workers) -> Values:
        """Turns the weights of the earlier situations into those of the later ones."""
        earlier, later = self.earlier.as_table(weights), self.later.zeros(WEIGHT_TYPE)
        starts = self.later.starts

        def push(task: tuple[int, Links]) -> None:  # each task has rows of its own
            start, links = task
            rows = slice(start, start + starts.step)
            links.push(earlier, later[rows])
            vectors.board_sums.clear_clashes(self.later.cards_out[rows], self.later.holes, later[rows])

        list(workers.map(push, list(zip(starts, self._links.split(list(starts)), strict=True)), "counting"))
        return later.ravel()
