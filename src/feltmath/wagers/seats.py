"""Several royal flushes in one deal: the first seat takes the meter, each later one the seed.

The four royal flushes share no card. So the chance that j given seats all hold one is the number of ways
to hand out j suits, over the number of ways to deal j hands. Inclusion and exclusion does the rest.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import comb, perm, prod

from feltmath.rules.cards import DECK, SUITS


@dataclass(frozen=True)
class Seat:
    seat: int
    first: Fraction  # the chance that this seat holds the deal's first royal flush
    later: Fraction  # the chance that it holds one after an earlier seat's
    two_or_more: Fraction  # the chance of two or more in a deal, at a table of this many seats


def all_royal(seats: int, cards: int) -> Fraction:
    return Fraction(perm(len(SUITS), seats), prod(comb(DECK - cards * dealt, cards) for dealt in range(seats)))


def seat_chances(seat: int, cards: int) -> Seat:
    first = sum(((-1) ** n * comb(seat - 1, n) * all_royal(n + 1, cards) for n in range(seat)), Fraction())
    several = sum(((-1) ** n * (n - 1) * comb(seat, n) * all_royal(n, cards) for n in range(2, seat + 1)), Fraction())
    return Seat(seat, first, all_royal(1, cards) - first, several)
