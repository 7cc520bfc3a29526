"""Every candidate model fitted on every scale, and averaged by its restricted likelihood.

A forecast's mean is linear, and its variance quadratic, in a short list of features, so the whole average comes down
to one vector and one matrix for each scale.
"""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.methods.forecast.candidates import Candidates
from xl_intervals.core.methods.forecast.cycles import Pattern
from xl_intervals.core.methods.forecast.persistence import FACTOR_OF, FACTORS, ONE_STEP, PARTS

_NEGLIGIBLE = 0.01  # of the best candidate's weight


class Posterior(NamedTuple):
    """The first axis is the scale. The features are the terms, then 1, then `persistence.faded`."""

    mean: Floats
    covariance: Floats
    parts: Floats  # of `persistence.variogram`
    log_evidence: Floats
    kinds: Ints  # of persistence: those that have any weight
    weights: Floats  # of each of those
    variances: Floats  # of each one's error one period ahead, times its weight
    inverse: Floats  # of the best candidate's normal equations, without the trend

    def of_scales(self, rows: slice) -> "Posterior":
        used = self.weights[rows].any(axis=0)
        by_scale = self.mean[rows], self.covariance[rows], self.parts[rows], self.log_evidence[rows]
        by_kind = self.kinds[used], self.weights[rows, used], self.variances[rows, used]
        return Posterior(*by_scale, *by_kind, self.inverse[rows])


def average(candidates: Candidates, blocks: list[Pattern]) -> Posterior:
    log_weights, normal, trend, trend_precision, residual = candidates.weigh(*candidates.strengths(blocks))
    gram, kinds, df, size = candidates.gram, candidates.kinds, candidates.df, candidates.size
    best = log_weights.max(axis=(0, 1, 2))
    weights = np.exp(log_weights - best)
    log_evidence = best + np.log(weights.sum(axis=(0, 1, 2)))

    # Weights taper to nothing, so that dropping the negligible candidates puts no jump in the result.
    by_pair = weights.sum(axis=2)
    tapered = np.maximum(by_pair - _NEGLIGIBLE * by_pair.max(axis=(0, 1)), 0.0)
    kind, pattern = np.nonzero(tapered.any(axis=2))
    share = (tapered / tapered.sum(axis=(0, 1)))[kind, pattern]
    weights = weights[kind, pattern] * (share / np.maximum(by_pair[kind, pattern], 1e-300))[:, None]
    trend, scatter = trend[kind, pattern], weights * residual[kind, pattern] / df
    trend_mean = (weights * trend).sum(axis=1) / np.maximum(share, 1e-300)
    trend_variance = weights * (trend - trend_mean[:, None]) ** 2 + scatter / trend_precision[kind, pattern, :, None]
    scatter = scatter.sum(axis=1)

    inverse = np.asarray(np.linalg.inv(normal[kind, pattern, : size - 1, : size - 1]), float)
    means, per_trend, covariances = _features(gram[kind], inverse, FACTOR_OF[kinds[kind]], trend_mean)
    mean = np.einsum("cs,csf->sf", share, means)
    apart = (means - mean).transpose(1, 2, 0)
    covariance = (
        np.tensordot(scatter, covariances, (0, 0))
        + (apart * share.T[:, None]) @ apart.transpose(0, 2, 1)
        + (per_trend.T * trend_variance.sum(axis=1).T[:, None]) @ per_trend
    )

    used, which = np.unique(kinds[kind], return_inverse=True)
    by_kind = np.eye(len(used))[which]
    parts, variances = scatter.T @ PARTS[kinds[kind]], scatter.T @ by_kind * ONE_STEP[used]
    return Posterior(
        mean, covariance, parts, log_evidence, used, share.T @ by_kind, variances, inverse[share.argmax(0)]
    )


def _features(gram: Floats, inverse: Floats, factor_of: Ints, trend: Floats) -> tuple[Floats, Floats, Floats]:
    """For each candidate: the features' coefficients on each scale, how they move with the trend, and their
    covariance for a known trend, in units of the errors' variance."""
    count, others = inverse.shape[:2]
    size = others + 1
    # Maps a term's coefficient to the features: itself, less what the errors' memory already accounts for.
    memory = np.zeros((count, 2, size + 1 + len(FACTORS)))
    memory[:, 0, size] = 1.0
    memory[np.arange(count), 1, size + 1 + factor_of] = 1.0
    remembered = gram[:, :, -2:] @ memory
    loading = np.eye(size, memory.shape[2]) - remembered[:, :size]
    solved = inverse @ loading[:, :others]
    given_others = gram[:, others:-2, :others] @ solved
    per_trend = loading[:, others] - given_others[:, 0]
    means = remembered[:, size:-2] + given_others[:, 1:] + trend[:, :, None] * per_trend[:, None]
    covariances = loading[:, :others].transpose(0, 2, 1) @ solved - memory.transpose(0, 2, 1) @ remembered[:, -2:]
    return means, per_trend, covariances
