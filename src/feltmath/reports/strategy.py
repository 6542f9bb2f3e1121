"""The strategy report, and the export of every decision."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

import numpy as np

from feltmath.counting.arrays import cards_in
from feltmath.counting.showdown import TOTAL, WEIGHT
from feltmath.reports.document import Block, Cell, Document, Heading, Table, Text
from feltmath.reports.figures import percent, points
from feltmath.rules.amounts import rounded
from feltmath.rules.cards import RANKS, card_name
from feltmath.rules.strategies import OPTIMAL
from feltmath.wagers.actions import FOLD, RESULTS, whole_nets
from feltmath.wagers.decisions import DEPENDS
from feltmath.wagers.plan import Plan
from feltmath.wagers.record import Record
from feltmath.wagers.study import DependsChart, Shares, Study, name_at


def strategy_document(study: Study) -> Document:
    return Document(
        f"{study.pricer.game.name}: optimal strategy, paytable {study.paytable}", list(strategy_blocks(study, 1))
    )


def strategy_blocks(study: Study, level: int) -> Iterator[Block]:
    bands: list[list[Cell]] = [[each.weakest, each.strongest, each.action, percent(each.share)] for each in study.bands]
    yield Table(["From", "Up to", "Action", "Share of hands"], bands)
    if study.chart:
        yield Heading("The hands that depend", level)
        yield from _chart(study.chart, study.plan)
    yield Heading("What simpler play costs", level)
    best = study.expected_values[OPTIMAL]
    rows: list[list[Cell]] = [
        [
            name + " (the best threshold)" * (name == study.best_threshold),
            percent(-value),
            points(best - value, 6),
            str(best - value),
        ]
        for name, value in study.expected_values.items()
    ]
    yield Table(["Strategy", "House edge", "Cost, in points", "Exact cost, in antes"], rows)
    yield Text("A threshold makes the largest Play wager with that hand or better, and otherwise folds.", "note")


def _mark(shares: Shares) -> str:
    if not shares:
        return "."
    marks = {action: "F" if action == FOLD else action.removeprefix("play ") for action in shares}
    if len(shares) == 1:
        return "".join(marks.values())
    largest = list(shares)[-1]
    share = f"{min(99, max(1, round(100 * shares[largest])))}%"
    return share if list(shares) == [FOLD, largest] else f"{marks[largest]} {share}"


def _chart(chart: DependsChart, plan: Plan) -> Iterator[Block]:
    rest = "the suits" if plan.showdown.upcard or not plan.wager.ranking.by_length else "their exact ranks and suits"
    yield Text(
        f"The columns are {chart.decided_by}. F folds and a size plays. A percentage is the share of those hands "
        f"that play (or play the size shown): there {rest} decide, and the hand command gives the answer."
    )
    rows = []
    marked = [(hand, run, [*map(_mark, shares)]) for (hand, shares), run in zip(chart.rows, chart.runs, strict=True)]
    for (_, marks), alike in groupby(marked, key=lambda row: row[1:]):
        hands = [hand for hand, _, _ in alike]
        rows.append([hands[0] if len(hands) == 1 else f"{hands[-1]} to {hands[0]}", *marks])
    yield Table(["Hand", *chart.columns], rows, grid=True)


def strategy_record(study: Study) -> Record:
    best, chart = study.expected_values[OPTIMAL], study.chart
    return {
        "game": study.pricer.game.name,
        "paytable": study.paytable,
        "bands": [
            {"from": each.weakest, "to": each.strongest, "action": each.action, "share": str(each.share)}
            for each in study.bands
        ],
        "chart": chart
        and {
            "decided_by": chart.decided_by,
            "columns": chart.columns,
            "rows": {hand: [{a: str(share) for a, share in each.items()} for each in row] for hand, row in chart.rows},
        },
        "best_threshold": study.best_threshold,
        "strategies": [
            {"strategy": name, "expected_value": str(value), "cost": str(best - value)}
            for name, value in study.expected_values.items()
        ],
    }


def decision_rows(plan: Plan) -> Iterator[list[object]]:
    """One row for each cell that is decided whole, and one for each suit class of the others; best hands first."""
    showdown = plan.showdown
    sizes = {action.size: action.name for each in plan.decisions.values() for action in each.actions}
    columns = [sizes[size] for size in sorted(sizes)]
    yield ["category", "hand", "upcard", "cards", "situations", *RESULTS, *columns, "best"]
    for category, decisions in plan.decisions.items():
        span = showdown.span(category)
        cells = np.flatnonzero((decisions.choices != DEPENDS) & (showdown.cells[WEIGHT, span] > 0)) + span.start
        counts = np.vstack([cells, showdown.cells[WEIGHT : TOTAL.stop, cells], plan.cell_choices[cells]])
        held = [(0, 0)] * len(cells)
        if (decisions.choices == DEPENDS).any():
            seen = showdown.situations(np.flatnonzero(decisions.choices == DEPENDS) + span.start)
            deals = showdown.outcomes(seen.hands, seen.upcards) * seen.weights
            counts = np.hstack(
                [counts, np.vstack([seen.cells, seen.weights, deals, plan.choices(seen.hands, seen.upcards)])]
            )
            held += zip(seen.hands.tolist(), seen.upcards.tolist(), strict=True)
        scale, scaled = whole_nets(decisions.actions)
        nets = {action.name: own for action, own in zip(decisions.actions, scaled, strict=True)}
        names = {
            place: name_at(plan, place) for place in range(span.start // showdown.width, span.stop // showdown.width)
        }
        for row in np.argsort(-counts[0], kind="stable").tolist():
            cell, situations, *outcomes, choice = counts[:, row].tolist()
            total = situations * showdown.dealer_hands
            outcomes.append(total - sum(outcomes))
            cards, upcard = (" ".join(map(card_name, cards_in(hand))) for hand in held[row])
            values = (
                rounded(Fraction(sum(map(int.__mul__, nets[name], outcomes)), total * scale), 8) if name in nets else ""
                for name in columns
            )
            upcard = upcard or RANKS[cell % showdown.width] * showdown.upcard
            # Without dashes, or a spreadsheet reads 9-8-7 as a date.
            hand = names[cell // showdown.width].replace("-", " ")
            yield [category, hand, upcard, cards, situations, *outcomes, *values, decisions.actions[choice].name]
