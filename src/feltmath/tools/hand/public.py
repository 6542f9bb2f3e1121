"""The library's `hand`. docs/library.md lists these attributes, and they must keep working."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from feltmath.model.cards import Cards
from feltmath.model.game import Choice
from feltmath.model.strategies import OPTIMAL
from feltmath.reports.report import Report
from feltmath.returns.options import Amount
from feltmath.returns.pricer import pricer_for
from feltmath.rulefile.load import GameSource
from feltmath.solve.functions import StrategyFunction
from feltmath.tools.hand import study_hand
from feltmath.tools.hand.report import choice_in_words, hand_document, hand_record


@dataclass(frozen=True, kw_only=True)
class HandReport(Report):
    """Where the main wager stands with one hand. Values are expected net results, in initial wagers."""

    best: str | None  # None where no decision is left
    value: Fraction | None  # None where no main wager was asked for
    actions: Mapping[str, Fraction]


def hand(
    game: GameSource,
    cards: Cards,
    wager: Choice = None,
    paytable: Choice = None,
    *,
    upcard: Cards | None = None,
    board: Cards = (),
    bets: Iterable[Amount] | Amount = (),
    dealer: Cards = (),
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    meters: Mapping[Any, Amount] | Amount | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> HandReport:
    """Values each action with one hand, and settles the side bets that it decides.

    >>> hand("ultimate-texas-holdem", "Ah 7c", "main", board="7d Ks 2c").actions["raise 2x"]
    Fraction(178661, 178365)
    """
    pricer = pricer_for(
        game, threads, progress, wager=wager, paytable=paytable, strategy=strategy, stake=stake, meters=meters
    )
    sizes = list(map(str, bets)) if isinstance(bets, Iterable) and not isinstance(bets, str) else [str(bets)]
    study = study_hand(pricer, cards, upcard, board, sizes, dealer)
    best, value, actions = None, None, {}
    if standing := study.standing:
        actions = {action.name: own for action, own in standing.values.items()}
        actions |= {choice_in_words(standing.wager, each): each.value for each in standing.card_choices}
        best, value = hand_record(study)["best"], standing.value
    return HandReport(
        best=best,
        value=value,
        actions=actions,
        document=partial(hand_document, study),
        record=partial(hand_record, study),
    )
