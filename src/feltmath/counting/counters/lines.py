"""Counts a player who has several hands, each made of the hole cards and some of a board that comes street by street.

Each suit class of the hole cards is taken in turn, and the board is dealt to it by kind of card. Before the last street
a situation is one such deal. The last street has too many, so there a situation stands for all that can end alike.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import comb, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _lines
from feltmath.counting.arrays import SUIT_PERMUTATIONS, Counts, Dealt, Hands, card_rows, cards_in, with_suits_permuted
from feltmath.counting.card_kinds import CardKinds, Listing, earlier_alike, listing_of, places_in
from feltmath.counting.counters.base import Counter, Question, Unable
from feltmath.counting.listing import listed_hands
from feltmath.counting.own_rows import classifier_for, has_own_rows, suits_are_alike
from feltmath.counting.trees import ListedStep, Tree, TreeSituations
from feltmath.errors import RuleError
from feltmath.model.cards import SUITS
from feltmath.model.conditions import Ending
from feltmath.model.deal import Pile
from feltmath.model.schedules import HandClass
from feltmath.workers import Workers

HIDDEN_DEALS_A_SECOND = 3e8
MAX_SITUATIONS = 60_000_000  # on the last street, before they are merged
MAX_COUNTS = 150_000_000  # held for any one street
MAX_PROSPECT_ENTRIES = 18_000_000  # each is an ending with its deals
MAX_ENDINGS = 60_000
MAX_HOLES = 3_000

Piles = tuple[Pile, ...]


class Shape(NamedTuple):
    """A question's piles, by when they are seen."""

    question: Question
    hole: Pile
    by_street: list[Piles]  # the board's piles that each street shows
    hidden: Piles

    @classmethod
    def of(cls, question: Question) -> "Shape":
        hole, *board = sorted({pile for line in question.lines for pile in line.piles}, key=lambda pile: pile.places)
        by_street = [tuple(pile for pile in board if pile.seen_from == street) for street in range(question.streets)]
        return cls(question, hole, by_street, tuple(pile for pile in board if pile.seen_from is None))

    def seen(self, streets: int) -> Piles:
        """Gives the board's piles that the first so many streets show."""
        return tuple(pile for piles in self.by_street[:streets] for pile in piles)

    @property
    def holes(self) -> tuple[Hands, Counts]:
        hand = self.question.hand
        return listed_hands(hand.deck, self.hole.cards, suits_are_alike(hand, self.question.tables))

    def kinds_after(self, hole: int) -> CardKinds:
        hand, cards = self.question.hand, cards_in(hole)
        live_suits: Sequence[int] = range(len(SUITS))
        if suits_are_alike(hand, self.question.tables) and not has_own_rows(self.question.tables):
            shortest = min((len(each.sets) for each in hand.ranking.categories if each.suited), default=hand.cards + 1)
            held = [
                [card in hand.deck.wild_cards or card % len(SUITS) == suit for card in cards] for suit in live_suits
            ]
            live_suits = [suit for suit in live_suits if sum(held[suit]) + hand.cards - len(cards) >= shortest]
        board_cards = sum(pile.cards for pile in (*self.seen(len(self.by_street)), *self.hidden))
        return CardKinds.after(cards, live_suits, hand.deck, board_cards)


def _deals_listed(kinds: int, piles: Piles) -> int:
    return prod(comb(kinds + pile.cards - 1, pile.cards) for pile in piles)


class LinesCounter(Counter):
    @staticmethod
    def seconds_for(question: Question) -> float | Unable | None:
        if not question.lines:
            return None
        shape = Shape.of(question)
        holes, _ = shape.holes
        if len(holes) > MAX_HOLES:
            return Unable(f"several hands with {len(holes):,} different holes; the limit is {MAX_HOLES:,}", "lines")
        kinds = [len(shape.kinds_after(hole).sizes) for hole in holes.tolist()]
        situations = [_deals_listed(each, shape.seen(question.streets)) for each in kinds]
        if sum(situations) > MAX_SITUATIONS:
            held = f"about {sum(situations):,} situations in memory; the limit is {MAX_SITUATIONS:,}"
            return Unable(f"these hands, which would hold {held}", "lines")
        deals = sum(own * _deals_listed(each, shape.hidden) for own, each in zip(situations, kinds, strict=True))
        return deals / HIDDEN_DEALS_A_SECOND

    def __init__(self, question: Question, workers: Workers) -> None:
        self.shape = shape = Shape.of(question)
        self.holes, weights = shape.holes
        self.boards = [BoardsOfAHole(shape, hole) for hole in self.holes.tolist()]
        classes, parts = self._classified()
        endings = len(classes) ** len(question.lines)
        if endings > MAX_ENDINGS or endings * sum(len(each.last_but_one) for each in self.boards) > MAX_COUNTS:
            raise RuleError(f"feltmath cannot count {len(question.lines)} hands of {len(classes)} classes each")
        prospects = _lines.Prospects(endings, MAX_COUNTS // endings, MAX_PROSPECT_ENTRIES)
        self._first_examples = np.cumsum([0, *(each.situations for each in self.boards)])
        try:
            last_steps = [
                boards.count_last_street(prospects, own, endings, first)
                for boards, own, first in zip(self.boards, parts, self._first_examples.tolist(), strict=False)
            ]
        except OverflowError:
            raise RuleError("feltmath cannot count these hands, which can end in too many different ways") from None
        self.trees = [self._tree(classes, prospects, last_steps, weights)]

    def _classified(self) -> tuple[Sequence[HandClass], list[NDArray[np.uint16]]]:
        """Gives the classes, and for each hole what each hand of each line adds to the number of an ending."""
        question = self.shape.question
        hands = [line for boards in self.boards for line in boards.hands_by_line()]
        every_hand = np.concatenate([each.ravel() for each in hands])
        can_be_dealt = every_hand != 0
        classes, found = classifier_for(question.hand, question.tables).classes_of(every_hand[can_be_dealt])
        indexes = np.zeros(len(every_hand), np.uint16)
        indexes[can_be_dealt] = found
        by_line = iter(np.split(indexes, np.cumsum([each.size for each in hands])))
        place_values = [np.uint16(len(classes) ** line) for line in range(len(question.lines))]
        parts = [np.concatenate([next(by_line) * value for value in place_values]) for _ in self.boards]
        return classes, parts

    def _tree(
        self, classes: Sequence[HandClass], prospects: _lines.Prospects, last: list["LastStep"], weights: Counts
    ) -> Tree:
        lengths, later, ways, counts = map(np.concatenate, zip(*last, strict=True))
        occurs = np.flatnonzero(counts.any(axis=0))
        starts = prospects.starts_array[: prospects.found + 1]
        owners = np.repeat(np.arange(prospects.found), np.diff(starts))
        endings_listed, deals_listed = prospects.endings_array[: starts[-1]], prospects.deals_array[: starts[-1]]
        merged = np.zeros((prospects.found, len(occurs)), np.int64)
        merged[owners, np.searchsorted(occurs, endings_listed)] = deals_listed
        # The first step is from the hole cards alone to the first street.
        steps = [*map(self._early_step, range(len(self.shape.by_street) - 1))]
        steps.append(ListedStep(np.cumsum(lengths) - lengths, later, ways, prospects.found))
        # Each situation's counts lie together in memory, which makes them far quicker to value.
        by_street = [counts.take(occurs, axis=1).T, merged.T][-len(steps) :]
        for step in reversed(steps[1:-1]):
            by_street.insert(0, step.back(by_street[0]))
        examples = [*map(self._early_examples, range(len(steps) - 1))]
        examples.append(self._last_examples(prospects.examples_array[: prospects.found]))
        endings = []
        for number in occurs.tolist():
            lines = range(len(self.shape.question.lines))
            hands = tuple(classes[number // len(classes) ** line % len(classes)] for line in lines)
            endings.append(Ending(hands[0], lines=hands))
        streets = [
            TreeSituations(deals, np.zeros(deals.shape[1], np.uint32), examples=dealt, endings=endings)
            for deals, dealt in zip(by_street, examples, strict=True)
        ]
        return Tree(tuple(endings), steps[0].forward(weights), streets, steps[1:])

    def _early_step(self, street: int) -> ListedStep:
        """Gives the step to a street that is not the last. Each of its situations comes from just one earlier one."""
        lengths, ways = map(np.concatenate, zip(*(boards.step_to(street) for boards in self.boards), strict=True))
        return ListedStep(np.cumsum(lengths) - lengths, np.arange(len(ways), dtype=np.int32), ways, len(ways))

    def _early_examples(self, street: int) -> Dealt:
        dealt = [boards.dealt(street + 1, boards.possible[street + 1]) for boards in self.boards]
        return {pile: np.concatenate([each[pile] for each in dealt]) for pile in dealt[0]}

    def _last_examples(self, examples: Counts) -> Dealt:
        """The examples rise, since they were met hole by hole."""
        spans = pairwise(np.searchsorted(examples, self._first_examples).tolist())
        dealt = [
            boards.last_examples(examples[start:stop] - first)
            for boards, (start, stop), first in zip(self.boards, spans, self._first_examples, strict=False)
        ]
        return {pile: np.concatenate([each[pile] for each in dealt]) for pile in dealt[0]}

    def locate(self, street: int, dealt: Dealt) -> Counts:
        """Permutes the suits of each round so that its hole is one of those listed, and asks that hole's boards."""
        shape = self.shape
        rising = np.argsort(self.holes)
        holes = np.full(len(dealt[shape.hole]), -1)
        seen = {pile: dealt[pile].copy() for pile in shape.seen(street + 1)}
        for permutation in SUIT_PERMUTATIONS:  # the first changes nothing
            waiting = np.flatnonzero(holes < 0)
            permuted = with_suits_permuted(dealt[shape.hole][waiting], permutation)
            nearest = rising[np.searchsorted(self.holes, permuted, sorter=rising) % len(rising)]
            is_listed = self.holes[nearest] == permuted
            rounds = waiting[is_listed]
            holes[rounds] = nearest[is_listed]
            for cards in seen.values():
                cards[rounds] = with_suits_permuted(cards[rounds], permutation)
        numbers = {pile: card_rows(cards, pile.cards, shape.question.hand.deck) for pile, cards in seen.items()}
        situations = np.zeros(len(holes), np.int64)
        is_last = street + 1 == len(shape.by_street)
        firsts = np.cumsum([0, *(0 if is_last else len(boards.possible[street + 1]) for boards in self.boards)])
        by_hole = np.argsort(holes, kind="stable")
        for hole, rounds in enumerate(np.split(by_hole, np.searchsorted(holes[by_hole], range(1, len(self.holes))))):
            if len(rounds):
                own = {pile: cards[rounds] for pile, cards in numbers.items()}
                situations[rounds] = firsts[hole] + self.boards[hole].locate(street, own)
        return situations


class LastStep(NamedTuple):
    """One hole's part of the step to the last street."""

    lengths: Counts  # for each earlier situation: that of its part of the list
    later: NDArray[np.int32]
    ways: NDArray[np.int32]
    counts: Counts  # by [earlier situation, ending]


class BoardsOfAHole:
    """The boards that one hole can meet, by kind of card. A deal is known by its place in a listing."""

    def __init__(self, shape: Shape, hole: int) -> None:
        self.shape, self.hole = shape, hole
        self.kinds = shape.kinds_after(hole)
        # By the number of streets shown, short of them all: the deals for which the deck has the cards.
        self.possible = [
            np.flatnonzero(self._listing(shape.seen(streets)).ways(self.kinds.sizes))
            for streets in range(len(shape.by_street))
        ]
        self.last_but_one = self.possible[-1]
        self._shown_last = self._listing(shape.by_street[-1])
        self.situations = len(self.last_but_one) * len(self._shown_last.kinds)
        self._prospects = np.zeros((len(self.last_but_one), len(self._shown_last.kinds)), np.int32)

    def _listing(self, piles: Piles) -> Listing:
        return listing_of(len(self.kinds.sizes), tuple(pile.cards for pile in piles))

    def _left(self, streets: int) -> NDArray[np.int8]:
        """Counts the cards that are left after each possible deal of so many streets, by [deal, kind]."""
        dealt = self._listing(self.shape.seen(streets)).kinds[self.possible[streets]]
        left = np.tile(self.kinds.sizes, (len(dealt), 1))
        for kinds in dealt.T:
            left[np.arange(len(dealt)), kinds] -= 1
        return left

    def step_to(self, street: int) -> tuple[Counts, NDArray[np.int32]]:
        ways = self._listing(self.shape.by_street[street]).ways(self._left(street))
        return np.count_nonzero(ways, axis=1), ways[ways > 0]

    @cached_property
    def _seen_piles_by_line(self) -> list[Piles]:
        seen = self.shape.seen(len(self.shape.by_street))
        return [tuple(pile for pile in seen if pile in line.piles) for line in self.shape.question.lines]

    def hands_by_line(self) -> list[Hands]:
        """Gives each line's hands by [deal of its seen piles, deal of the hidden ones], or 0 if there is none."""
        by_line = []
        hidden = self.shape.hidden
        for line, seen in zip(self.shape.question.lines, self._seen_piles_by_line, strict=True):
            own = tuple(pile for pile in hidden if pile in line.piles)
            cards = self._listing(seen + own).cards(self.kinds)
            hands = np.where(cards.all(axis=1), cards.sum(axis=1) + np.uint64(self.hole), np.uint64(0))
            by_line.append(hands.reshape(-1, len(self._listing(own).kinds))[:, self._places(hidden, own)])
        return by_line

    def _places(self, listed: Piles, part: Piles) -> Counts:
        """Gives, for each deal of the listed piles, its share of a place in the listing of `part`."""
        kinds = len(self.kinds.sizes)
        places = np.zeros(1, np.int64)
        for pile in listed:
            place_value = _deals_listed(kinds, part[part.index(pile) + 1 :]) if pile in part else 0
            places = (places[:, np.newaxis] + place_value * np.arange(_deals_listed(kinds, (pile,)))).ravel()
        return places

    def count_last_street(
        self, prospects: _lines.Prospects, parts: NDArray[np.uint16], endings: int, first_example: int
    ) -> LastStep:
        shape, streets = self.shape, len(self.shape.by_street) - 1
        first_rows = np.cumsum([0, *(len(self._listing(piles).kinds) for piles in self._seen_piles_by_line)])[:-1]
        earlier_rows, shown_rows = (
            np.column_stack([self._places(piles, own) for own in self._seen_piles_by_line])
            for piles in (shape.seen(streets), shape.by_street[-1])
        )
        left, hidden = self._left(streets), self._listing(shape.hidden)
        ways = np.ascontiguousarray(self._shown_last.ways(left))
        prospects.number(
            left,
            earlier_rows[self.last_but_one] + first_rows,
            self._shown_last.kinds,
            shown_rows,
            hidden.kinds,
            hidden.orders,
            parts.reshape(-1, len(hidden.kinds)),
            (ways > 0).view(np.uint8),
            first_example,
            self._prospects,
        )
        later, later_ways = np.empty((2, ways.size), np.int32)
        lengths, counts = np.zeros(len(ways), np.int64), np.zeros((len(ways), endings), np.int64)
        listed = prospects.list_step(self._prospects, ways, lengths, later, later_ways, counts)
        return LastStep(lengths, later[:listed].copy(), later_ways[:listed].copy(), counts)

    def dealt(self, streets: int, places: Counts) -> Dealt:
        return self._as_cards(self.shape.seen(streets), self._listing(self.shape.seen(streets)).kinds[places])

    def last_examples(self, situations: Counts) -> Dealt:
        streets = len(self.shape.by_street)
        earlier, last = np.divmod(situations, len(self._shown_last.kinds))
        before = self._listing(self.shape.seen(streets - 1)).kinds[self.last_but_one[earlier]]
        return self._as_cards(self.shape.seen(streets), np.hstack([before, self._shown_last.kinds[last]]))

    def _as_cards(self, piles: Piles, kinds: NDArray[np.uint8]) -> Dealt:
        cards = self.kinds.members[kinds, earlier_alike(kinds)]
        ends = np.cumsum([pile.cards for pile in piles]).tolist()
        board = {pile: cards[:, end - pile.cards : end].sum(axis=1) for pile, end in zip(piles, ends, strict=True)}
        return {self.shape.hole: np.full(len(kinds), self.hole, np.uint64), **board}

    def locate(self, street: int, cards: dict[Pile, NDArray[np.intp]]) -> Counts | int:
        """Gives each round's situation: among this hole's own, or on the last street among them all."""

        def place_of(piles: Piles) -> Counts:
            kinds, place = len(self.kinds.sizes), np.zeros((), np.int64)
            for pile in piles:
                place = place * _deals_listed(kinds, (pile,)) + places_in(kinds, self.kinds.of_card[cards[pile]])
            return place

        if street + 1 < len(self.shape.by_street):
            return np.searchsorted(self.possible[street + 1], place_of(self.shape.seen(street + 1)))
        earlier = np.searchsorted(self.last_but_one, place_of(self.shape.seen(street)))
        return np.asarray(self._prospects[earlier, place_of(self.shape.by_street[street])], np.int64)
