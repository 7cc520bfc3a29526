"""Rows at an end of the table. They need not add up exactly, since their place speaks against them too."""

from collections.abc import Iterable
from itertools import takewhile

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.table.captions import MEAN, PLAN, STATISTICS, TOTAL
from xl_intervals.inputs.table.summaries.evidence import (
    ROUNDED,
    is_far,
    is_rough_sum,
    step_of,
)
from xl_intervals.inputs.table.summaries.search import Search
from xl_intervals.inputs.table.summaries.statistics import closing_statistics, may_close_with_statistics

_FEWEST_ROWS = 6
_LONGEST_TAIL = 6
_ONES = np.ones(8192)  # a dot product is the quickest sum, but a longer one would wake BLAS's threads


def called_at_an_end(search: Search) -> list[int]:
    """Closing statistics, and a Total or an Average that does not add up: it is out of date, or a weighted mean."""
    found: list[int] = []
    for way in (1, -1):
        rows = np.setdiff1d(search.rows(), found)[::way]
        called = list(takewhile(search.captions.__contains__, rows.tolist()))
        if len(data := rows[len(called) :]):
            found += [row for row in called if _is_statistic(search, row, called, data)]
    rows = np.setdiff1d(search.rows(), found)
    ends = [row for row in rows[[-1, 0]].tolist() if row in search.captions] if len(rows) > 3 else []
    return found + [row for row in ends if _sums_up_roughly(search, row, rows[rows != row])][:1]


def _is_statistic(search: Search, row: int, called: list[int], data: Ints) -> bool:
    """For one of the rows with a caption at an end of the table. The rows of `data` run from there inwards."""
    caption, y = search.captions[row], search.columns[0].values
    if search.found[data[0] : row].any():  # statistics come in a run: Average, then Max, then whatever else
        return True
    if search.is_label(row):
        return False
    if caption.meaning == MEAN:  # "North average" and "South average"
        names = {search.texts[other] for other in called if search.captions[other] == caption}
        return len(names) > 1 and not caption.is_everyday and y[data].min() < y[row] < y[data].max()
    if caption.meaning == PLAN:  # Target and Budget are companies too, but a plan's figure is round
        return bool(y[row] and round(y[row] / step_of(y[data])) % 100 == 0)
    # "Growth" may be a fund, unless it is a rate under amounts.
    return caption.meaning in STATISTICS and bool(row > data[0] and y[row] < y[data].min() and is_far(y[row], y[data]))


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
        is_subtotal = abs(y[outer].sum() - y[total]) <= ROUNDED * abs(y[total])  # of those few rows themselves
        if 0 < len(outer) <= _LONGEST_TAIL <= len(data) and not is_subtotal and is_rough_sum(y[total], y[data], 0.1):
            beyond += [
                row
                for row in outer.tolist()
                if is_far(y[row], y[data]) or y[row] > y[total] > 0 or y[row] < 0 <= y[data].min()
            ]
    return beyond


def closing_block(search: Search, rows: Ints, filled: Mask) -> Ints:
    """A plan or further statistics under an empty row, which is one that is not `filled`. Far rows are in doubt."""
    y, *x = (column.values[rows] for column in search.columns)
    gaps = (np.diff(np.cumsum(~filled)[rows]).nonzero()[0] + 1).tolist()
    if (row := _towering_row(y, x)) is not None:
        raise search.in_doubt(rows[row], "about the sum of the other rows, so it may be a total")
    for start in (start for start in gaps if start >= max(_FEWEST_ROWS, len(rows) - _LONGEST_TAIL)):
        if (caption := search.captions.get(rows[start])) and caption.meaning == PLAN:
            return rows[start:]
        # Under the gap stand two known statistics, one of them no total, and then rows that they do not count.
        over = search.columns[0].values[rows[start] - 2 : rows[start]]
        is_under_statistics = search.found[rows[start] - 2 : rows[start]].all() and start == gaps[0] == gaps[-1]
        if is_under_statistics and over.min() < y[:start].max() and not search.found[: rows[start - 1]].any():
            return rows[start:]
        for row in range(start, len(rows)) if start == gaps[0] else ():
            if is_far(y[row], y[:start]) and not any(np.isnan(values[row]) for values in x):
                cause = "far from the other values and under an empty row, so it may be a note"
                raise search.in_doubt(rows[row], cause)
    return rows[:0]


def may_have_closing_block(y: Floats, x: Iterable[Floats], low: float, high: float) -> bool:
    """Given the columns of x. Nearly all data are cleared by the extremes and the sum of y alone."""
    count = len(y)
    if count <= _FEWEST_ROWS:
        return False
    whole = float(y.dot(_ONES[:count]) if count <= len(_ONES) else y.sum())
    if whole < 5 * high and _towering_row(y, list(x)) is not None:
        return True
    return may_close_with_statistics(y, low, high, whole) and len(closing_statistics(np.array([y, *x]))) > 0


def _towering_row(y: Floats, x: list[Floats]) -> int | None:
    """A row that nearly adds up in y and a predictor, as over a list that was cut short or above further totals."""
    row = int(y.argmax()) if len(y) > 2 * _FEWEST_ROWS else -1
    rest = slice(row) if row else slice(1, None)

    def towers(values: Floats) -> bool:
        # In a ranking the first may equal all the rest, but then the second is large too.
        return bool(values[row] > 6 * np.fmax.reduce(values[rest])) and is_rough_sum(values[row], values[rest], 0.15)

    is_at_an_end = row == 0 or row >= max(len(y) - _LONGEST_TAIL, 2 * _FEWEST_ROWS)
    return row if is_at_an_end and towers(y) and any(map(towers, x)) else None
