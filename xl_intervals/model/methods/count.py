"""Negative binomial regression on a log link, which is Poisson where the counts scatter no more than that."""

from functools import cached_property
from math import nan, sqrt
from typing import cast

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import ABOVE, Distribution
from xl_intervals.core.methods.outcomes.dispersion import HARMLESS, DispersionSlopes, widening
from xl_intervals.core.methods.outcomes.likelihoods import Counts
from xl_intervals.core.methods.outcomes.links import FEW_EVENTS, FitErrors, LogRate
from xl_intervals.core.methods.outcomes.summary import LinkStatistics
from xl_intervals.core.methods.outcomes.whole import LARGEST, Events, summed_events
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.table import Table, find_predictor
from xl_intervals.model.methods.base import Linearised, Weights
from xl_intervals.model.methods.linked import LinkedMethod, refuse_fractions

_CASES = 'under "count" a weight is a number of like cases, and a size or time at risk goes in "exposure"'
_HARMFUL = 1.2  # of a widening: without it, a 95% range holds 92.6%


class CountMethod(LinkedMethod):
    """A row's weight is the number of cases that it stands for. A new value sums as many cases as its weight."""

    title, ratio_name, scale = "a count", "rate ratio", LogRate()
    usual_weight = 1.0

    def __init__(self, table: Table, options: Options) -> None:
        super().__init__(table, options, None if options.exposure is None else _exposure(table, options.exposure))
        self.data = cast(Counts, self.fit.likelihood)
        self.events = float(self.data.repeats.dot(self.data.counts))
        if self.exposure is not None:
            self.positive[self.exposure] = "exposure"

    def _likelihood(self) -> Counts:
        y, weights = self.table.y, self.table.weights
        self._refuse_values(y < 0, 'a count cannot be negative. Correct it, or remove the option "count".')
        self._refuse_values(y >= LARGEST, 'that is too large to count. Correct it, or use "log y" instead of "count".')
        counts = y.round()
        self._refuse_values(
            np.abs(y - counts) > 1e-9,
            'a count is a whole number. Correct it. For a rate, give the events as ys and their base as "exposure".',
        )
        if self.exposure is None or not counts.any():
            self._refuse_one_value("Choose ys that vary.")
        if weights is not None:
            refuse_fractions(weights, "weights", _CASES)
        return Counts(counts, np.ones(len(y)) if weights is None else weights)

    def new_values(self, x: Floats, weights: Weights) -> Distribution:
        return self._events(*self.on_link(x), self._new_cases(x, weights))

    def total(self, x: Floats, weights: Weights) -> Distribution:
        means, cases = np.exp(self.on_link(x)[0]), self._new_cases(x, weights)
        expected, squares = (cases * means).sum(keepdims=True), (cases * means**2).sum(keepdims=True)
        return self._widened(expected, squares, self.fit.variance_of_sum(self.drivers_in(x), cases * means))

    def total_of_means(self, x: Floats, weights: Weights) -> Distribution:
        """R has no range for a sum of several, so that one is always widened in full."""
        link = self.on_link(x)[0]
        variance = self.fit.variance_of_sum(self.drivers_in(x), np.exp(link))
        if len(x) > 1:
            variance = variance * self._widening / self._fit_errors().widening
        return self._sum_of_means(link, variance, self.scale)

    def added(self, parts: list[Distribution]) -> Distribution:
        return summed_events(cast(list[Events], parts))

    def unusual(self, coverage: Coverage) -> Band:
        band = self._events(*self.fit.left_out(), 1.0).band(coverage)
        is_judged = np.isfinite(band.upper)  # the other rows may say next to nothing about one that lies far out
        return Band(*np.where(is_judged, [band.fit, band.lower, band.upper], nan))

    def later_rows(self, x: Floats, weights: Weights, coverage: Coverage) -> Band:
        return self.new_values(x, 1.0).band(coverage)

    def statistics(self) -> LinkStatistics:
        data, theta, error = self.data, nan, nan
        if data.dispersion:
            theta = 1 / data.dispersion
            error = theta**2 / sqrt(max(DispersionSlopes(data).at(data.dispersion, self.fit.link).curvature, 1e-300))
        own = {
            "events": self.events,
            "dispersion": data.dispersion,
            "theta": theta,
            "std error of theta": error,
        }
        return self._statistics(self.fit.rank + bool(data.dispersion), own)

    def linearised(self) -> Linearised:
        if self.exposure is None:
            return super().linearised()
        if not self.drivers:
            raise IntervalError("The exposure is the only predictor, so there is no driver to compare. Add one.")
        typical = LogRate(float(np.median(self.table.x[:, self.exposure])))
        return super().linearised()._replace(scale=typical, columns=self.drivers)

    @cached_property
    def _widening(self) -> float:
        """For a dispersion that is itself an estimate. A zero says about half as much of it as another count."""
        data = self.data
        cases = float(data.repeats @ np.where(data.counts > 0, 1.0, 0.5))
        return widening(max(cases, self.fit.rank + 3.0), self.fit.rank) if data.dispersion else 1.0

    def _fit_errors(self) -> FitErrors:
        """R takes the dispersion as known. Its range stands where that holds 93% of the time or more."""
        share = min(max((self._widening - HARMLESS) / (_HARMFUL - HARMLESS), 0.0), 1.0)
        return FitErrors(1 + share * (self._widening - 1), ABOVE if self.events < FEW_EVENTS else 0)

    def _new_cases(self, x: Floats, weights: Weights) -> Floats:
        cases = np.zeros(len(x)) + weights
        refuse_fractions(cases, "new_weights", _CASES)
        return cases

    def _events(self, link: Floats, variances: Floats, cases: Weights) -> Events:
        means = np.exp(link)
        return self._widened(cases * means, cases * means**2, (cases * means) ** 2 * variances)

    def _widened(self, expected: Floats, squares: Floats, doubt: Floats) -> Events:
        """`squares` is the sum of each case's squared mean."""
        variance = self._widening * (expected + self.data.dispersion * squares)
        return Events(expected, variance - expected, self._widening * doubt, self.events)


def _exposure(table: Table, name: str) -> int:
    column = find_predictor(table, name, "exposure")
    predictor, values = table.predictors[column], table.x[:, column]
    if predictor.levels or predictor.is_date:
        raise IntervalError(
            f"The option exposure={show(name)} needs each row's size, such as policies, but that column holds "
            f"{'labels' if predictor.levels else 'dates'}. Name a column of amounts, or remove the option."
        )
    if (values <= 0).any():
        row = int(table.rows[(values <= 0).argmax()])
        raise IntervalError(
            f"{table.xs.place(row, column)} holds {show(table.xs.cell(row, column))}, but an exposure must be above "
            "zero: with nothing at risk, nothing can be counted. Correct it, or clear it to leave its row out.",
            NUM,
        )
    return column


METHOD = CountMethod
