"""A progressive in the long run: where each unit wagered goes, and what each meter does."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import comb
from typing import NamedTuple

import numpy as np

from feltmath.counting.counters.own_hands import hands_by_row, reader_for
from feltmath.model.cards import DECK, SUITS
from feltmath.model.deal import PLAYER
from feltmath.model.decks import STANDARD_DECK
from feltmath.model.game import Meter
from feltmath.model.rankings import MAX_CARDS
from feltmath.progressives.closed_form import Exact, nearest
from feltmath.progressives.meter_levels import Unbounded
from feltmath.progressives.meter_setups import Event, LongRun, MeterSetup
from feltmath.progressives.meters import solve
from feltmath.progressives.overdraft import NEGLIGIBLE_SHARE, awards_below_zero
from feltmath.progressives.prizes import PrizeLine, PrizeTable
from feltmath.progressives.seats import LaterWinners, Seat, estimate_later_winners, seat_chances
from feltmath.solve.paying import ZERO, Levels

MAX_WINNERS_LISTED = 2_000_000


class SeatReturn(NamedTuple):
    """The return of one seat, allowing for an earlier seat's taking the meter in the same deal."""

    number: int
    at_levels: Fraction
    at_mean_levels: Fraction
    error: Fraction  # of both returns; 0 where they are exact
    royals: Seat | None  # where a five-card royal flush is the one hand that takes a meter whole


@dataclass(frozen=True)
class Progressive:
    """A prize table with the set-up of each of its meters, and the long-run figures that follow."""

    prizes: PrizeTable
    setups: Mapping[str, MeterSetup]

    @classmethod
    def solved(cls, prizes: PrizeTable) -> "Progressive":
        """Builds a progressive and solves its meters at once, so that one with no long run is refused here."""
        setups = {meter.id: _setup(prizes, meter) for meter in prizes.jackpot.meters.values()}
        for meter, setup in setups.items():
            try:
                solve(setup)
            except Unbounded:
                message = (
                    "has no long run: more goes on it than its awards take off, or more comes off than goes on; "
                    "change its increment or its ceiling, or let the house keep the overflow"
                )
                raise prizes.wager.error(message, "meters", meter) from None
        return cls(prizes, setups)

    @property
    def return_at_seed(self) -> Fraction:
        return self.prizes.return_at(self.prizes.jackpot.seeds)

    @cached_property
    def overall_return(self) -> Exact:
        """Gives the long-run return on all the money wagered, at every stake."""
        return sum(self._dollar_paid.values(), ZERO)

    @property
    def long_run_return(self) -> Exact:
        """Gives the return of a player alone, at the stake that the tables are for."""
        return self.returns_by_stake[self.prizes.jackpot.stake]

    @cached_property
    def returns_by_stake(self) -> dict[Fraction, Exact]:
        table, stakes = self.prizes, self.prizes.jackpot.stakes
        if len(stakes) == 1:
            return dict.fromkeys(stakes, self.overall_return)
        returns = {}
        for stake, share in stakes.items():
            from_meters = sum((run.by_stake[stake] for run in self.runs.values()), ZERO) / share
            returns[stake] = (table.fixed_prizes_at(stake) + from_meters) / stake + table.returned_stakes
        return returns

    @property
    def error(self) -> Fraction:
        """Gives the error of any long-run return. It is 0 unless a meter had to be solved numerically."""
        least_wagered = min(stake * share for stake, share in self.prizes.jackpot.stakes.items())
        return sum((run.error for run in self.runs.values()), ZERO) / least_wagered

    @property
    def mean_stake(self) -> Fraction:
        return sum((stake * share for stake, share in self.prizes.jackpot.stakes.items()), ZERO)

    @property
    def top_award_odds(self) -> Fraction:
        """The top award is the largest at the meters' mean levels, so its odds do not move with the meters."""
        lines = [line for line in self.prizes.lines if line.count]
        top = max(lines, key=lambda line: self.prizes.award(line.prize, self.mean_levels)).prize
        return 1 / sum((line.chance for line in lines if line.prize == top), ZERO)

    @cached_property
    def runs(self) -> dict[str, LongRun]:
        return {meter: solve(setup) for meter, setup in self.setups.items()}

    @cached_property
    def mean_levels(self) -> Levels:
        return {meter: nearest(run.mean_level) for meter, run in self.runs.items()}

    @cached_property
    def _dollar_paid(self) -> dict[str, Exact]:
        """Splits the part of each unit wagered that returns to players by where it comes from."""
        fixed: Exact = self.prizes.fixed_prizes
        increments: Exact = ZERO
        reseeds: Exact = ZERO
        rounding: Exact = ZERO
        top_ups: Exact = ZERO
        for setup, meters in Counter(self.setups.values()).items():
            run = solve(setup)
            fixed = fixed + meters * run.house_matches - meters * run.displaced
            increments += meters * (setup.step - setup.funds - run.overflow_kept)
            top_ups += meters * run.top_ups
            reseeds += meters * setup.seed * run.resets
            rounding += meters * run.rounding
        parts = {"fixed_prizes": fixed, "increments": increments, "reseeds": reseeds, "rounding": rounding}
        if top_ups != 0:
            parts["top_ups"] = top_ups
        paid = {name: part / self.mean_stake for name, part in parts.items()}
        return paid if self.prizes.wager.for_one else paid | {"returned_stakes": self.prizes.returned_stakes}

    @property
    def dollar(self) -> dict[str, Exact]:
        """Says where each unit wagered goes. The parts add up to 1."""
        return self._dollar_paid | {"house": 1 - self.overall_return}

    @cached_property
    def plain_return(self) -> Exact:
        """Gives the long-run return with no rounding and no replacement of fixed prizes."""
        won = [setup for setup in self.setups.values() if setup.whole or setup.shares]
        meters = sum(setup.step - setup.funds + setup.seed * setup.whole for setup in won)
        adjustments = sum((run.top_ups - run.overflow_kept for run in self.runs.values()), ZERO)
        return (self.prizes.fixed_prizes + meters + adjustments) / self.mean_stake + self.prizes.returned_stakes

    @property
    def replacement_adds(self) -> Exact:
        if not any(setup.replaces for setup in self.setups.values()):
            return ZERO
        return self.overall_return - self._dollar_paid["rounding"] - self.plain_return

    def seats(self, levels: Levels) -> list[SeatReturn]:
        """Gives each seat's return, or nothing for a single seat or where the winning hands cannot be listed."""
        table, jackpot = self.prizes, self.prizes.jackpot
        if jackpot.seats == 1:
            return []
        later = self._later_winners
        if later is None:
            return []

        prizes = {line.prize.meter: line.prize for line in self._whole_meter_lines}

        def lost(meter: str, levels: Levels) -> Fraction:
            """Gives what a later winner loses by being paid the seed, in stakes."""
            return (table.award(prizes[meter], levels) - table.award(prizes[meter], jackpot.seeds)) / jackpot.stake

        def seat_return(seat: int, levels: Levels) -> Fraction:
            loss = sum(winners.chances[seat] * lost(meter, levels) for meter, winners in later.items())
            return table.return_at(levels) - loss

        def error(seat: int) -> Fraction:
            at_most = {meter: max(abs(lost(meter, at)) for at in (levels, self.mean_levels)) for meter in later}
            return sum((winners.errors[seat] * at_most[meter] for meter, winners in later.items()), ZERO)

        return [
            SeatReturn(seat + 1, seat_return(seat, levels), seat_return(seat, self.mean_levels), error(seat), royals)
            for seat, royals in enumerate(self._royals or [None] * jackpot.seats)
        ]

    @property
    def _whole_meter_lines(self) -> list[PrizeLine]:
        lines = (line for line in self.prizes.lines if line.count and line.prize.meter)
        return [line for line in lines if line.prize.amount is None and line.prize.share == 1]

    @property
    def _royals(self) -> list[Seat] | None:
        """Gives each seat's exact chances, if a five-card royal flush is the one hand that takes a meter whole."""
        hand, lines = self.prizes.wager.hand, self._whole_meter_lines
        is_own_five = hand.cards == hand.cards_of(PLAYER) == 5 and not hand.contest
        royal_flush = ("royal flush", Fraction(len(SUITS), comb(DECK, 5)))
        if (
            not is_own_five
            or hand.deck != STANDARD_DECK
            or [(line.row, line.chance) for line in lines] != [royal_flush]
        ):
            return None
        return [seat_chances(seat, hand.cards) for seat in range(1, self.prizes.jackpot.seats + 1)]

    @cached_property
    def _later_winners(self) -> dict[str, LaterWinners] | None:
        """Gives the later winners of each meter, or None where they cannot be worked out."""
        wager, lines, seats = self.prizes.wager, self._whole_meter_lines, self.prizes.jackpot.seats
        if royals := self._royals:
            return {str(lines[0].prize.meter): LaterWinners([seat.later for seat in royals], [ZERO] * seats)}
        reader = reader_for(wager.hand, self.prizes.rows)
        view = reader.views[0]
        is_one_hand = len(reader.regions) == 1 and not view.contest and view.cards <= MAX_CARDS
        possible_hands = comb(DECK, view.cards)
        if (
            not is_one_hand
            or view.deck != STANDARD_DECK
            or sum(line.chance for line in lines) * possible_hands > MAX_WINNERS_LISTED
        ):
            return None
        hands = hands_by_row(reader, {line.row for line in lines})
        some_are_forfeited = any(len(hands[line.row]) != line.chance * possible_hands for line in lines)
        least_amounts_differ = len({line.prize for line in lines}) > len({line.prize.meter for line in lines})
        if some_are_forfeited or least_amounts_differ:
            return None
        later = {}
        for meter in dict.fromkeys(line.prize.meter for line in lines):
            winners = np.concatenate([hands[line.row] for line in lines if line.prize.meter == meter])
            later[str(meter)] = estimate_later_winners(winners, view, seats)
        return later


def _events(table: PrizeTable, meter: Meter) -> dict[Event, Fraction]:
    """Gives the chance of each way that a wager can end, as this meter sees it."""
    jackpot = table.jackpot
    events: dict[Event, Fraction] = {}
    for stake, share_of_wagers in jackpot.stakes.items():
        nothing = Event(stake, stake * meter.increment)
        events[nothing] = share_of_wagers
        for line in table.lines:
            if not line.count:
                continue
            prize = jackpot.at_stake(line.prize, stake)
            if prize.meter == meter.id:
                event = nothing._replace(share=prize.share, at_least=prize.at_least, replaces=prize.amount)
            elif jackpot.fixed_prizes_from == meter.id and prize.amount:
                event = nothing._replace(takes=prize.amount)
            else:
                event = nothing
            events[nothing] -= share_of_wagers * line.chance
            events[event] = events.get(event, ZERO) + share_of_wagers * line.chance
    return events


def _setup(table: PrizeTable, meter: Meter) -> MeterSetup:
    jackpot = table.jackpot
    events = tuple(_events(table, meter).items())
    setup = MeterSetup(
        meter.seed, jackpot.round_up_to, events, jackpot.replacement_resets, meter.ceiling, meter.carries
    )
    is_ever_larger = any(setup.first_above(amount) for _, amount in setup.replaces)
    is_won_by_replacement = is_ever_larger and setup.replacement_resets and setup.step
    if not (setup.whole or setup.shares or is_won_by_replacement):
        raise table.wager.error("no hand that is paid can win it", "meters", meter.id)
    if setup.funds > setup.step:
        mean_stake = sum(stake * share for stake, share in jackpot.stakes.items())
        message = (
            f"{float(meter.increment):.3%} does not cover the fixed prizes that this meter funds "
            f"({float(setup.funds / mean_stake):.3%} of each wager), so the meter would run dry; raise it, or set "
            'fixed_prizes_from = "house"'
        )
        raise table.wager.error(message, "meters", meter.id, "increment")
    if awards_below_zero(setup) > NEGLIGIBLE_SHARE * min(setup.stakes):
        message = (
            "could be below zero when it is won, because it funds the fixed prizes; raise its seed or its increment, "
            'give each of its prizes an at_least, or set fixed_prizes_from = "house"'
        )
        raise table.wager.error(message, "meters", meter.id)
    return setup
