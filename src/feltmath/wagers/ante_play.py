"""The main wager's return table."""

from collections import Counter
from fractions import Fraction

from feltmath.wagers.actions import FOLD, LOSE, NO_QUALIFY, RESULTS, TIE, WIN, Action
from feltmath.wagers.plan import Plan
from feltmath.wagers.results import Ending, Result, Row

# In the order of the table's rows.
OUTCOMES = {WIN: "win", NO_QUALIFY: "dealer does not qualify", TIE: "push", FOLD: "fold", LOSE: "lose"}


def ending_of(plan: Plan, category: str, action: Action, result: str) -> Ending:
    """Deals share a row unless the category or the size of the Play wager can change what they pay."""
    if not action.size:
        return Ending(FOLD)
    named = result == WIN or plan.wager.bonus(category)
    return Ending(result, category if named else None, action.size if result in (WIN, LOSE) else None)


def ante_play_result(plan: Plan, paytable: str, strategy: str) -> Result:
    wager, total = plan.wager, plan.total
    counts: dict[Ending, int] = {}
    nets: dict[Ending, Fraction] = {}
    taken: dict[Fraction, int] = Counter()
    names = {}
    for category, decisions in plan.decisions.items():
        for action, deals in zip(decisions.actions, decisions.deals, strict=True):
            if any(deals):
                taken[action.size] += sum(deals)
                names[action.size] = action.name
        for action, result, count in reversed(decisions.endings):
            ending = ending_of(plan, category, action, RESULTS[result])
            counts[ending] = counts.get(ending, 0) + count
            nets[ending] = action.nets[result]
    several_sizes = set(wager.max_play.values()) != {wager.min_play}

    def outcome(ending: Ending) -> str:
        hand = f" with {ending.category}" if ending.category else ""
        return OUTCOMES[ending.result] + hand + (f" ({names[ending.size]})" if ending.size and several_sizes else "")

    endings = [
        ending
        for result in OUTCOMES
        for ending in sorted(
            (each for each in counts if each.result == result), key=lambda each: -nets[each] if result == LOSE else 0
        )
    ]
    return Result(
        wager=wager.id,
        paytable=paytable,
        total=total,
        rows=tuple(Row(outcome(ending), nets[ending], counts[ending], total, ending) for ending in endings),
        strategy=strategy,
        actions={names[size]: Fraction(taken[size], total) for size in sorted(taken)},
        average_wager=1 + sum((size * deals for size, deals in taken.items()), Fraction()) / total,
        _rules=wager,
    )


def largest_payment(plan: Plan, paytable: str) -> Fraction:
    """The most that the ante, the Play wager or the bonus ever wins by itself, in antes."""
    wager, payments = plan.wager, [Fraction(0)]
    for category, decisions in plan.decisions.items():
        for action, result, _ in decisions.endings:
            if action.size:
                payments += [wager.bonus(category), Fraction(RESULTS[result] in (WIN, NO_QUALIFY))]
            if RESULTS[result] == WIN:
                payments.append(action.size * wager.pay(wager.paytables[paytable], category))
    return max(payments)
