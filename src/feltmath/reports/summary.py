"""The headline figures of every table, with what a reader must know about each."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from feltmath.model.amounts import in_a_list
from feltmath.model.game import Wager
from feltmath.reports.document import Block, Cell, Table, Text
from feltmath.reports.figures import decimal, percent, within
from feltmath.reports.prose import inherited_rows
from feltmath.reports.return_table import assumption_notes, cell_of, tag_of
from feltmath.returns.tables import ReturnTable

RISK_NOTE = "Element of risk is the house edge per unit of all money wagered."  # every report has it
COLUMNS = ["Wager", "Paytable", "Return", "House edge", "Element of risk", "Hit rate", "Std. dev."]


class Style(NamedTuple):
    """The ways in which the summary differs between a terminal and a sheet."""

    label: Callable[[Wager], str]  # in the table
    name: Callable[[Wager], str]  # in a sentence
    is_complete: bool  # whether it gives a figure that only repeats another, and the assumptions that follow it anyway


TERMINAL = Style(lambda wager: wager.id, lambda wager: wager.title, is_complete=True)
SHEET = Style(lambda wager: wager.name, lambda wager: wager.name, is_complete=False)


def summary(
    results: Sequence[ReturnTable], style: Style, is_acknowledged: Callable[[str], object] = lambda warning: False
) -> Iterator[Block]:
    columns = [*COLUMNS, "Largest win 1 in"] if style.is_complete else COLUMNS
    yield Table(columns, [_row(result, style) for result in results])
    note = _what_they_are_a_share_of([result.wager for result in results])
    if not style.is_complete:
        note += " The hit rate is the share of rounds that end in a net win. A returned stake is no hit."
    if any(result.progressive for result in results):
        note += " A progressive's return is its long-run return, and its deviation is with the meters at their means."
    yield Text(note, "note")
    for result in results:
        title = f"{style.name(result.wager)}, paytable {result.paytable}"
        notes = assumption_notes(result) if style.is_complete else []
        notes += caveats_of(result)
        yield from (Text(f"{title}: {each}", "note") for each in notes)
        still_open = [warning for warning in result.warnings if not is_acknowledged(warning)]
        yield from (Text(f"Warning: {title}. {warning}", "warning") for warning in still_open)
    for wager in {result.wager.id: result.wager for result in results}.values() if style.is_complete else ():
        yield from (Text(f"{style.name(wager)}: {sentence}", "note") for sentence in inherited_rows(wager))


def _what_they_are_a_share_of(wagers: Sequence[Wager]) -> str:
    main = next((wager for wager in wagers if wager.has_later_bets), None)
    if main is None:
        return "Return and house edge are per unit wagered."
    initial = "the ante"
    if main.lines:
        initial = f"one of the {len(main.lines)} antes"
    elif any(street.is_staked_early for street in main.streets):
        initial = "the one bet that cannot be taken back"
    side_bets = ", or of the side bet" if any(not wager.streets for wager in wagers) else ""
    return f"Return and house edge are per unit of {initial}{side_bets}. {RISK_NOTE}"


def _row(result: ReturnTable, style: Style) -> list[Cell]:
    long_run = result.long_run
    tag, typical_tag = tag_of(result), tag_of(result.typical)
    return_cell = cell_of(typical_tag, "return")
    element_of_risk: Cell = ""
    if result.actions or style.is_complete:
        element_of_risk = percent((1 - long_run) / result.average_wager).named(formula=cell_of(tag, "risk"))
    odds_of_the_largest_win = decimal(result.top_award_odds, 0) if result.typical.top_award > 0 else "no win"
    return [
        style.label(result.wager),
        result.paytable,
        percent(long_run).named(formula=return_cell),
        percent(1 - long_run).named(formula=f"1-{return_cell}"),
        element_of_risk,
        percent(result.hit_rate, 3).named(formula=cell_of(tag, "hit")),
        decimal(result.typical.standard_deviation, 4).named(formula=cell_of(typical_tag, "deviation")),
        *([odds_of_the_largest_win] if style.is_complete else []),
    ]


def caveats_of(result: ReturnTable) -> Iterator[str]:
    """Yields notes on the stakes that the figures hold for, and on any numerical error."""
    stake, money = result.wager.stake, result.wager.money
    bites_above = result.cap.bites_above if result.cap else None
    if stake and bites_above is not None and stake > bites_above:
        caps = in_a_list([money(cap) for cap in result.wager.caps if cap])
        yield f"the figures are for a stake of {money(stake)}, at which the cap of {caps} bites."
    elif stake and result.wager.pays_in_money(result.paytable):
        yield f"some pays are money, so the figures are for the {money(stake)} stake alone."
    elif bites_above:
        yield f"the figures hold for stakes up to {money(bites_above)}, where the cap bites."
    if result.progressive and result.progressive.error:
        yield f"its long-run return was solved numerically, {within(result.progressive.error)}."
    if result.wager.jackpot and len(result.wager.jackpot.stakes) > 1:
        yield f"these figures are for the {money(result.wager.jackpot.stake)} stake alone."
