"""The scales on which y may be modelled. Each takes y in units of the textbook scatter.

A scale has the data's `values` on it, and `log_stretch`, the sum of the logs of its slope at each y, which makes
likelihoods comparable. `departure` tells how far above the textbook fit values on it lie. A little past the largest y a
scale goes on straight, so that no bound explodes.
"""

import numpy as np

from xl_intervals.core.arrays import Floats

_HEADROOM = 1.25  # times the largest y, past which a scale goes on straight
_ROOT_SHIFT = 0.1  # of the mean size of y
_ZERO_SHIFT = 0.02  # of the span of y, which gives a zero a log


class Plain:
    """The textbook residuals, plus the `share` of the fit that is fitted anew. So a huge y keeps its tiny noise."""

    log_stretch = 0.0

    def __init__(self, residuals: Floats, fit: Floats, share: float, centre: float) -> None:
        self._share, self._centre = share, centre
        self.values = residuals + share * (fit - centre)

    def departure(self, values: Floats, fit: Floats) -> Floats:
        return values - self._share * (fit - self._centre)


class Log:
    """For a y of one sign. With `room` it is the log odds between zero and a ceiling, for a y that levels off."""

    def __init__(self, y: Floats, room: float = np.inf) -> None:
        self._sign, sizes = np.sign(y.sum()), np.abs(y)
        span = sizes.max() - sizes.min()
        self._shift = 0.0 if sizes.min() else _ZERO_SHIFT * span
        sizes += self._shift
        self._ceiling = sizes.max() + room * span
        left = 1 - sizes / self._ceiling
        odds = sizes / left
        self._top = _HEADROOM * odds.max()
        self.values = self._sign * np.log(odds / self._top)
        self.log_stretch = -float(np.log(sizes * left).sum())

    def departure(self, values: Floats, fit: Floats) -> Floats:
        logs = self._sign * values
        odds = self._top * np.exp(np.minimum(logs, 0.0))
        left = 1 / (1 + odds / self._ceiling)
        return self._sign * (odds * left * (1 + left * np.maximum(logs, 0.0)) - self._shift) - fit


class Root:
    """A signed square root, shifted to be smooth through zero, so it takes zeros and both signs."""

    def __init__(self, y: Floats) -> None:
        sizes = np.abs(y)
        shift = _ROOT_SHIFT * sizes.mean()
        roots = np.sqrt(sizes + shift)
        self._origin = np.sqrt(shift)
        self._top = np.sqrt(_HEADROOM) * roots.max() - self._origin
        self.values = np.sign(y) * (roots - self._origin)
        self.log_stretch = -float(np.log(2 * roots).sum())

    def departure(self, values: Floats, fit: Floats) -> Floats:
        curved = np.minimum(np.abs(values), self._top)
        return 2 * (curved + self._origin) * values - np.copysign(curved * curved, values) - fit


MemberScale = Plain | Log | Root


def curved_scales(y: Floats, room: float) -> list[MemberScale]:
    """None where y varies so little beside its size that they would only repeat the plain one."""
    low, high = y.min(), y.max()
    if high - low < 0.01 * max(high, -low):
        return []
    scales: list[MemberScale] = [Root(y)]
    if low > 0 or high < 0:
        scales.append(Log(y))
    if low >= 0 or high <= 0:
        scales.append(Log(y, room))
    return scales
