"""Lays a batch's cards out as they lay on the table, and finds the deals that no deck could give."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts
from feltmath.errors import FileError
from feltmath.model.cards import JOKER, RANKS, SUITS, card_name
from feltmath.model.deal import BOARD, DEALER, PLAYER, Pile, indexes_of
from feltmath.model.decks import too_many
from feltmath.model.game import Game, Wager
from feltmath.model.moves import Draw, Split
from feltmath.recount.deck import Hands, cards_of, sizes_of
from feltmath.tools.logs.cards import NO_CARD, Written, hands_of, in_words, lengths_of, read_column, scrambled
from feltmath.tools.logs.layout import (
    BOARD_CARDS,
    DEALER_CARDS,
    DEALER_FRONT,
    DRAWN,
    HELD,
    PLAYER_CARDS,
    PLAYER_FRONT,
    UPCARD,
)
from feltmath.tools.logs.reader import LINE, Log
from feltmath.tools.logs.seating import Seated
from feltmath.tools.monitor.findings import Impossible

COLUMNS = {PLAYER: PLAYER_CARDS, DEALER: DEALER_CARDS, BOARD: BOARD_CARDS}
WORDS = {PLAYER: "the player's cards", DEALER: "the dealer's cards", BOARD: "the board"}
PAIRS_THAT_SHOW_SORTING = 40
SHARE_OUT_OF_ORDER = 0.02

Flags = NDArray[np.bool_]


class LoggedCards:
    """A batch's cards, by row. The seats of one deal share the cards that any of their rows gives."""

    def __init__(self, log: Log, batch: Seated, game: Game) -> None:
        self.log, self.batch, self.piles, self.deck = log, batch, game.piles, game.deck
        self.rounds = batch.rounds
        self._has_a_stub = bool(game.main and game.main.stub)
        self.starts = batch.starts
        self.impossible: dict[int, Impossible] = {}  # by deal
        self._refuse_columns_of_other_games(game.main)
        self.written = {holder: self._cards_of(holder) for holder in COLUMNS}
        if self._has_a_stub:
            self._read_the_cards_drawn(game.cards)
        if self.deck.jokers > 1 and not self.deck.is_a_shoe:
            self._number_the_jokers()
        self.is_known: dict[Pile, Flags] = {}
        self.hands: dict[Pile, Hands] = {}  # empty, where a pile is not known
        for holder, written in self.written.items():
            for pile, indexes in indexes_of(self.piles, holder).items():
                self.hands[pile] = hands_of(written[:, indexes], self.deck)
                self.is_known[pile] = written[:, indexes[0]] != NO_CARD
        self._find_cards_dealt_twice()

    @cached_property
    def is_possible(self) -> Flags:
        return ~np.isin(self.batch.deals, list(self.impossible))

    def filled_out(self, rows: Counts) -> dict[Pile, Hands]:
        """Gives the hands, with spare cards for a pile that is not known, because evaluators take only whole hands."""
        hands = {pile: self.hands[pile][rows] for pile in self.piles}
        taken = np.bitwise_or.reduce(list(hands.values())) | ~cards_of(self.deck).sum()
        for pile in self.piles:
            is_known = self.is_known[pile][rows]
            if is_known.all():
                continue
            for _ in range(pile.cards):
                lowest_spare = ~taken & (taken + np.uint64(1))  # the lowest bit that is not set
                hands[pile] = hands[pile] | np.where(is_known, np.uint64(0), lowest_spare)
                taken |= hands[pile]
        return hands

    def whole_hands(self, holder: str, rows: Counts) -> Hands:
        """Gives all of a holder's cards, or none where the log lacks any of them."""
        hands = np.zeros(len(rows), np.uint64)
        is_whole = np.ones(len(rows), bool)
        for pile in self.piles:
            if pile.holder == holder:
                hands |= self.hands[pile][rows]
                is_whole &= self.is_known[pile][rows]
        return np.where(is_whole, hands, np.uint64(0))

    def words(self, row: int) -> str:
        player, dealer, board = (in_words(written[row]) for written in self.written.values())
        words = player
        if dealer:
            words += f" against {dealer}"
        if board:
            words += f" {'with a stub of' if self._has_a_stub else 'on'} {board}"
        return words

    def is_sorted(self, holder: str) -> bool:
        """Says whether one order of the cards, ranks or suits explains a column, which then hides what came first."""
        if (holder == DEALER and UPCARD in self.rounds) or COLUMNS[holder] not in self.rounds:
            return False
        cards = self.written[holder][self.starts]
        cards = cards[(cards != NO_CARD).all(axis=1)]
        piles = list(indexes_of(self.piles, holder).values())
        ranks, suits = np.divmod(cards, len(SUITS))
        of_its_rank = _others_alike(ranks) % len(SUITS)  # only an impossible hand has more, and keys must stay small
        sets_first = of_its_rank * len(RANKS) + ranks
        longest_suit_first = _others_alike(suits)
        return any(_keep_one_order(keys, piles) for keys in (cards, ranks, suits, sets_first, longest_suit_first))

    def error(self, role: str, row: int, reason: str) -> FileError:
        return self.log.error(self.rounds.line(row), f"under {self.log.layout.title(role)!r}: {reason}")

    def column(self, role: str, max_cards: int) -> Written:
        if role not in self.rounds:
            return np.full((len(self.rounds), max_cards), NO_CARD, np.uint8)
        return read_column(self.rounds[role], max_cards, partial(self.error, role))

    def _cards_of(self, holder: str) -> Written:
        allowed = _lengths_that_split_no_pile(list(indexes_of(self.piles, holder).values()))
        dealt = allowed[-1]
        if holder == PLAYER:
            allowed = [dealt]
        written = self.column(COLUMNS[holder], dealt)
        if holder == DEALER and UPCARD in self.rounds:
            written = self._with_the_upcards_first(written)
        lengths = lengths_of(written)
        if wrong := np.flatnonzero(~np.isin(lengths, allowed)).tolist():
            row = wrong[0]
            raise self.error(COLUMNS[holder], row, f"{lengths[row]} cards, but this game deals {dealt} there")
        has_one_seat_each = len(self.starts) == len(written)
        if holder == PLAYER or has_one_seat_each:
            return written
        return self._shared(written, holder)

    def _refuse_columns_of_other_games(self, main: Wager | None) -> None:
        move = main.move if main else None
        for role, kind in {HELD: Draw, DRAWN: Draw, PLAYER_FRONT: Split, DEALER_FRONT: Split}.items():
            if role in self.rounds and not isinstance(move, kind):
                title = self.log.layout.title(role)
                raise self.error(role, 0, f'this game has no such cards; say --column "{title}=ignore"')

    def _read_the_cards_drawn(self, cards: int) -> None:
        """The column may have the whole final hand. A log that shows only the top of the stub must show enough."""
        held = self.column(HELD, cards)
        role = DRAWN if DRAWN in self.rounds else BOARD_CARDS
        if role == DRAWN:
            if HELD not in self.rounds:
                raise self.error(DRAWN, 0, "these cards cannot be read without a column 'held'")
            drawn = self.column(DRAWN, cards)
            is_the_final_hand = lengths_of(drawn) == cards
            drawn = np.where(is_the_final_hand[:, None], _gaps_last(_without(drawn, held)), drawn)
            stub = self.written[BOARD]
            self.written[BOARD] = np.where(stub[:, :1] == NO_CARD, drawn, stub)
            in_the_stub = np.where(drawn == NO_CARD, NO_CARD, self.written[BOARD])
            for row in np.flatnonzero((np.sort(drawn) != np.sort(in_the_stub)).any(axis=1)).tolist():
                self._cannot_be(row, f"the draw, {in_words(drawn[row])}, is not from the top of the stub")
            for row in np.flatnonzero(lengths_of(drawn) + lengths_of(held) > cards).tolist():
                self._cannot_be(row, f"a card held is lost, or the cards held and drawn are more than {cards}")
        self.lacks_a_draw = lengths_of(self.written[BOARD]) + lengths_of(held) < cards
        if HELD in self.rounds and self.log.layout.has_pays and self.lacks_a_draw.any():
            reason = "a discard has no card in its place; the log needs all those that were drawn"
            raise self.error(role if role in self.rounds else HELD, int(self.lacks_a_draw.argmax()), reason)

    def among(self, written: Written, holder: str, rows: Counts) -> Written:
        """Numbers the jokers in some cards as they are numbered in the hand that the cards are taken from."""
        if self.deck.jokers <= 1:
            return written
        own = np.sort(np.where(self.written[holder][rows] >= JOKER, self.written[holder][rows], NO_CARD), axis=1)
        is_a_joker = written == JOKER
        numbered = np.take_along_axis(own, np.maximum(is_a_joker.cumsum(axis=1) - 1, 0), axis=1)
        return np.where(is_a_joker, numbered, written).astype(np.uint8)

    def _with_the_upcards_first(self, written: Written) -> Written:
        """The dealer's cards may include the upcards, or leave them out."""
        shown = sum(pile.cards for pile in self.piles if pile.is_an_upcard)
        upcards = self.column(UPCARD, shown)
        lengths = lengths_of(upcards)
        if wrong := np.flatnonzero(~np.isin(lengths, (0, shown))).tolist():
            row = wrong[0]
            raise self.error(UPCARD, row, f"the dealer shows {shown} cards, not {lengths[row]}")
        both = np.hstack([upcards, _without(written, upcards)])
        for row in np.flatnonzero(lengths_of(both) > written.shape[1]).tolist():
            self._cannot_be(row, f"the upcard {in_words(upcards[row])} is not among the dealer's cards")
        return _gaps_last(both)[:, : written.shape[1]]

    def _shared(self, written: Written, holder: str) -> Written:
        """Gives each row the cards of the first row at its deal that shows the most. The others must agree."""
        deals = self.batch.deals
        rows = np.arange(len(written))
        fullest_first = np.lexsort((rows, -lengths_of(written), deals))  # within each deal
        fullest = fullest_first[self.starts][deals]
        for indexes in indexes_of(self.piles, holder).values():
            own = hands_of(written[:, indexes], self.deck)
            shared = hands_of(written[fullest][:, indexes], self.deck)
            for row in np.flatnonzero((own != 0) & (own != shared)).tolist():
                other = self.log.place(self.rounds.line(fullest[row]))
                self._cannot_be(row, f"it differs in {WORDS[holder]} from {other}, which is the same deal")
        return np.asarray(written[fullest])

    def _number_the_jokers(self) -> None:
        """A log writes all jokers alike. Each deal numbers its own from a start that is as good as random."""
        lines = self.rounds.columns[LINE][self.starts].astype(np.uint64)
        start = (scrambled(lines, 0) >> np.uint64(40)).astype(np.int64)
        earlier = start[self.batch.deals]
        for holder in (DEALER, BOARD, PLAYER):
            is_a_joker = self.written[holder] == JOKER
            in_the_row = is_a_joker.sum(axis=1)
            if holder == PLAYER:  # those of the earlier seats come first
                above = in_the_row.cumsum() - in_the_row
                earlier += above - above[self.starts][self.batch.deals]
            numbers = JOKER + (earlier[:, None] + is_a_joker.cumsum(axis=1)) % self.deck.jokers
            self.written[holder] = np.where(is_a_joker, numbers, self.written[holder]).astype(np.uint8)
            earlier += in_the_row

    def _find_cards_dealt_twice(self) -> None:
        """It also finds the cards that the deck lacks."""
        bounds = [*self.starts.tolist(), len(self.rounds)]
        for deal in np.flatnonzero(self._may_have_too_many()).tolist():
            start, end = bounds[deal], bounds[deal + 1]
            seen = Counter(self.written[DEALER][start].tolist() + self.written[BOARD][start].tolist())
            for row in range(start, end):
                seen.update(self.written[PLAYER][row].tolist())
                if faults := [
                    card for card, times in seen.items() if times > self.deck.copies[card] and card != NO_CARD
                ]:
                    self._cannot_be(row, self._too_many_in_words(faults, seen))

    def _may_have_too_many(self) -> Flags:
        """Says so of each deal."""
        if self.deck.is_a_shoe:
            cards = self.written[PLAYER]
            seen = np.bincount(
                (self.batch.deals[:, None] * NO_CARD + cards).ravel(), minlength=len(self.starts) * NO_CARD
            )
            copies = [self.deck.copies[card] for card in range(NO_CARD)]
            return np.asarray((seen.reshape(-1, NO_CARD) > copies).any(axis=1))
        to_the_seats = np.add.reduceat(lengths_of(self.written[PLAYER]), self.starts)
        dealt = to_the_seats + sum(lengths_of(self.written[holder][self.starts]) for holder in (DEALER, BOARD))
        cards_by_row = np.bitwise_or.reduce(list(self.hands.values())) & cards_of(self.deck).sum()
        return np.asarray(sizes_of(np.bitwise_or.reduceat(cards_by_row, self.starts)) != dealt)

    def _too_many_in_words(self, cards: Sequence[int], seen: Counter[int]) -> str:
        if max(cards) >= JOKER and self.deck.jokers:
            return "one deal has more jokers than the deck"
        if all(self.deck.copies[card] == 1 for card in cards):
            return f"{' and '.join(map(card_name, cards))} {'comes' if len(cards) == 1 else 'come'} twice in one deal"
        card = min(cards, key=self.deck.copies.__getitem__)
        return too_many(card, seen[card], self.deck.copies[card])

    def _cannot_be(self, row: int, reason: str) -> None:
        self.impossible.setdefault(int(self.batch.deals[row]), Impossible(self.rounds.line(row), reason))


def _without(written: Written, others: Written) -> Written:
    """Leaves a gap in place of each card that is among the others in its row."""
    for other in others.T:
        is_a_copy = written == other[:, None]
        is_the_first_copy = is_a_copy & (is_a_copy.cumsum(axis=1) == 1)  # a second is a fault, and stays
        written = np.where(is_the_first_copy, NO_CARD, written)
    return written


def _gaps_last(written: Written) -> Written:
    return np.take_along_axis(written, np.argsort(written == NO_CARD, axis=1, kind="stable"), axis=1)


def _lengths_that_split_no_pile(piles: Sequence[list[int]]) -> list[int]:
    """A cell may stop short after a fold, but not among cards that are shown together."""
    lengths = range(sum(map(len, piles)) + 1)
    return [length for length in lengths if not any(indexes[0] < length <= indexes[-1] for indexes in piles)]


def _others_alike(keys: NDArray[np.integer]) -> Counts:
    """Counts, for each card in each row, the other cards in that row that have the same key."""
    return np.asarray(np.count_nonzero(keys[:, :, None] == keys[:, None, :], axis=2) - 1)


def _keep_one_order(keys: NDArray[np.integer], piles: Sequence[list[int]]) -> bool:
    """Says whether, of any two keys in neighbouring piles, it is almost always the same one that comes first."""
    before = np.zeros((NO_CARD, NO_CARD), np.int64)  # how often one key came in the pile before another
    for earlier, later in pairwise(piles):
        np.add.at(before, (keys[:, earlier][:, :, None], keys[:, later][:, None, :]), 1)
    np.fill_diagonal(before, 0)
    against_the_order = np.minimum(before, before.T).sum() / 2
    repeats = before.sum() - np.count_nonzero(before + before.T) / 2  # only a pair that comes again can disagree
    return bool(repeats >= PAIRS_THAT_SHOW_SORTING and against_the_order <= SHARE_OUT_OF_ORDER * repeats)
