"""How much it matters that a meter which funds the fixed prizes has no floor.

The long run takes an award to be a share of the meter's level, which is wrong for a level below zero. The estimate here
is never printed. It only decides whether such a set-up is refused.
"""

from math import exp

from feltmath.progressives.meter_setups import MeterSetup

NEGLIGIBLE_SHARE = 5e-7  # of a stake: half of the last digit to which a return is printed
HALVINGS = 60
AWARDS_LOOKED_BACK = 1000
LARGEST_EXPONENT = 700  # beyond it, a float overflows


def awards_below_zero(setup: MeterSetup) -> float:
    """Estimates the money for each wager that the meter's awards would lose by its being below zero.

    By the Cramér-Lundberg approximation of ruin theory, the share of time that the meter spends x below its start falls
    off as exp(-rate * x). The mean shortfall is that share, summed over the levels below zero, times how far below.
    """
    unprotected = float(sum(chance * event.share for event, chance in setup.events if not event.at_least))
    drain = float(sum(chance * event.share for event, chance in setup.events))
    falls = [(float(event.takes - event.step), float(chance * (1 - event.share))) for event, chance in setup.events]
    largest_fall = max(fall for fall, _ in falls)
    if not unprotected or largest_fall <= 0:
        return 0.0
    low, rate = 0.0, LARGEST_EXPONENT / largest_fall
    for _ in range(HALVINGS):
        middle = (low + rate) / 2
        is_too_low = sum(chance * exp(middle * fall) for fall, chance in falls) < 1
        low, rate = (middle, rate) if is_too_low else (low, middle)
    slope = sum(chance * fall * exp(rate * fall) for fall, chance in falls)
    return unprotected * drain * _nearness_to_zero(setup, rate) / (slope * rate**2) if slope > 0 else 0.0


def _nearness_to_zero(setup: MeterSetup, rate: float) -> float:
    """Gives the mean of exp(-rate * level) over the levels that awards leave, which is where a fall is likeliest.

    A whole award leaves the seed. A share leaves part of what the award before it left, and of the growth since.
    """
    in_shares = float(sum(chance for chance, _ in setup.shares))
    awards = float(setup.whole) + in_shares
    kept = 1 - float(sum(chance * share for chance, share in setup.shares)) / in_shares if in_shares else 0.0
    growth = float(setup.step - setup.funds) / awards
    nearness, weight = 0.0, 1.0
    for _ in range(AWARDS_LOOKED_BACK):
        nearness += weight * float(setup.whole) / awards * exp(-rate * float(setup.seed))
        rate *= kept
        weight *= in_shares / awards / (1 + rate * growth)
    return nearness + weight
