"""A distribution that is known by its quantiles at the normal SCORES. Between them it runs straight."""

from collections.abc import Callable

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution
from xl_intervals.core.scale import PLAIN, Scale
from xl_intervals.core.special import ndtr, ndtri
from xl_intervals.errors import NUM, IntervalError

_UPPER = np.concatenate([np.arange(0.25, 4.0, 0.25), [4.0, 4.5, 5.0, 6.0, 7.0, 8.0, 10.0]])
SCORES = np.concatenate([-_UPPER[::-1], [0.0], _UPPER])
MIDDLE = len(_UPPER)

# Gives each scenario's quantile at a place in SCORES, or at a place for each.
Quantiles = Callable[[Ints | int], Floats]

EVERY_PLACE = np.arange(len(SCORES))[:, None]
MOMENT_PLACES = np.arange(MIDDLE - 14, MIDDLE + 15)[:, None]  # moments come from these quantiles
_CHANCES = np.exp(-(SCORES[MOMENT_PLACES[:, 0]] ** 2) / 2)
_CHANCES /= _CHANCES.sum()


class Tabulated(Distribution):
    """`quantiles` are on `scale`. `known` marks the scenarios that the data determine. A total gives its `mean`."""

    def __init__(self, quantiles: Quantiles, known: Mask, scale: Scale = PLAIN, mean: Floats | None = None) -> None:
        self._quantiles, self._known, self._scale, self._mean = quantiles, known, scale, mean

    def beyond(self, tail: float, side: int) -> Floats:
        if tail == 0.5:
            return self._scale.back(self._finite(self._quantiles(np.array([[MIDDLE]]))[0]))
        place = float(np.interp(-ndtri(tail), SCORES[MIDDLE:], np.arange(MIDDLE + 1)))
        inner = min(int(place), MIDDLE - 1)
        near, far = self._quantiles(MIDDLE + side * np.array([[inner], [inner + 1]]))
        return self._scale.back(self._finite(near + (far - near) * (place - inner)))

    def above(self, target: Floats) -> Floats:
        quantiles, target = self._quantiles, self._scale.forward(target)
        low = np.zeros(len(target), dtype=np.intp)
        high = low + len(SCORES) - 1
        for _ in range(len(SCORES).bit_length()):
            middle = (low + high) // 2
            passed = quantiles(middle) < target
            low, high = np.where(passed, middle, low), np.where(passed, high, np.maximum(middle, 1))
        near, far = quantiles(low), quantiles(high)
        share = np.where(target <= near, 0.0, np.minimum((target - near) / (far - near), 1.0))
        chance = ndtr(-(SCORES[low] + share * (SCORES[high] - SCORES[low])))
        return self._finite(np.where(target > far, 0.0, chance))

    def mean(self) -> Floats:
        if self._mean is not None:
            return self._finite(self._mean)
        return self._finite(_CHANCES @ self._scale.back(self._quantiles(MOMENT_PLACES)))

    def centre(self) -> Floats:
        return super().centre() if self._mean is None else self.mean()

    def band(self, coverage: Coverage, mean: bool = False) -> Band:
        """Where a long tail pulls a total's mean beyond its range, the fit stops at the bound."""
        band = super().band(coverage, mean)
        return band if mean else Band(np.clip(band.fit, band.lower, band.upper), band.lower, band.upper)

    def _finite(self, values: Floats) -> Floats:
        if not np.isfinite(values[self._known]).all():
            raise IntervalError(
                "The range is too large for a cell: a scenario is too far from the data. "
                "Use nearer scenarios or larger units.",
                NUM,
            )
        return values


def moments(quantiles: Floats) -> tuple[Floats, Floats]:
    """The mean and the standard deviation, from a row for each of MOMENT_PLACES."""
    mean = _CHANCES @ quantiles
    return mean, np.sqrt(_CHANCES @ (quantiles - mean) ** 2)
