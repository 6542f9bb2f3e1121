"""What each round's cards were worth to the best play, set beside its stake.

The result is taken from the cards and not from what the player did, so its chance is known however well they play.
"""

from fractions import Fraction
from functools import cached_property

import numpy as np

from feltmath.counting.arrays import Counts
from feltmath.model.moves import CHOSEN
from feltmath.model.strategies import ALWAYS_PLAY
from feltmath.recount.moves import is_drawn
from feltmath.returns.pricer import Pricer
from feltmath.solve.solution import Solution
from feltmath.tools.labels.columns import STAKE
from feltmath.tools.logs.seating import numbered_together
from feltmath.tools.monitor.findings import StakeTest
from feltmath.tools.monitor.settling import Playable, RoundSettler, folds_before
from feltmath.tools.monitor.significance import Neighbours
from feltmath.tools.monitor.stakes import NOT_KNOWN, STAKES_SHARE, ResultsByStake
from feltmath.tools.table_play import NO_BETTING, Batch


class BestPlayResults:
    """Counts, at each stake, what the rounds would have won under one table with the best play."""

    def __init__(self, settler: RoundSettler, optimal: Pricer, shows_what_was_seen: bool) -> None:
        """A log that sorts an upcard in among the rest hides the best play, so the play is then never to fold."""
        self.settler = settler
        self.pricer = optimal if shows_what_was_seen or settler.wager.move else optimal.playing(ALWAYS_PLAY)
        self._by_stake = ResultsByStake()
        self._neighbours = Neighbours()
        self._kinds: dict[Fraction, int] = {}  # by net; every result that is no win counts as 0

    @cached_property
    def _solution(self) -> Solution | None:
        if not (self.settler.heeds_the_bets and self.pricer.game.main):
            return None
        return self.pricer.solution(self.settler.paytable if self.settler.wager.streets else None)

    def add(self, batch: Playable) -> None:
        if self.settler.pay_checker.money.has_stakes:
            kinds = self._kinds_of(batch)
            is_known = kinds != NOT_KNOWN
            self._neighbours.add(batch.deals[is_known], kinds[is_known])
            self._by_stake.add(batch.column(STAKE), kinds, batch.deals)

    def _kinds_of(self, batch: Playable) -> Counts:
        """Gives the kind of each round's result, or NOT_KNOWN where that takes cards that the log does not show."""
        settler = self.settler
        piles_needed = set(settler.piles)
        replayed = Batch(batch.cards, self.pricer.game.deck, seeds=())
        if self._solution:
            histories, history_indexes, _ = replayed.betting(self._solution)
            piles_needed |= {pile for pile in batch.cards if pile.seen_from is not None}
        else:
            histories, history_indexes = NO_BETTING, np.zeros(len(batch.rows), np.intp)
        card_results = batch.card_results(settler.round_classifier)
        if settler.wager.move:
            card_results = replayed.card_results(settler.round_classifier, self._solution)
        endings, by_round = numbered_together(card_results, history_indexes)
        kind_by_ending = []
        for card_result, index in endings:
            win = max(settler.price(card_result, histories[index]).net, Fraction(0))
            kind_by_ending.append(self._kinds.setdefault(win, len(self._kinds)))
        kinds = np.array(kind_by_ending)[by_round]
        for pile in piles_needed:
            folds_first = np.array([folds_before(history, [pile]) for history in histories])[history_indexes]
            kinds[~batch.is_known(pile) & ~folds_first] = NOT_KNOWN
        if settler.wager.stub:
            for pile, drawn in is_drawn(settler.wager, replayed.cards_as_played(self._solution)[CHOSEN]).items():
                kinds[~batch.is_known(pile) & drawn] = NOT_KNOWN
        return np.asarray(kinds)

    def test(self, whole_alarm: float) -> StakeTest | None:
        """Tests the stakes with their share of the false-alarm rate, or gives None where they do not vary."""
        if not self._by_stake.stakes_vary:
            return None
        table = self.pricer.without_cap_study(self.settler.wager, self.settler.paytable)
        nets = {kind: net for net, kind in self._kinds.items()}
        chances = [(row.net, row.probability) for row in table.rows]
        return self._by_stake.test(nets, chances, self._neighbours, STAKES_SHARE * whole_alarm)
