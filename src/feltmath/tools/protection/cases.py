"""Tries each thing that a player might see: by counting where that can be done, and otherwise by sampling."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from feltmath.errors import OptionError, RuleError
from feltmath.model.deal import BOARD, DEALER, Pile, board_cards_in_words, places_seen_early
from feltmath.returns.pricer import Pricer
from feltmath.rulefile.load import changed
from feltmath.rulefile.shapes import DROP
from feltmath.tools.protection.edges import Edge, is_safe
from feltmath.tools.protection.estimates import estimate
from feltmath.tools.protection.gains import Gains


class Cases:
    """Finds the edge in each case. Those that can be neither counted nor sampled are listed in `out_of_reach`."""

    def __init__(self, pricer: Pricer, seed: int, error: Fraction | None) -> None:
        tables = [(wager, paytable) for wager, paytable in pricer.chosen() if wager.streets]
        if not tables:
            raise OptionError("seen cards help only on a wager with a decision, and none is among those chosen")
        self.pricer, self.seed, self.error = pricer, seed, error
        self.wager, self.paytable = tables[0]
        value = pricer.without_cap_study(self.wager, self.paytable).expected_value
        self.as_dealt = Edge(
            player_edge=float(value),
            expected_value=value,
            dealer_cards=self.wager.upcards,
            board_cards=places_seen_early(self.wager.players_cards.piles),
        )
        self.out_of_reach: list[str] = []
        play = pricer.solution(self.paytable).informed_play()
        self.gains = Gains(self.wager, play) if play else None

    def with_dealer_cards(self) -> Iterator[Edge]:
        dealers_cards = self.wager.dealer.cards_of(DEALER) if self.wager.dealer else 0
        fewest = self.wager.upcards + 1
        if self.wager.move and fewest < dealers_cards:
            self.out_of_reach.append(f"{fewest} to {dealers_cards - 1} of the dealer's cards, {self._why_not}")
            fewest = dealers_cards
        for cards in range(fewest, dealers_cards + 1):
            case = replace(self.as_dealt, dealer_cards=cards)
            if self.gains and cards == dealers_cards:
                yield _exact(case, self.gains.play.value_with_nothing_hidden())
            elif counted := self._counted(case, "dealer_shows", cards):
                yield counted
            elif self.gains:
                yield self._estimated(self.gains, case)
            else:
                self.out_of_reach.append(f"{cards} or more of the dealer's cards, {self._why_not}")
                return

    def with_board_cards(self) -> Iterator[Edge]:
        """Tries one board card, then two, and so on until the edge turns. Against a paytable it also tries them all."""
        if self.wager.stub:
            self.out_of_reach.append("cards of the stub, seen before the draw")
        hidden = [pile for pile in self.wager.players_cards.piles if pile.holder == BOARD and not pile.is_seen(0)]
        hidden_cards = sum(pile.cards for pile in hidden)
        has_turned = False
        for cards in range(1, hidden_cards + 1):
            is_always_tried = cards == hidden_cards and not self.wager.dealer
            if has_turned and not is_always_tried:
                continue
            for exposed in _ways_to_see(hidden, cards):
                places = tuple(sorted([*self.as_dealt.board_cards, *exposed]))
                if counted := self._counted(replace(self.as_dealt, board_cards=places), "seen_early", list(places)):
                    if not is_safe(counted):
                        has_turned = True
                    yield counted
                else:
                    self.out_of_reach.append(f"{board_cards_in_words(places)}, seen early")

    def with_shared_hands(self, largest_table: int) -> Iterator[Edge]:
        if self.wager.stub:  # each player has a deck, so there is nothing to share
            return
        nothing_is_hidden = all(pile.is_seen(0) for pile in self.wager.piles)
        for seats in range(2, largest_table + 1):
            case = replace(self.as_dealt, seats=seats)
            if nothing_is_hidden:
                yield case
            elif not self.gains:
                where = "where each player has several" if self.wager.lines else f"against a dealer {self._why_not}"
                self.out_of_reach.append(f"shared hands, {where}")
                return
            elif not self.gains.deals_in_a_batch(seats):
                self.out_of_reach.append(f"the shared hands of {seats} seats or more, with so many cards to come")
                return
            else:
                yield self._estimated(self.gains, case)

    @property
    def _why_not(self) -> str:
        """Names the shape of game in which cards cannot be taken out of the deck."""
        if self.wager.move:
            return "in a game of two hands each"
        if self.wager.shares_a_board:
            return "on a shared board"
        ranking = self.wager.hand.ranking
        if not ranking.is_built_in:
            return "with a deck or a ranking of the game's own"
        has_spare_cards = not ranking.by_length and not ranking.plays_every_card(self.wager.hand.cards)
        return "in a showdown in which some cards do not play" if has_spare_cards else "in a showdown of this shape"

    def _counted(self, case: Edge, key: str, value: object) -> Edge | None:
        """Counts the game with one rule changed. It gives None if that is too large, the only fault it can have."""
        side_bets = {each.key(): DROP for each in self.pricer.game.wagers.values() if each.id != self.wager.id}
        variant = changed(self.pricer.game, side_bets | {self.wager.key(key): value})
        try:
            table = self.pricer.under(variant).without_cap_study(variant.wagers[self.wager.id], self.paytable)
        except RuleError:
            return None
        return _exact(case, table.expected_value)

    def _estimated(self, gains: Gains, case: Edge) -> Edge:
        return estimate(gains, case, self.seed, self.error, self.pricer.workers)


def _exact(case: Edge, value: Fraction) -> Edge:
    return replace(case, player_edge=float(value), expected_value=value)


def _ways_to_see(hidden: Sequence[Pile], cards: int) -> list[list[int]]:
    """Lists the sets of so many hidden cards, by their places in the board.

    Among cards that are shown together only the number seen matters, so the last of them are taken.
    """
    found = []
    for seen_by_pile in product(*(range(pile.cards + 1) for pile in hidden)):
        if sum(seen_by_pile) == cards:
            places: list[int] = []
            for pile, seen in zip(hidden, seen_by_pile, strict=True):
                places += pile.places[pile.cards - seen :]
            found.append(places)
    return sorted(found)
