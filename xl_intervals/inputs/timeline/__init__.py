"""A column of dates, periods or numbers as whole periods: its step, its gaps and its cycles."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.doors import by_door
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.periods.column import Periods
from xl_intervals.inputs.periods.names import unit_counted
from xl_intervals.inputs.periods.units import PERIODS
from xl_intervals.inputs.table import Table
from xl_intervals.inputs.text.dates import (
    DAY_ZERO,
    LIKELY_YEARS,
    days_of,
    write_date,
)
from xl_intervals.inputs.text.misread_dates import refuse_misread_dates
from xl_intervals.inputs.timeline.codes import refuse_codes
from xl_intervals.inputs.timeline.joined import Joined, two_columns
from xl_intervals.inputs.timeline.pace import Pace, counting, looks_dated, pace_of, pace_of_periods
from xl_intervals.inputs.timeline.steps import EXACT, SECONDS_A_DAY, Steps, typical

_MOST_PERIODS = 1e15
_LONGEST_SEASON = 96


class RepeatedPeriod(IntervalError):
    """Two rows of a timeline fall in one period."""


@dataclass(frozen=True, slots=True, eq=False)
class Timeline:
    order: Ints  # the rows, earliest first
    periods: Floats  # of those rows: whole numbers that rise by 1, or by more over a gap
    # "second", "minute", "hour", "day", "weekday", "week", "half-month", "month", "quarter", "half-year", "year",
    # or "period" for any other step.
    unit: str
    cycles: dict[str, float]  # the length in periods of a "day", "week", "month" and "year", shortest first
    has_dates: bool
    _steps: Steps
    _spelling: Periods | Joined | None

    @property
    def width(self) -> int:
        """How many of the first columns of x make the time. The others are drivers."""
        return self._spelling.width if isinstance(self._spelling, Joined) else 1

    @property
    def season(self) -> int:
        """The shortest cycle, if it is a modest whole number of periods; otherwise 1."""
        length = next(iter(self.cycles.values()), 1)
        return int(length) if length % 1 == 0 and length <= _LONGEST_SEASON else 1

    @property
    def gaps(self) -> int:
        """How many periods are missing between the first and the last."""
        return int(self.periods[-1] - self.periods[0]) + 1 - len(self.periods)

    def times_at(self, x: Floats) -> Floats:
        """The time of each row of x."""
        return self._spelling.times(x) if isinstance(self._spelling, Joined) else x[:, 0]

    def periods_at(self, x: Floats) -> Floats:
        return self.periods_of(self.times_at(x))

    def periods_of(self, times: Floats) -> Floats:
        """NaN for a time between periods."""
        return self._steps.periods(times)

    def times_of(self, periods: Floats) -> Floats:
        return self._steps.times(periods)

    def following(self, count: int) -> Floats:
        """The times of the next periods, less any time of the week at which a history of weeks has no data."""
        last, week = self.periods[-1], self.cycles.get("week", 0)
        if week % 1 or not 0 < 3 * week <= last - self.periods[0] or len(self.periods) < week:
            return self.times_of(last + np.arange(1.0, count + 1))
        ahead = np.arange(1.0, week + 1)
        ahead = ahead[np.isin((last + ahead) % week, self.periods % week)]
        weeks, place = np.divmod(np.arange(count), len(ahead))
        return self.times_of(last + weeks * week + ahead[place])

    def following_rows(self, count: int) -> Floats:
        """The same, as the first `width` columns of x."""
        times = self.following(count)
        return self._spelling.rows(times) if isinstance(self._spelling, Joined) else times[:, None]

    def dates(self, periods: Floats) -> NDArray[np.datetime64] | None:
        """To the second. Fiscal periods and plain numbers have none."""
        if not self.has_dates:
            return None
        seconds = np.round(self.times_of(periods) * SECONDS_A_DAY).astype(np.int64).astype("timedelta64[s]")
        return np.datetime64(DAY_ZERO.get(), "s") + seconds

    def years(self, periods: Floats) -> Floats | None:
        """The year, calendar or fiscal, that each period belongs to. None if the timeline names no years."""
        times, spelling = self.times_of(periods), self._spelling
        if spelling and _has_years(spelling) and (spelling.parts.unit == "week" or not self.has_dates):
            return np.array([(spelling.parts.period_at(time) or [np.nan])[0] for time in times.tolist()], float)
        if (dates := self.dates(periods)) is not None:
            return dates.astype("datetime64[Y]").astype(float) + 1970
        first, last = self.times_of(self.periods[[0, -1]])
        return np.floor(times + 0.004) if LIKELY_YEARS[0] <= first and last <= LIKELY_YEARS[1] else None

    def write(self, time: float) -> str:
        """A time as the user would spell it."""
        if self._spelling:
            return self._spelling.write(time)
        return write_date(time) if self.has_dates else f"{time:.10g}"


def timeline_of(table: Table) -> Timeline:
    """Along the first predictor, or the first two if they are a year and a part of it."""
    first, rows, xs = table.predictors[0], table.rows, table.xs
    if pair := two_columns(table.predictors, table.x):
        times = pair.times(table.x)
        return read_timeline(
            times, pair.parts.has_dates, lambda row: f"{xs.place(rows[row], 0)} holds {pair.write(times[row])}", pair
        )
    if first.levels:
        raise IntervalError(
            f"The first predictor ({first.name}) is the timeline, but holds labels such as {show(first.levels[0])}. "
            'Put dates with their year, such as "Jan 2024", or period numbers 1, 2, 3… first.'
        )
    is_date = first.is_date or looks_dated(np.sort(table.x[:, 0]), False)

    def describe(row: int) -> str:
        cell = xs.cell(rows[row], 0)
        is_serial = is_date and not (isinstance(cell, str) or first.periods)
        return f"{xs.place(rows[row], 0)} holds {write_date(table.x[row, 0]) if is_serial else show(cell)}"

    if is_date and not first.is_date:  # a worksheet's bare serials
        refuse_misread_dates(table.x[:, 0], describe)
    counted = (unit_counted(first.periods.example) if first.periods else None) or unit_counted(first.name)
    return read_timeline(table.x[:, 0], first.is_date, describe, first.periods, counted)


def read_timeline(
    times: Floats,
    is_date: bool,
    describe: Callable[[int], str],
    spelling: Periods | Joined | None = None,
    counted: str | None = None,
) -> Timeline:
    """`describe` words a row's place and content for a message, as in "xs row 7 holds 2024-01-31".

    `counted` is the unit that the times count, where they are numbers such as 1, 2, 3.
    """
    if len(times) < 2:
        raise IntervalError(f"A timeline needs several periods with a y, and has {len(times)}. Add history.", NUM)
    order = np.argsort(times, kind="stable")
    times = times[order]
    gaps, is_dated = np.diff(times), looks_dated(times, is_date)

    def repeated(at: int, unit: str) -> RepeatedPeriod:
        one, other = map(describe, sorted(order[at : at + 2].tolist()))
        return _repeated(one, other, unit, _remedy_for_repeats(times, is_dated, spelling))

    if (is_repeat := gaps <= EXACT * min(typical(gaps), 1e3)).any():
        raise repeated(int(is_repeat.argmax()), "period")
    if spelling and not spelling.parts.has_dates:
        pace: Pace | None = pace_of_periods(times, spelling.parts, _has_years(spelling))
    else:
        pace = pace_of(times, is_date)
    if pace is None or np.isnan(periods := pace.steps.periods(times)).any():
        gap = f"{gaps.min() * 24:.3g} hours" if is_dated else f"{gaps.min():g}"
        raise IntervalError(
            f"The timeline has no regular step: {describe(order[gaps.argmin() + 1])}, only {gap} after the "
            "time before, and other steps are no multiple of that. Put evenly spaced dates or period numbers first"
            + by_door(" in xs, or use REG_PI.", no_formula=", or do without the forecast.")
        )
    if not periods[-1] - periods[0] <= _MOST_PERIODS:
        raise IntervalError(
            f"The timeline spans more than the limit of {_MOST_PERIODS:g} periods: {describe(order[0])} and "
            f"{describe(order[-1])}. Correct the one that is mistyped.",
            NUM,
        )
    if not (pace.has_dates or spelling or pace.cycles):
        refuse_codes(times, periods, order, describe)
    if (is_repeat := np.diff(periods) == 0).any():
        raise repeated(int(is_repeat.argmax()), pace.unit)
    return Timeline(order, periods, pace.unit, counting(pace, counted).cycles, pace.has_dates, pace.steps, spelling)


def _has_years(spelling: Periods | Joined) -> bool:
    return isinstance(spelling, Joined) or spelling.has_years


def _repeated(one: str, other: str, unit: str, remedy: str) -> RepeatedPeriod:
    (place, _, cell), (other_place, _, other_cell) = one.partition(" holds "), other.partition(" holds ")
    both = f"{place} and {other_place} both hold {cell}" if cell and cell == other_cell else f"{one} and {other}"
    return RepeatedPeriod(f"The timeline repeats {'an' if unit == 'hour' else 'a'} {unit}: {both}. {remedy}")


def _remedy_for_repeats(times: Floats, is_dated: bool, spelling: Periods | Joined | None) -> str:
    """To sum by the times' own unit if they have one, and otherwise by one that leaves enough periods."""
    if isinstance(spelling, Periods) and spelling.lacks_its_year:
        return f"Write each {spelling.unit} with its year, or put the years in a column beside them."
    if spelling:
        unit = spelling.parts.unit if spelling.parts.unit in PERIODS else "month"
    elif not is_dated:
        unit = "year" if LIKELY_YEARS[0] <= times[0] <= LIKELY_YEARS[1] else "month"
    else:
        step, span = typical(np.append(np.diff(np.unique(days_of(times))), 366)), times[-1] - times[0]
        suits = {
            "year": step >= 365,
            "quarter": step >= 89,
            "month": step >= 28 or (step != 7 and span > 365),
            "week": step >= 7 or span > 90,
        }
        unit = next(filter(suits.get, suits), "day")
    return advice_on_repeats(unit)


def advice_on_repeats(unit: str) -> str:
    summing = by_door(
        f'add the option "per={unit}"',
        command=f'add --options "per={unit}"',
        page=f'choose {unit} under "Add the rows up by"',
        template="use a PivotTable",
    )
    grouping = by_door(
        'put the column that names them in xs and add "by=" with its header',
        no_formula="name their column with --by",
        ribbon="pick their column as the menu's Groups",
        page='choose their column under "For each"',
        template="use the many-series template, with a name for each",
    )
    return f"If one row is a copy, remove it. To add the rows up, {summing}. If they are of several series, {grouping}."
