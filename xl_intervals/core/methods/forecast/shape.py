"""The quantiles of a long history's forecasts: those learnt from its errors, with what those errors cannot show."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, blocks
from xl_intervals.core.methods.forecast.calibration import CHANCES, MIDDLE, SIDE, ErrorReplay, calendar_terms
from xl_intervals.core.methods.forecast.fit import HistoryFit
from xl_intervals.core.methods.forecast.holidays import Holidays
from xl_intervals.core.special import stdtrit

_HOLIDAY_DOUBT = 0.12  # the share by which a holiday's effect may differ from the few times that it was seen


class Quantiles(NamedTuple):
    """Quantiles in units of the model's spread."""

    knots: Floats  # the values of Student's t that they stand for
    each: Floats  # by scale, knot and scenario
    of_total: Callable[[int, Floats], Floats]  # on a scale, for the sum in these shares


class Shaper:
    def __init__(self, fit: HistoryFit, df: float) -> None:
        self._fit, self._knots = fit, stdtrit(df, CHANCES)
        terms = calendar_terms(fit, fit.periods)
        self._mean_terms = terms.mean(axis=1, keepdims=True)
        used = np.flatnonzero(fit.weights).tolist()
        self._calibrations = {scale: ErrorReplay(fit, scale, terms - self._mean_terms, df) for scale in used}

    def at(self, horizons: Floats, spread: Floats) -> Quantiles:
        """`spread` has a row for each scale."""
        terms = calendar_terms(self._fit, horizons) - self._mean_terms
        each = np.zeros((len(spread), len(CHANCES), len(horizons)))
        for scale, calibration in self._calibrations.items():
            each[scale] = calibration.each(horizons, terms)
        if self._fit.holidays:
            for rows in blocks(len(horizons), self._fit.holidays.block.size):
                each[:, :, rows] = self._with_holidays(
                    self._fit.holidays, each[:, :, rows], horizons[rows], spread[:, rows]
                )
        return Quantiles(self._knots, each, lambda on, shares: self._calibrations[on].total(horizons, shares, terms))

    def _with_holidays(self, holidays: Holidays, quantiles: Floats, horizons: Floats, spread: Floats) -> Floats:
        """A holiday may not recur as it did, or at all. The fit has its effect times its chance, but each quantile has
        all of it or none, unless the chance is close to the quantile's own."""
        fit, chance = self._fit, holidays.chance(horizons)
        coefficients = fit.coefficients[:, fit.places()["holidays"]]
        expected = without = within = (coefficients @ holidays.columns(horizons) / spread)[:, None]
        if (chance % 1).any():
            without, within = ((coefficients @ each / spread)[:, None] for each in holidays.either_way(horizons))
        passed = np.where(within < without, CHANCES[:, None], 1 - CHANCES[:, None])
        share = np.clip((chance - passed) / (2 * np.minimum(passed, 1 - passed)) + 0.5, 0, 1)
        effect = np.where(chance > 0, without + share * (within - without), expected)
        middle, doubt = quantiles[:, MIDDLE, None], _HOLIDAY_DOUBT * self._knots[:, None] * effect
        return np.sort(middle + SIDE[:, None] * np.hypot(quantiles - middle, doubt) + effect - expected, axis=1)
