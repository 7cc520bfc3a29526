"""The scales on which y may be modelled. Each takes y in units of the textbook scatter.

A scale has the data's `values` on it, and `log_stretch`, the sum of the logs of its slope at each y, which makes
likelihoods comparable. `departure` tells how far above the textbook fit values on it lie. A little past the largest y a
scale goes on straight, so that no bound explodes.
"""

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.adaptive.settings import AdaptiveSettings

_HEADROOM = 1.25  # times the largest y, past which a scale goes on straight
_ROOT_SHIFT = 0.1  # of the mean size of y
_ZERO_SHIFT = 0.02  # of the span of y, which gives a zero a log
_FEWEST_IN_TAIL = 3
_LEAST_ROOM = 0.01  # of the span of y, between the data and a floor or a ceiling
_COST_OF_ENDS = 15.0  # in log-likelihood, for taking those two from the same data


class Plain:
    """The textbook residuals, plus the `share` of the fit that is fitted anew. So a huge y keeps its tiny noise."""

    log_stretch = 0.0

    def __init__(self, residuals: Floats, fit: Floats, share: float, centre: float) -> None:
        self._share, self._centre = share, centre
        self.values = residuals + share * (fit - centre)

    def departure(self, values: Floats, fit: Floats) -> Floats:
        return values - self._share * (fit - self._centre)


class Log:
    """For a y of one sign: the log odds between zero and a far ceiling. That is a log whose bounds cannot run away."""

    def __init__(self, y: Floats, room: float) -> None:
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


class Bounded:
    """The log odds between a floor and a ceiling, for a y that crowds against either, as a mark or a share does.

    Each lies beyond the data by a part of the stretch that the last tenth of them take up, so a long tail has room.
    """

    def __init__(self, y: Floats, room: float) -> None:
        tail = max(len(y) // 10, _FEWEST_IN_TAIL)
        lowest, low, high, highest = np.sort(y)[[0, tail, -1 - tail, -1]].tolist()
        least = _LEAST_ROOM * (highest - lowest)
        self._floor = lowest - least - room * (low - lowest)
        self._span = highest + least + room * (highest - high) - self._floor
        shares = (y - self._floor) / self._span
        self.values = np.log(shares / (1 - shares))
        self._ends = self.values.min() - np.log(_HEADROOM), self.values.max() + np.log(_HEADROOM)
        self.log_stretch = -float(np.log(self._span * shares * (1 - shares)).sum()) - _COST_OF_ENDS

    def departure(self, values: Floats, fit: Floats) -> Floats:
        curved = np.minimum(np.maximum(values, self._ends[0]), self._ends[1])
        shares = 1 / (1 + np.exp(-curved))
        return self._floor + self._span * shares * (1 + (1 - shares) * (values - curved)) - fit


MemberScale = Plain | Log | Root | Bounded


def curved_scales(y: Floats, settings: AdaptiveSettings) -> list[MemberScale]:
    """None where y varies so little beside its size that they would only repeat the plain one."""
    low, high = y.min(), y.max()
    if high - low < 0.01 * max(high, -low):
        return []
    scales: list[MemberScale] = [Root(y), Bounded(y, settings.tail_room)]
    if low >= 0 or high <= 0:
        scales.append(Log(y, settings.room))
    return scales
