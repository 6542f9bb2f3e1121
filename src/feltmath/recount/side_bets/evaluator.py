"""Evaluates a side bet's clauses for many deals at once. This is the one place that says when a clause holds.

The arrays of a deal's piles may have any shapes that broadcast together. A hand that many deals share is then given
once, and looked at once.
"""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.model.clauses import (
    AllOf,
    AnyOf,
    AtLeast,
    Clause,
    Compares,
    Is,
    Kicker,
    Matches,
    Not,
    Run,
    Same,
    SuitLengths,
)
from feltmath.model.conditions import LOSE, TIE
from feltmath.model.deal import Contest, Pile, View
from feltmath.model.rankings import Ranking
from feltmath.recount.classifier import PhraseClassifier, PlainClassifier
from feltmath.recount.deck import (
    CARDS_OF_COLOUR,
    CARDS_OF_SUIT,
    DEUCES,
    HOLDINGS,
    SUIT_SHIFTS,
    Hands,
    bits_of,
    count_among,
    sizes_of,
)
from feltmath.recount.rankings import ACE, DIGIT_BITS, FACE_BITS, LOW_ACE, TOP_ACE, CardPattern, plain_ranking
from feltmath.recount.rows import DEFAULT, PlainRow
from feltmath.recount.showdown import best_strengths, has_result
from feltmath.recount.side_bets.bet import SideBet

Answers = NDArray[np.bool_]
# The number of deals, by the index of their classification and the bits of the clauses that hold.
ClauseCounts = Counter[tuple[int, int]]

CARDS_OF_FACE = {face: DEUCES << (face - 2) for face in range(2, ACE + 1)}
CARDS_SHARING = {"suit": CARDS_OF_SUIT, "colour": CARDS_OF_COLOUR, "rank": tuple(CARDS_OF_FACE.values())}
# How many cards come before the kicker.
CARDS_IN_SETS = {
    CardPattern.PAIR: 2,
    CardPattern.TWO_PAIR: 4,
    CardPattern.THREE_OF_A_KIND: 3,
    CardPattern.FOUR_OF_A_KIND: 4,
}
TESTED_ROW = 1  # row 0 is a default, so that the tested row never takes a hand only as the last resort


class RowTest(NamedTuple):
    """How to answer one `Is`."""

    classifier: PlainClassifier
    by_classification: Answers


class ClauseEvaluator:
    """Says which of a bet's clauses hold. It keeps nothing between calls, so threads may share it."""

    def __init__(self, bet: SideBet) -> None:
        self.bet = bet
        self._row_tests = _row_tests(bet)

    def classifiers(self) -> list[PlainClassifier]:
        """Lists the classifiers whose classifications settle the ranked hand's rows and every `Is`."""
        of_tests = list(dict.fromkeys(row_test.classifier for row_test in self._row_tests.values()))
        return [self.bet.ranked.classifier, *of_tests] if self.bet.ranked else of_tests

    def evaluate(self, dealt: Sequence[Hands]) -> tuple[NDArray[np.uint16], NDArray[np.uint64]]:
        """Gives the index of each deal's classification, and a bit for each clause that holds.

        The index is one past the last classification if there is no losing hand, and 0 if no hand is ranked.
        """
        deals = _EvaluatedDeals(self.bet, self._row_tests, dealt)
        bits = np.zeros(deals.shape, np.uint64)
        for index, clause in enumerate(self.bet.clauses):
            bits |= deals.holds(clause) * np.uint64(1 << index)
        classifications = np.zeros(deals.shape, np.uint16)
        if self.bet.ranked:
            view, classifier = self.bet.ranked
            no_hand = np.uint16(len(classifier.classifications))
            classifications[...] = np.where(deals.exists(view), deals.classifications(view, classifier), no_hand)
        return classifications, bits

    def answers(self, dealt: Sequence[Hands]) -> list[Answers]:
        """Says for each clause whether it holds in each deal."""
        deals = _EvaluatedDeals(self.bet, self._row_tests, dealt)
        return [deals.holds(clause) for clause in self.bet.clauses]

    def count(self, dealt: Sequence[Hands], weights: Sequence[int]) -> ClauseCounts:
        """Counts the outcomes of a list of deals, each of which stands for as many as its weight."""
        classifications, bits = self.evaluate(dealt)
        counts: ClauseCounts = Counter()
        for classification, held, weight in zip(classifications.tolist(), bits.tolist(), weights, strict=True):
            counts[classification, held] += weight
        return counts


class _EvaluatedDeals:
    """Some deals, and what has been worked out about them so far."""

    def __init__(self, bet: SideBet, row_tests: dict[Is, RowTest], dealt: Sequence[Hands]) -> None:
        self.shape = np.broadcast_shapes(*(pile.shape for pile in dealt))
        self._row_tests = row_tests
        self._dealt = dict(zip(bet.piles, dealt, strict=True))
        self._hands: dict[View, Hands] = {}
        self._strengths: dict[tuple[tuple[Pile, ...], Ranking], NDArray[np.uint32]] = {}
        self._classifications: dict[tuple[View, PlainClassifier], NDArray[np.uint16]] = {}
        self._answers: dict[Clause, Answers] = {}

    def holds(self, clause: Clause) -> Answers:
        match clause:
            case AllOf(parts):
                return reduce(np.logical_and, map(self.holds, parts), np.ones(1, np.bool_))
            case AnyOf(parts):
                return reduce(np.logical_or, map(self.holds, parts), np.zeros(1, np.bool_))
            case Not(part):
                return ~self.holds(part)
            case Compares(contest, result):
                return self._ends_in(result, contest)
        if clause not in self._answers:
            answers = self._holds_of_cards(clause)
            if clause.view.contest:
                answers = answers & self.exists(clause.view)
            self._answers[clause] = answers
        return self._answers[clause]

    def exists(self, view: View) -> Answers:
        """Says in which deals the view has a hand. After a tie there is no losing hand."""
        return ~self._ends_in(TIE, view.contest) if view.contest else np.ones(1, np.bool_)

    def classifications(self, view: View, classifier: PlainClassifier) -> NDArray[np.uint16]:
        if (view, classifier) not in self._classifications:
            hands = self._hands_of(view)
            self._classifications[view, classifier] = classifier.classify(hands.ravel()).reshape(hands.shape)
        return self._classifications[view, classifier]

    def _holds_of_cards(self, atom: Is | AtLeast | Same | SuitLengths | Run | Kicker | Matches) -> Answers:
        view, hands = atom.view, self._hands_of(atom.view)

        def among(cards: int) -> NDArray[np.uint8]:
            return count_among(hands, cards, view.cards, view.deck)

        match atom:
            case Is():
                row_test = self._row_tests[atom]
                return row_test.by_classification.take(self.classifications(view, row_test.classifier))
            case AtLeast():
                return among(bits_of(atom.among)) >= atom.count
            case Matches():
                return sizes_of(hands & _cards_like(self._hands_of(atom.other), atom.what)) >= atom.count
            case Same():
                return np.asarray(np.any([among(cards) == view.cards for cards in CARDS_SHARING[atom.what]], axis=0))
            case SuitLengths():
                return _lengths_start_with(list(map(among, CARDS_OF_SUIT)), atom.lengths)
            case Run():
                wild = bits_of(view.deck.wild_cards)
                lacks = {face: among(cards & ~wild) == 0 for face, cards in CARDS_OF_FACE.items()}
                lacks[LOW_ACE] = lacks[TOP_ACE] = lacks[ACE]
                has_one = np.zeros(hands.shape, np.bool_)
                for run in plain_ranking(view.ranking).runs(atom.length, view.ace_low):
                    has_one |= np.sum([lacks[face] for face in run], axis=0) <= among(wild)
                return has_one
            case Kicker():
                rules = plain_ranking(view.ranking)
                number = rules.number(atom.category)
                strengths = best_strengths(view.ranking, view.cards, hands.ravel()).reshape(hands.shape)
                up_to_the_kicker = DIGIT_BITS * (CARDS_IN_SETS[rules.categories[number].shape] + 1)
                kickers = (strengths >> (FACE_BITS - up_to_the_kicker)) % (1 << DIGIT_BITS)
                return np.asarray((strengths >> FACE_BITS == number) & np.isin(kickers, list(atom.faces)))

    def _hands_of(self, view: View) -> Hands:
        """On a tie the dealer's hand stands in for the losing one, and `exists` discards what is found."""
        if view not in self._hands:
            if contest := view.contest:
                player, dealer = self._together(contest.player), self._together(contest.dealer)
                self._hands[view] = np.where(self._ends_in(LOSE, contest), player, dealer)
            else:
                self._hands[view] = self._together(view.piles)
        return self._hands[view]

    def _together(self, piles: tuple[Pile, ...]) -> Hands:
        return reduce(np.bitwise_or, (self._dealt[pile] for pile in piles))

    def _ends_in(self, result: str, contest: Contest) -> Answers:
        player = self._strengths_of(contest.player, contest.ranking)
        dealer = self._strengths_of(contest.dealer, contest.ranking)
        return has_result(player, dealer, result)

    def _strengths_of(self, piles: tuple[Pile, ...], ranking: Ranking) -> NDArray[np.uint32]:
        if (piles, ranking) not in self._strengths:
            hands = self._together(piles)
            found = best_strengths(ranking, sum(pile.cards for pile in piles), hands.ravel())
            self._strengths[piles, ranking] = found.reshape(hands.shape)
        return self._strengths[piles, ranking]


def _row_tests(bet: SideBet) -> dict[Is, RowTest]:
    """One classifier serves all the conditions that rank the same cards in the same way, with a table for each."""
    by_view: dict[View, list[Is]] = {}
    for atom in bet.atoms:
        if isinstance(atom, Is):
            by_view.setdefault(atom.view, []).append(atom)
    row_tests = {}
    for view, atoms in by_view.items():
        tables = [[PlainRow(DEFAULT), PlainRow.of(atom.phrase)] for atom in atoms]
        classifier = PhraseClassifier(view.ranking, view.cards, view.ace_low, tables)
        for table, atom in enumerate(atoms):
            takes_the_row = [classification.rows[table] == TESTED_ROW for classification in classifier.classifications]
            row_tests[atom] = RowTest(classifier, np.array(takes_the_row))
    return row_tests


def _ranks_held(hands: Hands) -> Hands:
    in_any_suit: Hands = reduce(np.bitwise_or, (hands >> shift for shift in SUIT_SHIFTS))
    return in_any_suit & np.uint64(HOLDINGS - 1)


def _cards_like(hands: Hands, what: str) -> Hands:
    """Gives every card of the deck that has the rank, suit or colour of some card of the hand."""
    if what == "rank":
        return _ranks_held(hands) * np.uint64(DEUCES)  # the product has a copy of those ranks in each suit
    alike = np.zeros_like(hands)
    for cards in map(np.uint64, CARDS_SHARING[what]):
        holds_one = hands & cards != 0
        alike |= holds_one * cards  # quicker than np.where
    return alike


def _lengths_start_with(lengths: list[NDArray[np.uint8]], wanted: tuple[int, ...]) -> Answers:
    fitting = np.ones(lengths[0].shape, np.bool_)
    for index, length in enumerate(wanted):
        # A selection sort, done for all the hands at once: the longest suit that is left moves to this index.
        for later in range(index + 1, len(lengths)):
            pair = lengths[index], lengths[later]
            lengths[index], lengths[later] = np.maximum(*pair), np.minimum(*pair)
        fitting &= lengths[index] == length
    return fitting
