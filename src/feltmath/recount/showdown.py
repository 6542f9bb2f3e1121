"""Compares hands: their strengths, and one player hand against every dealer hand."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import comb

import numpy as np
from numpy.typing import NDArray

from feltmath.model.conditions import LOSE, SHOWDOWNS, TIE, WIN, Showdown
from feltmath.model.rankings import Ranking
from feltmath.recount import _ranking
from feltmath.recount.deck import Hands, bits_of, cards_of
from feltmath.recount.lookup import (
    Lookup,
    Makeup,
    by_makeup,
    made_by_holdings,
    made_by_patterns,
    makeups,
    set_aside,
    strongest,
)
from feltmath.recount.patterns import patterns_of
from feltmath.recount.rankings import PlainRanking, Qualifier, plain_ranking, qualifying_strength
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.shoes import made_by_shoe_hands, shoe_hands

Strengths = NDArray[np.unsignedinteger]


def has_result(player: Strengths, dealer: Strengths, result: str | None) -> NDArray[np.bool_]:
    """Says for each pair of strengths whether the player has this result."""
    if result == WIN:
        return player > dealer
    if result == TIE:
        return np.equal(player, dealer)
    if result == LOSE:
        return player < dealer
    raise CannotRecount(f"the recount knows no result {result!r}")


def best_strengths(ranking: Ranking, cards: int, hands: Hands) -> NDArray[np.uint32]:
    """Gives the strength of the best hand in so many cards. The greater of two strengths wins a showdown."""
    check_comparable(ranking, cards)
    rules = plain_ranking(ranking)
    if ranking.deck.is_a_shoe:
        made, _ = made_by_shoe_hands(rules, cards, True)
        return strongest(made[:, shoe_hands(ranking.deck, cards).indexes_of(hands)])
    return _looked_up(rules, cards, partial(_strength_lookup, rules), hands)


def _looked_up(
    ranking: PlainRanking, cards: int, lookup_for: Callable[[Makeup], Lookup], hands: Hands
) -> NDArray[np.uint32]:
    answer = np.empty(len(hands), np.uint32)
    for makeup, indexes, ordinary in by_makeup(ranking, cards, hands):
        found = np.empty(len(ordinary), np.uint32)
        _ranking.fill_strengths(lookup_for(makeup), ordinary, found)
        answer[indexes] = found
    return answer


class Grades:
    """Numbers the strengths of so many cards upwards from 0. Such small numbers are far quicker to sort."""

    def __init__(self, ranking: Ranking, cards: int) -> None:
        check_comparable(ranking, cards)
        self._ranking, self._cards = plain_ranking(ranking), cards
        lookups = {makeup: _strength_lookup(self._ranking, makeup) for makeup in makeups(self._ranking, cards)}
        columns = [column for lookup in lookups.values() for column in lookup[:2] if column is not None]
        self._strengths = np.unique(np.concatenate(columns))
        self._lookups = {makeup: self._graded(lookup) for makeup, lookup in lookups.items()}

    def _graded(self, lookup: Lookup) -> Lookup:
        def graded(strengths: NDArray[np.uint32]) -> NDArray[np.uint32]:
            return np.searchsorted(self._strengths, strengths).astype(np.uint32)

        by_holding, by_pattern, patterns = lookup
        return Lookup(graded(by_holding), None if by_pattern is None else graded(by_pattern), patterns)

    def of(self, hands: Hands) -> NDArray[np.uint16]:
        """Gives each hand's grade. It fits in 16 bits, as no ranking has as many as 20,000 strengths."""
        return _looked_up(self._ranking, self._cards, self._lookups.__getitem__, hands).astype(np.uint16)

    def lowest_with(self, strength: int) -> int:
        """The hands of this strength or more are those of this grade or more."""
        return int(np.searchsorted(self._strengths, strength))


def deal_out(
    ranking: Ranking, hand: Sequence[int], shown: Sequence[int], qualifier: Qualifier, dealer_cards: int | None = None
) -> dict[Showdown, int]:
    """Counts how the showdown ends over every dealer hand that holds the cards shown. Cards are the model's numbers.

    By default the dealer has as many cards as the player.
    """
    dealer_cards = dealer_cards or len(hand)
    check_comparable(ranking, dealer_cards)
    player, upcards = bits_of(frozenset(hand)), bits_of(frozenset(shown))
    if player & upcards:
        raise CannotRecount("an upcard is in the player's hand")
    (strength,) = best_strengths(ranking, len(hand), np.array([player], np.uint64)).tolist()
    rules, needed = plain_ranking(ranking), qualifying_strength(ranking, qualifier)
    aside = set_aside(rules)
    stub = [card for card in cards_of(ranking.deck).tolist() if not card & (player | upcards)]
    ordinary = np.array([card for card in stub if not card & aside], np.uint64)
    deals = np.zeros(len(SHOWDOWNS), np.int64)
    for makeup in makeups(rules, dealer_cards):
        hidden_wilds = makeup.wilds - (upcards & aside).bit_count()
        hidden = dealer_cards - len(shown) - hidden_wilds
        if hidden_wilds >= 0 and hidden >= 0:
            lookup = _strength_lookup(rules, makeup)
            dealt = _ranking.deal_out(lookup, ordinary, strength, upcards & ~aside, hidden, needed)
            deals += comb(len(stub) - len(ordinary), hidden_wilds) * np.array(dealt)
    return dict(zip(SHOWDOWNS, deals.tolist(), strict=True))


def check_comparable(ranking: Ranking, cards: int) -> None:
    rules = plain_ranking(ranking)
    if not rules.showdown_sizes or cards not in rules.hand_sizes:
        raise CannotRecount(f"the recount cannot compare hands of {cards} cards under the {ranking.name} ranking")


@lru_cache(maxsize=64)
def _strength_lookup(ranking: PlainRanking, makeup: Makeup) -> Lookup:
    by_holding = strongest(made_by_holdings(ranking, True, makeup))
    if ranking.only_suits_count:
        return Lookup(by_holding)
    return Lookup(by_holding, strongest(made_by_patterns(ranking, makeup)), patterns_of(makeup.ordinary))
