"""Deals full tables, and pays each seat's envy to the player at another."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from feltmath.model.deal import PLAYER
from feltmath.recount.shuffle import deal
from feltmath.returns.pricer import Pricer
from feltmath.returns.spread.returns import CHERNOFF, QUICK, Band, Convolved
from feltmath.returns.spread.walk import Walk
from feltmath.returns.tables import ReturnTable
from feltmath.tools.table_play import Batch, RoundKind, SimulatedWager, batch_numbers, batch_size

FIRST_STREAM = 1 << 40  # of random numbers; beyond any that deals the player's own rounds


class Envy(NamedTuple):
    """What the other seats of the largest table add to one player's return."""

    players: int
    observed: float
    exact: Fraction
    band: Band


def play_envy(
    pricer: Pricer, table: ReturnTable, simulated: SimulatedWager, rounds: int, seed: int, confidence: float
) -> Envy | None:
    """Deals the other seats and totals the envy that they bring. Gives None for a wager that has no envy."""
    envy, stake = table.wager.envy, table.wager.stake
    if not (envy and stake and envy.largest_table > 1):
        return None
    others = envy.largest_table - 1
    (hand,) = (pile for pile in pricer.game.piles if pile.holder == PLAYER)
    shared = [pile for pile in pricer.game.piles if pile != hand]

    def deal_tables(number: int) -> Counter[RoundKind]:
        piles = [pile.cards for pile in shared] + [hand.cards] * others
        dealt = deal(seed, FIRST_STREAM + number, batch_size(number, rounds), piles, pricer.game.deck)
        shared_cards = dict(zip(shared, dealt[: len(shared)], strict=True))
        kinds: Counter[RoundKind] = Counter()
        for own_cards in dealt[len(shared) :]:
            seat = Batch(shared_cards | {hand: own_cards}, pricer.game.deck, seeds=[])
            kinds += simulated.settle(seat, at_every_stake=True).rounds
        return kinds

    seen = sum(pricer.workers.map(deal_tables, batch_numbers(rounds), "dealing envy"), Counter[RoundKind]())
    money = Fraction(0)
    for kind, count in seen.items():
        if row := simulated.row_won(kind):
            money += envy.for_row(row) * count
    exact = others * table.envy_per_player
    # The rows give the band its width. It is moved to stand around the figure that reports print, so as to test that.
    by_the_rows = others * sum(envy.for_row(row.outcome) * row.probability for row in table.rows) / stake
    band = _band(table, rounds, others, confidence).shifted(float(exact - by_the_rows))
    return Envy(others + 1, float(money / stake / rounds), exact, band)


def _band(table: ReturnTable, rounds: int, others: int, confidence: float) -> Band:
    envy, stake = table.wager.envy, table.wager.stake
    assert envy
    assert stake
    one_seat = Walk.of((envy.for_row(row.outcome) / stake, row.probability) for row in table.rows)
    if table.wager.rests_on_shared_cards:  # at worst all the seats do the same, and Chernoff's bound allows for that
        tail = (1 - confidence) / 2
        low = others * one_seat.lowest(rounds, tail) / rounds
        high = others * one_seat.highest(rounds, tail) / rounds
        return Band(low, high, CHERNOFF)
    per_seat = Convolved(one_seat, rounds * others, QUICK).band(confidence).for_a_test().shifted(-1)
    return Band(others * per_seat.low, others * per_seat.high, per_seat.method)
