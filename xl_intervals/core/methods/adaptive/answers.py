"""New values, means, totals and left-out rows, asked for as in core.methods.textbook."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution
from xl_intervals.core.methods.adaptive.blend import Blend
from xl_intervals.core.methods.adaptive.means import Means
from xl_intervals.core.methods.adaptive.settings import SETTINGS, AdaptiveSettings
from xl_intervals.core.methods.adaptive.total import total
from xl_intervals.core.methods.textbook import Textbook
from xl_intervals.core.not_negative import NotNegative
from xl_intervals.core.regression import Regression
from xl_intervals.core.scale import PLAIN, Scale
from xl_intervals.core.tabulated import Quantiles, Tabulated

LEAST_DF = 5  # fewer spare rows than this show no shape, and get the textbook's answers
MOST_FITS = 100  # that one call may spend on leaving rows out
_MOST_REFITS, _FOLDS, _MOST_FOLDED = 30, 10, 400


class Adaptive:
    """`scale` is the one that y was fitted on. The fit is the median, and a total's is its mean.

    `tables` is how many like this one must be answered in the same call, which leaves each less time for refits.
    """

    def __init__(
        self, regression: Regression, scale: Scale = PLAIN, settings: AdaptiveSettings = SETTINGS, tables: int = 1
    ) -> None:
        self._regression, self._scale, self._settings = regression, scale, settings
        fits = fits_to_judge(len(regression.y))
        self._folds = fits if fits * tables <= MOST_FITS else 1
        self._textbook = Textbook(regression, scale)
        self._robust = Textbook(regression, scale, robust=True)
        self._adapts = regression.sigma > 0 and regression.rank > 0 and regression.df >= LEAST_DF
        y = regression.y
        # One zero may be chance. Two, with nothing below them, show where y stops.
        self._stops_at_zero = bool(scale is PLAIN and y.min() == 0 and np.count_nonzero(y == 0) > 1)

    @cached_property
    def _blend(self) -> Blend:
        return Blend(self._regression, self._scale is not PLAIN, self._stops_at_zero, self._settings)

    @cached_property
    def _means(self) -> Means:
        return Means(self._blend)

    def new_values(self, x: Floats, weights: Floats | float) -> Distribution:
        if not self._adapts:
            return self._floored(self._textbook.new_values(x, weights))
        fit, quantiles = self._blend.new_values(x, weights)
        return self._floored(_NewValues(quantiles, fit, self._scale, lambda: self._means.at(x, weights)))

    def total(self, x: Floats, weights: Floats | float) -> Distribution:
        if not self._adapts:
            return self._floored(self._textbook.total(x, weights))
        mean, quantiles = total(self._blend, self._means, x, weights)
        summed = Tabulated(quantiles.take, np.array([self._is_known(x).all()]), mean=np.array([mean]))
        return self._floored(summed) if self._scale is PLAIN else NotNegative(summed)

    def fits(self, x: Floats) -> Distribution:
        return self._floored(self._robust.fits(x))

    def means(self, x: Floats, weights: Floats | float) -> Distribution:
        if not self._adapts:
            return self._floored(self._robust.means(x, weights))
        means, quantiles = self._means.doubt(x, weights)
        return self._floored(Tabulated(quantiles, self._is_known(x), mean=means))

    def total_of_means(self, x: Floats, weights: Floats | float) -> Distribution:
        if not self._adapts:
            return self._floored(self._robust.total(x, weights, of_mean=True))
        mean, quantiles = self._means.doubt(x, weights, total=True)
        return self._floored(Tabulated(quantiles, np.array([self._is_known(x).all()]), mean=mean))

    def unusual(self, coverage: Coverage) -> Band:
        """The PI for each data row from a fit without it. Where that has no answer, the textbook's stands in."""
        count = len(self._regression.y)
        left_out = -(-count // self._folds) if self._folds > 1 else 1
        if not self._adapts or self._regression.df - left_out < LEAST_DF:
            return self._floored(self._textbook.left_out()).band(coverage)
        each = Coverage(1 - coverage.tail(count), one_sided=True)
        out = np.empty((3, count))
        for rows, distribution in self._left_out:
            out[:, rows] = _stacked(distribution.band(each))
        if self._folds > 1:  # identical rows fall in different folds, and must get one answer
            _, first, copies = np.unique(self._whole_rows, axis=0, return_index=True, return_inverse=True)
            out = out[:, first[copies]]
        if np.isnan(out).any():
            out = np.where(np.isnan(out).any(axis=0), _stacked(self._textbook.left_out().band(each)), out)
        return Band(*(np.maximum(out, 0.0) if self._stops_at_zero else out))

    @cached_property
    def _left_out(self) -> list[tuple[Ints, Distribution]]:
        """Rows, and what is expected of them: by a refit without each fold, or else in closed form."""
        regression, count = self._regression, len(self._regression.y)
        if self._folds == 1:
            return [(np.arange(count), Tabulated(self._blend.left_out(), np.zeros(count, bool), self._scale))]
        # Sorting first makes the folds independent of the order of the rows.
        order, folds, parts = np.lexsort(self._whole_rows.T), _folds(count), []
        for fold in range(folds.max() + 1):
            held, rest = order[folds == fold], order[folds != fold]
            without = Adaptive(regression.refit(rest), self._scale, self._settings)
            parts.append((held, without.new_values(regression.x[held], self._whole_rows[held, 0])))
        return parts

    @cached_property
    def _whole_rows(self) -> Floats:
        """Each row's weight, y and x."""
        regression = self._regression
        weights = np.ones(len(regression.y)) if regression.weights is None else regression.weights
        return np.column_stack([weights, regression.y, regression.x])

    def _floored(self, distribution: Distribution) -> Distribution:
        return NotNegative(distribution) if self._stops_at_zero else distribution

    def _is_known(self, x: Floats) -> Mask:
        """Whether the data determine each scenario."""
        return ~np.isnan(self._regression.solution.at(x)[0])


class _NewValues(Tabulated):
    """Their means take a second fit, which waits until they are asked for."""

    def __init__(self, quantiles: Quantiles, fit: Floats, scale: Scale, means: Callable[[], Floats]) -> None:
        super().__init__(quantiles, ~np.isnan(fit), scale)
        self._means = means

    def mean(self) -> Floats:
        return self._finite(self._means())


def fits_to_judge(rows: int) -> int:
    """How many fits it takes to predict each of so many rows from the others."""
    if rows > _MOST_FOLDED:
        return 1
    return rows if rows <= _MOST_REFITS else _FOLDS


def _stacked(band: Band) -> Floats:
    return np.array([band.fit, band.lower, band.upper])


def _folds(count: int) -> Ints:
    """Deals the rows in turn, starting each round elsewhere so that no fold keeps step with a cycle in the data."""
    size = fits_to_judge(count)
    rounds, places = np.divmod(np.arange(count), size)
    return (places + (rounds * 0.6180339887498949 % 1 * size).astype(np.intp)) % size
