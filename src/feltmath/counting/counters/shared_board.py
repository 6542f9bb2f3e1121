"""Counts a showdown in which the two hands share a board, and side bets on one of those hands and the result."""

from collections.abc import Iterator
from math import comb, prod
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from feltmath.counting.boards import MAX_FLUSH_HOLE_CARDS, MAX_HOLE_CARDS, POKER_HOLE_CARDS
from feltmath.counting.classifier import RowsByRole, table_classifier
from feltmath.counting.clauses import RowReader
from feltmath.counting.counters.base import CountedHand, Counter, Question, Unable, in_words
from feltmath.counting.counters.own_hands import OwnHandsCounter, StandIns, reader_of
from feltmath.counting.own_rows import classifier_for, has_own_rows, suits_are_alike
from feltmath.model.clauses import Compares, Is
from feltmath.model.conditions import LOSE, RESULTS, SHOWDOWNS, TIE, WIN, Showdown
from feltmath.model.deal import BOARD, DEALER, PLAYER, Contest, Pile, View
from feltmath.model.schedules import Rows
from feltmath.workers import Workers

if TYPE_CHECKING:
    from feltmath.counting.boards.tree import BoardTree

SUIT_CLASSES = 20  # about how many boards one stands for
SUIT_CLASSES_OF_A_SMALL_BOARD = 16
SHOWDOWNS_A_SECOND, SHOWDOWNS_A_SECOND_BY_RULE = 4e7, 2e6
DEALS_A_SECOND = 3e8  # if each had to be dealt out
MAX_SITUATIONS_HELD = 100_000_000
POKER_SECONDS = 1.0
TIMES_WITH_AN_UPCARD = 25
BLOCKS_SAMPLED = 20
HANDS_FROM_A_BLOCK = 10
MAX_UPCARDS = {"poker": 1, "flush": 0}


def _showdowns(hand: View) -> float:
    hole, board = hand.cards_of(PLAYER), hand.cards_of(BOARD)
    return hand.deck.ways_to_deal([board, hole]) / SUIT_CLASSES


def _is_tuned_for(hand: View, tables: RowsByRole) -> bool:
    hole, ranking = hand.cards_of(PLAYER), hand.ranking
    has_a_kernel = {"poker": hole == POKER_HOLE_CARDS, "flush": hole <= MAX_FLUSH_HOLE_CARDS}.get(ranking.name, False)
    return has_a_kernel and ranking.is_built_in and not has_own_rows(tables) and suits_are_alike(hand, tables)


def _tuned_seconds(hand: View) -> float:
    return POKER_SECONDS if hand.ranking.name == "poker" else _showdowns(hand) / SHOWDOWNS_A_SECOND


def _any_seconds(hand: View, tables: RowsByRole) -> float | Unable:
    hole = hand.cards_of(PLAYER)
    if not suits_are_alike(hand, tables):
        reason = "a row or a wild card that names a suit on a shared board: its counters treat the four suits alike"
        return Unable(reason, "paytables")
    if hole > MAX_HOLE_CARDS:
        estimate = in_words(_showdowns(hand) * comb(hand.deck.size - hand.cards, hole) / DEALS_A_SECOND)
        reason = f"a shared board with {hole} hole cards: dealing it out would take about {estimate}"
        return Unable(f"{reason}. It can count up to {MAX_HOLE_CARDS}", "ranking")
    return _showdowns(hand) / SHOWDOWNS_A_SECOND_BY_RULE


def _tree(hand: View, tables: RowsByRole, streets: int, qualifier: int, upcards: int = 0) -> "BoardTree":
    """The board's kernels are loaded only here, since most games have no use for them."""
    from feltmath.counting.boards import flushes, poker
    from feltmath.counting.boards.tree import BoardTree

    if not _is_tuned_for(hand, tables):
        return _any_tree(hand, tables, streets, qualifier)
    if hand.ranking.name == "poker":
        return BoardTree(hand, streets, poker.PokerBoards(hand, table_classifier(hand, tables), qualifier, upcards))
    return BoardTree(hand, streets, flushes.FlushBoards(hand, table_classifier(hand, tables), qualifier))


def _any_tree(hand: View, tables: RowsByRole, streets: int, qualifier: int) -> "BoardTree":
    from feltmath.counting.boards.any_ranking import AnyBoards
    from feltmath.counting.boards.tree import BoardTree

    return BoardTree(hand, streets, AnyBoards(hand, classifier_for(hand, tables), qualifier))


def _with_the_streets(question: Question, seconds: float, max_upcards: int) -> float | Unable:
    """Allows for what the player sees before the whole board is out."""
    hand, shown, in_the_deck = question.hand, question.upcards, question.hand.deck.size
    if shown > max_upcards:
        estimate = in_words(seconds * comb(in_the_deck - hand.cards, shown) * SUIT_CLASSES)
        cards = "a card" if shown == 1 else f"{shown} cards"
        return Unable(
            f"this shared board where the dealer shows {cards}, which would take about {estimate}", "dealer_shows"
        )
    hole = hand.cards_of(PLAYER)
    for street in range(question.streets):
        board = hand.cards_seen(street) - hole
        situations = prod(comb(in_the_deck, cards) for cards in (board, shown, hole)) // SUIT_CLASSES_OF_A_SMALL_BOARD
        if board + hole < hand.cards and situations > MAX_SITUATIONS_HELD:
            reason = f"a decision with {board} of these board cards out, which would hold about {situations:,}"
            limit = f"situations in memory; the limit is {MAX_SITUATIONS_HELD:,}"
            return Unable(f"{reason} {limit}", "dealer_shows" if shown else "streets")
    return seconds * TIMES_WITH_AN_UPCARD if shown else seconds


class SharedBoardCounter(Counter):
    """The counter of a main wager whose showdown is on a shared board."""

    @staticmethod
    def seconds_for(question: Question) -> float | Unable | None:
        hand = question.hand
        if not question.dealer or not hand.cards_of(BOARD) or not _is_tuned_for(hand, question.tables):
            return None
        return _with_the_streets(question, _tuned_seconds(hand), MAX_UPCARDS[hand.ranking.name])

    def __init__(self, question: Question, workers: Workers) -> None:
        assert question.qualifier
        qualifier = question.qualifier.strength
        self.board = _tree(question.hand, question.tables, question.streets, qualifier, question.upcards)

    def sample_of_hands(self, random: Random) -> Iterator[CountedHand]:
        """Takes the best hand of each of some blocks, and others of its hands at random."""
        assert self.board
        whole = self.board.whole
        for number in random.sample(whole.blocks, min(len(whole.blocks), BLOCKS_SAMPLED)):
            block = whole.block(number)
            size = len(block.slots)
            showdowns = [int(block.strength_indexes.argmax()), *random.sample(range(size), HANDS_FROM_A_BLOCK - 1)]
            seen = whole.situations(block, np.array(showdowns))
            boards = seen.boards[seen.rows]
            for index, showdown in enumerate(showdowns):
                only_this_one = (np.arange(size) == showdown).astype(np.uint8)
                deals = dict(zip(whole.endings, (block.deals(only_this_one) // block.weight).tolist(), strict=True))
                upcards = 0 if seen.upcards is None else int(seen.upcards[index])
                yield CountedHand(int(seen.holes[index]), int(boards[index]), upcards, deals)


class AnyBoardCounter(SharedBoardCounter):
    """The same, for any deck and ranking."""

    is_general = True

    @staticmethod
    def seconds_for(question: Question) -> float | Unable | None:
        if not question.dealer or not question.hand.cards_of(BOARD):
            return None
        seconds = _any_seconds(question.hand, question.tables)
        return seconds if isinstance(seconds, Unable) else _with_the_streets(question, seconds, max_upcards=0)

    def __init__(self, question: Question, workers: Workers) -> None:
        assert question.qualifier
        self.board = _any_tree(question.hand, question.tables, question.streets, question.qualifier.strength)


def _hand_looked_at(reader: RowReader) -> View | None:
    """Finds the one whole hand that a wager looks at, if all else that it asks is the result."""
    views = {atom.view for atom in reader.atoms if isinstance(atom, Is)}
    if reader.rows.phrases:
        views.add(reader.hand)
    contests = {view.contest for view in reader.views if view.contest}
    if len(contests) != 1 or len(views) > 1 or not all(isinstance(atom, Is | Compares) for atom in reader.atoms):
        return None
    (contest,) = contests
    view = next(iter(views), contest.losing_hand(contest.ranking))
    is_whole = set(view.piles) in (set(contest.player), set(contest.dealer))
    return view if is_whole and view.ranking == contest.ranking and view.cards_of(BOARD) else None


def _phrases(reader: RowReader) -> RowsByRole:
    """Makes a table for each test, so that a class of hands passes the same tests throughout."""
    ranking = reader.views[0].ranking
    tests = [(atom.phrase,) for atom in reader.atoms if isinstance(atom, Is)]
    return tuple((str(n), Rows(ranking, phrases)) for n, phrases in enumerate([reader.rows.phrases, *tests]))


def _contest(reader: RowReader) -> Contest:
    return next(view.contest for view in reader.views if view.contest)


def _own_results(view: View) -> dict[str, str]:
    """Gives the result of the view's own hand, for each result of the player's."""
    if view.cards_of(DEALER):
        return {WIN: LOSE, TIE: TIE, LOSE: WIN}
    if view.contest:  # the losing hand, whichever side holds it
        return {WIN: LOSE, TIE: TIE, LOSE: LOSE}
    return {WIN: WIN, TIE: TIE, LOSE: LOSE}


class BoardResultCounter(OwnHandsCounter):
    """The counter of a side bet on one whole hand of such a showdown, and on its result.

    Player and dealer are dealt alike, so the player's hands by class and result are the dealer's too.
    """

    permutes_suits = False

    @staticmethod
    def seconds_for(question: Question) -> float | Unable | None:
        reader = reader_of(question)
        if not reader or not _hand_looked_at(reader):
            return None
        contest = _contest(reader)
        hand, tables = View(contest.player, contest.ranking), _phrases(reader)
        seconds = _tuned_seconds(hand) if _is_tuned_for(hand, tables) else _any_seconds(hand, tables)
        return None if isinstance(seconds, Unable) else seconds

    def _stand_ins(self, reader: RowReader, workers: Workers) -> StandIns:
        from feltmath.counting.boards.blocks import CLASS
        from feltmath.counting.boards.tree import BEFORE_ANY_STREET

        view = _hand_looked_at(reader)
        assert view
        contest = _contest(reader)
        tree = _tree(View(contest.player, contest.ranking), _phrases(reader), streets=0, qualifier=0)
        weights_in = tree.spread(BEFORE_ANY_STREET, tree.first_weights())
        deals = np.zeros(len(tree.endings), np.int64)
        examples: dict[int, int] = {}  # a hand of each class that occurs
        counted_blocks = tree.each_block(lambda block: (block, block.deals(weights_in(block))), workers, "counting")
        for block, counted in counted_blocks:
            deals += counted
            classes_met = set((np.flatnonzero(counted) // len(SHOWDOWNS)).tolist())
            for hand_class in classes_met - examples.keys():
                showdown = np.flatnonzero(block.found[CLASS] == hand_class)[:1]
                examples[hand_class] = int(tree.whole.situations(block, showdown).hands[0])
        by_class = deals.reshape(-1, len(SHOWDOWNS))
        own_results = _own_results(view)
        hands, results, weights = [], [], []
        for hand_class, example in sorted(examples.items()):
            for result, own in own_results.items():
                hands.append(example)
                results.append(RESULTS.index(result))
                weights.append(int(by_class[hand_class, SHOWDOWNS.index(Showdown(True, own))]))
        # The example is put on the board, so that it is the hand of either side.
        board = next(pile for pile in contest.player if pile.holder == BOARD)
        dealt = {pile: np.zeros(len(hands), np.uint64) for pile in (*contest.player, *contest.dealer)}
        return StandIns(dealt | {board: np.array(hands, np.uint64)}, weights, np.array(results))

    def examples(self) -> Iterator[dict[Pile, tuple[int, ...]]]:
        """Gives none, because its stand-ins are not real deals."""
        return iter(())
