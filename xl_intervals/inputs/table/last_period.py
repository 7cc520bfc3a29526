"""Whether a forecast can go on from a table's last period. All groups count together, since one alone may be sparse."""

import numpy as np

from xl_intervals.doors import OPTION
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.table.record import Table
from xl_intervals.inputs.text.dates import LIKELY_SERIALS, is_in_order, write_date

_FEWEST_PERIODS = 9
_LEAP = 5  # times the longest other gap


def refuse_strays_at_end(table: Table) -> None:
    """With a mistyped year, the last period or two lie a whole history away, or far off and out of order."""
    column = next((at for at in range(len(table.predictors)) if at not in table.groups), None)
    if column is None or table.predictors[column].levels:
        return
    times, first_rows = np.unique(table.x[:, column], return_index=True)
    for count in (1, 2) if len(times) >= _FEWEST_PERIODS else ():
        rest, rows, row = times[:-count], first_rows[:-count], first_rows[-count]
        leap = times[-count] - rest[-1]
        if leap <= _LEAP * np.diff(rest).max():
            continue
        if leap > np.ptp(rest) or (is_in_order(rows) and rows.min() < row < rows.max()):
            is_serial = LIKELY_SERIALS[0] <= rest[-1] <= LIKELY_SERIALS[1] and not table.predictors[column].periods
            written = write_date(times[-count]) if is_serial else table.predictors[column].write(times[-count])
            raise IntervalError(
                f"The timeline ends far beyond its other periods: {table.xs.place(table.rows[row], column)} holds "
                f"{written}, and the forecast would go on from there. "
                f'Correct it, or clear it to leave its row out. If it is right, add {OPTION} "as is".'
            )
