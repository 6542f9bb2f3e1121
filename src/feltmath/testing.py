"""Assertions for a studio's own test suite. They raise AssertionError, so any test runner can use them."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import isclose
from numbers import Rational, Real
from typing import Any

from feltmath.counting.hands import evaluate_cards
from feltmath.model.amounts import spell
from feltmath.model.cards import Cards
from feltmath.model.deal import BOARD, DEALER, PLAYER, indexes_of
from feltmath.model.decks import read_cards
from feltmath.model.house_ways import HOUSE_WAY
from feltmath.returns.options import Amount
from feltmath.returns.pricer import pricer_for
from feltmath.rulefile.load import GameSource
from feltmath.tools.check import Limits, check
from feltmath.tools.settlement.house_way import try_house_way
from feltmath.tools.settlement.trials import Coverage, Trial, Trials

__all__ = ["Deal", "assert_house_way_matches", "assert_odds_unchanged", "assert_settlement_matches"]


@dataclass(frozen=True)
class Deal:
    """One round's cards and bets, as they are handed to the settlement function under test."""

    player: tuple[str, ...]
    dealer: tuple[str, ...]  # all the dealer's cards, the upcard first
    upcard: str | None
    play: int | Fraction  # the Play wager in antes, and 0 for a fold; with several streets, the sum of `bets`
    board: tuple[str, ...] = ()  # all of it, in the order shown, even after a fold
    bets: tuple[int | Fraction, ...] = ()  # on each street that the player reached; 0 where nothing was staked
    folded: bool = False
    stake: int | Fraction = 1  # the initial wager, in money
    held: tuple[str, ...] = ()  # in draw poker, where the rest are replaced from the start of `board`
    front: tuple[str, ...] = ()  # in Pai Gow: the two cards that the player sets in front
    dealer_front: tuple[str, ...] = ()  # and those that the house way sets in front for the dealer


def assert_odds_unchanged(
    game: GameSource,
    baseline: str | os.PathLike[str],
    *,
    stake: Amount | Sequence[Amount] | None = None,
    min_return: Limits = None,
    max_return: Limits = None,
    max_top_odds: Limits = None,
) -> None:
    """Runs `feltmath check`, and raises AssertionError if the odds do not hold."""
    __tracebackhide__ = True
    verdict = check(
        game, baseline, stake=stake, min_return=min_return, max_return=max_return, max_top_odds=max_top_odds
    )
    if not verdict.holds:
        lines = [*(f"rule {change}" for change in verdict.rule_changes), *verdict.differences]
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
    sweep: bool = True,
) -> Coverage:
    """Feeds deals to `settle`, which returns the net result per unit of the initial wager, and says what was covered.

    First come the rare hands, the ties, the near ties and both sides of the qualifier, then `deals` shuffled deals.
    Then the sweep tries every hand, or where there are too many, every pattern of ranks and every suited holding.
    With no `stake`, each way to end is also tried at other stakes, where a cap, money or a meter makes them matter.
    By default it tests the game's first wager under its first paytable.
    """
    __tracebackhide__ = True
    pricer = pricer_for(game, None, False, wager=wager, paytable=paytable, stake=stake, meters=meters)
    trials = Trials(pricer, deals, seed, sweep)
    for number, trial in enumerate(trials, 1):
        due = trial.due
        deal = Deal(
            player=trial.player,
            dealer=trial.dealer,
            upcard=trial.upcard,
            play=due.play,
            board=trial.board,
            bets=due.bets,
            folded=due.played.folded,
            stake=due.stake,
            **trial.chosen_by_name,
        )
        paid = _call_settle(settle, deal)
        if not _same_amount(paid, due.net):
            raise AssertionError(
                f"deal {number} of {trials.wager.id}, paytable {trials.paytable} ({_describe(trials, trial)}): "
                f"the rules pay {spell(due.net)}, but the function returned {paid!r}\n  {deal}"
            )
    return trials.coverage


def assert_house_way_matches(
    game: GameSource, set_hand: Callable[[tuple[str, ...]], Cards], *, house_way: str = HOUSE_WAY, seed: int = 1
) -> int:
    """Gives `set_hand` seven cards, for which it returns the two that go in front. Returns the number of hands tried.

    It tries every pattern of ranks, with and without the joker, and with no flush and with each one that it can hold.
    A setting is right if both its hands are as strong as the house way's.
    """
    __tracebackhide__ = True
    tried, fault = try_house_way(pricer_for(game, None, False, strategy=house_way), set_hand, seed)
    if fault:
        raise AssertionError(fault)
    return tried


def _call_settle(settle: Callable[[Deal], Any], deal: Deal) -> Any:
    try:
        return settle(deal)
    except Exception as error:
        error.add_note(f"while settling {deal}")
        raise


def _same_amount(paid: object, expected: Fraction) -> bool:
    if isinstance(paid, bool) or not isinstance(paid, Real | Decimal):
        return False
    return paid == expected if isinstance(paid, Rational) else isclose(paid, expected, rel_tol=1e-12, abs_tol=1e-12)


def _describe(trials: Trials, trial: Trial) -> str:
    """Names the hands of a trial and how it ended, for the message of a failure."""
    if trials.round_classifier.is_by_name or trials.wager.move:
        return trial.due.words
    cards_in_pile = {}
    for holder, cards in ((PLAYER, trial.player), (DEALER, trial.dealer), (BOARD, trial.board)):
        for pile, indexes in indexes_of(trials.game.piles, holder).items():
            cards_in_pile[pile] = [cards[index] for index in indexes]
    hands = []
    for view in (*trials.wager.hands, trials.wager.dealer):
        if view:
            held = read_cards([card for pile in view.piles for card in cards_in_pile[pile]], view.deck)
            hands.append(str(evaluate_cards(held, view.ranking, view.ace_low)))
    parts = [
        (" and " if trials.wager.lines else " against ").join(hands),
        trials.round_classifier.ending_words(trial.due.played),
    ]
    return ": ".join(part for part in parts if part)
