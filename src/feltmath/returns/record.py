"""An analysis as JSON: the form that baselines are stored in. Keys may be added here, but never changed."""

from fractions import Fraction
from typing import Any

from feltmath.model.amounts import rounded
from feltmath.progressives.closed_form import ClosedForm, Exact
from feltmath.progressives.long_run import Progressive, SeatReturn
from feltmath.progressives.meter_setups import Percentiles
from feltmath.progressives.meters import percentiles
from feltmath.returns.pricer import Priced
from feltmath.returns.tables import Cap, ReturnTable

DECIMAL_PLACES = 30

Record = dict[str, Any]


def exact_text(value: Fraction | None) -> str | None:
    return None if value is None else str(value)


def analysis_record(priced: Priced) -> Record:
    game, options = priced.game, priced.options
    readings = {
        wager.id: [
            {"question": each.question, "answer": each.answer, "key": each.key, "basis": each.note.basis}
            for each in wager.readings
        ]
        for wager in game.wagers.values()
    }
    return {
        "game": game.name,
        **({"currency": game.stated_currency} if game.stated_currency else {}),
        "results": [table_record(table) | {"readings": readings[table.wager.id]} for table in priced.tables],
        "options": {
            "wager": options.wager,
            "paytable": options.paytable,
            "strategy": options.strategy.name,
            "stake": exact_text(options.stake),
            "meters": {meter: str(level) for meter, level in options.meters.items()},
        },
        "rules_sha256": game.sha256,
        "rules": game.rules,
        **({"notes": game.notes} if game.notes else {}),
    }


def summary_record(priced: Priced) -> Record:
    """Leaves out the rows and the rules. Its keys are not a baseline's, so that it cannot be taken for one."""
    kept = ["wager", "paytable", "strategy", "expected_value", "house_edge", "element_of_risk", "return_to_player"]
    kept += ["long_run_return", "hit_rate", "standard_deviation", "warnings"]
    records = map(table_record, priced.tables)
    return {"game": priced.game.name, "summary": [{key: each[key] for key in kept if key in each} for each in records]}


def certain_decimal(value: ClosedForm) -> str:
    """Rounds to as many places, up to 30, as both bounds agree on."""
    low, high = value.bounds
    for places in range(DECIMAL_PLACES, 0, -1):
        if rounded(low, places) == rounded(high, places):
            return rounded(low, places)
    return rounded(low, 0)


def table_record(table: ReturnTable) -> Record:
    record: Record = {
        "wager": table.wager.id,
        "paytable": table.paytable,
        "strategy": table.strategy,
        "total": str(table.total),
        "expected_value": str(table.expected_value),
        "standard_deviation": table.standard_deviation,
        "house_edge": float(table.house_edge),
        "element_of_risk": float(table.element_of_risk),
        "return_to_player": float(table.return_to_player),
        "average_wager": str(table.average_wager),
        "hit_rate": str(table.hit_rate),
        "push_rate": str(table.push_rate),
        "fold_rate": str(table.fold_rate),
        "actions": {action: str(rate) for action, rate in table.actions.items()},
        "rows": [{"outcome": row.outcome, "net": str(row.net), "count": str(row.count)} for row in table.rows],
        "warnings": table.warnings,
    }
    if table.wager.pays_in_money(table.paytable) or (table.wager.envy and not table.progressive):
        record["stake"] = exact_text(table.wager.stake)
    if table.cap:
        record["cap"] = _cap_record(table.cap)
    if table.progressive:
        record |= _progressive_record(table, table.progressive)
    elif table.wager.envy:
        record |= _envy_record(table)
    return record


def _envy_record(table: ReturnTable) -> Record:
    by_size = table.returns_by_table_size if table.wager.envy else {}
    sizes = [{"players": players, "long_run_return": float(long_run)} for players, long_run in by_size.items()]
    return {"envy_per_player": float(table.envy_per_player), "table_sizes": sizes}


def _cap_record(cap: Cap) -> Record:
    return {
        "max_payout": exact_text(cap.max_payout),
        **({"max_total_payout": str(cap.max_total_payout)} if cap.max_total_payout else {}),
        "stake": exact_text(cap.stake),
        "bites_above": exact_text(cap.bites_above),
        "expected_values": {str(stake): str(value) for stake, value in cap.expected_values.items()},
    }


def _exactly(value: Exact) -> Record:
    if isinstance(value, ClosedForm):
        return {"closed_form": dict(value.definitions), "decimal": certain_decimal(value)}
    return {"fraction": str(value), "decimal": rounded(value, DECIMAL_PLACES)}


def _percentiles_record(awards: Percentiles | None) -> Record:
    if awards is None:
        return {"median_award": None, "award_95": None}
    error = {"award_error": float(awards.error)} if awards.error else {}
    return {"median_award": str(awards.median), "award_95": str(awards.ninety_fifth), **error}


def _seat_record(seat: SeatReturn) -> Record:
    record: Record = {"seat": seat.number}
    if royals := seat.royals:
        record |= {
            "two_or_more_royals": str(royals.two_or_more),
            "first_royal": str(royals.first),
            "later_royal": str(royals.later),
        }
    record |= {"return": str(seat.at_levels), "return_at_mean_level": float(seat.at_mean_levels)}
    return record if royals else record | {"error": float(seat.error)}


def _progressive_record(table: ReturnTable, progressive: Progressive) -> Record:
    break_even = progressive.prizes.break_evens(table.levels)
    meters = {
        meter: {
            "level": str(table.levels[meter]),
            "break_even": float(break_even[meter]),
            "wagers_between_hits": float(1 / run.hits),
            "wagers_between_resets": float(1 / run.resets) if run.resets != 0 else None,
            "mean_level": float(run.mean_level),
            "mean_award": float(run.awards / run.hits),
            **_percentiles_record(percentiles(progressive.setups[meter])),
            **({"level_error": float(run.level_error)} if run.level_error else {}),
        }
        for meter, run in progressive.runs.items()
    }
    seats = [_seat_record(seat) for seat in progressive.seats(table.levels)]
    shares = progressive.prizes.jackpot.stakes
    stakes = [
        {"stake": str(stake), "share": str(shares[stake]), "long_run_return": float(long_run)}
        for stake, long_run in progressive.returns_by_stake.items()
    ]
    return {
        "long_run_return": float(progressive.long_run_return),
        "long_run_return_exact": None if progressive.error else _exactly(progressive.long_run_return),
        "long_run_error": float(progressive.error),
        **_envy_record(table),
        **({"stakes": stakes, "overall_return": float(progressive.overall_return)} if len(stakes) > 1 else {}),
        "prizes": {line.row: table.wager.award_in_words(line.prize) for line in progressive.prizes.lines},
        "return_at_seed": float(progressive.return_at_seed),
        "return_at_meters": float(table.return_to_player),
        **({"break_even_meter": float(*break_even.values())} if len(meters) == 1 else {}),
        "top_award_odds": str(table.top_award_odds),
        "rounding_adds": float(progressive.dollar["rounding"]),
        "replacement_adds": float(progressive.replacement_adds),
        "formula": progressive.prizes.formula_text(),
        "dollar": {name: float(part) for name, part in progressive.dollar.items()},
        "meters": meters,
        "seats": seats,
    }
