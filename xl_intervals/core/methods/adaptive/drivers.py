"""Which predictors may bend the middle or change the spread, and in what form."""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.regression import Regression

_MOST_SIDE_AXES, _MOST_SWITCHES = 12, 40
_FEWEST_ROWS_OF_SWITCH = 5


class Switches(NamedTuple):
    """A common label, or the larger of a number's only two values, is a switch: 1 in its rows, and else 0."""

    columns: Ints
    values: Floats
    shares: Floats  # of the rows in which each is on

    def at(self, x: Floats, chosen: Ints | slice = slice(None)) -> Floats:
        return (x.T[self.columns[chosen]] == self.values[chosen, None]).astype(float)


def side_columns(regression: Regression, x: Floats) -> Ints:
    """The numeric predictors with three or more values. Of many, those that go most closely with y."""
    columns = np.array(regression.design.numeric, dtype=np.intp)
    values = x.T[columns]
    low, high = values.min(axis=1, keepdims=True), values.max(axis=1, keepdims=True)
    can_bend = ((values > low) & (values < high)).any(axis=1)
    columns = columns[can_bend]
    if len(columns) <= _MOST_SIDE_AXES:
        return columns
    places = (values / 2 - low / 2)[can_bend] / (high / 2 - low / 2)[can_bend]
    places -= places.mean(axis=1, keepdims=True)
    y = regression.y / np.abs(regression.y).max()
    closeness = np.abs(places @ (y - y.mean())) / np.linalg.norm(places, axis=1)
    return columns[np.argsort(-closeness.astype(np.float32), kind="stable")[:_MOST_SIDE_AXES]]


def switches_of(regression: Regression, sides: Ints) -> Switches:
    """Of many, those with the most rows."""
    found, count = [], len(regression.y)
    for column in sorted(set(range(regression.x.shape[1])).difference(sides.tolist())):
        values, labels = regression.x[:, column], regression.design.levels[column]
        if labels:
            rows = np.bincount(values.astype(np.intp)).tolist()
            first = 1 if labels == 2 else 0  # one switch tells two labels apart
            found += [(rows[code], column, float(code)) for code in range(first, len(rows))]
        elif ((is_high := values == values.max()) | (values == values.min())).all():
            found.append((int(is_high.sum()), column, float(values.max())))
    found = [each for each in found if _FEWEST_ROWS_OF_SWITCH <= each[0] <= count - _FEWEST_ROWS_OF_SWITCH]
    if len(found) > _MOST_SWITCHES:  # labels with as many rows go or stay together, whatever they are called
        too_few = sorted(each[0] for each in found)[-_MOST_SWITCHES - 1]
        found = [each for each in found if each[0] > too_few]
    rows_on, columns, values = np.reshape(found, (-1, 3)).T
    return Switches(columns.astype(np.intp), values, rows_on / count)
