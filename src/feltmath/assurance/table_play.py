"""Plays every chosen wager on the same dealt rounds, paying each by the rules."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from feltmath.assurance.settle import settle_main, settle_side
from feltmath.counting import rounds as table
from feltmath.counting.arrays import Counts
from feltmath.counting.evaluator import Evaluator, paying_evaluator
from feltmath.rules.cards import SUITS
from feltmath.rules.model import AntePlay, BonusWager, Progressive, SideBet
from feltmath.wagers.actions import RESULTS
from feltmath.wagers.analysis import Pricer
from feltmath.wagers.plan import Plan

ROUNDS_PER_BATCH = 1 << 17  # part of what a seed means: changing it changes every simulation

TableKey = tuple[str, str]


class TablePlay:
    def __init__(self, pricer: Pricer) -> None:
        self.pricer, self.main = pricer, pricer.game.main
        tables = pricer.tables()
        self.plans = {paytable: pricer.plan(paytable) for wager, paytable in tables if isinstance(wager, AntePlay)}
        self.bonuses = [(wager, paytable) for wager, paytable in tables if isinstance(wager, BonusWager)]
        self.evaluators = {(wager.id, paytable): paying_evaluator(wager, paytable) for wager, paytable in self.bonuses}
        self.folding = None
        if self.main and any(wager.fold_forfeits for wager, _ in self.bonuses):
            self.folding = self.plans.get(next(iter(self.main.paytables))) or pricer.plan()

    def play(self, rounds: int, seed: int) -> dict[TableKey, Fraction]:
        """The net result of each table, in initial wagers."""

        def batch(number: int) -> dict[TableKey, Any]:
            size = min(ROUNDS_PER_BATCH, rounds - number * ROUNDS_PER_BATCH)
            return dict(
                self._settle(
                    table.deal(seed, number, size, self.pricer.game.cards, bool(self.main and self.main.upcard))
                )
            )

        meters = {(w.id, name): table.RunningMeters(w, name) for w, name in self.bonuses if isinstance(w, Progressive)}
        tallies: dict[TableKey, Any] = {}
        awarded = dict.fromkeys(meters, 0.0)
        for settled in self.pricer.workers.map(batch, range(-(-rounds // ROUNDS_PER_BATCH)), "dealing rounds"):
            for key, outcome in settled.items():
                if key in meters:  # each wager moves the meters for the next, so these go in order
                    awarded[key] += meters[key].play(outcome)
                    outcome = np.count_nonzero(outcome >= len(SUITS))
                tallies[key] = tallies.get(key, 0) + outcome
        won = {
            (plan.wager.id, name): self._main_net(plan, name, tallies[plan.wager.id, name])
            for name, plan in self.plans.items()
        }
        for wager, name in self.bonuses:
            tally = tallies[wager.id, name]
            if isinstance(wager, Progressive):
                returned = 0 if wager.for_one else int(tally)
                won[wager.id, name] = Fraction(awarded[wager.id, name]) / wager.stake + returned - rounds
            elif isinstance(wager, SideBet):
                rows = [None, *(category.name for category in wager.ranking.categories)]
                hits = zip(rows, tally.reshape(-1, len(SUITS)).sum(axis=1).tolist(), strict=False)
                nets = (settle_side(wager, name, row, self.pricer.options.stake) * n for row, n in hits if n)
                won[wager.id, name] = sum(nets, Fraction())
        return won

    def _settle(self, dealt: table.Rounds) -> Iterator[tuple[TableKey, Any]]:
        choices: dict[Plan, Any] = {}
        if plans := list(dict.fromkeys(plan for plan in [*self.plans.values(), self.folding] if plan)):
            showdown, wager = plans[0].showdown, plans[0].wager
            cells = showdown.cells_of(dealt.players, dealt.upcards)
            choices = {plan: plan.choices(dealt.players, dealt.upcards, cells) for plan in plans}
            taken = [choices[plan] for plan in self.plans.values()]
            tallies = table.settle_showdowns(showdown.evaluator, wager.qualifier.strength, dealt, taken)
            yield from zip(((wager.id, name) for name in self.plans), tallies, strict=True)
        judged: dict[tuple[Evaluator, str, bool], Any] = {}
        counted: dict[tuple[Evaluator, str, bool], Counts] = {}
        for bonus, name in self.bonuses:
            alike = self.evaluators[bonus.id, name], bonus.uses, bonus.fold_forfeits
            if alike not in judged:
                judged[alike] = table.prize_codes(alike[0], dealt.cards_for(bonus))
                if bonus.fold_forfeits and self.folding:
                    judged[alike] *= choices[self.folding] != 0
                counted[alike] = np.bincount(judged[alike], minlength=table.PRIZE_CODES)
            yield (bonus.id, name), (judged if isinstance(bonus, Progressive) else counted)[alike]

    def _main_net(self, plan: Plan, paytable: str, tally: Counts) -> Fraction:
        net = Fraction(0)
        for number, action, result in np.argwhere(tally).tolist():
            category = plan.wager.ranking.categories[number - 1].name
            play = plan.decisions[category].actions[action].size
            paid = settle_main(plan.wager, paytable, category, play, RESULTS[result], self.pricer.options.stake)
            net += paid * int(tally[number, action, result])
        return net
