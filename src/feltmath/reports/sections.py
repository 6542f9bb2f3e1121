"""The sections of the math sheet."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from feltmath.errors import FeltmathError
from feltmath.reports.document import Block, Bullets, Cell, Chart, Heading, Series, Table, Text
from feltmath.reports.figures import percent
from feltmath.reports.progressive import prize_text, progressive_blocks
from feltmath.reports.prose import deal_sentence, pay_text, rule_sentences
from feltmath.reports.return_table import basis, return_table, title_of, unit_of
from feltmath.reports.strategy import strategy_blocks
from feltmath.rules.cards import SUITS
from feltmath.rules.load import changed
from feltmath.rules.model import AntePlay, Game, Progressive, Wager
from feltmath.rules.rankings import DEFAULT
from feltmath.rules.readings import Reading, readings_for
from feltmath.wagers.analysis import Pricer
from feltmath.wagers.progressive import ProgressiveResult, long_run_of
from feltmath.wagers.results import Result
from feltmath.wagers.study import study_strategy

PAYTABLES_ACROSS = 5

Results = Sequence[Result]


def _by_wager(results: Results) -> list[tuple[Wager, list[Result]]]:
    return [(own[0]._rules, own) for own in (list(run) for _, run in groupby(results, key=lambda result: result.wager))]


def rules(game: Game, results: Results) -> Iterator[Block]:
    yield Text(deal_sentence(game))
    for wager, own in _by_wager(results):
        yield Heading(wager.name, 2)
        yield Bullets(rule_sentences(game, wager))
        for start in range(0, len(own), PAYTABLES_ACROSS):
            yield _side_by_side(wager, own[start : start + PAYTABLES_ACROSS])


def _side_by_side(wager: Wager, results: Results) -> Table:
    tables = [wager.paytables[result.paytable] for result in results]
    named = [row for row in wager.ranking.possible(wager.cards) if any(row in table for table in tables)]
    if isinstance(wager, AntePlay):
        named = list(wager.max_play) if named else [DEFAULT]
    rows: list[list[Cell]] = []
    for row in named:
        label = "any win" if row == DEFAULT else row
        by_suit = isinstance(wager, Progressive) and any(None not in table[row] for table in tables if row in table)
        for suit in reversed(SUITS) if by_suit else [None]:
            rows.append([label + f" in {suit}" * by_suit, *(_pay(wager, table, row, suit) for table in tables)])
    rows.append(["Return", *(percent(long_run_of(result)) for result in results)])
    return Table(["Hand", *(f"Paytable {result.paytable}" for result in results)], rows, has_total=True)


def _pay(wager: Wager, table: Mapping[str, Any], row: str, suit: str | None) -> str:
    if isinstance(wager, AntePlay):
        return pay_text(table.get(row, Fraction(1)) if row == DEFAULT else wager.pay(table, row), wager.for_one)
    if row not in table:
        return "no row"
    if isinstance(wager, Progressive):
        return prize_text(table[row].get(suit) or table[row][None])
    return pay_text(table[row], wager.for_one)


def readings(pricer: Pricer, results: Results) -> Iterator[Block]:
    yield Text("Published rules leave some questions open. These are the answers that every figure here rests on.")
    for wager, own in _by_wager(results):
        listed = readings_for(pricer.game, wager)
        yield Heading(wager.name, 2)
        answers = [[each.question, each.answer + f" Set by {each.key}." * bool(each.key)] for each in listed]
        yield Table(["Question", "Reading"], answers)
        if rows := [row for reading in listed if reading.other for row in _other_reading(pricer, reading, own)]:
            yield Table(["Under the other reading", "Paytable", "Return here", "Return then"], rows)


def _other_reading(pricer: Pricer, reading: Reading, results: Results) -> Iterator[list[Cell]]:
    for result in results:
        then: Cell
        try:
            other = Pricer(changed(pricer.game, reading.other), pricer.options, pricer.workers)
            then = percent(long_run_of(other.result(other.game.wagers[result.wager], result.paytable)))
        except FeltmathError:
            then = "no exact solution"
        label = f"{reading.question} {reading.other_answer}" if result is results[0] else ""
        yield [label, result.paytable, percent(long_run_of(result)), then]


def method(game: Game) -> Iterator[Block]:
    steps = [
        "Every count is a whole number of equally likely deals. Nothing is sampled. Returns are exact fractions, "
        "rounded only when printed.",
        "Hands that differ only by a relabelling of the suits are counted once, with a weight.",
    ]
    if main := game.main:
        how = "one suit at a time" if main.ranking.by_length else "by rank pattern, with a correction for flushes"
        steps += [
            f"For every hand{' and upcard' * main.upcard}, the dealer hands that do not qualify, lose, tie and win are "
            f"counted from the cards left in the deck, {how}.",
            "The optimal strategy takes the action of greatest exact value, found afresh for each paytable.",
        ]
    if any(isinstance(wager, Progressive) for wager in game.wagers.values()):
        steps.append("A progressive's long run is solved from the stationary distribution of each meter.")
    yield Bullets(steps)


def return_tables(results: Results) -> Iterator[Block]:
    for wager, own in _by_wager(results):
        for result in own:
            suffix = f" {result.paytable}"[:8]
            yield Heading(title_of(result), 2, tab=wager.id[: 31 - len(suffix)] + suffix)
            yield basis(result)
            if isinstance(wager, AntePlay):
                held = (
                    f"These counts hold for the {result.strategy} strategy under these pays. A changed pay can change"
                )
                yield Text(f"{held} the best play, and so the counts: run feltmath again for that.", "workbook")
            yield Text("Change a net pay and the formulas follow. Text and exact fractions do not.", "workbook")
            yield from return_table(result)
            if result is own[0]:
                outcomes, parts = zip(*((row.outcome, float(row.contribution)) for row in result.rows), strict=True)
                measure = f"Contribution per {unit_of(result)}"
                title = f"Where the return comes from: {title_of(result)}"
                yield Chart(title, "bars", "Outcome", measure, outcomes, (Series(measure, parts),))


def strategy(pricer: Pricer, results: Results) -> Iterator[Block]:
    study = study_strategy(pricer)
    own = [result for result in results if result.actions]
    actions = list(dict.fromkeys(action for result in own for action in result.actions))
    yield Text(f"How often each action is taken under the {own[0].strategy} strategy:")
    rows: list[list[Cell]] = [[r.paytable, *(percent(r.actions.get(action, 0)) for action in actions)] for r in own]
    yield Table(["Paytable", *actions], rows)
    yield Text(f"The optimal strategy under paytable {study.paytable}:")
    yield from strategy_blocks(study, 2)


def progressives(results: Results) -> Iterator[Block]:
    for result in results:
        if isinstance(result, ProgressiveResult):
            yield Heading(title_of(result), 2)
            yield from progressive_blocks(result, 3)
            for _, alike in groupby(result._setups, key=result._setups.__getitem__):
                yield _meter_chart(result, next(alike))


def _meter_chart(result: ProgressiveResult, meter: str) -> Chart:
    seed = result._table.seeds[meter]
    highest = max(result.break_even[meter] * Fraction(5, 4), 2 * seed, Fraction(1))
    levels = [seed + (highest - seed) * step / 40 for step in range(41)]
    returns = tuple(float(result._table.return_at({**result.meters, meter: level})) for level in levels)
    series = (Series("return", returns), Series("break-even", (1.0,) * len(levels)))
    return Chart(
        f"Return against meter {meter}", "lines", f"Meter {meter}, in $", "Return", tuple(map(float, levels)), series
    )
