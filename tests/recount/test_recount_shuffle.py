"""The shuffle against one written with NumPy's own bounded integers."""

import numpy as np
import plain
import pytest
from recount_parts import hand_bits

from feltmath.recount.refusal import CannotRecount
from feltmath.recount.shuffle import deal


@pytest.mark.parametrize("piles", [(5, 1, 4), (7, 7), (3, 0, 1), (50, 2)])
@pytest.mark.parametrize(("seed", "batch"), [(0, 0), (2**70, 9)])
def test_a_seed_deals_the_same_cards_as_a_plain_shuffle(piles, seed, batch):
    source = np.random.Generator(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(batch,))))
    deck = list(plain.DECK)
    for dealt in zip(*deal(seed, batch, 100, piles), strict=True):
        for index in range(sum(piles)):
            # NumPy draws nothing for a choice of one, where the kernel draws as it always does.
            offset = source.integers(52 - index) if index < 51 else source.integers(2) // 2
            pick = index + offset
            deck[index], deck[pick] = deck[pick], deck[index]
        cards = iter(deck)
        assert list(dealt) == [hand_bits(next(cards) for _ in range(size)) for size in piles]


@pytest.mark.parametrize("piles", [(50, 3), (5, -1)])
def test_piles_that_one_deck_cannot_fill_are_refused(piles):
    with pytest.raises(CannotRecount, match="one deck"):
        deal(1, 0, 1, piles)
