"""Counts a side bet on the two hands of a showdown, when each hand's strength settles all that is asked of it.

Strengths about which the bet finds the same things are of one kind. The sweep counts the deals in which each kind
beats each other kind, and those in which each kind ties. One example of each such deal is then evaluated.

Strength leaves open which suit a flush is in. Each suit is as likely as another, so the example is evaluated in all
four rotations of the suits. That is exact for one hand, but would not be for the suits of two hands together.
"""

from collections import Counter
from dataclasses import replace
from itertools import groupby
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model.clauses import AtLeast, Atom, Compares, Is, Same
from feltmath.model.deal import PLAYER, Pile
from feltmath.model.rankings import Ranking
from feltmath.recount import _sweep, suit_classes
from feltmath.recount.deck import CLUBS, DECK, DEUCES, Hands, bits_of
from feltmath.recount.main_game import Equals, line_up
from feltmath.recount.rankings import plain_ranking
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.side_bets.bet import SideBet
from feltmath.recount.side_bets.evaluator import ClauseCounts, ClauseEvaluator
from feltmath.workers import Workers

MAX_COUNTS = 300_000_000  # of four bytes each
MAX_PRODUCTS = 100_000_000_000


class Meetings(NamedTuple):
    """Numbers of deals of two hands that share no card."""

    wins: NDArray[np.int64]  # by [kind of the stronger, kind of the weaker]
    ties: NDArray[np.int64]  # by kind


def showdown_ranking(bet: SideBet) -> Ranking | None:
    """Gives the ranking of the showdown, or None if this method cannot count the bet."""
    rankings = {contest.ranking for contest in bet.contests}
    rankings |= {atom.view.ranking for atom in bet.atoms if isinstance(atom, Is)}
    if bet.ranked:
        rankings.add(bet.ranked.classifier.ranking)
    if len(rankings) != 1 or len(bet.hands) != 2:
        return None
    (ranking,) = rankings
    one, other = bet.hands
    cards = bet.size(one)
    is_showdown = one.isdisjoint(other) and cards == bet.size(other) and cards in plain_ranking(ranking).showdown_sizes
    is_settled = all(_is_settled_by_strength(atom, ranking) for atom in bet.atoms)
    if ranking.is_built_in and is_showdown and is_settled and _hands_with_a_suit_named(bet) <= 1:
        return ranking
    return None


def count(evaluator: ClauseEvaluator, ranking: Ranking, workers: Workers) -> ClauseCounts:
    """Counts each deal four times, once in each rotation of the suits."""
    player, dealer = evaluator.bet.pile_groups()
    line = line_up(ranking, player.cards, by_class=True, workers=workers)
    examples = np.array([equals.hands[0] for equals in line], np.uint64)
    kinds = _kinds(evaluator.bet, player.cards, examples)
    wins, ties = _meetings(line, kinds, player.cards, workers)

    # If any hand of one kind beats any of another, then the strongest of the one beats the weakest of the other.
    # The line rises, and a dict keeps the last example of each kind.
    strongest = dict(zip(kinds, examples, strict=True))
    weakest = dict(zip(reversed(kinds), examples[::-1], strict=True))
    deals = [(weakest[kind], weakest[kind], int(ties[kind])) for kind in np.flatnonzero(ties).tolist()]
    for winner, loser in np.argwhere(wins).tolist():
        deals.append((strongest[winner], weakest[loser], int(wins[winner, loser])))
        deals.append((weakest[loser], strongest[winner], int(wins[winner, loser])))

    # Two examples may share cards. That does no harm, as no condition takes the cards of both.
    players, dealers, weights = zip(*deals, strict=True)
    dealt = np.zeros((len(evaluator.bet.piles), len(deals)), np.uint64)
    dealt[player.pile], dealt[dealer.pile] = players, dealers
    counts: ClauseCounts = Counter()
    for rotated in suit_classes.rotations(dealt):
        counts.update(evaluator.count(list(rotated), weights))
    return counts


def _is_settled_by_strength(atom: Atom, ranking: Ranking) -> bool:
    # Unless only suits count, the strength of a showdown hand names the rank of every card.
    names_every_rank = not plain_ranking(ranking).only_suits_count
    if isinstance(atom, AtLeast):
        among = bits_of(atom.among)
        is_same_in_all_suits = among == (among & CLUBS) * DEUCES  # the product has a copy of the clubs in each suit
        return names_every_rank and is_same_in_all_suits
    if isinstance(atom, Same):
        return atom.what == "suit" or (atom.what == "rank" and names_every_rank)
    return isinstance(atom, Is | Compares)


def _hands_with_a_suit_named(bet: SideBet) -> int:
    named = [atom.view for atom in bet.atoms if isinstance(atom, Is) and atom.phrase.suit]
    if bet.ranked and bet.ranked.classifier.names_suits:
        named.append(bet.ranked.view)
    return len({frozenset(bet.hands_in(view)) for view in named})


def _kinds(bet: SideBet, cards: int, examples: Hands) -> list[int]:
    """Numbers each example's kind: what every condition and the classifier would find in it, in either seat."""
    pile = Pile("either hand", PLAYER, cards, seen_from=0)
    atoms = [atom for atom in bet.atoms if not isinstance(atom, Compares)]
    on_that_pile = [replace(atom, view=replace(atom.view, piles=(pile,), contest=None)) for atom in atoms]
    of_one_hand = ClauseEvaluator(SideBet([pile], on_that_pile, None))
    findings = []  # by [rotation, example]
    for hands in suit_classes.rotations(examples):
        classifications = bet.ranked.classifier.classify(hands) if bet.ranked else np.zeros(len(hands), np.uint16)
        by_example = np.column_stack([classifications, *of_one_hand.answers([hands])])
        findings.append([tuple(found) for found in by_example.tolist()])
    numbers: dict[tuple[tuple[int, ...], ...], int] = {}
    kinds = []
    for by_rotation in zip(*findings, strict=True):
        in_any_order = tuple(sorted(by_rotation))
        kinds.append(numbers.setdefault(in_any_order, len(numbers)))
    return kinds


def _meetings(line: list[Equals], kinds: list[int], cards: int, workers: Workers) -> Meetings:
    """Sweeps the line in runs of strengths of one kind.

    With held(S) as in _sweep.pyx, the ways to take a hand from a run and one from a weaker set, sharing no card, are

        the sum, over every set of cards S, of (-1)^|S| held(S) in the run, times held(S) in the weaker set.

    The sizes of the terms add up to less than 2^57, even for seven cards.
    """
    kind_count = 1 + max(kinds)
    runs = []
    for kind, run in groupby(zip(kinds, line, strict=True), key=lambda pair: pair[0]):
        runs.append((kind, [equals for _, equals in run]))
    slot_of, members = suit_classes.shared_slots(cards, workers)
    if kind_count * len(members) > MAX_COUNTS or len(runs) * kind_count * len(members) > MAX_PRODUCTS:
        raise CannotRecount("the tests tell too many kinds of hand apart")
    signs = _signs(slot_of, len(members), cards)
    sweep = _sweep.Sweep(cards, False, slot_of, members)
    held_by_kind = np.zeros((kind_count, len(members)), np.int32)  # over the runs that have been passed
    meetings = Meetings(np.zeros((kind_count, kind_count), np.int64), np.zeros(kind_count, np.int64))

    # Each run reads the counts that the last one left, so they go in order on one thread.
    for kind, strengths in workers.each(runs, "Recounting showdowns"):
        held_before = sweep.qualifying_held()
        all_wins = 0
        for equals in strengths:
            deals = sweep.meet_equals(equals.hands, equals.weights, qualifies=True)
            _not_qualifying, wins, ties, _losses = equals.weights.astype(np.int64) @ deals[:, 0]
            all_wins += wins
            meetings.ties[kind] += ties
        held = (sweep.qualifying_held() - held_before).ravel()
        slots = np.flatnonzero(held)
        # A slot holds the total over its members, so one of the two factors is divided by their number.
        signed_held = signs[slots] * (held[slots] // members[slots])
        over_earlier_runs = np.array([signed_held @ weaker[slots] for weaker in held_by_kind], np.int64)
        meetings.wins[kind] += over_earlier_runs
        meetings.wins[kind, kind] += all_wins - over_earlier_runs.sum()  # the other wins are within this run
        held_by_kind[kind] += held
    return meetings


def _signs(slot_of: NDArray[np.int32], slots: int, cards: int) -> NDArray[np.int64]:
    """Gives (-1)^|S| for each slot. Sets are numbered by size first."""
    signs = np.zeros(slots, np.int64)
    start = 0
    for size in range(cards):
        stop = start + comb(DECK, size)
        signs[slot_of[start:stop]] = (-1) ** size
        start = stop
    return signs
