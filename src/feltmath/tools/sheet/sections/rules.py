"""What the game's rules state. Whatever rests on a reading or an assumption is left to those sections."""

from collections.abc import Collection, Iterator

from feltmath.model.bets import Award
from feltmath.model.game import RULE, Game, Note, Wager
from feltmath.model.moves import Split
from feltmath.model.phrases import HandRange
from feltmath.model.rankings import DEFAULT
from feltmath.model.schedules import PAYTABLE, Schedule, in_order, ranges_of
from feltmath.reports.document import Block, Bullets, Cell, Heading, Table, Text
from feltmath.reports.move_prose import house_way_blocks
from feltmath.reports.prose import TOPICS_TOLD, deal_sentence, rule_sentences
from feltmath.tools.sheet.sections import Results, a_page_wide, by_wager, paytable_titles


def rules(game: Game, results: Results) -> Iterator[Block]:
    yield Text(f"This section holds only what the rule file gives as the game's rules. {deal_sentence(game)}")
    for wager, own in by_wager(results):
        yield Heading(wager.name, 2)
        told = set(TOPICS_TOLD) - {"ties"} if wager.move else TOPICS_TOLD
        settled = [each for each in wager.readings_on(RULE) if remarks(each.note) or each.topic not in told]
        answers = [f"{each.question} {each.answer}{remarks(each.note)}" for each in settled]
        yield Text(f"This wager is {'optional' if wager.is_optional else 'required'}.{remarks(wager.note)}")
        yield Bullets([*rule_sentences(game, wager), *answers])
        if isinstance(wager.move, Split):
            yield from house_way_blocks(wager.move)
        unstated = [] if wager.is_stated("lowest_win") else [wager.hand.ranking.categories[0].name]
        yield from paytables(wager, on_the_basis(RULE, own), unstated)


def remarks(note: Note) -> str:
    """Gives a note's text and source as sentences, each after a space, to follow another sentence."""
    source = f"Source: {note.source}" if note.source else ""
    return "".join(f" {each}" if each[-1] in ".!?" else f" {each}." for each in (note.text, source) if each)


def on_the_basis(basis: str, results: Results) -> Results:
    return [result for result in results if result.wager.note_on(result.paytable).basis == basis]


def paytables(wager: Wager, results: Results, left_out: Collection[str] = ()) -> Iterator[Block]:
    stake = max(wager.jackpot.stakes) if wager.jackpot and len(wager.jackpot.stakes) > 1 else None
    if results and stake is not None:
        yield Text(f"The prizes are those for a stake of {wager.money(stake)}.")
    for some in a_page_wide(results):
        rows = _pays(wager, [wager.at_stake(stake).paytables[result.paytable] for result in some])
        yield Table(["Hand", *paytable_titles(some)], [row for row in rows if row[0] not in left_out])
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
        return wager.award_in_words(table.values[row]) if row in table.values else "no row"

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
