"""One result's return table with its measures."""

from collections.abc import Iterator

from feltmath.reports.document import Block, Cell, Heading, Table, Text
from feltmath.reports.figures import amount, cash, decimal, one_in, percent, points, true_odds, whole
from feltmath.returns.tables import ReturnTable

TRUE_ODDS = "True odds against"


def title_of(result: ReturnTable) -> str:
    return f"{result.wager.title}, paytable {result.paytable}"


def tag_of(result: ReturnTable) -> str:
    """Gives the prefix of the names of this result's figures. It is in hex, so no id can break a formula."""
    return "t" + f"{result.wager.id}\0{result.paytable}\0{result.is_at_the_means}".encode().hex()


def cell_of(tag: str, name: str) -> str:
    """Refers to a named figure, in a formula."""
    return f"{{{tag}.{name}}}"


def cells_of(tag: str, name: str, rows: int) -> str:
    """Refers to a column of figures, in a formula. Their names end in their row's index."""
    return cell_of(tag, f"{name}0") + ":" + cell_of(tag, f"{name}{rows - 1}")


def assumption_notes(result: ReturnTable) -> list[str]:
    """Gives a note on any assumed settings. It starts in lower case, so that it can follow the table's title."""
    jackpot = result.wager.jackpot
    if not (jackpot and jackpot.assumed):
        return []
    settings = []
    for key, value in jackpot.assumed:
        currency = "" if value.endswith("%") else jackpot.currency
        settings.append(f"{key[-1]} {currency}{value}")
    return [f"these figures rest on assumptions, not on the game's rules: {', '.join(settings)}."]


def return_table(result: ReturnTable) -> Iterator[Block]:
    yield outcomes_table(result)
    if result.progressive:
        yield Text("With the meters at those levels, not in the long run:")
    yield Table([], list(measures(result)))
    yield Text(f"Exact expected value per {result.wager.unit}: {result.expected_value}")
    yield from cap_blocks(result)
    if result.wager.envy and not result.progressive:
        yield Heading("Envy", 3)
        yield from envy_blocks(result)


def _column(result: ReturnTable, name: str) -> str:
    return cells_of(tag_of(result), name, len(result.rows))


def outcomes_table(result: ReturnTable, with_true_odds: bool = False) -> Table:
    tag = tag_of(result)
    total = cell_of(tag, "total")
    rows: list[list[Cell]] = []
    for n, row in enumerate(result.rows):
        net, count, chance = (cell_of(tag, f"{name}{n}") for name in ("net", "count", "chance"))
        odds = one_in(row.probability)
        rows.append(
            [
                row.outcome,
                amount(row.net).named(f"{tag}.net{n}"),
                whole(row.count).named(f"{tag}.count{n}"),
                decimal(row.probability, 10).named(f"{tag}.chance{n}", f"{count}/{total}"),
                odds if isinstance(odds, str) else odds.named(formula=f"{total}/{count}"),
                decimal(row.contribution, 8).named(f"{tag}.part{n}", f"{net}*{chance}"),
                true_odds(row.probability, f"{total}/{count}-1"),
            ]
        )
    totals: list[Cell] = [
        whole(result.total).named(f"{tag}.total", f"SUM({_column(result, 'count')})"),
        decimal(1, 10).named(formula=f"SUM({_column(result, 'chance')})"),
        "",
        decimal(result.expected_value, 8).named(f"{tag}.value", f"SUM({_column(result, 'part')})"),
    ]
    rows.append(["Total", "", *totals, ""])
    columns = ["Outcome", "Net pay", "Combinations", "Probability", "1 in", "Contribution", TRUE_ODDS]
    if not with_true_odds:
        columns.pop()
        rows = [row[:-1] for row in rows]
    return Table(columns, rows, has_total=True, counts_column=columns.index("Combinations"))


def measures(result: ReturnTable, repeats: bool = True) -> Iterator[list[Cell]]:
    """Yields each measure with its label.

    Without `repeats`, it leaves out those that say nothing new, such as a side bet's element of risk.
    """
    tag, unit = tag_of(result), result.wager.unit
    nets, chances = _column(result, "net"), _column(result, "chance")
    value, average = cell_of(tag, "value"), cell_of(tag, "average")
    deviation = f"SQRT(SUMPRODUCT({nets},{nets},{chances})-{value}^2)"
    yield [f"House edge per {unit}", percent(result.house_edge).named(formula=f"-{value}")]
    if result.actions or repeats:
        element_of_risk = percent(result.element_of_risk).named(f"{tag}.risk", f"-{value}/{average}")
        yield ["House edge per total wagered (element of risk)", element_of_risk]
    yield [f"Return to player per {unit}", percent(result.return_to_player).named(f"{tag}.return", f"1+{value}")]
    if result.actions:
        total_return = percent(1 - result.element_of_risk).named(formula=f"1+{value}/{average}")
        yield ["Return to player per total wagered", total_return]
    if result.actions or repeats:
        label = f"Average wager, in {unit}s" if result.actions else "Average wager"
        yield [label, decimal(result.average_wager, 4).named(f"{tag}.average")]
    yield ["Hit rate (a net win)", percent(result.hit_rate).named(f"{tag}.hit", f'SUMIF({nets},">0",{chances})')]
    if result.actions or result.push_rate or repeats:
        yield ["Push rate", percent(result.push_rate).named(formula=f"SUMIF({nets},0,{chances})")]
    if result.wager.can_fold:
        yield ["Fold rate", percent(result.fold_rate)]
    yield [f"Standard deviation per {unit}", decimal(result.standard_deviation, 4).named(f"{tag}.deviation", deviation)]


def cap_blocks(result: ReturnTable, heading: str = "Payout cap") -> Iterator[Block]:
    if not (cap := result.cap):
        return
    yield Heading(heading, 3)
    money = result.wager.money
    if cap.bites_above is None:
        bites = "It never bites."
    elif cap.bites_above == 0:
        bites = "It bites at every stake."
    else:
        bites = f"It bites above a stake of {money(cap.bites_above)}."
    stake = f"a stake of {money(cap.stake)}" if cap.stake else "stakes too small to be capped"
    limits = [f"A win is capped at {money(cap.max_payout)}."] if cap.max_payout else []
    if cap.max_total_payout:
        limits.append(f"One hand's total win is capped at {money(cap.max_total_payout)}.")
    yield Text(f"{' '.join(limits)} {bites} The table above is for {stake}.")
    if cap.expected_values:
        rows = [
            [cash(stake, result.wager.currency), percent(1 + value), percent(-value)]
            for stake, value in cap.expected_values.items()
        ]
        yield Table(["Stake", "Return", f"House edge per {result.wager.unit}"], rows)


def basis(result: ReturnTable) -> Text:
    """Says what stake, meter levels and strategy a table's rows hold for."""
    if jackpot := result.wager.jackpot:
        levels = "; ".join(f"meter {meter} at {jackpot.money(level)}" for meter, level in result.levels.items())
        seeds = " (the seeds)" if result.levels == jackpot.seeds else ""
        text = f"Per unit of the {jackpot.money(jackpot.stake)} wager, with {levels}{seeds}."
    else:
        text = f"Net pay per unit of the {result.wager.unit}."
        if result.wager.stake and result.wager.pays_in_money(result.paytable):
            text += f" Some pays are money, so the table is for a stake of {result.wager.money(result.wager.stake)}."
    if result.strategy:
        text += f" Strategy: {result.strategy}."
    return Text(text, "note")


def envy_blocks(result: ReturnTable) -> Iterator[Block]:
    wager = result.wager
    assert wager.envy
    assert wager.stake
    envy_by_row = {row.outcome: wager.envy.for_row(row.outcome) for row in result.rows}
    pays = [f"{row} {wager.money(envy)}" for row, envy in envy_by_row.items() if envy]
    adds = points(result.envy_per_player).text.lstrip("+")
    text = f"Envy pays: {'; '.join(pays) or 'none'}. Each other player who makes the wager adds {adds} points"
    yield Text(f"{text}." if result.progressive else f"{text}, on a stake of {wager.money(wager.stake)}.")
    rows: list[list[Cell]] = [
        [whole(players), percent(long_run)] for players, long_run in result.returns_by_table_size.items()
    ]
    yield Table(["Players", "Long-run return with envy" if result.progressive else "Return with envy"], rows)
