"""The table of keys: the manual follows it, every mistake is reported, and a new key leaves old hashes alone."""

import re
from pathlib import Path

import pytest

import feltmath
from feltmath.rulefile.keys import ANTE_PLAY, RULE_FILE, TOPICS
from feltmath.rulefile.mistakes import MAX_LISTED
from feltmath.rulefile.shapes import DROP, ByKind, Entries, Hashed, Keys, ListOf, Scalar, ScalarOrTable

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [
    "rule-files",
    "paytables",
    "main-wagers",
    "sheet",
    "decks",
    "side-bets",
    "progressives",
    "strategies",
    "interpretations",
    "draw-poker",
    "pai-gow",
]
REFERENCE = "\n".join((DOCS / f"{page}.md").read_text("utf-8") for page in PAGES)
TABLES = [table.splitlines() for table in re.findall(r"(?m)(?:^\|.*\n)+", REFERENCE)]
KEY_ROWS = [row for table in TABLES if table[0].startswith("| key") for row in table[2:]]


def keys_in(shape, met):
    """Gives every key, with whether it is in a small table that the manual describes in its parent's row."""
    match shape:
        case Keys(keys) if shape not in met and shape.noun == "key":
            met.add(shape)
            for name, key in keys.items():
                yield name, key, shape.name in ("prize", "note") or (shape.name is None and len(keys) <= 3)
                yield from keys_in(key.shape, met)
        case Entries(inner) | ListOf(inner) | ScalarOrTable(_, inner):
            yield from keys_in(inner, met)
        case ByKind(kinds):
            for inner in kinds.values():
                yield from keys_in(inner, met)


KEYS = list(keys_in(RULE_FILE, set()))


def named_in(row):
    """`meters.ID.seed` names two keys."""
    paths = re.findall(r"`(.+?)`", row.split("|")[1])
    return {part for path in paths for part in path.split(".") if not part.isupper()}


def rows_for(name):
    return [row for row in KEY_ROWS if name in named_in(row)]


def test_every_key_has_a_row_in_the_manual():
    in_code = " ".join(re.findall(r"`([^`\n]+)`", REFERENCE))
    assert len(KEYS) > 100
    assert {name for name, _, is_small in KEYS if not is_small and not rows_for(name)} == set()
    assert {name for name, _, is_small in KEYS if is_small and not re.search(rf"\b{name}\b", in_code)} == set()
    assert [topic for topic in TOPICS if f"`{topic}`" not in REFERENCE] == []


def test_the_manual_has_no_key_that_the_loader_lacks():
    assert {name for row in KEY_ROWS for name in named_in(row)} - {name for name, _, _ in KEYS} == set()


def test_the_manual_gives_every_choice():
    choices = {
        choice
        for _, key, _ in KEYS
        if isinstance(key.shape, Scalar)
        for choice in key.shape.json_schema.get("enum", ())
        if isinstance(choice, str) and choice != DROP
    }
    assert "on any street" in choices
    assert {choice for choice in choices if not re.search(f'`"?{re.escape(choice)}"?`', REFERENCE)} == set()


def test_the_manual_gives_every_default():
    def is_given(name, default):
        written = f'"{default}"' if isinstance(default, str) else str(default).lower()
        return any(written in row.split("|")[-2] for row in rows_for(name))

    with_defaults = [(name, key.default) for name, key, is_small in KEYS if key.default is not None and not is_small]
    assert [(name, default) for name, default in with_defaults if not is_given(name, default)] == []


def mistakes_in(saved, text):
    with pytest.raises(feltmath.FeltmathError) as refusal:
        feltmath.load_game(saved(text))
    return [line.partition(".toml: ")[2] or line for line in str(refusal.value).splitlines()]


def test_every_mistake_is_reported_in_the_order_of_the_file(saved):
    heading, *found = mistakes_in(
        saved,
        """
        cards = 5
        curency = "$"
        [wagers.main]
        kind = "ante-play"
        ranking = "poker"
        dealer_qualifies = "A-Z"
        board = 1
        max_play = { default = 2, flish = 3 }
        paytables.1 = { "royal flish" = 100, flush = "lots", straight = 4 }
        paytables.2 = { pair = -1 }
        strategies.own = [{ at_least = "pear" }, { suited = true }, { upcard = "Q..2" }]
        equal_actions = "bigger"
        [wagers.bonus]
        kind = "side"
        hands.red = { onyl = "red" }
        paytables.1.red = 5
        [wagers.jackpot]
        kind = "progressive"
        stake = 1
        meters.1 = { seed = 1000, increment = "3%" }
        paytables.1 = { "royal flush" = "all of it", "ful house" = 50 }
        paytable_notes.7.basis = "rule"
        """,
    )
    assert heading == "the rules have at least 15 mistakes:"
    assert [line.split(": ")[0].removeprefix("wagers.") for line in found] == [
        "curency",
        "main.dealer_qualifies",
        "main.board",
        "main.max_play.flish",
        'main.paytables.1."royal flish"',
        "main.paytables.1.flush",
        "main.paytables.2.pair",
        "main.strategies.own.1.at_least",
        "main.strategies.own.2.suited",
        "main.strategies.own.3.upcard",
        "main.equal_actions",
        "bonus.hands.red.onyl",
        'jackpot.paytables.1."royal flush"',
        'jackpot.paytables.1."ful house"',
        "jackpot.paytable_notes.7",
    ]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("wagers.main.board = 2", 'wagers.main.board: is for a wager of kind "streets" or "shared-board"'),
        ("wagers.main.meters.1.seed = 5", 'wagers.main.meters: is for a wager of kind "progressive"'),
        (
            "wagers.main.strategies.own = [{ improves = true }]",
            'wagers.main.strategies.own.1.improves: is for a wager of kind "shared-board"',
        ),
    ],
)
def test_a_key_of_another_kind_says_so(saved, change, expected):
    assert mistakes_in(saved, f"extends = 'caribbean-stud'\n{change}") == [expected]


def test_a_misspelt_key_is_not_also_missing(saved):
    text = "cards = 3\nwagers.main = { kind = 'ante-play', ranking = 'flush', dealer_qualifys = 'any', "
    (found,) = mistakes_in(saved, text + "paytables.1.default = 1 }")
    assert "did you mean 'dealer_qualifies'?" in found


def test_a_great_many_mistakes_are_cut_short(saved):
    rows = "\n".join(f"wagers.main.paytables.{number}.flish = 5" for number in range(3000))
    heading, *found = mistakes_in(saved, f"extends = 'caribbean-stud'\n{rows}")
    assert (heading, len(found)) == (f"the rules have more than {MAX_LISTED} mistakes:", MAX_LISTED)


def test_a_key_can_stay_out_of_the_hash_while_it_has_its_default():
    def rules(**changes):
        overrides = {f"wagers.main.{key}": value for key, value in changes.items()}
        return feltmath.load_game("caribbean-stud", overrides=overrides).rules

    assert ANTE_PLAY["equal_actions"].hashed is Hashed.UNLESS_DEFAULT
    assert "equal_actions" not in rules()["wagers"]["main"]
    assert rules(equal_actions="Smaller") == rules() != rules(equal_actions="larger")


@pytest.mark.parametrize(
    "mistake",
    [
        "wagers.main.min_play = 0",
        "wagers.pair-plu.paytables.1.pair = 2",
        'wagers.pair-plus.paytables.1 = { pair = 1, "one pair" = 2 }',
        "wagers.main.blind = 'drop'",
    ],
)
def test_one_mistake_does_not_hide_a_bad_row_elsewhere(saved, mistake):
    text = f"extends = 'three-card-poker'\n{mistake}\nwagers.six-card-bonus.paytables.1.flish = 5"
    heading, *found = mistakes_in(saved, text)
    assert heading == "the rules have at least 2 mistakes:"
    assert any("did you mean 'flush'?" in line for line in found)
