"""A history with no error at all, such as a made-up line or a fixed seasonal plan, which is forecast exactly."""

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.forecast import persistence
from xl_intervals.core.methods.forecast.posterior import Posterior
from xl_intervals.core.methods.forecast.reuse import reused

_EXACT = 1e-13


def exact_fit(terms: Floats, used: list[int], values: Floats) -> Posterior | None:
    """By the `used` terms, on the first scale that has one. Its log evidence is its weight."""
    columns, rises = terms[used].T, (values - values[:, -1:]).T
    unit, rounding = np.abs(columns).max(axis=0) + 1e-3, _EXACT * np.abs(values).max(axis=1, initial=1.0)
    # A few rows are enough to rule out nearly every history.
    latest = slice(-2 * len(used) - 2, None)
    left_over = _unexplained(columns[latest] / unit) @ rises[latest]
    if (np.abs(left_over).max(axis=0, initial=0.0) > 100 * rounding).all():
        return None
    coefficients, _, rank, _ = np.linalg.lstsq(columns / unit, rises, rcond=1e-11)
    is_exact = np.abs(columns / unit @ coefficients - rises).max(axis=0) <= rounding
    if not is_exact.any() or rank >= len(rises) - 1:
        return None
    count = len(values)
    mean = np.zeros((count, len(terms) + 1 + len(persistence.FACTORS)))
    mean[:, used] = coefficients.T / unit
    covariance = np.zeros((*mean.shape, mean.shape[1]))
    parts, one = np.zeros((count, persistence.PARTS.shape[1])), np.ones((count, 1))
    weights = np.eye(count)[is_exact.argmax()]
    return Posterior(mean, covariance, parts, weights, np.zeros(1, np.intp), one, 0 * one, covariance)


@reused
def _unexplained(columns: Floats) -> Floats:
    """Rows that are at right angles to these columns."""
    return np.asarray(np.linalg.qr(columns, mode="complete")[0][:, columns.shape[1] :].T)
