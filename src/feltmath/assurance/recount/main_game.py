"""The whole main game under optimal play: lines the hands up by strength and drives the sweep along them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from math import lcm
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.assurance.recount import _hands, _sweep, suit_classes
from feltmath.assurance.recount.deck import Batch, Hands, batches
from feltmath.assurance.recount.rankings import Qualifier, Results, category_of, qualifying_strength
from feltmath.workers import Workers

Nets = Sequence[Fraction]  # on no_qualify, win, tie and lose

# Shorter hands are few enough to sweep one by one, owing nothing to suit symmetry.
SYMMETRY_FROM_CARDS = 7
HANDS_PER_STRETCH = 20_000
DIGIT_BITS = 32


class Equals(NamedTuple):
    """All the hands of one strength. Each stands for as many hands as its weight."""

    strength: int
    hands: Hands
    weights: NDArray[np.uint8]


def best_play(
    ranking: str, cards: int, upcard: bool, qualifier: Qualifier, nets: Mapping[str, Sequence[Nets]], workers: Workers
) -> dict[str, list[Results]]:
    """For each category in `nets` and each of its actions, the deals that end in (no_qualify, win, tie, lose).

    Every player hand, against every upcard, takes the action of greatest exact value, and the earliest of equals.
    """
    by_class = cards >= SYMMETRY_FROM_CARDS and not upcard
    slot_of, members = suit_classes.shared_slots(cards, workers) if by_class else suit_classes.own_slots(cards)
    line = _line_up(ranking, cards, by_class, workers)
    sweep = _sweep.Sweep(cards, upcard, slot_of, members)
    needed = qualifying_strength(ranking, qualifier)
    digits = {category: _digits(actions) for category, actions in nets.items()}
    tallies = {category: np.zeros((len(actions), 4), np.int64) for category, actions in nets.items()}

    def advance(stretch: list[tuple[Equals, bool]]) -> None:
        for (strength, hands, weights), playing in stretch:
            if playing:
                category = category_of(ranking, strength)
                sweep.play_equals(hands, weights, strength >= needed, digits[category], tallies[category])
            else:
                sweep.pass_hands(hands, weights, qualifies=False)

    # Even the weakest hand needs its no-qualify count, so those dealer hands are passed before any hand is played.
    steps = [(equals, False) for equals in line if equals.strength < needed] + [(equals, True) for equals in line]
    # Each step reads the counts that the last one left, so they run in order on one thread.
    for _ in Workers(threads=1, progress=workers.progress).map(advance, _stretches(steps), "Recounting showdowns"):
        pass
    return {
        category: [(no_qualify, win, tie, lose) for no_qualify, win, tie, lose in tally.tolist()]
        for category, tally in tallies.items()
    }


def _line_up(ranking: str, cards: int, by_class: bool, workers: Workers) -> list[Equals]:
    """Every hand, or the leader of every suit class, from weakest to strongest."""

    def rank(batch: Batch) -> list[Equals]:
        hands = suit_classes.leaders_among(batch.hands()) if by_class else batch.hands()
        strengths = np.empty(len(hands), np.uint32)
        _hands.fill_strengths(ranking, hands, strengths)
        order = np.argsort(strengths)
        hands = hands[order]
        weights = suit_classes.class_sizes(hands) if by_class else np.ones(len(hands), np.uint8)
        distinct, starts = np.unique(strengths[order], return_index=True)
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


def _stretches(steps: list[tuple[Equals, bool]]) -> list[list[tuple[Equals, bool]]]:
    """The steps in runs of about equal work, so that progress is even."""
    stretch_of = np.cumsum([len(equals.hands) for equals, _ in steps]) // HANDS_PER_STRETCH
    return [[steps[index] for index in run] for _, run in groupby(range(len(steps)), lambda index: stretch_of[index])]


def _digits(actions: Sequence[Nets]) -> NDArray[np.int64]:
    """The nets as whole numbers, none negative, cut into digits: [action, digit, result].

    Adding one amount to every net, or scaling them all, changes no decision.
    """
    every_net = [net for action in actions for net in action]
    lowest = min(every_net, default=Fraction(0))
    scale = lcm(*(net.denominator for net in every_net))
    whole = [[int((net - lowest) * scale) for net in action] for action in actions]
    bits = max((net.bit_length() for action in whole for net in action), default=0)
    shifts = range(0, bits + 1, DIGIT_BITS)
    return np.array(
        [[[(net >> shift) % (1 << DIGIT_BITS) for net in action] for shift in shifts] for action in whole], np.int64
    )
