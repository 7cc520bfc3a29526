"""The ways in which times can step. Each turns times into whole periods, or NaN between them, and back."""

from dataclasses import dataclass

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.text.dates import DAY_ZERO, days_of, first_days, months_of

EXACT = 1e-6  # of a step
SHIFTED = 0.3  # of a step: a weekly date moved by a holiday
SECONDS_A_DAY = 86_400


@dataclass(frozen=True, slots=True)
class Even:
    last: float
    step: float
    tolerance: float = EXACT
    whole_days: bool = False
    decimals: int | None = None  # to which new times are rounded

    def periods(self, times: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            exact = ((days_of(times) if self.whole_days else times) - self.last) / self.step
            periods = np.round(exact)
            return np.where(np.abs(exact - periods) > self.tolerance + 1e-15 * np.abs(exact), np.nan, periods)

    def times(self, periods: Floats) -> Floats:
        times = self.last + periods * self.step
        decimals = 0 if self.whole_days else self.decimals
        return times if decimals is None else np.round(times, decimals)


@dataclass(frozen=True, slots=True, eq=False)
class Slots:
    """The same times in each day or week, such as a shop's opening hours, or Monday to Friday."""

    days: int  # 1 or 7
    seconds: Floats  # after the start of the day or the week, in order
    whole_days: bool = False

    def periods(self, times: Floats) -> Floats:
        days, seconds = days_and_seconds(days_of(times) if self.whole_days else times)
        cycles, day = np.divmod(days + DAY_ZERO.get().weekday(), self.days)
        seconds += day * SECONDS_A_DAY
        place = np.minimum(self.seconds.searchsorted(seconds), len(self.seconds) - 1)
        return np.where(self.seconds[place] == seconds, cycles * len(self.seconds) + place, np.nan)

    def times(self, periods: Floats) -> Floats:
        cycles, place = np.divmod(periods, len(self.seconds))
        days, seconds = np.divmod(self.seconds[np.nan_to_num(place).astype(np.intp)], SECONDS_A_DAY)
        return cycles * self.days - DAY_ZERO.get().weekday() + days + seconds / SECONDS_A_DAY


@dataclass(frozen=True, slots=True)
class Months:
    last: float  # the last row's month
    step: int
    day: float  # of the month, for new dates; 31 is its end
    any_month: bool = False  # a quarter's or a year's date may be in any of its months
    shift: float = 0.0  # days added first, for fiscal months that end on either side of the calendar's

    def periods(self, times: Floats) -> Floats:
        months = months_of(days_of(times) + self.shift)
        if self.any_month:
            return months // self.step - self.last // self.step
        periods, between = np.divmod(months - self.last, self.step)
        return np.where(between == 0, periods, np.nan)

    def times(self, periods: Floats) -> Floats:
        return day_in(self.last + periods * self.step, self.day) - self.shift


@dataclass(frozen=True, slots=True)
class DaysOfMonth:
    """Two to four times a month. A date up to three days off, as a payday before a weekend is, is the usual one."""

    days: tuple[float, ...]  # 31 is the month's end

    def periods(self, times: Floats) -> Floats:
        days = days_of(times)
        first_of_month = len(self.days) * np.nan_to_num(months_of(days))
        periods = np.full(len(days), np.nan)
        for later in range(-1, len(self.days) + 1):
            near = np.abs(self.times(first_of_month + later) - days) <= 3
            periods[near] = first_of_month[near] + later
        return periods

    def times(self, periods: Floats) -> Floats:
        months, place = np.divmod(periods, len(self.days))
        return day_in(months, np.array(self.days)[np.nan_to_num(place).astype(np.intp)])


@dataclass(frozen=True, slots=True, eq=False)
class Drifting:
    """Dates about a step apart that keep to no calendar, such as a meter's readings."""

    days: Floats
    counts: Floats  # the period of each of those days
    step: float

    def periods(self, times: Floats) -> Floats:
        days = days_of(times)
        exact = np.interp(days, self.days, self.counts) + (days - days.clip(self.days[0], self.days[-1])) / self.step
        return np.where(np.abs(exact - np.round(exact)) <= SHIFTED, np.round(exact), np.nan)

    def times(self, periods: Floats) -> Floats:
        beyond = periods - periods.clip(self.counts[0], self.counts[-1])
        return np.round(np.interp(periods, self.counts, self.days) + beyond * self.step)


Steps = Even | Slots | Months | DaysOfMonth | Drifting


def typical(values: Floats) -> float:
    """The lower median, which is one of the values."""
    middle = (len(values) - 1) // 2
    return float(np.partition(values, middle)[middle])


def days_and_seconds(times: Floats) -> tuple[Floats, Floats]:
    with np.errstate(over="ignore", invalid="ignore"):
        return np.divmod(np.round(times * SECONDS_A_DAY), SECONDS_A_DAY)


def day_in(months: Floats, day: Floats | float) -> Floats:
    """That day of each month, or its last if it is shorter."""
    return np.minimum(first_days(months) + day, first_days(months + 1)) - 1
