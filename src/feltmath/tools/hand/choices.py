"""What each choice of cards is worth to one hand."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from feltmath.counting.arrays import Dealt, cards_in
from feltmath.counting.hands import Hand, evaluate_cards
from feltmath.model.conditions import Ending
from feltmath.model.game import Wager
from feltmath.model.house_ways import BEST, HOUSE_WAY
from feltmath.model.moves import Split
from feltmath.returns.pricer import Pricer
from feltmath.solve.choices import CardChoices
from feltmath.solve.decisions import ByHouseWay


class CardChoice(NamedTuple):
    cards: tuple[int, ...]  # those that are held, or set in front
    others: tuple[int, ...]
    back: Hand | None  # what the others make, where they are a hand
    value: Fraction
    endings: dict[Ending, int]
    taken_by: tuple[str, ...]  # "best", and the house ways that choose it


def card_choices_for(pricer: Pricer, wager: Wager, paytable: str, dealt: Dealt) -> list[CardChoice]:
    """Lists every hold, or every setting that is sensible or that a house way takes. The best comes first."""

    def choices_under(own: Pricer) -> CardChoices:
        choices = own.solution(paytable).card_choices()
        assert choices
        return choices

    values = choices_under(pricer).values(dealt)
    (hand,), (every_choice,), (counts,) = dealt[wager.hand.piles[0]], values.cards, values.find_counts()
    taken = {BEST: int(values.best[0])}
    if isinstance(wager.move, Split):
        asked_for = [pricer.options.strategy.name] if isinstance(pricer.options.strategy, ByHouseWay) else []
        for name in dict.fromkeys([HOUSE_WAY, *asked_for]):
            taken[name] = int(np.argmax(every_choice == choices_under(pricer.playing(name)).choose(dealt)))
    listed = []
    for index in dict.fromkeys([*taken.values(), *np.flatnonzero(values.is_sensible[0]).tolist()]):
        cards, others = (cards_in(int(each)) for each in (every_choice[index], hand ^ every_choice[index]))
        back = evaluate_cards(others, wager.hand.ranking, True) if wager.dealer else None
        endings = dict(zip(values.endings, counts[index].tolist(), strict=True))
        names = tuple(name for name, own in taken.items() if own == index)
        listed.append(CardChoice(cards, others, back, values.value(0, index), endings, names))
    return sorted(listed, key=lambda choice: -choice.value)
