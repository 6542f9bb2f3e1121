"""The `draw` kind: the player holds any of the cards, the rest are replaced, and a paytable settles the final hand."""

from collections.abc import Iterator
from math import comb, lcm

from feltmath.model.bets import LOSES, Bet, ByHand, Caps, Settlement
from feltmath.model.deal import BOARD, Pile, View
from feltmath.model.game import Reading, Wager
from feltmath.model.layouts import ByPaytable
from feltmath.model.moves import Draw
from feltmath.rulefile.keys import EQUAL_HOLDS
from feltmath.rulefile.kinds import common
from feltmath.rulefile.kinds.ante_play import players_pile
from feltmath.rulefile.named_hands import descriptions_in
from feltmath.rulefile.section import Section

MAX_CARDS = 5


def read_draw(section: Section, cards: int) -> Wager:
    if cards > MAX_CARDS:
        raise section.error(
            f"feltmath can count a draw to at most {MAX_CARDS} cards, and this hand has {cards}", "kind"
        )
    basics = common.read_basics(section, (players_pile(cards),))
    equal_holds = section.value("equal_holds")
    caps = Caps(each=common.read_money(section, "max_payout"))
    stake = common.read_money(section, "stake")
    paytables = common.read_paytables(section, lambda table: common.read_wins_or_loses(table, basics))
    stub = tuple(Pile(f"draw {place}", BOARD, 1, seen_from=None, places=(place,)) for place in range(1, cards + 1))
    return Wager(
        id=section.key[-1],
        name=basics.name,
        for_one=basics.for_one,
        currency=section.currency,
        stake=stake,
        hand=basics.hand,
        streets=(Draw.street,),
        move=Draw(stub, holds_more_on_a_tie=equal_holds == "more cards"),
        bets=(Bet("wager", Settlement(win=ByHand(otherwise=LOSES))),),
        paytables=paytables,
        caps=caps,
        layout=ByPaytable(),
        readings=(
            *common.hand_readings(section, basics.hand),
            *_draw_readings(section, basics.hand, equal_holds),
            *common.two_rows_reading(paytables.values()),
            *common.cap_readings(caps, section.currency),
            *common.money_readings(section),
        ),
        cautions=common.unused_hands(section, basics),
        descriptions=descriptions_in(section),
        sources=common.sources_of(section),
    )


def _draw_readings(section: Section, hand: View, equal_holds: str) -> Iterator[Reading]:
    left = hand.deck.size - hand.cards
    answer = f"The new cards come from the {left} that were not dealt. A discard cannot come back."
    yield Reading("draw", "Where do the new cards come from?", answer)
    then = "and then the one that makes the paytable's top row more often, and so on down the rows."
    answers: dict[object, str] = {
        size: f"Of two holds of equal value, the player takes the one that keeps {size}, {then}" for size in EQUAL_HOLDS
    }
    yield common.switch(section, "Two holds of equal value?", "equal_holds", answers, equal_holds)
    weight = lcm(*(comb(max(left, hand.cards), drawn) for drawn in range(hand.cards + 1)))
    answer = f"Each hand dealt counts as {weight:,} combinations, which are shared equally among its possible draws."
    yield Reading("deals", "What is one combination?", answer, effect=common.ONLY_A_CONVENTION)
