"""Tests whether a log's cards came from a fair shuffle. No strategy comes into it, and no order within a pile.

Six families of counts share the false-alarm rate equally, and the tests in each share its part (Bonferroni).
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import product
from math import fsum
from typing import NamedTuple

import numpy as np

from feltmath.counting import census
from feltmath.counting.arrays import Counts, from_packed
from feltmath.counting.evaluator import evaluator_for
from feltmath.model.cards import JOKER, RANKS, SUITS, card_name
from feltmath.model.deal import BOARD, DEALER, PLAYER, Pile, View, board_cards_in_words
from feltmath.model.decks import Deck
from feltmath.model.game import Game
from feltmath.model.rankings import CATEGORY_SHIFT
from feltmath.recount.deck import BITS_BY_NUMBER, Hands, sizes_of
from feltmath.recount.row_finders import Cards, hands_in
from feltmath.tools.logs.reader import LINE
from feltmath.tools.monitor.findings import ShuffleTest
from feltmath.tools.monitor.logged_cards import LoggedCards
from feltmath.tools.monitor.repeats import RepeatedDeals
from feltmath.tools.monitor.significance import Count, Neighbours, chi_square, tidied
from feltmath.workers import Workers

CARDS, RANK_COUNTS, SUIT_COUNTS, CATEGORIES, DEPENDENCE = "cards", "ranks", "suits", "categories", "dependence"
REPEATS = "repeats"
FAMILIES = (CARDS, RANK_COUNTS, SUIT_COUNTS, CATEGORIES, DEPENDENCE, REPEATS)
PLAYERS, FIRST_SEAT, WHOLE_DEAL = "the players' hands", "seat 1", "the whole deal"
HOLDERS = {DEALER: "the dealer's hand", BOARD: "the board"}
MIN_EXPECTED_FOR_CHI_SQUARE = 50
LOST, TIED, WON = range(3)  # the kinds of showdown


def groups_in(deck: Deck) -> dict[str, dict[str, list[int]]]:
    """Gives, for each family, the cards that each of its counts takes in. A card is listed once for each copy."""
    groups: dict[str, defaultdict[str, list[int]]] = {
        each: defaultdict(list) for each in (CARDS, RANK_COUNTS, SUIT_COUNTS)
    }
    for card in sorted(deck.cards, key=BITS_BY_NUMBER.__getitem__):
        rank, suit = divmod(card, len(SUITS))
        names = (card_name(card), f"rank {RANKS[rank]}", SUITS[suit]) if card < JOKER else ("the joker",) * len(groups)
        for family, name in zip(groups.values(), names, strict=True):
            family[name].append(card)
    return dict(groups)


class ShuffleStatistic(NamedTuple):
    """One test, before the alarm rate is shared out."""

    family: str
    position: str
    counts: Mapping[str, Count]
    together: float | None = None  # the p-value of all the counts at once

    def result(self, alarm: float) -> ShuffleTest:
        name, least_likely = min(self.counts.items(), key=lambda item: item[1].p_value)
        if self.together is None:
            shares = len(self.counts)
            p_value = min(1.0, shares * least_likely.p_value)
        else:  # half of the alarm rate goes to the counts one by one, and half to all of them at once
            shares = 2 * len(self.counts)
            p_value = min(1.0, shares * least_likely.p_value, 2 * self.together)
        by_size = sorted(self.counts.values(), key=lambda count: count.expected)
        typical = by_size[len(by_size) // 2]
        return ShuffleTest(
            self.family,
            self.position,
            counted=name,
            observed=int(least_likely.observed),
            expected=tidied(least_likely.expected),
            p_value=tidied(p_value),
            alarm_below=tidied(alarm),
            detectable=typical.detectable(alarm / shares),
        )


def results_of(statistics: Sequence[ShuffleStatistic], alarm: float) -> list[ShuffleTest]:
    tests_by_family = Counter(each.family for each in statistics)
    family_alarm = alarm / len(tests_by_family)
    results = [each.result(family_alarm / tests_by_family[each.family]) for each in statistics]
    return sorted(results, key=lambda result: FAMILIES.index(result.family))


class PositionCounts:
    """How often each card fell at one position, such as a seat or the board."""

    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.by_card = np.zeros(len(BITS_BY_NUMBER), np.int64)
        self.deals: Counter[int] = Counter()  # by the number of cards there

    def add(self, hands: Hands) -> None:
        in_bytes = hands.astype("<u8").view(np.uint8).reshape(-1, 8)
        if self.deck.is_a_shoe:
            self.by_card += np.bincount(in_bytes.ravel(), minlength=1 + len(self.by_card))[1:]
            sizes = np.count_nonzero(in_bytes, axis=1)
        else:
            by_bit = np.unpackbits(in_bytes, axis=1, bitorder="little").sum(axis=0, dtype=np.int64)
            self.by_card[np.argsort(BITS_BY_NUMBER)] += by_bit[: len(self.by_card)]
            sizes = sizes_of(hands)
        self.deals.update(dict(enumerate(np.bincount(sizes).tolist())))

    def statistics(self, name: str) -> Iterator[ShuffleStatistic]:
        in_the_deck = self.deck.size
        dealt = sum(size * deals for size, deals in self.deals.items())
        # Cards of one deal are drawn without replacement, so their counts vary less than independent ones.
        spread = sum(size * (in_the_deck - size) * deals for size, deals in self.deals.items()) / (in_the_deck - 1)
        for family, groups in groups_in(self.deck).items():
            shares = {group: len(cards) / in_the_deck for group, cards in groups.items()}
            counts = {}
            for group, cards in groups.items():
                trials = min(dealt, len(cards) * self.deals.total())  # the most that the count could be
                counts[group] = Count(int(self.by_card[list(set(cards))].sum()), dealt * shares[group], trials)
            together = None
            if spread * min(shares.values()) >= MIN_EXPECTED_FOR_CHI_SQUARE and len(groups) > 1:
                squares = fsum((each.observed - each.expected) ** 2 / shares[group] for group, each in counts.items())
                together = chi_square(squares / spread, len(groups) - 1)
            yield ShuffleStatistic(family, name, counts, together)


class CategoryCounts:
    """How often one hand made each category, and how often a strong hand followed another."""

    def __init__(self, view: View, workers: Workers) -> None:
        self.view = view
        self.neighbours = Neighbours()
        self.evaluator = evaluator_for(view.ranking, view.cards, view.ace_low)
        self.hands = {name: hands for name, hands in census.count_categories(view, workers).items() if hands}
        # A strong hand is one of the better categories, which together come nearest to half of all hands.
        shares = dict(zip(self.hands, np.cumsum(list(self.hands.values())) / sum(self.hands.values()), strict=True))
        self.least_strong = min(shares, key=lambda category: abs(shares[category] - 0.5))
        self.chance_of_strong = float(shares[self.least_strong])
        self.runs = np.zeros((2, 2), np.int64)  # by whether the first seat's hand was strong, and then its next
        self._last: Counts = np.zeros(0, np.int64)

    def strengths(self, cards: Cards) -> Counts:
        return self.evaluator.strengths(from_packed(hands_in(cards, self.view), self.view.deck)).astype(np.int64)

    def add(self, strengths: Counts, deals: Counts, starts: Counts) -> None:
        rows = slice(None) if self.view.cards_of(PLAYER) else starts  # a hand that all seats share counts once
        categories = strengths >> CATEGORY_SHIFT
        self.neighbours.add(deals[rows], categories[rows])
        is_strong = categories[starts] >= self.view.ranking.number(self.least_strong)
        strong = np.concatenate([self._last, is_strong.astype(np.int64)])
        np.add.at(self.runs, (strong[:-1], strong[1:]), 1)
        self._last = strong[-1:]

    def statistics(self) -> Iterator[ShuffleStatistic]:
        position = f"{self.view.words}, under the {self.view.ranking.name} ranking"
        seen = self.neighbours.rounds
        every_hand = sum(self.hands.values())
        counts = {}
        for category, hands in self.hands.items():
            kind = self.view.ranking.number(category)
            counts[category] = self.neighbours.count_of([kind], seen[kind], hands / every_hand, seen.total())
        yield ShuffleStatistic(CATEGORIES, position, counts)
        streaks = {}
        for last, (weak, strong) in zip(("a worse hand", "another"), self.runs.tolist(), strict=True):
            count = Count(strong, (weak + strong) * self.chance_of_strong, weak + strong)
            streaks[f"{self.least_strong} or better, after {last},"] = count
        yield ShuffleStatistic(DEPENDENCE, position, streaks)


class ShuffleCounts:
    """All the counts by which a log's shuffle is tested."""

    def __init__(self, game: Game, hands: Collection[View], repeated: RepeatedDeals, workers: Workers) -> None:
        """The categories of the main wager's hands are counted, and those of any other `hands`."""
        self.piles, self.deck = game.piles, game.deck
        self.repeated = repeated
        main_hands: list[View] = []
        self.showdown_hands: list[View] = []  # the player's and the dealer's, where each is as likely to be the better
        if game.main:
            main_hands = list(game.main.hands)
            if game.main.dealer:
                main_hands.append(game.main.dealer)
                if game.main.dealer.cards == game.main.hand.cards:
                    self.showdown_hands = main_hands
        views = dict.fromkeys([*main_hands, *hands])
        self.categories = {view: CategoryCounts(view, workers) for view in views if view.cards in view.ranking.cards}
        self.showdowns = Neighbours()
        self.positions: defaultdict[str, PositionCounts] = defaultdict(lambda: PositionCounts(game.deck))
        self.rests_on: dict[str, list[Pile]] = {}  # for each position
        self.overlaps: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.first_seat_pairs = 0  # of one hand and the next
        self.first_seat_repeats = 0  # those pairs in which the two are the same
        self._last: dict[str, Hands] = {}

    def add(self, logged: LoggedCards, rows: Counts, cards: Cards) -> None:
        """The rows make whole deals, and `cards` are theirs."""
        is_first = np.diff(logged.batch.deals[rows], prepend=-1) != 0
        starts = np.flatnonzero(is_first)
        deals = np.cumsum(is_first) - 1
        own = self._held(PLAYER, cards)
        holders = {PLAYERS: np.bitwise_or.reduceat(own, starts)}
        self._count(PLAYERS, own if self.deck.is_a_shoe else holders[PLAYERS], [])
        seats = np.arange(len(deals)) - starts[deals]
        for seat in range(seats.max() + 1):
            self._count(f"seat {seat + 1}", own[seats == seat], [])
        for holder, name in HOLDERS.items():
            if piles := [pile for pile in self.piles if pile.holder == holder]:
                holders[name] = self._held(holder, cards)[starts]
                self._count(name, holders[name], piles)
            if len(piles) > 1:
                for pile in piles:
                    self._count(name_of(pile, piles), cards[pile][starts], [pile])
        strengths = {view: each.strengths(cards) for view, each in self.categories.items()}
        for view, each in self.categories.items():
            each.add(strengths[view], deals, starts)
        if self.showdown_hands:
            player, dealer = (strengths[view] for view in self.showdown_hands)
            self.showdowns.add(deals, TIED + np.sign(player - dealer))
        self._count_dependence(holders, own[starts])
        shared = {holder: logged.whole_hands(holder, rows[starts]) for holder in HOLDERS}
        self.repeated.add(own, starts, shared, logged.rounds.columns[LINE][rows[starts]])

    def _held(self, holder: str, cards: Cards) -> Hands:
        return np.asarray(np.bitwise_or.reduce([cards[pile] for pile in self.piles if pile.holder == holder]))

    def _count(self, position: str, hands: Hands, piles: list[Pile]) -> None:
        self.positions[position].add(hands)
        self.rests_on[position] = piles

    def _count_dependence(self, holders: Mapping[str, Hands], first_seats: Hands) -> None:
        """Counts the cards that come again in the next deal. A batch's last deal is kept for the next batch."""
        runs = {**holders, FIRST_SEAT: first_seats, WHOLE_DEAL: np.bitwise_or.reduce(list(holders.values()))}
        for name, last in self._last.items():
            runs[name] = np.concatenate([last, runs[name]])
        self._last = {name: hands[-1:] for name, hands in runs.items()}
        self.rests_on[WHOLE_DEAL] = list(self.piles)
        sizes = {name: sizes_of(hands).astype(np.int64) for name, hands in runs.items()}
        # A real shoe is not shuffled after each deal, so a card is less likely to come again in the next.
        for earlier, later in [] if self.deck.is_a_shoe else [*product(holders, holders), (WHOLE_DEAL, WHOLE_DEAL)]:
            self.overlaps[earlier, later].update(
                shared=int(sizes_of(runs[earlier][:-1] & runs[later][1:]).sum()),
                pairs=int(sizes[earlier][:-1] @ sizes[later][1:]),
                most=int(np.minimum(sizes[earlier][:-1], sizes[later][1:]).sum()),
            )
        hands = runs[FIRST_SEAT]
        self.first_seat_pairs += len(hands) - 1
        self.first_seat_repeats += int(np.count_nonzero(hands[:-1] == hands[1:]))

    def statistics(self, unknown: set[Pile], unordered: set[Pile]) -> Iterator[ShuffleStatistic]:
        """Whatever rests on a pile that is sometimes `unknown` is left out, and on an `unordered` one by itself."""

        def can_test(piles: Collection[Pile]) -> bool:
            """Every pile must be known, and piles that were sorted together must all be there."""
            sorted_holders = {pile.holder for pile in piles if pile in unordered}
            sorted_with_them = {pile for pile in unordered if pile.holder in sorted_holders}
            return unknown.isdisjoint(piles) and sorted_with_them.issubset(piles)

        has_one_seat = "seat 2" not in self.positions
        for name, position in self.positions.items():
            if can_test(self.rests_on[name]) and not (name == FIRST_SEAT and has_one_seat):
                yield from position.statistics(name)
        yield from self._dependence(can_test)
        for name, counts in self.repeated.counts():
            yield ShuffleStatistic(REPEATS, name, counts)
        for view, categories in self.categories.items():
            if can_test(view.piles):
                yield from categories.statistics()
        if self.showdown_hands and can_test([pile for view in self.showdown_hands for pile in view.piles]):
            wins = self.showdowns.rounds[WON]
            decided = wins + self.showdowns.rounds[LOST]
            effect = self.showdowns.design_effect({LOST: -1, WON: 1}, decided / 2)
            counts = {"the better hand for the player": Count(wins, decided / 2, decided, effect)}
            yield ShuffleStatistic(CATEGORIES, "the player against the dealer", counts)

    def _dependence(self, can_test: Callable[[Collection[Pile]], bool]) -> Iterator[ShuffleStatistic]:
        overlaps = {
            f"a card of {earlier}, in {later} of the next,": Count(
                sums["shared"], sums["pairs"] / self.deck.size, sums["most"]
            )
            for (earlier, later), sums in self.overlaps.items()
            if can_test(self.rests_on[earlier] + self.rests_on[later])
        }
        if overlaps:
            yield ShuffleStatistic(DEPENDENCE, "one deal and the next", overlaps)
        expected = self.first_seat_pairs / self.repeated.different_hands
        same = Count(self.first_seat_repeats, expected, self.first_seat_pairs, is_one_sided=self.deck.is_a_shoe)
        yield ShuffleStatistic(DEPENDENCE, f"{FIRST_SEAT} and its next hand", {"the same hand again": same})


def name_of(pile: Pile, every_pile: Sequence[Pile]) -> str:
    if sum(each.holder == pile.holder for each in every_pile) == 1:
        return HOLDERS[pile.holder]
    if pile.holder == DEALER:
        return "the dealer's hidden cards" if pile.seen_from is None else "the dealer's upcard"
    return board_cards_in_words(pile.places)
