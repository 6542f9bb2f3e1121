"""Strategies that are lists of conditions, and the choice of a strategy by its name."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import faces_of
from feltmath.counting.board_situations import BoardSituations
from feltmath.errors import OptionError, RuleError, quoted, unknown
from feltmath.model.bets import Action, History, staked_in
from feltmath.model.cards import DEUCE
from feltmath.model.game import Wager
from feltmath.model.house_ways import HOUSE_WAY
from feltmath.model.moves import Split
from feltmath.model.rankings import squashed
from feltmath.model.strategies import ALWAYS_PLAY, LARGEST, OPTIMAL, SMALLEST, PlayRule
from feltmath.model.thresholds import read_threshold
from feltmath.solve.decisions import ByHouseWay, Decision, DecisionPoint, Optimal, Seen, Stated, Strategy
from feltmath.solve.features import cards_among, straights_open, suits_held, without_wild_cards
from feltmath.solve.functions import ByFunction, StrategyFunction


@dataclass(frozen=True)
class ByRules(Stated):
    """A strategy that is a list of lines. The first line that fits a situation decides it."""

    name: str
    lines: tuple[PlayRule, ...]
    reads_cards = False

    def decide(self, seen: Seen, point: DecisionPoint) -> Decision:
        actions, history = point.actions, point.history
        choices = np.zeros(len(seen.strengths), np.int16)  # a hand that fits no line stakes nothing
        for line in reversed(self.lines):  # so that the first line to fit has the last word
            if _applies(line, history):
                fits = _fits_ranks(line, seen) & _fits_cards(line, seen, point.wager, len(history))
                choices[fits] = _action_index(line, actions)
        return Decision(actions, choices)


def _applies(line: PlayRule, history: History) -> bool:
    if line.street not in (None, len(history) + 1):
        return False
    return line.staked_at_least is None or staked_in(history) >= line.staked_at_least


def _action_index(line: PlayRule, actions: tuple[Action, ...]) -> int:
    """Finds a line's action among a street's, which are declining first and then the sizes, rising."""
    if isinstance(line.action, str):
        by_name = {actions[0].name: 0, SMALLEST: 1, LARGEST: len(actions) - 1}
        return by_name[line.action]
    return [action.size for action in actions].index(line.action)


def _fits_ranks(line: PlayRule, situations: Seen) -> NDArray[np.bool_]:
    """Tests the conditions that need only the hand's strength and the upcard's rank."""
    fits = np.ones(len(situations.strengths), bool)
    if line.at_least:
        fits &= situations.strengths >= line.at_least.strength
    if line.below:
        fits &= situations.strengths < line.below.strength
    if not (line.holds_any or line.needs_upcard):
        return fits
    faces = np.sort(faces_of(situations.strengths), axis=1)[:, ::-1]  # by [situation, card], highest first
    if line.holds_any:
        fits &= np.isin(faces, list(line.holds_any)).any(axis=1)
    if situations.upcard_ranks is None:
        return fits
    upcards = situations.upcard_ranks + DEUCE
    if line.upcard:
        fits &= np.isin(upcards, list(line.upcard))
    if line.upcard_matches is not None:
        fits &= (faces == upcards[:, None]).any(axis=1) == line.upcard_matches
    if line.upcard_below_card:
        fits &= upcards < faces[:, line.upcard_below_card - 1]
    return fits


def _fits_cards(line: PlayRule, situations: Seen, wager: Wager, street: int) -> NDArray[np.bool_]:
    """Tests the conditions that need the very cards."""
    fits = np.ones(len(situations.strengths), bool)
    if isinstance(situations, BoardSituations) and line.improves is not None:
        fits &= situations.improves == line.improves
    if isinstance(situations, BoardSituations) and line.outs_at_most is not None:
        fits &= situations.outs <= line.outs_at_most
    if not (line.holds or line.straights or line.suited is not None):
        return fits
    assert situations.hands is not None, "the rule file allows these conditions only where the cards are counted apart"
    for faces, cards in line.holds:
        fits &= cards_among(situations.hands, faces) >= cards
    if line.suited is not None:
        fits &= (suits_held(without_wild_cards(situations.hands, wager.deck)) <= 1) == line.suited
    if line.straights:
        to_come = wager.hand.cards - wager.hand.cards_seen(street)
        fits &= straights_open(situations.hands, wager.hand, to_come) >= line.straights
    return fits


def usable_strategies(wager: Wager) -> list[str]:
    """Lists the rule file's strategies, less those that need one upcard when the dealer shows none or several."""
    if isinstance(wager.move, Split):
        return [
            name for name, lines in wager.move.strategies.items() if name == HOUSE_WAY or lines != wager.move.house_way
        ]
    if wager.upcards == 1:
        return list(wager.strategies)
    return [name for name, lines in wager.strategies.items() if not any(line.needs_upcard for line in lines)]


def strategy_for(wager: Wager, strategy: str | StrategyFunction) -> Strategy:
    """Makes a strategy from a function, from its name, or from the weakest hand that it plays."""
    if wager.move:
        return _way_to_choose_cards(wager, strategy)
    if wager.lines and str(strategy).lower() not in (OPTIMAL, ALWAYS_PLAY):
        raise OptionError(f"with several hands, a strategy can only be {OPTIMAL} or {ALWAYS_PLAY}")
    if callable(strategy):
        return ByFunction(getattr(strategy, "__name__", "function"), strategy)
    if not isinstance(strategy, str):
        raise OptionError(f"a strategy is a name, a hand or a function, not {quoted(strategy)}")
    if strategy in wager.strategies:
        if strategy not in usable_strategies(wager):
            shown = wager.upcards if wager.upcards else "none"
            raise OptionError(f"strategy {strategy!r} looks at the upcard, and the dealer shows {shown}")
        return ByRules(strategy, wager.strategies[strategy])
    if strategy.lower() == OPTIMAL:
        return Optimal()
    if strategy.lower() == ALWAYS_PLAY:
        return ByRules(ALWAYS_PLAY, (PlayRule(),))
    try:
        threshold = read_threshold(strategy, wager.hand.ranking, wager.hand.cards)
    except RuleError as error:
        names = [OPTIMAL, ALWAYS_PLAY, *wager.strategies]
        raise OptionError(f"{unknown('strategy', strategy, names)}; {error}") from None
    return ByRules(strategy, (PlayRule(at_least=threshold),))


def _way_to_choose_cards(wager: Wager, strategy: object) -> Strategy:
    known: dict[str, Strategy] = {OPTIMAL: Optimal()}
    if isinstance(wager.move, Split):
        known |= {name: ByHouseWay(name, lines) for name, lines in wager.move.strategies.items()}
    alike = [name for name in known if name == strategy] or [
        name for name in known if squashed(name) == squashed(str(strategy))
    ]
    if not alike:
        raise OptionError(unknown("strategy", getattr(strategy, "__name__", strategy), known))
    return known[alike[0]]
