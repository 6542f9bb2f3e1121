"""The first and only rounding: exact numbers become the figures of a table."""

from fractions import Fraction
from math import ceil, floor, log10

from feltmath.model.amounts import rounded, spell
from feltmath.progressives.closed_form import Exact, nearest
from feltmath.reports.document import Cell, Figure

MAX_PLACES_IN_FULL = 6
ERROR_UNITS = [Fraction(10) ** power for power in range(2, -10, -1)]  # in points, largest first


def _pattern(places: int) -> str:
    return "0." + "0" * places if places else "0"


def _exact(value: "Exact | float") -> Fraction:
    return Fraction(value) if isinstance(value, float | int) else nearest(value)


def whole(count: int) -> Figure:
    return Figure(f"{count:,}", Fraction(count), "#,##0")


def decimal(value: "Exact | float", places: int) -> Figure:
    return Figure(rounded(_exact(value), places, grouped=True), _exact(value), "#,##" + _pattern(places))


def percent(value: "Exact | float", places: int = 4) -> Figure:
    return Figure(rounded(100 * _exact(value), places, grouped=True) + "%", _exact(value), _pattern(places) + "%")


def points(change: Exact, places: int = 4) -> Figure:
    """Gives a difference between two percentages, in points and with its sign."""
    text = rounded(100 * nearest(change), places)
    pattern = _pattern(places)
    return Figure(text if text[0] == "-" else f"+{text}", 100 * nearest(change), f"+{pattern};-{pattern}")


def within(error: Fraction) -> str:
    """Words the error of a return, rounded up to one digit."""
    in_points = 100 * error
    unit = next((unit for unit in ERROR_UNITS if unit <= in_points), ERROR_UNITS[-1])
    return f"to within about {spell(max(1, ceil(in_points / unit)) * unit)} points"


def rounded_up_text(error: float) -> str:
    """Writes an error rounded up to one digit."""
    if not error:
        return "none"
    unit = Fraction(10) ** floor(log10(error))
    return spell(ceil(Fraction(f"{error:.6g}") / unit) * unit, grouped=True)


def error_in_points(error: float) -> str:
    size = rounded_up_text(100 * error)
    return f"{size} point{'' if size == '1' else 's'}" if error else "none"


def amount(value: Fraction) -> Figure:
    """Gives an amount in full where its decimal is short, and otherwise rounded."""
    if (value * 10**MAX_PLACES_IN_FULL).denominator == 1:
        return Figure(spell(value, grouped=True), value, "General")
    return decimal(value, MAX_PLACES_IN_FULL)


def cash(value: Exact, currency: str, cents: bool = False) -> Figure:
    number = nearest(value)
    places = 2 if cents or number.denominator > 1 else 0
    sign = "-" if number < 0 else ""
    text = f"{sign}{currency}{rounded(abs(number), places, grouped=True)}"
    return Figure(text, number, f'"{currency}"#,##{_pattern(places)}')


def one_in(chance: Exact) -> Cell:
    return decimal(1 / chance, 2) if chance != 0 else "never"


def true_odds(chance: Fraction, formula: str | None = None) -> Cell:
    """Gives the pay at which a bet on this outcome alone would be fair."""
    if not chance:
        return "never"
    against = decimal(1 / chance - 1, 2 if chance <= Fraction(1, 2) else 4)
    return Figure(f"{against.text} to 1", against.value, f'{against.pattern}" to 1"', formula=formula)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
