"""Counts a side bet on both whole hands of a showdown, such as a bad beat, with the showdown kernels.

A kernel gives, for the player's hands of each strength, the dealer hands under any one threshold. Put that threshold at
each strength where the wager starts to treat the dealer's hand differently, and the differences are the deals for every
pair of kinds. The deals that the player wins are the lowest of them.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from feltmath.counting.arrays import Counts, alike_in
from feltmath.counting.clauses import Deals, RowReader, treats_suits_alike
from feltmath.counting.counters.base import Question
from feltmath.counting.counters.own_hands import OwnHandsCounter, Region, StandIns, as_dealt, reader_of, sides_of
from feltmath.counting.evaluator import table_evaluator
from feltmath.counting.showdown import TOTAL, WEIGHT, FlushShowdown, PatternShowdown, examples_of
from feltmath.model.clauses import AtLeast, Compares, Is, Same
from feltmath.model.deal import Pile
from feltmath.model.rankings import Ranking
from feltmath.workers import Workers

SECONDS_A_THRESHOLD = 0.05


def _ranking_of(reader: RowReader) -> Ranking:
    for view in reader.views:
        if view.contest:
            return view.contest.ranking
    for atom in reader.atoms:
        if isinstance(atom, Is):
            return atom.view.ranking
    return reader.views[0].ranking


def _is_two_whole_hands(reader: RowReader) -> bool:
    ranking = _ranking_of(reader)
    sizes = {sum(pile.cards for pile in region) for region in reader.regions}
    if len(reader.regions) != 2 or len(sizes) != 1 or any(view.cards not in sizes for view in reader.views):
        return False
    if len({view.contest for view in reader.views if view.contest}) > 1:  # a stand-in has one result
        return False
    (cards,) = sizes
    if ranking.name == "flush":
        return cards in ranking.cards
    return ranking.plays_every_card(cards)


def _rests_on_strength(reader: RowReader) -> bool:
    """Says whether the strengths of the two hands tell all that the wager asks about them."""
    ranking = _ranking_of(reader)
    ranked = [(atom.view, atom.phrase) for atom in reader.atoms if isinstance(atom, Is)]
    ranked += [(reader.hand, phrase) for phrase in reader.rows.phrases]
    views_that_name_a_suit = {view for view, phrase in ranked if phrase.suit}
    if any(view.ranking != ranking for view, _ in ranked) or len(views_that_name_a_suit) > 1:
        return False
    # Where every card plays, a strength gives all the ranks, and says whether they share a suit.
    others = [atom for atom in reader.atoms if not isinstance(atom, Is | Compares)]
    return all(
        isinstance(atom, AtLeast | Same) and treats_suits_alike(atom) and not ranking.by_length for atom in others
    )


class _Kinds:
    """How a wager tells the hands of each side apart."""

    def __init__(self, reader: RowReader) -> None:
        ranking = _ranking_of(reader)
        self.sides = sides_of(reader)
        self.evaluator = table_evaluator(ranking, sum(pile.cards for pile in self.sides[0]))
        self.examples = examples_of(ranking, self.evaluator.every_strength, suit=0)
        alike = np.zeros(len(self.examples), np.int64)
        both = Deals(as_dealt(self.sides, [self.examples, self.examples]), results=alike)

        def kinds_on(side: Region) -> tuple[Counts, Counts]:
            views = {view for view in reader.views if view.contest or side[0] in view.piles}
            return alike_in([alike, *reader.signature(both, views)])

        player, dealer = self.sides
        # One strength index of each of the player's kinds, and the kind of each strength index.
        self.players, self.player_kinds = kinds_on(player)
        _, dealer_kinds = kinds_on(dealer)
        # The strength indexes at which the dealer's kind changes.
        self.thresholds = [0, *(np.flatnonzero(np.diff(dealer_kinds)) + 1).tolist()]


class TwoHandsCounter(OwnHandsCounter):
    why_it_is_slow = "it tells too many of the dealer's hands apart"

    @staticmethod
    def seconds_for(question: Question) -> float | None:
        reader = reader_of(question)
        if (
            not reader
            or not _ranking_of(reader).is_built_in
            or not _is_two_whole_hands(reader)
            or not _rests_on_strength(reader)
        ):
            return None
        return SECONDS_A_THRESHOLD * len(_Kinds(reader).thresholds)

    def _stand_ins(self, reader: RowReader, workers: Workers) -> StandIns:
        kinds = _Kinds(reader)
        evaluator = kinds.evaluator
        strengths = evaluator.every_strength
        kernel = FlushShowdown if evaluator.ranking.by_length else PatternShowdown
        ledgers = [
            kernel(evaluator, evaluator.cards, 0, int(strengths[threshold]), workers) for threshold in kinds.thresholds
        ]
        # By the strength of the player's hand: the deals under each threshold, which are those that do not qualify.
        under = [ledger.cells[TOTAL.start] for ledger in ledgers]
        under.append(ledgers[0].cells[WEIGHT] * ledgers[0].dealer_hands)
        _, wins, ties = ledgers[0].cells[TOTAL]  # no hand is under the first threshold, so every deal is compared
        players, dealers, results, weights = [], [], [], []
        for threshold, (low, high) in zip(kinds.thresholds, pairwise(under), strict=True):
            # Lined up from the weakest, this kind is the dealer hands from `low` to `high`. Wins come first, then ties.
            beaten, not_better = np.clip(wins, low, high), np.clip(wins + ties, low, high)
            for result, deals in enumerate([beaten - low, not_better - beaten, high - not_better]):  # as in RESULTS
                by_kind = np.zeros(len(kinds.players), np.int64)
                np.add.at(by_kind, kinds.player_kinds, deals)
                for kind in np.flatnonzero(by_kind).tolist():
                    players.append(kinds.players[kind])
                    dealers.append(threshold)
                    results.append(result)
                    weights.append(int(by_kind[kind]))
        dealt = as_dealt(kinds.sides, [kinds.examples[players], kinds.examples[dealers]])
        return StandIns(dealt, weights, np.array(results))

    def examples(self) -> Iterator[dict[Pile, tuple[int, ...]]]:
        """Gives none, because its stand-ins are not real deals."""
        return iter(())
