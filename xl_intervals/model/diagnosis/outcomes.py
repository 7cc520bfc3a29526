"""The checks of a range under `yes/no` or `count`."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.checks import backtest
from xl_intervals.core.checks.errors import LEAST_DF, Errors
from xl_intervals.core.checks.harm import Harm, judge
from xl_intervals.core.checks.outcomes import EVENTS_PER_TERM, calibration, excess_zeros, few_events
from xl_intervals.core.checks.runs import runs
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.methods.outcomes.dispersion import ENOUGH_DF
from xl_intervals.core.special import gammainc
from xl_intervals.core.terms.spline import FEWEST_VALUES
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.model.diagnosis import over_time, rows
from xl_intervals.model.diagnosis.calendar import calendar_of
from xl_intervals.model.diagnosis.finding import DriverValue, Finding, Place, Remedy, Status, of_harm
from xl_intervals.model.diagnosis.scenarios import outside_data, undetermined
from xl_intervals.model.methods.count import CountMethod
from xl_intervals.model.methods.linked import LinkedMethod
from xl_intervals.model.methods.yes_no import YesNoMethod
from xl_intervals.model.proposals import MAX_DRIVERS

Fitted = YesNoMethod | CountMethod


def findings(method: Fitted, scenarios: Scenarios, asked: Ints, level: float) -> Iterator[Finding]:
    for finding in (
        *method.remember("checks", level, lambda: [*_of_fit(method, level)]),
        *_of_scenarios(method, scenarios, asked),
    ):
        finding.table = method.driver_table
        yield finding


def _of_fit(method: Fitted, level: float) -> Iterator[Finding]:
    fit, table = method.fit, method.table
    if fit.separated.any():
        place = Place(table.ys, table.rows[fit.separated])
        yield Finding(
            "Warning", "separation", count=int(fit.separated.sum()), place=place, is_count=method.options.count
        )
    yield from _of_counts(method, level) if isinstance(method, CountMethod) else _of_wins(method, level)
    if len(table.y) >= fit.basis.design.size + LEAST_DF and fit.regression.sigma:
        calendar = calendar_of(method.driver_table)
        if calendar and calendar.is_sure:
            carried = runs(Errors(fit.regression), calendar.timeline.order)
            may_forecast = method.options.count and method.exposure is None
            remedy = calendar.remedy(table, method.options) if may_forecast else Remedy("explain_change")
            yield over_time.runs_in_errors(carried, calendar.unit, remedy)
    if method.drivers:
        yield from rows.duplicates(fit.basis)


def _of_wins(method: YesNoMethod, level: float) -> Iterator[Finding]:
    table, trials, scatter = method.table, method.trials, method.scatter
    rarer = (table.outcomes or ("no", "yes"))[int(method.wins <= method.losses)]
    yield _enough_events(method, min(method.wins, method.losses), method.wins + method.losses, rarer)
    yield _calibration(method, trials * method.scale.back(method.fit.link), table.y * trials, scatter.of_fit)
    if method.has_shares and scatter.df:
        if scatter.is_likely:
            yield Finding("Note", "shares_widened", ratio=scatter.ratio)
        elif scatter.df < ENOUGH_DF:
            yield Finding("Note", "shares_untested")
        else:
            yield Finding("OK", "binomial_scatter")
        yield from _left_out_in_turn(method, level)


def _of_counts(method: CountMethod, level: float) -> Iterator[Finding]:
    data, means = method.data, np.exp(method.fit.link)
    cases = float(data.repeats.sum())
    yield _enough_events(method, method.events, cases, None)
    yield _calibration(method, data.repeats * means, data.repeats * data.counts)
    if (df := cases - method.fit.rank) < LEAST_DF:
        return
    pearson = float(data.repeats @ ((data.counts - means) ** 2 / np.maximum(means, 1e-100)))
    if (ratio := 1 + data.dispersion * float(data.repeats @ means) / cases) >= 1.05:
        yield Finding("OK", "counts_scatter", ratio=ratio)
    elif means.mean() > 1 and judge(float(gammainc(df / 2, pearson / 2)), 1 - pearson / df, 0.3, 1.0):
        yield Finding("Note", "counts_steady", ratio=pearson / df)
    else:
        yield Finding("OK", "poisson_scatter")
    zeros = excess_zeros(data, means)
    facts = {"seen": zeros.seen, "expected": zeros.expected}
    yield (
        of_harm(zeros.harm, "excess_zeros", None, **facts) if zeros.harm else Finding("OK", "zeros_fit", None, **facts)
    )
    yield from _left_out_in_turn(method, level)


def _enough_events(method: LinkedMethod, events: float, cases: float, rarer: str | None) -> Finding:
    terms = method.fit.rank
    facts = {"events": events, "cases": cases, "terms": terms, "rarer": rarer, "is_count": rarer is None}
    if not (harm := few_events(events, cases, terms)):
        return Finding("OK", "enough_events", None, **facts)
    status: Status = "Warning" if harm == Harm.SERIOUS else "Note"
    code = "few_cases" if cases < events else "few_events"
    return Finding(status, code, None, enough=EVENTS_PER_TERM * terms, can_shrink=terms > 2, **facts)


def _calibration(method: LinkedMethod, expected: Floats, seen: Floats, inflation: float = 1.0) -> Finding:
    found = calibration(method.fit, expected, seen, inflation)
    if found is None:
        return Finding("Note", "calibration_untested")
    if not found.harm:
        return Finding("OK", "calibrated")
    facts = {"expected": round(found.expected, 0), "seen": round(found.seen, 0)}
    facts["can_search"] = len(method.table.predictors) <= MAX_DRIVERS
    if (column := found.column) is None:
        return of_harm(found.harm, "off_along_fit", None, **facts)
    low, high = DriverValue(column, found.low), DriverValue(column, found.high)
    facts |= {"is_one_value": found.low == found.high, "is_range": found.low < found.high}
    design = method.fit.basis.design
    is_straight = design.spans[column].stop - design.spans[column].start == 1
    may_curve = is_straight and len(np.unique(method.fit.x[:, column])) >= FEWEST_VALUES
    return of_harm(
        found.harm, "off_along_driver", None, column=column, low=low, high=high, may_curve=may_curve, **facts
    )


def _left_out_in_turn(method: LinkedMethod, level: float) -> Iterator[Finding]:
    band = method.unusual(Coverage(level))
    if found := backtest.of_band(method.table.y, band.lower, band.upper, Coverage(level)):
        facts = {"level": level, "held": found.held, "tried": found.tried}
        if found.harm:
            yield of_harm(found.harm, "backtest", Remedy("explain_rows"), **facts)
        else:
            yield Finding("OK", "backtest", None, **facts)


def _of_scenarios(method: LinkedMethod, scenarios: Scenarios, asked: Ints) -> Iterator[Finding]:
    """The exposure has no part in this: any size can be asked about."""
    if not (len(asked) and method.drivers):
        return
    order = [scenarios.source_column(column) for column in method.drivers]
    scenarios, of_drivers = replace(scenarios, x=method.drivers_in(scenarios.x), order=order), copy(method)
    of_drivers.table = method.driver_table
    is_known = ~np.isnan(method.fit.at(scenarios.x[asked])[0])
    yield from undetermined(method.fit.basis, scenarios, asked[~is_known])
    if is_known.any():
        yield from outside_data(of_drivers, method.fit.basis, scenarios, asked[is_known], None)
