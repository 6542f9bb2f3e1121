"""The quick audit of a player who has several hands: a few holes, each with every board."""

from fractions import Fraction
from random import Random

from feltmath.counting.arrays import cards_in, from_packed
from feltmath.model.cards import card_name
from feltmath.recount.deck import every_hand
from feltmath.recount.main_wager import EVERY_REAL_BOARD, RecountOfLines
from feltmath.recount.paying import PlainPayer
from feltmath.returns.tables import ReturnTable
from feltmath.solve.solution import Solution
from feltmath.tools.audit.findings import AuditFinding, compare
from feltmath.tools.recounted_rounds import round_of
from feltmath.workers import Workers

HOLES = 12


def deal_out_holes(
    solution: Solution, table: ReturnTable, payer: PlainPayer, seed: int, workers: Workers
) -> AuditFinding:
    """Compares the value of each hole under the best play, and pays each of the engine's outcomes again."""
    game, deck = RecountOfLines(payer).game, table.wager.deck
    every_hole = list(every_hand(game.hole.cards, deck))
    holes = Random(int(seed)).sample(every_hole, min(HOLES, len(every_hole)))
    engine: dict[str, Fraction] = {"expected value": table.expected_value}
    won = sum(payer.net(round_of(table, outcome)) * outcome.deals for outcome in table.outcomes)
    recount = {"expected value": Fraction(won, table.total)}
    for hole, played in zip(holes, workers.map(game.play, holes, "Dealing boards"), strict=True):
        seen = {pile: from_packed(cards, deck) for pile, cards in game.first_sights(hole).items()}
        name = f"the value of {' '.join(map(card_name, cards_in(int(seen[game.hole][0]))))}"
        ((rounds, values),) = solution.action_values((), seen)
        engine[name] = Fraction(sum(max(values.in_one(each).values()) for each in range(len(rounds))), len(rounds))
        deals = sum(int(each.sum()) for each in played.values())
        recount[name] = Fraction(int(game.values(played)[0]), game.scale * deals)
    return compare(table, f"{len(holes)} seeded holes, and the pays", EVERY_REAL_BOARD, engine, recount)
