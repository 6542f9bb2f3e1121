"""Seeded settlements on small games of each kind, against a plain reading of the rule file over every deal."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from random import Random

import numpy as np
import plain
import pytest
from plain import as_toml, only, variant, verify_status

import feltmath
from feltmath.reports.document import Table
from feltmath.tools.sheet.sections.citations import Citations
from feltmath.tools.sheet.sections.settlement import settlement

CATEGORIES = {
    "three-card": ["high card", "pair", "flush", "straight", "three of a kind", "straight flush"],
    "flush": ["1-card flush", "2-card flush", "3-card flush"],
}
SCALE = 40  # makes every net a whole number: halves, less 5%
SHOWDOWNS = [(qualifies, result) for qualifies in (False, True) for result in ("win", "tie", "lose")]
TWO_STREETS = {
    "1": {"name": "early", "bets": [1, 2], "otherwise": "check"},
    "2": {"name": "late", "shows": 1, "bets": [1], "otherwise": "fold"},
}
KINDS = {
    "ante-play": (3, {"ranking": "three-card", "dealer_qualifies": "Q-high", "max_play": 3}),
    "streets": (1, {"ranking": "three-card", "board": 2, "streets": TWO_STREETS}),
    "shared-board": (1, {"ranking": "flush", "board": 2, "streets": TWO_STREETS, "dealer_qualifies": "2-card 9-high"}),
}


def random_rules(kind, seed):
    """Draws again where a table leaves some hands with no pay."""
    draw = Random(f"{kind} {seed}")
    while True:
        main = any_rules(kind, draw)
        try:
            load(main)
        except feltmath.FeltmathError as error:
            if "needs a default" not in str(error):
                raise
        else:
            return main


def any_rules(kind, draw):
    main = {"kind": kind, **KINDS[kind][1]}
    categories = CATEGORIES[main["ranking"]]

    def by_hand(pays):
        """Every hand from some category up has a row, so that none falls to the row of another."""
        return {name: draw.choice(pays) for name in categories[draw.randint(1, len(categories) - 1) :]}

    def line(ending):
        pay = draw.choice([-1, -0.5, 0, 1, 1.5, 2])
        if ending == "fold" and kind != "ante-play":
            return draw.choice([-1, -0.5])
        table = by_hand([-1, 0, 1, 5, 20]) | draw.choice([{}, {"default": pay}])
        words = ["paytable", *(["win"] if ending != "win" else [])]
        if ending == "dealer_misses":
            words.append("plays")
        return draw.choice([pay, pay, table, draw.choice(words)])

    main["paytables"] = {"1": by_hand([0, 1, 3, 10])}
    if kind != "ante-play":
        main["raises"] = draw.choice(["once", "on any street"])
    main["blind"] = draw.choice([0, 1])
    main["commission"] = draw.choice(["0%", "5%"])
    if draw.random() < 0.4:
        main["ante_bonus"] = by_hand([1, 4])
    bets = ["ante", "bets", *(["blind"] if main["blind"] else [])]
    if kind == "shared-board" or (kind == "ante-play" and draw.random() < 0.5):
        main["if_dealer_misses"] = {bet: draw.choice(["wins", "returned"]) for bet in draw.sample(bets, 2)}
        main["other_wins"] = draw.choice([0, 1])
    endings = ["fold", "win"] if kind == "streets" else ["fold", "dealer_misses", "win", "tie", "lose"]
    named = draw.sample(bets if kind == "ante-play" else [*bets, "early"], 2)
    main["settle"] = {bet: {ending: line(ending) for ending in draw.sample(endings, 2)} for bet in named}
    if kind == "ante-play" or main["raises"] == "once":
        for bet in ("bets", "early"):
            main["settle"].get(bet, {}).pop("fold", None)
    return main


def load(main):
    rules = {"wagers": "drop", "cards": KINDS[main["kind"]][0], "wagers.main": main}
    return feltmath.load_game("three-card-poker", overrides=rules)


def usual_line(main, bet, ending):
    """Gives what the manual says that a bet gets, and what it gets with a hand that has no row."""
    kind, has_blind = main["kind"], bool(main["blind"])
    if ending in ("fold", "lose"):
        return -1, -1
    if ending == "tie":
        return 0, 0
    if kind == "streets":
        return "paytable", -1
    if ending == "win":
        by_hand = "blind" if has_blind else "bets" if kind == "ante-play" else "ante"
        return ("paytable", main.get("other_wins", 0 if has_blind else 1)) if bet == by_hand else (1, 1)
    fate = main.get("if_dealer_misses", {}).get(bet)
    if fate == "wins":
        return "win", usual_line(main, bet, "win")[1]
    if fate is None and kind == "shared-board":
        return "plays", 0
    return (1, 1) if fate is None and bet == "ante" else (0, 0)


def pay(main, bet, street, category, ending, result):
    """The first line that has a pay for the hand settles it: the street's, the bet's, and then the usual one."""
    written = [main["settle"].get(name, {}).get(ending) for name in (street, bet)]
    for line in [*written, *usual_line(main, bet, ending)]:
        if line in ("plays", "win"):
            return pay(main, bet, street, category, result if line == "plays" else "win", result)
        table = main["paytables"]["1"] if line == "paytable" else line
        amount = table.get(category, table.get("default")) if isinstance(table, dict) else line
        if amount is not None:
            return Fraction(amount)
    raise AssertionError("the usual line always has a pay")


def net(main, sizes, folded, category, showdown):
    qualifies, result = showdown
    ending = "fold" if folded else result if qualifies else "dealer_misses"
    staked = [("ante", None, 1), ("blind", None, main["blind"])]
    staked += [("bets", street, size) for street, size in zip(["early", "late"], sizes, strict=False)]
    amounts = [size * pay(main, bet, street, category, ending, result) for bet, street, size in staked]
    if not folded:
        amounts.append(main.get("ante_bonus", {}).get(category, 0))
    kept = Fraction(95, 100) if main["commission"] == "5%" else 1
    return sum(amount * kept if amount > 0 else amount for amount in amounts)


@cache
def strengths(ranking):
    """By three cards: a number that orders the hands, whose top hexadecimal digit counts the category from 1."""
    table = np.zeros((52, 52, 52), np.int64)
    for cards in product(range(52), repeat=3):
        if len(set(cards)) == 3:
            number, faces = plain.VALUE[ranking]([plain.DECK[card] for card in cards])
            table[cards] = number << 12 | sum(face << 4 * (2 - place) for place, face in enumerate(faces))
    return table


def showdown_indexes(mine, theirs, qualifier):
    return 3 * (theirs >= qualifier) + np.select([mine > theirs, mine == theirs], [0, 1], 2)


@cache
def deals(kind):
    """Counts the deals by what the player sees on each street, the final category and the showdown."""
    strength = strengths(KINDS[kind][1]["ranking"])
    if kind == "ante-play":
        hands = np.array(list(combinations(range(52), 3)))
        values, bits = strength[tuple(hands.T)], (1 << hands).sum(axis=1)
        counts = np.zeros((len(hands), 6, 6), np.int64)
        for number, (mine, held) in enumerate(zip(values, bits, strict=True)):
            showdowns = showdown_indexes(mine, values[bits & held == 0], qualifier=0x1C00)
            counts[number, (mine >> 12) - 1] = np.bincount(showdowns, minlength=6)
        return counts
    counts = np.zeros((52, 52, 6, 6), np.int64)
    for hole, first, last in np.argwhere(strength):
        mine = strength[hole, first, last]
        if kind == "streets":
            counts[hole, first, (mine >> 12) - 1, SHOWDOWNS.index((True, "win"))] += 1
        else:
            theirs = np.delete(strength[:, first, last], [hole, first, last])
            counts[hole, first, (mine >> 12) - 1] += np.bincount(showdown_indexes(mine, theirs, 0x2900), minlength=6)
    return counts


def best_value(main):
    counts, categories = deals(main["kind"]), CATEGORIES[main["ranking"]]

    def worth(*sizes):
        nets = np.zeros((6, 6), np.int64)
        for (row, category), (column, showdown) in product(enumerate(categories), enumerate(SHOWDOWNS)):
            nets[row, column] = int(SCALE * net(main, sizes, sizes[-1] == 0, category, showdown))
        return (counts * nets).sum(axis=(-2, -1))

    def after(early):
        return worth(early) if early and main["raises"] == "once" else np.maximum(worth(early, 0), worth(early, 1))

    if main["kind"] == "ante-play":
        best = np.max([worth(size) for size in (0, 1, 2, 3)], axis=0)
    else:
        best = np.max([after(early).sum(axis=1) for early in (0, 1, 2)], axis=0)
    return Fraction(int(best.sum()), SCALE * int(counts.sum()))


def seeds(quick, in_all):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, in_all))]


@pytest.mark.parametrize("kind", KINDS)
def test_the_best_play_under_any_settlement(kind):
    for seed in range(40):
        main = random_rules(kind, seed)
        assert only(load(main)).expected_value == best_value(main), main


@pytest.mark.parametrize("seed", seeds(2, 12))
@pytest.mark.parametrize("kind", KINDS)
def test_every_command_works_under_any_settlement(kind, seed, cli, saved, tmp_path):
    main = random_rules(kind, seed)
    if seed % 2:
        main |= {"stake": 10, "max_payout": 15 * seed, "max_total_payout": 25 * seed}
    game = load(main)
    rules, log = saved(as_toml(game)), tmp_path / "log.csv"
    assert feltmath.load_game(rules) == game
    assert feltmath.audit(game, full=True).differences == []
    assert feltmath.simulate(game, 20_000, seed=seed, log=log).differences == []
    replayed = feltmath.monitor(game, log)
    assert replayed.mispaid + replayed.impossible == []
    assert verify_status(game, saved(cli("analyze", rules, "--format", "markdown").out, "tables.md")) == 0
    hand = "Qh 6c 4d" if kind == "ante-play" else "Qh"
    for command in (["strategy"], ["hand", hand], ["risk", "--rounds", 100], ["deals", "--out", tmp_path / "d.csv"]):
        run = cli(command[0], rules, *command[1:])
        assert run.status == 0, run.err
    design = cli("design", rules, "--target", "1..9000", "--any-order", "--limit", 1)
    assert design.status in (0, 1) or "the search is too large" in design.err


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_its_sheet_verifies_and_seen_cards_never_hurt(kind, seed, tmp_path):
    game = load(random_rules(kind, seed))
    for path in feltmath.sheet(game, tmp_path):
        assert verify_status(game, path) == 0, path
    for case in feltmath.protection(game, seats=2, error=2).exposed:
        assert case.player_edge >= float(only(game).expected_value) - 4 * case.standard_error


def test_a_simulated_net_of_three_decimals_is_not_taken_for_thousands(tmp_path):
    game = variant("three-card-poker", **{"pair-plus__paytables__1__pair": 1.125})
    feltmath.simulate(game, 50, wager="pair-plus", paytable=1, seed=1, log=tmp_path / "log.csv")
    assert ",1.1250\n" in (tmp_path / "log.csv").read_text()
    assert feltmath.monitor(game, tmp_path / "log.csv", wager="pair-plus", paytable=1).mispaid == []


def test_heads_up_holdem_has_its_published_edges():
    edges = {result.wager: round(100 * result.house_edge, 2) for result in feltmath.analyze("heads-up-holdem").results}
    assert edges == {"main": Fraction("2.36"), "trips-plus": Fraction("3.34"), "pocket-bonus": Fraction("4.52")}


def test_the_shorthand_keys_say_the_same_as_their_lines():
    usual = {"fold": -1, "tie": "push", "lose": "lose"}
    lines = {"ante": usual | {"dealer_misses": 1, "win": 1}, "Play": {"dealer_misses": 0, "win": "paytable"}}
    assert variant("caribbean-stud", main__settle=lines).main.bets == feltmath.load_game("caribbean-stud").main.bets
    by_key = variant("caribbean-stud", main__if_dealer_misses={"ante": "returned", "bets": "wins"})
    by_lines = variant("caribbean-stud", main__settle={"ante": {"dealer_misses": 0}, "bets": {"dealer_misses": "win"}})
    assert by_key.main.bets == by_lines.main.bets


def test_a_pay_in_money_on_a_losing_hand_is_won_once():
    game = variant("three-card-poker", main__settle={"ante": {"lose": {"straight flush": "$1,000"}}}, main__stake=5)
    assert {row.outcome: row.net for row in only(game).rows}["lose with straight flush"] == 200 - 1 + 5


def test_the_readings_follow_the_settlement(cli, saved):
    game = variant("three-card-poker", main__settle={"bets": {"tie": "win"}}, main__commission="5%")
    report = " ".join(cli("analyze", saved(as_toml(game)), "--wager", "main").out.split())
    assert "The house takes 5% of each win" in report
    assert "Equal hands push" not in report
    assert "tie" in [row.outcome for row in only(game).rows]


def rules_in_words(game):
    tables = [block for block in settlement(game.main, Citations([])) if isinstance(block, Table)]
    return "\n".join(" | ".join(row) for table in tables for row in table.texts)


def test_a_written_line_is_stated_among_the_rules():
    lines = {"ante": {"tie": "win", "dealer_misses": "returned", "fold": {"pair": -0.5}}, "bets": {"win": 2}}
    words = rules_in_words(variant("three-card-poker", main__settle=lines))
    assert "The player folds | by table A | not made" in words
    assert "the hands are equal | wins 1 to 1 | is returned" in words
    assert "The dealer does not qualify | is returned | is returned" in words
    assert "the player's hand is better | wins 1 to 1 | wins 2 to 1" in words
    assert "pair | loses 50% of its stake" in words


WIN_OR_LOSE = {
    "main__blind": 1,
    "main__paytables__1": {"default": "drop", "straight flush": 20, "three of a kind": 10, "straight": 2},
    "main__settle": {"blind": {"lose": "paytable"}},
}


def test_a_design_gives_no_row_to_hands_that_push_on_a_win_and_lose_on_a_loss():
    game = variant("three-card-poker", **WIN_OR_LOSE)
    assert "any other hand is returned" in rules_in_words(game)
    assert "any other hand loses" in rules_in_words(game)
    designs = feltmath.design(game, "main", target=(1, 200)).paytables
    assert {frozenset(each.pays) for each in designs} == {frozenset(["straight flush", "three of a kind", "straight"])}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"other_wins": 2}, "other_wins has no effect"),
        ({"dealer_qualifies": "any", "settle": {"ante": {"dealer_misses": 5}}}, "dealer_misses have no effect"),
    ],
)
def test_a_key_with_no_effect_is_pointed_out(changes, words):
    game = variant("three-card-poker", **{f"main__{key}": value for key, value in changes.items()})
    assert words in " ".join(game.main.cautions)


@pytest.mark.parametrize(
    ("game", "changes", "words"),
    [
        ("top-flush", {"settle": {"ante": {"fold": -2}}}, "settle.ante.fold: cannot lose more than the bet"),
        ("top-flush", {"settle": {"ante": {"tie": "wn"}}}, "settle.ante.tie: expected a pay"),
        ("top-flush", {"settle": {"ante": {"tei": 1}}}, "did you mean 'tie'"),
        ("top-flush", {"settle": {"blind": {"win": 1}}}, "unknown bet 'blind'"),
        ("top-flush", {"settle": {"ante": {"tie": "win", "win": "tie"}}}, "circle"),
        ("top-flush", {"settle": {"ante": {"win": "plays"}}}, "settle.ante.win: expected a pay"),
        ("top-flush", {"settle": {"bets": {"fold": -0.5}}}, "settle.bets.fold: is never used"),
        ("mississippi-stud", {"settle": {"ante": {"win": {"flush": 6}}}}, "win reads a table that needs a default"),
        ("ultimate-texas-holdem", {"settle": {"blind": {"dealer_misses": {"flush": 6}}}}, "needs a default"),
        ("three-card-poker", {"settle": {"ante": {"lose": "paytable"}}}, "default would pay every such hand"),
        ("let-it-ride", {"raises": "once"}, "a bet that can be taken back is no raise"),
        ("top-flush", {"commission": 5}, 'for 5 per cent write "5%"'),
        ("top-flush", {"commission": 1}, 'for 1 per cent write "1%"'),
        ("mississippi-stud", {"settle": {"ante": {"tie": 1}}}, 'is for a wager of kind "ante-play" or "shared-board"'),
        ("mississippi-stud", {"settle": {"ante": {"fold": "paytable"}}}, "cannot pay a fold by the hand"),
        ("mississippi-stud", {"settle": {"bets": {"win": {"flush": "$50"}}}}, "give it to one bet"),
        ("ultimate-texas-holdem", {"settle": {"blind": {"tie": "dealer_misses"}}}, "has no pay of its own"),
    ],
)
def test_a_bad_settlement_is_refused(game, changes, words):
    with pytest.raises(feltmath.FeltmathError, match=words):
        variant(game, **{f"main__{key}": value for key, value in changes.items()})


@pytest.mark.parametrize("second", ["fold", "check"])
def test_each_street_that_one_raise_can_reach_is_charted(second, cli, saved):
    streets = [(0, [3], "check"), (1, [2], second), (1, [1], "fold")]
    game = plain.streets_game("poker", 2, 3, streets, {"jacks or better": 2}, raises="once")
    run = cli("strategy", saved(as_toml(game)))
    assert run.status == 0, run.err
    assert ("street 3 bet" in run.out.lower()) == (second == "check")
