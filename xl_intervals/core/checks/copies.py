"""Values that were copied and not measured. They make a range look surer than it is."""

import numpy as np

from xl_intervals.core.arrays import Floats, Ints

_FEWEST_ROWS = 8
_UNLIKELY = 1e-4


def pasted_rows(y: Floats, x: Floats) -> Ints:
    """The second of each pair of equal rows, if every row is in a pair, or many are and others hardly share a y."""
    values = np.sort(y)
    repeats, fewest = np.count_nonzero(values[1:] == values[:-1]), max(_FEWEST_ROWS, len(y) // 10)
    if repeats < fewest:
        return np.empty(0, np.intp)
    order = np.lexsort((x.sum(axis=1), y))
    is_copy = (np.diff(y[order]) == 0) & (x[order[1:]] == x[order[:-1]]).all(axis=1)
    starts = np.flatnonzero(np.append(True, ~is_copy))
    times = np.diff(starts, append=len(y))
    seconds = np.sort(order[starts[times == 2] + 1])
    is_beyond_luck = not (times % 2).any() or repeats - len(seconds) <= len(seconds) / 3
    return seconds if len(seconds) >= fewest and is_beyond_luck else seconds[:0]


def flat_end(y: Floats) -> int:
    """How many of the last periods have one value, in a history that hardly ever stands still; else 0."""
    changes = np.flatnonzero(np.diff(y))
    if len(changes) < _FEWEST_ROWS or not y[-1]:
        return 0
    before = int(changes[-1]) + 1
    chance_of_standing = (before - len(changes) + 1) / (before + 1)
    return len(y) - before if len(y) - before > 2 and chance_of_standing ** (len(y) - before - 1) < _UNLIKELY else 0
