"""Goal seek: the value of one driver at which a target has the wanted chance."""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, blocks
from xl_intervals.core.roots import nearest_root
from xl_intervals.core.scale import LOG, PLAIN
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.cells import show
from xl_intervals.inputs.unknowns import Unknowns
from xl_intervals.model.methods.base import Method, Weights, pick
from xl_intervals.model.outcomes import is_yes_no
from xl_intervals.model.scenarios import answerable

_ROUNDING = 1e-13  # of a chance. Any closer, and the search would only be halving noise
# Where to look, in spans of the data from its lowest value: within the data first, then ever further from it.
_RINGS = [
    np.linspace(0, 1, 25),
    *(
        np.concatenate([-beyond[::-1], [np.nan], 1 + beyond])
        for beyond in (
            np.append(0, np.geomspace(1 / 16, 4, 13)),
            np.geomspace(4, 256, 13),
            np.geomspace(256, 2**30, 12),
        )
    ),
]


def solve(method: Method, unknowns: Unknowns, weights: Weights, targets: Floats, chances: Floats) -> Floats:
    """Of several values, the one nearest the data; NaN if there is none."""
    _refuse_rate_as_target(method, weights, targets, chances)
    scenarios = unknowns.scenarios
    usable = answerable(method, scenarios, weights)
    is_open = ~np.isnan(targets + chances) & (True if usable is None else usable)
    solved = np.full(len(targets), np.nan)
    for column in np.unique(unknowns.columns[is_open]).tolist():
        for ring in _RINGS:
            waiting = (is_open & (unknowns.columns == column) & np.isnan(solved)).nonzero()[0]
            for run in blocks(len(waiting), len(ring)):
                rows = waiting[run]
                goal = _Goal(method, column, scenarios.x[rows], pick(weights, rows), targets[rows], chances[rows])
                try:
                    solved[rows] = goal.search(ring)
                except IntervalError:  # far from the data, a method may refuse a range that is too large for a cell
                    if ring is _RINGS[0]:
                        raise
    return solved


def _refuse_rate_as_target(method: Method, weights: Weights, targets: Floats, chances: Floats) -> None:
    """One trial passes 0.8 whenever it is won, so this would find a rate of 50% for someone who wants one of 80%."""
    is_rate = (targets > 0) & (targets < 1) & (targets != 0.5) & (chances == 0.5) & (weights == 1)
    if is_rate.any() and is_yes_no(method.table):
        rate = show(float(targets[is_rate.argmax()]))
        raise IntervalError(
            f"target is {rate}, but a single yes/no outcome is 0 or 1. "
            f"For a rate of {rate}, give 1 as the target and {rate} as the chance."
        )


class _Goal(NamedTuple):
    method: Method
    column: int
    x: Floats
    weights: Weights
    targets: Floats
    chances: Floats

    def search(self, ring: Floats) -> Floats:
        scale = LOG if self.column in self.method.positive else PLAIN
        known = scale.forward(self.method.table.x[:, self.column])
        low, high, middle = known.min(), known.max(), self.x[:, self.column]
        grid = np.tile(low + ring * (high - low), (len(self.x), 1))
        near = scale.forward(middle) if ring is _RINGS[0] else np.full(len(middle), (low + high) / 2)
        return scale.back(nearest_root(lambda values: self._shortfall(scale.back(values)), grid, near))

    def _shortfall(self, values: Floats) -> Floats:
        """How far the target's chance falls short of the wanted one, at a row of values for each scenario."""
        shortfall = np.full(values.shape, np.nan)
        tried = np.isfinite(values) & (values > 0 if self.column in self.method.positive else True)
        rows = tried.nonzero()[0]
        if len(rows):
            x = self.x[rows]
            x[:, self.column] = values[tried]
            chances = self.method.new_values(x, pick(self.weights, rows)).above(self.targets[rows])
            wanted = self.chances[rows]
            is_met = np.abs(wanted - chances) < _ROUNDING * np.minimum(wanted, 1 - wanted)
            shortfall[tried] = np.where(is_met, 0.0, wanted - chances)
        return shortfall
