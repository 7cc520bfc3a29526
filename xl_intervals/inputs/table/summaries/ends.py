"""Rows at an end of the table. They need not add up exactly, since their place speaks against them too."""

from collections.abc import Iterable
from itertools import takewhile

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.table.captions import DERIVED, MEAN, PLAN, TOTAL
from xl_intervals.inputs.table.summaries.evidence import (
    EXACT,
    ROUNDED,
    UNLIKELY,
    Amounts,
    Claims,
    are_proportional,
    is_far,
    is_rough_sum,
)
from xl_intervals.inputs.table.summaries.search import Search

_FEWEST_ROWS = 6
_LONGEST_TAIL = 6
_MOST_STATISTICS = 16
_ONES = np.ones(8192)  # a dot product is the quickest sum, but a longer one would wake BLAS's threads
_NO_DATA_AT_THE_END = (DERIVED, "sd", "variance", "count")


def called_at_an_end(search: Search) -> list[int]:
    """Closing statistics, and a Total or an Average that does not add up: it is out of date, or a weighted mean."""
    rows, y = search.rows(), search.columns[0].values
    closing = list(takewhile(search.captions.__contains__, rows[::-1].tolist()))
    data = rows[: len(rows) - len(closing)]
    found = [row for row in closing if len(data) and _is_closing_statistic(search, row, y[data], data[-1])]
    rows = np.setdiff1d(rows, found)
    ends = [row for row in rows[[-1, 0]].tolist() if row in search.captions] if len(rows) > 3 else []
    return found + [row for row in ends if _sums_up_roughly(search, row, rows[rows != row])][:1]


def _is_closing_statistic(search: Search, row: int, data: Floats, last: int) -> bool:
    """For a row with a caption, under the `last` row of data."""
    caption, y = search.captions[row], search.columns[0].values[row]
    if search.found[last:row].any():  # statistics come in a run: Average, then Max, then whatever else
        return True
    if caption.meaning not in _NO_DATA_AT_THE_END:
        return False
    if caption.is_everyday:  # "Growth" may be a fund, unless it is a rate under amounts
        return bool(y < data.min() and is_far(y, data) and not search.is_label(row))
    return bool(search.found[row:].any() or not data.min() <= y <= data.max())


def _sums_up_roughly(search: Search, row: int, others: Ints) -> bool:
    caption, y = search.captions[row], search.columns[0].values
    numbers = [(column.values[row], column.values[others]) for column in search.columns]
    is_summary = all(np.isnan(value) or _is_rough_summary(value, values) for value, values in numbers)
    is_sum = len(others) > 4 and is_rough_sum(y[row], y[others], 0.2)
    is_the_only_one = sum(each == caption and search.data[at] for at, each in search.captions.items()) == 1
    if caption.meaning == MEAN:  # among a predictor's labels, "Average" is a rating
        return is_summary and is_the_only_one and not (caption.is_everyday or search.labels or search.found.any())
    if not caption.is_plain_total:  # such as "Total UK"
        return caption.meaning == TOTAL and is_sum and is_summary and (caption.is_alone or not caption.is_everyday)
    if is_sum or (is_summary and is_the_only_one):
        return True
    # A word among numbers is refused as that, and a gap leaves the row out.
    if not is_the_only_one or any(np.isnan(value) for value, _ in numbers) or search.is_label(row):
        return False
    name = show(search.texts[row])
    raise search.in_doubt(row, f"in a row called {name} that is neither the sum nor the mean, but may be a total")


def _is_rough_summary(value: float, others: Floats) -> bool:
    others = others[~np.isnan(others)]
    return not len(others) or is_rough_sum(value, others, 0.5) or bool(abs(value - others.mean()) <= 0.3 * others.std())


def beyond_totals(y: Floats, rows: Ints, totals: Ints) -> list[int]:
    """The few rows between a total and an end of the table that are unlike the data: tax, a check, a wider total."""
    beyond = []
    for total in {*totals[:_LONGEST_TAIL], *totals[-_LONGEST_TAIL:]}:
        outer, data = sorted((rows[rows < total], rows[rows > total]), key=len)
        if 0 < len(outer) <= _LONGEST_TAIL <= len(data) and is_rough_sum(y[total], y[data], 0.1):
            beyond += [
                row
                for row in outer.tolist()
                if is_far(y[row], y[data]) or y[row] > y[total] > 0 or y[row] < 0 <= y[data].min()
            ]
    return beyond


def closing_block(search: Search, rows: Ints, filled: Mask) -> Ints:
    """Statistics that nothing announces, or a plan under an empty row. `filled` is False in the sheet's empty rows."""
    y, *x = (column.values[rows] for column in search.columns)
    has_gaps = len(rows) > 0 and not filled[rows[0] : rows[-1]].all()
    if not (has_gaps or (len(y) and may_have_closing_block(y, x, y.min(), y.max()))):
        return rows[:0]
    gaps = (np.diff(np.cumsum(~filled)[rows]).nonzero()[0] + 1).tolist()
    if start := start_of_statistics(y, x, gaps):
        return rows[start:]
    if (row := _towering_row(y, x)) is not None:
        raise search.in_doubt(rows[row], "about the sum of the other rows, so it may be a total")
    for start in (start for start in gaps if start >= max(_FEWEST_ROWS, len(rows) - _LONGEST_TAIL)):
        if (caption := search.captions.get(rows[start])) and caption.meaning == PLAN:
            return rows[start:]
        if start == gaps[0] and not any(np.isnan(values[start]) for values in x) and is_far(y[start], y[:start]):
            raise search.in_doubt(rows[start], "far from the other values and under an empty row, so it may be a note")
    return rows[:0]


def may_have_closing_block(y: Floats, x: Iterable[Floats], low: float, high: float) -> bool:
    """Given the columns of x. Nearly all data are cleared by the extremes and the sum of y alone."""
    count = len(y)
    if count <= _FEWEST_ROWS:
        return False
    whole = float(y.dot(_ONES[:count]) if count <= len(_ONES) else y.sum())
    if whole < 5 * high and _towering_row(y, list(x)) is not None:
        return True
    miss = abs(y.item(-1) - whole / count)
    if miss > 0.5 + EXACT * abs(high) or miss >= (high - low) / 50:  # then a block must hold a value far from the rest
        top = sorted(y[:_FEWEST_ROWS].tolist())
        has_far_value = high - low > 3 * (top[-1] - top[0]) or 20 * low < top[0] > 0
        if not has_far_value or {low, high}.isdisjoint(y[-_MOST_STATISTICS:].tolist()):
            return False
    return start_of_statistics(y, list(x), []) > 0


def _towering_row(y: Floats, x: list[Floats]) -> int | None:
    """A row that nearly adds up in y and a predictor, as over a list that was cut short or above further totals."""
    row = int(y.argmax()) if len(y) > 2 * _FEWEST_ROWS else -1
    rest = slice(row) if row else slice(1, None)

    def towers(values: Floats) -> bool:
        # In a ranking the first may equal all the rest, but then the second is large too.
        return bool(values[row] > 6 * np.fmax.reduce(values[rest])) and is_rough_sum(values[row], values[rest], 0.15)

    is_at_an_end = row == 0 or row >= max(len(y) - _LONGEST_TAIL, 2 * _FEWEST_ROWS)
    return row if is_at_an_end and towers(y) and any(map(towers, x)) else None


@np.errstate(all="ignore")
def start_of_statistics(y: Floats, x: list[Floats], gaps: list[int]) -> int:
    """Where the last few rows begin, if one of them holds the means or the count of all the rows above; else 0."""
    first = max(len(y) - _MOST_STATISTICS, _FEWEST_ROWS)
    if first >= len(y) or not x:
        return 0
    counts = np.arange(first, len(y))[:, None]  # a row for each start, to compare with a column for each row
    is_mean = is_count = counts <= counts.T
    for values in (y, *x):
        tail, known = values[first:], ~np.isnan(values)
        sums, sizes = (each.cumsum()[first - 1 : -1, None] for each in (np.where(known, values, 0.0), known))
        is_near = np.abs(sums / sizes - tail) <= np.where(tail % 1, 0.05, 0.5) + EXACT * np.abs(tail)
        is_mean = is_mean & (is_near if values is y else is_near | (np.abs(sums - tail) <= ROUNDED * np.abs(tail)))
        is_count = is_count & (tail == counts)
        if not (is_mean | is_count).any():
            return 0
    for start, row in (first + np.argwhere(is_mean | is_count))[::-1].tolist():
        is_apart = row == start and (start == len(y) - 1 or start in gaps)
        if y[row] == start and is_count[start - first, row - first]:
            if is_far(y[row], y[:start]):
                return int(start)
        elif (is_apart or is_far(y[start:], y[:start])) and abs(y[row] - y[:start].mean()) < np.ptp(y[:start]) / 50:
            claim, data = Claims.one(row, 0, start), np.arange(len(y)) < start
            chance = Amounts(y, data).chance_of_mean(claim)[0] * (1 if is_apart else len(y) - start)
            for amounts in (Amounts(values, data) for values in x if not are_proportional(y, values, 0.005)):
                chance *= min(amounts.chance_of_mean(claim)[0], amounts.chance_of_sum(claim)[0])
            if chance <= UNLIKELY / 10:  # y and x move together, so their chances are not quite independent
                return int(start)
    return 0
