"""Tests a log of play against the rules and against theory."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from feltmath.errors import FileError, OptionError
from feltmath.model.amounts import in_a_list, spell
from feltmath.model.rankings import squashed
from feltmath.model.strategies import OPTIMAL
from feltmath.returns.options import Amount, in_the_currency_of, read_options
from feltmath.returns.pricer import pricer_for
from feltmath.returns.record import Record
from feltmath.returns.tables import ReturnTable
from feltmath.rulefile.load import GameSource, load_game
from feltmath.solve.functions import StrategyFunction
from feltmath.tools.labels.columns import read_roles
from feltmath.tools.labels.matching import read_mapping
from feltmath.tools.logs.amounts import in_money
from feltmath.tools.logs.layout import ROLES
from feltmath.tools.logs.reader import Account, Log
from feltmath.tools.logs.seating import MAX_SEATS, seated
from feltmath.tools.monitor.book import Mispaid
from feltmath.tools.monitor.findings import Findings, StakeTest
from feltmath.tools.monitor.frequencies import compare_frequencies
from feltmath.tools.monitor.replay import replay
from feltmath.tools.verdict import Verdict, check_whole, read_confidence

Meters = Mapping[Any, Amount] | Amount | None


@dataclass(frozen=True)
class Monitoring(Verdict):
    """What `monitor` found in a log, and whether the play fits theory."""

    game: str
    confidence: float
    found: Findings
    account: Account

    @property
    def tables_tested(self) -> list[ReturnTable]:
        return [self.found.table] if self.found.table else []

    @property
    def mispaid(self) -> list[str]:
        return [each.words(self.account.unit) for each in self.found.book.mispaid]

    @property
    def impossible(self) -> list[str]:
        return [f"{self.account.unit} {line}: {reason}" for line, reason in sorted(self.found.impossible.listed)]

    @property
    def set_wrongly(self) -> list[str]:
        return [f"{self.account.unit} {line}: {reason}" for line, reason in self.found.set_wrongly.listed]

    @property
    def alarms(self) -> list[str]:
        """Lists the differences that rest on statistics."""
        observed, band = self.found.observed, self.found.band
        found = [
            f"{each.outcome}: {each.observed:,} rounds where {each.expected:,.1f} are expected (p = {each.p_value:.2g})"
            for each in self.found.frequencies
            if not each.fits
        ]
        if band and observed is not None and observed not in band:
            found.append(f"the return of {observed:.4%} is outside {band.low:.4%} to {band.high:.4%}")
        if (split := self.found.split) and split.is_too_lucky:
            found.append(
                f"the players' luck, {split.luck:.2%} with a standard error of {split.luck_standard_error:.2%}, is "
                "beyond chance: they may see cards that the rules hide, or the deal may favour them"
            )
        if (stakes := self.found.stakes) and not stakes.fits:
            found.append(f"the stake foretells the result: {stakes.words}")
        return found + [each.words for each in self.found.shuffle if not each.fits]

    @property
    def not_checked(self) -> list[str]:
        awards = self.found.book.within_a_range
        sizes = f"the awards from meters ({awards:,}), beyond the least and the most that each can be"
        return [*self.found.not_checked, sizes] if awards else self.found.not_checked

    @property
    def differences(self) -> list[str]:
        return self.mispaid + self.impossible + self.set_wrongly + self.alarms

    def _details(self) -> Record:
        found = self.found
        book, table = found.book, found.table
        return {
            "game": self.game,
            "wager": table.wager.id if table else None,
            "paytable": table.paytable if table else None,
            "confidence": self.confidence,
            "rounds": str(found.rounds),
            "replayed": found.is_replayed,
            "seats": found.max_seats,
            "observed_return": found.observed,
            "observed_return_from": found.observed_from,
            "return_by_money": float(book.return_by_money) if book.rounds else None,
            "staked": _money(book.staked),
            "netted": _money(book.netted),
            "exact_return": float(table.return_to_player) if table else None,
            "band": asdict(found.band) if found.band else None,
            "outcomes": [vars(each) | {"observed": str(each.observed)} for each in found.frequencies],
            "mispaid_rounds": str(book.mispaid_rounds),
            "overpaid": _money(book.overpaid),
            "underpaid": _money(book.underpaid),
            "mispaid": list(map(_mispaid_record, book.mispaid)),
            "impossible_rounds": str(found.impossible.rounds),
            "impossible": [each._asdict() for each in sorted(found.impossible.listed)],
            "rounds_set_wrongly": str(found.set_wrongly.rounds),
            "set_wrongly": [each._asdict() for each in found.set_wrongly.listed],
            "shuffle": [vars(each) | {"observed": str(each.observed), "fits": each.fits} for each in found.shuffle],
            "stakes": _stakes_record(found.stakes) if found.stakes else None,
            "split": asdict(found.split) if found.split else None,
            "not_checked": self.not_checked,
            "lines": dict(self.account.lines),
            "columns": self.account.layout.read,
            "columns_not_read": self.account.layout.unread,
            "hidden_sheets": self.account.hidden_sheets,
        }


def _money(units: int) -> str:
    return spell(in_money(units))


def _stakes_record(test: StakeTest) -> Record:
    return vars(test) | {"rounds": str(test.rounds), "observed": str(test.observed), "fits": test.fits}


def _mispaid_record(row: Mispaid) -> Record:
    amounts = {"stake": _money(row.stake), "paid": _money(row.paid), "due": _money(row.dues[0]) if row.dues else None}
    return {"line": row.line, "rounds": str(row.rounds), **amounts}


def monitor(
    game: GameSource,
    file: str | os.PathLike[str],
    *,
    wager: str | None = None,
    paytable: str | int | None = None,
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    meters: Meters = None,
    confidence: Amount = 0.99,
    seats: int | None = None,
    labels: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    decimal: str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Monitoring:
    """Replays a log that has the cards. One that has only outcomes or pays is tested against the exact table.

    A meter that moved during the log is given as a range, such as "180000..210000".
    """
    lowest, highest = _ends_of(meters)
    loaded = in_the_currency_of(load_game(game), highest)
    pricer = pricer_for(
        loaded, threads, progress, wager=wager, paytable=paytable, strategy=strategy, stake=stake, meters=lowest
    )
    highest_levels = read_options(loaded, wager, paytable, meters=highest).meters
    if backwards := [meter for meter, level in highest_levels.items() if level < pricer.options.meters[meter]]:
        raise OptionError(f"meter {backwards[0]}: a range goes from the lowest level to the highest")
    if seats is not None:
        check_whole("seats", seats, least=1, most=MAX_SEATS)
    level = read_confidence(confidence)
    mapping = {squashed(label): outcomes for label, outcomes in (labels or {}).items()}
    log = Log(Path(file), read_roles(columns, ROLES), mapping, decimal)
    batches = pricer.workers.watch(seated(log, seats), lambda: log.stream.share_read, "reading the log")
    if log.layout.has_cards:
        found = replay(pricer, log, batches, highest_levels, 1 - level)
    else:
        found = compare_frequencies(pricer, log, batches, highest_levels, mapping, seats, 1 - level)
    _check_the_currency(log, pricer.game.stated_currency)
    read_mapping(labels, list(log.labels.values()))  # a hint for a label that never came may be misspelt
    return Monitoring(pricer.game.name, level, found, log.account)


def _check_the_currency(log: Log, stated_currency: str | None) -> None:
    signs = set(log.currencies)
    if stated_currency:
        signs.add(stated_currency)
    if len(signs) > 1:
        whose = "its money is" if len(log.currencies) > 1 else "its money and the game's are"
        raise FileError(f"{log.path}: {whose} in {in_a_list(sorted(signs))}; a game has one currency")


def _ends_of(meters: Meters) -> tuple[Meters, Meters]:
    """Gives the lowest level of each meter, and the highest."""
    if meters is None:
        return None, None
    if not isinstance(meters, Mapping):
        return _ends_of_one(meters)
    ends = {meter: _ends_of_one(level) for meter, level in meters.items()}
    return {meter: low for meter, (low, _) in ends.items()}, {meter: high for meter, (_, high) in ends.items()}


def _ends_of_one(level: Amount) -> tuple[Amount, Amount]:
    if isinstance(level, str) and ".." in level:
        low, _, high = level.partition("..")
        return low, high
    return level, level
