"""How a round can end."""

from typing import NamedTuple

from feltmath.model.schedules import HandClass

# How a round can end, as the player sees it.
WIN, TIE, LOSE, NO_QUALIFY, FOLD = "win", "tie", "lose", "no_qualify", "fold"
RESULTS = (WIN, TIE, LOSE)  # of comparing two hands. Every array that is by result has them in this order.


class Showdown(NamedTuple):
    dealer_qualifies: bool
    result: str | None  # the player's, from RESULTS; None where the hands were not compared

    @property
    def name(self) -> str:
        return " ".join(filter(None, [None if self.dealer_qualifies else NO_QUALIFY, self.result]))


# Every array that is by showdown has one of these two orders. The second serves where the hands are compared only if
# the dealer qualifies.
SHOWDOWNS = tuple(Showdown(qualifies, result) for qualifies in (False, True) for result in RESULTS)
SHOWDOWNS_IF_QUALIFIED = (Showdown(False, None), *(Showdown(True, result) for result in RESULTS))


class Ending(NamedTuple):
    """All that a bet's pay can rest on in a finished round."""

    hand: HandClass
    versus: str | None = None  # WIN, TIE or LOSE against the dealer; None where no hands are compared
    dealer_qualifies: bool = True
    folded: bool = False
    fits: frozenset[str] = frozenset()  # where a wager names hands: all the rows that fit, of which one is paid
    lines: tuple[HandClass, ...] = ()  # where the player has several hands: each of them, starting with `hand`

    @property
    def hands(self) -> tuple[HandClass, ...]:
        return self.lines or (self.hand,)
