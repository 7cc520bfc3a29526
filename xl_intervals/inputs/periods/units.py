"""How years divide into periods, and the time that stands for each period.

A calendar period's time is the serial of its first day. Any other period has no date, so its time is counted in
years: FY24 is 2024 and FY24 Q2 is 2024.25.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.text.dates import (
    DAY_ZERO,
    LAST_SERIAL,
    LIKELY_YEARS,
    date_of,
    days_of,
    first_days,
    months_of,
    serials,
)

PERIODS = ("day", "week", "month", "quarter", "year")  # that dates can be summed by
MONTHS_IN = {"month": 1, "quarter": 3, "half-year": 6, "year": 12}
UNIT_OF_MONTHS = {months: unit for unit, months in MONTHS_IN.items()}
# The last place in a year. A fiscal "period" is one of 12 or 13. A "time" is a day with a fraction.
MOST_IN_A_YEAR = {
    "year": 1, "half-year": 2, "quarter": 4, "month": 12, "period": 13, "week": 53, "day": 366, "time": 367
}  # fmt: skip


def period_numbers(dates: Floats, unit: str) -> Floats:
    """The next period has the next number. NaN for what is no date. Weeks start on Monday."""
    days = np.where(np.abs(dates) <= LAST_SERIAL, days_of(dates), np.nan)
    if unit in MONTHS_IN:
        return months_of(days) // MONTHS_IN[unit]
    return days if unit == "day" else (days + DAY_ZERO.get().weekday()) // 7


def first_dates(numbers: Floats, unit: str) -> Floats:
    if unit in MONTHS_IN:
        return first_days(numbers * MONTHS_IN[unit])
    return numbers if unit == "day" else numbers * 7 - DAY_ZERO.get().weekday()


def start_of_period(dates: Floats, unit: str) -> Floats:
    """A year may also be given as its number."""
    numbers = period_numbers(dates, unit)
    if unit == "year":
        numbers = np.where((dates >= 1900) & (dates <= 2200), np.floor(dates) - 1970, numbers)
    return first_dates(numbers, unit)


@dataclass(frozen=True, slots=True)
class YearParts:
    unit: str
    per_year: int
    has_dates: bool
    long_years: tuple[int, ...] = ()  # those with a 53rd week, where weeks do not follow the ISO calendar
    first_place: int = 1  # 4 where months go by their names, and a fiscal year starts in April

    @property
    def length(self) -> float:
        """The time from one period to the next, on average."""
        if not self.has_dates:
            return 1 / self.per_year
        return {"time": 1 / 86_400, "day": 1, "week": 7}.get(self.unit, 365.25 / self.per_year)

    def times(self, years: Floats, places: Floats) -> Floats:
        """NaN where that year has no such period."""
        if not self.has_dates:
            earlier = places - self.first_place + self.per_year * ((places > 0) & (places < self.first_place))
            numbers = years * self.per_year + np.searchsorted(self.long_years, years) + earlier
            return np.where(places <= self.per_year + np.isin(years, self.long_years), numbers / self.per_year, np.nan)
        if self.unit in MONTHS_IN:
            return serials(years, (places - 1) * MONTHS_IN[self.unit] + 1, 1)
        if self.unit == "week":  # an ISO year starts with the week of 4 January
            start, end = (start_of_period(serials(each, 1, 4), "week") for each in (years, years + 1))
            mondays = start + 7 * (places - 1)
            return np.where((mondays >= start) & (mondays < end), mondays, np.nan)
        days = serials(years, 1, 1) + places - 1
        return np.where(days < serials(years + 1, 1, 1), days, np.nan)

    def period_at(self, time: float) -> tuple[int, int] | None:
        """The year and the place of the period that holds this time."""
        if not -150_000 < time < LAST_SERIAL - 2_000:
            return None
        if not self.has_dates:
            number = int((time * self.per_year + 1e-6) // 1)
            year = number // self.per_year
            while (earlier := number - year * self.per_year - bisect_left(self.long_years, year)) < 0:
                year -= 1
            return year, earlier + 1 if self.long_years else (earlier + self.first_place - 1) % self.per_year + 1
        moment = date_of(time)
        if self.unit in MONTHS_IN:
            return moment.year, (moment.month - 1) // MONTHS_IN[self.unit] + 1
        if self.unit == "week":
            return moment.isocalendar()[:2]
        return moment.year, moment.timetuple().tm_yday


def year_parts(unit: str, years: Floats, places: Floats, is_fiscal: bool, first_place: int = 1) -> YearParts:
    """The division that a column's periods follow. Their years are 0 where they name none, and may count from 1."""
    if unit == "period":
        return YearParts(unit, 13, False) if places.max() == 13 else YearParts("month", 12, False)
    has_dates = bool(years.min() >= LIKELY_YEARS[0]) and not is_fiscal and first_place == 1 and unit != "year"
    if unit != "week":
        return YearParts(unit, MOST_IN_A_YEAR.get(unit, 1), has_dates, first_place=first_place)
    if not years.any():
        return YearParts(unit, max(52, int(places.max())), False)
    iso, long_years = YearParts(unit, 52, True), np.unique(years[places == 53])
    # A year is short if the rows go from its week 52 to the next year's week 1.
    short_years = np.setdiff1d(np.intersect1d(years[places == 52], years[places == 1] - 1), long_years)
    has_week_53 = ~np.isnan(iso.times(np.append(long_years, short_years), np.array(53.0)))
    if has_dates and places.all() and has_week_53.tolist() == [True] * len(long_years) + [False] * len(short_years):
        return iso
    return YearParts(unit, 52, False, tuple(map(int, long_years)))


def first_place_of(years: Floats, places: Floats, per_year: int) -> int | None:
    """Where the rows run in order and the year changes at another month than January, the years are fiscal.

    None if the rows are not in order.
    """
    for order in (1, -1):
        steps = np.diff(places[::order])
        follows = steps % per_year == 1
        if len(steps) and follows.mean() >= 0.75:
            starts = places[::order][1:][follows & (np.diff(years[::order]) == 1)]
            if len(starts):
                return int(starts[0]) if not np.ptp(starts) else 1
            return int(places[::order][0]) if not np.ptp(years) and (steps < 0).any() else 1
    return None
