"""The report on one hand."""

from fractions import Fraction

from feltmath.reports.document import Block, Cell, Document, Heading, Table, Text
from feltmath.reports.figures import amount, decimal, whole
from feltmath.rules.cards import card_name
from feltmath.rules.strategies import OPTIMAL
from feltmath.wagers.actions import RESULTS
from feltmath.wagers.one_hand import OneHand
from feltmath.wagers.record import Record

DEALER_OUTCOMES = ("dealer does not qualify", "player wins", "tie", "player loses")


def hand_document(study: OneHand) -> Document:
    blocks: list[Block] = []
    if decision := study.decision:
        total, strategy = sum(decision.dealer), study.pricer.options.strategy_name
        text = f"The hand is {decision.hand}. Best action: {decision.best.name}."
        blocks.append(Text(text if strategy == OPTIMAL else f"{text} Strategy {strategy}: {decision.chosen.name}."))
        outcomes: list[list[Cell]] = [
            [name, whole(count), decimal(Fraction(count, total), 6)]
            for name, count in zip((*DEALER_OUTCOMES, "Total"), (*decision.dealer, total), strict=True)
        ]
        values: list[list[Cell]] = [
            [action.name, decimal(value, 6), str(value), "best" * (action == decision.best)]
            for action, value in decision.values.items()
        ]
        blocks += [
            Table(["Outcome", "Dealer hands", "Probability"], outcomes, has_total=True),
            Heading(f"Value of each action, in antes, under paytable {decision.paytable}"),
            Table(["Action", "Value", "Exactly", ""], values),
        ]
    if study.side_bets:
        rows: list[list[Cell]] = [
            [wager.id, table, row.outcome if row else "rests on the dealer's cards", amount(row.net) if row else ""]
            for wager, table, row in study.side_bets
        ]
        blocks += [Heading("Side bets"), Table(["Wager", "Paytable", "Outcome", "Net pay"], rows)]
        blocks.append(Text("Per unit wagered. A meter stands at its seed unless --meter gives its level.", "note"))
    cards = " ".join(map(card_name, study.cards)) + "".join(f" against {card_name(card)}" for card in study.upcard)
    return Document(f"{study.pricer.game.name}: {cards}", blocks)


def hand_record(study: OneHand) -> Record:
    record: Record = {
        "game": study.pricer.game.name,
        "cards": [card_name(card) for card in study.cards],
        "upcard": next(map(card_name, study.upcard), None),
    }
    if decision := study.decision:
        record |= {
            "category": decision.hand.category,
            "ranks": decision.hand.ranks,
            "paytable": decision.paytable,
            "best": decision.best.name,
            "chosen": decision.chosen.name,
            "dealer": dict(zip(RESULTS, map(str, decision.dealer), strict=True)),
            "actions": {action.name: str(value) for action, value in decision.values.items()},
        }
    side_bets = [
        {"wager": wager.id, "paytable": table, "outcome": row and row.outcome, "net": row and str(row.net)}
        for wager, table, row in study.side_bets
    ]
    return record | {"side_bets": side_bets}
