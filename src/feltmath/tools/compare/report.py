"""The document, the chart and the record of a comparison."""

from collections.abc import Iterator
from decimal import Decimal
from numbers import Real

from feltmath.errors import OptionError
from feltmath.model.amounts import in_a_list
from feltmath.reports.document import Block, Cell, Chart, Document, Heading, Series, Table, Text
from feltmath.reports.figures import decimal, percent, points
from feltmath.reports.return_table import title_of
from feltmath.reports.summary import caveats_of
from feltmath.returns.record import Record, analysis_record
from feltmath.tools.compare.variants import Line, Variants

MAX_CHARTS = 4  # in a notebook
NOTE = (
    "Returns are per unit of the initial wager, and a progressive's is its long-run return. Each change is in "
    "percentage points, from the first row."
)


def comparison_document(variants: Variants) -> Document:
    lines = variants.lines
    varying = [line for line in lines.values() if variants.varies(line)]
    blocks: list[Block] = []
    for line in varying or lines.values():
        blocks += _blocks_of(variants, line)
        if len(varying) <= MAX_CHARTS and len(line) > 1:
            blocks.append(_chart_of(variants, line))
    same = [f"{wager} (paytable {table})" for (wager, table), line in lines.items() if not variants.varies(line)]
    if same:
        blocks.append(Text(f"The same in every variant: {in_a_list(same)}."))
    return Document(variants.title, [*blocks, Text(NOTE, "note")])


def _blocks_of(variants: Variants, line: Line) -> Iterator[Block]:
    first = next(iter(line.values()))
    rows: list[list[Cell]] = [
        [
            str(name),
            percent(table.long_run),
            points(table.long_run - first.long_run) if table is not first else "",
            percent(1 - table.long_run),
            percent(table.hit_rate, 3),
            decimal(table.typical.standard_deviation, 4),
        ]
        for name, table in line.items()
    ]
    yield Heading(title_of(first))
    yield Table(
        ["Value" if variants.key else "Variant", "Return", "Change", "House edge", "Hit rate", "Std. dev."], rows
    )
    for name, table in line.items():
        if table.envy_per_player:
            adds = points(table.envy_per_player).text.lstrip("+")
            yield Text(f"{name}: with envy, each other player adds {adds} points.", "note")
        yield from (Text(f"{name}: {each}", "note") for each in caveats_of(table))
        yield from (Text(f"Warning: {name}. {each}", "warning") for each in table.warnings)


def _chart_of(variants: Variants, line: Line) -> Chart:
    """A sweep over numbers is a line of returns. Anything else is a bar for each house edge."""
    title = title_of(next(iter(line.values())))
    if variants.key and all(isinstance(name, Real | Decimal) and not isinstance(name, bool) for name in line):
        rising = sorted(line)
        returns = Series(title, tuple(float(line[value].long_run) for value in rising))
        return Chart(title, "lines", variants.key, "Return", tuple(map(float, rising)), (returns,))
    edges = Series(title, tuple(float(1 - table.long_run) for table in line.values()))
    return Chart(title, "bars", "", f"House edge: {title}", tuple(map(str, line)), (edges,))


def one_chart(variants: Variants) -> Chart:
    lines = list(variants.lines.values())
    varying = list(filter(variants.varies, lines)) or lines
    if len(varying) > 1:
        raise OptionError(f"a chart shows one table, and there are {len(varying)}; choose a wager and a paytable")
    return _chart_of(variants, varying[0])


def comparison_record(variants: Variants) -> Record:
    records = {name: analysis_record(priced) for name, priced in variants.priced.items()}
    kept = ("game", "rules_sha256", "results")
    listed = [{"variant": str(name), **{key: record[key] for key in kept}} for name, record in records.items()]
    return {"key": variants.key, "variants": listed}
