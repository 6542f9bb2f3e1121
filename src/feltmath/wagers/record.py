"""An analysis as JSON: the form that baselines are stored in. Keys may be added here, but never changed."""

import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from feltmath.rules.amounts import rounded
from feltmath.rules.model import FORMAT
from feltmath.rules.readings import readings_for
from feltmath.wagers.analysis import Analysis
from feltmath.wagers.closed_form import ClosedForm, Exact
from feltmath.wagers.progressive import ProgressiveResult, warnings_for
from feltmath.wagers.results import Result

DECIMAL_PLACES = 30

Record = dict[str, Any]


def as_json(record: Mapping[str, Any]) -> str:
    return json.dumps({"format": FORMAT, **record}, indent=2, allow_nan=False) + "\n"


def exact_text(value: Fraction | None) -> str | None:
    return None if value is None else str(value)


def analysis_record(analysis: Analysis) -> Record:
    game, options = analysis.game, analysis._options
    readings = {
        wager.id: [
            {"question": each.question, "answer": each.answer, "key": each.key} for each in readings_for(game, wager)
        ]
        for wager in game.wagers.values()
    }
    return {
        "game": game.name,
        "results": [result_record(result) | {"readings": readings[result.wager]} for result in analysis.results],
        "options": {
            "wager": options.wager,
            "paytable": options.paytable,
            "strategy": options.strategy_name,
            "stake": exact_text(options.stake),
            "meters": {meter: str(level) for meter, level in options.meters.items()},
        },
        "rules_sha256": game.sha256,
        "rules": game.rules,
    }


def certain_decimal(value: ClosedForm) -> str:
    """Rounded to as many places, up to 30, as both bounds agree on."""
    low, high = value.bounds
    return next(rounded(low, n) for n in range(DECIMAL_PLACES, -1, -1) if rounded(low, n) == rounded(high, n) or not n)


def result_record(result: Result) -> Record:
    record: Record = {
        "wager": result.wager,
        "paytable": result.paytable,
        "strategy": result.strategy,
        "total": str(result.total),
        "expected_value": str(result.expected_value),
        "standard_deviation": result.standard_deviation,
        "house_edge": float(result.house_edge),
        "element_of_risk": float(result.element_of_risk),
        "return_to_player": float(result.return_to_player),
        "average_wager": str(result.average_wager),
        "hit_rate": str(result.hit_rate),
        "push_rate": str(result.push_rate),
        "fold_rate": str(result.fold_rate),
        "actions": {action: str(rate) for action, rate in result.actions.items()},
        "rows": [{"outcome": row.outcome, "net": str(row.net), "count": str(row.count)} for row in result.rows],
    }
    record["warnings"] = warnings_for(result)
    if cap := result.cap:
        record["cap"] = {
            "max_payout": str(cap.max_payout),
            "stake": exact_text(cap.stake),
            "bites_above": exact_text(cap.bites_above),
            "expected_values": {str(stake): str(value) for stake, value in cap.expected_values.items()},
        }
    if isinstance(result, ProgressiveResult):
        record |= _progressive_record(result)
    return record


def _exactly(value: Exact) -> Record:
    if isinstance(value, ClosedForm):
        return {"closed_form": dict(value.definitions), "decimal": certain_decimal(value)}
    return {"fraction": str(value), "decimal": rounded(value, DECIMAL_PLACES)}


def _progressive_record(result: ProgressiveResult) -> Record:
    break_even = result.break_even
    meters = {
        meter: {
            "level": str(result.meters[meter]),
            "break_even": float(break_even[meter]),
            "wagers_between_hits": float(1 / run.hits),
            "wagers_between_resets": float(1 / run.resets) if run.resets != 0 else None,
            "mean_level": float(run.mean_level),
            "mean_award": float(run.awards / run.hits),
            "median_award": exact_text(run.median_award),
            "award_95": exact_text(run.award_95),
        }
        for meter, run in result._runs.items()
    }
    seats = [
        {
            "seat": seat.seat,
            "two_or_more_royals": str(seat.two_or_more),
            "first_royal": str(seat.first),
            "later_royal": str(seat.later),
            "return": str(at_levels),
            "return_at_mean_level": float(at_mean),
        }
        for seat, at_levels, at_mean in result._seats
    ]
    return {
        "long_run_return": float(result.long_run_return),
        "long_run_return_exact": _exactly(result.long_run_return),
        "return_at_seed": float(result.return_at_seed),
        "return_at_meters": float(result.return_to_player),
        **({"break_even_meter": float(*break_even.values())} if len(meters) == 1 else {}),
        "top_award_odds": str(result.top_award_odds),
        "rounding_adds": float(result._dollar["rounding"]),
        "replacement_adds": float(result._replacement_adds),
        "formula": result._table.formula_text(),
        "dollar": {name: float(part) for name, part in result._dollar.items()},
        "meters": meters,
        "seats": seats,
    }
