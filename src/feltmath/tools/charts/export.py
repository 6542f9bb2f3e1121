"""Every decision of the optimal strategy, with the value of each action, as the rows of a CSV file.

The rows are made as they go out, since a shared board has many millions.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import repeat

import numpy as np

from feltmath.counting.arrays import Counts, Hands, Values, cards_in, together
from feltmath.counting.board_situations import BoardSituations
from feltmath.counting.listing import listed_hands
from feltmath.counting.own_rows import suits_are_alike
from feltmath.model.amounts import rounded, spell
from feltmath.model.cards import card_name
from feltmath.model.conditions import Showdown
from feltmath.model.game import Wager
from feltmath.model.schedules import PAYTABLE
from feltmath.model.thresholds import hand_name
from feltmath.solve.choices import CardChoices
from feltmath.solve.decisions import DEPENDS
from feltmath.solve.solution import HandGroups, Solution, SolvedSituations
from feltmath.tools.charts.bands import DEPENDS_NAME, upcard_names

DECIMAL_PLACES = 8
GAIN_PLACES = 14
HANDS_AT_ONCE = 50_000

CsvRow = Sequence[object]


def decision_rows(solution: Solution) -> Iterator[CsvRow]:
    wager = solution.wager
    if choices := solution.card_choices():
        yield from _rows_of_choices(wager, choices)
        return
    by_size = sorted(solution.actions, key=lambda action: (action.size, action.name))
    actions = list(dict.fromkeys(action.name for action in by_size))
    if hand_groups := solution.hand_groups():
        results = [Showdown(each.dealer_qualifies, each.versus).name for each in hand_groups[0].endings]
        yield ["category", "hand", "upcard", "cards", "situations", *results, *actions, "best"]
        # Where there are too many suit classes, a group that depends has one row, with its mean values.
        can_open = wager.upcards <= 1 and all(groups.can_list(_undecided(groups)) for groups in hand_groups)
        for groups in hand_groups:
            yield from _rows_by_strength(wager, groups, actions, can_open)
        return
    cards = ["cards"]
    if wager.shares_a_board:
        cards = ["hole", "board"] + ["upcard"] * wager.upcards
    elif wager.lines:
        cards = ["hole", *(f"{line.name} line" for line in wager.lines)]
    yield ["street", "bets", *cards, "situations", *actions, "best"]
    for situations in solution.situations():
        yield from _rows_by_cards(wager, situations, actions)


def _rows_of_choices(wager: Wager, choices: CardChoices) -> Iterator[CsvRow]:
    """Gives each suit class's best hold. Pai Gow has too many, so it gives the groups that leave the house way."""
    if found := choices.departures():
        yield ["example", "line", "house way", "best", "hands", "gain"]
        best = repeat("") if found.best_fronts is None else _texts(_card_names, found.best_fronts)
        gains = (rounded(Fraction(gain, found.scale), GAIN_PLACES) for gain in found.gains.tolist())
        examples, house = (_texts(_card_names, cards) for cards in (found.examples, found.house_fronts))
        yield from zip(examples, (found.lines + 1).tolist(), house, best, found.hands.tolist(), gains, strict=False)
        return
    view = wager.hand
    alike = all(suits_are_alike(view, ((PAYTABLE, each.rows),)) for each in wager.paytables.values())
    hands, weights = listed_hands(view.deck, view.cards, alike)
    yield ["cards", "situations", "best", "value"]
    for start in range(0, len(hands), HANDS_AT_ONCE):
        some = slice(start, start + HANDS_AT_ONCE)
        values = choices.values({view.piles[0]: hands[some]})
        own = np.arange(len(values.best)), values.best
        worth = map(_value_text, values.totals[own].tolist(), repeat(values.deals * values.scale))
        cards, holds = (_texts(_card_names, each) for each in (hands[some], values.cards[own]))
        yield from zip(cards, weights[some].tolist(), holds, worth, strict=True)


def _rows_by_cards(wager: Wager, situations: SolvedSituations, actions: list[str]) -> Iterator[CsvRow]:
    """Gives a row for each suit class that is reached. Without a shared board, the best hands come first."""
    seen, history = situations.seen, situations.history
    reached = np.flatnonzero(situations.weights)
    if isinstance(seen, BoardSituations):
        piles = [seen.holes, seen.boards[seen.rows], seen.upcards]
    elif dealt := seen.examples:
        hole = wager.hand.piles[0]
        by_line = ([pile for pile in hand.piles if pile in dealt and pile != hole] for hand in wager.hands)
        piles = [dealt[hole], *(together(dealt, own) for own in by_line)]
    else:
        piles = [seen.hands]
        reached = reached[np.argsort(-seen.strengths[reached].astype(np.int64), kind="stable")]
    cards = [_texts(_card_names, pile[reached]) for pile in piles if pile is not None]
    street = len(history) + 1
    bets = " ".join(f"{spell(action.size)}x" for action in history)
    weights = situations.weights[reached].tolist()
    values = _value_columns(situations, reached, actions)
    return zip(repeat(street), repeat(bets), *cards, weights, *values, strict=False)


def _rows_by_strength(wager: Wager, groups: HandGroups, actions: list[str], can_open: bool) -> Iterator[CsvRow]:
    """Gives a row for each group that is decided whole, and for each suit class of the others; best hands first."""
    is_opened = (groups.decision.choices == DEPENDS) & can_open
    whole = np.flatnonzero(~is_opened & groups.counts.any(axis=0))
    by_group = list(zip(whole.tolist(), _hand_rows(wager, groups, whole, actions), strict=True))
    if is_opened.any():
        opened, owners = groups.by_cards(_undecided(groups))
        by_group += zip(owners.tolist(), _hand_rows(wager, opened, np.arange(len(owners)), actions), strict=True)
    return (row for _, row in sorted(by_group, key=lambda pair: -pair[0]))


def _undecided(groups: HandGroups) -> Counts:
    return np.flatnonzero(groups.decision.choices == DEPENDS)


def _hand_rows(wager: Wager, groups: HandGroups, chosen: Counts, actions: list[str]) -> Iterator[CsvRow]:
    def name_of(strength: int) -> str:
        return hand_name(wager.hand.ranking, strength).replace("-", " ")  # or a spreadsheet reads 9-8-7 as a date

    seen = groups.seen
    cards = upcards = [""] * len(chosen)
    if seen.hands is not None and seen.upcards is not None:
        cards, upcards = _texts(_card_names, seen.hands[chosen]), _texts(_card_names, seen.upcards[chosen])
    elif wager.upcards:
        sorts = upcard_names(wager)
        upcards = [sorts[group % len(sorts)] for group in chosen.tolist()]
    deals = groups.counts[:, chosen] * groups.weights[chosen]
    situations = (deals.sum(axis=0) // wager.dealer_hands).tolist()
    hands = _texts(name_of, seen.strengths[chosen])
    values = _value_columns(groups, chosen, actions)
    return zip(repeat(groups.hand.name), hands, upcards, cards, situations, *deals.tolist(), *values, strict=False)


def _value_columns(situations: SolvedSituations, chosen: Counts, actions: list[str]) -> list[Iterable[str]]:
    """Gives the value of each action, which is empty where it is not open, and then the name of the best."""
    values, decision = situations.values, situations.decision
    columns: dict[str, Iterable[str]] = dict.fromkeys(actions, repeat(""))
    denominators = [deals * values.scale for deals in values.deals[chosen].tolist()]
    for action, totals in values.totals.items():
        columns[action.name] = map(_value_text, totals[chosen].tolist(), denominators)
    names = np.array([*(action.name for action in decision.actions), DEPENDS_NAME], object)  # DEPENDS is -1
    return [*columns.values(), names[decision.choices[chosen]].tolist()]


@lru_cache(maxsize=200_000)
def _value_text(total: int, denominator: int) -> str:
    return rounded(Fraction(total, denominator), DECIMAL_PLACES)


@lru_cache(maxsize=50_000)
def _card_names(hand: int) -> str:
    return " ".join(map(card_name, cards_in(hand)))


def _texts(text_of: Callable[[int], str], numbers: Values | Hands) -> list[str]:
    """Gives the text of each number, and calls `text_of` only once for each different one."""
    different, indexes = np.unique(numbers, return_inverse=True)
    texts: list[str] = np.array(list(map(text_of, different.tolist())), object)[indexes].tolist()
    return texts
