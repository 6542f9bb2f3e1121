"""What exposed cards and shared hands are worth."""

from feltmath.errors import OptionError
from feltmath.model.amounts import read_positive, spell
from feltmath.model.deal import PLAYER, max_seats, seats_served
from feltmath.model.game import Game
from feltmath.model.strategies import OPTIMAL
from feltmath.returns.options import Amount, read_option
from feltmath.returns.pricer import Pricer, pricer_for
from feltmath.returns.tables import warnings_about
from feltmath.rulefile.load import GameSource
from feltmath.tools.protection.cases import Cases
from feltmath.tools.protection.edges import ProtectedTable, Protection
from feltmath.tools.protection.estimates import MIN_ERROR
from feltmath.tools.verdict import check_seed, check_whole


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
    """Finds the player's edge on the main wager when more cards are seen than the rules show.

    `seats` is the largest table to try, and `error` is a standard error to reach, in points.
    """
    return study_protection(pricer_for(game, threads, progress, paytable=paytable, stake=stake), seats, seed, error)


def study_protection(
    pricer: Pricer, seats: int | None = None, seed: int = 1, error: Amount | None = None
) -> Protection:
    check_seed(seed)
    target_error = None if error is None else read_option("standard error", read_positive, error)
    if target_error is not None and target_error < MIN_ERROR:
        raise OptionError(f"standard error: the smallest that can be asked for is {spell(MIN_ERROR)} point")
    largest_table = _read_seats(pricer.game, seats)
    cases = Cases(pricer.playing(OPTIMAL), int(seed), target_error)
    stake = pricer.staked(cases.wager).stake
    exposed = (cases.as_dealt, *cases.with_dealer_cards(), *cases.with_board_cards())
    collusion = (cases.as_dealt, *cases.with_shared_hands(largest_table))
    subject = ProtectedTable(pricer.game.name, cases.wager, cases.paytable, spell(stake) if stake else None, int(seed))
    return Protection(
        exposed=exposed,
        collusion=collusion,
        out_of_reach=tuple(cases.out_of_reach),
        warnings=warnings_about([pricer.playing(OPTIMAL).table(cases.wager, cases.paytable)]),
        subject=subject,
    )


def _read_seats(game: Game, seats: int | None) -> int:
    if seats is None:
        return max_seats(game.piles, game.deck)
    check_whole("seats", seats, least=1)
    most = seats_served(game.piles, game.deck)
    if seats > most:
        needed = seats * game.cards + sum(pile.cards for pile in game.piles if pile.holder != PLAYER)
        has = f"the deck has {game.deck.size}"
        raise OptionError(f"seats: {seats:,} seats need {needed:,} cards, and {has}. It can serve {most}")
    return int(seats)
