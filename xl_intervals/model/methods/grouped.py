"""Another method, fitted to each group on its own. Scenarios go to their groups, and sums are taken across them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution, Gathered, no_answer
from xl_intervals.core.summary import Coefficients
from xl_intervals.core.sums import independent_sum
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.inputs.table import Table
from xl_intervals.model.methods.base import Labelled, Method, Weights, pick
from xl_intervals.model.methods.groups import Group, Groups


class GroupedMethod(Method):
    title, checked_by = 'a model with "by"', "groups"

    def __init__(self, table: Table, options: Options, fit: Callable[[Table, Options], Method]) -> None:
        super().__init__(table, options)
        self.groups = Groups(table, options, fit)
        for group, method in self.fitted.items():
            method.groups_fitted = len(self.fitted)
            self.positive |= {group.drivers[column]: option for column, option in method.positive.items()}
        usual = {method.usual_weight for method in self.fitted.values()}
        self.usual_weight = usual.pop() if len(usual) == 1 else None

    @property
    def fitted(self) -> dict[Group, Method]:
        return self.groups.fitted

    def new_values(self, x: Floats, weights: Weights) -> Distribution:
        parts = []
        for rows, groups in self._answered(x):
            each = [group.fit.new_values(group.own_x(x[rows]), pick(weights, rows)) for group in groups]
            parts.append((rows, groups[0].fit.added(each)))
        return Gathered(len(x), parts)

    def fits(self, x: Floats) -> Distribution:
        return self.means(x, 1.0, alone_as_fit=True)

    def means(self, x: Floats, weights: Weights, alone_as_fit: bool = False) -> Distribution:
        """A sum is of means, also where each group's fit is a median."""
        parts = []
        for rows, groups in self._answered(x):
            if alone_as_fit and len(groups) == 1:
                each = [groups[0].fit.fits(groups[0].own_x(x[rows]))]
            else:
                each = [group.fit.means(group.own_x(x[rows]), pick(weights, rows)) for group in groups]
            parts.append((rows, independent_sum(each)))
        return Gathered(len(x), parts)

    def tolerance(self, x: Floats, weights: Weights, share: float, coverage: Coverage) -> Band:
        if any(len(groups) > 1 for _, groups in self.groups.asked_by(x)):
            raise IntervalError('The option "tolerance" does not apply to a sum of groups. Name one group, not *.')
        coverage = self._for_one_group(coverage)
        bands = [
            (rows, group.fit.tolerance(group.own_x(x[rows]), pick(weights, rows), share, coverage))
            for rows, (group,) in self._answered(x)
        ]
        return Band.gathered(len(x), bands)

    def total(self, x: Floats, weights: Weights) -> Distribution:
        asked = self._in_total(x).items()
        each = [group.fit.total(group.own_x(x[rows]), pick(weights, rows)) for group, rows in asked]
        return next(iter(self.fitted.values())).added(each) if each else no_answer(1)

    def total_of_means(self, x: Floats, weights: Weights) -> Distribution:
        asked = self._in_total(x).items()
        each = [group.fit.total_of_means(group.own_x(x[rows]), pick(weights, rows)) for group, rows in asked]
        return independent_sum(each) if each else no_answer(1)

    def unusual(self, coverage: Coverage) -> Band:
        bands = []
        for group, method in self.fitted.items():
            with suppress(IntervalError):  # a group that is too small to judge has no answer
                bands.append((group.rows, method.unusual(self._for_one_group(coverage))))
        return Band.gathered(len(self.table.y), bands)

    def later_rows(self, x: Floats, weights: Weights, coverage: Coverage) -> Band:
        bands = [
            (rows, groups[0].fit.later_rows(groups[0].own_x(x[rows]), pick(weights, rows), coverage))
            for rows, groups in self._answered(x)
        ]
        return Band.gathered(len(x), bands)

    def coefficients(self, coverage: Coverage) -> Coefficients:
        """The groups' tables one below the other."""
        tables = {group: method.coefficients(self._for_one_group(coverage)) for group, method in self.fitted.items()}
        first, groups = next(iter(tables.values())), self.groups.all
        stacked: dict[str, Any] = {
            field.name: np.concatenate([getattr(tables.get(group), field.name, [np.nan]) for group in groups])
            for field in fields(first)
            if isinstance(getattr(first, field.name), np.ndarray)
        }
        terms = [f"{g.name}: {term}" for g in groups for term in (tables[g].terms if g in tables else ["not fitted"])]
        return replace(first, terms=terms, **stacked)

    def statistics(self) -> Labelled:
        return GroupStatistics({group.name: method.statistics() for group, method in self.fitted.items()})

    def own_scenarios(self, rows: Scenarios) -> Scenarios:
        blank = np.zeros(len(rows.x), bool) if rows.blank is None else rows.blank.copy()
        for group, own in self.groups.rows_of_each(rows.x).items():
            if group.method:
                unasked = group.method.own_scenarios(group.own_scenarios(rows, own)).blank
                blank[own] |= False if unasked is None else unasked
        return replace(rows, x=np.where(blank[:, None], np.nan, rows.x), blank=blank)

    def _answered(self, x: Floats) -> Iterator[tuple[Ints, list[Group]]]:
        """The rows of x that have an answer, with their groups. A sum has none unless every one of its groups has."""
        for rows, groups in self.groups.asked_by(x):
            for group in groups:
                if group.own_codes:
                    rows = rows[~np.isnan(group.own_x(x[rows])).any(axis=1)]
            if len(rows) and groups and all(group.method for group in groups):
                yield rows, groups

    def _in_total(self, x: Floats) -> dict[Group, Ints]:
        """Each group's rows of x; none if any scenario has no answer."""
        is_answered = sum(len(rows) for rows, _ in self._answered(x)) == len(x)
        return self.groups.rows_of_each(x) if is_answered else {}

    def _for_one_group(self, coverage: Coverage) -> Coverage:
        return coverage._replace(level=1 - (1 - coverage.level) / len(self.fitted)) if coverage.joint else coverage


class GroupStatistics(dict[str, Labelled]):
    """Each group's statistics, by its name."""

    def labelled(self) -> dict[str, float]:
        return {f"{name}: {label}": value for name, own in self.items() for label, value in own.labelled().items()}
