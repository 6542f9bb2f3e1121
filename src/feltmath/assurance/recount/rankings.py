"""The categories of each ranking, and strengths as the kernels write them."""

from collections.abc import Sequence

Qualifier = tuple[str, Sequence[int]]
Results = tuple[int, int, int, int]  # no_qualify, win, tie, lose

CATEGORIES = {
    "poker": (
        "high card",
        "pair",
        "two pair",
        "three of a kind",
        "straight",
        "flush",
        "full house",
        "four of a kind",
        "straight flush",
        "royal flush",
    ),
    "three-card": ("high card", "pair", "flush", "straight", "three of a kind", "straight flush"),
    "flush": tuple(f"{length}-card flush" for length in range(1, 8)),
    "straight-flush": ("no straight flush", *(f"{length}-card straight flush" for length in range(2, 8))),
}

# A strength is one hexadecimal digit for the category, then seven for the ranks.
RANK_BITS = 28


def qualifying_strength(ranking: str, qualifier: Qualifier) -> int:
    """The dealer qualifies with this strength or more: the ranks left unsaid are zeros, below any card."""
    category, ranks = qualifier
    digits = sum(rank << (RANK_BITS - 4 * place) for place, rank in enumerate(ranks, 1))
    return CATEGORIES[ranking].index(category) << RANK_BITS | digits


def category_of(ranking: str, strength: int) -> str:
    return CATEGORIES[ranking][strength >> RANK_BITS]
