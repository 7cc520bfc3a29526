"""Every way to spell a period, with the steps that it takes to prove each, and how a cell is read by one."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.periods.units import MOST_IN_A_YEAR
from xl_intervals.inputs.text.dates import full_year
from xl_intervals.inputs.text.months import MONTH_NAME, OPENING_WORDS, QUARTER_NAME, month_named, quarter_named
from xl_intervals.inputs.text.shapes import LONGEST_SHAPE


class Form(NamedTuple):
    unit: str  # a key of MOST_IN_A_YEAR, or "count"
    pattern: str  # a code's digits, Y for the year and P for the place; or a text's regular expression
    fewest: int | None = 5  # periods that prove it. None if only a new year can, by the numbers that it skips
    fill: float = 0.5  # the share of their span that those periods must fill
    goes_round: bool = False  # they must also reach a year's last place, and another year

    @property
    def is_code(self) -> bool:
        return self.pattern[0] in "YP"

    @property
    def scale(self) -> int:
        """What makes a code a whole number."""
        return 10 ** len(self.pattern.partition(".")[2])

    @property
    def has_years(self) -> bool:
        return self.is_code or "<year>" in self.pattern


# Periods kept as numbers. Here and below, the first form that a column's steps confirm wins.
CODES = (
    Form("quarter", "YYYYPP", None, goes_round=True),
    Form("period", "YYYYPP", None, goes_round=True),
    Form("month", "YYYYPP", fill=0.4),
    Form("week", "YYYYPP"),
    Form("period", "YYYYPPP", fill=0.4),
    Form("day", "YYYYPPPP", fill=0),
    Form("hour", "YYYYPPPPPP", fill=0),
    *(Form("half-year", digits, None, goes_round=True) for digits in ("YYYYP", "YYYY.P")),
    *(Form("quarter", digits, None) for digits in ("YYYYP", "YYYY.P")),
    *(Form(unit, digits, None) for digits in ("YYYYP", "YYPP", "YYYY.PP", "PP.YYYY") for unit in ("month", "week")),
    Form("period", "YYYY.PP", None),
)

UNIT_WORDS = {
    "half-year": "h|hy|hj|s|half|halbjahr|sem|semester|semestre",
    "quarter": "q|qtr|qrt|quarter|quartal|t|trim|trimestre|k|kv|kvartal|kwartaal|kwartał|çeyrek|квартал",
    "month": "m|mm|mo|mth|month|monat|mois|mes|mês|mese|maand|månad|måned|miesiąc|месяц",
    "period": "p|per|period|periode|période|periodo|período",
    "week": "w|wk|ww|fw|cw|kw|week|woche|s|sem|semaine|semana|settimana|v|vecka|uge|uke|tydzień|hafta|неделя",
}
_ANY_UNIT = "|".join(UNIT_WORDS.values())
_WORD = rf"(?P<word>{_ANY_UNIT})\.?"
_FULL_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d)"
_YEAR = (  # 2024, '24, FY24, 2023/24
    r"(?:(?P<fiscal>(?:[fsa]y|fye|f|gj|wj|fiscal(?: year)?)[-. ]?)|cy ?|y)?['’]?"
    r"(?P<year>(?:1[6-9]|2[01])?\d\d)(?: ?[-/–] ?(?P<next>(?:\d\d){1,2}))?"
)
_SURE_YEAR = rf"(?![fy'’]?[-. ]?\d\d(?![\d/])){_YEAR}"  # not 18-19, Y10 or F16
_PLACE = r"(?P<place>\d\d?)"


def _beside(year: str, part: str) -> list[str]:
    """A year and a part of it, in either order. Their digits must not touch."""
    gap = r"(?!(?<=\d)\d)[-–/_.,: ]{0,3}"
    return [year + gap + part, part + gap + year]


_NUMBERED = [rf"{_FULL_YEAR}(?:[-/_: ]|\. ){_PLACE}", rf"{_PLACE}[-/_ ]{_FULL_YEAR}"]  # 2024-01, 01/2024
_WORDED = [
    *_beside(_YEAR, rf"{_WORD}[- ]?{_PLACE}"),  # FY24 Q1, KW 5/2024
    *_beside(_YEAR, rf"{_PLACE}(?:st|nd|rd|th|er|e|[.º°])? ?{_WORD}"),  # 1Q24, 1. Quartal 2024
]
_QUARTER_NAMES = _beside(_SURE_YEAR, rf"{QUARTER_NAME}(?:\.? {_WORD})?")  # 2024 IV, Jan-Mar 2024
# Jan-24, FY24 Jul. A rolling quarter such as Feb-Apr 2024 counts as its last month.
_MONTH_NAMES = _beside(_YEAR, rf"(?:(?P<opening>[^\W\d_]{{3,9}})(?: ?[-–/] ?| to ))?{MONTH_NAME}(?: de| qtr| quarter)?")
# A word with a whole year, "FY24" and "2024-01" are sure by themselves. Only the other texts need their steps.
TEXTS = (
    Form("year", rf"{_SURE_YEAR}(?: ?(?P<flag>[abefpr])|[年년]|JJ00)?", 3, 0.75),  # FY24, 2012-13, 2025E
    Form("half-year", rf"{_FULL_YEAR}[-/](?P<place>\d)", 3, 0.6, goes_round=True),  # 2024-2, then 2025-1
    Form("quarter", rf"{_FULL_YEAR}[-/:](?P<place>\d)", 5, 0.6, goes_round=True),
    *(Form("month", pattern, 1, 0.6) for pattern in (*_NUMBERED, rf"{_FULL_YEAR}[年년] ?{_PLACE}[月월]?")),
    *(Form("week", pattern, 13, 0.6) for pattern in _NUMBERED),
    Form("month", rf"{_PLACE}/(?P<year>\d\d)", 13, 0.75),  # 01/24
    *(Form("quarter", pattern, 5, 0.75) for pattern in _QUARTER_NAMES),
    *(Form("month", pattern, 3, 0.75) for pattern in _MONTH_NAMES),
    *(Form(unit, pattern, 5, 0.75) for unit in UNIT_WORDS for pattern in _WORDED),
)
# Only the order of the rows tells which year these belong to.
WITHOUT_YEAR = (
    Form("month", rf"(?:{_PLACE}[-. ]+)?{MONTH_NAME}"),  # Jan, 01 - Jan
    Form("quarter", rf"(?:q|qtr|quarter|quartal|trimestre)\.? ?{_PLACE}"),
    Form("count", rf"(?:{_ANY_UNIT}|year|yr|jahr|day|tag)\.?[- ]?(?P<place>\d{{1,4}})"),  # Week 7
)
# Bare numbers such as 11, 12, 1, 2, by the highest of them. Only a timeline that starts again is read so.
STARTING_AGAIN = {
    most: Form(unit, _PLACE) for most, unit in ((12, "month"), (13, "period"), (52, "week"), (53, "week"))
}


class Reading(NamedTuple):
    """What one text says. `year` is 0 where it names none."""

    year: int
    place: int
    match: re.Match[str]

    def part(self, name: str) -> str:
        return self.match.groupdict().get(name) or ""


class Readings(NamedTuple):
    """Of those cells that fit a form."""

    years: Floats
    places: Floats
    texts: Sequence[Reading] = ()
    codes: Floats = np.empty(0)  # their digits, as whole numbers

    def spelt(self, *names: str) -> set[str]:
        """Every way in which the texts write those parts; "" where one has none of them."""
        return {"".join(map(text.part, names)) for text in self.texts}


def read_all(form: Form, cells: Sequence[str] | Floats) -> Readings:
    if isinstance(cells, np.ndarray):
        years, places = read_codes(form, cells)
        fits = ~np.isnan(years)
        return Readings(years[fits], places[fits], codes=np.round(cells[fits] * form.scale))
    texts = [reading for text in cells if (reading := read_text(form, text))]
    return Readings(np.array([r.year for r in texts], float), np.array([r.place for r in texts], float), texts)


def read_codes(form: Form, values: Floats) -> tuple[Floats, Floats]:
    """The years and the places. The year is NaN where a number is no such code."""
    digits, exact = form.pattern, values * form.scale
    codes = np.round(exact)
    if digits == "YYYYP":  # 20249, then 202410
        years, places = np.divmod(codes, np.where((codes > 1e5) & (codes % 100 >= 10), 100, 10))
    elif digits[0] == "Y":
        years, places = np.divmod(codes, 10 ** digits.count("P"))
    else:
        places, years = np.divmod(codes, 10_000)
    if "YYYY" not in digits:
        years = np.where((years >= 5) & (years < 100), full_year(years), np.nan)
    least = 0 if form.unit == "week" and "YYYY" in digits else 1  # some systems start a year with week 0
    fits = (np.abs(exact - codes) < 1e-6) & (years >= 1900) & (years <= 2100)
    return np.where(fits & (places >= least) & (places <= MOST_IN_A_YEAR[form.unit]), years, np.nan), places


def read_text(form: Form, text: str) -> Reading | None:
    match = _compiled(form.pattern).fullmatch(text) if len(text) <= LONGEST_SHAPE else None
    if not match:
        return None
    parts = match.groupdict("")
    digits, following, word = parts.get("year", ""), parts.get("next"), parts.get("word")
    year = int(full_year(int(digits))) if len(digits) == 2 else int(digits or 0)
    if following and int(following) != (year + 1) % 10 ** len(following):
        return None
    if word and word.lower() not in UNIT_WORDS[form.unit].split("|"):
        return None
    if "name" in parts:
        place = month_named(parts["name"]) if form.unit == "month" else quarter_named(parts["name"])
        if int(parts.get("place") or place) != place or not month_named(parts.get("opening") or "jan"):
            return None
    else:
        place = int(parts.get("place") or 1)
    least = 0 if form.unit == "week" and len(digits) == 4 else 1
    return Reading(year, place, match) if form.unit == "count" or least <= place <= MOST_IN_A_YEAR[form.unit] else None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{OPENING_WORDS})?{pattern}", re.IGNORECASE)
