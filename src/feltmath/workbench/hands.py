"""The jobs of the Try a hand page."""

from feltmath.model.amounts import spell
from feltmath.model.cards import card_name
from feltmath.model.deal import BOARD, DEALER
from feltmath.model.game import Game
from feltmath.tools.hand.public import hand as value_a_hand
from feltmath.workbench.designing import as_html
from feltmath.workbench.drafts import draft_of
from feltmath.workbench.running import Answer, Run


def table(run: Run) -> Answer:
    """Says what can be laid out: the deck, the places for cards, and the bets that a round can have passed."""
    game = draft_of(run).game()
    streets = game.main.streets if game.main and len(game.main.streets) > 1 else ()
    return {
        "deck": list(map(card_name, game.deck.cards)),
        "places": [place for place in _places(game) if place["cards"]],
        "streets": [
            {
                "name": street.name,
                "actions": [[spell(each.size), each.name] for each in street.actions if not each.folds],
            }
            for street in streets
        ],
    }


def _places(game: Game) -> list[Answer]:
    in_play = {pile for wager in game.wagers.values() for pile in wager.piles.difference(wager.stub)}
    for_side_bets = {pile for wager in game.wagers.values() if not wager.streets for pile in wager.piles}
    shown = sum(pile.cards for pile in in_play if pile.is_an_upcard)
    hidden = sum(pile.cards for pile in for_side_bets if pile.holder == DEALER and not pile.is_an_upcard)
    board = [pile for pile in in_play if pile.holder == BOARD]
    seen_first = sum(pile.cards for pile in board if game.main and pile.is_seen(0))
    return [
        {"id": "cards", "title": "Player", "cards": game.cards, "needed": game.cards},
        {"id": "upcard", "title": "Dealer shows", "cards": shown, "needed": shown},
        {"id": "board", "title": "Board so far", "cards": sum(pile.cards for pile in board), "needed": seen_first},
        {"id": "dealer", "title": "Dealer's hidden cards, for side bets", "cards": hidden, "needed": 0},
    ]


def hand(run: Run) -> Answer:
    game = draft_of(run).game()
    cards, upcard, board, hidden, bets = (
        run.get(name, str, "") for name in ("cards", "upcard", "board", "dealer", "bets")
    )
    dealer = f"{upcard} {hidden}" if hidden else ""
    with run.counting():
        document = value_a_hand(game, cards, upcard=upcard, board=board, bets=bets, dealer=dealer).document()
    return as_html(document.blocks)
