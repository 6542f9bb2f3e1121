"""Recounts every deal of the main wager, and finds the optimal strategy again."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import comb, lcm
from typing import NamedTuple

from feltmath.model.conditions import LOSE, WIN, Showdown
from feltmath.model.deal import BOARD, PLAYER, deals_of
from feltmath.model.game import Wager
from feltmath.model.moves import Split
from feltmath.model.rankings import DEFAULT
from feltmath.model.schedules import PAYTABLE, Rows
from feltmath.recount.board_game import best_on_a_board
from feltmath.recount.dealing import best_play_dealt_out, can_deal_out, players_hands
from feltmath.recount.draws import PlainDraws
from feltmath.recount.lines import LinesGame
from feltmath.recount.main_game import Nets, best_play, fits_in_memory
from feltmath.recount.own_rows import NamedRowsClassifier
from feltmath.recount.paying import PlainPayer, Round
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.row_finders import LinesRowFinder, RankedRowFinder, qualifier_of
from feltmath.recount.rows import Classification
from feltmath.recount.splits import plain_table
from feltmath.recount.streets import History, best_streets
from feltmath.workers import Workers

SWEEP = "every deal recounted by a subset sweep"
DEALT_OUT = "every dealer hand dealt out against every player hand"
NO_METHOD = "the full audit has no second algorithm for a round of this shape; the quick one samples it"
EVERY_SET = "every set of cards recounted without symmetry"
EVERY_REAL_BOARD = "every board dealt to each hole, card by card"
EVERY_HOLD = "every hold of every hand counted row by row, without symmetry"
EVERY_SETTING = "every suit class of hand set again, and swept by its subsets"
ANY_HAND = "any hand"  # the category of a recount that does not tell categories apart
NO_BET = (Fraction(0),)
EVERY_BOARD = "every deal recounted by a plain sweep of each board"


class Recounted(NamedTuple):
    """Deals that end alike."""

    category: str
    played: Round
    deals: int


def is_one_showdown(wager: Wager) -> bool:
    """Says whether the player decides once, to fold or play, against a dealer's own hand."""
    if not wager.dealer or len(wager.streets) != 1:
        return False
    (street,) = wager.streets
    return bool(street.up_to and street.decline.folds) and wager.hand.cards_of(PLAYER) == wager.hand.cards


def _can_sweep(wager: Wager) -> bool:
    assert wager.dealer
    if not wager.hand.ranking.is_built_in or wager.upcards > 1 or wager.compares_when_missed:
        return False
    return fits_in_memory(wager.hand.cards, wager.dealer.cards, upcard=wager.upcards == 1)


def is_against_a_paytable(wager: Wager) -> bool:
    return wager.dealer is None and not any(street.up_to for street in wager.streets)


def is_on_a_board(wager: Wager) -> bool:
    return wager.shares_a_board and not wager.upcards


def can_recount(wager: Wager) -> bool:
    if wager.move:
        return True
    if wager.dealer and is_one_showdown(wager):
        sizes = wager.hand.cards, wager.dealer.cards, wager.upcards
        return _can_sweep(wager) or can_deal_out(wager.deck, *sizes, by_class=wager.deck.treats_suits_alike)
    return is_against_a_paytable(wager) or is_on_a_board(wager)


def recount_main(
    payer: PlainPayer, side_tables: Mapping[str, Rows], workers: Workers, may_sweep: bool = True
) -> tuple[str, list[Recounted]]:
    """Gives the method in words, and the deals.

    Hands are also told apart by `side_tables`, for side bets that a fold forfeits. Where the engine has swept the
    subsets of the hands, `may_sweep` is false, so that the recount does not share its method.
    """
    wager = payer.wager
    if not can_recount(wager):
        raise CannotRecount(NO_METHOD)
    if isinstance(wager.move, Split):
        return EVERY_SETTING, list(_splits(payer, wager.move, workers))
    if wager.move:
        return EVERY_HOLD, list(_draws(payer, workers))
    if wager.lines:
        return EVERY_REAL_BOARD, list(RecountOfLines(payer).every_deal(workers))
    row_finder = RankedRowFinder(wager.hand, wager.tables(wager.paytables[payer.paytable]) | dict(side_tables))
    if is_one_showdown(wager):
        sweeps = may_sweep and _can_sweep(wager) and not isinstance(row_finder.classifier, NamedRowsClassifier)
        return SWEEP if sweeps else DEALT_OUT, list(_showdown(payer, row_finder, sweeps, workers))
    if is_against_a_paytable(wager):
        return EVERY_SET, list(_streets(payer, row_finder, workers))
    return EVERY_BOARD if may_sweep else DEALT_OUT, list(_shared_board(payer, row_finder, may_sweep, workers))


def _in_order_of_preference(wager: Wager, sizes: list[Fraction]) -> list[Fraction]:
    """Orders the sizes for the recount, which takes the earliest of equal actions. A size of 0 declines."""
    return sorted({Fraction(0), *sizes}, reverse=wager.larger_on_a_tie)


def _play_sizes(payer: PlainPayer, rows: Mapping[str, str | None]) -> list[Fraction]:
    """Lists the play bets to try: both limits, the size midway, and those whose win just reaches a cap."""
    wager = payer.wager
    (street,) = wager.streets
    limit_role = str(street.up_to)
    least = street.sizes[0]
    most = wager.limits[limit_role].values[str(rows[limit_role])]
    sizes = [least, (least + most) / 2, most]
    if not (wager.stake and wager.caps.any):
        return _in_order_of_preference(wager, sizes)

    (play,) = (bet for bet in wager.bets if bet.street == 0)
    for showdown in wager.showdowns:
        at_the_least, at_one_more = (Round(rows, (size,), showdown=showdown) for size in (least, least + 1))
        win_at_the_least = payer.before_any_cap(play, at_the_least)
        for_each_ante_more = payer.before_any_cap(play, at_one_more) - win_at_the_least
        wins = [Fraction(0)]
        if wager.caps.each:
            wins.append(wager.caps.each / wager.stake)
        if wager.caps.total:
            others = [payer.before_any_cap(bet, at_the_least) for bet in wager.bets if bet is not play]
            won_by_the_others = sum(payer.at_most(win, wager.caps.each) for win in others if win > 0)
            wins.append(wager.caps.total / wager.stake - won_by_the_others)
        if for_each_ante_more:
            sizes += [least + (win - win_at_the_least) / for_each_ante_more for win in wins]
    return _in_order_of_preference(wager, [size for size in sizes if least <= size <= most])


def _showdown(payer: PlainPayer, row_finder: RankedRowFinder, sweeps: bool, workers: Workers) -> Iterator[Recounted]:
    def rounds(classification: Classification) -> list[list[Round]]:
        """Lists the rounds that a hand can end in, by [action, showdown]."""
        rows = row_finder.rows(classification)
        return [
            [Round(rows, (size,), folded=size == 0, showdown=showdown) for showdown in payer.wager.showdowns]
            for size in _play_sizes(payer, rows)
        ]

    def nets(classification: Classification) -> list[Nets]:
        return [[payer.net(played) for played in by_showdown] for by_showdown in rounds(classification)]

    wager = payer.wager
    assert wager.dealer
    classifier, qualifier, dealer_cards = row_finder.classifier, qualifier_of(wager), wager.dealer.cards
    counted: Mapping[Classification, Sequence[Sequence[int]]]
    if sweeps:
        counted = best_play(classifier, wager.upcards == 1, qualifier, nets, workers, dealer_cards)
    else:
        counted = best_play_dealt_out(
            classifier, dealer_cards, wager.upcards, qualifier, wager.showdowns, nets, workers
        )
    for classification, by_action in counted.items():
        for by_showdown, counts in zip(rounds(classification), by_action, strict=True):
            for played, deals in zip(by_showdown, counts, strict=True):
                yield Recounted(classification.category, played, deals)


class _StreetActions:
    """The streets as the recount takes them, with each action as its index in the order of preference."""

    def __init__(self, wager: Wager) -> None:
        self.streets = wager.streets
        self.sizes = [_in_order_of_preference(wager, list(street.sizes)) for street in wager.streets]

    def bets(self, history: History) -> tuple[Fraction, ...]:
        return tuple(self.sizes[street][action] for street, action in enumerate(history))

    def has_folded(self, history: History) -> bool:
        made = zip(self.streets, self.bets(history), strict=False)
        return any(size == 0 and street.decline.folds for street, size in made)

    def actions(self, history: History) -> int:
        """Counts the actions that are open after a history."""
        made = zip(self.streets, self.bets(history), strict=False)
        has_raised_for_good = any(size and street.ends_the_betting for street, size in made)
        is_over = len(history) == len(self.streets) or self.has_folded(history) or has_raised_for_good
        return 0 if is_over else len(self.sizes[len(history)])


def _cards_shown(wager: Wager, holders: tuple[str, ...]) -> list[int]:
    """Counts the new cards of these holders that are seen before each decision."""
    piles = [pile for pile in wager.hand.piles if pile.holder in holders]
    return [sum(pile.cards for pile in piles if pile.seen_from == street) for street in range(len(wager.streets))]


def _first_orders(wager: Wager, holders: tuple[str, ...]) -> int:
    """Counts the ways to split the cards seen before the first decision into the rules' piles.

    The recount takes all those cards as one pile.
    """
    first_piles = [pile for pile in wager.hand.piles if pile.seen_from == 0 and pile.holder in holders]
    return deals_of(first_piles, wager.deck) // comb(wager.deck.size, sum(pile.cards for pile in first_piles))


def _streets(payer: PlainPayer, row_finder: RankedRowFinder, workers: Workers) -> Iterator[Recounted]:
    wager = payer.wager
    betting = _StreetActions(wager)
    shown = _cards_shown(wager, (PLAYER, BOARD))

    def played(history: History, classification: Classification) -> Round:
        return Round(row_finder.rows(classification), betting.bets(history), betting.has_folded(history))

    def net(history: History, classification: Classification) -> Fraction:
        return payer.net(played(history, classification))

    orders = _first_orders(wager, (PLAYER, BOARD))
    counted = best_streets(row_finder.classifier, shown, betting.actions, net, workers)
    for (history, classification), deals in counted.items():
        yield Recounted(classification.category, played(history, classification), deals * orders)


class RecountOfLines:
    """The recount of a player who has several hands. `game` can also play one hole by itself."""

    def __init__(self, payer: PlainPayer) -> None:
        self._wager = wager = payer.wager
        self._betting = _StreetActions(wager)
        self._row_finder = LinesRowFinder(wager.hands, wager.tables(wager.paytables[payer.paytable]))
        classifier = self._row_finder.by_line[0].classifier
        self.game = LinesGame(wager, classifier, self._betting.actions, lambda *ended: payer.net(self._played(*ended)))

    def _played(self, history: History, ending: int) -> Round:
        _, rows, lines = self._row_finder.possible_rows[ending]
        return Round(rows, self._betting.bets(history), self._betting.has_folded(history), lines=lines)

    def every_deal(self, workers: Workers) -> Iterator[Recounted]:
        deck = self._wager.deck
        by_class = deck.treats_suits_alike and not self.game.classifier.names_suits
        holes, weights = players_hands(deck, self.game.hole.cards, by_class, workers)
        counted: Counter[tuple[History, int]] = Counter()
        for played, weight in zip(workers.map(self.game.play, list(holes), "Dealing boards"), weights, strict=True):
            for history, (by_ending,) in played.items():
                counted.update({(history, ending): deals for ending, deals in enumerate((weight * by_ending).tolist())})
        for (history, ending), deals in counted.items():
            yield Recounted(self._row_finder.possible_rows[ending].category, self._played(history, ending), deals)


def _shared_board(
    payer: PlainPayer, row_finder: RankedRowFinder, sweeps: bool, workers: Workers
) -> Iterator[Recounted]:
    wager = payer.wager
    betting = _StreetActions(wager)

    def played(history: History, classification: Classification, showdown: Showdown) -> Round:
        return Round(row_finder.rows(classification), betting.bets(history), betting.has_folded(history), showdown)

    def net(history: History, classification: Classification, showdown: Showdown) -> Fraction:
        return payer.net(played(history, classification, showdown))

    hole = wager.hand.cards_of(PLAYER)
    shown = _cards_shown(wager, (BOARD,))
    counted = best_on_a_board(
        row_finder.classifier, hole, shown, qualifier_of(wager), betting.actions, net, workers, sweeps
    )
    orders = _first_orders(wager, (BOARD,))
    for (history, classification, showdown), deals in counted.items():
        yield Recounted(classification.category, played(history, classification, showdown), deals * orders)


def _draws(payer: PlainPayer, workers: Workers) -> Iterator[Recounted]:
    draws = PlainDraws(payer.wager, payer.paytable)
    rounds = [Round({PAYTABLE: row}, NO_BET) for row in draws.rows]
    for played, deals in zip(rounds, draws.best_play(list(map(payer.net, rounds)), workers), strict=True):
        yield Recounted(ANY_HAND, played, deals)


def _splits(payer: PlainPayer, move: Split, workers: Workers) -> Iterator[Recounted]:
    def played(showdown: Showdown) -> Round:
        return Round({PAYTABLE: DEFAULT}, NO_BET, showdown=showdown)

    win, loss = (payer.net(played(Showdown(True, result))) for result in (WIN, LOSE))
    scale = lcm(win.denominator, loss.denominator)
    table = plain_table(payer.wager.hand.ranking, move, workers)
    for showdown, deals in table.best_play(int(win * scale), int(loss * scale), payer.wager.upcards > 0).items():
        yield Recounted(ANY_HAND, played(showdown), deals)
