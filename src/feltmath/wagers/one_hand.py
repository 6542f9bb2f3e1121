"""One hand: how the dealer's hands fall against it, what each action is worth, and what the side bets pay."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from feltmath.counting.arrays import hand_of
from feltmath.counting.evaluator import paying_evaluator
from feltmath.counting.hands import Hand, evaluate
from feltmath.errors import CardError
from feltmath.rules.bonus import BOTH_HANDS, WITH_UPCARD
from feltmath.rules.cards import Cards, card_name, read_cards
from feltmath.rules.model import BonusWager, Game
from feltmath.wagers.actions import Action, action_of, candidate_actions, terms_for
from feltmath.wagers.analysis import Pricer
from feltmath.wagers.results import FORFEIT, Row
from feltmath.wagers.side import paying_row

MOST_SIZES_SHOWN = 10


@dataclass(frozen=True)
class Decision:
    paytable: str
    hand: Hand
    dealer: tuple[int, ...]  # for each of actions.RESULTS
    values: dict[Action, Fraction]  # by rising size
    chosen: Action  # by the strategy asked for

    @property
    def best(self) -> Action:
        return max(self.values, key=self.values.__getitem__)


@dataclass(frozen=True)
class OneHand:
    pricer: Pricer
    cards: tuple[int, ...]
    upcard: tuple[int, ...]
    decision: Decision | None
    side_bets: list[tuple[BonusWager, str, Row | None]]  # None where the dealer's hidden cards decide


def study_hand(pricer: Pricer, cards: Cards, upcard: Cards | None) -> OneHand:
    game, tables = pricer.game, pricer.tables()
    main_table = next((table for wager, table in tables if wager is game.main), None)
    held, shown = _read_deal(game, cards, upcard)
    wants_upcard = main_table or any(isinstance(each, BonusWager) and each.uses == WITH_UPCARD for each, _ in tables)
    if game.main and game.main.upcard and wants_upcard and not shown:
        raise CardError(f"in {game.name} the dealer shows a card: give it with --upcard")
    decision = _decide(pricer, main_table, held, shown) if main_table else None
    side_bets = [
        (wager, table, _side_row(pricer, wager, table, held + shown * (wager.uses == WITH_UPCARD), decision))
        for wager, table in tables
        if isinstance(wager, BonusWager)
    ]
    return OneHand(pricer, held, shown, decision, side_bets)


def _read_deal(game: Game, cards: Cards, upcard: Cards | None) -> tuple[tuple[int, ...], tuple[int, ...]]:
    held = read_cards(cards)
    if len(held) != game.cards:
        raise CardError(f"a hand of {game.name} has {game.cards} cards, not {len(held)}")
    if upcard is None:
        return held, ()
    if not (game.main and game.main.upcard):
        raise CardError(f"upcard: in {game.name} the dealer shows no card")
    if len(shown := read_cards(upcard)) != 1:
        raise CardError(f"upcard: expected one card, not {len(shown)}")
    if shown[0] in held:
        raise CardError(f"upcard: {card_name(shown[0])} is already in the hand")
    return held, shown


def _decide(pricer: Pricer, paytable: str, held: tuple[int, ...], shown: tuple[int, ...]) -> Decision:
    plan = pricer.plan(paytable)
    hand = evaluate(held, plan.wager.ranking.name)
    outcomes = plan.showdown.outcomes(hand_of(held), hand_of(shown))[:, 0].tolist()
    dealer = (*outcomes, plan.showdown.dealer_hands - sum(outcomes))
    terms = terms_for(plan.wager, plan.wager.paytables[paytable], hand.category, pricer.options.stake)
    whole = range(ceil(terms.min_play), floor(terms.max_play) + 1)[:MOST_SIZES_SHOWN]
    sizes = sorted({*map(Fraction, whole), *(action.size for action in candidate_actions(terms))})
    values = {action: action.value(dealer) for action in (action_of(terms, size) for size in sizes)}
    chosen = plan.decisions[hand.category].actions[plan.choices(hand_of(held), hand_of(shown))[0]]
    return Decision(paytable, hand, dealer, values, chosen)


def _side_row(
    pricer: Pricer, wager: BonusWager, paytable: str, cards: tuple[int, ...], decision: Decision | None
) -> Row | None:
    if wager.uses == BOTH_HANDS:
        return None
    rows = pricer.result(wager, paytable).rows
    strength = int(paying_evaluator(wager, paytable).strengths(hand_of(cards))[0])
    if not strength:
        return rows[-1]
    if decision and wager.fold_forfeits and not decision.chosen.size:
        return next((row for row in rows if row._ending.result == FORFEIT), rows[-1])
    suit = evaluate(cards, wager.ranking.name, ace_low=wager.ace_low).suit
    return paying_row(rows, wager.ranking.category_of(strength), suit)
