"""Least squares for the fit, with new values that follow the data's own curve, spread and skew."""

from functools import cached_property

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution
from xl_intervals.core.methods.adaptive import Adaptive
from xl_intervals.core.regression import Regression
from xl_intervals.model.methods.base import Method, Weights, pick
from xl_intervals.model.methods.textbook import TextbookMethod

MOST_ROWS = 100_000  # to learn from: more would change little, and take a gigabyte for each million
_RARE = 1 / 200  # the leverage of a label with that many rows
_BLOCK_ROWS = 10_000


class AdaptiveMethod(TextbookMethod):
    title = 'a model with "adaptive"'
    robust = True
    inverse, tolerance = Method.inverse, Method.tolerance  # these rest on normal errors of one size

    @cached_property
    def _adaptive(self) -> Adaptive:
        regression = self.regression
        if len(regression.y) > MOST_ROWS:
            regression = regression.refit(_sample(regression))
        return Adaptive(regression, self.options.scale, tables=self.groups_fitted)

    def new_values(self, x: Floats, weights: Weights) -> Distribution:
        return self._adaptive.new_values(x, weights)

    def total(self, x: Floats, weights: Weights) -> Distribution:
        return self._adaptive.total(x, weights)

    def fits(self, x: Floats) -> Distribution:
        return Adaptive(self.regression, self.options.scale).fits(x)  # least squares, which needs no sample

    def means(self, x: Floats, weights: Weights) -> Distribution:
        return self._adaptive.means(x, weights)

    def total_of_means(self, x: Floats, weights: Weights) -> Distribution:
        return self._adaptive.total_of_means(x, weights)

    def unusual(self, coverage: Coverage) -> Band:
        if len(self.table.y) <= MOST_ROWS:
            return self._adaptive.unusual(coverage)
        return self.remember("rows as new", coverage, lambda: self._rows_as_new(coverage))

    def _rows_as_new(self, coverage: Coverage) -> Band:
        """Among so many rows, none sways its own range."""
        x, weights = self.table.x, 1.0 if self.table.weights is None else self.table.weights
        each, bounds = Coverage(1 - coverage.tail(len(x)), one_sided=True), np.empty((3, len(x)))
        for rows in np.array_split(np.arange(len(x)), len(x) // _BLOCK_ROWS):
            band = self.new_values(x[rows], pick(weights, rows)).band(each)
            bounds[:, rows] = band.fit, band.lower, band.upper
        return Band(*bounds)


def _sample(regression: Regression) -> Mask:
    """Rows spread evenly along y, whatever their order, and all that few others are like, such as a rare label's."""
    is_kept = regression.leverage > _RARE
    is_kept[np.argsort(regression.y)[np.linspace(0, len(is_kept) - 1, MOST_ROWS).astype(np.intp)]] = True
    return is_kept


METHOD = AdaptiveMethod
