"""The checks of a forecast."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.checks.copies import flat_end
from xl_intervals.core.checks.forecasts import Trials, verdict_on
from xl_intervals.core.checks.running_total import is_running_total
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.scenarios import Scenarios
from xl_intervals.model.diagnosis import rows
from xl_intervals.model.diagnosis.calendar import unit_of
from xl_intervals.model.diagnosis.finding import DriverValue, Finding, Place, Remedy, Status, of_harm
from xl_intervals.model.diagnosis.scenarios import no_answer, outside_data
from xl_intervals.model.methods.forecast import BETWEEN, NOT_AFTER, UNDETERMINED, ForecastMethod
from xl_intervals.model.methods.forecast.accuracy import usual_horizon
from xl_intervals.model.methods.replay import Replay

_SHORT_HISTORY, _TOO_SHORT_HISTORY = 12, 6
_LOW = 0.2  # the share of misses from which a backtest is worth a Note
_RARE = 0.05  # the chance below which an odd last value or a low backtest is more than luck
_UNSEEN_SHARE = 0.2  # of a cycle that the history lacks: a forecast that reaches further has a Warning
# The codes for a range that was not tested, one that was, and one that was too wide.
_OF_EACH = ("no_backtest", "forecast_backtest", "too_wide")
_OF_TOTAL = ("no_backtest_of_total", "forecast_backtest_of_total", "too_wide_of_total")
_OF_SUMS = ("no_sum_backtest", "sum_backtest", "sum_backtest")
_NO_ANSWER = {NOT_AFTER: "not_after_history", BETWEEN: "between_periods", UNDETERMINED: "drivers_out_of_step"}


def findings(
    forecast: ForecastMethod, scenarios: Scenarios, asked: Ints, level: float, is_backtested: bool = True
) -> Iterator[Finding]:
    table, timeline, x = forecast.table, forecast.timeline, scenarios.x[asked]
    unit = unit_of(timeline, table.predictors[0].name)
    unanswered = forecast.why_unanswered(x)
    answered = ~np.any(list(unanswered.values()), axis=0)
    ahead = np.unique(timeline.periods_at(x[answered])) - timeline.periods[-1]
    horizon = int(ahead[-1]) if len(ahead) else usual_horizon(forecast)

    yield from _surprises(forecast, unit)
    if is_backtested:
        # A slow seller's range has to leave room for the odd order.
        judges_width, facts = not forecast.forecaster.fit.scales.is_intermittent, {"unit": unit, "level": level}
        yield from backtests([forecast.replay()], horizon, len(ahead) > 1, facts, judges_width)

    has_actual = ~np.isnan(forecast.actuals(x)) & answered.any() & (not scenarios.of_data)
    last = DriverValue(0, table.x[timeline.order[-1], 0], timeline.unit != "period")
    if has_actual.any():  # as in a year's outlook, where a past period counts at its y
        yield Finding("Note", "has_actuals", place=Place(scenarios.source, asked[has_actual]), count=has_actual.sum())
        is_gap = unanswered[NOT_AFTER] & ~has_actual
        yield from no_answer(scenarios, asked[is_gap], "no_actual")
        unanswered[NOT_AFTER] &= ~is_gap
    for reason, failed in unanswered.items():
        if not (scenarios.of_data and reason == NOT_AFTER):
            yield from no_answer(scenarios, asked[failed & ~has_actual], _NO_ANSWER[reason], last=last)
    if answered.any() and forecast.y.min() > 0:
        fits = forecast.new_values(x[answered], 1.0).centre()
        if (fits <= 0).any():
            when = timeline.write(timeline.times_at(x[answered])[fits <= 0].min())
            yield Finding("Warning", "falls_to_zero", when=when, goes_below=bool(fits.min() < 0))
    yield from _history(forecast, unit, ahead)
    yield from _patterns(forecast, unit, ahead)
    if len(table.predictors) > timeline.width:
        if answered.any():
            yield from outside_data(forecast, forecast.least_squares, scenarios, asked[answered], None)
        yield from rows.duplicates(forecast.least_squares)


def backtests(
    replays: list[Replay], horizon: int, with_total: bool, facts: dict[str, Any], judges_width: bool = True
) -> Iterator[Finding]:
    """On the replays' trials together. `facts` has the unit and the level, and for sums what they are of."""
    for is_total in (False, True) if with_total else (False,):
        trials = Trials.joined(replay.trials(horizon, facts["level"], is_total) for replay in replays)
        yield _verdict(trials, horizon, is_total, facts, judges_width)


def _verdict(trials: Trials, horizon: int, is_total: bool, facts: dict[str, Any], judges_width: bool) -> Finding:
    untested, tested, too_wide = _OF_SUMS if "groups" in facts else _OF_TOTAL if is_total else _OF_EACH
    verdict, facts = verdict_on(trials, facts["level"], horizon), facts | {"span": horizon if is_total else None}
    if verdict is None:
        return Finding("Note", untested, None, **facts)
    found, reach = verdict.backtest, None if is_total else verdict.reach
    # A gap may hide the last period or two.
    beyond = horizon if reach is not None and reach < 0.8 * horizon else None
    facts |= {"held": found.held, "tried": found.tried, "reach": reach, "beyond": beyond}
    if found.harm:
        return of_harm(found.harm, tested, Remedy("explain_change"), **facts)
    if verdict.too_wide and judges_width:
        return of_harm(verdict.too_wide, too_wide, None, times=verdict.times_too_wide, **facts)
    if 1 - found.held / found.tried > max(_LOW, 2 * found.promised):
        return Finding("Note", tested, None, min(found.chance / _RARE, 1.0), may_be_luck=True, **facts)
    return Finding("Note" if beyond or facts.get("among") else "OK", tested, None, **facts)


def _surprises(forecast: ForecastMethod, unit: str) -> Iterator[Finding]:
    table, timeline, fit = forecast.table, forecast.timeline, forecast.forecaster.fit
    if is_running_total(forecast.y) and _keeps_its_surprises(forecast.y):
        yield Finding("Warning", "running_total", unit=unit, has_timeline=True)
    if count := flat_end(forecast.y):
        place = Place(table.ys, table.rows[timeline.order[[-count]]])
        yield Finding("Warning", "flat_end", count=count, unit=unit, y=forecast.y[-1], place=place)
    fitted = fit.periods + forecast.forecaster.last
    spikes = timeline.order[np.searchsorted(timeline.periods, fitted[fit.is_spike])]
    if fit.is_spike[-1]:
        row, spikes = spikes[-1], spikes[:-1]
        luck, place = 0.0, Place(table.ys, [table.rows[row]])
        with suppress(IntervalError):
            above = forecast.until(len(forecast.y) - 1).new_values(table.x[[row]], 1.0).above(table.y[[row]])[0]
            luck = min(2 * min(above, 1 - above) / _RARE, 1.0)
        yield Finding("Warning", "last_is_odd", None, luck, place=place, y=table.y[row], unit=unit)
    if len(spikes):
        yield Finding("Note", "spikes", place=Place(table.ys, table.rows[spikes]), count=len(spikes))
    if len(shifts := fitted[fit.shifts != 0]):
        when = timeline.write(timeline.times_of(shifts[-1:])[0])
        yield Finding("Note", "new_level", when=when, others=len(shifts) - 1 or None)


def _keeps_its_surprises(y: Floats) -> bool:
    """A tight line through the origin also never falls, but each of its large steps is followed by a small one."""
    steps = np.diff(y / y.max())
    steps = steps[steps >= 0] - steps[steps >= 0].mean()
    return bool(steps[1:] @ steps[:-1] > -0.3 * (steps @ steps) and steps @ steps > 1e-20)


def _history(forecast: ForecastMethod, unit: str, ahead: Floats) -> Iterator[Finding]:
    timeline = forecast.timeline
    count, span = len(timeline.periods), timeline.periods[-1] - timeline.periods[0] + 1
    if count < _SHORT_HISTORY:
        status: Status = "Warning" if count < _TOO_SHORT_HISTORY else "Note"
        yield Finding(status, "short_history", count=count, unit=unit, enough=_SHORT_HISTORY)
    else:
        yield Finding("OK", "enough_history", count=count, unit=unit)
    if timeline.gaps:
        yield Finding("Note", "gaps", count=timeline.gaps, unit=unit)
    if ahead.max(initial=0) > span:
        yield Finding("Warning", "far_ahead", horizon=int(ahead[-1]), span=int(span), unit=unit)


def _patterns(forecast: ForecastMethod, unit: str, ahead: Floats) -> Iterator[Finding]:
    fit, periods = forecast.forecaster.fit, forecast.timeline.periods
    for name, length in forecast.calendar.cycles.items():
        cycle = f"{length} {unit}s" if name == "season" else name
        if name in fit.places():
            is_rough = bool(periods[-1] - periods[0] + 1 < 2 * length - 1)
            yield Finding("Note" if is_rough else "OK", "season", cycle=cycle, is_rough=is_rough)
        else:
            is_serious = bool(ahead.max(initial=0) > max(1, _UNSEEN_SHARE * length))
            facts = {"cycle": cycle, "unit": unit, "needed": int(np.ceil(length)) + 3, "is_serious": is_serious}
            yield Finding("Warning" if is_serious else "Note", "no_season", None, **facts)
    if len(forecast.forecaster.opening.closed):
        yield Finding("Note", "closed_times")
    if breaks := forecast.forecaster.opening.breaks:
        start, end = map(forecast.timeline.write, forecast.timeline.times_of(breaks.latest))
        code = "yearly_break" if breaks.is_sure.any() else "break_seen_once"
        yield Finding("Note", code, start=start, end=None if end == start else end)
    if fit.holidays and fit.holidays.single:
        names = fit.holidays.single
        yield Finding("Note", "holidays", count=len(names), names=", ".join(names[:3]), others=len(names[3:]) or None)
