"""The mean of y, and how well it is known.

Quantiles hardly feel a rare large value, but a mean does. So the mean of the quantiles is only a start: a second
regression, in which every row counts in full, corrects it.
"""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, blocks, norm
from xl_intervals.core.methods.adaptive.blend import Blend
from xl_intervals.core.methods.adaptive.features import Features
from xl_intervals.core.methods.adaptive.ridge import Ridge
from xl_intervals.core.methods.adaptive.shape import skewed, student
from xl_intervals.core.tabulated import MOMENT_PLACES, Quantiles, moments

_STEPS = 3


class _Start(NamedTuple):
    mean: Floats
    spread: Floats
    slope: Floats  # of the mean against the leading member's middle


class Means:
    """Works in units of `unit`."""

    def __init__(self, blend: Blend) -> None:
        self._blend, regression = blend, blend.regression
        self._members = blend.members
        self.unit = float(np.exp(regression.y.max())) if blend.log_y else blend.unit
        y = (np.exp(regression.y) if blend.log_y else regression.y) / self.unit
        weights = np.broadcast_to(1.0 if regression.weights is None else regression.weights, len(y))
        relative = weights / blend.mean_weight
        starts = [self._start(blend.data.of(rows), weights[rows]) for rows in blocks(len(y), len(MOMENT_PLACES))]
        start = _Start(*np.concatenate(starts, axis=1))

        # Where y is nearly always zero, one value that is not would otherwise be hundreds of spreads out.
        self._least_spread = 0.0 if blend.log_y else blend.settings.least_spread * float(start.spread.mean())
        spread = self._spread(start)
        errors, precisions = (y - start.mean) / spread, np.ones(len(y)) if blend.log_y else relative
        expected = blend.settings.correction**2 * blend.members.expected
        self._correction = Ridge(blend.data.middle, errors[None], precisions[None], expected[None])
        for _ in range(_STEPS):  # all its terms are shrunk alike
            self._correction.learn(np.zeros(len(expected), np.intp), expected, np.eye(1))
        # This makes the means of the data's own rows add up to their y.
        self._shift = (relative * spread) @ self._correction.residuals[0] / (relative @ spread)

        errors = self._correction.residuals[0] * np.sqrt(precisions)
        errors -= errors.mean()
        self._sigma = norm(errors) / np.sqrt(self._members.df)
        self.stretch = max(1.0, self._sigma)  # how much more the data scatter than their quantiles show
        # With several drivers, one more interaction may be there and too weak to be found.
        finds, fitted = blend.members.finds + min(regression.x.shape[1] - 1, 1), len(y) - self._members.df
        self._widening = np.sqrt(1 + blend.settings.mean_search_cost * finds / max(fitted, 1.0))
        self._skewness = float(np.mean((errors / (errors.std() + 1e-300)) ** 3))

    def at(self, x: Floats, weights: Floats | float) -> Floats:
        means, weights = np.empty(len(x)), np.broadcast_to(weights, len(x))
        for rows in blocks(len(x), len(MOMENT_PLACES)):
            features = self._blend.features(x[rows])
            means[rows] = self._corrected(features, self._start(features, weights[rows]))
        return means * self.unit

    def doubt(self, x: Floats, weights: Floats | float, total: bool = False) -> tuple[Floats, Quantiles]:
        """The means, or their total, and the quantiles of where the true ones lie."""
        weights = np.broadcast_to(weights, len(x))
        parts = (self._parts(x[rows], weights[rows]) for rows in blocks(len(x), len(MOMENT_PLACES)))
        if total:
            sums = [[each.sum(axis=-1, keepdims=True) for each in part] for part in parts]
            mean, error, share = self._errors(*(np.sum(each, axis=0) for each in zip(*sums, strict=True)))
        else:
            mean, error, share = np.hstack([self._errors(*part) for part in parts])
        error = error * (1.0 if total else self._widening)
        t = student(self._members.df, self._blend.settings)
        # A sample that lacks the rare large values shows both too low a mean and too small a spread.
        bend = np.clip(self._blend.settings.mean_skew * self._skewness * share, -0.6, 0.6)

        def quantiles(places: Ints | int) -> Floats:
            score = t.take(places)
            stretched = skewed(score, bend) - skewed(np.zeros(1), bend)
            return self._moved(mean, error * np.where(score * bend > 0, stretched, score)) * self.unit

        return mean * self.unit, quantiles

    def _parts(self, x: Floats, weights: Floats) -> list[Floats]:
        """The means, the spreads, and how each mean depends on the coefficients of the middle and of the correction."""
        features = self._blend.features(x)
        start = self._start(features, weights)
        spread = self._spread(start)
        return [self._corrected(features, start), spread, features.middle * start.slope, features.middle * spread]

    def _errors(self, mean: Floats, spread: Floats, of_middle: Floats, of_correction: Floats) -> list[Floats]:
        """The mean, its error, and that over the spread. Both fits rest on the same rows, so the larger counts."""
        error = np.maximum(
            self.stretch * self._members.error(of_middle)[self._members.leader],
            self._sigma * np.sqrt(self._correction.variance(of_correction)[0]),
        )
        return [mean, error, error / self.stretch / spread]

    def _start(self, features: Features, weights: Floats) -> _Start:
        """A weight sets a value's spread. Only on logs does that move its mean."""
        blend = self._blend
        predicted = blend.predict(features, weights if blend.log_y else blend.mean_weight)
        mean, spread = moments(blend.in_units(blend.quantiles(features, predicted)(MOMENT_PLACES)) / self.unit)
        return _Start(mean, spread, spread / predicted.reach[self._members.leader])

    def _spread(self, start: _Start) -> Floats:
        return np.hypot(start.spread, self._least_spread + 1e-150)

    def _corrected(self, features: Features, start: _Start) -> Floats:
        correction = self._correction.coefficients[0] @ features.middle + self._shift
        return self._moved(start.mean, self._spread(start) * correction)

    def _moved(self, mean: Floats, change: Floats) -> Floats:
        if self._blend.log_y:  # a fall slows down so as to stay above zero
            return np.where(change < 0, mean * np.exp(np.minimum(change, 0.0) / (mean + 1e-300)), mean + change)
        return np.maximum(mean + change, self._blend.floor)
