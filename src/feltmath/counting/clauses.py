"""Reads a wager's own hands, and its paytable's rows, off many deals at once."""

from collections.abc import Collection, Hashable, Iterator
from functools import reduce
from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import (
    Column,
    Counts,
    Dealt,
    Hands,
    Truths,
    alike_in,
    count_among,
    faces_of,
    rounds_in,
    together,
)
from feltmath.counting.classifier import Classifier, ranked_classifier
from feltmath.counting.evaluator import evaluator_for
from feltmath.model.cards import DECK, DEUCE, SUITS
from feltmath.model.clauses import (
    COLOUR,
    RANK,
    SUIT,
    AllOf,
    AnyOf,
    AtLeast,
    Atom,
    Clause,
    Compares,
    Is,
    Kicker,
    Matches,
    Not,
    Run,
    Same,
    SuitLengths,
    atoms_in,
    views_in,
)
from feltmath.model.conditions import LOSE, RESULTS, TIE, Ending
from feltmath.model.deal import Contest, Pile, View
from feltmath.model.rankings import CATEGORY_SHIFT, printed_face
from feltmath.model.schedules import PAYTABLE, UNRANKED, HandClass, Rows

EVERY_CARD = range(DECK)
CARDS_BY_SUIT = [frozenset(EVERY_CARD[suit :: len(SUITS)]) for suit in range(len(SUITS))]
CLUBS, DIAMONDS, HEARTS, SPADES = CARDS_BY_SUIT
# The sets of cards that count as alike in each way. A joker is in none.
KINDS = {
    SUIT: CARDS_BY_SUIT,
    COLOUR: [CLUBS | SPADES, DIAMONDS | HEARTS],
    RANK: [frozenset(EVERY_CARD[first : first + len(SUITS)]) for first in sorted(CLUBS)],
}


def treats_suits_alike(atom: Atom) -> bool:
    match atom:
        case Is():
            return atom.phrase.suit is None
        case AtLeast():
            return all(kind <= atom.among or kind.isdisjoint(atom.among) for kind in KINDS[RANK])
        case Same() | Matches():
            return atom.what != COLOUR
    return True


class Deals:
    """Some deals, and the hands that views take from them."""

    def __init__(self, dealt: Dealt, results: Counts | None = None) -> None:
        """`results`, as indexes in RESULTS, is for a counter that knows them and holds only stand-ins for the hands."""
        self.dealt = dealt
        self._given = results
        self._results: dict[Contest, Counts] = {}

    def __len__(self) -> int:
        return rounds_in(self.dealt)

    def results(self, contest: Contest) -> Counts:
        if self._given is not None:
            return self._given
        if contest not in self._results:
            evaluator = evaluator_for(contest.ranking, sum(pile.cards for pile in contest.player), contest.ace_low)
            player = evaluator.strengths(together(self.dealt, contest.player))
            dealer = evaluator.strengths(together(self.dealt, contest.dealer))
            in_order_of_results = [player > dealer, player == dealer, player < dealer]
            self._results[contest] = np.select(in_order_of_results, range(len(RESULTS)))
        return self._results[contest]

    def hands(self, view: View) -> Hands:
        """After a tie there is no losing hand, and what this gives for one means nothing."""
        own = together(self.dealt, view.piles)
        if view.contest is None:
            return own
        player_loses = self.results(view.contest) == RESULTS.index(LOSE)
        return np.where(player_loses, own, together(self.dealt, view.contest.dealer))

    def exists(self, view: View) -> Truths | bool:
        """Says whether each deal has the view's hand. Only a losing hand can be missing."""
        return view.contest is None or self.results(view.contest) != RESULTS.index(TIE)


class RowReader:
    """A reader of the row that each deal takes, for a wager with no decision."""

    def __init__(self, hand: View, rows: Rows) -> None:
        self.hand, self.rows = hand, rows
        self.atoms = list(dict.fromkeys(atom for _, clause in rows.named for atom in atoms_in(clause)))
        self.views = [view for atom in self.atoms for view in views_in(atom)]
        tables: dict[View, dict[str, Rows]] = {}
        if rows.phrases or not rows.named:
            self.views.append(hand)
            tables[hand] = {PAYTABLE: Rows(rows.ranking, rows.phrases)}
        for atom in self.atoms:
            if isinstance(atom, Is):
                tables.setdefault(atom.view, {})[atom.phrase.name] = Rows(atom.view.ranking, (atom.phrase,))
        self._classifiers: dict[View, Classifier] = {
            view: ranked_classifier(view, tuple(own.items())) for view, own in tables.items()
        }

    @property
    def regions(self) -> list[tuple[Pile, ...]]:
        """Groups the piles that every view takes together, since they can be dealt as one. The largest comes first."""
        sides = []
        for view in self.views:
            sides.append(view.piles)
            if view.contest:
                sides.append(view.contest.dealer)
        alike: dict[tuple[bool, ...], list[Pile]] = {}
        for pile in dict.fromkeys(pile for side in sides for pile in side):
            alike.setdefault(tuple(pile in side for side in sides), []).append(pile)
        return sorted(map(tuple, alike.values()), key=lambda piles: -sum(pile.cards for pile in piles))

    def endings(self, deals: Deals) -> tuple[list[Ending], Counts]:
        """Gives the different endings, and the index of each deal's."""
        classes: list[HandClass] = [HandClass(UNRANKED, ((PAYTABLE, None),), None, UNRANKED.name)]
        class_indexes = np.zeros(len(deals), np.int64)
        if self.rows.phrases:
            ranked, indexes = self._classifiers[self.hand].classes_of(deals.hands(self.hand))
            classes += ranked
            class_indexes = np.where(deals.exists(self.hand), indexes + 1, 0)
        columns: list[Column] = [class_indexes, *(self.holds(clause, deals) for _, clause in self.rows.named)]
        examples, kinds = alike_in(columns)
        by_kind = zip(*(column[examples].tolist() for column in columns), strict=True)
        return [self._ending(classes[index], truths) for index, *truths in by_kind], kinds

    def _ending(self, ranked: HandClass, truths: list[bool]) -> Ending:
        """Takes the first row that a deal fits, from its hand's class and whether it fits each named hand."""
        fits = {name for (name, _), holds in zip(self.rows.named, truths, strict=True) if holds}
        if ranked_row := ranked.row(PAYTABLE):
            fits.add(ranked_row)
        row = next((name for name in self.rows.names if name in fits), None)
        suit = ranked.suit if row == ranked_row else None
        return Ending(HandClass(ranked.hands, ((PAYTABLE, row),), suit, ranked.hands.name), fits=frozenset(fits))

    def signature(self, deals: Deals, only: set[View] | None = None) -> list[Column]:
        """Deals that agree in all these columns end alike, and still do when their suits are permuted."""
        return list(dict(self._signature(deals, only)).values())

    def _signature(self, deals: Deals, only: set[View] | None) -> Iterator[tuple[Hashable, Column]]:
        by_suit: set[tuple[View, frozenset[int]]] = set()  # each view, and cards to be counted suit by suit
        for view, classifier in self._classifiers.items():
            if only is None or view in only:
                yield from (((view, n), column) for n, column in enumerate(classifier.codes(deals.hands(view))))
                if classifier.named_suits:
                    by_suit.add((view, frozenset(EVERY_CARD) - view.deck.wild_cards))
        for atom in self.atoms:
            if isinstance(atom, Is | Compares):
                continue
            if only is not None and atom.view not in only:
                continue
            if treats_suits_alike(atom):
                yield atom, self._test(atom, deals)
            elif isinstance(atom, AtLeast):
                by_suit |= {(atom.view, _of_the_same_ranks(atom.among & suit)) for suit in CARDS_BY_SUIT}
                by_suit.add((atom.view, atom.among - set(EVERY_CARD)))
            else:
                by_suit |= {(view, frozenset(EVERY_CARD)) for view in views_in(atom)}
        for view, cards in by_suit:
            for some in {cards & suit for suit in CARDS_BY_SUIT} | {cards - set(EVERY_CARD)}:
                if some:
                    yield (view, some), count_among(deals.hands(view), some, view.deck)
        for contest in {view.contest for view in self.views if view.contest}:
            yield contest, deals.results(contest)

    def holds(self, clause: Clause, deals: Deals) -> Truths:
        match clause:
            case AllOf(parts):
                return reduce(np.logical_and, (self.holds(part, deals) for part in parts))
            case AnyOf(parts):
                return reduce(np.logical_or, (self.holds(part, deals) for part in parts))
            case Not(part):
                return ~self.holds(part, deals)
            case Compares(contest, result):
                return np.asarray(deals.results(contest) == RESULTS.index(result))
        return self._test(clause, deals) & deals.exists(clause.view)

    def _test(self, atom: Is | AtLeast | Same | SuitLengths | Run | Kicker | Matches, deals: Deals) -> Truths:
        view, hands = atom.view, deals.hands(atom.view)

        def among(cards: Collection[int]) -> NDArray[np.uint8]:
            return count_among(hands, cards, view.deck)

        match atom:
            case Is():
                classes, indexes = self._classifiers[view].classes_of(hands)
                return np.asarray(np.take([_satisfies(hand, atom) for hand in classes], indexes))
            case AtLeast():
                return among(atom.among) >= atom.count
            case Same():
                return np.asarray(reduce(np.logical_or, (among(kind) == view.cards for kind in KINDS[atom.what])))
            case SuitLengths():
                lengths = list(map(among, CARDS_BY_SUIT))
                return np.asarray(reduce(np.logical_and, map(np.equal, _longest_first(lengths), atom.lengths)))
            case Run():
                wild = view.deck.wild_cards
                is_held = {face: among(kind - wild) > 0 for face, kind in enumerate(KINDS[RANK], DEUCE)}
                runs = view.ranking.runs(atom.length, view.ace_low)
                filled = (sum((is_held[printed_face(face)] for face in run), among(wild)) for run in runs)
                return reduce(np.logical_or, (each >= atom.length for each in filled), np.zeros(len(hands), bool))
            case Kicker():
                strengths = evaluator_for(view.ranking, view.cards, view.ace_low).strengths(hands)
                place = sum(times for times in view.ranking.category(atom.category).sets if times > 1)
                is_of_the_category = strengths >> CATEGORY_SHIFT == view.ranking.number(atom.category)
                return np.asarray(is_of_the_category & np.isin(faces_of(strengths)[:, place], list(atom.faces)))
            case Matches():
                others = deals.hands(atom.other)
                matching = (among(kind) * (count_among(others, kind, view.deck) > 0) for kind in KINDS[atom.what])
                return np.asarray(sum(matching)) >= atom.count
        assert_never(atom)


def _of_the_same_ranks(cards: frozenset[int]) -> frozenset[int]:
    return frozenset(card for kind in KINDS[RANK] if kind & cards for card in kind)


def _satisfies(hand: HandClass, atom: Is) -> bool:
    """Says whether a hand would take the atom's row, except that not every hand satisfies the lowest category."""
    is_lowest = atom.phrase.hands.category == atom.view.ranking.categories[0].name
    if is_lowest and not atom.phrase.or_better and hand.hands.category != atom.phrase.hands.category:
        return False
    return hand.row(atom.phrase.name) is not None


def _longest_first(lengths: list[NDArray[np.uint8]]) -> list[NDArray[np.uint8]]:
    for one, other in ((0, 1), (2, 3), (0, 2), (1, 3), (1, 2)):  # five swaps put any four in order
        lengths[one], lengths[other] = (
            np.maximum(lengths[one], lengths[other]),
            np.minimum(lengths[one], lengths[other]),
        )
    return lengths
