"""Rival futures that a model of the past gives too little weight. Each moves the bound on its own side outwards."""

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.core.methods.forecast import repeats
from xl_intervals.core.methods.forecast.calendar import WEEK
from xl_intervals.core.methods.forecast.fit import HistoryFit
from xl_intervals.core.methods.forecast.persistence import FADING
from xl_intervals.core.methods.forecast.scales import RAW

_RETURN_DAYS = 10  # the horizon at which half of the way back to the usual level is allowed for
_USUAL_DAYS = 140  # the half-life of the memory of that level
_OUT_OF_REACH = 20  # spreads away, beyond which an everyday rival counts less and less
_WEEKS_TO_SETTLE, _FEWEST_TO_SETTLE = 26, 6
_LONG_GAP = 4  # periods, and days too; after a gap as long as this, a business may take time to get going again


def stretch(fit: HistoryFit, horizons: Floats, level: Floats, spread: Floats, reach: Floats | None) -> Floats:
    """How far the lower and the upper bound move, by scale and scenario. `level` is the forecast of the residual.
    `reach` is as `repeats` takes it."""
    settings = fit.settings
    if fit.is_long:
        # The level may go back to what has been usual or stay where the last value has it, and the trend may stop.
        kept, later = _comparable(fit), (horizons - 1) * fit.calendar.step
        weights = 0.5 ** np.minimum(-fit.periods[kept] * fit.calendar.step / _USUAL_DAYS, 100)
        usual = fit.residuals[:, kept] @ weights[:, None] / weights.sum()
        gaps = np.array([usual - level, fit.spikes[:, -1:] - level, -fit.coefficients[:, -1:] * horizons])
        gaps /= 1 + np.square(gaps / spread / _OUT_OF_REACH)
        # A y that has momentum is not on its way back, unless that is a season which the history has not yet shown.
        momentum = fit.weights @ fit.posterior.weights @ (FADING[fit.posterior.kinds] < 0) * ("year" in fit.places())
        gaps[0] *= settings.pull * (1 - momentum) * later / (later + _RETURN_DAYS)
        gaps[1] *= settings.stay
        gaps[2] *= settings.stall
    else:
        # Growth may stall. With a scale that was asked for or forced, the range stays even on it.
        growth = level - fit.posterior.mean[:, len(fit.terms), None] + fit.coefficients[:, -1:] * horizons
        gaps = -np.maximum(growth, 0)[None] * (len(fit.scales.kinds) > 1)
        gaps *= settings.stall / (1 + np.square(gaps / spread / _OUT_OF_REACH))
    below, above = np.minimum(gaps, 0).sum(axis=0), np.maximum(gaps, 0).sum(axis=0)
    for gap in (
        _undone(fit, horizons, level),
        _levelled_off(fit, horizons, level),
        _no_second_peak(fit, horizons, spread),
        *repeats.gaps(fit, horizons, reach),
    ):
        below, above = np.minimum(below, gap), np.maximum(above, gap)
    return np.array([below, above])


def _levelled_off(fit: HistoryFit, horizons: Floats, level: Floats) -> Floats | float:
    """Sales that fall in a straight line towards zero may level off, say at half of their last value."""
    if not (fit.scales.is_quantity and fit.scales.is_never_negative and fit.scales.kinds[0] == RAW):
        return 0.0
    gaps, fall = np.zeros_like(level), -(level[0] + fit.coefficients[0, -1] * horizons)
    last = fit.scales.values[0, -1]
    gaps[0] = np.interp(fall, [last / 2, last], [0, 1]) * (fall - last / 2)
    return gaps


def _no_second_peak(fit: HistoryFit, horizons: Floats, spread: Floats) -> Floats | float:
    """A rise that only one earlier year shows may have been an event, and no season. The lower bound does without."""
    is_seen_once = horizons - 2 * fit.calendar.cycles.get("year", 0) < fit.periods[0]
    if not (fit.is_long and "year" in fit.places() and is_seen_once.any()):
        return 0.0
    rise = fit.yearly_pattern(horizons) - fit.yearly_pattern(np.zeros(1))
    return np.asarray(np.minimum(2 * spread - rise, 0) * is_seen_once)


def _comparable(fit: HistoryFit) -> Mask:
    """The periods since the last change of level that will last."""
    lasts = fit.is_rebased | (fit.periods <= -_time_to_settle(fit))
    return np.asarray(fit.periods >= fit.periods[(fit.shifts != 0) & lasts].max(initial=-np.inf))


def _undone(fit: HistoryFit, horizons: Floats, level: Floats) -> Floats | float:
    """The way back to the level before a recent upset: a strike may end, and a shop that has reopened may recover."""
    settle = _time_to_settle(fit)
    is_after_gap = np.diff(fit.periods) * min(fit.calendar.step, 1) >= _LONG_GAP
    rows = np.flatnonzero((fit.shifts[1:] != 0) | is_after_gap)  # the last before each upset
    if len(rows):
        rows = rows[(fit.periods[rows + 1] > -settle) & _comparable(fit)[rows]]
    if not len(rows):
        return 0.0
    before = fit.residuals[:, max(0, rows[0] - 2) : rows[0] + 1].mean(axis=1, keepdims=True)
    # The longer the new level has held, the later and the less likely is a return.
    age = 1 - fit.periods[rows[-1] + 1]
    share = np.minimum(3 * horizons / age, 1) * min(2 - 2 * age / (settle + 1), 1)
    return np.asarray(share * (before - level))


def _time_to_settle(fit: HistoryFit) -> float:
    """The periods after which a change of level is taken to last: 14 days of hours, 69 days, 26 weeks or 12 months."""
    return float(max(_WEEKS_TO_SETTLE * np.sqrt(WEEK / fit.calendar.step), _FEWEST_TO_SETTLE))
