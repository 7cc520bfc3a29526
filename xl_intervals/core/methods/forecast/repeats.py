"""Surprises that keep coming. The fit leaves them out, so the range must reach as far as one more would go."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.forecast.calendar import WEEK
from xl_intervals.core.methods.forecast.fit import HistoryFit
from xl_intervals.core.methods.forecast.scales import LOG

_TAIL = 0.025  # the chance from which a 95% range must allow for something
_LIKELY = 0.06  # and from which it allows for all of it
_FEWEST_ROWS = 12
_PLAIN = 3.0  # times the usual change from one period to the next, from which a departure is a spike
_ROOM = 0.15  # for a spike that is a little larger than those so far


def gaps(fit: HistoryFit, horizons: Floats, reach: Floats | None) -> Iterator[Floats]:
    """How much further each would move y, by scale and scenario.

    `reach` is how far the lower and the upper 95% bound already go. It is None for a total.
    """
    if len(fit.periods) < _FEWEST_ROWS:
        return
    if reach is not None:
        yield from _spikes_in_each(fit, reach)
    elif not fit.is_long:  # a long history's totals have learnt their spikes
        yield from _spikes_in_total(fit, len(horizons))
    if fit.calendar.step == WEEK and np.count_nonzero(fit.is_spike) > 1 and "year" in fit.places():
        yield from _yearly_spikes(fit, horizons)
    if np.count_nonzero(fit.shifts) > 1:
        yield from _shifts(fit, horizons)


def _spikes(fit: HistoryFit) -> Floats:
    """On each scale, in order: how far each period plainly stood out from its neighbours, or else 0. The fit may have
    taken many of these for its ordinary errors."""
    values = fit.residuals + fit.spikes
    middles = np.partition(sliding_window_view(values, 5, axis=1), 2)[..., 2]
    sizes, changes = values[:, 2:-2] - middles, np.abs(np.diff(values))
    usual = np.partition(changes, changes.shape[1] // 2)[:, changes.shape[1] // 2, None]
    return np.sort(sizes * np.clip(np.abs(sizes) / (usual + 1e-300) - _PLAIN, 0, 1))


def _spikes_in_each(fit: HistoryFit, reach: Floats) -> Iterator[Floats]:
    """Such as promotions, if they are in over 2.5% of the periods. The largest may be a one-off."""
    in_tail = _TAIL * len(fit.periods)
    sizes = _spikes(fit).T[[1 + int(in_tail), -2 - int(in_tail)], :, None]
    if sizes.any():
        unlearnt = 1 / (1 + in_tail / fit.settings.tail_rows) if fit.is_long else 1.0
        lower, upper = (1 + _ROOM * unlearnt) * sizes - reach
        yield from (np.minimum(lower, 0), np.maximum(upper, 0))


def _spikes_in_total(fit: HistoryFit, count: int) -> Iterator[Floats]:
    """As many as may fall among `count` periods, spread over them all."""
    spikes = _spikes(fit)
    for same_side in (spikes[:, spikes[-1] < 0], spikes[:, spikes[-1] > 0]):
        if same_side.shape[1] > 1:
            expected = count * same_side.shape[1] / spikes.shape[1]
            most, sizes = min(1, (np.sqrt(expected) + 1) ** 2 / count), np.median(same_side, axis=1)  # Poisson's 97.5%
            yield np.where(np.equal(fit.scales.kinds, LOG), np.log1p(most * np.expm1(sizes)), most * sizes)[:, None]


def _yearly_spikes(fit: HistoryFit, horizons: Floats) -> Iterator[Floats]:
    """One week of each year, such as that of the renewals, is too sharp for the year's waves."""
    year = fit.calendar.cycles["year"]
    same_week = (horizons - 1) % year + 1 - year * np.array([1, 2])[:, None, None]
    weeks = np.round(same_week + np.array([-1, 0, 1])[:, None])  # by year, week and scenario
    rows = np.searchsorted(fit.periods, weeks).clip(max=len(fit.periods) - 1)
    spikes = fit.spikes[:, rows] * (fit.periods[rows] == weeks)
    then, now = fit.yearly_pattern(fit.periods)[:, rows], fit.yearly_pattern(horizons)
    for side in (-1, 1):
        recurs = (side * spikes[-1] > 1e-9).any(axis=1).all(axis=0)
        yield (1 + _ROOM) * recurs * (side * (side * (then + spikes)).max(axis=(1, 2)) - now)


def _shifts(fit: HistoryFit, horizons: Floats) -> Iterator[Floats]:
    """Such as large customers won and lost, or stock that is topped up."""
    rows = np.flatnonzero((fit.shifts != 0) & ~fit.is_rebased)
    steps = fit.residuals[:, rows] - fit.residuals[:, rows - 1]
    for same_side in (steps[:, steps[-1] < 0], steps[:, steps[-1] > 0]):
        if len(rows) > 1 and same_side.size:
            chance = (same_side.shape[1] - 0.5) * horizons / -fit.periods[0]
            yield np.median(same_side, axis=1, keepdims=True) * np.interp(chance, [_TAIL, _LIKELY], [0, 1])
