"""Pai Gow Poker: outside figures, small decks dealt out whole, house ways, logs and a studio's own code."""

import csv
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, permutations

import numpy as np
import plain_pai_gow as plain_rules
import pytest
from plain import only

import feltmath
from feltmath.counting.splits import corners
from feltmath.testing import assert_house_way_matches, assert_settlement_matches

slow = pytest.mark.slow
SMALL = {"deck.ranks": "T..A", "wagers.fortune": "drop", "wagers.insurance": "drop", "rankings": "drop"}
SMALL_RULES = plain_rules.rules_for("TJQKA")


def small(**changes):
    overrides = {key if key.startswith("deck") else f"wagers.main.{key}": value for key, value in changes.items()}
    return feltmath.load_game("pai-gow-poker", overrides=SMALL | overrides)


def counts(result):
    return {row.outcome: row.count for row in result.rows}


@slow
@pytest.mark.parametrize(
    ("game", "strategy", "wins", "losses"),
    [
        ("pai-gow-poker", "house-way", 2_402_482_226_669_052, 2_506_863_515_529_772),
        ("pai-gow-poker", "optimal", 2_413_281_033_617_680, 2_499_920_250_289_652),
        ("face-up-pai-gow", "optimal", 2_058_361_312_728_204, 2_222_928_607_110_188),
    ],
)
def test_the_counts_of_a_program_apart_from_this_one(game, strategy, wins, losses):
    (result,) = feltmath.analyze(game, "main", strategy=strategy).results
    assert (counts(result)["win"], counts(result)["lose"], result.total) == (wins, losses, 8_250_459_031_214_400)


def test_the_published_side_bets_and_their_envy():
    fortune, insurance = feltmath.analyze("pai-gow-poker", ["fortune", "insurance"]).results
    published = [32, 72, 196, 1_128, 26_020, 184_644, 307_472, 4_188_528, 6_172_088, 7_672_500, 11_034_204]
    assert [row.count for row in fortune.rows[:-1]] == published
    assert [row.count for row in insurance.rows[-2::-1]] == [31_080, 248_640, 963_480, 2_719_500, 6_386_940, 14_430_780]
    envy = sum(hands * pay for hands, pay in zip(published, [5000, 1000, 500, 250, 50, 20, 5], strict=False))
    assert fortune.envy_per_player == Fraction(envy, 5 * 154_143_080)
    assert insurance.warnings == []


@cache
def dealt_out(ranks, jokers, wheel):
    """Gives every hand as the dealer sets it, and one hand of each suit class with its weight and its settings."""
    rules = plain_rules.rules_for(ranks, jokers, wheel)
    bit = {card: 1 << place for place, card in enumerate(rules.deck)}
    swaps = [str.maketrans("cdhs", "".join(suits)) for suits in permutations("cdhs")]
    dealers, players = {}, []
    for hand in combinations(rules.deck, 7):
        if sum(map(bit.get, hand)) not in dealers:
            alike = {sum(bit[card.translate(swap)] for card in hand) for swap in swaps}
            house = plain_rules.foxwoods(rules, hand)
            dealers |= dict.fromkeys(alike, house)
            players.append((sum(map(bit.get, hand)), len(alike), house, plain_rules.settings(rules, hand)))
    return dealers, players


def number(value):
    category, faces = value
    return category * 32**5 + sum(int(2 * face) * 32 ** (4 - place) for place, face in enumerate(faces))


def brute_force(ranks, jokers, wheel, win, pushes_with):
    """Gives the wins and the losses by the house way, optimally, and with the dealer's cards seen."""
    dealers, players = dealt_out(ranks, jokers, wheel)
    played = {hand: house for hand, house in dealers.items() if not pushes_with(house[0])}
    hands = np.array(list(played))
    backs, fronts = (np.array([number(house[side]) for house in played.values()]) for side in (0, 1))
    totals = np.zeros((3, 2), np.int64)
    for hand, weight, house, settings in players:
        free = hands & hand == 0
        mine = np.array([[number(back), number(front)] for back, front, _ in [house, *sorted(settings, reverse=True)]])
        hands_won = (mine[:, :1] > backs[free]).astype(int) + (mine[:, 1:] > fronts[free])
        decided = np.column_stack([(hands_won == 2).sum(axis=1), (hands_won == 0).sum(axis=1)])
        best = 1 + (decided[1:] @ [win.numerator, -win.denominator]).argmax()
        seen = hands_won.max(axis=0)
        totals += weight * np.array([decided[0], decided[best], [(seen == 2).sum(), (seen == 0).sum()]])
    return totals.tolist()


@pytest.mark.parametrize(
    ("ranks", "jokers", "wheel", "commission", "pushes"),
    [
        ("TJQKA", 1, "second highest", 5, None),
        pytest.param("TJQKA", 0, "second highest", 0, ("pair", 1), marks=slow),
        pytest.param("TJQKA", 1, "second highest", 20, ("flush", 5), marks=slow),
        pytest.param("9TJQKA", 0, "second highest", 5, ("two pair", 2), marks=slow),
    ],
)
def test_a_small_deck_against_dealing_out_every_round(ranks, jokers, wheel, commission, pushes):
    changes = {"deck.ranks": " ".join(ranks), "deck.jokers": jokers, "wheel": wheel, "commission": f"{commission}%"}
    changes |= {"dealer_pushes_with": pushes[0]} if pushes else {}
    changes |= {} if jokers else {"deck.joker": "drop"}
    hidden, seen = small(**changes), small(**changes, dealer_shows=7)
    results = only(hidden, strategy="house-way"), only(hidden), only(seen)
    expected = brute_force(
        ranks, jokers, wheel, 1 - Fraction(commission, 100), lambda back: pushes and back[0] == pushes[1]
    )
    assert [[counts(each)["win"], counts(each)["lose"]] for each in results] == expected
    assert feltmath.audit(hidden, full=True).holds
    assert feltmath.audit(seen, full=True).holds


@slow
def test_seeded_hands_with_no_joker_against_every_dealer_hand():
    game = feltmath.load_game("pai-gow-poker", overrides={"deck": "drop", "rankings": "drop", "wagers.fortune": "drop"})
    assert feltmath.audit(game, wager="main").holds


def test_the_audit_finds_an_engine_that_gives_copies_to_the_player(monkeypatch):
    right = corners.Line
    monkeypatch.setattr(corners, "Line", lambda types, backs, fronts, signs: right(types, backs - 1, fronts, signs))
    assert not feltmath.audit(small(dealer_pushes_with="pair of kings"))


def test_any_number_of_threads_gives_the_same_table():
    on_one = only(small(), threads=1)
    only(small(wheel="lowest"))  # so that the first count is no longer kept
    assert only(small(), threads=2).rows == on_one.rows


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([{"holding": "no pair", "front": "two best singles"}], r"leaves( \w\w){7} unset: no line fits"),
        ([{"front": "highest pair"}], r"leaves( \w\w){7} unset: line 1 fits"),
        (
            [{"front": ["highest pair", "pair from the three", "pair from the four", "pair of aces"]}],
            r"sets( \w\w){7} foul: line 1 puts",
        ),
    ],
)
def test_a_house_way_that_leaves_a_hand_unset_or_foul_is_refused_with_that_hand(lines, words):
    with pytest.raises(feltmath.FeltmathError, match=rf"house_ways\.own: {words}"):
        only(small(**{"house_ways.own": lines}))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"dealer_shows": 1}, "all 7 cards or none"),
        ({"house_way": "trump"}, "unknown house way"),
        ({"paytables.1.flush": 2}, "a win has one pay"),
        ({"deck.joker": "wild"}, "no wild card but one joker"),
        ({"house_ways.own": [{"front": "best singles"}]}, "did you mean 'two best singles'"),
        ({"house_ways.own": [{"holding": "no pair", "rank": "A", "front": "two best singles"}]}, "has no set"),
        ({"house_ways.own": [{"front": "highest pair"}, {"rank": "A", "front": "lowest pair"}]}, "never reached"),
        ({"house_ways.best": [{"front": "two best singles"}]}, "choose another"),
    ],
)
def test_what_cannot_be_counted_is_refused(changes, words):
    with pytest.raises(feltmath.FeltmathError, match=words):
        small(**changes)


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"rankings.pai-gow": {"like": "poker"}}, "name of a built-in ranking"),
        ({"wagers.insurance.uses": "losing hand"}, "how both hands are set"),
    ],
)
def test_a_side_bet_that_would_be_misread_is_refused(overrides, words):
    with pytest.raises(feltmath.FeltmathError, match=words):
        feltmath.load_game("pai-gow-poker", overrides=overrides)


def test_hand_lists_the_settings_and_the_house_way(cli):
    listed = cli("hand", "pai-gow-poker", "Ah Kd Js Jc 7h 2d 2c", "--wager", "main", "--format", "json").json
    taken = {name: each["front"] for each in listed["choices"] for name in each["taken_by"]}
    assert taken == {"best": ["Ah", "Kd"], "house-way": ["2d", "2c"]}
    assert Fraction(listed["value"]) == max(Fraction(each["value"]) for each in listed["choices"])


@pytest.mark.parametrize("shown", [0, 7])
def test_the_kinds_of_hand_add_up_to_what_the_house_way_costs(cli, shown):
    settings = [f"--set={key}={value}" for key, value in (SMALL | {"wagers.main.dealer_shows": shown}).items()]
    study = cli("strategy", "pai-gow-poker", *settings, "--format", "json").json
    costs = {each["strategy"]: Fraction(each["cost"]) for each in study["strategies"]}
    assert sum(Fraction(each["gain"]) for each in study["departures"]) == costs["house-way"] > 0


def edited_log(tmp_path, game, edit, **options):
    path = tmp_path / "log.csv"
    feltmath.simulate(game, 400, wager="main", log=path, **options)
    rounds = list(csv.DictReader(path.read_text().splitlines()))
    edit(rounds)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rounds[0]))
        writer.writeheader()
        writer.writerows(rounds)
    return feltmath.monitor(game, path, wager="main")


def test_a_replay_finds_a_dealer_who_sets_a_hand_wrongly(tmp_path):
    def edit(rounds):
        hand = rounds[7]["dealer cards"].split()
        right = plain_rules.foxwoods(SMALL_RULES, hand)
        other = next(each for each in plain_rules.settings(SMALL_RULES, hand) if each[:2] != right[:2])
        rounds[7] |= {"dealer front": " ".join(other[2]), "player front": ""}

    players_fault, difference = edited_log(tmp_path, small(), edit).differences
    assert "the player sets no card" in players_fault
    assert difference.startswith("line 9")
    assert "and the house way sets" in difference


def test_a_round_that_the_dealer_set_wrongly_is_still_settled(tmp_path):
    def edit(rounds):
        rounds[0] |= {"dealer front": rounds[0]["player front"], "net": "25"}
        rounds[1]["dealer front"] = ""

    verdict = edited_log(tmp_path, small(), edit).as_dict()
    assert [verdict[key] for key in ("mispaid_rounds", "rounds_set_wrongly", "impossible_rounds")] == ["1", "1", "0"]
    assert any("rounds that do not say" in text for text in verdict["not_checked"])


def test_a_replay_prices_the_house_way_and_names_a_missing_column(tmp_path):
    def drop_the_dealers_front(rounds):
        for each in rounds:
            del each["dealer front"]

    verdict = edited_log(tmp_path, small(), drop_the_dealers_front, strategy="house-way").as_dict()
    assert verdict["holds"]
    assert verdict["split"]["choices"] < 0
    assert any("how the dealer set" in text for text in verdict["not_checked"])


@pytest.mark.parametrize(("front", "words"), [("", "a front hand has 2 cards"), (None, "not a part of the hand")])
def test_a_replay_refuses_a_front_that_cannot_be(tmp_path, front, words):
    def edit(rounds):
        rounds[0]["player front"] = rounds[0]["dealer front"] if front is None else front

    assert words in edited_log(tmp_path, small(), edit).differences[0]


def settle(deal, fault=None):
    back = SMALL_RULES.value([card for card in deal.player if card not in deal.front])
    front = plain_rules.front_value(map(plain_rules.face, deal.front))
    their_back, their_front, _ = plain_rules.foxwoods(SMALL_RULES, deal.dealer, fault)
    front_wins = front >= their_front if fault == "copies win" else front > their_front
    return [-1, 0, Fraction(19, 20)][(back > their_back) + front_wins]


@slow
def test_the_settlement_test_passes_a_right_function_and_catches_wrong_ones():
    assert assert_settlement_matches(small(), settle, deals=200).deals > 5000
    for fault in ("copies win", "lower three"):
        with pytest.raises(AssertionError, match="the rules pay"):
            assert_settlement_matches(small(), partial(settle, fault=fault), deals=200)


@pytest.mark.parametrize(
    ("ranks", "fault"), [("TJQKA", "lower three"), pytest.param("56789TJQKA", "no exception", marks=slow)]
)
def test_a_studios_house_way_is_tried_on_every_type_of_hand(ranks, fault):
    game, rules = small(**{"deck.ranks": " ".join(ranks)}), plain_rules.rules_for(ranks)
    assert assert_house_way_matches(game, lambda hand: plain_rules.foxwoods(rules, hand)[2]) > 300
    with pytest.raises(AssertionError, match="the house way sets"):
        assert_house_way_matches(game, lambda hand: plain_rules.foxwoods(rules, hand, fault)[2])
    with pytest.raises(AssertionError, match="not two of those cards"):
        assert_house_way_matches(game, lambda hand: hand[:3])

    def fails_one_card_short_of_a_flush(hand):
        longest = max(sum(card[1] == suit for card in hand) for suit in "cdhs")
        return () if longest == 4 and "Jk" not in hand else plain_rules.foxwoods(rules, hand)[2]

    with pytest.raises(AssertionError, match="not two of those cards"):
        assert_house_way_matches(game, fails_one_card_short_of_a_flush)
