"""The one place that chooses how a wager is counted."""

from feltmath.counting.classifier import RowsByRole
from feltmath.counting.counters.any_showdown import AnyShowdownCounter
from feltmath.counting.counters.any_two_hands import AnyTwoHandsCounter
from feltmath.counting.counters.base import Counter, Question, Unable, in_words
from feltmath.counting.counters.lines import LinesCounter
from feltmath.counting.counters.one_hand import BestSuitCounter, OneHandCounter
from feltmath.counting.counters.own_hands import CardKindsCounter, ListingCounter
from feltmath.counting.counters.shared_board import AnyBoardCounter, BoardResultCounter, SharedBoardCounter
from feltmath.counting.counters.showdowns import BestHandShowdownCounter, FlushShowdownCounter, PatternShowdownCounter
from feltmath.counting.counters.streets import StreetCounter
from feltmath.counting.counters.two_hands import TwoHandsCounter
from feltmath.model.game import Wager
from feltmath.recent import Recent
from feltmath.workers import Workers

COUNTERS: list[type[Counter]] = [
    OneHandCounter,
    BestSuitCounter,
    FlushShowdownCounter,
    PatternShowdownCounter,
    BestHandShowdownCounter,
    StreetCounter,
    LinesCounter,
    CardKindsCounter,
    ListingCounter,
    TwoHandsCounter,
    SharedBoardCounter,
    BoardResultCounter,
    AnyShowdownCounter,
    AnyTwoHandsCounter,
    AnyBoardCounter,
]
MAX_SECONDS = 120

_answered = Recent[Counter](16)


def counter_for(wager: Wager, tables: RowsByRole, workers: Workers) -> Counter:
    lines = tuple(line.view for line in wager.lines)
    question = Question(
        wager.hand, tables, len(wager.streets), wager.dealer, wager.qualifier, wager.compares_when_missed, lines
    )
    return _answered.get(question, lambda: _cheapest(wager, question)(question, workers))


def _cheapest(wager: Wager, question: Question) -> type[Counter]:
    estimates = {counter: counter.seconds_for(question) for counter in COUNTERS}
    costs = {counter: estimate for counter, estimate in estimates.items() if isinstance(estimate, float)}
    if in_time := [counter for counter, seconds in costs.items() if seconds <= MAX_SECONDS]:
        return min(in_time, key=lambda counter: (counter.is_general, costs[counter]))
    refusal = next((estimate for estimate in estimates.values() if isinstance(estimate, Unable)), None)
    if refusal or not costs:
        refusal = refusal or Unable(f"this wager under the {wager.hand.ranking.name} ranking", "ranking")
        raise wager.error(f"feltmath cannot count {refusal.reason}", refusal.key)
    cheapest = min(costs, key=costs.__getitem__)
    too_long = f"would take about {in_words(costs[cheapest])} to count, and the limit is {in_words(MAX_SECONDS)}"
    raise wager.error(f"{too_long}: {cheapest.why_it_is_slow}")
