"""Writes simulated rounds as a log that `monitor` replays."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import ceil

import numpy as np

from feltmath.assurance.logs.amounts import PLACES
from feltmath.assurance.referee import Cards, checking
from feltmath.assurance.settle import Dealer
from feltmath.assurance.table_play import NO_BETTING, ROUNDS_PER_BATCH, Batch
from feltmath.assurance.umpire import Umpire
from feltmath.counting.arrays import Counts
from feltmath.rules.amounts import rounded
from feltmath.rules.bets import History
from feltmath.rules.cards import RANKS, SUIT_LETTERS
from feltmath.rules.deal import BOARD, DEALER, PLAYER, Pile
from feltmath.rules.model import Game
from feltmath.wagers.pricer import Pricer

CARD_TITLES = {PLAYER: "player cards", DEALER: "dealer cards", BOARD: "board"}
NAMES_BY_BIT = np.array([f"{rank}{suit} " for suit in SUIT_LETTERS for rank in RANKS], "S3")


def plain_number(amount: Fraction) -> str:
    return rounded(amount, PLACES).rstrip("0").removesuffix(".")


def titles(game: Game) -> list[str]:
    """Of the columns that say what was dealt and bet."""
    cards = [title for holder, title in CARD_TITLES.items() if any(pile.holder == holder for pile in game.piles)]
    streets = len(game.main.streets) if game.main else 0
    return ["deal", *cards, *["play", "bets"][:streets]]


def bet_cells(game: Game, history: History) -> list[str]:
    sizes = [action.size for action in history]
    cells = [plain_number(sum(sizes, Fraction())), " ".join(map(plain_number, sizes))]
    return cells[: len(game.main.streets) if game.main else 0]


def card_cells(cards: Cards, piles: Sequence[Pile]) -> list[str]:
    """For each round, the cards of these piles in turn."""
    names = []
    for pile in piles:
        bits = np.unpackbits(cards[pile].astype("<u8").view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")
        names.append(NAMES_BY_BIT[np.nonzero(bits)[1].reshape(-1, pile.cards)[:, ::-1]])
    letters = np.ascontiguousarray(np.hstack(names)).view(np.uint8)
    letters[:, -1] = ord("\n")
    return letters.tobytes().decode().splitlines()


def simulated_log(pricer: Pricer, rounds: int, seed: int) -> Iterator[bytes]:
    """Of the first table chosen. Its rounds are those that `simulate` deals for the same seed."""
    game, (wager, paytable) = pricer.game, pricer.chosen()[0]
    stake = wager.jackpot.stake if wager.jackpot else pricer.options.stake or Fraction(1)
    dealer, solution = (
        Dealer(wager, paytable, stake),
        game.main and pricer.solution(paytable if wager.streets else None),
    )
    held = [own for holder in CARD_TITLES if (own := [pile for pile in game.piles if pile.holder == holder])]
    with checking(wager):
        umpire = Umpire(wager, paytable)

    @cache
    def ending(call: int, history: History) -> str:
        money = [stake, stake * dealer.net(umpire.round(call, history))]
        return ",".join([*bet_cells(game, history), *map(plain_number, money)])

    def text_of(number: int) -> bytes:
        first = number * ROUNDS_PER_BATCH
        batch = Batch(game.piles, seed, number, min(ROUNDS_PER_BATCH, rounds - first))
        histories, places = batch.betting(solution) if solution else (NO_BETTING, np.zeros(batch.rounds, np.intp))
        codes: Counts = umpire.calls(batch.cards) * len(histories) + places
        endings = {
            code: ending(code // len(histories), histories[code % len(histories)]) for code in set(codes.tolist())
        }
        deals = map(str, range(first + 1, first + batch.rounds + 1))
        columns = [deals, *(card_cells(batch.cards, piles) for piles in held), map(endings.get, codes.tolist())]
        return ("\n".join(map(",".join, zip(*columns, strict=True))) + "\n").encode()

    yield (",".join([*titles(game), "stake", "net"]) + "\n").encode()
    with checking(wager):
        yield from pricer.workers.map(text_of, range(ceil(Fraction(rounds, ROUNDS_PER_BATCH))), "writing the log")
