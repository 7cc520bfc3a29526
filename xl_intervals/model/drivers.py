"""Which drivers matter: each one's share of R², its test, its overlap with the others and its effect."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import comb, hypot, inf, nan
from typing import Literal, cast

import numpy as np

from xl_intervals.core.arrays import Floats, blocks, middle_of, norm
from xl_intervals.core.coverage import Coverage, multiplier
from xl_intervals.core.drivers.dropping import f_ratio, inflation
from xl_intervals.core.drivers.shares import ALWAYS_EXACT, shares
from xl_intervals.core.drivers.space import TermSpace, basis_of, in_small_units, term_space
from xl_intervals.core.methods.outcomes.links import LogOdds
from xl_intervals.core.regression import Regression
from xl_intervals.core.special import fdtrc
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.model.methods.base import Linearised, Method
from xl_intervals.model.methods.grouped import GroupedMethod
from xl_intervals.model.methods.groups import Group
from xl_intervals.model.search import with_best_terms

MAX_DRIVERS = 50
_MOST_SEARCHES = 20  # groups that each find their own terms under `adaptive`
_MANY_DF = 10**9  # stands for a known sigma, where F and t become chi-squared and the normal


@dataclass(frozen=True)
class Driver:
    """`effect` is the change in y as the driver goes from `start` to `end`, which are values of x's `column`.

    NaN marks what the data cannot tell, such as the test of a driver that only repeats others.
    """

    name: str
    share: float
    f: float
    p: float
    vif: float
    effect: float
    lower: float
    upper: float
    column: int
    start: float
    end: float


def drivers_of(method: Method, coverage: Coverage) -> list[Driver]:
    """Largest share first, within each group if there are groups."""
    if not isinstance(method, GroupedMethod):
        return _ranked(_with_terms(method), coverage)
    is_searched_once = len(method.fitted) > _MOST_SEARCHES
    return [
        _in_group(driver, group)
        for group, own in cast(GroupedMethod, _with_terms(method) if is_searched_once else method).fitted.items()
        if own.table.y.min() < own.table.y.max()
        for driver in _ranked(own if is_searched_once else _with_terms(own), coverage)
    ]


def _with_terms(method: Method) -> Method:
    return with_best_terms(method) if method.options.adaptive else method


def _ranked(method: Method, coverage: Coverage) -> list[Driver]:
    count = len(method.table.predictors)
    if count > MAX_DRIVERS:
        raise IntervalError(
            f"There are {count:,} drivers, past the limit of {MAX_DRIVERS} for ranking them. Choose fewer columns.", NUM
        )
    fit = method.linearised()
    regression, df = fit.regression, int(min(fit.df, _MANY_DF))
    whole = _length_of_y(regression)
    if not whole:
        raise IntervalError(
            f"{method.table.y_name} is the same in every row, so no driver explains it. Choose ys that vary.", NUM
        )
    space, (low, middle, high) = _space_of(regression), np.quantile(regression.x, [0.1, 0.5, 0.9], axis=0)
    typical = _with_commonest_labels(middle, regression.x, regression.design.levels)
    columns, found = fit.columns or range(count), []
    parts = _shares(fit.for_shares, _space_of(fit.for_shares)) if fit.for_shares else _shares(regression, space)
    if fit.explained and parts.sum() > 0:
        parts = parts * fit.explained() / parts.sum()
    for column, share in enumerate(parts.tolist()):
        ratio, terms = f_ratio(space, column, regression.hc3 if fit.robust else None)
        f = ratio * (whole / fit.sigma) ** 2 if fit.sigma else nan
        vif = inflation(space, column)
        ends = _ends(regression, typical, column, low[column], high[column])
        # A category's ends were picked for being furthest apart, so its bounds must hold for every pair of labels.
        labels = max(2, regression.design.levels[column])
        promise = coverage._replace(joint=labels > 2)
        effect, error = _effect(fit, ends)
        margin = error * multiplier(promise, df, comb(labels, 2), labels - 1)
        test = f, float(fdtrc(terms, df, f)), vif if vif < inf else nan
        most = 1.0 if isinstance(fit.scale, LogOdds) else inf  # that a chance can change by
        bounds = max(effect - margin, -most), min(effect + margin, most)
        name = method.table.predictors[columns[column]].name
        found.append(Driver(name, max(share, 0.0), *test, effect, *bounds, columns[column], *ends[:, column].tolist()))
    return sorted(found, key=lambda driver: -round(driver.share, 12))


def _in_group(driver: Driver, group: Group) -> Driver:
    """In the whole table's columns and codes."""
    start, end = driver.start, driver.end
    if (codes := group.own_codes.get(driver.column)) is not None:
        start, end = (float((codes == own).argmax()) for own in (start, end))
    return replace(
        driver, name=f"{group.name}: {driver.name}", column=group.drivers[driver.column], start=start, end=end
    )


def _shares(regression: Regression, space: TermSpace) -> Floats:
    """The fit can call on more digits than these have. Where it needed them, terms are lost here."""
    parts = shares(space, regression.x.shape[1])
    dimensions = basis_of(space.columns_of(list(space.blocks))).shape[1] + regression.design.intercept
    lost = abs(parts.sum() - (regression.solution.explained_norm / _length_of_y(regression)) ** 2)
    if dimensions != regression.rank or lost > (1e-7 if len(parts) <= ALWAYS_EXACT else 1e-4):
        raise IntervalError(
            "The terms are too nearly alike to tell the drivers apart. "
            "Look for an extreme value in a driver, lower the degree, or keep the intercept.",
            NUM,
        )
    return parts


def _length_of_y(regression: Regression) -> float:
    return hypot(regression.solution.explained_norm, regression.solution.residual_norm)


def _space_of(regression: Regression) -> TermSpace:
    """With y of length 1."""
    design, x, whole = regression.design, regression.x, _length_of_y(regression)
    weights = np.ones(len(x)) if regression.weights is None else regression.weights
    small, centre = in_small_units(design, x)
    y = (regression.y - (middle_of(regression.y) if design.intercept else 0.0)) / whole
    coordinates = np.zeros((design.size + 1, regression.rank))
    for rows in blocks(len(x), design.size):
        columns = design.columns(small[rows], centre, spare=1)
        columns[-1] = y[rows]
        coordinates += columns @ (regression.solution.coordinates(x[rows]) * weights[rows, None])
    owners = [frozenset(term.predictors) for term in design.terms for _ in range(term.span.start, term.span.stop)]
    return term_space(coordinates[:-1].T, owners, coordinates[-1])


def typical_row(x: Floats, levels: Iterable[object], method: Literal["lower", "linear"] = "lower") -> Floats:
    """Each number's median, by that method of numpy's, and the commonest label of each column that has `levels`."""
    return _with_commonest_labels(np.quantile(x, 0.5, axis=0, method=method), x, levels)


def _with_commonest_labels(row: Floats, x: Floats, levels: Iterable[object]) -> Floats:
    for column, labels in enumerate(levels):
        if labels:
            row[column] = np.bincount(x[:, column].astype(np.intp)).argmax()
    return row


def _ends(regression: Regression, typical: Floats, column: int, start: float, end: float) -> Floats:
    """Two typical rows, with the driver at its 10th and 90th percentile, or at its lowest and highest label."""
    values = regression.x[:, column]
    labels = regression.design.levels[column]
    rows = np.tile(typical, (labels or 2, 1))
    if not labels:
        is_flag = ((values == values.min()) | (values == values.max())).all()
        rows[:, column] = (values.min(), values.max()) if is_flag or start == end else (start, end)
        return rows
    rows[:, column] = np.arange(labels)
    fits = regression.solution.at(rows)[0]
    if np.count_nonzero(~np.isnan(fits)) < 2:
        return rows[[0, -1]]
    return rows[[np.nanargmin(fits), np.nanargmax(fits)]]


def _effect(fit: Linearised, ends: Floats) -> tuple[float, float]:
    """The change between two rows in y's own units, and its standard error by the delta method."""
    regression = fit.regression
    fits = regression.solution.at(ends)[0]
    if np.isnan(fits).any():
        return nan, nan
    start, end = regression.solution.coordinates(ends) * fit.scale.slope(fits)[:, None]
    spread = norm((end - start) @ regression.hc3 if fit.robust else end - start)
    return float(np.diff(fit.scale.back(fits))[0]), fit.sigma * spread
