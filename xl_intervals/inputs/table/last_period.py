"""Whether a forecast can go on from a table's last period. All groups count together, since one alone may be sparse."""

import re

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.doors import OPTION
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import fold
from xl_intervals.inputs.table.record import Table
from xl_intervals.inputs.text.dates import LIKELY_SERIALS, is_in_order, write_date

_FEWEST_PERIODS = 9
_LEAP = 5  # times the longest other gap
_COUNTS_BACK = re.compile(r"(?:year|quarter|month|week|day|hour|period)s?[ _](?:ago|back|before|prior|earlier)\b")
_WITH_A_MINUS = re.compile(r"[^\W\d] ?- ?\d+")


def check_timeline(table: Table) -> None:
    column = next((at for at in range(len(table.predictors)) if at not in table.groups), None)
    if column is not None and not table.predictors[column].levels:
        times, first_rows = np.unique(table.x[:, column], return_index=True)
        _refuse_counting_back(table, column, times, first_rows)
        _refuse_strays(table, column, times, first_rows)


def _refuse_counting_back(table: Table, column: int, times: Floats, first_rows: Ints) -> None:
    """The forecast would run into the past. "M-36" over "M-35" may also be a list with its latest month on top."""
    predictor = table.predictors[column]
    example = predictor.periods.example if predictor.periods and not predictor.periods.has_years else ""
    has_minus = _WITH_A_MINUS.fullmatch(example) and (first_rows[-1] < first_rows[0] or fold(example)[:2] == "t-")
    if has_minus or (_COUNTS_BACK.search(fold(predictor.name)) and times[0] >= 0 and not predictor.is_date):
        raise IntervalError(
            f"The timeline seems to count backwards: {table.xs.place(table.rows[first_rows[-1]], column)} holds "
            f"{predictor.write(times[-1])}. If that is the earliest period, use dates, or the numbers "
            f"-{times[-1]:g}, -{times[-1] - 1:g}… If it is the latest, use 1, 2, 3… under another header."
        )


def _refuse_strays(table: Table, column: int, times: Floats, first_rows: Ints) -> None:
    """With a mistyped year, a period or two lie a whole history after the rest, or beyond them and out of order."""
    for count in (1, 2) if len(times) >= _FEWEST_PERIODS else ():
        for way in (1, -1):
            onward, rows = way * times[::way], first_rows[::way]
            leap, gaps = onward[-count] - onward[-count - 1], np.diff(onward[:-count])
            is_far = way == 1 and leap > _LEAP * gaps.max()
            if (is_far and leap > gaps.sum()) or _is_out_of_place(rows[-count:], rows[:-count], leap, gaps):
                predictor, time = table.predictors[column], way * onward[-count]
                is_serial = LIKELY_SERIALS[0] <= np.median(times) <= LIKELY_SERIALS[1] and not predictor.periods
                fault = "ends far beyond its other periods" if is_far else "has a period out of place"
                raise IntervalError(
                    f"The timeline {fault}: {table.xs.place(table.rows[rows[-count]], column)} holds "
                    f"{write_date(time) if is_serial else predictor.write(time)}, which may have a mistyped year. "
                    f'Correct it, or clear it to leave its row out. If it is right, add {OPTION} "as is".'
                )


def _is_out_of_place(strays: Ints, rest: Ints, leap: float, gaps: Floats) -> bool:
    """Whether the strays' rows break the order of the rest, and either lie far off or leave a gap where they stand."""
    if not is_in_order(rest) or any(is_in_order(np.append(rest, row)) for row in strays):
        return False
    at = np.count_nonzero(rest < strays[0] if rest[0] < rest[-1] else rest > strays[0])
    if not 0 < at < len(rest):
        return bool(leap > _LEAP * gaps.max())
    return bool(leap > _LEAP * gaps.max() or gaps[at - 1] > 1.5 * np.delete(gaps, at - 1).max())
