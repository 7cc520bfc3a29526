"""The season of periods that are only numbered, so that nothing but y can tell months from quarters or days."""

import numpy as np

from xl_intervals.core.arrays import Floats, Ints
from xl_intervals.core.special import fdtrc

# Quarters, weeks of five to seven days, months, periods of four weeks, hours and the weeks of a year.
_LENGTHS = np.array([4, 5, 6, 7, 12, 13, 24, 52])
_FEWEST_ROWS = 11
_LUCK = 0.002


def length_of(periods: Floats, y: Floats) -> int | None:
    """Of the lengths that show beyond luck, the one with the best AIC."""
    is_next = np.diff(periods) == 1
    rows = np.count_nonzero(is_next)
    if rows < _FEWEST_ROWS:
        return None
    values = np.log(y) if y.min() > 0 else y / (np.abs(y).max() or 1)
    surprises, at = _surprises(periods, values)[is_next], periods[1:][is_next]
    if surprises.std() < 1e-9:
        return None
    lengths = _LENGTHS[rows + 1 >= 2 * _LENGTHS]
    left = np.array([_share_left(surprises, (at % length).astype(np.intp)) for length in lengths])
    luck = fdtrc(lengths - 1.0, rows - lengths - 1.0, (1 / left - 1) * (rows - lengths - 1) / (lengths - 1))
    aic = rows * np.log(left) + 2 * lengths * rows / (rows - lengths)
    return int(lengths[np.where(luck < _LUCK, aic, np.inf).argmin()]) if luck.min() < _LUCK else None


def _surprises(periods: Floats, values: Floats) -> Floats:
    """From the second period on, what a line and the period before leave unexplained."""
    terms = np.column_stack([np.ones(len(values) - 1), periods[1:] - periods.mean(), values[:-1] - values.mean()])
    return np.asarray(values[1:] - terms @ np.linalg.lstsq(terms, values[1:])[0])


def _share_left(values: Floats, places: Ints) -> float:
    """Of their variance, once each place has its own mean."""
    means = np.bincount(places, values) / np.bincount(places).clip(1)
    return float((values - means[places]).var() / values.var()) + 1e-12
