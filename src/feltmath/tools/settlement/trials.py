"""Pairs each deal of the settlement test with a way to bet it and the right result."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from feltmath.errors import OptionError
from feltmath.model.amounts import in_a_list
from feltmath.model.bets import Caps, History, has_folded
from feltmath.model.cards import DECK, MAX_JOKERS, card_name
from feltmath.model.deal import BOARD, DEALER, PLAYER, as_they_lie
from feltmath.model.game import Game, Wager
from feltmath.model.moves import CHOSEN
from feltmath.recount.moves import every_choice, with_a_plain_choice
from feltmath.recount.paying import PlainPayer, Round
from feltmath.recount.rounds import BettingLimits, RoundClassifier, ways_to_bet
from feltmath.recount.row_finders import Cards, checking
from feltmath.returns.pricer import CHIPS, Pricer
from feltmath.returns.record import Record
from feltmath.returns.tables import warnings_about
from feltmath.tools.logs.writing import chosen_cards
from feltmath.tools.settlement.hand_lists import CardRows, bits_by_pile
from feltmath.tools.settlement.landmarks import card_deals
from feltmath.tools.settlement.sweep import sweep
from feltmath.tools.verdict import check_seed

MAX_SHUFFLED = 1_000_000
DEALS_AT_ONCE = 1 << 14
CARD_NAMES = np.array([card_name(card) for card in range(DECK + MAX_JOKERS)], object)


@dataclass(frozen=True, eq=False)
class BetsAndPay:
    """How a deal is bet and what it is due. Many deals share one."""

    history: History
    played: Round
    bets: tuple[int | Fraction, ...]
    play: int | Fraction
    stake: int | Fraction  # in money
    net: Fraction  # in initial wagers
    words: str


class Trial(NamedTuple):
    """One deal, with one way to bet it."""

    player: tuple[str, ...]
    dealer: tuple[str, ...]
    upcard: str | None
    board: tuple[str, ...]
    due: BetsAndPay
    chosen: tuple[tuple[str, ...], ...] = ()  # the cards that the player chooses, and then the dealer's front

    @property
    def chosen_by_name(self) -> dict[str, tuple[str, ...]]:
        """Gives the same under the names that a `Deal` has for them."""
        return dict(zip(("front", "dealer_front") if self.dealer else ("held",), self.chosen, strict=False))


@dataclass(frozen=True)
class Coverage:
    """What a settlement test tried."""

    wager: str
    paytable: str
    parts: dict[str, int]  # the number of deals of each sort, by its description
    _pricer: Pricer = field(repr=False, compare=False)

    @cached_property
    def warnings(self) -> list[str]:
        return warnings_about([self._pricer.table(*self._pricer.chosen()[0])])

    @property
    def deals(self) -> int:
        return sum(self.parts.values())

    def as_dict(self) -> Record:
        parts = [{"what": words, "deals": str(deals)} for words, deals in self.parts.items()]
        return {
            "wager": self.wager,
            "paytable": self.paytable,
            "deals": str(self.deals),
            "covered": parts,
            "warnings": self.warnings,
        }

    def __str__(self) -> str:
        lines = [f"{deals:>9,}  {words}" for words, deals in self.parts.items()]
        return "\n".join([f"{self.wager}, paytable {self.paytable}: {self.deals:,} deals", *lines])


class Trials:
    """The trials for the first table chosen. `coverage` counts those that have been handed out."""

    def __init__(self, pricer: Pricer, shuffled: int, seed: int, sweeps: bool) -> None:
        check_seed(seed)
        if type(shuffled) is not int or not 0 <= shuffled <= MAX_SHUFFLED:
            raise OptionError(f"deals must be a whole number from 0 up to {MAX_SHUFFLED:,}, not {shuffled!r}")
        self._pricer, self._shuffled, self._seed, self._sweeps = pricer, shuffled, seed, sweeps
        self.game = pricer.game
        self.wager, self.paytable = pricer.chosen()[0]
        self.wager.check_the_stake_is_known(self.paytable)
        self.coverage = Coverage(self.wager.id, self.paytable, {}, pricer)
        with checking(self.wager):
            self._usual = self._settler_for(self.wager.at_stake(self.wager.stake or Fraction(1)))
        self.round_classifier = self._usual.round_classifier

    def __iter__(self) -> Iterator[Trial]:
        with checking(self.wager):
            for settler, deals, words, every_way in self._parts():
                self.coverage.parts.setdefault(words, 0)
                for first in range(0, len(deals), DEALS_AT_ONCE):
                    trials = list(settler.trials(deals[first : first + DEALS_AT_ONCE], every_way))
                    self.coverage.parts[words] += len(trials)
                    yield from trials

    def _settler_for(self, wager: Wager) -> "_StakeSettler":
        return _StakeSettler(self.game, PlainPayer(wager, self.paytable, self._pricer.options.meters))

    def _parts(self) -> Iterator[tuple["_StakeSettler", CardRows, str, bool]]:
        """Yields each part of the test: its settler, its deals, its description, and whether to bet in every way."""
        deals = card_deals(self._pricer, self.wager, self.paytable, self._shuffled, self._seed)
        words = "rare, borderline and shuffled deals"
        if self.game.main:
            words += f", each {'played' if self.game.main.move else 'bet'} in every way"
        yield self._usual, deals, words, True
        if self._sweeps:
            for swept in sweep(self.game.piles, self.wager, self.paytable, self._seed):
                yield self._usual, swept.deals, swept.words, False
        if self._pricer.options.stake is None:
            examples = self._usual.one_of_each_sort(deals)
            stakes = self._other_stakes(examples)
            for stake in stakes:
                words = f"each way to end, at other stakes: {in_a_list(list(map(self.wager.money, stakes)))}"
                yield self._settler_for(self.wager.at_stake(stake)), examples, words, True

    def _other_stakes(self, examples: CardRows) -> list[Fraction]:
        """Lists the other stakes at which a pay changes. Code that is right at one stake can be wrong at those."""
        stakes = set(self.wager.jackpot.stakes if self.wager.jackpot else ())
        if self.wager.caps.any:
            stakes.update(self._stakes_at_which_a_cap_bites(examples))
        if self.wager.stake and self.wager.pays_in_money(self.paytable):
            stakes.add(2 * self.wager.stake)
        return sorted(stakes - {self._usual.payer.wager.stake or 0})

    def _stakes_at_which_a_cap_bites(self, examples: CardRows) -> list[Fraction]:
        """Lists round stakes, from the first that caps the largest win to the first that is above every cap."""
        uncapped = self._settler_for(replace(self.wager, stake=Fraction(1), caps=Caps()))
        caps = [cap for cap in self.wager.caps if cap]
        payer = uncapped.payer
        wins = [
            sum(max(payer.before_any_cap(bet, trial.due.played), Fraction()) for bet in self.wager.bets)
            for trial in uncapped.trials(examples, every_way=True)
        ]
        last = min((chip for chip in CHIPS if chip > max(caps)), default=CHIPS[-1])
        return [chip for chip in CHIPS if chip * max(wins) > min(caps) and chip < last] + [last]


class _StakeSettler:
    """Bets and settles deals at one stake."""

    def __init__(self, game: Game, payer: PlainPayer) -> None:
        self.game, self.payer = game, payer
        self.round_classifier = RoundClassifier(payer.wager, payer.paytable)
        self._limits = BettingLimits(game.main)
        self._cached_dues = cache(self._dues)

    def one_of_each_sort(self, deals: CardRows) -> CardRows:
        """Keeps one deal of each sort. Deals are of one sort if they can be bet alike, and are then paid alike."""
        bits = with_a_plain_choice(self.game.main, bits_by_pile(deals, self.game))
        sorts = np.stack([self.round_classifier.card_results(bits), self._limits.indexes(bits)], axis=1)
        return deals[np.unique(sorts, axis=0, return_index=True)[1]]

    def trials(self, deals: CardRows, every_way: bool) -> Iterator[Trial]:
        deals, bits = self._with_choices(deals, every_way)
        chosen = list(zip(*chosen_cards(self.game, bits), strict=True)) or [()] * len(deals)
        columns = (as_they_lie(self.game.piles, range(deals.shape[1]), holder) for holder in (PLAYER, DEALER, BOARD))
        hands = (map(tuple, CARD_NAMES[deals[:, own]].tolist()) for own in columns)
        shows_a_card = any(pile.is_an_upcard for pile in self.game.piles)
        card_results = self.round_classifier.card_results(bits).tolist()
        limit_indexes = self._limits.indexes(bits).tolist()
        rounds = zip(*hands, card_results, limit_indexes, strict=True)
        for number, (player, dealer, board, card_result, limit_index) in enumerate(rounds):
            dues = self._cached_dues(card_result, limit_index, every_way)
            if not every_way:  # the deals take the ways to bet in turn
                dues = [dues[number % len(dues)]]
            for due in dues:
                yield Trial(player, dealer, dealer[0] if shows_a_card else None, board, due, chosen[number])

    def _with_choices(self, deals: CardRows, every_way: bool) -> tuple[CardRows, Cards]:
        """Where the wager rests on a choice of cards, `every_way` repeats each deal with each allowed choice."""
        wager, bits = self.payer.wager, bits_by_pile(deals, self.game)
        if not (wager.move and every_way):
            return deals, with_a_plain_choice(self.game.main, bits)
        choices, is_allowed = every_choice(wager, bits[wager.hand.piles[0]])
        repeated, _ = np.nonzero(is_allowed)
        return deals[repeated], {pile: cards[repeated] for pile, cards in bits.items()} | {CHOSEN: choices[is_allowed]}

    def _dues(self, card_result: int, limit_index: int, with_folds: bool) -> list[BetsAndPay]:
        """Settles each way to bet. Without `with_folds`, it leaves the folds out unless there is no other way."""
        histories = list(ways_to_bet(self.game.main, self._limits.possible_limits[limit_index]))
        played_out = [history for history in histories if not has_folded(history)]
        if played_out and not with_folds:
            histories = played_out
        return [self._due(card_result, history) for history in histories]

    def _due(self, card_result: int, history: History) -> BetsAndPay:
        played = self.round_classifier.round(card_result, history)
        stake = self.payer.wager.stake
        assert stake
        parts = [self.round_classifier.hand_words(card_result), self.round_classifier.ending_words(played)]
        return BetsAndPay(
            history=history,
            played=played,
            bets=tuple(map(_int_if_whole, played.bets)),
            play=_int_if_whole(sum(played.bets, Fraction())),
            stake=_int_if_whole(stake),
            net=self.payer.net(played),
            words=": ".join(part for part in parts if part),
        )


def _int_if_whole(size: Fraction) -> int | Fraction:
    return int(size) if size.denominator == 1 else size
