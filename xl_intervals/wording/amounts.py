"""Results with the source's currency or percent sign, and no more digits than their range supports.

A `symbol` is a currency, "%" for shares of 1, or "". For numbers that count in thousands or millions already, it ends
in that unit, as "$#M" does, and "#%" for 12.5 that means 12.5%.
A `margin` is about half the width of the result's range.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from xl_intervals.wording.numbers import shown

_SHORT_SCALES = ("", "k", "M", "bn", "tn")
_SPOKEN_SCALES = ("", "", " million", " billion", " trillion")
_MOST_DECIMALS = 9
_MOST_DIGITS = 12


def amount_format(values: ArrayLike, symbol: str = "", margin: float = math.nan, *, signed: bool = False) -> str:
    """One number format for a column of results, in thousands or millions where the last digits mean nothing."""
    sizes = np.abs(np.asarray(values, dtype=float)).ravel()
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if symbol == "%":
        sizes, margin = 100 * sizes, 400 * margin  # a rate is seldom wanted to a tenth of a point
    typical = float(np.quantile(sizes[:: 1 + len(sizes) // 1000], 0.25, method="lower")) if sizes.size else 1.0
    place = _last_place(typical, margin)
    power = min(math.floor(math.log10(typical)), place + 2) // 3 if place >= 2 and sizes.max(initial=0) >= 1e4 else 0
    power = 0 if has_unit(symbol) else power
    if sizes.max(initial=0) >= 1e16 or power >= len(_SHORT_SCALES) or _is_tiny(typical, place):
        digits = f"0.{'0' * max(1, math.floor(math.log10(typical)) - place)}E+00"
    else:
        decimals = max(0, 3 * power - place) if power or (sizes % 1).any() else 0
        digits = scaled_digits(_with_cents(decimals, power, symbol), power)
    pattern = with_symbol(digits, symbol)
    return f"+{pattern};-{pattern};{pattern}" if signed else pattern


def scaled_digits(decimals: int, power: int) -> str:
    """A number format that counts in 1,000 to that power."""
    digits = f"#,##0.{'0' * decimals}" if decimals else "#,##0"
    return f'{digits}{"," * power}"{_SHORT_SCALES[power]}"' if power else digits


def with_symbol(digits: str, symbol: str) -> str:
    if symbol == "%":
        return digits + "%"
    before, after = _around(symbol)
    return "".join([f'"{before}"' if before else "", digits, f'"{after}"' if after else ""])


def points_in_one(symbol: str) -> float:
    """How many percentage points make 1 of a percentage, whose changes are told in points. 0 for anything else."""
    return {"%": 100, "#%": 1}.get(symbol, 0)


def has_unit(symbol: str) -> bool:
    return "#" in symbol


def amount(value: float, symbol: str = "", margin: float = math.nan, *, trim: bool = False) -> str:
    """In a sentence: "$212,000", "79 billion", "12.5%". `trim` drops closing zeros, for a value that is exact."""
    if symbol == "%" and trim and math.isfinite(value):
        return f"{amount(100 * value, '', 400 * margin, trim=True)}%"
    if not math.isfinite(value) or not value or symbol == "%":
        return shown(value, amount_format([value], symbol, margin))
    place = _last_place(abs(value), margin)
    place = -_with_cents(-place, 0, symbol)
    size = abs(round(value, -place))
    while trim and size and round(size, -place - 1) == size:
        place += 1
    if size >= 1e15 or _is_tiny(size, place):
        return shown(value, amount_format([value], symbol, margin))
    power = min(math.floor(math.log10(size)), place + 3) // 3 if size >= 1e6 and place >= 3 else 0
    power = 0 if has_unit(symbol) else power
    decimals = max(0, 3 * power - place) if power or value % 1 else 0
    decimals = _with_cents(decimals, power, symbol)
    before, after = _around(symbol)
    return f"{'-' if value < 0 else ''}{before}{size / 1000**power:,.{decimals}f}{after or _SPOKEN_SCALES[power]}"


def chance(share: float) -> str:
    """Never 0% or 100%, which no data can show."""
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def change(share: float, signed: bool = False) -> str:
    """A rise or fall, as a percentage."""
    sign = "" if not signed else "+" if share >= 0 else "-"
    return f"{sign}{abs(share):,.{1 if abs(share) < 0.0995 else 0}%}"


def last_digit(value: float, margin: float) -> float:
    """What the last digit that `amount` shows is worth."""
    return 10.0 ** _last_place(abs(value) or 1.0, margin)


def _last_place(size: float, margin: float) -> int:
    """The power of ten of the last digit worth showing: the margin's second, and at least the value's second."""
    first = math.floor(math.log10(size))
    if not 0 <= margin < math.inf:
        return first - 2
    if margin <= size * 10.0**-_MOST_DIGITS:  # an exact fit
        return first - 5
    return min(math.floor(math.log10(margin)) - 1, first - 1)


def _with_cents(decimals: int, power: int, symbol: str) -> int:
    """Money takes two decimals where it would have one, as nobody writes $2.8."""
    return 2 if decimals == 1 and not power and symbol not in ("", "%") and not has_unit(symbol) else decimals


def _is_tiny(size: float, place: int) -> bool:
    return size < 1e-5 or place < -_MOST_DECIMALS


def _around(symbol: str) -> tuple[str, str]:
    """What stands before a number, and after it."""
    currency, _, unit = symbol.partition("#")
    return f"{currency} " if currency[-1:].isalpha() else currency, unit
