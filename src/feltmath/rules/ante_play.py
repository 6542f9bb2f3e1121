"""Reads the main wager: an ante, then one decision to fold or to make a Play wager."""

from fractions import Fraction

from feltmath.rules.amounts import read_positive, spell, stored
from feltmath.rules.model import AntePlay
from feltmath.rules.rankings import DEFAULT, Ranking
from feltmath.rules.section import Section, whole_number
from feltmath.rules.strategies import read_strategies
from feltmath.rules.thresholds import read_threshold
from feltmath.rules.wager import COMMON_KEYS, hand_rows, read_common, read_pays, read_paytables

KEYS = ["dealer_qualifies", "dealer_shows", "min_play", "max_play", "ante_bonus", "max_payout", "strategies"]


def read_ante_play(section: Section, cards: int) -> AntePlay:
    section.allow(COMMON_KEYS + KEYS)
    common = read_common(section, cards)
    ranking: Ranking = common["ranking"]
    upcard = section.take("dealer_shows", whole_number(0, 1), 0) == 1
    _check_countable(section, ranking, cards, upcard)

    def read_wins(table: Section, default: bool = True) -> dict[str, Fraction]:
        pays = read_pays(table, hand_rows(table, ranking, cards, default), common["for_one"] and default)
        for row, pay in pays.items():
            if pay < 0:
                raise table.error("pays back less than the wager, on a win", row)
        if pays.get(DEFAULT, 1) != 1 and DEFAULT not in (
            ranking.row_for(hand, pays) for hand in ranking.possible(cards)
        ):
            raise table.error("is never paid, because every hand has a row", DEFAULT)
        return pays

    qualifier = section.take("dealer_qualifies", lambda text: read_threshold(text, ranking, cards))
    min_play = section.take("min_play", read_positive, 1)
    return AntePlay(
        **common,
        qualifier=qualifier,
        upcard=upcard,
        min_play=min_play,
        max_play=_read_max_play(section, ranking, cards, min_play),
        ante_bonus=read_wins(section.section("ante_bonus", required=False), default=False),
        max_payout=section.optional("max_payout", read_positive),
        paytables=read_paytables(section, read_wins),
        strategies=read_strategies(section.section("strategies", required=False), ranking, cards),
    )


def _check_countable(section: Section, ranking: Ranking, cards: int, upcard: bool) -> None:
    cannot = "feltmath cannot count"
    if ranking.showdown is None:
        raise section.error(f"{cannot} a showdown under the {ranking.name} ranking", "ranking")
    if ranking.showdown == "patterns" and cards != ranking.cards[0]:
        raise section.error(
            f"{cannot} a {ranking.name} showdown with cards = {cards}, only {ranking.cards[0]}", "ranking"
        )
    if ranking.showdown == "flushes" and upcard:
        raise section.error(f"{cannot} a {ranking.name} showdown in which the dealer shows a card", "dealer_shows")


def _read_max_play(section: Section, ranking: Ranking, cards: int, min_play: Fraction) -> dict[str, Fraction]:
    if isinstance(section.table.get("max_play"), dict):
        table = section.section("max_play")
        limits = {row: table.take(row, read_positive) for row in hand_rows(table, ranking, cards, default=True)}
    else:
        limits = {DEFAULT: section.take("max_play", read_positive, min_play, lambda most: {DEFAULT: stored(most)})}
    for row, limit in limits.items():
        if limit < min_play:
            raise section.error(f"{spell(limit)} is below min_play, which is {spell(min_play)}", "max_play", row)
    rows = {category: ranking.row_for(category, limits) or DEFAULT for category in ranking.possible(cards)}
    for category, row in rows.items():
        if row not in limits:
            raise section.error(f"gives no limit for a {category}; add a default", "max_play")
    return {category: limits[row] for category, row in rows.items()}
