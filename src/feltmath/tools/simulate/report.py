"""What `simulate` prints."""

from feltmath.reports.document import Cell, Document, Table, Text
from feltmath.reports.figures import percent
from feltmath.tools.simulate import Observed, Simulation, interval_around
from feltmath.tools.simulate.envy import Envy


def simulation_document(verdict: Simulation) -> Document:
    def row(title: str, paytable: str, figure: Observed | Envy) -> list[Cell]:
        returns = (percent(each, 3) for each in (figure.observed, *interval_around(figure), figure.exact))
        return [title, paytable, *returns, "fits" if figure.observed in figure.band else "DIFFERS"]

    rows = []
    for each in verdict.results:
        rows.append(row(each.wager, each.paytable, each))
        if each.envy:
            rows.append(row(f"what envy adds to it, at a table of {each.envy.players}", each.paytable, each.envy))
    note = (
        f"Simulated, with seed {verdict.seed}. The intervals come from the real spread of so many rounds, and together "
        f"hold at {100 * verdict.confidence:g}% confidence. They are lopsided where a rare award carries much of the "
        "return."
    )
    if any(table.progressive for table in verdict.tables_tested):
        note += (
            " A progressive's meters start at their seeds, its spread is itself simulated, and its theory is the "
            "long-run return."
        )
    table = Table(["Wager", "Paytable", "Simulated return", "Low", "High", "Theory", "Verdict"], rows)
    state = "fit" if verdict.holds else "do not fit"
    return Document(f"{verdict.game}: {verdict.rounds:,} simulated rounds {state} theory", [table, Text(note, "note")])
