"""The library's `strategy`. docs/library.md lists these attributes, and they must keep working."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from feltmath.model.game import Choice
from feltmath.model.strategies import OPTIMAL
from feltmath.reports.report import Report
from feltmath.returns.options import Amount
from feltmath.returns.pricer import pricer_for
from feltmath.rulefile.load import GameSource
from feltmath.solve.functions import StrategyFunction
from feltmath.tools.charts import study_strategy
from feltmath.tools.charts.report import strategy_document, strategy_record


@dataclass(frozen=True, kw_only=True)
class StrategyReport(Report):
    expected_values: Mapping[str, Fraction]  # by strategy, best first


def strategy(
    game: GameSource,
    wager: Choice = None,
    paytable: Choice = None,
    *,
    strategy: str | StrategyFunction = OPTIMAL,
    stake: Amount | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> StrategyReport:
    """Charts the optimal strategy, and values simpler ones. A `strategy` that is given is valued beside them."""
    pricer = pricer_for(game, threads, progress, wager=wager, paytable=paytable, strategy=strategy, stake=stake)
    study = study_strategy(pricer)
    return StrategyReport(
        expected_values=study.expected_values,
        document=lambda: strategy_document(study).with_warnings(study.warnings),
        record=lambda: strategy_record(study) | {"warnings": study.warnings},
    )
