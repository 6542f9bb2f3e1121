"""The readings of a main wager that is not settled in its kind's usual way. They are worded from its bets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from feltmath.model.amounts import spell_rate
from feltmath.model.bets import PUSHES, Bet
from feltmath.model.game import Reading, Wager
from feltmath.model.rankings import DEFAULT
from feltmath.model.schedules import PAYTABLE
from feltmath.model.settlement_words import due_in_words, subject_for
from feltmath.rulefile.kinds.common import Basics, two_rows_reading, unused_hands
from feltmath.rulefile.kinds.settlement import (
    ANTE,
    BETS,
    BLIND,
    DEALER_MISSES,
    SETTLE,
    WIN,
    Line,
    SettledBets,
    TableLine,
)
from feltmath.rulefile.named_hands import descriptions_in
from feltmath.rulefile.section import Section

TIES_ARE_BROKEN = "Two hands of one kind are compared by every rank that plays, and never by suit."
EQUAL_HANDS_PUSH = f"{TIES_ARE_BROKEN} Equal hands push."
TOPICS_OF_THE_USUAL_SETTLEMENT = ("dealer_misses", "ties", "paid_by_hand", "lowest_win")


def with_settlement_readings(
    section: Section, basics: Basics, wager: Wager, settled: SettledBets, is_usual: bool
) -> Wager:
    readings = list(wager.readings)
    if wager.dealer and not is_usual:
        readings = [each for each in readings if each.topic not in TOPICS_OF_THE_USUAL_SETTLEMENT]
        readings += _showdown_readings(wager, settled.written)
    if not wager.dealer_can_miss:
        readings = [each for each in readings if each.topic not in ("dealer_misses", "long_flush")]
    if wager.commission:
        readings.append(commission_reading(wager.commission))
    readings += two_rows_reading([*wager.paytables.values(), *wager.bonuses.values()])
    cautions = (*wager.cautions, *unused_hands(section, basics), *_with_no_effect(section, wager, settled))
    return replace(wager, readings=tuple(readings), cautions=cautions, descriptions=descriptions_in(section))


def commission_reading(commission: Fraction) -> Reading:
    answer = f"The house takes {spell_rate(commission)} of each win, before any cap. The commission is not rounded."
    return Reading("commission", "What is the commission taken from?", answer, "commission")


def long_flush_reading() -> Reading:
    answer = "A dealer's flush that is longer than the qualifying flush qualifies, whatever its ranks."
    return Reading("long_flush", "A dealer flush longer than the qualifier, with lower ranks?", answer)


def ties_reading(section: Section, has_blind: bool) -> Reading:
    """Makes the reading for a wager whose bets all push on a tie."""
    bets = [ANTE, BLIND, BETS] if has_blind else [ANTE, BETS]
    to_the_dealer = {(*section.key, SETTLE, bet, "tie"): "lose" for bet in bets}
    return Reading("ties", "How are ties broken?", EQUAL_HANDS_PUSH, None, "The dealer wins ties.", to_the_dealer)


def _with_no_effect(section: Section, wager: Wager, settled: SettledBets) -> Iterator[str]:
    tables = [paytable.rows for paytable in wager.paytables.values()]
    if any(rows.phrases for rows in tables) and not _paid_by_the_paytable(wager):
        yield "No bet is paid by the paytable, so its rows have no effect."
    defaults = {paytable.values.get(DEFAULT) for paytable in wager.paytables.values()}
    if "other_wins" in section.table and defaults.isdisjoint({None, wager.without_a_row(PAYTABLE)}):
        yield "The paytable has a default, so other_wins has no effect."
    if settled.written[DEALER_MISSES] and not wager.dealer_can_miss:
        yield "The dealer always qualifies, so the lines for dealer_misses have no effect."


def _showdown_readings(wager: Wager, written: Mapping[str, Sequence[Line]]) -> Iterator[Reading]:
    """A question that the file answers in `settle` is not open, and so has no reading."""
    if wager.dealer_can_miss and not written[DEALER_MISSES]:
        question = "The player stays and the dealer does not qualify?"
        yield Reading("dealer_misses", question, f"If the dealer does not qualify, {_each_bet(wager, DEALER_MISSES)}")
    ties_push = all(bet.settlement.tie == PUSHES for bet in _staked(wager))
    yield Reading("ties", "How are ties broken?", EQUAL_HANDS_PUSH if ties_push else TIES_ARE_BROKEN)
    lines = [line for lines in written.values() for line in lines]
    names_the_paytable = any(isinstance(line, TableLine) and line.role == PAYTABLE for line in lines)
    if not written[WIN] and not names_the_paytable:
        answer = f"If the player has the better hand, {_each_bet(wager, WIN)}"
        yield Reading("paid_by_hand", "What does the better hand win?", answer)


def _staked(wager: Wager) -> list[Bet]:
    return [bet for bet in wager.bets if not bet.is_bonus]


def _paid_by_the_paytable(wager: Wager) -> bool:
    return any(PAYTABLE in bet.settlement.roles for bet in wager.bets)


def _each_bet(wager: Wager, ending: str) -> str:
    """Ends a sentence, with a clause for each set of bets that one ending treats alike."""
    bets_by_words: dict[str, list[Bet]] = {}
    for bet in _staked(wager):
        due = getattr(bet.settlement, ending)
        words = "goes to the better hand" if due is None else due_in_words(wager, bet, due)
        bets_by_words.setdefault(words, []).append(bet)
    clauses = [f"{subject_for(wager, bets)} {words}" for words, bets in bets_by_words.items()]
    return ", and ".join(clause[0].lower() + clause[1:] for clause in clauses) + "."
