"""A quick fit, before any search for surprises or holidays, that settles the patterns which few histories have."""

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.core.methods.forecast import due_days, holidays, surprises
from xl_intervals.core.methods.forecast.calendar import WEEK, ForecastCalendar
from xl_intervals.core.methods.forecast.cycles import Pattern

_MOST_ROWS = 2_000  # the latest
_DAYS_FOR_FEASTS = 700  # so that each has been seen twice


def settled(
    blocks: list[Pattern], driven: Floats, periods: Floats, values: Floats, calendar: ForecastCalendar
) -> list[Pattern]:
    """The blocks with any due days, and without a quarter that does not show: its terms would hide surprises."""
    # A year of weeks or days is too smooth to mimic either, and has many terms. One of months does mimic pay days.
    seen = [block for block in blocks if block.name != "year" or calendar.step > WEEK]
    names = {block.name for block in seen}
    is_monthly = "year" in names and calendar.cycles["year"] == 12
    if not (calendar.days and (is_monthly or (calendar.step in (1, WEEK) and names & {"month", "quarter"}))):
        return blocks
    driven, periods, values = driven[:, -_MOST_ROWS:], periods[-_MOST_ROWS:], values[-_MOST_ROWS:]
    seen.append(holidays.everywhere(calendar.days, calendar.step))
    terms = np.vstack([*(block.columns(periods) for block in seen), driven, periods])
    unlimited = np.full(len(driven) + 1, surprises.UNLIMITED)
    fit = surprises.rough_fit(periods, terms, np.concatenate([*(block.generous for block in seen), unlimited]))
    end = 0
    for block in seen:
        place, end = slice(end, end + block.size), end + block.size
        if block.name == "quarter" and surprises.without_search(fit, values).plainness(place) < block.least_plainness:
            blocks = [each for each in blocks if each is not block]
    if not names & {"year", "month"}:
        return blocks
    has_feasts = calendar.has_holidays and -periods[0] * calendar.step >= _DAYS_FOR_FEASTS
    due = due_days.find(calendar.days, calendar.step, has_feasts, periods, values, fit)
    return [*blocks[:-1], due, *blocks[-1:]] if due else blocks
