"""Assertions for a studio's own test suite. They raise AssertionError, so any test runner can use them."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import isclose
from numbers import Rational, Real
from typing import Any

from feltmath.assurance.check import Limit, check
from feltmath.assurance.samples import Cards, Sampler
from feltmath.assurance.settle import settle_main, settle_side, showdown_result
from feltmath.assurance.verdict import check_seed
from feltmath.counting.arrays import hand_of
from feltmath.counting.evaluator import evaluator_for, paying_evaluator
from feltmath.counting.hands import evaluate
from feltmath.errors import OptionError
from feltmath.rules.amounts import spell
from feltmath.rules.bonus import BOTH_HANDS, WITH_UPCARD
from feltmath.rules.cards import card_name
from feltmath.rules.load import GameSource
from feltmath.rules.model import AntePlay, BonusWager, SideBet, Wager
from feltmath.wagers.actions import FOLD
from feltmath.wagers.analysis import Amount, Pricer, pricer_for
from feltmath.wagers.ante_play import OUTCOMES
from feltmath.wagers.side import paying_row

__all__ = ["Deal", "assert_odds_unchanged", "assert_settlement_matches"]


@dataclass(frozen=True)
class Deal:
    player: tuple[str, ...]
    dealer: tuple[str, ...]  # all the dealer's cards, the upcard first
    upcard: str | None
    play: int | Fraction  # the Play wager in antes; 0 is a fold


def assert_odds_unchanged(
    game: GameSource,
    baseline: str | os.PathLike[str],
    *,
    min_return: Limit = None,
    max_return: Limit = None,
    max_top_odds: Limit = None,
) -> None:
    """`feltmath check` as an assertion."""
    __tracebackhide__ = True
    verdict = check(game, baseline, min_return=min_return, max_return=max_return, max_top_odds=max_top_odds)
    if not verdict.holds:
        lines = [*(f"rule {change}" for change in verdict._rule_changes), *verdict.differences]
        raise AssertionError("\n  ".join([f"the odds do not hold against {baseline}:", *lines]))


def assert_settlement_matches(
    game: GameSource,
    settle: Callable[[Deal], Any],
    *,
    wager: str | None = None,
    paytable: str | int | None = None,
    stake: Amount | None = None,
    meters: Mapping[Any, Amount] | Amount | None = None,
    deals: int = 2000,
    seed: int = 1,
) -> None:
    """Feeds deals to `settle`, which returns the net result per unit of the initial wager.

    First come the rare hands, the ties, the near ties and both sides of the qualifier, then `deals` shuffled deals.
    By default it tests the game's first wager under its first paytable.
    """
    __tracebackhide__ = True
    check_seed(seed)
    if type(deals) is not int or deals < 0:
        raise OptionError(f"deals must be a whole number from 0 up, not {deals!r}")
    pricer = pricer_for(game, None, False, wager=wager, paytable=paytable, stake=stake, meters=meters)
    chosen, table = pricer.tables()[0]
    upcard, by_the_rules = pricer.game.main and pricer.game.main.upcard, _settler(pricer, chosen, table)
    for number, (player, dealer, play) in enumerate(_deals(pricer, chosen, deals, seed), 1):
        names = tuple(map(card_name, player)), tuple(map(card_name, dealer))
        deal = Deal(*names, names[1][0] if upcard else None, int(play) if play.denominator == 1 else play)
        expected, why = by_the_rules(player, dealer, play)
        try:
            paid = settle(deal)
        except Exception as error:
            error.add_note(f"while settling {deal}")
            raise
        if not _same_amount(paid, expected):
            raise AssertionError(
                f"deal {number} of {chosen.id}, paytable {table} ({why}): the rules pay {spell(expected)}, "
                f"but the function returned {paid!r}\n  {deal}"
            )


def _same_amount(paid: object, expected: Fraction) -> bool:
    if isinstance(paid, bool) or not isinstance(paid, Real | Decimal):
        return False
    return paid == expected if isinstance(paid, Rational) else isclose(paid, expected, rel_tol=1e-12, abs_tol=1e-12)


def _settler(pricer: Pricer, wager: Wager, paytable: str) -> Callable[[Cards, Cards, Fraction], tuple[Fraction, str]]:
    stake = pricer.options.stake

    def main(player: Cards, dealer: Cards, play: Fraction) -> tuple[Fraction, str]:
        assert isinstance(wager, AntePlay)
        mine, theirs = evaluate(player, wager.ranking.name), evaluate(dealer, wager.ranking.name)
        result = showdown_result(wager, mine.strength, theirs.strength)
        why = f"{mine} against {theirs}: {OUTCOMES[result if play else FOLD]}"
        return settle_main(wager, paytable, mine.category, play, result, stake), why

    def bonus(player: Cards, dealer: Cards, play: Fraction) -> tuple[Fraction, str]:
        assert isinstance(wager, BonusWager)
        cards = player + {WITH_UPCARD: dealer[:1], BOTH_HANDS: dealer}.get(wager.uses, ())
        hand = evaluate(cards, wager.ranking.name, ace_low=wager.ace_low)
        strength = int(paying_evaluator(wager, paytable).strengths(hand_of(cards))[0])
        if not strength or (wager.fold_forfeits and pricer.game.main and not play):
            return Fraction(-1), str(hand) + ", folded" * bool(strength)
        row = wager.ranking.category_of(strength)
        if isinstance(wager, SideBet):
            return settle_side(wager, paytable, row, stake), str(hand)
        return paying_row(prizes, row, hand.suit).net, str(hand)

    prizes = () if isinstance(wager, AntePlay | SideBet) else pricer.result(wager, paytable).rows
    return main if isinstance(wager, AntePlay) else bonus


def _deals(pricer: Pricer, wager: Wager, shuffled: int, seed: int) -> Iterator[tuple[Cards, Cards, Fraction]]:
    main, cards = pricer.game.main, pricer.game.cards
    bars = [wager.qualifier.strength] if isinstance(wager, AntePlay) else []
    sampler = Sampler(evaluator_for(wager.ranking, wager.cards, wager.ace_low), seed, bars)
    pairs: list[tuple[Cards, Cards]] = []
    close = [*sampler.near_ties, *(pair[::-1] for pair in sampler.near_ties)] if bars else []
    for mine, theirs in [*product(sampler.landmarks, sampler.landmarks if bars else range(16)), *close]:
        held = sampler.hand(mine) or ()
        # A bet on shared cards deals its last cards to the dealer.
        rest = sampler.hand(theirs, held) if bars else held[cards:] + sampler.shuffled(2 * cards - len(held), held)
        pairs += [(held[:cards], rest)] if rest else []
    pairs += ((both[:cards], both[cards:]) for both in (sampler.shuffled(2 * cards) for _ in range(shuffled)))
    for player, dealer in pairs:
        sizes = {main.min_play, main.max_play[evaluate(player, main.ranking.name).category]} if main else set()
        for play in sorted({Fraction(0), *sizes}, reverse=True):
            yield player, dealer, play
