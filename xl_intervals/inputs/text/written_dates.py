"""Dates kept as text: their spellings, and how a column shows which part is the day, the month and the year."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.inputs.text.dates import could_be_days, full_year, hours_to_midnight, is_in_order, serials
from xl_intervals.inputs.text.months import MONTH_NAME, OPENING_WORDS, is_foreign, month_named
from xl_intervals.inputs.text.shapes import SameShape

_FEWEST_IN_ORDER = 6  # dates, before their order says which part is the year

_YEAR = r"(?P<year>9999|99)"
_DAY = r"(?P<day>99?)(?:st|nd|rd|th|er|\.)?"
_TIME = (
    r"(?P<hour>99?)(?:{mark}(?P<minute>99)(?:{mark}(?P<second>99)(?:[.,:](?P<fraction>9{{1,9}}))?)?|{hour_alone})"
    r"\s?(?:(?P<half>[ap])(?:\.? ?m\.?)?|h|uhr)?(?: ?(?P<utc>Z|UTC|GMT)| (?-i:[A-Z]{{1,3}}T))?"
)
_OFFSET = r"(?: ?(?P<sign>[-+–]) ?(?P<offset_hours>99)(?::?(?P<offset_minutes>99))?(?: \([a-z ]+\))?)?"
_TIME_ALONE = _TIME.format(mark=":", hour_alone="(?= ?[ap]m)")
_TIME_OF_A_DATE = _TIME.format(mark="[:.h]", hour_alone="(?<=T99)|(?= ?[ap]m|h)") + _OFFSET
_TIME_IN_DIGITS = _TIME.format(mark=":?", hour_alone="(?!)") + _OFFSET
_WEEKDAY = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun|die|mit|don|fre|sam|son|lun|mer|jeu|ven|dim|mié|jue|vie|sáb|sab|dom|gio)[^\W\d]*"
    r"|mar(?:di|tes|tedì)?|[^\W\d]+(?:dag|-feira)|mo|di|mi|do|fr|sa|so|ma|wo|vr|za|zo|[月火水木金土日])\.?"
)
_BEFORE = rf"\s*(?:{OPENING_WORDS})?(?:{_WEEKDAY},? )?"
_AFTER = rf"(?: ?[rг]\.)?(?:,? ?\(?{_WEEKDAY}\)?)?(?:(?:[T:_]|,? +| at | - ){_TIME_OF_A_DATE})?\s*"
_OF = r"(?:[-/ ]| del? | of )?"
_FORMS = [
    _BEFORE + date + _AFTER
    for date in (
        r"(?P<year>9999)(?P<mark>[-/._ ])(?P<month>99?)(?P=mark)(?P<day>99?)",
        r"(?P<year>9999)[.年년] ?(?P<month>99?)[.月월] ?(?P<day>99?)[.日일]?",
        r"(?P<year>9999)(?:[-/]|-?M)(?P<month>99?)(?=\s*$)",
        r"(?P<month>99?)[-/](?P<year>9999)(?=\s*$)",
        rf"(?P<first>99?)(?P<mark>[-/]|\. ?)(?P<next>99?)(?P=mark){_YEAR}\.?",
        rf"{_DAY}{_OF}{MONTH_NAME},?{_OF}{_YEAR}",
        rf"{MONTH_NAME}(?:[-/]| +){_DAY},?[-/ ]{_YEAR}",
        rf"{MONTH_NAME},?[-/ ]?['’]?{_YEAR}(?=\s*$)",
        rf"(?P<year>9999)(?:[-/ ]|\. ){MONTH_NAME}(?:[-/ ]{_DAY})?",
        rf"Q(?P<quarter>9)[-/ ]['’]?{_YEAR}(?=\s*$)",
        r"(?P<year>9999)[-/ ]?Q(?P<quarter>9)(?=\s*$)",
    )
] + [
    rf"\s*{_TIME_ALONE}(?:(?! ?[-–]){_OFFSET})?\s*",  # "08:00-12:00" is a label
    rf"\s*(?P<year>9999)(?P<month>99)(?P<day>99)[T _]{_TIME_IN_DIGITS}\s*",  # 20240131T1030
    rf"{_BEFORE}{MONTH_NAME} +{_DAY} {_TIME_ALONE} (?P<year>9999)\s*",  # as Unix and Java write them
]
_VERSION = re.compile(r"9\.99?\.99?")
_UNTIL = re.compile(r" ?[-–—/~] ?| (?:to|through|bis|au|al?|t/m) ")
_DAY_WITH_NO_YEAR = re.compile(r"\s*(?:([^\W\d]{3,9}) 99?|99?\.? ?([^\W\d]{3,9})|99?[./]99?\.?|99?\.?)")


class DateShape(NamedTuple):
    fields: dict[str, range]  # where each number stands
    words: dict[str, str]  # the other parts, such as the month's name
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
        if match := re.fullmatch(form, shape, re.IGNORECASE):
            parts = {name: text.lower() for name, text in match.groupdict().items() if text}
            if month_named(parts.get("name", "jan")):
                fields = {name: range(*match.span(name)) for name, text in parts.items() if text[0] == "9"}
                return DateShape(fields, parts)
    return None


def read_dates(
    groups: list[tuple[SameShape, DateShape]], values: Floats, known: DateSpelling
) -> tuple[DateSpelling, Ints]:
    """Fill `values`. Returns what the column settles, and the rows that could be either of two dates."""
    rows = np.concatenate([group.rows for group, _ in groups])
    year, month, day, time, offset = np.hstack([_parts(group, shape) for group, shape in groups])
    if known.day_first is None and _are_versions([group.shape for group, _ in groups], day, month, year):
        return known, rows[:0]
    sizes = [len(group.rows) for group, _ in groups]
    is_open = np.repeat(["first" in shape.fields for _, shape in groups], sizes)  # read as day first, so far
    is_short, is_ambiguous = year < 100, np.zeros(len(rows), bool)

    year_first: bool | None = known.year_first
    if len(short := np.flatnonzero(is_open & is_short)):
        if not year_first and known.day_first is None:
            short = short[np.argsort(rows[short])]
            year_first = _is_year_first(day[short], month[short], year[short])
        is_ambiguous[short] = year_first is None
        if year_first:
            day[short], year[short], is_open[short] = year[short], day[short], False

    if len(named := np.flatnonzero(is_short & (day < 0))):  # "Jan-24"
        names = {shape.words.get("name", "") for _, shape in groups}
        if len(names) == 1 and is_foreign(*names) and np.ptp(year) and not known.first_year:
            return known, rows[:0]  # "Set 10" and "Gen 12" are labels sooner than Italian months
        is_ambiguous[named] = _are_days(year[named], month[named])

    first_year = known.first_year
    if is_short.any():
        first_year = first_year or _first_year(year[is_short])
        year[is_short] = full_year(year[is_short], first_year)

    day_first = known.day_first
    if is_open.any():
        are_dotted = all("." in shape.words["mark"] for _, shape in groups if "first" in shape.fields)
        day_first = _is_day_first(day[is_open], month[is_open], year[is_open], time[is_open], are_dotted, day_first)
        if day_first is None:
            is_ambiguous |= is_open & (day <= 12) & (month <= 12) & (day != month)
        swap = is_open & (day <= 12) & ((month > 12) | (not day_first))
        day[swap], month[swap] = month[swap], day[swap]

    times = np.where(np.isnan(year), 0, serials(year, month, np.abs(day))) + time
    values[rows] = np.where(is_ambiguous, np.nan, times)
    clock = _put_on_one_clock(values, rows[~np.isnan(offset)], offset[~np.isnan(offset)], known.utc_offset)
    return DateSpelling(day_first, bool(year_first), clock, first_year), rows[is_ambiguous]


def _parts(group: SameShape, shape: DateShape) -> Floats:
    """Rows of years as written, months, days, times and UTC offsets. With no day it is -1, and with no year NaN."""
    read = {name: group.whole_number(positions) for name, positions in shape.fields.items()}
    words, parts = shape.words, np.empty((5, len(group.rows)))
    parts[0] = read.get("year", np.nan)
    if len(shape.fields.get("year", ())) == 4:
        parts[0] = np.maximum(parts[0], 100)  # "0024" is no year
    month = month_named(words.get("name", "")) or 3 * read.get("quarter", 1) - 2
    parts[1], parts[2] = read.get("month", read.get("next", month)), read.get("day", read.get("first", -1))
    hour, minute = read.get("hour", 0), read.get("minute", 0)
    if "half" in words:
        hour = hour % 12 + (12 if words["half"] == "p" else 0)
    second = read.get("second", 0) + read.get("fraction", 0) / 10 ** len(shape.fields.get("fraction", ()))
    second = second - 0.5 * ((hour == 23) & (minute == 59) & (second > 59.9))  # a database's last moment of a day
    parts[3] = np.where((minute < 60) & (second < 61), (hour * 3600 + minute * 60 + second) / 86400, np.nan)
    offset = (read.get("offset_hours", 0) + read.get("offset_minutes", 0) / 60) / 24
    parts[4] = (-offset if words.get("sign", "+") != "+" else offset) if "sign" in words or "utc" in words else np.nan
    return parts


def _is_day_first(
    first: Floats, second: Floats, year: Floats, time: Floats, are_dotted: bool, known: bool | None
) -> bool | None:
    """For dates such as "03/04/2024"."""
    if first.max() > 12 or second.max() > 12:
        return None if first.max() > 12 and second.max() > 12 else bool(first.max() > 12)
    if are_dotted:
        return True  # no month-first country writes dates with dots
    as_day_first, as_month_first = (
        _steps_by_months(day, month, year) or _runs_through_midnight(serials(year, month, day) + time)
        for day, month in ((first, second), (second, first))
    )
    return known if as_day_first == as_month_first else as_day_first


def _runs_through_midnight(times: Floats) -> bool:
    """As a meter's readings do. Read the other way, they would stop for a month at each midnight."""
    steps = np.diff(np.unique(times))
    return bool(len(steps) > 3 and np.ptp(times) > 1 and steps.max() < min(3 * np.median(steps), 0.6))


def _steps_by_months(day: Floats, month: Floats, year: Floats) -> bool:
    """The first of evenly spaced months, across a new year: read the other way, they would be bursts in January."""
    return bool((day == 1).all() and np.ptp(year)) and _are_steps_even(year * 12 + month)


def _are_versions(shapes: list[str], day: Floats, month: Floats, year: Floats) -> bool:
    """Such as 1.2.10 and 2.1.14. Dates would not all fall before the 10th, unless they keep a step."""
    if len(day) < 2 or not all(map(_VERSION.fullmatch, shapes)):
        return False
    is_one_day_a_month = not np.ptp(day) and bool(np.ptp(month)) and _are_steps_even(year * 12 + month)
    is_one_month = not np.ptp(year * 12 + month)
    return not (is_one_day_a_month or is_one_month)


def _are_steps_even(months: Floats) -> bool:
    steps = np.diff(np.unique(months))
    return len(steps) >= 3 and bool(steps.max() <= min(2 * steps.min(), 6))


def _are_days(numbers: Floats, months: Floats) -> bool:
    """ "Jan-24" is how a spreadsheet writes January 2024, unless the numbers run like the days of a month."""
    return could_be_days(numbers) or bool(not np.ptp(months) and 1 <= numbers.min() < numbers.max() <= 31)


def _first_year(two_digits: Floats) -> int:
    """1950, unless the years run on from 49 to 50: then they start after their widest gap."""
    years = np.unique(two_digits)
    gaps = np.diff(years, prepend=years[-1] - 100)
    if gaps[years.searchsorted(50) % len(years)] == gaps.max() or not years[0] < 50 <= years[-1]:
        return 1950
    start, gap = int(years[gaps.argmax()]), int(gaps.max())
    return (1900 if start >= 30 else 2000) + start - gap // 2


def _is_year_first(first: Floats, second: Floats, last: Floats) -> bool | None:
    """For dates such as "24-01-09", down the rows. None if their order leaves it open."""
    as_year_first = serials(full_year(first), second, last)
    if np.isnan(as_year_first).any():
        return False
    as_year_last = [serials(full_year(last), second, first), serials(full_year(last), first, second)]
    as_year_last = [days for days in as_year_last if not np.isnan(days).any()]
    if len(np.unique(as_year_first)) < _FEWEST_IN_ORDER:
        return not as_year_last and len(first) > 1 and bool((first > 31).all())
    if not as_year_last:
        return is_in_order(as_year_first)
    if any(map(is_in_order, as_year_last)):
        # The 24th of January in each of many years is less likely than that many days of January 2024.
        return None if is_in_order(as_year_first) and not np.ptp(first) and 1 < first[0] < 28 else False
    if could_be_days(last) and first.min() > 7 and np.ptp(first) <= 15:
        return True
    # Dates that end in their year are also in this order once they are sorted as text, and then start from 01.
    if not is_in_order(as_year_first) or could_be_days(first):
        return False
    return True if first.min() > 1 or could_be_days(last) else None


def _put_on_one_clock(values: Floats, rows: Ints, offsets: Floats, clock: float | None) -> float | None:
    """Times that run on evenly through a clock change are put to the latest UTC offset, which is returned.

    Any others, such as midnights or opening hours, keep the clock on the wall. Midnights in UTC get theirs back.
    """
    if not len(rows):
        return clock
    if clock is None and not offsets.any():
        clock = hours_to_midnight(values[rows]) / 24 or None
    if clock is None:
        if not np.ptp(np.round((values[rows] + offsets) * 1440) % 1440):
            return None  # "10:00-11:00" and "11:00-12:00" end in no offsets
        universal, firsts = np.unique(np.round((values[rows] - offsets) * 86400), return_index=True)
        gaps, changes = np.diff(universal), np.diff(offsets[firsts]) != 0
        if not changes.any() or not np.median(gaps) < 86400 or (gaps[changes] % np.median(gaps)).any():
            return None
        if gaps[changes].min() > 3 * np.median(gaps):
            return None
        clock = float(offsets[firsts[-1]])
    values[rows] = np.round((values[rows] + clock - offsets) * 86400, 3) / 86400
    return clock
