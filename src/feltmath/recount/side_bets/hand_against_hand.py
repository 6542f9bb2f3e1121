"""Counts a side bet on two whole hands of any deck, where each condition looks at one hand or at the result.

Hands of which the bet finds the same things are of one kind. Every dealer hand of each kind is dealt out against every
player's hand. One example of each pair of kinds and each result is then evaluated.
"""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from feltmath.model.clauses import Compares, Matches
from feltmath.model.deal import PLAYER, Pile
from feltmath.recount.dealing import ABOVE_ANY_STRENGTH, Counts, Line, Strengths, can_deal_out, players_hands
from feltmath.recount.deck import Hands, every_hand
from feltmath.recount.showdown import best_strengths
from feltmath.recount.side_bets.bet import PileGroup, SideBet
from feltmath.recount.side_bets.evaluator import ClauseCounts, ClauseEvaluator
from feltmath.recount.side_bets.every_deal import harmless_permutations
from feltmath.recount.suit_classes import SUIT_PERMUTATIONS
from feltmath.workers import Workers


def can_count(bet: SideBet) -> bool:
    groups = bet.pile_groups()
    if len(groups) != 2 or len(bet.hands) != 2 or frozenset.intersection(*bet.hands) or len(bet.contests) > 1:
        return False
    if any(isinstance(atom, Matches) for atom in bet.atoms) or len(harmless_permutations(bet)) < len(SUIT_PERMUTATIONS):
        return False
    return can_deal_out(bet.deck, groups[1].cards, groups[0].cards, shown=0, by_class=True)


def count(evaluator: ClauseEvaluator, workers: Workers) -> ClauseCounts:
    """Which side is dealt out makes no difference, so it is the one with more cards."""
    bet = evaluator.bet
    dealt_out, listed = bet.pile_groups()

    def strengths_of(hands: Hands) -> Strengths:
        if not bet.contests:
            return np.zeros(len(hands), np.uint32)
        (contest,) = bet.contests
        return best_strengths(contest.ranking, listed.cards, hands)

    hands, weights = players_hands(bet.deck, listed.cards, by_class=True, workers=workers)
    others = every_hand(dealt_out.cards, bet.deck)
    kinds, their_kinds = _kinds(bet, listed, hands), _kinds(bet, dealt_out, others)
    strengths = strengths_of(hands)
    ends = [np.zeros_like(strengths), strengths, strengths + np.uint32(1), np.full_like(strengths, ABOVE_ANY_STRENGTH)]

    def against(their_kind: int) -> ClauseCounts:
        own = others[their_kinds == their_kind]
        line = Line(own, strengths_of(own), bet.deck)
        counts: ClauseCounts = Counter()
        for weakest, beyond in pairwise(ends):
            deals = np.concatenate(
                [line.between(hands[some], weakest[some], beyond[some]) for some in line.tasks(len(hands))]
            )
            totals = np.zeros(kinds.max() + 1, np.int64)
            np.add.at(totals, kinds, deals * weights)
            meets_one = np.flatnonzero(deals)
            met, first = np.unique(kinds[meets_one], return_index=True)
            # Two examples may share cards. That does no harm, as no condition takes the cards of both.
            dealt = np.zeros((len(bet.piles), len(met)), np.uint64)
            dealt[listed.pile] = hands[meets_one[first]]
            dealt[dealt_out.pile] = line.hands[np.searchsorted(line.strengths, weakest[meets_one[first]])]
            counts.update(evaluator.count(list(dealt), totals[met].tolist()))
        return counts

    return sum(workers.map(against, range(their_kinds.max() + 1), "Dealing out showdowns"), Counter())


def _kinds(bet: SideBet, side: PileGroup, hands: Hands) -> Counts:
    """Numbers each hand's kind from 0, by all that the bet can ask of this side."""
    pile = Pile("this side", PLAYER, side.cards, seen_from=0)
    atoms = [
        replace(atom, view=replace(atom.view, piles=(pile,), contest=None))
        for atom in bet.atoms
        if not isinstance(atom, Compares) and any(side.pile in hand for hand in bet.hands_in(atom.view))
    ]
    kinds = np.zeros(len(hands), np.int64)
    if bet.ranked and any(side.pile in hand for hand in bet.hands_in(bet.ranked.view)):
        kinds = bet.ranked.classifier.classify(hands).astype(np.int64)
    for answers in ClauseEvaluator(SideBet([pile], atoms, None, bet.deck)).answers([hands]):
        kinds = 2 * _with_no_gaps(kinds) + answers
    return _with_no_gaps(kinds)


def _with_no_gaps(numbers: Counts) -> Counts:
    return np.asarray((np.cumsum(np.bincount(numbers) > 0) - 1)[numbers])
