"""When a business is open. The periods in which nothing could happen are left out of the fit."""

from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Mask
from xl_intervals.core.methods.forecast import breaks
from xl_intervals.core.methods.forecast.breaks import Breaks, runs_of
from xl_intervals.core.methods.forecast.calendar import ForecastCalendar, comes_round
from xl_intervals.core.methods.forecast.scales import FEW_ZEROS

_FEWEST_AFTER_LAUNCH = 6
_FEWEST_SINCE_ZEROS = 24
_SHORTEST_CLOSURE = 3
_ROUNDS_TO_BE_SURE = 3  # times round a cycle, before a place that was always zero is taken to be closed


class Opening(NamedTuple):
    """The places in a cycle at which a business is closed, as a shop may be on Sundays, and its yearly breaks."""

    length: float = 1.0
    closed: Floats = np.empty(0)
    has_quiet_times: bool = False  # at which most of its zeros fall, as in the small hours
    breaks: Breaks | None = None

    def is_open(self, periods: Floats) -> Mask:
        """Breaks apart."""
        return ~np.isin(periods % self.length, self.closed) if len(self.closed) else np.ones(len(periods), bool)

    def shares_at(self, periods: Floats) -> Floats:
        """Of the usual level, in three rows: the least, the likeliest and the greatest."""
        return self.is_open(periods) * (self.breaks.shares_at(periods) if self.breaks else np.ones((3, 1)))


def find(
    periods: Floats, y: Floats, drivers: Floats, calendar: ForecastCalendar
) -> tuple[Mask, Opening, ForecastCalendar]:
    """The rows to fit, the opening times and the cycles left."""
    yearly, opening = breaks.find(periods, y, drivers, calendar), Opening()
    kept = yearly.shares == 1 if yearly else np.ones(len(y), bool)
    if yearly and yearly.shares[-1] == 0 and not comes_round(periods[kept], calendar.cycles["year"]):
        # One open season would pass for a rise and a fall. The zeros on both sides of it show that it is a season.
        return np.ones(len(y), bool), Opening(has_quiet_times=True, breaks=yearly), calendar
    if not y[kept].all():
        kept[kept.nonzero()], opening, calendar = _allow_for_zeros(periods[kept], y[kept], calendar, len(drivers) > 0)
    return kept, opening._replace(breaks=yearly), calendar


def _allow_for_zeros(
    periods: Floats, y: Floats, calendar: ForecastCalendar, has_drivers: bool
) -> tuple[Mask, Opening, ForecastCalendar]:
    """Zeros agree so easily that they make a history look too predictable."""
    opening = _opening(periods, y, calendar)
    kept = opening.is_open(periods)
    rows = np.flatnonzero(kept)
    is_zero = y[rows] == 0
    edges = runs_of(is_zero)
    is_launch = False
    if len(edges) and not has_drivers:
        start, end = edges[np.diff(edges).argmax()]
        others = len(rows) - (end - start)
        is_alone = np.count_nonzero(is_zero) - (end - start) <= FEW_ZEROS * others / 4
        is_launch = is_alone and start == 0 and end > 1
        is_closure = is_alone and start > 0 and end - start >= _SHORTEST_CLOSURE and end < len(rows)
        year = calendar.cycles.get("year", 0)
        if is_alone and end == len(rows) and end - start >= max(_FEWEST_AFTER_LAUNCH, year) and year:
            kept[: rows[start]] = False  # nothing for a whole year: it has closed for good
        elif (is_launch or is_closure) and others >= _FEWEST_AFTER_LAUNCH:
            kept[rows[start:end]] = False
        elif len(rows) - edges[-1, 1] >= max(_FEWEST_SINCE_ZEROS, len(rows) / 3) and is_zero.mean() > FEW_ZEROS:
            kept[rows[is_zero]] = False  # they belong to a slow start, long ago
    cycles = {
        name: length
        for name, length in calendar.cycles.items()
        if (len(y) >= 2 * length and not is_launch) or (y.any() and comes_round(periods[y != 0], length))
    }
    return kept, opening, calendar._replace(cycles=cycles)


def _opening(periods: Floats, y: Floats, calendar: ForecastCalendar) -> Opening:
    lengths = [
        length for length in calendar.cycles.values() if not length % 1 and len(y) >= _ROUNDS_TO_BE_SURE * length
    ]
    if not lengths or y.min() < 0:
        return Opening()
    places, place_of, counts = np.unique(periods % lengths[-1], return_inverse=True, return_counts=True)
    zeros = np.bincount(place_of, y == 0)
    is_busy = zeros < counts / 3
    if counts[is_busy].sum() < len(y) / 3 or zeros[is_busy].sum() > FEW_ZEROS / 2 * counts[is_busy].sum():
        return Opening()
    is_closed = (zeros == counts) & (counts >= _ROUNDS_TO_BE_SURE)
    if zeros[~is_closed].sum() > FEW_ZEROS * counts[~is_closed].sum():
        return Opening(has_quiet_times=True)
    return Opening(lengths[-1], places[is_closed])
