"""A forecast, or a sum of forecasts, tried on its own history: refitted at past periods on the earlier ones alone."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.checks.forecasts import FEWEST_TRIED, Trials
from xl_intervals.core.coverage import Coverage
from xl_intervals.core.distribution import Distribution
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.table import Table

MOST_ORIGINS = 12
FEWEST_FITTED = 6  # periods, beside one for each driver


class Refit(Protocol):
    def total(self, x: Floats, weights: float) -> Distribution: ...

    def sums(self, x: Floats, places: Ints) -> Distribution:
        """For each of the places 0, 1, 2…, the sum of the rows of x that have it."""


class Origin(NamedTuple):
    last: int  # of the history's periods: the last that `refit` knows
    refit: Refit
    rows: Ints  # of the table: those that are added up in each period


def periods_known(periods: int, count: int, horizon: int, fewest: int = FEWEST_FITTED) -> list[int]:
    """By each of `count` refits, which are spread over the later half of a history. Few of them lie closer together,
    where that lets enough reach the `horizon`."""
    first = max(periods // 2, fewest)
    left = periods - first
    if count == 1 and left > horizon:
        return [periods - horizon]
    span = max(left * count // MOST_ORIGINS, min(left, (left - horizon) * count // (FEWEST_TRIED - 1)))
    return sorted({first + place * span // count for place in range(count)}) if left > 0 else []


class Replay:
    def __init__(self, table: Table, row_periods: Floats, periods: Floats, origins: list[Origin]) -> None:
        """`row_periods` has the period of each of the table's rows, and `periods` are the history's, in order."""
        self._table, self._row_periods, self._periods, self._origins = table, row_periods, periods, origins
        self._reach, self._kept = 0, lru_cache(16)(lambda *asked: Trials.joined(self._try(*asked)))

    def trials(self, horizon: int, level: float, is_total: bool = False) -> Trials:
        """Of each period up to `horizon` ahead, or of their total."""
        if horizon > self._reach:
            self._reach = max(horizon, 2 * self._reach)  # so that a column of horizons shares a few trials
        trials = self._kept(horizon if is_total else self._reach, level, is_total)
        return trials.only((trials.ahead <= horizon) & ~np.isnan(trials.lower))

    def _try(self, horizon: int, level: float, is_total: bool) -> Iterator[Trials]:
        for last, refit, rows in self._origins:
            start = self._periods[last]
            left, ahead = self._periods[-1] - start, self._row_periods[rows] - start
            is_tried = (ahead > 0) & (ahead <= min(horizon, left))
            if not is_tried.any() or (is_total and left < horizon):
                continue
            rows, ahead = rows[is_tried], ahead[is_tried]
            ahead, places = np.unique(np.full(len(rows), ahead.max()) if is_total else ahead, return_inverse=True)
            x, actual = self._table.x[rows], np.bincount(places, self._table.y[rows]).astype(float)
            with suppress(IntervalError):
                band = (refit.total(x, 1.0) if is_total else refit.sums(x, places)).band(Coverage(level))
                when = self._periods.searchsorted(start + ahead)
                yield Trials(when, np.full(len(when), last), ahead, actual, band.fit, band.lower, band.upper)
