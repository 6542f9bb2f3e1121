"""The document that `analyze` prints, and the small ones of `count` and `games`."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import groupby

from feltmath.reports.document import Block, Bullets, Document, Heading, Table, Text
from feltmath.reports.figures import decimal, one_in, whole
from feltmath.reports.progressive import progressive_blocks
from feltmath.reports.return_table import basis, return_table, summary, title_of
from feltmath.rules.model import Game
from feltmath.rules.readings import Reading, readings_for
from feltmath.wagers.analysis import Analysis
from feltmath.wagers.progressive import ProgressiveResult
from feltmath.wagers.results import Result


def reading_text(reading: Reading) -> str:
    return f"{reading.question} {reading.answer}" + (f" [{reading.key}]" if reading.key else "")


def result_blocks(result: Result) -> Iterator[Block]:
    yield Heading(title_of(result))
    yield basis(result)
    yield from return_table(result)
    if isinstance(result, ProgressiveResult):
        yield from progressive_blocks(result, 2)


def analysis_document(analysis: Analysis) -> Document:
    blocks = list(summary(analysis.results))
    if analysis._options.stake and not any(result.cap for result in analysis.results):
        blocks.append(Text("The stake changes nothing here: none of these wagers has a max_payout.", "note"))
    for wager, results in groupby(analysis.results, key=lambda result: result.wager):
        blocks += (block for result in results for block in result_blocks(result))
        readings = readings_for(analysis.game, analysis.game.wagers[wager])
        blocks += [Heading(f"Readings used for {wager}", 2), Bullets([reading_text(each) for each in readings])]
    return Document(analysis.game.name, blocks)


def count_document(counts: Mapping[str, int], cards: int, ranking: str) -> Document:
    total = sum(counts.values())
    rows = [
        [category, whole(count), decimal(Fraction(count, total), 10), one_in(Fraction(count, total))]
        for category, count in counts.items()
    ]
    columns = ["Hand", "Combinations", "Probability", "1 in"]
    table = Table(columns, [*rows, ["Total", whole(total), decimal(1, 10), ""]], has_total=True)
    return Document(f"Hands of {cards} cards, {ranking} ranking", [table])


def games_document(games: Mapping[str, Game]) -> Document:
    rows = [[name, game.name, ", ".join(game.wagers)] for name, game in games.items()]
    return Document("Built-in games", [Table(["Game", "Name", "Wagers"], rows)])


def notebook_html(shown: Analysis | Result) -> str:
    from feltmath.reports.writers.html import fragment

    return fragment(analysis_document(shown).blocks if isinstance(shown, Analysis) else list(result_blocks(shown)))
