"""The figures that a report leads with: a total over scenarios or periods, for all groups and for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import TYPE_CHECKING, cast

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution, Gathered, Student
from xl_intervals.model.methods.groups import Group
from xl_intervals.study.cases import Cases
from xl_intervals.study.fitting import Study
from xl_intervals.study.future import year_before
from xl_intervals.study.spans import Span

if TYPE_CHECKING:
    from xl_intervals.model.methods.rollup import GroupedForecast

# The columns of a table of results.
FIT, LOWER, UPPER, EARLIER, TARGET, CHANCE = range(6)


@dataclass(frozen=True, eq=False)
class Figure:
    """The answer for one group, a subtotal or the grand total, over a span. NaN marks what is unknown."""

    span: Span
    labels: tuple[str, ...]  # empty for the grand total; only the first label for a subtotal
    groups: Sequence[Group]
    symbol: str  # that of y, except that a sum of yes or no is a count and no percentage
    to_come: Distribution  # of the part that is not known yet
    fit: float
    lower: float
    upper: float
    so_far: float = 0.0  # the actual values of the year so far
    last_year: float = nan
    is_incomplete: bool = False  # a group that belongs to this sum has no answer
    target: float = nan
    chance: float = nan

    @property
    def rows(self) -> Ints:
        """The cases that it is about."""
        return self.span.rows_of(self.groups)

    @property
    def margin(self) -> float:
        return (self.upper - self.lower) / 2

    @property
    def growth(self) -> float:
        return self.fit / self.last_year - 1 if self.last_year > 0 else nan

    @property
    def results(self) -> Floats:
        return np.array([self.fit, self.lower, self.upper, self.last_year, self.target, self.chance])

    def with_target(self, target: float) -> "Figure":
        if np.isnan(target):
            return self
        return replace(self, target=target, chance=float(self.to_come.above(np.array([target - self.so_far]))[0]))


def added_up(results: Floats) -> Floats:
    """The sum of rows of results. Bounds and chances cannot be added, and are NaN."""
    sums = results.sum(axis=0)
    sums[[LOWER, UPPER, CHANCE]] = nan
    return sums


def roll_ups(groups: Sequence[Group], adds_up: bool) -> Iterator[tuple[tuple[str, ...], list[Group]]]:
    """The grand total, then each first-level subtotal, then each group."""
    depth = len(groups[0].labels)
    if adds_up and depth:
        yield (), list(groups)
    if adds_up and depth > 1:
        firsts: dict[str, list[Group]] = {}
        for group in groups:
            firsts.setdefault(group.labels[0], []).append(group)
        yield from (((first,), members) for first, members in firsts.items())
    yield from ((group.labels, [group]) for group in groups)


def figures_for(study: Study, cases: Cases, span: Span, coverage: Coverage) -> Iterator[Figure]:
    """In the order of `roll_ups`. Sums are of means, so that each is the sum of its parts."""
    so_far, last_year = _actuals(study, cases, span)
    for labels, groups in roll_ups(list(span.rows), span.adds_up):
        rows = span.rows_of(groups)
        distribution: Distribution = Student(np.zeros(1), np.zeros(1), np.inf)  # for a group that has stopped
        if len(rows):  # only as a total does a forecast count a period that has its actual value already
            as_total = len(rows) > 1 or span.is_sum or (study.is_forecast and span.adds_up)
            distribution = distribution_of(study, cases, rows, total=as_total)
        if study.is_yes_no and len(rows) == 1:
            band = study.model.ci(cases.take(rows).scenarios, coverage.level, one_sided=coverage.one_sided)
        else:
            band = distribution.band(coverage, mean=span.has_total)
        done = sum(so_far.get(group, 0.0) for group in groups)
        fit, lower, upper = (float(values[0]) + done for values in (band.fit, band.lower, band.upper))
        before = sum(last_year.get(group, nan) for group in groups)
        is_incomplete = any(failed[: len(labels)] == labels for failed in study.failures)
        symbol = "" if study.is_yes_no and (span.is_sum or len(groups) > 1) else study.symbol
        yield Figure(span, labels, groups, symbol, distribution, fit, lower, upper, done, before, is_incomplete)


def by_size(figures: list[Figure]) -> list[Figure]:
    """Largest first, each subtotal above its own groups."""
    size = {figure.labels: np.nan_to_num(figure.fit, nan=-np.inf) for figure in figures}

    def place(figure: Figure) -> list[tuple[float, str]]:
        parents = (figure.labels[:depth] for depth in range(1, len(figure.labels) + 1))
        return [(-size[labels], labels[-1]) for labels in parents if labels in size]

    return sorted(figures, key=place)


def distribution_of(study: Study, cases: Cases, rows: Ints, total: bool = False) -> Distribution:
    own = cases.take(rows)
    return study.model.distribution(own.scenarios, new_weights=weights_of(study, own), total=total)


def weights_of(study: Study, cases: Cases) -> Floats | None:
    """Examples and chart lines have no weight of their own, and take the typical one."""
    weights = study.table.weights
    if weights is None or study.is_forecast:
        return None
    typical = np.quantile(weights, 0.5, method="lower")  # one of them, since trials must be whole
    return np.where(np.isnan(cases.weights), typical, cases.weights)


def across_groups(study: Study, cases: Cases, rows: Sequence[Ints]) -> Distribution:
    """The sum of the groups' first scenarios, that of their second ones, and so on. `rows` has each group's."""
    if len(rows) == 1:
        return distribution_of(study, cases, rows[0])
    if study.panel:
        places = np.tile(np.arange(len(rows[0])), len(rows))
        return cast("GroupedForecast", study.model.method).sums(cases.x[np.concatenate(rows)], places)
    totals = [
        (np.array([at]), distribution_of(study, cases, own, total=True)) for at, own in enumerate(np.array(rows).T)
    ]
    return Gathered(len(totals), totals)


def _actuals(study: Study, cases: Cases, span: Span) -> tuple[dict[Group, float], dict[Group, float]]:
    """For each group: the year so far, and the same span a year before."""
    if not study.is_forecast:
        return {}, {}
    if (year := span.year) is None:
        periods, first_rows = study.periods_at(cases.x), next(iter(span.rows.values()))
        asked = {group: periods[rows if len(rows) else first_rows] for group, rows in span.rows.items()}
        return {}, {group: float(year_before(study, group, own).sum()) for group, own in asked.items()}

    def total(group: Group, start: float, stop: float) -> float:
        periods, y = study.history(group)
        return float(y[(periods >= start) & (periods < stop)].sum())

    has_last_year = min(study.history(group)[0][0] for group in span.rows) <= year.previous_first
    so_far = {group: total(group, year.first, study.last_period + 1) for group in span.rows}
    return so_far, {group: total(group, year.previous_first, year.first) for group in span.rows if has_last_year}
