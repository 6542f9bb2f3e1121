"""A game's rules, checked and frozen. Every pay here is net, on a stake of 1."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from feltmath.errors import OptionError, unknown
from feltmath.rules.rankings import DEFAULT, Ranking
from feltmath.rules.thresholds import Threshold

FORMAT = 1
HOUSE = "house"

Pays = Mapping[str, Fraction]
Key = tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Wager:
    id: str
    name: str
    ranking: Ranking
    cards: int  # how many it is judged on
    ace_low: bool
    for_one: bool
    paytables: Mapping[str, Mapping[str, Any]]

    def key(self, *parts: str) -> Key:
        return ("wagers", self.id, *parts)


@dataclass(frozen=True)
class PlayRule:
    """One line of a named strategy. A condition left out always holds."""

    at_least: Threshold | None = None
    below: Threshold | None = None
    holds_any: frozenset[int] | None = None
    upcard: frozenset[int] | None = None
    upcard_matches: bool | None = None
    upcard_below_card: int | None = None
    action: str = "max"

    @property
    def needs_upcard(self) -> bool:
        return (self.upcard, self.upcard_matches, self.upcard_below_card) != (None, None, None)


@dataclass(frozen=True, kw_only=True)
class AntePlay(Wager):
    paytables: Mapping[str, Pays]
    qualifier: Threshold
    upcard: bool
    min_play: Fraction
    max_play: Pays  # for every category
    ante_bonus: Pays
    max_payout: Fraction | None
    strategies: Mapping[str, tuple[PlayRule, ...]]

    def pay_row(self, pays: Pays, category: str) -> str:
        return self.ranking.row_for(category, pays) or DEFAULT

    def pay(self, pays: Pays, category: str) -> Fraction:
        return pays.get(self.pay_row(pays, category), Fraction(1))

    def bonus(self, category: str) -> Fraction:
        return self._bonuses[category]

    @cached_property
    def _bonuses(self) -> Pays:
        rows = {category: self.ranking.row_for(category, self.ante_bonus) for category in self.max_play}
        return {category: self.ante_bonus[row] if row else Fraction(0) for category, row in rows.items()}


@dataclass(frozen=True, kw_only=True)
class BonusWager(Wager):
    """A wager on the cards alone, with no decision of its own."""

    uses: str
    fold_forfeits: bool


@dataclass(frozen=True, kw_only=True)
class SideBet(BonusWager):
    paytables: Mapping[str, Pays]
    max_payout: Fraction | None


@dataclass(frozen=True)
class Meter:
    id: str
    seed: Fraction
    increment: Fraction
    reserve: Fraction


@dataclass(frozen=True)
class Prize:
    """A fixed amount, a share of a meter, or with both the amount unless the whole meter is larger."""

    amount: Fraction | None = None
    meter: str | None = None
    share: Fraction = Fraction(1)

    @property
    def replaceable(self) -> bool:
        return self.amount is not None and self.meter is not None


# A row has one prize under None, or one under each suit's name.
Prizes = Mapping[str, Mapping[str | None, Prize]]


@dataclass(frozen=True, kw_only=True)
class Progressive(BonusWager):
    paytables: Mapping[str, Prizes]
    stake: Fraction
    meters: Mapping[str, Meter]
    round_up_to: Fraction  # 0 when awards are not rounded
    fixed_prizes_from: str  # HOUSE, or a meter
    replacement_resets: bool
    seats: int
    assumed: tuple[tuple[Key, str], ...]  # each input that the rules do not give, with its value

    @property
    def prizes(self) -> list[Prize]:
        return [prize for table in self.paytables.values() for row in table.values() for prize in row.values()]


@dataclass(frozen=True)
class Game:
    """A loaded game. Pass it wherever a game's name or path is taken."""

    name: str
    cards: int
    wagers: Mapping[str, Wager] = field(repr=False)
    rules: Mapping[str, Any] = field(repr=False)  # resolved: nothing inherited or left to a default

    @property
    def main(self) -> AntePlay | None:
        return next((wager for wager in self.wagers.values() if isinstance(wager, AntePlay)), None)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(json.dumps(self.rules, sort_keys=True, separators=(",", ":")).encode()).hexdigest()

    def wager(self, wager_id: str) -> Wager:
        if not isinstance(wager_id, str) or wager_id not in self.wagers:
            raise OptionError(unknown("wager", wager_id, self.wagers))
        return self.wagers[wager_id]

    def tables(self, wager_id: str | None = None, paytable: str | int | None = None) -> list[tuple[Wager, str]]:
        """Each wager and paytable that the selection names."""
        wagers = list(self.wagers.values()) if wager_id is None else [self.wager(wager_id)]
        tables = [(wager, table) for wager in wagers for table in wager.paytables]
        chosen = [(wager, table) for wager, table in tables if paytable is None or table == str(paytable)]
        if not chosen:
            raise OptionError(unknown("paytable", paytable, dict.fromkeys(table for _, table in tables)))
        return chosen
