"""Reads side bets, and the keys that they share with progressives."""

from typing import Any

from feltmath.rules.amounts import read_positive
from feltmath.rules.model import AntePlay, BonusWager, SideBet, Wager
from feltmath.rules.rankings import MOST_CARDS
from feltmath.rules.section import Section, one_of, read_switch
from feltmath.rules.wager import COMMON_KEYS, hand_rows, read_common, read_pays, read_paytables

BONUS_KEYS = [*COMMON_KEYS, "uses", "fold_forfeits"]

OWN_HAND = "hand"
WITH_UPCARD = "hand and upcard"
BOTH_HANDS = "both hands"


def read_bonus(section: Section, cards: int, pays: str) -> dict[str, Any]:
    sizes = {OWN_HAND: cards, WITH_UPCARD: cards + 1, BOTH_HANDS: 2 * cards}
    uses = section.take("uses", one_of(sizes), OWN_HAND)
    if sizes[uses] > MOST_CARDS:
        raise section.error(f"makes {sizes[uses]} cards; feltmath cannot count more than {MOST_CARDS}", "uses")
    common = read_common(section, sizes[uses], pays)
    return common | {"uses": uses, "fold_forfeits": section.take("fold_forfeits", read_switch, False)}


def read_side_bet(section: Section, cards: int) -> SideBet:
    section.allow([*BONUS_KEYS, "max_payout"])
    common = read_bonus(section, cards, "to 1")
    return SideBet(
        **common,
        max_payout=section.optional("max_payout", read_positive),
        paytables=read_paytables(
            section,
            lambda table: read_pays(table, hand_rows(table, common["ranking"], common["cards"]), common["for_one"]),
        ),
    )


def check_against_main(wager: Wager, main: AntePlay | None, wagers: Section) -> None:
    if not isinstance(wager, BonusWager):
        return
    if wager.uses == WITH_UPCARD and not (main and main.upcard):
        raise wagers.error("needs an ante-play wager with dealer_shows = 1", wager.id, "uses")
    if wager.fold_forfeits and main and (wager.uses != OWN_HAND or wager.ranking != main.ranking):
        message = "feltmath can count forfeits only for a wager on the player's hand under the main wager's ranking"
        raise wagers.error(message, wager.id, "fold_forfeits")
