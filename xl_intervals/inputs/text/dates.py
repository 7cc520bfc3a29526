"""Dates kept as text, read as the workbook's serial numbers."""

import datetime as dt
import re
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.inputs.text.months import MONTH_NAME, OPENING_WORDS, month_named
from xl_intervals.inputs.text.shapes import SameShape

# The date whose serial is 0. A host sets it around a call from a workbook with another date system, such as 1904.
DAY_ZERO: ContextVar[dt.date] = ContextVar("DAY_ZERO", default=dt.date(1899, 12, 30))

LAST_SERIAL = 2_958_465  # 31 December 9999
# A worksheet hands over dates as bare numbers, so those from 1908 to 2201 are taken as dates. Years lie below them.
LIKELY_SERIALS = (3_000, 110_000)
LIKELY_YEARS = (1_600, 2_200)
_FEWEST_IN_ORDER = 6  # dates, before their order says which part is the year

Fields = dict[str, Floats]
Year = TypeVar("Year", int, Floats)

_YEAR = r"(?P<year>9999|99)"
_DAY = r"(?P<day>99?)(?:st|nd|rd|th|\.)?"
_TIME = (
    r"(?P<hour>99?)(?::(?P<minute>99)(?::(?P<second>99)(?:\.(?P<fraction>9{1,9}))?)?|(?<=T99)|(?= ?[ap]m))"
    r"\s?(?P<half>[ap]m)?(?: ?(?P<utc>Z|UTC|GMT)| (?:A?[ECMPW][SD]T|CES?T|BST|IST))?"
    r"(?:(?P<sign>[-+])(?P<offset_hours>99)(?::?(?P<offset_minutes>99))?)?"
)
_WEEKDAY = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun|die|mit|don|fre|sam|son|lun|mer|jeu|ven|dim)[a-z]*|mo|di|mi|do|fr|sa|so)\.?"
)
_BEFORE = rf"\s*(?:{OPENING_WORDS})?(?:{_WEEKDAY},? )?"
_AFTER = rf"(?:,? \(?{_WEEKDAY}\)?)?(?:(?:[T:]|,? +| at ){_TIME})?\s*"
_FORMS = [
    re.compile(_BEFORE + date + _AFTER, re.IGNORECASE)
    for date in (
        r"(?P<year>9999)(?P<mark>[-/.])(?P<month>99?)(?P=mark)(?P<day>99?)",
        r"(?P<year>9999)[.年년] ?(?P<month>99?)[.月월] ?(?P<day>99?)[.日일]?",
        r"(?P<year>9999)(?:[-/]|-?M)(?P<month>99?)",
        r"(?P<month>99?)[-/](?P<year>9999)",
        rf"(?P<first>99?)(?P<mark>[-/.])(?P<next>99?)(?P=mark){_YEAR}",
        rf"{_DAY}(?:[-/ ]| de )?{MONTH_NAME},?(?:[-/ ]| de )?{_YEAR}",
        rf"{MONTH_NAME}(?:[-/]| +){_DAY},?[-/ ]{_YEAR}",
        rf"{MONTH_NAME},?[-/ ]?['’]?{_YEAR}",
        rf"(?P<year>9999)[-/ ]{MONTH_NAME}(?:[-/ ]{_DAY})?",
        rf"Q(?P<quarter>9)[-/ ]['’]?{_YEAR}",
        r"(?P<year>9999)[-/ ]?Q(?P<quarter>9)",
    )
] + [re.compile(rf"\s*{_TIME}\s*", re.IGNORECASE)]
_UNTIL = re.compile(r" ?[-–—/~] ?| (?:to|through|bis|au|al?|t/m) ")
_DAY_WITH_NO_YEAR = re.compile(r"\s*(?:([^\W\d]{3,9}) 99?|99?\.? ?([^\W\d]{3,9})|99?[./]99?\.?|99?\.?)")


class DateShape(NamedTuple):
    fields: dict[str, range]
    month: int  # from its name, or 0
    half: str  # "am", "pm" or ""
    dotted: bool
    offset_sign: int  # of its UTC offset; 0 if it has none
    ends_a_range: bool = False


class DateSpelling(NamedTuple):
    """What a column has settled about its dates."""

    day_first: bool | None = None
    year_first: bool = False  # in dates such as "24-01-09"
    utc_offset: float | None = None  # in days: the clock to which times with other offsets are put
    first_year: int | None = None  # of the hundred that two digits can name


@lru_cache(maxsize=1024)
def date_shape(shape: str) -> DateShape | None:
    return _one_date(shape) or _end_of_range(shape)


def _end_of_range(shape: str) -> DateShape | None:
    """A range such as "1 Jan - 7 Jan 2024" counts as its end, which always has the year."""
    for until in _UNTIL.finditer(shape) if shape.count("9") > 3 else ():
        start, end = shape[: until.start()], shape[until.end() :].rjust(len(shape))  # its digits keep their places
        day = _DAY_WITH_NO_YEAR.fullmatch(start)
        name = (day[1] or day[2] or "") if day else ""
        last = _one_date(end)
        if day and day[1] and not last:  # "Jan 1 - 7, 2024"
            last = _one_date(name + end[len(name) :])
        if not last or "year" not in last.fields or (name and not month_named(name)):
            continue
        has_day, is_code = "day" in last.fields or "first" in last.fields, not shape.strip("9-/")
        if (day and has_day and not is_code) or ((first := _one_date(start)) and "year" in first.fields):
            return last._replace(ends_a_range=True)
    return None


def _one_date(shape: str) -> DateShape | None:
    for form in _FORMS:
        if match := form.fullmatch(shape):
            parts = match.groupdict()
            month = month_named(parts.get("name") or "")
            if month or not parts.get("name"):
                fields = {name: range(*match.span(name)) for name, text in parts.items() if text and text[0] == "9"}
                sign = {"+": 1, "-": -1}.get(parts["sign"], 1 if parts["utc"] else 0)
                return DateShape(fields, month, (parts["half"] or "").lower(), parts.get("mark") == ".", sign)
    return None


def read_dates(
    groups: list[tuple[SameShape, DateShape]], values: Floats, known: DateSpelling
) -> tuple[DateSpelling, list[int]]:
    """Fill `values`. Returns what the column settles, and the rows that could be either of two dates."""
    if not groups:
        return known, []
    day_first = known.day_first
    read = [(group, shape, _fields(group, shape)) for group, shape in groups]
    short = [(group, fields) for group, shape, fields in read if "first" in fields and len(shape.fields["year"]) == 2]
    year_first = known.year_first or (day_first is None and _is_year_first(short))
    for _, fields in short if year_first else ():
        fields["day"], fields["month"] = fields["year"] % 100, fields.pop("next")
        fields["year"] = full_year(fields.pop("first"))
    first_year = known.first_year
    if two_digits := [fields for _, shape, fields in read if len(shape.fields.get("year", ())) == 2]:
        first_year = first_year or _first_year(np.concatenate([fields["year"] % 100 for fields in two_digits]))
        for fields in two_digits:
            fields["year"] = first_year + (fields["year"] - first_year) % 100
    either_way = [fields for _, _, fields in read if "first" in fields]
    if either_way:
        first, second, year = (
            np.concatenate([each[name] for each in either_way]) for name in ("first", "next", "year")
        )
        if (first > 12).any() or (second > 12).any():
            day_first = None if (first > 12).any() and (second > 12).any() else bool((first > 12).any())
        elif all(shape.dotted for _, shape, fields in read if "first" in fields):
            day_first = True  # no month-first country writes dates with dots
        elif _steps_by_months(first, second, year) != _steps_by_months(second, first, year):
            day_first = _steps_by_months(first, second, year)

    named_months = [(group, fields) for group, shape, fields in read if _is_month_and_two_digits(shape)]
    unsure = [group for group, _ in named_months] if _are_days([each for _, each in named_months]) else []
    ambiguous = [row for group in unsure for row in group.rows.tolist()]
    if year_first is None:
        ambiguous += [row for group, _ in short for row in group.rows.tolist()]
    for group, _, fields in read:
        if "first" in fields:
            first, second = fields["first"], fields["next"]
            is_day = (first > 12) | ((second <= 12) & bool(day_first))
            fields["day"], fields["month"] = np.where(is_day, first, second), np.where(is_day, second, first)
            if day_first is None:
                ambiguous += group.rows[(np.maximum(first, second) <= 12) & (first != second)].tolist()
        days = serials(fields["year"], fields["month"], fields.get("day", 1.0)) if "year" in fields else 0.0
        values[group.rows] = days + fields.get("time", 0.0)
    values[ambiguous] = np.nan
    clock = _put_on_one_clock(read, values, known.utc_offset)
    return DateSpelling(day_first, bool(year_first), clock, first_year), ambiguous


def _first_year(two_digits: Floats) -> int:
    """1950, unless the years run on from 49 to 50: then they start after their widest gap."""
    years = np.unique(two_digits)
    gaps = np.diff(years, prepend=years[-1] - 100)
    if gaps[years.searchsorted(50) % len(years)] == gaps.max() or not years[0] < 50 <= years[-1]:
        return 1950
    start, gap = int(years[gaps.argmax()]), int(gaps.max())
    return (1900 if start >= 30 else 2000) + start - gap // 2


def _is_year_first(short: list[tuple[SameShape, Fields]]) -> bool | None:
    """For dates such as "24-01-09". None if their order leaves it open whether the year is first or last."""
    if not short:
        return False
    order = np.argsort(np.concatenate([group.rows for group, _ in short]))
    first, second, year = (np.concatenate([f[name] for _, f in short])[order] for name in ("first", "next", "year"))
    as_year_first = serials(full_year(first), second, year % 100)
    if np.isnan(as_year_first).any():
        return False
    as_year_last = [serials(year, second, first), serials(year, first, second)]
    as_year_last = [days for days in as_year_last if not np.isnan(days).any()]
    if len(np.unique(as_year_first)) < _FEWEST_IN_ORDER:
        return not as_year_last and len(first) > 1 and bool((first > 31).all())
    if not as_year_last:
        return is_in_order(as_year_first)
    if any(map(is_in_order, as_year_last)):
        # The 24th of January in each of many years is less likely than that many days of January 2024.
        return None if is_in_order(as_year_first) and not np.ptp(first) and 1 < first[0] < 28 else False
    if could_be_days(year % 100) and first.min() > 7 and np.ptp(first) <= 15:
        return True
    # Dates that end in their year are also in this order once they are sorted as text, and then start from 01.
    if not is_in_order(as_year_first) or could_be_days(first):
        return False
    return True if first.min() > 1 or could_be_days(year % 100) else None


def is_in_order(days: Floats) -> bool:
    return bool((np.diff(days) >= 0).all() or (np.diff(days) <= 0).all())


def _put_on_one_clock(
    read: list[tuple[SameShape, DateShape, Fields]], values: Floats, clock: float | None
) -> float | None:
    """Times that run on evenly through a clock change are put to the latest UTC offset, which is returned.

    Any others, such as midnights or opening hours, keep the clock on the wall.
    """
    zoned = [(group.rows, fields["offset"]) for group, _, fields in read if "offset" in fields]
    if not zoned:
        return clock
    rows, offsets = (np.concatenate(part) for part in zip(*zoned, strict=True))
    if clock is None:
        universal, firsts = np.unique(np.round((values[rows] - offsets) * 86400), return_index=True)
        gaps, changes = np.diff(universal), np.diff(offsets[firsts]) != 0
        if not changes.any() or not np.median(gaps) < 86400 or (gaps[changes] % np.median(gaps)).any():
            return None
        if gaps[changes].min() > 3 * np.median(gaps):
            return None
        clock = float(offsets[firsts[-1]])
    values[rows] = np.round((values[rows] + clock - offsets) * 86400, 3) / 86400
    return clock


def full_year(two_digits: Year) -> Year:
    return (two_digits - 50) % 100 + 1950


def _fields(group: SameShape, shape: DateShape) -> Fields:
    fields = {name: group.whole_number(positions) for name, positions in shape.fields.items()}
    if len(shape.fields.get("year", ())) == 2:
        fields["year"] = full_year(fields["year"])
    if shape.month:
        fields["month"] = np.full(len(group.rows), float(shape.month))
    if "quarter" in fields:
        fields["month"] = 3 * fields["quarter"] - 2
    if "hour" in fields:
        hour = fields["hour"] % 12 + 12 * (shape.half == "pm") if shape.half else fields["hour"]
        seconds = fields.get("second", 0.0) + fields.get("fraction", 0.0) / 10 ** len(shape.fields.get("fraction", ()))
        minute = fields.get("minute", 0.0)
        fields["time"] = np.where((minute < 60) & (seconds < 61), (hour * 3600 + minute * 60 + seconds) / 86400, np.nan)
    if shape.offset_sign:
        hours = fields.get("offset_hours", np.zeros(len(group.rows))) + fields.get("offset_minutes", 0.0) / 60
        fields["offset"] = shape.offset_sign * hours / 24
    return fields


def _steps_by_months(day: Floats, month: Floats, year: Floats) -> bool:
    """The first of evenly spaced months, across a new year: read the other way, they would be bursts in January."""
    steps = np.diff(np.unique(year * 12 + month))
    return bool((day == 1).all() and len(steps) >= 3 and np.ptp(year) and steps.max() <= min(2 * steps.min(), 6))


def _is_month_and_two_digits(shape: DateShape) -> bool:
    return bool(shape.month) and "day" not in shape.fields and len(shape.fields["year"]) == 2


def _are_days(read: list[Fields]) -> bool:
    """ "Jan-24" is how a spreadsheet writes January 2024, unless the numbers run like the days of a month."""
    if not read:
        return False
    numbers = np.unique(np.concatenate([fields["year"] % 100 for fields in read]))
    one_month = len({fields["month"][0] for fields in read}) == 1
    return could_be_days(numbers) or bool(one_month and len(numbers) > 1 and numbers[0] >= 1 and numbers[-1] <= 31)


def could_be_days(two_digit_years: Floats) -> bool:
    """Whether they reach from the start of a month to its end."""
    return bool(1 <= two_digit_years.min() <= 7 and 28 <= two_digit_years.max() <= 31)


def are_years(values: Floats) -> Mask:
    return np.asarray((values >= LIKELY_YEARS[0]) & (values <= LIKELY_YEARS[1]) & (values % 1 == 0))


def days_of(times: Floats) -> Floats:
    return np.floor(times + 1e-6)


def months_of(days: Floats) -> Floats:
    """Counted from January 1970. A day outside the calendar is put at its very edge."""
    is_day = ~np.isnan(days)
    dates = np.datetime64(DAY_ZERO.get(), "D") + np.where(is_day, days, 0.0).clip(-1e15, 1e15).astype(np.int64)
    return np.where(is_day, dates.astype("datetime64[M]").astype(np.int64), np.nan)


def first_days(months: Floats) -> Floats:
    is_month = np.isfinite(months)
    dates = np.where(is_month, months, 0.0).astype(np.int64).astype("datetime64[M]").astype("datetime64[D]")
    return np.where(is_month, (dates - np.datetime64(DAY_ZERO.get(), "D")).astype(float), np.nan)


def serials(year: Floats, month: Floats | float, day: Floats | float) -> Floats:
    """NaN where there is no such date."""
    is_month = (year >= 1600) & (year <= 2400) & (month >= 1) & (month <= 12)
    months = np.where(is_month, (year - 1970) * 12 + month - 1, np.nan)
    days = first_days(months) + day - 1
    return np.where((day >= 1) & (days < first_days(months + 1)), days, np.nan)


def serial_of(moment: dt.date | dt.time | dt.timedelta) -> float:
    """By the clock on the wall: a spreadsheet has no time zones."""
    if isinstance(moment, dt.timedelta):
        return moment.total_seconds() / 86400
    days = moment.toordinal() - DAY_ZERO.get().toordinal() if isinstance(moment, dt.date) else 0
    if isinstance(moment, dt.datetime | dt.time):
        return days + (moment.hour * 3600 + moment.minute * 60 + moment.second + moment.microsecond / 1e6) / 86400
    return float(days)


def serials_of(moments: Any) -> Floats:
    """For numpy's datetime64 and timedelta64; NaT becomes NaN."""
    elapsed = moments if moments.dtype.kind == "m" else moments.astype("datetime64[us]") - np.datetime64(DAY_ZERO.get())
    return elapsed / np.timedelta64(1, "D")


def date_of(serial: float) -> dt.datetime:
    return dt.datetime.combine(DAY_ZERO.get(), dt.time()) + dt.timedelta(seconds=round(serial * 86400))


def write_date(serial: float, utc_offset: float | None = None) -> str:
    """As 2024-01-31, with the time of day if it has one. A number that is no date stays a number."""
    if not -300_000 < serial < LAST_SERIAL - 2_000:
        return f"{serial:.15g}"
    if utc_offset is not None and abs(utc_offset) < 1:
        return date_of(serial).replace(tzinfo=dt.timezone(dt.timedelta(minutes=round(utc_offset * 1440)))).isoformat()
    return date_of(serial).isoformat(" ").removesuffix(" 00:00:00")
