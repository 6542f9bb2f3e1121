"""Says in words how a strategy plays."""

from collections.abc import Iterator
from fractions import Fraction

from feltmath.model.amounts import in_a_list, spell
from feltmath.model.cards import face_name
from feltmath.model.game import Wager
from feltmath.model.house_ways import HOUSE_WAY
from feltmath.model.strategies import LARGEST, SMALLEST, Faces, PlayRule
from feltmath.model.thresholds import Threshold
from feltmath.reports.prose import hand_in_words
from feltmath.solve.decisions import ByHouseWay, Optimal, Strategy
from feltmath.solve.functions import ByFunction
from feltmath.solve.strategies import ByRules

ORDINALS = ("highest", "second-highest", "third-highest", "fourth-highest", "fifth-highest", "sixth-highest", "lowest")


def strategy_in_words(strategy: Strategy, wager: Wager) -> str:
    if isinstance(strategy, Optimal):
        return "Take the action of greatest exact value for the cards seen."
    if isinstance(strategy, ByHouseWay):
        return "Set the hand as the dealer would." if strategy.name == HOUSE_WAY else "Set the hand by that house way."
    if isinstance(strategy, ByFunction):
        return "Do as the Python function of that name answers."
    if not isinstance(strategy, ByRules):
        return "Play as the charts above say."
    if strategy.lines == (PlayRule(),):
        where = ", on every street" if len(wager.streets) > 1 else ""
        return f"{_line_in_words(PlayRule(), wager)[1].capitalize()} with every hand{where}."
    order_matters = len({line.action for line in strategy.lines}) > 1
    opening = "The first of these that fits decides. " if order_matters else ""
    *lines, (_, decline) = rules_to_play_by(strategy, wager)
    return f"{opening}{' '.join(f'{action.capitalize()} {when}.' for when, action in lines)} Otherwise {decline}."


def rules_to_play_by(strategy: ByRules, wager: Wager) -> list[tuple[str, str]]:
    """Gives each line of a strategy as its conditions and its action. The last is for a hand that fits no other."""
    declines = in_a_list(list(dict.fromkeys(street.decline.name for street in wager.streets)), "or")
    return [*(_line_in_words(line, wager) for line in strategy.lines), ("otherwise", declines)]


def _line_in_words(line: PlayRule, wager: Wager) -> tuple[str, str]:
    if isinstance(line.action, Fraction):
        action = f"bet {spell(line.action)}x"
    else:
        action = {LARGEST: "make the largest bet", SMALLEST: "make the smallest bet"}.get(line.action, line.action)
        sizes = {size for each in wager.streets for size in each.sizes}
        limits = {size for table in wager.limits.values() for size in table.values.values()}
        if line.action in (LARGEST, SMALLEST) and all(each.is_staked_early for each in wager.streets):
            action = "leave the bet out"
        elif line.action in (LARGEST, SMALLEST) and len(sizes | limits) == 1:
            action = f"bet {spell(min(sizes))}x"
    street = f" for the {wager.streets[line.street - 1].name}" if line.street else ""
    conditions = list(_conditions(line, wager.hand.ranking.by_length))
    return f"if {in_a_list(conditions)}" if conditions else "with any hand", action + street


def _hand(hand: Threshold, is_by_length: bool) -> str:
    words = hand_in_words(hand)
    return f"a {len(hand.faces)}-card flush of {words}" if is_by_length and "card" not in words else words


def _ranks(faces: Faces) -> str:
    names = [face_name(face) for face in sorted(faces)]
    is_a_run = len(faces) > 2 and len(faces) == max(faces) - min(faces) + 1
    return f"{names[0]} to {names[-1]}" if is_a_run else in_a_list(names, "or")


def _conditions(line: PlayRule, is_by_length: bool) -> Iterator[str]:
    if line.staked_at_least:
        yield f"at least {spell(line.staked_at_least)} is staked"
    if line.at_least:
        yield f"the hand is {_hand(line.at_least, is_by_length)} or better"
    if line.below:
        yield f"the hand is weaker than {_hand(line.below, is_by_length)}"
    if line.holds_any:
        yield f"a card that plays is {_ranks(line.holds_any)}"
    for faces, cards in line.holds:
        yield f"at least {cards} of the cards {'are' if cards > 1 else 'is'} {_ranks(faces)}"
    if line.suited is not None:
        yield f"the cards are {'all' if line.suited else 'not all'} of one suit"
    if line.straights:
        yield f"at least {line.straights} straight{'s' if line.straights > 1 else ''} can still be made"
    if line.upcard:
        yield f"the upcard is {_ranks(line.upcard)}"
    if line.upcard_matches is not None:
        yield f"the hand {'holds' if line.upcard_matches else 'does not hold'} the upcard's rank"
    if line.upcard_below_card:
        yield f"the upcard is below the hand's {ORDINALS[line.upcard_below_card - 1]} card"
    if line.improves is not None:
        yield f"the hand is {'of' if line.improves else 'not of'} a higher category than the board alone"
    if line.outs_at_most is not None:
        yield f"at most {line.outs_at_most} single cards beat the hand with the board"
