"""The sum of several series' forecasts, with the errors that they share.

Its mean is the sum of theirs. Its quantiles are halfway between two forecasts: the series' own, added up as far as
their errors over a few periods move together, and one of their sum as a single series. The second sees a common
drift or season that is too faint to show in any one of them. Nothing here is series by series.
"""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.core.coverage import t_beyond
from xl_intervals.core.distribution import ABOVE, BELOW, AroundMean, Distribution
from xl_intervals.core.special import stdtr

ERRORS_SUMMED = 4  # periods in a row, since a shared drift hardly shows in one period's errors
_TAIL = 0.025  # at which a forecast's reach is measured
_TAIL_DF = 8.0  # a sum's tails stay as heavy as one series', since its surprises are shared
_LEAST_VARIANCE = 0.25  # of that of independent series, however well they have offset each other


class Outline(NamedTuple):
    """A forecast in four numbers for each scenario. Those of several series have a row for each."""

    mean: Floats
    median: Floats
    lower: Floats
    upper: Floats

    @staticmethod
    def of(forecast: Distribution) -> "Outline":
        bounds = forecast.beyond(_TAIL, BELOW), forecast.beyond(_TAIL, ABOVE)
        return Outline(forecast.mean(), forecast.beyond(0.5, ABOVE), *bounds)

    @property
    def reach(self) -> Floats:
        return self.upper / 2 - self.lower / 2

    @property
    def shares(self) -> Floats:
        """Each series' part of the reach that their sum would have if they moved in step."""
        in_step = self.reach.sum(axis=0)
        return self.reach / np.where(in_step > 0, in_step, 1.0)


class Direct(NamedTuple):
    """The forecast, as one series, of the sum of those series that share a timeline."""

    members: Mask
    outline: Outline  # NaN where it has no answer


def rolled_up(parts: Outline, errors: Floats, direct: Direct | None, is_count: bool, ahead: Floats) -> Distribution:
    """`errors` has a row for each series and a column for each period, NaN where it has none. `ahead` is how many
    weeks, days or hours each scenario reaches, and 0 for longer periods."""
    summed = _added_up(parts, errors)
    lower, median, upper = summed.lower, summed.median, summed.upper
    if direct:
        members = Outline(*(values[direct.members] for values in parts))
        own = summed if direct.members.all() else _added_up(members, errors[direct.members])
        halfway = summed + np.nan_to_num(np.subtract(direct.outline, own)) / 2
        lower, median, upper = np.sort(halfway[1:], axis=0)

    # What series share lasts longer than each one's own noise, which a few weeks or days do not average away.
    # So further ahead, their correlation is up to twice what was measured.
    seen = max(_correlation(parts.shares, errors), 0.0)
    lasting = 1 - (1 - seen) ** np.clip(np.sqrt(ahead / ERRORS_SUMMED), 1, 2)
    widening = np.sqrt(_variance_of_sum(parts.shares, lasting) / (_variance_of_sum(parts.shares, seen) + 1e-300))
    outline = Outline(summed.mean, median, median + widening * (lower - median), median + widening * (upper - median))
    return RolledUp(outline, np.where((parts.lower >= 0).all(axis=0), 0.0, -np.inf), is_count)


def _added_up(parts: Outline, errors: Floats) -> Outline:
    in_step, shares = parts.reach.sum(axis=0), parts.shares
    variance = _variance_of_sum(shares, _correlation(shares, errors))
    spread = np.sqrt(variance)

    # Skew survives as far as the series move in step, or one of them outweighs the rest.
    skew_kept = np.minimum(np.maximum(variance, (shares**3).sum(axis=0) / (spread**3 + 1e-300)), 1.0)
    mean = parts.mean.sum(axis=0)
    median, lower, upper = (
        mean + spread * (skew_kept * (summed.sum(axis=0) - mean) + (1 - skew_kept) * side * in_step)
        for summed, side in ((parts.median, 0), (parts.lower, BELOW), (parts.upper, ABOVE))
    )
    return Outline(mean, median, lower, upper)


def _correlation(spreads: Floats, errors: Floats) -> float:
    """The average over all pairs, each weighted by its spreads and the periods that it has in common."""
    weights, known = np.nan_to_num(spreads).mean(axis=1), ~np.isnan(errors)
    errors = np.nan_to_num(errors)
    together = np.square(weights @ errors).sum() - np.square(weights) @ np.square(errors).sum(axis=1)
    pairs = np.square(weights @ known).sum() - np.square(weights) @ known.sum(axis=1)
    return min(float(together / pairs), 1.0) if pairs > 1e-9 else 0.0


def _variance_of_sum(spreads: Floats, correlation: Floats | float) -> Floats:
    apart = np.square(spreads).sum(axis=0)
    return np.maximum(apart + correlation * (np.square(spreads.sum(axis=0)) - apart), _LEAST_VARIANCE * apart)


class RolledUp(AroundMean):
    """Student's t, with a scale of its own on each side of the median. A count is that, rounded."""

    def __init__(self, outline: Outline, floor: Floats, is_count: bool) -> None:
        self._mean, self._median, self._floor, self._is_count = outline.mean, outline.median, floor, is_count
        reach = t_beyond(_TAIL, _TAIL_DF)
        self._scales = {
            BELOW: (outline.median - outline.lower) / reach,
            ABOVE: (outline.upper - outline.median) / reach,
        }

    def beyond(self, tail: float, side: int) -> Floats:
        values = np.maximum(self._median + side * self._scales[side] * t_beyond(tail, _TAIL_DF), self._floor)
        return np.rint(values) if self._is_count else values

    def above(self, target: Floats) -> Floats:
        short = (np.ceil(target) - 0.5 if self._is_count else target) - self._median
        scale = np.where(short > 0, self._scales[ABOVE], self._scales[BELOW])
        certain = np.heaviside(1e-12 * np.abs(self._median) - short, 1.0)
        chance = np.where(scale > 0, stdtr(_TAIL_DF, -short / np.where(scale > 0, scale, 1.0)), certain)
        return np.where(target <= self._floor, 1.0, chance) + 0 * self._mean

    def mean(self) -> Floats:
        return self._mean
