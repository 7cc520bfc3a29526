"""Numbers that stand for no value: codes such as -999, and zeros in periods that have no data yet."""

import datetime as dt
from collections.abc import Sequence

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.doors import OPTION
from xl_intervals.errors import NA, IntervalError
from xl_intervals.inputs.block import Block, Extremes, Others, block_of_columns
from xl_intervals.inputs.cells import fold, show
from xl_intervals.inputs.columns import Spelling, read_column
from xl_intervals.inputs.faults import DASHES
from xl_intervals.inputs.table.record import Table
from xl_intervals.inputs.table.summaries.evidence import UNLIKELY, step_of
from xl_intervals.inputs.text.dates import LAST_SERIAL, serial_of, write_date

_NINES = [10.0**digits - 1 for digits in range(2, 11)]
_LARGE_CODES = frozenset(
    sign * code
    for sign in (1, -1)
    for nines in _NINES
    for code in (nines, nines + 0.9, nines + 0.99, nines + 0.999, *(nines / 9 * n for n in (6, 7, 8) if nines > 999))
) | {-9900, -99_900, -32_767, -32_768, 32_767, 65_535, LAST_SERIAL}
_CODES = _LARGE_CODES | {-1, -7, -8, -9}
_NEAR_CODES = np.sort([*_LARGE_CODES, *(nines - less for nines in _NINES for less in (1, 2))])  # 998 for "refused"
_EMPTY_DATES = [dt.date(1899, 12, 30), dt.date(1899, 12, 31), dt.date(1900, 1, 1), dt.date(1970, 1, 1)]
_FEWEST_OTHERS = 5
_ROWS_PROBED = 100


def without_missing(block: Block, missing: Sequence[str]) -> Block:
    """The block with #N/A wherever it holds a value of the option `missing`. A column of 0s and 1s keeps its 0s."""
    given = read_column(block_of_columns("missing", [list(missing)]), 0, Spelling(".")).values
    texts = {fold(text) for text in missing}
    if texts & set(DASHES):
        texts |= set(DASHES)
    edits: dict[int, Others] = {}
    for index in range(block.numbers.shape[1]):
        column = read_column(block, index)
        is_missing = np.isin(column.values, given)
        if np.isin(column.values[~np.isnan(column.values)], (0, 1)).all():
            is_missing &= column.values != 0
        if column.texts:
            words = [code for code, text in enumerate(column.texts) if fold(text).strip("$€£ ") in texts]
            is_missing |= np.isin(column.text_codes, words) & np.isnan(column.values)
        if len(rows := is_missing.nonzero()[0]):
            edits[index] = rows, [NA] * len(rows)
    return block.edited(edits)


def refuse_stand_ins(table: Table, of_y: Extremes, of_x: Extremes) -> None:
    """The extremes of the table's columns show at once that most hold none."""
    if not (_CODES.isdisjoint(of_y) and _CODES.isdisjoint(of_x)):
        _refuse_codes(table, [of_y[0], *of_x[: len(of_x) // 2]], [of_y[1], *of_x[len(of_x) // 2 :]])
    for at, predictor in enumerate(table.predictors):
        if predictor.is_date and of_x[at] in map(serial_of, _EMPTY_DATES):
            _refuse_empty_date(table, at, of_x[at])
        elif of_x[at] == 0 and (1900 <= (high := of_x[len(of_x) // 2 + at]) <= 2100 or 30_000 <= high <= 60_000):
            _refuse_zero_among_dates(table, at)
    if 0 in of_y and not (table.groups or table.per):
        refuse_false_zeros(table)


def _refuse_codes(table: Table, lows: list[float], highs: list[float]) -> None:
    """A code is the lowest or highest value of its column, and lies far from the rest."""
    columns = [table.y, *table.x.T]
    for at, values in enumerate(columns):
        if at and (table.predictors[at - 1].levels or table.predictors[at - 1].is_date):
            continue
        for code in (lows[at], highs[at]):
            if code in _CODES and _is_code(code, values):
                row = table.rows[int((values == code).argmax())]
                place = table.xs.place(row, at - 1) if at else table.ys.place(row)
                is_real_elsewhere = any((other == code).any() and not _is_code(code, other) for other in columns)
                remedy = "clear such cells" if is_real_elsewhere else f'add {OPTION} "missing={show(code)}"'
                raise IntervalError(
                    f"{place} holds {show(code)}, far from the other values: it looks like a code for a missing value. "
                    f'If it is, {remedy}. If it is a real value, add {OPTION} "as is".'
                )


def _refuse_empty_date(table: Table, column: int, date: float) -> None:
    others = table.x[table.x[:, column] > date, column]
    if len(others) >= _FEWEST_OTHERS and others.min() - date > max(np.ptp(others), 3650):
        place = table.xs.place(table.rows[table.x[:, column].argmin()], column)
        raise IntervalError(
            f"{place} holds {write_date(date)}, far from the other dates: programs write that for an empty date. "
            f'Correct or clear such cells. If it is a real date, add {OPTION} "as is".'
        )


def _refuse_zero_among_dates(table: Table, column: int) -> None:
    """A formula gets dates and years as bare numbers, and a lookup of an empty cell as 0."""
    values = table.x[:, column]
    others = values[values > 0]
    if others.min() > 10 * np.ptp(others) and len(np.unique(others)) >= _FEWEST_OTHERS:
        raise IntervalError(
            f"{table.xs.place(table.rows[values.argmin()], column)} holds 0, far from the other values: it looks like "
            f'a missing date or year. Correct or clear such cells. If it is a real value, add {OPTION} "as is".'
        )


def _is_code(code: float, values: Floats) -> bool:
    others = values[(_NEAR_CODES.take(_NEAR_CODES.searchsorted(values), mode="clip") != values) & (values != code)]
    if len(others) < _FEWEST_OTHERS:
        return False
    low, high = float(others.min()), float(others.max())
    if code not in _LARGE_CODES:  # -1 must come again, and stand apart from values that are close together
        lowest = np.unique(others)[: 2 * _FEWEST_OTHERS]
        is_apart = low > 0 and len(lowest) > _FEWEST_OTHERS and low - code > np.ptp(lowest)
        return bool(is_apart and np.count_nonzero(values == code) > 1)
    if code < 0 <= low:
        return True
    # One 99 among small counts may be real; several are not, nor is one 999.
    is_rare = abs(code) > 100 or int((values == code).sum()) > 1
    is_far = low < high and max(low - code, code - high) > 3 * (high - low)
    return bool(is_rare and is_far and np.mean(others // 1 % 10 == 9) <= 0.5)  # but 19, 49 and 999 are prices


def refuse_false_zeros(table: Table) -> None:
    """Zeros at an end of the data, where the values next to them are nowhere near zero."""
    y = table.y
    if len(y) <= _FEWEST_OTHERS or y.all():
        return
    is_mostly_small = 3 * np.count_nonzero((y >= 1) & (y <= 5)) > 2 * np.count_nonzero(y)
    if is_mostly_small and not (y[:_ROWS_PROBED] % 1).any():  # among such counts, 0 is ordinary
        return
    order = _time_order(table)
    zeros = _false_zeros(y[order]) if order is not None else _closing_zeros(table)
    if len(zeros):
        rows = table.rows[zeros if order is None else order[zeros]]
        more = f", as do {len(rows) - 1:,} more" if len(rows) > 2 else ", as does one more" if len(rows) > 1 else ""
        numbers = table.x[:, [not predictor.levels for predictor in table.predictors]]
        option = (
            "" if ((numbers == 0).any(axis=0) & (numbers > 1).any(axis=0)).any() else f', or add {OPTION} "missing=0"'
        )
        raise IntervalError(
            f"{table.ys.place(rows.min())} holds 0{more} at an end of the data, far from the values next to it. Such "
            f"zeros look like future periods or missing values. Clear them{option}. "
            f'If they are real zeros, add {OPTION} "as is".'
        )


def _time_order(table: Table) -> Ints | None:
    """The rows by time, if a predictor holds dates or counts periods."""
    for predictor, values in zip(table.predictors, table.x.T, strict=True):
        top = values[:_ROWS_PROBED]
        is_measured = np.abs(top).max() < 1000 and (top != top.round(4)).any() and np.ptp(np.diff(top[:3])) > 1e-9
        if not (predictor.levels or is_measured) and len(np.unique(top)) == len(top):
            steps = np.diff(np.sort(values))
            if steps.min() > 0 and (predictor.is_date or np.mean(steps < 1.15 * steps.min()) > 0.7):
                return values.argsort()
    return None


def _closing_zeros(table: Table) -> Ints:
    """Rows in no order of time may be sorted by y or by kind, so it takes more: only zeros from some row on."""
    y, start = table.y, int((table.y == 0).argmax())
    values, count = np.abs(y[:start]), len(y) - start
    are_empty_rows = not table.x[start:].any() and table.x.max() > 1  # a template's formulas give 0 in every column
    if y[start:].any() or count < 2 or not start or not (count < start or are_empty_rows):
        return np.empty(0, np.intp)
    if values.min() < max(np.median(values) / 4, 3 * step_of(values)):
        return np.empty(0, np.intp)
    return _false_zeros(y, 1.5 if are_empty_rows else 3)


def _false_zeros(y: Floats, least_distance: float = 3) -> Ints:
    """The distance is that from zero to the nearest values, in units of the usual move from row to row."""
    is_zero = y == 0
    lead, tail = _mostly_zeros(is_zero), _mostly_zeros(is_zero[::-1])
    middle = y[lead : len(y) - tail]
    values = middle[middle != 0]
    if not (lead or tail) or len(values) < _FEWEST_OTHERS or values.min() < 0 < values.max():
        return np.empty(0, np.intp)
    values = np.abs(values)
    step, everyday = step_of(values), 1 - len(values) / len(middle)
    longest_break = np.diff(middle.nonzero()[0]).max() - 1
    noise = max(float(np.sqrt(np.mean(np.diff(values / values.max()) ** 2) / 2)) * values.max(), step)
    for stretch, nearest in ((np.arange(len(y) - tail, len(y)), values[-3:]), (np.arange(lead), values[:3])):
        zeros = stretch[is_zero[stretch]]
        distance = float(np.median(nearest) if nearest.min() > 0.5 * np.median(nearest) else nearest.min()) / noise
        # A launch climbs from zero by steps like its later ones.
        climb = float(np.abs(np.diff(nearest)).mean())
        is_far = (
            distance > least_distance
            and nearest.min() > 5 * step
            and not (0 in stretch[:1] and nearest.min() <= 3 * climb)
        )
        chance = max((1 + distance) ** -3, everyday) ** len(zeros)
        is_usual_break = len(zeros) <= 1.5 * longest_break  # a school's summer, or a resort's winter
        if is_far and chance <= UNLIKELY and not is_usual_break:
            return zeros
    return np.empty(0, np.intp)


def _mostly_zeros(is_zero: Mask) -> int:
    """The length of the longest opening stretch of zeros. A few values that were typed in early do not end it."""
    if not is_zero[0]:
        return 0
    ends = is_zero.nonzero()[0] + 1
    zeros = np.arange(1, len(ends) + 1)
    return int(ends[ends - zeros <= np.minimum(zeros / 2, _FEWEST_OTHERS)][-1])
