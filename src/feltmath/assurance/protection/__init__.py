"""What exposed cards and shared hands are worth: counted where that can be done, and otherwise estimated."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import sqrt
from numbers import Integral

from feltmath.assurance.protection.edges import Edge, Protection
from feltmath.assurance.protection.gains import Gains, ShowdownGains, StreetGains
from feltmath.assurance.verdict import check_seed
from feltmath.errors import OptionError, RuleError
from feltmath.rules.amounts import read_positive, spell
from feltmath.rules.cards import DECK
from feltmath.rules.deal import BOARD, MOST_SEATS, PLAYER
from feltmath.rules.layers import DROP
from feltmath.rules.load import GameSource, changed
from feltmath.rules.model import Wager
from feltmath.rules.strategies import OPTIMAL
from feltmath.wagers.options import Amount, read_option
from feltmath.wagers.pricer import Pricer, pricer_for
from feltmath.wagers.solver import Solution

USUAL_ERROR, SMALLEST_ERROR = Fraction("0.029"), Fraction("0.001")  # in points
FEWEST_BATCHES, FEWEST_DEALS = 2, 400  # so that the standard error is itself known well enough
MOST_BATCHES = 100_000
DIGITS = 8  # beyond these, machines can differ


def protection(
    game: GameSource,
    *,
    seats: int | None = None,
    seed: int = 1,
    error: Amount | None = None,
    paytable: str | int | None = None,
    stake: Amount | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Protection:
    """For the main wager. `seats` is the largest table, and `error` a standard error to reach, in points."""
    return study_protection(pricer_for(game, threads, progress, paytable=paytable, stake=stake), seats, seed, error)


def study_protection(
    pricer: Pricer, seats: int | None = None, seed: int = 1, error: Amount | None = None
) -> Protection:
    check_seed(seed)
    wanted = None if error is None else read_option("error", read_positive, error)
    if wanted is not None and wanted < SMALLEST_ERROR:
        raise OptionError(f"error: the limit is {spell(SMALLEST_ERROR)} points")
    study = _Study(pricer.playing(OPTIMAL), int(seed), wanted)
    largest_table = _read_seats(pricer, seats)
    exposed, collusion = tuple(study.exposed()), tuple(study.collusion(largest_table))
    heading = {
        "game": pricer.game.name,
        "wager": study.wager.id,
        "paytable": study.paytable,
        "unit": study.wager.unit,
        "stake": pricer.options.stake and spell(pricer.options.stake),
        "seed": int(seed),
    }
    return Protection(exposed=exposed, collusion=collusion, out_of_reach=tuple(study.out_of_reach), _heading=heading)


def _read_seats(pricer: Pricer, seats: int | None) -> int:
    game = pricer.game
    others = sum(pile.cards for pile in game.piles if pile.holder != PLAYER)
    most = (DECK - others) // game.cards
    if seats is None:
        return min(most, MOST_SEATS)
    if not isinstance(seats, Integral) or seats < 1:
        raise OptionError(f"seats must be a whole number from 1 up, not {seats!r}")
    if seats > most:
        needed = f"{seats:,} seats need {seats * game.cards + others:,} cards"
        raise OptionError(f"seats: {needed}, and the deck has {DECK}. It can serve {most}")
    return int(seats)


class _Study:
    def __init__(self, pricer: Pricer, seed: int, error: Fraction | None) -> None:
        tables = [(wager, paytable) for wager, paytable in pricer.chosen() if wager.streets]
        if not tables:
            raise OptionError("seen cards help only on a wager with a decision, and none is among those chosen")
        self.pricer, self.seed, self.error, (self.wager, self.paytable) = pricer, seed, error, tables[0]
        early = tuple(pricer.game.rules["wagers"][self.wager.id].get("seen_early", ()))
        value = pricer.without_cap_study(self.wager, self.paytable).expected_value
        self.as_dealt = Edge(
            player_edge=float(value), expected_value=value, dealer_cards=self.wager.upcards, board_cards=early
        )
        self.out_of_reach: list[str] = []
        solution = pricer.solution(self.paytable)
        self.gains: Gains | None = None
        if isinstance(solution, Solution):
            self.gains = ShowdownGains(solution) if self.wager.rival else StreetGains(solution)

    def exposed(self) -> Iterator[Edge]:
        yield self.as_dealt
        shown, hidden = self.wager.upcards, self.wager.hand.cards_of(PLAYER) if self.wager.rival else 0
        for cards in range(shown + 1, hidden + 1):
            case = replace(self.as_dealt, dealer_cards=cards)
            if isinstance(self.gains, ShowdownGains) and cards == hidden:
                yield _exact(case, self.gains.value_with_nothing_hidden())
            elif counted := self._counted(case, "dealer_shows", cards):
                yield counted
            elif self.gains:
                yield self._estimated(self.gains, case)
            else:
                self.out_of_reach.append(f"{cards} or more of the dealer's cards, on a shared board")
                break
        for places in _board_slips(self.wager, self.as_dealt.board_cards):
            case = replace(self.as_dealt, board_cards=places)
            if counted := self._counted(case, "seen_early", list(places)):
                yield counted
            else:
                self.out_of_reach.append(f"board card {' and '.join(map(str, places))}, seen early")

    def collusion(self, largest_table: int) -> Iterator[Edge]:
        yield self.as_dealt
        for seats in range(2, largest_table + 1):
            if not self.gains:
                self.out_of_reach.append("shared hands, against a dealer on a shared board")
                return
            if not self.gains.deals_in_a_batch(seats):
                self.out_of_reach.append(f"the shared hands of {seats} seats or more, with so many cards to come")
                return
            yield self._estimated(self.gains, replace(self.as_dealt, seats=seats))

    def _counted(self, case: Edge, key: str, value: object) -> Edge | None:
        """None for a variant that is too large to count."""
        side_bets = {each.key(): DROP for each in self.pricer.game.wagers.values() if each is not self.wager}
        variant = changed(self.pricer.game, side_bets | {self.wager.key(key): value})
        try:
            table = self.pricer.under(variant).without_cap_study(variant.wagers[self.wager.id], self.paytable)
        except RuleError:
            return None
        return _exact(case, table.expected_value)

    def _estimated(self, gains: Gains, case: Edge) -> Edge:
        """Batches are taken in their order, so the threads have no say in where the sampling stops."""

        def sums_of(batch: int) -> tuple[int, float, float]:
            sample = gains.sample(case.seats, case.dealer_cards - self.wager.upcards, self.seed, batch)
            return len(sample), float(sample.sum()), float((sample**2).sum())

        deals, total, squares, error = 0, 0.0, 0.0, 0.0
        batches = range(MOST_BATCHES if self.error else gains.usual_batches)
        for done, sums in enumerate(self.pricer.workers.map(sums_of, batches, "sampling"), 1):
            deals, total, squares = deals + sums[0], total + sums[1], squares + sums[2]
            error = sqrt(max(squares / deals - (total / deals) ** 2, 0) / max(deals - 1, 1))
            if done >= FEWEST_BATCHES and deals >= FEWEST_DEALS and 100 * error <= (self.error or USUAL_ERROR):
                break
        # Where no gain was met, one too rare for the sample may remain. An estimate never claims to be exact.
        error = error or 1 / deals
        edge = round(float(gains.blind_value) + total / deals, DIGITS)
        return replace(
            case, player_edge=edge, standard_error=float(f"{error:.3g}"), expected_value=None, deals_sampled=deals
        )


def _exact(case: Edge, value: Fraction) -> Edge:
    return replace(case, player_edge=float(value), expected_value=value)


def _board_slips(wager: Wager, already_seen: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """One card of each part of the board that comes later. Against a paytable, also the whole board."""
    hidden, dealt = [], 0
    for pile in (pile for pile in wager.hand.piles if pile.holder == BOARD):
        if not pile.is_seen(0):
            hidden.append(range(dealt + 1, dealt + pile.cards + 1))
        dealt += pile.cards
    for places in hidden:
        # Which of the cards that are shown together is seen makes no difference, so the file may have named this one.
        place = next(place for place in range(places[-1], 0, -1) if place not in already_seen)
        yield tuple(sorted({*already_seen, place}))
    if not wager.rival and sum(map(len, hidden)) > 1:
        yield tuple(range(1, dealt + 1))
