"""A fitted table and every question that it answers. The worksheet, Python and the command line all ask here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution, Gathered, no_answer
from xl_intervals.core.summary import Coefficients
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.frames import read_python, read_python_scenarios
from xl_intervals.inputs.level import read_chances, read_level
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.options.row import as_share
from xl_intervals.inputs.scenarios import (
    Scenarios,
    align_values,
    new_weights_for,
    read_scenarios,
    read_values,
    scenarios_of_data,
)
from xl_intervals.inputs.table import Table
from xl_intervals.inputs.targets import read_targets
from xl_intervals.inputs.unknowns import Unknowns, read_unknowns
from xl_intervals.model import scenarios as rows_of
from xl_intervals.model.methods import fit_method
from xl_intervals.model.methods.base import Method, Weights, pick
from xl_intervals.model.outcomes import options_for
from xl_intervals.model.solving import solve
from xl_intervals.model.terms import refuse_not_positive

if TYPE_CHECKING:
    from xl_intervals.model.diagnosis import Finding
    from xl_intervals.model.drivers import Driver
    from xl_intervals.model.search import Candidate

MAX_QUANTILES = 10_000_000

# Overflow is no warning here: the solvers step around it, and a result that it reaches becomes an error.
quietly = np.errstate(all="ignore")
_coverage = lru_cache(maxsize=16)(Coverage)


@dataclass(frozen=True, eq=False)
class Unusual:
    """For each row as it was given: its PI from a fit without it, and "high", "low" or ""."""

    expected: Floats
    lower: Floats
    upper: Floats
    margin: Floats | None
    flag: list[str]


class Model:
    """Results have a value for each scenario, NaN where it has no answer.

    Without `x0`, the scenarios are the rows of the data. `total` asks for their sum, `one_sided` for bounds that
    each hold alone at `level`, and `joint` for bounds that all hold at once.
    """

    def __init__(self, table: Table, options: Options, method: Method | None = None) -> None:
        """`method` is one that is fitted already, such as a group's."""
        self.table, self.options = table, options if method else options_for(table, options, textbook=True)
        self.method = method or fit_method(table, self.options)

    @cached_property
    def for_chances(self) -> "Model":
        """Itself, unless y is all 0s and 1s: a line through those gives no chances, so `yes/no` answers."""
        options = options_for(self.table, self.options)
        return self if options is self.options else Model(self.table, options)

    def scenarios(self, x0: Any = None) -> Scenarios:
        if isinstance(x0, Scenarios):
            return x0
        if x0 is None:
            return self.method.own_scenarios(scenarios_of_data(self.table))
        return read_scenarios(self.table, read_python_scenarios(x0, self.table.given_width))

    def distribution(self, x0: Any = None, *, new_weights: Any = None, total: bool = False) -> Distribution:
        """Of a new y for each scenario, or of their sum."""
        return self._new_values(self.scenarios(x0), new_weights, total)

    def _new_values(self, scenarios: Scenarios, new_weights: Any, total: bool) -> Distribution:
        weights = self._weights(scenarios, new_weights)
        if total:
            return self._of_total(self.method.total, scenarios, weights)
        return self._of_each(self.method.new_values, scenarios, weights)

    @quietly
    def ci(
        self,
        x0: Any = None,
        level: Any = 0.95,
        *,
        total: bool = False,
        mean: bool = False,
        one_sided: bool = False,
        joint: bool = False,
    ) -> Band:
        """Where the average y is."""
        coverage, scenarios = _promise(level, one_sided, joint, total), self.scenarios(x0)
        if not (total or mean):
            return _finite(self._of_each(lambda x, _: self.method.fits(x), scenarios, 1.0).band(coverage))
        weights = self._weights_for_means(scenarios)
        if total:
            return _finite(self._of_total(self.method.total_of_means, scenarios, weights).band(coverage))
        return _finite(self._of_each(self.method.means, scenarios, weights).band(coverage))

    @quietly
    def pi(
        self,
        x0: Any = None,
        level: Any = 0.95,
        *,
        new_weights: Any = None,
        total: bool = False,
        mean: bool = False,
        tolerance: float | None = None,
        one_sided: bool = False,
        joint: bool = False,
    ) -> Band:
        """Where one new y will fall, or with `tolerance` that share of all of them."""
        coverage, scenarios = _promise(level, one_sided, joint, total), self.scenarios(x0)
        if tolerance is None:
            band = self._asked_for(scenarios, new_weights, total).band(coverage, mean and not total)
        elif total:
            raise IntervalError('The option "tolerance" does not apply to a total. Remove one of them.')
        else:
            weights, share = self._weights(scenarios, new_weights), as_share("tolerance", tolerance)
            rows = rows_of.answerable(self.method, scenarios, weights)
            rows = scenarios.complete if rows is None else rows
            band = self.method.tolerance(scenarios.x[rows], pick(weights, rows), share, coverage)
            band = Band.gathered(len(rows), [(rows, band)])
        if mean and total:
            band.fit = self._sum_of_means(scenarios, new_weights, band.fit)
        elif mean and tolerance:
            band.fit = self.distribution(scenarios, new_weights=new_weights).mean()
        return _finite(band)

    @quietly
    def quantile(self, x0: Any, p: Any, *, new_weights: Any = None, total: bool = False) -> Floats:
        """The values that a new y stays under with each chance p: a row for each scenario, a column for each p."""
        chances, scenarios = read_chances(read_python("p", p)), self.scenarios(x0)
        if not total and len(chances) * len(scenarios.x) > MAX_QUANTILES:
            raise IntervalError(
                f"{len(scenarios.x):,} scenarios times {len(chances):,} values of p is past the limit of "
                f"{MAX_QUANTILES:,} results. Every scenario gets every p, so give only a few, such as 0.1 and 0.9.",
                NUM,
            )
        distribution = self.for_chances._asked_for(scenarios, new_weights, total)
        values = np.column_stack([distribution.quantile(p) for p in np.nan_to_num(chances, nan=0.5).tolist()])
        values[:, np.isnan(chances)] = np.nan
        if np.isinf(values).any():
            raise _too_large()
        return values

    @quietly
    def solve(self, x0: Any, target: Any, chance: Any = 0.5, *, new_weights: Any = None) -> Floats:
        """The value for each scenario's "?" at which a new y reaches the target with that chance."""
        unknowns = x0
        if not isinstance(x0, Unknowns):
            unknowns = read_unknowns(self.table, read_python_scenarios(x0, self.table.given_width))
        scenarios, given = unknowns.scenarios, read_python("chance", chance)
        read_chances(given)
        chances, is_blank = align_values(given, scenarios)
        goals, model = read_targets(self.table, read_python("target", target), scenarios), self.for_chances
        chances = np.where(is_blank, 0.5, np.where(goals.is_no, 1 - chances, chances))
        return solve(model.method, unknowns, model._weights(scenarios, new_weights), goals.values, chances)

    @quietly
    def prob(self, x0: Any, target: Any, *, new_weights: Any = None, total: bool = False) -> Floats:
        """The chance that a new y is at least the target."""
        scenarios = self.scenarios(x0)
        goals = read_targets(self.table, read_python("target", target), scenarios, total)
        distribution = self.for_chances._asked_for(scenarios, new_weights, total)
        chances = distribution.above(np.nan_to_num(goals.values))
        return np.where(np.isnan(goals.values), np.nan, np.where(goals.is_no, 1 - chances, chances))

    @quietly
    def inverse(
        self,
        y0: Any,
        level: Any = 0.95,
        *,
        new_weights: Any = None,
        line_only: bool = False,
        one_sided: bool = False,
        joint: bool = False,
    ) -> Band:
        """Which x gave each y. The result's `fit` is that x."""
        readings = y0 if isinstance(y0, Scenarios) else read_values(read_python("y0", y0), self.table.y)
        weights, values = np.inf if line_only else self._weights(readings, new_weights), readings.x[:, 0]
        if self.options.scale.needs_positive:
            refuse_not_positive(values, readings.source, 0, None, "log y")
        rows = ~np.isnan(values + weights)
        band = self.method.inverse(values[rows], pick(weights, rows), _promise(level, one_sided, joint))
        return Band.gathered(len(rows), [(rows, _finite(band))])

    @quietly
    def unusual(self, level: Any = 0.95, *, one_sided: bool = False, joint: bool = False) -> Unusual:
        """Which rows are out of line, each judged by a fit without it."""
        table = self.table
        band = _finite(self.method.unusual(_promise(level, one_sided, joint)))
        is_perfect = not (band.upper > band.lower).any()
        rounding = np.inf if is_perfect else 1e-15 * np.abs(table.y).max()
        is_high, is_low = table.y > band.upper + rounding, table.y < band.lower - rounding
        flags = [""] * table.size
        for flag, rows in (("high", is_high), ("low", is_low)):
            for row in table.rows[rows].tolist():
                flags[row] = flag
        if len(table.y) < table.size:
            band = Band.gathered(table.size, [(table.rows, band)])
        return Unusual(band.fit, band.lower, band.upper, band.margin, flags)

    @quietly
    def coef(self, level: Any = 0.95, *, one_sided: bool = False, joint: bool = False) -> Coefficients:
        """Each term's effect."""
        return self.method.coefficients(_promise(level, one_sided, joint))

    @quietly
    def stats(self) -> Any:
        """How good the fit is, as a record whose fields depend on the method."""
        return self.method.statistics()

    @quietly
    def drivers(self, level: Any = 0.95, *, one_sided: bool = False) -> "list[Driver]":
        """Which drivers matter, largest share of R² first."""
        from xl_intervals.model.drivers import drivers_of

        coverage = _promise(level, one_sided, False)
        return list(self.method.remember("drivers", coverage, lambda: drivers_of(self.method, coverage)))

    @quietly
    def candidates(self, level: Any = 0.95, *, drop: bool = True) -> "list[Candidate]":
        """Which model to use, best first. Without `drop`, every driver stays."""
        from xl_intervals.model.search import best_models

        asked = read_level(level), drop
        return list(self.method.remember("models", asked, lambda: best_models(self.method, *asked)))

    @quietly
    def findings(self, x0: Any = None, level: Any = 0.95) -> "list[Finding]":
        """Whether the intervals can be trusted, worst finding first."""
        from xl_intervals.model.diagnosis import diagnose

        return diagnose(self.method, self.scenarios(x0), read_level(level))

    def _asked_for(self, scenarios: Scenarios, new_weights: Any, total: bool) -> Distribution:
        if self.options.by and (
            error := self.method.why_no_sum(scenarios.x[rows_of.asked(self.table, scenarios)], total)
        ):
            raise error
        return self._new_values(scenarios, new_weights, total)

    def _weights(self, scenarios: Scenarios, given: Any) -> Weights:
        if given is None and self.method.usual_weight:
            return self.method.usual_weight
        return new_weights_for(self.table, scenarios, None if given is None else read_python("new_weights", given))

    def _weights_for_means(self, scenarios: Scenarios) -> Weights:
        """The mean of a y that was fitted on logs depends on its scatter, and so on its weight."""
        weights = self.table.weights
        if weights is None or not self.options.scale.needs_positive:
            return 1.0
        if weights.min() < weights.max() and not scenarios.of_data:
            raise IntervalError(
                'With "log y" and weights that differ, a mean depends on its own weight. '
                "Add the scenarios to the data, with a weight and no y, and omit x0."
            )
        return self._weights(scenarios, None)

    def _sum_of_means(self, scenarios: Scenarios, new_weights: Any, fit: Floats) -> Floats:
        """Exactly the sum of what `mean` gives for each scenario, where that gives one for all that are summed."""
        means = self.distribution(scenarios, new_weights=new_weights).mean()[rows_of.asked(self.table, scenarios)]
        if np.isnan(fit).any() or np.isnan(means).any():
            return self.distribution(scenarios, new_weights=new_weights, total=True).mean()
        return means.sum(keepdims=True)

    def _of_each(
        self, ask: Callable[[Floats, Weights], Distribution], scenarios: Scenarios, weights: Weights
    ) -> Distribution:
        rows = rows_of.answerable(self.method, scenarios, weights)
        if rows is None:
            return ask(scenarios.x, weights)
        if not rows.any():
            return no_answer(len(rows))
        return Gathered(len(rows), [(rows.nonzero()[0], ask(scenarios.x[rows], pick(weights, rows)))])

    def _of_total(
        self, ask: Callable[[Floats, Weights], Distribution], scenarios: Scenarios, weights: Weights
    ) -> Distribution:
        """No answer if one of its scenarios has none."""
        summed, answerable = rows_of.asked(self.table, scenarios), rows_of.answerable(self.method, scenarios, weights)
        if scenarios.of_data and not summed.any():
            raise IntervalError(
                "With x0 omitted, a total is over the rows whose y is missing, and there are none. "
                "Give x0, or add rows with predictors and no y."
            )
        if not summed.any() or (answerable is not None and not answerable[summed].all()):
            return no_answer(1)
        return ask(scenarios.x[summed], pick(weights, summed))


def _promise(level: Any, one_sided: bool, joint: bool, total: bool = False) -> Coverage:
    if joint and total:
        raise IntervalError('The option "joint" does not apply to a total, which is one result. Remove one of them.')
    return _coverage(read_level(level), one_sided, joint)


def _finite(band: Band) -> Band:
    if not isfinite(band.lower.dot(band.upper)) and np.isinf([band.fit, band.lower, band.upper]).any():
        raise _too_large()
    return band


def _too_large() -> IntervalError:
    return IntervalError(
        "A bound is too large for a cell: a scenario is too far from the data, "
        "or the level too high for so few rows. Use nearer scenarios, a lower level or larger units.",
        NUM,
    )
