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


def needs_search(blocks: list[Pattern]) -> bool:
    """Whether the strengths to average over are chosen by looking at y."""
    return sum(len(block.variances) > 1 for block in blocks) > 1


class Candidates:
    def __init__(
        self, whitener: Whitener, kinds: Ints, terms: Floats, series: list[Scales], df: int, trust: float
    ) -> None:
        """`terms` has a row for each driver, each term of each block and the trend, in that order. The scales of
        several series are taken as one list."""
        self.kinds, self.df, self.size, self._trust = kinds, df, len(terms), trust
        self._log_slopes = np.concatenate([scales.log_slopes for scales in series])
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
        log_weights = self.weigh(np.empty((1, 0)), np.zeros(1)).log_weights
        return self.kinds[np.argsort(-log_weights.max(axis=(1, 2)).sum(axis=1), kind="stable")[:count]]

    def strengths(self, blocks: list[Pattern]) -> tuple[Floats, Floats]:
        """The prior variances to average over, and their log weights.

        All combinations of several blocks would be too many. So each block in turn is settled under the first kind of
        persistence, and the best few strengths of the last are kept.
        """
        is_search = needs_search(blocks)
        settled = [block.generous if is_search else block.variances[0] for block in blocks]
        variances, log_prior = np.concatenate([[], *settled])[None], np.zeros(1)
        for place, block in enumerate(blocks):
            if len(block.variances) == 1 and not is_search:
                continue
            rows = [np.broadcast_to(each, (len(block.variances), len(each))) for each in settled]
            rows[place] = block.variances
            variances, log_prior = np.hstack(rows), block.log_prior
            if is_search:
                evidence = self.weigh(variances, log_prior, slice(1)).log_weights.max(axis=(0, 2, 3))
                best = np.argsort(-evidence, kind="stable")[:_STRENGTHS_KEPT]
                settled[place], variances, log_prior = block.variances[best[0]], variances[best], log_prior[best]
        return variances, log_prior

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
        log_prior = LOG_PRIOR[kinds, None, None] + log_prior[:, None] + TREND_LOG_PRIOR
        return Weighed(log_prior[..., None] + self._trust * log_likelihood, normal, trend, trend_precision, residual)
