"""The `streets` kind: the board comes a little at a time, with a decision between, and a paytable settles every bet."""

from dataclasses import replace

from feltmath.model.bets import CHECKING, FOLDING, LOSES, TAKING_BACK, ByHand
from feltmath.model.game import Wager
from feltmath.model.layouts import ByLines, ByStake
from feltmath.model.rankings import MAX_CARDS
from feltmath.rulefile.kinds import board, common, lines, settlement
from feltmath.rulefile.kinds.ante_play import players_pile
from feltmath.rulefile.kinds.settlement import ANTE, BLIND, SETTLE, UsualBet
from feltmath.rulefile.kinds.settlement_readings import with_settlement_readings
from feltmath.rulefile.section import Section
from feltmath.rulefile.strategies import read_strategies
from feltmath.rulefile.values import whole_number

MAX_WAYS_TO_BET = 2000


def read_streets(section: Section, cards: int) -> Wager:
    board_cards = section.take("board", whole_number(0, MAX_CARDS - cards))
    listed = board.street_sections(section)
    places = lines.read_places(section, board_cards)
    piles = (players_pile(cards), *board.board_piles(section, listed, board_cards, places.values()))
    basics = common.read_basics(section, lines.piles_in(next(iter(places.values())), piles) if places else piles)
    streets = board.read_each_street(section, listed, [FOLDING, CHECKING, TAKING_BACK])
    board.check_ways_to_bet(section, streets, MAX_WAYS_TO_BET)
    larger_on_a_tie = common.read_larger_on_a_tie(section)
    caps = common.read_caps(section)
    # Where every bet is put out before the deal, the one that cannot be taken back is no ante.
    unit = "base bet" if all(street.is_staked_early for street in streets) else "ante"
    dues: settlement.Lines = {settlement.WIN: ByHand(otherwise=LOSES)}
    can_fold = any(street.decline.folds for street in streets)
    if can_fold:
        dues[settlement.FOLD] = LOSES
    ante = UsualBet(unit, ANTE, dues, is_out_at_a_fold=can_fold)
    usual = [replace(ante, name=f"{name} {unit}", line=line) for line, name in enumerate(places)] or [ante]
    if blind := section.value(BLIND):
        usual.append(UsualBet("blind", BLIND, dues, units=blind, is_out_at_a_fold=can_fold))
    for bet, street in zip(settlement.bets_of(streets, dues), listed, strict=True):
        usual.append(replace(bet, line=lines.line_of_a_street(street, list(places))))
    stake = common.read_money(section, "stake")
    paytables = common.read_paytables(section, lambda table: common.read_wins_or_loses(table, basics))
    bonus = settlement.read_bonus(section, basics)
    settled = settlement.read_settlement(section, basics, usual, paytables, bonus)
    settlement.check_folds_are_not_by_hand(section, settled.bets)
    readings = (
        *common.hand_readings(section, basics.hand),
        *board.street_readings(unit, streets, hands=len(places)),
        common.tie_reading(section, larger_on_a_tie),
        *common.money_readings(section, several_bets=True),
        *common.cap_readings(caps, section.currency),
    )
    by_stake = ByStake(bets=settled.bets, bonuses=settled.bonuses, is_each_bet_capped=caps.each is not None)
    wager = Wager(
        id=section.key[-1],
        name=basics.name,
        unit=unit,
        for_one=basics.for_one,
        currency=section.currency,
        stake=stake,
        hand=basics.hand,
        lines=lines.lines_of(places, piles, basics.hand),
        streets=streets,
        larger_on_a_tie=larger_on_a_tie,
        bets=settled.bets,
        bonuses=settled.bonuses,
        commission=settled.commission,
        paytables=paytables,
        strategies=read_strategies(section, basics.hand, streets),
        caps=caps,
        layout=ByLines(tuple(places)) if places else by_stake,
        readings=readings,
        sources=common.sources_of(section),
    )
    lines.check_there_is_no_money(section, wager)
    wager = replace(
        wager, readings=(*readings, *lines.line_readings(wager)), cautions=lines.lines_with_no_street(wager)
    )
    return with_settlement_readings(section, basics, wager, settled, is_usual=SETTLE not in section.resolved)
