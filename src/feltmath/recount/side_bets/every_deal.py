"""Counts a side bet by evaluating every deal of the piles that it looks at.

Where that would be slow, the largest group of piles is dealt just once for each set of hands that the bet cannot tell
apart, because they differ only by a suit permutation that changes none of its clauses.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb

import numpy as np
from numpy.typing import NDArray

from feltmath.model.clauses import AtLeast, Is, Matches, Same
from feltmath.model.deal import View
from feltmath.recount.deck import BATCH, CARDS_OF_COLOUR, SUITS, HandBatch, Hands, batches, bits_of, every_hand
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.side_bets.bet import SideBet
from feltmath.recount.side_bets.evaluator import ClauseCounts, ClauseEvaluator
from feltmath.recount.suit_classes import SuitPermutation, with_suits_permuted
from feltmath.workers import Workers

NO_PERMUTATION = tuple(range(len(SUITS)))
DEALS_AT_ONCE = 1 << 16  # few enough to stay in the processor's cache
DEALS_PER_TASK = 1 << 22
MAX_OUTCOMES = 2_000_000
OUTCOME_BITS = 64

QUICK_SECONDS = 30
MAX_SECONDS = 180
# Rough costs on one core. They choose the method, and so depend on neither the machine nor the number of threads.
SECONDS_PER_DEAL = 12e-9
SECONDS_PER_RANKED_HAND = 10e-9
TIMES_WITH_WILD_CARDS = 4
SECONDS_PER_TEST = 5e-9
SECONDS_PER_CANONICAL_HAND_SOUGHT = 50e-9


def is_quick(bet: SideBet) -> bool:
    """Says whether every deal can soon be evaluated, with no use of symmetry."""
    return _seconds(bet, [NO_PERMUTATION]) <= QUICK_SECONDS


def count(evaluator: ClauseEvaluator, workers: Workers) -> ClauseCounts:
    bet = evaluator.bet
    groups = bet.pile_groups()
    first, *later = groups
    permutations = [NO_PERMUTATION] if is_quick(bet) else harmless_permutations(bet)
    if _seconds(bet, permutations) > MAX_SECONDS:
        sizes = " + ".join(str(group.cards) for group in groups)
        raise CannotRecount(f"these tests need every deal of {sizes} cards, and {_deals(bet):,} are too many")
    if bet.ranked and len(bet.ranked.classifier.classifications).bit_length() + len(bet.clauses) > OUTCOME_BITS:
        raise CannotRecount("the paytables tell too many kinds of hand apart")
    choices = [every_hand(group.cards, bet.deck) for group in later]

    def count_batch(batch: HandBatch) -> ClauseCounts:
        canonical_hands, weights = _canonical_hands(batch.hands(), permutations)
        counts: ClauseCounts = Counter()
        for weight in np.unique(weights).tolist():
            for hands in _completed([canonical_hands[weights == weight]], choices):
                by_pile = {group.pile: hand for group, hand in zip(groups, hands, strict=True)}
                dealt = [by_pile.get(pile, np.zeros(1, np.uint64)) for pile in range(len(bet.piles))]
                _add_outcomes(counts, evaluator, dealt, weight)
        return counts

    deals_per_hand = _deals(bet) // comb(bet.deck.size, first.cards)
    hands_per_task = min(BATCH, max(1, DEALS_PER_TASK // deals_per_hand))
    total: ClauseCounts = Counter()
    for counts in workers.map(count_batch, batches(first.cards, hands_per_task, bet.deck), "Recounting deals"):
        total.update(counts)
        if len(total) > MAX_OUTCOMES:
            raise CannotRecount("the tests tell too many kinds of deal apart")
    return total


def _completed(dealt: list[Hands], choices: list[Hands]) -> Iterator[list[Hands]]:
    """Completes these deals, a few at a time, with each further group in every way that its `choices` allow."""
    if not choices:
        yield dealt
        return
    step = max(1, DEALS_AT_ONCE // len(choices[0]))
    for start in range(0, len(dealt[0]), step):
        earlier = [hands[start : start + step, np.newaxis] for hands in dealt]
        free = np.bitwise_or.reduce(earlier) & choices[0] == 0
        # A row for each of the earlier deals. They all leave the same number of choices.
        added = np.broadcast_to(choices[0], free.shape)[free].reshape(len(free), -1)
        if len(choices) == 1:
            yield [*earlier, added]
        else:
            yield from _completed([hands.ravel() for hands in np.broadcast_arrays(*earlier, added)], choices[1:])


def _add_outcomes(counts: ClauseCounts, evaluator: ClauseEvaluator, dealt: Sequence[Hands], weight: int) -> None:
    clauses = len(evaluator.bet.clauses)
    classifications, bits = evaluator.evaluate(dealt)
    packed = classifications.astype(np.uint64) << np.uint64(clauses) | bits
    outcomes, deals = np.unique(packed, return_counts=True)
    for outcome, found in zip(outcomes.tolist(), deals.tolist(), strict=True):
        classification, held = divmod(outcome, 1 << clauses)
        counts[classification, held] += weight * found


def _canonical_hands(hands: Hands, permutations: list[SuitPermutation]) -> tuple[Hands, NDArray[np.int64]]:
    """Gives the hands that none of these suit permutations makes smaller, and how many hands each stands for."""
    others = [permutation for permutation in permutations if permutation != NO_PERMUTATION]
    for permutation in others:
        hands = hands[hands <= with_suits_permuted(hands, permutation)]
    unchanged = np.ones(len(hands), np.int64)
    for permutation in others:
        unchanged += hands == with_suits_permuted(hands, permutation)
    return hands, len(permutations) // unchanged


def harmless_permutations(bet: SideBet) -> list[SuitPermutation]:
    """Lists the suit permutations that change none of the bet's answers.

    They keep every suit and set of cards that the bet names, and keep the colours apart if it asks about them.
    """
    suits = {atom.phrase.suit for atom in bet.atoms if isinstance(atom, Is) and atom.phrase.suit}
    if bet.ranked:
        suits |= bet.ranked.classifier.suits_named
    sets = np.array([bits_of(atom.among) for atom in bet.atoms if isinstance(atom, AtLeast)], np.uint64)
    asks_colour = any(isinstance(atom, Same | Matches) and atom.what == "colour" for atom in bet.atoms)
    colours = np.array(CARDS_OF_COLOUR, np.uint64)

    def is_harmless(permutation: SuitPermutation) -> bool:
        keeps_suits = all(SUITS[permutation[SUITS.index(suit)]] == suit for suit in suits)
        keeps_sets = np.array_equal(with_suits_permuted(sets, permutation), sets)
        keeps_colours_apart = set(with_suits_permuted(colours, permutation).tolist()) == set(CARDS_OF_COLOUR)
        return keeps_suits and keeps_sets and (keeps_colours_apart or not asks_colour)

    return list(filter(is_harmless, bet.deck.suit_permutations))


def _deals(bet: SideBet) -> int:
    return bet.deck.ways_to_deal(group.cards for group in bet.pile_groups())


def _seconds(bet: SideBet, permutations: list[SuitPermutation]) -> float:
    """Estimates how long the count would take with these suit permutations."""
    groups = bet.pile_groups()

    def is_in_last_group(view: View) -> bool:
        """Cards of the earlier groups alone are looked at once for many deals, which costs next to nothing."""
        return any(groups[-1].pile in hand for hand in bet.hands_in(view))

    ranked_views = {atom.view for atom in bet.atoms if isinstance(atom, Is)}
    rankings = len([view for view in ranked_views if is_in_last_group(view)])
    rankings += len({contest.ranking for contest in bet.contests})
    if bet.ranked:
        rankings += 1
    tests = max(len(bet.clauses), len(bet.atoms))
    per_ranking = SECONDS_PER_RANKED_HAND * (TIMES_WITH_WILD_CARDS if bet.deck.wilds else 1)
    per_deal = SECONDS_PER_DEAL + per_ranking * rankings + SECONDS_PER_TEST * tests
    seeking = SECONDS_PER_CANONICAL_HAND_SOUGHT * comb(bet.deck.size, groups[0].cards) if len(permutations) > 1 else 0
    return seeking + per_deal * _deals(bet) / len(permutations)
