"""The normal-theory distributions, whose intervals are those of R's predict.lm."""

from functools import partial

import numpy as np

from xl_intervals.core.arrays import Floats, blocks, norm
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution, FromLogs, Student
from xl_intervals.core.leave_one_out import leave_one_out
from xl_intervals.core.methods.lognormal_total import LognormalMeans, LognormalTotal
from xl_intervals.core.regression import Regression
from xl_intervals.core.scale import PLAIN, Scale
from xl_intervals.core.tolerance import tolerance_factors


class Textbook:
    """`scale` is the one that y was fitted on. `robust` takes the fit's own uncertainty from HC3."""

    def __init__(self, regression: Regression, scale: Scale = PLAIN, robust: bool = False) -> None:
        self._regression, self._scale, self._robust = regression, scale, robust
        self._on_logs = scale is not PLAIN
        self._fit_and_leverage = partial(_with_robust_leverage, regression) if robust else regression.solution.at

    def fits(self, x: Floats) -> Distribution:
        """Where the fit itself lies: the CI."""
        regression = self._regression
        fit, h = self._fit_and_leverage(x)
        fits = Student(fit, np.sqrt(h), regression.df, regression.sigma, regression.rank)
        return FromLogs(fits) if self._on_logs else fits

    def means(self, x: Floats, weights: Floats | float) -> Distribution:
        """Where the mean of y lies. On logs that is above the fit, by a share of the scatter."""
        regression = self._regression
        if not (self._on_logs and regression.sigma):
            return self.fits(x)
        return LognormalMeans(*self._fit_and_leverage(x), 1 / weights, regression.sigma, regression.df)

    def new_values(self, x: Floats, weights: Floats | float) -> Distribution:
        """The PI differs from the CI by the one term for a new value's own scatter."""
        regression = self._regression
        fit, h = self._fit_and_leverage(x)
        values = Student(fit, np.sqrt(h + 1 / weights), regression.df, regression.sigma)
        return FromLogs(values, np.square(regression.sigma) / weights / 2) if self._on_logs else values

    def total(self, x: Floats, weights: Floats | float, of_mean: bool = False) -> Distribution:
        """The sum of new values, or with `of_mean` its expected value. On logs both depend on the weights."""
        regression = self._regression
        fit, variances = regression.solution.at(x)[0], np.broadcast_to(1 / weights, len(x))
        if self._on_logs:
            return LognormalTotal(
                fit, variances, regression.sigma, regression.df, lambda shares: self._spread_of_sum(x, shares), of_mean
            )
        variance = self._spread_of_sum(x, np.ones(len(x))) ** 2 + (0.0 if of_mean else variances.sum())
        return Student(fit.sum(keepdims=True), np.sqrt([variance]), regression.df, regression.sigma)

    def tolerance(self, x: Floats, weights: Floats | float, share: float, coverage: Coverage) -> Band:
        """Bounds on this share of all values at each x."""
        regression, (fit, h) = self._regression, self._fit_and_leverage(x)
        count = max(1, int(np.count_nonzero(fit == fit))) if coverage.joint else 1
        level = 1 - (1 - coverage.level) / count
        factors = tolerance_factors(h * weights, regression.df, share, level, coverage.one_sided)
        band = Band.around(fit, factors * regression.sigma / np.sqrt(weights))
        return Band(*map(self._scale.back, (band.fit, band.lower, band.upper))) if self._on_logs else band

    def left_out(self) -> Distribution:
        """Each data row as a new value, by a fit without it."""
        regression = self._regression
        values = Student(*leave_one_out(regression), regression.df - 1)
        return FromLogs(values) if self._on_logs else values

    def _spread_of_sum(self, x: Floats, shares: Floats) -> float:
        """The error, in units of sigma, of the fits summed in these shares: all rest on the same coefficients."""
        regression = self._regression
        first, *rest = (
            shares[rows].dot(regression.solution.coordinates(x[rows])) for rows in blocks(len(x), regression.rank)
        )
        summed = sum(rest, first)
        return np.float64(norm(summed @ regression.hc3 if self._robust else summed))


def _with_robust_leverage(regression: Regression, x: Floats) -> tuple[Floats, Floats]:
    """As `Solution.at`, but with the h that gives HC3's standard error."""
    fit, h = regression.solution.at(x)
    for rows in blocks(len(x), regression.rank):
        h[rows] = np.square(regression.solution.coordinates(x[rows]) @ regression.hc3).sum(axis=1)
    return fit, h
