"""Every key of a rule file. The loader's checks, the JSON Schema and the test of the manual all come from here.

To add a key, list it below, read it in its module under kinds/ with `Section.value`, and give it a row in the manual.
"""

from dataclasses import replace

from feltmath.model.amounts import CURRENCIES, read_antes, read_bet_size, read_number, read_positive, read_rate
from feltmath.model.cards import ACE, DECK, MAX_JOKERS, SUITS
from feltmath.model.clauses import COLOUR, RANK, SUIT
from feltmath.model.conditions import RESULTS
from feltmath.model.deal import USUAL_SEATS
from feltmath.model.game import BASES, HOUSE
from feltmath.model.house_ways import FRONTS, HOLDINGS, MADE_HANDS
from feltmath.model.rankings import LOWEST, MAX_CARDS, RANKINGS, SECOND_HIGHEST, WHEELS
from feltmath.model.sheet_settings import OPTIONAL_SECTIONS, SECTIONS
from feltmath.model.strategies import LARGEST
from feltmath.rulefile.card_sets import read_card_set, read_ranks, read_trait
from feltmath.rulefile.setting import LOSING_HAND, USES
from feltmath.rulefile.shapes import (
    DROP,
    ByKind,
    Entries,
    Hashed,
    Key,
    Keys,
    ListOf,
    Scalar,
    ScalarOrTable,
    choice,
    number,
    one_or_several,
    text,
    whole,
)
from feltmath.rulefile.sheet_values import read_label, read_logo, read_paragraphs, read_sections, read_signatures
from feltmath.rulefile.values import read_bet_sizes, read_name, read_names, read_note_text, read_switch
from feltmath.version import FORMAT

MAX_ROWS = 50
MAX_STREETS = 6
MAX_LINES = 4
MAX_TESTS = 100
MAX_PACKS = 100
BUG = "ace, straight or flush"
EQUAL_HOLDS = ("fewer cards", "more cards")

NAME = text(read_name)
SWITCH = Scalar({"enum": [True, False, DROP]}, read_switch)
RANKING = Scalar({"type": "string", "examples": list(RANKINGS)})  # a file may add its own
MONEY = number(read_positive)
PAYS = Entries(number())  # by row

# What a file says about its rules

# Each is the `topic` of a Reading. One that is also a key is a switch.
TOPICS = (
    *("deck", "equal_suits", "low_straight", "ace_low", "two_straight_flushes", "long_flush", "board_qualifies"),
    *("dealer_misses", "ties", "paid_by_hand", "lowest_win", "play_size", "equal_actions", "sees", "edge", "deals"),
    *("losing_hand", "two_rows", "fold_forfeits", "money_pays", "max_payout", "max_total_payout", "inputs", "pays"),
    *("own_contribution", "reseeds", "fixed_prizes_from", "below_the_seed", "or_meter", "replacement_resets"),
    *("reserve", "several_winners", "seats", "money_prizes", "at_least", "overflow", "stakes", "meter_awards"),
    *("envy", "misdeal", "commission", "wild_cards", "natural", "best_line", "missing_ranks"),
    *("equal_holds", "draw", "wheel", "foul", "equal_settings"),
)
NOTE_TEXT = Scalar({"type": "string", "minLength": 1}, read_note_text)
SOURCE_AND_NOTE = {
    "source": Key("Where it comes from.", NOTE_TEXT),
    "note": Key("Printed beside it.", NOTE_TEXT),
}
BASIS = Key("Whether the rules state it, it is read into their silence, or it comes from outside them.", choice(BASES))
NOTE = Keys({"basis": BASIS, **SOURCE_AND_NOTE}, name="note")
# These are kept apart from the resolved rules, so no hash rests on them.
NOTE_KEYS = {
    **SOURCE_AND_NOTE,
    "optional": Key("Whether the player may go without the wager.", SWITCH),
    "paytable_notes": Key("One table for each paytable's id.", Entries(NOTE)),
    "inherited": Key(
        "The rows that each table took from the game that it extends. feltmath writes this.",
        Entries(one_or_several(NAME, read_names)),
    ),
    "readings": Key(
        "One table for each question that rules can leave open.",
        Keys({topic: Key("A note on this question.", NOTE) for topic in TOPICS}, noun="reading", name="readings"),
    ),
}

# Every wager

EVERY_WAGER = {
    "kind": Key("What sort of wager it is.", text(), is_required=True),
    "name": Key("Shown in reports.", NAME),
    "ranking": Key("How its hands are ranked.", RANKING),
    "ace_low": Key("Whether A-2-3 is a run, under the straight-flush ranking.", SWITCH, default=True),
    "pays": Key("How a bare number is read.", choice(["to 1", "for 1"]), default="to 1"),
    "paytables": Key("One table for each id, with a pay for each row.", Entries(PAYS, most=5000), is_required=True),
    "stake": Key("The wager, in money.", MONEY),
    **NOTE_KEYS,
}
MAX_PAYOUT = Key("The most that any one bet can win, in money.", MONEY)

# Hands of a wager's own

TRAIT = Scalar({"enum": [SUIT, COLOUR, "color", RANK, DROP]}, read_trait)
SO_MANY_CARDS = whole(1, 2 * MAX_CARDS)
MATCHES = Keys(
    {
        "cards": Key("The cards to be matched.", choice(use for use in USES if use != LOSING_HAND), is_required=True),
        "by": Key("What must be alike.", TRAIT, default=RANK),
        "count": Key("How many cards must match.", SO_MANY_CARDS, default=1),
    }
)
NAMED_HAND = Keys({}, name="hand")  # it holds others of its own shape, so it is made before its keys are
NAMED_HANDS = ListOf(NAMED_HAND, MAX_TESTS, example='tests, such as [{ is = "pair" }, { same = "suit" }]')
HAND_TESTS = {
    "is": Key("A row that the cards satisfy.", text()),
    "same": Key("What all the cards share.", TRAIT),
    "only": Key('Every card is one of these, such as "J..K" or "red".', text(read_card_set)),
    "holds": Key('Each of these is held, such as "A K Q" or "As Ks".', text()),
    "at_least": Key("At least so many cards of each set.", Entries(SO_MANY_CARDS)),
    "suit_lengths": Key('The lengths of the longest suits, such as "4-3".', text()),
    "run": Key("So many of the cards have consecutive ranks.", whole(2, MAX_CARDS)),
    "matches": Key("Cards that are like some others.", MATCHES),
    "result": Key("How the player's hand compares with the dealer's.", choice(RESULTS)),
    "all": Key("Every one of these holds.", NAMED_HANDS),
    "any": Key("One or more of these hold.", NAMED_HANDS),
    "not": Key("This does not hold.", NAMED_HAND),
}
NAMED_HAND.keys.update(
    description=Key("The hand in its author's own words, for reports.", NOTE_TEXT),
    uses=Key("The cards that these tests look at.", choice(USES)),
    ranking=Key("The ranking that `is` goes by.", RANKING),
    **HAND_TESTS,
)
OWN_HANDS = Key("Hands of the wager's own, to use as rows.", Entries(NAMED_HAND, most=50))

# The main wager

LINE_ON_A_WHOLE_HAND = {
    "at_least": Key("The hand is this or better.", text()),
    "below": Key("The hand is weaker than this.", text()),
    "holds_any": Key("One of its cards has one of these ranks.", text(read_ranks)),
    "upcard": Key("The upcard has one of these ranks.", text(read_ranks)),
    "upcard_matches": Key("Whether the upcard's rank is among its cards.", SWITCH),
    "upcard_below_card": Key("The upcard ranks below the hand's Nth-highest card.", whole(1, MAX_CARDS)),
    "action": Key('"max", "min", a size, "fold", "check" or "take back".', number(), default=LARGEST),
}
# These look at single cards or at earlier bets, which a game of one decision on a whole hand does not count apart.
LINE_ON_A_STREET = LINE_ON_A_WHOLE_HAND | {
    "street": Key("Which decision this is.", whole(1, MAX_STREETS)),
    "staked_at_least": Key("So much is out already.", number(read_positive)),
    "holds": Key("At least so many cards of these ranks.", Entries(whole(1, MAX_CARDS))),
    "suited": Key("Whether all the cards seen are of one suit.", SWITCH),
    "straights": Key("At least so many straights can still be made.", whole(1, ACE)),
}
LINE_ON_A_SHARED_BOARD = LINE_ON_A_STREET | {
    "improves": Key("Whether the hand is of a higher category than the board alone.", SWITCH),
    "outs_at_most": Key("At most so many single cards make a better hand with the board.", whole(0, DECK)),
}


def _strategies(line: dict[str, Key]) -> Key:
    lines = ListOf(Keys(line), most=200, example='conditions, such as [{ at_least = "pair" }]')
    return Key("Named strategies. The first line that fits decides.", Entries(lines, most=50))


MAIN_WAGER = EVERY_WAGER | {
    "ranking": replace(EVERY_WAGER["ranking"], is_required=True),
    "max_payout": MAX_PAYOUT,
    "max_total_payout": Key("The most that one hand can win on all of the wager's bets, in money.", MONEY),
    "equal_actions": Key(
        "Which of two actions of equal value is taken.", choice(["smaller", "larger"]), default="smaller"
    ),
    "blind": Key(
        "A second wager before the deal, in antes.", number(read_antes), default=0, hashed=Hashed.UNLESS_DEFAULT
    ),
    "hands": OWN_HANDS,
    "ante_bonus": Key("Paid on the ante to a player who does not fold, win or lose.", PAYS),
    "commission": Key(
        "The share of every win that the house keeps.", number(read_rate), default=0, hashed=Hashed.UNLESS_DEFAULT
    ),
}
NET = Scalar({"type": ["number", "string"], "minimum": -1})
DUE = ScalarOrTable(NET, Entries(NET))
ENDINGS_AGAINST_A_PAYTABLE = {
    "fold": Key("What the bet nets if the player folds.", DUE),
    "win": Key("What it nets with the better hand, or against a paytable with the final hand.", DUE),
}
ENDINGS_AGAINST_A_DEALER = ENDINGS_AGAINST_A_PAYTABLE | {
    "dealer_misses": Key("What it nets if the dealer does not qualify.", DUE),
    "tie": Key("What it nets if the hands are equal.", DUE),
    "lose": Key("What it nets if the dealer's hand is the better.", DUE),
}
FATE = choice(["wins", "returned", "plays"])


def _settle(endings: dict[str, Key]) -> Key:
    return Key("One table for each bet: ante, blind, bets or a street's name.", Entries(Keys(endings), most=10))


def _if_dealer_misses(default: str | None) -> Key:
    bets = {"ante": "The ante.", "blind": "The blind.", "bets": "Every later bet."}
    fates = Keys({name: Key(meaning, FATE, default) for name, meaning in bets.items()})
    return Key("What becomes of each bet when the dealer does not qualify.", fates)


AGAINST_A_DEALER = {
    "dealer_qualifies": Key('The dealer\'s weakest qualifying hand, or "any".', text(), is_required=True),
    "dealer_shows": Key("How many of the dealer's cards the player sees.", whole(0, MAX_CARDS), default=0),
    "other_wins": Key("What a win pays with a hand that has no row.", number()),
    "settle": _settle(ENDINGS_AGAINST_A_DEALER),
}
STREET = Keys(
    {
        "name": Key("What reports call its bet.", NAME),
        "shows": Key("How many more board cards are shown before this decision.", whole(0, MAX_CARDS), default=0),
        "bets": Key(
            "The sizes that may be staked, in antes.", one_or_several(number(), read_bet_sizes), is_required=True
        ),
        "otherwise": Key(
            "What staking nothing means.", choice(["fold", "check", "take back"], "action"), is_required=True
        ),
    },
    name="street",
)
WITH_A_BOARD = {
    "board": Key("How many board cards there are.", whole(0, MAX_CARDS - 1), is_required=True),
    "streets": Key(
        "One table for each decision, numbered from 1.", Entries(STREET, most=MAX_STREETS), is_required=True
    ),
    "seen_early": Key(
        "The board cards that the player sees from the start, by their places from 1.",
        one_or_several(whole(1, MAX_CARDS - 1)),
    ),
}
ANTE_PLAY = {
    **MAIN_WAGER,
    **AGAINST_A_DEALER,
    "equal_actions": replace(MAIN_WAGER["equal_actions"], hashed=Hashed.UNLESS_DEFAULT),
    "strategies": _strategies(LINE_ON_A_WHOLE_HAND),
    "dealer_cards": Key("How many cards the dealer gets.", whole(1, MAX_CARDS), hashed=Hashed.UNLESS_DEFAULT),
    "min_play": Key("The least Play wager, in antes.", number(read_bet_size), default=1),
    "max_play": Key(
        "The largest Play wager, in antes: a number, or a table by hand.",
        ScalarOrTable(number(read_bet_size), Entries(number(read_bet_size))),
    ),
    "if_dealer_misses": _if_dealer_misses(default=None),
}
RAISES = Key("Whether a raise ends the betting.", choice(["once", "on any street"]), default="on any street")
STREET_WITH_A_LINE = Keys({**STREET.keys, "line": Key("The hand that its bet is on.", NAME)}, name="street with a line")
STREETS = {
    **MAIN_WAGER,
    **WITH_A_BOARD,
    "streets": replace(WITH_A_BOARD["streets"], shape=Entries(STREET_WITH_A_LINE, most=MAX_STREETS)),
    "lines": Key(
        "The player's several hands: for each, the places of the board cards that join the hole cards.",
        Entries(one_or_several(whole(1, MAX_CARDS - 1)), most=MAX_LINES),
    ),
    "strategies": _strategies(LINE_ON_A_STREET),
    "raises": replace(RAISES, hashed=Hashed.UNLESS_DEFAULT),
    "settle": _settle(ENDINGS_AGAINST_A_PAYTABLE),
}
SHARED_BOARD = {
    **MAIN_WAGER,
    **AGAINST_A_DEALER,
    **WITH_A_BOARD,
    "strategies": _strategies(LINE_ON_A_SHARED_BOARD),
    "raises": RAISES,
    "blind": replace(MAIN_WAGER["blind"], hashed=Hashed.ALWAYS),
    "if_dealer_misses": _if_dealer_misses(default="plays"),
}

# Main wagers on which the player chooses cards

DRAW = EVERY_WAGER | {
    "ranking": replace(EVERY_WAGER["ranking"], is_required=True),
    "pays": replace(EVERY_WAGER["pays"], default="for 1"),
    "max_payout": MAX_PAYOUT,
    "hands": OWN_HANDS,
    "equal_holds": Key("Which of two holds of equal value is taken.", choice(EQUAL_HOLDS), default=EQUAL_HOLDS[0]),
}
HOUSE_WAY_LINE = Keys(
    {
        "holding": Key("The hand's pairs and sets, with the joker as an ace.", one_or_several(choice(HOLDINGS))),
        "rank": Key("The ranks that its first set can have.", text(read_ranks)),
        "second_rank": Key("The ranks that its second set can have.", text(read_ranks)),
        "best_single": Key("The ranks that its best single card can have.", text(read_ranks)),
        "second_single": Key("The ranks that its next single card can have.", text(read_ranks)),
        "can_make": Key("Five of the cards make this.", choice(MADE_HANDS)),
        "has_joker": Key("Whether the joker is among the cards.", SWITCH),
        "front": Key(
            "What goes in front. Of several, it is the best.", one_or_several(choice(FRONTS)), is_required=True
        ),
    }
)
HOUSE_WAY_LINES = ListOf(
    HOUSE_WAY_LINE, most=200, example='lines, such as [{ holding = "one pair", front = "two best singles" }]'
)
PAI_GOW = {name: key for name, key in EVERY_WAGER.items() if name not in ("ranking", "ace_low")} | {
    "max_payout": MAX_PAYOUT,
    "commission": replace(MAIN_WAGER["commission"], hashed=Hashed.ALWAYS),
    "wheel": Key("Where A-2-3-4-5 ranks among the straights.", choice([SECOND_HIGHEST, LOWEST]), SECOND_HIGHEST),
    "dealer_pushes_with": Key("A dealer's back hand that returns the bet.", text()),
    "dealer_shows": Key("7 if the dealer sets first and face up, and otherwise 0.", whole(0, MAX_CARDS), default=0),
    "house_ways": Key(
        "Named house ways. The first line that fits decides.", Entries(HOUSE_WAY_LINES, most=20), is_required=True
    ),
    "house_way": Key("The name of the dealer's house way.", text(), is_required=True),
}

# Side bets

ON_THE_CARDS_ALONE = EVERY_WAGER | {
    "uses": Key("The cards that are judged.", choice(USES), default="hand"),
    "hands": OWN_HANDS,
    "fold_forfeits": Key("Whether a fold loses this wager too.", SWITCH, default=False),
}
SEATS = Key("Seats at the table.", whole(1, USUAL_SEATS), default=1)
ENVY = Key("By row: the money for each other player who made the wager.", Entries(number(read_number), most=MAX_ROWS))
SIDE = ON_THE_CARDS_ALONE | {
    "max_payout": MAX_PAYOUT,
    "envy": ENVY,
    "seats": replace(SEATS, hashed=Hashed.UNLESS_DEFAULT),
}

# Progressives


def _assumable(value: Scalar) -> ScalarOrTable:
    """Lets a value also be written as `{ assumed = value }`."""
    return ScalarOrTable(value, Keys({"assumed": Key("A value that the rules do not give.", value, is_required=True)}))


def _by_suit(value: Scalar) -> ScalarOrTable:
    """Lets a value also be written as a table, with one for each suit."""
    suits = {suit: Key(f"For a hand in {suit}.", value, is_required=True) for suit in SUITS}
    return ScalarOrTable(value, Keys(suits, noun="suit"))


METER = Keys(
    {
        "seed": Key("The level that the meter is reset to.", _assumable(number(read_number)), is_required=True),
        "increment": Key("Its share of each wager.", _assumable(number()), is_required=True),
        "reserve": Key("A share set aside for reseeds.", _assumable(number()), default=0),
        "ceiling": Key("The most that the meter shows.", MONEY),
        "overflow": Key("What becomes of money above the ceiling.", choice(["kept", "carried"]), default="kept"),
    },
    name="meter",
)
PRIZE = Keys(
    {
        "amount": Key("A fixed prize.", _by_suit(number())),
        "meter": Key("The meter that pays it.", _by_suit(text())),
        "share": Key("How much of that meter.", number(read_rate), default=1),
        "at_least": Key("The least that the share pays.", number(read_number)),
        "or_meter": Key("A meter that is paid instead when its award is larger.", _by_suit(text())),
    },
    name="prize",
)
PROGRESSIVE = ON_THE_CARDS_ALONE | {
    "pays": replace(EVERY_WAGER["pays"], default="for 1"),
    "paytables": replace(EVERY_WAGER["paytables"], shape=Entries(Entries(ScalarOrTable(number(), PRIZE)), most=5000)),
    "stake": replace(EVERY_WAGER["stake"], shape=_assumable(MONEY), is_required=True),
    "meters": Key("One table for each meter.", Entries(METER, most=20), is_required=True),
    "round_up_to": Key("A meter's award rounds up to this.", number(read_number), default=0),
    "fixed_prizes_from": Key('"house", or the meter that they come off.', text(), default=HOUSE),
    "replacement_resets": Key(
        "Whether a meter resets when it is paid in place of a fixed prize.", SWITCH, default=True
    ),
    "seats": SEATS,
    "stakes": Key(
        "Each stake that feeds the meters, with its share of the wagers.", Entries(number(read_rate), most=6)
    ),
    "meter_awards": Key("What a smaller stake wins of a meter.", choice(["in full", "by stake"])),
    "envy": ENVY,
}

# The file

WAGER = ByKind(
    {
        "ante-play": Keys(ANTE_PLAY),
        "streets": Keys(STREETS),
        "shared-board": Keys(SHARED_BOARD),
        "draw": Keys(DRAW),
        "pai-gow": Keys(PAI_GOW),
        "side": Keys(SIDE),
        "progressive": Keys(PROGRESSIVE),
    }
)


def _added(meaning: str, shape: Scalar, default: object = None) -> Key:
    return Key(meaning, shape, default, hashed=Hashed.UNLESS_DEFAULT)


DECK_KEYS = Keys(
    {
        "ranks": _added("The ranks in each suit.", text(read_ranks), default="2..A"),
        "jokers": _added("How many jokers a pack has.", whole(0, MAX_JOKERS), default=0),
        "joker": _added("What a joker can stand for.", choice(["wild", BUG]), default="wild"),
        "wild": Key("The other cards that are wild.", text(read_card_set)),
        "packs": _added("How many packs are shuffled together.", whole(1, MAX_PACKS), default=1),
    }
)
CATEGORIES = Scalar({"type": ["array", "string"], "items": {"type": "string"}})
OWN_RANKING = Keys(
    {
        "like": Key(
            "The ranking that it starts from.",
            choice((name for name, ranking in RANKINGS.items() if not ranking.by_length), "ranking"),
            is_required=True,
        ),
        "plays": _added("How many cards play.", whole(2, 5)),
        "order": Key("Its hands, best first.", CATEGORIES),
        "without": Key("The hands that it does not have.", CATEGORIES),
        "wheel": _added("Where the straight with a low ace ranks.", choice(WHEELS), default=LOWEST),
        "wraps": _added("Whether a straight may turn the corner, as K-A-2 does.", SWITCH, default=False),
    }
)
LABEL = Scalar({}, read_label)  # JSON Schema has no type for a TOML date
REVISION = Keys(
    {
        "revision": Key("Its number or name.", LABEL, is_required=True),
        "date": Key("When it was issued.", LABEL),
        "author": Key("Who made it.", NAME),
        "changes": Key("What changed.", NOTE_TEXT),
    }
)
PARAGRAPHS = Key("The author's own text, which opens this section.", one_or_several(NOTE_TEXT, read_paragraphs))
SHEET = Keys(
    {
        "logo": Key("A PNG or JPEG file, by a path relative to this file.", Scalar({"type": "string"}, read_logo)),
        "omit": Key("The sections to leave out.", one_or_several(choice(OPTIONAL_SECTIONS), read_sections)),
        "signatures": Key("The role of each person who signs.", one_or_several(NAME, read_signatures)),
        "revisions": Key("The sheet's history, oldest first.", ListOf(REVISION, 100, example="revisions")),
        "paragraphs": Key("The author's own text, by section.", Keys(dict.fromkeys(SECTIONS, PARAGRAPHS), "section")),
        "acknowledged": Key(
            "Some words of a warning, with the reason why it is no fault.", Entries(NOTE_TEXT, most=50)
        ),
    }
)
RULE_FILE = Keys(
    {
        "format": Key("The version of this format.", whole(FORMAT, FORMAT), default=FORMAT),
        "name": Key("Shown in reports.", NAME, default="Unnamed game"),
        "extends": Key("A built-in game, or a path relative to this file.", Scalar({"type": "string"})),
        "cards": Key("Dealt to the player, and to any dealer.", whole(1, MAX_CARDS), is_required=True),
        "currency": Key(
            "The sign that reports print before money.", choice(CURRENCIES, "currency"), hashed=Hashed.NEVER
        ),
        "deck": Key("The cards, if they are not one standard deck.", DECK_KEYS),
        "rankings": Key("One table for each ranking of the game's own.", Entries(OWN_RANKING, most=20)),
        "wagers": Key("One table for each wager.", Entries(WAGER, most=50), is_required=True),
        "sheet": Key("How the math sheet is made out.", SHEET),
    }
)
