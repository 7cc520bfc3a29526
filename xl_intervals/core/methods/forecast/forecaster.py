"""A history, fitted once, that gives the outlook for any later periods."""

from functools import cached_property

import numpy as np

from xl_intervals.core.arrays import Floats, Mask, blocks
from xl_intervals.core.coverage import t_beyond
from xl_intervals.core.methods.forecast import opening, persistence, rivals
from xl_intervals.core.methods.forecast.calendar import WEEK, ForecastCalendar
from xl_intervals.core.methods.forecast.calibration import AS_NORMAL, AT_95, LearntRanges
from xl_intervals.core.methods.forecast.fit import HistoryFit
from xl_intervals.core.methods.forecast.outlook import Blended, Correlation, Outlook
from xl_intervals.core.methods.forecast.scales import Scales
from xl_intervals.core.methods.forecast.settings import SETTINGS, Settings
from xl_intervals.core.methods.forecast.slow_sellers import SlowSales
from xl_intervals.errors import NUM, IntervalError

MAX_HORIZON = 1_048_576
_NEARLY_A_YEAR = 360  # days
_MONTH = 28  # days ahead at which half of the doubt about an unseen year applies


class Forecaster:
    def __init__(
        self,
        periods: Floats,
        y: Floats,
        calendar: ForecastCalendar,
        drivers: Floats | None = None,
        log_y: bool = False,
        settings: Settings = SETTINGS,
        is_quantity: bool = False,
    ) -> None:
        """`periods` are whole, distinct and in order. `drivers` has a row for each. With `log_y`, y holds logs.
        With `is_quantity`, it is known to be something like sales, which cannot fall on through zero."""
        drivers, self.opening = np.empty((0, len(y))) if drivers is None else drivers, opening.Opening()
        if not log_y:
            kept, self.opening, calendar = opening.find(periods, y, drivers, calendar)
            periods, y, drivers = periods[kept], y[kept], drivers[:, kept]
        self.last, self._y = periods[-1], y
        scales = Scales(y, log_y, self.opening.has_quiet_times, is_quantity)
        self.fit = HistoryFit(periods - self.last, scales, drivers, calendar.counted_from(self.last), settings)
        self.df = 1 / (1 / self.fit.df + 1 / settings.tail_df)

    def determines(self, periods: Floats, drivers: Floats) -> Mask:
        """False where redundant drivers leave a scenario without one answer."""
        return self.fit.drivers.determined(periods - self.last, drivers)

    def at(self, periods: Floats, drivers: Floats | None = None) -> Outlook:
        """The outlook for scenarios after the history, all of which it `determines`."""
        horizons, fit, posterior = periods - self.last, self.fit, self.fit.posterior
        if horizons.max(initial=0.0) > MAX_HORIZON:
            raise IntervalError(
                f"x0 reaches {horizons.max():,.6g} periods past the last y, beyond the limit of {MAX_HORIZON:,}. "
                "Check that x0 is in the same units as the timeline.",
                NUM,
            )
        values = np.empty((0, len(periods))) if drivers is None else drivers
        runs, size = blocks(len(periods), posterior.mean.shape[1]), len(fit.terms)

        def features_of(rows: slice) -> Floats:
            ahead = horizons[rows]
            return np.vstack([fit.terms_at(ahead, values[:, rows]), np.ones(len(ahead)), persistence.faded(ahead)])

        move, variance, level = np.empty((3, len(posterior.mean), len(periods)))
        for rows in runs:
            features = features_of(rows)
            move[:, rows] = posterior.mean @ features
            variance[:, rows] = ((posterior.covariance @ features) * features).sum(axis=1)
            level[:, rows] = posterior.mean[:, size:] @ features[size:]
        of_errors = posterior.parts @ persistence.variogram(horizons)
        spread = np.sqrt(np.maximum(variance + of_errors, 0.0))
        unseen = spread * self._unseen(horizons)
        spread = np.hypot(spread, unseen)

        def correlation(scale: int, shares: Floats) -> float:
            summed = sum((features if len(runs) == 1 else features_of(rows)) @ shares[rows] for rows in runs)
            of_sum = summed @ posterior.covariance[scale] @ summed + (shares @ unseen[scale]) ** 2
            of_sum += posterior.parts[scale] @ persistence.variogram_of_sum(horizons, shares)
            in_step = shares @ spread[scale]
            return min(1.0, np.sqrt(max(of_sum, 0.0)) / in_step) if in_step else 1.0

        if fit.is_exact or fit.scales.is_intermittent:
            return self._outlook(periods, move, spread, correlation)
        if fit.is_long:
            shape, widened = self._calibration.at(horizons, spread, np.sqrt(np.abs(of_errors))), spread
            reach = spread * shape.each[:, AT_95].transpose(1, 0, 2)
        else:
            one_step = np.sqrt(posterior.variances.sum(axis=1, keepdims=True))
            shape, widened = None, spread * self._volatility * (spread / one_step) ** fit.settings.drift_doubt
            reach = np.multiply.outer([-1, 1], widened * t_beyond(0.025, self.df))

        def stretch(is_total: bool) -> Floats:
            return rivals.stretch(fit, horizons, level, spread, None if is_total else reach)

        return Blended(fit, move, widened, self.df, correlation, self.opening.shares_at(periods), shape, stretch)

    def in_history(self, periods: Floats, drivers: Floats) -> Outlook:
        """What was to be expected of past periods, each from the one before, with the effects as they are now known."""
        fit, since = self.fit, periods - self.last
        sizes = np.where(fit.shifts[1:] != 0, 1.0, fit.posterior.weights @ fit.errors[1])
        spread = np.array([np.interp(since, fit.periods[1:], row) for row in sizes])
        spread *= AS_NORMAL * np.sqrt(fit.posterior.variances.sum(axis=1, keepdims=True))
        return self._outlook(periods, self.moves(periods, drivers), spread, lambda scale, shares: 1.0)

    def moves(self, periods: Floats, drivers: Floats) -> Floats:
        """On each scale, from the last value to the fit of any period, past or future."""
        fit, since = self.fit, periods - self.last
        ahead = np.maximum(since, 0)
        future = fit.posterior.mean[:, len(fit.terms) :] @ np.vstack([np.ones(len(ahead)), persistence.faded(ahead)])
        expected = fit.residuals.copy()
        expected[:, 1:] -= np.einsum("sk,skt,kt->st", fit.posterior.weights, *fit.errors)
        past = np.array([np.interp(since, fit.periods, row) for row in expected])
        return fit.coefficients @ fit.terms_at(since, drivers) + np.where(since > 0, future, past)

    def standard_errors(self) -> tuple[Floats, Floats]:
        """The periods that were fitted, but the first, and each one's error from the period before, with spikes cut
        down and a mean square of 1."""
        fit = self.fit
        errors = np.einsum("sk,skt->st", fit.posterior.weights, fit.errors[0])
        errors = fit.weights @ (errors / (np.sqrt(np.square(errors).mean(axis=1, keepdims=True)) + 1e-300))
        return fit.periods[1:] + self.last, errors / (np.sqrt(np.square(errors).mean()) + 1e-300)

    def _outlook(self, periods: Floats, move: Floats, spread: Floats, correlation: Correlation) -> Outlook:
        """With the model's own spread."""
        fit, unit = self.fit, self.fit.scales.unit
        if fit.scales.is_intermittent and not fit.is_exact:
            return SlowSales.expected(self._y, move[0] * unit, spread[0] * unit, correlation)
        return Blended(fit, move, spread, self.df, correlation, self.opening.shares_at(periods))

    def _unseen(self, horizons: Floats) -> Floats:
        """The spread, over the model's, of what the history is too short to show: a yearly pattern, or a change as slow
        as the history is long. Either moves all periods in step."""
        fit, step = self.fit, self.fit.calendar.step
        if step > WEEK or fit.scales.is_intermittent:
            return np.zeros(len(horizons))
        shares = horizons / (horizons - fit.periods[0]) if fit.is_long else np.zeros(len(horizons))
        if all(fit.calendar.cycles.get(name, 0) * step < _NEARLY_A_YEAR for name in fit.places()):
            shares += horizons / (horizons + _MONTH / step)
        return np.asarray(np.sqrt(fit.settings.unseen * shares))

    @cached_property
    def _calibration(self) -> LearntRanges:
        return LearntRanges(self.fit, self.df)

    @cached_property
    def _volatility(self) -> Floats:
        """The spread to expect on each scale, over the history's, given the latest errors."""
        settings, posterior = self.fit.settings, self.fit.posterior
        errors = self.fit.errors[0][np.arange(len(posterior.weights)), posterior.weights.argmax(axis=1)]
        errors /= np.sqrt(np.square(errors).sum(axis=1, keepdims=True) / errors.shape[1]) + 1e-300
        recency = persistence.remaining(np.arange(errors.shape[1])[::-1, None] * (np.log(0.5) / settings.half_life))
        recency /= recency.sum()
        size, bias = np.abs(errors) @ recency / np.sqrt(2 / np.pi), errors @ recency
        variance = 1 + settings.recent_share * (size**2 - 1) + settings.bias_share * bias**2
        return np.asarray(settings.near_doubt * np.sqrt(variance))
