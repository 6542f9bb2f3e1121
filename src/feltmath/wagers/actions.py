"""What a player may do with a hand, and what each action wins or loses."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from math import lcm

from feltmath.rules.amounts import spell
from feltmath.rules.model import AntePlay, Pays

# As the player sees them.
RESULTS = NO_QUALIFY, WIN, TIE, LOSE = "no_qualify", "win", "tie", "lose"
FOLD = "fold"


@dataclass(frozen=True)
class Terms:
    """All that the rules say about the money on one category of hand, in antes."""

    min_play: Fraction
    max_play: Fraction
    pay: Fraction
    bonus: Fraction
    cap: Fraction | None  # the most that each of the ante, the Play wager and the bonus can win


@dataclass(frozen=True)
class Action:
    size: Fraction  # of the Play wager; 0 folds
    nets: tuple[Fraction, ...]  # for each of RESULTS

    @cached_property
    def name(self) -> str:
        return play_name(self.size)

    def value(self, dealer_hands: tuple[int, ...]) -> Fraction:
        return sum((net * count for net, count in zip(self.nets, dealer_hands, strict=True)), Fraction()) / sum(
            dealer_hands
        )


def whole_nets(actions: Sequence[Action]) -> tuple[int, list[list[int]]]:
    """The least scale that makes every net a whole number, and each action's nets times it."""
    scale = lcm(*(net.denominator for action in actions for net in action.nets))
    return scale, [[int(net * scale) for net in action.nets] for action in actions]


def play_name(size: Fraction) -> str:
    return f"play {spell(size)}x" if size else FOLD


def cap_in_units(max_payout: Fraction | None, stake: Fraction | None) -> Fraction | None:
    return max_payout / stake if max_payout and stake else None


def capped(win: Fraction, cap: Fraction | None) -> Fraction:
    return win if cap is None else min(win, cap)


def terms_for(wager: AntePlay, pays: Pays, category: str, stake: Fraction | None) -> Terms:
    cap = cap_in_units(wager.max_payout, stake)
    return Terms(wager.min_play, wager.max_play[category], wager.pay(pays, category), wager.bonus(category), cap)


def action_of(terms: Terms, size: Fraction) -> Action:
    if size == 0:
        return Action(size, (Fraction(-1),) * len(RESULTS))
    ante, play, bonus = (capped(win, terms.cap) for win in (Fraction(1), size * terms.pay, terms.bonus))
    return Action(size, (bonus + ante, bonus + ante + play, bonus, bonus - 1 - size))


@lru_cache(maxsize=4096)
def candidate_actions(terms: Terms) -> tuple[Action, ...]:
    """Folding, then the Play sizes that can be best, rising.

    A Play wager's value is linear in its size, so the best size is a limit. A cap bends the line once,
    at the size whose win just reaches it.
    """
    sizes = {Fraction(0), terms.min_play, terms.max_play}
    if terms.cap and terms.pay and terms.min_play < terms.cap / terms.pay < terms.max_play:
        sizes.add(terms.cap / terms.pay)
    return tuple(action_of(terms, size) for size in sorted(sizes))
