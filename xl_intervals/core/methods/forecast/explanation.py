"""What made a forecast: each part's contribution to any period, and the effects with their standard errors."""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.forecast import persistence
from xl_intervals.core.methods.forecast.forecaster import Forecaster

_FEWEST_FOR_TREND = 8  # periods over which it is measured
_NUDGE = 1e-6


class PatternParts(NamedTuple):
    """In y's units. The trend is what the others leave of the fit."""

    season: Floats
    holidays: Floats
    drivers: Floats  # a row for each, against its mean over the history
    fading: Floats  # the part of the trend that is a recent good or bad spell, or its momentum, dying away


def parts(forecaster: Forecaster, periods: Floats, drivers: Floats) -> PatternParts:
    """Where effects multiply, the season is applied to the trend first, then the holidays, then each driver."""
    fit = forecaster.fit
    terms, count = fit.terms_at(periods - forecaster.last, drivers), len(fit.weights)
    effects = np.zeros((2 + len(drivers), count, len(periods)))
    for name, place in fit.places().items():
        effects[int(name == "holidays")] += fit.coefficients[:, place] @ fit.uncentred(terms, place)
    slopes = fit.coefficients[:, : fit.drivers.size] @ fit.drivers.per_unit
    effects[2:] = slopes.T[:, :, None] * (drivers - fit.drivers.means)[:, None]
    trend = fit.scales.values[:, -1:] + forecaster.moves(periods, drivers) - effects.sum(axis=0)
    stages = np.array([_in_units(forecaster, stage) for stage in np.concatenate([trend[None], effects]).cumsum(axis=0)])
    stages[1:] *= forecaster.opening.shares_at(periods)[1]  # closed times and breaks are part of the season
    steps = np.diff(stages, axis=0)
    faded = fit.posterior.mean[:, len(terms) + 1 :] @ persistence.faded(np.maximum(periods - forecaster.last, 0))
    return PatternParts(steps[0], steps[1], steps[2:], stages[0] - _in_units(forecaster, trend - faded))


class Effects:
    """Each is an estimate and its standard error, in y's units at the trend's present level; under `log y`, in logs."""

    def __init__(self, forecaster: Forecaster) -> None:
        self._fit = forecaster.fit
        fit, following = forecaster.fit, np.array([forecaster.last + 1])
        terms = fit.terms_at(np.ones(1), fit.drivers.means)
        self._level = fit.scales.values[:, -1:] + forecaster.moves(following, fit.drivers.means)
        for place in fit.places().values():
            self._level -= fit.coefficients[:, place] @ fit.uncentred(terms, place)

    def of_trend(self) -> Floats:
        """For one period, a little way ahead, where a passing departure has faded. Part of it may be the momentum of
        the errors, and their drift adds to the doubt."""
        span = max(_FEWEST_FOR_TREND, len(self._fit.periods) / 4)
        horizons = np.array([span / 2, 3 * span / 2])
        rises = np.diff(np.vstack([horizons, np.ones(2), persistence.faded(horizons)])) / span
        drift = self._fit.posterior.parts[:, 1:] @ persistence.variogram(np.array([span]))[1:] / span**2
        return self._of(len(self._fit.terms) - 1, rises, is_slope=True, further_variance=drift)

    def of_drivers(self) -> Floats:
        """For one more unit of each."""
        drivers = self._fit.drivers
        return np.where(drivers.is_redundant, np.nan, self._of(0, drivers.per_unit, is_slope=True))

    def of_block(self, name: str, columns: Floats) -> Floats:
        """For each column of values of that block's terms."""
        return self._of(self._fit.places()[name].start, columns, is_slope=False)

    def _of(self, first: int, contrasts: Floats, is_slope: bool, further_variance: Floats | float = 0.0) -> Floats:
        fit, place = self._fit, slice(first, first + len(contrasts))
        estimates = fit.posterior.mean[:, place] @ contrasts
        variances = (fit.posterior.covariance[:, place, place] @ contrasts * contrasts).sum(axis=1)
        errors = np.sqrt(np.maximum(variances + further_variance, 0))
        if fit.scales.log_y:
            return np.array([estimates[0], errors[0]])
        found = np.zeros((2, contrasts.shape[1]))
        for scale in np.flatnonzero(fit.weights):
            kind, level = fit.scales.kinds[scale], self._level[scale]
            step = _NUDGE if is_slope else np.where(np.abs(estimates[scale]) > _NUDGE, estimates[scale], _NUDGE)
            slope = (fit.scales.back(kind, level + step) - fit.scales.back(kind, level)) / step
            found += fit.weights[scale] * slope * np.array([estimates[scale], errors[scale]])
        return found * fit.scales.unit


def _in_units(forecaster: Forecaster, values: Floats) -> Floats:
    fit = forecaster.fit
    each = [fit.weights[k] * fit.scales.back(fit.scales.kinds[k], values[k]) for k in np.flatnonzero(fit.weights)]
    return np.asarray(np.sum(each, axis=0) * fit.scales.unit)
