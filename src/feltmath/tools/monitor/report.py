"""What monitor prints."""

from collections.abc import Iterator

from feltmath.model.amounts import spell
from feltmath.model.rankings import squashed
from feltmath.reports.document import Block, Cell, Document, Figure, Heading, Table, Text
from feltmath.reports.figures import decimal, percent, whole
from feltmath.reports.lists import listed
from feltmath.reports.return_table import title_of
from feltmath.returns.tables import ReturnTable
from feltmath.tools.logs.amounts import in_money
from feltmath.tools.logs.reader import Account
from feltmath.tools.monitor import Monitoring
from feltmath.tools.monitor.findings import FROM_MONEY, Findings, Split
from feltmath.tools.monitor.shuffle import FAMILIES, REPEATS

PAY_NOTE = "A pay is read for one round, per unit wagered, unless a column gives the stake."
LINE_WORDS = {
    "rounds": "of rounds",
    "headers": "of headings",
    "totals": "of totals that add up",
    "blank": "blank",
    "continued": "that continue a cell",
}


def monitor_document(verdict: Monitoring) -> Document:
    found = verdict.found
    seats = f", up to {found.max_seats} to a deal" if found.max_seats > 1 else ""
    replayed = " replayed from the cards" if found.is_replayed else ""
    noun = "round" if found.rounds == 1 else "rounds"
    rounds = f"{found.rounds:,} {noun}{replayed}{seats}"
    subject = title_of(found.table) if found.table else "The cards alone"
    blocks: list[Block] = [Text(f"{subject}: {rounds}, at {100 * verdict.confidence:g}% confidence.")]
    if found.table and not found.is_replayed:
        blocks += _frequencies(found, found.table)
    if found.split and found.observed is not None:
        blocks += _split(found.split, found.observed)
    blocks += _stakes(found)
    blocks += _shuffle(found)
    blocks += _meters(found)
    blocks += _payments(found)
    blocks += listed("Paid wrongly", verdict.mispaid)
    if verdict.mispaid and not found.is_replayed:
        blocks.append(Text(PAY_NOTE, "note"))
    blocks += listed("Impossible", verdict.impossible)
    blocks += listed("Set wrongly", verdict.set_wrongly)
    blocks += listed("Differences", verdict.alarms)
    blocks += listed("Not checked", verdict.not_checked)
    blocks += _account(verdict.account)
    return Document(f"{verdict.game}: {_headline(verdict)}", blocks)


def _headline(verdict: Monitoring) -> str:
    if not verdict.holds:
        return "the play does not fit theory"
    if not verdict.found.table:
        if verdict.found.stakes:
            return "the shuffle and the stakes fit theory, and only they were tested"
        return "the shuffle fits theory, and only the shuffle was tested"
    return "the play fits theory in all that could be checked" if verdict.not_checked else "the play fits theory"


def _p_value(p_value: float) -> Figure:
    return Figure(f"{p_value:.3g}", p_value, "General")


def _frequencies(found: Findings, table: ReturnTable) -> Iterator[Block]:
    rows: list[list[Cell]] = [
        [each.outcome, whole(each.observed), decimal(each.expected, 1), _p_value(each.p_value), _verdict(each.fits)]
        for each in found.frequencies
    ]
    yield Table(["Outcome", "Observed", "Expected", "p-value", "Verdict"], rows)
    if found.observed is None:
        yield Text("The return is not tested: the log has no money, and its outcomes do not settle what was paid.")
    else:
        if found.observed_from == FROM_MONEY:
            returned = f"Observed return {found.observed:.4%} by round"
        else:
            returned = f"The log has no money. At this paytable's pays, its outcomes return {found.observed:.4%}"
        if band := found.band:
            test = f" and a band of {percent(band.low).text} to {percent(band.high).text} ({band.method})."
        else:
            test = ". It is not tested."
        yield Text(f"{returned}, against an exact {percent(table.long_run).text}{test}")
    if strategy := table.strategy:
        yield Text(f"This assumes the {strategy} strategy. A log with the cards is tested without one.", "note")


def _meters(found: Findings) -> Iterator[Block]:
    if found.band and found.table and found.table.progressive:
        low, high = (percent(end).text for end in (found.band.low, found.band.high))
        yield Text(
            f"Meters pay back what went in, so a simulation puts the return between {low} and {high}. That holds if "
            "the log has every wager that fed them. For a part of those wagers, give the meters' levels with --meter: "
            "each award is then held to them, and the return is not tested.",
            "note",
        )


def _stakes(found: Findings) -> Iterator[Block]:
    book = found.book
    if book.rounds:
        staked, netted = (spell(in_money(amount), grouped=True) for amount in (book.staked, book.netted))
        by_money = percent(book.return_by_money).text
        yield Text(f"By money the return is {by_money}: initial wagers of {staked} netted {netted}.")
    if found.stakes and found.stakes.fits:
        yield Text(f"The stakes vary, and do not foretell the result (p = {found.stakes.p_value:.2g}).")


def _verdict(fits: bool) -> str:
    return "fits" if fits else "DIFFERS"


def _shuffle(found: Findings) -> Iterator[Block]:
    if not found.shuffle:
        return
    rows: list[list[Cell]] = []
    for family in FAMILIES:
        tests = [each for each in found.shuffle if each.family == family]
        if tests:
            if family == REPEATS:
                bias = ""
            elif tests[0].detectable is None:
                bias = "too few rounds"
            else:
                bias = f"{tests[0].detectable:.1%}"
            least = min(each.p_value for each in tests)
            verdict = _verdict(all(each.fits for each in tests))
            rows.append([family, whole(len(tests)), _p_value(least), _p_value(tests[0].alarm_below), bias, verdict])
    yield Heading("The shuffle", 2)
    yield Table(["Counts of", "Tests", "Least p-value", "Alarm below", "Bias it could show", "Verdict"], rows)
    yield Text(
        "The tests are approximate, and hold together at the stated confidence. The bias is how much too often one "
        "card, rank, suit or middling category must reach the players, or a card must return in the next deal, to be "
        "caught nine times in ten. --format json gives every position.",
        "note",
    )


def _split(split: Split, observed: float) -> Iterator[Block]:
    choices = "The players' choices, at the least" if split.choices_are_the_least else "The players' choices"
    luck = "Luck" if split.choices is not None else "Luck and the players' choices, which this log cannot part"
    parts = {
        "The stake": 1.0,
        "The house edge, against the best play": split.house_edge,
        choices: split.choices,
        f"{luck} (standard error {split.luck_standard_error:.2%})": split.luck,
    }
    if split.caps:
        parts["Caps and pays in money, at the log's stakes"] = split.caps
    if split.mispayment:
        parts["Paid other than was due"] = split.mispayment
    parts["Observed return, by round"] = observed
    rows: list[list[Cell]] = [[name, percent(part)] for name, part in parts.items() if part is not None]
    yield Table(["Where the return came from", "Of the initial wager"], rows)


def _payments(found: Findings) -> Iterator[Block]:
    book = found.book
    over, under = (spell(in_money(amount), grouped=True) for amount in (book.overpaid, book.underpaid))
    if book.mispaid_rounds:
        yield Text(f"Rounds paid wrongly: {book.mispaid_rounds:,}. In all, {over} was overpaid and {under} underpaid.")
    elif book.rounds:
        yield Text(f"Rounds paid as the rules say: all {book.rounds:,}.")
    if book.rounded:
        yield Text(f"Rounds in which a part of a cent was rounded: {book.rounded:,}.")
    if found.impossible.rounds:
        yield Text(f"Rounds that are impossible, and left out of the figures: {found.impossible.rounds:,}.")
    if wrong := found.set_wrongly.rounds:
        yield Text(f"Rounds that the dealer set wrongly: {wrong:,}. What is due on them follows the house way.")


def _account(account: Account) -> Iterator[Block]:
    lines = ", ".join(f"{count:,} {LINE_WORDS[kind]}" for kind, count in account.lines.items() if count)
    columns = ", ".join(
        title if squashed(title) == squashed(role) else f"{title} ({role})"
        for title, role in account.layout.read.items()
    )
    yield Text(f"{account.unit.capitalize()}s: {lines}. Columns read: {columns}.", "note")
    yield from listed("Columns not read", account.layout.unread)
    yield from listed("Hidden sheets, not read", account.hidden_sheets)
