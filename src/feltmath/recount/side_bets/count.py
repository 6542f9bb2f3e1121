"""Chooses how to recount a side bet that names hands of its own."""

from contextlib import suppress

from feltmath.recount.refusal import CannotRecount
from feltmath.recount.shoes import shoe_hands
from feltmath.recount.side_bets import board_bet, both_hands, card_by_card, every_deal, hand_against_hand
from feltmath.recount.side_bets.evaluator import ClauseCounts, ClauseEvaluator
from feltmath.workers import Workers

MAX_CLAUSES = 50  # each has a bit in a 64-bit number


def count_side_bet(evaluator: ClauseEvaluator, workers: Workers) -> ClauseCounts:
    """Gives counts that are in proportion to the deals.

    Evaluating every deal assumes least, so it is chosen if it is quick.
    """
    bet = evaluator.bet
    if len(bet.clauses) > MAX_CLAUSES:
        raise CannotRecount(f"the recount takes up to {MAX_CLAUSES} tests, not {len(bet.clauses)}")
    if bet.deck.is_a_shoe:
        (pile,) = bet.piles
        hands, ordered_deals = shoe_hands(bet.deck, pile.cards)
        return evaluator.count([hands], ordered_deals.tolist())
    if not bet.pile_groups():
        return card_by_card.count(evaluator)
    if not every_deal.is_quick(bet):
        if ranking := both_hands.showdown_ranking(bet):
            return both_hands.count(evaluator, ranking, workers)
        if seating := board_bet.seating_of(bet):
            return board_bet.count(evaluator, seating, workers)
        if card_by_card.can_count(bet):
            # A great many conditions on a few cards are too much for this method, but not for the last.
            with suppress(CannotRecount):
                return card_by_card.count(evaluator)
        if hand_against_hand.can_count(bet):
            return hand_against_hand.count(evaluator, workers)
    return every_deal.count(evaluator, workers)
