"""How easily a row of data would come as near to a given value as each of a table's last rows does."""

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.inputs.table.summaries.evidence import UNLIKELY, last_digit, step_of

_SAMPLE = 300


class Odds:
    """`numbers` has a line for each column. The rows from `first` on are judged, and are counted from there."""

    def __init__(self, numbers: Floats, first: int) -> None:
        tail, sample, data = numbers[:, first:], numbers[:, -_SAMPLE:], numbers[:, :first][:, -_SAMPLE:]
        steps = np.array([[step_of(values[:first])] for values in numbers])
        is_on_step = np.abs(tail / steps - np.rint(tail / steps)) < 1e-6
        self._grain = np.maximum(last_digit(tail), steps * is_on_step)
        distances = np.abs(sample[:, None] - tail[:, :, None])  # by column, row of the tail and row of the sample
        self._density = _density(sample, distances, self._grain) / _independence(data)

        # However many digits it has, a value may come again, and so may a whole row: the more so if others do.
        is_same = distances <= 1e-6 * np.abs(tail[:, :, None])
        is_repeat = (is_same.sum(axis=2) > 1) | [np.isin(values[first:], values[:first]) for values in numbers]
        repeats = np.count_nonzero(np.diff(np.sort(data)) == 0, axis=1, keepdims=True)
        self._as_repeat = np.where(is_repeat, np.maximum((repeats + 1) / sample.shape[1] ** 2, UNLIKELY), 0.0)
        self._as_copy = np.where(is_same.all(axis=0).sum(axis=1) > 1, self._as_repeat.min(axis=0), 0.0)

    def of(self, rows: Ints, misses: Floats) -> Floats:
        """For each of the rows, the chance of missing by no more than that in every column."""
        chances = (2 * misses + self._grain[:, rows]) * self._density[:, rows]
        chances = np.fmin(np.maximum(chances, self._as_repeat[:, rows]), 1.0)
        return np.asarray(np.maximum(chances.prod(axis=0), self._as_copy[rows]))


def _density(sample: Floats, distances: Floats, grain: Floats) -> Floats:
    """Data are likely where other rows crowd and, if they are sorted or follow a trend, near the row before."""
    count, judged = sample.shape[1], distances.shape[1]
    nearest = np.sort(distances)[:, :, 2:]  # without the row itself and one more, as a maximum is one of the values
    crowding = np.fmax.reduce(np.arange(2, count) / count / (2 * nearest + grain[:, :, None]), axis=2)
    moves = np.nan_to_num(np.abs(np.diff(sample)))
    return np.asarray(np.fmax(crowding, 0.5 / (moves[:, -judged:] + np.median(moves, axis=1, keepdims=True))))


def _independence(data: Floats) -> Floats:
    """The share of each column's spread that no earlier column explains. Only that share can surprise."""
    explained = np.atleast_2d(np.nan_to_num(np.corrcoef(np.nan_to_num(data)) ** 2))
    return np.asarray(np.sqrt(1 - np.tril(explained, -1).max(axis=1, keepdims=True)))
