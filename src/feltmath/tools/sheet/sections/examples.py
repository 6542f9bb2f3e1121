"""A worked round for each wager. The recount's code pays it, so it is a second opinion on the rules as well."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from feltmath.counting.arrays import cards_in, from_packed
from feltmath.model.bets import LOSES, PUSHES, Bet, History, Money, Odds, Prize
from feltmath.model.cards import JOKER_NAME, card_name
from feltmath.model.conditions import LOSE, TIE, WIN
from feltmath.model.deal import PLAYER, Pile, View, as_they_lie
from feltmath.model.decks import Deck
from feltmath.model.game import Wager
from feltmath.model.layouts import ANTE_BONUS
from feltmath.model.moves import CHOSEN, Split
from feltmath.model.schedules import PAYTABLE
from feltmath.model.settlement_words import pay_in_words
from feltmath.recount.deck import Hands
from feltmath.recount.moves import after_any_draw, both_sides
from feltmath.recount.paying import PlainPayer, Round
from feltmath.recount.refusal import CannotRecount
from feltmath.recount.rounds import RoundClassifier
from feltmath.recount.row_finders import Cards, RankedRowFinder
from feltmath.reports.document import Block, Cell, Heading, Table, Text
from feltmath.reports.figures import capital, cash
from feltmath.reports.prose import deal_in_words
from feltmath.returns.pricer import Pricer
from feltmath.returns.tables import ReturnTable
from feltmath.tools.sheet.sections import Results, by_wager, title
from feltmath.tools.table_play import NO_BETTING, Batch

ROUNDS_DEALT, SEED = 20_000, 1
USUAL_STAKE = Fraction(10)
SUIT_SIGNS = str.maketrans("shdc", "♠♥♦♣")


class Example(NamedTuple):
    cards: Cards  # of one round
    history: History
    played: Round
    hand: str


def examples(pricer: Pricer, results: Results) -> Iterator[Block]:
    batch = Batch.dealt(pricer.game, SEED, 0, ROUNDS_DEALT)
    for wager, (result, *_) in by_wager(results):
        yield Heading(title(result), 3)
        stake = wager.stake or USUAL_STAKE
        payer = PlainPayer(wager.at_stake(stake), result.paytable, pricer.options.meters)
        try:
            example = _most_telling(pricer, payer, batch)
        except CannotRecount as reason:
            yield Text(f"There is no example: {reason}.", "warning")
            continue
        yield Text(" ".join(_story(result, example)))
        rows = [_settled(payer, bet, example.played) for bet in wager.bets if payer.staked(bet, example.played)]
        has_total = len(rows) > 1 or bool(wager.caps.total)
        if has_total:
            rows.append(["Total", "", "", cash(payer.net(example.played) * stake, wager.currency)])
        yield Table(["Bet", "Stake", "Settlement", "Net win"], rows, has_total=has_total)


def _most_telling(pricer: Pricer, payer: PlainPayer, batch: Batch) -> Example:
    """Picks the first round that wins by the paytable, at more than even money if any does."""
    wager = payer.wager
    round_classifier = RoundClassifier(wager, payer.paytable)
    solution = None
    histories, history_indexes = NO_BETTING, np.zeros(batch.rounds, np.intp)
    if pricer.game.main and (wager.streets or wager.follows_the_main_wager):
        solution = pricer.solution(payer.paytable if wager.streets else None)
        histories, history_indexes, _ = batch.betting(solution)
    card_results = batch.card_results(round_classifier, solution)
    first_rounds: dict[tuple[int, int], int] = {}
    for number, case in enumerate(zip(card_results.tolist(), history_indexes.tolist(), strict=True)):
        first_rounds.setdefault(case, number)

    def interest(case: tuple[int, int]) -> tuple[bool, ...]:
        card_result, history_index = case
        played = round_classifier.round(card_result, histories[history_index])
        meets_a_hand = not played.showdown or played.showdown.dealer_qualifies
        pays_odds = any(payer.before_any_cap(bet, played) > payer.staked(bet, played) for bet in wager.bets)
        return payer.net(played) > 0, payer.is_paid_by_hand(played), meets_a_hand, pays_odds

    card_result, history_index = max(first_rounds, key=interest)
    number = first_rounds[card_result, history_index]
    cards = {pile: hands[number : number + 1] for pile, hands in batch.cards_as_played(solution).items()}
    history = histories[history_index]
    played = round_classifier.round(card_result, history)
    return Example(cards, history, played, round_classifier.hand_words(card_result))


def _as_printed(hand: Hands, deck: Deck) -> list[str]:
    held = cards_in(int(from_packed(hand, deck)[0]), deck)
    return [card_name(card).replace("T", "10").translate(SUIT_SIGNS).replace(JOKER_NAME, "joker") for card in held]


def _cards_moved(wager: Wager, example: Example) -> Iterator[str]:
    def named(hand: Hands) -> str:
        return " ".join(_as_printed(hand, wager.deck)) or "nothing"

    cards = example.cards
    if isinstance(wager.move, Split) and example.played.showdown:
        player, dealer = (named(side.cards_in_front) for side in both_sides(wager, wager.move, cards))
        yield f"The player sets {player} in front, and the dealer {dealer}."
        how_many = {WIN: "Both of the player's hands beat", TIE: "One of the player's hands beats"}
        yield f"{how_many.get(str(example.played.showdown.result), 'Neither hand beats')} the dealer's."
    else:
        drawn = after_any_draw(wager, cards)[wager.hand.piles[0]] ^ cards[CHOSEN]
        yield f"The player holds {named(cards[CHOSEN])}, and draws {named(drawn)}."
        yield f"The final hand: {example.played.rows[PAYTABLE] or example.hand}."


def _names(cards: Cards, piles: set[Pile], deck: Deck) -> Mapping[str, list[str]]:
    shown = [pile for pile in cards if pile in piles or pile.holder == PLAYER]
    names = [name for pile in shown for name in _as_printed(cards[pile], deck)]
    return {pile.holder: as_they_lie(shown, names, pile.holder) for pile in shown}


def _category(view: View, cards: Cards) -> str:
    row_finder = RankedRowFinder(view, {})
    return row_finder.possible_rows[int(row_finder.indexes(cards)[0])].category


def _story(result: ReturnTable, example: Example) -> Iterator[str]:
    wager, played = result.wager, example.played
    dealt = _names(example.cards, wager.piles.difference(wager.stub), wager.deck)
    yield deal_in_words(dealt, example.history if wager.has_later_bets else ())
    if wager.move:
        yield from _cards_moved(wager, example)
    elif wager.dealer and played.showdown:
        outcome = {
            WIN: "The player's hand is the better",
            TIE: "The hands are equal",
            LOSE: "The dealer's hand is the better",
        }
        qualifies = "qualifies" if played.showdown.dealer_qualifies else "does not qualify"
        yield f"The player's hand: {example.hand}."
        yield f"The dealer's: {_category(wager.dealer, example.cards)}, which {qualifies}."
        yield f"{outcome[str(played.showdown.result)]}."
    elif wager.lines:
        for line, rows in zip(wager.lines, played.lines, strict=True):
            yield f"The {line.name} hand: {rows[PAYTABLE] or _category(line.view, example.cards)}."
    else:
        which = "losing hand" if wager.hand.contest else "hand for this wager"
        yield f"The {which}: {played.rows[PAYTABLE] or example.hand}."
    award = wager.paytables[result.paytable].values.get(played.rows[PAYTABLE] or "")
    if isinstance(award, Prize) and award.meter:
        yield f"Meter {award.meter} stands at {wager.money(result.levels[award.meter])}."


def _settled(payer: PlainPayer, bet: Bet, played: Round) -> list[Cell]:
    wager = payer.wager
    assert wager.stake
    award, staked = payer.award(bet, played), payer.staked(bet, played)
    if award == LOSES:
        words = "loses"
    elif award == PUSHES:
        words = "is not paid" if bet.is_bonus else "is returned"
    elif isinstance(award, Odds) and award.net < 0 and wager.streets:
        words = pay_in_words(wager, award)
    elif isinstance(award, Money) and not bet.collects_money:
        words = "is not returned" if award.for_one else "is returned"
    else:
        words = f"wins {wager.award_in_words(award, ANTE_BONUS if bet.is_bonus else PAYTABLE)}"
        if not isinstance(award, Odds) and not bet.is_bonus:
            is_for_one = award.for_one if isinstance(award, Money) else wager.for_one
            words += ", and the stake is not returned" if is_for_one else ", and the stake is returned"
        if wager.commission:
            words += ", less commission"
    uncapped = payer.before_any_cap(bet, played)
    net = payer.at_most(uncapped, wager.caps.each)
    stake: Cell = "none" if bet.is_bonus else cash(staked * wager.stake, wager.currency)
    won = cash(net * wager.stake, wager.currency)
    return [capital(bet.name), stake, words if net == uncapped else f"{words}, capped", won]
