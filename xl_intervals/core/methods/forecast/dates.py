"""What the calendar says of a day. A day is counted from 1 January 1970."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask

MONDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = 0, 3, 4, 5, 6


def weekday_of(days: Floats) -> Ints:
    return ((np.floor(days) + THURSDAY) % 7).astype(np.intp)


class Dates:
    def __init__(self, days: Floats) -> None:
        self.days = np.floor(days).astype(np.int64)
        months = self.days.astype("datetime64[D]").astype("datetime64[M]")
        self.year, self.month = np.divmod(months.astype(np.int64) + 12 * 1970, 12)
        self.month += 1
        self.day = self.days - _first_day(months) + 1
        self.days_left = _first_day(months + 1) - self.days - 1  # in the month
        self.weekday = weekday_of(days)

    @cached_property
    def after_easter(self) -> Ints:
        """Days since that year's Western Easter Sunday, by Gauss's rule as Lichtenberg (1997) put it."""
        century, golden = self.year // 100, self.year % 19
        leaps = (3 * century + 3) // 4
        moon = (19 * golden + 15 + leaps - (8 * century + 13) // 25) % 30
        full_moon = 21 + moon - (moon + golden // 11) // 29  # as a day of March
        first_sunday = 7 - (self.year + self.year // 4 + 2 - leaps) % 7
        sunday = full_moon + 7 - (full_moon - first_sunday) % 7
        march = (12 * (self.year - 1970) + 2).astype("datetime64[M]")
        return np.asarray(self.days - (_first_day(march) + sunday - 1))

    @property
    def working_days_left(self) -> Ints:
        """In the month, from Monday to Friday."""
        following = (self.days + 1).astype("datetime64[D]")
        return np.asarray(np.busday_count(following, following + self.days_left.astype("timedelta64[D]")))

    @property
    def is_thanksgiving(self) -> Mask:
        return np.asarray((self.weekday == THURSDAY) & self.between(1122, 1128))

    def between(self, first: int, last: int) -> Mask:
        """From one date to another in any year, each written as 100 × month + day."""
        date = 100 * self.month + self.day
        return (date >= first) & (date <= last) if first <= last else (date >= first) | (date <= last)


def first_days(days: Floats, length: int) -> Floats:
    """Of periods of `length` days, each dated by its last if that is a Friday or later, else by its first."""
    return np.asarray(days - (length - 1) * (weekday_of(days) >= FRIDAY))


def by_week(of_days: Callable[[Dates], Floats], days: Floats, length: int) -> Floats:
    """Sums over periods of `length` days."""
    daily = of_days(Dates((first_days(days, length)[:, None] + np.arange(length, dtype=float)).ravel()))
    return daily.reshape(len(daily), len(days), length).sum(axis=2)


def _first_day(months: np.ndarray) -> Ints:
    return months.astype("datetime64[D]").astype(np.int64)
