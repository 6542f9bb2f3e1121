"""Slow, plainly written versions of what the kernels do. A hand's value is (category number, ranks)."""

from collections import Counter
from itertools import combinations
from pathlib import Path

import feltmath

FIXTURES = Path(__file__).parent / "fixtures"
RANKS = "23456789TJQKA"
DECK = [rank + suit for rank in RANKS for suit in "cdhs"]


def face(card):
    return RANKS.index(card[0]) + 2


def _parts(cards):
    held = Counter(map(face, cards))
    ranks = sorted(map(face, cards), key=lambda rank: (held[rank], rank), reverse=True)
    if ranks == [14, *range(len(cards), 1, -1)]:
        ranks = [*ranks[1:], 1]
    straight = ranks == list(range(ranks[0], ranks[0] - len(cards), -1))
    return ranks, sorted(held.values(), reverse=True), straight, len({card[1] for card in cards}) == 1


def five_cards(cards):
    ranks, sets, straight, flush = _parts(cards)
    holds = [True, sets[0] == 2, sets[:2] == [2, 2], sets[0] == 3, straight, flush, sets == [3, 2], sets[0] == 4]
    holds += [straight and flush, straight and flush and ranks[0] == 14]
    return max(number for number, held in enumerate(holds, 1) if held), ranks


def poker(cards):
    return max(map(five_cards, combinations(cards, 5)))


def three_cards(cards):
    ranks, sets, straight, flush = _parts(cards)
    holds = [True, sets[0] == 2, flush, straight, sets[0] == 3, straight and flush]
    return max(number for number, held in enumerate(holds, 1) if held), ranks


def flush(cards):
    suits = [sorted((face(card) for card in cards if card[1] == suit), reverse=True) for suit in "cdhs"]
    return max((len(ranks), ranks) for ranks in suits)


def straight_flush(cards, ace_low=True):
    runs = []
    for suit in "cdhs":
        faces = {face(card) for card in cards if card[1] == suit}
        for top in faces:
            run = [top]
            while run[-1] - 1 in faces or (run[-1] == 2 and ace_low and 14 in faces):
                run.append(run[-1] - 1)
            runs.append((len(run), run))
    return max(runs)


VALUE = {"poker": poker, "three-card": three_cards, "flush": flush, "straight-flush": straight_flush}


def main_game(ranking, cards, qualifier, pays=None, **keys):
    """A game of one ante-play wager."""
    wager = {"kind": "ante-play", "ranking": ranking, "dealer_qualifies": qualifier, **keys}
    rules = {"wagers": "drop", "cards": cards, "wagers.main": wager | {"paytables": {"1": pays or {"default": 1}}}}
    return feltmath.load_game("top-flush", overrides=rules)


def only(game, wager="main", paytable=1, **options):
    (result,) = feltmath.analyze(game, wager, paytable, **options).results
    return result


def variant(game, **changes):
    """Keys under `wagers`, with two underscores for each dot."""
    return feltmath.load_game(game, overrides={f"wagers.{k.replace('__', '.')}": v for k, v in changes.items()})
