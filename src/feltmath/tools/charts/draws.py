"""A chart for each street of a hand that is still being dealt, in the terms that players use.

Hands are sorted by what they have made, then by their suits, and then by as few splits on the other features as it
takes for all the hands in a row to be played alike. No two rows overlap, so their order does not matter.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, cards_in
from feltmath.model.bets import Action, staked_in
from feltmath.model.cards import ACE, RANK_NAMES, SUITS, face_name
from feltmath.model.phrases import HandRange, whole_category
from feltmath.model.rankings import strength_from
from feltmath.model.schedules import ranges_of
from feltmath.solve.features import cards_among, straights_open, suit_lengths, wild_cards_in, without_wild_cards
from feltmath.solve.solution import Solution, SolvedSituations
from feltmath.tools.charts.charts import ChartRow, Feature, StreetChart, column_titles, narrowed

CARDS_IN_THE_EXAMPLE = 5  # of a straight
MAX_RANKS_NAMED = 12  # sets of ranks that one row may name as its exceptions
MAX_SITUATIONS_SEARCHED = 100 * MAX_RANKS_NAMED  # for such exceptions


def street_charts(optimal: Solution, staying_in: Solution) -> list[StreetChart]:
    """Charts each street. The weights are those of a player who stays in, and so meets every hand dealt."""
    weights = {len(each.history): each.weights for each in staying_in.situations()}
    by_street = groupby(optimal.situations(), key=lambda each: len(each.history))
    return [_ChartBuilder(optimal, list(points), weights[street]).chart() for street, points in by_street]


class _ChartBuilder:
    """Builds one street's chart from its decision points, each of which has all of that street's situations."""

    def __init__(self, optimal: Solution, points: list[SolvedSituations], weights: Counts) -> None:
        self.wager, self.weights = optimal.wager, weights
        self.street = len(points[0].history)
        self.situations, self.actions = points[0].seen, points[0].decision.actions
        assert self.situations.hands is not None
        self.hands: Hands = self.situations.hands
        alike: dict[bytes, list[SolvedSituations]] = {}
        for point in sorted(points, key=lambda each: staked_in(each.history)):
            alike.setdefault(point.decision.choices.tobytes(), []).append(point)
        self.columns = [[point.history for point in column] for column in alike.values()]
        # A play is what is done in every column.
        choices = np.stack([column[0].decision.choices for column in alike.values()], axis=1)
        self.plays, self.play_of = np.unique(choices, axis=0, return_inverse=True)
        self.play_of = self.play_of.ravel()
        self.pay_rows = optimal.payer.paytable.rows
        view = self.wager.hand
        bottom = whole_category(view.ranking, view.ranking.categories[0].name)
        self.ranges = ranges_of(view.ranking, view.cards, [self.pay_rows])
        if self.ranges[0].weakest > bottom.weakest:  # a part of a hand can be weaker than any whole one
            self.ranges.insert(0, bottom._replace(name="anything weaker"))
        self.features = list(self._features())

    def chart(self) -> StreetChart:
        made = np.searchsorted([hands.weakest for hands in self.ranges], self.situations.strengths, side="right") - 1
        rows: list[ChartRow] = []
        for index in np.unique(made).tolist():
            own = [replace(row, hands=(_range_name(self.ranges[index]),)) for row in self._rows(made == index)]
            if rows and len(own) == 1 and _can_merge(rows[-1], own[0]):
                rows[-1] = replace(rows[-1], hands=rows[-1].hands + own[0].hands)
            else:
                rows += own
        features = [feature for feature in self.features if any(feature.title in row.spans for row in rows)]
        columns = list(zip(column_titles(self.columns), self.columns, strict=True))
        name, cards = self.wager.streets[self.street].name, self.wager.hand.cards_seen(self.street)
        return StreetChart(name, cards, features, columns, rows[::-1])

    def _features(self) -> Iterator[Feature]:
        view = self.wager.hand
        seen = view.cards_seen(self.street)
        to_come = view.cards - seen
        wilds = wild_cards_in(self.hands, view.deck)
        if view.deck.wilds:
            yield Feature("Wild", wilds, "how many of the cards are wild")
        ordinary = without_wild_cards(self.hands, view.deck)
        lengths = suit_lengths(ordinary) + wilds[:, np.newaxis]
        longest = lengths.max(axis=1)
        for number, suit in enumerate(SUITS):
            if any(phrase.suit == suit for phrase in self.pay_rows.phrases):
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
        straights = straights_open(self.hands, view, to_come)
        meaning = "how many different straights can still be made"
        if view.ranking.cards[0] == CARDS_IN_THE_EXAMPLE:
            meaning += ": 2 with 5-6-7-8, and 1 with 5-6-7-9"
        yield Feature("Straights", straights, meaning)
        tiers = self._tiers()
        titles = []
        for low, high in pairwise([*tiers, ACE + 1]):
            title = f"{face_name(low)} to {face_name(high - 1)}" if high > low + 1 else f"{face_name(low)}s"
            titles.append(title)
            yield Feature(title, cards_among(ordinary, range(low, high)), "how many of the cards have these ranks")
        if len(tiers) > 1:
            points = np.sum([cards_among(ordinary, range(low, ACE + 1)) for low in tiers], axis=0)
            worth = ", ".join(f"{each} for each card from {title}" for each, title in enumerate(titles, 1))
            yield Feature("Points", points, f"add {worth}")

    def _tiers(self) -> list[int]:
        """Gives the faces at which a pair starts to be paid differently."""
        if not self.wager.hand.ranking.has("pair"):
            return []
        pair = self.wager.hand.ranking.number("pair")
        faces = range(2, ACE + 1)
        starts = [hands.weakest for hands in self.ranges]
        range_of_pair = np.searchsorted(starts, [strength_from(pair, (face, face)) for face in faces], "right")
        return [faces[index + 1] for index in np.flatnonzero(np.diff(range_of_pair)).tolist()]

    def _rows(self, is_in: NDArray[np.bool_]) -> list[ChartRow]:
        """Finds the fewest rows for the hands of one range. Hands are of one kind if no feature tells them apart."""
        situations = np.flatnonzero(is_in)
        feature_values = np.stack([feature.values[situations] for feature in self.features], axis=1)
        kinds, kind_of = np.unique(feature_values, axis=0, return_inverse=True)
        leaves = [self._leaf(situations[kind_of.ravel() == kind]) for kind in range(len(kinds))]
        values: list[list[int]] = kinds.tolist()

        @cache
        def fewest(members: tuple[int, ...]) -> list[ChartRow]:
            first = leaves[members[0]]
            if len(members) == 1:
                return first
            if len(first) == 1 and _is_plain(first[0]) and all(leaves[each] == first for each in members):
                return first
            return min(splits(members), key=_clutter)

        def splits(members: tuple[int, ...]) -> Iterator[list[ChartRow]]:
            for column, feature in enumerate(self.features):
                present = sorted({values[each][column] for each in members})
                for low, high in pairwise(present):
                    under = fewest(tuple(each for each in members if values[each][column] <= low))
                    over = fewest(tuple(each for each in members if values[each][column] >= high))
                    yield [*_within(under, feature.title, None, low), *_within(over, feature.title, high, None)]

        return fewest(tuple(range(len(kinds))))

    def _leaf(self, situations: Counts) -> list[ChartRow]:
        """Gives the rows for hands that no feature tells apart. A few exceptions are named by their ranks."""
        weights = np.zeros(len(self.plays), np.int64)
        np.add.at(weights, self.play_of[situations], self.weights[situations])
        usual = int(weights.argmax())
        row = ChartRow((), {}, self._actions_of(usual))
        if np.count_nonzero(weights) == 1:
            return [row]
        plays_by_ranks: dict[str, set[int]] = {}
        if len(situations) <= MAX_SITUATIONS_SEARCHED:
            for hand, play in zip(self.hands[situations].tolist(), self.play_of[situations].tolist(), strict=True):
                ranks = "-".join(RANK_NAMES[card // len(SUITS)] for card in cards_in(hand))
                plays_by_ranks.setdefault(ranks, set()).add(play)
        unusual = {ranks: plays for ranks, plays in plays_by_ranks.items() if plays != {usual}}
        if not 0 < len(unusual) <= MAX_RANKS_NAMED or any(len(plays) > 1 for plays in unusual.values()):
            return [replace(row, share=Fraction(int(weights[usual]), int(weights.sum())))]
        named = sorted((min(plays), ranks) for ranks, plays in unusual.items())
        exceptions = [
            ChartRow((), {}, self._actions_of(play), only=tuple(ranks for _, ranks in alike))
            for play, alike in groupby(named, key=lambda pair: pair[0])
        ]
        return [replace(row, but=tuple(ranks for _, ranks in named)), *exceptions]

    def _actions_of(self, play: int) -> tuple[Action, ...]:
        return tuple(self.actions[choice] for choice in self.plays[play])


def _range_name(hands: HandRange) -> str:
    return "no pair" if hands.name == "high card" else hands.name


def _can_merge(one: ChartRow, other: ChartRow) -> bool:
    return _is_plain(one) and _is_plain(other) and one.actions == other.actions


def _is_plain(row: ChartRow) -> bool:
    """Says whether a row has no conditions and no exceptions."""
    return not (row.spans or row.only or row.but) and row.share == 1


def _clutter(rows: list[ChartRow]) -> tuple[int, int]:
    """Ranks a set of rows by their number, and then by the number of their conditions."""
    return len(rows), sum(len(row.spans) for row in rows)


def _within(rows: Sequence[ChartRow], title: str, least: int | None, most: int | None) -> Iterator[ChartRow]:
    """Limits each row to a span of one feature."""
    for row in rows:
        span = narrowed(row.spans.get(title), (least, most))
        yield ChartRow(row.hands, row.spans | {title: span}, row.actions, row.only, row.but, row.share)
