"""Replays a log that has cards: what was paid, whether the stakes foretold it, and where the return came from."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from feltmath.model.deal import View
from feltmath.model.game import Wager
from feltmath.model.strategies import OPTIMAL
from feltmath.returns.pricer import Pricer
from feltmath.tools.labels.columns import STAKE
from feltmath.tools.logs.reader import Log
from feltmath.tools.logs.register import Register
from feltmath.tools.logs.seating import Seated
from feltmath.tools.monitor.bands import band_for, can_test_the_meters
from feltmath.tools.monitor.best_play import BestPlayResults
from feltmath.tools.monitor.choosing import (
    best_candidates,
    check_the_paytable_is_named,
    check_the_wager_is_plain,
    pay_checkers,
)
from feltmath.tools.monitor.dealing import Dealing
from feltmath.tools.monitor.findings import FROM_MONEY, Findings
from feltmath.tools.monitor.settling import RoundSettler
from feltmath.tools.monitor.split import ReturnSplitter

LUCKS_SHARE = 0.01  # of the false-alarm rate


def replay(
    pricer: Pricer, log: Log, batches: Iterator[Seated], highest_levels: Mapping[str, Fraction], alarm: float
) -> Findings:
    """`alarm` is the false-alarm rate, which all the statistical tests share."""
    with Register() as register:
        dealing = Dealing(pricer, log, batches, register)
        if log.layout.has_pays:
            return _with_its_pays(pricer, dealing, highest_levels, alarm)
        return _cards_alone(pricer, dealing, alarm)


def _cards_alone(pricer: Pricer, dealing: Dealing, alarm: float) -> Findings:
    """Any stakes are taken to be on the first wager chosen. Its cards alone say whether it would have won."""
    log = dealing.log
    results = None
    if pricer.options.wager:
        dealing.other_hands = _ranked_hand_of(*pricer.chosen()[0])
    if STAKE in log.layout.roles:
        pay_checker = next(pay_checkers(pricer, log, dealing.first.rounds, highest_levels={}))
        settler = RoundSettler(pay_checker, dealing.bets_reader.has_bets, dealing.unordered)
        results = BestPlayResults(settler, pay_checker.pricer.playing(OPTIMAL), dealing.shows_what_was_seen)
    for batch in dealing:
        if results:
            results.add(batch)
    stakes = results.test(alarm) if results else None
    if stakes:
        alarm -= stakes.alarm_below
    return Findings(
        table=None,
        rounds=log.rounds,
        max_seats=dealing.max_seats,
        impossible=dealing.impossible,
        set_wrongly=dealing.set_wrongly,
        shuffle=dealing.test_the_shuffle(alarm),
        stakes=stakes,
        not_checked=["outcomes, pays and the return: the log has no column of pays", *dealing.not_checked],
    )


def _with_its_pays(pricer: Pricer, dealing: Dealing, highest_levels: Mapping[str, Fraction], alarm: float) -> Findings:
    log = dealing.log
    has_bets = dealing.bets_reader.has_bets
    every_pay_checker = pay_checkers(pricer, log, dealing.first.rounds, highest_levels)
    settlers = [RoundSettler(pay_checker, has_bets, dealing.unordered) for pay_checker in every_pay_checker]
    in_order = list(settlers)  # of two that fit equally well, the first is taken
    splitters = {each: ReturnSplitter(each, dealing.shows_what_was_seen) for each in settlers}
    results = {each: BestPlayResults(each, splitters[each].pricer, dealing.shows_what_was_seen) for each in settlers}
    for batch in dealing:
        for settler in settlers:
            settler.settle(batch)
        settlers = best_candidates(settlers, log)
        dealing.other_hands = _ranked_hand_of(settlers[0].wager, settlers[0].paytable)
        for settler in settlers:
            settler.list_the_mispaid(batch)
            splitters[settler].add(batch)
            results[settler].add(batch)
    best = min((each for each in in_order if each in settlers), key=lambda each: each.unexplained)
    check_the_wager_is_plain(pricer, best.wager)
    check_the_paytable_is_named(pricer, best.wager)
    book = best.book
    table = splitters[best].table
    dealing.impossible.add(best.impossible.rounds, best.impossible.listed)
    stakes = results[best].test(alarm)
    # Seen cards help only with a decision. A side bet's luck is all in its hands, which the shuffle's tests cover.
    alarm_for_luck = LUCKS_SHARE * alarm if best.wager.streets and has_bets else 0.0
    split = splitters[best].split(alarm_for_luck) if book.rounds else None
    alarm -= alarm_for_luck + (stakes.alarm_below if stakes else 0)
    band = None
    if split and can_test_the_meters(pricer, table) and not book.mispaid_rounds:
        # No one award from a meter can be checked, but their sum can.
        alarm /= 2
        rounds = max(1, book.rounds // dealing.max_seats) if best.wager.rests_on_shared_cards else book.rounds
        band = band_for(table, rounds, 1 - alarm).shifted(split.choices or 0)
    not_checked = list(dealing.not_checked)
    if pricer.game.main and pricer.game.main.has_later_bets and not has_bets:
        not_checked.append("the bets: the log has no column 'play', so no round is taken to be folded")
    return Findings(
        table=table,
        rounds=log.rounds,
        max_seats=dealing.max_seats,
        book=book,
        impossible=dealing.impossible,
        set_wrongly=dealing.set_wrongly,
        observed=float(book.observed_return) if book.rounds else None,
        observed_from=FROM_MONEY if book.rounds else None,
        band=band,
        is_replayed=True,
        shuffle=dealing.test_the_shuffle(alarm),
        split=split,
        stakes=stakes,
        not_checked=not_checked,
    )


def _ranked_hand_of(wager: Wager, paytable: str) -> list[View]:
    """A wager that names hands of its own, or that is on the losing hand, has no one hand whose category matters."""
    if wager.hand.contest or wager.paytables[paytable].rows.named:
        return []
    return list(wager.hands)
