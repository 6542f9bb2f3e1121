"""What a choice of cards does to a round: the hand after a draw, and the result of two Pai Gow hands against two."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from feltmath.model.conditions import LOSE, SHOWDOWNS, TIE, WIN, Showdown
from feltmath.model.deal import Pile
from feltmath.model.game import Wager
from feltmath.model.moves import CHOSEN, Split
from feltmath.model.rankings import Ranking
from feltmath.recount.deck import Hands, single_cards, sizes_of
from feltmath.recount.house_way import SetHands, Strengths, every_setting, set_by_the_house_way
from feltmath.recount.rankings import DIGIT_BITS, FACE_BITS, plain_ranking, written

Cards = Mapping[Pile, Hands]
Flags = NDArray[np.bool_]


def every_subset(hands: Hands, cards: int) -> list[Hands]:
    """Lists each hand's subsets. The nth has the cards whose places are the bits of n."""
    subsets = [np.zeros_like(hands)]
    for card in single_cards(hands, cards):
        subsets += [subset | card for subset in subsets]
    return subsets


def every_choice(wager: Wager, hands: Hands) -> tuple[Hands, Flags]:
    """Gives the cards that can be chosen, by [hand, choice], and says which choices the rules allow."""
    if isinstance(wager.move, Split):
        settings = every_setting(wager.hand.ranking, hands)
        return settings.cards_in_front, ~settings.is_foul
    holds = np.column_stack(every_subset(hands, wager.hand.cards))
    return holds, np.ones(holds.shape, bool)


def with_a_plain_choice(main: Wager | None, cards: Cards) -> Cards:
    """Adds a choice that takes no solving, if the game has one: to hold every card, or to follow the house way."""
    if main is None or main.move is None:
        return cards
    hands = cards[main.hand.piles[0]]
    if isinstance(main.move, Split):
        return {**cards, CHOSEN: set_by_the_house_way(main.hand.ranking, main.move.house_way, hands).cards_in_front}
    return {**cards, CHOSEN: hands}


def is_drawn(wager: Wager, chosen: Hands) -> dict[Pile, Flags]:
    """Says in which rounds each card of the stub is drawn."""
    discards = wager.hand.cards - sizes_of(chosen).astype(np.int64)
    return {pile: place < discards for place, pile in enumerate(wager.stub)}


def after_any_draw(wager: Wager, cards: Cards) -> Cards:
    """Gives the cards with the final hand in place of the one that was dealt."""
    if not wager.stub:
        return cards
    final = cards[CHOSEN]
    for pile, drawn in is_drawn(wager, cards[CHOSEN]).items():
        final = final | cards[pile] * drawn
    return {**cards, wager.hand.piles[0]: final}


def returns_the_bet(ranking: Ranking, move: Split, backs: Strengths) -> Flags:
    """Says which of the dealer's back hands push every bet."""
    if not (phrase := move.pushes_with):
        return np.zeros(backs.shape, bool)
    category = plain_ranking(ranking).number(phrase.hands.category) << FACE_BITS
    any_faces_after = (1 << FACE_BITS - DIGIT_BITS * len(phrase.highest)) - 1
    return (backs >= category | written(phrase.lowest)) & (
        backs <= category | written(phrase.highest) | any_faces_after
    )


def both_sides(wager: Wager, move: Split, cards: Cards) -> tuple[SetHands, SetHands]:
    """Gives the player's hands as they were set, and the dealer's by the house way."""
    assert wager.dealer
    ranking = wager.hand.ranking
    player = SetHands.of(ranking, cards[wager.hand.piles[0]], cards[CHOSEN])
    return player, set_by_the_house_way(ranking, move.house_way, cards[wager.dealer.piles[0]])


def split_showdowns(wager: Wager, move: Split, cards: Cards) -> NDArray[np.uint8]:
    """Gives each round's index in SHOWDOWNS. A dealer whose hand returns the bet is one who does not qualify."""
    player, dealer = both_sides(wager, move, cards)
    hands_won = (player.backs > dealer.backs).astype(np.intp) + (player.fronts > dealer.fronts)
    by_hands_won = [[SHOWDOWNS.index(Showdown(not pushes, each)) for each in (LOSE, TIE, WIN)] for pushes in (0, 1)]
    pushes = returns_the_bet(wager.hand.ranking, move, dealer.backs).astype(np.intp)
    return np.asarray(np.array(by_hands_won, np.uint8)[pushes, hands_won])
