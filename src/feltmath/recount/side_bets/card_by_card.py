"""Counts a side bet on any number of cards, when its conditions only count cards of given sets and suits.

It goes through the deck, and gives each card to one of the piles or to none. Unfinished deals that have come equally
far in every condition must end alike whatever is added, so one of them is kept, with the number that it stands for.
"""

import numpy as np
from numpy.typing import NDArray

from feltmath.model.clauses import AtLeast, Atom, Same, SuitLengths
from feltmath.recount.deck import CARDS_OF_SUIT, DECK, RANKS, Hands, bits_of, cards_of, sizes_of
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.side_bets.bet import SideBet
from feltmath.recount.side_bets.evaluator import CARDS_SHARING, ClauseCounts, ClauseEvaluator

MAX_UNFINISHED = 1_500_000
OUT_OF_REACH = DECK + 1

Progress = NDArray[np.uint8]  # one number for each unfinished deal


def can_count(bet: SideBet) -> bool:
    return bet.ranked is None and all(map(_only_counts_cards, bet.atoms))


def count(evaluator: ClauseEvaluator) -> ClauseCounts:
    bet = evaluator.bet
    groups = bet.pile_groups()
    wanted = sum(group.cards for group in groups)
    dealt = np.zeros((len(bet.piles), 1), np.uint64)  # by [pile, unfinished deal]
    weights = np.ones(1, object)  # Python's integers, which cannot overflow
    for passed, card in enumerate(cards_of(bet.deck), 1):
        cards_to_come = bet.deck.size - passed
        can_spare_it = wanted - sizes_of(dealt).sum(axis=0) <= cards_to_come
        branches = [(dealt[:, can_spare_it], weights[can_spare_it])]
        for group in groups:
            has_room = sizes_of(dealt[group.pile]) < group.cards
            with_card = dealt[:, has_room]
            with_card[group.pile] |= card
            branches.append((with_card, weights[has_room]))
        dealt = np.concatenate([hands for hands, _ in branches], axis=1)
        weights = np.concatenate([branch_weights for _, branch_weights in branches])
        if len(weights) > MAX_UNFINISHED:
            raise CannotRecount("the tests tell too many kinds of deal apart")
        dealt, weights = _merged(bet, dealt, weights, int(card).bit_length())
    return evaluator.count(list(dealt), weights.tolist())


def _only_counts_cards(atom: Atom) -> bool:
    if isinstance(atom, AtLeast | SuitLengths) or (isinstance(atom, Same) and atom.what != "rank"):
        return atom.view.contest is None
    return False


def _merged(bet: SideBet, dealt: Hands, weights: NDArray[np.object_], passed: int) -> tuple[Hands, NDArray[np.object_]]:
    """Keeps one deal for each state of progress, once the cards of so many of the lowest bits have been passed."""
    measures = list(sizes_of(dealt))
    for atom in bet.atoms:
        assert isinstance(atom, AtLeast | Same | SuitLengths)
        hands = np.bitwise_or.reduce(dealt[list(bet.indexes(atom.view.piles))])
        measures += _progress(atom, hands, atom.view.cards, passed)
    order = np.lexsort(measures)
    in_order = np.stack(measures)[:, order]
    differs_from_the_last = (in_order[:, 1:] != in_order[:, :-1]).any(axis=0)
    starts = np.flatnonzero(np.append(True, differs_from_the_last))
    return dealt[:, order[starts]], np.add.reduceat(weights[order], starts)


def _progress(atom: AtLeast | Same | SuitLengths, hands: Hands, cards: int, passed: int) -> list[Progress]:
    """Gives all that a condition needs to know of hands that are still to be filled up to so many cards."""
    if isinstance(atom, AtLeast):
        among = bits_of(atom.among)
        lacking = np.maximum(atom.count - sizes_of(hands & np.uint64(among)).astype(np.int64), 0)
        within_reach = np.minimum(cards - sizes_of(hands), (among >> passed).bit_count())
        return [np.where(lacking <= within_reach, lacking, OUT_OF_REACH).astype(np.uint8)]
    if isinstance(atom, Same):
        return [(hands & np.uint64(alike) == hands).astype(np.uint8) for alike in CARDS_SHARING[atom.what]]
    lengths = np.stack([sizes_of(hands & np.uint64(suit)) for suit in CARDS_OF_SUIT])
    lengths[: passed // len(RANKS)].sort(axis=0)  # it no longer matters which finished suit has which length
    return list(lengths)
