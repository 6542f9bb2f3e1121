"""A player with several hands, against playing out every round of a small deck."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from random import Random

import pytest
from plain import as_toml, only, variant, verify_status
from plain_decks import PlainRules

import feltmath
from feltmath.counting.counters import lines

ORDER = ("straight flush", "three of a kind", "straight", "flush", "pair", "high card")
# The hole cards, the cards that each street shows, the board, and the lines.
SHAPES = {
    "a small cross": (1, [0, 1, 1], 3, [[1, 3], [2, 3]]),
    "suits that can die": (2, [0, 1], 2, [[1], [2]]),
    "three lines": (1, [1, 1], 3, [[1, 2], [1, 3], [2, 3]]),
    "two cards to come": (1, [0, 1], 3, [[1, 2], [2, 3]]),
    "two shown at once": (2, [0, 2], 2, [[1], [2]]),
    "one decision": (1, [1], 4, [[1, 2], [3, 4]]),
    "one decision in the dark": (2, [0], 2, [[1], [2]]),
}


def small_game(shape, seed):
    """Gives the game, and its expected value by plain recursion over real cards."""
    draw, (hole, shows, board, places) = Random(f"{shape} {seed}"), SHAPES[shape]
    jokers = draw.randint(0, 1)
    rules = PlainRules("JQKA", jokers, (), 3, ORDER)
    pays = {name: draw.choice([0, 1, 2, 5]) for name in ORDER[:-1]}
    on_lines = [draw.choice([None, *range(len(places))]) for _ in shows]
    cap = draw.choice([None, 7])
    streets = {
        str(number): {"shows": cards, "bets": [1, 3], "otherwise": "fold"}
        | ({} if line is None else {"line": f"L{line}"})
        for number, (cards, line) in enumerate(zip(shows, on_lines, strict=True), 1)
    }
    main = {"kind": "streets", "ranking": "three-card", "board": board, "streets": streets, "paytables": {"1": pays}}
    main |= {"lines": {f"L{line}": own for line, own in enumerate(places)}, "settle": {"L1 ante": {"win": -0.5}}}
    main |= {"stake": 1, "max_total_payout": cap} if cap else {}
    keys = {"wagers": "drop", "cards": hole, "deck": {"ranks": "J..A", "jokers": jokers}, "wagers.main": main}

    @cache
    def pay_for(cards):
        return pays.get(rules.category(cards), -1)

    def net(held, common, bets):
        paid = [pay_for(held + tuple(common[place - 1] for place in own)) for own in places]
        amounts = [Fraction(-1, 2) if line == 1 else pay for line, pay in enumerate(paid)]
        amounts += [
            size * (max(paid) if line is None else paid[line]) for size, line in zip(bets, on_lines, strict=True)
        ]
        won = sum(amount for amount in amounts if amount > 0)
        return min(won, cap or won) + sum(amount for amount in amounts if amount < 0)

    def value(held, common, bets):
        street = len(bets)
        if len(common) < (board if street == len(shows) else sum(shows[: street + 1])):
            unseen = [card for card in rules.deck if card not in held + common]
            return Fraction(sum(value(held, (*common, card), bets) for card in unseen), len(unseen))
        if street == len(shows):
            return net(held, common, bets)
        return max(-len(places) - sum(bets), *(value(held, common, (*bets, size)) for size in (1, 3)))

    holes = list(combinations(rules.deck, hole))
    return feltmath.load_game("let-it-ride", overrides=keys), lambda: Fraction(
        sum(value(each, (), ()) for each in holes), len(holes)
    )


QUICK = [("a small cross", 0), ("suits that can die", 0)]


@pytest.mark.parametrize(
    ("shape", "seed"),
    [pytest.param(*case, marks=[] if case in QUICK else pytest.mark.slow) for case in product(SHAPES, range(3))],
)
def test_the_engine_the_recount_and_a_simulation_agree_with_playing_out_every_round(shape, seed):
    game, value = small_game(shape, seed)
    assert only(game).expected_value == value()
    assert feltmath.audit(game).differences == feltmath.audit(game, full=True).differences == []
    assert feltmath.simulate(game, 20_000, seed=seed).differences == []


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_every_command_works_with_several_hands(shape, cli, saved, tmp_path):
    game, _ = small_game(shape, 7)
    rules, log = saved(as_toml(game)), tmp_path / "log.csv"
    assert feltmath.load_game(rules) == game
    feltmath.simulate(game, 5_000, seed=1, log=log)
    replayed = feltmath.monitor(game, log)
    assert replayed.mispaid + replayed.impossible == []
    assert verify_status(game, saved(cli("analyze", rules, "--format", "markdown").out, "tables.md")) == 0
    commands = [["strategy"], ["strategy", "--format", "csv"], ["protection"], ["risk", "--rounds", 100]]
    for name, *options in [*commands, ["deals", "--out", tmp_path / "d.csv"], ["sheet", "--out", tmp_path / "sheet"]]:
        run = cli(name, rules, *options)
        assert run.status == 0, run.err


def test_criss_cross_has_the_net_that_another_program_found():
    result = only("criss-cross")
    assert (result.expected_value, result.rows[0].total) == (Fraction(-7_296_546_600, 84_284_272_800), 84_284_272_800)


def test_one_round_of_criss_cross(cli):
    def shown(board, bets):
        return cli("hand", "criss-cross", "Ah Kh", "--board", board, "--bets", bets, "--format", "json").json

    # Nine hearts make a flush across, of which the ten makes a royal. Three other tens make a straight.
    last = shown("Qh Jh 7c 7d", "3,1")
    assert last["outcomes"]["across: royal flush; down: pair of 6s to 10s"] == "1"
    assert sum(int(cards) for name, cards in last["outcomes"].items() if name.startswith("across: flush")) == 8
    assert (last["best"], last["lines"]["down"]["category"]) == ("bet 3x", "pair")
    assert shown("Qh Jh 7c 7d 7h", "3,1,2")["value"] == str(1 + 1 + 3 * 8 + 1 * 3 + 2 * 8)


def test_the_quick_audit_finds_a_wrong_count(own_counts, monkeypatch):
    game, _ = small_game("a small cross", 0)
    right = lines.BoardsOfAHole.hands_by_line
    monkeypatch.setattr(lines.BoardsOfAHole, "hands_by_line", lambda self: [each[::-1] for each in right(self)])
    assert not feltmath.audit(game)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"lines__down": "drop", "streets__2__line": "drop"}, "lines: needs two or more"),
        ({"lines__down": [3, 4]}, "the same number of cards"),
        ({"lines__down": [2, 3, 5]}, "board card 4 is in no line"),
        ({"lines__down": [3, 4, 6]}, "lines.down"),
        ({"streets__2__line": "dwon"}, "did you mean 'down'"),
        ({"strategies__own": [{"at_least": "pair"}]}, "several hands"),
        ({"paytables__1__flush": "$50"}, "pay in money"),
        (
            {"ranking": "flush", "paytables": "drop", "paytables__1": {"5-card flush": 9}, "settle": "drop"},
            "in memory",
        ),
    ],
)
def test_what_cannot_be_counted_is_refused(changes, words):
    with pytest.raises(feltmath.FeltmathError, match=words):
        only(
            variant(
                "criss-cross", **{"five-card-bonus": "drop"}, **{f"main__{key}": new for key, new in changes.items()}
            )
        )


def test_a_strategy_about_one_hand_is_refused():
    with pytest.raises(feltmath.FeltmathError, match="several hands"):
        feltmath.analyze("criss-cross", strategy="pair")
