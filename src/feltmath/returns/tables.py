"""A return table: a wager's outcomes, the rows that they are printed in, and the measures that follow."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from math import lcm, sqrt

from feltmath.model.amounts import in_a_list, rounded
from feltmath.model.bets import Action, Prize, has_folded
from feltmath.model.conditions import Ending
from feltmath.model.game import Wager
from feltmath.model.oddities import stronger_hands_that_get_less
from feltmath.model.schedules import PAYTABLE, UNRANKED, HandClass
from feltmath.progressives.closed_form import nearest
from feltmath.progressives.long_run import Progressive
from feltmath.progressives.prizes import PrizeLine, PrizeTable
from feltmath.solve.outcomes import Outcome, outcome_of
from feltmath.solve.paying import ZERO, Levels, Payer

NEGLIGIBLE = Fraction(1, 10**30)  # far above the error of a closed form, and far below anything printed


@dataclass(frozen=True)
class Row:
    outcome: str
    net: Fraction  # per unit of the initial wager
    count: int
    total: int = field(repr=False)

    @property
    def probability(self) -> Fraction:
        return Fraction(self.count, self.total)

    @property
    def contribution(self) -> Fraction:
        return self.net * self.probability


@dataclass(frozen=True)
class Cap:
    """A wager's payout caps, and what they do to its expected value at each of several stakes."""

    max_payout: Fraction | None
    stake: Fraction | None  # the one that the table is for; None means a stake too small to be capped
    bites_above: Fraction | None  # 0 where a pay in money is above the cap; None where it never bites
    expected_values: Mapping[Fraction, Fraction]  # by stake
    max_total_payout: Fraction | None = None


@dataclass(frozen=True, eq=False)
class ReturnTable:
    """One wager under one paytable. Every amount is per unit of the initial wager."""

    wager: Wager
    paytable: str
    outcomes: Sequence[Outcome]
    strategy: str | None = None  # where the table rests on one
    levels: Levels = field(default_factory=dict)  # of each meter that it pays from
    progressive: Progressive | None = None  # what those meters do in the long run
    cap: Cap | None = None
    is_at_the_means: bool = False  # whether it is another's `typical`

    @cached_property
    def total(self) -> int:
        return sum(outcome.deals for outcome in self.outcomes)

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """Merges the outcomes that share a label. A row stands where the earliest of its outcomes would."""
        earliest: dict[str, Outcome] = {}
        counts: dict[str, int] = {}
        for outcome in self.outcomes:
            label = outcome.placing.label
            first = earliest.setdefault(label, outcome)
            counts[label] = counts.get(label, 0) + outcome.deals
            if first is not outcome:
                if first.net != outcome.net:
                    raise self.wager.error(f"cannot be laid out: the row {label!r} would hold two net results")
                if outcome.placing.order < first.placing.order:
                    earliest[label] = outcome
        in_order = sorted(earliest.values(), key=lambda outcome: outcome.placing.order)
        return tuple(Row(each.placing.label, each.net, counts[each.placing.label], self.total) for each in in_order)

    def _mean(self, amounts: Iterable[tuple[Fraction, int]]) -> Fraction:
        """Weighs each amount by its deals, over one denominator, which is much quicker than adding fractions."""
        listed = list(amounts)
        scale = lcm(*(amount.denominator for amount, _ in listed))
        whole = sum(amount.numerator * (scale // amount.denominator) * deals for amount, deals in listed)
        return Fraction(whole, scale * self.total)

    def _chance(self, deals: Iterable[int]) -> Fraction:
        return Fraction(sum(deals), self.total)

    @cached_property
    def expected_value(self) -> Fraction:
        return self._mean((row.net, row.count) for row in self.rows)

    @property
    def house_edge(self) -> Fraction:
        return -self.expected_value

    @property
    def return_to_player(self) -> Fraction:
        return 1 + self.expected_value

    @cached_property
    def average_wager(self) -> Fraction:
        return self._mean(
            (bet.size(outcome.history), outcome.deals)
            for bet in self.wager.bets
            for outcome in self.outcomes
            if not bet.is_bonus
        )

    @property
    def element_of_risk(self) -> Fraction:
        """Gives the house edge per unit of all money wagered."""
        return self.house_edge / self.average_wager

    @cached_property
    def variance(self) -> Fraction:
        return self._mean((row.net**2, row.count) for row in self.rows) - self.expected_value**2

    @property
    def standard_deviation(self) -> float:
        return sqrt(self.variance)

    @property
    def hit_rate(self) -> Fraction:
        return self._chance(row.count for row in self.rows if row.net > 0)

    @property
    def push_rate(self) -> Fraction:
        return self._chance(row.count for row in self.rows if row.net == 0)

    @property
    def fold_rate(self) -> Fraction:
        return self._chance(each.deals for each in self.outcomes if has_folded(each.history))

    @cached_property
    def actions(self) -> dict[str, Fraction]:
        """Gives how often each action is taken. Where there are several streets, its name says which."""
        taken: Counter[tuple[int, Action]] = Counter()
        for outcome in self.outcomes if self.wager.has_later_bets else ():
            for street, action in enumerate(outcome.history):
                taken[street, action] += outcome.deals
        streets = self.wager.streets
        rates = {}
        for street, action in sorted(taken, key=lambda each: (each[0], each[1].size)):
            name = f"{streets[street].name}: {action.name}" if len(streets) > 1 else action.name
            rates[name] = Fraction(taken[street, action], self.total)
        return rates

    @property
    def top_award(self) -> Fraction:
        """Gives the largest net win."""
        return max(row.net for row in self.rows if row.count)

    @property
    def top_award_odds(self) -> Fraction:
        """Gives N, where the top award comes 1 time in N."""
        if self.progressive:
            return self.progressive.top_award_odds
        top = self.top_award
        return 1 / self._chance(row.count for row in self.rows if row.net == top)

    def with_its_meters_solved(self) -> "ReturnTable":
        if not self.wager.jackpot:
            return self
        paytable = self.wager.paytables[self.paytable]
        lines = []
        for row in self.rows:
            prize = paytable.values.get(row.outcome)
            if isinstance(prize, Prize):
                lines.append(PrizeLine(row.outcome, prize, row.count, row.probability))
        table = PrizeTable(self.wager, self.wager.jackpot, paytable.rows, tuple(lines))
        for outcome in self.outcomes:
            table.check_order(outcome.ending.fits)
        return replace(self, progressive=Progressive.solved(table))

    @property
    def long_run(self) -> Fraction:
        """Gives the return that sums up a wager. With meters, it may be within 10**-49 and not exact."""
        return nearest(self.progressive.long_run_return) if self.progressive else self.return_to_player

    @cached_property
    def typical(self) -> "ReturnTable":
        """Gives the table that stands for long play: with any meters at their mean levels, and no award rounded."""
        if not self.progressive or self.is_at_the_means:
            return self
        unrounded = replace(self.wager, jackpot=replace(self.progressive.prizes.jackpot, round_up_to=Fraction(0)))
        return replace(self, wager=unrounded, is_at_the_means=True).at(self.progressive.mean_levels)

    @cached_property
    def nets_at_the_seeds(self) -> dict[str, Fraction]:
        """Gives each row's net result with the meters at their seeds."""
        return {row.outcome: row.net for row in self.at({}).rows}

    def at(self, levels: Levels) -> "ReturnTable":
        """Gives the table with the meters at these levels. A meter that is left out is at its seed."""
        payer = Payer(self.wager, self.wager.paytables[self.paytable], levels)
        outcomes = [outcome_of(payer, each.history, each.ending, each.deals) for each in self.outcomes]
        return replace(self, outcomes=outcomes, levels=levels)

    @cached_property
    def warnings(self) -> list[str]:
        dealt = {hand for outcome in self.outcomes for hand in outcome.ending.hands}
        falls = stronger_hands_that_get_less(self.wager, self.paytable, dealt)
        found = [*self._house_loses(), *self.wager.cautions, *falls, *self._rows_never_paid()]
        if self.wager.jackpot:
            found += self.wager.jackpot.warnings_about(self.levels)
        return found

    @property
    def returns_by_table_size(self) -> dict[int, Fraction]:
        """Gives the long-run return by the number of players. Only envy makes more than one worth giving."""
        sizes = range(1, (self.wager.envy.largest_table if self.wager.envy else 1) + 1)
        return {players: self.long_run + (players - 1) * self.envy_per_player for players in sizes}

    @cached_property
    def envy_per_player(self) -> Fraction:
        """Gives what each other player who makes the wager adds to the return."""
        envy, stake = self.wager.envy, self.wager.stake
        return (
            self._mean((envy.for_row(row.outcome) / stake, row.count) for row in self.rows) if envy and stake else ZERO
        )

    def _house_loses(self) -> Iterator[str]:
        """Warns of each stake that returns 100% or more, at the smallest table where it does."""
        for stake, by_size in self._returns_by_stake_and_size().items():
            if sizes := [players for players, long_run in by_size.items() if long_run >= 1]:
                players = sizes[0]
                cases = []
                if stake is not None and stake != self.wager.stake:
                    cases.append(f"a stake of {self.wager.money(stake)}")
                if players > 1:
                    cases.append(f"envy from a table of {players}")
                subject = f"With {' and '.join(cases)}, this set-up" if cases else "This set-up"
                percent = rounded(100 * by_size[players], 2)
                yield f"{subject} returns {percent}% in the long run: the house makes nothing or loses."

    def _returns_by_stake_and_size(self) -> dict[Fraction | None, dict[int, Fraction]]:
        returns = {self.wager.stake: self.returns_by_table_size}
        if progressive := self.progressive:
            sizes = list(self.returns_by_table_size)
            for stake, alone in progressive.returns_by_stake.items():
                envy = self.envy_per_player * progressive.prizes.jackpot.stake / stake  # the same money at any stake
                returns[stake] = {players: nearest(alone) + (players - 1) * envy for players in sizes}
        if self.cap and self.cap.bites_above and self.long_run < 1:  # a smaller stake escapes the cap
            returns[self.cap.bites_above] = {1: 1 + self.cap.expected_values[self.cap.bites_above]}
        return returns

    def _rows_never_paid(self) -> Iterator[str]:
        endings = [outcome.ending for outcome in self.outcomes if outcome.deals]
        taken = {hand.row(PAYTABLE) for ending in endings for hand in ending.hands}
        for row in self.wager.paytables[self.paytable].rows.names:
            if row in taken:
                continue
            reason = "no deal takes it"
            if paid_as := sorted({str(ending.hand.row(PAYTABLE)) for ending in endings if row in ending.fits}):
                reason = f"every deal that fits it is paid as {' or '.join(map(repr, paid_as))}"
            yield f"The row {row!r} is never paid: {reason}."


def beyond_the_means(result: ReturnTable, progressive: Progressive) -> Iterator[tuple[str, Fraction]]:
    """Yields the parts of a long-run return that the table at the mean levels lacks, each with its row's label.

    Some awards are not in proportion to a meter, so their mean is not the award at its mean.
    """
    jackpot = progressive.prizes.jackpot
    prizes = [line.prize for line in progressive.prizes.lines]
    has_one_stake = len(jackpot.stakes) == 1
    rest = result.long_run - result.typical.return_to_player
    if jackpot.round_up_to and has_one_stake:
        rounding = nearest(progressive.dollar["rounding"])
        rest -= rounding
        yield "rounding awards up", rounding
    causes = {
        "what meters pay beyond a fixed prize": any(prize.replaceable for prize in prizes),
        "least amounts": any(prize.at_least for prize in prizes),
        "rounding": jackpot.round_up_to and not has_one_stake,
        "the mix of stakes": not has_one_stake,
    }
    applying = [words for words, applies in causes.items() if applies]
    if applying and abs(rest) > max(NEGLIGIBLE, progressive.error):
        yield in_a_list(applying), rest
    elif abs(rest) > NEGLIGIBLE:
        yield "numerical error", rest


def warnings_about(tables: Iterable[ReturnTable]) -> list[str]:
    """Gives the tables' warnings, each with its wager and paytable, for a report not set out table by table."""
    return list(dict.fromkeys(about(each.wager, each.paytable, text) for each in tables for text in each.warnings))


def about(wager: Wager, paytable: str, warning: str) -> str:
    return f"{wager.title}, paytable {paytable}. {warning}"


def unpaid_rows(payer: Payer) -> list[Outcome]:
    """Makes an outcome of no deals for each row of the paytable, so that the row is printed whatever happens."""
    rows = payer.paytable.rows
    hands = [HandClass(row.hands, ((PAYTABLE, row.name),), row.suit, row.name) for row in rows.phrases]
    hands += [HandClass(UNRANKED, ((PAYTABLE, name),), None, name) for name, _ in rows.named]
    return [outcome_of(payer, (), Ending(hand), deals=0) for hand in hands]
