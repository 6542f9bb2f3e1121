"""A ranked list of holds for draw poker, and its exact cost against the best play.

The player keeps every wild card, and takes the first line of the list that the hand offers. Where a hand offers one
line in two ways, the cost is that of the worse. The kinds of hold start in the order of their mean values. Each in turn
is then moved to the place where it gains most, until no move is worth making.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feltmath.counting.arrays import Counts, Hands, alike_in, cards_in, count_among, holdings_of
from feltmath.counting.listing import listed_hands
from feltmath.counting.own_rows import classifier_for, suits_are_alike
from feltmath.model.cards import DECK, DEUCE, SUITS, face_name
from feltmath.model.game import Wager
from feltmath.model.schedules import PAYTABLE, Rows
from feltmath.solve.choices import CardChoices
from feltmath.solve.features import wild_cards_in, without_wild_cards
from feltmath.tools.charts.hold_kinds import MADE_HAND, HoldKind, HoldKinds, line_in_words

THE_LIST = "the list above"
UNLISTED = -1
NEGLIGIBLE = 5e-7  # of a wager; a change that gains less over all hands is not worth a line
MAX_PASSES = 6


class HoldLine(NamedTuple):
    wilds: int  # in the hand dealt
    words: str
    example: Hands  # a hand, and then its hold
    share: Fraction  # of all hands


class HoldList(NamedTuple):
    lines: list[HoldLine]
    high_cards: list[str]
    cost: Fraction


class _Offers(NamedTuple):
    """The kinds of hold that each hand offers, by [hand, offer]. A short row is filled with UNLISTED."""

    kinds: Counts
    values: Counts  # of the hand's worst hold of that kind
    cards: Hands
    weights: Counts  # by hand

    def places_in(self, order: list[int], kinds: int) -> Counts:
        """Gives each offer's place in a list. One that is not in the list comes after it."""
        places = np.full(kinds + 1, len(order))
        places[order] = np.arange(len(order))
        return places[self.kinds]

    def hands_by_kind(self, kinds: int) -> list[Counts]:
        listed = self.kinds.ravel().astype(np.int16)
        by_kind = np.argsort(listed, kind="stable")
        return np.split(by_kind // self.kinds.shape[1], np.searchsorted(listed[by_kind], range(kinds)))[1:]

    def only(self, own: Counts) -> "_Offers":
        return _Offers(self.kinds[own], self.values[own], self.cards[own], self.weights[own])


def hold_list(wager: Wager, rows: Rows, choices: CardChoices) -> HoldList:
    view = wager.hand
    hands, weights = listed_hands(view.deck, view.cards, suits_are_alike(view, ((PAYTABLE, rows),)))
    values = choices.values({view.piles[0]: hands})
    best = values.totals.max(axis=1)
    names = HoldKinds(view, rows)
    wilds = wild_cards_in(hands, view.deck)
    total = int(weights.sum())
    lines: list[HoldLine] = []
    lost = 0
    for count in reversed(np.unique(wilds).tolist()):
        own = np.flatnonzero(wilds == count)
        kinds, offers = _offers(wager, rows, names, values.cards[own], values.totals[own], weights[own])
        negligible = NEGLIGIBLE * total * values.deals * values.scale
        is_open = np.ones(len(own), bool)
        for line in _lines(kinds, offers, _ranked(len(kinds), offers, negligible), negligible):
            is_in_the_line = np.isin(offers.kinds, line) & is_open[:, np.newaxis]
            takers = np.flatnonzero(is_in_the_line.any(axis=1))
            if not len(takers):
                continue
            worst = takers, np.where(is_in_the_line, offers.values, np.iinfo(np.int64).max)[takers].argmin(axis=1)
            lost += int(((best[own[takers]] - offers.values[worst]).astype(object) * offers.weights[takers]).sum())
            middle = len(takers) // 2
            example = np.array([hands[own[takers[middle]]], offers.cards[worst][middle]])
            still_offered = [kinds[each] for each in np.flatnonzero(np.bincount(offers.kinds[is_open].ravel() + 1)[1:])]
            words = line_in_words([kinds[each] for each in line], still_offered)
            lines.append(HoldLine(count, words, example, Fraction(int(offers.weights[takers].sum()), total)))
            is_open[takers] = False
        assert not is_open.any(), "every hand can draw afresh, and that line is always listed"
    cost = Fraction(lost, total * values.deals * values.scale)
    return HoldList(lines, list(map(face_name, sorted(names.high_faces))), cost)


def _offers(
    wager: Wager, rows: Rows, names: HoldKinds, holds: Hands, totals: Counts, weights: Counts
) -> tuple[list[HoldKind], _Offers]:
    """`holds` and `totals` are by [hand, hold], and the last hold is the whole hand."""
    deck, draws = wager.deck, holds[:, :-1].ravel()
    wilds = int(wild_cards_in(holds[:1, -1], deck)[0])
    ordinary = without_wild_cards(draws, deck)
    holdings = holdings_of(ordinary)
    by_rank = [count_among(ordinary, range(rank, rank + len(SUITS)), deck) for rank in range(0, DECK, len(SUITS))]
    examples, sorts = alike_in([*by_rank, np.count_nonzero(holdings, axis=1) == 1, wild_cards_in(draws, deck)])
    found: list[HoldKind | None] = []
    for example in examples.tolist():
        cards = cards_in(int(ordinary[example]))
        keeps_the_wilds = len(cards_in(int(draws[example]))) - len(cards) == wilds
        faces = tuple(card // len(SUITS) + DEUCE for card in cards)
        found.append(
            names.of(faces, len({card % len(SUITS) for card in cards}) == 1, wilds) if keeps_the_wilds else None
        )
    classes, made = classifier_for(wager.hand, ((PAYTABLE, rows),)).classes_of(np.ascontiguousarray(holds[:, -1]))
    pat_rows = [each.row(PAYTABLE) for each in classes]
    unpaid = HoldKind("the whole hand") if wilds == wager.hand.cards else None  # no draw keeps every wild card
    found += [HoldKind(MADE_HAND, row, (-rows.names.index(row),)) if row else unpaid for row in pat_rows]

    kinds = list(dict.fromkeys(filter(None, found)))
    index_of = {kind: index for index, kind in enumerate(kinds)}
    numbers = np.array([index_of[kind] if kind else UNLISTED for kind in found])
    by_hold = numbers[np.column_stack([sorts.reshape(len(holds), -1), len(examples) + made])]
    by_kind = np.lexsort((totals, -by_hold), axis=1)  # and of one kind, the worst first
    listed = np.take_along_axis(by_hold, by_kind, axis=1)
    is_kept = (np.diff(listed, axis=1, prepend=UNLISTED) != 0) & (listed != UNLISTED)
    kept_first = np.argsort(~is_kept, axis=1, kind="stable")[:, : is_kept.sum(axis=1).max()]
    own = np.arange(len(holds))[:, np.newaxis], np.take_along_axis(by_kind, kept_first, axis=1)
    offered = np.where(np.take_along_axis(is_kept, kept_first, axis=1), by_hold[own], UNLISTED)
    return kinds, _Offers(offered, totals[own], holds[own], weights)


def _ranked(kinds: int, offers: _Offers, negligible: float) -> list[int]:
    """Orders the kinds of hold, and leaves out those that gain next to nothing."""
    by_kind = list(map(offers.only, offers.hands_by_kind(kinds)))
    order = [kind for kind, own in enumerate(by_kind) if len(own.kinds)]
    order.sort(key=lambda kind: -by_kind[kind].values[by_kind[kind].kinds == kind].mean())
    always_offered = [kind for kind in order if len(by_kind[kind].kinds) == len(offers.kinds)]

    def gains_by_place(kind: int, others: list[int]) -> NDArray[np.float64]:
        """Gives what the kind gains over the rest of the list, when it is put in at each place."""
        own = by_kind[kind]
        places = own.places_in(others, kinds)
        otherwise = np.arange(len(places)), places.argmin(axis=1)
        gains = (own.values[own.kinds == kind] - own.values[otherwise]).astype(np.float64) * own.weights
        by_place = np.bincount(places[otherwise], gains, len(others) + 1)
        return np.append(by_place[-2::-1].cumsum()[::-1], 0)

    movable = [kind for kind in order if kind not in always_offered[:1]]
    for _ in range(MAX_PASSES):
        before = list(order)
        for kind in movable:
            here = order.index(kind)
            order.remove(kind)
            gains = gains_by_place(kind, order)
            good_enough = np.flatnonzero(gains >= gains.max() - negligible / 10)
            order.insert(int(good_enough[np.abs(good_enough - here).argmin()]), kind)
        if order == before:
            break
    for kind in reversed(movable):
        here = order.index(kind)
        if gains_by_place(kind, order[:here] + order[here + 1 :])[here] < negligible / 10:
            order.remove(kind)
    return order


def _lines(kinds: list[HoldKind], offers: _Offers, order: list[int], negligible: float) -> list[list[int]]:
    """Puts each kind on an earlier line of its own family, wherever that costs next to nothing."""
    lines: list[list[int]] = []
    line_taken = np.full(len(offers.kinds), UNLISTED)
    value = np.zeros(len(offers.kinds))
    hands_by_kind = offers.hands_by_kind(len(kinds))
    for kind in order:
        hands = hands_by_kind[kind]
        own = offers.values[hands][offers.kinds[hands] == kind].astype(np.float64)
        if (line_taken[hands] != UNLISTED).all():
            continue
        lines.append([])
        for number, line in enumerate(lines):
            if line and kinds[line[0]].family != kinds[kind].family:
                continue
            earlier = line_taken[hands]
            takes_it = (earlier == UNLISTED) | (earlier > number) | ((earlier == number) & (own < value[hands]))
            changes = takes_it & (earlier != UNLISTED)
            if (value[hands] - own)[changes] @ offers.weights[hands][changes] < negligible:
                line.append(kind)
                line_taken[hands[takes_it]], value[hands[takes_it]] = number, own[takes_it]
                break
        if not lines[-1]:
            lines.pop()
    return lines
