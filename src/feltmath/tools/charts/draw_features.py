"""What a chart can say about a hand that is still being dealt."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from feltmath.counting.arrays import Hands
from feltmath.model.cards import ACE, SUITS, face_name
from feltmath.model.deal import View
from feltmath.model.phrases import HandRange, whole_category
from feltmath.model.rankings import strength_from
from feltmath.model.schedules import Rows, ranges_of
from feltmath.solve.features import cards_among, straights_open, suit_lengths, wild_cards_in, without_wild_cards
from feltmath.tools.charts.charts import Feature

CARDS_IN_THE_EXAMPLE = 5  # of a straight


def ranges_so_far(view: View, pay_rows: Rows) -> list[HandRange]:
    """Lists the ranges that the rows tell apart, weakest first. A part of a hand can be weaker than any whole one."""
    bottom = whole_category(view.ranking, view.ranking.categories[0].name)
    ranges = ranges_of(view.ranking, view.cards, [pay_rows])
    return [bottom._replace(name="anything weaker"), *ranges] if ranges[0].weakest > bottom.weakest else ranges


def range_name(hands: HandRange) -> str:
    return "no pair" if hands.name == "high card" else hands.name


def draw_features(view: View, street: int, hands: Hands, pay_rows: Rows) -> Iterator[Feature]:
    seen = view.cards_seen(street)
    to_come = view.cards - seen
    wilds = wild_cards_in(hands, view.deck)
    if view.deck.wilds:
        yield Feature("Wild", wilds, "how many of the cards are wild")
    ordinary = without_wild_cards(hands, view.deck)
    lengths = suit_lengths(ordinary) + wilds[:, np.newaxis]
    longest = lengths.max(axis=1)
    for number, suit in enumerate(SUITS):
        if any(phrase.suit == suit for phrase in pay_rows.phrases):
            yield Feature(suit.capitalize(), lengths[:, number], f"how many of the cards are {suit}")
    if view.ranking.by_length:
        yield Feature("Longest suit", longest, "the cards in the longest suit")
        yield Feature("Second suit", np.sort(lengths)[:, -2], "the cards in the second-longest suit")
        return
    needed = view.ranking.cards[0] - to_come  # of one suit, for a flush to be possible
    draws = np.where(longest >= needed, longest, 0)
    if needed == seen:
        yield Feature("Suited", draws, "whether all the cards are of one suit", {0: "no", seen: "yes"})
    else:
        yield Feature("Flush draw", draws, "the cards in the longest suit, or 0 if no flush can come")
    straights = straights_open(hands, view, to_come)
    meaning = "how many different straights can still be made"
    if view.ranking.cards[0] == CARDS_IN_THE_EXAMPLE:
        meaning += ": 2 with 5-6-7-8, and 1 with 5-6-7-9"
    yield Feature("Straights", straights, meaning)
    tiers = _tiers(view, pay_rows)
    titles = []
    for low, high in pairwise([*tiers, ACE + 1]):
        title = f"{face_name(low)} to {face_name(high - 1)}" if high > low + 1 else f"{face_name(low)}s"
        titles.append(title)
        yield Feature(title, cards_among(ordinary, range(low, high)), "how many of the cards have these ranks")
    if len(tiers) > 1:
        points = np.sum([cards_among(ordinary, range(low, ACE + 1)) for low in tiers], axis=0)
        worth = ", ".join(f"{each} for each card from {title}" for each, title in enumerate(titles, 1))
        yield Feature("Points", points, f"add {worth}")


def _tiers(view: View, pay_rows: Rows) -> list[int]:
    """Gives the faces at which a pair starts to be paid differently."""
    if not view.ranking.has("pair"):
        return []
    pair = view.ranking.number("pair")
    faces = range(2, ACE + 1)
    starts = [hands.weakest for hands in ranges_so_far(view, pay_rows)]
    range_of_pair = np.searchsorted(starts, [strength_from(pair, (face, face)) for face in faces], "right")
    return [faces[index + 1] for index in np.flatnonzero(np.diff(range_of_pair)).tolist()]
