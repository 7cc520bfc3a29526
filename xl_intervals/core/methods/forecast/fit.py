"""The regression of a history on its drivers, patterns and trend, and the errors that it leaves."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.core.methods.forecast import cycles, glance, holidays, persistence, surprises
from xl_intervals.core.methods.forecast.calendar import WEEK, ForecastCalendar
from xl_intervals.core.methods.forecast.candidates import Candidates
from xl_intervals.core.methods.forecast.drivers import Drivers
from xl_intervals.core.methods.forecast.exact import exact_fit
from xl_intervals.core.methods.forecast.posterior import Posterior, average
from xl_intervals.core.methods.forecast.scales import LOG, RAW, Scales
from xl_intervals.core.methods.forecast.settings import Settings
from xl_intervals.core.terms import MAX_CELLS
from xl_intervals.errors import NUM, IntervalError

_FEWEST_TO_TAME = 12
_SHIFT_LEFT = 2.0  # the size, in ordinary errors, at which a change of level is left in the fit
_LARGEST_SHIFT = 1e5  # a larger one would cost the covariance all its digits
_NEW_UNITS = np.log(50)
_STRAIGHT = 0.9  # the correlation with time from which a fall counts as a straight line
_SERIES_AT_ONCE = 12  # more would save little, as their cross-products grow with the square


class HistoryFit:
    """Periods are counted from the history's last, and each term is measured from its value there."""

    def __init__(
        self, periods: Floats, scales: Scales, drivers: Floats, calendar: ForecastCalendar, settings: Settings
    ) -> None:
        self.periods, self.scales, self.calendar, self.settings = periods, scales, calendar, settings
        self.drivers = Drivers(periods, drivers)
        self.is_long = calendar.step <= WEEK and len(periods) >= settings.calibrated_from
        self.blocks = cycles.supported(calendar, periods)
        self._seldom_changes = np.count_nonzero(np.diff(scales.values[-1])) < len(periods) / 2
        if self._seldom_changes and not scales.rests_on_zero:  # a price or a rate, whose one step is no season
            self.blocks = [each for each in self.blocks if -periods[0] >= 2 * calendar.cycles.get(each.name, 0)]
        self._check_size()
        driven = self.drivers.columns(periods, drivers)
        self.blocks = glance.settled(self.blocks, driven, periods, scales.values[-1], calendar)
        no_holidays = [driven, *(each.columns(periods) for each in self.blocks if each.name in ("quarter", "due days"))]
        self.holidays = holidays.for_calendar(calendar, periods, scales.values[-1], np.vstack(no_holidays), settings)
        if self.holidays:
            self.blocks.insert(max(0, len(self.blocks) - 1), self.holidays.block)
        patterns = [block.columns(periods) for block in self.blocks]
        self._origins = np.concatenate([[], *(pattern[:, -1] for pattern in patterns)])
        self.terms = self._stack(driven, patterns, periods)
        self.spikes, self.shifts = np.zeros_like(scales.values), np.zeros(len(periods))
        self.df = len(periods) - 1 - self.drivers.size
        self._odds_of_new_level = 0.0
        self._whitened: dict[int, Floats] = {}
        self._kinds = persistence.kinds_for(calendar.step, self.is_long, periods, scales.values[-1])

        self._posterior = self._exact_fit()
        self.is_exact = self._posterior is not None
        if not self.is_exact and len(periods) >= _FEWEST_TO_TAME:
            rough = self._tame()
            if self.is_long and len(self.blocks) > 1 and calendar.step < WEEK:
                brief = self._candidates(self._in_brief(rough), [self])
                self._kinds = brief.shortlist(self.terms.size)

    @staticmethod
    def average_together(fits: Iterable["HistoryFit"]) -> None:
        """Saves time, as histories that differ in y alone share all their factorisations."""
        alike: dict[object, list[HistoryFit]] = {}
        for fit in fits:
            if fit._posterior is None:
                design = hash(fit.terms.tobytes()), fit.shifts.tobytes(), fit._kinds.tobytes(), fit.df, *fit.places()
                alike.setdefault(design, []).append(fit)
        for same in alike.values():
            for start in range(0, len(same), _SERIES_AT_ONCE):
                same[start]._average(same[start : start + _SERIES_AT_ONCE])

    @cached_property
    def posterior(self) -> Posterior:
        if self._posterior is None:
            self._average([self])
        assert self._posterior is not None
        return self._posterior

    @cached_property
    def weights(self) -> Floats:
        """Of the scales."""
        if self.is_rebased.any():
            return np.eye(len(self.scales.kinds))[-1]  # only in logs are the old errors like the new
        return self.posterior.log_evidence if self.is_exact else self.scales.weights(self.posterior.log_evidence)

    def terms_at(self, periods: Floats, drivers: Floats) -> Floats:
        patterns = [block.columns(periods) for block in self.blocks]
        return self._stack(self.drivers.columns(periods, drivers), patterns, periods)

    @property
    def coefficients(self) -> Floats:
        """A row for each scale."""
        return self.posterior.mean[:, : len(self.terms)]

    @property
    def is_spike(self) -> Mask:
        return np.asarray(np.abs(self.spikes[-1]) > 1e-9 * np.abs(self.scales.values[-1]))

    @cached_property
    def is_rebased(self) -> Mask:
        """Whether each period starts a level so different that the currency or the units must have changed."""
        if self.scales.kinds[-1] != LOG or not self.shifts.any():
            return np.zeros(len(self.periods), bool)
        logs = self.scales.values[-1]
        return np.asarray((self.shifts != 0) & (np.abs(np.diff(logs, prepend=logs[0])) > _NEW_UNITS))

    @cached_property
    def stops_at_zero(self) -> bool:
        """A y that was never negative stays so, unless it has been falling in a straight line, as a balance may."""
        scales = self.scales
        is_plain = scales.kinds[0] == RAW and self.weights[0] >= 0.5
        if scales.rests_on_zero or scales.is_quantity or not (scales.is_never_negative and is_plain):
            return scales.is_never_negative
        adjusted, times = (
            self.residuals[0] + self.coefficients[0, -1] * self.periods,
            self.periods - self.periods.mean(),
        )
        return bool(adjusted @ times > -_STRAIGHT * adjusted.std() * times.std() * len(times))

    def places(self) -> dict[str, slice]:
        """Where each block is among the terms."""
        ends = list(accumulate([self.drivers.size, *(block.size for block in self.blocks)]))
        return {block.name: slice(*ends[place : place + 2]) for place, block in enumerate(self.blocks)}

    def yearly_pattern(self, periods: Floats) -> Floats:
        """A row for each scale, if the fit has one."""
        block = next(block for block in self.blocks if block.name == "year")
        return self.coefficients[:, self.places()["year"]] @ block.columns(periods)

    def uncentred(self, terms: Floats, place: slice) -> Floats:
        """A block's rows of `terms`, no longer measured from the last period."""
        return terms[place] + self._origins[place.start - self.drivers.size : place.stop - self.drivers.size, None]

    @cached_property
    def residuals(self) -> Floats:
        """What the terms leave of each scale's values, measured from the last period."""
        return self.scales.values - self.scales.values[:, -1:] - self.coefficients @ self.terms

    @cached_property
    def errors(self) -> tuple[Floats, Floats]:
        """One period ahead, from the second row on: by scale and kind of persistence, each as if it followed no gap or
        change of level; and by kind, how many times larger they really were."""
        kinds = self.posterior.kinds
        whitened, deviations = self.whitener.whiten(np.diff(self.residuals), kinds)
        ordinary = np.sqrt(persistence.ONE_STEP[kinds, None])
        return whitened[:, :-2].transpose(1, 0, 2) * ordinary, deviations / ordinary

    @cached_property
    def whitener(self) -> persistence.Whitener:
        sizes = np.minimum(np.abs(self.shifts[1:]) / _SHIFT_LEFT, _LARGEST_SHIFT)
        return persistence.Whitener(self.periods, sizes * sizes)

    def whitened(self, kind: int) -> Floats:
        """The terms but the trend, as a kind of persistence sees them."""
        if kind not in self._whitened:
            self._whitened[kind] = self.whitener.whiten(np.diff(self.terms[:-1]), np.array([kind]))[0][0, :-2]
        return self._whitened[kind]

    def _stack(self, driven: Floats, patterns: list[Floats], periods: Floats) -> Floats:
        terms = np.vstack([driven, *patterns, periods])
        terms[len(driven) : -1] -= self._origins[:, None]
        return terms

    def _average(self, fits: list["HistoryFit"]) -> None:
        """For fits that have this one's terms."""
        of_all, end, size = average(self._candidates(self.terms, fits), self.blocks), 0, len(self.terms)
        for fit in fits:
            start, end, odds = end, end + len(fit.scales.kinds), fit._odds_of_new_level
            fit._posterior = of_all.of_scales(slice(start, end))
            # A spike in the last period was only partly cut, and the level may yet turn out to be either side of that.
            fit._posterior.covariance[:, size, size] += odds * (1 + odds) * fit.spikes[:, -1] ** 2

    def _candidates(self, terms: Floats, fits: list["HistoryFit"]) -> Candidates:
        series = [fit.scales for fit in fits]
        return Candidates(self.whitener, self._kinds, terms, series, self.df, self.settings.trust)

    def _in_brief(self, rough: Floats) -> Floats:
        """The terms with each block as one row, its rough fit. The year keeps its slowest waves, which rival drift."""
        rows = [self.terms[: self.drivers.size]]
        for name, place in self.places().items():
            rows.append(self.terms[place][:4] if name == "year" else (rough[place] @ self.terms[place])[None])
        return np.vstack([*(each for each in rows if np.abs(each).max(initial=0) > 1e-100), self.periods])

    def _tame(self) -> Floats:
        """Cuts down spikes, leaves out closures and rare patterns that do not show, and notes changes of level.
        Returns the rough fit's coefficients."""
        periods, scales, values = self.periods, self.scales, self.scales.values[-1]
        unlimited = np.full(self.drivers.size + 1, surprises.UNLIMITED)
        variances = np.concatenate([unlimited[1:], *(block.generous for block in self.blocks), unlimited[:1]])
        length = next(iter(self.calendar.cycles.values()), 1)
        found = surprises.find(periods, values, self.terms, variances, length, self.settings)

        # The first steps up from almost nothing are large in logs alone.
        if found.shifts.any():
            steps = np.abs(np.diff(scales.values[0]))
            found.shifts[1:][steps < 2 * np.median(steps)] = 0.0

        # Among zeros or repeated values every change is a surprise, and those are all there is to forecast.
        is_lumpy = scales.is_intermittent or self._seldom_changes
        if not is_lumpy and (found.spikes.any() or found.shifts.any()):
            tamed = surprises.tame(values, found, self.settings)
            kept = ~tamed.is_closure
            actual = scales.values[:, kept]
            scales.restate(tamed.values[kept])
            self.spikes, self.shifts = actual - scales.values, tamed.shifts[kept]
            self._odds_of_new_level = tamed.odds_of_new_level
            self.periods, self.terms = periods[kept], self.terms[:, kept]
            self.df = max(1, self.df - int(tamed.is_closure.sum()))

        used = np.ones(len(self.terms), bool)
        for block, place in zip(self.blocks.copy(), self.places().values(), strict=True):
            if block.doubt and (is_lumpy or found.plainness(place) < block.least_plainness):
                used[place] = False
                self.blocks = [each for each in self.blocks if each is not block]
                self.holidays = None if block.name == "holidays" else self.holidays
        self.terms, self._origins = self.terms[used], self._origins[used[self.drivers.size : -1]]
        return found.coefficients[used]

    def _check_size(self) -> None:
        rows, needed = len(self.periods), self.drivers.size + 3
        if rows < needed:
            raise IntervalError(
                f"A forecast needs at least {needed} periods with a y, to tell the errors from the trend"
                f"{' and the drivers' if self.drivers.size else ''}, and there are {rows}. Add history.",
                NUM,
            )
        terms = self.drivers.size + sum(block.size for block in self.blocks) + 2
        if rows * terms > MAX_CELLS:
            raise IntervalError(
                f"{rows:,} periods times {terms} terms is past the limit of {MAX_CELLS:,} cells. "
                "Use a shorter history, a shorter season or fewer drivers.",
                NUM,
            )

    def _exact_fit(self) -> Posterior | None:
        """By the drivers and the trend, or else with the lasting pattern of the shortest cycle too."""
        used = [*range(self.drivers.size), len(self.terms) - 1]
        found = exact_fit(self.terms, used, self.scales.values)
        if not found and (place := self.places().get(next(iter(self.calendar.cycles), ""))):
            lasting = range(place.start, (place.start + place.stop) // 2)
            return exact_fit(self.terms, [*used, *lasting], self.scales.values)
        return found
