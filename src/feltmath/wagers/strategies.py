"""Strategies other than the optimal one: lists of conditions, and a user's own function."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real

import numpy as np

from feltmath.counting.arrays import Hands, cards_in, relabelled
from feltmath.counting.showdown import STATES, Showdown
from feltmath.errors import OptionError, RuleError, quoted, unknown
from feltmath.rules.amounts import read_number, spell
from feltmath.rules.cards import ACE, RANKS, card_name, face_name
from feltmath.rules.model import AntePlay, PlayRule
from feltmath.rules.rankings import CATEGORY_SHIFT, MOST_CARDS, faces_in
from feltmath.rules.strategies import ALWAYS_PLAY, OPTIMAL
from feltmath.rules.thresholds import read_threshold
from feltmath.wagers.actions import Terms, action_of, candidate_actions
from feltmath.wagers.decisions import DEPENDS, Choices, Decisions, Strategy, deals_by_action
from feltmath.wagers.optimal import Optimal

MOST_SIZES = 100
HANDS_ASKED_AGAIN = 2000


@dataclass(frozen=True)
class ByRules:
    name: str
    lines: tuple[PlayRule, ...]

    def decide(self, showdown: Showdown, category: str, terms: Terms) -> Decisions:
        span, actions = showdown.span(category), candidate_actions(terms)
        cells = np.arange(span.start, span.stop)
        strengths, upcards = showdown.strengths[cells // showdown.width], cells % showdown.width + 2
        faces = strengths[:, None] >> np.arange(CATEGORY_SHIFT - 4, -1, -4) & 15
        faces = -np.sort(-np.where(faces == 1, ACE, faces).astype(int), axis=1)
        choices = np.zeros(len(cells), np.int8)
        for line in reversed(self.lines):  # so that the first line to fit has the last word
            fits = np.ones(len(cells), bool)
            if line.at_least:
                fits &= strengths >= line.at_least.strength
            if line.below:
                fits &= strengths < line.below.strength
            if line.holds_any:
                fits &= np.isin(faces, list(line.holds_any)).any(axis=1)
            if line.upcard:
                fits &= np.isin(upcards, list(line.upcard))
            if line.upcard_matches is not None:
                fits &= (faces == upcards[:, None]).any(axis=1) == line.upcard_matches
            if line.upcard_below_card:
                fits &= upcards < faces[:, min(line.upcard_below_card, MOST_CARDS) - 1]
            choices[fits] = {"fold": 0, "min": 1, "max": len(actions) - 1}[line.action]
        return Decisions(actions, choices, deals_by_action(showdown, showdown.cells[:, span], choices, len(actions)))


class _NeedsCards(BaseException):
    """Stops a strategy function that looks past the ranks, so that it can be asked about each suit class."""


@dataclass(frozen=True)
class Situation:
    """What a strategy function sees."""

    category: str
    ranks: str  # of the cards that play, the weightiest first
    upcard_rank: str | None
    min_play: Fraction
    max_play: Fraction
    _hand: int | None = None
    _upcard: int = 0

    @property
    def cards(self) -> tuple[str, ...]:
        """The whole hand. Reading it, or `upcard`, makes pricing slower: every suit class is then asked about."""
        if self._hand is None:
            raise _NeedsCards
        return tuple(map(card_name, cards_in(self._hand)))

    @property
    def upcard(self) -> str | None:
        if self._hand is None and self.upcard_rank:
            raise _NeedsCards
        return card_name(cards_in(self._upcard)[0]) if self._upcard else None


StrategyFunction = Callable[[Situation], object]


@dataclass(frozen=True)
class ByFunction:
    name: str
    function: StrategyFunction

    def decide(self, showdown: Showdown, category: str, terms: Terms) -> Decisions:
        span, sizes = showdown.span(category), {Fraction(0): 0}
        ranks = ["".join(map(face_name, faces_in(strength))) for strength in showdown.strengths.tolist()]

        def ask(cell: int, hand: int | None = None, upcard: int = 0) -> int:
            place, upcard_rank = divmod(cell, showdown.width)
            shown = RANKS[upcard_rank] if showdown.upcard else None
            try:
                size = self._size(
                    Situation(category, ranks[place], shown, terms.min_play, terms.max_play, hand, upcard)
                )
            except _NeedsCards:
                return DEPENDS
            if len(sizes) > MOST_SIZES:
                raise OptionError(f"strategy {self.name!r} uses more than {MOST_SIZES} Play sizes")
            return sizes.setdefault(size, len(sizes))

        def choose(hands: Hands, upcards: Hands) -> Choices:
            cells = showdown.cells_of(hands, upcards)
            return np.fromiter(map(ask, map(int, cells), map(int, hands), map(int, upcards)), np.int8, len(hands))

        occurs = showdown.cells[STATES]
        choices = np.array([ask(cell) if occurs[cell] else 0 for cell in range(span.start, span.stop)], np.int8)
        rest = None
        if (choices == DEPENDS).any():
            seen = showdown.situations(np.flatnonzero(choices == DEPENDS) + span.start)
            rest = seen.weights, showdown.outcomes(seen.hands, seen.upcards), choose(seen.hands, seen.upcards)
            some = np.random.default_rng(0).permutation(len(seen.hands))[:HANDS_ASKED_AGAIN]
            for order in ([1, 2, 3, 0], [2, 3, 0, 1], [3, 0, 1, 2], [0, 1, 3, 2]):
                if (
                    choose(relabelled(seen.hands[some], order), relabelled(seen.upcards[some], order)) != rest[2][some]
                ).any():
                    raise OptionError(
                        f"strategy {self.name!r} must treat the four suits alike, and answer the same each time"
                    )
        actions = [action_of(terms, size) for size in sizes]
        return Decisions(
            actions, choices, deals_by_action(showdown, showdown.cells[:, span], choices, len(actions), rest), choose
        )

    def _size(self, seen: Situation) -> Fraction:
        answer = self.function(seen)
        if isinstance(answer, bool | np.bool_):
            return seen.max_play if answer else Fraction(0)
        if answer is seen.max_play or answer is seen.min_play:
            assert isinstance(answer, Fraction)
            return answer
        if isinstance(answer, Real) and (answer == 0 or seen.min_play <= answer <= seen.max_play):
            return read_number(answer)
        raise OptionError(
            f"strategy {self.name!r} answered {quoted(answer)} for {seen.category} {seen.ranks}; expected True, False, "
            f"0 to fold, or a Play size from {spell(seen.min_play)} to {spell(seen.max_play)}"
        )


def usable_strategies(wager: AntePlay) -> list[str]:
    """The rule file's strategies, less those that need an upcard when the dealer shows none."""
    return [name for name, lines in wager.strategies.items() if wager.upcard or not any(r.needs_upcard for r in lines)]


def strategy_for(wager: AntePlay, strategy: str | StrategyFunction) -> Strategy:
    if callable(strategy):
        return ByFunction(getattr(strategy, "__name__", "function"), strategy)
    if not isinstance(strategy, str):
        raise OptionError(f"a strategy is a name, a hand or a function, not {quoted(strategy)}")
    if strategy in wager.strategies:
        if strategy not in usable_strategies(wager):
            raise OptionError(f"strategy {strategy!r} looks at the upcard, and the dealer shows none")
        return ByRules(strategy, wager.strategies[strategy])
    if strategy.lower() == OPTIMAL:
        return Optimal()
    if strategy.lower() == ALWAYS_PLAY:
        return ByRules(ALWAYS_PLAY, (PlayRule(),))
    try:
        return ByRules(strategy, (PlayRule(at_least=read_threshold(strategy, wager.ranking, wager.cards)),))
    except RuleError as error:
        raise OptionError(
            f"{unknown('strategy', strategy, [OPTIMAL, ALWAYS_PLAY, *wager.strategies])}; {error}"
        ) from None
