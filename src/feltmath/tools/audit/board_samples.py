"""The quick checks of a game on a shared board, which is too large to recount in a moment."""

from collections import Counter
from random import Random

from feltmath.counting.arrays import cards_in
from feltmath.counting.counters import counter_for
from feltmath.model.cards import card_name
from feltmath.model.conditions import LOSE, WIN, Showdown
from feltmath.model.deal import deals_of
from feltmath.recount.board_showdowns import deal_out_board
from feltmath.recount.paying import PlainPayer
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.row_finders import RankedRowFinder, qualifier_of
from feltmath.returns.tables import ReturnTable
from feltmath.tools.audit.findings import AuditFinding, compare
from feltmath.tools.recounted_rounds import round_of
from feltmath.workers import Workers

SIGNS: dict[str | None, int] = {WIN: 1, LOSE: -1}


def _names(cards: tuple[int, ...]) -> str:
    return " ".join(map(card_name, cards))


def deal_out_boards(table: ReturnTable, seed: int, workers: Workers) -> AuditFinding:
    """Deals out some seeded hands, which are taken from the very counts that the tables are made from."""
    wager = table.wager
    counter = counter_for(wager, tuple(wager.tables(wager.paytables[table.paytable]).items()), workers)
    hands = list(counter.sample_of_hands(Random(int(seed))))
    if not hands:
        raise CannotRecount("its counter offers no hands to deal out")
    differences = []
    for hand in hands:
        hole, board, shown = map(cards_in, (hand.hole, hand.board, hand.upcards))
        recount = deal_out_board(wager.hand.ranking, hole, board, qualifier_of(wager), shown)
        engine = {Showdown(each.dealer_qualifies, each.versus): deals for each, deals in hand.deals.items() if deals}
        if recount != engine:
            cards = f"{_names(hole)} on {_names(board)}"
            if shown:
                cards += f" against {_names(shown)}"
            differences.append(f"{cards}: dealing out gives {recount}; the engine differs")
    return AuditFinding(
        wager.id, None, f"{len(hands)} seeded hands", "every dealer hand dealt out", len(hands), differences
    )


def balance_boards(table: ReturnTable, payer: PlainPayer, workers: Workers) -> AuditFinding:
    """However they are played, the deals hold every hand equally often, and as many wins as losses."""
    wager = table.wager
    total = deals_of(wager.piles, wager.deck)
    engine: Counter[str] = Counter()
    for outcome in table.outcomes:
        engine[f"deals with a final {outcome.ending.hand.hands.category}"] += outcome.deals
        engine["better hands less worse ones"] += SIGNS.get(outcome.ending.versus, 0) * outcome.deals
    recount: Counter[str] = Counter()
    for hand_rows, chance in RankedRowFinder(wager.hand, {}).chances(workers):
        recount[f"deals with a final {hand_rows.category}"] += int(chance * total)
    recounted_value = sum(payer.net(round_of(table, each)) * each.deals for each in table.outcomes) / total
    return compare(
        table,
        "the totals and the pays",
        "final hands counted again; player and dealer swapped; each outcome paid again",
        {**engine, "expected value": table.expected_value},
        {**recount, "expected value": recounted_value},
    )
