"""The game's rules, complete enough to deal from. A sentence that the rule file does not state cites its basis."""

from collections.abc import Iterator

from feltmath.model.amounts import in_a_list
from feltmath.model.game import ASSUMPTION, READING, RULE, Game, Wager
from feltmath.model.moves import Split
from feltmath.model.schedules import PAYTABLE
from feltmath.model.settlement_words import subject_for
from feltmath.reports.document import Block, Bullets, Heading, Text
from feltmath.reports.move_prose import house_way_blocks
from feltmath.reports.prose import dealing_rules, inherited_rows, wager_rules
from feltmath.tools.sheet.sections import Results, by_wager
from feltmath.tools.sheet.sections.citations import Citations, remarks
from feltmath.tools.sheet.sections.paytables import on_the_basis, paytables
from feltmath.tools.sheet.sections.settlement import has_a_table_of_endings, pays_by_the_paytable, settlement


def rules(game: Game, results: Results, citations: Citations) -> Iterator[Block]:
    yield Text(
        "A number in square brackets marks a point that the game's own rules are not known to settle. It refers to "
        "the next section, where I is an interpretation and A is an assumption."
    )
    yield Heading("The deal", 2)
    yield Bullets([citations.cited(*rule) for rule in dealing_rules(game)])
    for wager, own in by_wager(results):
        yield Heading(wager.name, 2)
        need = f"This wager is {'optional' if wager.is_optional else 'required'}."
        if opening := ((need if game.main or wager.is_optional else "") + remarks(wager.note)).strip():
            yield Text(opening)
        yield Bullets([citations.cited(*rule) for rule in wager_rules(wager)])
        if isinstance(wager.move, Split):
            yield from house_way_blocks(wager.move)
        if has_a_table_of_endings(wager):
            yield from settlement(wager, citations)
        yield from _paytables(wager, own)
        yield from (Text(sentence, "note") for sentence in inherited_rows(wager))


def _paytables(wager: Wager, results: Results) -> Iterator[Block]:
    if has_a_table_of_endings(wager) and not pays_by_the_paytable(wager):
        return
    if stated := on_the_basis(RULE, results):
        paid = [bet for bet in wager.bets if PAYTABLE in bet.settlement.roles]
        subject = subject_for(wager, paid) if has_a_table_of_endings(wager) else "The wager"
        yield Text(f"{subject} is paid by {'this paytable' if len(stated) == 1 else 'one of these paytables'}:")
        yield from paytables(wager, stated)
    if others := [each.paytable for basis in (READING, ASSUMPTION) for each in on_the_basis(basis, results)]:
        subject = f"Paytables {in_a_list(others)} are" if len(others) > 1 else f"Paytable {others[0]} is"
        yield Text(f"{subject} not from the game's rules, and can be found in the next section.")
