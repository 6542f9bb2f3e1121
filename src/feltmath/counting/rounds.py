"""Real rounds, dealt and settled in batches."""

from dataclasses import dataclass
from math import lcm

import numpy as np
from numpy.typing import NDArray

from feltmath.counting import _rounds
from feltmath.counting.arrays import Counts, Hands
from feltmath.counting.evaluator import Evaluator
from feltmath.rules.bonus import BOTH_HANDS, WITH_UPCARD
from feltmath.rules.cards import SUITS
from feltmath.rules.model import BonusWager, Progressive

PrizeCodes = NDArray[np.uint8]  # 4 * category + suit; category 0 wins nothing
PRIZE_CODES = 64


@dataclass(frozen=True)
class Rounds:
    players: Hands
    dealers: Hands
    upcards: Hands  # all 0 when the dealer shows no card

    def cards_for(self, wager: BonusWager) -> Hands:
        shared = {WITH_UPCARD: self.upcards, BOTH_HANDS: self.dealers}
        return self.players | shared[wager.uses] if wager.uses in shared else self.players


def deal(seed: int, batch: int, rounds: int, cards: int, upcard: bool) -> Rounds:
    """Each batch has its own random stream, so the rounds do not depend on which thread deals them."""
    source = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(batch,)))
    players, dealers, first_cards = np.empty((3, rounds), np.uint64)
    _rounds.deal(source.capsule, cards, players, dealers, first_cards)
    return Rounds(players, dealers, first_cards if upcard else np.zeros_like(first_cards))


def settle_showdowns(
    evaluator: Evaluator, qualifier: int, rounds: Rounds, actions: list[NDArray[np.int8]]
) -> list[Counts]:
    """For each list of actions: the rounds by category number, action and result."""
    players, dealers = evaluator.strengths(rounds.players), evaluator.strengths(rounds.dealers)
    tallies = [np.zeros((len(evaluator.ranking.categories) + 1, 128, 4), np.int64) for _ in actions]
    for taken, tally in zip(actions, tallies, strict=True):
        _rounds.settle_showdowns(players, dealers, qualifier, taken, tally)
    return tallies


def prize_codes(evaluator: Evaluator, hands: Hands) -> PrizeCodes:
    codes = np.empty(len(hands), np.uint8)
    _rounds.settle_bonuses(evaluator.tables, hands, codes)
    return codes


class RunningMeters:
    """A progressive's meters, started at their seeds."""

    def __init__(self, wager: Progressive, paytable: str) -> None:
        names, meters = list(wager.meters), wager.meters.values()
        prizes = {
            len(SUITS) * wager.ranking.number(row) + number: by_suit.get(suit) or by_suit[None]
            for row, by_suit in wager.paytables[paytable].items()
            for number, suit in enumerate(SUITS)
        }
        seeds, steps = [meter.seed for meter in meters], [wager.stake * meter.increment for meter in meters]
        money = [*seeds, *steps, wager.round_up_to, *(prize.amount or 0 for prize in prizes.values())]
        self.scale = lcm(*(amount.denominator for amount in money))
        self.amounts, self.meters = np.full(PRIZE_CODES, -1.0), np.full(PRIZE_CODES, -1, np.int64)
        self.shares = np.ones(PRIZE_CODES)
        for code, prize in prizes.items():
            self.amounts[code] = -1 if prize.amount is None else prize.amount * self.scale
            self.meters[code] = -1 if prize.meter is None else names.index(prize.meter)
            self.shares[code] = prize.share
        self.seeds, self.steps = (np.array([float(each * self.scale) for each in row]) for row in (seeds, steps))
        self.levels = self.seeds.copy()
        funder = names.index(wager.fixed_prizes_from) if wager.fixed_prizes_from in names else -1
        self.rules = float(wager.round_up_to * self.scale), funder, wager.replacement_resets

    def play(self, codes: PrizeCodes) -> float:
        """The money awarded over these wagers."""
        tables = self.amounts, self.meters, self.shares, self.seeds, self.steps, self.levels
        return _rounds.run_meters(codes, *tables, *self.rules) / self.scale
