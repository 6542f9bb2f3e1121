"""The audit's samples of a wager on which the player chooses cards: seeded hands, with every choice dealt out."""

from collections import Counter
from dataclasses import replace

import numpy as np

from feltmath.counting.arrays import cards_in, from_packed
from feltmath.counting.evaluator import evaluator_for
from feltmath.model.cards import card_name
from feltmath.model.conditions import LOSE, WIN
from feltmath.model.game import Wager
from feltmath.model.house_ways import HOUSE_WAY
from feltmath.model.moves import BACK, Split
from feltmath.model.schedules import PAYTABLE
from feltmath.recount.deck import Hands, hands_of
from feltmath.recount.draws import PlainDraws
from feltmath.recount.house_way import SetHands, every_setting, set_by_the_house_way
from feltmath.recount.moves import every_subset
from feltmath.recount.paying import PlainPayer
from feltmath.recount.shuffle import deal
from feltmath.recount.splits import plain_table
from feltmath.returns.pricer import Pricer
from feltmath.returns.tables import ReturnTable
from feltmath.rulefile.load import changed
from feltmath.solve.choices import ChoiceValues
from feltmath.tools.audit.findings import AuditFinding, compare
from feltmath.tools.recounted_rounds import round_of
from feltmath.tools.samples import Sampler

SHUFFLED_HANDS = 8
HANDS_SET = 50_000


def _seeded_hands(wager: Wager, seed: int) -> Hands:
    """Gives a hand that holds each category, and then shuffled ones."""
    ranking, cards = wager.hand.ranking, wager.hand.cards
    sampler = Sampler(evaluator_for(ranking, min(cards, BACK)), seed)
    by_category = {ranking.category_of(each): each for each in sampler.landmarks}
    made = filter(None, map(sampler.hand, by_category.values()))
    hands = [(*five, *sampler.shuffled(cards - len(five), five)) for five in made]
    hands += [sampler.shuffled(cards) for _ in range(SHUFFLED_HANDS)]
    return hands_of(np.array(hands), wager.deck)


def _engines_values(pricer: Pricer, table: ReturnTable, hands: Hands) -> ChoiceValues:
    choices = pricer.solution(table.paytable).card_choices()
    assert choices
    return choices.values({table.wager.hand.piles[0]: from_packed(hands, table.wager.deck)})


def _name(hand: np.uint64, chosen: np.uint64) -> str:
    return " choosing ".join(" ".join(map(card_name, cards_in(int(each)))) or "none" for each in (hand, chosen))


def deal_out_draws(pricer: Pricer, table: ReturnTable, seed: int) -> AuditFinding:
    wager = table.wager
    hands, draws = _seeded_hands(wager, seed), PlainDraws(wager, table.paytable)
    values = _engines_values(pricer, table, hands)
    engine: Counter[str] = Counter()
    recount: Counter[str] = Counter()
    for hand, own, holds, counts in zip(
        hands, from_packed(hands, wager.deck), values.cards, values.find_counts(), strict=True
    ):
        for hold, by_ending in zip(holds, counts.tolist(), strict=True):
            for ending, deals in zip(values.endings, by_ending, strict=True):
                engine[f"{_name(own, hold)}, {ending.hand.row(PAYTABLE)}"] += deals
        its_holds = from_packed(np.concatenate(every_subset(np.array([hand]), wager.hand.cards)), wager.deck)
        for hold, by_row in zip(its_holds, draws.deal_out(hand).tolist(), strict=True):
            recount.update({f"{_name(own, hold)}, {row}": deals for row, deals in zip(draws.rows, by_row, strict=True)})
    return compare(table, f"every hold of {len(hands)} seeded hands", "every draw dealt out", +engine, +recount)


def deal_out_settings(pricer: Pricer, table: ReturnTable, move: Split, seed: int) -> AuditFinding:
    """Where the dealer sets face up, the counts are compared as if those cards were hidden."""
    wager = table.wager
    if wager.upcards:
        pricer = pricer.under(changed(pricer.game, {wager.key("dealer_shows"): 0}))
    hands, plain = _seeded_hands(wager, seed), plain_table(wager.hand.ranking, move, pricer.workers)
    values = _engines_values(pricer, table, hands)
    decided = [[each.versus for each in values.endings].index(result) for result in (WIN, LOSE)]
    counts = values.find_counts()[:, :, decided].tolist()
    engine, recount = {}, {}
    for index, (hand, own) in enumerate(zip(hands, from_packed(hands, wager.deck), strict=True)):
        for choice in np.flatnonzero(values.is_allowed[index]).tolist():
            engine[_name(own, values.cards[index, choice])] = tuple(counts[index][choice])
        settings = every_setting(wager.hand.ranking, np.array([hand]))
        fronts = settings.cards_in_front[~settings.is_foul]
        for front, dealt_out in zip(from_packed(fronts, wager.deck), plain.deal_out(hand, fronts), strict=True):
            recount[_name(own, front)] = dealt_out
    covers = f"the wins and losses of every setting of {len(hands)} seeded hands"
    return replace(compare(table, covers, "every dealer hand dealt out", engine, recount), paytable=None)


def compare_house_ways(pricer: Pricer, table: ReturnTable, move: Split, payer: PlainPayer, seed: int) -> AuditFinding:
    """Sets shuffled hands by the dealer's house way again, and pays each of the engine's outcomes again."""
    wager = table.wager
    (hands,) = deal(seed, 0, HANDS_SET, [wager.hand.cards], wager.deck)
    choices = pricer.playing(HOUSE_WAY).solution(table.paytable).card_choices()
    assert choices
    own = from_packed(hands, wager.deck)
    chosen = choices.choose({wager.hand.piles[0]: own})
    every = every_setting(wager.hand.ranking, hands)
    is_that_one = from_packed(every.cards_in_front, wager.deck) == chosen[:, np.newaxis]
    engines: SetHands = every.only(is_that_one.argmax(axis=1))
    plain = set_by_the_house_way(wager.hand.ranking, move.house_way, hands)
    differing = np.flatnonzero((engines.backs != plain.backs) | (engines.fronts != plain.fronts))
    won = sum(payer.net(round_of(table, each)) * each.deals for each in table.outcomes)
    engine: dict[str, object] = {"expected value": table.expected_value, "hands set otherwise": len(differing)}
    engine |= {_name(own[index], chosen[index]): "that setting" for index in differing[:1]}
    recount = {"expected value": won / table.total, "hands set otherwise": 0}
    covers = f"the house way on {HANDS_SET:,} shuffled hands, and the pays"
    return compare(table, covers, "each hand set again; each outcome paid again", engine, recount)
