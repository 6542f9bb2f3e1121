"""A wager's paytables, side by side."""

from collections.abc import Iterator

from feltmath.model.bets import Award
from feltmath.model.game import Wager
from feltmath.model.phrases import HandRange
from feltmath.model.rankings import DEFAULT
from feltmath.model.schedules import PAYTABLE, Schedule, in_order, ranges_of
from feltmath.reports.document import Block, Cell, Table, Text
from feltmath.returns.tables import ReturnTable
from feltmath.tools.sheet.sections import Results, a_page_wide, paytable_titles
from feltmath.tools.sheet.sections.citations import remarks


def on_the_basis(basis: str, results: Results) -> Results:
    return [result for result in results if result.wager.note_on(result.paytable).basis == basis]


def paytables(wager: Wager, results: Results) -> Iterator[Block]:
    stake = max(wager.jackpot.stakes) if wager.jackpot and len(wager.jackpot.stakes) > 1 else None
    if results and stake is not None:
        yield Text(f"The prizes are those for a stake of {wager.money(stake)}.")
    alike: dict[frozenset[str], list[ReturnTable]] = {}  # side by side, no paytable may seem to lack another's row
    for result in results:
        paytable = wager.paytables[result.paytable]
        listed = dict(paytable.rows.named) if wager.pays_hands_with_no_row else paytable.values
        alike.setdefault(frozenset(listed), []).append(result)
    for some in (some for group in alike.values() for some in a_page_wide(group)):
        rows = _pays(wager, [wager.at_stake(stake).paytables[result.paytable] for result in some])
        yield Table(["Hand", *paytable_titles(some)], list(rows))
    by_remarks: dict[str, list[str]] = {}
    for result in results:
        by_remarks.setdefault(remarks(wager.note_on(result.paytable)), []).append(result.paytable)
    for text, names in by_remarks.items():
        if text:
            noun = "Paytables" if len(names) > 1 else "Paytable"
            yield Text(f"{noun} {', '.join(names)}:{text}", "note")


def _pays(wager: Wager, tables: list[Schedule[Award]]) -> Iterator[list[Cell]]:
    phrases = in_order({row for table in tables for row in table.rows.phrases})
    otherwise, ranking = wager.without_a_row(PAYTABLE), wager.hand.ranking

    def listed(table: Schedule[Award], row: str) -> str:
        return wager.award_in_words(table.values[row]) if row in table.values else "as any other hand"

    def paid(hands: HandRange, suit: str | None = None) -> list[str]:
        awards = (table.values.get(table.rows.sure_row(hands, suit) or DEFAULT, otherwise) for table in tables)
        return list(map(wager.award_in_words, awards))

    if not wager.pays_hands_with_no_row:
        own_order = [row for table in tables for row in table.rows.by_pay]
        for row in dict.fromkeys([*own_order, *(row.name for row in phrases)]):
            yield [row, *(listed(table, row) for table in tables)]
        return
    # A hand with no row is paid too, so every hand is shown.
    named = dict.fromkeys(name for table in tables for name in table.rows.by_pay if name not in table.rows.by_name)
    for row in named:
        yield [row, *(listed(table, row) for table in tables)]
    ranges = ranges_of(ranking, wager.hand.cards, [table.rows for table in tables])
    if not phrases:
        ranges = [ranges[0]._replace(name="any other win" if named else "any win")]
    for hands in reversed(ranges):
        for suit in dict.fromkeys(row.suit for row in phrases if row.suit):
            if ranking.category(hands.category).suited and paid(hands, suit) != paid(hands):
                yield [f"{hands.name} in {suit}", *paid(hands, suit)]
        yield [hands.name, *paid(hands)]
