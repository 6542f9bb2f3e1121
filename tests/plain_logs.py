"""Logs of a live table, dealt by Python's own shuffle and paid by plain_games."""

import csv
import io
import random
from fractions import Fraction
from types import SimpleNamespace

import plain
import plain_games

# The player's cards, the dealer's and the board; and the ways to bet, as (bets, folded).
FOLD, ONE = ((0,), True), ((1,), False)
RAISE_ONCE = [((0, 2), False), ((0, 0, 1), False), ((0, 0, 0), True), ((3,), False)]
TABLES = {
    "top-flush": ((7, 7, 0), [FOLD, ONE]),
    "caribbean-stud": ((5, 5, 0), [FOLD, ((2,), False)]),
    "three-card-poker": ((3, 3, 0), [FOLD, ONE]),
    "let-it-ride": ((3, 0, 2), [((first, second), False) for first in (0, 1) for second in (0, 1)]),
    "mississippi-stud": ((2, 0, 3), [FOLD, ((2, 0), True), ((1, 3, 0), True), ((1, 1, 1), False), ((3, 2, 1), False)]),
    "casino-holdem": ((2, 2, 5), [FOLD, ((2,), False)]),
    "texas-holdem-bonus": ((2, 2, 5), [FOLD, ((2, 0, 1), False), ((2, 1, 1), False), ((2, 0, 0), False)]),
    "ultimate-texas-holdem": ((2, 2, 5), [*RAISE_ONCE, ((4,), False)]),
    "chase-the-flush": ((3, 3, 4), RAISE_ONCE),
}


def fair(chance):
    return chance.sample(plain.DECK, 52)


def naive_swap(chance):
    """Swaps each card with any card, and not with a later one."""
    deck = list(plain.DECK)
    for place in range(52):
        other = chance.randrange(52)
        deck[place], deck[other] = deck[other], deck[place]
    return deck


def rounds(game, deals, seats=1, seed=1, shuffle=fair, settle=None, stakes=(5,), choose=None):
    """The players bet at random, unless `choose` says how."""
    chance, ((own, dealers, on_board), ways) = random.Random(seed), TABLES[game]
    for number in range(1, deals + 1):
        deck = shuffle(chance)
        dealer, board = tuple(deck[:dealers]), tuple(deck[dealers : dealers + on_board])
        for seat in range(seats):
            player = tuple(deck[dealers + on_board + own * seat :][:own])
            bets, folded = choose(player) if choose else chance.choice(ways)
            deal = SimpleNamespace(player=player, dealer=dealer, board=board, play=sum(bets), folded=folded)
            stake = chance.choice(stakes)
            cards = {"player cards": player, "dealer cards": dealer, "board": board}
            yield {
                "deal": number,
                **{title: " ".join(held) for title, held in cards.items() if held},
                "play": sum(bets),
                **({"bets": " ".join(map(str, bets))} if len(ways) > 2 else {}),
                "stake": stake,
                "net": float(Fraction(stake) * (settle or plain_games.MAIN[game])(deal)),
            }


def text(rows, without=()):
    rows, out = list(rows), io.StringIO()
    writer = csv.DictWriter(out, [title for title in rows[0] if title not in without], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()
