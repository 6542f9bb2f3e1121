"""Observed play against theory. Half the false-alarm rate goes to the return, and half to the frequencies."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from feltmath.assurance.bands import Band, return_band
from feltmath.assurance.submitted.columns import read_roles
from feltmath.assurance.submitted.labels import meaning_of
from feltmath.assurance.submitted.logs import read_log
from feltmath.assurance.submitted.matching import Claim, Match, Piece, Unmatched, match_rows, pieces_of, read_mapping
from feltmath.assurance.verdict import Verdict, read_confidence
from feltmath.rules.amounts import spell
from feltmath.rules.load import GameSource
from feltmath.rules.rankings import squashed
from feltmath.rules.strategies import OPTIMAL
from feltmath.wagers.analysis import Amount, Pricer, pricer_for
from feltmath.wagers.progressive import ProgressiveResult
from feltmath.wagers.record import Record
from feltmath.wagers.results import Result
from feltmath.wagers.strategies import StrategyFunction


@dataclass(frozen=True)
class Frequency:
    outcome: str
    observed: int
    expected: float
    p_value: float
    fits: bool


@dataclass(frozen=True)
class Monitoring(Verdict):
    _game: str
    _result: Result
    _confidence: float
    _rounds: int
    _frequencies: list[Frequency]
    _observed: float | None  # the return, where the log gives one
    _band: Band
    _mispaid: list[str]

    @property
    def differences(self) -> list[str]:
        found = [
            f"{each.outcome}: {each.observed:,} rounds where {each.expected:,.1f} are expected (p = {each.p_value:.2g})"
            for each in self._frequencies
            if not each.fits
        ]
        if self._observed is not None and self._observed not in self._band:
            found.append(f"the return of {self._observed:.4%} is outside {self._band.low:.4%} to {self._band.high:.4%}")
        return self._mispaid + found

    def _details(self) -> Record:
        return {
            "game": self._game,
            "wager": self._result.wager,
            "paytable": self._result.paytable,
            "confidence": self._confidence,
            "rounds": str(self._rounds),
            "observed_return": self._observed,
            "exact_return": float(self._result.return_to_player),
            "band": None if self._observed is None else vars(self._band),
            "outcomes": [vars(each) | {"observed": str(each.observed)} for each in self._frequencies],
        }


@dataclass(frozen=True)
class _Sorted:
    """A log's rounds, sorted into one table's outcomes."""

    result: Result
    groups: list[tuple[Match, int]]
    mispaid: list[str]
    misfit: tuple[int, ...]  # the least is the table that the log is about


def monitor(
    game: GameSource,
    file: str | os.PathLike[str],
    *,
    wager: str | None = None,
    paytable: str | int | None = None,
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    meters: Mapping[Any, Amount] | Amount | None = None,
    confidence: Amount = 0.99,
    labels: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    decimal: str | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Monitoring:
    """Tests a log of counts per outcome, or of one row per round, against the exact table."""
    pricer = pricer_for(
        game, threads, progress, wager=wager, paytable=paytable, strategy=strategy, stake=stake, meters=meters
    )
    alarm = (1 - (level := read_confidence(confidence))) / 2
    table, log = read_log(Path(file), read_roles(columns), decimal)
    rounds = {claim: count for claim, (_, count) in log.items()}
    mapping = read_mapping(labels, [claim.label for claim in rounds])
    candidates, failures = [], []
    for each in pricer.analysis().results:
        try:
            candidates.append(_sort(pricer, each, rounds, mapping))
        except Unmatched as failure:
            failures.append(failure)
    if not candidates:
        furthest = max(failures, key=lambda failure: failure.claim)
        raise table.error(
            list(log.values())[furthest.claim][0], f'{furthest.reason}; say what it is with --map "LABEL=OUTCOME"'
        )
    best, played = min(candidates, key=lambda each: each.misfit), sum(rounds.values())
    band = return_band(best.result, played, 1 - alarm)
    frequencies = _frequencies(best, played, alarm)
    return Monitoring(
        pricer.game.name, best.result, level, played, frequencies, _observed_return(best, played), band, best.mispaid
    )


def _sort(pricer: Pricer, result: Result, rounds: Mapping[Claim, int], mapping: Mapping[str, str]) -> _Sorted:
    pieces = pieces_of(pricer, result)
    is_progressive = isinstance(result, ProgressiveResult)  # whose pays move with the meters
    # Spellings of one outcome are put together first, or they would seem to overlap.
    alike: dict[tuple[Piece, ...], list[tuple[int, Claim]]] = {}
    mispaid = []
    for n, claim in enumerate(rounds):
        try:
            meant = match_rows([claim], result, pieces, mapping)[0].pieces
        except Unmatched as failure:
            if claim.label or is_progressive:
                raise Unmatched(n, failure.reason) from None
            meant = ()
        nets = sorted({piece.row.net for piece in meant})
        if rounds[claim] and (not meant or (claim.net not in (None, *nets) and not is_progressive)):
            paid = "" if claim.net is None else f" paid {spell(claim.net)}"
            should = f"the table pays {' or '.join(map(spell, nets))}" if meant else "the table has no such outcome"
            mispaid.append(f"{rounds[claim]:,} rounds{f' of {claim.label!r}' * bool(claim.label)}{paid}; {should}")
        if meant:
            alike.setdefault(meant, []).append((n, claim))
    firsts = [claims[0] for claims in alike.values()]
    try:
        matches = match_rows([claim for _, claim in firsts], result, pieces, mapping)
    except Unmatched as failure:
        raise Unmatched(firsts[failure.claim][0], failure.reason) from None
    groups = [
        (match, sum(rounds[claim] for _, claim in claims))
        for match, claims in zip(matches, alike.values(), strict=True)
    ]
    seen = {piece for match in matches for piece in match.pieces}
    unseen = [tuple(piece for piece in pieces if piece.row is row and piece not in seen) for row in result.rows]
    groups += [(Match(rest, "absent"), 0) for rest in unseen if sum(piece.count for piece in rest)]
    names = {squashed(row.outcome) for row in result.rows}
    unknown = sum(not meaning_of(claim.label, result._rules.ranking).says_something for claim in rounds)
    own_words = sum(squashed(claim.label) in names for claim in rounds)
    absent = 4 * sum(piece.count for rest in unseen for piece in rest) // result.total
    return _Sorted(result, groups, mispaid, (len(mispaid), -own_words, unknown, absent))


def _observed_return(log: _Sorted, rounds: int) -> float | None:
    """None where the log cannot give it: a progressive's awards move, and a merged row hides its pays."""
    won = Fraction(0)
    for match, count in log.groups:
        nets = {piece.row.net for piece in match.pieces}
        if (count and len(nets) > 1) or isinstance(log.result, ProgressiveResult) or log.mispaid:
            return None
        won += count * min(nets)
    return float(1 + won / rounds)


def _frequencies(log: _Sorted, rounds: int, alarm: float) -> list[Frequency]:
    """An exact two-sided binomial test for each outcome, with the alarm rate shared among them (Bonferroni)."""
    from scipy.stats import binom

    frequencies = []
    for match, count in sorted(log.groups, key=lambda group: log.result.rows.index(group[0].pieces[0].row)):
        chance = match.count / log.result.total
        p_value = min(1.0, 2 * float(min(binom.cdf(count, rounds, chance), binom.sf(count - 1, rounds, chance))))
        fits = p_value >= alarm / len(log.groups)
        frequencies.append(Frequency(" + ".join(match.outcomes), count, rounds * chance, p_value, fits))
    return frequencies
