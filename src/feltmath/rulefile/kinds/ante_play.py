"""The `ante-play` kind: an ante, then one decision to fold or to make a Play wager against the dealer."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from feltmath.model.amounts import MAX_DIGITS, spell, stored
from feltmath.model.bets import EVEN_MONEY, FOLDING, PUSHES, Bet, ByHand, Due, Pay, Street
from feltmath.model.deal import DEALER, PLAYER, Pile, View
from feltmath.model.game import Reading, Wager
from feltmath.model.layouts import ByShowdown
from feltmath.model.rankings import DEFAULT, check_size
from feltmath.model.schedules import Rows, Schedule, ranges_of
from feltmath.rulefile.kinds import common, settlement
from feltmath.rulefile.kinds.settlement import ANTE, BETS, BLIND, SETTLE, UsualBet
from feltmath.rulefile.kinds.settlement_readings import long_flush_reading, ties_reading, with_settlement_readings
from feltmath.rulefile.section import Section
from feltmath.rulefile.strategies import read_strategies
from feltmath.rulefile.values import whole_number

MAX_PLAY = "max_play"
SMALLEST_BET = Fraction(1, 10**MAX_DIGITS)  # stands in for a bad min_play, so that no max_play is found below it

# What each bet is due when the dealer does not qualify, unless the file says otherwise.
IF_DEALER_MISSES = {ANTE: EVEN_MONEY, BLIND: PUSHES, BETS: PUSHES}
KEYS_THAT_SETTLE = (BLIND, "other_wins", "if_dealer_misses", SETTLE)


def players_pile(cards: int) -> Pile:
    return Pile("player", PLAYER, cards, seen_from=0)


def dealers_piles(cards: int, shown: int) -> tuple[Pile, ...]:
    face_up = Pile("upcard", DEALER, shown, seen_from=0)
    face_down = Pile("dealer", DEALER, cards - shown, seen_from=None)
    return tuple(pile for pile in (face_up, face_down) if pile.cards)


def read_ante_play(section: Section, cards: int) -> Wager:
    basics = common.read_basics(section, (players_pile(cards),))
    hand = basics.hand
    dealer_cards = section.value("dealer_cards", default=cards)
    section.checked("dealer_cards", lambda: check_size(hand.ranking, dealer_cards))
    shown = section.take("dealer_shows", whole_number(0, dealer_cards))
    dealer = View(dealers_piles(dealer_cards, shown), hand.ranking, hand.ace_low)
    qualifier = common.read_qualifier(section, dealer)
    min_play = section.attempt(lambda: section.value("min_play"), fallback=SMALLEST_BET)
    max_play = section.attempt(lambda: _read_max_play(section, basics, min_play), fallback=_one_limit(hand, min_play))
    bonus = settlement.read_bonus(section, basics)
    caps = common.read_caps(section)
    paytables = common.read_paytables(section, lambda table: _read_wins(table, basics))
    settled = settlement.read_settlement(section, basics, _usual_bets(section, basics.for_one), paytables, bonus)
    bets = tuple(map(_with_no_miss, settled.bets)) if qualifier.takes_any_hand(dealer_cards) else settled.bets
    streets = (Street("Play wager", FOLDING, (min_play,), "play {}x", up_to=MAX_PLAY),)
    strategies = read_strategies(section, hand, streets)
    larger_on_a_tie = common.read_larger_on_a_tie(section)
    several_sizes = any(limit != min_play for limit in _limits_in_use(max_play, hand))
    readings = (
        *common.hand_readings(section, hand),
        *_showdown_readings(section, hand, paytables),
        *_play_readings(cards, shown, several_sizes),
        common.tie_reading(section, larger_on_a_tie),
        *common.money_readings(section),
        *common.cap_readings(caps, section.currency),
    )
    is_usual = not any(key in section.resolved for key in KEYS_THAT_SETTLE)
    wager = Wager(
        id=section.key[-1],
        name=basics.name,
        unit="ante",
        for_one=basics.for_one,
        currency=section.currency,
        stake=common.read_money(section, "stake"),
        hand=hand,
        dealer=dealer,
        qualifier=qualifier,
        streets=streets,
        larger_on_a_tie=larger_on_a_tie,
        strategies=strategies,
        bets=bets,
        paytables=paytables,
        bonuses=settled.bonuses,
        commission=settled.commission,
        limits={MAX_PLAY: max_play},
        caps=caps,
        layout=ByShowdown(
            bets=bets, bonuses=settled.bonuses, is_each_bet_capped=bool(caps.each), several_sizes=several_sizes
        ),
        readings=readings,
        sources=common.sources_of(section),
    )
    return with_settlement_readings(section, basics, wager, settled, is_usual)


def _usual_bets(section: Section, for_one: bool) -> list[UsualBet]:
    """The paytable pays the blind where there is one, and otherwise the Play wager."""
    blind = section.value(BLIND)
    other_wins: Pay = PUSHES if blind else EVEN_MONEY
    if "other_wins" in section.table:
        other_wins = settlement.read_other_wins(section, for_one, has_blind=blind > 0)
    by_hand = ByHand(other_wins)
    fates = section.section("if_dealer_misses", required=False)
    if BLIND in fates.table and not blind:
        raise fates.error("is given, but there is no blind", BLIND)

    def lines(key: str, win: Due) -> settlement.Lines:
        fate = fates.optional_value(key)
        return settlement.against_a_dealer(win, settlement.FATES[fate] if fate else IF_DEALER_MISSES[key])

    bets = [UsualBet("ante", ANTE, lines(ANTE, EVEN_MONEY))]
    if blind:
        bets.append(UsualBet("blind", BLIND, lines(BLIND, by_hand), units=blind))
    play = lines(BETS, EVEN_MONEY if blind else by_hand)
    del play[settlement.FOLD]
    return [*bets, UsualBet("Play wager", BETS, play, street=0, is_out_at_a_fold=False)]


def _with_no_miss(bet: Bet) -> Bet:
    """Where the dealer always qualifies, a bet that "plays" after a miss need not be counted as one that does."""
    if bet.settlement.dealer_misses is not None:
        return bet
    return replace(bet, settlement=bet.settlement._replace(dealer_misses=PUSHES))


def _read_wins(table: Section, basics: common.Basics) -> Schedule[Pay]:
    pays = common.read_wins(table, basics, basics.for_one)
    if pays.values.get(DEFAULT, EVEN_MONEY) != EVEN_MONEY and not _takes_default(pays.rows, basics.hand):
        raise table.error("is never paid, because every hand has a row", DEFAULT)
    return pays


def _takes_default(rows: Rows, hand: View) -> bool:
    """Says whether any hand is left for the default row."""
    return any(rows.sure_row(hands) == DEFAULT for hands in ranges_of(hand.ranking, hand.cards, [rows]))


def _limits_in_use(max_play: Schedule[Fraction], hand: View) -> list[Fraction]:
    return [limit for row, limit in max_play.values.items() if row != DEFAULT or _takes_default(max_play.rows, hand)]


def _one_limit(hand: View, limit: Fraction) -> Schedule[Fraction]:
    return Schedule(Rows(hand.ranking, (), has_default=True), {DEFAULT: limit})


def _read_max_play(section: Section, basics: common.Basics, min_play: Fraction) -> Schedule[Fraction]:
    hand = basics.hand
    if isinstance(section.table.get(MAX_PLAY), dict):
        table = section.section(MAX_PLAY)
        limits = common.read_schedule(table, basics, table.value, worth=Fraction)
    else:
        limit = section.value(MAX_PLAY, default=min_play, store=lambda most: {DEFAULT: stored(most)})
        limits = _one_limit(hand, limit)
    for row, limit in limits.values.items():
        if limit < min_play:
            raise section.error(f"{spell(limit)} is below min_play, which is {spell(min_play)}", MAX_PLAY, row)
    for hands in reversed(ranges_of(hand.ranking, hand.cards, [limits.rows])):
        if limits.rows.sure_row(hands) is None:
            raise section.error(f"gives no limit for a {hands.name}; add a default", MAX_PLAY)
    return limits


def _showdown_readings(section: Section, hand: View, paytables: Mapping[str, Schedule[Pay]]) -> Iterator[Reading]:
    if hand.ranking.by_length:
        yield long_flush_reading()
    yield Reading(
        "dealer_misses",
        "The player stays and the dealer does not qualify?",
        "If the dealer does not qualify, the ante wins 1 to 1 and the Play wager is returned, whatever the player "
        "holds.",
        other_answer="The ante then goes to the better hand.",
        other={(*section.key, "if_dealer_misses", ANTE): "plays"},
    )
    yield ties_reading(section, has_blind=False)
    question = "Which wager does the paytable pay?"
    if all(pays.values == {DEFAULT: EVEN_MONEY} for pays in paytables.values()):
        yield Reading("paid_by_hand", question, "A winning ante and a winning Play wager are each paid 1 to 1.")
        return
    yield Reading(
        "paid_by_hand",
        question,
        "The paytable pays the Play wager. A winning ante is paid 1 to 1.",
        other_answer="The paytable pays the ante against a dealer who qualifies, and the Play wager is paid 1 to 1.",
        other={(*section.key, SETTLE, ANTE, "win"): "paytable", (*section.key, SETTLE, BETS, "win"): 1},
    )
    lowest = hand.ranking.categories[0].name
    if all(pays.values.get(lowest) == EVEN_MONEY for pays in paytables.values()):
        yield Reading(
            "lowest_win",
            f"What does a win with {lowest} pay on the Play wager?",
            f"A win with {lowest} pays 1 to 1 on the Play wager.",
            key=f'paytable row "{lowest}"',
            other_answer="The Play wager is only returned.",
            other={(*section.key, "paytables", table, lowest): "push" for table in paytables},
        )


def _play_readings(cards: int, shown: int, several_sizes: bool) -> Iterator[Reading]:
    if several_sizes:
        answer = "The Play wager may be of any size from the minimum to the limit."
        yield Reading("play_size", "How large may the Play wager be?", answer, "min_play, max_play")
    upcards = {0: "none of the dealer's", 1: "the dealer's upcard"}.get(shown, f"{shown} of the dealer's")
    yield common.sight_reading(f"all {cards} cards of the hand, and {upcards}")
