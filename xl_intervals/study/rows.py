"""The rows of the data, each with its fit and range, and how near the fit comes to them."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.band import Band
from xl_intervals.core.coverage import Coverage
from xl_intervals.errors import IntervalError
from xl_intervals.inputs.table import Table
from xl_intervals.model.model import Model
from xl_intervals.model.scenarios import scenarios_at
from xl_intervals.study.request import Request

_LEAST_FLAG_LEVEL = 0.95  # at a lower one, everyday rows would be called unusual
_FEWEST_FOR_FIFTHS = 100
_ROUNDING = 1e-12  # of the largest y


@dataclass(frozen=True, eq=False)
class RowFits:
    """For each used row. A forecast's `band` is from the earlier periods, and an adaptive one from the other rows."""

    table: Table
    band: Band  # the PI; for yes or no, the CI of the rate
    ci: Band | None
    left_out: Band  # the PI from a fit without the row
    flags: Floats  # 1 for a row that is unusually high, -1 for low, and otherwise 0
    flag_level: float

    @property
    def misses(self) -> Floats:
        return self.table.y - self.band.fit

    def most_unusual(self, count: int) -> Ints:
        rows = np.flatnonzero(self.flags)
        return rows[np.argsort(-np.abs(self.misses[rows]), kind="stable")[:count]]

    def median_miss(self, rows: Ints | slice = slice(None)) -> float:
        """0 where it is only rounding, and NaN where no row has a fit."""
        misses = np.abs(self.misses[rows])
        miss = float(np.nanmedian(misses)) if np.isfinite(misses).any() else np.nan
        return 0.0 if miss <= _ROUNDING * np.abs(self.table.y[rows]).max() else miss

    def mean_y(self, rows: Ints | slice = slice(None)) -> float:
        weights = self.table.weights
        return float(np.average(self.table.y[rows], weights=None if weights is None else weights[rows]))

    def outer_fifths(self) -> tuple[float, float] | None:
        """The mean y in the fifth of the rows with the lowest fits, and with the highest. None for too few."""
        fits = self.band.fit
        order = np.argsort(fits, kind="stable")[: np.count_nonzero(np.isfinite(fits))]
        if len(order) < _FEWEST_FOR_FIFTHS or len(np.unique(fits[order])) < 10:
            return None
        lowest, *_, highest = np.array_split(order, 5)
        return self.mean_y(lowest), self.mean_y(highest)

    def count_held(self) -> tuple[int, int]:
        """How many rows lie in their `left_out` range, and how many have one."""
        band, y = self.left_out, self.table.y
        tried = np.count_nonzero(np.isfinite(band.lower + band.upper))
        return int(np.count_nonzero((band.lower <= y) & (y <= band.upper))), int(tried)

    def scaled_misses(self) -> Floats:
        """1 at the top of a row's `left_out` range and -1 at its bottom, so that all models and groups compare."""
        band, misses = self.left_out, self.table.y - self.left_out.fit
        return misses / np.where(misses > 0, band.upper - band.fit, band.fit - band.lower)


def row_fits(model: Model, request: Request, fitted: Ints) -> RowFits:
    """`fitted` are the rows whose group has a fit."""
    table, options, level, one_sided = model.table, model.options, request.level, request.question.one_sided
    scenarios = scenarios_at(table.x)
    if table.groups:  # a group that could not be fitted may hold a zero under a log, which must not refuse the others
        is_blank = ~np.isin(np.arange(len(table.y)), fitted)
        scenarios = replace(scenarios, x=np.where(is_blank[:, None], np.nan, table.x), blank=is_blank)
    for_flags = Coverage(max(level, _LEAST_FLAG_LEVEL), joint=request.question.joint)
    band = left_out = usual = Band(*np.broadcast_to(np.nan, (3, len(table.y))))
    ci = None
    if options.yes_no:
        band = model.ci(scenarios, level, one_sided=one_sided)
    else:
        with suppress(IntervalError):  # too few rows to judge one without it
            usual = model.method.unusual(for_flags)
            band = left_out = usual if request.coverage == for_flags else model.method.unusual(request.coverage)
        if not (options.forecast or options.adaptive):
            band = model.pi(scenarios, level, new_weights=table.weights, one_sided=one_sided)
            ci = model.ci(scenarios, level, one_sided=one_sided)
    rounding = _ROUNDING * np.abs(table.y).max()
    flags = 1.0 * (table.y > usual.upper + rounding) - (table.y < usual.lower - rounding)
    return RowFits(table, band, ci, left_out, flags, for_flags.level)
