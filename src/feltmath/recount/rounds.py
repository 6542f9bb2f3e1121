"""What the cards of many rounds mean: for a wager's bets, and for how much the player may stake."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from feltmath.model.bets import PUSHES, History, has_folded
from feltmath.model.conditions import SHOWDOWNS, TIE, Showdown
from feltmath.model.game import Wager
from feltmath.model.moves import Split
from feltmath.model.schedules import PAYTABLE
from feltmath.recount.deck import Hands
from feltmath.recount.moves import after_any_draw, split_showdowns
from feltmath.recount.paying import Round
from feltmath.recount.rankings import qualifying_strength
from feltmath.recount.row_finders import (
    Cards,
    NamedRowFinder,
    RankedRowFinder,
    hands_in,
    qualifier_of,
    rounds_in,
    row_finder_for,
)
from feltmath.recount.showdown import best_strengths, has_result

Limits = Mapping[str, Fraction]  # the most that a hand may stake, by the role of the schedule that says so


class RoundClassifier:
    """Gives each round its card result: one number for the rows that the hand takes and for the showdown."""

    def __init__(self, wager: Wager, paytable: str) -> None:
        self.wager = wager
        self.paytable = paytable
        self.row_finder = row_finder_for(wager, paytable)
        self._showdowns: Sequence[Showdown | None] = SHOWDOWNS if wager.dealer else [None]
        self.card_result_count = len(self.row_finder.possible_rows) * len(self._showdowns)
        self.is_by_name = isinstance(self.row_finder, NamedRowFinder)
        # Of the named hands that a deal fits, it is paid the one worth most, and money is worth less at a larger stake.
        self.rows_rest_on_the_stake = bool(wager.paytables[paytable].rows.named and wager.pays_in_money(paytable))

    def card_results(self, cards: Cards) -> NDArray[np.int64]:
        """Where the player chooses cards, `cards` must have the choice too."""
        card_results = self.row_finder.indexes(after_any_draw(self.wager, cards)).astype(np.int64) * len(
            self._showdowns
        )
        if isinstance(self.wager.move, Split):
            card_results += split_showdowns(self.wager, self.wager.move, cards)
        elif dealer := self.wager.dealer:
            card_results += showdowns(self.wager, hands_in(cards, self.wager.hand), hands_in(cards, dealer))
        return card_results

    def card_results_at(
        self, stakes: Sequence[Fraction | None], stake_indexes: NDArray[np.int64], cards: Cards
    ) -> NDArray[np.int64]:
        """Gives the card results with each round at its own stake, which `stake_indexes` picks from `stakes`."""
        row_finders = [row_finder_for(self.wager.at_stake(stake), self.paytable) for stake in stakes]
        card_results = self.card_results(cards)
        for other in set(row_finders) - {self.row_finder}:
            is_its_own = np.array([row_finder is other for row_finder in row_finders])[stake_indexes]
            as_ours = np.array([self.row_finder.possible_rows.index(hand_rows) for hand_rows in other.possible_rows])
            its_rows = as_ours[other.indexes(after_any_draw(self.wager, cards))]
            its_results = its_rows * len(self._showdowns) + card_results % len(self._showdowns)
            card_results = np.where(is_its_own, its_results, card_results)
        return card_results

    def round(self, card_result: int, history: History) -> Round:
        rows_index, showdown_index = divmod(card_result, len(self._showdowns))
        return Round(
            self.row_finder.possible_rows[rows_index].rows,
            tuple(action.size for action in history),
            has_folded(history),
            self._showdowns[showdown_index],
            self.row_finder.possible_rows[rows_index].lines,
        )

    def hand_words(self, card_result: int) -> str:
        hand_rows = self.row_finder.possible_rows[card_result // len(self._showdowns)]
        if not self.is_by_name:
            return hand_rows.category
        return hand_rows.rows[PAYTABLE] or "no row fits"

    def ending_words(self, played: Round) -> str:
        """Says how a round ended. The words are empty where the hand says it all."""
        if played.folded and (self.wager.streets or self.wager.follows_the_main_wager):
            return "fold"
        if not played.showdown:
            return ""
        result = result_word(self.wager, str(played.showdown.result))
        if played.showdown.dealer_qualifies:
            return result
        if isinstance(self.wager.move, Split):
            return self.wager.move.push_words
        if self.wager.compares_when_missed:
            return f"{result}, dealer does not qualify"
        return "dealer does not qualify"


def result_word(wager: Wager, result: str) -> str:
    """A tie is called a push only where it returns every bet."""
    ties_push = all(bet.is_bonus or bet.settlement.tie == PUSHES for bet in wager.bets)
    return "push" if result == TIE and ties_push else result


def showdowns(wager: Wager, players: Hands, dealers: Hands) -> NDArray[np.uint8]:
    """Gives each round's index in SHOWDOWNS."""
    assert wager.dealer
    ranking = wager.hand.ranking
    player = best_strengths(ranking, wager.hand.cards, players)
    dealer = best_strengths(ranking, wager.dealer.cards, dealers)
    dealer_qualifies = dealer >= qualifying_strength(ranking, qualifier_of(wager))
    indexes = np.zeros(len(players), np.uint8)
    for index, showdown in enumerate(SHOWDOWNS):
        is_this_one = (dealer_qualifies == showdown.dealer_qualifies) & has_result(player, dealer, showdown.result)
        indexes += is_this_one * np.uint8(index)  # far quicker than assigning through the mask
    return indexes


class BettingLimits:
    """How much each hand may stake. That is the same for all, unless the main wager lets a better hand stake more."""

    def __init__(self, main: Wager | None) -> None:
        self._row_finder = None
        self.possible_limits: list[Limits] = [{}]
        if main and main.limits:
            self._row_finder = RankedRowFinder(main.hand, {role: each.rows for role, each in main.limits.items()})
            self.possible_limits = [
                {role: main.limits[role].values[str(row)] for role, row in hand_rows.rows.items()}
                for hand_rows in self._row_finder.possible_rows
            ]

    def indexes(self, cards: Cards) -> NDArray[np.int64]:
        """Gives the index in `possible_limits` of each round's limits."""
        if self._row_finder:
            return self._row_finder.indexes(cards).astype(np.int64)
        return np.zeros(rounds_in(cards), np.int64)


def ways_to_bet(main: Wager | None, limits: Limits, history: History = ()) -> Iterator[History]:
    """Yields every history. Each street tries its limit and every listed size, the largest first, and then declines."""
    if main is None or main.is_over(history):
        yield history
        return
    street = main.streets[len(history)]
    sizes = {Fraction(0), *street.sizes}
    if street.up_to:
        sizes.add(limits[street.up_to])
    for size in sorted(sizes, reverse=True):
        yield from ways_to_bet(main, limits, (*history, street.action(size)))
