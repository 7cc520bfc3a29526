"""The distribution of future values: bounds, probabilities and totals, all from one quantile function.

On each scale a value is Student's t, bent to the history's own quantiles if it is long. The quantile in y's units is
the weighted mean of the scales' quantiles, widened by their disagreement.
"""

from abc import abstractmethod
from collections.abc import Callable
from copy import copy
from functools import cached_property

import numpy as np

from xl_intervals.core.arrays import Floats, blocks
from xl_intervals.core.coverage import Coverage, joint_tail, t_beyond
from xl_intervals.core.distribution import ABOVE, BELOW, Distribution
from xl_intervals.core.methods.forecast.calibration import Quantiles
from xl_intervals.core.methods.forecast.fit import HistoryFit
from xl_intervals.core.methods.forecast.scales import LOG, RAW, ROOT
from xl_intervals.core.special import stdtr
from xl_intervals.errors import NUM, IntervalError

# On a scale, the spread of the scenarios' sum in some shares, over what it would be if all moved in step.
Correlation = Callable[[int, Floats], float]

_FARTHEST = 40.0  # asinh of a t beyond which a probability is 0 or 1
_FULL_STRETCH = 2.2  # the t from which a bound allows in full for rival futures: about that of a 95% range
_FULL_BREAK = 1.3  # and for a break that comes or ends at another time: about that of an 80% range
_SCORES, _SCORE_WEIGHTS = np.polynomial.hermite_e.hermegauss(9)


class Outlook(Distribution):
    @abstractmethod
    def total(self) -> "Outlook":
        """The outlook for the sum of all scenarios. Its mean is the sum of theirs."""


def refuse_overflow(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise IntervalError(
            "The forecast's range is too large for a cell. "
            "Use nearer periods, drivers closer to the history's, a lower level or larger units.",
            NUM,
        )
    return values


class Blended(Outlook):
    def __init__(
        self,
        fit: HistoryFit,
        move: Floats,
        spread: Floats,
        df: float,
        correlation: Correlation,
        open_shares: Floats,
        shape: Quantiles | None = None,
        stretch: Callable[[bool], Floats] | None = None,
    ) -> None:
        """`move`, from the last value, and `spread` have a row for each scale and a column for each scenario.
        `open_shares` are from `Opening`, and `stretch` gives that of `rivals`, for each scenario or for a total."""
        scales = fit.scales
        self._scales, self._df, self._correlation, self._shape = scales, df, correlation, shape
        self._centre, self._spread = scales.values[:, -1:] + move, spread
        self._stretch_of, self._stretch = stretch, stretch(False) if stretch else None
        self._open_shares, self._is_always_open = open_shares, bool((open_shares == 1).all())
        self._knee = scales.knee(move[-1], spread[-1])
        if self._stretch is not None and fit.spikes.any():  # to stretch as high as two spikes went is no explosion
            reached = np.sort(scales.values[-1] + fit.spikes[-1])[-2]
            self._knee = np.maximum(self._knee, np.minimum(self._knee + self._stretch[1, -1], reached))
        self._used = np.flatnonzero(fit.weights).tolist()
        self._blend = fit.weights[self._used]
        self._floor = -np.inf if self._is_always_open and not fit.stops_at_zero else 0.0
        self._ceiling = np.inf if fit.is_exact else scales.ceiling
        self._summed: Blended | None = None

    def total(self) -> "Blended":
        """Each value is replaced by its expectation given the linearised sum (after Kaas, Dhaene and Goovaerts 2000),
        which leaves one random number. That is exact on the raw scale, and for a single scenario."""
        total = copy(self)
        vars(total).pop("_middle", None)
        total._summed, total._centre, total._spread = self, self._centre.copy(), self._spread.copy()
        if np.count_nonzero(self._open_shares[-1]) <= 1:
            return total
        total._stretch = self._stretch_of(True) if self._stretch_of else None
        for scale in self._used:
            kind, centre, spread = self._scales.kinds[scale], self._centre[scale], self._spread[scale]
            shares = self._open_shares.mean(axis=0)
            if kind == ROOT:
                shares *= np.hypot(np.maximum(centre, 0.0), spread) + 1e-300
            elif kind == LOG:
                logs = np.minimum(centre + spread * spread / 2, self._knee)
                shares *= np.exp(np.maximum(logs - logs.max(), -600))
            shares /= shares.max()
            together = self._correlation(scale, shares)
            own = (1 - together * together) * spread * spread
            total._spread[scale] *= together
            if self._shape and scale == self._used[self._blend.argmax()]:
                learnt = self._shape.of_total(shares)[:, None]
                total._shape = self._shape._replace(each=np.tile(learnt, (len(self._centre), 1, 1)))
            if kind == ROOT:
                total._centre[scale] = np.where(centre > 0, np.sqrt(centre * centre + own), centre + np.sqrt(own))
            elif kind == LOG:
                total._centre[scale] += own / 2 if self._scales.log_y else np.log1p(own / 2)
        return total

    def beyond(self, tail: float, side: int) -> Floats:
        return refuse_overflow(self._quantile(side * t_beyond(tail, self._df)) * self._scales.unit)

    def centre(self) -> Floats:
        """The median, except that a total under `log y` has its mean."""
        if self._summed and self._scales.log_y:
            return self.mean()
        return np.maximum(self._middle[0], self._floor) * self._scales.unit

    def mean(self) -> Floats:
        """With normal tails, as Student's t has no mean on a log scale."""
        return self._summed.mean().sum(keepdims=True) if self._summed else self._means

    @cached_property
    def _means(self) -> Floats:
        means = [_SCORE_WEIGHTS @ self._quantile(_SCORES[:, None], rows) for rows in blocks(len(self._knee), 32)]
        return np.concatenate([[], *means]) / _SCORE_WEIGHTS.sum() * self._scales.unit

    def margin(self, tail: float) -> Floats | None:
        if self._spread.any() and [self._scales.kinds[scale] for scale in self._used] != [RAW]:
            return None
        lower, fit, upper = self.beyond(tail, BELOW), self.centre(), self.beyond(tail, ABOVE)
        margin = upper / 2 - lower / 2
        return margin if (np.abs(upper - margin - fit) <= 1e-9 * margin + 1e-14 * np.abs(fit)).all() else None

    def joint_tail(self, coverage: Coverage, count: int) -> float:
        return joint_tail(coverage, self._df, count, count)

    def above(self, target: Floats) -> Floats:
        with np.errstate(over="ignore"):
            target = target / self._scales.unit
        if not (self._spread.any() or np.ptp(self._open_shares, axis=0).any()):
            median = np.maximum(self._middle[0], self._floor)
            return np.heaviside(median - target + 1e-12 * np.abs(median), 1.0)
        chance = np.empty(len(target))
        for run in blocks(len(target), 8):
            rows = slice(None) if self._summed else run
            low, width = np.full(len(target[run]), -_FARTHEST), 2 * _FARTHEST
            while width > 1e-13:
                width /= 2
                # A quantile that overflows is simply not below the target.
                with np.errstate(over="ignore", invalid="ignore"):
                    low += width * (self._quantile(np.sinh(low + width), rows) < target[run])
            chance[run] = stdtr(self._df, -np.sinh(low))
        return np.where(np.isnan(target), np.nan, chance)

    def _quantile(self, t: Floats | float, rows: slice = slice(None)) -> Floats:
        median, doubt = self._middle
        each = self._on_each_scale(t, rows)
        apart = np.einsum("s,s...->...", self._blend, each) - median[rows]
        blended = median[rows] + np.sign(t) * np.hypot(apart, t * doubt[rows])
        return np.maximum(np.clip(blended, each.min(axis=0), each.max(axis=0)), self._floor)

    @cached_property
    def _middle(self) -> tuple[Floats, Floats]:
        """The median, and how far the scales disagree about it."""
        medians = self._on_each_scale(0.0, slice(None))
        median = self._blend @ medians
        return median, np.hypot.reduce(np.sqrt(self._blend)[:, None] * (medians - median), axis=0, initial=0.0)

    def _on_each_scale(self, t: Floats | float, rows: slice) -> Floats:
        each, stretched = [], np.minimum(np.square(t / _FULL_STRETCH), 1)
        for scale in self._used:
            values = self._centre[scale, rows] + self._spread[scale, rows] * self._bent(t, scale, rows)
            if self._stretch is not None:
                values += stretched * np.where(t < 0, *self._stretch[:, scale, rows])
            each.append(self._scales.back(self._scales.kinds[scale], values, self._knee[rows]))
        back = np.minimum(each, self._ceiling)
        if not self._is_always_open:
            least, likeliest, greatest = self._open_shares[:, rows]
            share = likeliest + np.minimum(np.abs(t) / _FULL_BREAK, 1) * (np.where(t < 0, least, greatest) - likeliest)
            back = np.where(share > 0, share * np.maximum(back, 0.0), 0.0)
        return back.sum(axis=-1, keepdims=True) if self._summed else back

    def _bent(self, t: Floats | float, scale: int, rows: slice) -> Floats | float:
        """Straight between the knots, and on beyond them."""
        if not self._shape:
            return t
        knots, each = self._shape.knots, self._shape.each[scale, :, rows]
        left = np.clip(np.searchsorted(knots, t) - 1, 0, len(knots) - 2)
        columns = np.arange(each.shape[1])
        low, high = each[left, columns], each[left + 1, columns]
        return np.asarray(low + (high - low) * (t - knots[left]) / (knots[left + 1] - knots[left]))
