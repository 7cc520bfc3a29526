"""The checks of a textbook or adaptive range."""

from collections.abc import Iterator

import numpy as np

from xl_intervals.core.arrays import Ints, Mask
from xl_intervals.core.band import Band
from xl_intervals.core.checks import backtest
from xl_intervals.core.checks.errors import LEAST_DF, Errors
from xl_intervals.core.checks.runs import runs
from xl_intervals.core.coverage import Coverage, multiplier
from xl_intervals.core.inverse import slope_doubt
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.model.diagnosis import over_time, rows
from xl_intervals.model.diagnosis.calendar import Calendar, calendar_of
from xl_intervals.model.diagnosis.finding import Finding, Remedy, of_harm
from xl_intervals.model.diagnosis.kind import wrong_kind
from xl_intervals.model.diagnosis.scatter import ADAPTIVE, Scatter
from xl_intervals.model.diagnosis.scenarios import outside_data, undetermined
from xl_intervals.model.methods import fit_method
from xl_intervals.model.methods.textbook import TextbookMethod
from xl_intervals.model.outcomes import is_yes_no


def findings(method: TextbookMethod, scenarios: Scenarios, asked: Ints, level: float) -> Iterator[Finding]:
    table, regression = method.table, method.regression
    calendar = method.remember("calendar", None, lambda: calendar_of(table))
    kind = list(wrong_kind(method, scenarios.x[asked], level))
    # On a timeline, a forecast may mend a count's range too, so its advice comes first.
    kind_is_first = not (calendar and calendar.is_sure) or is_yes_no(table)
    yield from kind if kind_is_first else ()
    if not regression.sigma:
        yield Finding("Note", "perfect_fit")
    elif regression.df >= LEAST_DF:
        yield from method.remember("errors", level, lambda: [*_of_errors(method, Errors(regression), calendar, level)])
    yield from () if kind_is_first else kind
    if len(asked):
        x = scenarios.x[asked]
        known = ~np.isnan(regression.solution.at(x)[0])
        yield from undetermined(regression, scenarios, asked[~known])
        if known.any():
            yield from outside_data(method, regression, scenarios, asked[known], calendar)
    yield rows.enough_rows(regression)
    if regression.design.is_straight and slope_doubt(regression, multiplier(Coverage(level), regression.df)) >= 1:
        yield Finding("Note", "no_clear_slope", level=level)
    yield from rows.duplicates(regression)


def _of_errors(method: TextbookMethod, errors: Errors, calendar: Calendar | None, level: float) -> Iterator[Finding]:
    table, options = method.table, method.options
    yield from rows.copied(table)
    scatter = Scatter(method, errors)
    held = backtest.held_when_left_out(errors, Coverage(level))
    covered = Remedy("adaptive_allows") if options.adaptive else None
    # Along a column that only counts up and is not named as time, runs are better put down to a curve.
    if calendar and calendar.is_named_otherwise and (scatter.bends or not runs(errors, calendar.timeline.order).harm):
        calendar = None
    if calendar:
        in_time = list(_in_time_order(method, errors, calendar, level))
        yield from in_time
        if calendar.is_sure and any(finding.advice == "forecast" for finding in in_time):
            covered = Remedy("forecast_first", "forecast")
    else:
        yield from over_time.hidden_order(table, options, errors, scatter.curve)
        yield _left_out_in_turn(method, errors, held, level)
    yield from scatter.findings(held, level, covered)
    yield rows.steering_rows(table, errors)


def _in_time_order(method: TextbookMethod, errors: Errors, calendar: Calendar, level: float) -> Iterator[Finding]:
    table, regression, order = method.table, method.regression, calendar.timeline.order
    remedy, carried = calendar.remedy(table, method.options), runs(errors, order)
    yield from over_time.running_total(table, order, carried, calendar.unit)

    def predict(earlier: Ints, later: Ints) -> Band:
        try:
            refit = fit_method(table.take(earlier), method.options)
        except IntervalError:
            return Band(*np.full((3, len(later)), np.nan))
        return refit.new_values(table.x[later], errors.roots[later] ** 2).band(Coverage(level))

    if method.options.adaptive:
        found = backtest.by_refitting(table.y, order, regression.rank + LEAST_DF, predict, Coverage(level))
    else:
        found = backtest.in_time_order(errors, order, Coverage(level))
    if found:
        of_time = calendar.is_sure or carried.harm or method.options.adaptive
        otherwise = Remedy(remedy.code, "adaptive", or_adaptive=True, **remedy.details)
        yield over_time.later_rows(found, calendar.unit, level, remedy if of_time else otherwise)
    yield over_time.runs_in_errors(carried, calendar.unit, remedy)
    yield from over_time.missed_season(errors, calendar, remedy)


def _left_out_in_turn(method: TextbookMethod, errors: Errors, held: Mask, level: float) -> Finding:
    coverage = Coverage(level)
    found = backtest.tally(held[errors.judged], coverage)
    if method.options.adaptive:
        ranges = method.unusual(coverage)
        found = backtest.of_band(method.table.y, ranges.lower, ranges.upper, coverage) or found
    evidence = {"level": level, "held": found.held, "tried": found.tried}
    if found.harm:
        return of_harm(
            found.harm, "backtest", Remedy("explain_rows") if method.options.adaptive else ADAPTIVE, **evidence
        )
    if found.needlessly_wide and not method.options.adaptive:
        return Finding("Note", "backtest", Remedy("adaptive_is_narrower", "adaptive"), **evidence)
    return Finding("OK", "backtest", None, **evidence)
