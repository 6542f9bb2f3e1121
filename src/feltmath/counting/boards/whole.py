"""What a ranking must do to be counted on a shared board."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, Strengths, Values
from feltmath.counting.board_situations import BoardSituations
from feltmath.counting.boards.blocks import CLASS, ROWS, Block
from feltmath.counting.boards.levels import Level
from feltmath.counting.classifier import Classifier
from feltmath.model.conditions import SHOWDOWNS, Ending
from feltmath.model.deal import PLAYER, View
from feltmath.model.schedules import HandClass

ALL = slice(None)
ROOM_FOR_A_BRIDGE = 24  # no sum on the way over one is more than this many times the largest that it can give


class Bridge(ABC):
    """The sums between a level and the showdowns that its situations can become.

    Each set of cards to come is counted once.
    """

    @abstractmethod
    def new_sums(self) -> Values:
        """Gives a table of zeros for `add`. Several such tables may be added together."""

    @abstractmethod
    def add(self, block: Block, values: Values, sums: Values) -> None:
        """Adds the value of each of a block's showdowns to the sums."""

    @abstractmethod
    def values_from(self, sums: Values, number_type: Any) -> Values:
        """Gives the value of each of the level's situations, once every block has been added."""

    @abstractmethod
    def spread(self, weights: Values) -> Values:
        """Puts the weights of the level's situations in the form that `weights_in` takes."""

    @abstractmethod
    def weights_in(self, block: Block, spread: Values) -> Values:
        """Gives the weight of each of a block's showdowns."""


class WholeBoards(ABC):
    """Every showdown on a whole board. To add a ranking, write a subclass, and name it in counters/shared_board.py."""

    blocks: range
    columns: int  # for the hole hands of one board
    strengths: Strengths  # by strength index

    def __init__(self, hand: View, classifier: Classifier, classes: Sequence[HandClass], upcards: int = 0) -> None:
        self.ranking, self.deck = hand.ranking, hand.deck
        self.classifier, self.classes = classifier, classes
        self.upcards = upcards
        self.hole_cards = hand.cards_of(PLAYER)
        self.board_cards = hand.cards - self.hole_cards
        self.dealer_hands = comb(self.deck.size - hand.cards - upcards, self.hole_cards - upcards)
        self.endings = tuple(Ending(hand, result, qualifies) for hand in classes for qualifies, result in SHOWDOWNS)

    @abstractmethod
    def block(self, number: int) -> Block: ...

    @abstractmethod
    def boards_in(self, block: Block) -> Hands: ...

    def upcards_in(self, block: Block) -> Hands | None:
        """Gives the upcard beside each of a block's boards, where the dealer shows one."""
        return None

    @abstractmethod
    def holes_on(self, boards: Hands, columns: Counts) -> Hands:
        """Gives the hole cards that each column stands for, on each of these boards, which include any upcard."""

    @abstractmethod
    def bridge(self, level: Level) -> Bridge: ...

    @abstractmethod
    def _count_rounds(self, holes: Hands, boards: Hands, upcards: Hands | None, found: NDArray[np.uint16]) -> None: ...

    def class_indexes(self, hands: Hands) -> NDArray[np.integer]:
        classes, indexes = self.classifier.classes_of(hands)
        return indexes if classes is self.classes else np.array(list(map(self.classes.index, classes)))[indexes]

    def situations(self, block: Block, showdowns: Counts | slice = ALL) -> BoardSituations:
        strengths = self.strengths[block.strength_indexes[showdowns]]
        boards, shown = self.boards_in(block), self.upcards_in(block)
        slots = block.slots[showdowns]
        rows = (slots // np.uint32(self.columns)).astype(np.int64)

        def holes() -> Hands:
            cards_out = boards if shown is None else boards | shown
            return self.holes_on(cards_out[rows], slots - rows * self.columns)

        return BoardSituations(
            self.ranking, self.board_cards, boards, shown, rows, holes, strengths, tells_suits_apart=False
        )

    def of(self, holes: Hands, boards: Hands, upcards: Hands | None) -> tuple[Block, BoardSituations]:
        """Builds a block with a showdown for each of the given rounds."""
        rounds = np.arange(len(holes))
        found = np.empty((ROWS, len(holes)), np.uint16)
        self._count_rounds(holes, boards, upcards, found)
        found[CLASS] = self.class_indexes(holes | boards)
        block = Block(0, found, rounds.astype(np.uint32), len(self.classes), self.dealer_hands)
        strengths = self.strengths[block.strength_indexes]
        return block, BoardSituations(
            self.ranking, self.board_cards, boards, upcards, rounds, lambda: holes, strengths, tells_suits_apart=False
        )
