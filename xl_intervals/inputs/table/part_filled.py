"""Whether a list of orders covers the whole of its first and last period."""

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.inputs.periods.units import first_dates, period_numbers

_ORDINARY = 0.95  # a wait for the next order is ordinary up to this quantile of all the waits
_FEWEST_TO_SHOW_DAYS_OFF = 20
_RARELY = 0.1  # of the busiest weekday's or hour's dates, below which another is time off


def are_monthly(days: Floats) -> bool:
    """Whether these distinct days are each a month's first, last or same day, as in a table of monthly figures."""
    months = period_numbers(days, "month")
    since_start, until_end = days - first_dates(months, "month"), first_dates(months + 1, "month") - days
    return len(days) > 2 and not (np.ptp(since_start) and np.ptp(until_end))


def part_filled_ends(dates: Floats, unit: str) -> tuple[bool, bool]:
    """An end is part-filled if the time between it and the nearest order is longer than waits ordinarily are.

    `dates` are distinct and in order. Weekends, nights and yearly closures do not count as waiting.
    """
    start, end = first_dates(period_numbers(dates[[0, -1]], unit) + np.array([0, 1]), unit)
    days = np.unique(period_numbers(dates, "day"))
    if are_monthly(days):
        ticks, cycle = period_numbers(days, "month"), 1
        start, end = period_numbers(np.array([start, end]), "month")
    elif unit == "day":
        ticks, cycle, start, end = np.unique(np.floor(dates * 24 + 1e-6)), 24, start * 24, end * 24
    else:
        ticks, cycle = days, 7
    every = np.arange(start, end)
    counts = np.bincount((ticks % cycle).astype(np.intp), minlength=cycle)
    if len(ticks) >= _FEWEST_TO_SHOW_DAYS_OFF or np.count_nonzero(counts) == 1:
        every = every[(counts >= _RARELY * counts.max())[(every % cycle).astype(np.intp)]]
    places = np.flatnonzero(np.isin(every, ticks))
    ordinary = np.quantile(np.diff(places) - 1, _ORDINARY, method="higher") if len(places) > 1 else 0
    before, after = every[every < ticks[0]], every[every > ticks[-1]]
    if ticks is days and len(places) > len(every) / 2:
        before, after = (missed[~_are_closed_each_year(missed, days)] for missed in (before, after))
    return bool(len(before) > ordinary), bool(len(after) > ordinary)


def _are_closed_each_year(missed: Floats, days: Floats) -> np.ndarray:
    """Whether the list runs through that date in other years, and never has an order on it."""

    def in_year(dates: Floats) -> Floats:
        months = period_numbers(dates, "month")
        return months % 12 * 31 + dates - first_dates(months, "month")

    idle = np.setdiff1d(in_year(np.arange(days[0], days[-1])), in_year(days))
    return np.isin(in_year(missed), idle)
