"""Dates as a workbook's serial numbers, and back."""

import datetime as dt
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask

# The date whose serial is 0. A host sets it around a call from a workbook with another date system, such as 1904.
DAY_ZERO: ContextVar[dt.date] = ContextVar("DAY_ZERO", default=dt.date(1899, 12, 30))

LAST_SERIAL = 2_958_465  # 31 December 9999
# A worksheet hands over dates as bare numbers, so those from 1908 to 2201 are taken as dates. Years lie below them.
LIKELY_SERIALS = (3_000, 110_000)
LIKELY_YEARS = (1_600, 2_200)

Year = TypeVar("Year", int, Floats)


def full_year(two_digits: Year, first_year: int = 1950) -> Year:
    return first_year + (two_digits - first_year) % 100


def is_in_order(days: Floats | Ints) -> bool:
    return bool((np.diff(days) >= 0).all() or (np.diff(days) <= 0).all())


def could_be_days(two_digit_years: Floats) -> bool:
    """Whether they reach from the start of a month to its end."""
    return bool(1 <= two_digit_years.min() <= 7 and 28 <= two_digit_years.max() <= 31)


def are_years(values: Floats) -> Mask:
    return np.asarray((values >= LIKELY_YEARS[0]) & (values <= LIKELY_YEARS[1]) & (values == np.floor(values)))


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


def years_of(days: Floats) -> Floats:
    return months_of(days) // 12 + 1970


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


def serials_of_unix(seconds: Floats) -> Floats:
    return serial_of(dt.date(1970, 1, 1)) + seconds / 86400


def hours_to_midnight(times: Floats) -> float:
    """How far ahead of UTC a place is, if these times in UTC are its midnights; otherwise 0.

    The signs are 23:00 in winter and 22:00 in summer, or that each comes just before a month starts.
    """
    hours = np.round(-times * 1440) % 1440 / 60
    if len(times) < 3 or np.ptp(hours) > 1 or hours.max() > 13 or (hours % 0.25).any():
        return 0.0
    days = days_of(times + hours.max() / 24)
    has_summer_time = np.ptp(hours) == 1 and hours.max() <= 2 and len(np.unique(days)) == len(np.unique(times))
    return float(hours.max()) if has_summer_time or (days == first_days(months_of(days))).all() else 0.0


def date_of(serial: float) -> dt.datetime:
    return dt.datetime.combine(DAY_ZERO.get(), dt.time()) + dt.timedelta(seconds=round(serial * 86400))


def write_date(serial: float, utc_offset: float | None = None) -> str:
    """As 2024-01-31, with the time of day if it has one. A number that is no date stays a number."""
    if not -300_000 < serial < LAST_SERIAL - 2_000:
        return f"{serial:.15g}"
    if utc_offset is not None and abs(utc_offset) < 1:
        return date_of(serial).replace(tzinfo=dt.timezone(dt.timedelta(minutes=round(utc_offset * 1440)))).isoformat()
    return date_of(serial).isoformat(" ").removesuffix(" 00:00:00")
