"""Counts a side bet on two whole hands of any deck, where each of its conditions looks at one hand or at the result.

The hands of each side fall into the few kinds that the wager tells apart. One sweep for each kind of dealer's hand
gives the deals that each kind of player's hand wins, ties and loses against it.
"""

from collections.abc import Iterator

import numpy as np

from feltmath.counting.arrays import Counts, Hands, Strengths, alike_in
from feltmath.counting.clauses import Deals, RowReader, treats_suits_alike
from feltmath.counting.counters.base import Question
from feltmath.counting.counters.own_hands import (
    OwnHandsCounter,
    Region,
    StandIns,
    as_dealt,
    cards_in_region,
    reader_of,
    sides_of,
)
from feltmath.counting.evaluator import evaluator_for
from feltmath.counting.listing import hands_listed, listed_hands
from feltmath.counting.subset_sweep import NEVER_PASSED, DealerHands, Sizes
from feltmath.model.clauses import Matches
from feltmath.model.conditions import RESULTS
from feltmath.model.deal import Pile
from feltmath.model.rankings import MAX_CARDS
from feltmath.workers import Workers

NO_UPCARDS = np.zeros((1, 1), np.uint64)


def _looks_at_one_hand_at_a_time(reader: RowReader) -> bool:
    sides = [set(region) for region in reader.regions]
    contests = {view.contest for view in reader.views if view.contest}
    if len(sides) != 2 or len(contests) > 1 or any(set(view.piles) not in sides for view in reader.views):
        return False
    if any(isinstance(atom, Matches) or not treats_suits_alike(atom) for atom in reader.atoms):
        return False
    return not any(phrase.suit for phrase in reader.rows.phrases)


class AnyTwoHandsCounter(OwnHandsCounter):
    is_general = True
    permutes_suits = False
    why_it_is_slow = "it tells too many of the dealer's hands apart"

    @staticmethod
    def seconds_for(question: Question) -> float | None:
        reader, deck = reader_of(question), question.hand.deck
        if not reader or not deck.treats_suits_alike or not _looks_at_one_hand_at_a_time(reader):
            return None
        sizes = Sizes(*map(cards_in_region, sides_of(reader)))
        if max(sizes) > MAX_CARDS:
            return None
        kinds = len(question.hand.ranking.categories) + len(reader.atoms)
        return sizes.seconds(deck, hands_listed(deck, sizes.player), len(RESULTS) * kinds)

    def _stand_ins(self, reader: RowReader, workers: Workers) -> StandIns:
        deck, sides = reader.hand.deck, sides_of(reader)
        sizes = Sizes(*map(cards_in_region, sides))
        contest = next((view.contest for view in reader.views if view.contest), None)

        def strengths_of(hands: Hands) -> Strengths:
            if contest is None:
                return np.zeros(len(hands), np.uint32)
            return evaluator_for(contest.ranking, sizes.player, contest.ace_low).strengths(hands)

        def kinds_on(side: Region, hands: Hands) -> tuple[Counts, Counts]:
            views = {view for view in reader.views if view.contest or side[0] in view.piles}
            alike = np.zeros(len(hands), np.int64)
            return alike_in([alike, *reader.signature(Deals(as_dealt(sides, [hands, hands]), results=alike), views)])

        players, weights = listed_hands(deck, sizes.player)
        dealers, _ = listed_hands(deck, sizes.dealer)
        player_examples, player_kinds = kinds_on(sides[0], players)
        dealer_examples, dealer_kinds = kinds_on(sides[1], dealers)
        mine, theirs = strengths_of(players), strengths_of(dealers)
        thresholds = [mine, mine + np.uint32(1), np.full_like(mine, NEVER_PASSED)]

        def deals_against(kind: int) -> Counts:
            """Counts by [result, the player's kind]."""
            passed = np.where(dealer_kinds == kind, theirs, np.uint32(NEVER_PASSED))
            line = DealerHands(deck, sizes, passed)
            under = [line.under(threshold, players, passed, NO_UPCARDS)[:, 0] for threshold in thresholds]
            deals = np.zeros((len(player_examples), len(RESULTS)), np.int64)
            np.add.at(deals, player_kinds, (np.diff(under, axis=0, prepend=0) * weights).T)
            return deals.T

        counted = np.array(list(workers.map(deals_against, range(len(dealer_examples)), "showdowns")))
        their_kinds, results, my_kinds = np.nonzero(counted)
        dealt = as_dealt(sides, [players[player_examples[my_kinds]], dealers[dealer_examples[their_kinds]]])
        return StandIns(dealt, counted[their_kinds, results, my_kinds].tolist(), results)

    def examples(self) -> Iterator[dict[Pile, tuple[int, ...]]]:
        """Gives none, because its stand-ins are not real deals."""
        return iter(())
