"""How often the range held rows that it was not fitted on."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xl_intervals.core.arrays import Floats, Ints, Mask
from xl_intervals.core.band import Band
from xl_intervals.core.checks.errors import LEAST_DF, Errors
from xl_intervals.core.checks.harm import Harm, judge
from xl_intervals.core.coverage import Coverage, multiplier
from xl_intervals.core.special import bdtr, betainc, fdtrc

_LEAST_TRIED = 4
_MOST_AHEAD = 24  # periods predicted from each refit of a forecast
_MISSED_TOGETHER = 4.0  # periods ahead that count as one trial, since an error persists


class Backtest(NamedTuple):
    harm: Harm
    held: int
    tried: int
    promised: float  # the share of misses that the level allows
    needlessly_wide: bool
    chance: float  # of as many misses, from a range that holds


def tally(held: Mask, coverage: Coverage, chance: float | None = None, together: float = 1.0) -> Backtest:
    """Serious from 1.5 times the promised misses, and a point in a hundred more.

    Without `chance`, luck is judged by counting, with `together` misses as one.
    """
    tried, promised = len(held), 2 * coverage.tail()
    missed = tried - int(np.count_nonzero(held))
    if chance is None:
        chance = float(betainc(missed / together, (tried - missed) / together + 1, promised)) if missed else 1.0
    harm = judge(chance, missed / tried, 1.25 * promised, 1.5 * promised + 0.01)
    wide = together == 1 and missed < (promised - 0.05) * tried and bdtr(missed, tried, promised) < 0.005
    return Backtest(harm, tried - missed, tried, promised, bool(wide), chance)


def is_within(y: Floats, lower: Floats, upper: Floats) -> Mask:
    rounding = 1e-12 * np.abs(y)
    return (y >= lower - rounding) & (y <= upper + rounding)


def of_band(y: Floats, lower: Floats, upper: Floats, coverage: Coverage, together: float = 1.0) -> Backtest | None:
    """Rows with no answer are not counted."""
    held = is_within(y, lower, upper)[~np.isnan(lower)]
    return tally(held, coverage, together=together) if len(held) >= _LEAST_TRIED else None


def by_refitting(
    y: Floats, order: Ints, least_fitted: int, predict: Callable[[Ints, Ints], Band], coverage: Coverage
) -> Backtest | None:
    """For any method: `predict` is given the earlier rows and the later ones."""
    parts = later_periods(len(y), max(least_fitted, len(y) - 2 * _MOST_AHEAD))
    if not parts:
        return None
    bands = [predict(order[: later.start], order[later]) for later in parts]
    lower, upper = np.hstack([(band.lower, band.upper) for band in bands])
    return of_band(y[order[parts[0].start :]], lower, upper, coverage, _MISSED_TOGETHER)


def held_when_left_out(errors: Errors, coverage: Coverage) -> Mask:
    return np.abs(errors.deleted) <= multiplier(coverage, errors.regression.df - 1, 1, 1)


def later_periods(count: int, least_fitted: int) -> list[slice]:
    """The last two fifths of a history, in two runs: each is to be predicted from all the periods before it."""
    first = max(count - 2 * count // 5, least_fitted)
    if count - first < _LEAST_TRIED:
        return []
    middle = (first + count) // 2
    return [slice(first, middle), slice(middle, count)] if count - first >= 12 else [slice(first, count)]


def in_time_order(errors: Errors, order: Ints, coverage: Coverage) -> Backtest | None:
    """Refits on the residuals, which gives the same errors as refitting on y and loses no digits."""
    terms, scaled = errors.coordinates[order], errors.scaled[order]
    held, chances = [], []
    for later in later_periods(errors.count, errors.regression.rank + LEAST_DF):
        known, known_errors = terms[: later.start], scaled[: later.start]
        strengths, directions = np.linalg.eigh(known.T @ known)
        seen = strengths > 1e-12
        whiten = directions[:, seen] / np.sqrt(strengths[seen])
        coefficients = whiten @ (known_errors @ known @ whiten)
        left = known_errors - known @ coefficients
        squares, df = max(float(left @ left), 1e-20), later.start - int(seen.sum())
        # A label that first appears later cannot be predicted.
        answerable = np.square(terms[later] @ directions[:, ~seen]).sum(axis=1) < 1e-10
        spread = np.sqrt((1 + np.square(terms[later] @ whiten).sum(axis=1)) * squares / df)
        limit = spread * multiplier(coverage, df, 1, 1)
        held.append((np.abs(scaled[later] - terms[later] @ coefficients) <= limit)[answerable])
        # Misses from one fit come together, so luck is judged by Chow's predictive test and not by counting.
        extra = errors.regression.df - df
        chances.append(fdtrc(extra, df, (errors.regression.df - squares) / squares * df / extra) if extra > 0 else 1.0)
    if sum(map(len, held)) < _LEAST_TRIED:
        return None
    return tally(np.concatenate(held), coverage, min(chances) * len(chances))
