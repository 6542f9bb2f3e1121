"""A user's own strategy function, and what it is shown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from numbers import Real

import numpy as np

from feltmath.counting.arrays import Counts, Hands, cards_in, with_suits_permuted
from feltmath.counting.board_situations import BoardSituations
from feltmath.errors import OptionError, quoted
from feltmath.model.amounts import read_number, spell
from feltmath.model.cards import RANK_NAMES, card_name, face_name
from feltmath.model.rankings import faces_in
from feltmath.recent import Recent
from feltmath.solve.decisions import DEPENDS, Choices, Decision, DecisionPoint, Seen, Stated
from feltmath.solve.paying import ZERO

MAX_SIZES = 100
MAX_CALLERS_KEPT = 64

# To catch a function that favours a suit, a sample of hands is asked about again under these suit permutations.
MIN_ASKED_AGAIN = 50
MAX_ASKED_AGAIN = 2000
ASK_AGAIN_ONE_IN = 8
OTHER_SUITS = ([1, 2, 3, 0], [2, 3, 0, 1], [3, 0, 1, 2], [0, 1, 3, 2])


class _NeedsCards(BaseException):
    """Stops a strategy function that looks past the ranks, so that it can be asked about each suit class."""


@dataclass(frozen=True)
class Situation:
    """What a strategy function sees."""

    category: str
    ranks: str  # of the cards that play, the most significant first
    upcard_rank: str | None
    min_play: Fraction
    max_play: Fraction
    _hand: int | None = None
    _upcard: int = 0
    _hole: int = 0
    bets: tuple[Fraction, ...] = field(default=(), kw_only=True)  # on each earlier street

    @property
    def street(self) -> int:
        return len(self.bets) + 1

    @property
    def cards(self) -> tuple[str, ...]:
        """Gives the hand so far, with any board.

        Reading it, or `upcard`, is slower, because every suit class is then asked about.
        """
        if self._hand is None:
            raise _NeedsCards
        return tuple(map(card_name, cards_in(self._hand)))

    @property
    def hole(self) -> tuple[str, ...] | None:
        """Gives those of `cards` that are the player's own, on a shared board. In other games it gives None."""
        if self._hand is None:
            raise _NeedsCards
        return tuple(map(card_name, cards_in(self._hole))) if self._hole else None

    @property
    def upcard(self) -> str | None:
        """Gives the dealer's upcard, or None unless the dealer shows just one card."""
        return self.upcards[0] if self.upcard_rank else None

    @property
    def upcards(self) -> tuple[str, ...]:
        if self._hand is None:
            raise _NeedsCards
        return tuple(map(card_name, cards_in(self._upcard)))


StrategyFunction = Callable[[Situation], object]


@dataclass(frozen=True)
class ByFunction(Stated):
    """A strategy that a Python function states."""

    name: str
    function: StrategyFunction
    # A shared board is asked about a part at a time, and the parts have many hands in common.
    _callers: "Recent[_FunctionCaller]" = field(default_factory=lambda: Recent(MAX_CALLERS_KEPT), compare=False)
    reads_cards = True

    def decide(self, seen: Seen, point: DecisionPoint) -> Decision:
        return self._callers.get(point, lambda: _FunctionCaller(self, point)).decision(seen)


@lru_cache(maxsize=8192)
def _ranks_in(strength: int) -> str:
    return "".join(map(face_name, faces_in(strength)))


_Ranks = tuple[int, str | None]  # a strength, and the upcard's rank


def _ranks_of(situations: Seen, indexes: Counts) -> Iterator[_Ranks]:
    ranks = situations.upcard_ranks
    shown = [None] * len(indexes) if ranks is None else [RANK_NAMES[rank] for rank in ranks[indexes].tolist()]
    return zip(situations.strengths[indexes].tolist(), shown, strict=True)


class _FunctionCaller:
    """Calls a function at one point in the betting: by ranks first, and by the very cards only where it reads them."""

    def __init__(self, strategy: ByFunction, point: DecisionPoint) -> None:
        self.strategy = strategy
        self.ranking = point.wager.hand.ranking
        self.street = point.wager.streets[len(point.history)]
        self.bets = tuple(action.size for action in point.history)
        self.least, self.most = point.least, point.most
        # Each size has the index of its action. Where any size between two limits is allowed, they are added as met.
        sizes = [ZERO] if self.street.up_to else [ZERO, *self.street.sizes]
        self.sizes = {size: index for index, size in enumerate(sizes)}
        self._by_ranks: dict[_Ranks, int] = {}

    def decision(self, situations: Seen) -> Decision:
        occurs = np.flatnonzero(situations.occurs)
        # Situations with the same strength and upcard rank get the same code, and only one of them is asked about.
        codes = situations.strengths[occurs].astype(np.int64) * len(RANK_NAMES)
        if situations.upcard_ranks is not None:
            codes += situations.upcard_ranks[occurs]
        _, examples, example_of = np.unique(codes, return_index=True, return_inverse=True)
        answers = np.fromiter(map(self._ask_by_ranks, _ranks_of(situations, occurs[examples])), np.int16)
        choices = np.zeros(len(situations.strengths), np.int16)
        choices[occurs] = answers[example_of]
        undecided = np.flatnonzero(choices == DEPENDS)
        if len(undecided) and situations.hands is not None:
            choices[undecided] = self._ask_by_cards(situations, undecided, situations.hands[undecided])
        return Decision(tuple(map(self.street.action, self.sizes)), choices)

    def _ask_by_ranks(self, ranks: _Ranks) -> int:
        if ranks not in self._by_ranks:
            self._by_ranks[ranks] = self._ask(ranks)
        return self._by_ranks[ranks]

    def _ask_by_cards(self, situations: Seen, indexes: Counts, hands: Hands) -> Choices:
        if isinstance(situations, BoardSituations) and not situations.tells_suits_apart:
            message = "reads the cards with the whole board out, where there are too many hands to ask about"
            raise OptionError(f"strategy {self.strategy.name!r} {message}; there, go by category and ranks")
        no_cards = np.zeros_like(hands)
        upcards = no_cards if situations.upcards is None else situations.upcards[indexes]
        holes = situations.holes[indexes] if isinstance(situations, BoardSituations) else no_cards
        cards = [hands, upcards, holes]

        def answers(indexes: Counts, cards: list[Hands]) -> Choices:
            columns = [each.tolist() for each in cards]
            return np.fromiter(map(self._ask, _ranks_of(situations, indexes), *columns), np.int16)

        choices = answers(indexes, cards)
        sample_size = min(MIN_ASKED_AGAIN + len(indexes) // ASK_AGAIN_ONE_IN, MAX_ASKED_AGAIN)
        sample = np.random.default_rng(0).permutation(len(indexes))[:sample_size]
        for permutation in OTHER_SUITS if self.ranking.deck.treats_suits_alike else ():
            permuted = [with_suits_permuted(each[sample], permutation) for each in cards]
            if not np.array_equal(answers(indexes[sample], permuted), choices[sample]):
                message = "must treat the four suits alike, and answer the same each time"
                raise OptionError(f"strategy {self.strategy.name!r} {message}")
        return choices

    def _ask(self, by_ranks: _Ranks, hand: int | None = None, upcard: int = 0, hole: int = 0) -> int:
        """Gives the index of the function's action, or DEPENDS if it reads cards that it was not given."""
        strength, upcard_rank = by_ranks
        category, ranks = self.ranking.category_of(strength), _ranks_in(strength)
        seen = Situation(category, ranks, upcard_rank, self.least, self.most, hand, upcard, hole, bets=self.bets)
        try:
            size = self._size(seen, self.strategy.function(seen))
        except _NeedsCards:
            return DEPENDS
        if len(self.sizes) > MAX_SIZES:
            raise OptionError(f"strategy {self.strategy.name!r} uses more than {MAX_SIZES} sizes of bet")
        return self.sizes.setdefault(size, len(self.sizes))

    def _size(self, seen: Situation, answer: object) -> Fraction:
        """Turns the function's answer into the size of a bet."""
        if isinstance(answer, bool | np.bool_):
            return self.most if answer else ZERO
        # A function often hands back a limit that it was shown, which needs no checking.
        if answer is self.most:
            return self.most
        if answer is self.least:
            return self.least
        if isinstance(answer, Real) and (answer == 0 or self.least <= answer <= self.most):
            size = read_number(answer)
            if self.street.up_to or size in (0, *self.street.sizes):
                return size
        if self.street.up_to:
            sizes = f"from {spell(self.least)} to {spell(self.most)}"
        else:
            sizes = "of " + " or ".join(map(spell, self.street.sizes))
        raise OptionError(
            f"strategy {self.strategy.name!r} answered {quoted(answer)} for {seen.category} {seen.ranks}; expected "
            f"True, False, 0 to {self.street.decline.name}, or a size {sizes}"
        )
