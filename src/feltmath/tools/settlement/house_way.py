"""Tries a studio's own house-way code on every type of hand, and on shuffled hands."""

from collections.abc import Callable

import numpy as np

from feltmath.counting.arrays import card_rows
from feltmath.counting.splits.types import every_type
from feltmath.errors import CardError, OptionError
from feltmath.model.cards import Cards, cards_given
from feltmath.model.moves import FRONT
from feltmath.recount.deck import BITS_BY_NUMBER, hands_of
from feltmath.recount.house_way import SetHands, set_by_the_house_way
from feltmath.recount.row_finders import checking
from feltmath.returns.pricer import Pricer
from feltmath.solve.decisions import ByHouseWay
from feltmath.tools.settlement.hand_lists import in_other_suits
from feltmath.tools.settlement.trials import CARD_NAMES, DEALS_AT_ONCE
from feltmath.tools.verdict import check_seed


def try_house_way(pricer: Pricer, set_hand: Callable[[tuple[str, ...]], Cards], seed: int) -> tuple[int, str | None]:
    """Gives the number of hands tried, and what was wrong with the first that was set wrongly, if any was."""
    check_seed(seed)
    wager, strategy = pricer.game.main, pricer.options.strategy
    if not (wager and isinstance(strategy, ByHouseWay)):
        raise OptionError(f"{pricer.game.name} has no house way called {strategy.name!r}")
    pricer.solution()  # which refuses a house way that leaves a hand unset, and names the hand
    random, ranking = np.random.default_rng(int(seed)), wager.hand.ranking
    types = card_rows(random.permutation(every_type(wager.deck)), wager.hand.cards, wager.deck)
    # A type's own hand has its suits spread out, so it is the shuffled hands that come one card short of a flush.
    decks = np.tile(np.array(wager.deck.cards, np.uint8), (len(types), 1))
    shuffled = random.permuted(decks, axis=1)[:, : wager.hand.cards]
    every_hand = np.vstack([random.permuted(in_other_suits(types, random, wager.deck), axis=1), shuffled])
    for start in range(0, len(every_hand), DEALS_AT_ONCE):
        cards = every_hand[start : start + DEALS_AT_ONCE]
        names = list(map(tuple, CARD_NAMES[cards].tolist()))
        fronts = []
        for hand, own in zip(names, cards.tolist(), strict=True):
            answer = set_hand(hand)
            if (front := _two_of(own, answer)) is None:
                return start, f"for {' '.join(hand)} the function returned {answer!r}, and not two of those cards"
            fronts.append(front)
        hands = hands_of(cards, wager.deck)
        theirs = SetHands.of(ranking, hands, hands_of(np.array(fronts), wager.deck))
        with checking(wager):
            right = set_by_the_house_way(ranking, strategy.lines, hands)
        is_wrong = (theirs.fronts != right.fronts) | (theirs.backs != right.backs)
        if is_wrong.any():
            index = int(is_wrong.argmax())
            due = " ".join(CARD_NAMES[np.flatnonzero(BITS_BY_NUMBER & right.cards_in_front[index])[::-1]])
            did = " ".join(CARD_NAMES[fronts[index]])
            return start, f"with {' '.join(names[index])} the house way sets {due} in front, but the function set {did}"
    return len(every_hand), None


def _two_of(hand: list[int], answer: Cards) -> list[int] | None:
    try:
        front = list(cards_given(answer))
    except (CardError, TypeError):
        return None
    return front if len(front) == len(set(front) & set(hand)) == FRONT else None
