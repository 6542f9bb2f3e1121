"""Settles a log's rounds again under one table, from their cards. It needs no statistics and no strategy."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from feltmath.counting.arrays import Counts
from feltmath.model.bets import History, has_folded
from feltmath.model.deal import Pile
from feltmath.recount.rounds import RoundClassifier
from feltmath.recount.row_finders import Cards, checking
from feltmath.tools.labels.columns import PAY, STAKE
from feltmath.tools.logs.amounts import in_money
from feltmath.tools.logs.betting import LoggedBets, bets_column
from feltmath.tools.logs.reader import LINE
from feltmath.tools.logs.seating import numbered, numbered_together
from feltmath.tools.monitor.book import Mispaid
from feltmath.tools.monitor.choosing import CandidateTable
from feltmath.tools.monitor.findings import Impossible
from feltmath.tools.monitor.logged_cards import WORDS, Flags, LoggedCards
from feltmath.tools.monitor.pay_checker import PayChecker, Price

PRICES_KEPT = 20_000
# What a round counts against a table that cannot settle it, where a wrong pay counts 1. The log may only lack a
# column that the right table needs, and any other table then fits far worse.
DOUBT = 0.25


class Case(NamedTuple):
    """Rounds that are alike in all that their pay rests on."""

    card_result: int
    bets: LoggedBets
    unknown: frozenset[Pile]  # the piles that the log does not show
    stake: int
    paid: int | None


@dataclass
class Playable:
    """The rounds of a batch that the rules allow. Everything is by round."""

    logged: LoggedCards
    rows: Counts  # in the batch
    cards: Cards
    bets: Sequence[LoggedBets]  # the different ones
    bets_indexes: Counts
    _cases: dict[object, tuple[list[Case], Counts]] = field(default_factory=dict)
    _card_results: dict[object, Counts] = field(default_factory=dict)

    @property
    def deals(self) -> Counts:
        return self.logged.batch.deals[self.rows]

    def column(self, role: str) -> list[Any]:
        cells: list[Any] = self.logged.rounds.columns[role][self.rows].tolist()
        return cells

    def is_known(self, pile: Pile) -> Flags:
        return self.logged.is_known[pile][self.rows]

    def card_results(self, round_classifier: RoundClassifier) -> Counts:
        """Gives each round's card result, at the stake that the exact table is for."""
        key = round_classifier.wager.id, round_classifier.row_finder
        if key not in self._card_results:
            self._card_results[key] = round_classifier.card_results(self.cards)
        return self._card_results[key]

    def cases(self, round_classifier: RoundClassifier) -> tuple[list[Case], Counts]:
        """Gives the different cases, and each round's index among them."""
        # Paytables that name the same hands share the work, unless the stake decides among those hands.
        rows = round_classifier.paytable if round_classifier.rows_rest_on_the_stake else round_classifier.row_finder
        key = round_classifier.wager.id, rows
        if key not in self._cases:
            self._cases[key] = self._find_cases(round_classifier)
        return self._cases[key]

    def _find_cases(self, round_classifier: RoundClassifier) -> tuple[list[Case], Counts]:
        piles = self.logged.piles
        unknown_bits = np.sum([np.where(self.is_known(pile), 0, 1 << bit) for bit, pile in enumerate(piles)], axis=0)
        unknown_by_bits = [_piles_in(bits, piles) for bits in range(2 ** len(piles))]
        card_results = self._results_at_their_stakes(round_classifier)
        keys, indexes = numbered_together(
            card_results, self.bets_indexes, unknown_bits, self.column(STAKE), self.column(PAY)
        )
        cases = [
            Case(card_result, self.bets[bets_index], unknown_by_bits[bits], stake, paid)
            for card_result, bets_index, bits, stake, paid in keys
        ]
        return cases, indexes

    def _results_at_their_stakes(self, round_classifier: RoundClassifier) -> Counts:
        if not (round_classifier.rows_rest_on_the_stake and STAKE in self.logged.log.layout.roles):
            return self.card_results(round_classifier)
        stakes, indexes = numbered(self.column(STAKE))
        amounts = [in_money(stake) if stake > 0 else None for stake in stakes]
        return round_classifier.card_results_at(amounts, indexes, self.cards)


def _piles_in(bits: int, piles: Sequence[Pile]) -> frozenset[Pile]:
    return frozenset(pile for bit, pile in enumerate(piles) if bits & (1 << bit))


class CaseResult(NamedTuple):
    """What came of settling one case."""

    histories: Sequence[History] = ()  # that it may have had; none, where it is not settled
    price: Price | None = None
    mispaid: Mispaid | None = None  # but for its line and its cards
    impossible: str | None = None
    fault: str | None = None


class RoundSettler(CandidateTable):
    """Settles each round from its cards under one table, and enters it in that table's book."""

    def __init__(self, pay_checker: PayChecker, has_bets: bool, unordered: Sequence[Pile]) -> None:
        """`unordered` are the piles that the log's sorting has mixed."""
        super().__init__(pay_checker)
        with checking(self.wager):
            self.round_classifier = RoundClassifier(self.wager, self.paytable)
        self.piles = self.wager.piles.difference(self.wager.stub)  # the log's reader sees that each draw is shown
        self.heeds_the_bets = bool(self.wager.streets) or self.wager.follows_the_main_wager
        self.price = lru_cache(PRICES_KEPT)(self._price)
        self.case_results: list[CaseResult] = []  # for the latest batch
        self._lack = None  # what the log would need for this wager to be settled
        if self.wager.streets and not has_bets:
            self._lack = f"a column '{bets_column(self.wager).replace('-', ' ')}'"
        holders = {pile.holder for pile in self.piles}
        for pile in unordered:
            if pile.holder in holders and pile not in self.piles:  # it is mixed in with cards that the wager uses
                self._lack = f"{WORDS[pile.holder]} in the order of dealing, and not sorted"

    def settle(self, batch: Playable) -> None:
        cases, indexes = batch.cases(self.round_classifier)
        with checking(self.wager):
            self.case_results = list(map(self._settle_case, cases, np.bincount(indexes).tolist()))
        for line, _, result in self._rounds_where(batch, lambda each: each.impossible or each.fault):
            if result.impossible:
                self.impossible.add(1, [Impossible(line, result.impossible)])
            elif result.fault:
                self.cannot_settle(DOUBT, line, result.fault)

    def list_the_mispaid(self, batch: Playable) -> None:
        """This is no part of `settle`, because a table that is about to be given up has thousands."""
        for line, row, result in self._rounds_where(batch, lambda each: each.mispaid):
            if result.mispaid and self.book.has_room:
                what = f"{batch.logged.words(row)} ({result.mispaid.what})"
                self.book.mispaid.append(result.mispaid._replace(line=line, what=what))

    def _price(self, card_result: int, history: History) -> Price:
        return self.pay_checker.price(self.round_classifier.round(card_result, history))

    def _rounds_where(
        self, batch: Playable, holds: Callable[[CaseResult], object]
    ) -> list[tuple[int, int, CaseResult]]:
        """Lists the line, the row and the result of each such round, in the order of the log."""
        _, indexes = batch.cases(self.round_classifier)
        holds_by_case = np.array([bool(holds(each)) for each in self.case_results])
        found = np.flatnonzero(holds_by_case[indexes])
        rows = batch.rows[found]
        lines = batch.logged.rounds.columns[LINE][rows]
        results = [self.case_results[index] for index in indexes[found].tolist()]
        return sorted(zip(lines.tolist(), rows.tolist(), results, strict=True))

    def _settle_case(self, case: Case, rounds: int) -> CaseResult:
        card_result, bets, unknown, stake, paid = case
        if reason := self.pay_checker.refuses(stake):
            return CaseResult(impossible=reason)
        histories = bets.histories if self.heeds_the_bets else ((),)
        if missing := unknown & self.piles:
            histories = tuple(each for each in histories if folds_before(each, missing))
        if self._lack:
            return self._lacking(self._lack)
        if not histories:
            return self._lacking(WORDS[min(pile.holder for pile in missing)])
        prices = [self.price(card_result, each) for each in histories]
        payments = [self.pay_checker.payment(price, stake, paid) for price in prices]
        paid_rightly = [index for index, payment in enumerate(payments) if payment.is_right]
        chosen = paid_rightly[0] if paid_rightly else 0
        price, payment = prices[chosen], payments[chosen]
        if price.played.folded != prices[0].played.folded:
            doubt = f"{bets.words} does not say whether that is so"
            return CaseResult(fault=f"it was paid rightly only if the player folded, and {doubt}; add a column 'bets'")
        self.book.add(rounds, stake, payment)
        if paid_rightly:
            return CaseResult([histories[index] for index in paid_rightly], price)
        words = []
        if not (price.played.folded and missing):  # otherwise the hand may have been filled out with spare cards
            words.append(self.round_classifier.hand_words(card_result))
            if self.wager.streets:
                words.append(bets.words)
        words.append(self.round_classifier.ending_words(price.played))
        what = ", ".join(filter(None, words))
        return CaseResult([histories[0]], price, Mispaid(0, what, 1, stake, payment.net, [payment.due], payment.bound))

    def _lacking(self, what: str) -> CaseResult:
        return CaseResult(
            fault=f"to settle {self.wager.id} takes {what}; if the log is of another, name it with --wager"
        )


def folds_before(history: History, piles: Collection[Pile]) -> bool:
    """Says whether the player folds before seeing any of these piles."""
    return has_folded(history) and not any(pile.is_seen(len(history) - 1) for pile in piles)
