"""Counts a side bet on a shared board that asks who wins, and what one hand is: one side's, or the loser's.

Hands to which the bet's classifiers give the same classifications are of one kind. The sweep counts the deals in which
a hand of each kind loses, ties and wins. One real deal of each kind and result is then evaluated, and stands for all of
them.
"""

from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model.clauses import Compares, Is
from feltmath.model.conditions import LOSE, SHOWDOWNS, TIE
from feltmath.model.rankings import Ranking
from feltmath.recount.board_showdowns import HOLE_SIZES, BoardSweep
from feltmath.recount.deck import Hands
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.showdown import has_result
from feltmath.recount.side_bets.bet import PileGroup, SideBet
from feltmath.recount.side_bets.evaluator import ClauseCounts, ClauseEvaluator
from feltmath.recount.suit_classes import class_sizes, every_canonical_hand
from feltmath.workers import Workers

MAX_KINDS = np.iinfo(np.uint16).max


class Seating(NamedTuple):
    """Which of a bet's piles are the board, and which are the two holes."""

    ranking: Ranking
    board: PileGroup
    watched: PileGroup  # the hole of the hand that the bet looks at; either hole if it looks at the loser's, or at none
    other: PileGroup
    watches_loser: bool


class ExampleDeal(NamedTuple):
    board: np.uint64
    watched: np.uint64
    other: np.uint64


def seating_of(bet: SideBet) -> Seating | None:
    """Says who holds what, or gives None if this method cannot count the bet."""
    rankings = {contest.ranking for contest in bet.contests}
    if len(rankings) != 1 or len(bet.hands) != 2 or not bet.deck.treats_suits_alike:
        return None
    shared = frozenset.intersection(*bet.hands)
    boards = [group for group in bet.pile_groups() if group.pile in shared]
    holes = [group for group in bet.pile_groups() if group.pile not in shared]
    if len(boards) != 1 or len(holes) != 2:
        return None
    watched, other = holes
    if watched.cards != other.cards or watched.cards not in HOLE_SIZES:
        return None

    if not all(isinstance(atom, Compares) or (isinstance(atom, Is) and not atom.phrase.suit) for atom in bet.atoms):
        return None
    if bet.ranked and bet.ranked.classifier.names_suits:
        return None
    looked_at = [atom.view for atom in bet.atoms if isinstance(atom, Is)]
    if bet.ranked:
        looked_at.append(bet.ranked.view)
    sides = {bet.indexes(view.piles) for view in looked_at if not view.contest}
    watches_loser = any(view.contest for view in looked_at)
    if len(sides) > 1 or (sides and watches_loser):
        return None
    if any(other.pile in side for side in sides):
        watched, other = other, watched
    return Seating(rankings.pop(), boards[0], watched, other, watches_loser)


def count(evaluator: ClauseEvaluator, seating: Seating, workers: Workers) -> ClauseCounts:
    classifiers = evaluator.classifiers()
    kind_count = prod(len(classifier.classifications) for classifier in classifiers)
    if kind_count > MAX_KINDS:
        raise CannotRecount("the tests tell too many kinds of hand apart")
    sweeps = seating.ranking.is_built_in  # the engine sweeps the boards of any other
    sweep = BoardSweep(seating.ranking, seating.watched.cards, seating.board.cards, qualifier=None, sweeps=sweeps)
    canonical_hands = every_canonical_hand(seating.board.cards, workers, seating.ranking.deck)
    weights = class_sizes(canonical_hands).astype(np.int32)

    def kinds_of(hands: Hands) -> NDArray[np.uint16]:
        """Gives each hand a number with one digit for each classifier's classification."""
        kinds = np.zeros(len(hands), np.uint16)
        for classifier in classifiers:
            kinds = kinds * np.uint16(len(classifier.classifications)) + classifier.classify(hands)
        return kinds

    def counts_on(boards: range) -> NDArray[np.int64]:
        by_hole = np.repeat(weights[boards, np.newaxis], len(sweep.holes), axis=1)
        return sweep.showdowns(canonical_hands[boards], kinds_of).counts(by_hole, kind_count)

    def example_on(boards: range, kind: int, ending: int) -> ExampleDeal:
        showdowns = sweep.showdowns(canonical_hands[boards], kinds_of)
        row, hole = np.argwhere((showdowns.classifications == kind) & (showdowns.deals[:, :, ending] > 0))[0]
        _, result = SHOWDOWNS[ending]
        return _completed(sweep, canonical_hands[boards][row], sweep.holes[hole], result)

    totals = np.zeros((kind_count, len(SHOWDOWNS)), np.int64)
    examples: dict[tuple[int, int], ExampleDeal] = {}
    chunks = sweep.chunks(len(canonical_hands))
    for boards, counts in zip(chunks, workers.map(counts_on, chunks, "Recounting boards"), strict=True):
        for kind, ending in np.argwhere((counts > 0) & (totals == 0)).tolist():
            examples[kind, ending] = example_on(boards, kind, ending)
        totals += counts

    deals: list[tuple[ExampleDeal, int]] = []
    for (kind, ending), example in examples.items():
        _, result = SHOWDOWNS[ending]
        for seated in _stands_for(example, result, seating):
            deals.append((seated, int(totals[kind, ending])))
    dealt = np.zeros((len(evaluator.bet.piles), len(deals)), np.uint64)
    for index, (example, _) in enumerate(deals):
        dealt[[seating.board.pile, seating.watched.pile, seating.other.pile], index] = example
    return evaluator.count(list(dealt), [weight for _, weight in deals])


def _completed(sweep: BoardSweep, board: np.uint64, hole: np.uint64, result: str | None) -> ExampleDeal:
    """Finds a deal in which this hole has this result."""
    others = sweep.holes[sweep.holes & (board | hole) == 0]
    watched_grade = sweep.grades.of(np.array([board | hole]))
    other_grades = sweep.grades.of(board | others)
    return ExampleDeal(board, hole, others[has_result(watched_grade, other_grades, result)][0])


def _stands_for(example: ExampleDeal, result: str | None, seating: Seating) -> list[ExampleDeal]:
    """Lists the deals to evaluate for one example, each of which takes the example's whole count.

    A win does not tell the loser's kind. But the wins are just the losses, with the two holes changed over.
    """
    if not seating.watches_loser or result == TIE:
        return [example]
    if result == LOSE:
        return [example, ExampleDeal(example.board, example.other, example.watched)]
    return []
