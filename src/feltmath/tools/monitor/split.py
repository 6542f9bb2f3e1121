"""Splits a replayed log's return into the house edge, the players' choices and luck. It is in floating point."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import exp, fsum, sqrt

import numpy as np

from feltmath.counting.arrays import Counts, from_packed
from feltmath.model.moves import CHOSEN
from feltmath.model.strategies import OPTIMAL
from feltmath.returns.tables import ReturnTable
from feltmath.solve.solution import Solution
from feltmath.tools.logs.seating import numbered
from feltmath.tools.monitor.findings import Split
from feltmath.tools.monitor.regret import Costs, costs_of_cards_chosen, costs_of_choices
from feltmath.tools.monitor.settling import Case, Playable, RoundSettler
from feltmath.tools.monitor.significance import tidied

DECIMAL_PLACES = 12  # beyond these, a part is only floating-point error


class ReturnSplitter:
    """Adds up, for one table, what the rounds netted and what the players' choices cost."""

    def __init__(self, settler: RoundSettler, shows_what_was_seen: bool) -> None:
        self.settler = settler
        self.pricer = settler.pay_checker.pricer.playing(OPTIMAL)
        self.weighs_choices = shows_what_was_seen or not settler.wager.streets
        self.choices_are_the_least = False
        self.sums: Counter[str] = Counter()

    @cached_property
    def table(self) -> ReturnTable:
        return self.pricer.without_cap_study(self.settler.wager, self.settler.paytable)

    @cached_property
    def _optimal(self) -> Solution:
        return self.pricer.solution(self.settler.paytable)

    def add(self, batch: Playable) -> None:
        """Adds a batch that the settler has just settled."""
        case_results = self.settler.case_results
        cases, case_indexes = batch.cases(self.settler.round_classifier)
        nets = np.array([float(each.price.net) if each.price else 0.0 for each in case_results])[case_indexes]
        is_settled = np.array([bool(each.price) for each in case_results])[case_indexes]
        costs = self._costs(batch, case_indexes) if self.settler.wager.streets else self._forfeits(cases)[case_indexes]
        by_deal = np.bincount(batch.deals, weights=nets + costs)
        seats = np.bincount(batch.deals, weights=is_settled)
        parts = {
            "nets": nets,
            "costs": costs,
            "squares": by_deal**2,
            "products": by_deal * seats,
            "squared seats": seats**2,
        }
        self.sums.update({name: fsum(values.tolist()) for name, values in parts.items()})

    def _costs(self, batch: Playable, case_indexes: Counts) -> Costs:
        """Gives what each round's choices cost: the least, where it may have been bet in several ways."""
        case_results = self.settler.case_results
        costs = np.zeros(len(case_indexes))
        readings = np.array([len(each.histories) for each in case_results])[case_indexes]
        if readings.max() > 1:
            self.choices_are_the_least = True
        if not self.weighs_choices:
            return costs
        deck = self.settler.wager.deck
        seen = {pile: from_packed(cards, deck) for pile, cards in batch.cards.items() if pile.seen_from is not None}
        if card_choices := self._optimal.card_choices():
            return costs_of_cards_chosen(card_choices, seen, from_packed(batch.cards[CHOSEN], deck)) * (readings > 0)
        for reading in range(readings.max()):
            rounds = np.flatnonzero(readings > reading)
            histories, by_case = numbered(
                [each.histories[reading] if reading < len(each.histories) else () for each in case_results]
            )
            dealt = {pile: cards[rounds] for pile, cards in seen.items()}
            own = costs_of_choices(self._optimal, dealt, histories, by_case[case_indexes[rounds]])
            costs[rounds] = own if reading == 0 else np.minimum(costs[rounds], own)
        return costs

    def _forfeits(self, cases: Sequence[Case]) -> Costs:
        """Gives, for each case, what a side bet would have won had the player not folded."""
        settler = self.settler
        costs = np.zeros(len(cases))
        for index, (case, result) in enumerate(zip(cases, settler.case_results, strict=True)):
            if result.price and result.price.played.folded:
                costs[index] = settler.price(case.card_result, ()).net - result.price.net
                if case.unknown & settler.piles:
                    self.weighs_choices = False
        return costs

    def _squares_about(self, mean: float) -> float:
        """Sums, over deals, the square of how far the seats' total lies from `mean` for each seat."""
        sums = self.sums
        return max(sums["squares"] - 2 * mean * sums["products"] + mean**2 * sums["squared seats"], 0)

    def _chance_of_such_luck(self, luck: float, edge: float) -> float:
        """Whatever their strategy, players who see only what the rules show have luck of 0 on average.

        A sum passes z times the root of its terms' squares with a chance of at most exp(-z² / 2), if each term is as
        likely to be below 0 as above. Rare large wins, which make the terms lopsided, add more to the root than to z.
        """
        total = luck * self.settler.book.rounds
        squares = self._squares_about(edge)
        return exp(-(total**2) / squares / 2) if total > 0 and squares else 1.0

    def split(self, alarm: float) -> Split:
        """`alarm` is the chance below which luck is too good to be true."""
        book, wager = self.settler.book, self.settler.wager
        sums = self.sums
        # Where even the best play forfeits some wins, the edge already holds part of what the folds cost.
        weighs_choices = self.weighs_choices and (bool(wager.streets) or self.table.strategy is None)
        edge = float(self.table.long_run - 1)
        choices = -sums["costs"] / book.rounds if weighs_choices else 0.0
        due = float(book.return_due - 1)
        caps = due - sums["nets"] / book.rounds if wager.rests_on_the_stake(self.settler.paytable) else 0.0
        mean = (sums["nets"] + sums["costs"]) / book.rounds
        luck = due - caps - edge - choices
        return Split(
            house_edge=_rounded(edge),
            choices=_rounded(choices) if weighs_choices else None,
            luck=_rounded(luck),
            caps=_rounded(caps),
            mispayment=_rounded(float(book.observed_return - book.return_due)),
            luck_standard_error=tidied(sqrt(self._squares_about(mean)) / book.rounds),
            is_too_lucky=self._chance_of_such_luck(luck, edge) < alarm,
            choices_are_the_least=self.choices_are_the_least,
        )


def _rounded(part: float) -> float:
    return round(part, DECIMAL_PLACES) + 0.0  # adding 0 turns -0 into 0
