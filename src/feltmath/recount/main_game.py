"""The whole main game under optimal play: lines the hands up by strength and drives the sweep along them."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import comb, lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model.conditions import SHOWDOWNS_IF_QUALIFIED
from feltmath.model.rankings import Ranking
from feltmath.recount import _sweep, suit_classes
from feltmath.recount.classifier import PlainClassifier
from feltmath.recount.deck import DECK, HandBatch, Hands, batches
from feltmath.recount.rankings import Qualifier, Results, plain_ranking, qualifying_strength
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import Classification
from feltmath.recount.showdown import best_strengths, check_comparable
from feltmath.workers import Workers

Nets = Sequence[Fraction]  # one for each of SHOWDOWNS_IF_QUALIFIED

# Shorter hands are few enough to sweep one by one, owing nothing to suit symmetry.
SYMMETRY_FROM_CARDS = 7
MAX_CARDS_WITH_UPCARD = 6  # the sweep's counts take 1.2 GB for six cards, and 10 GB for seven
MAX_CARDS_IN_A_SET = 6  # between hands of different sizes; numbering the sets of seven would take 600 MB
HANDS_PER_STRETCH = 20_000
DIGIT_BITS = 32


class Equals(NamedTuple):
    """All the hands of one strength. Each stands for as many hands as its weight."""

    strength: int
    hands: Hands
    weights: NDArray[np.uint8]


# Some of the player's hands, and their deals by [hand, upcard, showdown].
Meeting = tuple[Equals, NDArray[np.int32]]


class _SweepStep(NamedTuple):
    equals: Equals
    is_played: bool  # otherwise the hands are only passed, as the dealer's that do not qualify


def best_play(
    classifier: PlainClassifier,
    upcard: bool,
    qualifier: Qualifier,
    nets: Callable[[Classification], Sequence[Nets]],
    workers: Workers,
    dealer_cards: int | None = None,
) -> dict[Classification, list[Results]]:
    """Counts the deals that end in (no_qualify, win, tie, lose), for each classification and each of its actions.

    Every player hand, against every upcard, takes the action of greatest exact value, and the earliest of equals.
    By default the dealer has as many cards as the player.
    """
    ranking, cards = classifier.ranking, classifier.cards
    dealer_cards = dealer_cards or cards
    check_comparable(ranking, cards)
    check_comparable(ranking, dealer_cards)
    if not fits_in_memory(cards, dealer_cards, upcard):
        raise CannotRecount(f"a showdown of {cards} cards against {dealer_cards} like this needs too much memory")
    needed = qualifying_strength(ranking, qualifier)
    if dealer_cards == cards:
        by_class = cards >= SYMMETRY_FROM_CARDS and not upcard
        meetings = _meet_equal_hands(ranking, cards, upcard, needed, by_class, workers)
    else:
        by_class = True
        meetings = _meet_unequal_hands(ranking, cards, dealer_cards, upcard, needed, workers)
    digits: dict[Classification, NDArray[np.int64]] = {}
    counts: dict[Classification, NDArray[np.int64]] = {}
    for equals, deals in meetings:
        for classification, weights in _weights_by_classification(classifier, equals, by_class).items():
            if classification not in counts:
                actions = nets(classification)
                digits[classification] = _digits(actions)
                counts[classification] = np.zeros((len(actions), len(SHOWDOWNS_IF_QUALIFIED)), np.int64)
            _sweep.play(deals, weights, digits[classification], counts[classification])
    return {
        classification: [(no_qualify, win, tie, lose) for no_qualify, win, tie, lose in by_action.tolist()]
        for classification, by_action in counts.items()
    }


def fits_in_memory(cards: int, dealer_cards: int, upcard: bool) -> bool:
    if cards == dealer_cards:
        return not upcard or cards <= MAX_CARDS_WITH_UPCARD
    return _largest_set(cards, dealer_cards, upcard) <= MAX_CARDS_IN_A_SET


def _largest_set(cards: int, dealer_cards: int, upcard: bool) -> int:
    return min(cards + 1 if upcard else cards, dealer_cards)


def _meet_equal_hands(
    ranking: Ranking, cards: int, upcard: bool, needed: int, by_class: bool, workers: Workers
) -> Iterator[Meeting]:
    slot_of, members = suit_classes.shared_slots(cards, workers) if by_class else suit_classes.own_slots(cards)
    line = line_up(ranking, cards, by_class, workers)
    sweep = _sweep.Sweep(cards, upcard, slot_of, members)
    # Even the weakest hand needs its no-qualify count, so those dealer hands are passed before any hand is played.
    steps = [_SweepStep(equals, is_played=False) for equals in line if equals.strength < needed]
    steps += [_SweepStep(equals, is_played=True) for equals in line]
    # Each step reads the counts that the last one left, so they run in order on one thread.
    for stretch in workers.each(_stretches(steps), "Recounting showdowns"):
        for equals, is_played in stretch:
            if is_played:
                yield equals, sweep.meet_equals(equals.hands, equals.weights, qualifies=equals.strength >= needed)
            else:
                sweep.pass_hands(equals.hands, equals.weights, qualifies=False)


def _meet_unequal_hands(
    ranking: Ranking, cards: int, dealer_cards: int, upcard: bool, needed: int, workers: Workers
) -> Iterator[Meeting]:
    """One sweep holds the dealer's hands that do not qualify, and another passes those that do."""
    largest = _largest_set(cards, dealer_cards, upcard)
    slots = suit_classes.shared_slots(largest + 1, workers)
    missing, qualifying = _sweep.UnequalSweep(largest, *slots), _sweep.UnequalSweep(largest, *slots)
    to_come = deque(line_up(ranking, dealer_cards, by_class=True, workers=workers))

    def pass_those_under(strength: int, sweep: _sweep.UnequalSweep) -> None:
        while to_come and to_come[0].strength < strength:
            dealers = to_come.popleft()
            sweep.pass_hands(dealers.hands, dealers.weights)

    pass_those_under(needed, missing)
    shown = 1 if upcard else 0
    upcards = np.array([1 << card for card in range(DECK)] if upcard else [0], np.uint64)
    for equals in workers.each(line_up(ranking, cards, by_class=True, workers=workers), "Recounting showdowns"):
        misses = missing.count_disjoint(equals.hands, upcard)
        pass_those_under(equals.strength, qualifying)
        wins = qualifying.count_disjoint(equals.hands, upcard)
        pass_those_under(equals.strength + 1, qualifying)
        wins_and_ties = qualifying.count_disjoint(equals.hands, upcard)
        can_be_shown = (equals.hands[:, np.newaxis] & upcards) == 0
        in_all = np.where(can_be_shown, comb(DECK - cards - shown, dealer_cards - shown), 0)
        deals = np.stack([misses, wins, wins_and_ties - wins, in_all - misses - wins_and_ties], axis=2)
        yield equals, deals.astype(np.int32)


def _weights_by_classification(
    classifier: PlainClassifier, equals: Equals, by_class: bool
) -> dict[Classification, NDArray[np.uint8]]:
    """Splits each hand's weight among the classifications of the hands that it stands for."""
    # In these sizes, hands of one strength differ only in the suit of their best hand.
    if not classifier.names_suits and classifier.cards in plain_ranking(classifier.ranking).showdown_sizes:
        (index,) = classifier.classify(equals.hands[:1])
        return {classifier.classifications[index]: equals.weights}
    # That suit is each of the four in a quarter of a class, just as it is in one of the canonical hand's rotations.
    stand_ins = suit_classes.rotations(equals.hands) if by_class else [equals.hands]
    indexes = np.stack([classifier.classify(hands) for hands in stand_ins])
    by_classification = {}
    for index in np.flatnonzero(np.bincount(indexes.ravel())).tolist():
        agreeing = np.count_nonzero(indexes == index, axis=0)
        weights = equals.weights * agreeing // len(stand_ins)
        by_classification[classifier.classifications[index]] = weights.astype(np.uint8)
    return by_classification


def line_up(ranking: Ranking, cards: int, by_class: bool, workers: Workers) -> list[Equals]:
    """Lists every hand, or the canonical hand of every suit class, from weakest to strongest."""

    def rank(batch: HandBatch) -> list[Equals]:
        hands = suit_classes.canonical_hands_among(batch.hands()) if by_class else batch.hands()
        held = best_strengths(ranking, cards, hands)
        order = np.argsort(held)
        hands = hands[order]
        weights = suit_classes.class_sizes(hands) if by_class else np.ones(len(hands), np.uint8)
        distinct, starts = np.unique(held[order], return_index=True)
        return [
            Equals(strength, hands[start:stop], weights[start:stop])
            for strength, (start, stop) in zip(distinct.tolist(), pairwise([*starts, len(hands)]), strict=True)
        ]

    parts: dict[int, list[Equals]] = {}
    for ranked in workers.map(rank, batches(cards), "Ranking hands"):
        for part in ranked:
            parts.setdefault(part.strength, []).append(part)
    return [
        Equals(
            strength,
            np.concatenate([part.hands for part in parts[strength]]),
            np.concatenate([part.weights for part in parts[strength]]),
        )
        for strength in sorted(parts)
    ]


def _stretches(steps: list[_SweepStep]) -> list[list[_SweepStep]]:
    """Splits the steps into runs of about equal work, so that progress is even."""
    stretches: dict[int, list[_SweepStep]] = {}
    hands_so_far = 0
    for step in steps:
        hands_so_far += len(step.equals.hands)
        stretches.setdefault(hands_so_far // HANDS_PER_STRETCH, []).append(step)
    return list(stretches.values())


def _digits(actions: Sequence[Nets]) -> NDArray[np.int64]:
    """Gives the nets as whole numbers, none negative, cut into digits: [action, digit, result].

    Adding one amount to every net, or scaling them all, changes no decision.
    """
    if not actions or any(len(action) != len(SHOWDOWNS_IF_QUALIFIED) for action in actions):
        raise CannotRecount("every hand needs an action, and every action a net for each of the four results")
    every_net = [net for action in actions for net in action]
    lowest = min(every_net)
    scale = lcm(*(net.denominator for net in every_net))
    whole = [[int((net - lowest) * scale) for net in action] for action in actions]
    bits = max(net.bit_length() for action in whole for net in action)
    shifts = range(0, bits + 1, DIGIT_BITS)
    digits = np.empty((len(whole), len(shifts), len(SHOWDOWNS_IF_QUALIFIED)), np.int64)
    for action, nets in enumerate(whole):
        for digit, shift in enumerate(shifts):
            digits[action, digit] = [(net >> shift) % (1 << DIGIT_BITS) for net in nets]
    return digits
