"""The patterns that repeat, each a block of the regression's columns with a choice of how strong it may be."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.forecast.calendar import Days, ForecastCalendar, comes_round
from xl_intervals.core.methods.forecast.dates import FRIDAY, MONDAY, SATURDAY, Dates, by_week, weekday_of
from xl_intervals.core.methods.forecast.persistence import remaining
from xl_intervals.core.methods.forecast.reuse import reused

MAX_HARMONICS, _YEARLY_HARMONICS = 30, 20
PLAINLY = 2.2  # the doubt of a rare pattern
NONE = 1e-8  # the variance of a pattern that is not there
_DAYS_FOR_MONTHS, _ROWS_FOR_MONTHS = 90, 50  # with fewer, their terms would swamp the rough fit
_DAYS_FOR_QUARTERS = 200  # so that two have ended
_LONGEST_WHOLE_YEAR = 13  # periods; a longer year is taken to be smooth


class Pattern(NamedTuple):
    name: str
    columns: Callable[[Floats], Floats]  # a row for each term, at these periods; the history's last is 0
    variances: Floats  # the terms' prior variances, over that of a one-period error: a row for each strength
    log_prior: Floats  # of each strength
    generous: Floats  # variances that let the pattern be whatever it is, for a first, rough fit
    doubt: float = 0.0  # a rare one is left out unless that fit shows it by so many standard deviations beyond luck
    terms: tuple[str, ...] = ()  # their names, where each is an effect of its own

    @property
    def size(self) -> int:
        return len(self.generous)

    @property
    def least_plainness(self) -> float:
        return self.doubt + float(np.sqrt(self.size))


def supported(calendar: ForecastCalendar, periods: Floats) -> list[Pattern]:
    """A block for each cycle that the history has been through."""
    span, days, blocks = -periods[0], calendar.days, list[Pattern]()
    for name, length in calendar.cycles.items():
        is_long_year = name == "year" and length > _LONGEST_WHOLE_YEAR
        if length < 2 or not (span >= length + 2 if is_long_year else comes_round(periods, length)):
            continue
        if is_long_year:
            blocks.append(year(length, days if calendar.step <= 1 else None))
        elif name == "week" and blocks and days:
            blocks.append(week_of_hours(days, calendar.cycles["day"]))
        else:
            blocks.append(season(name, length, span))
    is_weekly = calendar.step == 7 and "year" in calendar.cycles
    is_enough = span * calendar.step >= _DAYS_FOR_MONTHS and len(periods) >= _ROWS_FOR_MONTHS
    if days and (is_weekly or "week" in calendar.cycles):
        rare = [month(days, is_weekly), fortnight(days, is_weekly)] if is_enough else []
        if calendar.step >= 1 and span * calendar.step >= _DAYS_FOR_QUARTERS:
            # Luck mimics it in a few weeks, and Christmas and Easter do in days.
            rare.append(quarter(days, is_weekly, PLAINLY if is_weekly and is_enough else PLAINLY + 1.5))
        place = 0 if is_weekly else 1
        blocks[place:place] = rare
    return blocks


def waves(turns: Floats, harmonics: int) -> Floats:
    """The cosine and the sine of each harmonic in turn."""
    powers = np.cumprod(np.broadcast_to(np.exp(2j * np.pi * turns), (harmonics, len(turns))), axis=0)
    return np.stack([powers.real, powers.imag], axis=1).reshape(2 * harmonics, len(turns))


def _shares(count: int, smoothness: Floats) -> Floats:
    """Of a pattern's variance, for each wave. They fall with the harmonic to the power of each `smoothness`."""
    shares = (np.arange(count) // 2 + 1.0) ** -smoothness[:, None]
    return 2 * shares / shares.sum(axis=1, keepdims=True)


# The variance of the lasting pattern and of its recent change; their smoothness; and the log of each row's prior
# weight. The first row is no season at all, and the last two let a nearly exact pattern be exact.
_SEASON = np.array(
    [
        (NONE, NONE, 1, 0),
        (10, NONE, 4, -0.5),
        (1, 0.15, 1, 0.4),
        (20, 0.15, 1, 0.6),
        (30, 2, 1, 0),
        (300, 20, 1, -0.5),
        (3e3, NONE, 1, -2),
        (1e8, NONE, 1, -4),
    ]
).T


@lru_cache(4)
def season(name: str, length: float, span: float) -> Pattern:
    """A cycle's waves, twice: as they last, and fading into the past so that the pattern can change."""
    count, memory = min(int(length) - 1, 2 * MAX_HARMONICS), max(3.0 * length, span / 4)

    def columns(periods: Floats) -> Floats:
        pattern = waves(periods % length / length, (count + 1) // 2)[:count]
        if count % 2:
            pattern[-1] *= np.sqrt(0.5)  # the wave that alternates has no sine to share its variance with
        return np.vstack([pattern, pattern * remaining(np.minimum(periods, 0) / memory)])

    lasting, recent, smoothness, log_prior = _SEASON
    shares = _shares(count, smoothness)
    variances = np.hstack([lasting[:, None] * shares, recent[:, None] * shares])
    return Pattern(name, reused(columns), variances, log_prior, np.hstack([1e3 * shares[0], 2 * shares[0]]))


def week_of_hours(days: Days, per_day: float) -> Pattern:
    """How the weekend's hours differ from the rest, and, more smoothly, each day's from the others."""
    fine, coarse = int(min(per_day // 2, 12)), int(min(per_day // 2, 3))
    shape = np.append(1.0, _shares(2 * fine, np.ones(1)))

    def columns(periods: Floats) -> Floats:
        weekday = weekday_of(days(periods))
        hours = np.vstack([np.ones(len(periods)), waves(periods % per_day / per_day, fine)])
        each_day = [hours[: 1 + 2 * coarse] * (weekday == day) for day in range(7)]
        return np.vstack([hours * (weekday >= SATURDAY), *each_day])

    strengths = [(NONE, NONE), (1, 0.03), (1, 0.5), (20, 0.03), (20, 0.5), (100, 5), (1e4, 1e3)]
    table = np.array(
        [np.append(weekend * shape, np.tile(each * shape[: 1 + 2 * coarse], 7)) for weekend, each in strengths]
    )
    return Pattern("week", columns, table, np.zeros(len(table)), table[-2])


def month(days: Days, is_weekly: bool = False) -> Pattern:
    """The course of a month, and the days on which people are paid and books are closed."""

    def of_days(dates: Dates) -> Floats:
        day, left, weekday = dates.day, dates.days_left, dates.weekday
        is_working = weekday < SATURDAY
        first_working = (is_working & (day == 1)) | ((weekday == MONDAY) & (day <= 3))
        last_working = (is_working & (left == 0)) | ((weekday == FRIDAY) & (left <= 2))
        return np.vstack([waves(day / (day + left), 3), day == 1, day == 15, left == 0, first_working, last_working])

    def columns(periods: Floats) -> Floats:
        return by_week(of_days, days(periods), 7) if is_weekly else of_days(Dates(days(periods)))

    return _rare("month", columns, np.append(_shares(6, np.ones(1)), np.ones(5)))


def quarter(days: Days, is_weekly: bool, doubt: float) -> Pattern:
    """The rush as a quarter closes. A fiscal quarter may end with any of three months, or be 13 weeks long."""

    def of_days(dates: Dates) -> Floats:
        working = np.exp(-dates.working_days_left / np.array([[1.0], [5.0]])) * (dates.weekday < SATURDAY)
        closing = np.vstack([working, np.exp(-dates.days_left / np.array([[3.0], [9.0]]))])
        return np.vstack([closing * (dates.month % 3 == place) for place in range(3)])

    def columns(periods: Floats) -> Floats:
        if not is_weekly:
            return of_days(Dates(days(periods)))
        return np.vstack([by_week(of_days, days(periods), 7) / 3, periods % 13 == np.arange(13)[:, None]])

    return _rare("quarter", columns, np.append(np.ones(12), np.full(13 if is_weekly else 0, 0.1)), doubt)


def fortnight(days: Days, is_weekly: bool) -> Pattern:
    """How each day differs from one week to the next, as wages and promotions may."""

    def columns(periods: Floats) -> Floats:
        week, day = np.divmod(np.floor(days(periods)), 7)
        return (week % 2 - 0.5) * (np.ones((1, 1)) if is_weekly else day == np.arange(7)[:, None])

    return _rare("fortnight", columns, np.ones(1 if is_weekly else 7))


def _rare(name: str, columns: Callable[[Floats], Floats], shape: Floats, doubt: float = PLAINLY) -> Pattern:
    table = np.array([NONE, 0.1, 2, 100])[:, None] * shape
    return Pattern(name, columns, table, np.array([0.0, -2, -2, -2]), table[-1], doubt)


def year(length: float, days: Days | None) -> Pattern:
    """Of weeks or shorter periods. Its smoothness is learnt too, as a few years cannot show every wave. Given the
    `days`, weekends may have a slow course of their own."""
    harmonics = min(_YEARLY_HARMONICS, int((length - 1) // 2))

    def columns(periods: Floats) -> Floats:
        course = waves(periods / length, harmonics)
        return np.vstack([course, course[:4] * ((weekday_of(days(periods)) >= SATURDAY) - 2 / 7)]) if days else course

    strengths = [(size, smoothness) for size in (1, 5, 25, 150) for smoothness in (1, 2, 3)]
    size, smoothness = np.array([(NONE, 2), *strengths, (3e3, 1), (3e3, 3)]).T
    table = size[:, None] * _shares(2 * harmonics, smoothness)
    table = np.pad(table, ((0, 0), (0, 4 if days else 0)), constant_values=0.3)
    return Pattern("year", columns, table, np.zeros(len(table)), table[8])
