"""A forecast's trend, season, holidays and drivers, each under the name that a user knows it by."""

from calendar import day_name, month_name
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.coverage import Coverage, multiplier
from xl_intervals.core.methods.forecast import explanation
from xl_intervals.core.methods.forecast.calendar import DAYS_A_YEAR
from xl_intervals.core.methods.forecast.cycles import Pattern
from xl_intervals.core.methods.forecast.dates import Dates
from xl_intervals.core.special import stdtr
from xl_intervals.core.summary import Coefficients

if TYPE_CHECKING:
    from xl_intervals.model.methods.forecast import ForecastMethod

_MOST_PLACES = 100_000


class Contributions(NamedTuple):
    """In y's units, for each period. Trend, season, holidays and drivers add up to `fit`."""

    fit: Floats
    trend: Floats  # the level, as the history up to then suggests it
    season: Floats
    holidays: Floats
    drivers: dict[str, Floats]  # by name, each against its mean over the history
    fading: Floats  # the part of `trend` that is a recent good or bad spell, or its momentum, dying away


def contributions(forecast: "ForecastMethod", periods: Floats, drivers: Floats, fit: Floats) -> Contributions:
    parts, unknown = explanation.parts(forecast.forecaster, periods, drivers), 0 * fit
    by_name: dict[str, Floats] = {}
    for term in forecast.design.terms[1:]:
        name = " × ".join(
            forecast.table.predictors[forecast.timeline.width + each].name for each in sorted(term.predictors)
        )
        by_name[name] = by_name.get(name, unknown) + parts.drivers[term.span.start - 1 : term.span.stop - 1].sum(axis=0)
    trend = fit - parts.season - parts.holidays - parts.drivers.sum(axis=0)
    return Contributions(fit, trend, parts.season + unknown, parts.holidays + unknown, by_name, parts.fading + unknown)


def coefficients(forecast: "ForecastMethod", coverage: Coverage) -> Coefficients:
    forecaster, unit = forecast.forecaster, forecast.timeline.unit
    effects = explanation.Effects(forecaster)
    names, found = [f"Trend per {unit}"], [effects.of_trend()]
    for block in forecaster.fit.blocks:
        labelled = dict(_holidays(forecast) if block.name == "holidays" else _places(forecast, block))
        if labelled:
            names += labelled
            found.append(effects.of_block(block.name, np.array(list(labelled.values())).T))
    names += forecast.design.names()[1:]
    estimate, error = np.hstack([*found, effects.of_drivers()])
    df = forecaster.fit.df
    margin, t = error * multiplier(coverage, df, len(names), len(names)), np.where(error > 0, estimate / error, np.nan)
    return Coefficients(names, estimate, error, t, 2 * stdtr(df, -np.abs(t)), estimate - margin, estimate + margin)


def _places(forecast: "ForecastMethod", block: Pattern) -> Iterator[tuple[str, Floats]]:
    """The block's mean terms at each place in its coming cycle, less their mean over all of it."""
    calendar = forecast.forecaster.fit.calendar
    if block.terms:
        yield from zip((f"Season: {name}" for name in block.terms), np.eye(block.size), strict=True)
        return
    if block.name == "fortnight":
        length = 2 * calendar.cycles.get("week", 1)
    else:
        length = calendar.cycles.get(block.name) or DAYS_A_YEAR / calendar.step
    periods = np.unique(np.linspace(1, round(length), min(round(length), _MOST_PLACES)).round())
    opening, times = forecast.forecaster.opening, periods + forecast.forecaster.last
    periods = periods[opening.shares_at(times)[1] == 1 if block.name == "year" else opening.is_open(times)]
    labels = _labels(forecast, block.name, periods)
    columns = block.columns(periods)
    columns -= columns.mean(axis=1, keepdims=True)
    for label in sorted(set(labels)):
        yield f"Season: {label[1]}", columns[:, [each == label for each in labels]].mean(axis=1)


def _labels(forecast: "ForecastMethod", cycle: str, periods: Floats) -> list[tuple[int, str]]:
    """Each period's place in the cycle, and its name."""
    calendar, last = forecast.forecaster.fit.calendar, forecast.forecaster.last
    length = calendar.cycles.get(cycle)
    if calendar.days is None or (cycle == "season" and length != forecast.timeline.season):
        timeline = forecast.timeline
        places = np.floor((periods + last - timeline.periods[0]) % (length or 1))
        first_times = timeline.times_of(timeline.periods[0] + places).tolist()
        return [(int(place), f"as in {timeline.write(time)}") for place, time in zip(places, first_times, strict=True)]
    if cycle == "season":
        cycle = next(iter(forecast.timeline.cycles))
    times = calendar.days(periods)
    dates = Dates(times)
    if cycle == "day":
        return [(hour, f"{hour:02}:00") for hour in (times % 1 * 24 + 1e-6).astype(np.intp).tolist()]
    if cycle == "week":
        return [(day, day_name[day]) for day in dates.weekday.tolist()]
    if cycle == "fortnight":
        return [(day, f"fortnightly, as on {np.datetime64(day, 'D')}") for day in dates.days.tolist()]
    if cycle == "quarter":
        weeks = np.minimum(((dates.month - 1) % 3 * 30.5 + dates.day + 6) // 7, 13).astype(np.intp)
        return [(week, f"week {week} of the calendar quarter") for week in weeks.tolist()]
    if cycle == "month" and calendar.step == 7:
        return [(week, f"week {week} of the month") for week in ((dates.day + 6) // 7).tolist()]
    if cycle == "month" and length == 2:
        return [
            (half, f"{('first', 'second')[half]} half of the month")
            for half in (dates.day == dates.day.max()).astype(int).tolist()
        ]
    if cycle == "month":
        return [(day, f"day {day} of the month") for day in dates.day.tolist()]
    if forecast.timeline.unit == "quarter":
        return [(quarter, f"Q{quarter}") for quarter in ((dates.month + 2) // 3).tolist()]
    return [(month, month_name[month]) for month in dates.month.tolist()]


def _holidays(forecast: "ForecastMethod") -> Iterator[tuple[str, Floats]]:
    fit = forecast.forecaster.fit
    if fit.holidays:
        yield from ((f"Holiday: {name}", terms) for name, terms in fit.holidays.typical(fit.periods).items())
