"""The main wager's return table."""

from fractions import Fraction

from feltmath.wagers.actions import FOLD, LOSE, NO_QUALIFY, RESULTS, TIE, WIN, Action, play_name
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
    parts: dict[Ending, list[tuple[Fraction, int]]] = {}
    taken: dict[str, tuple[Fraction, int]] = {}
    for category, decisions in plan.decisions.items():
        for action, result, count in reversed(decisions.endings):
            parts.setdefault(ending_of(plan, category, action, RESULTS[result]), []).append(
                (action.nets[result], count)
            )
            taken[action.name] = action.size, taken.get(action.name, (0, 0))[1] + count
    several_sizes = set(wager.max_play.values()) != {wager.min_play}

    def outcome(ending: Ending) -> str:
        hand = f" with {ending.category}" if ending.category else ""
        return (
            OUTCOMES[ending.result] + hand + (f" ({play_name(ending.size)})" if ending.size and several_sizes else "")
        )

    rows = [
        Row(outcome(ending), own[0][0], sum(count for _, count in own), total, ending) for ending, own in parts.items()
    ]
    rows.sort(key=lambda row: (list(OUTCOMES).index(row._ending.result), -row.net if row._ending.result == LOSE else 0))
    return Result(
        wager=wager.id,
        paytable=paytable,
        total=total,
        rows=tuple(rows),
        strategy=strategy,
        actions={name: Fraction(taken[name][1], total) for name in sorted(taken, key=taken.__getitem__)},
        average_wager=1 + sum((size * deals for size, deals in taken.values()), Fraction()) / total,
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
