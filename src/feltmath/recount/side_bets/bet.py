"""Everything that one side bet asks about a deal, checked once so that the rest may rely on it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from feltmath.model.clauses import Atom, Clause, atoms_in, views_in
from feltmath.model.deal import Pile, View
from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.recount.classifier import PlainClassifier
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.showdown import check_comparable


class PileGroup(NamedTuple):
    """Piles that the bet only ever takes together. To count deals, all their cards may be put in the first."""

    pile: int  # the index of that first pile
    cards: int


class RankedHand(NamedTuple):
    """The hand that a paytable's ordinary rows are about."""

    view: View
    classifier: PlainClassifier


class SideBet:
    """The piles, clauses and ranked hand of one bet. Arrays of deals have a row for each of `piles`, in their order."""

    def __init__(
        self, piles: Sequence[Pile], clauses: Sequence[Clause], ranked: RankedHand | None, deck: Deck = STANDARD_DECK
    ) -> None:
        self.deck = deck
        self.piles = tuple(piles)
        self.clauses = tuple(clauses)
        self.ranked = ranked
        self.atoms = list(dict.fromkeys(atom for clause in clauses for atom in atoms_in(clause)))
        for atom in self.atoms:
            if not isinstance(atom, Atom):
                raise CannotRecount(f"the checkers cannot judge the condition {atom!r}")
        views = [view for atom in self.atoms for view in views_in(atom)]
        if ranked:
            views.append(ranked.view)
        self.contests = {view.contest for view in views if view.contest}
        # Each set of piles that the bet takes together as one hand.
        self.hands = {hand for view in views for hand in self.hands_in(view)}

        if sum(pile.cards for pile in piles) > deck.size:
            raise CannotRecount("one deck cannot be dealt into these piles")
        for contest in self.contests:
            cards = self.size(self.indexes(contest.player))
            if cards != self.size(self.indexes(contest.dealer)):
                raise CannotRecount("a losing hand must be one of two hands of the same size")
            check_comparable(contest.ranking, cards)

    def indexes(self, piles: Iterable[Pile]) -> frozenset[int]:
        return frozenset(map(self.piles.index, piles))

    def size(self, hand: Iterable[int]) -> int:
        return sum(self.piles[index].cards for index in hand)

    def hands_in(self, view: View) -> list[frozenset[int]]:
        """Lists the hands that a view rests on, each as the indexes of its piles. The losing hand rests on both."""
        if view.contest:
            return [self.indexes(view.contest.player), self.indexes(view.contest.dealer)]
        return [self.indexes(view.piles)]

    def pile_groups(self) -> list[PileGroup]:
        """Lists the largest first. Piles that the bet never looks at change no chance, and are left out."""
        by_hands: dict[frozenset[frozenset[int]], list[int]] = {}
        for index, pile in enumerate(self.piles):
            hands = frozenset(hand for hand in self.hands if index in hand)
            if hands and pile.cards:
                by_hands.setdefault(hands, []).append(index)
        groups = [PileGroup(indexes[0], self.size(indexes)) for indexes in by_hands.values()]
        return sorted(groups, key=lambda group: group.cards, reverse=True)
