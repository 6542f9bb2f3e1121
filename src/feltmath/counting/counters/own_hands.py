"""Counts a wager that names hands of its own, or that is on the losing hand.

Each counter here finds a few deals that stand for all the others, with a weight, and the wager's rules are then read
off those alone. They differ in how they avoid visiting every deal.
"""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import comb, prod
from typing import ClassVar, NamedTuple

import numpy as np

from feltmath.counting.arrays import (
    SUIT_PERMUTATIONS,
    Counts,
    Dealt,
    Hands,
    alike_in,
    cards_in,
    every_hand,
    hand_of,
    with_suits_permuted,
)
from feltmath.counting.clauses import Deals, RowReader
from feltmath.counting.counters.base import Counter, Question
from feltmath.counting.counters.one_hand import undecided_trees
from feltmath.counting.listing import hands_listed, listed_hands
from feltmath.model.cards import JOKER, SUITS
from feltmath.model.clauses import COLOUR, RANK, AtLeast, Atom, Same, SuitLengths
from feltmath.model.conditions import Ending
from feltmath.model.deal import DEALER, Pile, View
from feltmath.model.decks import Deck
from feltmath.model.rankings import MAX_CARDS
from feltmath.model.schedules import PAYTABLE, Rows
from feltmath.workers import Workers

DEALS_PER_TASK = 500_000
LISTED_A_SECOND, LISTED_A_SECOND_BY_RULE = 1.5e7, 2e6
MAX_HANDS_HELD = 40_000_000
SPLITS_A_SECOND = 1e5
ATOMS_THAT_DOUBLE_THE_TIME = 8

Region = tuple[Pile, ...]  # piles that are dealt as one
SomeCards = tuple[int, ...]


class StandIns(NamedTuple):
    """A few deals that stand for all the others."""

    dealt: Dealt
    weights: Sequence[int]  # how many deals each stands for
    results: Counts | None = None  # see Deals


@lru_cache(maxsize=16)
def reader_for(hand: View, rows: Rows) -> RowReader:
    return RowReader(hand, rows)


def reader_of(question: Question) -> RowReader | None:
    rows = dict(question.tables)[PAYTABLE]
    return None if question.streets or question.dealer else reader_for(question.hand, rows)


def cards_in_region(region: Region) -> int:
    return sum(pile.cards for pile in region)


def sides_of(reader: RowReader) -> list[Region]:
    """Gives the player's region, and then the dealer's, for a wager on two hands."""
    return sorted(reader.regions, key=lambda region: region[0].holder == DEALER)


def as_dealt(regions: Sequence[Region], hands: Sequence[Hands]) -> Dealt:
    """Puts each region's cards in its first pile, which is safe because no view parts a region's piles."""
    empty = np.zeros(len(hands[0]), np.uint64)
    return {
        pile: cards if pile == region[0] else empty
        for region, cards in zip(regions, hands, strict=True)
        for pile in region
    }


def _has_suit_classes(deck: Deck) -> bool:
    return deck.treats_suits_alike and not deck.is_a_shoe


class OwnHandsCounter(Counter):
    """A counter that reads a wager's rules off stand-ins. Each subclass finds those in its own way."""

    # Whether a stand-in's weight is shared equally among its 24 suit permutations, some of which may be the same deal.
    permutes_suits: ClassVar[bool] = True

    def __init__(self, question: Question, workers: Workers) -> None:
        reader = reader_of(question)
        assert reader
        self.reader = reader
        self.stand_ins = self._stand_ins(reader, workers)
        orders: Sequence[list[int] | None] = (
            SUIT_PERMUTATIONS if self.permutes_suits and _has_suit_classes(reader.hand.deck) else [None]
        )
        deals: defaultdict[Ending, int] = defaultdict(int)
        for order in orders:
            dealt = self.stand_ins.dealt
            if order:
                dealt = {pile: with_suits_permuted(cards, order) for pile, cards in dealt.items()}
            endings, indexes = reader.endings(Deals(dealt, self.stand_ins.results))
            sums = np.zeros(len(endings), object)
            np.add.at(sums, indexes, np.array(self.stand_ins.weights, object))
            for ending, count in zip(endings, sums.tolist(), strict=True):
                deals[ending] += count
        assert not any(count % len(orders) for count in deals.values()), "each deal was met once in each order"
        self.trees = undecided_trees({ending: count // len(orders) for ending, count in deals.items()})

    @abstractmethod
    def _stand_ins(self, reader: RowReader, workers: Workers) -> StandIns: ...

    def examples(self) -> Iterator[dict[Pile, tuple[int, ...]]]:
        for index in range(len(self.stand_ins.weights)):
            piles: dict[Pile, tuple[int, ...]] = {}
            for region in self.reader.regions:
                cards = iter(cards_in(int(self.stand_ins.dealt[region[0]][index]), self.reader.hand.deck))
                piles |= {pile: tuple(islice(cards, pile.cards)) for pile in region}
            yield piles


class ListingCounter(OwnHandsCounter):
    """Visits every deal, but with one hand of each suit class for the largest region.

    Deals with the same signature are merged, and only then is each tried in all 24 orders of the suits. So a condition
    on colours or single cards costs little more than one that treats the suits alike.
    """

    why_it_is_slow = (
        "its conditions tie too many cards together. Two whole hands of five or more cards can be judged by "
        "counting their suits, colours and ranks, or else one hand at a time, with no suit or colour named"
    )

    @staticmethod
    def seconds_for(question: Question) -> float | None:
        if not (reader := reader_of(question)):
            return None
        sizes = [cards_in_region(region) for region in reader.regions]
        deck = question.hand.deck
        first = hands_listed(deck, sizes[0], by_suit_class=sizes[0] <= MAX_CARDS)  # larger hands are never listed
        listed = first * deck.ways_to_deal(sizes) // comb(deck.size, sizes[0])
        rate = LISTED_A_SECOND if question.hand.ranking.is_built_in else LISTED_A_SECOND_BY_RULE
        seconds = listed * (1 + len(reader.atoms) / ATOMS_THAT_DOUBLE_THE_TIME) / rate
        return seconds * max(1, first / MAX_HANDS_HELD) ** 2  # beyond that, memory is what runs out

    def _stand_ins(self, reader: RowReader, workers: Workers) -> StandIns:
        def merged(task: Listed) -> Listed:
            return _merged(reader, _dealt_out(reader, task))

        parts = list(workers.map(merged, list(_first_hands(reader)), "counting"))
        hands = [np.concatenate(column) for column in zip(*(part.hands for part in parts), strict=True)]
        whole = _merged(reader, Listed(hands, np.concatenate([part.weights for part in parts])))
        return StandIns(as_dealt(reader.regions, whole.hands), whole.weights.tolist())


class Listed(NamedTuple):
    """Some deals, which may be dealt only in part, with how many each stands for."""

    hands: list[Hands]  # for each region dealt so far
    weights: Counts


def _first_hands(reader: RowReader) -> Iterator[Listed]:
    """Lists the hands of the first region, a task's worth at a time."""
    deck, (first, *later) = reader.hand.deck, map(cards_in_region, reader.regions)
    step = max(1, DEALS_PER_TASK // prod(comb(deck.size, cards) for cards in later))
    hands, weights = listed_hands(deck, first)
    for start in range(0, len(hands), step):
        yield Listed([hands[start : start + step]], weights[start : start + step])


def _dealt_out(reader: RowReader, listed: Listed) -> Listed:
    """Deals the regions after the first in every possible way."""
    for region in reader.regions[1:]:
        more = every_hand(cards_in_region(region), reader.hand.deck)
        taken = np.bitwise_or.reduce(listed.hands)
        so_far, added = np.nonzero((taken[:, None] & more) == 0)
        listed = Listed([*(hands[so_far] for hands in listed.hands), more[added]], listed.weights[so_far])
    return listed


def _merged(reader: RowReader, listed: Listed) -> Listed:
    """Keeps one deal of each signature, with the weight of them all."""
    examples, kinds = alike_in(reader.signature(Deals(as_dealt(reader.regions, listed.hands))))
    weights = np.zeros(len(examples), np.int64)
    np.add.at(weights, kinds, listed.weights)
    return Listed([hands[examples] for hands in listed.hands], weights)


def hands_by_row(reader: RowReader, wanted: set[str]) -> dict[str, Hands]:
    """Lists every hand that takes each of these rows, for a wager that looks at one set of cards."""
    found: dict[str, list[Hands]] = {row: [] for row in wanted}
    for (hands,), _ in _first_hands(reader):
        examples, kinds = alike_in(reader.signature(Deals(as_dealt(reader.regions, [hands]))))
        permutations = np.concatenate([with_suits_permuted(hands[examples], order) for order in SUIT_PERMUTATIONS])
        endings, indexes = reader.endings(Deals(as_dealt(reader.regions, [permutations])))
        row_names = np.array([ending.hand.row(PAYTABLE) for ending in endings])
        rows = row_names[indexes].reshape(len(SUIT_PERMUTATIONS), -1)  # by [suit permutation, kind]
        kind_is_wanted = np.asarray(np.isin(rows, list(wanted)).any(axis=0))
        kept = np.flatnonzero(kind_is_wanted[kinds])
        for order, taken in zip(SUIT_PERMUTATIONS, rows, strict=True):
            for row in wanted:
                kind_takes_it = taken == row
                takers = kept[kind_takes_it[kinds[kept]]]
                found[row].append(with_suits_permuted(hands[takers], order))
    return {row: np.unique(np.concatenate(parts)) for row, parts in found.items()}


class CardKindsCounter(OwnHandsCounter):
    """Where the conditions only count cards, the deck falls into a few kinds, such as red, black, and picture cards.

    All that matters is how many of each kind each region gets, and the ways to deal that are a product of binomials.
    """

    permutes_suits = False

    @staticmethod
    def seconds_for(question: Question) -> float | None:
        reader = reader_of(question)
        if not reader or reader.rows.phrases or any(view.contest for view in reader.views):
            return None
        if not all(_only_counts_cards(atom) for atom in reader.atoms):
            return None
        kinds = len(_kinds_of_card(reader))
        return prod(comb(cards_in_region(region) + kinds - 1, kinds - 1) for region in reader.regions) / SPLITS_A_SECOND

    def _stand_ins(self, reader: RowReader, workers: Workers) -> StandIns:
        # Each is an example for every region so far, the cards left of each kind, and a weight.
        deals: list[tuple[list[SomeCards], list[SomeCards], int]] = [([], _kinds_of_card(reader), 1)]
        for region in reader.regions:
            deals = [
                ([*hands, taken], left, weight * more)
                for hands, kinds, weight in deals
                for taken, left, more in _splits(kinds, cards_in_region(region))
            ]
        columns = zip(*(hands for hands, _, _ in deals), strict=True)
        hands = [np.concatenate([hand_of(cards, reader.hand.deck) for cards in column]) for column in columns]
        return StandIns(as_dealt(reader.regions, hands), [weight for _, _, weight in deals])


def _only_counts_cards(atom: Atom) -> bool:
    return isinstance(atom, AtLeast | SuitLengths) or (isinstance(atom, Same) and atom.what != RANK)


def _kinds_of_card(reader: RowReader) -> list[SomeCards]:
    """Groups the cards that no condition tells apart."""

    def seen_by(atom: Atom, card: int) -> object:
        if isinstance(atom, AtLeast):
            return card in atom.among
        if card >= JOKER:
            return None
        suit = SUITS[card % len(SUITS)]
        if isinstance(atom, Same) and atom.what == COLOUR:
            return suit in ("diamonds", "hearts")
        return suit

    kinds: dict[tuple[object, ...], list[int]] = {}
    for card in reader.hand.deck.cards:
        kinds.setdefault(tuple(seen_by(atom, card) for atom in reader.atoms), []).append(card)
    return list(map(tuple, kinds.values()))


def _splits(kinds: list[SomeCards], cards: int) -> Iterator[tuple[SomeCards, list[SomeCards], int]]:
    """Yields each way to share so many cards among the kinds: an example, the cards left, and its number of hands."""
    first, *others = kinds
    for count in range(min(cards, len(first)) + 1):
        if others:
            for taken, left, weight in _splits(others, cards - count):
                yield first[:count] + taken, [first[count:], *left], weight * comb(len(first), count)
        elif count == cards:
            yield first[:count], [first[count:]], comb(len(first), count)
