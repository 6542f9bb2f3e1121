"""One timed job, in a process of its own: `python benchmark_jobs.py NAME` prints its seconds."""

import random
import sys
import time
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from importlib import import_module
from itertools import starmap

import numpy as np
from numpy.typing import NDArray

import feltmath

HANDS = 2_000_000
RIVAL_HANDS = 200_000
RIVALS = ("pkrbot", "phevaluator", "eval7")
QUICK_GAMES = ("top-flush", "caribbean-stud", "three-card-poker", "let-it-ride", "mississippi-stud")
QUICK_GAMES += ("four-card-poker", "crazy-4-poker", "dj-wild", "criss-cross", "deuces-wild")
BOARD_GAMES = ("ultimate-texas-holdem", "casino-holdem", "texas-holdem-bonus", "chase-the-flush")
# name: the game, its key and the key's value; and the yardsticks allowed
EXPOSED = {
    f"{game}, {key} = {seen}": ((game, key, seen), allowed)
    for game, key, cases, allowed in [
        ("top-flush", "dealer_shows", [1], 10),
        ("caribbean-stud", "dealer_shows", [2, 3, 4, 5], 20),
        ("three-card-poker", "dealer_shows", [1, 2, 3], 2),
        ("let-it-ride", "seen_early", [1, 2], 2),
        ("mississippi-stud", "seen_early", [1, 2, 3], 2),
        ("ultimate-texas-holdem", "dealer_shows", [1], 1000),
    ]
    for seen in cases
}
NAMES = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
TOP_PAYS = {"royal flush": 1000, "straight flush": 250, "four of a kind": 100, "full house": 20, "flush": 12}
TOP_PAYS |= {"straight": 8, "three of a kind": 5, "two pair": 3, "pair": 2}

Job = Callable[[], object]


def random_hands(count: int) -> NDArray[np.int64]:
    cards = np.random.default_rng(1).integers(0, 52, (2 * count, 7))
    return cards[(np.diff(np.sort(cards)) > 0).all(axis=1)][:count]


def rival(name: str) -> Job:
    """Each rival gets its quickest call, with its card objects made beforehand."""
    hands = random_hands(RIVAL_HANDS).tolist()
    if name == "phevaluator":
        evaluate = import_module("phevaluator._pheval").evaluate_7cards
        return lambda: list(starmap(evaluate, hands))
    module = import_module(name)
    deck = [module.Card(card) for card in NAMES]
    prepared = [[deck[card] for card in hand] for hand in hands]
    return lambda: list(map(module.evaluate, prepared))


def many_paytables() -> Job:
    """With pays in cents, so that hardly any two paytables can share work."""
    draw = random.Random(1)
    tables = {
        str(n): {row: Decimal(draw.randint(100, 100 * top)) / 100 for row, top in TOP_PAYS.items()}
        for n in range(1, 1001)
    }
    load_game, analyze = feltmath.load_game, feltmath.analyze

    def job() -> object:
        game = load_game("caribbean-stud", overrides={"wagers.main.paytables": tables})
        return [result.expected_value for result in analyze(game, "main", threads=1).results]

    return job


def draw_paytables(count: int) -> Job:
    """The first is the usual Jacks or Better, and the others have seeded pays."""
    draw, usual = random.Random(1), feltmath.load_game("jacks-or-better").rules["wagers"]["main"]["paytables"]["1"]
    tables = {str(n): {row: pay + draw.randint(0, 3) for row, pay in usual.items()} for n in range(2, count + 1)}
    overrides = {
        "wagers.main.paytables": "drop",
        "wagers.main.paytables.1": usual,
        "wagers.main": {"paytables": tables},
    }
    return partial(feltmath.analyze, feltmath.load_game("jacks-or-better", overrides=overrides), threads=1)


def named_bet() -> Job:
    hands = {
        "four red pictures": {"at_least": {"red J..K": 4}},
        "a split flush": {"suit_lengths": "4-3", "holds": "A K"},
        "a royal in spades": {"holds": "As Ks Qs Js Ts"},
    }
    pays = {"a royal in spades": 5000, "four red pictures": 100, "a split flush": 20, "full house or better": 10}
    bet = {"kind": "side", "ranking": "poker", "hands": hands, "paytables": {"1": pays}}
    return partial(
        feltmath.analyze, feltmath.load_game("top-flush", overrides={"wagers.named": bet}), "named", threads=1
    )


def main_wager(game: str, threads: int = 1) -> Job:
    return partial(feltmath.analyze, game, wager="main", threads=threads)


def exposed(game: str, key: str, seen: int) -> Job:
    variant = feltmath.load_game(game, overrides={f"wagers.main.{key}": seen})
    return partial(feltmath.analyze, variant, wager="main", paytable=1, threads=1)


JOBS: dict[str, Callable[[], Job]] = {
    **{game: partial(main_wager, game) for game in (*QUICK_GAMES, *BOARD_GAMES)},
    **{game: partial(main_wager, game) for game in ("pai-gow-poker", "face-up-pai-gow")},
    **{f"{game}-2": partial(main_wager, game, 2) for game in (*BOARD_GAMES, "pai-gow-poker")},
    "house-way": lambda: partial(main_wager("pai-gow-poker"), strategy="house-way"),
    **{f"draw-{count}": partial(draw_paytables, count) for count in (1, 100)},
    **{name: partial(exposed, *case) for name, (case, _) in EXPOSED.items()},
    "named": named_bet,
    "bad-beat": lambda: partial(feltmath.analyze, "top-flush-bad-beat", wager="bad-beat", threads=1),
    "count-1": lambda: partial(feltmath.count, cards=7, ranking="poker", threads=1),
    "count-2": lambda: partial(feltmath.count, cards=7, ranking="poker", threads=2),
    "batch": lambda: partial(feltmath.evaluate_many, random_hands(HANDS), threads=1),
    **{name: partial(rival, name) for name in RIVALS},
    "paytables": many_paytables,
    "design": lambda: partial(feltmath.design, "top-flush", "straight-flush-jackpot", target="94..96", threads=1),
}

if __name__ == "__main__":
    timed = JOBS[sys.argv[1]]()
    started = time.perf_counter()
    timed()
    print(time.perf_counter() - started)
