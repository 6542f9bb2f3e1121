"""The sheet's first page, which says what was analysed and what was found, and its conclusion."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from feltmath.model.amounts import in_a_list
from feltmath.model.game import ASSUMPTION, READING, RULE, Game, Wager
from feltmath.reports.document import Block, Bullets, Heading, Text
from feltmath.reports.figures import percent
from feltmath.reports.prose import readings_about
from feltmath.reports.summary import SHEET, summary
from feltmath.tools.sheet.sections import Results, by_wager, title
from feltmath.tools.sheet.sections.citations import Citations
from feltmath.tools.sheet.sections.interpretations import Alternative, effect_of
from feltmath.tools.sheet.sections.paytables import on_the_basis

WORTH_A_MENTION = Fraction(1, 200)  # of the return


def first_page(
    game: Game, results: Results, citations: Citations, alternatives: Sequence[Alternative]
) -> Iterator[Block]:
    yield Text(f"{_scope(game, results)} {_finding(results)}")
    yield from summary(results, SHEET, is_acknowledged=game.sheet.reason_for)
    if points := list(_beyond_the_rules(results, citations, alternatives)):
        yield Heading("What these figures rest on, beyond the rules", 3)
        yield Bullets(points)


def _counted(number: int, noun: str) -> str:
    return f"one {noun}" if number == 1 else f"{number} {noun}s"


def _scope(game: Game, results: Results) -> str:
    wagers = _counted(len(list(by_wager(results))), "wager")
    left_out = len(game.tables()) - len(results)
    rest = f" It leaves out {_counted(left_out, 'other paytable')} of the game." if left_out else ""
    strategy = next(
        (f", with the player keeping to the {each.strategy} strategy" for each in results if each.strategy), ""
    )
    return (
        f"This sheet analyses {wagers} of {game.name}, under {_counted(len(results), 'paytable')}.{rest} "
        f"Every possible deal was counted{strategy}."
    )


def _finding(results: Results) -> str:
    if without_an_edge := [title(each) for each in results if each.long_run >= 1]:
        return f"The house has no edge on: {'; '.join(without_an_edge)}."
    if len(results) == 1:
        return f"The house has an edge of {percent(1 - results[0].long_run).text}."
    edges = _span([1 - each.long_run for each in results])
    return f"The house has an edge under every paytable, of {edges}."


def _span(shares: Sequence[Fraction]) -> str:
    least, most = (percent(each).text for each in (min(shares), max(shares)))
    return least if least == most else f"between {least} and {most}"


def _beyond_the_rules(results: Results, citations: Citations, alternatives: Sequence[Alternative]) -> Iterator[str]:
    for wager, own in by_wager(results):
        for reading in readings_about(wager, "sees", "inputs", "stakes"):
            if number := citations.number(reading):
                yield f"{wager.name}: {reading.answer} [{number}]"
        if wager.deck.is_a_shoe and wager is results[0].wager:
            yield citations.cited(wager.deck.words, readings_about(wager, "deck"))
        if names := [each.paytable for basis in (READING, ASSUMPTION) for each in on_the_basis(basis, own)]:
            subject = f"Paytables {in_a_list(names)} are" if len(names) > 1 else f"Paytable {names[0]} is"
            yield f"{wager.name}: {subject} given for comparison, and not by the game's rules."
    weighty = [each for each in alternatives if each.change and abs(each.change) >= WORTH_A_MENTION]
    for statement in citations.statements.values():
        if own_alternatives := [each for each in weighty if citations.number(each.reading) == statement.number]:
            wagers = "; ".join(dict.fromkeys(each.result.wager.name for each in own_alternatives))
            answer = own_alternatives[0].reading.answer
            yield f"{wagers}: {answer} [{statement.number}] {effect_of(statement, alternatives)}"


def conclusion(game: Game, results: Results) -> Iterator[Block]:
    yield Text(f"Under the rules, interpretations and assumptions in this sheet, {game.name} has these returns:")
    yield Bullets([verdict for wager, own in by_wager(results) for verdict in _verdicts_on(wager, own)])
    warnings = [warning for result in results for warning in result.warnings]
    is_open = any(not game.sheet.reason_for(warning) for warning in warnings)
    yield Text(
        ("The warnings in the summary are still open. " if is_open else "")
        + "A change to any rule or pay needs a new analysis. This sheet does not judge whether a return meets the "
        "limits of any jurisdiction."
    )


def _verdicts_on(wager: Wager, results: Results) -> Iterator[str]:
    stated = on_the_basis(RULE, results)
    if stated:
        yield _verdict_on(wager, stated, names_the_paytables=len(results) > 1)
    if others := [each for each in results if each not in stated]:
        yield f"{_verdict_on(wager, others, names_the_paytables=True)} These pays are not from the game's rules."


def _verdict_on(wager: Wager, results: Results, names_the_paytables: bool) -> str:
    returns, edges = _span([each.long_run for each in results]), _span([1 - each.long_run for each in results])
    names = [each.paytable for each in results]
    which = f", paytable{'s' if len(names) > 1 else ''} {in_a_list(names)}" if names_the_paytables else ""
    how = f" under the {results[0].strategy} strategy" if results[0].strategy else ""
    if wager.jackpot:
        how += " in the long run"
        how += f", assuming that {in_a_list(wager.jackpot.assumptions)}" if wager.jackpot.assumed else ""
    return f"{wager.name}{which}: The return is {returns} of {_base(wager)}{how}. The house edge is {edges}."


def _base(wager: Wager) -> str:
    return f"one of the {len(wager.lines)} {wager.unit}s" if wager.lines else f"the {wager.unit}"
