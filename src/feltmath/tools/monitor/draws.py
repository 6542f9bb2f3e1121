"""Tests whether the cards drawn in draw poker were a fair sample of those not dealt.

The hold is chosen before the draw, so each round's chances are known, whatever the player's strategy.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import from_packed
from feltmath.counting.own_rows import classifier_for
from feltmath.model.moves import CHOSEN
from feltmath.model.schedules import PAYTABLE
from feltmath.recount.deck import BITS_BY_NUMBER, sizes_of
from feltmath.recount.moves import after_any_draw
from feltmath.recount.row_finders import Cards
from feltmath.returns.pricer import Pricer
from feltmath.tools.monitor.shuffle import CATEGORIES, ShuffleStatistic, groups_in
from feltmath.tools.monitor.significance import Count

CARDS_DRAWN, FINAL_HANDS = "the cards drawn", "the final hands, given each hold"
ROUNDS_AT_ONCE = 4096
NO_ROW = "a hand that does not pay"


class DrawCounts:
    """What was drawn, and the rows of the first paytable that it made, beside what the holds led one to expect."""

    def __init__(self, pricer: Pricer) -> None:
        main = pricer.game.main
        assert main
        self._main, paytable = main, next(iter(main.paytables))
        self._choices = pricer.solution(paytable).card_choices()
        self._classifier = classifier_for(main.hand, ((PAYTABLE, main.paytables[paytable].rows),))
        # By family and position, and then by name: the observed, the expected, and the most that there could be.
        self._sums: defaultdict[tuple[str, str], defaultdict[str, NDArray[np.float64]]] = defaultdict(
            lambda: defaultdict(lambda: np.zeros(3))
        )

    def add(self, cards: Cards) -> None:
        self._add_cards(cards)
        for start in range(0, len(cards[CHOSEN]), ROUNDS_AT_ONCE):
            self._add_rows({pile: hands[start : start + ROUNDS_AT_ONCE] for pile, hands in cards.items()})

    def _add_cards(self, cards: Cards) -> None:
        main = self._main
        (pile,) = main.hand.piles
        drawn = after_any_draw(main, cards)[pile] & ~cards[CHOSEN]
        draws = sizes_of(drawn).astype(np.int64)
        for family, groups in groups_in(main.deck).items():
            for name, group in groups.items():
                bits = BITS_BY_NUMBER[group].sum()
                left = sizes_of(bits & ~cards[pile]).astype(np.int64)
                expected = int(draws @ left) / (main.deck.size - pile.cards)
                most = np.minimum(draws, left).sum()
                self._sums[family, CARDS_DRAWN][name] += sizes_of(drawn & bits).sum(), expected, most

    def _add_rows(self, cards: Cards) -> None:
        assert self._choices
        main = self._main
        (pile,) = main.hand.piles
        dealt, held, final = (
            from_packed(each, main.deck) for each in (cards[pile], cards[CHOSEN], after_any_draw(main, cards)[pile])
        )
        values = self._choices.values({pile: dealt})
        by_ending = values.find_counts()[values.cards == held[:, np.newaxis]]
        classes, made = self._classifier.classes_of(final)
        rows_made = np.array([each.row(PAYTABLE) or NO_ROW for each in classes])[made]
        rows_of_endings = np.array([each.hand.row(PAYTABLE) or NO_ROW for each in values.endings])
        for row in dict.fromkeys(rows_of_endings.tolist()):
            deals = by_ending[:, rows_of_endings == row].sum(axis=1)
            is_in_doubt = (deals > 0) & (deals < values.deals)
            observed, expected = (rows_made[is_in_doubt] == row).sum(), deals[is_in_doubt].sum() / values.deals
            self._sums[CATEGORIES, FINAL_HANDS][row] += observed, expected, is_in_doubt.sum()

    def statistics(self) -> Iterator[ShuffleStatistic]:
        for (family, position), by_name in self._sums.items():
            if counts := {name: Count(*sums.tolist()) for name, sums in by_name.items() if sums.any()}:
                yield ShuffleStatistic(family, position, counts)
