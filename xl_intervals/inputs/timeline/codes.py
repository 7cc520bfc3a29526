"""Plain numbers that keep a step, but are codes for times. `describe` words a row's place and content."""

from collections.abc import Callable

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.timeline.steps import typical

_FEWEST_ROWS = 9
_ENDS_OF_CYCLES = (23, 24, 28, 29, 30, 31, 59, 99, 365, 366)  # hours, days of a month, minutes, years, days of a year
_REMEDY = "Put real dates, or period numbers 1, 2, 3…, in its place."


def refuse_codes(times: Floats, periods: Floats, order: Ints, describe: Callable[[int], str]) -> None:
    """For sorted plain numbers. Their gaps may be where a code such as 0131 or 31.01 moves on to its next month."""
    is_mostly_gaps = periods[-1] - periods[0] > 3 * len(times) and typical(times) > 10_000
    if is_mostly_gaps or _leap_at_each_hundred(times):
        raise IntervalError(
            f"The timeline has {'far more gaps than periods' if is_mostly_gaps else 'a gap before each hundred'}: "
            f"{describe(order[-1])}, which may be a code for a date. {_REMEDY}"
        )
    are_times_of_day = 0 <= times[0] < 0.05 and 0.95 < times[-1] < 1
    is_cycle = are_times_of_day or (times[0] in (0, 1) and times[-1] in _ENDS_OF_CYCLES)
    # The rows run up to the highest number, and go on from the lowest.
    if is_cycle and len(times) >= _FEWEST_ROWS and order[0] and (np.diff(order) % len(order) == 1).all():
        raise IntervalError(f"The timeline starts again part of the way down: {describe(order[0])}. {_REMEDY}")


def _leap_at_each_hundred(times: Floats) -> bool:
    digits = times if (times == np.floor(times)).all() else 100 * times
    if len(times) < _FEWEST_ROWS or np.abs(digits - np.round(digits)).max() > 1e-6:
        return False
    hundreds, rest = np.divmod(np.round(digits), 100)
    gaps, is_leap = np.diff(digits), np.diff(hundreds) > 0
    if rest.max() > 59 or not 2 <= np.count_nonzero(is_leap) < len(gaps):
        return False
    return bool(gaps[is_leap].min() > 2 * gaps[~is_leap].max())
