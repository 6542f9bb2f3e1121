"""Deals every listed hand to each side that a wager reads.

A wrong ranking shows only if it changes the result. So where hands are compared, each meets a close opponent.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from feltmath.counting.arrays import Counts, hands_of
from feltmath.counting.evaluator import evaluator_for
from feltmath.model.clauses import atoms_in, views_in
from feltmath.model.deal import Pile, View
from feltmath.model.decks import Deck
from feltmath.model.game import Wager
from feltmath.tools.settlement.hand_lists import CARDS_IN_A_FLUSH, CardRows, hands_to_try, in_other_suits

MAX_DEALS = 120_000  # in a sweep, unless even the coarsest lists of hands need more
OPPONENTS_TRIED = 40
WEAKER, STRONGER = -1, 1  # directions, as signs
WRONG_SIDE = 1 << 32  # more than any gap in strength


class Side(NamedTuple):
    """A hand to sweep, and what it is compared with."""

    view: View
    opponent: View | None = None
    direction: int = WEAKER  # of the opponent that shows most, where there is no time for both
    weakest_opponent: int = 0  # the strength below which the hands are not compared


class Swept(NamedTuple):
    deals: CardRows  # the game's piles, one after another
    words: str


def sweep(every_pile: Sequence[Pile], wager: Wager, paytable: str, seed: int) -> Iterator[Swept]:
    random = np.random.default_rng(int(seed))
    sides = _sides(wager, paytable)
    for side in sides:
        deals_a_hand = len(sides) * (2 if side.opponent else 1)
        ranking = side.view.ranking
        flush = CARDS_IN_A_FLUSH if ranking.by_length else ranking.cards[0]
        hands, words = hands_to_try(side.view.cards, MAX_DEALS // deals_a_hand, random, flush, wager.deck)
        if side.opponent:
            has_time_for_both = len(hands) * deals_a_hand <= MAX_DEALS
            directions = [WEAKER, STRONGER] if has_time_for_both else [side.direction]
            piles = [*side.view.piles, *(pile for pile in side.opponent.piles if pile not in side.view.piles)]
            known = np.concatenate([_with_opponents(hands, side, side.opponent, each, random) for each in directions])
            wanted = " and a ".join("weaker" if each == WEAKER else "stronger" for each in directions)
            words += f"; each against a {wanted} hand, where one was found"
        else:
            piles, known = list(side.view.piles), hands
        yield Swept(_in_dealing_order(known, piles, every_pile, random, wager.deck), f"{side.view.words}: {words}")


def _sides(wager: Wager, paytable: str) -> list[Side]:
    if wager.dealer and wager.move:  # each side is set by the house way, so no one strength makes an opponent close
        return [Side(wager.hand), Side(wager.dealer)]
    if wager.dealer:
        threshold = wager.qualifier.strength if wager.qualifier and not wager.compares_when_missed else 0
        # The player wins both deals, so that the pays are tried too.
        return [Side(wager.hand, wager.dealer, WEAKER, threshold), Side(wager.dealer, wager.hand, STRONGER)]
    rows = wager.paytables[paytable].rows
    views = list(wager.hands) if rows.phrases or not rows.named else []
    views += [view for _, clause in rows.named for atom in atoms_in(clause) for view in views_in(atom)]
    sides: dict[frozenset[Pile], Side] = {}
    for view in views:
        if contest := view.contest:
            player, dealer = (
                View(piles, contest.ranking, contest.ace_low) for piles in (contest.player, contest.dealer)
            )
            sides[frozenset(player.piles)] = Side(player, dealer, STRONGER)
            sides[frozenset(dealer.piles)] = Side(dealer, player, STRONGER)
        else:
            sides.setdefault(frozenset(view.piles), Side(view))
    return list(sides.values())


def _with_opponents(hands: CardRows, side: Side, opponent: View, direction: int, random: Generator) -> CardRows:
    """Follows each hand with an opponent's own cards: of those tried, the closest in strength in this direction."""
    evaluator = evaluator_for(opponent.ranking, opponent.cards, opponent.ace_low)
    shared = np.repeat([pile in opponent.piles for pile in side.view.piles], [pile.cards for pile in side.view.piles])
    own_cards = opponent.cards - int(shared.sum())
    deck = opponent.deck
    held = hands_of(hands, deck)
    mine = evaluator_for(side.view.ranking, side.view.cards, side.view.ace_low).strengths(held).astype(np.int64)
    if direction == WEAKER:
        # A hand that beats no dealer who qualifies meets the weakest who does.
        directions = np.where(mine > side.weakest_opponent, WEAKER, STRONGER)
    else:
        directions = np.full(len(hands), STRONGER)
    targets = np.maximum(mine, side.weakest_opponent - 1)

    def gaps(deals: CardRows, among: Counts) -> Counts:
        """Scores opponents, and the lowest is best. One on the wrong side is poor, and one not compared is worst."""
        theirs = evaluator.strengths(hands_of(deals[:, np.append(shared, [True] * own_cards)], deck))
        ahead = (theirs - targets[among]) * directions[among]
        gap = np.where(ahead > 0, ahead, WRONG_SIDE - ahead)
        return np.where(theirs < side.weakest_opponent, 2 * WRONG_SIDE, gap)

    best = np.hstack([hands, _from_the_rest(hands, own_cards, random, deck)])
    best_gaps = gaps(best, np.arange(len(hands)))
    rising = np.argsort(mine, kind="stable")
    above, below = (np.searchsorted(mine[rising], targets, end) for end in ("right", "left"))
    nearest = np.where(directions == STRONGER, above, below - 1)
    for attempt in range(OPPONENTS_TRIED):
        if shared.any():
            # Another part of the hand lies on the board each time.
            tried = np.roll(hands, attempt, axis=1)
            places = random.integers(deck.size, size=(len(hands), 1)) + random.permutation(deck.size)[:own_cards]
            opponents = np.array(deck.cards)[places % deck.size]
        else:
            # Hands of like strength often want the same cards, so the search widens as it goes.
            steps = random.integers(2 ** (attempt // 3), size=len(hands))
            indexes = np.clip(nearest + directions * steps, 0, len(hands) - 1)
            tried = hands
            opponents = in_other_suits(hands[rising[indexes]], random, deck)[:, :own_cards]
            opponents = np.hstack([opponents, _from_the_rest(opponents, own_cards - opponents.shape[1], random, deck)])
        free = np.flatnonzero((held & hands_of(opponents, deck)) == 0)
        deals = np.hstack([tried[free], opponents[free]])
        new_gaps = gaps(deals, free)
        closer = new_gaps < best_gaps[free]
        best[free[closer]], best_gaps[free[closer]] = deals[closer], new_gaps[closer]
    return best


def _from_the_rest(known: CardRows, cards: int, random: Generator, deck: Deck) -> CardRows:
    """Draws so many cards for each row, from those that are not in it."""
    if not cards:
        return known[:, :0]
    sort_keys = random.random((len(known), deck.size), np.float32)
    np.put_along_axis(sort_keys, np.searchsorted(deck.cards, known), np.inf, axis=1)
    return np.asarray(np.array(deck.cards)[sort_keys.argsort(axis=1, kind="stable")[:, :cards]])


def _in_dealing_order(
    known: CardRows, piles: Sequence[Pile], every_pile: Sequence[Pile], random: Generator, deck: Deck
) -> CardRows:
    """Fills out deals of `piles` with random cards, and puts the columns in the order of `every_pile`."""
    others = [pile for pile in every_pile if pile not in piles]
    deals = np.hstack([known, _from_the_rest(known, sum(pile.cards for pile in others), random, deck)])
    owners = [pile for pile in (*piles, *others) for _ in range(pile.cards)]
    columns = []
    for pile in every_pile:
        columns += [column for column, owner in enumerate(owners) if owner == pile]
    return deals[:, columns]
