"""Replays a log that has cards: what was possible, what was paid, the shuffle, and where the return came from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from feltmath.assurance.logs.bands import band_for, can_test_the_meters
from feltmath.assurance.logs.betting import Croupier
from feltmath.assurance.logs.choosing import cashiers, leaders
from feltmath.assurance.logs.findings import FROM_MONEY, Findings, Impossible, Impossibles
from feltmath.assurance.logs.reader import Log
from feltmath.assurance.logs.seating import Seated
from feltmath.assurance.logs.settling import Playable, Settler
from feltmath.assurance.logs.shuffle import Shuffle, name_of
from feltmath.assurance.logs.split import Splitter
from feltmath.assurance.logs.spread import COLUMNS, WORDS, Spread
from feltmath.rules.deal import Pile
from feltmath.rules.model import Game
from feltmath.wagers.pricer import Pricer

LUCKS_SHARE = 0.01  # of the false-alarm rate


def replay(pricer: Pricer, log: Log, batches: Iterator[Seated], alarm: float) -> Findings:
    game, impossible, most_seats = pricer.game, Impossibles(), 1
    spreads = (Spread(log, batch, game.piles) for batch in batches)
    first, croupier = next(spreads), Croupier(game.main, log)
    mixed = [holder for holder in COLUMNS if first.is_sorted(holder)]
    unordered = [pile for pile in game.piles if pile.holder in mixed]
    settlers = [Settler(each, croupier.is_told, unordered) for each in cashiers(pricer, log, first.rounds)]
    splitters = {each: Splitter(each, _shows_what_was_seen(game, unordered)) for each in settlers}
    shuffle, unknown = None, Counter[Pile]()
    for spread in chain([first], spreads):
        rows = np.flatnonzero(spread.is_possible)
        cards = spread.filled_out(rows)
        ways, places = croupier.read(spread.rounds.only(rows), cards)
        is_allowed = np.array([bool(way.histories) for way in ways], bool)[places]
        forbidden = [
            Impossible(spread.rounds.line(row), f"the rules do not allow {ways[place].words} with {spread.words(row)}")
            for row, place in zip(rows[~is_allowed].tolist(), places[~is_allowed].tolist(), strict=True)
        ]
        impossible.add(len(spread.rounds) - int(is_allowed.sum()), [*spread.impossible.values(), *forbidden])
        if is_allowed.any():
            allowed = {pile: own[is_allowed] for pile, own in cards.items()}
            batch = Playable(spread, rows[is_allowed], allowed, ways, places[is_allowed])
            for settler in settlers:
                settler.settle(batch)
            settlers = leaders(settlers, log)
            for settler in settlers:
                settler.list_the_mispaid(batch)
                splitters[settler].add(batch)
        if len(rows):
            shuffle = shuffle or _shuffle_for(pricer, settlers[0])
            shuffle.add(cards, spread.batch.deals[rows])
        unknown.update({pile: int((~known[rows]).sum()) for pile, known in spread.is_known.items()})
        most_seats = max(most_seats, int(spread.batch.seats.max()))
    best = min((each for each in splitters if each in settlers), key=lambda each: each.unexplained)
    impossible.add(best.impossible.rounds, best.impossible.listed)
    # Seen cards help only with a decision. A side bet's luck is all in its hands, which the shuffle's tests cover.
    alarm_for_luck = LUCKS_SHARE * alarm if best.wager.streets and croupier.is_told else 0.0
    alarm -= alarm_for_luck
    table, split, band = (
        splitters[best].table,
        splitters[best].split(alarm_for_luck) if best.book.rounds else None,
        None,
    )
    if split and can_test_the_meters(pricer, table) and not best.book.mispaid_rounds:
        # No one award from a meter can be checked, but their sum can.
        alarm /= 2
        rounds = max(1, best.book.rounds // most_seats) if best.wager.rests_on_shared_cards else best.book.rounds
        band = band_for(table, rounds, 1 - alarm).shifted(split.choices or 0)
    return Findings(
        table=table,
        rounds=log.rounds,
        most_seats=most_seats,
        book=best.book,
        impossible=impossible,
        observed=float(best.book.observed_return) if best.book.rounds else None,
        observed_from=FROM_MONEY if best.book.rounds else None,
        band=band,
        is_replayed=True,
        shuffle=shuffle.results(alarm, +unknown, unordered) if shuffle else [],
        split=split,
        not_checked=list(_not_checked(game, log, +unknown, mixed, croupier.is_told)),
    )


def _shows_what_was_seen(game: Game, unordered: Sequence[Pile]) -> bool:
    return len({(pile.holder, pile.seen_from) for pile in unordered}) == len({pile.holder for pile in unordered})


def _shuffle_for(pricer: Pricer, likeliest: Settler) -> Shuffle:
    main = pricer.game.main
    rivals = [main.hand, main.rival] if main and main.rival else []
    views = [*([main.hand] if main else []), *rivals, *([] if likeliest.umpire.is_by_name else [likeliest.wager.hand])]
    return Shuffle(pricer.game.piles, views, rivals, pricer.workers)


def _not_checked(game: Game, log: Log, unknown: Counter[Pile], mixed: Sequence[str], has_bets: bool) -> Iterator[str]:
    for pile, rounds in unknown.items():
        if rounds < log.rounds:  # a pile that the log never gives is no part of it
            name = name_of(pile, game.piles)
            yield f"the shuffle, in {name}: {rounds:,} rounds lack them, so the rest are no fair sample"
    for holder in mixed:
        yield f"the order of {WORDS[holder]}: the log sorts them, so they are tested only as a whole"
    if game.main and not has_bets:
        yield "the bets: the log has no column 'play', so no round is taken to be folded"
