"""The `shared-board` kind: player and dealer each make a hand with the same board, which comes between decisions."""

from collections.abc import Iterator, Mapping

from feltmath.model.bets import CHECKING, EVEN_MONEY, FOLDING, ByHand, Due
from feltmath.model.deal import View
from feltmath.model.game import Reading, Wager
from feltmath.model.layouts import ByResultAndBets
from feltmath.model.rankings import MAX_CARDS
from feltmath.model.thresholds import Threshold
from feltmath.rulefile.kinds import board, common, settlement
from feltmath.rulefile.kinds.ante_play import dealers_piles, players_pile
from feltmath.rulefile.kinds.settlement import ANTE, BETS, BLIND, PLAYS, SETTLE, UsualBet
from feltmath.rulefile.kinds.settlement_readings import long_flush_reading, ties_reading, with_settlement_readings
from feltmath.rulefile.section import Section
from feltmath.rulefile.strategies import read_strategies
from feltmath.rulefile.values import whole_number

MAX_WAYS_TO_BET = 32


def read_shared_board(section: Section, cards: int) -> Wager:
    board_cards = section.take("board", whole_number(1, max(1, MAX_CARDS - cards)))
    listed = board.street_sections(section)
    shared = board.board_piles(section, listed, board_cards)
    basics = common.read_basics(section, (players_pile(cards), *shared))
    hand = basics.hand
    shown = section.take("dealer_shows", whole_number(0, cards))
    streets = board.read_each_street(section, listed, [FOLDING, CHECKING])
    board.check_ways_to_bet(section, streets, MAX_WAYS_TO_BET)
    qualifier = common.read_qualifier(section, hand)
    blind = section.value("blind")
    misses = _read_misses(section, qualifier, hand, has_blind=blind > 0)
    by_hand = ByHand(settlement.read_other_wins(section, basics.for_one, has_blind=blind > 0))

    def lines(key: str, win: Due) -> settlement.Lines:
        return settlement.against_a_dealer(win, settlement.FATES[misses[key]])

    usual = [UsualBet("ante", ANTE, lines(ANTE, EVEN_MONEY if blind else by_hand))]
    if blind:
        usual.append(UsualBet("blind", BLIND, lines(BLIND, by_hand), units=blind))
    usual += settlement.bets_of(streets, lines(BETS, EVEN_MONEY))
    larger_on_a_tie = common.read_larger_on_a_tie(section)
    caps = common.read_caps(section)
    strategies = read_strategies(section, hand, streets)
    paytables = common.read_paytables(section, lambda table: common.read_wins(table, basics, basics.for_one))
    settled = settlement.read_settlement(section, basics, usual, paytables, settlement.read_bonus(section, basics))
    settlement.check_folds_are_not_by_hand(section, settled.bets)
    qualifier_matters = any(bet.settlement.dealer_misses is not None for bet in settled.bets)
    readings = (
        *common.hand_readings(section, hand),
        *_readings(section, hand, qualifier_matters, has_blind=blind > 0),
        *board.street_readings("ante", streets, shown),
        common.tie_reading(section, larger_on_a_tie),
        *common.money_readings(section),
        *common.cap_readings(caps, section.currency),
    )
    layout = ByResultAndBets(
        bets=settled.bets,
        bonuses=settled.bonuses,
        is_each_bet_capped=caps.each is not None,
        names_bets=len(streets) > 1 or len(streets[0].sizes) > 1 or not streets[0].decline.folds,
    )
    wager = Wager(
        id=section.key[-1],
        name=basics.name,
        unit="ante",
        for_one=basics.for_one,
        currency=section.currency,
        stake=common.read_money(section, "stake"),
        hand=hand,
        dealer=View((*dealers_piles(cards, shown), *shared), hand.ranking, hand.ace_low),
        qualifier=qualifier,
        streets=streets,
        larger_on_a_tie=larger_on_a_tie,
        strategies=strategies,
        bets=settled.bets,
        bonuses=settled.bonuses,
        commission=settled.commission,
        paytables=paytables,
        caps=caps,
        layout=layout,
        readings=readings,
        sources=common.sources_of(section),
    )
    return with_settlement_readings(section, basics, wager, settled, is_usual=SETTLE not in section.resolved)


def _read_misses(section: Section, qualifier: Threshold, hand: View, has_blind: bool) -> dict[str, str]:
    """Reads what becomes of each bet when the dealer does not qualify.

    A game whose dealer can miss must say, because no two games agree on it.
    """
    names = ["ante", "blind", "bets"] if has_blind else ["ante", "bets"]
    given = section.section("if_dealer_misses", required=False)
    can_miss = not qualifier.takes_any_hand(hand.cards)
    if can_miss and not given.table and not _settles_a_miss(section):
        example = '{ ante = "wins", bets = "returned" }'
        raise section.error(f"must say what happens when the dealer does not qualify, as in {example}", given.key[-1])
    if not has_blind and str(given.table.get("blind", PLAYS)).lower() != PLAYS:
        raise given.error("is given, but there is no blind", "blind")
    # All three are read in any case, because the resolved rules hold them all.
    misses = {name: given.value(name) for name in ("ante", "blind", "bets")}
    return {name: misses[name] if can_miss else PLAYS for name in names}


def _settles_a_miss(section: Section) -> bool:
    settle = section.table.get(SETTLE)
    bets = settle.values() if isinstance(settle, Mapping) else ()
    return any(isinstance(lines, Mapping) and settlement.DEALER_MISSES in lines for lines in bets)


def _readings(section: Section, hand: View, qualifier_matters: bool, has_blind: bool) -> Iterator[Reading]:
    if qualifier_matters:
        if hand.ranking.by_length:
            yield long_flush_reading()
        answer = "A hand may use any number of its own cards, so the board alone can qualify the dealer."
        yield Reading("board_qualifies", "Can the board alone qualify the dealer?", answer)
    yield ties_reading(section, has_blind)
    answer = f"The paytable pays the {'blind' if has_blind else 'ante'}. Every other winning bet is paid 1 to 1."
    yield Reading("paid_by_hand", "Which wager does the paytable pay?", answer)
