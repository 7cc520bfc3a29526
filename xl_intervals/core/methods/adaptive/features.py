"""The terms by which the middle of y may bend and its spread may change.

The main axis is a lone numeric predictor, or else the textbook fit. Each of several predictors adds a side axis
or switches.
"""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, blocks
from xl_intervals.core.methods.adaptive.axes import Axes
from xl_intervals.core.methods.adaptive.drivers import side_columns, switches_of
from xl_intervals.core.methods.adaptive.settings import AdaptiveSettings
from xl_intervals.core.regression import Regression

_MAIN_WAVES, _SIDE_WAVES = 8, 3
_LARGEST_SIGNAL = 100.0  # in units of the scatter. Any more of the textbook fit is taken as it is
_FREE = 100.0  # the expected size of an intercept
# The groups that are no driver's. Those have the number of their column.
_CONSTANT, _OWN, _MAIN = -1, -2, -3


class Features(NamedTuple):
    """Each has a column for each row of x."""

    fit: Floats  # the textbook one
    middle: Floats  # a row for each term
    spread: Floats
    scores: Floats  # a row for each axis
    outside: Floats  # how far past the data's ends, in scores

    def of(self, rows: slice) -> "Features":
        return Features(*(part[..., rows] for part in self))


class Smooths:
    """A prior is the square of a term's expected size. `groups` numbers those of the middle that are shrunk alike."""

    def __init__(self, regression: Regression, weights: Floats, unit: float, settings: AdaptiveSettings) -> None:
        """`weights` have a mean of 1, and `unit` is the textbook scatter at that weight."""
        self._solution = solution = regression.solution
        self._design, self._settings, count = regression.design, settings, len(regression.y)
        self._own_unit = regression.sigma / unit * np.sqrt(count)  # gives each coordinate a mean square of 1
        signal = solution.explained_norm / regression.sigma / np.sqrt(count)
        self.share_refitted = _LARGEST_SIGNAL / max(signal, _LARGEST_SIGNAL)

        self.is_lone = regression.design.levels == (0,)
        x, fit = regression.design.on_scale(regression.x), regression.y - regression.residuals
        main = x[:, 0] if self.is_lone else fit
        is_flat = not self.is_lone and solution.explained_norm < 1e-6 * solution.residual_norm
        self._has_main = not is_flat and bool(main.max() / 2 - main.min() / 2 > 1e-14 * abs(main[0]))
        self._sides = np.zeros(0, np.intp) if self.is_lone else side_columns(regression, x)
        self.switches = switches_of(regression, self._sides)
        along_axes = self._along_axes(x, fit)
        self.axes = Axes(along_axes)
        scores, beyond = self.axes.at(along_axes)

        curves = (1 + _MAIN_WAVES) * self._has_main
        self._straight_parts, self._spread_means = np.zeros((curves, regression.rank)), np.zeros(1)
        self.data = self._at(regression.x, fit, scores, beyond)
        own, curved = self.data.middle[: regression.rank], self.data.middle[regression.rank + 1 :][:curves]
        # The textbook fit has seen y. Left in these curves, it would bring in all its terms for the price of one.
        self._straight_parts = (curved * weights) @ own.T / count
        curved -= self._straight_parts @ own
        self._spread_means = self.data.spread.mean(axis=1, keepdims=True)
        self.data.spread[:] -= self._spread_means
        self.is_alone = weights * np.einsum("ij,ij->j", own, own) > count * (1 - 1e-8)  # fitted exactly, whatever y
        self._set_priors(np.hypot(1.0, self.share_refitted * signal))

    def at(self, x: Floats) -> Features:
        """The fit comes from the residuals of a y of zero, which skips the costly leverages."""
        fit = -self._solution.residuals(x, np.zeros(len(x)))
        return self._at(x, fit, *self.axes.at(self._along_axes(self._design.on_scale(x), fit)))

    def _at(self, x: Floats, fit: Floats, scores: Floats, beyond: Floats) -> Features:
        own = np.empty((self._solution.rank, len(x)))
        for rows in blocks(len(x), len(own)):
            np.multiply(self._solution.coordinates(x[rows]).T, self._own_unit, out=own[:, rows])
        bends = scores + self._settings.slope_beyond * beyond
        tilts = scores + self._settings.slope_beyond * np.arcsinh(beyond)
        half_waves, switches = self.axes.half_waves(scores), self.switches.at(x) - self.switches.shares[:, None]
        main = _harmonics(half_waves[: self._has_main], _MAIN_WAVES)
        sides = _harmonics(half_waves[self._has_main :], _SIDE_WAVES)
        curves = np.concatenate([bends[: self._has_main], *main])
        curves -= self._straight_parts @ own
        middle = np.concatenate([own, np.ones((1, len(x))), curves, bends[self._has_main :], *sides, switches])
        spread = np.concatenate([tilts, *main[1:4], sides[1], switches])
        spread -= self._spread_means
        return Features(np.where(np.isnan(own[0]), np.nan, fit), middle, spread, scores, np.abs(beyond).sum(axis=0))

    def _set_priors(self, signal: float) -> None:
        """In the order of `_at`."""
        sizes, rank, predictors = self._settings, self._solution.rank, len(self._design.levels)
        main, sides, switches = [_MAIN] * self._has_main, self._sides.tolist(), self.switches.columns.tolist()
        side_bend = sizes.side_bend / np.sqrt(predictors)
        middle = [
            ([_OWN] * rank, sizes.own_terms * signal / np.sqrt(rank)),
            # A small constant frees a model through the origin from it where the data insist.
            ([_CONSTANT], _FREE if self._design.intercept else sizes.bend),
            (main, sizes.bend),
            *((main, sizes.bend * sizes.wave / wave**1.5) for wave in range(1, _MAIN_WAVES + 1)),
            (sides, side_bend),
            *((sides, side_bend * sizes.wave / wave**1.5) for wave in range(1, _SIDE_WAVES + 1)),
            (switches, side_bend),
        ]
        spread = [
            (main, sizes.tilt),
            (sides, sizes.side_tilt),
            *((main, sizes.spread_wave / wave) for wave in (2, 3, 4)),
            (sides, sizes.side_wave),
            (switches, sizes.switch_tilt),
        ]
        self.groups = np.array([group for groups, _ in middle for group in groups])
        self.middle_priors = np.array([size**2 for groups, size in middle for _ in groups])
        self.spread_priors = np.array([size**2 for groups, size in spread for _ in groups])

    def _along_axes(self, x: Floats, fit: Floats) -> Floats:
        values = np.concatenate([x.T if self.is_lone else fit[None], x.T[self._sides]])
        return values if self._has_main else values[1:]


def _harmonics(cosine: Floats, count: int) -> list[Floats]:
    """cos(a), cos(2a), cos(3a)… from cos(a), which is many times quicker than taking each."""
    twice = 2 * cosine
    waves = [cosine, twice * cosine - 1]
    while len(waves) < count:
        waves.append(twice * waves[-1] - waves[-2])
    return waves
