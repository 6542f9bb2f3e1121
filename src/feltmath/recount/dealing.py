"""Showdowns of any deck, by dealing out every dealer hand against every player's hand. See ext/recount/_dealing.pyx."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import comb, lcm

import numpy as np
from numpy.typing import NDArray

from feltmath.model.conditions import LOSE, TIE, WIN, Showdown
from feltmath.model.decks import Deck
from feltmath.recount import _dealing
from feltmath.recount.classifier import PlainClassifier
from feltmath.recount.deck import Hands, cards_of, every_hand
from feltmath.recount.rankings import Qualifier, qualifying_strength
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rows import Classification
from feltmath.recount.showdown import best_strengths
from feltmath.recount.suit_classes import SUIT_PERMUTATIONS, class_sizes, every_canonical_hand
from feltmath.workers import Workers

Counts = NDArray[np.int64]
Strengths = NDArray[np.uint32]

MAX_HANDS = 30_000_000  # of either side
MAX_DEALS = 2 * 10**13  # about five minutes
MAX_SITUATIONS = 2 * 10**8  # likewise
DEALS_PER_TASK = 10**10
WORD = 64
ABOVE_ANY_STRENGTH = 2**32 - 1


def can_deal_out(deck: Deck, cards: int, dealer_cards: int, shown: int, by_class: bool) -> bool:
    players = comb(deck.size, cards) // (len(SUIT_PERMUTATIONS) if by_class else 1)
    dealers = comb(deck.size, dealer_cards)
    if max(players, dealers) > MAX_HANDS or players * comb(deck.size, shown) > MAX_SITUATIONS:
        return False
    return players * dealers * comb(dealer_cards, shown) <= MAX_DEALS


def players_hands(deck: Deck, cards: int, by_class: bool, workers: Workers) -> tuple[Hands, Counts]:
    """Lists every hand, or one of each suit class, with the number of hands that each stands for."""
    hands = every_canonical_hand(cards, workers, deck) if by_class else every_hand(cards, deck)
    return hands, class_sizes(hands).astype(np.int64) if by_class else np.ones(len(hands), np.int64)


class Line:
    """Some of the dealer's hands, from the weakest up."""

    def __init__(self, hands: Hands, strengths: Strengths, deck: Deck) -> None:
        rising = np.argsort(strengths, kind="stable")
        self.hands, self.strengths, self._cards = hands[rising], strengths[rising], cards_of(deck)
        padded = np.pad(self.hands, (0, -len(hands) % WORD))
        holders = [np.packbits(padded & card != 0, bitorder="little").view("<u8") for card in self._cards]
        self._holders = np.array(holders, np.uint64)

    def between(self, players: Hands, weakest: Strengths, beyond: Strengths) -> Counts:
        """Counts the hands that each player's can meet, with a strength from `weakest` up to just below `beyond`."""
        counts = np.zeros(len(players), np.int64)
        if len(players) and len(self.hands):
            _, places = np.nonzero(players[:, np.newaxis] & self._cards)
            cards = places.astype(np.uint8).reshape(len(players), -1)
            starts, stops = (np.searchsorted(self.strengths, end).astype(np.int64) for end in (weakest, beyond))
            _dealing.count_dealable(self._holders, cards, starts, stops, counts)
        return counts

    def tasks(self, players: int) -> list[slice]:
        step = max(1, DEALS_PER_TASK // max(1, len(self.hands)))
        return [slice(start, start + step) for start in range(0, players, step)]


def _deals(line: Line, players: Hands, strengths: Strengths, needed: int, everyone: int) -> dict[Showdown, Counts]:
    """Counts how each hand's showdowns end. Those that are lost to a dealer who qualifies are all the rest."""
    lowest, qualifier = np.zeros_like(strengths), np.full_like(strengths, needed)
    next_up = strengths + np.uint32(1)
    deals = {
        Showdown(False, WIN): line.between(players, lowest, np.minimum(strengths, qualifier)),
        Showdown(False, TIE): line.between(players, strengths, np.minimum(next_up, qualifier)),
        Showdown(False, LOSE): line.between(players, next_up, qualifier),
        Showdown(True, WIN): line.between(players, qualifier, strengths),
        Showdown(True, TIE): line.between(players, np.maximum(strengths, qualifier), next_up),
    }
    deals[Showdown(True, LOSE)] = everyone - sum(deals.values(), np.zeros(len(players), np.int64))
    deals[Showdown(False, None)] = (
        deals[Showdown(False, WIN)] + deals[Showdown(False, TIE)] + deals[Showdown(False, LOSE)]
    )
    return deals


def best_play_dealt_out(
    classifier: PlainClassifier,
    dealer_cards: int,
    shown: int,
    qualifier: Qualifier,
    showdowns: Sequence[Showdown],
    nets: Callable[[Classification], Sequence[Sequence[Fraction]]],
    workers: Workers,
) -> dict[Classification, list[list[int]]]:
    """Counts the deals by classification, action and showdown. `nets` are by [action, showdown].

    Every hand, against every set of upcards, takes the action of greatest exact value, and the earliest of equals.
    """
    ranking, cards, deck = classifier.ranking, classifier.cards, classifier.ranking.deck
    by_class = deck.treats_suits_alike and not classifier.names_suits
    if not can_deal_out(deck, cards, dealer_cards, shown, by_class):
        raise CannotRecount(f"a showdown of {cards} cards against {dealer_cards} like this has too many deals")
    players, weights = players_hands(deck, cards, by_class, workers)
    strengths, indexes = best_strengths(ranking, cards, players), classifier.classify(players)
    dealers = every_hand(dealer_cards, deck)
    their_strengths = best_strengths(ranking, dealer_cards, dealers)
    needed, everyone = qualifying_strength(ranking, qualifier), comb(deck.size - cards - shown, dealer_cards - shown)
    whole_nets = {index: _whole(nets(classifier.classifications[index])) for index in np.unique(indexes).tolist()}
    totals = {index: np.zeros(each.shape, np.int64) for index, each in whole_nets.items()}

    def play(line: Line, chosen: NDArray[np.intp]) -> list[tuple[int, Counts]]:
        by_showdown = _deals(line, players[chosen], strengths[chosen], needed, everyone)
        deals = np.column_stack([by_showdown[showdown] for showdown in showdowns])
        counted = []
        for index in np.unique(indexes[chosen]).tolist():
            own = indexes[chosen] == index
            actions = (deals[own].astype(whole_nets[index].dtype) @ whole_nets[index].T).argmax(axis=1)
            by_action = np.zeros_like(totals[index])
            np.add.at(by_action, actions, deals[own] * weights[chosen][own, np.newaxis])
            counted.append((index, by_action))
        return counted

    def against(upcards: np.uint64, workers: Workers) -> list[tuple[int, Counts]]:
        holds_them = dealers & upcards == upcards
        line = Line(dealers[holds_them], their_strengths[holds_them], deck)
        free = np.flatnonzero(players & upcards == 0)
        parts = workers.map(lambda some: play(line, free[some]), line.tasks(len(free)), "Dealing out showdowns")
        return [each for part in parts for each in part]

    if shown:
        every_upcard = list(every_hand(shown, deck))
        found = workers.map(lambda upcards: against(upcards, Workers(1)), every_upcard, "Dealing out showdowns")
    else:
        found = iter([against(np.uint64(0), workers)])
    for counted in found:
        for index, by_action in counted:
            totals[index] += by_action
    return {
        classifier.classifications[index]: [row.tolist() for row in by_action] for index, by_action in totals.items()
    }


def _whole(nets: Sequence[Sequence[Fraction]]) -> NDArray[np.int64 | np.object_]:
    """Scales the nets to whole numbers, which changes no decision. They are Python's own where they are large."""
    scale = lcm(*(net.denominator for action in nets for net in action))
    whole = np.array([[int(net * scale) for net in action] for action in nets], object)
    return whole.astype(np.int64) if abs(whole).max() * MAX_HANDS < 2**63 else whole
