"""The document that `analyze` prints, and the small ones of `count` and `games`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from feltmath.model.game import ASSUMPTION, RULE, Reading
from feltmath.reports.document import Block, Bullets, Document, Heading, Table, Text
from feltmath.reports.figures import capital, decimal, one_in, whole
from feltmath.reports.long_run import long_run_table
from feltmath.reports.progressive import formulas_for_programs, prize_blocks, progressive_blocks
from feltmath.reports.prose import described_hands_as_counted, own_hands_in_words
from feltmath.reports.return_table import assumption_notes, basis, return_table, title_of
from feltmath.reports.stamps import stamp_for
from feltmath.reports.summary import TERMINAL, summary
from feltmath.returns.pricer import Priced
from feltmath.returns.tables import ReturnTable


def reading_text(reading: Reading) -> str:
    basis = {RULE: " The rules say so.", ASSUMPTION: " This is assumed."}.get(reading.note.basis, "")
    key = f" [{reading.key}]" if reading.key else ""
    return f"{reading.answer}{basis}{key}"


def result_blocks(result: ReturnTable) -> Iterator[Block]:
    yield Heading(title_of(result))
    yield basis(result)
    yield from return_table(result)
    if progressive := result.progressive:
        yield from (Text(capital(note), "warning") for note in assumption_notes(result))
        yield from (Text(f"Warning: {warning}", "warning") for warning in result.warnings)
        yield Heading("Prizes", 2)
        yield from prize_blocks(result, progressive)
        yield Heading("The long run", 2)
        yield from long_run_table(result, progressive)
        yield from progressive_blocks(result, progressive, 2, list(formulas_for_programs(progressive)))


def summary_document(priced: Priced) -> Document:
    blocks = list(summary(priced.tables, TERMINAL))
    if priced.options.stake and not any(_heeds_the_stake(result, priced.options.stake) for result in priced.tables):
        reason = "none of these wagers has a cap or a pay in money, and a progressive takes only its own stakes"
        blocks.append(Text(f"The stake changes nothing here: {reason}.", "note"))
    return Document(priced.game.name, blocks)


def analysis_document(priced: Priced, writer: str = "markdown") -> Document:
    """The summary comes first on a page. In plain text it comes last, so that it stays on a terminal's screen."""
    blocks: list[Block] = []
    for wager, results in groupby(priced.tables, key=lambda result: result.wager.id):
        for result in results:
            blocks += result_blocks(result)
        rules = priced.game.wagers[wager]
        if own_hands := own_hands_in_words(rules) + described_hands_as_counted(rules):
            blocks += [Heading(f"Hands that {wager} names", 2), Bullets(own_hands)]
        readings = rules.readings
        blocks += [
            Heading(f"How the rules of {wager} are interpreted", 2),
            Bullets([reading_text(each) for each in readings]),
        ]
    head = summary_document(priced)
    if writer == "text":
        return replace(head, blocks=[*blocks, Heading("Summary"), *head.blocks])
    return replace(head, blocks=[*head.blocks, *blocks])


def stamped_analysis(priced: Priced, writer: str) -> Document:
    return replace(analysis_document(priced, writer), stamp=stamp_for("analyze", priced.options))


def _heeds_the_stake(result: ReturnTable, stake: Fraction) -> bool:
    wager = result.wager
    return (
        stake in wager.jackpot.stakes
        if wager.jackpot
        else bool(wager.envy) or wager.rests_on_the_stake(result.paytable)
    )


def count_document(counts: Mapping[str, int], cards: int, ranking: str) -> Document:
    total = sum(counts.values())
    rows = [
        [category, whole(count), decimal(Fraction(count, total), 10), one_in(Fraction(count, total))]
        for category, count in counts.items()
    ]
    columns = ["Hand", "Combinations", "Probability", "1 in"]
    table = Table(columns, [*rows, ["Total", whole(total), decimal(1, 10), ""]], has_total=True)
    return Document(f"Hands of {cards} cards, {ranking} ranking", [table])


def notebook_html(shown: Priced | ReturnTable) -> str:
    from feltmath.reports.writers.html import fragment

    return fragment(analysis_document(shown).blocks if isinstance(shown, Priced) else list(result_blocks(shown)))
