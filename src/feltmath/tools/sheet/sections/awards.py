"""Each wager's top award and its largest net win, which need not come together."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from feltmath.model.bets import ByHand, Prize
from feltmath.model.rankings import DEFAULT
from feltmath.model.schedules import PAYTABLE
from feltmath.reports.document import Block, Cell, Table, Text
from feltmath.reports.figures import amount, decimal
from feltmath.returns.tables import ReturnTable
from feltmath.solve.outcomes import Outcome
from feltmath.tools.sheet.sections import Results

Listed = tuple[str, str]  # the role of a table of pays, and one of its rows


def awards(results: Results) -> Iterator[Block]:
    meters = (
        " A progressive is taken with its meters at their mean levels."
        if any(each.progressive for each in results)
        else ""
    )
    caps = " A top award is given before any cap." if any(each.wager.caps.any for each in results) else ""
    yield Text(
        "The top award is the highest pay that is listed for any hand. Its odds are those of a round in which it is "
        "paid, so they are longer than the hand's own where it must also beat a dealer who qualifies. "
        "The largest net win is the most that a player can be ahead after one round, on all of a "
        f"wager's bets together, per unit of the initial wager.{meters}{caps}"
    )
    rows: list[list[Cell]] = [
        [each.wager.name, each.paytable, *_top_award(each), *_largest_win(each)] for each in results
    ]
    yield Table(["Wager", "Paytable", "Top award", "Its odds", "Largest net win", "Its odds"], rows)


def _largest_win(result: ReturnTable) -> list[Cell]:
    largest = result.typical.top_award
    if largest <= 0:
        return ["none", ""]
    return [decimal(largest, 0) if result.progressive else amount(largest), _rounds(result.top_award_odds)]


def _rounds(odds: Fraction) -> Cell:
    rounds = decimal(odds, 0 if odds >= 1000 else 1)
    return replace(rounds, text=f"1 in {rounds.text}", pattern=f'"1 in "{rounds.pattern}')


def _top_award(result: ReturnTable) -> list[Cell]:
    wager = result.wager
    tables = {PAYTABLE: wager.paytables[result.paytable], **wager.bonuses}
    paid = [(_rows_paid(result, outcome), outcome.deals) for outcome in result.outcomes if outcome.deals]
    nets = {row.outcome: row.net for row in result.typical.rows}

    def worth(listed: Listed) -> Fraction:
        role, row = listed
        award = tables[role].values[row]
        return nets[row] if isinstance(award, Prize) else wager.as_odds(award, role)

    every_row = list(dict.fromkeys(listed for rows, _ in paid for listed in rows))
    every_row = [(role, row) for role, row in every_row if list(tables[role].values) != [DEFAULT]]
    if not every_row:
        return ["none: all hands are paid alike", ""]
    highest = max(map(worth, every_row))
    top = [listed for listed in every_row if worth(listed) == highest]
    deals = sum(count for rows, count in paid if not set(top).isdisjoint(rows))
    pays = " or ".join(dict.fromkeys(wager.award_in_words(tables[role].values[row], role) for role, row in top))
    hands = " or ".join(dict.fromkeys("any other hand" if row == DEFAULT else row for _, row in top))
    return [f"{hands}: {pays}", _rounds(Fraction(result.total, deals))]


def _rows_paid(result: ReturnTable, outcome: Outcome) -> list[Listed]:
    """Lists the rows by which any bet that is out is settled."""
    ending, rows = outcome.ending, []
    for bet in result.wager.bets:
        due = bet.settlement.due(ending)
        if isinstance(due, ByHand) and bet.size(outcome.history):
            hands = ending.hands if bet.line is None else [ending.lines[bet.line]]
            rows += [(due.role, row) for hand in hands if (row := hand.row(due.role))]
    return rows
