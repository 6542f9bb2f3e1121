"""Whole boards under the poker ranking, where at most one suit can make a flush.

Whatever is summed over boards is its value with the suits ignored, plus a correction for each suit that has three or
more cards on the board. The four suits are alike, so only spades are worked out. That leaves two sorts of board:

- plain, known by its ranks alone, on which a hole hand is one of 91 pairs of ranks;
- with spades, known by its ranks and by which of them are spades, on which a hole hand is one of 351 pairs of kinds.

Where the dealer shows a card, each board is listed with each kind of upcard. That changes none of the above.

A board is written as its cards' kinds, in rising order. ext/_board_poker.pyx numbers the kinds and their pairs.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _board_poker
from feltmath.counting.arrays import CARD_BITS, Counts, Hands, Values, lowest_card, upcard_ranks
from feltmath.counting.boards import POKER_HOLE_CARDS
from feltmath.counting.boards.blocks import ROWS, Block
from feltmath.counting.boards.levels import Level
from feltmath.counting.boards.links import Links
from feltmath.counting.boards.whole import Bridge, WholeBoards
from feltmath.counting.classifier import TableClassifier
from feltmath.counting.evaluator import table_evaluator
from feltmath.model.cards import RANKS, SUITS
from feltmath.model.deal import View

SPADES_FOR_A_FLUSH = 3  # on the board
PATTERNS_PER_BLOCK = 80
BLOCKS_KEPT = 80
SPADE = len(RANKS)  # what a spade adds to the number of its rank, to make its kind
NO_UPCARD = -1
SPADES = SUITS.index("spades")
HIGH_KIND, LOW_KIND = np.tril_indices(2 * len(RANKS))  # of each pair
EVERY_COUNT_DIVIDES = 144  # the number of hole hands that a pair of kinds can stand for


def _pair_of(one: Counts, other: Counts) -> NDArray[np.uint16]:
    high = np.maximum(one, other)
    return np.asarray(high * (high + 1) // 2 + np.minimum(one, other), np.uint16)


# A map from each pair of kinds to the pair of their ranks.
_WITHOUT_SUITS = _pair_of(LOW_KIND % SPADE, HIGH_KIND % SPADE)[None, :]


@dataclass(frozen=True, eq=False)
class Boards:
    """Some boards, or parts of boards, each written as its cards' kinds."""

    kinds: Counts  # by [board, card]
    have_spades: NDArray[np.bool_]  # whether spades are told apart, even if it has none
    upcards: Counts  # the kind of each board's, or NO_UPCARD

    @property
    def keys(self) -> Counts:
        """Gives each board a number that only an equal board shares."""
        digits = np.column_stack([self.have_spades, self.upcards - NO_UPCARD, self.kinds])
        return np.asarray(digits @ (2 * SPADE + 1) ** np.arange(digits.shape[1]))

    @property
    def plain_suits(self) -> Counts:
        """Counts, by [board, 1], the suits that are not told apart."""
        return np.where(self.have_spades[:, None], len(SUITS) - 1, len(SUITS))

    @property
    def copies(self) -> Counts:
        """Counts, by [board, card], the cards of its kind in a deck, apart from the upcard."""
        in_a_deck = np.where(self.kinds >= SPADE, 1, self.plain_suits)
        return np.where(self.kinds == self.upcards[:, None], in_a_deck - 1, in_a_deck)

    @property
    def repeats(self) -> Counts:
        """Counts, by [board, card], the cards of its kind that come before it."""
        repeats = np.zeros_like(self.kinds)
        for card in range(1, self.kinds.shape[1]):
            repeats[:, card] = np.where(self.kinds[:, card] == self.kinds[:, card - 1], repeats[:, card - 1] + 1, 0)
        return repeats

    def only(self, boards: Counts | NDArray[np.bool_]) -> "Boards":
        return Boards(self.kinds[boards], self.have_spades[boards], self.upcards[boards])

    def hole_hands(self) -> NDArray[np.uint8]:
        """Counts, by [board, pair of kinds], the real hole hands that the pair stands for."""
        of_a_rank = np.hstack([self.plain_suits, len(SUITS) - self.plain_suits])  # its plain cards, and its spades
        left = np.repeat(of_a_rank, len(RANKS), axis=1)  # by [board, kind]
        for kinds in self.kinds.T:
            left[np.arange(len(left)), kinds] -= 1
        with_an_upcard = np.flatnonzero(self.upcards != NO_UPCARD)
        left[with_an_upcard, self.upcards[with_an_upcard]] -= 1
        hands = np.empty((len(left), len(LOW_KIND)), np.uint8)
        _board_poker.count_hole_hands(left.astype(np.uint8), hands)
        return hands

    def examples(self) -> Hands:
        """Gives real cards for each board.

        Dealing the other suits in turn gives equal ranks different suits, and makes no flush.
        """
        in_turn = np.arange(self.kinds.shape[1]) % self.plain_suits
        suits = np.where(self.kinds >= SPADE, SPADES, in_turn)
        return np.asarray(CARD_BITS[len(SUITS) * (self.kinds % SPADE) + suits].sum(axis=1))


def _kinds_of(ranks: Counts, is_spade: NDArray[np.bool_]) -> Counts:
    return np.where(is_spade, ranks + SPADE, ranks)


def _with_spades(ranks: Counts, is_spade: NDArray[np.bool_], upcards: Counts) -> Boards:
    return Boards(np.sort(_kinds_of(ranks, is_spade)), np.ones(len(ranks), bool), upcards)


def _together(several: list[Boards]) -> Boards:
    columns = zip(*((each.kinds, each.have_spades, each.upcards) for each in several), strict=True)
    return Boards(*map(np.concatenate, columns))


def _first_free(taken: Hands, kinds: Counts) -> Hands:
    """Gives the lowest card of each kind that is not taken."""
    by_rank = CARD_BITS.reshape(len(RANKS), len(SUITS))
    free = np.concatenate([by_rank.sum(axis=1), by_rank[:, SPADES]])[kinds] & ~taken
    return lowest_card(free)


@dataclass(frozen=True, eq=False)
class Listing:
    """Every whole board. Each plain one comes just before those that have its ranks and three or more spades."""

    boards: Boards
    examples: Hands
    upcards: Hands  # of the examples; all 0 where the dealer shows none
    hole_hands: NDArray[np.uint8]
    starts: list[int]  # of the blocks
    corrections: list[Links]  # for each block: from a board with spades, takes away its plain one


def _every_board(cards: int, has_an_upcard: bool) -> Boards:
    """Lists each plain board, and after it those that have its ranks and three or more spades."""
    ranks = np.array(list(combinations_with_replacement(range(len(RANKS)), cards)))
    shown = np.arange(len(RANKS)) if has_an_upcard else np.array([NO_UPCARD])
    upcards = np.repeat(shown, len(ranks))
    ranks = np.tile(ranks, (len(shown), 1))
    plain = Boards(ranks, np.zeros(len(ranks), bool), upcards)
    is_first_of_its_rank = plain.repeats == 0
    sorts = [plain]
    patterns = [np.arange(len(ranks))]  # for each of those sorts: the plain board that each of its boards comes from
    for count in range(SPADES_FOR_A_FLUSH, cards + 1):
        for spades in combinations(range(cards), count):
            own = np.flatnonzero(is_first_of_its_rank[:, spades].all(axis=1))
            upcard_kinds = [upcards[own]]
            if has_an_upcard:
                upcard_kinds.append(upcards[own] + SPADE)
            for kinds in upcard_kinds:
                patterns.append(own)
                sorts.append(_with_spades(ranks[own], np.isin(range(cards), spades), kinds))
    every, pattern_of = _together(sorts), np.concatenate(patterns)
    possible = np.flatnonzero((every.repeats < every.copies).all(axis=1))
    return every.only(possible[np.argsort(pattern_of[possible], kind="stable")])


@lru_cache(maxsize=2)
def _listing(cards: int, has_an_upcard: bool) -> Listing:
    boards = _every_board(cards, has_an_upcard)
    plain_rows, spade_rows = np.flatnonzero(~boards.have_spades), np.flatnonzero(boards.have_spades)
    starts = plain_rows[::PATTERNS_PER_BLOCK].tolist()
    own_plain = plain_rows[np.searchsorted(plain_rows, spade_rows) - 1]
    within_blocks = spade_rows - np.array(starts)[np.searchsorted(starts, spade_rows) - 1]
    corrections = Links.between(within_blocks, own_plain, _WITHOUT_SUITS, which=0, times=-1).split(starts)
    examples = boards.examples()
    shown_cards = _first_free(examples, boards.upcards) if has_an_upcard else np.zeros_like(examples)
    return Listing(boards, examples, shown_cards, boards.hole_hands(), starts, corrections)


class PokerBoards(WholeBoards):
    classifier: TableClassifier

    columns = len(LOW_KIND)

    def __init__(self, hand: View, classifier: TableClassifier, qualifier: int, upcards: int = 0) -> None:
        super().__init__(hand, classifier, classifier.classes, upcards)
        evaluator = table_evaluator(hand.ranking, hand.cards)
        self.strengths = evaluator.every_strength
        self._index_tables = evaluator.renumbered.tables  # whose entries are strength indexes
        self._qualifier = int(np.searchsorted(self.strengths, qualifier))
        self.listing = _listing(self.board_cards, upcards > 0)
        self.spans = [slice(*ends) for ends in pairwise([*self.listing.starts, len(self.listing.examples)])]
        self.blocks = range(len(self.spans))

    def block(self, number: int) -> Block:
        return _kept_block(self, number)

    def count_block(self, number: int) -> Block:
        span = self.spans[number]
        boards = self.listing.examples[span]
        have_spades = self.listing.boards.have_spades[span].view(np.uint8)
        room = len(boards) * len(LOW_KIND)
        found, slots = np.empty((ROWS, room), np.uint16), np.empty(room, np.uint32)
        lookups = self._index_tables, self.classifier.tables, self.classifier.grid, self._qualifier
        count = _board_poker.count_boards(*lookups, boards, self.listing.upcards[span], have_spades, found, slots)
        return Block(number, found, slots[:count], len(self.classes), self.dealer_hands)

    def boards_in(self, block: Block) -> Hands:
        return self.listing.examples[self.spans[block.number]]

    def upcards_in(self, block: Block) -> Hands | None:
        return self.listing.upcards[self.spans[block.number]] if self.upcards else None

    def holes_on(self, boards: Hands, columns: Counts) -> Hands:
        high = _first_free(boards, HIGH_KIND[columns])
        return high | _first_free(boards | high, LOW_KIND[columns])

    def bridge(self, level: Level) -> Bridge:
        return PokerBridge(self, level)

    def _count_rounds(self, holes: Hands, boards: Hands, upcards: Hands | None, found: NDArray[np.uint16]) -> None:
        shown = np.zeros_like(holes) if upcards is None else upcards
        _board_poker.count_rounds(self._index_tables, self._qualifier, holes, boards, shown, found)


# All of one game's blocks take about 100 MB, and every table passes over them at least twice.
_kept_block = lru_cache(maxsize=BLOCKS_KEPT)(PokerBoards.count_block)


def _cards_of(hands: Hands, cards: int) -> tuple[Counts, Counts]:
    """Gives the ranks and the suits, by [hand, card]."""
    return np.divmod(np.nonzero(hands[:, None] & CARD_BITS)[1].reshape(len(hands), cards), len(SUITS))


def _pair_maps(holes: Hands) -> NDArray[np.uint16]:
    """Gives each hole hand's pair of kinds: with the suits ignored, and then with each suit in turn as spades."""
    ranks, suits = _cards_of(holes, POKER_HOLE_CARDS)
    kinds = [ranks, *(_kinds_of(ranks, suits == suit) for suit in range(len(SUITS)))]
    return np.stack([_pair_of(*each.T) for each in kinds])


class PokerBridge(Bridge):
    """The sums are kept for parts of boards, plain and with spades, over all the hole hands that a pair stands for.

    A real situation is then its plain part, and its part with spades for each suit in turn as spades.
    """

    def __init__(self, whole: PokerBoards, level: Level) -> None:
        self.whole, self.level = whole, level
        ranks, suits = _cards_of(level.boards, level.board_cards)
        upcards = np.full(len(ranks), NO_UPCARD) if level.upcards is None else upcard_ranks(level.upcards)
        # There are five sorts of part: the plain one, and then one with each suit in turn as spades.
        seen = [Boards(ranks, np.zeros(len(ranks), bool), upcards)]
        for suit in range(len(SUITS)):
            upcard_is_a_spade = level.upcards is not None and suit == SPADES  # a level's upcards are real spades
            seen.append(_with_spades(ranks, suits == suit, upcards + SPADE if upcard_is_a_spade else upcards))
        to_come = whole.board_cards - level.board_cards
        can_matter = [np.ones(len(ranks), bool)]
        can_matter += [(suits == suit).sum(axis=1) + to_come >= SPADES_FOR_A_FLUSH for suit in range(len(SUITS))]
        rows, sorts = np.nonzero(np.transpose(can_matter))
        parts = _together(seen).only(sorts * len(ranks) + rows)
        self._keys, examples, indexes = np.unique(parts.keys, return_index=True, return_inverse=True)
        self._hole_hands = np.maximum(parts.only(examples).hole_hands(), 1)
        self._to_situations = Links.between(rows, indexes, _pair_maps(level.holes), sorts)

    @cached_property
    def _links(self) -> list[Links]:
        """Links each whole board to each different part of it, times the ways to deal the rest."""
        boards = self.whole.listing.boards
        repeats = boards.repeats
        copies_left = boards.copies - repeats
        links = []
        for kept in map(list, combinations(range(self.whole.board_cards), self.level.board_cards)):
            added = [card for card in range(self.whole.board_cards) if card not in kept]
            part, rest = (replace(boards, kinds=boards.kinds[:, cards]) for cards in (kept, added))
            keeps_the_first_copies = np.flatnonzero((part.repeats == repeats[:, kept]).all(axis=1))
            times = copies_left[:, added].prod(axis=1) // (rest.repeats + 1).prod(axis=1)
            rows = np.searchsorted(self._keys, part.keys[keeps_the_first_copies])
            links.append(Links.between(rows, keeps_the_first_copies, times=times[keeps_the_first_copies]))
        table = np.concatenate([each.table for each in links])
        return links[0]._replace(table=table).split(self.whole.listing.starts)

    def new_sums(self) -> Values:
        return np.zeros(self._hole_hands.shape, np.int64)

    def add(self, block: Block, values: Values, sums: Values) -> None:
        hole_hands = self.whole.listing.hole_hands[self.whole.spans[block.number]]
        table = block.laid_out(values, np.zeros(hole_hands.shape, np.int64))
        self.whole.listing.corrections[block.number].pull(table, table)
        table *= hole_hands
        self._links[block.number].pull(table, sums)

    def values_from(self, sums: Values, number_type: Any) -> Values:
        return self.level.cleared(self._to_situations.pull(sums // self._hole_hands, self.level.zeros(number_type)))

    def spread(self, weights: Values) -> Values:
        """Takes the steps of `values_from` backwards. A pair's weight is shared among its hands without a remainder."""
        totals = self._to_situations.push(self.level.as_table(weights), np.zeros(self._hole_hands.shape, np.int32))
        return np.asarray(totals * (EVERY_COUNT_DIVIDES // self._hole_hands))

    def weights_in(self, block: Block, spread: Values) -> Values:
        """Takes the steps of `add` backwards."""
        hole_hands = self.whole.listing.hole_hands[self.whole.spans[block.number]]
        table = self._links[block.number].push(spread, np.zeros(hole_hands.shape, np.int32))
        table *= hole_hands
        self.whole.listing.corrections[block.number].push(table, table)
        return block.picked_up(table) // EVERY_COUNT_DIVIDES
