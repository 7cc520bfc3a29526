"""Another method, fitted to each group on its own. Scenarios go to their groups, and sums are taken across them."""

from collections.abc import Callable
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
from xl_intervals.model.methods.base import Labelled, Method, Share, Weights, pick
from xl_intervals.model.methods.groups import Group, Groups

Ask = Callable[[Method, Floats, Weights], Distribution]


class GroupedMethod(Method):
    title, checked_by = 'a model with "by"', "groups"

    def __init__(self, table: Table, options: Options, fit: Callable[[Table, Options], Method]) -> None:
        super().__init__(table, options)
        self.groups = Groups(table, options, fit)
        for group, method in self.fitted.items():
            self.positive |= {group.drivers[column]: option for column, option in method.positive.items()}
        usual = {method.usual_weight for method in self.fitted.values()}
        self.usual_weight = usual.pop() if len(usual) == 1 else None

    @property
    def fitted(self) -> dict[Group, Method]:
        return self.groups.fitted

    def new_values(self, x: Floats, weights: Weights) -> Distribution:
        parts = []
        for rows, groups in self.groups.asked_by(x):
            rows = self._answerable(groups, x, rows)
            if len(rows):
                shares = [self._share(group, x, weights, rows, _new_values) for group in groups]
                parts.append((rows, shares[0].method.added(shares)))
        return Gathered(len(x), parts)

    def fits(self, x: Floats) -> Distribution:
        return self._averages(x, 1.0, lambda method, x, _: method.fits(x))

    def means(self, x: Floats, weights: Weights) -> Distribution:
        return self._averages(x, weights, _means)

    def tolerance(self, x: Floats, weights: Weights, share: float, coverage: Coverage) -> Band:
        bands = []
        for rows, groups in self.groups.asked_by(x):
            if len(groups) > 1:
                raise IntervalError('The option "tolerance" does not apply to a sum of groups. Name one group, not *.')
            if len(rows := self._answerable(groups, x, rows)):
                method, own = self.fitted[groups[0]], groups[0].own_x(x[rows])
                bands.append((rows, method.tolerance(own, pick(weights, rows), share, self._for_one_group(coverage))))
        return Band.gathered(len(x), bands)

    def total(self, x: Floats, weights: Weights) -> Distribution:
        shares = self._totals(x, weights, lambda method, x, weights: method.total(x, weights))
        return shares[0].method.added(shares) if shares else no_answer(1)

    def total_of_means(self, x: Floats, weights: Weights) -> Distribution:
        shares = self._totals(x, weights, lambda method, x, weights: method.total_of_means(x, weights))
        return independent_sum([share.distribution for share in shares]) if shares else no_answer(1)

    def unusual(self, coverage: Coverage) -> Band:
        bands = []
        for group, method in self.fitted.items():
            with suppress(IntervalError):  # a group that is too small to judge has no answer
                bands.append((group.rows, method.unusual(self._for_one_group(coverage))))
        return Band.gathered(len(self.table.y), bands)

    def later_rows(self, x: Floats, weights: Weights, coverage: Coverage) -> Band:
        bands = []
        for rows, groups in self.groups.asked_by(x):
            if len(rows := self._answerable(groups, x, rows)):
                own = groups[0].own_x(x[rows])
                bands.append((rows, self.fitted[groups[0]].later_rows(own, pick(weights, rows), coverage)))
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

    def _averages(self, x: Floats, weights: Weights, ask: Ask) -> Distribution:
        parts = []
        for rows, groups in self.groups.asked_by(x):
            if len(rows := self._answerable(groups, x, rows)):
                asked = (
                    ask if len(groups) == 1 else _means
                )  # a sum is of means, also where each group's fit is a median
                shares = [self._share(group, x, weights, rows, asked) for group in groups]
                parts.append((rows, independent_sum([share.distribution for share in shares])))
        return Gathered(len(x), parts)

    def _answerable(self, groups: list[Group], x: Floats, rows: Ints) -> Ints:
        """A sum has no answer unless every one of its groups has."""
        if not groups or any(group.failure for group in groups):
            return rows[:0]
        for group in groups:
            if group.own_codes:
                rows = rows[~np.isnan(group.own_x(x[rows])).any(axis=1)]
        return rows

    def _share(self, group: Group, x: Floats, weights: Weights, rows: Ints, ask: Ask) -> Share:
        method, own = self.fitted[group], group.own_x(x[rows])
        return Share(method, own, ask(method, own, pick(weights, rows)))

    def _totals(self, x: Floats, weights: Weights, ask: Ask) -> list[Share]:
        """Each group's part of a total; none if any scenario has no answer."""
        if any(len(self._answerable(groups, x, rows)) < len(rows) for rows, groups in self.groups.asked_by(x)):
            return []
        return [self._share(group, x, weights, rows, ask) for group, rows in self.groups.rows_of_each(x).items()]

    def _for_one_group(self, coverage: Coverage) -> Coverage:
        return coverage._replace(level=1 - (1 - coverage.level) / len(self.fitted)) if coverage.joint else coverage


class GroupStatistics(dict[str, Labelled]):
    """Each group's statistics, by its name."""

    def labelled(self) -> dict[str, float]:
        return {f"{name}: {label}": value for name, own in self.items() for label, value in own.labelled().items()}


def _new_values(method: Method, x: Floats, weights: Weights) -> Distribution:
    return method.new_values(x, weights)


def _means(method: Method, x: Floats, weights: Weights) -> Distribution:
    return method.means(x, weights)
