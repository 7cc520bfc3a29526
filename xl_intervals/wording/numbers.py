"""Numbers and dates in sentences, written as the cells beside them show them."""

import math
import re
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.text.dates import date_of

DATE = "d mmm yyyy"
MONTH = "mmm yyyy"
DAY = "ddd d mmm yyyy"
GROWTH = "+0.0%;-0.0%;0.0%"
POINTS = "+0.0;-0.0;0.0"
TIME = "d mmm yyyy hh:mm"
CHANCE = '[<0.01]"<1%";[>0.99]">99%";0%'
P_VALUE = '[<0.001]"<0.001";0.000'
_NUMBER_FORMAT = re.compile(
    r'(?:"(?P<before>[^"]*)")?(?P<grouped>#,##)?0(?:\.(?P<decimals>0+))?(?P<exponent>E\+00)?'
    r'(?P<thousands>,*)(?:"(?P<after>[^"]*)")?(?P<percent>%?)'
)
_FEWEST_FOR_A_PERCENTAGE = 50
_FIRST_DAY, LAST_DAY = 61, 2_958_465  # what Excel can show as a date: 1 March 1900 to the end of 9999
_DATE_PATTERNS = {MONTH: "%b %Y", DATE: "%d %b %Y", DAY: "%a %d %b %Y", TIME: "%d %b %Y %H:%M"}


def format_for(values: ArrayLike, resolution: float | None = None, digits: int = 4) -> str:
    """One format for a column: `digits` figures of a typical value, and two of `resolution` (such as a half-width).

    Whole numbers get no decimals. A long column is judged by a sample and its extremes.
    """
    finite = np.asarray(values, dtype=float)
    if not (finite := finite[np.isfinite(finite)]).size:
        return "General"
    sample = [*finite[:: 1 + len(finite) // 500].tolist(), float(finite.min()), float(finite.max())]
    sizes = sorted(abs(value) for value in sample if value)
    if not sizes or 1e13 <= sizes[-1] < 1e15:  # still whole numbers to a reader, such as a nation's output
        return "#,##0"
    decimals = digits - 1 - math.floor(math.log10(sizes[len(sizes) // 2]))
    if resolution and math.isfinite(resolution) and resolution > sizes[-1] * 1e-12:
        decimals = max(decimals, 1 - math.floor(math.log10(resolution)))
    if sizes[-1] >= 1e15 or decimals > 9:
        return f"0.{'0' * (digits - 1)}E+00"
    decimals = next((d for d in range(decimals) if all(round(size, d) == size for size in sizes)), decimals)
    return f"#,##0.{'0' * decimals}" if decimals > 0 else "#,##0"


def format_for_x(values: Floats, is_date: bool, digits: int = 4) -> str:
    finite = values[np.isfinite(values)]
    if not finite.size:
        return "General"
    whole = bool((finite == np.floor(finite)).all())
    if is_date and finite.min() >= _FIRST_DAY and finite.max() <= LAST_DAY:
        days = finite.astype("timedelta64[D]") + np.datetime64("1899-12-30") if whole else None
        return TIME if days is None else MONTH if (days == days.astype("datetime64[M]")).all() else DATE
    if whole and finite.min() >= 1500 and finite.max() <= 2200:
        return "0"  # most likely years
    return format_for(finite, float(np.ptp(finite)) / 10, digits)


def is_date_format(number_format: str) -> bool:
    return number_format in _DATE_PATTERNS


def shown(value: float, number_format: str) -> str:
    """What a cell with one of our number formats shows."""
    if not math.isfinite(value):
        return "n/a"
    if is_date_format(number_format) and _FIRST_DAY <= value <= LAST_DAY:
        return re.sub(r"^(\w+ )?0", r"\1", date_of(value).strftime(_DATE_PATTERNS[number_format]))
    if number_format == CHANCE and not 0.01 <= value <= 0.99:
        return "<1%" if value < 0.5 else ">99%"
    if number_format == P_VALUE and value < 0.001:
        return "<0.001"
    form = _NUMBER_FORMAT.fullmatch(number_format.rpartition(";")[2])
    if form is None:
        return f"{value:.15g}"
    size = abs(value) * (100 if form["percent"] else 1) / 1000 ** len(form["thousands"])
    digits = f"{size:{',' if form['grouped'] else ''}.{len(form['decimals'] or '')}{'E' if form['exponent'] else 'f'}}"
    is_zero = not digits.partition("E")[0].strip("0.,")
    sign = "" if is_zero else "-" if value < 0 else "+" if number_format.startswith("+") else ""
    return f"{sign}{form['before'] or ''}{digits}{form['after'] or ''}{form['percent']}"


def as_typed(value: float, number_format: str) -> str:
    """A scenario's x in a sentence: 16 and not 16.0, and 16.25 whole even where the data have one decimal."""
    if is_date_format(number_format) or number_format == "0":
        return shown(value, number_format) if value % 1 == 0 or number_format != "0" else f"{value:.10g}"
    return f"{value:,.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:,.7g}"


def percent(level: float) -> str:
    return f"{level * 100:.10g}%"


def odds(level: float) -> str:
    """Such as "19 in 20", or "93% of" where no small whole numbers say it."""
    share = Fraction(level).limit_denominator(1000)
    if abs(share - level) > 1e-12 or share.denominator - share.numerator > 1:
        return f"{percent(level)} of"
    return "8 in 10" if share.denominator == 5 else f"{share.numerator} in {share.denominator:,}"


def joined(names: list[str], most: int = 4) -> str:
    """Such as "A, B and C", or "A, B, C and 5 more"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def brief(name: str, most: int = 48) -> str:
    """A user's name on one line, short enough for a sentence or a chart."""
    name = " ".join("".join(letter if letter.isprintable() else " " for letter in name[: 4 * most]).split())
    if len(name) <= most:
        return name
    breaks = (name.rfind(mark, most // 2, most) for mark in (", ", " (", " "))
    return name[: next((at for at in breaks if at > 0), most - 1)] + "…"


def so_many_of(count: int, among: int, noun: str) -> str:
    """Such as "95% of the rows", or "3 of 3 rows" where a percentage would hide how few they are."""
    if among < _FEWEST_FOR_A_PERCENTAGE:
        return f"{count} of {counted(among, noun)}"
    return f"{count / among:.0%} of the {noun}s"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
