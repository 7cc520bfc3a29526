"""The groups of a forecast on one clock: when each has data, which have stopped, and what is known of each period."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.core.checks.forecasts import FEWEST_TRIED, values_at
from xl_intervals.core.methods.forecast.fit import HistoryFit
from xl_intervals.core.methods.rollup import ERRORS_SUMMED
from xl_intervals.inputs.predictors import ALL_GROUPS
from xl_intervals.inputs.table import Table
from xl_intervals.model.methods.forecast import ForecastMethod
from xl_intervals.model.methods.groups import Group, Groups

_MOST_BEHIND = 6  # periods, or a year if that is less, by which a group's data may lag before it has stopped
_LATEST_ERRORS = 400  # periods in which the groups' errors are compared
_ROUNDING = 1e-3  # the share by which a published total may differ from the sum of its rounded parts
# So that a first check takes under a second, the work of fitting is counted, in rows.
_WORK_OF_SHORT_FIT, _WORK_OF_LONG_FIT = 120, 500  # apart from its rows
_WORK_IN_ALL, _LEAST_FOR_BACKTESTS = 55_000, 12_000
_FEWEST_BACKTESTED = 2  # groups, however long


@dataclass(frozen=True, eq=False)
class GroupHistory:
    """A group's history, in the order of the clock's periods."""

    periods: Floats
    y: Floats
    forecast: ForecastMethod | None
    is_in_step: bool  # whether its periods are the clock's. If not, they are only counted back from the clock's last

    @cached_property
    def size(self) -> float:
        return float(np.abs(self.y[-12:]).mean())

    @cached_property
    def is_count(self) -> bool:
        return not (self.y % 1).any()

    @cached_property
    def errors(self) -> tuple[Floats, Floats]:
        """Some of its periods, each with the sum of the latest errors by then."""
        if not self.forecast:
            return np.empty(0), np.empty(0)
        own, errors = self.forecast.forecaster.standard_errors()
        periods = self.periods[self.forecast.timeline.periods.searchsorted(own)]
        return periods, np.convolve(errors, np.ones(ERRORS_SUMMED))[: len(errors)]

    @property
    def work(self) -> int:
        """Of one fit."""
        is_long = self.forecast and self.forecast.forecaster.fit.is_long
        return len(self.y) + (_WORK_OF_LONG_FIT if is_long else _WORK_OF_SHORT_FIT)


class Panel:
    def __init__(self, table: Table, groups: Groups) -> None:
        self._table, self._groups = table, groups
        forecasts = {group: group.method for group in groups.all if isinstance(group.method, ForecastMethod)}
        HistoryFit.average_together(forecast.forecaster.fit for forecast in forecasts.values())
        units = Counter(forecast.timeline.unit for forecast in forecasts.values())
        unit = units.most_common(1)[0][0]
        unit = "day" if unit == "weekday" and "day" in units else unit
        self._leader = max(forecasts, key=lambda group: (forecasts[group].timeline.unit == unit, len(group.rows)))
        self.leading = forecasts[self._leader]
        self.row_periods = self.periods_at(table.x)
        self.series = {group: self._series(group, forecasts.get(group)) for group in groups.all}
        seen, counts = np.unique(np.concatenate([each.periods for each in self.series.values()]), return_counts=True)

        # When most groups end together, that is the end of the data, and the few that go on are ahead.
        ends = Counter(series.periods[-1] for series in self.series.values())
        common = [end for end, count in ends.items() if count > max(1, counts[seen.searchsorted(end)] / 2)]
        self.last = max(common, default=seen[-1])
        timeline = self.leading.timeline
        self.clock = replace(timeline, periods=seen[seen <= self.last])
        most_behind = 1 if unit == "year" else min(_MOST_BEHIND, timeline.cycles.get("year", np.inf))
        self.stopped = {
            group: float(timeline.times_of(series.periods[-1:])[0])
            for group, series in self.series.items()
            if self.last - series.periods[-1] > max(most_behind, np.diff(series.periods).max(initial=0))
        }

        work = sum(series.work for series in self.series.values())
        self._work_left = max(_WORK_IN_ALL - work, _LEAST_FOR_BACKTESTS)
        # Of any backtest. One to spare, unless even two groups and their sum are too much work.
        fewest = FEWEST_TRIED + int(3 * (FEWEST_TRIED + 1) * self.series[self._leader].work <= self._work_left)
        self.origins = min(max(self._work_left // work, fewest), self.leading.origins)
        for forecast in forecasts.values():  # so that the backtests of groups and of their sums share refits
            forecast.origins = self.origins

    def largest_first(self, groups: Iterable[Group]) -> list[Group]:
        return sorted(groups, key=lambda group: (-self.series[group].size, group.codes))

    def backtested(self, groups: Iterable[Group]) -> list[Group]:
        """The largest of these that have a forecast, as many as there is time to refit."""
        in_order = self.largest_first(group for group in groups if group.method)
        work = self.origins * np.cumsum([self.series[group].work for group in in_order])
        return in_order[: max(_FEWEST_BACKTESTED, int(work.searchsorted(self._work_left, "right")))]

    @cached_property
    def sum_of_the_others(self) -> Group | None:
        """A total under a name of its own, such as a country among its states."""
        table, whole = self._table, max(self.series, key=lambda group: np.abs(self.series[group].y).sum())
        periods, places = np.unique(self.row_periods, return_inverse=True)
        sums, own = np.bincount(places, table.y), self.series[whole]
        if len(self.series) < 3 or not (own.forecast and own.is_in_step):
            return None
        others = sums[periods.searchsorted(own.periods)] - own.y
        if not np.allclose(others, own.y, rtol=_ROUNDING, atol=0):
            return None
        # Fixed shares, such as 50, 30 and 20%, add up like that too.
        are_multiples = np.nan_to_num(self.errors(list(self.series))).std(axis=0).max() < 1e-6
        return None if are_multiples else whole

    def periods_at(self, x: Floats) -> Floats:
        """For rows of the whole table's x."""
        return self.leading.timeline.periods_at(self._leader.own_x(x))

    def rows_at(self, times: Floats, codes: tuple[int, ...]) -> Floats:
        """Rows of the whole table's x, from the clock's own."""
        return self._leader.whole_x(times, self._groups.columns, codes)

    def is_sum(self, x: Floats) -> Mask:
        return np.asarray((x[:, self._groups.columns] == ALL_GROUPS).any(axis=1))

    def is_absent(self, group: Group, periods: Floats, own: Floats, is_sum: Mask) -> Mask:
        """Where a group adds nothing: before its start, and under `*` after it has stopped or on its days off."""
        series = self.series[group]
        absent = (periods < series.periods[0]) & (periods >= self.clock.periods[0]) & series.is_in_step
        if group in self.stopped:
            absent |= is_sum & (periods > series.periods[-1])
        if series.forecast and series.is_in_step and series.forecast.timeline.unit != self.clock.unit:
            absent |= is_sum & ~np.isnan(periods) & np.isnan(series.forecast.timeline.periods_at(own))
        return absent

    def known(self, group: Group, periods: Floats, own: Floats, is_sum: Mask) -> Floats:
        """What a group adds in each of these periods, or NaN where that takes a forecast. `own` is its own x."""
        series = self.series[group]
        if series.forecast and not series.is_in_step:
            return series.forecast.actuals(own)
        return np.where(self.is_absent(group, periods, own, is_sum), 0.0, values_at(periods, series.periods, series.y))

    def errors(self, groups: list[Group]) -> Floats:
        """A row for each group and a column for each of the latest periods."""
        latest = self.clock.periods[-_LATEST_ERRORS:]
        table = np.full((len(groups), len(latest)), np.nan)
        for row, group in zip(table, groups, strict=True):
            periods, errors = self.series[group].errors
            kept = (periods >= latest[0]) & (periods <= latest[-1])
            if errors[kept].any():
                row[latest.searchsorted(periods[kept])] = errors[kept] / np.sqrt(np.square(errors[kept]).mean())
        return table

    def _series(self, group: Group, forecast: ForecastMethod | None) -> GroupHistory:
        periods, clock = self.row_periods[group.rows], self.leading.timeline
        is_in_step = not np.isnan(periods).any()
        if forecast is None:
            distinct, which = np.unique(np.nan_to_num(periods, nan=clock.periods[-1]), return_inverse=True)
            return GroupHistory(distinct, np.bincount(which, group.table.y).astype(float), None, is_in_step)
        own, periods = forecast.timeline, periods[forecast.timeline.order]
        if (own.unit, clock.unit) != ("weekday", "day"):
            is_in_step &= bool((np.diff(periods) == np.diff(own.periods)).all())
        if not is_in_step:
            periods = own.periods - own.periods[-1] + clock.periods[-1]
        return GroupHistory(periods, forecast.y, forecast, is_in_step)
