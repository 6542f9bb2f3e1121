"""What one check of the audit compared, and what it left out."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from feltmath.model.amounts import spell
from feltmath.model.conditions import WIN
from feltmath.model.game import Wager
from feltmath.model.moves import Split
from feltmath.model.schedules import PAYTABLE
from feltmath.recount.main_wager import ANY_HAND, Recounted
from feltmath.recount.paying import PlainPayer, Round
from feltmath.recount.rounds import result_word
from feltmath.returns.tables import ReturnTable
from feltmath.tools.recounted_rounds import round_of

MISSED = "dealer does not qualify"
ANY_FINAL_HAND = "any final hand"


@dataclass(frozen=True)
class AuditFinding:
    wager: str
    paytable: str | None
    covers: str
    method: str
    compared: int  # figures
    differences: list[str]
    not_covered: list[str] = field(default_factory=list)


class Approximate(NamedTuple):
    """A figure that the recount finds numerically."""

    value: float
    tolerance: float  # the errors of both methods together

    def __str__(self) -> str:
        return f"{self.value} (to within {self.tolerance:.1g})"


def _agree(engine: object, recount: object) -> bool:
    if isinstance(recount, Approximate):
        return isinstance(engine, float) and abs(engine - recount.value) <= recount.tolerance
    return engine == recount


def compare(
    table: ReturnTable, covers: str, method: str, engine: Mapping[str, object], recount: Mapping[str, object]
) -> AuditFinding:
    """Compares the figures of the same name. One that a side lacks is taken as 0 there."""
    names = list({**engine, **recount})
    differences = [
        f"paytable {table.paytable}, {name}: the engine has {engine.get(name, 0)}, the recount {recount.get(name, 0)}"
        for name in names
        if not _agree(engine.get(name, 0), recount.get(name, 0))
    ]
    return AuditFinding(table.wager.id, table.paytable, covers, method, len(names), differences)


def words_for(category: str, played: Round, net: Fraction) -> str:
    """Names an outcome. The engine's deals and the recount's are matched by these names."""
    parts = [category]
    for rows in played.lines or [played.rows]:
        parts += [f"as {row}" for row in dict.fromkeys(rows.values()) if row != category and (row or played.lines)]
    if played.bets:
        parts.append(f"after bets of {' '.join(map(spell, played.bets))}")
    if showdown := played.showdown:
        if showdown.result:
            parts.append(showdown.result)
        if not showdown.dealer_qualifies:
            parts.append(MISSED)
    if played.folded:
        parts.append("folded")
    return f"{', '.join(parts)}, at net {spell(net)}"


def _opening(table: ReturnTable, payer: PlainPayer, category: str, played: Round) -> str:
    """Says how the label of a round's row must start, going by the rules alone."""
    wager = table.wager
    row = played.rows[PAYTABLE]
    paytable = wager.paytables[table.paytable]
    if played.folded:
        return "fold" if wager.streets else "forfeit by folding"
    if played.showdown is None:
        return (row or "lose") if _labels_name_the_paytables_rows(wager) else ANY_FINAL_HAND
    qualifies, result = played.showdown
    if isinstance(wager.move, Split):
        return result_word(wager, str(result)) if qualifies else wager.move.push_words
    opening = result_word(wager, result) if result and (qualifies or wager.compares_when_missed) else MISSED
    if wager.shares_a_board:
        if not (_labels_name_the_paytables_rows(wager) and payer.is_paid_by_hand(played)):
            return opening
        hand = row if row in paytable.rows.names else "any other hand"
        preposition = "against" if opening == MISSED else "with"
        return f"{opening} {preposition} {hand}"
    splits_a_category = any(
        rows.named or any(phrase.lowest or phrase.highest for phrase in rows.phrases)
        for rows in wager.tables(paytable).values()
    )
    return f"{opening} with {category}" if opening == WIN and not splits_a_category else opening


def _labels_name_the_paytables_rows(wager: Wager) -> bool:
    """That is so unless some other table pays too, or a final hand is paid without the paytable."""
    if wager.lines:
        return False
    roles = {role for bet in wager.bets for role in bet.settlement.roles}
    return roles == {PAYTABLE} and (wager.dealer is not None or all(bet.settlement.roles for bet in wager.bets))


def _longest_opening(label: str, openings: Collection[str]) -> str:
    """Gives the longest opening that the label starts with, in whole words."""
    fitting = [opening for opening in openings if label == opening or label.startswith((f"{opening} ", f"{opening},"))]
    return max(fitting, key=len, default=ANY_FINAL_HAND if ANY_FINAL_HAND in openings else label)


def compare_in_full(table: ReturnTable, payer: PlainPayer, method: str, recounted: Iterable[Recounted]) -> AuditFinding:
    """Compares every outcome; then the printed rows, by their labels and net results; then the measures."""
    recount: Counter[str] = Counter()
    openings: set[str] = set()
    if _labels_name_the_paytables_rows(table.wager):
        openings = {"lose", *table.wager.paytables[table.paytable].values}
    total = 0
    won = squares = staked = Fraction(0)
    for category, played, deals in recounted:
        if not deals:
            continue
        net = payer.net(played)
        opening = _opening(table, payer, category, played)
        openings.add(opening)
        recount[words_for(category, played, net)] += deals
        recount[f"the rows for {opening} at net {spell(net)}"] += deals
        total += deals
        won += net * deals
        squares += net**2 * deals
        staked += sum(payer.staked(bet, played) for bet in table.wager.bets if not bet.is_bonus) * deals
    engine: Counter[str] = Counter()
    for outcome in table.outcomes:
        category = ANY_HAND if table.wager.move else " and ".join(hand.hands.category for hand in outcome.ending.hands)
        engine[words_for(category, round_of(table, outcome), outcome.net)] += outcome.deals
    for row in table.rows:
        engine[f"the rows for {_longest_opening(row.outcome, openings)} at net {spell(row.net)}"] += row.count
    measures = {
        "expected value": table.expected_value,
        "variance": table.variance,
        "average wager": table.average_wager,
    }
    mean = won / total
    recounted_measures = {
        "expected value": mean,
        "variance": squares / total - mean**2,
        "average wager": staked / total,
    }
    covers = "every row, the strategy and the return" if table.wager.streets else "every row, and the return"
    # A Counter's unary plus drops the names that have no deals.
    return compare(table, covers, method, {**+engine, **measures}, {**+recount, **recounted_measures})
