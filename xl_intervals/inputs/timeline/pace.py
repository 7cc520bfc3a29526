"""Which step sorted times keep, what it is called, and the cycles that it can show."""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.periods.units import UNIT_OF_MONTHS, YearParts, start_of_period
from xl_intervals.inputs.text.dates import (
    LAST_SERIAL,
    LIKELY_SERIALS,
    LIKELY_YEARS,
    are_years,
    days_of,
    first_days,
    months_of,
)
from xl_intervals.inputs.timeline.steps import (
    EXACT,
    SECONDS_A_DAY,
    SHIFTED,
    DaysOfMonth,
    Drifting,
    Even,
    Months,
    Slots,
    Steps,
    days_and_seconds,
    typical,
)

_ROUNDED = 0.1  # of a step: times typed with few decimals, such as 2024.08
_FEWEST_TO_DRIFT = 8
_DAYS_A_YEAR = 365.25
_FIRST_TIMED_DAY = 25_000  # 1968: bare numbers below it with small steps are measurements, not times of day
_WEEKDAYS = np.arange(5.0) * SECONDS_A_DAY
_CYCLES_OF: dict[str, dict[str, float]] = {
    "quarter": {"year": 4},
    "month": {"year": 12},
    "week": {"year": _DAYS_A_YEAR / 7},
    "day": {"week": 7, "year": _DAYS_A_YEAR},
    "hour": {"day": 24, "week": 168, "year": 24 * _DAYS_A_YEAR},
}
_CLOCK_STEPS = {1: "second", 60: "minute", 3600: "hour"}


class Pace(NamedTuple):
    steps: Steps
    unit: str
    cycles: dict[str, float]
    has_dates: bool = False


def looks_dated(times: Floats, is_date: bool) -> bool:
    inner = times[1:-1] if len(times) > 4 else times  # one mistyped year must not turn dates into plain numbers
    is_likely = LIKELY_SERIALS[0] <= inner[0] and inner[-1] <= LIKELY_SERIALS[1]
    return bool((is_date or is_likely) and max(-times[0], times[-1]) <= LAST_SERIAL)


def pace_of(times: Floats, is_date: bool) -> Pace | None:
    """Of sorted times that all differ. None if they keep no step."""
    if not looks_dated(times, is_date):
        return _pace_of_numbers(times)
    gaps = np.diff(times)
    usual = typical(gaps)
    # Times of day do not count, unless they make the step itself, as 36 hours or a twelfth of a year do.
    is_fraction = abs(usual - round(usual)) > EXACT and usual - gaps.min() < EXACT
    if usual >= 0.75 and not (is_fraction and _even_steps(times, EXACT)):
        days = days_of(times)
        return _pace_of_days(days) if np.diff(days).all() else _daily(days)
    return _pace_of_clock(times) if is_date or times[0] > _FIRST_TIMED_DAY else _pace_of_numbers(times)


def pace_of_periods(times: Floats, parts: YearParts, has_years: bool) -> Pace:
    """For periods that are spelt out and have no dates, such as FY24 P01."""
    per_year, unit = parts.per_year, "period" if parts.unit == "count" else parts.unit
    size = 1 / per_year if has_years else 1.0
    step = int(np.gcd.reduce(np.round(np.diff(times) / size).astype(np.int64)))
    if step > 1:
        unit = UNIT_OF_MONTHS.get(step, "period") if per_year == 12 else "period"
    length = _DAYS_A_YEAR / 7 if parts.unit == "week" else per_year
    return Pace(Even(float(times[-1]), step * size), unit, _cycles(year=length / step))


def counting(pace: Pace, unit: str | None) -> Pace:
    """Numbers that count months, weeks or the like have the cycles that such dates would."""
    if unit is None or pace.has_dates or pace.unit != "period" or not isinstance(pace.steps, Even):
        return pace
    lengths = {name: length / pace.steps.step for name, length in _CYCLES_OF[unit].items()}
    return pace._replace(cycles=_cycles(**lengths))


def _pace_of_numbers(times: Floats) -> Pace | None:
    even = _whole_steps(times) or _even_steps(times, EXACT) or _even_steps(times, _ROUNDED)
    if LIKELY_YEARS[0] <= times[0] and times[-1] <= LIKELY_YEARS[1] and (pace := _decimal_years(times)):
        return pace
    return Pace(even, "year" if even.step == 1 and are_years(times).all() else "period", {}) if even else None


def _decimal_years(times: Floats) -> Pace | None:
    """2024.083 is February, however it was rounded, and whether it counts twelfths or days."""
    decimals = next((count for count in range(1, 7) if (np.round(times, count) == times).all()), None)
    for per_year, unit in ((12, "month"), (4, "quarter")):
        counts = np.round(np.diff(times) * per_year)
        ends = times + np.append(np.cumsum(counts[::-1])[::-1], 0.0) / per_year
        if len(times) > 3 and counts.all() and typical(counts) == 1 and np.ptp(ends) <= 0.15 / per_year:
            last, nearest = float(ends.mean()), round(float(ends.mean()) * 24) / 24
            steps = Even(nearest if abs(last - nearest) < 0.003 else last, 1 / per_year, 0.2, decimals=decimals)
            return Pace(steps, unit, {"year": per_year})
    return None


def _pace_of_clock(times: Floats) -> Pace | None:
    """For steps that are no whole number of days."""
    days, seconds = days_and_seconds(times)
    gaps = np.diff(days * SECONDS_A_DAY + seconds)
    slots, counts = np.unique(seconds, return_counts=True)
    open_days = np.unique(days)
    step = typical(gaps)
    unit = _CLOCK_STEPS.get(int(step), "period")
    is_round_the_clock = step * len(slots) == SECONDS_A_DAY and not (gaps % step).any()
    # Times of day are the timeline's own only if they come round: most of them, on most days.
    come_round = len(open_days) >= 3 and np.median(counts) >= max(2.5, 0.6 * len(open_days))
    if gaps.all() and len(slots) > 1 and come_round and typical(np.diff(open_days)) == 1:
        daily = _daily(open_days)
        if not is_round_the_clock or daily.unit == "weekday":
            cycles = {name: length * len(slots) for name, length in ({"day": 1} | daily.cycles).items()}
            steps = Slots(7, (_WEEKDAYS[:, None] + slots).ravel()) if daily.unit == "weekday" else Slots(1, slots)
            return Pace(steps, unit, cycles, True)
    if step and not (gaps % step).any() and np.abs(days + seconds / SECONDS_A_DAY - times).max() < 1e-3 / SECONDS_A_DAY:
        even: Even | None = Even(float(times[-1]), step / SECONDS_A_DAY, 0.01)
    else:
        even = _even_steps(times, EXACT) or _even_steps(times, _ROUNDED)
    if even is None:
        return None
    a_day = 1 / even.step
    a_day = round(a_day) if abs(a_day - round(a_day)) < 1e-3 * a_day else a_day
    unit = _CLOCK_STEPS.get(round(SECONDS_A_DAY / a_day), "period")
    return Pace(even, unit, _cycles(day=a_day, week=7 * a_day, year=_DAYS_A_YEAR * a_day), True)


def _pace_of_days(days: Floats) -> Pace:
    usual, even = typical(np.diff(days)), _whole_steps(days)
    assert even is not None
    if usual >= 7 or len(days) < 12:
        months = months_of(days)
        day = days - first_days(months) + 1
        is_month_end = months_of(days + 1) > months
        if 7 <= usual <= 18 and even.step < 7 and (pace := _days_of_month(days, np.where(is_month_end, 31, day))):
            return pace
    if usual >= 25 or (len(days) < 12 and np.diff(months).all()):
        same_day = is_month_end.all() or ((day == day.max()) | is_month_end).all()
        # Every 28 or 30 days is no calendar step: sooner or later it comes twice in a month.
        if same_day or even.step < min(25, usual):
            pace = _month_steps(days, 31.0 if is_month_end.all() else day.max() if same_day else typical(day[-3:]))
            return pace if np.diff(pace.steps.periods(days)).all() else _drifting(days) or pace
    if even.step == 1 and usual >= 7:
        even = _even_steps(days, SHIFTED, usual) or _usual_steps(days, usual) or even
        if even.step == 1 and (pace := _drifting(days)):
            return pace
    if even.step == 1:
        return _daily(days)
    steps = Even(even.last, even.step, even.tolerance, whole_days=True)
    return Pace(steps, "week" if even.step == 7 else "period", _cycles(year=_DAYS_A_YEAR / even.step), True)


def _usual_steps(days: Floats, usual: float) -> Even | None:
    """A stray date, or a change of weekday, does not turn weeks into days. Each date counts as the nearest week."""
    is_usual = np.diff(days) == usual
    return Even(float(days[1:][is_usual][-1]), usual, 0.5) if len(days) > 8 and is_usual.mean() >= 0.75 else None


def _drifting(days: Floats) -> Pace | None:
    gaps = np.diff(days) / typical(np.diff(days))
    counts = np.round(gaps)
    if len(days) < _FEWEST_TO_DRIFT or np.abs(gaps - counts).max() > SHIFTED or not counts.all():
        return None
    step = float(np.ptp(days) / counts.sum())
    steps, a_year = Drifting(days, np.append(0, np.cumsum(counts)) - counts.sum(), step), _DAYS_A_YEAR / step
    if abs(a_year - round(a_year)) < 0.1:
        a_year = round(a_year)
    return Pace(steps, "month" if a_year == 12 else "period", _cycles(year=a_year), True)


def _daily(days: Floats) -> Pace:
    mondays = start_of_period(days, "week")
    if (days - mondays).max() < 5 and mondays[0] < mondays[-1]:
        return Pace(Slots(7, _WEEKDAYS, True), "weekday", {"week": 5, "year": _DAYS_A_YEAR * 5 / 7}, True)
    return Pace(Even(float(days[-1]), 1.0, whole_days=True), "day", dict(_CYCLES_OF["day"]), True)


def _days_of_month(days: Floats, day_of_month: Floats) -> Pace | None:
    """Such as the 15th and the last, or the 1st, 11th and 21st."""
    times_a_month = round(30 / typical(np.diff(days)))
    distinct, counts = np.unique(day_of_month, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:times_a_month]
    least_share = 0.55 if times_a_month == 2 else 0.9  # a few weekly dates would pass for less
    if (
        len(commonest) < times_a_month
        or counts[commonest].min() < 2
        or counts[commonest].sum() < least_share * len(days)
    ):
        return None
    usual_days = np.sort(distinct[commonest])
    steps = DaysOfMonth(tuple(usual_days.tolist()))
    if np.abs(np.diff(usual_days) - 30 / times_a_month).max() > 2 or not (np.diff(steps.periods(days)) > 0).all():
        return None
    unit = "half-month" if times_a_month == 2 else "period"
    return Pace(steps, unit, {"month": times_a_month, "year": 12 * times_a_month}, True)


def _cycles(**lengths: float) -> dict[str, float]:
    """A cycle needs two periods to show."""
    return {name: length for name, length in lengths.items() if length >= 2}


def _month_steps(days: Floats, day: float) -> Pace:
    months, shift = months_of(days), 0.0
    if np.diff(days).min() >= 28 and not (np.diff(days) % 7).any():  # a 4-4-5 calendar, or each first Monday
        centred = months_of(days + 15)
        if np.ptp(np.diff(centred)) < np.ptp(np.diff(months)):
            months, shift, day = centred, 15.0, 15.0
    gaps = np.diff(months)
    step, any_month = max(1, int(np.gcd.reduce(gaps.astype(np.int64)))), False
    if step == 1:
        # Dates that wander within their quarters or years, or one stray date among those that do not.
        for length in (3, 12):
            periods = np.diff(months // length)
            wanders = periods.all() and typical(periods) == 1 and gaps.mean() > 0.75 * length
            if wanders or np.count_nonzero(gaps == length) > max(2, len(gaps) / 2):
                step, any_month = length, True
    steps = Months(months[-1], step, day, any_month, shift)
    return Pace(steps, UNIT_OF_MONTHS.get(step, "period"), _cycles(year=12 / step), True)


def _even_steps(times: Floats, tolerance: float, about: float | None = None) -> Even | None:
    """Multiples of the smallest step, or of one `about` that long, each right to within `tolerance`.

    With some slack almost any times would pass, so then most steps must be single ones.
    """
    gaps = np.diff(times)
    with np.errstate(over="ignore", invalid="ignore"):
        if about is None:
            about = float(gaps[gaps < 1.25 * gaps.min()].mean())
        counts = np.round(gaps / about)
        before_last = np.append(np.cumsum(counts[::-1])[::-1], 0.0)
        for step in (about, (times[-1] - times[0]) / before_last[0]):
            ends = times + before_last * step
            if counts.all() and np.ptp(ends) <= tolerance * step and (tolerance == EXACT or typical(counts) == 1):
                return Even(typical(ends), float(step), tolerance)
    return None


def _whole_steps(times: Floats) -> Even | None:
    if (times % 1).any() or np.abs(times).max() > 2**62:
        return None
    return Even(float(times[-1]), float(np.gcd.reduce(np.diff(times).astype(np.int64))))
