"""Rows that nothing announces, but that are the sum of the rows next to them in some column."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.inputs.block import Extremes
from xl_intervals.inputs.table.summaries.evidence import (
    EXACT,
    ROUNDED,
    UNLIKELY,
    Claims,
    are_proportional,
    grain_of,
    step_of,
)

FEWEST_ROWS = 5
_FEWEST_STEPS = 12  # smaller counts than this add up all the time
_MOST_LEVELS = 4
_MOST_TIMES = 8  # a column that adds up to more than this many times its largest value is not ruled by that value
_ROWS_ADDED = 3  # beyond a grand total
_AT_A_GLANCE = 24
_IN_VIEW = 256
_LONGEST_BLOCK = 20_000
_MOST_SIBLINGS = 30


def sums_in(y: Floats, x: Floats, of_y: Extremes, of_x: Extremes) -> Iterator[tuple[int, Claims]]:
    """Each set of rows that may be the table's totals, with the column that shows it: 0 for y, then the predictors.

    Gaps must be given as 0. Where y is a price or a rate, only a predictor adds up.
    """
    count, width = x.shape
    if count < FEWEST_ROWS:
        return
    if _may_add_up(y, of_y[0], of_y[1]):
        yield from ((0, claims) for claims in _sums_in_column(y, x[:, 0] if width else None))
    for at in range(width):
        low, high = of_x[at], of_x[width + at]
        is_tried = not low < 0 < high and (at < 2 or (high or low) in (x.item(0, at), x.item(-1, at)))
        if is_tried and _may_add_up(x[:, at], low, high):
            witness = x[:, 1 - at] if at < 2 <= width else y
            yield from ((at + 1, claims) for claims in _sums_in_column(x[:, at], witness))


def _may_add_up(values: Floats, low: float, high: float) -> bool:
    """A look at the two ends of a column, which clears nearly all clean data in a microsecond or two."""
    if low < 0 and high <= 0:
        values, low, high = -values, -high, -low
    if 2 * low > high * (1 + ROUNDED):  # any two values add up to more than the highest
        return False
    top, backwards = values[:_AT_A_GLANCE].tolist(), values[::-1]
    bottom = backwards[: _AT_A_GLANCE // 2].tolist()
    if low < 0 or sum(top) < _MOST_TIMES * high:
        whole = float(values.sum())
        if any(is_grand_total(value, whole) for value in (high, low, top[0], bottom[0])):
            return True
        if low >= 0 and whole < _MOST_TIMES * high and _largest_sums_a_run(values):
            return True
    return _closes_a_block(values, top, low, high) or _closes_a_block(backwards, bottom, low, high)


def is_grand_total(value: float, whole: float) -> bool:
    """A total counts the data twice, and each level of subtotals once more."""
    times = whole / value if value else 0.0
    return 1.5 < times < _MOST_LEVELS + 1.5 and abs(times - round(times)) <= ROUNDED


def _largest_sums_a_run(values: Floats) -> bool:
    """Whether the rows just before or just after the largest add up to it, or to twice it if they have subtotals."""
    row = int(values.argmax())
    times = np.concatenate([values[:row][::-1].cumsum()[1:], values[row + 1 :].cumsum()[1:]]) / values[row]
    return bool((np.abs(times - np.maximum(times.round(), 1)) < EXACT).any())


def _closes_a_block(values: Floats, top: list[float], low: float, high: float) -> bool:
    """Whether some row is the sum of all the rows before it. The 3 in a steady 1, 2, 3, 4 is not."""
    first = int(top[0] == high)  # perhaps a grand total, which the blocks come after
    if low >= 0:  # the running sum soon passes every value
        running, ceiling = top[first] + top[first + 1], high * (1 + ROUNDED)
        for row in range(first + 2, len(top) - 1):
            if running > ceiling:
                return False
            if abs(top[row] - running) < ROUNDED * running:
                return abs(top[row - 1] + top[row + 1] - 2 * running) > EXACT * running
            running += top[row]
    sums = values[first:_IN_VIEW].cumsum()
    is_closed = np.abs(sums[2:] - 2 * sums[1:-1]) < (ROUNDED if low >= 0 else EXACT) * np.abs(sums[1:-1])
    return bool(is_closed.any() or (len(values) > _IN_VIEW and low >= 0 and high >= sums[-1]))


def _sums_in_column(values: Floats, witness: Floats | None) -> Iterator[Claims]:
    """One total anywhere; or totals under or over their blocks, with or without a grand total at the far end."""
    count, step, largest = len(values), step_of(values), int(np.abs(values).argmax())
    if abs(values[largest]) < _FEWEST_STEPS * step:
        return
    values = values * np.sign(values[largest])
    whole = float(values.sum())
    for row in {0, count - 1, largest}:
        if abs(whole - 2 * values[row]) < ROUNDED * abs(values[row]):
            yield Claims.one(row, 0, count)
    for direction in (1, -1):
        ordered = values[::direction]
        grand_total = 0 if is_grand_total(ordered.item(0), whole) else int(ordered.argmax())
        for first in (0, grand_total + 1) if grand_total < _ROWS_ADDED else (0,):
            # A witness keeps a coincidence inside a block from cutting it short.
            for other in (None,) if witness is None else (witness[::direction], None):
                if found := _ColumnWalk(ordered, other, step).totals_from(first):
                    rows, starts, ends = np.array(found).T
                    if direction < 0:
                        rows, starts, ends = count - 1 - rows, count - ends, count - starts
                    yield Claims(rows, starts, ends)


class _ColumnWalk:
    """Down a column: a row that is the sum of the last few rows of data is a total, and any other row is data.

    If there is a `witness`, its value in that row must be their sum or their mean too.
    """

    def __init__(self, values: Floats, witness: Floats | None, step: float) -> None:
        self._values, self._step, self._has_one_sign = values, step, bool(values.min() >= 0)
        self._witness: Any = None if witness is None else witness.data  # as quick to index as a list
        self._data: list[int] = []
        self._sums, self._witness_sums = [0.0], [0.0]  # running, over the data
        self._opened = [0]  # where among the data each block starts that has no total over it yet
        self._is_witnessed = witness is not None  # by a sum, in every total so far

    def totals_from(self, first: int) -> list[tuple[int, int, int]]:
        """Each with the start and end of its rows. The row before `first` is one too if it sums all the data."""
        values, data, sums, opened = self._values, self._data, self._sums, self._opened
        high = float(values.max())
        ceiling = high * (_MOST_TIMES if self._step < UNLIKELY * high else 1 + ROUNDED)
        found, chance, counted, longest = [], 1.0, 0, 0
        for row, value in enumerate(values[first:].data, first):
            if (start := self._start_of_run(row, value)) is not None:
                found.append((row, data[start], row))
                chance *= self._step / abs(value) if value and len(data) - start > 1 else 1.0
                counted, longest = counted + len(data) - max(start, opened[-1]), max(longest, len(data) - start)
                opened[bisect_left(opened, start) :] = [start, len(data)]
                continue
            data.append(row)
            sums.append(sums[-1] + value)
            self._witness_sums.append(self._witness_sums[-1] + (self._witness[row] if self._witness else 0.0))
            is_too_large = self._has_one_sign and sums[-1] - sums[opened[-1]] > ceiling
            if is_too_large or len(data) - opened[-1] > _LONGEST_BLOCK:
                break  # no later row can close this block
        if chance > 30 * UNLIKELY:  # too weak to be worth weighing
            return []
        # Chance leaves a sum here and there. Totals count nearly every row, or are the largest and close the table.
        loose = len(values) - first - len(found) - counted - np.count_nonzero(values[found[-1][0] :] == 0)
        close_it = self._is_witnessed and found[0][0] >= len(values) - _ROWS_ADDED and values[found[-1][0]] == high
        if first and abs(values[first - 1] - sums[-1]) <= ROUNDED * abs(sums[-1]):
            found.append((first - 1, first, len(values)))
        return found if close_it or loose <= max(longest, len(values) / 10) else []

    def _start_of_run(self, row: int, value: float) -> int | None:
        """Where among the data the rows begin that this one sums up, if it does."""
        sums, count, start = self._sums, len(self._data), self._opened[-1]
        before, size = sums[-1] - value, abs(value)
        slack = min(min(self._step, 1.0) * (count + 1) ** 0.5, ROUNDED * size) + EXACT * (size + self._step)
        if start == count:  # after a subtotal, a total of several blocks may follow
            start = min((abs(sums[at] - before), at) for at in (0, *self._opened[-_MOST_SIBLINGS:]))[1]
        if is_any_run := self._has_one_sign and abs(sums[start] - before) > slack:
            start = min(bisect_left(sums, before - slack), count)
        miss, length = abs(sums[start] - before), count - start
        if length < 1 + is_any_run or miss > min(slack, self._step * (0.5 + (length - 1) ** 0.5) * 1.5):
            return None
        is_witnessed = False
        if self._witness:
            other, whole = self._witness[row], self._witness_sums[-1] - self._witness_sums[start]
            is_witnessed = abs(other - whole) <= ROUNDED * abs(other) + EXACT * abs(self._witness_sums[start])
            if not is_witnessed and abs(other - whole / length) > ROUNDED * abs(other):
                return None
        # Only a witness or many digits tell any run from luck, or the total of one row or block from a repeated value.
        is_repeat = length == 1 or self._opened[-2:] == [start, count]
        tries = length if is_any_run else 0.1 if is_repeat else 0.0
        if not value and not (is_witnessed and other):
            return None
        if not is_witnessed and (2 * miss + self._step) * tries >= UNLIKELY * size:
            return None
        self._is_witnessed &= is_witnessed
        return start


def sums_of_any_run(values: Floats, witness: Floats | None = None) -> Ints:
    """Large rows that sum a run of rows somewhere else, as quarters or a year to date do after all the months."""
    if len(values) <= FEWEST_ROWS or values.min() < 0:
        return np.empty(0, np.intp)
    rows, running = np.flatnonzero(values > 1.5 * np.sort(values)[len(values) // 2]), np.append(0.0, values.cumsum())
    wanted = running[:-1] + values[rows, None]  # for each such row, and each start of a run
    ends = np.minimum(running.searchsorted(wanted * (1 - EXACT / 100)), len(values))
    at, starts = (np.abs(running[ends] - wanted) <= EXACT / 100 * wanted).nonzero()
    tries, rows, ends = len(rows) * len(values), rows[at], ends[at, starts]
    parts = np.append(0, (values > 0).cumsum())
    is_run = (parts[ends] - parts[starts] > 2) & ((rows < starts) | (rows >= ends))
    if not is_run.any():
        return rows[:0]
    claims = Claims(rows[is_run], starts[is_run], ends[is_run])
    chances = np.full(len(claims.rows), tries * grain_of(values) / values.mean())
    if witness is not None and not are_proportional(values, witness):
        own, whole = witness[claims.rows], claims.over(np.append(0.0, witness.cumsum()))
        fits = np.isclose(own, whole, EXACT, 0) | np.isclose(own * (claims.ends - claims.starts), whole, EXACT, 0)
        is_repeat = (witness == own[:, None]).sum(axis=1) > 1
        chances *= np.where(is_repeat, 1.0, min(grain_of(witness) / np.std(witness), 1.0))
        chances[~fits] = 1.0
    found = np.unique(claims.rows[chances <= UNLIKELY / 10])
    # Values that repeat, or that are made of a few amounts, add up far more often than their digits say.
    return found if len(np.unique(values)) > 0.9 * len(values) else found[:0]


def with_second_list(values: Floats, totals: Ints) -> Ints:
    """A country may stand over its regions and then over its states, which count it all again."""
    reached = values[1:].cumsum()
    once, twice = (np.flatnonzero(np.abs(reached - times * values[0]) < EXACT * values[0]) for times in (1, 2))
    if totals.tolist() == [0] and len(once) and len(twice) and twice[0] > 2 * once[-1]:
        return np.arange(once[-1] + 2)
    return totals


def label_that_sums_the_others(values: Floats, codes: Ints) -> int | None:
    """In a long list, a label such as the country: each of its rows is the sum of the like rows of the other labels."""
    if len(codes) < 9:
        return None
    sums, counts = np.bincount(codes, values), np.bincount(codes)
    top = int(np.abs(sums.sum() - 2 * sums).argmin())
    if not 2 < counts[top] <= len(codes) / 3 or abs(sums.sum() - 2 * sums[top]) > ROUNDED * abs(sums[top]):
        return None
    turn = np.arange(len(codes)) - np.repeat(counts.cumsum() - counts, counts)  # of each row among those of its label
    own, step = values[codes == top], step_of(values)
    misses = np.abs(np.bincount(turn, values[codes.argsort(kind="stable")])[: len(own)] - 2 * own)
    chances = np.minimum((2 * misses + step) / np.maximum(np.abs(own), step), 1.0)
    adds_up = (misses <= ROUNDED * np.abs(own)).all() and chances.prod() <= UNLIKELY**2
    # Fixed shares of one amount, such as 20%, 30% and 50%, are a single coincidence however many rows they fill.
    part = values[codes == np.where(np.arange(len(sums)) == top, -1, np.abs(sums)).argmax()][: len(own)]
    return top if adds_up and not are_proportional(own[: len(part)], part, step) else None
