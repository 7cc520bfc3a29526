"""The scales on which a history is fitted, and the way back from each.

Errors may keep their size as the level moves (raw), grow with its root, as counts do, or grow in proportion (log).
"""

import numpy as np

from xl_intervals.core.arrays import Floats

RAW, ROOT, LOG = range(3)

_LOG_PRIOR = np.array([-0.6, -0.4, 0.0])
_DECISIVE = 8.0  # a lead in log evidence beyond which the other scales soon drop out
_SLIGHT = 0.05  # taken off every weight, so that an unlikely scale has none
FEW_ZEROS = 0.1  # of the rows; with more, a scale could win just by crowding the zeros together
_ZERO_SHIFT = 0.1  # of the mean, added before roots and logs where the history has zeros
_CERTAIN_GROWTH = 2.0  # the t ratio at which half of a forecast rise is left to compound


class Scales:
    """`values` has a row for each of `kinds`. They are free of y's units: `unit` restores those."""

    def __init__(self, y: Floats, log_y: bool, has_quiet_times: bool = False, is_quantity: bool = False) -> None:
        """With `log_y`, y holds logs already, and that is the only scale."""
        self.log_y, self.is_quantity = log_y, is_quantity
        self.unit = 1.0 if log_y else float(np.abs(y).max()) or 1.0
        self.is_never_negative = log_y or bool(y.min() >= 0)
        self.rests_on_zero = self.is_never_negative and not log_y and not y[:-1].all()  # it was there and did not pass
        self._shift = 0.0
        plain, zeros = y / self.unit, 0 if log_y else np.count_nonzero(y / self.unit == 0)
        if log_y:
            self.kinds = [LOG]
        elif not self.is_never_negative or (zeros > FEW_ZEROS * len(y) and not has_quiet_times):
            self.kinds = [RAW]
        else:
            self.kinds = [ROOT] if has_quiet_times else [RAW, ROOT, LOG]
            self._shift = _ZERO_SHIFT * float(plain.mean()) if zeros else 0.0
        self.ceiling = 1.0 if not log_y and _is_often_full(plain) else np.inf
        self.values = plain[None] if log_y else self._forward(plain)

    @property
    def is_intermittent(self) -> bool:
        return self.rests_on_zero and self.kinds == [RAW]

    @property
    def log_slopes(self) -> Floats:
        """Each scale's mean log derivative, which makes their likelihoods comparable."""
        return np.array([0.0, -0.5, -1.0]) * self.values[-1].mean() if len(self.kinds) > 1 else np.zeros(1)

    def restate(self, last: Floats) -> None:
        """Takes new values, given on the last of the scales."""
        self.values = self._forward(np.exp(last) - self._shift) if len(self.kinds) > 1 else last[None]
        self.values[-1] = last

    def _forward(self, plain: Floats) -> Floats:
        if self.kinds == [RAW]:
            return plain[None]
        shifted = np.maximum(plain + self._shift, 5e-324)
        return np.array([plain, 2 * np.sqrt(shifted), np.log(shifted)])[self.kinds]

    def weights(self, log_evidence: Floats) -> Floats:
        """A blend forecasts better than the best-fitting scale alone, so only a clear lead counts for much."""
        behind = log_evidence.max() - log_evidence
        log_weights = _LOG_PRIOR[self.kinds] - behind / 2 - (behind / _DECISIVE) ** 2
        weights = np.exp(log_weights - log_weights.max())
        weights = np.maximum(weights - _SLIGHT, 0.0)
        return weights / weights.sum()

    def knee(self, move: Floats, spread: Floats) -> Floats:
        """The log beyond which growth stops compounding, given the forecast's move on the log scale.

        Unchecked, the exponential of a wide range dwarfs all that the history has shown. So the knee is at the
        history's peak, and moves up only with a rise that is well known, by no more than the history's own range.
        """
        logs = self.values[-1]
        if len(self.kinds) == 1 or not spread.any():
            return np.full(len(move), np.inf)
        rise = np.clip(logs[-1] + move - logs.max(), 0.0, np.ptp(logs))
        return logs.max() + rise * (move / np.hypot(move, _CERTAIN_GROWTH * spread)) ** 2

    def back(self, kind: int, values: Floats, knee: Floats | float = np.inf) -> Floats:
        if kind == RAW:
            return values
        if kind == ROOT:
            return np.maximum(values, 0.0) ** 2 / 4 - self._shift
        return np.exp(np.minimum(values, knee)) * (1 + np.maximum(values - knee, 0.0)) - self._shift


def _is_often_full(shares: Floats) -> bool:
    """Whether a y of many values keeps coming back to exactly its peak, as occupancy does to 100%."""
    times = np.count_nonzero((shares[1:] == 1) & (shares[:-1] < 1))
    return bool(times >= max(5, len(shares) / 50) and len(np.unique(shares)) > 12 and np.median(shares) > 0.6)
