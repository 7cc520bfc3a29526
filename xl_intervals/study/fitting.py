"""The one model that a request is answered from, with all that does not depend on its scenarios."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, cast

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.table import Table
from xl_intervals.inputs.table.record import find_predictor
from xl_intervals.inputs.timeline import Timeline
from xl_intervals.model.diagnosis import Finding, diagnose_fit
from xl_intervals.model.drivers import Driver, typical_row
from xl_intervals.model.methods.grouped import GroupedMethod
from xl_intervals.model.methods.groups import Group, rows_by_codes
from xl_intervals.model.model import Model
from xl_intervals.model.scenarios import scenarios_at
from xl_intervals.study.drivers import correlations, in_label_order
from xl_intervals.study.meaning import is_amount, symbol_of
from xl_intervals.study.request import Request
from xl_intervals.study.roles import explained_alone
from xl_intervals.study.rows import RowFits, row_fits
from xl_intervals.study.source import Source

if TYPE_CHECKING:
    from xl_intervals.model.methods.forecast import ForecastMethod
    from xl_intervals.model.methods.forecast.accuracy import Accuracy
    from xl_intervals.model.methods.panel import Panel

_MOST_CHECKED = 24  # groups
_ROUNDING = 1e-9  # of y's range
_ALIKE = 0.95  # the correlation at which one driver repeats another
# A driver is linked to y if alone it explains this share, and this many times what a useless one does by luck.
_LINKED_SHARE, _BEYOND_LUCK = 0.1, 4


@dataclass(frozen=True, eq=False)
class Study:
    source: Source
    model: Model
    set_aside: "Study | None" = None  # the model as the user gave it, if a better one took its place

    @property
    def request(self) -> Request:
        return self.source.request

    @property
    def table(self) -> Table:
        return self.model.table

    @property
    def is_forecast(self) -> bool:
        return self.model.options.forecast

    @property
    def is_yes_no(self) -> bool:
        return self.model.options.yes_no

    @property
    def is_adaptive(self) -> bool:
        return self.model.options.adaptive

    @property
    def is_least_squares(self) -> bool:
        return self.model.options.method == "textbook"

    @cached_property
    def all_groups(self) -> list[Group]:
        """Data without groups are one group, which has no labels."""
        method, table = self.model.method, self.table
        if isinstance(method, GroupedMethod):
            return method.groups.all
        return [Group((), (), np.arange(len(table.y)), table, list(range(len(table.predictors))), {}, method)]

    @cached_property
    def models(self) -> dict[Group, Model]:
        """A model for each group that could be fitted."""
        options = replace(self.model.options, by=())
        return {group: Model(group.table, options, group.method) for group in self.all_groups if group.method}

    @property
    def drivers(self) -> list[int]:
        """The columns of x that are not groups. In a forecast, the timeline is first."""
        return self.all_groups[0].drivers

    @property
    def time_columns(self) -> list[int]:
        """The drivers that are a forecast's timeline: one, or a year and a part of it."""
        return self.drivers[: self.clock.width] if self.is_forecast else []

    @property
    def other_drivers(self) -> list[int]:
        return self.drivers[len(self.time_columns) :]

    def rows_by_group(self, x: Floats) -> dict[Group, Ints]:
        if not self.table.groups:
            return {self.all_groups[0]: np.arange(len(x))} if len(x) else {}
        known = {group.codes: group for group in self.all_groups}
        return {known[codes]: rows for codes, rows in rows_by_codes(x[:, self.table.groups]) if codes in known}

    @cached_property
    def largest(self) -> list[Group]:
        """The largest groups. They stand for all, since checking each would take long."""
        return sorted(self.models, key=lambda group: -np.abs(group.table.y).sum())[:_MOST_CHECKED]

    @cached_property
    def findings(self) -> dict[Group, list[Finding]]:
        """The checks of each of the largest groups, worst finding first."""
        return {group: diagnose_fit(self.models[group].method, self.request.level) for group in self.largest}

    @cached_property
    def symbol(self) -> str:
        return "%" if self.is_yes_no else symbol_of(self.source.extract.columns[self.request.y], self.table.y)

    @cached_property
    def x_symbols(self) -> list[str]:
        columns = (self.source.extract.columns[name] for name in self.source.names_of(self.table))
        return [symbol_of(column, values) for column, values in zip(columns, self.table.x.T, strict=True)]

    @cached_property
    def is_amount(self) -> bool:
        if self.is_yes_no:
            return False
        is_summed = self.table.per is not None or self.request.options.count
        if is_summed or is_amount(self.table.y_name, self.symbol, self.table.y, over_time=False):
            return True
        if not (self.is_forecast and is_amount(self.table.y_name, self.symbol, self.table.y, over_time=True)):
            return False
        # Only its values say so, and a running total has such values too.
        return bool(self.table.groups) or all(each.code != "running_total" for each in self.findings[self.largest[0]])

    @cached_property
    def forecasts(self) -> "dict[Group, ForecastMethod]":
        return {group: cast("ForecastMethod", model.method) for group, model in self.models.items()}

    @cached_property
    def timelines(self) -> dict[Group, Timeline]:
        return {group: forecast.timeline for group, forecast in self.forecasts.items()}

    @cached_property
    def backtests(self) -> "dict[Group, Accuracy]":
        """Of the groups that the checks backtest too, so that all sheets speak of the same ones."""
        live = [group for group in self.models if group not in self.ended]
        groups = self.panel.backtested(live) if self.panel else live
        return {group: self.forecasts[group].statistics(level=self.request.level) for group in groups}

    @cached_property
    def panel(self) -> "Panel | None":
        """The groups' series side by side, in a forecast by group."""
        return getattr(self.model.method, "panel", None)

    @property
    def clock(self) -> Timeline:
        """The timeline by which all groups' periods are counted."""
        return self.panel.clock if self.panel else self.timelines[self.all_groups[0]]

    @property
    def stopped(self) -> dict[Group, float]:
        """The groups whose data stopped well before the others', each with the time of its last row."""
        return self.panel.stopped if self.panel else {}

    @cached_property
    def ended(self) -> dict[Group, float]:
        """The same for all groups with no forecast of the coming periods: also those that keep other periods."""
        if not self.panel:
            return {}
        apart = {group: line for group, line in self.timelines.items() if not self.panel.series[group].is_in_step}
        return {group: float(line.times_of(line.periods[-1:])[0]) for group, line in apart.items()} | self.stopped

    @cached_property
    def failures(self) -> dict[tuple[str, ...], IntervalError]:
        """Why a group that is still going has no answer, by its labels. Any sum that it belongs to is incomplete."""
        unread = {group.labels: group.failure for group in self.source.unreadable}
        return unread | {g.labels: g.failure for g in self.all_groups if g.failure and g not in self.stopped}

    def history(self, group: Group) -> tuple[Floats, Floats]:
        """A group's periods in order, and its y in each."""
        if self.panel:
            return self.panel.series[group].periods, self.panel.series[group].y
        return self.clock.periods, self.forecasts[group].y

    @cached_property
    def first_period(self) -> float:
        return min(self.history(group)[0][0] for group in self.models)

    @property
    def last_period(self) -> float:
        return self.clock.periods[-1]

    def periods_at(self, x: Floats) -> Floats:
        return self.clock.periods_at(x[:, self.drivers])

    def times_at(self, x: Floats) -> Floats:
        return self.clock.times_at(x[:, self.drivers])

    @cached_property
    def rows(self) -> RowFits:
        fitted = np.concatenate([group.rows for group in self.models])
        return row_fits(self.model, self.request, fitted)

    def typical_x(self, method: Literal["lower", "linear"] = "lower") -> Floats:
        """Each number's median, by that method of numpy's, and each category's commonest label."""
        return typical_row(self.table.x, [predictor.levels for predictor in self.table.predictors], method)

    def typical_fit(self, column: int, value: float) -> float:
        """The fit with that value for one driver, and typical values for the others."""
        x = self.typical_x("linear")
        x[column] = value
        return float(self.model.ci(scenarios_at(x[None]), self.request.level).fit[0])

    def is_straight_in(self, column: int) -> bool:
        """Whether each unit of this driver adds the same amount."""
        if not self.is_least_squares or self.model.options.log_y:
            return False
        design = self.model.method.linearised().regression.design
        is_bent = column in design.logged or design.bends(column)
        return not is_bent and not any(column in each for each in design.interactions)

    @cached_property
    def leading_drivers(self) -> list[int]:
        """The drivers with a clear effect within the groups, strongest first. Empty for a lone driver."""
        shares = dict.fromkeys(self.drivers, 0.0)
        for group in self.largest if len(self.drivers) > 1 else ():
            with suppress(IntervalError):
                for driver in self.models[group].drivers(self.request.level):
                    if driver.p < 1 - self.request.level:
                        shares[group.drivers[driver.column]] += driver.share * len(group.rows)
        return sorted((column for column in shares if shares[column]), key=lambda column: -shares[column])

    @cached_property
    def idle_drivers(self) -> dict[str, bool]:
        """The drivers that were dropped or show no clear effect, each with whether it is linked to y by itself."""
        table, at_work = (self.set_aside or self).table, {driver.name for driver in self.clear_effects}
        return {
            predictor.name: explained_alone(table.only([column])) >= max(_LINKED_SHARE, _BEYOND_LUCK / len(table.y))
            for column, predictor in enumerate(table.predictors)
            if predictor.name not in at_work and predictor.name != self.exposure
        }

    @cached_property
    def twins(self) -> dict[str, str]:
        """For an idle driver that all but repeats one with a clear effect, that one's name."""
        names, matrix = correlations((self.set_aside or self).table)
        clear = [driver.name for driver in self.clear_effects]
        pairs = ((names[one + 1], names[other + 1]) for one, other in np.argwhere(np.abs(matrix[1:, 1:]) > _ALIKE))
        return {name: twin for name, twin in pairs if name in self.idle_drivers and twin in clear}

    @cached_property
    def overlapping(self) -> list[str]:
        """The leading driver and those that all but repeat it, where each has a clear effect. Empty if none does."""
        names, matrix = correlations(self.table)
        clear = [driver.name for driver in self.clear_effects]
        if not clear or clear[0] not in names[1:]:
            return []
        likeness = dict(zip(names[1:], np.abs(matrix[names.index(clear[0], 1), 1:]), strict=True))
        alike = [name for name in clear if likeness.get(name, 0) > _ALIKE]
        return alike if len(alike) > 1 else []

    @property
    def exposure(self) -> str | None:
        """The name of the column that a count is in proportion to."""
        wanted = self.model.options.exposure
        return self.table.predictors[find_predictor(self.table, wanted, "exposure")].name if wanted else None

    @cached_property
    def effects(self) -> list[Driver]:
        """Each driver's share and effect, largest first. Empty where the drivers cannot be ranked."""
        if not self.is_forecast and not self.table.groups:
            with suppress(IntervalError):
                return [in_label_order(driver, self.table) for driver in self.model.drivers(self.request.level)]
        return []

    @cached_property
    def clear_effects(self) -> list[Driver]:
        """A perfect fit has no p and counts as clear. A driver that only repeats others has no effect of its own."""
        rounding = _ROUNDING * np.ptp(self.table.y)
        return [each for each in self.effects if not each.p >= 1 - self.request.level and self._size(each) > rounding]

    def _size(self, driver: Driver) -> float:
        """An effect that is nil between its two ends may be large between them, and then has a wide range."""
        return float(np.fmax(abs(driver.effect), driver.upper - driver.lower))

    @property
    def share_explained(self) -> float | None:
        """The share of the variation in y that the drivers account for, where the method gives it that meaning."""
        has_share = self.effects and (self.is_least_squares or self.is_adaptive)
        return sum(driver.share for driver in self.effects) if has_share else None
