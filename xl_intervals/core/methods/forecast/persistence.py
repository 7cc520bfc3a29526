"""The candidate ways in which errors persist, and generalised least squares under each, linear in the rows.

A candidate is white noise, plus a random walk, plus a part that fades by a factor each period. The change in the
error over h periods then has the variance

    2 noise + walk h + 2 fading (1 - factor^h).

A positive `fading` is a departure that dies away; a negative one is momentum, a slope that dies away. A negative
`noise` smooths a departure. Differencing twice, once for the level and once for the fading part, leaves a covariance
with two bands whatever the gaps, so LAPACK factors all the candidates in one call.
"""

from functools import lru_cache

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.lapack import dpbtrf, dtbtrs


def _departure(noise: float, walk: float, shock: float, factor: float) -> tuple[float, float, float, float]:
    return noise, walk, shock / (1 - factor * factor), factor


def _momentum(noise: float, walk: float, slope: float, factor: float) -> tuple[float, float, float, float]:
    """The sum of an autoregressive slope, whose variance is `slope`."""
    return noise, walk + slope * (1 + factor) / (1 - factor), -slope * factor / (1 - factor) ** 2, factor


NOISE, WALK, FADING, FACTOR = np.array(
    [
        _momentum(1, 0, 0.001, 0.98),
        _momentum(0, 1, 0.2, 0.98),
        _momentum(1, 0.03, 0.03, 0.9),
        _momentum(1, 0.3, 0.3, 0.9),
        _momentum(0, 0.1, 1, 0.9),
        _momentum(0, 1, 1, 0.5),
        _departure(1, 0, 0, 0.5),
        _departure(1, 0.05, 0, 0.5),
        _departure(1, 1, 0, 0.5),
        _departure(0, 1, 0, 0.5),
        _departure(0, 0, 1, 0.75),
        # Kinds that only a long history tells from those, and drift so slow that only it shows.
        _departure(1, 0.01, 0.5, 0.75),
        _departure(0, 0.1, 1, 0.75),
        _departure(1, 0.003, 0, 0.5),
        _departure(0.3, 0.001, 1, 0.5),
        _departure(0, 0.01, 1, 0.3),
        _departure(0, 0.06, 1, 0.3),
        _departure(0.3, 0.01, 1, 0.6),
        _departure(0.3, 0.06, 1, 0.6),
        _departure(0.3, 0.02, 1, 0.9),
        _departure(1, 0, 0.05, 0.98),
        _departure(1, 0, 0.5, 0.98),
        _departure(1, 0, 1, 0.9),
        # Smooth from one day or hour to the next, like the weather, and yet bound to return.
        _departure(-0.3, 0.003, 1, 0.5),
        _departure(-0.3, 0.03, 1, 0.5),
        _departure(-0.3, 0.2, 1, 0.5),
        _departure(-0.25, 0.005, 1, 0.75),
        _departure(-0.22, 0.003, 1, 0.9),
        _departure(-0.22, 0.003, 1, 0.98),
    ]
).T
COUNT = len(NOISE)
_FOR_ANY_HISTORY, _FOR_WEEKS = 11, 23  # the first so many
_FOR_HOURS = np.array([20, 22, 27])  # departures that last for hours or days, and hardly any drift
_WANDERS = 1.8  # the usual change in a week over that in a day; a random walk has 2.6
LOG_PRIOR = np.zeros(COUNT)
LOG_PRIOR[0] = 1.0  # a slope that wanders slowly is hard to see in a history and costly to miss
LOG_PRIOR[_FOR_ANY_HISTORY - 1] = 0.5  # on most histories, this departure stands for all the others too
FACTORS, FACTOR_OF = np.unique(FACTOR, return_inverse=True)

_FORGOTTEN = -100.0  # the log of a memory too faint to matter; fainter ones would be slow, subnormal numbers


def kinds_for(step: float, is_long: bool, periods: Floats, values: Floats) -> Ints:
    """For periods of `step` days. From hour to hour a day's weather looks like momentum or a quick drift, which would
    be wrong by the next day. So hours only drift slowly, unless they are seen to wander from week to week."""
    if not is_long or step > 1:
        return np.arange(_FOR_WEEKS if is_long else _FOR_ANY_HISTORY)
    if step < 1:
        in_a_day, in_a_week = (np.abs(values - np.interp(periods - days / step, periods, values)) for days in (1, 7))
        if np.median(in_a_week) <= _WANDERS * np.median(in_a_day):
            return _FOR_HOURS
    return np.arange(COUNT)


def remaining(log_share: Floats) -> Floats:
    return np.exp(np.maximum(log_share, _FORGOTTEN))


def faded(lags: Floats) -> Floats:
    """1 - factor^lag: a row for each of FACTORS."""
    return -np.expm1(np.log(FACTORS)[:, None] * lags)


class Whitener:
    """Turns changes between the observed periods into independent errors of equal variance."""

    def __init__(self, periods: Floats, jumps: Floats | float = 0.0) -> None:
        """`jumps` is the variance of a change of level between each two periods, over that of a one-period error."""
        self._gaps, self._jumps = np.diff(periods), jumps
        self._faded = faded(self._gaps)
        self._carry = np.zeros_like(self._faded)
        self._carry[:, 1:] = (1 - self._faded[:, :-1]) * self._faded[:, 1:] / self._faded[:, :-1]
        self._memory = self._faded * remaining(np.log(FACTORS)[:, None] * (periods[-1] - periods[1:]))

    def whiten(self, changes: Floats, chosen: Ints) -> tuple[Floats, Floats]:
        """`changes` has a row for each column of the regression. Returns, for each chosen candidate, those rows
        whitened, and each error's standard deviation.

        Two rows are added, for kriging: the covariance of the history with the change from the last period to
        period h is the first of them plus (1 - factor^h) times the second.
        """
        factor_of = FACTOR_OF[chosen]
        carry = self._carry[factor_of]
        count, length = carry.shape
        factor = self.factor(chosen)

        rows = np.zeros((len(changes) + 2, count, length))
        np.multiply(-carry[:, 1:], changes[:, None, :-1], out=rows[:-2, :, 1:])
        rows[:-2] += changes[:, None]
        rows[-2, :, -1] = -NOISE[chosen]
        rows[-1] = -FADING[chosen, None] * self._memory[factor_of]
        rows[-1, :, 1:] -= carry[:, 1:] * rows[-1, :, :-1]

        # LAPACK substitutes quickest with a unit diagonal, and with the factor given as its transpose.
        deviations, transposed = factor[0].copy(), np.ones(factor.shape, order="F")
        transposed[1, 1:], transposed[0, 2:] = factor[1, :-1] / deviations[:-1], factor[2, :-2] / deviations[:-2]
        solved = dtbtrs(transposed, rows.reshape(len(rows), -1).T, uplo="U", trans="T", diag="U", overwrite_b=1)[0].T
        solved *= 1 / deviations
        return solved.reshape(rows.shape).transpose(1, 0, 2), deviations.reshape(count, length)

    def factor(self, chosen: Ints) -> Floats:
        """The three bands of the candidates' Cholesky factors, end to end."""
        return np.asarray(dpbtrf(self._bands(chosen).reshape(-1, 3).T, lower=1, overwrite_ab=1)[0])

    def _bands(self, chosen: Ints) -> Floats:
        """The covariance of the twice-differenced errors, as LAPACK stores a lower band."""
        noise, walk, fading = NOISE[chosen, None], WALK[chosen, None], FADING[chosen, None]
        gone, carry = self._faded[FACTOR_OF[chosen]], self._carry[FACTOR_OF[chosen]]
        variance = 2 * noise + walk * self._gaps + 2 * fading * gone
        if np.any(self._jumps):
            variance += ONE_STEP[chosen, None] * self._jumps
        neighbours = -noise - fading * gone[:, 1:] * gone[:, :-1]
        bands = np.zeros((*variance.shape, 3))
        bands[:, :, 0] = variance
        bands[:, 1:, 0] += carry[:, 1:] * (carry[:, 1:] * variance[:, :-1] - 2 * neighbours)
        bands[:, :-1, 1] = neighbours - carry[:, 1:] * (variance[:, :-1] + carry[:, :-1] * noise)
        bands[:, :-2, 2] = carry[:, 2:] * noise
        return bands


def variogram(horizons: Floats) -> Floats:
    """The variance of the change over each horizon, a row for each unit part: noise, walk, then each of FACTORS."""
    return np.vstack([np.full(len(horizons), 2.0), horizons, 2 * faded(horizons)])


def variogram_of_sum(horizons: Floats, shares: Floats) -> Floats:
    """As `variogram`, for the changes summed in these shares, none of them negative."""
    horizons, which = np.unique(horizons, return_inverse=True)
    shares = np.bincount(which, shares).astype(float)
    onward = np.cumsum(shares[::-1])[::-1]
    whole, squares = onward[0], shares @ shares
    decay = np.log(FACTORS)[:, None] * horizons
    with np.errstate(divide="ignore"):
        earlier = np.exp(np.logaddexp.accumulate(np.log(shares) - decay, axis=1) + decay)
    fading = whole * whole + 2 * earlier @ shares - squares - 2 * whole * np.exp(decay) @ shares
    return np.concatenate([[whole * whole + squares, np.diff(horizons, prepend=0.0) @ onward**2], fading])


# How much of each unit part of the variogram each candidate has.
PARTS = np.column_stack([NOISE, WALK, FADING[:, None] * np.eye(len(FACTORS))[FACTOR_OF]])
_SETTLED = Whitener(np.arange(200.0)).factor(np.arange(COUNT)).reshape(3, COUNT, -1)[:, :, -3]
# The variance of each candidate's error one period ahead, given a long history.
ONE_STEP: Floats = _SETTLED[0] ** 2


@lru_cache(256)
def response(kind: int, length: int) -> Floats:
    """The share of a one-period error that is still there 0, 1, 2… periods later."""
    echoes = _SETTLED[1:, kind] / _SETTLED[0, kind]
    first = FACTOR[kind] + echoes[0]
    later = (FACTOR[kind] * first + echoes[1]) * remaining(np.log(FACTOR[kind]) * np.arange(length))
    return np.concatenate([[1.0, first], later])[:length].cumsum()
