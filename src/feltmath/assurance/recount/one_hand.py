"""One player hand against every dealer hand."""

from collections.abc import Sequence

from feltmath.assurance.recount import _hands
from feltmath.assurance.recount.deck import hand_bits
from feltmath.assurance.recount.rankings import Qualifier, Results, qualifying_strength


def deal_out(ranking: str, hand: Sequence[str], upcard: str | None, qualifier: Qualifier) -> Results:
    """(no_qualify, win, tie, lose), as the player sees them, over every dealer hand that holds the upcard."""
    shown = [] if upcard is None else [upcard]
    hidden = len(hand) - len(shown)
    return _hands.deal_out(ranking, hand_bits(hand), hand_bits(shown), hidden, qualifying_strength(ranking, qualifier))
