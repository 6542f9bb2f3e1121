"""The most that one player can win in one round, over several wagers at once.

No deal pays more than the sum of each wager's best. A search looks for a deal that pays that much. It starts from
rare deals, and changes one card at a time. If it falls short, both figures are given.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from feltmath.model.bets import History
from feltmath.model.cards import SUITS, card_name
from feltmath.model.deal import DEALER, as_they_lie
from feltmath.model.decks import Deck
from feltmath.model.game import Wager
from feltmath.recount.moves import with_a_plain_choice
from feltmath.recount.paying import PlainPayer
from feltmath.recount.rounds import BettingLimits, RoundClassifier, ways_to_bet
from feltmath.recount.row_finders import checking
from feltmath.returns.pricer import Pricer
from feltmath.tools.settlement.hand_lists import CardRows, bits_by_pile
from feltmath.tools.settlement.landmarks import card_deals

DEALS_KEPT = 60  # the best so far, from which the search goes on
MAX_CHANGES = 6  # from each starting point


class Stake(NamedTuple):
    wager: Wager
    paytable: str
    money: Fraction


class LargestPayout(NamedTuple):
    stakes: Sequence[Stake]
    wins: Sequence[Fraction]  # net, in money: each wager's on the deal that was found
    cards: Mapping[str, list[str]]  # of that deal, by their holder
    history: History
    at_most: Fraction

    @property
    def found(self) -> Fraction:
        return sum(self.wins, Fraction())


class _JointPayer:
    """Pays all of a player's wagers on the same deal. An `index` is a wager's position among the stakes."""

    def __init__(self, pricer: Pricer, stakes: Sequence[Stake]) -> None:
        self.game, self.stakes = pricer.game, stakes
        self.limits = BettingLimits(pricer.game.main)
        self.payers = [PlainPayer(stake.wager, stake.paytable, pricer.options.meters) for stake in stakes]
        self.round_classifiers = []
        for wager, paytable, _ in stakes:
            with checking(wager):
                self.round_classifiers.append(RoundClassifier(wager, paytable))
        self.win = cache(self._win)

    def _win(self, index: int, card_result: int, history: History) -> Fraction:
        played = self.round_classifiers[index].round(card_result, history)
        return self.stakes[index].money * self.payers[index].net(played)

    def best_betting(self, limits: int, *card_results: int) -> tuple[list[Fraction], History]:
        """Finds the betting that wins most in one of the `cases`, and gives each wager's win with it."""

        def wins(history: History) -> list[Fraction]:
            return [self.win(index, card_result, history) for index, card_result in enumerate(card_results)]

        histories = ways_to_bet(self.game.main, self.limits.possible_limits[limits])
        best = max(histories, key=lambda history: sum(wins(history)))
        return wins(best), best

    def at_most(self, index: int) -> Fraction:
        """Gives the most that one wager can win by itself."""
        wager, round_classifier = self.stakes[index].wager, self.round_classifiers[index]
        wins = []
        for card_result in range(round_classifier.card_result_count):
            rows = round_classifier.round(card_result, ()).rows
            limits = {role: each.values[str(rows[role])] for role, each in wager.limits.items()}
            histories = ways_to_bet(wager if wager.streets else None, limits)
            wins += [self.win(index, card_result, history) for history in histories]
        return max(wins)

    def cases(self, deals: CardRows) -> CardRows:
        """Gives all that each deal's pay rests on: the index of its betting limits, then each wager's card result."""
        cards = with_a_plain_choice(self.game.main, bits_by_pile(deals, self.game))
        card_results = [classifier.card_results(cards) for classifier in self.round_classifiers]
        return np.stack([self.limits.indexes(cards), *card_results], axis=1)


def largest_payout(pricer: Pricer, stakes: Sequence[Stake]) -> LargestPayout:
    payer = _JointPayer(pricer, stakes)
    random = np.random.default_rng(1)
    at_most = sum(map(payer.at_most, range(len(stakes))), Fraction())

    @cache
    def total(*case: int) -> Fraction:
        wins, _ = payer.best_betting(*case)
        return sum(wins, Fraction())

    deals = np.zeros((0, sum(pile.cards for pile in pricer.game.piles)), np.intp)
    for tried in _starting_points(pricer, payer, random):
        for _ in range(MAX_CHANGES):
            tried = random.permutation(np.concatenate([deals, tried]))
            cases, case_indexes = np.unique(payer.cases(tried), axis=0, return_inverse=True)
            totals = np.array([float(total(*case)) for case in cases.tolist()])[case_indexes.ravel()]
            deals = tried[np.argsort(-totals, kind="stable")[:DEALS_KEPT]]
            if total(*payer.cases(deals[:1])[0].tolist()) == at_most:
                return _payout(payer, deals[0], at_most)
            tried = _with_one_card_changed(deals, pricer.game.deck)
    return _payout(payer, deals[0], at_most)


def _starting_points(pricer: Pricer, payer: _JointPayer, random: np.random.Generator) -> Iterator[CardRows]:
    """Yields the best cards of one suit, which is quick and mostly enough, and then each wager's rare deals."""
    is_the_players = np.array([pile.holder != DEALER for pile in pricer.game.piles for _ in range(pile.cards)])
    deals = np.zeros((DEALS_KEPT, len(is_the_players)), np.intp)
    for number, deal in enumerate(deals):
        suit = number % len(SUITS)
        cards = np.array(pricer.game.deck.cards)[::-1]
        that_suit_first = cards[np.argsort(cards % len(SUITS) != suit, kind="stable")]
        held, rest = np.split(that_suit_first, [is_the_players.sum()])
        deal[is_the_players] = held
        deal[~is_the_players] = random.permutation(np.sort(rest))[: (~is_the_players).sum()]
    yield deals
    for index in sorted(range(len(payer.stakes)), key=payer.at_most, reverse=True):
        stake = payer.stakes[index]
        yield card_deals(pricer, stake.wager, stake.paytable, 0, seed=1)


def _with_one_card_changed(deals: CardRows, deck: Deck) -> CardRows:
    """Puts each card at each index in turn. If the deal has every copy of that card, it is swapped with one."""
    changed = []
    for index, card in product(range(deals.shape[1]), deck.copies):
        is_the_last_copy = (deals == card) & ((deals == card).cumsum(axis=1) == deck.copies[card])
        own = np.where(is_the_last_copy, deals[:, [index]], deals)
        own[:, index] = card
        changed.append(own)
    return np.concatenate(changed)


def _payout(payer: _JointPayer, deal: CardRows, at_most: Fraction) -> LargestPayout:
    wins, history = payer.best_betting(*payer.cases(deal[None])[0].tolist())
    piles = payer.game.piles
    names = [card_name(card) for card in deal.tolist()]
    main = payer.game.main
    cards = {pile.holder: as_they_lie(piles, names, pile.holder) for pile in piles if not (main and pile in main.stub)}
    return LargestPayout(payer.stakes, wins, cards, history if main and main.has_later_bets else (), at_most)
