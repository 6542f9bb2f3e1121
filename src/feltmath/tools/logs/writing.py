"""Writes simulated rounds as a log that `monitor` replays."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache

import numpy as np

from feltmath.model.amounts import rounded
from feltmath.model.bets import History
from feltmath.model.cards import card_name
from feltmath.model.deal import BOARD, DEALER, PLAYER, Pile, as_they_lie
from feltmath.model.decks import Deck
from feltmath.model.game import Game
from feltmath.model.moves import CHOSEN, Split
from feltmath.recount.deck import BITS_BY_NUMBER, listed_cards
from feltmath.recount.moves import both_sides
from feltmath.recount.paying import PlainPayer
from feltmath.recount.row_finders import Cards, checking
from feltmath.returns.pricer import Pricer
from feltmath.solve.solution import Betting
from feltmath.tools.logs.amounts import PLACES
from feltmath.tools.logs.seating import numbered_together
from feltmath.tools.table_play import (
    NO_BETTING,
    ROUNDS_PER_BATCH,
    Batch,
    Settled,
    batch_numbers,
    batch_size,
    simulated_wagers_of,
)

CARD_TITLES = {PLAYER: "player cards", DEALER: "dealer cards", BOARD: "board"}
NAMES_BY_NUMBER = np.array([f"{card_name(card)} " for card in range(len(BITS_BY_NUMBER))], "S3")
NAMES_BY_BIT = NAMES_BY_NUMBER[np.argsort(BITS_BY_NUMBER)]


def plain_number(amount: Fraction) -> str:
    text = rounded(amount, PLACES).rstrip("0").removesuffix(".")
    could_be_thousands = len(text.partition(".")[2]) == len("000")
    return f"{text}0" if could_be_thousands else text


def titles(game: Game) -> list[str]:
    """Gives the titles of the columns that say what was dealt and bet."""
    main = game.main
    names = CARD_TITLES | {BOARD: "stub"} if main and main.stub else CARD_TITLES
    columns = ["deal", *(title for holder, title in names.items() if any(pile.holder == holder for pile in game.piles))]
    if main and main.move:
        columns += ["player front", "dealer front"] if main.dealer else ["held"]
    if main and main.has_later_bets:
        columns.append("play")
    if game.main and len(game.main.streets) > 1:
        columns.append("bets")
    return columns


def bet_cells(game: Game, history: History) -> list[str]:
    sizes = [action.size for action in history]
    cells = []
    if game.main and game.main.has_later_bets:
        cells.append(plain_number(sum(sizes, Fraction())))
    if game.main and len(game.main.streets) > 1:
        cells.append(" ".join(map(plain_number, sizes)))
    return cells


def card_cells(cards: Cards, piles: Sequence[Pile], deck: Deck) -> list[str]:
    """Writes a cell for each round with the cards of these piles, which have one holder."""
    names = []
    for pile in piles:
        if deck.is_a_shoe:
            names.append(NAMES_BY_NUMBER[listed_cards(cards[pile], pile.cards)[:, ::-1]])
            continue
        bits = np.unpackbits(cards[pile].astype("<u8").view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")
        held = np.nonzero(bits)[1].reshape(-1, pile.cards)  # by round, from the lowest bit up
        names.append(NAMES_BY_BIT[held[:, ::-1]])
    order = as_they_lie(piles, range(sum(pile.cards for pile in piles)), piles[0].holder)
    letters = np.ascontiguousarray(np.hstack(names)[:, order]).view(np.uint8)
    letters[:, -1] = ord("\n")  # over the space after each round's last card
    return letters.tobytes().decode().splitlines()


def chosen_cards(game: Game, cards: Cards) -> list[list[tuple[str, ...]]]:
    """Names the cards that the player chooses in each round, and then any that the dealer sets in front."""
    main = game.main
    if not (main and main.move):
        return []
    columns = [cards[CHOSEN]]
    if isinstance(main.move, Split):
        columns = [side.cards_in_front for side in both_sides(main, main.move, cards)]
    return [list(map(_names_in, column.tolist())) for column in columns]


@lru_cache(maxsize=50_000)
def _names_in(hand: int) -> tuple[str, ...]:
    return tuple(NAMES_BY_BIT[bit].decode().strip() for bit in reversed(range(hand.bit_length())) if hand >> bit & 1)


class _LogWriter:
    """Writes the rounds of one table."""

    def __init__(self, pricer: Pricer, rounds: int, seed: int) -> None:
        self.game, self.rounds, self.seed = pricer.game, rounds, seed
        self.wager, self.paytable = pricer.chosen()[0]
        jackpot = self.wager.jackpot
        self.stakes = list(jackpot.stakes) if jackpot else [self.wager.stake or Fraction(1)]
        self.solution = None
        if self.game.main:
            self.solution = pricer.solution(self.paytable if self.wager.streets else None)
        self.simulated = next(simulated_wagers_of(pricer))
        self.round_classifier = self.simulated.round_classifier
        self.ending = cache(self._ending)

    def _ending(self, stake: Fraction, card_result: int, history: History) -> str:
        """Writes the end of a line: the bets, the stake and the net."""
        payer = PlainPayer(self.wager.at_stake(stake), self.paytable)
        money = [stake, stake * payer.net(self.round_classifier.round(card_result, history))]
        return ",".join([*bet_cells(self.game, history), *map(plain_number, money)])

    def deal(self, number: int) -> tuple[list[str], Settled | None]:
        """Deals one batch and writes its lines, with the meters at their seeds."""
        batch = Batch.dealt(self.game, self.seed, number, batch_size(number, self.rounds))
        first_deal = number * ROUNDS_PER_BATCH + 1
        columns: list[Iterable[str]] = [map(str, range(first_deal, first_deal + batch.rounds))]
        for holder in CARD_TITLES:
            if piles := [pile for pile in self.game.piles if pile.holder == holder]:
                columns.append(card_cells(batch.cards, piles, self.game.deck))
        columns += (map(" ".join, each) for each in chosen_cards(self.game, batch.cards_as_played(self.solution)))
        columns.append(self._endings(batch))
        lines = list(map(",".join, zip(*columns, strict=True)))
        settled = self.simulated.settle(batch) if self.wager.jackpot else None
        return lines, settled

    def _endings(self, batch: Batch) -> Iterator[str]:
        jackpot = self.wager.jackpot
        zeros = np.zeros(batch.rounds, np.intp)
        histories, history_indexes, _ = batch.betting(self.solution) if self.solution else Betting(NO_BETTING, zeros)
        stake_indexes = batch.stakes(jackpot).astype(np.intp) if jackpot and len(self.stakes) > 1 else zeros
        card_results = batch.card_results(self.round_classifier, self.solution)
        cases, by_round = numbered_together(stake_indexes, card_results, history_indexes)
        endings = [
            self.ending(self.stakes[stake], card_result, histories[history]) for stake, card_result, history in cases
        ]
        return map(endings.__getitem__, by_round.tolist())

    def text_of(self, lines: list[str], settled: Settled | None) -> str:
        """Puts in the awards from meters. Batches must come in order, because each moves the meters for the next."""
        if settled:
            for index, award in self.simulated.awards_from_meters(settled).items():
                start, stake, _ = lines[index].rsplit(",", 2)
                net = award - Fraction(stake) if self.wager.for_one else award
                lines[index] = f"{start},{stake},{plain_number(net)}"
        return "\n".join(lines) + "\n"


def simulated_log(pricer: Pricer, rounds: int, seed: int) -> Iterator[bytes]:
    """Writes a log of the first table chosen. Its rounds are those that `simulate` deals for the same seed."""
    yield (",".join([*titles(pricer.game), "stake", "net"]) + "\n").encode()
    wager, _ = pricer.chosen()[0]
    with checking(wager):
        writer = _LogWriter(pricer, rounds, seed)
        for lines, settled in pricer.workers.map(writer.deal, batch_numbers(rounds), "writing the log"):
            yield writer.text_of(lines, settled).encode()
