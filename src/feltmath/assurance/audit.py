"""Recounts a game with the kernels in `recount`, which share no counting code with the engine."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Any

import numpy as np

from feltmath.assurance import recount
from feltmath.assurance.samples import Cards, Sampler
from feltmath.assurance.settle import settle_main, settle_side
from feltmath.assurance.verdict import Verdict, check_seed
from feltmath.counting.arrays import hand_of
from feltmath.counting.showdown import TOTAL, WEIGHT, Showdown
from feltmath.rules.cards import DECK, card_name
from feltmath.rules.load import GameSource
from feltmath.rules.model import AntePlay, BonusWager, SideBet
from feltmath.wagers.actions import FOLD, RESULTS, WIN
from feltmath.wagers.analysis import Amount, Pricer, pricer_for
from feltmath.wagers.record import Record
from feltmath.wagers.results import FORFEIT, Result

DEALER_HANDS_DEALT = 500_000_000
MOST_HANDS_DEALT = 200


@dataclass(frozen=True)
class Finding:
    wager: str
    paytable: str | None
    method: str
    compared: int  # figures
    differences: list[str]


@dataclass(frozen=True)
class Audit(Verdict):
    _game: str
    _full: bool
    _findings: list[Finding]

    @property
    def differences(self) -> list[str]:
        return [f"{finding.wager}: {text}" for finding in self._findings for text in finding.differences]

    def _details(self) -> Record:
        return {"game": self._game, "full": self._full, "checks": [vars(finding) for finding in self._findings]}


def audit(
    game: GameSource,
    *,
    wager: str | None = None,
    paytable: str | int | None = None,
    stake: Amount | None = None,
    full: bool = False,
    seed: int = 1,
    threads: int | None = None,
    progress: bool = False,
) -> Audit:
    """Recounts every side bet and seeded hands of the main game; with `full`, the whole main game too."""
    check_seed(seed)
    return run_audit(pricer_for(game, threads, progress, wager=wager, paytable=paytable, stake=stake), full, seed)


def run_audit(pricer: Pricer, full: bool, seed: int = 1) -> Audit:
    findings: list[Finding] = []
    recounted: dict[Any, Any] = {}
    for wager, paytable in pricer.tables():
        if isinstance(wager, BonusWager):
            key = wager.ranking.name, wager.cards, wager.ace_low, frozenset(wager.paytables[paytable])
            if key not in recounted:
                recounted[key] = recount.paid_rows(*key, pricer.workers)
            findings.append(_audit_bonus(pricer, wager, pricer.result(wager, paytable), recounted[key]))
        elif isinstance(wager, AntePlay):
            if not any(finding.wager == wager.id for finding in findings):
                findings.append(_deal_out_hands(pricer, wager, pricer.plan(paytable).showdown, seed))
            findings.append(_balance(pricer, wager, pricer.result(wager, paytable)))
            if full:
                findings.append(_recount_main(pricer, wager, pricer.result(wager, paytable)))
    return Audit(pricer.game.name, full, findings)


def _finding(result: Result, method: str, engine: Mapping[str, object], again: Mapping[str, object]) -> Finding:
    names = list({**engine, **again})
    differences = [
        f"paytable {result.paytable}, {name}: the engine has {engine.get(name, 0)}, the recount {again.get(name, 0)}"
        for name in names
        if engine.get(name, 0) != again.get(name, 0)
    ]
    return Finding(result.wager, result.paytable, method, len(names), differences)


def _figures(result: Result) -> dict[str, object]:
    return {row.outcome: row.count for row in result.rows} | {"expected value": result.expected_value}


def _audit_bonus(
    pricer: Pricer, wager: BonusWager, result: Result, hands: Mapping[tuple[str | None, str | None], int]
) -> Finding:
    method = "every hand visited, without symmetry"
    paying = [row for row in result.rows if row._ending.result == WIN]
    again: dict[str, object] = {
        row.outcome: sum(
            count
            for (category, suit), count in hands.items()
            if category == row._ending.category and row._ending.suit in (None, suit)
        )
        for row in paying
    }
    again["lose"] = hands.get((None, None), 0)
    if any(row._ending.result == FORFEIT for row in result.rows):
        # Which winners fold is the main wager's business. What can be recounted here is the hands that lose.
        lost = next((row.probability for row in result.rows if row.outcome == "lose"), 0)
        method += "; forfeits not recounted"
        return _finding(result, method, {"lose": lost * comb(DECK, wager.cards)}, {"lose": again["lose"]})
    engine = _figures(result)
    if isinstance(wager, SideBet):
        won = sum(settle_side(wager, result.paytable, row, pricer.options.stake) * n for (row, _), n in hands.items())
        again["expected value"] = Fraction(won, comb(DECK, wager.cards))
    else:
        del engine["expected value"]
    return _finding(result, method, engine, again)


def _qualifier(wager: AntePlay) -> tuple[str, tuple[int, ...]]:
    return wager.qualifier.category, wager.qualifier.faces


def _seeded_hands(wager: AntePlay, showdown: Showdown, seed: int) -> Iterator[tuple[Cards, Cards]]:
    sampler = Sampler(showdown.evaluator, seed, [showdown.qualifier])
    wanted = min(MOST_HANDS_DEALT, DEALER_HANDS_DEALT // showdown.dealer_hands)
    by_category = {
        wager.ranking.category_of(each): each
        for each in sampler.random.sample(sampler.landmarks, len(sampler.landmarks))
    }
    strengths = list(dict.fromkeys([showdown.qualifier, *by_category.values(), *sampler.landmarks]))[: wanted * 3 // 4]
    for hand in [*map(sampler.hand, strengths), *[None] * (wanted - len(strengths))]:
        held = hand or sampler.shuffled(wager.cards)
        yield held, sampler.shuffled(wager.upcard, held)


def _deal_out_hands(pricer: Pricer, wager: AntePlay, showdown: Showdown, seed: int) -> Finding:
    def deal_out(seen: tuple[Cards, Cards]) -> tuple[int, ...]:
        upcard = next(map(card_name, seen[1]), None)
        return recount.deal_out(wager.ranking.name, [card_name(card) for card in seen[0]], upcard, _qualifier(wager))

    situations, differences = list(_seeded_hands(wager, showdown, seed)), []
    hands, upcards = (np.concatenate([hand_of(cards) for cards in column]) for column in zip(*situations, strict=True))
    cells, outcomes = showdown.cells_of(hands, upcards), showdown.outcomes(hands, upcards).T.tolist()
    showdown.states(cells)
    for n, dealt in enumerate(pricer.workers.map(deal_out, situations, "dealing out hands")):
        # The tables come from the cells, so the hand must be found in its cell, and the cell must add up.
        states = showdown.states(cells[n : n + 1])
        in_its_cell = list(dealt[:3]) in states[1:].T.tolist()
        adds_up = (states[1:] @ states[0] == showdown.cells[TOTAL, cells[n]]).all()
        if outcomes[n] != list(dealt[:3]) or sum(dealt) != showdown.dealer_hands or not (in_its_cell and adds_up):
            cards = " against ".join(" ".join(map(card_name, part)) for part in situations[n] if part)
            differences.append(
                f"{cards}: dealing out gives {dict(zip(RESULTS, dealt, strict=True))}; the engine differs"
            )
    method = f"every dealer hand dealt out against {len(situations)} seeded hands"
    return Finding(wager.id, None, method, len(RESULTS) * len(situations), differences)


def _balance(pricer: Pricer, wager: AntePlay, result: Result) -> Finding:
    """Player and dealer are dealt alike, so swapping them must leave these totals as they are."""
    showdown = pricer.plan(result.paytable).showdown
    first = int(np.searchsorted(showdown.strengths, showdown.qualifier)) * showdown.width
    weak, strong = showdown.cells[:, :first].sum(axis=1), showdown.cells[:, first:].sum(axis=1)
    no_qualify, win, tie = strong[TOTAL].tolist()
    engine = {
        "deals": sum(row.count for row in result.rows),
        "deals in which the dealer does not qualify": no_qualify + int(weak[TOTAL][0]),
        "wins when both hands qualify": win,
        "wins and ties below the qualifier": int(weak[TOTAL][1:].sum()),
    }
    again = {
        "deals": comb(DECK, wager.cards) * comb(DECK - wager.cards, wager.cards) * wager.cards**wager.upcard,
        "deals in which the dealer does not qualify": int(weak[WEIGHT]) * showdown.dealer_hands,
        "wins when both hands qualify": int(strong[WEIGHT]) * showdown.dealer_hands - no_qualify - win - tie,
    }
    return _finding(result, "totals that must balance between player and dealer", engine, again)


def _recount_main(pricer: Pricer, wager: AntePlay, result: Result) -> Finding:
    stake, sizes, nets = pricer.options.stake, {}, {}
    for category, most in wager.max_play.items():
        pay = wager.pay(wager.paytables[result.paytable], category)
        at_the_cap = wager.max_payout / stake / pay if wager.max_payout and stake and pay else most
        tried = {wager.min_play, (wager.min_play + most) / 2, most, max(wager.min_play, min(most, at_the_cap))}
        sizes[category] = [Fraction(0), *sorted(tried)]
        nets[category] = [
            tuple(settle_main(wager, result.paytable, category, size, each, stake) for each in RESULTS)
            for size in sizes[category]
        ]
    deals = recount.best_play(wager.ranking.name, wager.cards, wager.upcard, _qualifier(wager), nets, pricer.workers)
    again: Counter[str] = Counter()
    won = Fraction(0)
    for category, by_size in deals.items():
        for size, by_result, counts in zip(sizes[category], nets[category], by_size, strict=True):
            for ending, net, count in zip(RESULTS if size else [FOLD] * 4, by_result, counts, strict=True):
                fitting = (
                    row.outcome
                    for row in result.rows
                    if (row._ending.result, row.net) == (ending, net)
                    and row._ending.category in (None, category)
                    and row._ending.size in (None, size)
                )
                if count:
                    again[next(fitting, f"{ending} with {category} at net {net}")] += count
                    won += net * count
    method = "every deal recounted by a subset sweep, the strategy found again"
    return _finding(result, method, _figures(result), {**again, "expected value": won / again.total()})
