"""Lets the recount's tests name their rankings and write their cards like "Th"."""

from plain import DECK

from feltmath.model.conditions import LOSE, TIE, WIN, Showdown
from feltmath.model.rankings import RANKINGS
from feltmath.recount.classifier import PhraseClassifier
from feltmath.recount.deck import bits_of
from feltmath.recount.showdown import deal_out


def numbers_of(cards):
    return [DECK.index(card) for card in cards]


def hand_bits(cards):
    return bits_of(frozenset(numbers_of(cards)))


def classifier_of(ranking, cards, ace_low, tables):
    return PhraseClassifier(RANKINGS[ranking], cards, ace_low, tables)


def dealt_out(ranking, hand, shown, qualifier):
    """Counts the dealer's hands that do not qualify, and those that the player beats, ties and loses to."""
    deals = deal_out(RANKINGS[ranking], numbers_of(hand), numbers_of(shown), qualifier)
    not_qualified = sum(count for showdown, count in deals.items() if not showdown.dealer_qualifies)
    return not_qualified, *(deals[Showdown(True, result)] for result in (WIN, TIE, LOSE))
