"""How many hands each row of a paytable pays."""

from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray

from feltmath.assurance.recount import _rows
from feltmath.assurance.recount.deck import HOLDINGS, SUITS, Batch, batches, hand_bits
from feltmath.assurance.recount.rankings import CATEGORIES
from feltmath.workers import Workers

# How many cards make a straight or a flush, in the rankings that also know pairs.
FULL_LENGTH = {"poker": 5, "three-card": 3}
MATCHES = ("pair", "two pair", "three of a kind", "full house", "four of a kind")
ROYAL = hand_bits(["Tc", "Jc", "Qc", "Kc", "Ac"])


def paid_rows(
    ranking: str, cards: int, ace_low: bool, rows: Collection[str], workers: Workers
) -> dict[tuple[str | None, str | None], int]:
    """The number of hands by (row, suit), each on the highest of `rows` that any of its cards satisfy, or on None.

    The suit is None unless the row is one that only a single suit can hold at a time.
    """
    names = (None, *CATEGORIES[ranking])
    numbers = {name: number for number, name in enumerate(names) if name is not None and name in rows}
    suited_rows = bytes(
        max(numbers.get(category, 0) for category in _suited_categories(ranking, holding, ace_low))
        for holding in range(HOLDINGS)
    )
    ranks_pay = ranking in FULL_LENGTH
    straight_rows = bytes(
        numbers.get("straight", 0) if ranks_pay and _longest_run(ranks, ace_low=True) >= FULL_LENGTH[ranking] else 0
        for ranks in range(HOLDINGS)
    )
    match_rows = {match.replace(" ", "_"): numbers.get(match, 0) for match in MATCHES}

    def count(batch: Batch) -> NDArray[np.int64]:
        tally = np.zeros(len(names) * len(SUITS), np.int64)
        _rows.count_rows(batch.first, batch.size, suited_rows, straight_rows, match_rows, ranks_pay, tally)
        return tally

    totals = np.sum(list(workers.map(count, batches(cards), "Recounting hands")), axis=0)
    counts: Counter[tuple[str | None, str | None]] = Counter()
    for row, by_suit in zip(names, totals.reshape(-1, len(SUITS)).tolist(), strict=True):
        for suit, hands in zip(SUITS, by_suit, strict=True):
            counts[row, suit if _held_by_one_suit(ranking, cards, row) else None] += hands
    return {key: hands for key, hands in counts.items() if hands}


def _suited_categories(ranking: str, holding: int, ace_low: bool) -> Iterator[str]:
    """The categories that a hand satisfies by holding these ranks in one suit."""
    categories = CATEGORIES[ranking]
    yield categories[0]
    if ranking == "flush":
        yield from categories[: holding.bit_count()]
    elif ranking == "straight-flush":
        yield from categories[: _longest_run(holding, ace_low)]
    elif holding.bit_count() >= FULL_LENGTH[ranking]:
        yield "flush"
        if _longest_run(holding, ace_low=True) >= FULL_LENGTH[ranking]:
            yield "straight flush"
        if ranking == "poker" and holding & ROYAL == ROYAL:
            yield "royal flush"


def _longest_run(ranks: int, ace_low: bool) -> int:
    ace_first = f"{ranks:013b}"
    # A low ace is a second copy below the deuce, so a run cannot go round the corner.
    line = ace_first + ace_first[0] if ace_low else ace_first
    return max(map(len, line.split("0")))


def _held_by_one_suit(ranking: str, cards: int, row: str | None) -> bool:
    if row is None:
        return False
    if ranking in FULL_LENGTH:
        return row in ("flush", "straight flush", "royal flush")
    length = CATEGORIES[ranking].index(row) + 1
    return 2 * length > cards
