"""Plays every chosen wager on the same shuffled rounds.

The recount deals and classifies the cards, and pays them. The engine is asked only what the player does.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Dealt, from_packed, to_packed
from feltmath.model.bets import History, Prize, has_folded
from feltmath.model.decks import Deck
from feltmath.model.game import Game, Jackpot, Wager
from feltmath.model.moves import CHOSEN
from feltmath.model.schedules import PAYTABLE
from feltmath.recount.meters.jackpots import plain_jackpot, plain_prize
from feltmath.recount.meters.running import PlainPrize, RunningMeters
from feltmath.recount.paying import PlainPayer
from feltmath.recount.rounds import RoundClassifier
from feltmath.recount.row_finders import Cards, checking, rounds_in
from feltmath.recount.shuffle import deal
from feltmath.returns.pricer import Pricer
from feltmath.solve.solution import Betting, Solution

ROUNDS_PER_BATCH = 1 << 17  # part of what a seed means: changing it changes every simulation
NO_BETTING: list[History] = [()]


class RoundKind(NamedTuple):
    """Rounds that are all paid alike."""

    card_result: int
    history: History


class Settled(NamedTuple):
    """What happened to one wager in one batch."""

    rounds: Counter[RoundKind]
    prizes: NDArray[np.uint16] | None  # for a wager with meters: each round's stake and rows, in order


class Winnings(NamedTuple):
    net: Fraction  # in initial wagers
    rounds: int  # where several stakes feed the meters, only those at the stake that the tables are for


class Batch:
    """Rounds that have been dealt. What several wagers need to know about them is worked out once."""

    def __init__(self, cards: Cards, deck: Deck, seeds: Sequence[int]) -> None:
        self.cards, self.deck = cards, deck
        self.rounds = rounds_in(cards)
        self._seeds = seeds  # for drawing the stakes
        self._card_results: dict[Hashable, NDArray[np.int64]] = {}
        self._betting: dict[Solution, Betting] = {}

    @classmethod
    def dealt(cls, game: Game, seed: int, number: int, rounds: int) -> "Batch":
        hands = deal(seed, number, rounds, [pile.cards for pile in game.piles], game.deck)
        return cls(dict(zip(game.piles, hands, strict=True)), game.deck, [int(seed), number])

    def card_results(self, round_classifier: RoundClassifier, solution: Solution | None) -> NDArray[np.int64]:
        """Gives each round's card result. Paytables that name the same hands share them, unless cards are chosen."""
        chooser = solution if round_classifier.wager.move else None
        key = round_classifier.wager.id, round_classifier.row_finder, chooser
        if key not in self._card_results:
            self._card_results[key] = round_classifier.card_results(self.cards_as_played(chooser))
        return self._card_results[key]

    def cards_as_played(self, solution: Solution | None) -> Cards:
        """Gives the cards, with any that the player chooses."""
        chosen = self.betting(solution).chosen if solution else None
        return self.cards if chosen is None else {**self.cards, CHOSEN: to_packed(chosen, self.deck)}

    def betting(self, solution: Solution) -> Betting:
        if solution not in self._betting:
            self._betting[solution] = solution.play(self._seen_by_the_player)
        return self._betting[solution]

    def stakes(self, jackpot: Jackpot) -> NDArray[np.uint16]:
        """Draws each round's index among the stakes, independently of the cards."""
        shares = [float(share) for share in jackpot.stakes.values()]
        return np.random.default_rng(self._seeds).choice(len(shares), self.rounds, p=shares).astype(np.uint16)

    @cached_property
    def _seen_by_the_player(self) -> Dealt:
        return {pile: from_packed(cards, self.deck) for pile, cards in self.cards.items() if pile.seen_from is not None}


class SimulatedWager:
    """One wager under one paytable, and all that it has won so far."""

    def __init__(self, wager: Wager, paytable: str, solution: Solution | None) -> None:
        self.wager = wager
        self.solution = solution
        self.payer = PlainPayer(wager, paytable)
        self.round_classifier = RoundClassifier(wager, paytable)
        self.rounds: Counter[RoundKind] = Counter()
        self.meters = None
        self.prizes: list[PlainPrize] = []  # by the codes in Settled.prizes
        if jackpot := wager.jackpot:
            prizes = wager.paytables[paytable].values
            awards = [prizes.get(each.rows[PAYTABLE] or "") for each in self.round_classifier.row_finder.possible_rows]
            awards.append(None)  # for a fold
            self.prizes = [plain_prize(award, jackpot, stake) for stake in jackpot.stakes for award in awards]
            self.meters = RunningMeters(plain_jackpot(jackpot), self.prizes)

    @property
    def settlement_key(self) -> Hashable:
        """Simulated wagers with the same key settle a batch alike, however they are paid."""
        return self.wager.id, self.round_classifier.row_finder, self.solution

    def row_won(self, kind: RoundKind) -> str | None:
        played = self.round_classifier.round(*kind)
        return None if played.folded else played.rows[PAYTABLE]

    def settle(self, batch: Batch, at_every_stake: bool = False) -> Settled:
        """Counts a batch's rounds of each kind, and lists its prizes.

        Where several stakes feed the meters, only the rounds at the wager's own are counted, unless `at_every_stake`.
        """
        card_results = batch.card_results(self.round_classifier, self.solution)
        card_result_count = self.round_classifier.card_result_count
        histories = NO_BETTING
        kinds = card_results  # of each round, as an index in a table of [history, card result]
        folded = None
        if self.solution:
            histories, history_indexes, _ = batch.betting(self.solution)
            kinds = history_indexes * card_result_count + card_results
            if self.meters:
                folded = np.array([has_folded(history) for history in histories])[history_indexes]
        prizes = None
        if jackpot := self.wager.jackpot:
            # A progressive has no showdown, so its card results are its rows. The prize after the last is for a fold.
            rows = card_results if folded is None else np.where(folded, card_result_count, card_results)
            prizes = rows.astype(np.uint16)
            if len(jackpot.stakes) > 1 and not at_every_stake:
                stakes = batch.stakes(jackpot)
                prizes = stakes * np.uint16(card_result_count + 1) + prizes
                kinds = kinds[stakes == list(jackpot.stakes).index(jackpot.stake)]
        counts = np.bincount(kinds, minlength=len(histories) * card_result_count).reshape(-1, card_result_count)
        rounds = {
            RoundKind(card_result, histories[index]): int(counts[index, card_result])
            for index, card_result in np.argwhere(counts).tolist()
        }
        return Settled(Counter(rounds), prizes)

    def add(self, settled: Settled) -> None:
        """Adds a batch to the winnings. Each wager moves the meters for the next, so batches must come in order."""
        self.rounds.update(settled.rounds)
        if self.meters and settled.prizes is not None:
            self.meters.play(settled.prizes)

    def awards_from_meters(self, settled: Settled) -> dict[int, Fraction]:
        """Runs the meters through a batch, and gives each award that rests on a meter, by the index of its round."""
        codes = settled.prizes
        if not self.meters or codes is None:
            return {}
        is_from_a_meter = np.array([prize.meter is not None for prize in self.prizes])
        awards = {}
        start = 0
        for index in np.flatnonzero(is_from_a_meter[codes]).tolist():
            self.meters.play(codes[start:index])
            awards[index] = Fraction(self.meters.play(codes[index : index + 1]))
            start = index + 1
        self.meters.play(codes[start:])
        return awards

    @property
    def winnings(self) -> Winnings:
        played = [(self.round_classifier.round(*kind), count) for kind, count in self.rounds.items()]
        rounds = self.rounds.total()
        jackpot = self.wager.jackpot
        if not (jackpot and self.meters):
            return Winnings(sum((self.payer.net(each) * count for each, count in played), Fraction()), rounds)
        (bet,) = self.wager.bets
        winners = sum(count for each, count in played if isinstance(self.payer.award(bet, each), Prize))
        stakes_returned = 0 if self.wager.for_one else winners
        by_stake = self.meters.awarded.reshape(len(jackpot.stakes), -1).sum(axis=1)
        awarded = Fraction(by_stake[list(jackpot.stakes).index(jackpot.stake)])
        return Winnings(awarded / jackpot.stake + stakes_returned - rounds, rounds)


def simulated_wagers_of(pricer: Pricer) -> Iterator[SimulatedWager]:
    """Yields one for each chosen wager and paytable. Those that play alike share a solution, and so its work."""
    solutions: list[Solution] = []
    for wager, paytable in pricer.chosen():
        solution = None
        if pricer.game.main and (wager.streets or wager.follows_the_main_wager):
            own = pricer.solution(paytable if wager.streets else None)
            solution = next((earlier for earlier in solutions if earlier.plays_like(own)), own)
            solutions.append(solution)
        with checking(wager):
            simulated = SimulatedWager(wager, paytable, solution)
        yield simulated


def batch_numbers(rounds: int) -> range:
    return range(ceil(Fraction(rounds, ROUNDS_PER_BATCH)))


def batch_size(number: int, rounds: int) -> int:
    return min(ROUNDS_PER_BATCH, rounds - number * ROUNDS_PER_BATCH)


def play(pricer: Pricer, simulated_wagers: Sequence[SimulatedWager], rounds: int, seed: int) -> list[Winnings]:
    """Deals so many rounds, and gives what each wager has won on them."""

    def play_batch(number: int) -> list[Settled]:
        batch = Batch.dealt(pricer.game, seed, number, batch_size(number, rounds))
        one_for_each_key = {simulated.settlement_key: simulated for simulated in simulated_wagers}
        settled = {key: simulated.settle(batch) for key, simulated in one_for_each_key.items()}
        return [settled[simulated.settlement_key] for simulated in simulated_wagers]

    for settled in pricer.workers.map(play_batch, batch_numbers(rounds), "dealing rounds"):
        for simulated, each in zip(simulated_wagers, settled, strict=True):
            simulated.add(each)
    winnings = []
    for simulated in simulated_wagers:
        with checking(simulated.wager):
            winnings.append(simulated.winnings)
    return winnings
