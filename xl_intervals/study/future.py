"""The periods to forecast, the year that they belong to, and the same periods a year before."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.doors import by_door
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.block import MAX_ROWS
from xl_intervals.inputs.timeline import Timeline
from xl_intervals.model.methods.groups import Group
from xl_intervals.study.cases import Cases, cases_at, gathered
from xl_intervals.study.fitting import Study
from xl_intervals.study.request import MAX_PERIODS, Request

_USUAL_HORIZON = {"month": 12, "quarter": 4, "year": 3, "week": 13, "day": 7, "weekday": 5, "hour": 24}
_OR_AS_SCENARIOS = by_door(", or give them with --new", ribbon=", or pick them as the menu's Scenarios", page="")


@dataclass(frozen=True, eq=False)
class Year:
    """The year in which the next period falls. Periods are those of the study's clock."""

    number: int  # the calendar year in which it ends
    end_month: int | None  # None where the periods have no dates
    first: float  # its first period
    last: float
    previous_first: float  # the first period of the year before
    ahead: int  # how many of its periods are still to come


def _actuals(study: Study, group: Group, wanted: Floats) -> Floats:
    periods, y = study.history(group)
    at = np.minimum(periods.searchsorted(wanted), len(y) - 1)
    return np.where(periods[at] == wanted, y[at], np.nan)


def year_before(study: Study, group: Group, periods: Floats) -> Floats:
    """A group's y a year before these periods, or NaN. Its amount was 0 before it began and after it stopped."""
    then, own = periods - periods_a_year(study), study.history(group)[0]
    was_closed = (then < own[0]) | ((then > own[-1]) & (group in study.stopped))
    was_zero = study.is_amount & was_closed & (then >= study.first_period) & (then <= study.last_period)
    return np.where(was_zero, 0.0, _actuals(study, group, then))


def periods_a_year(study: Study) -> float:
    """Back to the same day of the week. NaN where the timeline has no years."""
    cycles = {"year": 1.0} if study.clock.unit == "year" else study.clock.cycles
    return float(np.round(cycles.get("year", np.nan) / cycles.get("week", 1)) * cycles.get("week", 1))


def actuals_at(study: Study, x: Floats, of_group: Callable[[Study, Group, Floats], Floats] = _actuals) -> Floats:
    """The y of each scenario's group and period, or NaN where the history lacks it."""
    periods, found = study.periods_at(x), np.full(len(x), np.nan)
    for group, rows in study.rows_by_group(x).items():
        found[rows] = of_group(study, group, periods[rows])
    return found


def current_year(clock: Timeline, end_month: int | None) -> Year | None:
    length = clock.cycles.get("year")
    if length is None or 2 * length > MAX_PERIODS:
        return None
    last, reach = clock.periods[-1], int(length) + 8
    around = last + np.arange(-2 * reach, reach + 1)
    coming = clock.periods_of(clock.following(reach))
    dates, years = clock.dates(around), clock.years(around)
    if dates is not None and end_month not in (None, 12):
        years = (dates.astype("datetime64[M]").astype(float) + 12 - (end_month or 12)) // 12 + 1970
    if years is None:
        return None
    number = years[around == coming[0]][0]
    own, previous = around[years == number], around[years == number - 1]
    month = None if dates is None else end_month or 12
    return Year(int(number), month, own[0], own[-1], previous[0], int(np.count_nonzero(coming <= own[-1])))


def future_cases(study: Study, request: Request, given: Cases, year: Year | None) -> Cases:
    """The next periods of each group, and then any other scenarios."""
    if request.year_end and not year:
        year_end = by_door("--year-end", ribbon="the menu's Year's outlook", page="the year's end")
        raise IntervalError(f"A year's outlook needs dates, or periods that name their year. Leave out {year_end}.")
    has_drivers = bool(study.other_drivers)
    if not request.has_scenarios:  # rows with no y within the history are gaps
        is_later = np.zeros(len(given), dtype=bool)
        for group, rows in study.rows_by_group(given.x).items():
            if line := study.timelines.get(group):
                is_later[rows] = line.periods_at(group.own_x(given.x[rows])) > line.periods[-1]
        given = given.take(np.flatnonzero(is_later))
    count = max(request.periods or 0, year.ahead if year and request.year_end else 0)
    if not count and len(given):
        return given
    count = count or (1 if has_drivers else _USUAL_HORIZON.get(study.clock.unit, 6))
    ahead = next_cases(study, count, catch_up=request.year_end is not None)
    found = _matching_rows(study, ahead.x, given.x)
    is_given = found >= 0
    if has_drivers:
        _refuse_missing_drivers(study, ahead, is_given)
        return given.take(found)
    ahead.targets[is_given], ahead.names[is_given] = given.targets[found[is_given]], given.names[found[is_given]]
    others = np.setdiff1d(np.arange(len(given)), found) if request.has_scenarios else found[:0]
    return gathered([(ahead, np.arange(len(ahead))), (given, others)])


def next_cases(study: Study, count: int, catch_up: bool = False) -> Cases:
    """The next periods of each group, with other drivers at 0. `catch_up` adds those that a late group lacks."""
    clock, table, ended = study.clock, study.table, study.ended
    if count * len(study.models) > MAX_ROWS:
        raise IntervalError(
            f"{count:,} periods for {len(study.models):,} groups are past the limit of {MAX_ROWS:,} answers. "
            "Forecast fewer periods."
        )
    shared, parts = clock.following_rows(count), []
    for group, line in study.timelines.items():
        times = line.following_rows(count) if group in ended else shared
        if catch_up and group not in ended:
            missed = line.following_rows(max(1, int(clock.periods[-1] - study.history(group)[0][-1])))
            times = np.vstack([missed[clock.periods_at(missed) <= clock.periods[-1]], times])
        x = np.zeros((len(times), len(table.predictors)))
        x[:, study.time_columns], x[:, table.groups] = times, group.codes
        parts.append(x)
    return cases_at(np.vstack(parts))


def _matching_rows(study: Study, wanted: Floats, among: Floats) -> Ints:
    """For each wanted row, the first of `among` with its group and period, or -1."""

    def keys(x: Floats) -> list[tuple[float, ...]]:
        return list(map(tuple, np.column_stack([x[:, study.table.groups], study.periods_at(x)]).tolist()))

    first = {key: row for row, key in reversed(list(enumerate(keys(among))))}
    return np.array([first.get(key, -1) for key in keys(wanted)], dtype=np.intp)


def _refuse_missing_drivers(study: Study, ahead: Cases, is_given: Mask) -> None:
    for group, rows in study.rows_by_group(ahead.x).items():
        if not is_given[rows].all():
            names = ", ".join(study.table.predictors[at].name for at in study.other_drivers)
            raise IntervalError(
                f"A forecast needs the future values of {names}, and has them for {is_given[rows].sum()} of the next "
                f"{len(rows)} periods{f' of {group.name}' if group.labels else ''}. "
                f"Add those rows with {study.table.y_name} left blank{_OR_AS_SCENARIOS}."
            )
