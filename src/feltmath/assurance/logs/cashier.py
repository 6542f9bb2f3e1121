"""What a round was due, in money at its own stake, and the book of what was paid."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from feltmath.assurance.logs.amounts import CENT, UNIT, in_money
from feltmath.assurance.settle import Dealer, Round, wager_at_stake
from feltmath.rules.amounts import spell
from feltmath.rules.bets import Prize
from feltmath.rules.model import Wager
from feltmath.wagers.meter_levels import lowest_level
from feltmath.wagers.pricer import Pricer

MOST_LISTED = 100_000
MOST_AMOUNTS_NAMED = 8
CAPPED_NETS_KEPT = 50_000
RETURN_SCALE = 10**24  # each round's net over its stake is added up to this many parts


@dataclass(eq=False)
class Price:
    """One way for a round to end. Amounts are in units of the initial wager."""

    played: Round
    net: Fraction  # at the stake that the exact table is for
    uncapped: Fraction
    wagered: Fraction
    is_from_a_meter: bool  # so that only the least it can be is known
    uncapped_up_to: int = 0  # the largest stake at which no cap has been seen to bite


class Cashier:
    """Pays by one paytable. Stakes, pays and nets are in the log's units."""

    def __init__(self, pricer: Pricer, wager: Wager, paytable: str, has_stakes: bool, includes_stake: bool) -> None:
        self.pricer, self.wager, self.paytable = pricer, wager, paytable
        self.has_stakes, self.includes_stake = has_stakes, includes_stake
        self._dealer = Dealer(wager, paytable, pricer.options.stake, pricer.options.meters)
        self._has_one_rate = not wager.jackpot and not (wager.caps.any and has_stakes)
        self._net_at = lru_cache(CAPPED_NETS_KEPT)(self._work_out_net)

    def price(self, played: Round) -> Price:
        dealer, bets = self._dealer, self.wager.bets
        awards = [dealer.award(bet, played) for bet in bets]
        return Price(
            played,
            net=dealer.net(played),
            uncapped=dealer._replace(stake=None).net(played),
            wagered=sum((dealer.staked(bet, played) for bet in bets if not bet.is_bonus), Fraction()),
            is_from_a_meter=any(isinstance(award, Prize) and award.meter for award in awards),
        )

    def refuses(self, stake: int) -> str | None:
        """Why the rules do not allow it."""
        jackpot = self.wager.jackpot
        if stake > 0 and (not jackpot or not self.has_stakes or in_money(stake) in jackpot.stakes):
            return None
        allowed = f"; the rules take {' or '.join(map(spell, jackpot.stakes))}" if jackpot else ""
        return f"a stake of {spell(in_money(stake))} is no wager{allowed}"

    def due(self, price: Price, stake: int) -> int:
        if self._has_one_rate:
            return _times(price.net, stake)
        return _times(price.uncapped if stake <= price.uncapped_up_to else self._net_at(price, stake), stake)

    def net_paid(self, price: Price, stake: int, paid: int | None) -> int:
        """From the figure in the log."""
        if paid is None and not self.includes_stake and (due := self.due(price, stake)) < 0:
            return due  # an empty cell says that the round lost, and not how much
        if paid is None or self.includes_stake:
            return (paid or 0) - _times(price.wagered, stake)
        return paid

    def is_right(self, price: Price, stake: int, net: int, due: int) -> bool:
        if price.is_from_a_meter:
            return net >= due and net > -stake
        # A part of a cent cannot be paid, so either neighbour will do.
        return net == due or (due % CENT != 0 and stake % CENT == 0 and abs(net - due) < CENT)

    def _work_out_net(self, price: Price, stake: int) -> Fraction:
        if self.wager.jackpot:
            levels = self._least_levels() if price.is_from_a_meter else {}
            wager = wager_at_stake(self.wager, self.paytable, in_money(stake)) if self.has_stakes else self.wager
            return Dealer(wager, self.paytable, levels=levels).net(price.played)
        net = self._dealer._replace(stake=in_money(stake)).net(price.played)
        if net == price.uncapped:
            price.uncapped_up_to = max(price.uncapped_up_to, stake)
        return net

    def _least_levels(self) -> dict[str, Fraction]:
        progressive = self.pricer.table(self.wager, self.paytable).progressive
        assert progressive
        return {meter: lowest_level(setup) for meter, setup in progressive.setups.items()}


def _times(rate: Fraction, stake: int) -> int:
    """To the nearest unit."""
    numerator, denominator = rate.as_integer_ratio()
    return (2 * numerator * stake + denominator) // (2 * denominator)


class Mispaid(NamedTuple):
    line: int
    what: str  # the round, in words
    rounds: int  # that the row stands for
    stake: int
    paid: int  # net
    dues: Sequence[int]  # the nearest first; several where the log does not say enough, none where nothing fits
    is_at_least: bool = False

    def words(self, unit: str) -> str:
        amounts = [spell(in_money(due)) for due in sorted(self.dues)]
        due = " or ".join(amounts) if len(amounts) <= MOST_AMOUNTS_NAMED else f"one of {len(amounts)} amounts"
        should = f"{'at least ' if self.is_at_least else ''}{due} was due" if amounts else "no outcome is like that"
        many = f"{self.rounds:,} rounds of " if self.rounds > 1 else ""
        on = "" if self.stake == UNIT else f" on a stake of {spell(in_money(self.stake))}"
        return f"{unit} {self.line}: {many}{self.what} netted {spell(in_money(self.paid))}{on}, but {should}"


@dataclass
class Book:
    """The money of a log."""

    rounds: int = 0
    rounded: int = 0  # rounds in which a part of a cent was rounded
    from_meters: int = 0  # rounds that won at least the least that a meter can give
    mispaid_rounds: int = 0
    overpaid: int = 0
    underpaid: int = 0
    mispaid: list[Mispaid] = field(default_factory=list)  # the first so many rows
    _paid_per_unit: int = 0
    _due_per_unit: int = 0

    def add_right(self, rounds: int, stake: int, net: int, due: int, is_from_a_meter: bool) -> None:
        self._add(rounds, stake, net, net if is_from_a_meter else due)
        if is_from_a_meter:
            self.from_meters += rounds
        elif net != due:
            self.rounded += rounds

    def add_wrong(self, rounds: int, stake: int, net: int, due: int) -> None:
        self._add(rounds, stake, net, due)
        self.mispaid_rounds += rounds
        self.overpaid += rounds * max(net - due, 0)
        self.underpaid += rounds * max(due - net, 0)

    def _add(self, rounds: int, stake: int, net: int, due: int) -> None:
        self.rounds += rounds
        self._paid_per_unit += rounds * net * RETURN_SCALE // stake
        self._due_per_unit += rounds * due * RETURN_SCALE // stake

    @property
    def has_room(self) -> bool:
        return len(self.mispaid) < MOST_LISTED

    @property
    def observed_return(self) -> Fraction:
        """1 plus the mean of net over stake. Each round weighs the same, as it does in the exact return."""
        return 1 + Fraction(self._paid_per_unit, RETURN_SCALE * self.rounds)

    @property
    def return_due(self) -> Fraction:
        return 1 + Fraction(self._due_per_unit, RETURN_SCALE * self.rounds)
