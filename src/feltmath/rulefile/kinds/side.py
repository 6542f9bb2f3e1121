"""The `side` kind, which is a bet on the cards alone, and what it shares with a progressive."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from feltmath.model.bets import LOSES, Bet, ByHand, Caps, Settlement
from feltmath.model.clauses import Clause, atoms_in, views_in
from feltmath.model.deal import View
from feltmath.model.game import Reading, Wager
from feltmath.model.layouts import ByPaytable
from feltmath.rulefile.kinds import common
from feltmath.rulefile.kinds.envy import check_envy, envy_readings, read_envy
from feltmath.rulefile.named_hands import descriptions_in, read_named_hands
from feltmath.rulefile.section import Section
from feltmath.rulefile.setting import Setting


@dataclass(frozen=True)
class SideBasics(common.Basics):
    bet: Bet
    readings: tuple[Reading, ...]


def read_side_basics(section: Section, setting: Setting) -> SideBasics:
    main = setting.main
    uses = section.value("uses")
    name = section.value("name", default=section.key[-1])
    ranking = section.ranking(default=main.hand.ranking if main else None)
    ace_low = common.read_ace_low(section, ranking)
    hand = section.checked("uses", lambda: setting.view(uses, ranking, ace_low))
    if hand.cards > ranking.cards[-1] and "hands" not in section.table:
        message = f"this makes {hand.cards} cards, and the {ranking.name} ranking takes at most {ranking.cards[-1]}"
        raise section.error(message, "uses" if "uses" in section.table else "ranking")
    for_one = common.read_for_one(section)
    hands_section = section.section("hands", required=False)
    own_hands = read_named_hands(hands_section, setting, hand)
    hands_section.stop_at_any_mistake()  # or each row that names such a hand would be reported too
    can_fold = main is not None and main.can_fold
    forfeits = section.value("fold_forfeits") and can_fold
    views = [hand, *(view for clause in own_hands.values() for atom in atoms_in(clause) for view in views_in(atom))]
    if main and forfeits and (hand != main.hand or any(view.every_pile != hand.piles for view in views)):
        message = "feltmath can count forfeits only for rows of the player's hand under the main wager's ranking"
        raise section.error(message, "fold_forfeits")
    bet = Bet("wager", Settlement(win=ByHand(otherwise=LOSES), fold=LOSES if forfeits else None))
    readings: list[Reading] = []
    if hand.cards in ranking.cards:
        readings += common.hand_readings(section, hand)
    readings += _contest_readings(hand, own_hands)
    readings += _fold_readings(section, can_fold, forfeits)
    return SideBasics(name, hand, for_one, own_hands, bet, tuple(readings))


def _contest_readings(hand: View, own_hands: Mapping[str, Clause]) -> Iterator[Reading]:
    atoms = [atom for clause in own_hands.values() for atom in atoms_in(clause)]
    views = [hand, *(view for atom in atoms for view in views_in(atom))]
    if contests := [view.contest for view in views if view.contest]:
        ranking = contests[0].ranking
        answer = (
            f"The losing hand is the weaker of the two by the {ranking.name} ranking, whether or not the dealer "
            "qualifies. A tie has no losing hand."
        )
        yield Reading("losing_hand", "How are the two hands compared?", answer)


def read_side_bet(section: Section, setting: Setting) -> Wager:
    basics = read_side_basics(section, setting)
    caps = Caps(each=common.read_money(section, "max_payout"))
    stake = common.read_money(section, "stake")
    paytables = common.read_paytables(
        section, lambda table: common.read_wins_or_loses(table, replace(basics, stake=stake))
    )
    envy = read_envy(section, basics, setting, section.value("seats"))
    if envy:
        section.stop_at_any_mistake()
        check_envy(section, envy, paytables)
        if stake is None:
            raise section.error("is money, so the wager needs a stake", "envy")
    elif "seats" in section.resolved:
        raise section.error("matters to a side bet only if it has envy", "seats")
    readings = (
        *basics.readings,
        *common.two_rows_reading(paytables.values()),
        *common.cap_readings(caps, section.currency),
        *common.money_readings(section),
        *envy_readings(envy, section.currency, "return"),
    )
    return Wager(
        id=section.key[-1],
        name=basics.name,
        for_one=basics.for_one,
        currency=section.currency,
        stake=stake,
        hand=basics.hand,
        bets=(basics.bet,),
        paytables=paytables,
        caps=caps,
        envy=envy,
        layout=ByPaytable(),
        readings=readings,
        cautions=common.unused_hands(section, basics),
        descriptions=descriptions_in(section),
        sources=common.sources_of(section),
    )


def _fold_readings(section: Section, can_fold: bool, forfeits: bool) -> Iterator[Reading]:
    if forfeits:
        answer = "A player who folds loses this wager too. The dealer's hand makes no difference to it."
        other = {(*section.key, "fold_forfeits"): False}
        yield Reading(
            "fold_forfeits",
            "Can a winning hand go unpaid?",
            answer,
            key="fold_forfeits",
            other_answer="The wager is paid even after a fold.",
            other=other,
        )
    elif can_fold:
        answer = "The wager is settled on the cards alone, even if the player folds."
        yield Reading("fold_forfeits", "Is it paid after a fold?", answer)
