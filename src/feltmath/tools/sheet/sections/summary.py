"""The sheet's first page: the headline figures, and what they rest on."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from feltmath.model.amounts import in_a_list
from feltmath.model.deal import board_cards_in_words, places_seen_early
from feltmath.model.game import ASSUMPTION, READING, RULE
from feltmath.reports.document import Block, Bullets, Heading
from feltmath.reports.figures import percent
from feltmath.reports.summary import SHEET, summary
from feltmath.tools.sheet.sections import Results, by_wager
from feltmath.tools.sheet.sections.readings import OtherAnswer
from feltmath.tools.sheet.sections.rules import on_the_basis

WORTH_A_MENTION = Fraction(1, 200)  # of the return


def first_page(results: Results, others: Sequence[OtherAnswer]) -> Iterator[Block]:
    yield from summary(results, SHEET)
    if points := list(_beyond_the_rules(results, others)):
        yield Heading("What these figures rest on, beyond the rules", 3)
        yield Bullets(points)


def _beyond_the_rules(results: Results, others: Sequence[OtherAnswer]) -> Iterator[str]:
    for wager, own in by_wager(results):
        if wager.streets:
            hidden = "the dealer's hidden cards, " if wager.dealer and wager.upcards < wager.dealer.cards else ""
            early = places_seen_early(wager.piles)
            seen = f" to see {board_cards_in_words(early)} early," if early else ""
            other = "any other " if early else ""
            yield (
                f"{wager.name}: the player is assumed to keep to the {own[0].strategy} strategy,{seen} and not to see "
                f"{hidden}{other}cards still to come or other players' cards."
            )
        if wager.jackpot and wager.jackpot.assumed:
            yield f"{wager.name}: it is assumed that {in_a_list(wager.jackpot.assumptions)}."
        if wager.jackpot and not wager.is_stated("stakes"):
            yield f"{wager.name}: the mix of stakes is taken to be {wager.jackpot.mix_in_words}."
        if names := [each.paytable for basis in (READING, ASSUMPTION) for each in on_the_basis(basis, own)]:
            subject = f"paytables {in_a_list(names)} are" if len(names) > 1 else f"paytable {names[0]} is"
            yield f"{wager.name}: {subject} not from the game's rules."
        for reading, result, long_run in others:
            if result is not own[0] or reading.note.basis == RULE:
                continue
            if long_run and abs(long_run - result.long_run) >= WORTH_A_MENTION:
                kind = "a reading" if reading.note.basis == READING else "an assumption"
                which = f" of paytable {result.paytable}" if len(own) > 1 else ""
                yield (
                    f"{wager.name}: {reading.question} {reading.answer} That is {kind}. The other answer "
                    f"({_as_an_aside(str(reading.other_answer))}) moves the return{which} from "
                    f"{percent(result.long_run, 2).text} to {percent(long_run, 2).text}."
                )


def _as_an_aside(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:].removesuffix(".")
