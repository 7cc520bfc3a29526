"""The cycles and holidays that a timeline and the options give a forecast."""

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.forecast import unnamed_season
from xl_intervals.core.methods.forecast.calendar import DAYS_A_YEAR, ForecastCalendar, comes_round
from xl_intervals.errors import NUM, IntervalError
from xl_intervals.inputs.countries import NO_HOLIDAYS, holidays_of
from xl_intervals.inputs.options import Options
from xl_intervals.inputs.timeline import Timeline

_SECONDS_A_DAY = 86_400


def calendar_of(timeline: Timeline, options: Options, y: Floats) -> ForecastCalendar:
    """`y` is in time order."""

    def days(periods: Floats) -> Floats:
        return np.asarray(timeline.dates(periods)).astype(np.int64) / _SECONDS_A_DAY

    step = DAYS_A_YEAR / timeline.cycles["year"] if "year" in timeline.cycles else np.inf
    step = 1.0 if timeline.unit == "weekday" else round(step, 9)
    calendar = ForecastCalendar(_cycles(timeline, options.season, y), step, days if timeline.has_dates else None)
    if options.holidays is None:
        return calendar
    if options.holidays.strip().lower() == NO_HOLIDAYS:
        return calendar._replace(has_holidays=False)
    country = holidays_of(options.holidays)
    if not calendar.can_show_holidays:
        raise IntervalError(
            'The option "holidays" needs a timeline of calendar dates, by the hour, day, week, month or quarter. '
            "Put such dates first among the drivers, or remove the option."
        )
    return calendar._replace(country=country)


def _cycles(timeline: Timeline, season: int | None, y: Floats) -> dict[str, float]:
    """A history too short for a cycle of its timeline goes without; one that was asked for is never ignored."""
    if season is None:
        is_unnamed = timeline.unit == "period" and not timeline.cycles
        found = unnamed_season.length_of(timeline.periods, y) if is_unnamed else None
        return {"season": found} if found else timeline.cycles
    if not comes_round(timeline.periods, season):
        raise IntervalError(
            f"season={season} needs a history that comes round again, at least {season + 3} periods in a row, but "
            f'there are {len(timeline.periods):,} with a y. Add history, or use "season=1" for no season.',
            NUM,
        )
    return {"season": season} if season > 1 else {}
