"""Results as pandas tables. Their figures are floats, for plotting; the exact ones stay on the results."""

from collections.abc import Iterable, Mapping
from typing import Any

from feltmath.errors import OptionError
from feltmath.returns.tables import ReturnTable

MEASURES = (
    *("expected_value", "house_edge", "element_of_risk", "return_to_player", "average_wager", "variance"),
    *("standard_deviation", "hit_rate", "push_rate", "fold_rate", "top_award", "top_award_odds"),
)


def measures_of(table: ReturnTable) -> dict[str, object]:
    """Only a progressive's long run differs from its other figures, which are at set levels of the meters."""
    names = {"wager": table.wager.id, "paytable": table.paytable, "strategy": table.strategy}
    measures = {name: float(getattr(table, name)) for name in MEASURES}
    long_run = {"long_run_house_edge": float(1 - table.long_run), "long_run_return": float(table.long_run)}
    return {**names, **measures, **long_run}


def outcomes_of(table: ReturnTable) -> list[dict[str, object]]:
    return [
        {
            "outcome": row.outcome,
            "net": float(row.net),
            "count": row.count,
            "probability": float(row.probability),
            "contribution": float(row.contribution),
        }
        for row in table.rows
    ]


def frame_of(rows: Iterable[Mapping[str, object]]) -> Any:
    try:
        import pandas
    except ImportError:
        raise OptionError("to_frame needs pandas; install it with: pip install pandas") from None
    return pandas.DataFrame(list(rows))
