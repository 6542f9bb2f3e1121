"""What risk prints and draws."""

from collections.abc import Iterator

import numpy as np

from feltmath.model.amounts import money, spell
from feltmath.reports.document import Block, Cell, Chart, Document, Heading, Series, Table, Text
from feltmath.reports.figures import capital, cash, decimal, error_in_points, percent, rounded_up_text
from feltmath.reports.prose import deal_in_words
from feltmath.reports.return_table import assumption_notes, title_of
from feltmath.reports.summary import caveats_of
from feltmath.returns.tables import warnings_about
from feltmath.tools.risk import RiskFigures
from feltmath.tools.risk.largest_payout import LargestPayout

BINS = 120
SHARE_DRAWN = 0.99
METER_NOTE = (
    "The meters have been running a long time, whatever level was given, and these rounds are all the wagers that feed "
    "them. The band, the chance of being ahead and the risk of ruin are simulated, and their errors are standard "
    "errors. The reserve is approximate. It is for reseeds and the house's own prizes, beyond the money on the meters, "
    "which is set aside as it comes in."
)


def risk_document(figures: RiskFigures) -> Document:
    table, band = figures.table, figures.band
    level = f"{100 * figures.confidence:g}%"
    places = 2 if table.progressive else 4
    how = ", simulated" if table.progressive else ""
    rows: list[list[Cell]] = [
        ["Return in the long run", percent(table.long_run), ""],
        [f"Return, low end of the {level} band{how}", percent(band.low), error_in_points(band.error)],
        [f"Return, high end of the {level} band{how}", percent(band.high), error_in_points(band.error)],
    ]
    chances = {"Chance that the player is ahead at the end": figures.chance_ahead}
    if figures.bankroll and figures.risk_of_ruin:
        bankroll = spell(figures.bankroll, grouped=True)
        units = table.wager.unit if figures.bankroll == 1 else f"{table.wager.unit}s"
        chances[f"Risk of ruin, with a bankroll of {bankroll} {units}"] = figures.risk_of_ruin
    rows += ([label + how, percent(each.value, places), error_in_points(each.error)] for label, each in chances.items())
    needed, error = figures.reserve
    rows.append(
        [f"Reserve for the house at {level}, in {table.wager.unit}s", decimal(needed, 1), rounded_up_text(error)]
    )
    strategy = f", with the {table.strategy} strategy" if table.strategy else ""
    note = "Ruin is being down by the bankroll or more at any time. " if figures.bankroll else ""
    note += "With the stated confidence, the house is never down by more than the reserve. "
    note += METER_NOTE if table.progressive else "Nothing is simulated: the errors are those of the arithmetic."
    blocks = [
        Text(f"{title_of(table)}{strategy}."),
        Table(["Figure", "Value", "Error"], rows),
        Text(note, "note"),
        *(Text(capital(each), "note") for each in [*assumption_notes(table), *caveats_of(table)]),
        *_payout(figures.payout, table.wager.currency),
    ]
    rounds = "one round" if figures.spread.rounds == 1 else f"{figures.spread.rounds:,} rounds"
    return Document(f"{figures.game}: the risk over {rounds}", blocks).with_warnings(warnings_about([table]))


def _payout(payout: LargestPayout, currency: str) -> Iterator[Block]:
    yield Heading("The largest payout to one player in one round", 2)
    rows: list[list[Cell]] = [
        [stake.wager.name, stake.paytable, cash(stake.money, currency), cash(win, currency)]
        for stake, win in zip(payout.stakes, payout.wins, strict=True)
    ]
    rows.append(["Total", "", "", cash(payout.found, currency)])
    yield Table(["Wager", "Paytable", "Stake", "Net win"], rows, has_total=True)
    most = "No deal pays more."
    if payout.found < payout.at_most:
        most = f"That is the most that a search found. No deal pays more than {money(payout.at_most, currency)}."
    yield Text(f"{deal_in_words(payout.cards, payout.history)} {most}")
    if any(stake.wager.jackpot for stake in payout.stakes):
        yield Text("That is with the meters at their seeds, or at the levels that were given.", "note")


def risk_chart(figures: RiskFigures) -> Chart:
    """Charts the chance of each range of returns. A range is a whole number of the steps that the total moves in."""
    spread = figures.spread
    drawn = spread.band(max(SHARE_DRAWN, figures.confidence))
    unit = float(spread.unit)
    low, high = ((end - 1) * spread.rounds for end in (drawn.low, drawn.high))
    width = unit * max(1, np.ceil((high - low) / BINS / unit))
    edges = low - unit / 2 + width * np.arange(np.ceil((high - low + unit) / width) + 1)
    chances = np.diff(spread.chances_up_to(edges))
    how = ", simulated" if figures.table.progressive else ""
    title = f"{title_of(figures.table)}: {spread.rounds:,} rounds{how}"
    marks = Series(f"{100 * figures.confidence:g}% band", (figures.band.low, figures.band.high))
    returns = tuple((1 + edges / spread.rounds).tolist())
    return Chart(title, "histogram", "Return", "Chance", returns, (Series("chance", tuple(chances.tolist())), marks))
