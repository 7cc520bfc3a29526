"""What the calendar says of a day, and the rules by which holidays recur. A day is counted from 1 January 1970."""

from calendar import day_name, month_name
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask

MONDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = 0, 3, 4, 5, 6
YEAR = 365.2425

T = TypeVar("T", int, Ints)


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

    def between(self, first: int, last: int) -> Mask:
        """From one date to another in any year, each written as 100 × month + day."""
        date = 100 * self.month + self.day
        return (date >= first) & (date <= last) if first <= last else (date >= first) | (date <= last)

    def rules(self) -> Ints:
        """The rules that each day meets, a row for each kind of rule. Rule 0 is none."""
        is_near_easter = np.abs(self.after_easter) <= _NEAR_EASTER
        is_black_friday = (self.weekday == FRIDAY) & self.between(1123, 1129)
        return np.array(
            [
                fixed(self.month, self.day),
                nth(self.month, self.weekday, (self.day - 1) // 7) * (self.day <= 28),
                nth(self.month, self.weekday, LAST) * (self.days_left < 7),
                easter(self.after_easter) * is_near_easter + _BLACK_FRIDAY * is_black_friday,
            ]
        )


def summed_by_week(of_days: Callable[[Dates], Floats], days: Floats, length: int) -> Floats:
    """Over periods of `length` days. One is taken to be dated by its last day if that is a Friday or later, and else by
    its first."""
    first = days - (length - 1) * (weekday_of(days) >= FRIDAY)
    daily = of_days(Dates((first[:, None] + np.arange(length, dtype=float)).ravel()))
    return daily.reshape(len(daily), len(days), length).sum(axis=2)


def _first_day(months: np.ndarray) -> Ints:
    return months.astype("datetime64[D]").astype(np.int64)


# Each rule has a number: first the fixed dates, then the nth weekdays of a month, then the days around Easter.
LAST = 4
_WEEKS = ("First", "Second", "Third", "Fourth", "Last")
_NEAR_EASTER = 64
_FIRST_NTH = 13 * 32
_EASTER = _FIRST_NTH + 13 * 7 * 5 + _NEAR_EASTER
_BLACK_FRIDAY = _EASTER + _NEAR_EASTER + 1
RULES = _BLACK_FRIDAY + 1


def fixed(month: T, day: T) -> T:
    return 32 * month + day


def nth(month: T, weekday: T, week: T | int) -> T:
    return _FIRST_NTH + (7 * month + weekday) * 5 + week


def easter(days_after: T) -> T:
    return _EASTER + days_after


# Rules that many countries keep: a name, and the chance that a history of which nothing is known keeps it too.
_COMMON = {
    fixed(1, 1): ("New Year's Day", 0.8),
    fixed(5, 1): ("1 May", 0.3),
    fixed(7, 4): ("4 July", 0.2),
    fixed(12, 24): ("Christmas Eve", 0.6),
    fixed(12, 25): ("Christmas Day", 0.8),
    fixed(12, 26): ("26 December", 0.6),
    fixed(12, 31): ("New Year's Eve", 0.6),
    nth(5, MONDAY, LAST): ("Last Monday of May", 0.3),
    nth(9, MONDAY, 0): ("First Monday of September", 0.2),
    nth(11, THURSDAY, 3): ("Thanksgiving", 0.2),
    _BLACK_FRIDAY: ("Black Friday", 0.2),
    easter(-3): ("Maundy Thursday", 0.1),
    easter(-2): ("Good Friday", 0.5),
    easter(-1): ("Easter Saturday", 0.2),
    easter(0): ("Easter Sunday", 0.3),
    easter(1): ("Easter Monday", 0.4),
    easter(39): ("Ascension Day", 0.15),
    easter(50): ("Whit Monday", 0.15),
    easter(60): ("Corpus Christi", 0.05),
}


def _prior_chances() -> Floats:
    """A country has about five holidays on other fixed dates, two on other Mondays, and few of any other kind."""
    chances = np.full(RULES, 0.001)
    chances[:_FIRST_NTH] = 5 / 365
    chances[nth(np.arange(1, 13)[:, None], np.array(MONDAY), np.arange(5))] = 2 / 60
    chances[list(_COMMON)] = [chance for _, chance in _COMMON.values()]
    return chances


PRIOR_CHANCES = _prior_chances()


def rule_name(rule: int) -> str:
    if rule in _COMMON:
        return _COMMON[rule][0]
    if rule < _FIRST_NTH:
        return f"{rule % 32} {month_name[rule // 32]}"
    if rule < _EASTER - _NEAR_EASTER:
        place, week = divmod(rule - _FIRST_NTH, 5)
        return f"{_WEEKS[week]} {day_name[place % 7]} of {month_name[place // 7]}"
    return f"{abs(rule - _EASTER)} days {'after' if rule > _EASTER else 'before'} Easter"
