"""The quick checks of a showdown between separate hands, which is too large to recount in a moment."""

from collections import Counter
from collections.abc import Iterator
from math import comb

import numpy as np

from feltmath.counting.arrays import hand_of
from feltmath.counting.evaluator import evaluator_for
from feltmath.model.cards import card_name
from feltmath.model.conditions import LOSE, NO_QUALIFY, TIE, WIN, Showdown
from feltmath.model.game import Wager
from feltmath.recount import showdown
from feltmath.recount.paying import PlainPayer
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.row_finders import qualifier_of
from feltmath.returns.tables import ReturnTable
from feltmath.solve.solution import Solution
from feltmath.tools.audit.findings import AuditFinding, compare
from feltmath.tools.recounted_rounds import round_of
from feltmath.tools.samples import Cards, Sampler
from feltmath.workers import Workers

MAX_DEALER_HANDS = 500_000_000  # against all the player's hands together
MAX_HANDS_DEALT = 200


def _seeded_hands(wager: Wager, seed: int) -> Iterator[tuple[Cards, Cards]]:
    """Yields hands with their upcards. Up to three quarters have chosen strengths, and the rest are shuffled.

    The weakest hand that qualifies is chosen first, then a hand of each category, and then the other landmarks.
    """
    assert wager.qualifier
    ranking = wager.hand.ranking
    evaluator = evaluator_for(ranking, wager.hand.cards)
    rising = evaluator.every_strength
    weakest_qualifier = int(rising[min(int(np.searchsorted(rising, wager.qualifier.strength)), len(rising) - 1)])
    sampler = Sampler(evaluator, seed, [weakest_qualifier])
    wanted = min(MAX_HANDS_DEALT, MAX_DEALER_HANDS // wager.dealer_hands)
    shuffled = sampler.random.sample(sampler.landmarks, len(sampler.landmarks))
    by_category = {ranking.category_of(each): each for each in shuffled}
    strengths = list(dict.fromkeys([weakest_qualifier, *by_category.values(), *sampler.landmarks]))
    hands = [sampler.hand(strength) for strength in strengths[: wanted * 3 // 4]]
    hands += [None] * (wanted - len(hands))
    for hand in hands:
        held = sampler.shuffled(wager.hand.cards) if hand is None else hand
        yield held, sampler.shuffled(wager.upcards, held)


def deal_out_hands(solution: Solution, seed: int, workers: Workers) -> AuditFinding:
    """Deals out every dealer hand against some seeded hands, and compares the counts with the engine's."""
    wager = solution.wager
    assert wager.dealer
    dealer_cards = wager.dealer.cards

    def deal_out(situation: tuple[Cards, Cards]) -> list[int]:
        hand, upcards = situation
        dealt = showdown.deal_out(wager.hand.ranking, hand, upcards, qualifier_of(wager), dealer_cards)
        dealt[Showdown(False, None)] = sum(deals for each, deals in dealt.items() if not each.dealer_qualifies)
        return [dealt[each] for each in wager.showdowns]

    situations = list(_seeded_hands(wager, seed))
    dealt_out = list(workers.map(deal_out, situations, "dealing out hands"))
    dealt = {
        wager.hand.piles[0]: np.concatenate([hand_of(hand) for hand, _ in situations]),
        wager.dealer.piles[0]: np.concatenate([hand_of(upcards) for _, upcards in situations]),
    }
    differences = []
    hands_compared = 0
    for groups in solution.hand_groups():
        indexes, own_groups = groups.locate(dealt)
        if not len(indexes):
            continue
        opened, owners = groups.by_counts(np.unique(own_groups))
        for index, group in zip(indexes.tolist(), own_groups.tolist(), strict=True):
            engine = list(solution.endings((), {pile: cards[[index]] for pile, cards in dealt.items()}).values())
            recount = dealt_out[index]
            # The tables come from the groups, so the hand must be found in its group, and the group must add up.
            members = opened.counts[:, owners == group]
            adds_up = (members @ opened.weights[owners == group] == groups.counts[:, group]).all()
            hands_compared += 1
            if engine != recount or recount not in members.T.tolist() or not adds_up:
                cards = " against ".join(" ".join(map(card_name, each)) for each in situations[index] if each)
                counts = {each.name: deals for each, deals in zip(wager.showdowns, recount, strict=True)}
                differences.append(f"{cards}: dealing out gives {counts}; the engine differs")
    if hands_compared != len(situations):
        raise CannotRecount("its counter does not say which counts a hand is among")
    covers = f"{len(situations)} seeded hands"
    figures = len(wager.showdowns) * len(situations)
    return AuditFinding(wager.id, None, covers, "every dealer hand dealt out", figures, differences)


def _by_result(wager: Wager, deals: list[int]) -> Counter[str]:
    """Puts together all the deals in which the dealer does not qualify."""
    totals: Counter[str] = Counter()
    for (dealer_qualifies, result), count in zip(wager.showdowns, deals, strict=True):
        totals[str(result) if dealer_qualifies else NO_QUALIFY] += count
    return totals


def balance(solution: Solution, table: ReturnTable, payer: PlainPayer) -> AuditFinding:
    """Checks the totals. Where player and dealer are dealt alike, swapping them must leave some totals the same."""
    wager = table.wager
    threshold = wager.qualifier.strength if wager.qualifier else 0
    groups = solution.hand_groups()
    counts = np.hstack([each.counts for each in groups])
    qualifies = np.concatenate([each.seen.strengths for each in groups]) >= threshold
    weak, strong = (_by_result(wager, counts[:, among].sum(axis=1).tolist()) for among in (~qualifies, qualifies))
    assert wager.dealer
    cards, dealer_cards = wager.hand.cards, wager.dealer.cards
    engine = {
        "deals": sum(row.count for row in table.rows),
        "wins and ties below the qualifier": weak[WIN] + weak[TIE],
        "expected value": table.expected_value,
    }
    recount = {
        "deals": comb(wager.deck.size, cards)
        * comb(wager.deck.size - cards, dealer_cards)
        * comb(dealer_cards, wager.upcards),
        "wins and ties below the qualifier": 0,
        "expected value": sum(payer.net(round_of(table, each)) * each.deals for each in table.outcomes) / table.total,
    }
    method = "each outcome paid again"
    if cards == dealer_cards:
        method = f"player and dealer swapped; {method}"
        engine["deals in which the dealer does not qualify"] = weak[NO_QUALIFY] + strong[NO_QUALIFY]
        recount["deals in which the dealer does not qualify"] = sum(weak.values())
        engine["wins when both hands qualify"] = strong[WIN]
        recount["wins when both hands qualify"] = strong[LOSE]
    return compare(table, "the totals and the pays", method, engine, recount)
