"""What is read into the rules' silences, what is assumed from outside them, and the effect of each on the return."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from feltmath.errors import FeltmathError
from feltmath.model.amounts import in_a_list, rounded
from feltmath.model.game import ASSUMPTION, READING, Game, Reading
from feltmath.reports.document import Block, Bullets, ByMedium, Heading, Table, Text
from feltmath.reports.figures import percent
from feltmath.returns.pricer import Pricer
from feltmath.returns.tables import ReturnTable
from feltmath.rulefile.load import changed
from feltmath.tools.sheet.sections import Results, by_wager, title
from feltmath.tools.sheet.sections.citations import Citations, Statement, as_a_sentence
from feltmath.tools.sheet.sections.paytables import on_the_basis, paytables

NOT_PRICED = "Not measured."


class Alternative(NamedTuple):
    """One table under the other answer to one question."""

    reading: Reading
    result: ReturnTable
    long_run: Fraction | None  # None where that game has no solution

    @property
    def change(self) -> Fraction | None:
        return None if self.long_run is None else self.long_run - self.result.long_run


def alternatives_to(pricer: Pricer, results: Results, citations: Citations) -> Iterator[Alternative]:
    for wager, own in by_wager(results):
        for reading in wager.readings:
            if not reading.other or not citations.number(reading):
                continue
            for result in own:
                try:
                    other = pricer.under(changed(pricer.game, reading.other))
                    long_run = other.without_cap_study(other.game.wagers[wager.id], result.paytable).long_run
                except FeltmathError:
                    long_run = None
                yield Alternative(reading, result, long_run)


def interpretations(
    game: Game, results: Results, citations: Citations, alternatives: Sequence[Alternative]
) -> Iterator[Block]:
    yield Heading("Interpretations", 2)
    if citations.on(READING):
        yield Text(
            "The game's rules are not known to settle these points, so each was interpreted as stated. Where an "
            "alternative is given, the game was counted again under it. A point is one percentage point of return."
        )
    else:
        yield Text("The game's rules leave no point to be interpreted.")
    yield from _statements(READING, "Interpretation", results, citations, alternatives)
    yield Heading("Assumptions", 2)
    keeps_to = next((f" The player keeps to the {each.strategy} strategy." for each in results if each.strategy), "")
    yield Text(
        "The figures hold only as far as these are true. The whole deck is shuffled before every round, and every "
        f"order of the cards is equally likely.{keeps_to}"
    )
    yield from _statements(ASSUMPTION, "Assumption", results, citations, alternatives)
    acknowledged = [
        f"{title(result)}. {warning} The author's reason: {as_a_sentence(reason)}"
        for result in results
        for warning in result.warnings
        if (reason := game.sheet.reason_for(warning))
    ]
    if acknowledged:
        yield Heading("Warnings that the author has acknowledged", 2)
        yield Bullets(acknowledged)


def _statements(
    basis: str, noun: str, results: Results, citations: Citations, alternatives: Sequence[Alternative]
) -> Iterator[Block]:
    has_several_wagers = len(list(by_wager(results))) > 1
    rows = []
    for statement in citations.on(basis):
        wagers = "; ".join(dict.fromkeys(wager.name for wager, _ in statement.uses))
        text = f"{wagers}: {statement.text}" if has_several_wagers else statement.text
        rows.append([statement.number, text, effect_of(statement, alternatives)])
    if rows:
        in_sentences = Bullets([f"{number}. {text} Effect: {effect}" for number, text, effect in rows])
        yield ByMedium([Table(["No.", noun, "Effect on the return"], rows)], [in_sentences])
    for wager, own in by_wager(results):
        if tables := on_the_basis(basis, own):
            yield Heading(f"Paytables that are not in the rules: {wager.name}", 3)
            yield from paytables(wager, tables)


def effect_of(statement: Statement, alternatives: Sequence[Alternative]) -> str:
    sentences = []
    for wager, reading in statement.uses:
        own = [each for each in alternatives if each.reading is reading and each.result.wager.id == wager.id]
        if own:
            whose = f"The return of {wager.name}" if len(statement.uses) > 1 else "The return"
            sentences += [f"Alternative: {reading.other_answer}", _movement(whose, own)]
        elif reading.effect:
            sentences.append(reading.effect)
    return " ".join(dict.fromkeys(sentences)) or NOT_PRICED


def _movement(whose: str, alternatives: Sequence[Alternative]) -> str:
    changes = [each.change for each in alternatives if each.change is not None]
    if len(changes) < len(alternatives):
        return f"{whose} could not be worked out under it."
    if not any(changes):
        return f"{whose} would not change."
    if len(alternatives) == 1:
        now = alternatives[0].result.long_run
        then = percent(now + changes[0]).text + (", and the house would have no edge" if now + changes[0] >= 1 else "")
        return f"{whose} would {_verb(changes[0])} by {_size(changes[0])} points, to {then}."
    if len({_verb(each) for each in changes}) == 1:
        sizes = " to ".join(dict.fromkeys(_size(each) for each in (min(changes, key=abs), max(changes, key=abs))))
        which = ", depending on the paytable" if " to " in sizes else ""
        return f"{whose} would {_verb(changes[0])} by {sizes} points{which}."
    moves = [
        f"{_verb(change)} by {_size(change)} points under paytable {each.result.paytable}"
        for each, change in zip(alternatives, changes, strict=True)
        if change
    ]
    return f"{whose} would {in_a_list(moves)}."


def _verb(change: Fraction) -> str:
    return "rise" if change > 0 else "fall" if change < 0 else "stay"


def _size(change: Fraction) -> str:
    size = rounded(100 * abs(change), 4)
    return size if Fraction(size) else "less than 0.0001"
