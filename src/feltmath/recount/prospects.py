"""What can still come of each set of cards, as the rest of the hand is dealt one card at a time.

A whole hand's prospect is its classification. A smaller set's prospect is the list of the prospects that it has with
each other card added, in no order. Sets with the same prospect are worth the same whatever is staked on them, so they
are solved once. Every set of cards is looked at, and none is assumed to be like another by a symmetry of suits.
"""

from math import comb

import numpy as np
from numpy.typing import NDArray

from feltmath.model.decks import Deck
from feltmath.recount import _hands
from feltmath.recount.classifier import PlainClassifier
from feltmath.recount.deck import HandBatch, batches
from feltmath.recount.refusal import CannotRecount
from feltmath.workers import Workers

# The number of the prospect that comes next, by [prospect, card added].
Successors = NDArray[np.int32]

MAX_PROSPECTS = 1_000_000  # of one size; each takes about 600 bytes
SETS_PER_BATCH = 1 << 14


def successors_by_size(classifier: PlainClassifier, workers: Workers) -> list[Successors]:
    """Lists the successors of the sets of no cards, of one card, and so on. The last are indexes of classifications."""

    def classify(batch: HandBatch) -> NDArray[np.uint16]:
        return classifier.classify(batch.hands())

    deck = classifier.ranking.deck
    prospect_of = np.empty(comb(deck.size, classifier.cards), np.int32)
    done = 0
    for classifications in workers.map(classify, batches(classifier.cards, deck=deck), "Judging hands"):
        prospect_of[done : done + len(classifications)] = classifications
        done += len(classifications)

    by_size: list[Successors] = []
    for size in reversed(range(classifier.cards)):
        prospect_of, successors = _one_card_fewer(prospect_of, size, deck, workers)
        by_size.insert(0, successors)
    return by_size


def _one_card_fewer(
    larger: NDArray[np.int32], size: int, deck: Deck, workers: Workers
) -> tuple[NDArray[np.int32], Successors]:
    """Finds the prospect of every set of `size` cards, and the successors of each, from the next larger sets'."""

    def successors_of(batch: HandBatch) -> Successors:
        extensions = np.empty((batch.size, deck.size - size), np.int32)
        _hands.fill_extensions(batch.places(), deck.size, extensions)
        return np.sort(larger[extensions], axis=1)

    numbers: dict[bytes, int] = {}
    prospects = []
    for successors in workers.map(
        successors_of, batches(size, SETS_PER_BATCH, deck), f"Recounting sets of {size} cards"
    ):
        prospects.append(np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in successors], np.int32))
        if len(numbers) > MAX_PROSPECTS:
            raise CannotRecount(f"the paytables tell too many sets of {size} cards apart")
    # Each key of `numbers` is one prospect's row of successors, and they are in the order of their numbers.
    by_prospect = np.frombuffer(b"".join(numbers), np.int32).reshape(len(numbers), deck.size - size)
    return np.concatenate(prospects), by_prospect
