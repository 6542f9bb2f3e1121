"""The strategy report."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from math import ceil, floor, log10

from feltmath.model.amounts import rounded, spell
from feltmath.model.strategies import OPTIMAL
from feltmath.reports.document import Block, Bullets, Cell, Document, Heading, Table, Text
from feltmath.reports.figures import capital, percent, points
from feltmath.returns.record import Record
from feltmath.tools.charts import Study
from feltmath.tools.charts.bands import ByStrength, DependsChart, Shares
from feltmath.tools.charts.charts import ChartRow, Feature, StreetChart
from feltmath.tools.charts.choices_report import departure_blocks, departures_record, hold_blocks, holds_record
from feltmath.tools.charts.starting_hands_report import starting_hands_blocks, starting_hands_record
from feltmath.tools.charts.words import strategy_in_words

MAX_COLUMNS = 13


def strategy_document(study: Study) -> Document:
    blocks: list[Block] = []
    if by_strength := study.by_strength:
        blocks.append(bands_table(by_strength))
        if by_strength.chart:
            blocks += [Heading("The hands that depend"), *depends_blocks(by_strength.chart)]
    blocks += [*chart_blocks(study, 1), Heading("What simpler play costs"), *cost_blocks(study, with_exact_costs=True)]
    blocks.append(
        Text("For the best play with one hand, use the hand command, or Try a hand in the workbench.", "note")
    )
    return Document(f"{study.game}: optimal strategy, paytable {study.paytable}", blocks)


def bands_table(by_strength: ByStrength) -> Table:
    rows: list[list[Cell]] = [
        [each.weakest, each.strongest, each.action, percent(each.share)] for each in by_strength.bands
    ]
    return Table(["From", "Up to", "Action", "Share of hands"], rows)


def chart_blocks(study: Study, level: int) -> Iterator[Block]:
    """Gives the charts of a game that is not played by the rank of one whole hand."""
    if study.holds:
        yield from hold_blocks(study.holds, level)
    if study.departures:
        yield from departure_blocks(study.departures, level)
    if study.starting_hands:
        yield _heading(study.starting_hands.street, study.starting_hands.cards, level)
        yield from starting_hands_blocks(study.starting_hands)
    if study.streets:
        yield from _how_to_read(study.streets)
    for chart in study.streets:
        yield _heading(chart.street, chart.cards, level)
        yield _street_table(chart)


def cost_blocks(study: Study, with_exact_costs: bool) -> Iterator[Block]:
    best = study.expected_values[OPTIMAL]
    rows: list[list[Cell]] = [
        [
            f"{name} (the best threshold)" if name == study.best_threshold else name,
            percent(-value),
            points(best - value, 6),
            *([str(best - value)] if with_exact_costs else []),
        ]
        for name, value in study.expected_values.items()
    ]
    exact = [f"Exact cost, in {study.wager.unit}s"] if with_exact_costs else []
    yield Table(["Strategy", "House edge", "Cost, in points", *exact], rows)
    yield Bullets([f"{name}: {strategy_in_words(each, study.wager)}" for name, each in study.strategies.items()])


def _heading(street: str, cards: int, level: int) -> Heading:
    return Heading(f"{capital(street)}, with {cards} {'cards' if cards > 1 else 'card'} seen", level)


def _short_share(share: Fraction) -> str:
    """Writes a share as a whole per cent, or with decimals if it is within a point of 0% or 100%."""
    from_an_end = 100 * min(share, 1 - share)
    places = 0
    if 0 < from_an_end < 1:
        places = 1 - floor(log10(from_an_end))  # for two significant digits
    return f"{rounded(100 * share, places)}%"


def _mark(shares: Shares) -> str:
    """Gives the text of one square of the chart."""
    if not shares:
        return "."
    *smaller, largest = shares
    mark = "fold" if largest.folds else f"{spell(largest.size)}x"
    if not smaller:
        return mark
    only_folds_otherwise = len(smaller) == 1 and smaller[0].folds
    return _short_share(shares[largest]) if only_folds_otherwise else f"{mark} {_short_share(shares[largest])}"


def depends_blocks(chart: DependsChart) -> Iterator[Block]:
    yield Text(
        f"Find the hand's row, and then the column for {chart.decided_by}. A square such as 1x gives the size of the "
        f"bet to make. Where {chart.then_by} decide, no one action is right, and the square gives the share of those "
        "hands with which to bet. A dot marks a case that cannot occur."
    )
    titles = [
        f"{column} {chart.counted}{'' if column == '1' else 's'}" if chart.counted else column
        for column in chart.columns
    ]
    tables = ceil(len(chart.columns) / MAX_COLUMNS)
    width = ceil(len(chart.columns) / tables)
    for start in range(0, len(chart.columns), width):
        shown = slice(start, start + width)
        marked = [
            (hand, run, [_mark(square) for square in shares[shown]])
            for (hand, shares), run in zip(chart.rows, chart.runs, strict=True)
        ]
        rows = []
        # Hands that follow one another and have the same marks share a row.
        for (_, marks), alike in groupby(marked, key=lambda row: row[1:]):
            hands = [hand for hand, _, _ in alike]
            rows.append([hands[0] if len(hands) == 1 else f"{hands[-1]} to {hands[0]}", *marks])
        yield Table(["Hand", *titles[shown]], rows, grid=True)


def _how_to_read(charts: list[StreetChart]) -> Iterator[Block]:
    text = "Count the board's cards with your own. Each hand fits one row of a chart, and only one."
    if fitted := [chart.street for chart in charts if not chart.is_exact]:
        yield Text(
            f"{text} No short chart is optimal for the {' or the '.join(fitted)}: the rows were fitted to the "
            "exact values. Their cost, below, is exact."
        )
    elif all(row.share == 1 for chart in charts for row in chart.rows):
        yield Text(f"{text} These charts are the optimal strategy, exactly.")
    else:
        yield Text(f"{text} A percentage is the share of the row's hands for which that play is the best.")
    meanings = {feature.title: feature.meaning for chart in charts for feature in chart.features}
    titles: dict[str, list[str]] = {}
    for title, meaning in meanings.items():
        titles.setdefault(meaning, []).append(title)
    key = [f"{', '.join(names)}: {meaning}." for meaning, names in titles.items()]
    if any(title.startswith("Staked") for chart in charts for title, _ in chart.columns):
        key.append("Staked: all that is out so far. There is a column for each amount that optimal play can reach.")
    if any(title.startswith("After") for chart in charts for title, _ in chart.columns):
        key.append("After: the earlier bets, in order.")
    if key:
        yield Bullets(key)


def _span_text(feature: Feature, row: ChartRow) -> str:
    least, most = row.spans.get(feature.title, (None, None))
    if least is None and most is None:
        return "any"
    low = int(feature.values.min()) if least is None else least
    high = int(feature.values.max()) if most is None else most
    if feature.words:
        first, *others = (feature.words[value] for value in sorted(feature.words) if low <= value <= high)
        if not others:
            return first
        if most is None:
            return f"{re.sub(' to .*| or better', '', first)} or higher"
        return f"up to {others[-1]}" if least is None else f"{first} to {others[-1]}"
    if low == high:
        return str(low)
    return f"{low} or more" if most is None else f"{low} to {high}"


def _hands_text(row: ChartRow, is_top_row: bool) -> str:
    if len(row.hands) == 1:
        return row.hands[0]
    if is_top_row:
        return re.sub(r" to .*| or better", "", row.hands[0]) + " or better"
    return f"{row.hands[0]}, up to {row.hands[-1]}"


def _ranks_text(row: ChartRow) -> str:
    if row.only:
        return ", ".join(row.only)
    return f"not {', '.join(row.but)}" if row.but else "any"


def _street_table(chart: StreetChart) -> Table:
    names_ranks = any(row.only for row in chart.rows)
    titles = ["Hand", *(feature.title for feature in chart.features)]
    if names_ranks:
        titles.append("Ranks")
    titles += [title for title, _ in chart.columns]
    rows = []
    for row in chart.rows:
        cells: list[Cell] = [_hands_text(row, is_top_row=row is chart.rows[0])]
        cells += [_span_text(feature, row) for feature in chart.features]
        if names_ranks:
            cells.append(_ranks_text(row))
        share = "" if row.share == 1 else f" ({_short_share(row.share)})"
        cells += [action.name + share for action in row.actions]
        rows.append(cells)
    if all(cells[0] == "any" for cells in rows):  # the Hand column would say nothing
        return Table(titles[1:], [cells[1:] for cells in rows])
    return Table(titles, rows)


def strategy_record(study: Study) -> Record:
    best = study.expected_values[OPTIMAL]
    bands = study.by_strength.bands if study.by_strength else []
    depends = study.by_strength.chart if study.by_strength else None
    return {
        "game": study.game,
        "paytable": study.paytable,
        "bands": [
            {"from": each.weakest, "to": each.strongest, "action": each.action, "share": str(each.share)}
            for each in bands
        ],
        "chart": _chart_record(depends) if depends else None,
        "starting_hands": starting_hands_record(study.starting_hands) if study.starting_hands else None,
        "streets": [_street_record(chart) for chart in study.streets],
        **({"holds": holds_record(study.holds)} if study.holds else {}),
        **({"departures": departures_record(study.departures)} if study.departures else {}),
        "best_threshold": study.best_threshold,
        "strategies": [
            {"strategy": name, "expected_value": str(value), "cost": str(best - value)}
            for name, value in study.expected_values.items()
        ],
    }


def _chart_record(chart: DependsChart) -> Record:
    rows = {
        hand: [{action.name: str(share) for action, share in square.items()} for square in row]
        for hand, row in chart.rows
    }
    return {"decided_by": chart.decided_by, "columns": chart.columns, "rows": rows}


def _street_record(chart: StreetChart) -> Record:
    return {
        "street": chart.street,
        "cards": chart.cards,
        "exact": chart.is_exact,
        "features": {feature.title: feature.meaning for feature in chart.features},
        "columns": [
            {"title": title, "after": [[str(action.size) for action in history] for history in histories]}
            for title, histories in chart.columns
        ],
        "rows": [
            {
                "hands": row.hands,
                "when": {title: {"least": least, "most": most} for title, (least, most) in row.spans.items()},
                "only_ranks": row.only,
                "but_not_ranks": row.but,
                "actions": [action.name for action in row.actions],
                "share": str(row.share) if chart.is_exact else None,
            }
            for row in chart.rows
        ],
    }
