"""Where the best Pai Gow play leaves the house way, by the house way's own kinds of hand."""

from collections import defaultdict
from fractions import Fraction
from math import comb
from typing import NamedTuple

import numpy as np

from feltmath.counting.splits.house_way import Holdings
from feltmath.counting.splits.settings import FRONT_OF, Settings, picked
from feltmath.model.game import Wager
from feltmath.model.house_ways import FRONTS, HouseWay, HouseWayLine
from feltmath.solve.choices import Departures

BY_THE_DEALERS_CARDS = "whatever wins, or else pushes"
ANOTHER_FRONT = "other unpaired cards"
ANOTHER_PAIR = "another pair"


class Departure(NamedTuple):
    number: int  # of the line, from 1
    line: HouseWayLine
    instead: str  # what the best play sets in front
    share: Fraction | None  # of all hands; None where the play rests on the dealer's cards
    gain: Fraction  # in wagers a round, over all hands
    example: int  # one of the hands that gain most
    house_front: int
    best_front: int | None


def departures_by_kind(wager: Wager, house_way: HouseWay, found: Departures) -> list[Departure]:
    """Lists them with the greatest gain first."""
    insteads = np.full(len(found.examples), BY_THE_DEALERS_CARDS, object)
    if found.best_fronts is not None:
        settings = Settings.of(found.examples, wager.hand.ranking)
        fronts = picked(settings.fronts, (settings.cards_in_front == found.best_fronts[:, np.newaxis]).argmax(axis=1))
        holdings = Holdings(settings)
        insteads[:] = np.where(np.isin(fronts, FRONT_OF.diagonal()), ANOTHER_PAIR, ANOTHER_FRONT)
        for name in reversed(FRONTS):
            insteads[holdings.front(name) == fronts] = name
    by_kind: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for index, kind in enumerate(zip(found.lines.tolist(), insteads.tolist(), strict=True)):
        by_kind[kind].append(index)
    listed = []
    for (line, instead), own in by_kind.items():
        most = own[int(found.gains[own].argmax())]
        share = Fraction(int(found.hands[own].sum()), comb(wager.deck.size, wager.hand.cards))
        listed.append(
            Departure(
                number=line + 1,
                line=house_way[line],
                instead=instead,
                share=None if found.best_fronts is None else share,
                gain=Fraction(int(found.gains[own].sum()), found.scale),
                example=int(found.examples[most]),
                house_front=int(found.house_fronts[most]),
                best_front=None if found.best_fronts is None else int(found.best_fronts[most]),
            )
        )
    return sorted(listed, key=lambda departure: -departure.gain)
