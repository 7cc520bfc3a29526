"""Dates that a spreadsheet read wrongly before they came here. Only the order of the rows gives them away."""

from collections.abc import Callable

import numpy as np

from xl_intervals.core.arrays import Floats
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.text.dates import days_of, first_days, months_of, serials

_ROWS_JUDGED = 5_000
_FEWEST_ROWS = 13


def refuse_misread_dates(times: Floats, describe: Callable[[int], str]) -> None:
    """`describe` words a row's place and content."""
    if len(times) < _FEWEST_ROWS:
        return
    dates = days_of(times[:_ROWS_JUDGED])
    months = months_of(dates)
    year, month, day = months // 12 + 1970, months % 12 + 1, dates - first_days(months) + 1

    # A typed "Jan-21" becomes 21 January of this year, and in some countries 1/2/2021 becomes 2 January.
    has_year_as_day = not np.ptp(year) and np.ptp(day) and _step_by_one(12 * day + month)
    has_month_as_day = np.ptp(year) and (month == 1).all() and _step_by_one(12 * year + day)
    if has_year_as_day or has_month_as_day:
        raise IntervalError(
            f"The dates look like months that a spreadsheet misread: {describe(1)} and {describe(len(dates) - 1)}. "
            "Type the months again in full, such as 2024-01-01."
        )
    if (turns := _turns(dates)) < 3 or day.max() <= 12:
        return
    swapped = np.where(day <= 12, serials(year, day, month), dates)
    if 4 * _turns(swapped) < turns:
        raise IntervalError(
            f"The dates run in order only if those with a day up to 12 have day and month swapped: "
            f"{describe(int((swapped != dates).argmax()))}. Import the column again in the right date order."
        )


def _step_by_one(numbers: Floats) -> bool:
    return bool((np.abs(np.diff(numbers)) == 1).all())


def _turns(dates: Floats) -> int:
    """How often the rows step against their main direction."""
    steps = np.diff(dates)
    return int(min(np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)))
