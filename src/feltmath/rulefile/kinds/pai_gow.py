"""The `pai-gow` kind: each side sets seven cards as two hands, and the dealer does so by the house way."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from feltmath.errors import RuleError, quoted
from feltmath.model.bets import LOSES, PUSHES, Bet, ByHand, Caps, Odds, Pay, Settlement
from feltmath.model.deal import View
from feltmath.model.game import Reading, Wager
from feltmath.model.layouts import ByResult
from feltmath.model.moves import BACK, FRONT, PAI_GOW_RANKING, Split
from feltmath.model.phrases import Phrase, read_phrase
from feltmath.model.rankings import DEFAULT, LOWEST, SECOND_HIGHEST, Ranking
from feltmath.model.schedules import Schedule
from feltmath.rulefile.house_ways import read_house_ways
from feltmath.rulefile.kinds import common
from feltmath.rulefile.kinds.ante_play import dealers_piles, players_pile
from feltmath.rulefile.kinds.settlement import read_commission
from feltmath.rulefile.kinds.settlement_readings import commission_reading
from feltmath.rulefile.section import Section
from feltmath.rulefile.values import one_of


def read_pai_gow(section: Section, cards: int) -> Wager:
    if cards != FRONT + BACK:
        raise section.error(f"needs a game with cards = {FRONT + BACK}, not {cards}", "kind")
    name = section.value("name", default=section.key[-1])
    ranking = _read_ranking(section)
    hand = View((players_pile(cards),), ranking)
    basics = common.Basics(name, hand, common.read_for_one(section), own_hands={})
    shown = section.value("dealer_shows")
    if shown not in (0, cards):
        raise section.error(f"feltmath can count a dealer who shows all {cards} cards or none", "dealer_shows")
    pushes_with = section.optional("dealer_pushes_with", lambda text: _read_back(text, ranking), lambda row: row.name)
    commission = read_commission(section)
    caps = Caps(each=common.read_money(section, "max_payout"))
    stake = common.read_money(section, "stake")
    paytables = common.read_paytables(section, lambda table: _read_the_win(table, basics))
    house_ways = read_house_ways(section.section("house_ways"))
    dealers_way = section.take("house_way", one_of(house_ways, "house way"))
    move = Split(house_ways[dealers_way], pushes_with, house_ways)
    return Wager(
        id=section.key[-1],
        name=name,
        for_one=basics.for_one,
        currency=section.currency,
        stake=stake,
        hand=hand,
        dealer=View(dealers_piles(cards, shown), ranking),
        streets=(Split.street,),
        move=move,
        bets=(Bet("wager", Settlement(win=ByHand(otherwise=PUSHES), tie=PUSHES, lose=LOSES, dealer_misses=PUSHES)),),
        paytables=paytables,
        commission=commission,
        caps=caps,
        layout=ByResult(move.push_words),
        readings=(
            *_readings(section, ranking, commission, is_face_up=shown > 0),
            *common.cap_readings(caps, section.currency),
            *common.money_readings(section),
        ),
        sources=common.sources_of(section),
    )


def _read_ranking(section: Section) -> Ranking:
    poker = section.rankings["poker"]
    if poker.deck.wilds > (1 if poker.deck.joker_is_a_bug else 0):
        message = 'takes no wild card but one joker, with deck.joker = "ace, straight or flush"'
        raise section.error(message, "kind")
    return replace(poker, name=PAI_GOW_RANKING, wheel=section.value("wheel"))


def _read_back(text: object, ranking: Ranking) -> Phrase:
    phrase = read_phrase(str(text), ranking, BACK)
    if phrase.suit or phrase.or_better:
        raise RuleError(f'expected one kind of back hand, such as "Q-high", not {quoted(text)}')
    return phrase


def _read_the_win(table: Section, basics: common.Basics) -> Schedule[Pay]:
    if rows := [row for row in table.table if row != DEFAULT]:
        raise table.error("a win has one pay, as in `default = 1`; a pay by hand is for a side bet", rows[0])
    pays = common.read_wins(table, basics, basics.for_one)
    if pays.values[DEFAULT] == Odds(Fraction(0)):
        raise table.error("must win something", DEFAULT)
    return pays


def _readings(section: Section, ranking: Ranking, commission: Fraction, is_face_up: bool) -> Iterator[Reading]:
    answers: dict[object, str] = {place: f"A-2-3-4-5 is the {place} straight." for place in (SECOND_HIGHEST, LOWEST)}
    yield common.switch(section, "Where does the straight with a low ace rank?", "wheel", answers, ranking.wheel)
    if ranking.deck.wilds:
        answer = (
            "A hand made with the joker ties the same hand made without it. In a flush, the joker is the highest card "
            "that the flush lacks."
        )
        yield Reading("wild_cards", "How does a hand with the joker rank?", answer)
    answer = "Two hands of one kind are compared by every rank, and never by suit. Equal hands go to the dealer."
    yield Reading("ties", "How are ties broken?", answer)
    yield Reading("foul", "A front hand that outranks the back?", "No hand is set with the front above the back.")
    if commission:
        yield commission_reading(commission)
    answer = "Of two settings of equal value, the player takes the one with the better back hand."
    yield Reading("equal_settings", "Two settings of equal value?", answer, effect="No effect.")
    dealers = "the dealer's two hands" if is_face_up else "none of the dealer's"
    yield common.sight_reading(f"all 7 cards of the hand, and {dealers}")
