"""Seeded decks, orders and settlements on small games, against dealing out every round."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from plain import as_toml, only, verify_status
from plain_decks import PlainRules

import feltmath

USUAL_ORDERS = {
    2: ["straight flush", "pair", "straight", "flush"],
    3: ["straight flush", "three of a kind", "straight", "flush", "pair"],
    4: ["four of a kind", "straight flush", "three of a kind", "flush", "straight", "two pair", "pair"],
    5: ["straight flush", "four of a kind", "full house", "flush", "straight", "three of a kind", "two pair", "pair"],
}
ALSO_MAKES = {
    "straight flush": ["straight", "flush"],
    "five of a kind": ["four of a kind", "full house", "three of a kind", "two pair", "pair"],
    "four of a kind": ["three of a kind", "two pair", "pair"],
    "full house": ["three of a kind", "two pair", "pair"],
    "three of a kind": ["pair"],
    "two pair": ["pair"],
}


def random_order(draw, categories):
    while True:
        order = draw.sample(categories, len(categories))
        if not any(lesser in order[:place] for place, name in enumerate(order) for lesser in ALSO_MAKES.get(name, [])):
            return (*order, "high card")


def random_deck(draw, plays, how_many_ranks, suits_alike=False):
    """Gives the plain rules, and the keys of a rule file that say the same."""
    ranks = "23456789TJQKA"[-how_many_ranks:]
    jokers, wild = draw.choice([0, 1, 1, 2]), draw.choice([(), (), ("Qs",), (ranks[0] + "h", ranks[0] + "d")])
    if wild and suits_alike:
        wild = tuple("Q" + suit for suit in "cdhs")
        jokers = 0
    is_a_bug = jokers == 1 and not wild and draw.random() < 0.5
    categories = USUAL_ORDERS[plays] + ["five of a kind"] * (plays == 5 and bool(jokers or wild))
    without = draw.choice([[], [], ["straight flush", "straight"], ["straight flush", "flush"]])
    order = random_order(draw, [name for name in categories if name not in without])
    wheel = draw.choice(["lowest", "lowest", "second highest", "highest", "none"])
    wraps = wheel == "lowest" and draw.random() < 0.5
    deck = {"ranks": f"{ranks[0]}..A", "jokers": jokers}
    if wild:
        deck["wild"] = "Q spades" if wild == ("Qs",) else " ".join(wild)
    if is_a_bug:
        deck["joker"] = "ace, straight or flush"
    ranking = {"like": "poker", "plays": plays, "order": list(order), "wheel": wheel, "wraps": wraps}
    ranking["without"] = ["royal flush", *without]
    return PlainRules(ranks, jokers, wild, plays, order, wheel, wraps, is_a_bug), {
        "deck": deck,
        "rankings.own": ranking,
    }


def game_of(keys, cards, wager):
    rules = {"wagers": "drop", "cards": cards, **keys, "wagers.main": {"ranking": "own", **wager}}
    return feltmath.load_game("three-card-poker", overrides=rules)


def every_hand(rules, cards):
    """Gives each hand's bits and its value. Two jokers are two cards."""
    hands = list(combinations(range(len(rules.deck)), cards))
    values = [rules.value([rules.deck[card] for card in hand]) for hand in hands]
    return np.array([sum(1 << card for card in hand) for hand in hands]), values


def pays_for(draw, rules, cards):
    """Every category that occurs has a row, so that none falls to the row of another."""
    _, values = every_hand(rules, cards)
    return {rules.order[-1 - number]: draw.choice([0, 1, 1, 2, 5]) for number in sorted({each for each, _ in values})}


def numbering(*lists_of_values):
    rising = sorted({(number, tuple(faces)) for values in lists_of_values for number, faces in values})
    numbers = {value: number for number, value in enumerate(rising)}
    return [np.array([numbers[number, tuple(faces)] for number, faces in values]) for values in lists_of_values]


def against_a_dealer(draw, plays, cards, dealer_cards, upcards, how_many_ranks):
    rules, keys = random_deck(draw, plays, how_many_ranks)
    pays, tie, miss = pays_for(draw, rules, cards), draw.choice([0, 1, -1]), draw.choice([0, "plays"])
    main = {"kind": "ante-play", "dealer_cards": dealer_cards, "dealer_shows": upcards, "max_play": 2}
    main |= {
        "dealer_qualifies": "pair",
        "paytables": {"1": pays},
        "settle": {"bets": {"tie": tie, "dealer_misses": miss}},
    }
    bits, values = every_hand(rules, cards)
    dealer_bits, dealer_values = every_hand(rules, dealer_cards)
    mine, theirs = numbering(values, dealer_values)
    qualifies = np.array(
        [rules.order[-1 - number] in rules.order[: 1 + rules.order.index("pair")] for number, _ in dealer_values]
    )
    seen = [1 << card for card in range(len(rules.deck))] if upcards else [0]
    holds = np.array([dealer_bits & shown == shown for shown in seen], np.float32)
    total = deals = 0
    for held, strength, (number, _) in zip(bits, mine, values, strict=True):
        is_live = dealer_bits & held == 0
        beats = np.sign(strength - theirs)
        ante = np.where(qualifies, beats, 1)
        play = np.choose(beats + 1, [-1, tie, pays[rules.order[-1 - number]]]) * (qualifies | (miss == "plays"))
        hands, on_ante, on_play = (holds @ (is_live * each).astype(np.float32) for each in (1, ante, play))
        total += int(np.max([-hands, on_ante + on_play, on_ante + 2 * on_play], axis=0).astype(np.int64).sum())
        deals += int(hands.sum())
    return game_of(keys, cards, main), Fraction(total, deals)


STREETS = {"1": {"bets": [2], "otherwise": "check"}, "2": {"shows": 1, "bets": [1], "otherwise": "fold"}}


def over_two_streets(draw, plays, hole, has_a_dealer, how_many_ranks):
    """The board is two cards, of which the first is seen before the second decision."""
    rules, keys = random_deck(draw, plays, how_many_ranks, suits_alike=has_a_dealer)
    pays = pays_for(draw, rules, hole + 2)
    deck = range(len(rules.deck))
    holes = list(combinations(deck, hole))
    bits = np.array([sum(1 << card for card in cards) for cards in holes])
    is_apart = bits[:, None] & bits == 0
    on_ante, on_bets, deals = np.zeros((3, len(holes), len(deck)), np.int64)
    for first, last in product(deck, deck):
        live = np.flatnonzero((bits & (1 << first | 1 << last) == 0) & (first != last))
        values = [rules.value([rules.deck[card] for card in (*holes[each], first, last)]) for each in live]
        paid = np.array([pays[rules.order[-1 - number]] for number, _ in values], np.int64)
        if has_a_dealer:
            (strengths,) = numbering(values)
            met = is_apart[np.ix_(live, live)]
            wins, losses = (
                (met & each).sum(axis=1) for each in (strengths[:, None] > strengths, strengths[:, None] < strengths)
            )
            results = wins * paid - losses, wins - losses, met.sum(axis=1)
        else:
            paid = np.where(paid == 1, -1, paid)
            results = paid, paid, 1
        for sums, result in zip((on_ante, on_bets, deals), results, strict=True):
            sums[live, first] += result
    after = [np.maximum(-(1 + early) * deals, on_ante + (early + 1) * on_bets).sum(axis=1) for early in (0, 2)]
    main = {"kind": "streets", "board": 2, "streets": STREETS, "paytables": {"1": pays}}
    if has_a_dealer:
        main |= {"kind": "shared-board", "dealer_qualifies": "any"}
    else:
        main["settle"] = {
            bet: {"win": {name: -1 if pay == 1 else pay for name, pay in pays.items()} | {"default": -1}}
            for bet in ("ante", "bets")
        }
    return game_of(keys, hole, main), Fraction(int(np.maximum(*after).sum()), int(deals.sum()))


def on_one_hand(draw, plays, cards, how_many_ranks):
    rules, keys = random_deck(draw, plays, how_many_ranks)
    hands = Counter(rules.order[-1 - number] for number, _ in every_hand(rules, cards)[1])
    pays = {name: 100**number for number, name in enumerate(name for name in rules.order[::-1] if name in hands)}
    value = Fraction(sum(pays[name] * count for name, count in hands.items()), hands.total())
    return game_of(keys, cards, {"kind": "side", "paytables": {"1": pays}}), value


SHAPES = {
    "two against two": lambda draw: against_a_dealer(draw, 2, 2, 2, 1, 9),
    "two of three against two": lambda draw: against_a_dealer(draw, 2, 3, 2, 0, 5),
    "three against three": lambda draw: against_a_dealer(draw, 3, 3, 3, draw.randint(0, 1), 5),
    "three against three of four": lambda draw: against_a_dealer(draw, 3, 3, 4, draw.randint(0, 1), 4),
    "streets": lambda draw: over_two_streets(draw, draw.randint(3, 4), 2, False, 5),
    "a shared board": lambda draw: over_two_streets(draw, 3, draw.randint(1, 2), True, 4),
    "one hand": lambda draw: on_one_hand(draw, 4, draw.randint(4, 5), 5),
}
LARGER_SHAPES = {
    "four against four": lambda draw: against_a_dealer(draw, 4, 4, 4, 0, 6),
    "five against five": lambda draw: against_a_dealer(draw, 5, 5, 5, 0, 5),
    "five over streets": lambda draw: over_two_streets(draw, 5, 3, False, 6),
    "five of six": lambda draw: on_one_hand(draw, 5, 6, 7),
}


def cases(quick, in_all):
    for shape, seed in product(SHAPES | LARGER_SHAPES, range(in_all)):
        is_quick = shape in SHAPES and seed < quick
        if shape in SHAPES or seed < in_all // 3:
            yield pytest.param(shape, seed, marks=[] if is_quick else pytest.mark.slow)


def drawn(shape, seed):
    return (SHAPES | LARGER_SHAPES)[shape](Random(f"{shape} {seed}"))


@pytest.mark.parametrize(("shape", "seed"), list(cases(2, 18)))
def test_the_engine_and_the_recount_agree_with_dealing_out_every_round(shape, seed):
    game, value = drawn(shape, seed)
    assert only(game).expected_value == value, game.rules
    assert feltmath.audit(game, full=True).differences == [], game.rules


@pytest.mark.parametrize(("shape", "seed"), list(cases(0, 3)))
def test_every_command_works_on_any_deck(shape, seed, cli, saved, tmp_path):
    game, _ = drawn(shape, seed + 100)
    rules, log = saved(as_toml(game)), tmp_path / "log.csv"
    assert feltmath.load_game(rules) == game
    assert feltmath.simulate(game, 20_000, seed=seed, log=log).differences == []
    replayed = feltmath.monitor(game, log)
    assert replayed.mispaid + replayed.impossible == []
    for path in feltmath.sheet(game, tmp_path / "sheet"):
        assert verify_status(game, path) == 0, path
    hand = " ".join(["Ah", "Qs", "Kh", "Qd", "Kc", "Jh"][: game.cards])
    upcard = ["--upcard", "Ac"] * any(pile.is_an_upcard for pile in game.piles)
    commands = [["hand", hand, *upcard], ["risk", "--rounds", 100]]
    commands += [["deals", "--out", tmp_path / "d.csv"]]
    if game.main:
        commands += [["strategy"], ["strategy", "--format", "csv"], ["protection", "--seats", 2, "--error", 2]]
    for name, *options in commands:
        run = cli(name, rules, *options)
        assert run.status == 0, run.err
