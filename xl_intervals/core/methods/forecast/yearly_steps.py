"""Dates on which a daily history steps up or down each year, as when a sale opens. Waves are too smooth for those."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.methods.forecast.dates import Dates
from xl_intervals.core.methods.forecast.recurring import fixed, rule_name

_TRIED, _RUN = 8, 7
_PLAIN = 4.0  # times the usual difference between one week and the next
_YEAR = fixed(12, 0)


def find(days: Floats, values: Floats, step_scores: Floats) -> Ints:
    """Those that are worth a test: the week after differs plainly from the week before, in every year.

    `step_scores` has the evidence for a step at each row but the first.
    """
    dates = Dates(days)
    date = fixed(dates.month, dates.day)
    step_scores = step_scores * ~dates.between(1217, 107)[1:]  # Christmas has terms of its own
    tried = np.argsort(-np.abs(np.bincount(date[1:], step_scores)), kind="stable")[:_TRIED]
    levels = np.partition(sliding_window_view(values, _RUN), _RUN // 2)[:, _RUN // 2]
    steps = levels[_RUN:] - levels[:-_RUN]  # a holiday does not move these medians
    limit, kept = _PLAIN * np.median(np.abs(steps)), []
    for each in tried.tolist():
        rows = np.flatnonzero(np.diff((date - each) % _YEAR) < 0) + 1 - _RUN
        seen = steps[rows[(rows >= 0) & (rows < len(steps))]]
        if len(seen) > 1 and (seen.min() > limit or seen.max() < -limit):
            kept.append(each)
    return np.array(kept, np.intp)


def terms(days: Floats, found: Ints) -> Floats:
    """Each rises by 1 on its date, and falls back evenly over the year."""
    dates = Dates(days)
    return np.asarray(0.5 - (fixed(dates.month, dates.day) - found[:, None]) % _YEAR / _YEAR)


def names(found: Ints) -> list[str]:
    return [f"the step on {rule_name(date)}" for date in found.tolist()]
