"""The report on one hand."""

from collections.abc import Iterator
from fractions import Fraction

from feltmath.model.amounts import in_a_list, rounded
from feltmath.model.cards import card_name
from feltmath.model.conditions import LOSE, NO_QUALIFY, RESULTS, TIE, WIN
from feltmath.model.deal import DEALER
from feltmath.model.game import Wager
from feltmath.model.house_ways import BEST
from feltmath.model.strategies import OPTIMAL
from feltmath.reports.document import Block, Cell, Document, Heading, Table, Text
from feltmath.reports.figures import amount, decimal, whole
from feltmath.returns.record import Record
from feltmath.tools.hand import OneHand, Standing
from feltmath.tools.hand.choices import CardChoice

AGAINST_THE_DEALER = {NO_QUALIFY: "dealer does not qualify", WIN: "player wins", TIE: "tie", LOSE: "player loses"}
AGAINST_THE_DEALER |= {
    f"{NO_QUALIFY} {result}": f"{AGAINST_THE_DEALER[result]}, dealer does not qualify" for result in RESULTS
}


def hand_document(study: OneHand) -> Document:
    blocks = list(_standing_blocks(study, study.standing)) if study.standing else []
    if study.side_bets:
        rows: list[list[Cell]] = []
        for wager, table, outcome in study.side_bets:
            if outcome:
                rows.append([wager.id, table, outcome.placing.label, amount(outcome.net)])
            elif any(pile.holder == DEALER for pile in wager.piles):
                rows.append([wager.id, table, "rests on the dealer's cards", ""])
            else:
                rows.append([wager.id, table, "rests on cards still to come", ""])
        blocks += [Heading("Side bets"), Table(["Wager", "Paytable", "Outcome", "Net pay"], rows)]
        has_meters = any(wager.jackpot for wager, _, _ in study.side_bets)
        meters = " Each meter stands at its seed, or at the level that was given." if has_meters else ""
        blocks.append(Text(f"Per unit wagered.{meters}", "note"))
    title = f"{study.game}: {_names(study.cards)}"
    if study.upcard:
        title += f" against {_names(study.upcard)}"
    if study.board:
        title += f" on {_names(study.board)}"
    if study.not_counted:
        note = f"The whole return of {in_a_list(study.not_counted)} is not counted here; for its warnings, run analyze."
        blocks.append(Text(note, "note"))
    return Document(title, blocks).with_warnings(study.warnings)


def _names(cards: tuple[int, ...]) -> str:
    return " ".join(map(card_name, cards))


def _standing_blocks(study: OneHand, standing: Standing) -> Iterator[Block]:
    wager = standing.wager
    names = [f"{line.name} hand" for line in wager.lines] or ["hand"]
    sentences = [f"The {name} is {hand}." for name, hand in zip(names, standing.hands, strict=True)]
    if study.history:
        made = zip(wager.streets, study.history, strict=False)
        sentences.append(f"So far: {'; '.join(f'{street.name}, {action.name}' for street, action in made)}.")
    if standing.card_choices:
        best = standing.card_choices[0]
        sentences.append(f"Best play: {choice_in_words(standing.wager, best)}.")
    elif standing.street and standing.best and standing.chosen:
        where = f" for the {standing.street.name}" if len(wager.streets) > 1 else ""
        sentences.append(f"Best action{where}: {standing.best.name}.")
        if study.strategy != OPTIMAL:
            sentences.append(f"Strategy {study.strategy}: {standing.chosen.name}.")
    else:
        value = f"{rounded(standing.value, 6)} (exactly {standing.value})"
        sentences.append(f"The bets are all made, and the round is worth {value}, in {wager.unit}s.")
    yield Text(" ".join(sentences))
    total = sum(standing.endings.values())
    titles = AGAINST_THE_DEALER if wager.dealer else {}
    if wager.move and wager.dealer:
        titles = titles | {TIE: "push"}
    if any(name.startswith(f"{NO_QUALIFY} ") for name in standing.endings):
        titles = titles | {result: f"{titles[result]}, dealer qualifies" for result in RESULTS}
    endings: list[list[Cell]] = [
        [titles.get(name, name), whole(count), decimal(Fraction(count, total), 6)]
        for name, count in [*standing.endings.items(), ("Total", total)]
        if count or name != NO_QUALIFY
    ]
    is_whole = len(study.cards) + len(study.board) == wager.hand.cards
    counted = "Dealer hands" if wager.dealer and is_whole else "Deals"
    yield Table(["Outcome", counted, "Probability"], endings, has_total=True)
    if standing.card_choices:
        yield from _choice_blocks(standing)
    if standing.values:
        values: list[list[Cell]] = [
            [action.name, decimal(value, 6), str(value), "best" if action == standing.best else ""]
            for action, value in standing.values.items()
        ]
        yield Heading(f"Value of each action, in {wager.unit}s, under paytable {standing.paytable}")
        yield Table(["Action", "Value", "Exactly", ""], values)
        if len(wager.streets) > 1:
            yield Text("A value is the net result of the whole round, with optimal play from here on.", "note")


def choice_in_words(wager: Wager, choice: CardChoice) -> str:
    if wager.dealer:
        return f"set {_names(choice.cards)} in front"
    return f"hold {_names(choice.cards)}" if choice.cards else "discard every card"


def _choice_blocks(standing: Standing) -> Iterator[Block]:
    wager, rows = standing.wager, []
    for choice in standing.card_choices:
        cells: list[Cell] = [_names(choice.cards) or "none"]
        if choice.back:
            by_result = {ending.versus: deals for ending, deals in choice.endings.items()}
            cells += [str(choice.back), *(whole(by_result[result]) for result in RESULTS), decimal(choice.value, 6)]
        else:
            cells += [decimal(choice.value, 6), str(choice.value)]
        rows.append([*cells, ", ".join(choice.taken_by)])
    yield Heading(f"Value of each {'setting' if wager.dealer else 'hold'}, under paytable {standing.paytable}")
    if wager.dealer:
        yield Table(["Front", "Back", "Wins", "Pushes", "Losses", "Value", ""], rows)
        yield Text("A setting is left out if it is foul, or if another is as good both ways.", "note")
    else:
        yield Table(["Hold", "Value", "Exactly", ""], rows)
        yield Text("A value is the net result on a wager of 1. Add 1 for what the hold returns.", "note")


def hand_record(study: OneHand) -> Record:
    record: Record = {
        "game": study.game,
        "cards": [card_name(card) for card in study.cards],
        "upcard": _names(study.upcard) if study.upcard else None,
        "board": [card_name(card) for card in study.board],
        "bets": [str(action.size) for action in study.history],
    }
    if standing := study.standing:
        endings_key = "dealer" if standing.wager.dealer else "outcomes"
        record |= {
            "category": standing.hands[0].category,
            "ranks": standing.hands[0].ranks,
            "paytable": standing.paytable,
            "street": standing.street.name if standing.street else None,
            "best": standing.best.name if standing.best else None,
            "chosen": standing.chosen.name if standing.chosen else None,
            "value": str(standing.value),
            endings_key: {name: str(count) for name, count in standing.endings.items()},
            "actions": {action.name: str(value) for action, value in standing.values.items()},
        }
        if move := standing.wager.move:
            record["best"] = choice_in_words(standing.wager, standing.card_choices[0])
            asked_for = BEST if study.strategy == OPTIMAL else study.strategy
            (chosen,) = (each for each in standing.card_choices if asked_for in each.taken_by)
            record["chosen"] = choice_in_words(standing.wager, chosen)
            record["choices"] = [
                {
                    move.chosen_name: list(map(card_name, each.cards)),
                    "value": str(each.value),
                    "taken_by": each.taken_by,
                }
                for each in standing.card_choices
            ]
        if lines := standing.wager.lines:
            record["lines"] = {
                line.name: {"category": hand.category, "ranks": hand.ranks}
                for line, hand in zip(lines, standing.hands, strict=True)
            }
    side_bets = [
        {
            "wager": wager.id,
            "paytable": table,
            "outcome": paid.placing.label if paid else None,
            "net": str(paid.net) if paid else None,
        }
        for wager, table, paid in study.side_bets
    ]
    return record | {"side_bets": side_bets, "warnings": study.warnings, "not_counted": study.not_counted}
