"""Finds schedules that are valid, but that nobody is likely to mean: a stronger hand gets less than a weaker."""

from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from functools import partial
from itertools import groupby
from math import inf
from typing import NamedTuple, TypeVar

from feltmath.model.amounts import spell
from feltmath.model.bets import LOSES, Award, Prize
from feltmath.model.cards import SUITS
from feltmath.model.deal import View
from feltmath.model.game import Wager
from feltmath.model.layouts import ANTE_BONUS
from feltmath.model.phrases import HandRange
from feltmath.model.schedules import PAYTABLE, HandClass, Schedule, ranges_of

Value = TypeVar("Value")


class Worth(NamedTuple):
    """The range of what a hand can get from a schedule, and how a warning words it."""

    least: Fraction
    most: Fraction | float  # a meter's award has no upper limit
    words: str


NO_BONUS = Worth(Fraction(0), Fraction(0), "nothing")


def stronger_hands_that_get_less(wager: Wager, paytable: str, dealt: Collection[HandClass]) -> list[str]:
    """Gives a warning for each such case in a paytable, and in the wager's other schedules.

    `dealt` has the classes that occur. Hands that can be paid as one of the wager's own are passed over.
    """

    def to_pass_over(role: str, schedule: Schedule[object]) -> set[HandRange]:
        own_hands = dict(schedule.rows.named)
        passed_over = {hand.hands for hand in dealt if own_hands and hand.row(role) in own_hands}
        if wager.deck.wild and dealt:  # wild deuces never make five deuces
            ranges = ranges_of(wager.hand.ranking, wager.hand.cards, [schedule.rows])
            passed_over |= {each for each in ranges if not any(each.holds(hand.hands) for hand in dealt)}
        return passed_over

    def worth_of(award: Award, role: str) -> Worth:
        words = "a loss" if award == LOSES else wager.award_in_words(award, role)
        if isinstance(award, Prize):
            return Worth(award.floor, inf if award.meter else award.floor, words)
        odds = wager.as_odds(award, role)
        return Worth(odds, odds, words)

    def pay_of(pay: Award | None) -> Worth:
        return worth_of(pay if pay else wager.without_a_row(PAYTABLE), PAYTABLE)

    def bonus_of(role: str, pay: Award | None) -> Worth:
        if not pay and role == ANTE_BONUS:
            return NO_BONUS
        return worth_of(pay if pay else wager.without_a_row(role), role)

    def limit_of(limit: Fraction | None) -> Worth:
        assert limit  # a schedule of limits covers every hand
        return Worth(limit, limit, f"{spell(limit)}x")

    pays = wager.paytables[paytable]
    found = list(_falls("this paytable", wager.hand, pays, pay_of, to_pass_over(PAYTABLE, pays)))
    for role, bonuses in wager.bonuses.items():
        found += _falls(role, wager.hand, bonuses, partial(bonus_of, role), to_pass_over(role, bonuses))
    for role, limits in wager.limits.items():
        found += _falls(role, wager.hand, limits, limit_of, to_pass_over(role, limits))
    return found


def _falls(
    where: str,
    hand: View,
    schedule: Schedule[Value],
    worth_of: Callable[[Value | None], Worth],
    passed_over: Collection[HandRange],
) -> Iterator[str]:
    """Goes up through the hands, and warns of each that surely gets less than the best paid of those below it."""
    lowest = hand.ranking.categories[0].name
    is_a_bet_on_a_weak_hand = not schedule.rows.has_default and all(
        phrase.hands.category == lowest and phrase.highest + phrase.lowest and not phrase.or_better
        for phrase in schedule.rows.phrases
    )
    if not schedule.rows.phrases or is_a_bet_on_a_weak_hand:
        return
    by_suit = any(phrase.suit for phrase in schedule.rows.phrases)
    falls: list[tuple[str, str]] = []
    best: Worth | None = None
    best_hand = ""
    for hands in ranges_of(hand.ranking, hand.cards, [schedule.rows]):
        suits = SUITS if by_suit and hand.ranking.category(hands.category).suited else [None]
        rows = [schedule.rows.sure_row(hands, suit) for suit in suits]
        worth = min(worth_of(schedule.values[row] if row else None) for row in rows)
        if best and worth.most < best.least and not any(map(hands.holds, passed_over)):
            falls.append((f"{hands.name} gets {worth.words}", f"{best_hand} gets {best.words}"))
        elif not best or worth.least > best.least:
            best_hand, best = hands.name, worth
    for weaker, alike in groupby(falls, key=lambda fall: fall[1]):
        stronger = ", ".join(text for text, _ in alike)
        yield f"A stronger hand gets less than a weaker one in {where}: {weaker}, but {stronger}."
