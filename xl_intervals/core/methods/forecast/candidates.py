"""The evidence for each candidate model: a kind of persistence, a strength of each pattern and a size of trend.

Drivers have a flat prior; the patterns and the trend are shrunk towards none.
"""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.methods.forecast.cycles import Pattern
from xl_intervals.core.methods.forecast.persistence import LOG_PRIOR, ONE_STEP, Whitener
from xl_intervals.core.methods.forecast.scales import Scales

# The trend's prior variance against that of a one-period error, and the log of its prior weight.
TREND, TREND_LOG_PRIOR = np.array([(1e-10, 1), (0.05, -0.5), (1, 0), (30, -0.5), (1e4, -3), (1e10, -5)]).T

_KINDS_KEPT, _STRENGTHS_KEPT = 4, 6
_CELLS_AT_ONCE, _CELLS_IN_ALL = 100_000, 2_000_000
_ROUNDING = 1e-14


class Weighed(NamedTuple):
    """By persistence, strength, size of trend and scale, as far as each depends on those."""

    log_weights: Floats
    normal: Floats
    trend: Floats
    trend_precision: Floats
    residual: Floats


class Candidates:
    def __init__(
        self, whitener: Whitener, kinds: Ints, terms: Floats, series: list[Scales], df: int, trust: float
    ) -> None:
        """`terms` has a row for each driver, each term of each block and the trend, in that order. The scales of
        several series are taken as one list."""
        self.kinds, self.df, self.size, self._trust = kinds, df, len(terms), trust
        self._log_slopes = np.concatenate([scales.log_slopes for scales in series])
        self._series = np.repeat(np.arange(len(series)), [len(scales.kinds) for scales in series])  # of each scale
        changes = np.diff(np.vstack([terms, *(scales.values for scales in series)]))
        self.gram = np.empty((len(kinds), len(changes) + 2, len(changes) + 2))
        self._log_determinant = np.empty(len(kinds))
        step = max(1, _CELLS_AT_ONCE // changes.size)
        for start in range(0, len(kinds), step):
            chosen = slice(start, start + step)
            whitened, deviations = whitener.whiten(changes, kinds[chosen])
            self.gram[chosen] = whitened @ whitened.transpose(0, 2, 1)
            self._log_determinant[chosen] = 2 * np.log(deviations).sum(axis=1)

    def shortlist(self, cells: int) -> Ints:
        """The best few kinds of persistence, best first, with no term shrunk. Fewer if the full fit has many `cells`,
        since so long a history leaves little doubt."""
        count = min(_KINDS_KEPT, max(1, _CELLS_IN_ALL // cells))
        log_weights = self.weigh(np.empty((1, 0)), np.zeros((1, 1))).log_weights
        return self.kinds[np.argsort(-log_weights.max(axis=(1, 2)).sum(axis=1), kind="stable")[:count]]

    def strengths(self, blocks: list[Pattern]) -> tuple[Floats, Floats]:
        """The prior variances to average over, and their log weights on each scale.

        All combinations of several blocks would be too many. So each block in turn is settled under the first kind of
        persistence, and the best few strengths of the last are kept. Each series makes its own choice.
        """
        is_search = sum(len(block.variances) > 1 for block in blocks) > 1
        variances = np.concatenate([[], *(block.generous if is_search else block.variances[0] for block in blocks)])
        variances, log_prior, end = variances[None], np.zeros((1, 1)), 0
        settled = np.zeros(self._series[-1] + 1, np.intp)  # each series' best row of `variances`
        for block in blocks:
            end += block.size
            if len(block.variances) == 1 and not is_search:
                continue
            rows, row_of = np.unique(settled, return_inverse=True)
            variances = np.repeat(variances[rows], len(block.variances), axis=0)
            variances[:, end - block.size : end] = np.tile(block.variances, (len(rows), 1))
            is_own = np.arange(len(rows))[:, None, None] == row_of
            log_prior = np.where(is_own, block.log_prior[:, None], -np.inf).reshape(len(variances), -1)[:, self._series]
            if is_search:
                evidence = self.weigh(variances, log_prior, slice(1)).log_weights.max(axis=(0, 2))
                by_series = np.maximum.reduceat(evidence, np.flatnonzero(np.diff(self._series, prepend=-1)), axis=1)
                order = np.argsort(-by_series, axis=0, kind="stable")
                np.put_along_axis(log_prior, order[_STRENGTHS_KEPT:, self._series], -np.inf, axis=0)
                settled = order[0]
        is_kept = np.isfinite(log_prior).any(axis=1)
        return variances[is_kept], log_prior[is_kept]

    def weigh(self, variances: Floats, log_prior: Floats, chosen: slice = slice(None)) -> Weighed:
        """`variances` has a row for each strength, with the priors of the last terms before the trend."""
        gram, kinds, size, values = self.gram[chosen], self.kinds[chosen], self.size, slice(self.size, -2)
        one_step = ONE_STEP[kinds, None, None]
        log_determinant = self._log_determinant[chosen, None] + np.log(one_step * variances).sum(axis=2)
        normal = np.repeat(gram[:, None, :-2, :-2], len(variances), axis=1)
        diagonal = np.einsum("...ii->...i", normal)
        diagonal[..., : size - 1] *= 1 + 100 * _ROUNDING
        diagonal[..., size - 1 - variances.shape[1] : size - 1] += 1 / (one_step * variances)
        # Only the leading columns of the factor are read. The others need just stay positive.
        squares = diagonal[:, :1, size - 1 :].copy()
        diagonal[..., size - 1 :] += squares + 1
        factor = np.linalg.cholesky(normal)[..., : size - 1]
        log_determinant += 2 * np.log(np.einsum("...ii->...i", factor[..., : size - 1, :])).sum(axis=2)

        # What the trend and the values have left after those terms; each size of trend is then a scalar update.
        explained = factor[..., size - 1 :, :]
        left = np.maximum(squares - np.square(explained).sum(axis=3), _ROUNDING * squares)
        shared = gram[:, None, values, size - 1] - (explained[..., 1:, :] * explained[..., :1, :]).sum(axis=3)
        trend_prior = one_step * TREND
        trend_precision = left[..., :1] + 1 / trend_prior
        trend = shared[:, :, None] / trend_precision[..., None]
        residual = left[:, :, None, 1:] - trend * shared[:, :, None]
        residual = np.maximum(residual, _ROUNDING * squares[:, :, None, 1:] + 1e-300)

        log_determinant = log_determinant[..., None] + np.log(trend_precision * trend_prior)
        log_likelihood = self.df * (self._log_slopes - np.log(residual) / 2) - log_determinant[..., None] / 2
        log_prior = (LOG_PRIOR[kinds, None] + TREND_LOG_PRIOR)[:, None, :, None] + log_prior[:, None]
        return Weighed(log_prior + self._trust * log_likelihood, normal, trend, trend_precision, residual)
