"""Finds the paytable rows of many hands at once.

The faces that the rows name cut each category into bands. Two holdings, or two patterns of ranks, that fall in the
same band of every category cannot be told apart by any row, and form a group. A hand's classification therefore follows
from its cell: the group of its best holding, that holding's suit, and the group of its pattern. The plain rules of
rows.py classify one hand of each cell, and the kernels look up the rest.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from math import factorial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model.decks import STANDARD_DECK
from feltmath.model.rankings import Ranking
from feltmath.recount import _ranking
from feltmath.recount.deck import HOLDINGS, SUITS, HandBatch, Hands, batches, cards_of, holding_lengths, holdings_of
from feltmath.recount.lookup import (
    NOT_MADE,
    Lookup,
    Made,
    Makeup,
    by_makeup,
    made_by_holdings,
    made_by_patterns,
    makeups,
    set_aside,
)
from feltmath.recount.patterns import patterns_of, spread_hands
from feltmath.recount.rankings import (
    FACE_DIGITS,
    STRAIGHT_FLUSH,
    TOP_ACE,
    Faces,
    PlainRanking,
    faces_in,
    plain_ranking,
    written,
)
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import WEAKEST, Classification, PlainPaytable, PlainRow
from feltmath.recount.shoes import made_by_shoe_hands, shoe_hands
from feltmath.workers import Workers

MAX_CLASSIFICATIONS = np.iinfo(np.uint16).max
MAX_CELLS = 100_000_000
NO_HOLDING = 0  # the empty holding, and the group of all those that make no suited category
NO_HANDS: Hands = np.empty(0, np.uint64)  # all the flushes there are in a short hand


class ExampleHand(NamedTuple):
    """One hand that stands for the cells of its two groups."""

    holding_group: int
    pattern_group: int
    made: dict[int, Faces]


class PlainClassifier(ABC):
    """Finds the category of each hand of so many cards, and the row that it takes in each of some tables."""

    ranking: Ranking
    cards: int
    suits_named: frozenset[str]
    classifications: Sequence[Classification]

    @property
    def names_suits(self) -> bool:
        return bool(self.suits_named)

    @abstractmethod
    def classify(self, hands: Hands) -> NDArray[np.uint16]:
        """Gives each hand's index in `classifications`."""

    def count(self, workers: Workers) -> dict[Classification, int]:
        """Counts the hands with each classification that occurs, by looking at every one of them."""
        totals = np.zeros(MAX_CLASSIFICATIONS + 1, np.int64)
        deck = self.ranking.deck
        if deck.is_a_shoe:
            hands, ordered_deals = shoe_hands(deck, self.cards)
            np.add.at(totals, self.classify(hands), ordered_deals)
            totals //= factorial(self.cards)
        else:
            for counts in workers.map(self._count_batch, batches(self.cards, deck=deck), "Recounting hands"):
                totals += counts
        return {self.classifications[index]: int(totals[index]) for index in np.flatnonzero(totals).tolist()}

    def _count_batch(self, batch: HandBatch) -> NDArray[np.int64]:
        return np.bincount(self.classify(batch.hands()), minlength=MAX_CLASSIFICATIONS + 1)


class _Cells(NamedTuple):
    """All that the kernels need to classify the hands of one makeup."""

    lookup: Lookup
    pattern_groups: int
    indexes: NDArray[np.uint16]  # of each cell's classification


class PhraseClassifier(PlainClassifier):
    """Serves tables whose rows are all phrases.

    `ace_low` matters to the straight-flush ranking alone. The others say for themselves which straights count.
    """

    def __init__(self, ranking: Ranking, cards: int, ace_low: bool, tables: Sequence[Sequence[PlainRow]]) -> None:
        self._rules = rules = plain_ranking(ranking)
        if cards not in rules.hand_sizes:
            raise CannotRecount(f"the recount cannot rank {cards} cards under the {ranking.name} ranking")
        self._paytables = [PlainPaytable(rules, cards, rows) for rows in tables]
        every_row = [row for rows in tables for row in rows]
        self.ranking, self.cards = ranking, cards
        self.suits_named = frozenset(row.suit for row in every_row if row.suit is not None)
        self._indexes: dict[Classification, int] = {}
        ace_low = ace_low or rules.name != STRAIGHT_FLUSH.name
        if ranking.deck.is_a_shoe:
            made, suits = made_by_shoe_hands(rules, cards, ace_low)
            _, examples, groups = np.unique(_groups(rules, made, every_row), return_index=True, return_inverse=True)
            by_suit = np.array([self._indexes_by_suit(_faces_made(made[:, each])) for each in examples], np.uint16)
            self._by_shoe_hand: NDArray[np.uint16] = by_suit[groups, suits]
        else:
            self._cells = {
                makeup: self._cells_of(*_grouped(rules, makeup, ace_low, every_row)) for makeup in makeups(rules, cards)
            }
        self.classifications = tuple(self._indexes)

    def classify(self, hands: Hands) -> NDArray[np.uint16]:
        if self.ranking.deck.is_a_shoe:
            return self._by_shoe_hand[shoe_hands(self.ranking.deck, self.cards).indexes_of(hands)]
        classifications = np.empty(len(hands), np.uint16)
        for makeup, indexes, ordinary in by_makeup(self._rules, self.cards, hands):
            found = np.empty(len(ordinary), np.uint16)
            _ranking.fill_classifications(*self._cells[makeup], ordinary, found)
            classifications[indexes] = found
        return classifications

    def _count_batch(self, batch: HandBatch) -> NDArray[np.int64]:
        if batch.deck != STANDARD_DECK:
            return super()._count_batch(batch)
        counts = np.zeros(MAX_CLASSIFICATIONS + 1, np.int64)
        _ranking.count_classifications(*self._cells[Makeup(self.cards, 0)], batch.first, batch.size, counts)
        return counts

    def _cells_of(self, lookup: Lookup, examples: list[ExampleHand]) -> _Cells:
        holding_groups = 1 + int(lookup.by_holding.max())
        pattern_groups = 1 + max((example.pattern_group for example in examples), default=0)
        if holding_groups * len(SUITS) * pattern_groups > MAX_CELLS:
            raise CannotRecount("the paytables tell too many kinds of hand apart")
        # A cell that no hand has keeps an index that no classification has.
        cells = np.full((holding_groups, len(SUITS), pattern_groups), MAX_CLASSIFICATIONS, np.uint16)
        for example in examples:
            cells[example.holding_group, :, example.pattern_group] = self._indexes_by_suit(example.made)
        return _Cells(lookup, pattern_groups, cells.ravel())

    def _indexes_by_suit(self, made: dict[int, Faces]) -> list[int]:
        made = made or {WEAKEST: ()}  # a hand of jokers, where those are no cards
        own = self._rules.categories[max(made)]

        def index(suit: str | None) -> int:
            classification = Classification(own.name, tuple(each.row_taken(made, suit) for each in self._paytables))
            if self._indexes.setdefault(classification, len(self._indexes)) == MAX_CLASSIFICATIONS:
                raise CannotRecount("the paytables tell too many kinds of hand apart")
            return self._indexes[classification]

        return list(map(index, SUITS)) if own.suited and self.names_suits else [index(None)] * len(SUITS)


def _grouped(
    ranking: PlainRanking, makeup: Makeup, ace_low: bool, rows: Sequence[PlainRow]
) -> tuple[Lookup, list[ExampleHand]]:
    """Gives the group of each holding and pattern, and an example of each pair of groups that a hand can have."""
    cards = makeup.ordinary
    by_holdings = made_by_holdings(ranking, ace_low, makeup)
    holding_groups = _groups(ranking, by_holdings, rows)
    holdings = np.flatnonzero(holding_groups != NO_HOLDING)
    holdings = holdings[_can_be_dealt(ranking, holdings.astype(np.uint64))]
    if ranking.only_suits_count:
        groups, first = np.unique(holding_groups[holdings], return_index=True)
        examples = [
            ExampleHand(group, 0, _faces_made(by_holdings[:, holding]))
            for group, holding in zip(groups.tolist(), holdings[first], strict=True)
        ]
        return Lookup(holding_groups), examples if any(makeup) else [ExampleHand(NO_HOLDING, 0, {})]

    by_patterns = made_by_patterns(ranking, makeup)
    pattern_groups = _groups(ranking, by_patterns, rows)
    patterns = patterns_of(cards)
    # Every pattern without a flush, and every flush in clubs with every choice of ranks for the other cards.
    flushes = np.concatenate([NO_HANDS, *_filled_out(holdings.astype(np.uint64), cards)])
    unsuited, flushes = (hands[_can_be_dealt(ranking, hands)] for hands in (patterns.examples, flushes))
    holding_of = np.concatenate([np.full(len(unsuited), NO_HOLDING), flushes.astype(np.int64) % HOLDINGS])
    pattern_of = patterns.numbers(np.concatenate([unsuited, flushes]))
    pairs = holding_groups[holding_of].astype(np.int64) * len(pattern_groups) + pattern_groups[pattern_of]
    _, first = np.unique(pairs, return_index=True)
    examples = [
        ExampleHand(
            int(holding_groups[holding]),
            int(pattern_groups[pattern]),
            _faces_made(by_holdings[:, holding]) | _faces_made(by_patterns[:, pattern]),
        )
        for holding, pattern in zip(holding_of[first], pattern_of[first], strict=True)
    ]
    return Lookup(holding_groups, pattern_groups, patterns), examples


def _can_be_dealt(ranking: PlainRanking, hands: Hands) -> NDArray[np.bool_]:
    """Says which hands have only ranks that some ordinary card of the deck has."""
    ordinary = cards_of(ranking.deck) & ~np.uint64(set_aside(ranking))
    ranks = np.bitwise_or.reduce(holdings_of(ordinary), axis=None)
    return np.asarray((holdings_of(hands) & ~ranks == 0).all(axis=0))


def _groups(ranking: PlainRanking, made: Made, rows: Sequence[PlainRow]) -> NDArray[np.uint32]:
    """Groups are numbered upwards by their band in the strongest category, then in the next, and so on.

    So the best of a hand's holdings is one with the greatest number.
    """
    groups = np.zeros(made.shape[1], np.int64)
    for category, faces in zip(reversed(ranking.categories), made[::-1], strict=True):
        cuts = {NOT_MADE + 1}  # where each band starts
        for row in rows:
            if row.category == category.name and row.lowest:
                cuts.add(written(row.lowest))
            if row.category == category.name and row.highest:
                aces = [TOP_ACE] * (FACE_DIGITS - len(row.highest))
                cuts.add(written([*row.highest, *aces]) + 1)
        if faces.any():
            bands = np.searchsorted(sorted(cuts), faces, side="right")
            _, groups = np.unique(groups * (len(cuts) + 1) + bands, return_inverse=True)
    return groups.astype(np.uint32)


def _filled_out(clubs: Hands, cards: int) -> Iterator[Hands]:
    """Fills each holding of clubs up to so many cards, with every pattern of ranks in the other suits."""
    lengths = holding_lengths()[clubs]
    for length in sorted(set(lengths.tolist())):
        others = spread_hands(cards - length, suits=range(1, len(SUITS)))
        yield np.bitwise_or.outer(clubs[lengths == length], others).ravel()


def _faces_made(by_category: NDArray[np.uint32]) -> dict[int, Faces]:
    return {number: faces_in(digits) for number, digits in enumerate(by_category.tolist()) if digits != NOT_MADE}
