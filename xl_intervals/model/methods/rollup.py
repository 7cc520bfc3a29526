"""A forecast for each group, and sums across groups that count the errors they share."""

from collections.abc import Collection
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.distribution import Distribution, Gathered, Shifted, Student, no_answer
from xl_intervals.core.methods.forecast import Forecaster
from xl_intervals.core.methods.forecast.calendar import WEEK
from xl_intervals.core.methods.rollup import Direct, Outline, rolled_up
from xl_intervals.doors import OPTION
from xl_intervals.errors import NA, NUM, IntervalError
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.predictors import ALL_GROUPS
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.inputs.table import Table
from xl_intervals.inputs.timeline import Timeline
from xl_intervals.model.methods.base import Method, Weights
from xl_intervals.model.methods.forecast import ForecastMethod
from xl_intervals.model.methods.forecast.accuracy import usual_horizon
from xl_intervals.model.methods.grouped import GroupedMethod, GroupStatistics
from xl_intervals.model.methods.groups import Group
from xl_intervals.model.methods.panel import Panel
from xl_intervals.model.methods.replay import Origin, Replay, periods_known

_FEWEST_TOGETHER = 8  # periods that groups must share for their sum to be forecast as one series
_SUMS_KEPT = 256


class Part(NamedTuple):
    """What is left to forecast of one group in a sum."""

    group: Group
    forecast: ForecastMethod
    own: Floats  # its own x
    periods: Floats  # by the clock
    places: Ints  # among the sum's scenarios


class GroupedForecast(GroupedMethod):
    """In a sum, a period that has a y counts at that value. A sum has no answer if one of its groups has none."""

    checked_by = "rollup"

    def __init__(self, table: Table, options: Options) -> None:
        timelines: dict[object, Timeline] = {}

        def fit(own: Table, own_options: Options) -> Method:
            times = own.x[:, :2].tobytes(), *(predictor.levels for predictor in own.predictors[:2])
            forecast = ForecastMethod(own, own_options, timelines.get(times))
            timelines[times] = forecast.timeline
            return forecast

        super().__init__(table, options, fit)
        self.panel = Panel(table, self.groups)
        self._as_one, self.replay = lru_cache(_SUMS_KEPT)(self._fit_as_one), lru_cache(_SUMS_KEPT)(self._replay)

    def new_values(self, x: Floats, weights: Weights) -> Distribution:
        is_sum = self.panel.is_sum(x)
        found = [(np.flatnonzero(~is_sum), super().new_values(x[~is_sum], 1.0))] if not is_sum.all() else []
        for rows, groups in self.groups.asked_by(np.where(is_sum[:, None], x, np.nan)):
            every_row = np.arange(len(rows))
            found.append((rows, self._summed(x[rows], dict.fromkeys(groups, every_row), every_row)))
        return Gathered(len(x), found)

    def total(self, x: Floats, weights: Weights) -> Distribution:
        if not all(groups for _, groups in self.groups.asked_by(x)):
            return no_answer(1)
        return self._summed(x, self.groups.rows_of_each(x), np.zeros(len(x), np.intp), is_total=True)

    def sums(self, x: Floats, places: Ints) -> Distribution:
        """For each of the places 0, 1, 2…, the sum of the rows of x that have it. Those are of different groups."""
        return self._summed(x, self.groups.rows_of_each(x), places)

    def why_no_sum(self, x: Floats, is_total: bool) -> IntervalError | None:
        """A result has no room for a remark, so a sum leaves a group out only where an option says that it may."""
        panel, sums = self.panel, x[self.panel.is_sum(x)]
        periods, starred = panel.periods_at(sums), self.groups.rows_of_each(sums)
        stopped = [
            group
            for group in panel.stopped
            if group in starred and (periods[starred[group]] > panel.series[group].periods[-1]).any()
        ]
        if stopped and not self.options.stopped:
            others = f", as do those of {len(stopped) - 1:,} more" if len(stopped) > 1 else ""
            return IntervalError(
                f'The data of the group "{stopped[0].name}" end long before the others\'{others}. Add the missing '
                f'rows. If it has stopped, add {OPTION} "stopped", and * counts it as 0.',
                NA,
            )
        summed = self.groups.rows_of_each(x) if is_total else starred
        if len(summed) > 1 and (whole := panel.sum_of_the_others) and whole in summed and not self.options.as_is:
            return IntervalError(
                f'The group "{whole.name}" is the sum of the others in every period, so a sum would count them twice. '
                f'Filter its rows, or if it is a group like the rest, add {OPTION} "as is".',
                NA,
            )
        for group in summed if is_total else ():
            if group.failure and group not in panel.stopped:
                return IntervalError(
                    f'The total has no answer, because its group "{group.name}" has none. {group.failure} '
                    "To leave the group out, filter its rows.",
                    NA,
                )
        return None

    def statistics(self) -> GroupStatistics:
        """Groups that there is no time to backtest in full are tried on their last periods."""
        in_full = frozenset(self.panel.backtested(self.fitted))
        self._refits(in_full, self.panel.origins)  # together, which is quicker
        self._refits(self.fitted.keys() - in_full, 1)
        return GroupStatistics(
            (group.name, series.forecast.statistics(origins=None if group in in_full else 1))
            for group, series in self.panel.series.items()
            if series.forecast
        )

    def next_periods(self, count: int, summed: bool = False) -> Floats:
        """The same periods for each group in turn. One that has stopped or is out of step gets its own next ones."""
        panel = self.panel
        panel.leading.next_periods(count)  # for its refusals
        shared = panel.clock.following_rows(count)
        if summed:
            return panel.rows_at(shared, (ALL_GROUPS,) * len(self.groups.columns))
        if count * len(panel.series) > MAX_ROWS:
            raise IntervalError(
                f"{count:,} periods for {len(panel.series):,} groups are past the limit of {MAX_ROWS:,} answers. "
                "Forecast fewer periods.",
                NUM,
            )
        rows = []
        for group, series in panel.series.items():
            if series.forecast and (group in panel.stopped or not series.is_in_step):
                rows.append(group.whole_x(series.forecast.next_periods(count), self.groups.columns, group.codes))
            else:
                rows.append(panel.rows_at(shared, group.codes))
        return np.vstack(rows)

    def own_scenarios(self, rows: Scenarios) -> Scenarios:
        """The history of a group that has no forecast asks nothing either."""
        rows = super().own_scenarios(rows)
        assert rows.blank is not None
        rows.blank[self.table.rows] = True
        return replace(rows, x=np.where(rows.blank[:, None], np.nan, rows.x))

    def _replay(self, groups: frozenset[Group]) -> Replay:
        """Of the sum of these groups. One that had no forecast yet at an origin is not in that actual either."""
        panel = self.panel
        return Replay(self.table, panel.row_periods, panel.clock.periods, self._refits(groups, panel.origins))

    def _refits(self, groups: Collection[Group], count: int) -> list[Origin]:
        panel, origins = self.panel, []
        for known in periods_known(len(panel.clock.periods), count, usual_horizon(panel.leading)):
            forecasts = {}
            for group in groups:
                series = panel.series[group]
                rows = int(series.periods.searchsorted(panel.clock.periods[known - 1], "right"))
                if series.forecast and rows > 1:
                    with suppress(IntervalError):  # still too short
                        forecasts[group] = series.forecast.until(rows)
            if len(forecasts) > 1:
                earlier = copy(self)
                earlier.groups, earlier._as_one = self.groups.only(forecasts), lru_cache(1)(earlier._fit_as_one)
                earlier.panel = Panel(self.table, earlier.groups)
                origins.append(Origin(known - 1, earlier, np.sort(np.concatenate([each.rows for each in forecasts]))))
        return origins

    def _summed(self, x: Floats, rows_of: dict[Group, Ints], places: Ints, is_total: bool = False) -> Distribution:
        """`places` has the sum that each row of x belongs to."""
        known, parts = self._split(x, rows_of, places)
        if not is_total:  # a past period is no forecast
            known[~np.isin(np.arange(len(known)), np.concatenate([[], *(part.places for part in parts)]))] = np.nan
        if np.isnan(known).all():
            return no_answer(len(known))
        if not parts:
            return Student(known, np.zeros(1), np.inf)
        each = [
            (part.places[:1], part.forecast.total(part.own, 1.0))
            if is_total
            else (part.places, part.forecast.new_values(part.own, 1.0))
            for part in parts
        ]
        if len(parts) == 1:
            return Shifted(Gathered(len(known), each), known)
        outlines, ahead = np.zeros((len(Outline._fields), len(parts), len(known))), np.zeros(len(known))
        for row, (part, (columns, forecast)) in enumerate(zip(parts, each, strict=True)):
            outlines[:, row, columns] = Outline.of(forecast)
            if self.panel.leading.calendar.step <= WEEK:
                np.fmax.at(ahead, part.places, part.periods - self.panel.last)
        groups, direct = [part.group for part in parts], None
        with suppress(IntervalError):  # the groups' own errors still give a range
            direct = self._direct(parts, Outline(*outlines), is_total)
        series = [self.panel.series[group] for group in groups]
        is_count = all(each.is_count for each in series) and not all(each.y.all() for each in series)
        return Shifted(rolled_up(Outline(*outlines), self.panel.errors(groups), direct, is_count, ahead), known)

    def _split(self, x: Floats, rows_of: dict[Group, Ints], places: Ints) -> tuple[Floats, list[Part]]:
        """For each sum, what is known of it, or NaN if it has no answer; and what is left to forecast."""
        panel, parts = self.panel, []
        periods, is_sum, known = panel.periods_at(x), panel.is_sum(x), np.zeros(len(x))
        for group, rows in rows_of.items():
            series, own = panel.series[group], group.own_x(x[rows])
            values = panel.known(group, periods[rows], own, is_sum[rows])
            if series.forecast and not series.is_in_step:
                own[is_sum[rows]], values[is_sum[rows]] = np.nan, np.nan
            is_open = np.isnan(values) & ~np.isnan(own).any(axis=1)
            if series.forecast and is_open.any():
                values[is_open], open_rows = 0.0, rows[is_open]
                parts.append(Part(group, series.forecast, own[is_open], periods[open_rows], places[open_rows]))
            known[rows] += values
        return np.bincount(places, known).astype(float), parts

    def _direct(self, parts: list[Part], outlines: Outline, is_total: bool) -> Direct | None:
        members = self._sharing_a_timeline(parts, np.nan_to_num(outlines.reach).mean(axis=1))
        together = list(compress(parts, members))
        if len(together) < 2:
            return None
        forecaster, first = self._as_one(tuple(part.group for part in together)), together[0]
        drivers = np.sum([_driven(part.forecast, part.own) for part in together], axis=0)
        usable = (first.periods > forecaster.last) & ~np.isnan(drivers).any(axis=0)
        if not usable.any():
            return None
        outlook = forecaster.at(first.periods[usable], drivers[:, usable])
        outline = np.full((len(outlines), outlines.mean.shape[1]), np.nan)
        outline[:, first.places[usable]] = Outline.of(outlook.total() if is_total else outlook)
        return Direct(members, Outline(*outline))

    def _sharing_a_timeline(self, parts: list[Part], reaches: Floats) -> Mask:
        """The groups that end together and are asked for the same periods, but not those that started late."""
        series = [self.panel.series[part.group] for part in parts]
        kinds: dict[tuple[float, bytes], int] = {}
        keys = ((each.periods[-1], part.periods.tobytes()) for each, part in zip(series, parts, strict=True))
        kind = np.array([kinds.setdefault(key, len(kinds)) for key in keys])
        spans = np.array([(each.periods[-1] - each.periods[0] + 1) * each.is_in_step for each in series])
        members = (kind == np.bincount(kind, reaches).argmax()) & (spans >= _FEWEST_TOGETHER)
        longest_first = np.argsort(-spans, kind="stable")
        worth = np.cumsum((reaches * members)[longest_first]) * (spans * members)[longest_first]
        return np.asarray(members & (spans >= spans[longest_first[worth.argmax()]]))

    @np.errstate(all="ignore")
    def _fit_as_one(self, groups: tuple[Group, ...]) -> Forecaster:
        """Its one driver is the sum of the groups' own drivers' effects."""
        members = [self.panel.series[group] for group in groups]
        periods = np.unique(np.concatenate([series.periods for series in members]))
        periods = periods[periods >= max(series.periods[0] for series in members)]
        y, drivers = np.zeros(len(periods)), []
        for series in members:
            assert series.forecast is not None
            y += np.interp(periods, series.periods, series.y)
            own = series.forecast.table.x[series.forecast.timeline.order]
            drivers += [np.interp(periods, series.periods, row) for row in _driven(series.forecast, own)]
        log_y, driver = self.options.log_y, np.sum(drivers, axis=0, keepdims=True) if drivers else None
        return Forecaster(periods, np.log(y) if log_y else y, self.panel.leading.calendar, driver, log_y)


def _driven(forecast: ForecastMethod, own: Floats) -> Floats:
    """One row with the effect of its drivers, or none if it has none."""
    if own.shape[1] == forecast.timeline.width:
        return np.empty((0, len(own)))
    return np.asarray(sum(forecast.contributions(own).drivers.values(), np.zeros((1, len(own)))))


METHOD = GroupedForecast
