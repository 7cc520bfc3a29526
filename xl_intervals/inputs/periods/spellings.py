"""Every way to spell a period, with the steps that it takes to prove each, and how a cell is read by one."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.periods.units import MOST_IN_A_YEAR
from xl_intervals.inputs.text.dates import days_of, full_year, serials, serials_of_unix, years_of
from xl_intervals.inputs.text.months import MONTH_NAME, OPENING_WORDS, QUARTER_NAME, month_named, quarter_named
from xl_intervals.inputs.text.shapes import LONGEST_SHAPE


class Form(NamedTuple):
    unit: str  # a key of MOST_IN_A_YEAR, or "count"
    pattern: str  # a text's regular expression, or a picture of a code's digits
    fewest: int | None = 5  # periods that prove it. None if only a new year can, by the numbers that it skips
    fill: float = 0.5  # the share of their span that those periods must fill
    goes_round: bool = False  # they must also reach a year's last place, and another year

    @property
    def is_code(self) -> bool:
        return "(" not in self.pattern

    @property
    def scale(self) -> int:
        """What makes a code a whole number."""
        return 10 ** len(self.pattern.partition(".")[2])

    @property
    def has_years(self) -> bool:
        return self.is_code or "<year>" in self.pattern


# Periods kept as numbers. P is the place in the year, and the other letters are those of a date's format.
# Here and below, the first form that a column's steps confirm wins.
CODES = (
    Form("quarter", "YYYYPP", None, goes_round=True),
    Form("period", "YYYYPP", None, goes_round=True),
    Form("month", "YYYYPP", fill=0.4),
    Form("week", "YYYYPP"),
    Form("period", "YYYYPPP", fill=0.4),
    Form("day", "YYYYMMDD", fill=0),
    *(Form("time", f"YYYYMMDD{clock}", fill=0) for clock in ("hh", "hhmm", "hhmmss")),
    *(Form("half-year", digits, None, goes_round=True) for digits in ("YYYYP", "YYYY.P")),
    *(Form("quarter", digits, None) for digits in ("YYYYP", "YYYY.P")),
    *(Form(unit, digits, None) for digits in ("YYYYP", "YYPP", "YYYY.PP", "PP.YYYY") for unit in ("month", "week")),
    Form("period", "YYYY.PP", None),
)

# Amounts could pass for these, so only a timeline is read by them, and only if they even out its steps.
CODES_OF_TIMELINES = (
    *(Form("month", digits) for digits in ("PPYYYY", "YY.PP", "PP.YY")),
    *(Form("day", digits) for digits in ("YYMMDD", "DDMMYYYY", "MMDDYYYY", "YYYYPPP")),
    *(Form("week", digits) for digits in ("PPYYYY", "YYYYPPP")),
)
UNIX = "s" * 10  # seconds since 1970 in UTC, which may run on to thousandths and beyond

UNIT_WORDS = {
    "half-year": "h|hy|hj|s|half|halbjahr|sem|semester|semestre",
    "quarter": "q|fq|qtr|qrt|quarter|quartal|t|trim|trimestre|k|kv|kvartal|kw|kwartaal|kwartał|čtvrtletí|negyedév"
    "|çeyrek|кв|квартал|季度",
    "month": "m|mm|mo|fm|mth|month|monat|mois|mes|mês|mese|maand|månad|måned|miesiąc|měsíc|месяц|tháng|月|月份|月度|월",
    "period": "p|fp|per|period|periode|période|periodo|período",
    "week": "w|wk|ww|fw|cw|kw|week|woche|s|sem|semaine|semana|settimana|v|vecka|uge|uke|vko|viikko|tydzień|týden|hafta"
    "|неделя|周|週",
}
DAY_WORDS = "d|day|tag|jour|día|dia|giorno|dag"
HOUR_WORDS = "hr|hour|stunde|heure|hora|ora|uur"
_ANY_UNIT = "|".join(UNIT_WORDS.values())
_WORD = rf"(?P<word>{_ANY_UNIT})\.?"
_FULL_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d)"
_FISCAL = r"(?P<fiscal>(?:[fsa]y|fye|f|gj|wj|fiscal(?: year)?)[-. ]?)"
_YEAR = (  # 2024, '24, FY24, 2023/24
    rf"(?:{_FISCAL}|cy ?|y)?['’]?(?P<year>(?:1[6-9]|2[01])?\d\d)(?: ?[-/–] ?(?P<next>(?:\d\d){{1,2}}))?"
    r"(?:[年년]| ?г\.)?"
)
_SURE_YEAR = rf"(?![fy'’]?[-. ]?\d\d(?![\d/])){_YEAR}"  # not 18-19, Y10 or F16
_COUNTED_YEAR = r"(?P<counted>y|yr|year|jahr) ?(?P<year>\d\d?)"  # Year 1
_PLACE = r"(?P<place>0?\d\d?)"
_GAP = r"(?!(?<=\d)\d)(?:[-–/_.,:|( ]{0,3}| of | del? )"  # digits must not touch
_WITHIN = rf"(?P<within>q[1-4]{_GAP})?"  # the quarter that a month or a week is in


def _beside(year: str, part: str) -> list[str]:
    """A year and a part of it, in either order."""
    return [rf"{year}{_GAP}{part}\)?", rf"{part}{_GAP}{year}\)?"]


_NUMBERED = [rf"{_FULL_YEAR}(?:[-/_:| ]|\. | - ){_PLACE}", rf"{_PLACE}(?:[-/_ ]| - ){_FULL_YEAR}"]  # 2024-01, 01/2024
_WORD_FIRST = rf"{_WORD}[- ]?{_PLACE}"
_WORDED = [
    *_beside(_YEAR, _WITHIN + _WORD_FIRST),  # FY24 Q1, KW 5/2024
    *_beside(_YEAR, rf"第?{_PLACE}(?:st|nd|rd|th|er|e|[.º°])? ?{_WORD}"),  # 1Q24, 1. Quartal 2024
    *_beside(_COUNTED_YEAR, _WORD_FIRST),
]
_QUARTER_NAMES = [
    *_beside(_SURE_YEAR, rf"{QUARTER_NAME}(?:\.? {_WORD})?"),  # 2024 IV, Jan-Mar 2024
    *_beside(_SURE_YEAR, rf"{_WORD} ?{QUARTER_NAME}"),
]
_MONTH_NAMES = [
    # Jan-24, FY24 Jul. A rolling quarter such as Feb-Apr 2024 counts as its last month.
    *_beside(_YEAR, rf"{_WITHIN}(?:(?P<opening>[^\W\d_]{{3,9}})(?: ?[-–/] ?| to ))?{MONTH_NAME}(?: qtr| quarter)?"),
    *_beside(_COUNTED_YEAR, MONTH_NAME),
    rf"{_FULL_YEAR}{_GAP}{_PLACE}{_GAP}{MONTH_NAME}",  # 2024-01 Jan, numbered so that it sorts
    rf"[pm]?{_PLACE}(?: [-–] |_){MONTH_NAME}{_GAP}{_YEAR}",
]
# A word with a whole year, "FY24" and "2024-01" are sure by themselves. Only the other texts need their steps.
TEXTS = (
    Form("year", rf"{_SURE_YEAR}(?:JJ00)?", 3, 0.75),  # FY24, 2012-13
    Form("half-year", rf"{_FULL_YEAR}[-/](?P<place>\d)", 3, 0.6, goes_round=True),  # 2024-2, then 2025-1
    Form("quarter", rf"{_FULL_YEAR}[-/:](?P<place>0?\d)", 5, 0.6, goes_round=True),
    Form("quarter", rf"(?P<place>0?\d)[-/]{_FULL_YEAR}", 5, 0.6, goes_round=True),
    *(Form("month", pattern, 1, 0.6) for pattern in _NUMBERED),
    *(Form("week", pattern, 13, 0.6) for pattern in _NUMBERED),
    Form("month", rf"{_PLACE}[-/](?P<year>\d\d)", 13, 0.75),  # 01/24
    Form("month", rf"(?P<year>\d\d)[-/]{_PLACE}", 13, 0.75),
    Form("period", rf"(?P<fiscal>fy ?)(?P<year>(?:20)?\d\d)[-/ ]{_PLACE}", 13, 0.75),  # FY24-07
    *(Form("quarter", pattern, 5, 0.75) for pattern in _QUARTER_NAMES),
    *(Form("month", pattern, 3, 0.75) for pattern in _MONTH_NAMES),
    *(Form(unit, pattern, 5, 0.75) for unit in UNIT_WORDS for pattern in _WORDED),
)
_COUNTED = rf"(?:{_ANY_UNIT}|{DAY_WORDS}|{HOUR_WORDS}|year|yr|jahr)\.?"
# Only the order of the rows tells which year these belong to.
WITHOUT_YEAR = (
    Form("month", rf"(?:{_PLACE}[-. ]+)?{MONTH_NAME}"),  # Jan, 01 - Jan
    Form("quarter", rf"(?:q|qtr|quarter|quartal|trimestre)\.? ?{_PLACE}"),
    Form("count", rf"{_COUNTED}(?:[-_]| ?[#+]?)(?P<place>\d{{1,4}})"),  # Week 7
    Form("count", rf"(?P<place>\d{{1,4}})(?:st |nd |rd |th |\. |(?=[月월周週])){_COUNTED}"),  # 7th week
)
# What may follow any of these: what its figures are, and the same period in other words, as in "2024-01 (Jan)".
MARKS = {
    "actual": "a|act|actual|actuals|ist|hist|history|historical|réel",
    "plan": "b|bud|budget|f|fc|fct|fcst|fcast|forecast|plan|proj|projected|target|projection|outlook|prognose"
    "|prévision",
    "estimate": "e|est|estimate|estimated|p",
    "part": "mtd|qtd|wtd|ytd|partial|to date|so far|incomplete",
}
_MARK = rf"(?P<flag>(?:(?<=\d)|[- ]\(?)(?P<mark>{'|'.join(MARKS.values())}|r)\.?\)?)?"
_ASIDE = r"(?P<aside> ?\((?P<words>[^()]{1,32})\))??"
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
    if form.pattern.startswith(UNIX):
        days = serials_of_unix(np.round(values / 10.0 ** (len(form.pattern) - len(UNIX))))
        days = days_of(days + 0.6) if form.unit == "day" else days  # midnights of a place ahead of UTC
        # Smaller numbers are serials of dates, or times in a larger unit.
        fits = (np.abs(values) < 10.0 ** len(form.pattern)) & (np.abs(values) > 10.0 ** (len(form.pattern) - 3.5))
        years = np.where(fits, years_of(days), np.nan)
        return years, days - serials(years, 1, 1) + 1
    picture, exact = form.pattern.replace(".", ""), values * form.scale
    codes = np.round(exact)

    def digits(letter: str) -> Floats:
        """Those under this letter; 0 if the picture has none."""
        return codes // 10 ** (len(picture) - 1 - picture.rfind(letter)) % 10 ** picture.count(letter)

    years, places = digits("Y"), digits("P")
    fits = (np.abs(exact - codes) < 1e-6) & (codes > 0) & (codes < 10 ** len(picture))
    if form.pattern == "YYYYP":  # 20249, then 202410
        is_long = (codes > 1e5) & (codes % 100 >= 10) & (exact == codes)
        (years, places), fits = np.divmod(codes, np.where(is_long, 100, 10)), fits | is_long
    if "YYYY" not in picture:
        years = np.where(years >= 5, full_year(years), np.nan)
    if "D" in picture:
        fits &= (digits("h") < 24) & (digits("m") < 60) & (digits("s") < 60)
        clock = (3600 * digits("h") + 60 * digits("m") + digits("s")) / 86_400
        places = serials(years, digits("M"), digits("D")) - serials(years, 1, 1) + 1 + clock
    least = 0 if form.unit == "week" and "YYYY" in picture else 1  # some systems start a year with week 0
    fits &= (years >= 1900) & (years <= 2100) & (places >= least) & (places <= MOST_IN_A_YEAR[form.unit])
    return np.where(fits, years, np.nan), places


def read_text(form: Form, text: str) -> Reading | None:
    match = _compiled(form.pattern).fullmatch(text) if len(text) <= LONGEST_SHAPE else None
    if not match:
        return None
    parts = match.groupdict("")
    digits, following, word = parts.get("year", ""), parts.get("next"), parts.get("word")
    year = int(full_year(int(digits))) if len(digits) == 2 and "counted" not in parts else int(digits or 0)
    if following and int(following) != (year + 1) % 10 ** len(following):
        return None
    if word and word.lower() not in UNIT_WORDS[form.unit].split("|"):
        return None
    if parts["aside"] and (form.unit == "year" or not form.has_years or not _is_about_time(parts["words"])):
        return None
    if "name" in parts:
        place = month_named(parts["name"]) if form.unit == "month" else quarter_named(parts["name"])
        if int(parts.get("place") or place) != place or not month_named(parts.get("opening") or "jan"):
            return None
    else:
        place = int(parts.get("place") or 1)
    least = 0 if form.unit == "week" and len(digits) == 4 else 1
    return Reading(year, place, match) if form.unit == "count" or least <= place <= MOST_IN_A_YEAR[form.unit] else None


def _is_about_time(words: str) -> bool:
    """Such as "Jan", "01", "Jan-Mar" or "4 weeks", and not "North"."""
    others = (word for word in re.findall(r"[^\W\d]+", words.lower()) if not month_named(word))
    return all(word in ("q", "to", "weeks", "wks", "days") for word in others)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{OPENING_WORDS})?{pattern}{_ASIDE}{_MARK}", re.IGNORECASE)
